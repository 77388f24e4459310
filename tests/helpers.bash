# Loaded by every bats file. Each test starts in an empty folder, with the tools first on PATH.
# A file with a setup() of its own begins it with common_setup.

bats_require_minimum_version 1.5.0

ROOT=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd)
BUILD=$(cd "$ROOT" && cd "${BUILD:-build}" && pwd)
export ROOT BUILD EXAMPLES=$ROOT/examples PATH=$BUILD/bin:$PATH
unset NO_COLOR COLUMNS COLMAP_MAX_MEMORY

common_setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

setup() {
    common_setup
}

# equal ACTUAL EXPECTED
equal() {
    [[ $1 == "$2" ]] && return
    printf 'expected: %s\n but got: %s\n' "$2" "$1" >&2
    return 1
}

# contains TEXT PART
contains() {
    [[ $1 == *"$2"* ]] && return
    printf 'expected to find: %s\n              in: %s\n' "$2" "$1" >&2
    return 1
}

# fails STATUS WORDS COMMAND...: it exits with STATUS, says WORDS, and writes nothing to stdout.
fails() {
    local actual=0 out=$BATS_TEST_TMPDIR.stdout
    stderr=$("${@:3}" 2>&1 >"$out") || actual=$?
    contains "$stderr" "$2" && equal "exit $actual" "exit $1" &&
        equal "$(($(wc -c <"$out"))) bytes on stdout" "0 bytes on stdout"
}

# on_terminal COMMAND_LINE: runs it with a terminal for stdin, stdout and stderr.
on_terminal() {
    SHELL=$BASH script --quiet --return --command "$1" /dev/null </dev/null
}

# Whether the build under test has sanitizers, which need much address space and dynamic linking.
sanitized() {
    [[ ${CFLAGS-} == *-fsanitize* ]]
}

# Keeps this test's runs out of `make coverage`, whose files a kill or a size limit would tear.
uncounted() {
    export GCOV_PREFIX=$BATS_TEST_TMPDIR.counts
}
