#!/usr/bin/env bash
# Usage: tarball.sh TARBALL JOBS
# Builds and tests a tarball away from this tree, where no git and no neighbouring folder can help.
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
tar -xzf "$1" -C "$folder"
env -i PATH="$PATH" HOME="$HOME" make -s -j"$2" -C "$folder"/colmap-* JOBS="$2" test 2>&1 |
    sed -u 's/^/tarball: /'
