#!/usr/bin/env bats
# The games of colmap(3) and examples/embed, built against an install.

load helpers
load support/install
load support/transcript

embed_make() {
    env -u MAKEFLAGS -u MAKELEVEL make -s -C "$INSTALLED/share/colmap/examples/embed" \
        OUT="$BATS_FILE_TMPDIR" CFLAGS="${CFLAGS-} -Wall -Wextra -Werror" "$@"
}

setup_file() {
    install_for_file
    export LD_LIBRARY_PATH=$INSTALLED/lib ARENA=$BATS_FILE_TMPDIR/arena.cmap
    embed_make
}

triangles() {
    cm-mesh "$1" --format obj | grep -c '^f '
}

@test "the pieces of colmap(3) make a game, which prints what the page shows" {
    page=$ROOT/man/colmap.3
    # The other two are the first program and its output, which install.bats tries.
    equal "$(grep -c '^[.]EX' "$page")" "$(($(grep -cE '^[.]." game[.](c|out)$' "$page") + 2))"
    marked_blocks game.c "$page" >pieces.c
    eval "${CC:-cc} ${CFLAGS-} -std=c99 -Wall -Wextra -Wpedantic -Werror -pthread -include colmap.h" \
        "-o game pieces.c $(pkg-config --cflags --libs colmap)"
    ./game >printed
    marked_blocks game.out "$page" | diff - printed
}

@test "the game plays its turn" {
    # Within 2 m on the flat are the start, 8 neighbours and 4 columns two steps off. A blast of 2 m
    # round 11,5 reaches the guard 1.5 m away, and doubled it takes all of the brick's integrity.
    embed_make play >played
    diff - <(grep -v '^chunk' played) <<END
scout can reach 13 places
scout to 20,5: INSUFFICIENT_MOVEMENT
scout to 6,5: VALID
guard has HEAVY cover from scout
guard loses 80 hp
guard has NONE cover from scout
guard has HEAVY cover from scout
the hash is $(cm-commit -m "$ARENA" -e '{kind: move_unit, unit: scout, to: "6,5", allowance: 6m}' | cm-dump --hash)
END
}

@test "it meshes only the chunk whose terrain changed, into the triangles of cm-mesh" {
    printf 'move scout 3,5\nblast 11,5\nundo\n' | "$BATS_FILE_TMPDIR/game" "$ARENA" | grep ^chunk >meshed
    equal "$(cut -d' ' -f2 meshed | xargs)" "0,0 1,0 0,0 0,0"
    read -r west east blasted undone < <(cut -d' ' -f4 meshed | xargs)
    cm-commit -m "$ARENA" -o after.cmap \
        -e '{kind: apply_damage, at: "11,5", radius: 2, amount: 80, element: blast}'
    equal "$((west + east))" "$(triangles "$ARENA")"
    equal "$((blasted + east))" "$(triangles after.cmap)"
    equal "$undone" "$west"
}

@test "it goes on after an order that fails" {
    printf '%s\n' undo 'range nobody 2m' 'blast 99,0' '' dance 'move scout 3,5' >orders
    "$BATS_FILE_TMPDIR/game" "$ARENA" <orders >played
    contains "$(<played)" "nothing to undo"
    contains "$(<played)" "scout to 3,5: VALID"
}

@test "a damaged map is refused in the library's words" {
    head -c 100 "$ARENA" >torn.cmap
    fails 2 "game: " "$BATS_FILE_TMPDIR/game" torn.cmap
}

@test "a game's allocator is used even if the library was linked with -Bsymbolic-functions" {
    cp -a "$BUILD/obj" "$BUILD/made" .
    local version
    version=$(pkg-config --modversion colmap)
    project_make BUILD="$PWD" LDFLAGS=-Wl,-Bsymbolic-functions "$PWD/lib/libcolmap.so.$version"
    objdump -R lib/libcolmap.so >relocations
    equal "$(grep -oE '\bcm_[a-z_]+' relocations | sort -u | xargs)" "cm_calloc cm_free cm_malloc cm_realloc"
}
