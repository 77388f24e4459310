# shellcheck shell=bash
# Batches from numpy in the town, against the same loops in C: see python_batches.py.

build=$(dirname "$(command -v cm-los)")/..
"$build/tests/peers/write_town" >town.cmap
"$build/python/venv/bin/python" -I "$ROOT/tests/bench/python_batches.py" town.cmap \
    "$build/tests/peers/batches_in_c"
