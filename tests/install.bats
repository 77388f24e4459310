#!/usr/bin/env bats
# make install and make uninstall, with awkward characters in the prefix.

load helpers
load support/install

setup_file() {
    install_for_file
}

# build_game COMPILER_FLAGS: pkg-config quotes its answer for a shell to read.
build_game() {
    cat >game.c <<'EOF'
#include <colmap.h>

int main(void)
{
    cm_map *map;
    if (cm_map_read(cm_file_source(stdin), &map, NULL) != CM_OK)
        return 1;
    printf("%d\n", (int)cm_map_header(map)->width);
    cm_map_free(map);
    return 0;
}
EOF
    eval "${CC:-cc} ${CFLAGS-} -std=c99 -Wall -Wextra -Wpedantic -Werror -o game game.c $1"
}

@test "the main pipeline runs from an install, with nothing else in the environment" {
    cp "$INSTALLED/share/colmap/examples/building.yaml" .
    env -i PATH="$INSTALLED/bin" "$BASH" -o pipefail -c 'cm-gen | cm-stamp building.yaml | cm-dump' >seen
    contains "$(<seen)" brick
    cm-gen | cm-stamp building.yaml | cm-dump | cmp - seen
}

@test "the campaign builds and tests from an install, and writes nothing there" {
    env -i PATH="$INSTALLED/bin:/usr/local/bin:/usr/bin:/bin" \
        make -s -j2 -C "$INSTALLED/share/colmap/examples/campaign" OUT="$PWD/out"
    contains "$(<out/hamlet.play.tap)" 'ok 3 '
    [ ! -e "$INSTALLED/share/colmap/examples/campaign/out" ]
}

@test "every tool, page and example is installed, and anyone may read it" {
    for tool in "$ROOT"/tools/cm-*.c; do
        [ -x "$INSTALLED/bin/$(basename "$tool" .c)" ]
    done
    for page in "$ROOT"/man/*; do
        cmp "$page" "$INSTALLED/share/man/man${page##*.}/${page##*/}"
    done
    diff -r -x out -x __pycache__ "$EXAMPLES" "$INSTALLED/share/colmap/examples"
    equal "$(find "$INSTALLED" ! -perm -004)" ""
}

@test "a program links the shared library through pkg-config, by its soname" {
    build_game "$(pkg-config --cflags --libs colmap)"
    contains "$(readelf --dynamic game)" "[libcolmap.so.0]"
    equal "$(cm-gen --size 7x3 | LD_LIBRARY_PATH=$INSTALLED/lib ./game)" 7
}

@test "the example in colmap(3) builds, and prints what the page says" {
    sed -n '/^#include <colmap.h>/,/^\.EE/ { /^\.EE/d; s/\\-/-/g; s/\\e/\\/g; p; }' "$ROOT/man/colmap.3" >crate.c
    eval "${CC:-cc} ${CFLAGS-} -Wall -Wextra -Werror -o crate crate.c $(pkg-config --cflags --libs colmap)"
    equal "$(cm-gen --flat 1 | LD_LIBRARY_PATH=$INSTALLED/lib ./crate)" \
        "$(sed -n '/^it prints:/,/^\.EE/p' "$ROOT/man/colmap.3" | sed '1d; /^\./d')"
}

@test "the header compiles cleanly as C11 and as C++, and links from both" {
    build_game "-std=c11 -Wconversion $(pkg-config --cflags --libs colmap)"
    for standard in c++11 c++20; do
        eval "${CXX:-c++} ${CFLAGS-} -std=$standard -Wall -Wextra -Wpedantic -Werror -x c++ -o game game.c" \
            "$(pkg-config --cflags --libs colmap)"
        equal "$(cm-gen --size 7x3 | LD_LIBRARY_PATH=$INSTALLED/lib ./game)" 7
    done
}

@test "a program links statically through pkg-config" {
    if sanitized; then skip "AddressSanitizer cannot be linked statically"; fi
    build_game "-static $(pkg-config --static --cflags --libs colmap)"
    equal "$(cm-gen --size 7x3 | ./game)" 7
}

@test "pkg-config and the tools agree on the version" {
    equal "$(cm-gen --version)" "cm-gen (colmap) $(pkg-config --modversion colmap)"
}

@test "both libraries export the header's functions and nothing else" {
    "${CC:-cc}" -E -P "$INSTALLED/include/colmap.h" | grep -v '^typedef' |
        grep -oE '\bcm_[a-z0-9_]+\(' | tr -d '(' | sort -u >declared
    grep -qx cm_map_load declared
    nm --defined-only --dynamic "$INSTALLED/lib/libcolmap.so" >shared
    nm --defined-only --extern-only "$INSTALLED/lib/libcolmap.a" >static
    for library in shared static; do
        awk 'NF == 3 { print $3 }' "$library" | sort | diff declared -
    done
}

@test "DESTDIR stages an install, and uninstall removes it and nothing else" {
    project_make install DESTDIR="$PWD/the stage" PREFIX=/opt/colmap
    grep -qx prefix=/opt/colmap "the stage/opt/colmap/lib/pkgconfig/colmap.pc"
    touch "the stage/opt/colmap/bin/cm-mine"
    project_make uninstall DESTDIR="$PWD/the stage" PREFIX=/opt/colmap
    equal "$(find "the stage" ! -type d)" "the stage/opt/colmap/bin/cm-mine"
    [ ! -e "the stage/opt/colmap/share/colmap" ]
}

@test "a prefix may start with a ~ that the shell left alone" {
    HOME=$PWD project_make install PREFIX=\~/local
    [ -x local/bin/cm-gen ]
}
