# For the tests that build with CMake. Those of one file share a folder, and run in order.

load ../support/transcript

export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=${JOBS:-2}
export WORK="$BATS_FILE_TMPDIR/a game"
unset MAKEFLAGS MAKELEVEL CFLAGS LDFLAGS

# What tests/cmake/namesakes.c prints, without and with the counting allocator.
export PLAIN="56 columns wide"
export COUNTED=$PLAIN$'\n'"the game's allocator has 0 blocks out"

setup() {
    cd "$WORK" || return
}

# Makes $WORK, with a copy of the project in ./colmap, and goes there.
start_work() {
    mkdir -p "$WORK/colmap"
    cd "$WORK" || return
    cp -R "$ROOT/lib" "$EXAMPLES" colmap
}

# example MARK: prints that example of colmap-build(7).
example() {
    marked_blocks "$1" "$ROOT/man/colmap-build.7" | grep .
}

# run_examples MARK...: in one shell.
run_examples() {
    for mark; do example "$mark"; done >examples.sh
    bash -e examples.sh
}

# rebuild FOLDER OPTION...
rebuild() {
    cmake "${@:2}" "$1"
    cmake --build "$1"
}

# plays_turn COMMAND...: it prints all that examples/embed does when it is built without CMake.
plays_turn() {
    cm-gen --size 48x12 --flat 1 | cm-commit "$EXAMPLES/embed/arena.yaml" -o arena.cmap
    cc -I"$ROOT/lib/include" -o native "$EXAMPLES/embed/game.c" "$BUILD/lib/libcolmap.a" -lyaml -lz -lm -pthread
    ./native arena.cmap <"$EXAMPLES/embed/turn.txt" >expected
    grep -q '^the hash is' expected
    "$@" arena.cmap <"$EXAMPLES/embed/turn.txt" >played
    diff --strip-trailing-cr expected played
}

# Compares the names on stdin with the functions of colmap.h.
are_the_public_names() {
    diff <(sort) <(cc -E -P "$ROOT/lib/include/colmap.h" | grep -v '^typedef' |
        grep -oE '\bcm_[a-z0-9_]+\(' | tr -d '(' | sort -u)
}

# defined NM_COMMAND...: the global names that a library defines.
defined() {
    "$@" --defined-only --extern-only | awk 'NF == 3 { print $3 }'
}

# has_notices PREFIX
has_notices() {
    cmp "$SOURCES/libyaml/License" "$1/share/doc/colmap/notices/libyaml.txt"
    cmp "$SOURCES/zlib/LICENSE" "$1/share/doc/colmap/notices/zlib.txt"
}
