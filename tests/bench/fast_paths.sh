# shellcheck shell=bash
# What each fast path gains, against a library that is built here with the switch set to skip it.

# build NAME SKIPPED: the program ./NAME. Only the folders that it can differ in are built again.
build() {
    rm -rf build/lib build/obj/lib/{knowledge,route,sight}
    MAKEFLAGS='' make -sC "$ROOT" -j "$(nproc)" BUILD="$PWD/build" CPPFLAGS="-DCM_SKIP_FAST_PATHS=$2" \
        "$PWD/build/lib/libcolmap.a" >&2
    "${CC:-cc}" -O2 -I"$ROOT/lib/include" -o "$1" "$ROOT"/tests/{peers/play_turns,support/{town,random,text_commits}}.c \
        build/lib/libcolmap.a -lyaml -lz -lm -pthread
}

# compare PATH WORK [still]: the best of five runs each, whose answers must be the same.
compare() {
    for _ in {1..5}; do
        ./with "${@:2}" >&3
        ./without "${@:2}" >&4
    done 3>with.txt 4>without.txt
    [[ $(cut -d' ' -f2 with.txt without.txt | sort -u | wc -l) == 1 ]]
    row "$2, ${3:-in play} : no $1" "$(sort -g with.txt | awk 'NR == 1 { print $1 }')" \
        "$(sort -g without.txt | awk 'NR == 1 { print $1 }')" ms -
}

build with 0
for pair in STANCE_CACHE:routes OPEN_LIST:routes LANDMARKS:routes SUBGOAL_GRAPH:grid \
    RAY_BROAD_PHASE:rays RAY_NARROW_PHASE:rays RAY_PACKETS:looks FOV_SWEEP:fields SHAFTS:threats \
    MEDIA_RUNS:fog_rays FOG_BANKS:fog_fields SAMPLE_CACHE:knowledge BOX_SHADOWS:knowledge; do
    build without "FAST_${pair%:*}"
    cmp -s with without && { echo "fast_paths: $pair skips nothing" >&2 && exit 1; }
    compare "${pair%:*}" "${pair#*:}"
    [[ $pair == *:knowledge ]] || compare "${pair%:*}" "${pair#*:}" still
done
