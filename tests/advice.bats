#!/usr/bin/env bats
# The library's messages name no tool or option. The tools add that advice.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cm-gen --size 5x3 --flat 1 -o map
}

@test "no text in the library names a tool or an option" {
    local pattern='\bcm-[a-z]+\b|(^|[ (])--[a-z]{2}|[ (]-[a-z] '
    # Only the strings that a message may hold, as opposed to the presets' comments.
    grep -hoE '"([^"\\]|\\.)*"' "$ROOT"/lib/*/*.[ch] >texts
    (($(wc -l <texts) > 3000))
    equal "$(grep -E -- "$pattern" texts)" ""
    grep -qE -- "$pattern" <<<'"give --lossy"'
}

@test "each phrase that calls for advice is still the library's" {
    local phrase count=0
    while read -r phrase; do
        grep -qF -- "$phrase" "$ROOT"/lib/*/*.[ch] || equal "$phrase" "in the library"
        count=$((count + 1))
    done < <(sed -nE 's/^    \{"([^"]+)",.*/\1/p' "$ROOT/tools/cli/advice.c")
    ((count > 10))
}

@test "a tool says what to type, unless it has guessed the word" {
    fails 2 "'fly' (cm-commit --help kinds lists them)" cm-commit -m map -e '{kind: fly}'
    fails 2 "'zzz' (cm-dump --catalog lists them)" \
        cm-commit -m map -e '{kind: retype_layer, region: [0,0,1,1], type: zzz}'
    run -2 cm-commit -m map -e '{kind: wiat}'
    equal "${output##*wiat}" "' (did you mean 'wait'?)"
    fails 2 "(-m names the map)" cm-stamp map < <(cat map)
    fails 2 "(cm-gen makes a map from a YAML or JSON dump)" cm-dump - <<<'width: 3'
}
