#!/usr/bin/env bats
# add_subdirectory, in a game whose flags would spoil the library. It has the system's libyaml and zlib.

load ../helpers
load ../support/cmake
load ../support/golden

setup_file() {
    start_work
    cp "$EXAMPLES/embed/game.c" .
    mkdir -p include/base
    echo '#error this is a header of the game' >include/base/base.h
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(game C)
set(CMAKE_C_STANDARD 99)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
include_directories(include)
add_compile_options(-Werror=float-equal -ffp-contract=fast)
$(example subdirectory)
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_C_STANDARD 11)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
include("$ROOT/tests/cmake/programs.cmake")
END
    local flags='-Ofast -flto'
    if grep -qw fma /proc/cpuinfo; then flags+=' -mfma -mfpmath=387'; fi
    cmake -B build -DCMAKE_C_FLAGS="$flags" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    cmake --build build
}

@test "the game plays its turn" {
    plays_turn build/game
}

@test "the hashes are golden" {
    transcribe 2 build/transcribe
    is_golden
}

@test "the game gets the header's folder, and no other, and no flags" {
    command=$(grep '"command".*game\.dir' build/compile_commands.json)
    equal "$(grep -oE 'colmap/[a-z/]*' <<<"$command")" colmap/lib/include
    equal "$(grep -oE -- ' -(D|w|fno-f[ap][sc]|fPIC|fvis|include|msse)' <<<"$command")" ""
    equal "$(grep -E '^CMAKE_(BUILD_TYPE|PROJECT_VERSION):.*=.' build/CMakeCache.txt)" ""
}

@test "the game installs nothing of colmap's" {
    cmake --install build --prefix "$PWD/nothing"
    [ ! -e nothing ]
}

@test "the static library has no name outside cm_, so a game may use them" {
    defined nm build/colmap/lib/libcolmap.a >names
    grep -v ^cm__ names | are_the_public_names
    equal "$(build/namesakes)" "$PLAIN"
}

@test "a game's allocator replaces the static library's" {
    equal "$(build/own_allocator)" "$COUNTED"
}

@test "if asked to, it installs a static library whose package finds libyaml and zlib" {
    rebuild build -DCOLMAP_INSTALL=ON
    cmake --install build --prefix "$PWD/prefix"
    [ ! -e prefix/share ]
    cmake -S colmap/examples/embed -B found -DCMAKE_PREFIX_PATH="$PWD/prefix"
    cmake --build found
    plays_turn found/game
    run -1 cmake found -DCMAKE_DISABLE_FIND_PACKAGE_ZLIB=ON
    contains "$output" "colmap needs ZLIB"
}

@test "the shared library exports the header's functions, and takes a game's allocator" {
    rebuild build -DBUILD_SHARED_LIBS=ON
    contains "$(readelf --dynamic build/own_allocator)" "[libcolmap.so.0]"
    defined nm --dynamic build/colmap/lib/libcolmap.so | are_the_public_names
    equal "$(build/namesakes)" "$PLAIN"
    equal "$(build/own_allocator)" "$COUNTED"
}

@test "without these flags, the x87 is refused" {
    [[ $(uname -m) == x86_64 ]] || skip "this processor has no x87"
    fails 1 "use -msse2" cc -std=c11 -mfpmath=387 -fsyntax-only -Icolmap/lib{,/include} colmap/lib/base/vectors.c
}
