# A map's origin, biomes, towns and roads, through the tools.

load helpers

setup() {
    common_setup
    cp "$ROOT/tests/golden/described.cmap" vale.cmap
    cm-dump vale.cmap --format yaml -o vale.yaml
}

@test "they are outside the hash, and left out of schema 1 without asking" {
    sed '/^origin/,/^columns/{/^columns/!d}' vale.yaml | cm-gen - -o bare.cmap
    run ! cmp -s vale.cmap bare.cmap
    equal "$(cm-dump vale.cmap --hash)" "$(cm-dump bare.cmap --hash)"
    cm-dump vale.cmap --format map --schema 1 | cm-dump --format map | cmp - bare.cmap
}

@test "every filter keeps them" {
    echo '{name: post, boxes: [{region: [0, 0, 1, 1], type: brick, bottom: 0, top: 1}], seat: absolute}' >post.yaml
    cm-collapse vale.cmap | cm-commit -e '{kind: set_spawn, at: elm}' | cm-stamp post.yaml --at 2,1 |
        cm-dump --format map | cm-dump --format json | cm-gen - | cm-dump --format yaml >after.yaml
    equal "$(sed -n '/^origin/,/^columns/p' after.yaml)" "$(sed -n '/^origin/,/^columns/p' vale.yaml)"
}

@test "cm-diff carries them both ways, and a small edit is a small commit" {
    cm-gen --size 6x3 --empty -o empty.cmap
    cm-diff empty.cmap vale.cmap >there.jsonl || true
    cm-diff vale.cmap empty.cmap >back.jsonl || true
    cm-commit -m empty.cmap there.jsonl | cmp - vale.cmap
    cm-commit -m vale.cmap back.jsonl | cmp - empty.cmap
    sed 's/\[3, 1\], \[5, 0\]/[4, 1]/' vale.yaml | cm-gen - -o wetter.cmap
    equal "$(cm-diff vale.cmap wetter.cmap)" \
        '{"kind":"restore","records":[{"biome_row":{"z":2,"runs":[[1,9],[4,1]]}}]}'
}

@test "no commit leaves a road without its town, or a row without its biome" {
    fails 1 "there is no town 'elm'" cm-commit -m vale.cmap -e '{kind: restore, remove: [{town: elm}]}'
    fails 1 "there is no biome 9" cm-commit -m vale.cmap -e '{kind: restore, remove: [{biome: 9}]}'
    fails 1 "belongs to a town" cm-commit -m vale.cmap -e '{kind: place_unit, unit: ash, at: elm}'
}

@test "a town's label is the ground at its centre, under any roof or bough" {
    cm-commit -m vale.cmap -e '{kind: set_spawn, at: ash}' -e '{kind: set_spawn, at: elm}' |
        cm-dump --format yaml >after.yaml
    contains "$(<after.yaml)" '{number: 0, x: 0, z: 0, layer: 1}
  - {number: 1, x: 5, z: 2, layer: 0}'
    equal "$(cm-los -m vale.cmap --from ash --to elm --as red)" "$(cm-los -m vale.cmap --from 0,0:1 --to 5,2:0)"
    fails 2 "did you mean 'elm'" cm-path -m vale.cmap --from ash --to elmm
}

@test "the plan, the summary and a column show them" {
    for part in "Made from the recipe 'vale' by generator 3" 'Biomes: meadow 44%, marsh 11%' '2 towns' \
        'Roads: highway 6 m, trail 2 m' 'O2 town elm at 5,2' " 0 O1====\\\\
 1         \\\\
 2 ''''''    O2"; do
        contains "$(cm-dump vale.cmap)" "$part"
    done
    contains "$(cm-dump vale.cmap --region 1,2,4,1)" 'Biomes: meadow 50%, marsh 50%
Roads: trail 2 m'
    equal "$(cm-dump vale.cmap --column 2,2)" 'Column 2,2: 0 layers, biome marsh'
}

@test "a plan's legend names a town once, and its spawn only where that says more" {
    cm-commit -m vale.cmap -o vale.cmap -e '{kind: set_spawn, at: elm, label: elm}' \
        -e '{kind: set_spawn, at: elm, label: ash}'
    equal "$(cm-dump vale.cmap | grep -o '.. spawn [a-z]* at')" '@1 spawn ash at'
    contains "$(cm-dump vale.cmap --column 5,2)" 'O2 spawn elm at'
}

@test "the roads' total length has a limit, in a file and in a commit" {
    # 128 stretches of 65534 columns: two such roads are just within 2^24.
    local line roads
    line="line: [$(printf '[0, 0], [65534, 0], %.0s' {1..64}) [0, 0]]"
    roads="{number: 0, tier: trail, $line}, {number: 1, tier: trail, $line}"
    cm-gen - -o long.cmap <<<"{size: 65535x1, columns: [], roads: [$roads]}"
    local more='{number: 2, tier: trail, line: [[0, 0], [513, 0]]}' limit='16777217 columns in all'
    fails 2 "$limit" cm-gen - <<<"{size: 65535x1, columns: [], roads: [$roads, $more]}"
    fails 2 "$limit" cm-commit -m long.cmap -e "{kind: restore, records: [{road: $more}]}"
    cm-commit -m long.cmap -o long.cmap -e "{kind: restore, records: [{road: ${more/513/512}}]}"
}

@test "a road is unbroken and one tile thick on a plan that is scaled down" {
    cm-gen - -o wide.cmap <<'END'
size: [40, 20]
columns: []
towns: [{label: ash, rank: 12, x: 39, z: 19}]
roads: [{number: 0, tier: branch, line: [[0, 2], [14, 2], [28, 16], [39, 16]]}]
END
    contains "$(cm-dump wide.cmap --width 20)" " 0 ------
 5       \\
10         \\
15           \\ --OO"
}

@test "--recipe prints the recipe, or says why there is none" {
    equal "$(cm-dump vale.cmap --recipe)" '{"name":"vale","size":[6,3]}'
    cm-dump vale.cmap --format map --region 0,0,5,3 -o part.cmap
    fails 2 'holds no recipe' cm-dump part.cmap --recipe
    fails 2 'no view or format' cm-dump vale.cmap --recipe --hash
}

# A 40 by 10 plain at 1 m, with sea to x = 6, a stream along z = 0 from there to x = 24, a wood that
# covers two fifths of x = 30 to 39, and a lone tree at 27,7.
country() {
    cm-gen --size 40x10 --flat 1 | cm-commit -e '[
        {kind: set_layer, region: [0, 0, 7, 10], layer: {type: water, bottom: 1, top: 1.5}},
        {kind: set_layer, region: [7, 0, 18, 1], layer: {type: water, bottom: 1, top: 2}},
        {kind: set_layer, region: [30, 0, 10, 2], layer: {type: foliage, bottom: 1, top: 3}},
        {kind: set_layer, region: [27, 7, 1, 1], layer: {type: foliage, bottom: 1, top: 3}}]'
}

@test "scaled down, a stream is unbroken, a coast is not widened, and only woods show" {
    contains "$(country | cm-dump --width 20)" ' 0 ~~~~~~~~~~. & &
 5 ~~. . . . . . .
'
}

@test "a generated map names its recipe, and the printed recipe makes it again" {
    cm-gen --preset island --size 160x160 --seed 2 -o island.cmap
    contains "$(cm-dump island.cmap)" "Made from the recipe 'island' by generator"
    cm-dump island.cmap --recipe | cm-gen - | cmp - island.cmap
    cm-dump island.cmap --format yaml | cm-gen - | cmp - island.cmap
}
