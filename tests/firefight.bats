#!/usr/bin/env bats
# Two fights, with every sum worked out.

load helpers
load support/play

setup_file() {
    cm-gen --size 26x20 --flat 3 | cm-stamp "$EXAMPLES/street/street.yaml" -o "$BATS_FILE_TMPDIR/street"
}

# aim ARGUMENT...: cm-aim's lines, but for the surfaces.
aim() {
    cm-aim map "$@" | grep -v ^surface | tr '\t' ' '
}

# hit_points LABEL...
hit_points() {
    for label; do token "$label" .hp; done | xargs
}

# The street's ground is 3 m up and a tile is 1.5 m. An eye is 1.5 m above the feet, and the middle
# of a body 0.875 m. A body is 0.6 m wide, which is 0.2 of a tile to each side.

# From behind a car in the road, cy throws in at the open window of the shop's back room.
throw_grenade() {
    local grenade=(--from cy --to '16,6@3.25' --arc auto --sphere 4.5 --amount 20 --unit-amount 12 --falloff linear)
    play '{kind: move_unit, unit: cy, to: "16,11", allowance: 15m}' \
        "$(unit mole 15,7@3.25)" "$(unit fence 16,4@3.25)" "$(unit clerk 14,6@3.25)"
    # A straight shot sinks from 4.5 to 4.125 m, and meets the car's roof, which is at 4.5 m.
    equal "$(aim --from cy --to 16,6@3.25)" "layer car 16.50000,4.46250,11.00000"
    # To clear it for 0.3 of the way, 0.3 sqrt(H + 0.375) <= 1.7 sqrt(H). So H >= 0.01205.
    # Fence is 1.5 tiles from where it lies, and takes 12 * (1 - 2.25 / 4.5). Mole's corner is half a
    # tile off each way: 12 * (1 - 1.06066 / 4.5) is 9.2.
    equal "$(aim "${grenade[@]}")" "ARC 0.01300 16.50000,3.25000,6.50000
unit fence 1.00000 2.25000 6
unit mole 1.00000 1.06066 9"
    # The clerk next door is as near as fence. The timber between has 90 hit points, and holds.
    contains "$(aim "${grenade[@]}" --unshielded)" "unit clerk 1.00000 2.25000 6"

    cm-aim map "${grenade[@]}" --json >preview
    # The room is 3 tiles wide, and 5 of its rows are within reach.
    equal "$(jq -c 'select(.surfaces) | [.surfaces[].x] | [length, unique]' preview)" "[15,[15,16,17]]"
    # With no legend, the arc and the area each change the picture.
    local picture=(cm-render map --below 6 --bare --size 400)
    "${picture[@]}" -o 0.png
    head -n 1 preview | "${picture[@]}" --overlay - -o 1.png
    tail -n 1 preview | "${picture[@]}" --overlay - -o 2.png
    "${picture[@]}" --overlay preview -o 3.png
    equal "$(cksum [0-3].png | cut -d' ' -f1 | sort -u | wc -l)" 4

    play "{kind: use_action, unit: cy, target: '16,6@3.25', range: 9m, arc: auto,
        effects: [$(cm-aim map "${grenade[@]}" --emit)]}"
    equal "$(hit_points mole fence clerk rex cy)" "1 4 10 10 10"
    # The planks under it had 50.
    equal "$(ask '.columns[] | select(.x == 16 and .z == 6) | .layers[2].integrity')" 30
}

# From the bridge, ada fires at a lookout 7 tiles to the north.
hit_bystander() {
    play "$(unit lookout 12,9)" "$(unit passer 12,13)"
    # After 2.8 of the 7 tiles the shot has sunk by 0.4 * 0.625 m.
    equal "$(aim --from ada --to lookout)" "unit passer 12.50000,4.25000,13.70000"
    fails 1 "no clear shot; in the way at 12,13: unit passer" \
        play '{kind: use_action, unit: ada, target: lookout, clear_shot: true}'
    play "{kind: use_action, unit: ada, target: lookout, sight: CLEAR,
        effects: [{kind: apply_damage, unit: $(aim --from ada --to lookout | cut -d' ' -f2), amount: 3}]}"
    equal "$(hit_points passer lookout)" "7 10"
}

# Ben climbs to the shop's roof, and knocks tor off the depot's.
push_guard() {
    play "$(cm-path map --unit ben --to roof --allowance 60m --emit)" \
        '{kind: use_action, unit: ben, target: tor, range: 6m, clear_shot: true,
          effects: [{kind: push_unit, unit: tor, away_from: ben, distance: 6m}]}'
    # From 8,4 to 5,6 is 3 west and 2 south. As far again is 2,8, past the edge: 1.5 sqrt(13) m.
    equal "$(jq -c 'select(.effect == "pushed") | [.detail, (.amount * 1000 | round)]' report)" '["fall",5408]'
    # He falls from 8.5 to 3 m. That is 3.5 more than he can drop, and is rounded up.
    equal "$(token tor '[.x, .z, .y, .hp]')" "[2,8,3,6]"
}

burn_shop() {
    local fire='kind: field_event, event: fire, region: [16,6,1,1], chance: 1, duration: 40'
    cp map unlit
    play "{$fire}" # the roof is concrete
    equal "$(ask '.flames | length')" 0
    cp unlit map
    # It goes a column a tick, along the sides: 2 ticks to the clerk, and 8 to the far wall.
    play "{$fire, floors: all}" '{kind: wait, ticks: 7}'
    equal "$(ask '[.flames[] | select(.z == 6) | .x] | min')" 9
    play '{kind: wait, ticks: 1}'
    equal "$(ask '[.flames[] | select(.z == 6) | .x] | min')" 8
    play '{kind: wait, ticks: 200}'
    equal "$(ask '[.columns[] | select(.x > 7 and .x < 18 and .z < 8) | .layers[].type] | unique')" '["concrete","grass","stone"]'
    equal "$(column 16 6)" "stone 0..2.75; concrete 2.75..3; concrete 9..9.25"
    # Rex fell 3.25 m with the upper floor. The bridge is of planks too, but far off.
    equal "$(token rex '[.y, .hp]') $(token ben .y)" "[3,8] 9.25"
    contains "$(column 12 16)" planks
}

@test "a firefight in the street" {
    cp "$BATS_FILE_TMPDIR/street" map
    throw_grenade
    hit_bystander
    push_guard
    burn_shop
}

# The crypt is two rooms of 4 by 4 squares, with a closed door at 4,1 between them.
@test "a round of a d20 fight on an imported battle map, in feet" {
    cm-import "$EXAMPLES/crypt.uvtt" | cm-commit "$EXAMPLES/rules/d20.yaml" -o map
    play "$(unit 'Sir Aldric' 0,3 'team: party')" "$(unit Mirela 0,1 'team: party')" \
        "$(unit ghoul 5,1 'team: dead')" "$(unit 'bone archer' 7,1 'team: dead')" "$(unit rat 4,3 'team: dead')"

    # Sir Aldric goes to the door: two diagonals, of 5 and 10 ft, and 5 ft more.
    equal "$(cost --unit 'Sir Aldric' --to 3,1 --units ft)" 20
    equal "$(cost --unit 'Sir Aldric' --to 3,1 --allowance 15ft)" INSUFFICIENT_MOVEMENT
    equal "$(aim --from Mirela --to ghoul | cut -d' ' -f1,2)" "door door-1"
    play "$(cm-path map --unit 'Sir Aldric' --to 3,1 --allowance 30ft --emit)" \
        '{kind: set_aperture, name: door-1, closed: false}'

    # He now stands in Mirela's way: he gives the ghoul cover, but does not hide it.
    equal "$(aim --from Mirela --to ghoul | cut -d' ' -f1-3)" "unit Sir Aldric"
    equal "$(cm-los map --from Mirela --to ghoul --json | jq -c '[.sight, .covered > 0]')" '["CLEAR",true]'

    # He steps in, with the 10 ft that he has left, and shoves the ghoul. The archer stops it.
    fails 1 "the target is 10 ft away, and the range is 5 ft" \
        play '{kind: use_action, unit: Sir Aldric, target: ghoul, range: 5ft}'
    play '{kind: move_unit, unit: Sir Aldric, to: "4,1", allowance: 10ft}' \
        '{kind: use_action, unit: Sir Aldric, target: ghoul, range: 5ft,
          effects: [{kind: push_unit, unit: ghoul, away_from: Sir Aldric, distance: 10ft}]}'
    equal "$(jq -c 'select(.effect == "pushed") | [.to.x, .stopped_by]' report)" '[6,"bone archer"]'
    play '{kind: move_unit, unit: Sir Aldric, to: "4,0", allowance: 5ft}'

    # Mirela's bolt of 30 ft goes through the door. From the middle of her square, the ghoul's is
    # 27.5 ft off and the archer's 32.5.
    local bolt=(--from Mirela --to ghoul --unit-amount 7)
    equal "$(aim "${bolt[@]}" --line 30ft,5ft --units ft)" "unit ghoul 1.00000 27.50000 7"
    play "$(cm-aim map "${bolt[@]}" --line 100ft,5ft --emit)"
    equal "$(hit_points ghoul 'bone archer' rat 'Sir Aldric' Mirela)" "3 3 10 10 10"

    # The rat runs at Sir Aldric. Mirela's flask bursts 5 ft from it, but on her side of the wall.
    local flask=(--to '3,5ft,3' --sphere 10ft --unit-amount 4 --units ft)
    play '{kind: move_unit, unit: rat, to: "4,2", allowance: 20ft}'
    equal "$(aim "${flask[@]}" --unshielded)" "unit rat 1.00000 5.00000 4"
    play "$(cm-aim map "${flask[@]}" --emit)"
    equal "$(hit_points rat Mirela)" "10 10"
}
