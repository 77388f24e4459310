#!/usr/bin/env bats

load helpers

setup() {
    common_setup
    cm-gen --seed 1 -o one
}

@test "equal maps give nothing, and exit 0" {
    gzip -k one
    run -0 cm-diff one - <one.gz
    equal "$output" ""
}

@test "only what differs is written, and the exit code is 1" {
    cm-gen --size 300x300 --flat 1 -o a
    cm-commit -m a -o b -e '{kind: remove_layer, region: [299,270,1,1]}' -e '{kind: wait}'
    run -1 cm-diff a b
    equal "$output" '{"kind":"restore","records":[{"clock":{"tick":1}}],"columns":[{"x":299,"z":270,"layers":[]}]}'
}

@test "a diff leads to the exact bytes, across seeds too" {
    cm-gen --seed 2 | cm-stamp "$EXAMPLES/tower.yaml" -o two
    cm-diff one two | cm-commit -m one | cmp - two
    cm-diff two one | cm-commit -m two | cmp - one
}

@test "other sizes, one operand, and overwriting a map are errors" {
    cm-gen --size 4x3 -o small
    fails 2 "4x3 and 32x32" cm-diff small one
    fails 2 "give two maps" cm-diff one
    fails 2 "would overwrite one" cm-diff one one -o one
}

@test "redefining a material changes every column, and adding one changes none" {
    cm-gen --size 4x3 --flat 1 -o plain
    cm-commit -m plain -o red --report added -e '{kind: set_material, name: paint, colour: "#ff0000"}'
    cm-commit -m plain -o blue -e '{kind: set_material, name: paint, colour: "#0000ff"}'
    [ ! -s added ]
    cm-diff red blue | cm-commit -m red -o now --report redefined
    equal "$(cat redefined)" '{"commit":1,"effect":"changed","region":[0,0,4,3],"detail":"material","remesh":true}'
}
