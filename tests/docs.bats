#!/usr/bin/env bats
# The README and the manual tell the truth.

load helpers
load support/transcript

@test "the examples in the README and docs/ print what they show" {
    markdown_transcript "$ROOT/README.md" >transcript
    [ -s transcript ]
    replay README.md <transcript
    for page in "$ROOT"/docs/*.md; do
        markdown_transcript "$page" | replay "${page##*/}"
    done
}

@test "the manual's examples print what it shows" {
    wrong=0
    for page in "$ROOT"/man/*.[1-9]; do
        [[ $page != */colmap.7 ]] || continue # it needs an install: see tour.bats
        manual_transcript "$page" | replay "${page##*/}" || wrong=$((wrong + 1))
    done
    equal "$wrong" 0
}

@test "each tool has a bats file, and a page with an example and all its options" {
    for source in "$ROOT"/tools/cm-*.c; do
        tool=$(basename "$source" .c)
        [ -f "$ROOT/tests/$tool.bats" ]
        contains "$(manual_transcript "$ROOT/man/$tool.1")" "$tool"
        page=$(sed 's/\\-/-/g' "$ROOT/man/$tool.1")
        for option in $("$tool" --help | grep -oE -- '--[a-z][a-z-]*'); do
            [[ $page == *"$option"* ]] || equal "$tool.1 lacks $option" ""
        done
    done
}

@test "a true transcript passes" {
    replay true <<-'EOF'
		$ n=5
		$ seq "$n" |
		> cat
		...
		2
		...
		5
		...
		$ false
		$ echo $?
		1
	EOF
}

@test "a transcript fails on a wrong, missing or extra line" {
    run -1 replay wrong <<<$'$ seq 2\n1\n3'
    run -1 replay missing <<<$'$ seq 2\n1'
    run -1 replay extra <<<$'$ seq 2\n1\n2\n3'
    run -1 replay skipping <<<$'$ seq 3\n...\n2'
    run -1 replay complaining <<<'$ cm-gen --no-such-option'
}
