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

# 16 by 8 pixels: red in the west and blue in the east.
write_artwork() {
    base64 -d >art.png <<<'iVBORw0KGgoAAAANSUhEUgAAABAAAAAICAIAAAB/FOjAAAAAAXNSR0IArs4c6QAAAB1J
REFUGJVjPCEnx4ANhDGswirOhFUUDxjVQAwAAAhjAhSRgIYaAAAAAElFTkSuQmCC'
    base64 -d >art.jpg <<<'/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAgGBgcGBQgHBwcJCQgKDBQNDAsLDBkSEw8U
HRofHh0aHBwgJC4nICIsIxwcKDcpLDAxNDQ0Hyc5PTgyPC4zNDL/2wBDAQkJCQwLDBgN
DRgyIRwhMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIy
MjIyMjL/wAARCAAIABADASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAb/xAAU
EAEAAAAAAAAAAAAAAAAAAAAA/8QAFQEBAQAAAAAAAAAAAAAAAAAABQb/xAAZEQACAwEA
AAAAAAAAAAAAAAAABkOCwcL/2gAMAwEAAhEDEQA/AJBPgZUZq9FA0RWw/9k='
    base64 -d >art.webp <<<'UklGRigAAABXRUJQVlA4TBwAAAAvD8ABAA8wHvdQvRXy/EcLxILJ/KU7U4jof+QA'
}

# Of a PNG of one pixel. Its zlib stream is given the header of a gzip file, and has the wrong end.
near_colour() {
    local red green blue
    read -r _ red green blue < <({ printf '\x1f\x8b\x08\0\0\0\0\0\0\0' && tail -c +44 "$1"; } |
        gzip -d 2>/dev/null | od -An -tu1)
    (((red - $2) ** 2 + (green - $3) ** 2 + (blue - $4) ** 2 < 50))
}

@test "--image reads PNG, JPEG and WebP" {
    write_artwork
    cm-gen --size 16x8 --flat 1 -o hall
    cm-render hall --plan --bare --scale 1 --image art.png -o a.png
    cm-render hall --plan --bare --scale 1 --image - <art.webp | cmp - a.png
    cm-render hall --plan --bare --scale 1 --image a.png | cmp - a.png
    for art in art.png art.jpg; do
        for x in 2 13; do
            cm-render hall --plan --bare --scale 1 --region $x,3,1,1 --image $art -o "$art.$x.png"
        done
    done
    near_colour art.png.2.png 200 30 30
    near_colour art.jpg.2.png 200 30 30
    near_colour art.png.13.png 30 30 200
    near_colour art.jpg.13.png 30 30 200
    run -0 cm-render yard --plan --size 64 --image art.png -o a.png
    contains "$output" "16x8 pixels, and is stretched to fit a map of 12x8 columns"
}

@test "bad artwork is named, and is not written over" {
    write_artwork
    for art in art.png art.jpg art.webp; do
        head -c -20 $art >short
        fails 2 "cut short" cm-render yard --plan --image short -o a.png
    done
    fails 2 "yard: not a PNG, JPEG or WebP picture (cm-import --image-out" cm-render yard --plan --image yard -o a.png
    { head -c 163 art.jpg && printf '\x80\0\x80\0' && tail -c +168 art.jpg; } >vast.jpg
    fails 2 "32768x32768 pixels is too large" cm-render yard --plan --image vast.jpg -o a.png
    fails 2 "would overwrite art.png" cm-render yard --plan --image art.png -o art.png
    fails 2 "--image needs --plan" cm-render yard --image art.png -o a.png
    [ ! -e a.png ]
}

# Pixels to a metre, from the chunk that follows a PNG's header.
density_of() {
    equal "$(head -c 41 "$1" | tail -c 4)" pHYs
    od -An -j41 -N4 -tu1 "$1" | awk '{ print $3 * 256 + $4 }'
}

@test "--print makes a column an inch, or else the map's own inch" {
    cm-render yard --plan --print --region 0,0,3,2 -o a.png
    equal "$(size_of a.png) $(density_of a.png)" "300x200 3937"
    cm-commit -m yard -o table -e '{kind: set_rules, inch: 2}'
    cm-render table --plan --print --bare -o a.png
    equal "$(size_of a.png) $(density_of a.png)" "600x400 3937"
    cm-render table --plan --print --bare --size 120 -o a.png
    equal "$(density_of a.png)" 787
    fails 2 "--print needs --plan" cm-render yard --print -o a.png
}
