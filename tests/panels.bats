#!/usr/bin/env bats
# Panels and their doors, as commits make them and maps keep them.

load helpers

setup() {
    common_setup
    cm-gen --size 8x6 --flat 1 -o m.cmap
}

apply() {
    local commit
    for commit; do cm-commit -m m.cmap -o m.cmap -e "$commit" || return; done
}

query() { cm-dump m.cmap -f json | jq -c "$1"; }

# Each piece as "LINE TYPE BOTTOM TOP".
pieces() { cm-dump m.cmap -f json | jq -r '.panels[]?.pieces[] | "\(.line) \(.type) \(.bottom) \(.top)"'; }

# refused STATUS WORDS COMMIT: and the map is as it was.
refused() {
    cp m.cmap before.cmap
    fails "$1" "$2" cm-commit -m m.cmap -o m.cmap -e "$3" && cmp m.cmap before.cmap
}

@test "a panel is cut at the sides of columns, and follows the ground" {
    apply '{kind: resize_layer, region: [1,1,1,1], top: [1,1,2,2]}' \
        '{kind: set_panel, line: [[2,0], [2,2], [3,3]], type: planks, height: 1}'
    equal "$(pieces)" "[[2,0],[2,1]] planks 1 2
[[2,1],[2,2]] planks 1 2.5
[[2,2],[3,3]] planks 1 2"
}

@test "the ground is under water and roofs, and on paving" {
    apply '{kind: set_layer, region: [0,0,1,1], layer: {type: water, bottom: 1, top: 2}}' \
        '{kind: set_layer, region: [1,0,1,1], layer: {type: skystone, bottom: 6, top: 7}}' \
        '{kind: set_layer, region: [2,0,1,1], layer: {type: asphalt, bottom: 1, top: 1.25}}' \
        '{kind: set_panel, line: [[0,0.25], [3,0.25]], type: brick}'
    equal "$(pieces | cut -d' ' -f3,4)" $'1 4\n1 4\n1.25 4.25'
}

@test "points are snapped to 1/256, and a slanting line is kept exactly" {
    apply '{kind: set_panel, line: [[0,0.001], [2.999,1]], type: brick}'
    equal "$(query '.panels[1].pieces[0] | [.line, .within]')" \
        '[[[0.99609375,0.33203125],[2.00390625,0.66796875]],[[1,0.33203125],[2,0.66796875]]]'
}

@test "carving leaves a sill and a lintel, and glass fits between them" {
    apply '{kind: set_panel, line: [[2,1], [2,2]], type: brick}' \
        '{kind: set_aperture, name: w, line: [[2,1.25], [2,2]], y: 2, height: 1, carve: true}' \
        '{kind: set_panel, line: [[2,1.25], [2,2]], type: glass, bottom: 2, top: 3}'
    equal "$(pieces)" "[[2,1],[2,1.25]] brick 1 4
[[2,1.25],[2,2]] brick 1 2
[[2,1.25],[2,2]] glass 2 3
[[2,1.25],[2,2]] brick 3 4"
    equal "$(query '.apertures[0] | [.region, .width]')" '[[1,1,2,1],0.75]'
}

@test "a door's sill and height come from the floor and the wall" {
    apply '{kind: set_panel, line: [[2,0], [2,6]], type: brick}' \
        '{kind: set_panel, line: [[5,0], [5,6]], type: planks, height: 1.25}' \
        '{kind: set_aperture, name: door, line: [[2,1], [2,2]], carve: true, locked: true}' \
        '{kind: set_aperture, name: gate, line: [[5,1], [5,2]], carve: true, closed: false}'
    equal "$(query '[.apertures[] | [.y, .height, .closed, .hp]]')" '[[1,2.25,true,50],[1,1.25,null,50]]'
}

@test "a named panel is replaced by its namesake, and outlasts one that shares its line" {
    apply '{kind: set_panel, name: a, line: [[6,0], [6,6]], type: planks}' \
        '{kind: set_panel, name: a, line: [[2,0], [2,1]], type: brick}' \
        '{kind: set_panel, name: b, line: [[2,0], [2,2]], type: brick}' \
        '{kind: remove_panel, name: b}'
    equal "$(pieces)" "[[2,0],[2,1]] brick 1 4"
    refused 1 "there is no panel named 'b'" '{kind: remove_panel, name: b}'
}

@test "a map is of schema 3 just while it has panels" {
    schema() { od -An -j4 -N1 -tu1 m.cmap | tr -d ' '; }
    cp m.cmap plain.cmap
    apply '{kind: set_panel, name: a, line: [[2,0], [2,1]], type: brick}'
    equal "$(schema)" 3
    fails 2 "schema 1 would lose the map's panels" cm-dump m.cmap -f map --schema 1
    apply '{kind: remove_panel, name: a}'
    equal "$(schema)" 2
    cmp m.cmap plain.cmap
}

@test "a dump of a region lists its panels alone" {
    apply '{kind: set_panel, line: [[0,1], [8,1]], type: brick}'
    equal "$(cm-dump m.cmap -f json --region 2,0,2,3 | jq -c '[.panels[].x]')" '[2,3]'
}

@test "a bad line is refused, with its place" {
    panel() { echo "{kind: set_panel, type: brick, line: [$1]${2:+, $2}}"; }
    refused 2 "-e:1:1: a line has 2 to 4096 points" "$(panel '[2,1]')"
    refused 2 "needs a 'line'" "$(panel '')"
    refused 2 "a vertex is written [x, z]" "$(panel '[2,1], [2,2,2]')"
    refused 1 "the line at [2, 1] has no length" "$(panel '[2,1], [2.001,1]')"
    refused 1 "point 3 of the line, [9, 2], is off the 8x6 map" "$(panel '[2,1], [3,1], [9,2]')"
    refused 1 "has no length on the 8x6 map" "$(panel '[8,6], [9,9]' 'clip: true')"
    refused 1 "column 2,1: the panel's top, 0.5, is not above" "$(panel '[2,1], [2,2]' 'top: 0.5')"
    refused 1 "column 2,1: the panel's top, 301, is above" "$(panel '[2,1], [2,2]' 'height: 300')"
    refused 2 "'top' or 'height', not both" "$(panel '[2,1], [2,2]' 'top: 3, height: 1')"
    refused 1 "which is a fluid" '{kind: set_panel, type: water, line: [[2,1], [2,2]]}'
    refused 1 "no panel runs along the line from [2, 1]" '{kind: remove_panel, line: [[2,1], [2,2]]}'
}

@test "a line of a million points, or of too many pieces, is refused" {
    { echo '{"kind": "set_panel", "type": "brick", "line": ['; yes '[1,1],' | head -n 999999; echo '[2,2]]}'; } >long.json
    fails 2 "long.json:1:1: a line has 2 to 4096 points" cm-commit -m m.cmap long.json
    refused 2 "column 1,1 would have 1025 pieces" "{kind: set_panel, type: brick, line: [$(
        awk 'BEGIN { for (i = 0; i < 1500; i++) printf "[%f,%f],", 1 + i % 2 * int(i / 250 + 1) / 8, 1 + i % 250 / 256 }'
    )]}"
    cm-gen --empty --size 65535x65535 -o m.cmap
    refused 2 "COLMAP_MAX_MEMORY" "{kind: set_panel, type: brick, bottom: 0, line: [$(
        awk 'BEGIN { for (i = 0; i < 4096; i++) printf "[%d,%d],", i % 2 * 65535, i * 16 }'
    )]}"
}

@test "a window is carved in the wall at its height, and not in a nearer one beneath" {
    apply '{kind: set_panel, line: [[2,0], [2,1]], type: stone}' \
        '{kind: set_panel, line: [[2.0625,0], [2.0625,1]], type: brick, bottom: 4}' \
        '{kind: set_aperture, name: w, line: [[2,0], [2,1]], y: 4, height: 1, carve: true}'
    equal "$(pieces | cut -d' ' -f2-)" $'stone 1 4\nbrick 5 7'
}

@test "a door where there is no room is refused" {
    door() { echo "{kind: set_aperture, name: d, closed: true, line: [$1]${2:+, $2}}"; }
    apply '{kind: set_panel, line: [[2,0], [2,6]], type: brick}' \
        '{kind: set_layer, region: [2,4,1,1], layer: {type: stone, bottom: 1, top: 5}}' \
        '{kind: place_unit, unit: scout, at: "5,1"}'
    refused 1 "column 2,1 has no room for 'd': a panel of brick is there" "$(door '[2,1], [2,2]')"
    refused 1 "column 2,4 has no room for 'd': it is solid" "$(door '[2,4], [2,5]' 'y: 1, carve: true')"
    refused 1 "no panel to carve from [4, 1] to [4, 2]" "$(door '[4,1], [4,2]' 'carve: true')"
    refused 1 "no panel to carve from [2, 1] to [2, 2] at height 6" "$(door '[2,1], [2,2]' 'y: 6, carve: true')"
    refused 1 "COLLISION" "$(door '[5,1], [6,2]')"
    refused 2 "an aperture's line has 2 points" "$(door '[2,1], [2,2], [2,3]')"
    refused 2 "a 'region' or a 'line', not both" "$(door '[2,1], [2,2]' 'region: [1,1,1,1]')"
}

@test "a dump with a piece that no commit would make is refused" {
    dump() { echo "{size: [4,4], panels: [{x: 1, z: 1, pieces: [{bottom: 1, top: 2, $1}]}]}" >d.yaml; }
    dump 'type: brick, line: [[1,1], [2,2]]'
    cm-gen d.yaml -o ok.cmap
    for line in '[[1,1], [3,3]]' '[[2,2], [1,1]]' '[[2,1], [2,2]]' '[[1,1], [1,1]]' '[[1,1], [1.3,2]]'; do
        dump "type: brick, line: $line"
        fails 2 "panels at 1,1: piece 0: its line is not this column's" cm-gen d.yaml
    done
    dump 'type: brik, line: [[1,1], [2,2]]'
    fails 2 "unknown material 'brik'" cm-gen d.yaml
}

@test "a crop that would take a line past the least coordinate is refused" {
    local far='line: [[-65535,1], [7,1.004]], clip: true'
    cp m.cmap bare.cmap
    apply "{kind: set_panel, type: brick, $far}"
    fails 2 "panels at 0,1: 'pieces' 'line' 'from' 'x' must be" cm-dump m.cmap --region 1,0,3,3 -f map
    cm-commit -m bare.cmap -o m.cmap -e "{kind: set_aperture, name: d, $far}"
    fails 2 "aperture 'd': 'line' 'from' 'x' must be" cm-dump m.cmap --region 1,0,3,3 -f map
}

@test "no tool shows a team a secret door" {
    apply '{kind: place_unit, unit: scout, team: red, at: "1,1", opens_doors: true}' \
        '{kind: set_panel, line: [[2,0], [2,6]], type: masonry}'
    cp m.cmap wall.cmap
    apply '{kind: set_aperture, name: hidey, line: [[2,1], [2,2]], carve: true, secret: true}'
    ask() {
        cm-dump "$1" --as red
        cm-dump "$1" --as red -f map | cksum
        cm-render "$1" --as red --size 100 | cksum
        cm-los "$1" --as red --from scout --to 3,1
        cm-los "$1" --as red --from scout --to hidey
        cm-path "$1" --as red --from scout --to 3,1 --json
        cm-path "$1" --as red --from scout --to hidey
        cm-path "$1" --as red --from scout --via 2,1 --to 3,1 --allowance 9m
        echo "$?"
    }
    equal "$(ask m.cmap 2>&1)" "$(ask wall.cmap 2>&1 | sed s/wall.cmap/m.cmap/)"
    contains "$(cm-dump m.cmap)" hidey
}

@test "a door on a slope is cut to its full height, and is hidden without a seam" {
    cm-gen --size 16x16 --seed 12 -o m.cmap
    apply '{kind: set_panel, type: brick, line: [[2.5,11.5], [3,5.5]]}' \
        '{kind: set_aperture, name: d, carve: true, line: [[2.6,10.3], [2.75,8.5]]}'
    equal "$(query '.apertures[0].height')" 2.25
    cm-gen --size 16x16 --seed 3 -o m.cmap
    apply '{kind: set_panel, name: w, type: masonry, line: [[2,2], [2,13]]}'
    cp m.cmap wall.cmap
    apply '{kind: set_aperture, name: d, line: [[2,5], [2,7]], carve: true, secret: true}'
    equal "$(cm-dump m.cmap --as - --hash)" "$(cm-dump wall.cmap --hash)"
}

@test "a tall door stays on the lowest storey" {
    apply '{kind: set_panel, line: [[2,0], [2,6]], type: brick}' \
        '{kind: set_layer, region: [1,0,2,6], layer: {type: planks, bottom: 4, top: 4.25}}' \
        '{kind: set_panel, line: [[2,0], [2,6]], type: brick, bottom: 4.25}' \
        '{kind: set_aperture, name: d, line: [[2,1], [2,2]], carve: true, height: 3.1}'
    equal "$(query '.apertures[0].y')" 1
}

@test "carving a region beside a panel draws a remark, and a locked door is called so" {
    apply '{kind: set_panel, line: [[2,0], [2,6]], type: brick}'
    run apply '{kind: set_aperture, name: r, region: [2,1,1,1], y: 1, carve: true}'
    contains "$output" "to cut 'r' from the panel at 2,1, give a 'line'"
    apply '{kind: set_aperture, name: d, line: [[2,4], [2,5]], carve: true, locked: true}'
    run -1 cm-path m.cmap --from 1,4 --to 3,4
    contains "$output" "because of the locked door d;"
}
