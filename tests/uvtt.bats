#!/usr/bin/env bats
# cm-import of Universal VTT files.

load helpers
load support/uvtt

setup() {
    common_setup
    cp "$EXAMPLES/crypt.uvtt" .
}

# scene WIDTH HEIGHT WALLS DOORS [JQ_FILTER]: each wall or door is [x, y, x, y...].
scene() {
    jq -n "def points: [range(0; length; 2) as \$i | {x: .[\$i], y: .[\$i + 1]}];
        {format: 0.2, resolution: {map_origin: {x: 0, y: 0}, map_size: {x: $1, y: $2}},
         line_of_sight: [$3 | points], portals: [$4 | {bounds: points, closed: true}]} | ${5:-.}"
}

# lines MAP: its walls and then its objects, as they are exported.
lines() {
    cm-export "$1" --format uvtt --scale 1 |
        jq -c '.line_of_sight, .objects_line_of_sight | map([.[] | .x, .y]) | sort'
}

# field MAP JQ_FILTER
field() {
    cm-dump --format json "$1" | jq -c "$2"
}

# refused [OPTION...]: each line of stdin is a jq filter that spoils the crypt, a # and the complaint.
refused() {
    local text words
    cat >cases
    jq -c "$(sed 's/\(.*\) # .*/(\1),/' cases) empty" crypt.uvtt >spoilt
    equal "$(wc -l <spoilt)" "$(wc -l <cases)"
    while read -r text && read -r words <&5; do
        echo "$text" >bad.uvtt
        fails 2 "${words#* # }" cm-import bad.uvtt "$@"
    done <spoilt 5<cases
}

@test "walls, objects and a door land where worked out by hand, counted from the origin" {
    run -0 cm-import crypt.uvtt -o map
    equal "$output" ""
    equal "$(field map '.size, ([.columns[].layers] | unique), ([.panels[].pieces[] | [.type, .bottom, .top]] | unique),
        (.panels[] | select(.x == 4 and .z == 2) | .pieces[] | [.name, .line]),
        (.apertures[] | [.name, .line, .width, .closed])')" '[8,4]
[[{"type":"stone","bottom":0,"top":1}]]
[["brick",1,4],["timber",1,4]]
["wall-3",[[4,2],[4,3]]]
["door-1",[[4,1],[4,2]],1.524,true]'
    equal "$(lines map)" '[[0,0,0,4],[0,0,7,0],[0,4,7,4],[4,0,4,1],[4,2,4,4],[7,0,8,1],[7,4,8,3],[8,1,8,3]]
[[5.3984375,2,6.3984375,2]]'
}

@test "--subdivide makes columns finer, and walls no thicker" {
    cm-import crypt.uvtt --subdivide 5 -o map
    equal "$(field map '.size, .apertures[].line, ([.columns[].layers | length] | max)')" $'[40,20]\n[[20,5],[20,10]]\n1'
    comes_back crypt.uvtt map 5
}

@test "--square sets the cell and the inch" {
    cm-import crypt.uvtt -o map
    equal "$(field map '.rules | [.cell, .inch]')" '[1.524,1.524]'
    cm-import crypt.uvtt --square 2M --subdivide 4 -o map
    equal "$(field map '.rules | [.cell, .inch]')" '[0.5,2]'
    for length in 5 5yd 0m -5ft nanm ft; do
        fails 2 "such as 5ft or 1.5m, not '$length'" cm-import crypt.uvtt --square="$length"
    done
    fails 2 "--subdivide" cm-import crypt.uvtt --subdivide 0
    fails 2 "the limit is 16: lower --subdivide" cm-import crypt.uvtt --subdivide 64
}

@test "what is beyond the edge is cut off or dropped, and doors keep their numbers" {
    scene 4 3 '([-900000, 1, 900000, 1], [5, 0, 5, 3], [3, -1, 9, 2], [2, 2], [1, 2, 1, 2.001], [-1, 1.5, 2, 3.5])' \
        '([7, 0, 7, 1], [1, 1, 3, 1], [3, 1, 1, 1], [2, 2, 2, 2], [3, 2, 5, 3])' >edge.dd2vtt
    run -0 cm-import edge.dd2vtt -o map
    equal "${output//cm-import: edge.dd2vtt: dropped /}" "2 walls beyond the edge (first line_of_sight[1])
2 walls of no length (first line_of_sight[3])
1 door beyond the edge (portals[0])
1 door of no length (portals[3])
1 door listed before (portals[2])"
    equal "$(lines map | jq -c 'map(select(.[1] == 1))')" $'[[0,1,1,1],[3,1,4,1]]\n[]'
    equal "$(field map '[.apertures[].name]')" '["door-2","door-5"]'
    comes_back edge.dd2vtt map 1
}

@test "a portal that is not closed is a glazed window, unless it is to be an open door" {
    jq '.portals[0].closed = false' crypt.uvtt >open.df2vtt
    cm-import open.df2vtt -o map
    run -1 cm-path map --from 3,1 --to 4,1
    equal "$(cm-los -m map --batch - <<<'2,1 5,1' | cut -f 1)" CLEAR
    comes_back open.df2vtt map 1
    cm-import open.df2vtt --open-portals doors | cm-path --from 3,1 --to 4,1
    jq '.portals += [.portals[0] | .closed = true]' open.df2vtt | cm-import - -f uvtt | cmp - <(cm-import crypt.uvtt)
    fails 2 "--open-portals" cm-import open.df2vtt --open-portals arches
}

# random_scene SEED: half of the seeds keep to half squares, so that lines run through the corners
# of columns and along each other.
random_scene() {
    local ends
    ends=$(awk -v seed="$1" 'BEGIN {
        step = seed % 2 ? 0.5 : 0.001
        for (i = 0; i < 96; i++) {
            seed = (seed * 16807 + 12345) % 2147483647
            printf "%s%s%s", i % 4 ? "," : i ? ",[" : "[", int(seed % 9973 / 9973 * 12 / step) * step - 1, i % 4 == 3 ? "]" : ""
        }
    }')
    scene 10 10 "[$ends][6:][]" "[$ends][:6][] | .[2] = .[0] + 0.5 | .[3] = .[1] + 1" \
        '.portals[0, 1].closed = false | .objects_line_of_sight = .line_of_sight[:5] | .line_of_sight |= .[3:]'
}

@test "a ray is stopped just where it crosses random walls and doors, which come back the same" {
    for ((seed = 1; seed <= 4 * ${TEST_EFFORT:-1}; seed++)); do
        random_scene "$seed" >random.uvtt
        cm-import random.uvtt --subdivide $((seed % 3 + 1)) -o map
        TEST_EFFORT=1 stops_rays random.uvtt map $((seed % 3 + 1))
        comes_back random.uvtt map $((seed % 3 + 1))
    done
}

@test "a wall that ends on a slanting one still touches it once their points are snapped" {
    scene 12 9 '([0.1, 0.3, 11.9, 4.1], (range(1; 12) | [. + 0.01, 8, 0.1 + 11.8 * . / 12, 0.3 + 3.8 * . / 12]))' empty >comb.uvtt
    cm-import comb.uvtt -o map
    # In whole 256ths, the tip of each tooth is on some other line.
    equal "$(lines map | head -n 1 | jq 'map(map(. * 256)) | map(select(.[1] < 2048 and .[3] < 2048)) as $back |
        map(select(.[1] == 2048)[2:], select(.[3] == 2048)[:2]) | map(select(. as [$x, $z] | $back |
            any((.[2] - .[0]) * ($z - .[1]) == (.[3] - .[1]) * ($x - .[0]) and .[0] <= $x and $x <= .[2]))) | length')" 11
    stops_rays comb.uvtt map 1
    comes_back comb.uvtt map 1
}

@test "a line of very many points is built, unless one column cannot hold it" {
    scene 1050 2 '[range(0; 4200) | . / 4, 1 + . % 2 / 64]' empty >long.uvtt
    cm-import long.uvtt -o map
    equal "$(field map '[.panels[].pieces[]] | length')" 4199
    ((${TEST_EFFORT:-1} > 1)) || return 0 # filling a column takes seconds
    scene 4 4 '[range(0; 1200) | 2.1 + . % 2 * 0.8, 2.1 + . * 37 % 199 / 256, 2.1 + . % 197 / 256, 2.9]' empty >knot.uvtt
    fails 2 "line_of_sight: set_panel failed: column 2,2 would have 1025 pieces" cm-import knot.uvtt
}

@test "a line that keeps running over its own points is refused" {
    scene 2000 2 '[range(0; 1500) | if . % 2 == 0 then . / 2 else 2000 - (. - 1) / 2 end, 1]' empty >retraced.uvtt
    fails 2 "pass through each other's points more than the limit of 1000000 times" cm-import retraced.uvtt
}

@test "a door that no straight step goes through is remarked on" {
    scene 6 4 '[0, 2, 6, 2]' '([0, 2, 1, 2], [3.5, 2, 2.5, 2], [4, 0.5, 4, 1.5], [5, 0.4, 5, 0.6])' >offset.uvtt
    run -0 cm-import offset.uvtt -o map
    equal "$output" "cm-import: offset.uvtt: doors that no straight step goes through (2, first portals[1]): see --subdivide"
    run -0 cm-import offset.uvtt --subdivide 3 -o map
    equal "$output" ""
}

# slanted DEGREES DOOR_LENGTH [JQ_FILTER]: a wall across the map, with a door near its middle.
slanted() {
    local at="def at(t): 6.13 + t * ($1 / 57.29578 | cos), 5.91 + t * ($1 / 57.29578 | sin);"
    scene 12 12 "($at [at(-20), at(-$2 / 2)], [at($2 / 2), at(20)])" \
        "($at [at(-$2 / 2), at($2 / 2)])" "${3-}"
}

@test "a door at any angle seals its wall when closed, and lets the walker through when open" {
    for degrees in 0 45 115; do
        slanted "$degrees" 1 >door.uvtt
        cm-import door.uvtt -o map
        doors_work door.uvtt map 1
        stops_rays door.uvtt map 1
    done
}

@test "a wall that is drawn straight through a door is cut there, at any angle" {
    for degrees in 0 20 135; do
        slanted "$degrees" 1 '.line_of_sight |= [[.[0][0], .[1][1]]]' >through.uvtt
        cm-import through.uvtt -o map
        doors_work through.uvtt map 1
        comes_back through.uvtt map 1
    done
}

@test "each leaf of a double door works alone" {
    scene 6 4 '[0, 2, 6, 2]' '([2, 2, 3, 2], [4, 2, 3, 2])' >double.uvtt
    cm-import double.uvtt -o map
    equal "$(lines map)" $'[[0,2,2,2],[4,2,6,2]]\n[]'
    doors_work double.uvtt map 1
}

@test "--image-out keeps megabytes of artwork byte for byte, and changes nothing in the map" {
    seq 500000 >art
    plain=$(jq -c 'del(.image)' crypt.uvtt)
    { printf '{"image": "' && base64 -w 0 art && echo "\", ${plain#\{}"; } >art.uvtt
    cm-import art.uvtt --image-out kept -o map
    cmp art kept
    run -0 cm-import art.uvtt -o plain
    contains "$output" "dropped the artwork: --image-out FILE keeps it"
    cmp map plain
    fails 2 "--image-out" cm-import art.uvtt --image-out art.uvtt
    refused --image-out kept <<'END'
. # bad.uvtt: image: is empty
.image = "AB*D" # image: bad base64 at character 3
END
    cmp art kept
}

@test "a byte order mark, CRLF, quoted numbers and gzip give the same map" {
    cm-import crypt.uvtt -o map
    { printf '\357\273\277' && jq '(.. | numbers) |= tostring' crypt.uvtt | sed 's/$/\r/'; } |
        gzip >saved.DD2VTT.gz
    cm-import saved.DD2VTT.gz | cmp - map
}

@test "bad input is refused with its place" {
    refused <<'END'
del(.resolution) # bad.uvtt: resolution: is missing
del(.line_of_sight) # line_of_sight: is missing
[.] # expected an object, but found an array
.resolution.map_size.x = 0 # map_size: a map of 0 by 4 squares has no area
.resolution.map_size = {x: 9000, y: 9000} # 9000 by 9000 columns is past the limit
.line_of_sight[1][2].y = "far" # line_of_sight[1][2].y: expected a number
.line_of_sight[0][0].x = 1e300 # line_of_sight[0][0].x: 1e+300 is past the limit
.line_of_sight[0] = {x: 1, y: 1} # line_of_sight[0]: expected an array
.portals[0].bounds |= .[:1] # portals[0].bounds: expected the door's 2 ends
.portals[0].closed = "ajar" # portals[0].closed: expected true or false
.portals[0].colmap.name = "a=b" # bad.uvtt: portals[0]: 'name'
.portals += [{bounds: [{x: 3, y: 2}, {x: 3, y: 3}], colmap: {name: "door-1"}}] # portals[1].colmap.name: an earlier portal is named 'door-1'
END
    head -n 5 crypt.uvtt >cut.uvtt
    fails 2 "cut.uvtt:6:0: bad JSON" cm-import cut.uvtt
}

@test "a slanting corridor one square wide can be walked, through a door across it" {
    for degrees in 30 45 125; do
        at="def at(u; v): ($degrees / 57.29578) as \$a |
            6.07 + u * (\$a | cos) - v * (\$a | sin), 6.02 + u * (\$a | sin) + v * (\$a | cos);"
        scene 12 12 "($at (0.5, -0.5) as \$v | [at(-20; \$v), at(20; \$v)])" \
            "($at [at(0; -0.5), at(0; 0.5)])" >corridor.uvtt
        cm-import corridor.uvtt --subdivide 5 -o map
        doors_work corridor.uvtt map 5
    done
}
