#!/usr/bin/env bash
# Usage: tarball.sh TARBALL JOBS UNCOVERED
# Builds and tests a tarball away from this tree, where no git and no neighbouring folder can help.
# The one run also checks coverage, and then come the suites which that leaves out.
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
tar -xzf "$1" -C "$folder"
for goal in coverage test; do
    only=$([[ $goal == coverage ]] || echo "$3")
    # The package has already tried an optimised build.
    env -i PATH="$PATH" HOME="$HOME" make -s -j"$2" -C "$folder"/colmap-* JOBS="$2" ONLY="$only" CFLAGS=-O0 $goal 2>&1 |
        sed -u 's/^/tarball: /'
done
