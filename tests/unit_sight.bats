#!/usr/bin/env bats
# Units in a ray's way, and the gap between two bodies, worked by hand.

load helpers

# The ground is 1 m high, so an eye is at 2.5. An ogre of size 2 stands at x = 3 and 4, in rows 2 and 3.
# In row 0, a dwarf 1 m high stands between ann and the orc.
setup() {
    common_setup
    cm-gen --size 9x4 --flat 1 | cm-commit -o field -e '[
        {kind: place_unit, unit: ann, at: "0,0", team: red},
        {kind: place_unit, unit: dwarf, at: "1,0", team: blue, height: 1, eye: 0.8},
        {kind: place_unit, unit: orc, at: "2,0", team: blue},
        {kind: place_unit, unit: ogre, at: "3,2", team: blue, size: 2, height: 3}]'
}

rules() { cm-commit -m field -o ruled -e "{kind: set_rules, $1}"; }
# grades FROM TO [OPTION...]: SIGHT COVER VISIBLE COVERED.
grades() { cm-los ruled --from "$1" --to "$2" "${@:3}" | sed -n 1p | cut -f 1,2,4,5 | xargs; }

# The dwarf fills its column up to 2, and rays leave it at x = 2. One to a height h at x = 2.25 is
# there at 2.5 - (2.5 - h) * 1.5 / 1.75, which is under 2 for the four bands below 1.92. At x = 2.75
# that is so for the three below 1.75. So 2 * 4 + 2 * 3 of the 32 rays meet it.
@test "each pair of rules says what a small and a large unit do" {
    while IFS='|' read -r set past_dwarf past_ogre; do
        rules "$set"
        equal "$set: $(grades ann orc)" "$set: $past_dwarf"
        equal "$set: $(grades 0,2 8,2)" "$set: $past_ogre"
    done <<'END'
units_cover: false|CLEAR NONE 1.00000 0.00000|BLOCKED TOTAL 0.00000 1.00000
units_cover: true|CLEAR PARTIAL 1.00000 0.43750|BLOCKED TOTAL 0.00000 1.00000
units_cover: true, units_block: false|CLEAR PARTIAL 1.00000 0.43750|CLEAR TOTAL 1.00000 1.00000
units_block: false|CLEAR NONE 1.00000 0.00000|CLEAR NONE 1.00000 0.00000
END
}

@test "a unit that gives cover is the obstacle, and has a height on that side" {
    rules 'units_cover: true'
    contains "$(cm-los ruled --from ann --to orc | xargs)" "OBSTACLE unit dwarf 1,0"
    equal "$(cm-los ruled --sides ann | xargs)" "NORTH 0.00000 EAST 1.00000 SOUTH 0.00000 WEST 0.00000"
    contains "$(cm-los field --sides ann | xargs)" "EAST 0.00000"
    contains "$(cm-los field --sides 2,2 | xargs)" "EAST 3.00000"
    rules 'units_block: false'
    contains "$(cm-los ruled --sides 2,2 | xargs)" "EAST 0.00000"
}

@test "the viewer, the target, a corpse and a unit hidden from the team give none" {
    rules 'units_cover: true'
    equal "$(grades dwarf orc)" "CLEAR NONE 1.00000 0.00000"
    equal "$(grades ann dwarf=2,1)" "CLEAR NONE 1.00000 0.00000"
    cm-commit -m ruled -o ruled -e '{kind: set_detection, unit: dwarf, detection: HIDDEN}'
    equal "$(grades ann orc --as blue)" "CLEAR PARTIAL 1.00000 0.43750"
    equal "$(grades ann orc --as red)" "CLEAR NONE 1.00000 0.00000"
    cm-commit -m ruled -o ruled -e '{kind: apply_damage, unit: dwarf, amount: 99}'
    equal "$(grades ann orc)" "CLEAR NONE 1.00000 0.00000"
}

@test "a field of view heeds only the units that block" {
    cm-los field --from 0,2 --fov >usual
    run -1 grep '^8,2:' usual
    rules 'units_cover: true'
    cm-los ruled --from 0,2 --fov | cmp - usual
    rules 'units_cover: true, units_block: false'
    equal "$(cm-los ruled --from 0,2 --fov | grep -c $'\t1.00000\t')" 36
}

@test "the rules survive a dump, a crop, a diff and a log" {
    cm-commit -m field -o ruled --log log -e '{kind: set_rules, units_cover: true, units_block: false}'
    for format in yaml json; do
        cm-dump --format $format ruled | cm-gen - | cmp - ruled
    done
    { cm-diff field ruled || true; } | cm-commit -m field | cmp - ruled
    { cm-diff ruled field || true; } | cm-commit -m ruled | cmp - field
    cm-commit -m field log | cmp - ruled
    cm-commit -m ruled --log log -e '{kind: undo}' | cmp - field
    cm-dump ruled --region 0,2,9,2 -o part.cmap
    cm-commit -m part.cmap -o ruled -e '{kind: set_rules, fall_damage: 2}'
    equal "$(grades 0,0 8,0)" "CLEAR TOTAL 1.00000 1.00000"
}

@test "the gap is between the nearest points of two bodies" {
    cm-commit -m field -o field -e '{kind: resize_layer, region: [6,0,1,1], top: 5.75}'
    while read -r from to gap why; do
        equal "$why: $(cm-los field --from "$from" --to "$to" --gap | grep GAP | cut -f 2)" "$why: $gap"
        equal "$(cm-los -m field --gap --batch - <<<"$to $from" | cut -f 6)" "$gap"
        equal "$(printf %.5f "$(cm-los field --from "$from" --to "$to" --json | jq .gap)")" "$gap"
    done <<'END'
ann orc 1.40000 2 less two halves of 0.6
ann 1,1 0.56569 0.4 each way
ann 0,0 0.00000 the same place
0,2 ogre 2.20000 from 0.8 to the side of its footprint at 3
ann ogre 2.50599 2.2 east and 1.2 south
ann 0.5,4.75,0.5 2.00000 a point above a head at 2.75
0,1,0 3,5,0 5.00000 two points
orc 6,0 4.53431 3.4 east, and 3 from a head to the feet
END
    cm-gen --size 3x1 --flat 1 | cm-commit -o wide -e '{kind: set_rules, cell: 5ft}'
    equal "$(cm-los wide --from 0,0 --to 2,0 --gap | grep GAP | xargs)" "GAP 2.44800"
}

@test "text has the gap only with --gap, which is for looks" {
    equal "$(cm-los field --from ann --to orc | xargs)" "CLEAR NONE 2.00000 1.00000 0.00000"
    run -2 --separate-stderr cm-los -m field --gap --batch - <<<'ann nobody'
    equal "$output" $'ERROR\t-\t-\t-\t-\t-'
    fails 2 "--gap goes with a look or a batch" cm-los field --from ann --fov --gap
}
