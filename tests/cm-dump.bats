#!/usr/bin/env bats

load helpers

# build OPTION... <TEMPLATE: stamps it in the middle of a new map, as scene.cmap.
build() {
    cat >scene.yaml
    cm-gen "$@" | cm-stamp scene.yaml -o scene.cmap
}

# tiles OPTION...: the rows of a plan or slice of scene.cmap, without their numbers.
tiles() {
    cm-dump scene.cmap "$@" | sed -n '/^ *x /,/^ *z$/p' | sed '1d; $d' | cut -c 4-
}

# hut WALL: a roofed room with a door, a pane, a hatch and stairs.
hut() {
    cat <<END
legend:
  "#": {type: $1, bottom: 0, top: 3}
  ".": {type: planks, bottom: 0, top: 0.25}
  "/": {type: planks, bottom: 0, top: [0.25, 1, 1, 0.25]}
  "D": {type: brick, bottom: 2, top: 3}
  "o": [{type: brick, bottom: 0, top: 1}, {type: glass, bottom: 1, top: 3}]
  "h": [{type: brick, bottom: 0, top: 1}, {type: brick, bottom: 2, top: 3}]
storeys:
  - plan: ["##o##", "#./.#", "h...#", "##D##"]
roof: {style: flat, overhang: 1}
END
}

HUT_PLAN='. . . . . . .
. ####[]####.
. ##__>>__##.
. []______##.
. ####DD####.
. . . . . . .'

@test "the plan cuts a building open" {
    hut brick | build --flat 1 --size 7x6
    equal "$(cm-dump scene.cmap)" "7 x 6 columns of 1 m, seed 1: 106 layers
Level land at 1 m; built up to 4.25 m

 x 0         5
 0 . . . . . . .
 1 . ####[]####.
 2 . ##__>>__##.
 3 . []______##.
 4 . ####DD####.
 5 . . . . . . .
 z
Land height (m):  .  1
## wall: brick            DD doorway at 3,4         [] window
__ floor: planks          >> stairs up: planks"
}

@test "the plan turns with the building" {
    hut brick >hut.yaml
    cm-gen --flat 1 --size 6x7 | cm-stamp hut.yaml --rot 1 -o scene.cmap
    equal "$(tiles)" '. . . . . .
. ##[]####.
. ##____##.
. DD__\/[].
. ##____##.
. ########.
. . . . . .'
}

@test "walls of natural stone under a roof are walls" {
    hut stone | build --flat 1 --size 9x8
    equal "$(tiles --region 1,1,7,6)" "$HUT_PLAN"
}

@test "a window in a wall of stone is a window" {
    hut stone | sed s/brick/stone/g | build --flat 1 --size 9x8
    equal "$(tiles --region 1,1,7,6)" "$HUT_PLAN"
}

@test "a pitched roof of any material is neither stairs nor a deck" {
    for rot in 0 1; do
        hut brick | sed "s/style: flat/style: gable, ridge: z/; \$a rot: $rot" >gabled.yaml
        build --flat 1 --size 9x9 <gabled.yaml
        local expected
        expected=$(tiles)
        sed 's/style: gable/&, type: planks/' gabled.yaml | build --flat 1 --size 9x9
        equal "$(tiles)" "$expected"
    done
}

@test "stairs down to a cellar show where the floor is open" {
    build --flat 5 --size 5x1 <<'END'
boxes:
  - {region: [0, 0, 3, 1], type: air, bottom: -2, top: 0}
  - {region: [0, 0, 1, 1], type: planks, shape: SLOPE, y: -2}
  - {region: [1, 0, 1, 1], type: planks, bottom: -2, top: [-1, 0, 0, -1]}
  - {region: [2, 0, 1, 1], type: planks, bottom: -2, top: 0}
END
    equal "$(tiles)" '. >>>>__.'
}

@test "a section draws a deck level with its piers" {
    cm-gen --flat 1.25 | cm-stamp "$EXAMPLES/bridge.yaml" -o scene.cmap
    contains "$(cm-dump scene.cmap --section z=15 | sed -n '3,$p' | grep -m 1 M)" '/MMMMMMMMMMMMMM'
}

@test "a floor over a cellar is still a floor on a mound" {
    {
        hut brick
        echo $'y: 7\nboxes: {region: [1, 1, 3, 2], type: air, bottom: -3, top: 0}'
    } | sed 's/overhang: 1/overhang: 0/' | build --flat 5 --size 9x8
    contains "$(tiles)" '[]______##'
}

@test "a cellar does not lower the cut" {
    {
        hut brick
        echo 'boxes: {region: [1, 1, 3, 2], type: air, bottom: -3, top: 0}'
    } | build --flat 5 --size 9x8
    equal "$(tiles --region 1,1,7,6)" "$HUT_PLAN"
}

@test "steps, low walls, water and a bridge each have a tile" {
    build --flat 2 --size 9x5 <<'END'
legend:
  "1": {type: masonry, bottom: 0, top: 0.5}
  "2": {type: masonry, bottom: 0, top: 1}
  "3": {type: masonry, bottom: 0, top: 1.25}
  "~": {type: water, bottom: -1, top: 0, replace: true}
  "=": [{type: water, bottom: -1, top: 0, replace: true}, {type: planks, bottom: 1, top: 1.25}]
replace: true
storeys:
  - plan: ["   ~~  ", "123==3 ", "   ~~ 2"]
END
    equal "$(tiles --region 0,1,9,3)" '. . . . ~~~~. . .
. >>>>oo====oo. .
. . . . ~~~~. oo.'
}

@test "the example house shows its hill, door and spawns at any seed" {
    for seed in {1..12}; do
        cm-gen --seed "$seed" | cm-stamp "$EXAMPLES/building.yaml" -o scene.cmap
        for part in '^^' '####[]####DD####[]####' '>>>>>>' @0 @1; do
            contains "$(tiles)" "$part"
        done
    done
}

@test "the example bridge is ramps and a deck" {
    cm-gen --flat 1 --size 19x7 | cm-stamp "$EXAMPLES/bridge.yaml" -o scene.cmap
    contains "$(tiles)" '@0>>>>>>>>==============<<<<<<<<@1'
}

@test "land is shaded by height, and empty columns are blank" {
    build --empty --size 7x1 <<'END'
seat: absolute
legend:
  a: {type: dirt, bottom: 0, top: 1}
  b: {type: dirt, bottom: 0, top: 2.25}
  c: {type: dirt, bottom: 0, top: 3.5}
  d: {type: dirt, bottom: 0, top: 4.75}
  e: {type: dirt, bottom: 0, top: 6}
storeys: {plan: ["abcde a"]}
END
    equal "$(tiles)" '. ..::++^^  .'
    run -0 cm-dump scene.cmap
    contains "$output" "Land from 1 m up to a summit of 6 m at 4,0"
    contains "$output" ".  1  .. 2  :: 3  ++ 4  ^^ 5"
    contains "$output" "1 empty column"
}

@test "one column shows on the largest map" {
    echo '{seat: absolute, at: [60000, 30000], boxes: {region: [0, 0, 1, 1], type: brick, bottom: 0, top: 3}}' |
        build --empty --size 65535x65535
    equal "$(cm-dump scene.cmap | grep '^ *[0-9].*##')" "$(printf '30000 %60s##' '')"
    contains "$(cm-dump scene.cmap --slice 1)" "## brick"
    contains "$(cm-dump scene.cmap --section x=60000)" "## brick"
}

@test "a building shows on a scaled plan of land" {
    cm-gen --size 300x300 | cm-stamp "$EXAMPLES/building.yaml" -o scene.cmap
    contains "$(cm-dump scene.cmap)" "a tile is 8 x 8 columns"
    contains "$(cm-dump scene.cmap)" "## building"
}

@test "every drawing fits 80 characters and about as many lines" {
    for size in 38x38 39x39 36x1 37x1 1x65535 65535x1 200x130; do
        cm-gen --size $size -o scene.cmap
        for view in --format=text --slice=3 --section=z=0 --section=x=0; do
            cm-dump scene.cmap $view >drawing
            equal "$(awk 'length > 80 || / $/ || NR > 90' drawing)" ""
        done
    done
}

@test "--width sets the scale" {
    cm-gen --size 64x64 -o scene.cmap
    contains "$(cm-dump scene.cmap --width 130)" "a tile is 2 x 2 columns"
    equal "$(tiles --width 131 | grep -c .)" 64
}

@test "a slice holds a layer's bottom but not its top" {
    hut brick | build --flat 1 --size 7x6
    equal "$(tiles --slice 2 --region 1,1,5,4)" '####oo####
##      ##
        ##
####  ####'
    equal "$(tiles --slice 1 --region 1,2,5,1)" '##======##'
}

@test "a section shows thin floors, slopes and openings" {
    hut brick | build --flat 1 --size 7x6
    equal "$(cm-dump scene.cmap --section x=3)" 'Section at x=3, looking east; a line is 0.5 m high

     4_ AAAAAAAAAAAAAAAAAAAAAAAA
            oooo        ####
     3_     oooo        ####
            oooo
     2_     oooo
            ####
     1_     ####========
        ++++++++++++++++++++++++
     0_ ++++++++++++++++++++++++
      z 0                   5

++ stone                  ## brick                  == planks
AA roof                   oo glass'
    contains "$(cm-dump scene.cmap --section z=2)" '####       /    ####
     1_     ####====///=====####'
}

@test "a section leaves out deep ground, and says if there is nothing" {
    contains "$(cm-gen --flat 10 | cm-dump --section z=0)" ": (9 m the same)"
    contains "$(cm-gen --empty | cm-dump --section z=0)" "no layers"
}

@test "a column lists its layers and the air between them" {
    hut brick | build --flat 1 --size 7x6
    equal "$(cm-dump scene.cmap --column 3,2)" 'Column 3,2: 3 layers
layer    material  integrity  bottom  top
    2 AA roof      40/40      4       4.25
         (2.38 m of air)
    1 == planks    50/50      1       1.25,2,2,1.25
    0 ++ stone     200/200    0       1'
}

@test "the legend names ten spawns and counts the rest" {
    build --flat 1 --size 12x1 <<'END'
legend: {"@": {spawn: true}, A: {spawn: {label: "100%s", team: röd}}}
storeys: {plan: ["A@@@@@@@@@@@"]}
END
    equal "$(tiles)" '@0@1@2@3@4@5@6@7@8@9@@@@'
    contains "$(cm-dump scene.cmap)" "@0 spawn 100%s at 0,0@1, team röd"
    contains "$(cm-dump scene.cmap)" "@@ 2 more spawns"
}

@test "colour is for terminals that want it" {
    cm-gen -o scene.cmap
    export TERM=xterm
    contains "$(on_terminal 'cm-dump scene.cmap')" $'\e[48;2;'
    equal "$(on_terminal 'NO_COLOR=1 cm-dump scene.cmap' | tr -d '\r')" "$(cm-dump scene.cmap)"
}

@test "places off the map are refused" {
    cm-gen --size 8x4 -o scene.cmap
    fails 2 "8,0" cm-dump scene.cmap --column 8,0
    fails 2 "from 0 to 3" cm-dump scene.cmap --section z=4
    fails 2 "from 2 to 4" cm-dump scene.cmap --section x=1 --region 2,0,3,3
    fails 2 "0 to 256" cm-dump scene.cmap --slice -1
    fails 2 region cm-dump scene.cmap --region 4,0,5,1
    fails 2 region cm-dump scene.cmap --region 0,0,0,0
}

@test "options that do not go together are refused" {
    cm-gen -o scene.cmap
    fails 2 --slice cm-dump scene.cmap --slice 1 --section z=1
    fails 2 --slice cm-dump scene.cmap --slice 1 --format map
    fails 2 --section cm-dump scene.cmap --section y=1
    fails 2 --format cm-dump scene.cmap --format xml
}

@test "--format map converts and crops, and --hash follows the content" {
    cm-gen --flat 1 --size 9x9 -o scene.cmap
    cm-dump scene.cmap --format map --schema 1 -o one.cmap.gz
    cm-dump one.cmap.gz --format map | cmp - scene.cmap
    cm-dump scene.cmap --format map --region 5,6,4,3 | cmp - <(cm-gen --flat 1 --size 4x3)
    equal "$(cm-dump one.cmap.gz --hash)" "$(cm-dump scene.cmap --hash)"
    [[ $(cm-gen --flat 2 --size 9x9 | cm-dump --hash) != "$(cm-dump scene.cmap --hash)" ]]
}

@test "--catalog lists the materials, each with a glyph of its own" {
    contains "$(cm-dump --catalog)" lush_grass
    equal "$(cm-dump --catalog --format tsv | cut -f 9 | sort | uniq -d)" ""
}

@test "--lossy keeps each spawn on its floor, or on the nearest that is left" {
    cm-gen - -o jade.cmap <<'END'
colmap: 1
size: [1, 1]
materials: [{name: jade, number: 128}]
spawns:
  - {number: 0, x: 0, z: 0, layer: 0}
  - {number: 1, x: 0, z: 0, layer: 1}
  - {number: 2, x: 0, z: 0, layer: 2}
  - {number: 3, x: 0, z: 0, layer: 3}
  - {number: 4, x: 0, z: 0, layer: -1}
  - {number: 5, x: 0, z: 0, layer: -3}
  - {number: 6, x: 0, z: 0, layer: 9}
columns:
  - x: 0
    z: 0
    layers:
      - {type: jade, bottom: 0, top: 1}
      - {type: planks, bottom: 3, top: 4}
      - {type: jade, bottom: 6, top: 7}
      - {type: planks, bottom: 9, top: 10}
END
    cm-dump jade.cmap --format map --schema 1 --lossy -o left.cmap
    equal "$(od -An -td2 -w6 -v -j30 -N42 left.cmap | awk '{ print $3 }' | xargs)" "0 0 0 1 -1 -2 9"
}

records() {
    cm-gen "$BATS_TEST_DIRNAME/golden/records.yaml" -o scene.cmap
}

@test "the plan shows and names every kind of record" {
    records
    equal "$(tiles)" '.w.w.wD%D%!*
. R1R1D#H^Hv
. R1R1x_()-t'
    for part in 'Rules: inch: 4, floor: void, spans: false,' 'walker: {eye: 1}' \
        '1 unit, 1 corpse, 1 object, 1 zone, 2 apertures, 1 link, 1 improvement,' \
        'Tick 10; the match ended at tick 8, won by red: rout' \
        'Event bell at tick 15, then every 5 (3 in all): {kind: remove_link, name: hoist}' \
        'R1 unit ogre at 1,1@1, 2 x 2, team red, 30 hp,' 'slow until tick 12' \
        'D# aperture gate at 3,1@1, closed' 'link hoist: rope from 4,1@1 to 5,1@4' \
        'zone wall at 0,0,3,1: WALL of brick' 'track at 5,2, 7 hp, pillaged' \
        'flame on grass at 5,0 until tick 11' 'corpse scout' 'object sword'; do
        contains "$(cm-dump scene.cmap)" "$part"
    done
    equal "$(cm-dump scene.cmap | awk 'length > 80')" ""
}

@test "slices, sections and columns show the records that they meet" {
    records
    equal "$(tiles --slice 2.9)" '      D%D%
  R1R1D#H^++
  R1R1'
    contains "$(cm-dump scene.cmap --section z=1)" '2_     R1R1R1R1D#D#H^H^++++'
    contains "$(cm-dump scene.cmap --column 2,2)" 'data {"xp":5}'
    equal "$(cm-dump scene.cmap --column 5,1 | tail -n +4)" \
        'Hv link hoist: rope from 4,1@1 to 5,1@4, cost 3, one way'
}

@test "a YAML dump that is cut anywhere is refused, and one that is edited is not" {
    cm-gen --size 2x1 --flat 1 | cm-commit -e '{kind: place_unit, unit: a, at: "0,0"}' -o small
    cm-dump small -f yaml >whole.yaml
    for ((size = 1; size < $(wc -c <whole.yaml) - 1; size += 3)); do
        head -c "$size" whole.yaml >cut.yaml
        run -2 cm-gen cut.yaml -o rebuilt
    done
    fails 2 "the dump is cut short" cm-gen <(head -n -2 whole.yaml)
    { sed '/^  - {x: 1/d' whole.yaml && grep '^  - {x: 1' whole.yaml; } | sed 's/$/\r/' | cm-gen - | cmp - small
    grep -v '^#' whole.yaml | cm-gen - | cmp - small
}

@test "a name is never a formula in TSV" {
    for name in +1 -a '"+1"'; do
        cm-gen --size 3x1 --flat 1 | cm-commit -o named -e "{kind: set_material, name: '$name', hp: 5}" \
            -e "{kind: set_layer, region: [1,0,1,1], layer: {type: '$name', bottom: 1.5, top: 4}}"
        equal "$(cm-dump named -f tsv | awk -F '\t' '$3 == 1 { print $4 }')" "'$name"
        equal "$(cm-dump named --catalog -f tsv | tail -n 1 | cut -f 2)" "'$name"
        equal "$(cm-collapse named --check | cut -f 3)" "'$name"
        equal "$(cm-los named --from 0,0 --to 2,0 | tail -n 1 | cut -f 3)" "'$name"
    done
}

@test "a plan calls a gap a doorway just when a walker fits through it" {
    local wall='{kind: set_layer, layer: {type: brick, top: 4, bottom:'
    for case in 2.05:doorway:0 2.04:window:1; do
        IFS=: read -r lintel name blocked <<<"$case"
        cm-gen --size 5x5 --flat 0.3 | cm-commit -e "$wall 0.3}, region: [0,2,2,1]}" \
            -e "$wall 0.3}, region: [3,2,2,1]}" -e "$wall $lintel}, region: [2,2,1,1]}" >gap
        contains "$(cm-dump <gap)" "$name"
        run "-$blocked" cm-path --from 2,0 --to 2,4 <gap
    done
}
