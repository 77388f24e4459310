#!/usr/bin/env bats
# tests/lib/render.c tests the pixels themselves.

load helpers

setup() {
    common_setup
    cm-gen --size 12x8 --flat 1 -o yard
}

# From a PNG's header.
size_of() {
    od -An -j16 -N8 -tu1 "$1" | awk '{ print $3 * 256 + $4 "x" $7 * 256 + $8 }'
}

differ() {
    run -1 cmp -s "$1" "$2"
}

@test "it writes a whole PNG, the same to a pipe as to a file" {
    cm-render yard -o a.png
    cm-render <yard | cmp - a.png
    equal "$(head -c 4 a.png | tail -c 3) $(tail -c 8 a.png | head -c 4)" "PNG IEND"
}

@test "a size, a scale and a region set the pixels" {
    cm-render yard --size 333x444 -o a.png
    equal "$(size_of a.png)" 333x444
    cm-render yard --plan --bare --size 300 -o a.png
    equal "$(size_of a.png)" 300x200
    cm-render yard --plan --bare --scale 10 --region 2,1,5,3 -o a.png
    equal "$(size_of a.png)" 50x30
    cm-render yard --section x=3 --bare --scale 10 --relief 3 -o a.png
    equal "$(size_of a.png)" 80x30
}

@test "a side is a bearing, and se is the default" {
    cm-render yard --size 300 -o a.png
    cm-render yard --size 300 --from SE | cmp - a.png
    cm-render yard --size 300 --from nw -o b.png
    cm-render yard --size 300 --from -45 | cmp - b.png
    differ a.png b.png
}

@test "--as leaves out a hidden unit" {
    cm-commit -m yard -o ambush -e '{kind: place_unit, unit: u, team: blue, at: "3,3", detection: HIDDEN}'
    cm-render yard --size 300 -o empty.png
    cm-render ambush --size 300 --as red | cmp - empty.png
    cm-render ambush --size 300 --as blue -o known.png
    differ known.png empty.png
}

@test "each answer of cm-path and cm-los is drawn" {
    cm-render yard --size 200 -o plain.png
    for query in "cm-path --to 9,5" "cm-path --range --allowance 3m" "cm-los --to 9,5" "cm-los --fov"; do
        $query yard --from 1,1 --json | cm-render yard --size 200 --overlay - -o marked.png
        differ marked.png plain.png
    done
}

@test "a picture is not written to a terminal, nor over its map" {
    run -2 on_terminal "cm-render yard"
    contains "$output" "use -o FILE.png"
    fails 2 "would overwrite yard" cm-render yard -o yard
}

@test "a picture is not written over an overlay, nor under another format's name" {
    cm-path yard --from 1,1 --to 9,5 --json | tee first >second
    fails 2 "would overwrite second" cm-render yard --overlay first --overlay second -o ./second
    cmp first second
    fails 2 "cannot write a .jpg file" cm-render yard -o a.JPG
    fails 2 "cannot write a .cmap file" cm-render -o yard.cmap <yard
    equal "$(ls -A)" $'first\nsecond\nyard'
}

@test "bad options are named, and leave the old picture" {
    echo old >a.png
    fails 2 "pitch must be from 5 to 90, not 91" cm-render yard --pitch 91 -o a.png
    equal "$(cat a.png)" old
    fails 2 "cutaway must be 0 or more, not -1" cm-render yard --below -1
    fails 2 "--from" cm-render yard --from up
    fails 2 "--plan, --section" cm-render yard --plan --from n
    fails 2 "--size and --scale" cm-render yard --size 300 --scale 3
    fails 2 "--scale must be more than 0" cm-render yard --scale 0
    fails 2 "height must be from 64" cm-render yard --size 100x10
    fails 2 "section z must be from 0 to 7, not 8" cm-render yard --section z=8
    fails 2 "10,0,3,1" cm-render yard --region 10,0,3,1
    echo '{"kind":"route","waypoints":[{"x":1,"z":1,"layer":4,"cost":0}]}' >route
    fails 2 "1,1:4, which this map lacks" cm-render yard --overlay route
}

@test "a picture that is too large is refused" {
    cm-gen --empty --size 65535x65535 -o vast
    fails 2 "16384 a side is the most" cm-render vast --scale 1
    COLMAP_MAX_MEMORY=20000000 fails 2 "the picture" cm-render yard --size 4000x4000
}

@test "a full disk is an error" {
    [ -w /dev/full ] || skip "no /dev/full"
    fails 2 "No space left" cm-render yard -o /dev/full
}

@test "CORE=1 builds and installs the other tools without libpng" {
    run -0 make -C "$ROOT" -n -B CORE=1 install
    contains "$output" bin/cm-dump
    [[ $output != *-lpng* && $output != *bin/cm-render* ]]
}

@test "an overlay's unknown verdict is an error" {
    cm-path yard --from 1,1 --to 9,5 --json | sed 's/"VALID"/"FINE"/' >route
    fails 2 "expected a verdict" cm-render yard --overlay route -o a.png
}
