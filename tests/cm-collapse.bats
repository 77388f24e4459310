#!/usr/bin/env bats

load helpers

# Planks reach out six columns from a pier, two more than they can span.
setup() {
    common_setup
    cm-gen --size 7x1 --flat 1 | cm-commit -o pier.cmap \
        -e '{kind: set_layer, region: [0,0,1,1], layer: {type: stone, bottom: 1, top: 3}}' \
        -e '{kind: set_layer, region: [0,0,7,1], layer: {type: planks, bottom: 3, top: 3.5}}'
}

@test "--check lists what would fall and where, and nothing after a collapse" {
    run -1 cm-collapse --check pier.cmap
    equal "$output" "$(printf '%d\t0\tplanks\t3.50000\t1.50000\n' 5 6)"
    cm-collapse pier.cmap -o once.cmap
    run -0 cm-collapse --check once.cmap
    equal "$output" ""
    cm-collapse once.cmap | cmp - once.cmap
}

@test "--region and --no-span choose what falls" {
    run -1 cm-collapse --check --region 4,0,2,1 pier.cmap
    equal "$(cut -f1 <<<"$output" | xargs)" 5
    run -1 cm-collapse --check --no-span pier.cmap
    equal "$(cut -f1 <<<"$output" | xargs)" "1 2 3 4 5 6"
}

@test "what --emit writes gives the same bytes through cm-commit" {
    for option in --region=0,0,7,1 --region=6,0,1,1 --region=0,0,2,1 --no-span; do
        cm-collapse "$option" pier.cmap >direct.cmap
        cm-collapse "$option" --emit pier.cmap | cm-commit -m pier.cmap | cmp - direct.cmap
    done
}

@test "an emitted commit is refused where other layers would fall, or fall otherwise" {
    cm-collapse --emit pier.cmap >plan.jsonl
    cm-collapse pier.cmap -o once.cmap
    fails 1 "'falls' lists 2 layers, but on this map 0 would fall" cm-commit -m once.cmap plan.jsonl
    cm-commit -m pier.cmap -o mound.cmap -e '{kind: resize_layer, region: [6,0,1,1], surface: 0, top: 2}'
    fails 1 "column 6,0, layer 1: it would not fall as" cm-commit -m mound.cmap plan.jsonl
}

@test "--report lists each fall, with or without --check" {
    cm-collapse pier.cmap --report fell.jsonl -o once.cmap
    equal "$(grep -c planks fell.jsonl)" 2
    run -1 cm-collapse pier.cmap --report would.jsonl --check
    cmp fell.jsonl would.jsonl
}

@test "--check --json lists the layers of the report" {
    cm-collapse pier.cmap --report fell.jsonl -o once.cmap
    run -1 cm-collapse pier.cmap --check --json
    equal "$output" "$(grep planks fell.jsonl)"
    fails 2 "--json goes with --check" cm-collapse pier.cmap --json
}

@test "--check shows what would leave the map" {
    cm-gen --size 1x1 --empty | cm-commit -o void.cmap -e '{kind: set_rules, floor: void}' \
        -e '{kind: set_layer, region: [0,0,1,1], layer: {type: dirt, bottom: 1, top: 2}}'
    run -1 cm-collapse --check void.cmap
    equal "$output" $'0\t0\tdirt\t2.00000\tvoid'
}

@test "bad usage is named, and a listing never replaces the map" {
    fails 2 "--emit and --check" cm-collapse --emit --check pier.cmap
    fails 2 "region" cm-collapse --check --region 5,0,9,1 pier.cmap
    fails 2 "--schema" cm-collapse --emit --schema 1 pier.cmap
    fails 2 "would overwrite pier.cmap" cm-collapse --emit pier.cmap -o pier.cmap
}
