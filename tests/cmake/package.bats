#!/usr/bin/env bats
# find_package, after CMake's install with libyaml and zlib bundled, and after make's.

load ../helpers
load ../support/cmake
load ../support/install

setup_file() {
    start_work
    cp -R "$SOURCES/libyaml.tar.gz" "$SOURCES/zlib" .
    # The example keeps these settings, which spare the optimiser's time.
    cmake -S colmap/lib -B build -DCMAKE_BUILD_TYPE=None \
        -DCOLMAP_LIBYAML_SOURCE=libyaml.tar.gz -DCOLMAP_ZLIB_SOURCE=zlib
    run_examples install
}

# finds PREFIX VERSION...
finds() {
    mkdir -p asking
    rm -rf asking/build
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(asking NONE)' \
        "find_package(colmap ${*:2} REQUIRED PATHS \"$PWD/$1\" NO_DEFAULT_PATH)" >asking/CMakeLists.txt
    cmake -S asking -B asking/build
}

@test "the game plays its turn, and needs neither libyaml nor zlib" {
    plays_turn game/game
    equal "$(readelf --dynamic game/game | grep -E 'lib(yaml|z|colmap)\.')" ""
}

@test "the install has one header, and the notices" {
    equal "$(ls prefix/include)" colmap.h
    has_notices prefix
}

@test "no name is outside cm_, even of libyaml's or zlib's" {
    defined nm prefix/lib*/libcolmap.a | grep -v ^cm__ | are_the_public_names
}

@test "no renaming has reached a string, such as a key that is named after a member" {
    strip -o stripped game/game
    grep -q 'unknown key' stripped
    equal "$(strings stripped | grep cm__)" ""
}

@test "libyaml's memory comes from cm_malloc" {
    nm -A --undefined-only prefix/lib*/libcolmap.a | grep -F :api.c >used
    grep -qw cm_malloc used
    equal "$(grep -wE 'malloc|calloc|realloc|free|strdup' used)" ""
}

@test "a shared library's install may be moved" {
    rebuild build -DBUILD_SHARED_LIBS=ON
    cmake --install build --prefix "$PWD/first"
    mv first moved
    cmake -S colmap/examples/embed -B shared -DCMAKE_PREFIX_PATH="$PWD/moved"
    cmake --build shared
    contains "$(readelf --dynamic shared/game)" "[libcolmap.so.0]"
    plays_turn shared/game
    defined nm --dynamic moved/lib*/libcolmap.so | are_the_public_names
}

@test "make install has a package too" {
    project_make install PREFIX="$PWD/made"
    cmake -S made/share/colmap/examples/embed -B from_make -DCMAKE_PREFIX_PATH="$PWD/made"
    cmake --build from_make
    plays_turn from_make/game
}

@test "both packages serve for their own version and those before, and no later one" {
    version=$(cm-gen --version)
    for prefix in moved made; do
        finds $prefix
        finds $prefix 0.1
        finds $prefix "${version##* }" EXACT
        run -1 finds $prefix 0.99
        run -1 finds $prefix 1.0
    done
}

@test "COLMAP_BUNDLE passes over the system's libraries" {
    run -0 cmake -S colmap/lib -B chosen
    contains "$output" "colmap links ZLIB::ZLIB"
    run -0 cmake chosen -DCOLMAP_BUNDLE=ON -DFETCHCONTENT_FULLY_DISCONNECTED=ON \
        -DFETCHCONTENT_SOURCE_DIR_COLMAP_{LIBYAML="$SOURCES/libyaml",ZLIB="$SOURCES/zlib"}
    equal "$(grep -c 'colmap bundles .* from https:' <<<"$output")" 2
    [ -s chosen/notices/zlib.txt ]
}

@test "a source that is missing, is something else or has been altered is refused" {
    run -1 cmake -S colmap/lib -B refused -DCOLMAP_LIBYAML_SOURCE=nowhere
    contains "$output" "COLMAP_LIBYAML_SOURCE names"
    run -1 cmake refused -DCOLMAP_LIBYAML_SOURCE="$PWD/colmap"
    contains "$(xargs -d '\n' <<<"$output" | tr -s ' ')" "is not libyaml's source"
    tar -czf altered.tar.gz -C "$SOURCES" libyaml
    run -1 cmake refused -DCOLMAP_LIBYAML_SOURCE="$PWD/altered.tar.gz"
    contains "$output" "does not match expected value"
}
