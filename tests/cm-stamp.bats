#!/usr/bin/env bats

load helpers

setup() {
    common_setup
    cm-gen --flat 4 --size 12x12 -o flat.cmap
}

# stamp TEXT [OPTION...]: stamps a template on the flat map at 0,0, as out.cmap.
stamp() {
    printf '%s\n' "$1" >t.yaml
    cm-stamp t.yaml -m flat.cmap -o out.cmap --at 0,0 "${@:2}"
}

# layers X Z [MAP]: a column as "type bottom top; ...", a level face as one number.
layers() {
    cm-dump --format tsv "${3:-out.cmap}" | awk -F '\t' -v x="$1" -v z="$2" '
        function face(i) {
            if ($i == $(i + 1) && $i == $(i + 2) && $i == $(i + 3)) return $i
            return $i "," $(i + 1) "," $(i + 2) "," $(i + 3)
        }
        $1 == x && $2 == z { printf "%s%s %s %s", n++ ? "; " : "", $4, face(NF - 7), face(NF - 3) }'
}

# spawns: those of out.cmap as "x z layer", read from its schema 1 bytes.
spawns() {
    cm-dump out.cmap --format map --schema 1 --lossy -o one.cmap
    local count
    count=$(od -An -tu2 -j28 -N2 one.cmap)
    od -An -td2 -j30 -N$((count * 6)) one.cmap | xargs
}

# ground COMMIT: changes the flat map.
ground() {
    cm-commit -m flat.cmap -o flat.cmap -e "$1"
}

POST='boxes: {region: [0, 0, 1, 1], type: brick, bottom: 0, top: 2}'
RAMP='{legend: {r: {type: planks, shape: SLOPE}, b: {type: brick, shape: FULL}},
  storeys: {plan: ["rbb", "b"]}}'

@test "storeys, shapes and a gable stand where the file says" {
    stamp 'legend:
  "#": {type: brick, bottom: 0, top: 3}
  ".": {type: planks, shape: SLAB, y: 2}
  "1": {type: planks, shape: SLOPE}
  "2": {type: planks, shape: SLOPE, y: 1}
  "3": {type: planks, shape: SLOPE, y: 2}
  "D": {type: brick, bottom: 2.25, top: 3}
storeys:
  - y: 0
    plan: |
      ###D###
      #.....#
      #.123.#
      #######
roof: {type: roof, style: gable}'
    equal "$(layers 3 0)" "stone 0 4; brick 6.25 7; roof 7 7,7,7.5,7.5; roof 7,7,7.5,7.5 7.25,7.25,7.75,7.75"
    equal "$(layers 1 1)" "stone 0 4; planks 6.8 7; roof 7.5,7.5,8,8 7.75,7.75,8.25,8.25"
    equal "$(layers 3 2)" "stone 0 4; planks 5 5,6,6,5; roof 8,8,7.5,7.5 8.25,8.25,7.75,7.75"
    contains "$(layers 6 2)" "brick 4 7; roof 7 8,8,7.5,7.5; "
    equal "$(layers 7 0)" "stone 0 4"
}

@test "roofs: flat, overhanging, and with the ridge the short way" {
    stamp "$POST
roof: {type: concrete, overhang: 1, thickness: 0.5}"
    equal "$(layers 0 0)" "stone 0 4; concrete 6 6.5"
    equal "$(layers 1 1)" "stone 0 4; brick 4 6; concrete 6 6.5"
    stamp 'roof: {style: gable, region: [0, 0, 4, 3], y: 2, ridge: z, pitch: 1, ends: brick}'
    equal "$(layers 1 0)" "stone 0 4; brick 6 7,8,8,7; roof 7,8,8,7 7.25,8.25,8.25,7.25"
    equal "$(layers 2 1)" "stone 0 4; roof 8,7,7,8 8.25,7.25,7.25,8.25"
}

@test "a glyph may be any character, several layers, and a spawn" {
    stamp 'legend:
  "█": [{type: brick, shape: HALF}, {type: Glass, bottom: 1, top: 2}]
  "🧍": {type: planks, shape: HALF, spawn: true}
storeys: [{plan: "█🧍 █"}, {y: 3, at: [1, 0], plan: "🧍"}]
spawns: {at: [2, 0]}'
    equal "$(layers 3 0)" "stone 0 4; brick 4 4.5; glass 5 6"
    equal "$(spawns)" "1 0 1 1 0 2 2 0 0"
}

@test "glyphs differ by case" {
    stamp '{legend: {a: {type: brick, shape: HALF}, A: {type: steel, shape: FULL}},
  storeys: {plan: aA}}'
    equal "$(layers 0 0) and $(layers 1 0)" "stone 0 4; brick 4 4.5 and stone 0 4; steel 4 5"
}

@test "a spawn in a legend stands on its glyph's lowest floor" {
    stamp '{legend: {"@": [{type: planks, bottom: 0, top: 1}, {type: roof, bottom: 3, top: 4},
        {spawn: true}]}, storeys: {plan: "@"}}'
    equal "$(spawns)" "0 0 1"
}

@test "turning and mirroring carry slopes with them" {
    stamp "$RAMP" --mirror
    equal "$(layers 2 0)" "stone 0 4; planks 4 5,4,4,5"
    equal "$(layers 2 1)" "stone 0 4; brick 4 5"
    stamp "$RAMP" --rot 1
    equal "$(layers 1 0)" "stone 0 4; planks 4 4,4,5,5"
    equal "$(layers 0 0)" "stone 0 4; brick 4 5"
    stamp "$RAMP" --rot 1 --mirror
    equal "$(layers 1 2)" "stone 0 4; planks 4 5,5,4,4"
}

@test "turns count modulo four" {
    for pair in "4 0" "-1 3" "6 2"; do
        cmp <(cm-gen | cm-stamp "$EXAMPLES/building.yaml" --rot "${pair% *}") \
            <(cm-gen | cm-stamp "$EXAMPLES/building.yaml" --rot "${pair#* }")
    done
}

@test "the default place is the middle, unless the file has its own" {
    echo "$RAMP" >t.yaml
    cm-stamp t.yaml -m flat.cmap -o out.cmap
    contains "$(layers 4 5)" planks
    printf 'at: [7, 2]\n%s\n' "$POST" >t.yaml
    cm-stamp t.yaml -m flat.cmap -o out.cmap
    contains "$(layers 7 2)" brick
}

@test "an included template is found beside its includer, and placed by it" {
    mkdir parts
    echo "$RAMP" >parts/ramp.yaml
    echo 'templates: {file: ramp.yaml, mirror: true, y: 1}' >parts/wing.yaml
    stamp "$POST
templates: {file: parts/wing.yaml, at: [3, 4], rot: 1, y: 2}"
    equal "$(layers 4 6)" "stone 0 4; planks 7 8,8,7,7"
}

@test "cycles, deep nesting and runaway expansion are refused" {
    echo 'templates: {file: t.yaml}' >other.yaml
    fails 2 "other.yaml:1:12: t.yaml would include itself" stamp 'templates: {file: other.yaml}'
    fails 2 "t.yaml:1:12: absent.yaml: No such file" stamp 'templates: {file: absent.yaml}'
    echo "$POST" | tee deep0.yaml >wide0.yaml
    for i in {1..64}; do
        echo "templates: {file: deep$((i - 1)).yaml}" >"deep$i.yaml"
        echo "templates: [{file: wide$((i - 1)).yaml}, {file: wide$((i - 1)).yaml}]" >"wide$i.yaml"
    done
    cm-stamp deep63.yaml -m flat.cmap -o out.cmap
    fails 2 "limit of 64 levels" cm-stamp deep64.yaml -m flat.cmap
    fails 2 "limit of 10000000 nodes" cm-stamp wide40.yaml -m flat.cmap
}

@test "level takes the snapped mean, and grades an apron" {
    ground '{kind: resize_layer, region: [0, 0, 1, 1], top: 8.2}'
    stamp 'boxes: {region: [0, 0, 2, 1], type: brick, shape: FULL}'
    equal "$(layers 0 0)" "stone 0 6; brick 6 7"
    equal "$(layers 2 0)" "stone 0 6,5,5,6"
    equal "$(layers 2 1)" "stone 0 6,5,4,5"
    equal "$(layers 3 0)" "stone 0 5,4,4,5"
    equal "$(layers 4 0)" "stone 0 4"
}

@test "an apron leaves a cliff alone, and keeps to its limit" {
    ground '{kind: resize_layer, region: [0, 1, 12, 11], top: 12}'
    stamp "apron: 2
$POST" --y 7
    equal "$(layers 0 1)" "stone 0 12"
    equal "$(layers 2 0)" "stone 0 6,5,5,6"
    equal "$(layers 3 0)" "stone 0 4"
}

@test "an apron spares a neighbour, and says if that leaves a high step" {
    ground '{kind: set_layer, region: [1, 0, 1, 1], layer: {type: brick, bottom: 4, top: 6}}'
    equal "$(stamp "$POST" --y 5 2>&1)" ""
    contains "$(stamp "$POST" --y 7 2>&1)" "stops short of 1,0, and leaves a step of 3 m"
    equal "$(layers 1 0)" "stone 0 4; brick 4 6"
}

@test "ground that is cut keeps its topsoil and its spawns" {
    ground '{kind: set_layer, region: [0, 0, 12, 12], layer: {type: grass, bottom: 4, top: 4.5}}'
    ground '{kind: set_spawn, at: "1,0:1"}'
    stamp "$POST" --y 3
    equal "$(layers 1 0)" "stone 0 2.5,3.5,3.5,2.5; grass 2.5,3.5,3.5,2.5 3,4,4,3"
    equal "$(spawns)" "1 0 1"
}

@test "follow and absolute leave the ground as it is" {
    ground '{kind: resize_layer, region: [0, 0, 1, 1], top: [4, 5, 5, 4]}'
    stamp "seat: follow
$POST"
    equal "$(layers 0 0)" "stone 0 4,5,5,4; brick 4,5,5,4 6,7,7,6"
    stamp "$POST" --seat absolute --y 6
    equal "$(layers 0 0)" "stone 0 4,5,5,4; brick 6 8"
}

@test "air digs a cellar, and hollows what came before it" {
    stamp 'boxes:
  - {region: [0, 0, 3, 3], type: brick, bottom: -3, top: 0}
  - {region: [1, 1, 3, 1], type: air, bottom: -2.5, top: -0.5}'
    equal "$(layers 1 1)" "stone 0 1; brick 1 1.5; brick 3.5 4"
    equal "$(layers 3 1)" "stone 0 1.5; stone 3.5 4"
}

@test "what does not fit is refused, and replace makes room" {
    fails 1 "at 10,0 it leaves the 12x12 map" cm-stamp <(echo "$RAMP") -m flat.cmap --at 10,0
    fails 1 "reaches height -1" stamp 'boxes: {region: [0, 0, 1, 1], type: air, bottom: -5, top: 0}'
    ground '{kind: set_layer, region: [0, 0, 1, 1], layer: {type: water, bottom: 4, top: 7}}'
    fails 1 "t.yaml:1:8: this meets water at 0,0" stamp "$POST"
    fails 1 "meets water" stamp "$POST" --seat follow
    stamp "$POST" --seat follow --replace
    equal "$(layers 0 0)" "stone 0 4; brick 4 6; water 6 7"
    stamp "replace: true
$POST"
    equal "$(layers 0 0)" "stone 0 4; brick 4 6"
}

@test "spawns and labels on the map are not lost" {
    ground '{kind: set_spawn, at: "0,0", label: gate}'
    fails 1 "meets spawn 0 at 0,0" stamp "$POST"
    fails 1 "already has the label 'gate'" stamp 'spawns: {at: [0, 0], label: gate}'
    fails 2 "'a' is placed twice" stamp 'spawns: [{at: [0, 0], label: a}, {at: [1, 0], label: a}]'
}

@test "a refusal names the glyph, however the template is turned" {
    printf '%s\n' 'legend: {"#": {type: brick, shape: FULL}}' 'storeys:' '  plan: |' '    ####' >t.yaml
    ground '{kind: set_layer, region: [0, 0, 1, 1], layer: {type: steel, bottom: 4, top: 5}}'
    fails 1 "t.yaml:4:5: " cm-stamp t.yaml -m flat.cmap --at 0,0 --rot 1
    fails 1 "t.yaml:4:8: " cm-stamp t.yaml -m flat.cmap --at 0,0 --rot 2
    fails 1 "t.yaml:4:8: " cm-stamp t.yaml -m flat.cmap --at 0,0 --rot 1 --mirror
    fails 1 "t.yaml:4:5: " cm-stamp t.yaml -m flat.cmap --at 0,0 --rot 3 --mirror
}

@test "a template's own layers may overlap only with replace" {
    local wall='{region: [0, 0, 1, 1], type: brick, bottom: 0, top: 3}'
    local pane='region: [0, 0, 1, 1], type: glass, bottom: 1, top: 2'
    fails 2 "glass overlaps the brick of t.yaml:1:9" stamp "boxes: [$wall, {$pane}]"
    stamp "boxes: [$wall, {$pane, replace: true}]"
    equal "$(layers 0 0)" "stone 0 4; brick 4 5; glass 5 6; brick 6 7"
}

@test "snapping says what it moved, and spares a shape's offsets" {
    local text='boxes: [{region: [0, 0, 1, 1], type: brick, bottom: 0, top: 1.125},
  {region: [0, 0, 1, 1], type: planks, shape: SLAB, y: 2}]'
    equal "$(stamp "$text" 2>&1)" "cm-stamp: t.yaml:1:61: snapped 1.125 to 1.25"
    equal "$(layers 0 0)" "stone 0 4; brick 4 5.25; planks 6.8 7"
    stamp "$text" --snap 1
    equal "$(layers 0 0)" "stone 0 4; brick 4 5; planks 6.8 7"
    equal "$(stamp "snap: none
$text" 2>&1)" ""
    contains "$(layers 0 0)" "brick 4 5.125"
}

@test "unsnapped storeys that are typed to touch do touch" {
    stamp '{snap: none, legend: {b: {type: brick, bottom: 0, top: 2.7}},
  storeys: [{plan: b}, {y: 2.7, plan: b}, {y: 5.4, plan: b}, {y: 8.1, plan: b}]}'
    equal "$(layers 0 0)" "stone 0 4; brick 4 6.7; brick 6.7 9.4; brick 9.4 12.1; brick 12.1 14.8"
}

@test "a template brings its materials, which must agree with the map's" {
    stamp "materials: {name: thatch, hp: 20}
${POST/brick/thatch}"
    equal "$(layers 0 0)" "stone 0 4; thatch 4 6"
    cm-stamp t.yaml -m out.cmap -o out.cmap --at 5,5
    sed -i.old s/20/30/ t.yaml
    fails 1 "'thatch', is defined differently" cm-stamp t.yaml -m out.cmap --at 9,9
    fails 2 "is in the catalog" stamp "materials: {name: brick}
$POST"
}

@test "a malformed template is blamed by line and column" {
    local legend='legend: {"é": {type: brick, shape: FULL}}'
    fails 2 "t.yaml:5:7: the glyph 'x' is not in the legend" \
        stamp "$legend"$'\nstoreys:\n  plan: |\n    ééé\n    ééx'
    fails 2 "t.yaml:5:7: the glyph 'x'" \
        stamp "$legend"$'\r\nstoreys:\r\n  plan: |\r\n    ééé\r\n    ééx\r'
    fails 2 "after 'plan: |'" stamp "$legend"$'\nstoreys:\n  plan: >\n    éé\n    éé'
    fails 2 "after 'plan: |'" stamp "$legend"$'\nstoreys:\n  plan:\n    éé\n    éé'
    fails 2 "t.yaml:1:37: unknown material 'brik' (did you mean 'brick'?)" stamp "${POST/brick/brik}"
    fails 2 "did you mean 'spawns'" stamp 'spawn: {at: [0, 0]}'
    fails 2 "one character" stamp 'legend: {ab: []}'
    fails 2 "given twice" stamp 'legend: {a: [], a: []}'
    fails 2 "no volume once snapped" stamp "${POST/top: 2/top: 0.1}"
    fails 2 "is below the bottom" stamp "${POST/top: 2/top: -1}"
    fails 2 "integrity" stamp "${POST/top: 2/top: 2, integrity: 200}"
    fails 2 "snap must be" stamp 'snap: 0.3'
    fails 2 "nothing beneath it" stamp 'roof: {style: gable}'
    fails 2 "places nothing" stamp 'name: void'
    [ ! -e out.cmap ]
}

@test "rows that YAML would drop as comments are refused" {
    local head=$'legend: {"#": {type: brick, shape: FULL}}\nstoreys:\n  - plan: |'
    fails 2 "t.yaml:5:7: this row is indented too little" stamp "$head"$'\n       #\n      ###'
    fails 2 "t.yaml:4:5: this row is indented too little" stamp "$head"$'\n    # #\n    ###'
    fails 2 "after 'plan: |'" stamp "${head% |}"$'\n      ###'
    stamp "${head}2"$'\n       #\n      ###\n  # a remark\n#####'
    equal "$(layers 0 0) and $(layers 0 1)" "stone 0 4 and stone 0 4; brick 4 5"
}

@test "common slips are named" {
    fails 2 "# begins a comment" stamp $'legend:\n  #: {type: brick, shape: FULL}\nstoreys: {plan: "#"}'
    fails 2 "raise its storey's y" \
        stamp '{legend: {b: {type: brick, shape: FULL}}, storeys: [{plan: b}, {plan: b}]}'
    fails 2 "1 is 45 degrees" stamp 'roof: {style: gable, pitch: 45}'
    fails 2 "flat.cmap is a map, not a template" cm-stamp flat.cmap -m flat.cmap
    contains "$(stamp "$POST" --rot 270 2>&1)" "for 270 degrees, give 3"
    contains "$(stamp "$POST"$'\nspawns: {at: [0, 0]}' 2>&1)" "on top of brick, 2 m above its y"
    equal "$(stamp "$POST"$'\nspawns: {at: [0, 0], y: 2}' 2>&1)" ""
}

@test "--emit writes commits that give the same bytes" {
    cm-gen --size 48x48 --seed 7 -o land.cmap
    { echo 'at: [1, 1]' && cat "$EXAMPLES/tower.yaml"; } >tower.yaml
    cm-stamp tower.yaml "$EXAMPLES/building.yaml" -m land.cmap --emit >commits
    equal "$(($(wc -l <commits)))" 2
    cmp <(cm-commit -m land.cmap <commits) \
        <(cm-stamp tower.yaml "$EXAMPLES/building.yaml" -m land.cmap)
}

@test "equal neighbours become one commit" {
    run -0 cm-stamp - -m flat.cmap --emit --at 1,2 \
        <<<'{legend: {b: {type: brick, shape: FULL}}, storeys: {plan: [bbb, bbb]}}'
    equal "$(grep -o '"region":[^]]*]' <<<"$output")" '"region":[1,2,3,2]'
}

@test "the examples stand on default land, and the house fits schema 1" {
    cm-stamp --example >hut.yaml
    for seed in 1 2 3; do
        for file in hut.yaml "$EXAMPLES"/{building,bridge,tower}.yaml; do
            equal "$(cm-gen --seed $seed | cm-stamp "$file" -o out.cmap 2>&1)" ""
        done
    done
    cm-gen | cm-stamp "$EXAMPLES/building.yaml" --schema 1 -o out.cmap
    equal "$(spawns | wc -w | xargs)" 6
}

@test "--depfile makes make rebuild, whatever the files are called" {
    local part="a #1: \$x 5% [b].yaml"
    echo "$POST" >"$part"
    stamp "templates: {file: '$part'}" --depfile out.d
    printf 'out.cmap:\n\t@echo rebuilt\ninclude out.d\n' >Makefile
    touch -t 200001010000 t.yaml "$part"
    touch -t 200101010000 out.cmap
    MAKEFLAGS='' make -q
    touch "$part"
    equal "$(MAKEFLAGS='' make -s)" rebuilt
    rm "$part"
    equal "$(MAKEFLAGS='' make -s)" rebuilt
    echo "$POST" >'a;b'
    fails 2 "make cannot name" stamp "templates: {file: 'a;b'}" --depfile out.d
}

@test "bad usage" {
    fails 2 "name a template" cm-stamp -m flat.cmap
    fails 2 "only if -m names the map" cm-stamp - <flat.cmap
    fails 2 "--depfile needs -o" cm-stamp "$EXAMPLES/tower.yaml" -m flat.cmap --depfile d
    fails 2 "--snap" stamp "$POST" --snap 2
}

@test "--depfile overwrites neither the result nor an input" {
    echo "$POST" >post.yaml
    cp flat.cmap before.cmap
    ln -s new.cmap link
    for file in new.cmap ./new.cmap link flat.cmap "$PWD/post.yaml"; do
        fails 2 "would overwrite" cm-stamp post.yaml -m flat.cmap -o new.cmap --depfile "$file"
    done
    [[ ! -e new.cmap ]]
    cmp flat.cmap before.cmap
    equal "$(cat post.yaml)" "$POST"
    mkdir rules
    cm-stamp post.yaml -m flat.cmap -o new.cmap --depfile rules/new.cmap
    equal "$(cat rules/new.cmap)" "new.cmap: post.yaml"
}

@test "a depfile that cannot be written leaves the old map" {
    echo old >out.cmap
    fails 2 "No space" stamp "$POST" --depfile /dev/full
    equal "$(cat out.cmap)" old
}

@test "a map's layout is refused where no map is written" {
    fails 2 "--emit writes commits" stamp "$POST" --emit --schema 2
    fails 2 "--emit writes commits" stamp "$POST" --emit --lossy
    fails 2 "go with --format map" cm-dump flat.cmap --schema 2
}

@test "levelling needs ground, except at height 0" {
    echo "$POST" >post.yaml
    cm-gen --empty -o void.cmap
    contains "$(cm-stamp post.yaml -m void.cmap --emit)" '"bottom":0,'
    fails 1 "no ground to level" cm-stamp post.yaml -m void.cmap --y 1
}

@test "a plan that lacks its | is refused" {
    cm-gen --flat 1 -o land
    cm-stamp --example | sed 's/plan: |/plan:/' >hut.yaml
    fails 2 "write a plan as lines after 'plan: |'" cm-stamp -m land hut.yaml
}

@test "--depfile names the specs too" {
    mkdir specs
    cp "$EXAMPLES/specs/tunnel.yaml" "$EXAMPLES/building.yaml" specs
    mv specs/building.yaml . && touch specs/notes.txt
    cm-gen | cm-stamp building.yaml --specs specs -o map --depfile map.d
    equal "$(<map.d)" $'map: specs/tunnel.yaml building.yaml\nspecs/tunnel.yaml:'
}
