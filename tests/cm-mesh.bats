#!/usr/bin/env bats
# tests/lib/mesh.c tests the geometry itself.

load helpers

setup() {
    common_setup
    cm-gen --size 3x2 --flat 1 -o slab
}

# word FILE OFFSET: a 32-bit little-endian number.
word() {
    od -An -j"$2" -N4 -tu1 "$1" | awk '{ printf "%.0f", $1 + 256 * ($2 + 256 * ($3 + 256 * $4)) }'
}

json_of() {
    head -c "$((20 + $(word "$1" 12)))" "$1" | tail -c +21
}

# The signed volume of an OBJ file on stdin.
volume() {
    awk '$1 == "v" { n++; x[n] = $2; y[n] = $3; z[n] = $4 }
        $1 == "f" {
            a = $2 + 0; b = $3 + 0; c = $4 + 0
            sum += x[a] * (y[b] * z[c] - z[b] * y[c]) + y[a] * (z[b] * x[c] - x[b] * z[c])
            sum += z[a] * (x[b] * y[c] - y[b] * x[c])
        }
        END { printf "%.3f", sum / 6 }'
}

@test "a glTF binary's lengths add up, the same to a pipe as to a file" {
    cm-mesh slab -o a.glb
    cm-mesh <slab | cmp - a.glb
    json=$(word a.glb 12)
    equal "$(head -c 4 a.glb) $(word a.glb 4) $((json % 4))" "glTF 2 0"
    equal "$(word a.glb 8)" "$(($(wc -c <a.glb)))"
    # 24 vertices of 32 bytes, and 36 indices of 2.
    equal "$(word a.glb $((20 + json))) $(word a.glb 8)" "840 $((28 + json + 840))"
    contains "$(json_of a.glb)" '"min":[0,0,0],"max":[3,1,2]'
}

@test "the format follows the name unless it is given" {
    cm-mesh slab --format OBJ >expected
    cm-mesh slab -o a.Obj.gz
    gzip -dc a.Obj.gz | cmp - expected
    cm-mesh slab --format glb -o b.obj
    equal "$(head -c 4 b.obj) $(echo ./*.mtl)" "glTF ./*.mtl"
    fails 2 "cannot write a .gltf file" cm-mesh slab -o a.gltf
    fails 2 "cannot write a .blend file" cm-mesh slab -o a.blend
    fails 2 "expected glb or obj" cm-mesh slab --format stl
}

@test "an OBJ file has the layers' volume across chunks, in a region, and at any cell" {
    cm-gen --size 50x30 --flat 2 -o field
    equal "$(cm-mesh field --format obj | volume)" 3000.000
    equal "$(cm-mesh field --format obj --region 20,20,10,5 | volume)" 100.000
    equal "$(cm-commit -m field -e '{kind: set_rules, cell: 0.5}' | cm-mesh --format obj | volume)" \
        750.000
}

@test "colours are sRGB in OBJ and linear in glTF, and names stay text" {
    cm-gen - -o odd <<'END'
colmap: 1
size: [1, 1]
vertical_bounds: 8
materials: [{name: 'a"b\#é%s', colour: "#ff8000", opacity: 0.2}]
columns: [{x: 0, z: 0, layers: [{type: 'a"b\#é%s', bottom: 0, top: 1}]}]
END
    mkdir out
    cm-mesh odd -o out/a.obj
    equal "$(grep -E '^(mtllib|usemtl|v 1 1 1)' out/a.obj)" \
        $'mtllib a.mtl\nv 1 1 1 1.00000 0.50196 0.00000\nusemtl a"b=5C=23é%s'
    equal "$(<out/a.mtl)" $'newmtl a"b=5C=23é%s\nKd 1.00000 0.50196 0.00000\nd 0.60000\nillum 1'
    cm-mesh odd -o a.glb
    contains "$(json_of a.glb)" '"name":"a\"b\\#é%s","alphaMode":"BLEND"'
    contains "$(json_of a.glb)" '[1,0.215861,0,0.6]'
}

@test "an empty map gives an empty scene, and a remark" {
    cm-gen --empty --size 300x300 | cm-mesh -o a.glb 2>said
    contains "$(<said)" "the mesh is empty"
    contains "$(json_of a.glb)" '"scenes":[{"name":"map"}]}'
    equal "$(word a.glb 8)" "$((20 + $(word a.glb 12)))"
}

@test "a refusal leaves no file, and the map is never replaced" {
    fails 2 "leaves the 3x2 map" cm-mesh slab --region 2,0,2,2 -o a.obj
    fails 2 "1 or more" cm-mesh slab --region 0,0,0,1 -o a.obj
    fails 2 "--band needs --smooth" cm-mesh slab --band 1
    cp slab b.mtl
    fails 2 "would overwrite b.mtl" cm-mesh b.mtl -o b.obj
    fails 2 "line break" cm-mesh slab -o $'c\nd.obj'
    equal "$(ls -A)" $'b.mtl\nslab'
}

@test "only OBJ goes to a terminal" {
    run -2 on_terminal "cm-mesh slab"
    contains "$output" "not written to a terminal"
    run -0 on_terminal "cm-mesh slab --format obj"
    contains "$output" "usemtl stone"
}

@test "a town has at most a quarter of the triangles of a box for each layer" {
    cm-gen --preset town -o town
    triangles=$(cm-mesh town --format obj | grep -c '^f')
    layers=$(cm-dump town --format tsv | grep -c '^[0-9]')
    ((triangles > 0 && 4 * triangles <= 12 * layers))
}

# A wall with two doors, and a floor on top of it.
make_porch() {
    cm-commit -m slab -o porch \
        -e '{kind: set_panel, line: [[0,1], [3,1]], type: brick, bottom: 1, top: 4}' \
        -e '{kind: set_layer, region: [0,0,3,2], layer: {type: planks, bottom: 4, top: 4.5}}' \
        -e '{kind: set_aperture, name: a"\#%s, line: [[1,1], [0,1]], height: 2, carve: true, closed: false}' \
        -e '{kind: set_aperture, name: b, line: [[2,1], [3,1]], height: 2, carve: true, secret: true}'
}

@test "a door is a node at its hinge, with its state, and its name stays text" {
    make_porch
    cm-mesh porch -o a.glb
    contains "$(json_of a.glb)" '{"name":"a\"\\#%s","mesh":1,"translation":[1,1,1],"rotation":[0,-0.707106781,0,0.707106781],"extras":{"door":"a\"\\#%s","closed":false,"locked":false,"secret":false,"hp":50}}'
    contains "$(json_of a.glb)" '{"name":"b","mesh":2,"translation":[2,1,1],"extras":{"door":"b","closed":true,"locked":false,"secret":true,"hp":50}}'
}

@test "OBJ has each door in its place, and an open one turned" {
    make_porch
    cm-mesh porch --format obj >a.obj
    equal "$(grep '^o' a.obj)" $'o chunk_0_0\no a"=5C=23%s\no b'
    equal "$(sed -n '/^o a/,/^o b/p' a.obj | awk '$1 == "v" { printf "%.2f,%g,%g\n", $2, $3, $4 }' | sed -n '1p; $p')" \
        $'0.96,1,0\n1.04,3.002,1'
    # Two slabs, a wall of 9 square metres that includes the secret door, less the open one's 2.
    equal "$(volume <a.obj)" "$(awk 'BEGIN { printf "%.3f", 6 + 3 + 7 * 0.2 + 2 * 0.08 }')"
}

@test "a team's mesh has wall for a secret door" {
    make_porch
    cm-mesh porch --as red --format obj >a.obj
    equal "$(grep -c '^o' a.obj) $(volume <a.obj)" "2 10.560"
}

@test "storeys are nodes that share out the volume and the doors" {
    make_porch
    cm-mesh porch --storeys auto -o a.glb
    contains "$(json_of a.glb)" '"scenes":[{"name":"map","nodes":[3,5]}]'
    contains "$(json_of a.glb)" '{"name":"storey_0","children":[0,1,2],"extras":{"storey":0,"bottom":0,"top":4}}'
    contains "$(json_of a.glb)" '{"name":"storey_1","children":[4],"extras":{"storey":1,"bottom":4}}'
    cm-mesh porch --storeys 0.5,2,9 --format obj >a.obj
    equal "$(volume <a.obj)" 10.560
    equal "$(grep '^o' a.obj | cut -c3-10 | xargs -d '\n')" 'storey_0 storey_1 a"=5C=23 b storey_2'
    cm-mesh slab --storeys auto -o a.glb 2>said
    contains "$(<said)" "there is one storey"
}

@test "the heights of storeys must be numbers that rise" {
    for heights in 0 3,3 4,3 -1 1e9; do
        fails 2 "heights must rise" cm-mesh slab --storeys "$heights" -o a.glb
    done
    for heights in '' '3,' ,3 3,,4 nan floors; do
        fails 2 "--storeys" cm-mesh slab --storeys "$heights" -o a.glb
    done
    fails 2 "does not go with --smooth" cm-mesh slab --storeys 3 --smooth -o a.glb
    equal "$(ls -A)" slab
}

@test "a porous panel is half seen through, and not glossy" {
    cm-commit -m slab -e '{kind: set_material, name: wire, porous: true}' \
        -e '{kind: set_panel, line: [[0,0], [3,2]], type: wire}' | cm-mesh -o a.glb
    contains "$(json_of a.glb)" ',0.5],"metallicFactor":0,"roughnessFactor":1},"extras":{"porous":true}}'
}
