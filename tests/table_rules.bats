#!/usr/bin/env bats
# The rules of the table, through the tools. The answers are worked out by hand.

load helpers

# ground WxH COMMIT...: flat stone, 1 m deep.
ground() {
    cm-gen --size "$1" --flat 1 -o m.cmap
    (($# == 1)) || change "${@:2}"
}

change() {
    local commit options=()
    for commit; do options+=(-e "$commit"); done
    cm-commit -m m.cmap -o m.cmap "${options[@]}"
}

# unit LABEL PLACE TEAM [KEYS]
unit() {
    echo "{kind: place_unit, unit: $1, at: '$2', team: $3${4:+, $4}}"
}

# cost FROM TO OPTION...: or else the reason.
cost() {
    cm-path m.cmap --from "$1" --to "$2" "${@:3}" 2>/dev/null |
        awk 'NR == 1 { print $1 == "VALID" ? $2 + 0 : $1 }'
}

# seen OPTION...: the waypoints at which somebody first sees the mover.
seen() {
    cm-path m.cmap "$@" 2>/dev/null | awk '/first_seen_by/ { $2 = $3 = $4 = ""; print }' | xargs
}

@test "alternating: segments, batches, moves and expectations have one total" {
    ground 6x6 "$(unit u 0,0 red 'metric: alternating')"
    equal "$(cost u 1,1) $(cost u 4,4) $(cost u 5,3 --straight) $(cost u 2,2 --via 1,1)" "1 6 6 3"
    equal "$(printf 'u 3,3\nu 4,4\n' | cm-path -m m.cmap --batch - --allowance 4m | cut -f1,2 | xargs)" \
        "VALID 4.00000 INSUFFICIENT_MOVEMENT -"
    echo '[{from: u, to: "3,3", cost: 4}, {from: u, to: "3,3,2,2", cost: 4}]' >expect.yaml
    cm-check m.cmap --assert expect.yaml
    fails 1 "it costs 6.000 m" change '{kind: move_unit, unit: u, to: "4,4", allowance: 5.9m}'
    change '{kind: move_unit, unit: u, to: "3,3", allowance: 4m}'
}

@test "hazard_cost is paid for each step onto a hazard, by a line or a link too" {
    ground 5x2 '{kind: set_zone, name: coals, region: [2,0,1,2], hazard: true}' \
        "$(unit u 0,0 red 'hazard_cost: 3')"
    equal "$(cost u 4,0) $(cost u=2,0 4,0) $(cost u 3,1 --straight)" "7 2 6.16228"
    change '{kind: set_link, name: leap, from: "0,0", to: "2,0", cost: 1}'
    equal "$(cost u 2,0) $(cost u 2,0 --straight)" "4 4"
}

@test "a move ends next to an enemy, and may start there" {
    ground 7x2 "$(unit u 0,0 red 'stops_near_enemies: true')" "$(unit orc 3,1 blue)"
    equal "$(cost u 2,0) $(cost u 3,0) $(cost u=4,0 6,0) $(cost u=2,0 3,0)" "2 BLOCKED_PATH 2 1"
    equal "$(cost u=2,0 4,0) $(cost u=2,0 3,0 --via 1,0 --via 2,0)" "BLOCKED_PATH BLOCKED_PATH"
    equal "$(cm-path m.cmap --unit u --range | cut -f1 | xargs)" "0,0:0 1,0:0 2,0:0 0,1:0 1,1:0 2,1:0"
    fails 1 "it must stop at 2,0, next to the enemy orc" \
        change '{kind: move_unit, unit: u, to: "6,0", allowance: 9m}'
    contains "$(cm-path m.cmap --unit u --to 6,0 --straight --json 2>&1)" '"what":"unit","name":"orc"'
}

@test "no move is ended by a hidden enemy, a dead one, or one behind a wall or a closed door" {
    ground 7x2 "$(unit u 0,0 red 'stops_near_enemies: true')" "$(unit orc 3,1 blue 'detection: HIDDEN')"
    equal "$(cost u 6,0) $(cost u 6,0 --straight) $(cost u 6,0 --as blue)" "6 6 6"
    change '{kind: set_detection, unit: orc, detection: VISUAL_CONTACT}' \
        '{kind: set_panel, line: [[0,1], [7,1]], type: brick, bottom: 1, top: 4}' \
        '{kind: set_aperture, name: d, line: [[3,1], [4,1]], y: 1, carve: true, closed: true}'
    equal "$(cost u 6,0)" 6
    change '{kind: set_aperture, name: d, closed: false}'
    equal "$(cost u 6,0)" BLOCKED_PATH
    change '{kind: apply_damage, unit: orc, amount: 9}'
    equal "$(cost u 6,0)" 6
}

@test "a round zone is set at a place, round a region or by a template" {
    ground 9x9 '{kind: set_zone, name: a, at: "4,4", radius: 1, hazard: true}'
    contains "$(cm-dump m.cmap --format json | tr -d ' \n')" \
        '"polygon":[[5,3],[5,4],[6,4],[6,5],[5,5],[5,6],[4,6],[4,5],[3,5],[3,4],[4,4],[4,3]]'
    mv m.cmap placed.cmap
    ground 9x9 '{kind: set_zone, name: a, region: [3,3,3,3], radius: 1, hazard: true}'
    cmp m.cmap placed.cmap
    echo '{zones: [{name: a, at: [3,3], radius: 1, hazard: true}]}' >aura.yaml
    cm-gen --size 9x9 --flat 1 | cm-stamp aura.yaml --at 4,4 | cm-diff - placed.cmap
}

@test "a zone that makes no sense, or has too many vertices, is refused" {
    ground 4x4
    fails 2 "'at' needs a 'radius'" change '{kind: set_zone, name: a, at: "1,1"}'
    fails 2 "not with 'polygon'" change '{kind: set_zone, name: a, polygon: [[0,0], [3,0], [0,3]], radius: 1}'
    fails 2 "cannot have opacity" change '{kind: set_zone, name: a, region: [0,0,1,1], type: SMOKE, teams: red}'
    fails 2 "cannot have a material" change '{kind: set_zone, name: a, region: [0,0,1,1], type: WALL, teams: red}'
    cm-gen --size 4000x4000 --empty -o m.cmap
    change '{kind: set_zone, name: a, at: [2000,0,2000], radius: 870}' \
        '{kind: set_zone, name: all, at: [9,0,9], radius: 1e10}'
    fails 1 "the limit is 4096" change '{kind: set_zone, name: a, at: [2000,0,2000], radius: 900}'
}

@test "a zone's cost and cover bear only on its teams" {
    ground 6x2 "$(unit r 0,0 red)" "$(unit b 0,1 blue)" \
        '{kind: set_zone, name: z, region: [0,0,6,2], cost: 2, cover: HEAVY, teams: [red, green]}'
    equal "$(cost r 5,0) $(cost b 5,1) $(cost b 5,1 --as red) $(cost r 5,0 --straight)" "10 5 5 10"
    equal "$(cost 1,0 5,0) $(cost 1,0 5,0 --as red) $(cost 1,0 5,0 --as red --straight)" "4 8 8"
    contains "$(cm-los m.cmap --from 5,0 --to r)" HEAVY
    contains "$(cm-los m.cmap --from 5,0 --to b --as red)" NONE
    contains "$(cm-los m.cmap --from 5,0 --to 2,0)" NONE
    contains "$(cm-los m.cmap --from 5,0 --to 2,0 --as red)" HEAVY
    echo '[{from: r, to: "5,0", cost: 10}, {from: b, to: "5,1", cost: 5}]' >expect.yaml
    cm-check m.cmap --assert expect.yaml
    contains "$(change '{kind: set_zone, name: y, region: [0,0,1,1], teams: Red}' 2>&1)" "letter case counts"
}

@test "no_stop keeps only its teams from being placed, moved or displaced there" {
    ground 5x1 '{kind: set_zone, name: ward, region: [1,0,2,1], no_stop: true, teams: red}'
    fails 1 "cannot stop in the zone 'ward'" change "$(unit u 1,0 red)"
    cp m.cmap empty.cmap
    for team in red:3 blue:1; do
        cp empty.cmap m.cmap
        change "$(unit u 0,0 "${team%:*}")" '{kind: remove_layer, region: [0,0,1,1]}'
        contains "$(cm-path m.cmap --unit u --range --allowance 0m)" "${team#*:},0:0"
    done
    change '{kind: move_unit, unit: u, to: "2,0", allowance: 1m}' "$(unit r 3,0 red)"
    fails 1 "may pass, but not stop" change '{kind: move_unit, unit: u, to: "1,0", allowance: 1m}' \
        '{kind: move_unit, unit: r, to: "2,0", allowance: 1m}'
}

@test "overwatch: the waypoint at which each known enemy first sees the mover" {
    ground 8x6 '{kind: set_panel, line: [[0,1], [4,1]], type: brick, bottom: 1, top: 5}' \
        "$(unit u 0,0 red)" "$(unit far 4,5 blue)" "$(unit near 7,0 blue)" \
        "$(unit lurker 6,1 blue 'detection: HIDDEN')"
    local expected="0,0:0 first_seen_by=near 4,0:0 first_seen_by=far"
    equal "$(seen --unit u --to 5,0)" ""
    equal "$(seen --unit u --to 5,0 --overwatch)" "$expected"
    equal "$(seen --unit u --to 5,0 --straight)" "$expected"
    equal "$(seen --unit u --to 5,0 --via 0,2)" "$expected"
    contains "$(cm-path m.cmap --unit u --to 5,0 --overwatch --json)" \
        '"sightings":[{"enemy":"near","waypoint":0},{"enemy":"far","waypoint":4}]'
    fails 2 "--overwatch, --range" cm-path m.cmap --unit u --range --overwatch
}

@test "a straight range is refused past its limit, unless the map or the ground ends it" {
    ground 102x2
    equal "$(cm-path m.cmap --from 1,0 --range --straight | wc -l)" 204
    fails 2 "limit of 100 columns" cm-path m.cmap --from 0,0 --range --straight
    change '{kind: set_zone, name: mud, region: [0,0,102,2], cost: 2}'
    contains "$(cm-path m.cmap --from 0,0 --range --straight --allowance 150.1m | tail -1)" 75,1:0
}
