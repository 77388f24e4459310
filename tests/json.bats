#!/usr/bin/env bats
# JSON as RFC 8259 has it, and the types of YAML's scalars in a token's data.

load helpers
load support/play

setup() {
    common_setup
    field 1x1
}

# with_data PRINTF_FORMAT: writes a place_unit with that data to the file named commit.json.
with_data() {
    # shellcheck disable=SC2059
    printf "{\"kind\": \"place_unit\", \"unit\": \"u\", \"at\": \"0,0\", \"data\": $1}" >commit.json
}

@test "valid JSON is read as jq reads it, and dumps give it back" {
    for data in '{"a": "x\302\205y \342\200\250 \342\200\251 z"}' '{"a": "\177\302\200\302\237\357\277\276"}' \
        '{"a"\n:\n\t1\r,"b"\t:[\n]}' '{"a": "\\ud83d\\ude00 \\/ \\u00e9"}' '{"": " # x: y ", "b": "\357\273\277"}' \
        '{"a": [-0.5e+1, 1E2, 0, true, null, "true", "1"]}' "{\"$(printf 'k%.0s' {1..1000})\": 1}"; do
        with_data "$data"
        cm-commit -m map -o after commit.json
        equal "$(cm-dump after -f json | jq -c '.tokens[0].data')" "$(jq -c .data commit.json)"
        for format in json yaml; do
            cm-dump after -f $format | cm-gen - | cmp - after
        done
    done
}

@test "broken JSON is refused at its place" {
    for data in '{"a": 1,\n"b": [1 2}' '{"a": "\377"}' '{"a": "\\ud83d"}' '{"a": "x}'; do
        with_data "$data"
        fails 2 "commit.json:" cm-commit -m map commit.json
    done
}

@test "YAML's scalars in a token's data have the types of the core schema" {
    play "$(unit u 0,0 'data: {n: [.5, +1, 1., 0x1F, 0o17, 007, -1e3], b: [True, FALSE, ~, Null],
        s: [yes, off, 1_000, 0b1, 1:30, "1", 2001-01-01, tRUE]}')"
    equal "$(token u '.data.n + .data.b')" '[0.5,1,1,31,15,7,-1000,true,false,null,null]'
    equal "$(token u .data.s)" '["yes","off","1_000","0b1","1:30","1","2001-01-01","tRUE"]'
}
