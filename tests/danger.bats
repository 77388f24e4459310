#!/usr/bin/env bats
# cm-los --threats, and its answer as a map of danger. tests/lib/threats.c holds the grades against
# single looks, and tests/lib/render.c has the pixels.

load helpers

# Flat stone, 7 by 3, with a wall 2 m high at 4,0 and 4,1.
setup() {
    common_setup
    cm-gen --size 7x3 --flat 1 -o yard
    change '{kind: resize_layer, region: [4,0,1,2], top: 3}'
    add_unit 'unit: ann, team: blue, at: "6,0"'
    add_unit 'unit: orc, team: red, at: "0,1"'
    cm-path yard --unit ann --range --json >range
}

change() {
    cm-commit -m yard -o yard -e "$1"
}

add_unit() {
    change "{kind: place_unit, $1}"
}

threats() {
    cm-los -m yard --unit ann --threats "$@"
}

# at X Z OPTION...: the line for one place.
at() {
    echo "{\"x\":$1,\"z\":$2,\"layer\":0}" | threats - "${@:3}" | tr '\t' ' '
}

@test "there is a line for each place of the range, with its cost" {
    equal "$(threats - <range | cut -f1,2)" "$(cm-path yard --unit ann --range | cut -f1,2)"
    equal "$(threats range --json | jq -c '[.x, .z, .layer, .cost, .can_stop]')" \
        "$(jq -c '[.x, .z, .layer, .cost, .can_stop]' range)"
    equal "$(at 5 0)" "5,0:0 0.00000 0 0 TOTAL orc BLOCKED TOTAL"
    equal "$(at 3 0)" "3,0:0 0.00000 1 1 NONE orc CLEAR NONE"
}

@test "each pair of grades is that of the single looks, with and without --peek" {
    change '{kind: resize_layer, region: [2,2,1,1], top: 2}'
    local grades='[.sight, .cover, .visible, .covered]' peek
    for peek in --json '--json --peek'; do
        # shellcheck disable=SC2086
        jq -r '"ann=\(.x),\(.z) orc\norc ann=\(.x),\(.z)"' range | cm-los -m yard --batch - $peek |
            jq -c "$grades" >"single$peek"
        # shellcheck disable=SC2086
        threats range $peek | jq -c ".threats[0] | .outgoing, .incoming | $grades" | cmp - "single$peek"
    done
    run -1 cmp -s single--json 'single--json --peek'
}

@test "enemies are the other teams' units, or those that --enemy names" {
    add_unit 'unit: bob, team: blue, at: "6,2"'
    add_unit 'unit: cow, at: "0,0"'
    add_unit 'unit: imp, team: green, at: "5,1"'
    equal "$(at 5 0)" "5,0:0 0.00000 1 1 NONE imp CLEAR NONE orc BLOCKED TOTAL"
    equal "$(at 5 0 --enemy cow --enemy bob)" "5,0:0 0.00000 1 1 NONE cow BLOCKED TOTAL bob CLEAR NONE"
}

@test "--as gives the answer of a map without the hidden units" {
    threats range --json >before
    add_unit 'unit: spy, team: red, at: "1,0", size: 2, detection: HIDDEN'
    threats range --json --as blue | cmp - before
    contains "$(at 3 2)" spy
    fails 2 "'ann' cannot be its own enemy" threats range --enemy ann
    equal "$(threats - <<<'{"x":4,"z":0,"layer":-1}' | cut -f1)" 4,0:0
    fails 2 "--enemy: nothing is labelled 'spy'" threats range --as blue --enemy spy
}

@test "--profile changes the unit's body, and a place where it cannot stop says so" {
    echo '{height: 4, eye: 3.9}' >giant.yaml
    contains "$(at 5 0 --profile giant.yaml)" " 1 1 PARTIAL orc CLEAR PARTIAL" # the wall hides it up to 2.2 m
    equal "$(echo '{"x":3,"z":0,"layer":0,"can_stop":false}' | threats - | cut -f9)" occupied
}

@test "with no enemies it says so, and every place is unseen" {
    cm-gen --size 7x3 --flat 1 -o yard
    add_unit 'unit: ann, team: blue, at: "6,0"'
    run -0 --separate-stderr at 3 0
    equal "$output" "3,0:0 0.00000 0 0 TOTAL"
    contains "$stderr" "ann has no enemies"
}

@test "a bad range is named by its line and cause" {
    bad() { { head -n 2 range && echo "$1"; } >bad.jsonl && threats bad.jsonl; }
    fails 2 "bad.jsonl:3:1: this map has no surface 9,0:0" bad '{"x":9,"z":0,"layer":0}'
    fails 2 "bad.jsonl:3:6: 'x' must be" bad '{"x":"far","z":0,"layer":0}'
    fails 2 "bad.jsonl:3:1: a place needs 'layer'" bad '{"x":1,"z":0}'
    fails 2 "bad.jsonl:3:9: expected a place of a range, whose kind is 'reach'" bad "$(cm-path yard --from 0,0 --to 1,0 --json)"
    cm-path yard --unit ann --range >range.txt
    fails 2 "range.txt:1:1: expected a place of a range on each line, in JSON (cm-path --range --json writes them)" threats range.txt
    fails 2 "stdin is empty" threats - </dev/null
}

@test "options that do not go together are refused" {
    fails 2 "--threats needs --unit" cm-los -m yard --threats range
    fails 2 "--unit and --enemy go with --threats" cm-los -m yard --unit ann
    fails 2 "name the map with -m" cm-los --unit ann --threats - <range
    fails 2 "leave out --from" threats range --from 1,1
    fails 2 "--threats, --fov" threats range --fov
    fails 2 "--unit: no unit is labelled '1,1'" cm-los -m yard --unit 1,1 --threats range
}

@test "cm-dump and cm-render draw the answer" {
    threats range -o danger.jsonl
    run -0 cm-dump yard --overlay danger.jsonl
    contains "$output" "0 N1N1N1N1"
    contains "$output" "U0B1"
    contains "$output" "Nn no cover, seen by n"
    cm-render yard -o plain.png
    for view in --plan --pitch=40 --section=z=1; do
        cm-render yard --overlay danger.jsonl "$view" -o danger.png
        cm-render yard "$view" -o plain.png
        run -1 cmp -s danger.png plain.png
    done
}
