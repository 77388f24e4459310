#!/usr/bin/env bats
# Recipes: relief, biomes and scatter, and the record that makes a map again.

load helpers

# gen RECIPE [OPTION...]
gen() {
    cm-gen - "${@:2}" <<<"$1"
}

# tops RECIPE: the NW corner of each column's top, a row of the map to a line.
tops() {
    gen "$1" | cm-dump --format tsv | awk '
        /^[0-9]/ { top[$1, $2] = $10; if ($1 > w) w = $1; if ($2 > h) h = $2 }
        END { for (z = 0; z <= h; z++) for (x = 0; x <= w; x++)
                  printf "%s%s", (x, z) in top ? top[x, z] : "-", x < w ? " " : "\n" }'
}

@test "each preset prints the file that is installed, which makes the same map" {
    for file in "$EXAMPLES"/presets/*.yaml; do
        name=$(basename "$file" .yaml)
        cm-gen --preset "$name" --example | cmp - "$file"
        cm-gen --preset "${name^^}" --seed 5 -o preset.cmap
        cm-gen "$file" --seed 5 | cmp - preset.cmap
        cm-gen --remake preset.cmap | cmp - preset.cmap
    done
    fails 2 "unknown preset 'isle'; the presets are" cm-gen --preset isle
}

@test "rows of numbers are heights, however they were saved" {
    printf '2 3.5 4\n5 - 7\n' >plain
    printf '\xef\xbb\xbf# metres\r\n\r\n  2,"3.5",\t4\r\n5; -9999 ;7e0' >saved
    for file in plain saved; do
        equal "$(tops "relief: {heightmap: $file, terrace: 0.5, no_data: -9999}")" $'2 3.5 4\n5 - 7'
    done
    equal "$(tops 'relief: {heightmap: plain, terrace: 1, base: 10, height: 10}')" $'10 13 14\n16 - 20'
    equal "$(tops '{size: 3x4, relief: {heightmap: plain, terrace: 0.25}}' | cut -c1-4)" \
        $'2 3.\n2.75\n4.25\n5 - '
}

@test "a PGM is stretched from base by height, whether plain, raw or 16 bits" {
    printf 'P2\n# a comment\n3 1\n255\n0 50\n200\n' >plain.pgm
    printf 'P5 3 1 255\n\x00\x32\xc8' >raw.pgm
    printf 'P5 3 1 65535\n\x00\x00\x01\x00\x04\x00' >wide.pgm
    for file in *.pgm; do
        equal "$(tops "relief: {heightmap: $file, terrace: 1, base: 2, height: 8}")" "2 4 10"
    done
}

@test "a bad heightmap is named, with the line and the cause" {
    refused() {
        printf '%b' "$1" >h
        fails "$2" "$3" gen 'relief: {heightmap: h}'
    }
    refused '1 2\n3\n' 2 'stdin:1:21: h:2: this row has 1 numbers, but the first has 2'
    refused '1 two\n' 2 "h:1: expected a number, or - for a void, but found 'two'"
    refused '2,5 3,5\n' 2 'write decimals with a point'
    refused '1,,2\n' 2 "but found ''"
    refused '- -\n' 2 'h has no heights'
    refused '' 2 'h has no heights'
    refused 'P5 9 9 255\nabc' 2 'h is cut short'
    refused 'P2 2 2 9 1 2 3' 2 'h has 3 samples, but 2x2 needs 4'
    refused '\x89PNG\r\n' 2 'h is a PNG'
    refused '\xff\xd8\xff' 2 'h is not text'
    refused '-3 4\n' 1 "goes down to -3, and ground must be above 0; give 'base'"
    fails 2 'nowhere: No such file' gen 'relief: {heightmap: nowhere}'
}

@test "a crater has its depth at its centre and its rim at its radius" {
    row=$(tops '{size: 61x61, relief: {base: 20, height: 0, erosion: 0,
        crater: {at: [20, 30], radius: 8, depth: 5, rim: 2}}}' | sed -n 31p)
    awk '{ for (i = 1; i <= NF; i++) if ($i > most) { most = $i; at = i - 1 } }
        END { off = at > 20 ? at - 20 : 20 - at
              exit !($21 < 15.1 && most > 21.8 && most <= 22 && off >= 7 && off <= 9 && $45 == 20) }' <<<"$row"
}

@test "a palette gives materials by depth, and later biomes paint over earlier" {
    gen '
        materials: {name: peat, hp: 9}
        relief: {heightmap: h, terrace: 1, sea_level: 4}
        files: {h: 3 5 20}
        biomes:
          - {name: bog, palette: [{type: peat, depth: 0.5}, {type: dirt, depth: 2}, {type: stone}]}
          - {name: peak, altitude: [10, 99], palette: {type: snow}}
          - {name: bay, where: sea, palette: [{type: sand, depth: 9}, {type: stone}]}' -o map
    equal "$(cm-dump map --format tsv | awk '/^[0-9]/ && $3 { printf "%s %s, ", $4, $10 }')" \
        "sand 3, water 4, stone 2.5, dirt 4.5, peat 5, snow 20, "
}

@test "nothing scattered falls, whatever holds it" {
    for extra in 'seed: 2' 'rules: {spans: false}'; do
        gen "{$extra, size: 64x64, relief: {height: 20}, scatter: [{shape: rock, cover: {meadow: 0.2}},
            {shape: tree, cover: {meadow: 0.3}}, {shape: conifer, type: glass, cover: {meadow: 0.2}},
            {shape: conifer, height: 12, cover: {meadow: 0.3}}]}" -o map
        contains "$(cm-dump map --format tsv | cut -f4 | sort -u | xargs)" "foliage glass"
        cm-collapse map | cmp - map
    done
}

@test "a map is made again from its own record, with its files gone" {
    mkdir -p work/parts
    printf 'P5 2 2 255\n\x00\x10\x20\x30' >work/hills.pgm
    echo 'templates: {file: wall.yaml}' >work/parts/hut.yaml
    echo 'boxes: {region: [0, 0, 3, 3], type: glass, bottom: 0, top: 2}' >work/parts/wall.yaml
    echo '{relief: {heightmap: hills.pgm, height: 2},
        towns: {count: 1, buildings: {template: parts/hut.yaml}}}' >work/recipe.yaml
    cm-gen work/recipe.yaml --size 80x72 --seed 9 -o map --depfile map.d
    equal "$(head -1 map.d)" \
        "map: work/recipe.yaml work/hills.pgm work/parts/hut.yaml work/parts/wall.yaml"
    equal "$(sed -n 2p map.d)" "work/hills.pgm:"
    contains "$(cm-dump map --format tsv | cut -f4 | sort -u)" glass
    rm -r work
    cm-gen --remake map | cmp - map
    cm-gen --remake map --example | cm-gen - | cmp - map
    cm-dump map --format yaml | cm-gen - | cm-gen --remake - | cmp - map
}

@test "a stored recipe reads no files, and must be of this generator" {
    echo 2 >h
    gen 'relief: {heightmap: h}' | cm-dump --format json >dump
    sed 's/"heightmap": *"h"/"heightmap":"g"/' dump | cm-gen - >renamed
    cp h g
    fails 2 'g is not among the files stored' cm-gen --remake renamed
    sed 's/"generator": *1/"generator":99/' dump | cm-gen - >later
    fails 2 'made by generator 99' cm-gen --remake later
    cm-gen >plain
    fails 2 'plain: the map holds no recipe' cm-gen --remake plain
}

@test "a recipe that cannot be met says which part and why" {
    fails 1 'relief: there is no dry land' gen 'relief: {sea_level: 99}'
    fails 1 'past vertical_bounds (256)' gen 'relief: {base: 250, height: 20}'
    fails 1 "the crater's centre, 200,5, is off the 128x128 map" gen 'relief: {crater: {at: [200, 5]}}'
    fails 1 'the crater is 90 m deep, but' gen 'relief: {crater: {depth: 90}}'
}

@test "a size past the memory limit is refused before any stage runs" {
    for preset in "$EXAMPLES"/presets/*.yaml; do
        fails 2 'cm-gen: the map needs' cm-gen "$preset" --size 60000x60000
        # There is room for the cells, but not the layers. A stage's failure would name the recipe.
        COLMAP_MAX_MEMORY=3M fails 2 'cm-gen: the map needs' cm-gen "$preset" --size 300x300
    done
    COLMAP_MAX_MEMORY=7M gen 'dungeon: {}' --size 300x300 -o map
    COLMAP_MAX_MEMORY=7M fails 2 'cm-gen: the map needs' gen 'dungeon: {rock: stone}' --size 300x300
}

@test "broken YAML is reported as such, whatever the options" {
    for option in --jobs=1 --size=9x9 --seed=2 --example; do
        fails 2 'stdin:1:9: malformed YAML' gen 'relief: {height: 3' $option
    done
    fails 2 "stdin has no stage such as 'relief'" gen 'size: 9x9' --seed 2
}

@test "a mistake in a recipe is named where it is" {
    fails 2 "stdin:1:1: unknown key 'releif' in a recipe (did you mean 'relief'?)" gen 'releif: {}'
    fails 2 "unknown biome 'medow' (did you mean 'meadow'?)" gen 'scatter: {shape: tree, cover: {medow: 1}}'
    fails 2 "'water' is not solid" gen 'biomes: {name: a, palette: {type: water}}'
    fails 2 "has a 'depth'" gen 'biomes: {name: a, palette: [{type: sand}, {type: stone}]}'
    fails 2 "the biome 'A' is given twice" gen 'biomes: [{name: a, palette: &p {type: sand}}, {name: A, palette: *p}]'
    fails 2 "'island' or 'heightmap', not both" gen 'relief: {island: 0.4, heightmap: h}'
}

@test "any size works, down to one column" {
    for size in 1x1 2x1 1x300 300x3 9x9; do
        gen '{relief: {rivers: 3, crater: {}}, scatter: {shape: tree, cover: {meadow: 1}}}' --size $size -o map
        cm-collapse map | cmp - map
    done
}

@test "progress is shown on a terminal, and only there" {
    contains "$(on_terminal 'cm-gen --preset island -o map')" '% relief'
    equal "$(cm-gen --preset island -o map 2>&1)" ""
}

@test "a name alone makes a file a recipe" {
    cmp <(cm-gen - <<<'{name: a, size: 20x20}' | cm-dump --hash) <(cm-gen - <<<'{relief: {}, size: 20x20}' | cm-dump --hash)
}

@test "teams alone make a file a recipe, though a dump has them too" {
    echo '{size: 24x24, teams: {size: 1, hidden: false}}' | cm-gen - -o map
    [[ $(cm-dump map --format json | jq -c '[.spawns[].label] | sort') == '["blue-1","middle","red-1"]' ]]
    cm-commit -m map -o fog -e '[{kind: place_unit, unit: ann, at: red-1, team: red},
        {kind: set_rules, detection: sight}]'
    cm-dump fog --format yaml -o fog.yaml
    grep -q '^teams:' fog.yaml
    cm-gen fog.yaml | cmp - fog
}

@test "a map that 0.1 made from templates of its own is remade under the rules of then" {
    cm-gen --remake "$ROOT/tests/golden/0.1/mined.cmap.gz" -o again
    gzip -dc "$ROOT/tests/golden/0.1/mined.cmap.gz" | cmp - again
    cm-gen "$ROOT/tests/golden/0.1/mined.yaml" -o now
    contains "$(cm-dump now)" "by generator 2"
    [[ $(cm-dump now --hash) != "$(cm-dump again --hash)" ]]
    cm-gen --remake now | cmp - now
}

@test "each building keeps its own named things" {
    echo '{size: 64x64, relief: {}, towns: {count: 1, buildings: [{most: 3, template: {
        boxes: {region: [0,0,3,3], type: planks, bottom: 0, top: 0.25}, tokens: {label: guard, at: [1,1]},
        spawns: {label: hall, at: [0,0]}, apertures: {name: gate, at: [1,2], closed: true},
        commits: [{kind: apply_status, unit: guard, status: guard}]}}]}}' | cm-gen - -o town
    equal "$(cm-dump town -f json | jq -c '[.tokens[].statuses[].name]')" '["guard","guard","guard"]'
    equal "$(cm-dump town -f json | jq -c '[.tokens[].label, .apertures[].name, .spawns[1:][].label]')" \
        '["guard","guard-2","guard-3","gate","gate-2","gate-3","hall","hall-2","hall-3"]'
}
