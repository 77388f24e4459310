#!/usr/bin/env bats
# wait and field_event through cm-commit.

load helpers

setup() {
    common_setup
    cm-gen --size 4x4 --flat 1 -o flat.cmap
}

@test "zones and statuses end on their ticks" {
    cm-commit -m flat.cmap -o set.cmap -e '
- {kind: set_zone, name: fog, type: SMOKE, region: [0,0,2,2], until: 5}
- {kind: set_zone, name: ward, type: WALL, region: [3,3,1,1], until: 6}
- {kind: place_unit, unit: scout, at: "0,0"}
- {kind: apply_status, unit: scout, status: pinned, until: 5}
- {kind: wait, ticks: 4}'
    equal "$(cm-dump set.cmap --format yaml | grep -c 'fog\|pinned')" 2
    cm-commit -m set.cmap -e '{kind: wait}' --report report -o next.cmap
    equal "$(grep -c expired report)" 2
    cm-commit -m next.cmap -e '{kind: wait}' -e '{kind: remove_token, token: scout}' -o end.cmap
    cm-commit -m flat.cmap -e '{kind: wait, until: 6}' | cmp - end.cmap
}

@test "a refused run is reported, and the wait goes on" {
    cm-commit -m flat.cmap --report report -o end.cmap -e '
- {kind: field_event, name: trap, tick: 2, commits: [{kind: remove_layer, region: [0,0,1,1], surface: 3}]}
- {kind: wait, ticks: 3}' 2>said
    contains "$(<said)" "passed over: tick 2, event 'trap'"
    contains "$(<report)" "tick 2, event 'trap': column 0,0 has no layer 3"
    cm-commit -m flat.cmap -e '{kind: wait, ticks: 3}' | cmp - end.cmap
}

@test "an event edited into a dump is checked when it runs" {
    for commit in '{kind: wait}' '{kind: nonesuch}' '[1]'; do
        cm-dump flat.cmap --format yaml >edited.yaml
        echo "events: [{name: odd, tick: 1, order: 1, commit: $commit}]" >>edited.yaml
        cm-gen edited.yaml | cm-commit -e '{kind: wait}' --report report -o end.cmap
        contains "$(<report)" '"effect":"refused","what":"event","name":"odd"'
        cm-commit -m flat.cmap -e '{kind: wait}' | cmp - end.cmap
    done
}

@test "water freezes under a unit, and never round one" {
    cm-commit -m flat.cmap -o flat.cmap -e '{kind: place_unit, unit: diver, at: "0,0"}'
    flood='[{kind: field_event, event: rise, level: 4}, {kind: field_event, event: freeze}]'
    cm-commit -m flat.cmap -e "$flood" | cm-dump --column 0,0 >column
    contains "$(<column)" "ice       30/30      1       4"
    contains "$(<column)" "diver at 0,0@4"
    cm-commit -m flat.cmap -e "{kind: batch, commits: $flood}" -o end.cmap
    contains "$(cm-dump end.cmap --column 0,0)" water
    contains "$(cm-dump end.cmap --column 1,0)" ice
}

@test "an event that makes no sense is named as such" {
    fails 2 "needs either 'event'" cm-commit -m flat.cmap -e '{kind: field_event, after: 1}'
    fails 2 "rise needs" cm-commit -m flat.cmap -e '{kind: field_event, event: rise}'
    fails 2 "fire needs a 'region'" cm-commit -m flat.cmap -e '{kind: field_event, event: fire}'
    fails 1 "only a fluid" cm-commit -m flat.cmap \
        -e '{kind: field_event, event: rise, type: sand, by: 1, after: 1}'
    fails 1 "no event named 'x'" cm-commit -m flat.cmap -e '{kind: field_event, name: x, cancel: true}'
    fails 1 "tick 1 has passed" cm-commit -m flat.cmap -e '{kind: wait, ticks: 2}' \
        -e '{kind: field_event, event: thaw, tick: 1}'
}

@test "a wait that would run for minutes is refused as soon as that is known" {
    cm-gen --size 256x256 -o land
    local tide='{kind: field_event, name: tide, event: rise, by: 0.001, every: 1}'
    fails 2 "may run 100000 events" cm-commit -m land -e "$tide" -e '{kind: wait, ticks: 1e9}'
    fails 2 "may work on 268435456 columns" cm-commit -m land -e "$tide" -e '{kind: wait, ticks: 9000}'
    fails 2 "may work on 268435456 columns" cm-commit -m land \
        -e '{kind: retype_layer, region: [0,0,256,256], type: grass}' \
        -e '{kind: field_event, event: fire, region: [0,0,256,256], duration: 1000}' -e '{kind: wait, ticks: 999}'
    cm-commit -m land -e "$tide" -e '{kind: field_event, after: 3, commits: {kind: field_event, name: tide, cancel: true}}' \
        -e '{kind: wait, ticks: 1e9}' | cm-dump -f json | jq -e '.clock.tick == 1e9 and .events == null'
}

@test "undo takes back a column that an earlier event of the wait was refused on" {
    local raise='{kind: resize_layer, region: [0,0,1,1], top: 2}'
    cm-gen --size 4x4 --flat 1 | cm-commit \
        -e "{kind: field_event, after: 1, commits: [$raise, {kind: resize_layer, region: [1,1,1,1], top: 5000}]}" \
        -e '{kind: field_event, after: 2, commits: [{kind: resize_layer, region: [1,1,1,1], top: 2}]}' >before
    cm-commit -m before -e '{kind: wait, ticks: 2}' -e '{kind: undo}' | cmp - before
}

@test "a timed event that is refused leaves nothing done, even what a collapse within it settled" {
    cm-gen --size 2x1 --flat 1 | cm-commit --no-collapse -o afloat \
        -e '{kind: set_layer, region: [0,0,1,1], layer: {type: stone, bottom: 4, top: 5}}' \
        -e '{kind: set_link, name: rope, from: "1,0", to: "0,0"}'
    cm-commit -m afloat -e '{kind: wait}' -o expected
    cm-commit -m afloat -e '{kind: field_event, after: 1, commits: [{kind: collapse}, {kind: remove_token, token: nobody}]}' \
        -e '{kind: wait}' | cmp - expected
}
