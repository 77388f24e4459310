#!/usr/bin/env bats
# Tokens through cm-commit, on 3x1 columns of stone from 0 to 1 with a steel deck over the first.

load helpers

setup() {
    common_setup
    cm-gen --size 3x1 --flat 1 | cm-commit -o map \
        -e '{kind: set_layer, region: [0,0,1,1], layer: {type: steel, bottom: 5, top: 6}}' \
        -e '{"kind":"place_unit","unit":"scout","at":"0,0","size":1,"hp":10,"data":{"xp":[1,"2"]}}'
}

@test "a refused move hints at a search, unless its end is the trouble" {
    cm-gen --size 5x3 --flat 1 | cm-commit -o row.cmap \
        -e '[{kind: place_unit, unit: a, at: "0,1"}, {kind: place_unit, unit: b, at: "2,1"}]'
    run -1 cm-commit -m row.cmap -e '{kind: move_unit, unit: a, to: "4,1", allowance: 5m}'
    contains "$output" 'there may be another way (cm-path --unit'
    run -1 cm-commit -m row.cmap -e '{kind: move_unit, unit: a, to: b, allowance: 5m}'
    equal "${output##* at }" '2,1 (unit b)'
    fails 2 "'allowance' is inches" cm-commit -m row.cmap -e '{kind: move_unit, unit: a, to: b, allowance: 5}'
}

@test "a fall is reported, and its harm is saved" {
    cm-commit -m map -o map --report report -e '{kind: remove_layer, region: [0,0,1,1]}'
    grep '"dropped".*"scout".*"amount":5' report
    grep '"hurt".*"scout".*"amount":3' report
    cm-dump --format json map | tr -d ' \n' | grep '"label":"scout"[^}]*"y":1,"hp":7'
}

@test "a wall built into a unit is refused by name" {
    run cm-commit -m map -o map \
        -e '{kind: set_layer, region: [0,0,3,1], layer: {type: brick, bottom: 6, top: 8}}'
    [ "$status" -eq 1 ]
    [[ $output == *"refused: COLLISION: column 0,0: unit 'scout' would be inside brick"* ]]
}

@test "a unit and its data survive a dump" {
    cm-dump --format json map | tr -d ' \n' | grep -F '"data":{"xp":[1,"2"]}'
    cm-dump --format yaml map | cm-gen - | cmp - map
}

@test "undo and the inverse put tokens, links and spawns back as they were" {
    cm-commit -m map -o map -e '{kind: set_spawn, at: "0,0:1"}' \
        -e '{kind: set_link, name: ladder, from: "0,0", to: "1,0", cost: 5}'
    local drop='{kind: remove_layer, region: [0,0,1,1]}'
    cm-commit -m map -o after --inverse back -e "$drop"
    cm-commit -m after back | cmp - map
    cm-commit -m map -e "$drop" -e '{kind: undo}' | cmp - map
    cm-commit -m map -e "$drop" -e '{kind: undo}' -e '{kind: redo}' | cmp - after
}

@test "units that overlap are refused by restore and in a dump; one above another is not" {
    local twin='{kind: restore, records: [{token: {label: twin, x: 0, z: 0, y: Y, hp: 1, walker: {size: 1}}}]}'
    fails 1 "it overlaps unit 'scout', at 0,0" cm-commit -m map --check -e "${twin/Y/6}"
    cm-commit -m map -o map -e "${twin/Y/1}"
    cm-dump --format json map | sed '/"twin"/s/"y": *1,/"y":6,/' >both.json
    fails 2 "it overlaps unit 'twin', at 0,0" cm-gen both.json -o both
}

@test "a unit stranded in deep water can be changed there or lifted out, and none can be put there" {
    cm-gen --size 3x1 --flat 1 | cm-commit -o pool -e '[{kind: place_unit, unit: a, at: "0,0"},
        {kind: field_event, event: rise, region: [0,0,2,1], level: 4}]'
    equal "$(cm-path pool --from a --range | cut -f 1)" 0,0:1
    cm-commit -m pool -o pool -e '{kind: place_unit, unit: a, at: a, relocate: true, hp: 5}'
    contains "$(cm-dump pool)" "unit a at 0,0@4, 5 hp"
    fails 1 "too deep" cm-commit -m pool -e '{kind: place_unit, unit: a, at: [1,0], relocate: true}'
    cm-commit -m pool --check -e '{kind: place_unit, unit: a, at: [2,0], relocate: true}'
}

@test "cm-path says that a corpse does not move" {
    cm-commit -m map -o map -e '{kind: apply_damage, unit: scout, amount: 99}'
    fails 2 "'scout' is a corpse" cm-path map --unit scout --range
    contains "$(cm-path map --from scout --range 2>&1)" "'scout' is a corpse"
}
