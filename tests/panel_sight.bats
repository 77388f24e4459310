#!/usr/bin/env bats
# Sight among panels. Answers are worked out by hand, for a walker 1.75 m tall whose eye is 1.5 m up.

load helpers

# Flat stone 1 m thick, 6 by 6.
setup() {
    common_setup
    cm-gen --size 6x6 --flat 1 -o m.cmap
}

change() {
    cm-commit -m m.cmap -o m.cmap -e "$1"
}

# panel POINTS TYPE BOTTOM TOP [KEYS]
panel() {
    change "{kind: set_panel, line: [$1], type: $2, bottom: $3, top: $4${5:+, $5}}"
}

# ray FROM TO VISIBLE: from both ends.
ray() {
    equal "$(printf '%s %s\n' "$1" "$2" "$2" "$1" | cm-los m.cmap --batch - | cut -f4 | xargs printf '%g ')" "$3 $3 "
}

# look FROM TO [OPTIONS]: the grades, and the shares visible and covered.
look() {
    cm-los m.cmap --from "$1" --to "$2" "${@:3}" | head -1 | cut -f1,2,4,5 | xargs
}

obstacle() {
    cm-los m.cmap --from "$1" --to "$2" "${@:3}" | grep ^OBSTACLE | cut -f2- | xargs
}

sides() {
    cm-los m.cmap --sides "$1" | cut -f2 | xargs printf '%g '
}

@test "a wall hides, and a fence of 1 m stops 14 rays of 32" {
    panel '[2,0], [2,3]' planks 1 2
    panel '[2,3], [2,6]' brick 1 4
    equal "$(look 0,1 2,1)" "PARTIAL PARTIAL 0.56250 0.43750"
    equal "$(look 1,4 2,4)" "BLOCKED TOTAL 0.00000 1.00000"
}

@test "a ray may graze a free end or a top, run along a face, and end on one" {
    panel '[2,1], [2,3]' brick 1 3
    ray 1,2,2 3,2,4 1
    ray 1,2,2 3,2,3.999 0
    ray 1,3,1.5 3,3,1.5 1
    ray 1,4,1.5 3,2,1.5 1
    ray 1,4,1.5 3,1.999,1.5 0
    ray 2,2,0 2,2,5 1
    ray 0,2,1.5 2,2,1.5 1
}

@test "no ray slips through a joint: end to end, stacked, at a corner, a T or a crossing" {
    panel '[2,1], [2,3], [4,3]' brick 1 2
    panel '[2,1], [2,3]' steel 2 3
    ray 1,1.5,1 3,1.5,3 0
    ray 1,2,1.5 3,2,1.5 0
    ray 1,2,1 3,2,3 0
    ray 1,1.5,4 3,1.5,2 0
    ray 1,1.5,2 3,1.5,4 1
    ray 2,1.5,0 2,1.5,5 1
    panel '[1,3], [2,3]' brick 1 2
    ray 2,1.5,0 2,1.5,5 0
    ray 0,1.5,3 5,1.5,3 1
    panel '[2,3], [2,4]' brick 1 2
    ray 0,1.5,3 5,1.5,3 0
    ray 2,1.5,3 2,9,3 1
}

@test "a ray along a wall cannot change sides, unless there is a gap" {
    panel '[1,1], [2,1], [2,4], [3,4]' brick 1 3
    ray 2,2,0 2,2,5 0
    change '{kind: remove_panel, line: [[2,2], [2,2.25]]}'
    ray 2,2,0 2,2,5 1
}

@test "no ray passes under a wall's foot, or between its end and a block" {
    panel '[2,0], [2,3]' brick 1 3
    ray 1,1,1.5 3,1,1.5 0
    ray 1,2,4 3,2,2 1
    change '{kind: set_layer, region: [2,3,1,1], layer: {type: brick, bottom: 1, top: 3}}'
    ray 1,2,4 3,2,2 0
    ray 0,2,3 5,2,3 0
    change '{kind: remove_panel, line: [[2,0], [2,3]]}'
    ray 1,2,4 3,2,2 1
    panel '[1,3], [2,3]' brick 1 3
    ray 1,2,4 3,2,2 0
}

@test "a slanting wall is tight where it leaves a column, off the grid" {
    panel '[0,0], [6,2]' brick 1 3
    ray 1,2,0 1,2,3 0
    ray 3,2,0 3,2,3 0
    ray 0,2,0 6,2,2 1
    equal "$(obstacle 1.5,2,0 1.5,2,3)" "panel brick 1,0 1.50000,2.00000,0.50000"
}

@test "a closed door is tight in its frame, and an open one is not there" {
    panel '[2,0], [2,6]' brick 1 4 'name: front'
    change '{kind: set_aperture, name: d, line: [[2,1], [2,2]], y: 1, height: 2.25, carve: true, closed: true}'
    ray 1,2,1 3,2,1 0
    ray 1,3.25,1.5 3,3.25,1.5 0
    equal "$(obstacle 1,2,1.5 3,2,1.5)" "door d 2,1 2.00000,2.00000,1.50000"
    equal "$(obstacle 1,2,4.5 3,2,4.5)" "panel front 2,4 2.00000,2.00000,4.50000"
    change '{kind: set_aperture, name: d, closed: false}'
    ray 1,2,1 3,2,1 1
    ray 1,3.25,1.5 3,3.25,1.5 1
}

@test "a team is told that a secret door is the wall round it" {
    change '{kind: place_unit, unit: u, at: "0,0", team: red}'
    panel '[2,0], [2,3]' steel 1 4
    change '{kind: set_aperture, name: d, line: [[2,1], [2,2]], carve: true, closed: true, secret: true}'
    equal "$(obstacle 1,2,1.5 3,2,1.5 --as red)" "panel steel 2,1 2.00000,2.00000,1.50000"
    equal "$(obstacle 1,2,1.5 3,2,1.5)" "door d 2,1 2.00000,2.00000,1.50000"
    change '{kind: set_layer, region: [2,3,1,3], layer: {type: brick, bottom: 1, top: 4}}'
    change '{kind: set_aperture, name: e, region: [2,4,1,1], y: 1, carve: true, closed: true, secret: true}'
    equal "$(obstacle 1,2,4.5 4,2,4.5 --as red)" "$(obstacle 1,2,5.5 4,2,5.5 --as red | sed 's/2,5:/2,4:/; s/5\.5/4.5/')"
    equal "$(obstacle 1,2,4.5 4,2,4.5)" "door e 2,4 2.00000,2.00000,4.50000"
}

@test "glass only covers, and what is porous does not" {
    change '{kind: set_material, name: mesh, porous: true}'
    panel '[2,0], [2,2]' glass 1 4
    panel '[2,2], [2,4]' mesh 1 4
    change '{kind: set_layer, region: [2,5,1,1], layer: {type: mesh, bottom: 1, top: 4}}'
    equal "$(look 1,0 3,0)" "CLEAR TOTAL 1.00000 1.00000"
    equal "$(look 1,3 3,3)" "CLEAR NONE 1.00000 0.00000"
    equal "$(look 1,5 3,5)" "CLEAR NONE 1.00000 0.00000"
    equal "$(sides 1,0)/$(sides 1,3)/$(sides 1,5)" "0 3 0 0 /0 0 0 0 /0 0 0 0 "
}

@test "a hedge dims by its thickness, at any angle, and once at a joint" {
    change '{kind: set_material, name: hedge, opacity: 0.5}'
    panel '[2,1], [2,4]' hedge 1 3 'thickness: 0.8'
    ray 1,2,1.5 3,2,1.5 0.6
    ray 1.5,2,0 2.5,2,5 0.6
    ray 1,2,2 3,2,2 0.6
    ray 1,3,1.5 3,3,1.5 0.8
    ray 1,3,1 3,3,1 0.9
    ray 2,2,0 2,2,5 1
    equal "$(obstacle 1,2,1.5 3,2,1.5)" "panel hedge 2,1 2.00000,2.00000,1.50000"
}

@test "a ray that starts in smoke meets panels far away" {
    cm-gen --size 30x1 --flat 1 -o m.cmap
    change '{kind: set_zone, name: s, region: [0,0,2,1], bottom: 0, top: 9, opacity: 0.1}'
    panel '[27,0], [27,1]' brick 1 3
    equal "$(printf '%s\n' '0,2,0.5 4,2,0.5' '0,2,0.5 29,2,0.5' | cm-los m.cmap --batch - --jobs 1 | cut -f4 | xargs)" \
        "0.80000 0.00000"
}

@test "walls on the edge of the map stop rays, and so does a door above its bounds" {
    panel '[0,0], [6,0], [6,6], [0,6], [0,0]' brick 1 3
    local outside
    for outside in -1,2,3 7,2,3 3,2,-1 3,2,7 7,2,7 -1,2,-1; do
        ray 3,2,3 "$outside" 0
    done
    ray 6,2,-1 6,2,7 1
    change '{kind: set_aperture, name: d, line: [[3,0], [3,6]], y: 4, height: 200, closed: true}'
    cm-dump m.cmap --format yaml | sed 's/height: 200/height: 60000/' >tall.yaml
    cm-gen tall.yaml -o m.cmap
    ray 2,50000,2.5 4,50000,2.5 0
    ray 2,60005,2.5 4,60005,2.5 1
}

@test "--sides gives what stands between two centres, with all that is stacked on it" {
    panel '[2,2], [3,2]' planks 1 2
    panel '[3.25,1], [3.25,4]' brick 1 2
    panel '[3.25,1], [3.25,4]' glass 2 3.5
    panel '[2,3], [2.25,3]' brick 1 3
    change '{kind: set_aperture, name: d, line: [[2,2], [2,3]], y: 1, height: 2.25, closed: true}'
    equal "$(sides 2,2)" "1 2.5 0 2.25 "
    equal "$(sides 3,2)" "0 0 0 2.5 "
    change '{kind: set_aperture, name: d, closed: false}'
    equal "$(sides 2,2)" "1 2.5 0 0 "
}

@test "--peek leans round the end of a wall, but through none, even a porous one" {
    panel '[2,0], [2,2]' brick 1 4
    equal "$(cm-los m.cmap --from 1,1 --to 5,2 --peek | grep ^FROM | cut -f2)" 1,2:0
    change '{kind: set_material, name: mesh, porous: true}'
    panel '[0,2], [2,2]' mesh 1 4
    equal "$(look 1,1 5,2 --peek)" "BLOCKED TOTAL 0.00000 1.00000"
}

@test "a field of view ends at the walls, and leaves out a column that one passes through" {
    panel '[0,2], [2,2], [2,0]' brick 1 4
    equal "$(cm-los m.cmap --from 0,0 --fov | cut -f1 | xargs)" "0,0:0 1,0:0 0,1:0 1,1:0"
    panel '[1,1], [2,2]' glass 1 4
    equal "$(cm-los m.cmap --from 0,0 --fov | cut -f1 | xargs)" "0,0:0 1,0:0 0,1:0"
}

@test "a panel is the obstacle, and not the solid just behind it in its column" {
    cm-gen --size 6x3 --flat 1 | cm-commit -o m.cmap \
        -e '{kind: set_panel, line: [[3,0], [3,3]], type: planks}' \
        -e '{kind: set_layer, region: [3,1,1,1], layer: {type: stone, bottom: 1, top: 2}}'
    contains "$(cm-los m.cmap --from 2.5,3,1.5 --to 4.5,1.1,1.5 | tr '\t' ' ')" "OBSTACLE panel planks 3,1"
}
