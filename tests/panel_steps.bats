#!/usr/bin/env bats
# Steps, routes and the gate among panels and their doors. Costs are worked out by hand.

load helpers

# ground WxH COMMIT...: flat stone, 1 m deep.
ground() {
    cm-gen --size "$1" --flat 1 -o m.cmap
    echo '{opens_doors: true}' >opener.yaml
    change "${@:2}"
}

change() {
    for commit; do cm-commit -m m.cmap -o m.cmap -e "$commit" || return; done
}

# panel POINTS BOTTOM TOP [KEYS]
panel() {
    echo "{kind: set_panel, line: [$1], type: brick, bottom: $2, top: $3${4:+, $4}}"
}

# doorway KEYS: the wall "hall" parts a map of 4x3, with the door "d" between 1,1 and 2,1.
doorway() {
    ground 4x3 "$(panel '[2,0], [2,3]' 1 4 'name: hall')" \
        "{kind: set_aperture, name: d, line: [[2,1], [2,2]], y: 1, height: 2.25, carve: true, $1}"
}

# cost FROM TO OPTION...: or else the reason.
cost() {
    cm-path m.cmap --from "$1" --to "$2" "${@:3}" 2>/dev/null |
        awk 'NR == 1 { print $1 == "VALID" ? $2 + 0 : $1 }'
}

# doors FROM TO OPTION...: the waypoints that name one.
doors() {
    cm-path m.cmap --from "$1" --to "$2" "${@:3}" | awk '/door=/ { print $1, $NF }' | xargs
}

# says FROM TO OPTION...
says() {
    { cm-path m.cmap --from "$1" --to "$2" "${@:3}" >/dev/null || true; } 2>&1
}

@test "a wall is walked round, and no diagonal cuts its end" {
    ground 4x3 "$(panel '[2,0], [2,2]' 1 4)"
    equal "$(cost 1,0 2,0)" 5
    contains "$(says 1,1 2,2 --straight)" "BLOCKED_PATH: the way is barred at 2,2 (panel brick)"
}

@test "a diagonal passes a panel that closes one way round it" {
    ground 3x3 "$(panel '[1,0], [1,0.75]' 1 4)"
    equal "$(cost 0,0 1,1) $(cost 0,0 1,0)" "1.41421 2.41421"
}

@test "a slanting corridor is walked, though its walls pass through the centres beside it" {
    ground 6x6 "$(panel '[1,0], [6,5]' 1 4)" "$(panel '[0,1], [5,6]' 1 4)"
    equal "$(cost 0,0 4,4) $(cost 0,0 4,4 --straight) $(cost 0,0 4,0)" "5.65685 5.65685 BLOCKED_PATH"
    fails 2 "the goal, 1,0:0, cannot be stood on: a panel is across it: brick" \
        cm-path m.cmap --from 0,0 --to 1,0
    ground 6x6 "$(panel '[2,0], [6,4]' 1 4)" "$(panel '[0,2], [4,6]' 1 4)"
    equal "$(cost 0,0 3,3 --size 2)" 4.24264
}

@test "a low panel is a rise and a drop, and stacked ones count together" {
    ground 4x1 "$(panel '[2,0], [2,1]' 1 1.25)"
    equal "$(cost 1,0 2,0)" 1
    change "$(panel '[2,0], [2,1]' 1.25 2)"
    equal "$(cost 1,0 2,0) $(cost 3,0 0,0 --straight)" "2 4"
    echo '{max_drop: 0.5}' >timid.yaml
    equal "$(cost 1,0 2,0 --straight --profile timid.yaml)" INVALID_ELEVATION_TRANSITION
    change "$(panel '[2.25,0], [2.25,1]' 2 2.125)"
    equal "$(cost 1,0 2,0)" BLOCKED_PATH
}

@test "a sill is stepped over if there is headroom under the lintel and the ceiling" {
    ground 4x1 "$(panel '[2,0], [2,1]' 1 1.75)" "$(panel '[2,0], [2,1]' 3.5 4)"
    equal "$(cost 1,0 2,0)" 1.75
    change "$(panel '[2,0], [2,1]' 3.25 4 'name: lintel')"
    contains "$(says 1,0 2,0 --straight)" "the body does not fit at 2,0 (panel lintel)"
    change '{kind: remove_panel, name: lintel}' \
        '{kind: set_layer, region: [2,0,1,1], layer: {type: skystone, bottom: 3.25, top: 4}}'
    equal "$(cost 1,0:0 2,0:0) $(cost 3,0:0 2,0:0)" "BLOCKED_PATH 1"
}

@test "a fence on a slope is as high as it stands above the ground" {
    ground 2x1 '{kind: set_layer, region: [0,0,1,1], replace: true, layer: {type: stone, bottom: 0, top: [1, 2, 2, 1]}}' \
        '{kind: resize_layer, region: [1,0,1,1], top: 2}' "$(panel '[0.75,0], [0.75,1]' 1 2.875)"
    equal "$(cost 0,0 1,0)" BLOCKED_PATH
    change '{kind: remove_panel, line: [[0.75,0], [0.75,1]], bottom: 2.5, top: 3}'
    equal "$(cost 0,0 1,0)" 1.95711 # 0.70711 + 0.5, and a rise of 0.75
}

@test "the gate tests a segment's own line, and not the steps between its columns" {
    doorway 'closed: true'
    equal "$(cost 1,0 2,2 --straight --profile opener.yaml)" 2.23607
    equal "$(doors 1,0 2,2 --straight --profile opener.yaml)" "2,1:0 door=d"
    equal "$(doors 0,0 3,2 --straight --profile opener.yaml)" "2,1:0 door=d"
    contains "$(says 0,0 3,1 --straight --profile opener.yaml)" "(panel hall)"
    ground 4x2 "$(panel '[1.5,0], [1.5,0.625]' 1 4)"
    equal "$(cost 0,0 3,1 --straight)" 3.16228
}

@test "no panel parts a unit" {
    ground 4x3 "$(panel '[2,0], [2,3]' 1 1.5 'name: kerb')" "$(panel '[0,0], [1,1]' 1 4)"
    fails 1 "COLLISION: unit 'a': a panel (brick) would be across its body in column 0,0" \
        change '{kind: place_unit, unit: a, at: "0,0"}'
    fails 1 "a panel (kerb)" change '{kind: place_unit, unit: a, at: "1,1", size: 2}'
    change '{kind: place_unit, unit: a, at: "0,1", size: 2}'
    equal "$(cost a 2,1) $(cost a 2,1 --straight)" "BLOCKED_PATH INSUFFICIENT_CLEARANCE"
}

@test "a closed door stops those who do not open doors, and is named" {
    doorway 'closed: true'
    contains "$(says 0,1 3,1)" "because of the door d; the nearest place is 1,1:0"
    contains "$(says 0,1 3,1 --straight)" "BLOCKED_PATH: the way is barred at 2,1 (door d)"
    equal "$(cost 0,1 3,1 --profile opener.yaml) $(doors 0,1 3,1 --profile opener.yaml)" "3 2,1:0 door=d"
    change '{kind: set_aperture, name: d, closed: false}'
    equal "$(cost 0,1 3,1)" 3
}

@test "none stops in a closed door through the centre of a column" {
    ground 3x1 '{kind: set_aperture, name: d, line: [[1.5,0], [1.5,1]], y: 1, height: 2, closed: true}'
    equal "$(cost 0,0 2,0 --profile opener.yaml) $(doors 0,0 2,0 --profile opener.yaml)" "2 1,0:0 door=d"
    contains "$(says 0,0 1,0 --straight --profile opener.yaml)" "it may pass, but not stop, at 1,0 (door d)"
    fails 1 "cannot stop in the closed door 'd'" change '{kind: place_unit, unit: a, at: "1,0"}'
}

@test "a locked door stops everyone, with a line or a region" {
    doorway 'locked: true'
    contains "$(says 0,1 3,1 --profile opener.yaml)" "because of the locked door d"
    contains "$(says 0,1 3,1)" "because of the locked door d"
    ground 3x1 '{kind: set_aperture, name: d, region: [1,0,1,1], y: 1, height: 2, locked: true}'
    contains "$(says 0,0 2,0 --profile opener.yaml)" "because of the locked door d"
    change '{kind: set_aperture, name: d, locked: false}'
    equal "$(cost 0,0 2,0 --profile opener.yaml)" 2
}

@test "a secret door is a wall to a team and to a unit, and is not named to them" {
    doorway 'secret: true'
    equal "$(cost 0,1 3,1 --profile opener.yaml) $(cost 0,1 3,1 --profile opener.yaml --straight)" "3 3"
    equal "$(cost 0,1 3,1 --profile opener.yaml --as red)" BLOCKED_PATH
    change '{kind: place_unit, unit: a, at: "0,1", team: red, opens_doors: true}'
    contains "$(says a 3,1)" "because of the door d"
    equal "$(says a 3,1 --straight)" "$(says a 3,1 --straight --as red)"
    fails 1 "barred at 2,1 (panel hall)" change '{kind: move_unit, unit: a, to: "3,1", allowance: 9m}'
    ground 3x1 '{kind: set_aperture, name: d, region: [1,0,1,1], y: 1, height: 2, secret: true}' \
        '{kind: place_unit, unit: a, at: "0,0", team: red, opens_doors: true}'
    fails 1 "barred at 1,0 (layer brick)" change '{kind: move_unit, unit: a, to: "2,0", allowance: 9m}'
}

@test "the width of an aperture limits bodies, but one that is in it can leave" {
    doorway 'width: 0.5'
    contains "$(says 0,1 3,1 --straight)" "INSUFFICIENT_CLEARANCE: the body does not fit at 2,1 (aperture d)"
    echo '{width: 0.5}' >thin.yaml
    equal "$(cost 0,1 3,1) $(cost 0,1 3,1 --profile thin.yaml)" "BLOCKED_PATH 3"
    ground 3x1 '{kind: set_aperture, name: d, line: [[1.5,0], [1.5,1]], y: 1, height: 2, width: 0.5}'
    equal "$(cost 0,0 1,0) $(cost 1,0 2,0)" "BLOCKED_PATH 1"
}

@test "a link through a secret door is as secret as the door" {
    known() { cm-dump m.cmap --as red -f json | jq -c '[.links[]?.name, .events[]?.name]'; }
    local door
    for door in 'line: [[2,1], [2,2]], y: 1' 'line: [[2,1], [2,2]], y: 1.5' 'region: [1,1,1,1], y: 1' \
        'region: [3,1,1,1], y: 1'; do
        ground 4x3 "$(panel '[2,0], [2,3]' 1 5)" '{kind: place_unit, unit: a, at: "0,1", team: red}' \
            "{kind: set_aperture, name: d, $door, height: 2, carve: true, secret: true}" \
            '{kind: set_link, name: slide, from: "0,1", to: "3,1", cost: 1}' \
            '{kind: field_event, name: cut, after: 9, commits: [{kind: remove_link, name: slide}]}'
        equal "$(known)" "[]"
        fails 1 BLOCKED_PATH change '{kind: move_unit, unit: a, to: "3,1", allowance: 9m}'
        change '{kind: set_aperture, name: d, closed: false}'
        equal "$(known) $(cost a 3,1 --as red)" '["slide","cut"] 1'
    done
    # One that is over a usual body is plain wall, even to a tall one.
    change '{kind: set_aperture, name: d, line: [[2,1], [2,2]], y: 3, height: 1, carve: true, secret: true}' \
        '{kind: place_unit, unit: a, at: "0,1", relocate: true, height: 3}'
    equal "$(known)" '["slide","cut"]'
    change '{kind: move_unit, unit: a, to: "3,1", allowance: 1m}'
}

@test "a link does not pass a closed door, and a new wall cuts it" {
    doorway 'closed: true'
    change '{kind: set_link, name: slide, from: "0,1", to: "3,1", cost: 1}'
    equal "$(cost 0,1 3,1) $(cost 0,1 3,1 --profile opener.yaml)" "BLOCKED_PATH 1"
    equal "$(doors 0,1 3,1 --profile opener.yaml)" "3,1:0 door=d"
    change '{kind: set_aperture, name: d, locked: true}'
    equal "$(cost 0,1 3,1 --profile opener.yaml)" BLOCKED_PATH
    change '{kind: set_aperture, name: d, locked: false}' "$(panel '[1,0], [1,3]' 1 4)"
    equal "$(cost 0,1 3,1 --profile opener.yaml)" BLOCKED_PATH
}
