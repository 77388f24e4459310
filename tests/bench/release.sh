# shellcheck shell=bash
# A small commit costs about what it did in release 0.1.0, which is built here from git's history.

RELEASE=0c6b3ad

if ! git -C "$ROOT" cat-file -e "$RELEASE" 2>/dev/null; then
    echo "release: skipped, as git's history is not here" >&2
    return
fi
mkdir old
git -C "$ROOT" archive "$RELEASE" | tar -xC old
MAKEFLAGS='' make -sC old -j "$(nproc)" BUILD=build build/lib/libcolmap.a >&2

# link PROGRAM TREE ARCHIVE
link() {
    "${CC:-cc}" -O2 -I"$2/lib/include" -o "$1" "$ROOT/tests/peers/small_commits.c" "$3" -lyaml -lz -lm -pthread
}

link ours "$ROOT" "$(dirname "$(command -v cm-gen)")/../lib/libcolmap.a"
link peer old old/build/lib/libcolmap.a

for logged in '' logged; do
    for _ in {1..7}; do
        ./ours $logged >>"ours.$logged"
        ./peer $logged >>"peer.$logged"
    done
    row "a small ${logged:+$logged }commit : in 0.1.0" "$(sort -g "ours.$logged" | sed -n 4p)" \
        "$(sort -g "peer.$logged" | sed -n 4p)" us 1.25
done
