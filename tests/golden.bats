#!/usr/bin/env bats
# This build makes and answers what every other does. `make determinism` tries the others.

load helpers
load support/golden
load support/presets

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    # Which is also a long run on a small stack.
    (sanitized || ulimit -s 128 && transcribe 2 "$BUILD/tests/determinism/transcribe")
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# at_least COUNT PATTERN SUBJECT: each scene's transcript has that many such lines.
at_least() {
    local file count
    for file in "transcripts/$3".*; do
        count=$(grep -ac "$2" "$file") || true
        ((count >= $1)) || equal "$count of $2 in $file" "$1 or more"
    done
}

@test "the transcripts have the golden hashes" {
    is_golden
}

@test "there is something in them to get wrong" {
    at_least 100 '^kept' stamping
    at_least 100 '"effect":"dropped"' collapse
    at_least 100 '"effect":"ignited"' fire
    at_least 40 '^route VALID' routes
    at_least 1000 '^reach' routes
    at_least 5 '^proposal' routes
    at_least 5 '"mode":"jump"' modes
    at_least 5 '"mode":"fly"' modes
    at_least 50 '^ray dimmed' sight
    at_least 10 '^look PARTIAL' sight
    at_least 500 '^glimpse' sight
}

@test "cm-gen writes those same maps" {
    cm-gen | cmp - transcripts/generation.gentle.1
    for preset in $(presets); do
        cm-gen --preset "$preset" --seed 4294967295 | cmp - "transcripts/generation.$preset.4294967295"
    done
}
