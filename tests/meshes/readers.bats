#!/usr/bin/env bats
# Other people's programs read what cm-mesh writes. `make meshes` provides the validator.

load ../helpers
load ../support/presets

validate() {
    node "$ROOT/tests/meshes/validate.js" "$1"
}

# faces_read FILE: as assimp counts them, with none of its repairs.
faces_read() {
    assimp info "$1" --raw >report || { cat report >&2 && return 1; }
    awk '$1 == "Faces:" { print $2 }' report
}

# opens MAP [OPTION...]: each kind in both formats is read without remark, and to the last face.
opens() {
    local kind faces remarks
    for kind in '' --smooth --storeys=auto; do
        echo "cm-mesh $* $kind"
        cm-mesh "$@" ${kind:+"$kind"} -o mesh.glb
        cm-mesh "$@" ${kind:+"$kind"} -o mesh.obj
        remarks=$(validate mesh.glb 2>&1) || remarks+=" (failed)"
        equal "$remarks" ""
        faces=$(grep -c '^f ' mesh.obj)
        equal "$(faces_read mesh.glb)" "$faces"
        equal "$(faces_read mesh.obj)" "$faces"
    done
}

@test "the house, whole and in part" {
    cm-gen | cm-stamp "$EXAMPLES/building.yaml" -o map
    opens map
    opens map --region 3,3,5,4
}

@test "panels and doors, with odd names" {
    cm-gen --size 30x30 --flat 1 | cm-commit -o map \
        -e '{kind: set_material, name: wire, porous: true}' \
        -e '{kind: set_panel, line: [[20,20], [28,20], [28,27], [20,27], [20,20]], type: brick}' \
        -e '{kind: set_layer, region: [20,20,8,7], layer: {type: roof, bottom: 4, top: 4.25}}' \
        -e '{kind: set_panel, line: [[0,0], [29.3,17.1], [3,9], [11,1]], type: wire, thickness: 0.001}' \
        -e '{kind: set_panel, line: [[21,20], [26,20]], type: glass, bottom: 2, top: 3}' \
        -e '{kind: set_aperture, name: é"\#, line: [[23,27], [25,27]], carve: true, closed: false}' \
        -e '{kind: set_aperture, name: hidden, line: [[20,22], [20,23]], carve: true, secret: true}' \
        -e '{kind: set_aperture, name: gate, region: [3,25,2,1], locked: true}'
    opens map
    opens map --region 20,20,5,7
    cm-mesh map --storeys 0.5,2,50 -o mesh.glb
    equal "$(validate mesh.glb)" ""
    assimp info mesh.glb --raw >report
    contains "$(<report)" 'é"\#'
}

@test "every preset" {
    names=$(presets)
    contains "$names" island
    for preset in $names; do
        cm-gen --preset "$preset" --size 64x64 -o "$preset"
        opens "$preset"
    done
}

@test "water, alone and on a bed" {
    cm-gen --empty --size 30x3 | cm-commit -o map \
        -e '{kind: set_layer, region: [0, 0, 30, 3], layer: {type: water, bottom: 0, top: 1}}'
    opens map
    cm-gen --flat 1 | cm-commit -o map \
        -e '{kind: set_layer, region: [1, 1, 2, 2], replace: true, layer: {type: water, bottom: 0.9, top: 1}}'
    opens map
}

@test "a map's own materials, with odd names" {
    cm-gen --size 12x2 --flat 1 -o map
    x=0
    for name in 'say"so"' "back\\" '#hash' 'grès' '石' 'a/b{c}' -1 "$(printf 'long%.0s' {1..63})"; do
        for opacity in '' ', opacity: 0.5'; do
            own=${name}${opacity:+2}
            cm-commit -m map -o map -e "{kind: set_material, name: '$own'$opacity}" \
                -e "{kind: set_layer, region: [$((x / 2)), $((x % 2)), 1, 1], layer: {type: '$own', bottom: 1, top: 2}}"
            x=$((x + 1))
        done
    done
    opens map
}

@test "the far corner of the largest map, and a small cell" {
    cm-gen --empty --size 65535x65535 | cm-commit -o map \
        -e '{kind: set_layer, region: [65530, 65530, 5, 5], layer: {type: stone, shape: SLOPE, y: 0}}' \
        -e '{kind: set_panel, line: [[65530,65531], [65535,65534], [65531,65535]], type: brick, thickness: 0.004}'
    opens map --region 65500,65500,35,35
    cm-gen | cm-commit -e '{kind: set_rules, cell: 0.1}' -o map
    opens map
}

@test "an empty map" {
    cm-gen --empty -o map
    for kind in '' --smooth; do
        cm-mesh map ${kind:+"$kind"} -o mesh.glb
        cm-mesh map ${kind:+"$kind"} -o mesh.obj
        validate mesh.glb
        equal "$(faces_read mesh.glb)" 0
        equal "$(faces_read mesh.obj)" 0
    done
}

@test "the validator refuses a damaged file" {
    cm-gen | cm-mesh -o mesh.glb
    head -c -4 mesh.glb >cut.glb
    run -1 validate cut.glb
    contains "$output" GLB_
}
