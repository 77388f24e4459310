#!/usr/bin/env bats
# FetchContent, in a game that builds libyaml and zlib itself.

load ../helpers
load ../support/cmake

setup_file() {
    start_work
    tar -czf colmap.tar.gz colmap
    rm -r colmap
    cp -R "$EXAMPLES/embed/game.c" "$SOURCES/libyaml" "$SOURCES/zlib" .
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(game C)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
set(BUILD_SHARED_LIBS OFF)
add_subdirectory(libyaml EXCLUDE_FROM_ALL)
file(GLOB files zlib/[acditz]*.c)
add_library(zlibstatic \${files})
target_include_directories(zlibstatic PUBLIC zlib)
set(BUILD_SHARED_LIBS ON)
$(example fetch)
END
    cmake -B build -G 'Unix Makefiles'
    cmake --build build
}

@test "the game plays its turn" {
    plays_turn build/game
}

@test "the library has the game's libyaml and zlib, and does not export them" {
    library=build/_deps/colmap-build/libcolmap.so
    equal "$(nm $library | grep -cE ' t (yaml_parser_parse|inflate)$')" 2
    defined nm --dynamic $library | are_the_public_names
}
