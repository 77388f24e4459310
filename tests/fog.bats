#!/usr/bin/env bats
# Fog of war through the tools. The chamber is in fog_chamber.bats, and random games are in
# lib/knowledge.c and lib/twin_worlds.c.

load helpers
load support/play
load support/fog

# rooms COMMIT...: a hero west of a closed door, with fog.
rooms() {
    field 9x3 "$(layer 4,0,1,3 brick 1 9)" "$(door d 4,1,1,1 'y: 1, height: 2.25, carve: true')" \
        "$(unit hero 1,1 'team: red')" "$@" "$FOG"
}

open_door() {
    play '{kind: set_aperture, name: d, closed: false}'
}

close_door() {
    play '{kind: set_aperture, name: d, closed: true}'
}

@test "without fog, detection is kept for each team and sight leaves it alone" {
    field 5x1 "$(unit a 0,0 'team: red')" "$(unit b 1,0 'team: blue')" "$(unit c 2,0 'team: green')"
    cp map plain
    play '{kind: set_detection, unit: c, by: red, detection: HIDDEN}' "$(walk c 3,0)" "$(walk c 2,0)"
    equal "$(known red), $(known blue)" "a b, a b c"
    equal "$(told blue '.tokens[2].by'), $(told green '.tokens[2].by')" "null, null"
    play '{kind: set_detection, unit: c, detection: HIDDEN}' \
        '{kind: set_detection, unit: c, by: blue, detection: SOUND_DETECTED}'
    equal "$(known red), $(told blue '.tokens[2] | [.detection, .hp]')" 'a b, ["SOUND_DETECTED",1]'
    play '{kind: set_detection, unit: c, detection: VISUAL_CONTACT}'
    cmp map plain
}

@test "turning fog on and off gives the bytes that were" {
    rooms "$(unit orc 7,1 'team: blue')"
    play '{kind: set_rules, detection: manual}'
    mv map cleared
    field 9x3 "$(layer 4,0,1,3 brick 1 9)" "$(door d 4,1,1,1 'y: 1, height: 2.25, carve: true')" \
        "$(unit hero 1,1 'team: red')" "$(unit orc 7,1 'team: blue')"
    cmp map cleared
}

@test "the state follows the grade of sight" {
    field 12x1 "$(unit hero 0,0 'team: red')" "$(unit orc 11,0 'team: blue')" "$FOG"
    for pair in 0.1:VISUAL_CONTACT 0.2:PARTIALLY_DETECTED 0.3:HIDDEN; do # of 4 m
        play "{kind: set_zone, name: smoke, region: [4,0,4,1], opacity: ${pair%:*}}"
        equal "$(token orc '.detection // "VISUAL_CONTACT"')" "${pair#*:}"
    done
}

@test "range, angle and dark sight bound what a unit sees" {
    field 21x21 "$(unit hero 10,10 'team: red, sight_range: 5, view_angle: 90, facing: 90')" \
        "$(unit ahead 15,10 'team: blue')" "$(unit beyond 16,10 'team: blue')" \
        "$(unit edge 13,13 'team: blue')" "$(unit aside 12,13 'team: blue')" \
        "$(unit behind 9,10 'team: blue')" "$FOG"
    equal "$(known red)" "ahead edge hero"
    play '{kind: place_unit, unit: hero, at: hero, relocate: true, facing: 270}'
    equal "$(known red)" "behind hero"
    play '{kind: set_rules, light: dark}' \
        '{kind: place_unit, unit: hero, at: hero, relocate: true, view_angle: 360, dark_sight: 4, sight_range: unlimited}'
    equal "$(known red)" "aside behind hero"
}

@test "fire and lava give light, and a zone of darkness takes it" {
    field 30x1 '{kind: set_rules, light: dark}' "$(layer 10,0,1,1 planks 0.5 1)" "$(unit hero 0,0 'team: red')" \
        "$(unit a 13,0 'team: blue')" "$(unit b 15,0 'team: blue')" "$(unit c 27,0 'team: blue')" "$FOG"
    play '{kind: field_event, event: fire, region: [10,0,1,1]}'
    equal "$(known red)" "a hero"
    play "$(layer 25,0,1,1 lava 0.5 1)" '{kind: set_zone, name: gloom, type: DARKNESS, region: [13,0,1,1]}'
    equal "$(known red)" "c hero"
    play '{kind: set_rules, light: day}'
    equal "$(known red)" "b c hero"
}

@test "a hold overrules sight for one team or all, until it is ended" {
    field 5x1 "$(unit a 0,0 'team: red')" "$(unit b 1,0 'team: blue')" "$(unit c 2,0 'team: green')" "$FOG"
    play '{kind: set_detection, unit: c, by: red, detection: HIDDEN, hold: true}' "$(walk c 3,0)"
    equal "$(known red), $(known blue)" "a b, a b c"
    play '{kind: set_detection, unit: c, detection: HIDDEN, hold: true}' '{kind: make_noise, unit: c, carries: 9m}'
    equal "$(known blue), $(reported blue)" "a b, lost c 3,0"
    play '{kind: set_detection, unit: c, hold: false}'
    equal "$(known red), $(reported red)" "a b c, spotted c 3,0"
    run -0 play '{kind: set_detection, unit: c, detection: HIDDEN}'
    contains "$output" "'hold: true' overrules it"
    equal "$(known red)" "a b c"
}

@test "an object is remembered until its place is seen without it" {
    rooms '{kind: drop_object, object: chest, at: "7,1", data: {gold: 5}}'
    open_door
    close_door
    play '{kind: remove_token, token: chest}'
    equal "$(told red '.tokens[0] | [.label, .data.gold]')" '["chest",5]'
    open_door
    equal "$(known red), $(told red .last_seen)" "hero, null"
}

@test "a door is known as it was last seen, and its lock only from beside it" {
    rooms '{kind: set_aperture, name: d, locked: true}'
    equal "$(told red '.apertures[0] | [.closed, .locked]')" '[true,null]'
    play "$(walk hero 3,1)" "$(walk hero 1,1)"
    equal "$(told red '.apertures[0].locked')" true
    play '{kind: place_unit, unit: hero, at: hero, relocate: true, view_angle: 90, facing: 270}'
    open_door
    equal "$(told red '.apertures[0].closed')" true
}

@test "a zone is known in the columns where it was seen" {
    rooms '{kind: set_zone, name: mud, type: ROUGH, region: [2,0,6,3], top: 3, until: 9}'
    equal "$(told red '.zones[] | [.name, .until, .polygon]')" '["mud",null,[[2,0],[4,0],[4,3],[2,3]]]'
}

@test "a roof tells nothing of the room beneath" {
    field 9x3 "$(layer 0,0,2,3 stone 1 8)" "$(layer 4,0,5,3 brick 1 4)" "$(layer 5,1,3,1 roof 3.5 4)" \
        '{kind: remove_layer, region: [5,1,3,1], surface: 1}' "$(unit hero 1,1 'team: red')" "$FOG"
    equal "$(column 6 1)" "stone 0..1; roof 3.5..4"
    equal "$(known_column red 6 1)" "roof 3.9375..4"
}

@test "routes keep to what is known, and their commits apply to the whole map" {
    rooms '{kind: split_layer, region: [0,0,9,3], surface: 0, y: 0.5}'
    fails 2 "the team has seen no floor in column 7,1" cm-path map --as red --unit hero --to 7,1
    open_door
    cm-path map --as red --unit hero --to 7,1 --emit --halt >move.json
    equal "$(jq -c '[.to, .halt]' move.json)" '["7,1@1",true]'
    cm-commit -m map -o map move.json
    equal "$(token hero .x)" 7
}

@test "nobody is routed over a wall whose top was not seen" {
    field 9x1 '{kind: set_rules, light: dark}' "$(layer 2,0,1,1 brick 1 9)" \
        "$(unit hero 1,0 'team: red, eye: 0.25, dark_sight: 0.6')" "$FOG"
    equal "$(known_column red 2 0)" "brick 1..1.5; unseen 1.5..1.53125"
    equal "$(cm-path map --as red --unit hero --range --allowance 9m | cut -f1)" "1,0:0"
}

@test "a halt waits for a place where the unit may stop" {
    field 12x1 "$(unit hero 0,0 'team: red, passes_team: true, sight_range: 8')" \
        "$(unit page 3,0 'team: red, sight_range: 0')" "$(unit orc 11,0 'team: blue')" "$FOG"
    play "$(walk hero 9,0 'halt: true')"
    equal "$(token hero .x)" 4
    play "$(walk hero 9,0 'halt: true')" # the orc is no longer new
    equal "$(token hero .x), $(grep -c halted report)" "9, 0"
}

@test "a restore that is written by hand is observed" {
    rooms
    open_door
    close_door
    cm-dump map --as red -o before.cmap
    play '{kind: restore, columns: [{x: 7, z: 1, layers: [{type: lava, bottom: 0, top: 1}]}]}'
    cm-dump map --as red -f map | cmp - before.cmap
}

@test "a monster added to a dump by hand is hidden as any other" {
    rooms
    cm-dump map -f json | jq '.tokens += [{label: "orc", x: 7, z: 1, y: 1, hp: 1, team: "blue", walker: {size: 1}}]' >dump.json
    cm-gen dump.json -o map
    equal "$(known red), $(known blue)" "hero, orc"
}

@test "cm-los --fov --team lists floors and walls, with fog or without" {
    rooms "$(unit page 3,0 'team: red, sight_range: 0')"
    cm-los map --fov --team red >with
    equal "$(awk 'NF == 3' with)" "$(cm-los map --fov --from hero | sed 's/^\(3,0:0\t1.00000\t\).*/\10.00000/')"
    equal "$(awk 'NF > 3 && $1 ~ /^4,/ { print $1, $4, $5 }' with | paste -sd' ')" \
        "4,0:1 wall brick 4,1:0 ledge stone 4,1:1 wall brick 4,1 door d 4,2:1 wall brick"
    play '{kind: set_rules, detection: manual}'
    cm-los map --fov --team red | cmp - with
    cm-los map --fov --team red --json | cm-dump map --overlay - >/dev/null
    fails 2 "unknown team 'rad'" cm-los map --fov --team rad
    fails 2 "--team goes with --fov" cm-los map --team red
}

# answers: all that each tool that takes --as says of the map, refusals too.
answers() {
    local command
    while read -r command; do
        echo "$command"
        $command --as red -m map 2>&1 | cksum
    done <<'END'
cm-dump
cm-dump -f yaml
cm-dump -f tsv
cm-dump --hash
cm-dump --column 7,1
cm-dump --region 2,0,7,3 -f map
cm-path --unit hero --to 7,1
cm-path --unit hero --to 3,0 --alternatives --overwatch --json
cm-path --unit hero --to orc
cm-path --unit hero --to lair
cm-path --unit hero --range --allowance 20m
cm-path --unit hero --to 4,0@1 --straight --allowance 9m
cm-los --from hero --to 7.5,2,1.5
cm-los --from hero --to orc
cm-los --from hero --fov
cm-los --fov --team red
cm-los --fov --team blue
cm-aim --from hero --to 7.5,2,1.5
cm-aim --from hero --to 3,1 --sphere 6
cm-render
cm-render --plan
cm-mesh -f obj
cm-export -f uvtt
END
}

@test "every tool gives the same answers in two worlds that differ behind the door" {
    rooms
    answers >one
    rooms "$(unit orc 7,1 'team: blue')" "$(layer 6,0,1,1 lava 1 1.5)" '{kind: set_spawn, at: "8,1", label: lair}' \
        '{kind: set_light, name: lamp, at: "7,2", radius: 9}' '{kind: set_link, name: pit, from: "1,0", to: "8,2"}' \
        '{kind: set_panel, line: [[7,0],[7,3]], type: planks}' '{kind: field_event, event: rise, level: 2, after: 5}' \
        "$(door hole 4,0,1,1 'y: 1, height: 2, carve: true, secret: true')"
    answers >two
    diff one two
    open_door
    answers >three
    (($(diff one three | grep -c '^>') > 15))
}

@test "a team's map is its own copy, and cm-diff gives the update" {
    rooms "$(unit orc 7,1 'team: blue')"
    cm-dump map --as red -o old.cmap
    cm-dump old.cmap --as red -f map | cmp - old.cmap
    fails 2 "this map is what the team 'red' knows, and not 'blue'" cm-dump old.cmap --as blue
    open_door
    cm-dump map --as red -o new.cmap
    run -1 cm-diff old.cmap new.cmap -o update.json
    cm-commit -m old.cmap update.json | cmp - new.cmap
}

@test "a team that has lost its last unit keeps its map" {
    rooms "$(unit orc 7,1 'team: blue')"
    play '{kind: remove_token, token: orc}'
    equal "$(known blue), $(known_column blue 7 1)" ", stone 0..1"
}

@test "an unknown team is an error in every tool" {
    rooms
    for tool in cm-dump cm-path cm-los 'cm-aim --from hero --to 2,1' cm-render 'cm-mesh -f obj' 'cm-export -f uvtt'; do
        read -ra words <<<"$tool"
        for team in Red -; do
            fails 2 "unknown team '$team'" "${words[@]}" -m map --as "$team"
        done
    done
    fails 1 "unknown team 'rad'" play '{kind: set_detection, unit: hero, by: rad, detection: HIDDEN, hold: true}'
    fails 1 "which always sees it" play '{kind: set_detection, unit: hero, by: red, detection: HIDDEN}'
    fails 2 "needs 'detection', or else 'hold: false'" play '{kind: set_detection, unit: hero, hold: true}'
    play '{kind: set_rules, detection: manual}'
    fails 1 "'halt' needs the rule 'detection: sight'" play "$(walk hero 2,1 'halt: true')"
}

@test "the 257th team is refused" {
    field 257x1
    for x in {0..255}; do unit "u$x" "$x,0" "team: t$x, sight_range: 0"; done | sed 's/^/- /' |
        cm-commit -m map -o map -
    play "$FOG"
    cp map before
    fails 2 "'more' would be team 257, and sight is kept for 256 at most" play "$(unit last 256,0 'team: more')"
    cmp map before
}

@test "a map with lights or knowledge is of schema 3, which the first release refuses" {
    schema() { od -An -tu4 -j4 -N4 "$1" | tr -d ' '; }
    field 3x3 "$(unit hero 1,1 'team: red')"
    equal "$(schema map)" 2
    play '{kind: set_light, name: lamp, at: "1,1", radius: 2}'
    equal "$(schema map)" 3
    play '{kind: remove_light, name: lamp}' "$FOG"
    cm-dump map --as red -o red.cmap
    equal "$(schema map) $(schema red.cmap)" "3 3"
}

@test "a link is known once both its ends are, and stays as it was" {
    rooms '{kind: set_link, name: tunnel, from: "2,1", to: "7,1", cost: 3}'
    equal "$(told red .links)" null
    open_door
    close_door
    play '{kind: set_link, name: tunnel, from: "2,1", to: "8,0", cost: 3}'
    equal "$(told red '.links[] | [.name, .from.x, .to.x]')" '["tunnel",2,7]'
}

@test "the golden map of a game under fog means what it did" {
    cp "$ROOT/tests/golden/fog.cmap" map
    equal "$(cm-dump map --hash)" d50d5495211d8852
    equal "$(known red), $(known_column red 3 2)" "crate hero rat, brick 1..3"
    equal "$(told red '[(.zones, .apertures, .links, .spawns, .improvements, .flames, .lights) | length] | min')" 1
    cm-dump map -f yaml | cm-gen - | cmp - map
}

@test "a wall that is taller than the eye hides all behind it, however near its top" {
    field 16x5 '{kind: set_panel, line: [[8,0],[8,5]], type: brick}' "$(unit hero 0,2 'team: red')" "$FOG"
    cm-dump map --as red -o before.cmap
    play "$(layer 8,0,1,5 brick 1 4)" "$(layer 9,1,2,2 planks 1 3.9)" "$(layer 12,1,2,2 planks 1 2)" \
        '{kind: set_zone, name: spikes, region: [9,1,2,2], hazard: true}' "$(walk hero 7,2)" "$(walk hero 0,2)"
    cm-dump map --as red -f map | cmp - before.cmap
}

@test "a move that halts stops short of a unit in the dark, and hears it" {
    field 9x2 '{kind: set_rules, light: dark}' "$(unit hero 0,0 'team: red')" "$(unit orc 5,0 'team: blue')" "$FOG"
    fails 1 "something unseen" play "$(walk hero 8,0 'halt: true' | sed s/unlimited/3m/)"
    play "$(walk hero 8,0 'halt: true')"
    equal "$(token hero .x), $(reported red), $(known red)" "4, heard orc 5,0, hero orc"
}

@test "a team's own objects and corpses are known as they were last seen" {
    rooms '{kind: drop_object, object: flag, at: "7,0", team: red}' "$(unit page 7,1 'team: red')"
    play '{kind: apply_damage, unit: page, amount: 99}'
    equal "$(told red '[.tokens[] | [.label, .kind]]')" '[["flag","object"],["hero",null],["page","corpse"]]'
    cm-dump map --as red -o before.cmap
    play '{kind: remove_token, token: page}' '{kind: resize_layer, region: [7,0,1,1], top: 0.5}'
    cm-dump map --as red -f map | cmp - before.cmap
}

@test "an object is forgotten when a wall is seen in its place" {
    rooms '{kind: drop_object, object: chest, at: "7,1"}'
    open_door
    close_door
    play '{kind: remove_token, token: chest}' "$(layer 7,1,1,1 brick 1 4)"
    open_door
    equal "$(known red)" hero
}

@test "a team that comes late learns nothing from what was set for its name" {
    field 9x3 "$(layer 4,0,1,3 brick 1 9)" "$(unit orc 7,1 'team: blue, detection: HIDDEN')" \
        '{kind: set_detection, unit: orc, by: red, detection: VISUAL_CONTACT}' "$FOG"
    play "$(unit hero 1,1 'team: red')"
    equal "$(known red), $(told red .last_seen)" "hero, null"
}

@test "a door and a lamp are seen over a void, and stay known" {
    field 16x4 '{kind: remove_layer, region: [0,0,8,4]}' '{kind: set_light, name: lamp, at: [7.5,9,3.5], radius: 1}' \
        '{kind: set_aperture, name: d, line: [[8,1],[8,2]], y: 1, height: 2, closed: true}' \
        "$(unit hero 10,1 'team: red')" "$FOG"
    for place in 11,1 10,1 11,2; do
        play "$(walk hero "$place")"
        equal "$(told red '[.apertures[].name, .lights[].name]')" '["d","lamp"]'
    done
}

@test "damaged knowledge is refused when it is read" {
    rooms
    while IFS='|' read -r change words; do
        cm-dump map -f json | jq "$change" >dump.json
        fails 2 "$words" cm-gen dump.json
    done <<'END'
.memories[0].by = 5|there is no team number 5
.memories[0].marks[0].south = 1|columns that are off the map
.memories[0].in_sight = [{north: 1}]|only a team's map has 'in_sight'
.memories[0].marks = [{face: "side", index: range(999), last_band: 500, north: 1}]|262144 bands of a chunk at most
.teams += [{number: 1, name: "red"}]|the name 'red' is taken
del(.rules)|only under the rule 'detection: sight'
END
}
