#!/usr/bin/env bats
# The library from MinGW-w64, with libyaml and zlib bundled: first static, and then as a DLL.

load ../helpers
load ../support/cmake
load ../support/golden

export WINEPREFIX=$BATS_FILE_TMPDIR/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
export LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY

# build_programs FOLDER PREFIX
build_programs() {
    cmake -B "$1" --toolchain "$PWD/colmap/lib/cmake/mingw-w64.cmake" -DCMAKE_PREFIX_PATH="$PWD/$2"
    cmake --build "$1"
}

# Windows ends lines with a carriage return.
printed() {
    wine "$@" | tr -d '\r'
}

setup_file() {
    start_work
    cp -R "$SOURCES/libyaml" "$SOURCES/zlib" .
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(programs C)
find_package(colmap REQUIRED)
include("$ROOT/tests/cmake/programs.cmake")
END
    run_examples windows install
    build_programs static prefix
    # One server for all the tests. It must not hold bats's output open.
    mkdir "$WINEPREFIX"
    wineserver --persistent=60 >/dev/null 2>&1 3>&-
    wineboot --init >/dev/null 2>&1 3>&-
}

teardown_file() {
    wineserver --kill || true
    wineserver --wait
}

@test "the game plays the same turn as on this machine" {
    plays_turn wine game/game.exe
}

@test "the static library gives the golden hashes" {
    transcribe 1 wine static/transcribe.exe
    is_golden
}

@test "it has no name outside cm_, so a game may use them" {
    # The compiler's own names start with a dot or an underscore.
    defined x86_64-w64-mingw32-nm prefix/lib/libcolmap.a | grep -vE '^(cm__|\.|__)' | are_the_public_names
    equal "$(printed static/namesakes.exe)" "$PLAIN"
}

@test "paths are UTF-8 with either slash, in any locale, and threads agree" {
    x86_64-w64-mingw32-gcc-posix -std=c11 -Wall -Wextra -Werror -I prefix/include -o "$BATS_TEST_TMPDIR/paths.exe" \
        "$ROOT/tests/windows/paths.c" prefix/lib/libcolmap.a
    cd "$BATS_TEST_TMPDIR"
    equal "$(printed paths.exe)" "37 passed, 0 failed"
}

@test "round and sqrt are exact in a debug build" {
    x86_64-w64-mingw32-gcc-posix -std=c11 -O0 -I "$ROOT/lib" -o libm.exe "$ROOT/tests/windows/mended_libm.c"
    equal "$(printed libm.exe)" "0 0.99999999999999989"
}

@test "a game's allocator replaces its own" {
    equal "$(printed static/own_allocator.exe)" "$COUNTED"
}

@test "the DLL exports the header's functions, needs only what Windows has, and comes with notices" {
    rebuild build -DBUILD_SHARED_LIBS=ON
    cmake --install build --prefix "$PWD/dll"
    x86_64-w64-mingw32-objdump -p dll/bin/libcolmap.dll >tables
    sed -n '/Ordinal\/Name Pointer/,/^$/ s/^\t\[.*\] //p' tables | awk '{ print $NF }' | are_the_public_names
    equal "$(sed -n 's/.*DLL Name: //p' tables | sort | xargs)" "KERNEL32.dll msvcrt.dll"
    has_notices dll
}

@test "the game plays the same turn with the DLL" {
    cmake -S colmap/examples/embed -B dll_game --toolchain "$PWD/colmap/lib/cmake/mingw-w64.cmake" \
        -DCMAKE_PREFIX_PATH="$PWD/dll"
    cmake --build dll_game
    contains "$(x86_64-w64-mingw32-objdump -p dll_game/game.exe)" libcolmap.dll
    plays_turn wine dll_game/game.exe
}

@test "the DLL gives the golden hashes, on two threads" {
    build_programs shared dll
    cp dll/bin/libcolmap.dll shared
    transcribe 2 wine shared/transcribe.exe
    is_golden
}

@test "a DLL takes a game's allocator by COLMAP_ALLOCATOR" {
    equal "$(printed shared/namesakes.exe)" "$PLAIN"
    cp "$ROOT/tests/cmake/counting_allocator.c" my_allocator.c
    run_examples allocator
    cp build/libcolmap.dll shared
    equal "$(printed shared/namesakes.exe)" "$COUNTED"
}
