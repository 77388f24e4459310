#!/usr/bin/env bats
# Moves and measures with answers worked by hand. tests/lib/routes.c has them against a plain search.

load helpers
load support/play

TILES='{kind: set_rules, walker: {metric: tiles}}'

# places ARGUMENT...: of cm-path's route.
places() {
    cm-path map "$@" | awk -F '[:\t]' 'NR > 1 { print $1 }' | paste -sd ' '
}

@test "a unit may leave deep water, lava or a steep face, and not come back" {
    for change in "$(layer 1,0,1,1 water 0.25 1)" '{kind: retype_layer, region: [1,0,1,1], type: lava}' \
        '{kind: resize_layer, region: [1,0,1,1], top: [0.25, 0.25, 1.75, 1.75]}'; do
        field 3x1 '{kind: set_rules, walker: {wade_depth: 0.5}}' "$(unit u 1,0)" "$change"
        cm-path map --unit u --to 2,0 --emit >move
        cm-commit -m map -o map move
        equal "$(token u .x)" 2
        fails 1 IMPASSABLE_TERRAIN cm-commit -m map -e '{kind: move_unit, unit: u, to: "0,0", allowance: 9m}'
    done
}

@test "but not across more of it, nor up a bank that is too high" {
    field 4x1 "$(layer 0,0,1,1 stone 0 5)" "$(unit u 1,0)" '{kind: retype_layer, region: [1,0,2,1], type: lava}'
    equal "$(cost --unit u --to 3,0) $(cost --unit u --to 0,0)" "BLOCKED_PATH BLOCKED_PATH"
}

@test "a large unit leaves a pool of its own size" {
    field 5x2 "$(unit ogre 0,0 'size: 2')" '{kind: retype_layer, region: [0,0,2,2], type: lava}'
    equal "$(cost --unit ogre --to 2,0) $(cost --unit ogre --to 2,0 --straight)" "2 2"
    equal "$(cost --unit ogre --to 1,0 --straight)" IMPASSABLE_TERRAIN
}

@test "in tiles, every straight move on open ground costs its longer side" {
    field 7x7 "$TILES"
    for x in 0 1 2 3 4 5 6; do
        equal "$(cost --from 0,0 --to "$x,6" --straight) $(cost --from 6,6 --to "0,$x" --straight)" "6 6"
    done
}

@test "in tiles, it pays to go round a corner that it may not cut, and has no diagonals with four neighbours" {
    field 3x2 "$TILES" "$(layer 0,1,1,1 brick 1 4)" "$(layer 2,0,1,1 brick 1 4)"
    equal "$(cost --from 0,0 --to 2,1 --straight) $(cost --from 0,0 --to 2,1)" "3 3"
    field 3x2 '{kind: set_rules, walker: {metric: tiles, neighbours: 4}}'
    equal "$(cost --from 0,0 --to 2,1 --straight)" 3
}

@test "of equally cheap routes, the one off hazards wins, and then the shortest on the plan" {
    for fire in 1,0:1,1 1,1:1,0; do
        field 3x2 "{kind: set_zone, name: fire, region: [${fire%:*},1,1], hazard: true}"
        equal "$(places --from 0,0 --to 2,1)" "0,0 ${fire#*:} 2,1"
    done
    field 5x5 "$TILES"
    equal "$(places --from 2,0 --to 2,4)" "2,0 2,1 2,2 2,3 2,4"
    play '{kind: set_zone, name: fire, region: [2,2,1,1], hazard: true}'
    run -0 cm-path map --from 2,0 --to 2,4
    [[ $output == "VALID	4.0"* && $output != *hazard* ]]
}

@test "the gate takes a face as four triangles" {
    field 3x2 '{kind: resize_layer, region: [0,0,3,2], top: [1, 2, 1, 2]}'
    # Each half of the line is 0.559 on the plan with a drop of 0.25, then 0.2795 level, and 0.2795
    # with a drop of 0.25: 0.61237, 0.27951 and 0.375 long.
    equal "$(cost --from 0,0 --to 2,1 --straight)" 2.53376
}

@test "a waypoint names its door, in text and in JSON" {
    field 3x1 "$(door gate 1,0,1,1)" "$(unit u 0,0 'opens_doors: true')"
    for way in '' --straight; do
        equal "$(cm-path map --unit u --to 2,0 $way | grep door= | cut -f 1,5)" "1,0:0	door=gate"
        equal "$(cm-path map --unit u --to 2,0 $way --json | jq -c '[.waypoints[].door]')" '[null,"gate",null]'
    done
}

@test "a search that only a door defeats names that door, and not one with a way round" {
    field 5x2 "$(door early 1,0,1,1)" "$(layer 3,1,1,1 brick 1 4)" "$(door vault 3,0,1,1)"
    run -1 cm-path map --from 0,0 --to 4,0
    contains "$output" "because of the door vault"
    equal "$(cm-path map --from 0,0 --to 4,0 --json | jq -r '"\(.what) \(.name)"')" "door vault"
    fails 2 "it is in the closed door vault" cm-path map --from 0,0 --to 3,0
    play "$(layer 2,0,1,2 brick 1 4)"
    run -1 cm-path map --from 0,0 --to 4,0
    [[ $output != *door* ]]
}

@test "a zone marked no_stop may be crossed, and not stopped in" {
    field 3x1 '{kind: set_zone, name: ford, region: [1,0,1,1], no_stop: true}'
    equal "$(cost --from 0,0 --to 2,0) $(cost --from 0,0 --to 1,0) $(cost --from 0,0 --to 1,0 --straight)" \
        "2 BLOCKED_PATH BLOCKED_PATH"
}

@test "an action's range runs between the nearest columns, in the actor's metric" {
    field 9x9 "$(unit ogre 0,0 'size: 3')" "$(unit troll 5,6 'size: 2')" "$(unit pawn 8,3 'metric: tiles')"
    for reach in ogre:troll:5m:4.9m troll:ogre:5m:4.9m pawn:troll:3m:2.9m; do
        IFS=: read -r actor target enough short <<<"$reach"
        cm-commit -m map --check -e "{kind: use_action, unit: $actor, target: $target, range: $enough}"
        fails 1 range cm-commit -m map -e "{kind: use_action, unit: $actor, target: $target, range: $short}"
    done
}

@test "a team that differs only in letter case draws a remark" {
    field 3x1 "$(unit a 0,0 'team: red')"
    for commit in "$(unit b 1,0 'team: Red')" '{kind: set_spawn, at: "1,0", team: Red}' '{kind: end_match, winner: Red}'; do
        run -0 cm-commit -m map -o other -e "$commit"
        contains "$output" "the team 'Red' is not the team 'red'"
    done
    run -0 cm-commit -m map -o other -e "[$(unit b 1,0 'team: red'), $(unit c 2,0 'team: blue')]"
    equal "$output" ""
}

@test "a height over 2 m from any floor draws a remark" {
    field 3x1 "$(unit a 0,0)"
    local remark="2,0 has no floor near height 3.5; the nearest, at 1, is taken"
    contains "$(cm-commit -m map -o other -e "$(unit b 2,0@3.5)" 2>&1)" "$remark"
    contains "$(cm-commit -m map -o other -e '{kind: move_unit, unit: a, to: "2,0@3.5", allowance: 9m}' 2>&1)" "$remark"
    contains "$(cm-path map --from a --to 2,0@3.5 2>&1)" "$remark"
    contains "$(cm-los map --from a --to 2,0@3.5 2>&1)" "$remark"
    equal "$(cm-commit -m map -o other -e "$(unit b 2,0@3)" 2>&1)" ""
}

@test "a wader is within reach from the bank" {
    field 2x1 "$(layer 1,0,1,1 water 0.25 1)" "$(unit a 0,0)" "$(unit b 1,0)" '{kind: use_action, unit: a, target: b, range: 1m}'
}
