#!/usr/bin/env bats
# Pushes, healing and fire on all floors, through the tools. tests/lib has their rules.

load helpers
load support/play

@test "the report tells of a push, its fall and the healing after, and a log replays and undoes them" {
    field 4x1 '{kind: resize_layer, region: [0,0,1,1], top: 7}' "$(unit u 0,0)" "$(unit spy 3,0 'detection: HIDDEN')"
    local push='{kind: push_unit, unit: u, direction: east, distance: 3}'
    cm-commit -m map -o after --log log --report report -e "$push" -e "$push" -e '{kind: heal, unit: u, amount: 9, max: 10}' 2>messages
    equal "$(jq -r 'select(.what) | [.effect, .amount, .to.x, .detail, .stopped_by] | map(values) | join(" ")' report)" \
        $'pushed 1 1 fall\ndropped 6\nhurt 4 fall\npushed 1 2 unit spy\nhealed 4'
    equal "$(cat messages)" ""
    cm-commit -m map log | cmp - after
    cm-commit -m after --log log -e '[{kind: undo}, {kind: undo}, {kind: undo}]' | cmp - map
}

@test "a template turns and mirrors a push, and a crop moves it" {
    echo '{origin: [0, 0], tokens: [{label: u, at: [1, 3]}],
        commits: [{kind: push_unit, unit: u, direction: northeast, distance: 1},
                  {kind: field_event, after: 1, commits: [{kind: push_unit, unit: u, away_from: "2,3", distance: 1}]}]}' >shove.yaml
    # It goes from 1,3 to 2,2 and then to 2,1 of the template.
    cm-gen --size 9x9 --flat 1 | cm-stamp shove.yaml --at 4,4 --rot 1 -o map
    equal "$(token u '[.x, .z]')" '[2,6]'
    cm-gen --size 9x9 --flat 1 | cm-stamp shove.yaml --at 4,4 --rot 1 --mirror | cm-dump --region 1,1,5,5 -f map -o map
    play '{kind: wait}'
    equal "$(token u '[.x, .z]')" '[2,1]'
}

@test "in each building of a town, a push is away from its own unit" {
    echo '{size: 64x64, relief: {}, towns: {count: 1, buildings: [{most: 2, template: {
        boxes: {region: [0,0,4,3], type: planks, bottom: 0, top: 0.25},
        tokens: [{label: mage, at: [0,1]}, {label: u, at: [1,1]}],
        commits: [{kind: push_unit, unit: u, away_from: mage, distance: 2}]}}]}}' | cm-gen - -o map
    # By label: mage, mage-2, u, u-2.
    equal "$(ask '.tokens | [[.[0], .[2]], [.[1], .[3]]] | map([.[0].x - .[1].x, .[0].z - .[1].z] | map(fabs) | sort)')" '[[0,3],[0,3]]'
}

@test "the shop burns inside, on both storeys, and the fire stays within its walls" {
    cm-gen --size 26x20 --flat 3 | cm-stamp "$EXAMPLES/street/street.yaml" -o street
    cm-commit -m street -o map --log log -e '{kind: field_event, event: fire, floors: all, region: [13,6,1,1], chance: 1}' -e '{kind: wait}'
    contains "$(cm-dump map --slice 3.5)" 'flame on planks at 13,5@3.25'
    contains "$(cm-dump map --slice 6.5)" 'flame on planks at 13,5@6.25'
    equal "$(cm-dump map --slice 9.5 | grep -c flame)" 0
    hazards() { cm-path map --from "10,6@$1" --to "12,6@$1" --json | grep -c '"hazard":true'; }
    equal "$(hazards 3.25) $(hazards 6.25) $(hazards 9.25)" "1 1 0"
    cm-dump map -f yaml | cm-gen - | cmp - map
    cm-diff map street | cm-commit -m map - | cmp - street
    cm-commit -m street log | cmp - map
    cm-commit -m map --log log -e '[{kind: undo}, {kind: undo}]' | cmp - street
    equal "$(cm-dump map --region 13,7,1,1 -f map | cm-dump -f json | jq -c '[.flames[].y]')" '[3.25,6.25]'
    play '{kind: wait, ticks: 30}'
    equal "$(column 13 6)" "stone 0..2.75; concrete 2.75..3; concrete 9..9.25"
    equal "$(jq -s '[.[] | select(.effect == "ignited") | .region] | all(.[0] >= 8 and .[0] < 18 and .[1] >= 1 and .[1] < 8)' report)" true
}

@test "a picture has a flame on its own floor" {
    field 1x1 "$(layer 0,0,1,1 planks 1 2)" "$(layer 0,0,1,1 skystone 9 10)"
    draw() { cm-render map --below "$1" --size 120 -o "$2.png"; }
    draw 5 cold && draw 1.5 cold_cellar
    play '{kind: field_event, event: fire, floors: all, region: [0,0,1,1]}'
    draw 5 hot && draw 1.5 hot_cellar
    cmp cold_cellar.png hot_cellar.png
    run -1 cmp cold.png hot.png
}
