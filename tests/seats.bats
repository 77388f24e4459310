#!/usr/bin/env bats
# Templates on what has been built.

load helpers
load support/play

setup() {
    common_setup
    echo 'boxes: {region: [0,0,2,1], type: steel, bottom: 0, top: 1}' >crate.yaml
    field 8x3 "$(layer 0,0,3,3 asphalt 1 1.25)" "$(layer 5,0,3,3 brick 1 4)"
}

stamp() {
    cm-stamp -m map -o map crate.yaml "$@"
}

@test "a template stands on a road, with any seat" {
    cp map before
    for way in '' '--y 1.25' '--y 1.25 --replace' '--seat follow'; do
        cp before map
        # shellcheck disable=SC2086
        stamp --at 0,1 $way
        equal "$(column 1 1)" "stone 0..1; asphalt 1..1.25; steel 1.25..2.25"
    done
}

@test "half on a road, the ground is levelled to the road" {
    stamp --at 2,1
    equal "$(column 2 1), $(column 3 1)" "stone 0..1; asphalt 1..1.25; steel 1.25..2.25, stone 0..1.25; steel 1.25..2.25"
}

@test "with replace and no height, it still clears the road away" {
    stamp --at 0,1 --replace
    equal "$(column 0 1)" "stone 0..1; steel 1..2"
}

@test "it stands on a roof at the height given, and the building stays" {
    fails 1 "to stand it on top, set 'y' to 4 (the options are --replace and --y)" cm-stamp -m map crate.yaml --at 5,1
    stamp --at 5,0 --y 4
    stamp --at 5,1 --y 4 --replace
    equal "$(column 5 0), $(column 6 1)" "stone 0..1; brick 1..4; steel 4..5, stone 0..1; brick 1..4; steel 4..5"
}

@test "it stands on a built floor that has no ground beneath" {
    cm-gen --size 3x1 --empty -o map
    play "$(layer 0,0,3,1 concrete 0 2)"
    stamp --at 0,0
    equal "$(column 0 0)" "concrete 0..2; steel 2..3"
}
