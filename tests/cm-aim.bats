#!/usr/bin/env bats
# cm-aim, on level ground at 1 m. So an eye is at 2.5, and the middle of a body at 1.875.

load helpers
load support/play

# aim ARGUMENT...: its lines, but for the surfaces, with spaces for tabs and numbers made short.
aim() {
    cm-aim map "$@" | grep -v ^surface | tr '\t' ' ' | sed -E 's/(\.[0-9]*[1-9])0+\b/\1/g; s/\.0+\b//g'
}

# caught ARGUMENT...: the labels of the units in an area.
caught() {
    cm-aim map "$@" | awk -F'\t' '$1 == "unit" { print $2 }' | xargs
}

range() {
    field 11x3 "$(unit a 0,1)" "$(unit t 10,1)" "$@"
}

wall() {
    echo "{kind: set_panel, line: [[$1,0], [$1,3]], type: $2, height: ${3-3}}"
}

@test "a shot names the first unit, layer, panel or door, or nothing" {
    range
    equal "$(aim --from a --to t)" "unit t 10.2,1.89375,1.5"
    equal "$(aim --from a --to 8,1)" "nothing - 8.5,1.875,1.5"
    play "$(layer 8,1,1,1 brick 1 3)"
    equal "$(aim --from a --to t)" "layer brick 8,2.03125,1.5"
    play "$(wall 6 glass)"
    equal "$(aim --from a --to t)" "panel glass 6,2.15625,1.5"
    play "$(door gate 4,1,1,1)"
    equal "$(aim --from a --to t)" "door gate 4,2.28125,1.5"
    play "$(unit b 2,1 'width: 1')"
    equal "$(aim --from a --to t)" "unit b 2,2.40625,1.5"
}

@test "smoke, water, porous things, corpses and short units are not in the way" {
    range '{kind: set_material, name: mesh, hp: 9, porous: true}' "$(wall 2 mesh)" "$(layer 3,1,1,1 water 1 4)" \
        '{kind: set_zone, name: s, type: SMOKE, region: [4,0,1,3]}' "$(unit dwarf 5,1 'height: 1, eye: 0.9')" \
        "$(unit dead 6,1)" '{kind: apply_damage, unit: dead, amount: 10}'
    equal "$(aim --from a --to t | cut -d' ' -f1,2)" "unit t"
}

@test "a large unit is in the way with all of its footprint" {
    range "$(unit ogre 4,0 'size: 2')"
    equal "$(aim --from 0.5,2,1.99 --to 10.5,2,1.99)" "unit ogre 4,2,1.99"
    equal "$(aim --from 0.5,2,2.01 --to 10.5,2,2.01)" "nothing - 10.5,2,2.01"
}

@test "--range stops a shot short, or lets it fly on" {
    range
    equal "$(aim --from 1.5,2,1.5 --to 5.5,2,1.5 --range 2)" "nothing - 3.5,2,1.5"
    equal "$(aim --from 1.5,2,1.5 --to 5.5,2,1.5 --range 1e9)" "unit t 10.2,2,1.5"
}

@test "--through gives the metres inside each, and one wall once" {
    range "$(layer 2,0,3,3 brick 1 3)" "$(unit b 6,1)" \
        '{kind: set_panel, line: [[7,0], [10,3]], type: planks, thickness: 0.1}'
    equal "$(aim --from 1,2,1.5 --to 9,2,1.5 --through)" "layer brick 2,2,1.5 3
unit b 6.2,2,1.5 0.6
panel planks 8.5,2,1.5 0.14142"
}

@test "JSON has the normal, and where a dropped thing lies" {
    range "$(layer 5,0,1,3 brick 1 4)"
    equal "$(cm-aim map --from a --to t --json | jq -c '[.normal[], .arrives, .rest.x, .rest.point.y]')" "[-1,0,0,false,4,1]"
    play '{kind: resize_layer, region: [2,1,1,1], top: [1, 2, 2, 1]}'
    equal "$(cm-aim map --from 2.5,9,1.5 --to 2.5,0,1.5 --json | jq -c '[.normal[] * 1000 | round], .rest.point.y' | xargs)" \
        "[-707,707,0] 1.5"
}

@test "the lowest arc clears a wall, and none passes a ceiling" {
    range "$(wall 5 brick 4)"
    # Between level ends, the top of the arc is at the middle.
    equal "$(aim --from 2,2,1.5 --to 8,2,1.5 --arc auto | tail -n 1)" "ARC 3.001 8,1,1.5"
    run -1 --separate-stderr cm-aim map --from 2,2,1.5 --to 8,2,1.5 --arc 2
    equal "$output" $'panel\tbrick\t5.00000,4.00000,1.50000\nSTOPPED\t2.00000\t4.98438,1.00000,1.50000'
    contains "$stderr" "it meets the panel brick at 5,1"
    run -1 --separate-stderr cm-aim map --from a --to t --arc auto --max-arc 2
    contains "$stderr" "no arc up to 2 m gets there"
    play "$(layer 0,0,11,3 skystone 5 5.01)"
    run -1 cm-aim map --from a --to t --arc auto
    fails 1 "no arc" cm-aim map --from a --to t --arc auto --sphere 3 --amount 5 --emit
}

@test "a sphere holds what it touches, and a low wall shields half of a body" {
    field 9x1 "$(unit near 2,0)" "$(unit edge 7,0)" "$(unit far 8,0)" \
        '{kind: set_panel, line: [[7,0], [7,1]], type: brick, height: 0.875}'
    equal "$(aim --to 4.5,1.875,0.5 --sphere 2.5)" $'unit edge 0.5 2.5\nunit near 1 1.5'
    equal "$(caught --to 4.5,1.875,0.5 --sphere 2.49)" near
    # What the blast destroys shields nothing.
    equal "$(aim --to 4.5,1.875,0.5 --sphere 2.5 --amount 150 --unit-amount 2)" $'unit edge 1 2.5 2\nunit near 1 1.5 2'
}

@test "a cone and a line leave out the one that they come from" {
    field 9x9 "$(unit mage 4,4)" "$(unit east 7,4)" "$(unit corner 6,6)" "$(unit beside 6,5)" "$(unit west 2,4)"
    equal "$(caught --from mage --to east --cone 4,53)" east # beside is 26.57 degrees off
    equal "$(caught --from mage --to east --cone 4,54)" "beside east"
    equal "$(caught --from mage --to east --cone 4,90)" "beside corner east"
    equal "$(caught --from mage --to east --cone 2,360)" "beside west"
    equal "$(caught --from mage --to east --line 9,1.9)" east
    equal "$(caught --from mage --to east --line 9,2)" "beside east"
    equal "$(caught --from mage --to corner --line 9,0)" corner
}

@test "a line is level between bodies of any height, and its length counts from the footprint" {
    field 16x4 "$(unit dragon 0,0 'size: 3, height: 6')" "$(unit kobold 3,1 'height: 0.6, eye: 0.5')" \
        "$(unit sixth 8,1)" "$(unit seventh 9,1)"
    equal "$(caught --from dragon --to kobold --line 6,1)" "kobold sixth"
    play '{kind: apply_damage, from: dragon, to: kobold, beam: [6, 1], unit_amount: 1}'
    equal "$(ask '[.tokens[].hp]')" "[10,9,10,9]"
}

@test "round things are centred on the middle of a large unit" {
    field 9x3 "$(unit ogre 3,0 'size: 3')" "$(unit west 1,1)" "$(unit east 7,1)"
    equal "$(caught --to ogre --sphere 2.5)" "east ogre west"
    play '{kind: apply_damage, at: ogre, radius: 2.5, unit_amount: 1}' '{kind: set_zone, name: aura, at: ogre, radius: 1.5}'
    equal "$(ask '[.tokens[].hp], ([.zones[0].polygon[][0]] | [min, max])' | xargs)" "[9,9,9] [3,6]"
}

@test "a unit on a place that is given is the shooter or the target" {
    range
    equal "$(aim --from 0,1 --to 10,1)" "$(aim --from a --to t)"
    equal "$(cm-aim map --from 0,1 --to 10,1 --range 20 --json | jq .arrives)" true
}

@test "LABEL=PLACE is in an area as if it stood there" {
    range
    equal "$(caught --from a=8,1 --to 9,1 --sphere 1)" "a t"
    equal "$(caught --from a=8,1 --to 1,1 --sphere 1)" ""
    equal "$(caught --from a --to t=3,1 --line 5,1)" t
}

@test "a remark is made on an area that starts in the ground, and on the floor under a roof" {
    range "$(layer 10,0,1,3 skystone 4 5)"
    contains "$(cm-aim map --to 5,0,1 --sphere 3 2>&1)" "inside the stone at"
    contains "$(cm-aim map --to 10,1 --sphere 3 2>&1)" "also a floor at 10,1:0"
}

@test "the commit fades, spares other materials, and hurts units by their own amount" {
    field 9x1 "$(layer 0,0,9,1 planks 1 1.25)" "$(layer 3,0,1,1 brick 1 1.25)" "$(unit u 6,0)" "$(unit out 8,0)"
    play "$(cm-aim map --to 4,0 --sphere 3 --amount 30 --unit-amount 6 --falloff linear --where planks --emit)"
    equal "$(ask '[.columns[].layers[1].integrity]')" "[null,45,35,null,20,25,35,45,null]"
    equal "$(token u .hp) $(token out .hp)" "7 10"
}

@test "a huge area is clipped to the map" {
    range
    for shape in '--sphere 1e9' '--cone 1e9,360' '--line 1e9,1e9'; do
        # shellcheck disable=SC2086  # two words
        play "$(cm-aim map --from a --to t $shape --amount 1 --emit)"
    done
    equal "$(token t .hp) $(token a .hp)" "7 9"
    equal "$(cm-aim map --to t --sphere 1e9 | grep -c ^surface)" 33
}

@test "with --as, a hidden unit shows in no answer, and cannot be named" {
    range "$(unit lurker 5,1 'team: red, detection: HIDDEN')"
    cm-commit -m map -o clear -e '{kind: remove_token, token: lurker}'
    for question in '' --through '--arc auto' '--sphere 9' '--cone 9,90' '--line 9,1' '--sphere 9 --amount 1 --emit'; do
        # shellcheck disable=SC2086  # a list of words
        equal "$(cm-aim map --as blue --from a --to t $question --json)" "$(cm-aim clear --from a --to t $question --json)"
    done
    contains "$(aim --as red --from a --to t)" "unit lurker"
    fails 2 "lurker" cm-aim map --as blue --from a --to lurker
    fails 1 "no clear shot" play '{kind: use_action, unit: a, target: t, clear_shot: true}'
    [[ $stderr != *lurker* && $stderr != *5,1* ]]
}

@test "an event in tiles keeps a hidden unit's secret, even if its label is a number" {
    range "$(unit 7 5,1 'team: red, detection: HIDDEN')" \
        '{kind: field_event, name: shove, after: 2, commits: [{kind: push_unit, unit: 7, direction: east, distance: 2tiles}]}'
    contains "$(cm-dump map -f yaml)" shove
    [[ $(cm-dump map -f yaml --as blue) != *shove* ]]
}

@test "use_action requires a clear shot, or an arc" {
    local act='kind: use_action, unit: a, target: t, effects: [{kind: apply_damage, unit: t, amount: 1}]'
    range "{$act, clear_shot: true}" "$(wall 5 glass 4)"
    fails 1 "in the way at 5,1: panel glass" play "{$act, clear_shot: true}"
    fails 1 "no such arc" play "{$act, arc: 1}"
    fails 1 "no such arc" play "{$act, arc: auto, max_arc: 2m}"
    fails 2 "not both" play "{$act, arc: 1, clear_shot: true}"
    play "{$act, arc: 4}" "{$act, arc: auto}"
    equal "$(token t .hp)" 7
}

@test "a push leaves a unit that the same blow killed" {
    range '{kind: batch, commits: [{kind: apply_damage, unit: a, amount: 10}, {kind: push_unit, unit: a, direction: east, distance: 2}]}'
    equal "$(token a .x)" 0
    fails 1 corpse play '{kind: push_unit, unit: a, direction: east, distance: 2}'
}

@test "a batch has one line for each question" {
    range "$(wall 5 brick)"
    printf 'a t\na 3,1\na nobody\n' >pairs
    run -2 --separate-stderr cm-aim map --batch pairs
    equal "$(cut -f1,2 <<<"$output" | xargs)" "panel brick nothing - ERROR -"
    equal "$(head -n 2 pairs | cm-aim -m map --batch - --sphere 1 | cut -f1,2 | xargs)" "unit t nobody"
    equal "$(head -n 2 pairs | cm-aim -m map --batch - --arc auto --sphere 1 --json | jq -r .kind | xargs)" "area area"
}

@test "cm-dump draws a flight and an area" {
    range "$(wall 9 brick)"
    cm-aim map --from a --to 6,1 --arc 1 --sphere 1 --json | cm-dump map --overlay - >plan
    contains "$(grep '^ 1' plan)" "A> -- -- -- -- >< >H >< . "
    cm-aim map --from a --to t --json | cm-dump map --overlay - | grep -q '>X stopped at'
}

@test "bad shapes and lengths are errors" {
    range
    ask_for() { fails 2 "$1" cm-aim map --from a --to t "${@:2}"; }
    ask_for "--sphere: a length must be 0 or more, not '-1'" --sphere -1
    ask_for "at most 360 degrees, not 361" --cone 5,361
    ask_for "LENGTH,DEGREES" --cone 5
    ask_for "furlongs" --sphere 3furlongs
    ask_for "inch" --line 6in,1
    ask_for "--arc" --arc high
    ask_for "--max-arc goes with --arc auto" --arc 1 --max-arc 3
    ask_for "--sphere, --cone and --line" --sphere 1 --line 1,1
    ask_for "need --amount" --sphere 1 --emit
    ask_for "plnks" --sphere 1 --amount 1 --where plnks
    fails 2 "aimed at where it starts" cm-aim map --from a --to a --cone 3,60
    fails 2 "radius" play '{kind: apply_damage, at: a, radius: -1, amount: 1}'
    fails 2 "degrees" play '{kind: apply_damage, from: a, to: t, cone: [3, 361], amount: 1}'
    fails 2 "'from' and 'to' go with" play '{kind: apply_damage, from: a, cone: [3, 60], amount: 1}'
}

@test "the examples of rules set maps up for three kinds of game" {
    # reach RULES ALLOWANCE: how many places are in range, from the middle of a field.
    reach() {
        cm-gen --size 15x15 --flat 1 | cm-commit "$EXAMPLES/rules/$1.yaml" |
            cm-path --from 7,7 --range --allowance "${@:2}" | wc -l
    }
    equal "$(reach d20 10ft)" 21                # 5 by 5, less the corners
    equal "$(reach tiles 4tiles)" 41            # 4 squared and 5 squared
    equal "$(reach skirmish 6in --straight)" 113 # Gauss's circle of radius 6
}

@test "the d20 example's spells cover the squares of the usual templates" {
    cm-gen --size 21x21 --flat 1 | cm-commit "$EXAMPLES/rules/d20.yaml" -o map
    squares() { cm-aim map "$@" | grep -c ^surface; }
    equal "$(squares --to 10,5ft,10 --sphere 17.5ft)" 52     # 4, 4, 3 and 2 in each quarter
    equal "$(squares --from 9,9 --to 12,9 --cone 15ft,54)" 7  # 1, 3 and 3
    equal "$(squares --from 9,9 --to 12,12 --cone 15ft,54)" 6
    equal "$(squares --from 0,9 --to 1,9 --line 100ft,5ft)" 20
}
