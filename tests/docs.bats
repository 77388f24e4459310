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

@test "the README has at most 1,500 words, and its links lead somewhere" {
    (($(wc -w <"$ROOT/README.md") <= 1500))
    grep -oE '\]\([^)]+' "$ROOT/README.md" | cut -c3- | while read -r link; do
        [ -e "$ROOT/$link" ] || equal "$link" "a file"
    done
}

@test "the manual names only functions and constants that colmap.h has" {
    names() { grep -ohE '\b(cm|CM)_[A-Za-z0-9_]+' "$@" | sort -u; }
    equal "$(names "$ROOT"/man/* | grep -vxFf <(names "$ROOT/lib/include/colmap.h"))" ""
}

@test "the manual's examples print what it shows" {
    wrong=0
    for page in "$ROOT"/man/*.[1-9]; do
        [[ $page != */colmap.7 ]] || continue # it needs an install: see tour.bats
        manual_transcript "$page" | replay "${page##*/}" || wrong=$((wrong + 1))
    done
    equal "$wrong" 0
}

@test "the manual's excerpts of files work" {
    excerpt() { marked_blocks "$1" "$ROOT/man/$2" >block && [ -s block ] && mv block "$1"; }
    cm-gen --flat 5 -o land.cmap

    excerpt Makefile cm-stamp.1
    cp "$EXAMPLES/building.yaml" town.yaml
    env -u MAKEFLAGS -u MAKELEVEL make -s
    contains "$(<town.d)" town.yaml

    for template in cellar.yaml stairs.yaml; do
        excerpt "$template" colmap-template.5
        cm-stamp -m land.cmap "$template" -o dug.cmap
    done

    excerpt heal.yaml colmap-commit.5
    cm-commit -m land.cmap -e '{kind: place_unit, unit: scout, at: "1,1"}' -o hurt.cmap
    contains "$(cm-commit -m hurt.cmap heal.yaml | cm-dump)" "12 hp"

    excerpt expect.yaml colmap-expect.5
    cp "$EXAMPLES/profiles/cart.yaml" .
    run -1 cm-check land.cmap --assert expect.yaml # it has none of those places
    equal "${lines[-1]}" 1..9

    excerpt records.yaml colmap-dump.5
    grep -E '^(size|clock|columns):|layers:' "$ROOT/tests/golden/records.yaml" >>records.yaml
    cm-gen records.yaml -o records.cmap
}

@test "each tool has a bats file, a place in the tour, and a page with an example and all its options" {
    for source in "$ROOT"/tools/cm-*.c; do
        tool=$(basename "$source" .c)
        [ -f "$ROOT/tests/$tool.bats" ]
        contains "$(manual_transcript "$ROOT/man/$tool.1")" "$tool"
        contains "$(manual_transcript "$ROOT/man/colmap.7")" "$tool "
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
