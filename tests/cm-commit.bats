#!/usr/bin/env bats
# cm-commit, on 4x3 columns of stone from 0 to 2. Expected layers are worked out by hand.

load helpers

WALL='{kind: set_layer, region: [1,1,2,1], layer: {type: brick, bottom: 2, top: 4}}'
SAND='{kind: retype_layer, region: [0,0,1,1], type: sand}'
MISFIT='{kind: remove_layer, region: [0,0,1,1], surface: 5}'
GROUND='stone 200 0 2'

setup() {
    common_setup
    cm-gen --size 4x3 --flat 2 -o map
}

# change COMMIT...: applies them to the map, in place.
change() {
    printf '%s\n' "$@" | cm-commit -m map -o map
}

# layers X,Z [MAP]: "TYPE INTEGRITY BOTTOM TOP" for each, lowest first. A level face is one number.
layers() {
    cm-dump "${2:-map}" --format tsv --region "$1,1,1" | awk '
        function face(a, b, c, d) { return a == b && b == c && c == d ? a : a "," b "," c "," d }
        NR > 1 { printf "%s%s %s %s %s", (NR > 2 ? "; " : ""), $4, $5,
                        face($6, $7, $8, $9), face($10, $11, $12, $13) }'
}

spawns() {
    cm-dump map --format json | sed -n 's/^ *\({"number":[0-9]*,"x".*}\),*$/\1/p' | tr -d '"' | xargs
}

# rejects STATUS WORDS COMMIT: with -o too, which is left as it was.
rejects() {
    cp map before
    fails "$1" "$2" cm-commit -m map -e "$3"
    fails "$1" "$2" cm-commit -m map -o map -e '{kind: set_rules, cell: 3}' -e "$3"
    cmp map before
}

# refused WORDS COMMIT: and nothing of it shows in the map that --keep-going writes.
refused() {
    rejects 1 "$1" "$2"
    fails 1 "$1" cm-commit -m map -o kept --keep-going -e "$2"
    cmp map kept
}

# same_as_wall_and_sand: the stream on stdin does what WALL and SAND do.
same_as_wall_and_sand() {
    cm-commit -m map -o got
    equal "$(layers 0,0 got)" "sand 30 0 2"
    cm-commit -m map -e "$WALL" -e "$SAND" | cmp - got
}

@test "set_layer adds a layer to its region and to no other column" {
    change "$WALL"
    equal "$(layers 1,1)" "$GROUND; brick 150 2 4"
    equal "$(cm-dump map --format tsv | awk '$4 == "brick" { print $1 "," $2 }' | xargs)" "1,1 2,1"
}

@test "a layer goes to its place in the order, unsnapped, under either spelling" {
    change '{kind: set_layer, region: [0,0,1,1], layer: {type: steel, bottom: 6, top: 7}}' \
        '{kind: insert_layer, region: [0,0,1,1], layer: {type: glass, bottom: 3.1, top: [4,5,6,4.3], integrity: 7}}'
    equal "$(layers 0,0)" "$GROUND; glass 7 3.1 4,5,6,4.3; steel 0 6 7"
}

@test "shapes are scaled, placed and turned" {
    while IFS='|' read -r keys heights; do
        cm-commit -m map -o out -e "{kind: set_layer, region: [0,0,1,1], layer: {type: ice, y: 2, $keys}}"
        equal "$(layers 0,0 out)" "$GROUND; ice 30 $heights"
    done <<-'EOF'
		shape: FULL|2 3
		shape: half, height: 3|2 3.5
		shape: SLAB|2.8 3
		shape: SLOPE|2 2,3,3,2
		shape: SLOPE, rot: 1|2 2,2,3,3
		shape: WEDGE, rot: -1|2 3,3,3,2
	EOF
}

@test "an overlap is refused, unless replace carves room" {
    vein='kind: set_layer, region: [0,0,1,1], layer: {type: sand, bottom: 0.5, top: [1,1,3,3]}'
    refused "column 0,0, layer 0, corner NW: the new layer overlaps stone from 0 to 2" "{$vein}"
    change "{$vein, replace: true}"
    equal "$(layers 0,0)" "stone 200 0 0.5; sand 30 0.5 1,1,3,3; stone 200 1,1,3,3 2,2,3,3"
}

@test "remove_layer counts from the top by default, or from either end" {
    change "$WALL" '{kind: remove_layer, region: [1,1,1,1]}' '{kind: remove_layer, region: [2,1,1,1], surface: -2}' \
        '{kind: remove_layer, region: [3,1,1,1], surface: 0}'
    equal "$(layers 1,1)|$(layers 2,1)|$(layers 3,1)" "$GROUND|brick 150 2 4|"
}

@test "resize_layer moves only the faces given" {
    change '{kind: resize_layer, region: [0,0,2,1], top: [1,2,3,4]}' '{kind: resize_layer, region: [1,0,1,1], bottom: 1}'
    equal "$(layers 0,0)|$(layers 1,0)" "stone 200 0 1,2,3,4|stone 200 1 1,2,3,4"
}

@test "retype_layer gives a new material its full integrity, and does not mend the old one" {
    change '{kind: set_layer, region: [0,0,2,1], layer: {type: brick, bottom: 2, top: 3, integrity: 9}}' \
        '{kind: retype_layer, region: [0,0,1,1], type: planks}' '{kind: retype_layer, region: [1,0,1,1], type: brick}'
    equal "$(layers 0,0)|$(layers 1,0)" "$GROUND; planks 50 2 3|$GROUND; brick 9 2 3"
}

@test "split_layer clamps at each corner, keeps the integrity, and needs two parts" {
    change '{kind: set_layer, region: [0,0,1,1], layer: {type: brick, bottom: 2, top: [2,4,4,2], integrity: 9}}'
    refused "the upper part would have no volume" '{kind: split_layer, region: [0,0,1,1], y: 4}'
    refused "the lower part would have no volume" '{kind: split_layer, region: [0,0,1,1], y: 1}'
    change '{kind: split_layer, region: [0,0,1,1], y: 3}'
    equal "$(layers 0,0)" "$GROUND; brick 9 2 2,3,3,2; brick 9 2,3,3,2 2,4,4,2"
}

@test "where passes over other materials and missing layers" {
    change "$WALL" "$SAND" '{kind: remove_layer, region: [3,2,1,1]}' \
        '{kind: retype_layer, region: [0,0,4,3], where: {type: [brick, sand]}, type: ice}'
    equal "$(layers 0,0)|$(layers 1,0)|$(layers 1,1)|$(layers 3,2)" "ice 30 0 2|$GROUND|$GROUND; ice 30 2 4|"
}

@test "a where that names no material is an error, and does not match everything" {
    rejects 2 "'where' needs at least one material" '{kind: remove_layer, region: [0,0,4,3], where: {type: []}}'
    rejects 2 "'where' needs 'type'" '{kind: remove_layer, region: [0,0,4,3], where: {}}'
}

@test "a commit that fails at its last column changes none" {
    change '{kind: remove_layer, region: [3,2,1,1]}'
    refused "column 3,2 has no layer -1" '{kind: retype_layer, region: [0,0,4,3], type: ice}'
}

@test "a region off the map is refused" {
    for region in 3,0,2,1 0,2,1,2 -1,0,2,1 2147483647,0,2147483647,1; do
        refused "4x3 map" "{kind: remove_layer, region: [$region]}"
        refused "4x3 map" "{kind: set_layer, region: [$region], layer: {type: ice, bottom: 5, top: 6}}"
    done
}

@test "every invariant is kept, and a refusal names the column" {
    change "$WALL"
    refused "column 1,1, layer 1, corner SE" '{kind: resize_layer, region: [0,1,2,1], surface: 0, top: [2,2,3,2]}'
    refused "column 0,0, layer 0, corner NE" '{kind: resize_layer, region: [0,0,1,1], bottom: [0,3,0,0]}'
    refused "volume" '{kind: resize_layer, region: [0,0,1,1], top: 0}'
    refused "256" '{kind: resize_layer, region: [0,0,1,1], top: 256.5}'
    refused "-1" '{kind: resize_layer, region: [0,0,1,1], bottom: -1}'
    for integrity in 0 31; do
        refused "integrity" "{kind: set_layer, region: [0,0,1,1], layer: {type: ice, bottom: 5, top: 6, integrity: $integrity}}"
    done
}

@test "a column takes 255 layers and no more" {
    seq -f '{kind: split_layer, region: [0,0,1,1], y: %ge-3}' 254 | cm-commit -m map -o map
    equal "$(cm-dump map --format tsv --region 0,0,1,1 | tail -n 1 | cut -f 3)" 254
    refused "255 layers at most" '{kind: split_layer, region: [0,0,1,1], y: 1}'
}

@test "a batch applies in order, or not at all" {
    parts="$WALL, {kind: set_material, name: jade}, {kind: set_spawn, at: [0,0]}, {kind: set_rules, cell: 2},
           {kind: batch, commits: [{kind: retype_layer, region: [1,1,1,1], type: jade}]}"
    refused "remove_layer refused" "{kind: batch, commits: [$parts, $MISFIT]}"
    change "{kind: batch, commits: [$parts]}"
    equal "$(layers 1,1)" "$GROUND; jade 0 2 4"
}

@test "set_material adds a material that travels with the map and is never redefined" {
    change '{kind: set_material, name: jade, hp: 90}'
    change '{kind: retype_layer, region: [0,0,1,1], type: JADE}'
    equal "$(layers 0,0)" "jade 90 0 2"
    cm-commit -m map -e '{kind: set_material, name: jade, hp: 90}' | cmp - map
    refused "defined differently" '{kind: set_material, name: jade, hp: 5}'
    refused "defined differently" '{kind: set_material, name: onyx, number: 128}'
    refused "belongs to material 1" '{kind: set_material, name: Stone}'
    refused "unknown material 'ash'" '{kind: set_material, name: peat, burns_to: ash}'
}

@test "spawns are added, moved and removed" {
    change "$WALL" '{kind: set_spawn, at: "0,0", label: gate}' '{kind: set_spawn, at: "1,1@2.2", team: red}' \
        '{kind: set_spawn, at: "2,1:1"}' '{kind: set_spawn, at: [3,2], label: gate}'
    equal "$(spawns)" "{number:0,x:3,z:2,label:gate} {number:1,x:1,z:1,layer:0,team:red} {number:2,x:2,z:1,layer:1}"
    refused "belongs to spawn 0" '{kind: set_spawn, at: "0,0", number: 1, label: gate}'
    refused "no gaps" '{kind: set_spawn, at: "0,0", number: 4}'
    refused "4x3 map" '{kind: set_spawn, at: "4,0"}'
    change '{kind: remove_spawn, label: gate}' '{kind: remove_spawn, number: 1}'
    equal "$(spawns)" "{number:0,x:1,z:1,layer:0,team:red}"
    refused "no spawn is labelled 'gate'" '{kind: remove_spawn, label: gate}'
    refused "there is no spawn 1" '{kind: remove_spawn, number: 1}'
}

@test "set_rules sets the cell, and setting it back restores the bytes" {
    cp map first
    change '{kind: set_rules, cell: 0.5}'
    contains "$(cm-dump map --format yaml)" "rules: {cell: 0.5}"
    rejects 2 "set_rules needs a rule" '{kind: set_rules}'
    cm-commit -m map -e '{kind: set_rules, cell: 1}' | cmp - first
}

@test "JSON Lines are read as they are saved" {
    wall='{"kind":"set_layer","region":[1,1,2,1],"layer":{"type":"brick","bottom":2,"top":4}}'
    sand='{"Kind":"RETYPE_LAYER","region":"0,0,1,1","surface":"-1","where":null,"type":"Sand"}'
    printf '%s\n%s' "$wall" "$sand" | same_as_wall_and_sand
    printf '\xef\xbb\xbf%s\r\n\r\n%s\r\n' "$wall" "$sand" | same_as_wall_and_sand
    printf '\t%s\t\n\t\n\t%s\n\t\n' "$wall" "$sand" | same_as_wall_and_sand
    printf '%s\r' "$wall" "$sand" | same_as_wall_and_sand
    printf '[\n\t%s,\n\t%s\n]\n' "$wall" "$sand" | same_as_wall_and_sand
    printf '%s\n' "$wall" "$sand" | gzip | same_as_wall_and_sand
}

@test "JSON's escaped surrogate pairs are one character, and columns still count true" {
    change '{"kind":"set_spawn","at":"0,0","label":"\ud83d\udc09\uD835\uDC00","team":"\\ud83d\"\ud83d\udc09"}' \
        "{kind: set_spawn, at: '1,0', team: '\"\\ud83d\\udc09'}"
    contains "$(cm-dump map --format json)" '"label":"🐉𝐀","team":"\\ud83d\"🐉"'
    contains "$(cm-dump map --format json)" '"team":"\"\\ud83d\\udc09"'
    rejects 2 "-e:2:25: unknown key" $'\n\t''{"team":"\ud83d\udc09","zzz":1,"kind":"set_spawn"}'
    rejects 2 "invalid Unicode" '{"kind":"set_spawn","at":"0,0","team":"\ud83d"}'
}

@test "YAML is read as a list or as documents, with anchors and merges" {
    printf -- '- %s\n' "$WALL" "$SAND" | same_as_wall_and_sand
    printf -- '---\n%s\n' "$WALL" "$SAND" "" | same_as_wall_and_sand
    same_as_wall_and_sand <<'EOF'
# Half a wall at a time.
- &half
  kind: set_layer
  region: [1, 1, 1, 1]
  layer: {type: brick, bottom: 2, top: 4}
- <<: *half
  region: [2, 1, 1, 1]
---
kind: retype_layer
region: {x: 0, z: 0, width: 1, height: 1}
type: sand
EOF
}

@test "an empty stream changes nothing" {
    cm-commit -m map </dev/null | cmp - map
    cm-commit -m map <<<'# nothing yet' | cmp - map
}

@test "files come before -e, and commits are numbered across them all" {
    echo "$WALL" >first
    echo '{kind: split_layer, region: [1,1,1,1], y: 3}' >second
    cm-commit -m map -o out -e '{kind: retype_layer, region: [1,1,1,1], type: ice}' first - <second
    equal "$(layers 1,1 out)" "$GROUND; brick 150 2 3; ice 30 3 4"
    printf '%s\n' "$SAND" "$MISFIT" >third
    fails 1 "third:2:1: commit 3: remove_layer refused: column 0,0 has no layer 5" cm-commit first third <map
}

@test "--check answers and writes nothing" {
    cp map before
    fails 0 "" cm-commit -m map -o map --check -e "$WALL"
    cmp map before
    fails 1 "commit 2" cm-commit -m map --check -e "$WALL" -e "$WALL"
    fails 1 "commit 3" cm-commit -m map --check --keep-going -e "$MISFIT" -e "$WALL" -e "$MISFIT"
}

@test "--keep-going skips what is refused, but not what is malformed" {
    fails 1 "commit 2" cm-commit -m map -o out --keep-going -e "$WALL" -e "$MISFIT" -e "$SAND"
    cm-commit -m map -e "$WALL" -e "$SAND" | cmp - out
    fails 2 "unknown kind" cm-commit -m map --keep-going -e "$MISFIT" -e '{kind: dig}'
}

@test "--until stops early, before a torn line" {
    printf '%s\n' "$WALL" "$SAND" '{"kind":"remo' >log
    cm-commit -m map --until 0 log | cmp - map
    cm-commit -m map --until 1 log | cmp - <(cm-commit -m map -e "$WALL")
    cm-commit -m map --until 2 log | cmp - <(cm-commit -m map -e "$WALL" -e "$SAND")
    fails 2 "log:3:" cm-commit -m map --until 3 log
    fails 2 "--until" cm-commit -m map --until -1 log
}

@test "--schema 1 refuses to lose a material, unless --lossy" {
    fails 2 "--lossy" cm-commit -m map --schema 1 -e '{kind: set_material, name: jade}'
    cm-commit -m map --schema 1 --lossy -e '{kind: set_material, name: jade}' |
        cmp - <(cm-gen --size 4x3 --flat 2 --schema 1)
}

@test "a malformed commit is named by line and column" {
    while IFS='|' read -r words commit; do
        rejects 2 "$words" "$commit"
    done <<-'EOF'
		-e:1:8: unknown kind of commit 'set_leyer' (did you mean 'set_layer'?)|{kind: set_leyer}
		-e:1:1: a commit needs a 'kind'|{region: [0,0,1,1]}
		-e:1:1: a commit is written|remove_layer
		-e:1:22: unknown key 'regoin'|{kind: remove_layer, regoin: [0,0,1,1]}
		-e:1:22: the key 'kind' is given twice|{kind: remove_layer, kind: batch}
		-e:1:1: this commit needs 'region'|{kind: remove_layer}
		-e:1:30: a region is written [x, z, width, height]|{kind: remove_layer, region: [0,0,1]}
		-e:1:31: 'x' must be a whole number|{kind: remove_layer, region: [0.5,0,1,1]}
		-e:1:35: 'width' must be from 1|{kind: remove_layer, region: [0,0,0,1]}
		-e:1:47: unknown material 'brik' (did you mean 'brick'?)|{kind: retype_layer, region: [0,0,1,1], type: brik}
		-e:1:46: 'top' must be a finite number|{kind: resize_layer, region: [0,0,1,1], top: .nan}
		-e:1:46: 'top' must be one height, or four|{kind: resize_layer, region: [0,0,1,1], top: [1,2]}
		needs 'top' or 'bottom'|{kind: resize_layer, region: [0,0,1,1]}
		not both|{kind: set_layer, region: [0,0,1,1], layer: {type: ice, shape: FULL, top: 3}}
		put quotes round it|{kind: set_spawn, at: 3,1}
		either 'number' or 'label'|{kind: remove_spawn}
		-e:1:1: malformed YAML or JSON|{kind: remove_layer
	EOF
}

@test "the usual slips in YAML are named" {
    rejects 2 "spaces, not tabs" $'kind: batch\n\tcommits: []'
    fails 2 "#, not //" cm-gen - <<<$'// today\n{\n"size": [1, 1],\n"seed": 2}'
    rejects 2 'take out the' $'```\nkind: batch\n```'
    rejects 2 "no-break space" $'kind: batch\ncommits:\xc2\xa0[]\nx: 1'
}

@test "deep nesting and runaway aliases meet their limits" {
    rejects 2 "64 levels" "{kind: batch, commits: $(printf '[%.0s' {1..99})"
    commits="&c0 $SAND"
    for i in {1..25}; do
        commits+=", &c$i {kind: batch, commits: [*c$((i - 1)), *c$((i - 1))]}"
    done
    rejects 2 "10000000 nodes" "{kind: batch, commits: [$commits]}"
}

@test "a commit past the memory limit is refused before the work" {
    cm-gen --size 65535x65535 --empty -o map
    flood='{kind: set_layer, region: [0,0,65535,65535], layer: {type: ice, shape: FULL}}'
    fails 2 COLMAP_MAX_MEMORY cm-commit -m map -e "$flood"
}

@test "missing commits, a missing file and a damaged map are bad usage" {
    fails 2 "no commits" cm-commit <map
    fails 2 "absent" cm-commit -m map absent
    head -c 60 map >short
    fails 2 "short" cm-commit -m short -o out -e "$SAND"
    [ ! -e out ]
}

@test "a map given in place of commits is recognised" {
    fails 2 "map: this is a map file" cm-commit -m map map
}

@test "every kind has help whose example applies, and a place in the manual" {
    cm-gen --flat 1 | cm-commit -o map -e '{kind: set_spawn, at: "0,0", label: gate}'
    cm-commit -m map -o map -e '
- {kind: set_zone, name: fog, region: [9,9,1,1]}
- {kind: set_aperture, name: gate, region: [9,9,1,1]}
- {kind: set_link, name: rope, from: "9,9", to: "9,8"}
- {kind: set_light, name: lamp, at: "9,9", radius: 3}
- {kind: set_panel, name: fence, line: [[7,7], [8,7]], type: planks}
- {kind: set_improvement, id: track, hp: 1, at: "2,3"}'
    cm-commit -m map -o peopled -e '
- {kind: place_unit, unit: scout, at: "12,12"}
- {kind: apply_status, unit: scout, status: pinned}'
    kinds=$(cm-commit --help kinds)
    contains "$kinds" batch
    for kind in $kinds; do
        example=$(cm-commit --help "$kind" | tail -n 1)
        contains "$example" "{kind: $kind"
        [[ $kind == undo ]] && example="[{kind: wait}, $example]"
        [[ $kind == redo ]] && example="[{kind: wait}, {kind: undo}, $example]"
        cm-commit -m map --check -e "$example" || cm-commit -m peopled --check -e "$example"
        grep -qE "^\.BR? $kind( |$)" "$ROOT/man/colmap-commit.5"
    done
    fails 2 "did you mean 'batch'" cm-commit --help bach
}

@test "a colon with no space and a misspelt type of zone are pointed out" {
    cm-gen --flat 1 -o land
    fails 2 "a space after its colon" cm-commit -m land -e '{kind:wait}'
    fails 2 "put a space after the colon" cm-commit -m land -e '{kind: wait, ticks:2}'
    zone() { cm-commit -m land --check -e "{kind: set_zone, name: z, type: $1, region: [0,0,1,1]}" 2>&1; }
    contains "$(zone smok)" "did you mean 'SMOKE'?"
    equal "$(zone smoke)$(zone OBJECTIVE)" ""
}
