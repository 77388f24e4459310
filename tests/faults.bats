#!/usr/bin/env bats
# No memory, a bad or full disk, or a kill, in every tool: it says so or dies, and the old files stay.
# tests/cli.bats has the same for stdout, and tests/history.bats for logs.

load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    if getconf GNU_LIBC_VERSION; then
        ${CC:-cc} -shared -fPIC -o faults.so "$ROOT/tests/preload/faults.c"
    fi
    cp -r "$EXAMPLES"/{building.yaml,crypt.uvtt,siege,specs,tiled,profiles} .
    cm-gen -o land
    cm-stamp building.yaml -m land -o house.gz
    cm-gen --empty --size 30x14 | cm-commit siege/field.yaml -o field
    cm-commit -m land --no-collapse -o afloat \
        -e '{kind: set_layer, region: [1,1,2,2], layer: {type: stone, bottom: 20, top: 21}}'
    cm-path house.gz --json >route
    cm-path field --unit sapper --range --allowance 2m --json >range
    echo '{from: spawn:0, to: spawn:1, cost: at most 25m}' >expect.yaml
    printf '0,0 5,5\n1,1 9,9\n' >pairs
    printf 'P2 2 2 9 1 2 3 4\n' >hill.pgm
    cm-render land --size 64 -o picture
    jq --arg image "$(base64 -w 0 picture)" '.image = $image' crypt.uvtt >painted.uvtt
    cm-import crypt.uvtt | cm-commit -o crypt -e '{kind: place_unit, unit: ann, at: "1,1", data: {ammo: 3}}'
}

setup() {
    common_setup
    cp -r "$BATS_FILE_TMPDIR"/. .
}

# Each line writes `out`, and perhaps `side`.
runs() {
    cat <<'END'
cm-aim house.gz --arc auto --sphere 3 --amount 20 --units ft --json
cm-check house.gz --assert expect.yaml
cm-collapse afloat --report side
cm-commit -m field siege/siege.yaml --specs specs --report side
cm-commit -m field siege/siege.yaml --inverse side
cm-diff land house.gz
cm-dump house.gz --overlay route
cm-dump field --format yaml --as attackers
cm-export crypt --format uvtt --scale 8
cm-export crypt --format uvtt --image painted.uvtt
cm-export crypt --format tiled
cm-gen --preset battlefield --depfile side
cm-import painted.uvtt --image-out side
cm-import tiled/ford.tmx --legend tiled/legend.yaml
cm-import hill.pgm --height 3
cm-los house.gz --peek
cm-los house.gz --batch pairs
cm-los field --unit sapper --threats range --peek --json
cm-mesh house.gz
cm-mesh house.gz --smooth --region 8,8,8,8
cm-path house.gz --alternatives --profile profiles/scout.yaml
cm-path house.gz --batch pairs
cm-render house.gz --size 64 --overlay route
cm-stamp building.yaml -m land --depfile side
END
}

# for_each_run FUNCTION: calls it with each, once `whole` and $ending show what it gives untroubled.
for_each_run() {
    local words
    while read -ra words -u 5; do
        echo "checking ${words[*]}"
        ending=0
        "${words[@]}" -o out 2>said || ending=$?
        ((ending < 2))
        mv out whole
        "$1" "${words[@]}" -o out
    done 5< <(runs)
}

needs_preload() {
    if sanitized; then skip "a sanitizer must be the first library"; fi
    [[ -e faults.so ]] || skip "this needs glibc"
    uncounted
}

# troubled SETTING... COMMAND...: runs it over an old `out`, and sets $code. False if nothing struck.
troubled() {
    echo old >out
    [[ ! -e struck ]] || rm struck
    code=0
    env --default-signal LD_PRELOAD=./faults.so "$@" 2>said || code=$?
    [[ -e struck ]]
}

no_drafts() {
    equal "$(compgen -G '.colmap-*')" ""
}

@test "every tool has a run here" {
    equal "$(runs | cut -d ' ' -f 1 | uniq)" "$(cd "$ROOT/tools" && basename -s .c cm-*.c)"
}

# The numbers thin out as they rise. TEST_EFFORT=1000 tries them all.
@test "a failed allocation, in any library, is an error or makes no difference" {
    needs_preload
    check() {
        local n
        for ((n = 1; ; n += 1 + n / (6 * ${TEST_EFFORT:-1}))); do
            troubled FAIL_ALLOCATION="$n" "$@" || break
            if ((code == ending)); then
                cmp out whole
            else
                equal "allocation $n: exit $code" "allocation $n: exit 2"
                contains "$(<said)" memory
                equal "$(<out)" old
            fi
        done
        ((n > 1))
        no_drafts
    }
    for_each_run check
}

@test "a kill halfway through any write leaves the old file" {
    needs_preload
    check() {
        local n
        for ((n = 1; ; n *= 2)); do
            troubled SIGNAL_AT_WRITE="$n" SIGNAL="$(kill -l "$signal")" "$@" || break
            equal "$(kill -l "$code")" "$signal"
            equal "$(<out)" old
            [[ $signal == KILL ]] || no_drafts
        done
        ((n > 1))
        cmp out whole
    }
    for signal in TERM KILL; do
        for_each_run check
    done
}

@test "a full disk under any output is an error, and the map is not replaced" {
    check() {
        fails 2 "cannot write /dev/full: No space left" "${@/#out//dev/full}"
        [[ $* == *" side "* ]] || return 0
        echo old >out
        fails 2 "cannot write /dev/full: No space left" "${@/#side//dev/full}"
        equal "$(<out)" old
    }
    for_each_run check
    no_drafts
}

@test "a failed fsync, of a file or its folder, is an error, and the old files are back" {
    needs_preload
    check() {
        local n
        for ((n = 1; ; n++)); do
            rm -f side
            troubled FAIL_FSYNC="$n" "$@" || break
            equal "fsync $n: exit $code, $(<out)" "fsync $n: exit 2, old"
            contains "$(<said)" "Input/output error"
            [[ ! -e side ]]
        done
        ((n > 2))
        no_drafts
    }
    for_each_run check
}

@test "a failed fsync leaves a save and its log as they were" {
    needs_preload
    cm-commit -m land -o land --log log -e '{kind: wait}'
    cp land land.before && cp log log.before
    for ((n = 1; ; n++)); do
        troubled FAIL_FSYNC="$n" cm-commit -m land -o land --log log -e '{kind: wait}' || break
        equal "fsync $n: exit $code" "fsync $n: exit 2"
        cmp land land.before
        cmp log log.before
    done
    equal "$n" 5
}
