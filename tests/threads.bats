#!/usr/bin/env bats
# The tools' threads change no answer. `make threads` runs this under ThreadSanitizer.

load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cm-gen --preset town --size 96x96 -j 1 -o town.cmap
    cm-path town.cmap --from spawn:0 --range --allowance 40m | cut -f1 >places
    paste -d' ' places <(tac places) | head -n 1500 >pairs
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

@test "cm-gen" {
    cm-gen --preset town --size 96x96 -j 4 -o threaded.cmap
    cmp threaded.cmap town.cmap
}

@test "cm-path, cm-los and cm-aim, in batches" {
    for tool in cm-path cm-los cm-aim; do
        $tool town.cmap --batch pairs -j 1 -o alone
        $tool town.cmap --batch pairs -j 4 -o together
        equal "$(wc -l <alone)" 1500
        cmp alone together
    done
}
