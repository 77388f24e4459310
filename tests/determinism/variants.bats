#!/usr/bin/env bats
# Every build has the golden hashes. `make determinism` makes the builds and runs this.

load ../helpers
load ../support/golden

program() {
    echo "$BUILD/determinism/$1/tests/determinism/transcribe"
}

# agrees COMMAND...
agrees() {
    for threads in 1 2; do
        echo "threads: $threads"
        transcribe $threads "$@"
        is_golden
    done
}

@test "gcc -O0" {
    agrees "$(program gcc-O0)"
}

@test "gcc -O3" {
    agrees "$(program gcc-O3)"
}

@test "clang -O0, in plain C11" {
    agrees "$(program portable)"
}

@test "clang -O3" {
    agrees "$(program clang-O3)"
}

@test "a locale with a decimal comma" {
    agrees env LOCPATH="$BUILD/determinism/locales" LC_ALL=tr_TR.UTF-8 "$(program gcc-O3)"
    equal "$(<half)" 0,5
}

@test "aarch64 under qemu" {
    agrees qemu-aarch64 "$(program aarch64)"
}

@test "a build that fuses multiplications and additions is caught" {
    [[ $(uname -m) != x86_64 ]] || grep -qw fma /proc/cpuinfo ||
        skip "this processor has no FMA, so only the aarch64 build could have used it"
    transcribe 1 "$(program fused)"
    for subject in generation routes sight; do
        contains "$(differing)" $subject.
    done
}
