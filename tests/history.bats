#!/usr/bin/env bats
# Undo, logs and reports, on 4x3 columns of stone from 0 to 2.

load helpers

A='{kind: set_layer, region: [1,1,2,1], layer: {type: brick, bottom: 2, top: 4}}'
B='{kind: retype_layer, region: [0,0,1,1], type: sand}'
MISFIT='{kind: remove_layer, region: [0,0,1,1], surface: 5}'
UNDO='{kind: undo}'
REDO='{kind: redo}'

setup() {
    common_setup
    cm-gen --size 4x3 --flat 2 -o first
    cp first map
}

# play COMMIT...: one logged run, in place.
play() {
    printf '%s\n' "$@" | cm-commit -m map -o map --log log
}

# is_after COMMIT...: the map is the first one after just these, and the log replays to it.
is_after() {
    printf '%s\n' "$@" | cm-commit -m first | cmp - map
    cm-commit -m first log | cmp - map
}

spawn() {
    echo "{kind: set_spawn, at: '0,0', label: $1}"
}

labels() {
    cm-dump map --format json | grep -o '"label":"[^"]*"' | cut -d '"' -f 4 | sort
}

@test "undo and redo reach across runs" {
    play "$A" "$B"
    play "$UNDO"
    is_after "$A"
    play "$UNDO"
    is_after
    fails 1 "commit 1: undo refused: there is nothing to undo" play "$UNDO"
    play "$REDO"
    is_after "$A"
    play "$REDO" "$UNDO" "$UNDO" "$REDO" "$REDO"
    is_after "$A" "$B"
    play "$UNDO" "$(spawn a)"
    fails 1 "nothing to redo" play "$REDO"
    fails 1 "cannot be part of another commit" play "{kind: batch, commits: [$UNDO]}"
    is_after "$A" "$(spawn a)"
}

@test "replay uses the logged flags" {
    local dig='{kind: remove_layer, region: [0,0,4,3], surface: 0}'
    cm-commit -m map -o map --log log --no-collapse -e "$A" -e "$dig"
    cm-commit -m first log | cmp - map
    run -1 cmp map <(cm-commit -m first -e "$A" -e "$dig")
}

@test "the golden logs replay, are written again alike, and undo" {
    for version in 1 2; do
        cp "$ROOT/tests/golden/version$version.log" log
        cm-commit -m first -o map log --log "again$version"
        cmp "again$version" "$ROOT/tests/golden/version2.log"
        equal "$(labels)" gate
        play "$UNDO" "$UNDO" "$UNDO"
        is_after
    done
}

@test "a log for another map, a damaged one and a later one are each named" {
    play "$A" "$B"
    cp log before
    cm-commit -m first -o other -e '{kind: set_rules, spans: false}'
    fails 2 "commit 1: set_layer does not replay: it was logged on another map" cm-commit -m other log
    fails 2 "log is the log of another map" cm-commit -m other --log log -e "$B"
    fails 2 "log is the log of another map" cm-commit -m first --log log -e "$B"
    cmp log before
    jq -c 'if .commit.type then .commit.type = "dirt" | .result = .inverse else . end' before >log
    fails 2 "commit 2: retype_layer does not replay: its 'result' is damaged" cm-commit -m first --keep-going log
    for packed in '""' '"Q/8="' '"?"'; do
        jq -c "if .inverse then .inverse.packed = $packed else . end" before >log
        fails 2 "log:4: the log is damaged: its 'inverse'" play "$UNDO"
    done
    sed 's/"colmap_log":2/"colmap_log":3/' before >log
    fails 2 "a log of version 3" cm-commit -m first log
    fails 2 "a log of version 3" play "$B"
    printf 'notes' >log
    fails 2 "log is not a log" play "$B"
    equal "$(cat log)" notes
}

# Changing the commit stands in for changing the rules.
@test "where a commit now does something else, or is refused, its recorded result wins" {
    play "$A" "$B" "$UNDO" "$REDO"
    cm-commit -m first log 2>said | cmp - map
    equal "$(<said)" ""
    sed 's/sand/dirt/; s/"bottom":2/"bottom":1/' log >changed
    cm-commit -m first changed --report report 2>said | cmp - map
    contains "$(<said)" "commit 1: set_layer is not accepted under this release's rules: the result"
    contains "$(<said)" "commit 2: retype_layer has another result under this release's rules"
    equal "$(jq -r .effect report | uniq)" changed
}

@test "a log's result and inverse are restores" {
    play "$A"
    jq -c 'select(.commit) | .result + {kind: "restore"}' log | cm-commit -m first | cmp - map
    jq -c 'select(.commit) | .inverse + {kind: "restore"}' log | cm-commit -m map | cmp - first
}

@test "a run whose map went to a pipe strands neither the save nor the piped map" {
    play "$A"
    cm-commit -m map --log log -e "$UNDO" | cm-commit --log log -e "$B" | cat >piped
    cp log previewed
    is_after "$A" 2>said
    contains "$(<said)" "log:5: a run sent its map to a pipe, and did not save it; leaving out its 2 commits"
    play "$(spawn a)"
    is_after "$A" "$(spawn a)"

    cp previewed log && cp piped map
    cm-commit -m map -o map --log log </dev/null
    is_after "$B"
    play "$UNDO" "$(spawn a)"
    is_after "$(spawn a)"
}

@test "a log of piped runs alone replays to the last, and a file on stdout is a save" {
    cm-commit -m first --log log -e "$A" | cat >map
    is_after "$A"
    cp map old
    cm-commit -m old --log log -e "$B" >map
    is_after "$A" "$B"
    fails 2 "another state of this one" cm-commit -m old --log log -e "$B"
}

@test "a log is no more open than its map, and is never plain text under .gz" {
    umask 022
    chmod 640 map
    play "$A"
    equal "$(stat -c %a log)" 640
    chmod 600 map
    play "$B"
    cm-commit -m map --log piped -e "$B" | cat >/dev/null
    cm-commit -m first -o open --log open.log -e "$B"
    equal "$(stat -c %a log piped open.log | xargs)" "600 600 644"
    fails 2 "leave .gz off log.gz" cm-commit -m map --log log.gz -e "$A"
    [[ ! -e log.gz ]]
}

@test "a flood's log is smaller than the map, and undoes within the memory limit" {
    cm-gen --size 128x128 -o first && cp first map
    export COLMAP_MAX_MEMORY=4M
    play '{kind: field_event, event: rise, level: 12}' '{kind: field_event, event: rise, level: 19}'
    (($(wc -c <log) < $(wc -c <first) / 4))
    cm-commit -m first log | cmp - map
    play "$UNDO" "$UNDO"
    is_after
}

@test "a log may outgrow the memory limit, and undo records may not" {
    cm-gen --size 64x64 -o first && cp first map
    export COLMAP_MAX_MEMORY=4M
    wear() {
        yes '{kind: apply_damage, region: [0,0,64,64], surface: 1, amount: 1}' | head -n 60
        yes "$UNDO" | head -n "$1"
    }
    wear 0 | cm-commit -m map -o map --log log
    (($(wc -c <log) > 4 << 20))
    cm-commit -m first log | cmp - map
    wear 2 | cm-commit -m first --check
    fails 2 "its record was dropped to keep within the memory limit" cm-commit -m first <(wear 60)
    yes "$UNDO" | head -n 60 | cm-commit -m map -o map --log log
    is_after
}

@test "a commit whose line could not be read back is not logged" {
    cm-gen --size 64x64 -o map && cp map first
    local erase='{kind: retype_layer, region: [0,0,64,64], type: sand}'
    COLMAP_MAX_MEMORY=700K cm-commit -m map --check -e "$erase"
    COLMAP_MAX_MEMORY=700K fails 2 "its line of the log needs" play "$erase"
    cmp map first
}

@test "a log may have a BOM, CRLF, blank lines and no last newline" {
    play "$A" "$B"
    printf '\xef\xbb\xbf%s' "$(sed 's/$/\r\n/' log | head -c -3)" >saved
    mv saved log
    play "$UNDO"
    is_after "$A"
}

@test "the log grows only when the map is written, and only by what was accepted" {
    fails 1 refused play "$A" "$MISFIT"
    cm-commit -m map --check --log log -e "$A"
    [[ ! -e log ]]
    run -1 cm-commit -m map -o map --log log --keep-going -e "$MISFIT" -e "$A"
    is_after "$A"
    cp log before
    cm-commit -m map --check --log log -e "$UNDO"
    fails 2 "No space left" cm-commit -m map -o /dev/full --log log -e "$B"
    fails 2 "would overwrite log" cm-commit -m map -o log --log log -e "$B"
    fails 2 "would overwrite log" cm-commit -m map --report log --log log -e "$B"
    cmp log before
}

@test "a log that cannot be written leaves both files" {
    uncounted
    play "$A"
    cp log before
    limited() (
        ulimit -f 2
        play "$B" "$UNDO" "$B" "$UNDO" "$B" "$UNDO" "$B" "$UNDO" "$B" "$UNDO" "$B" "$UNDO" "$B"
    )
    fails 2 "cannot write the log log: File too large" limited
    cmp log before
    is_after "$A"
}

@test "a run cut short anywhere in the log loses nothing that was saved" {
    play "$A"
    cp map old
    local start end size
    start=$(wc -c <log)
    play "$B" "$(spawn a)"
    cp log whole && cp map new
    end=$(head -n -1 whole | wc -c)
    for ((size = start; size <= end; size += 13)); do
        head -c "$size" whole >log && cp old map
        cm-commit -m first log 2>>replayed | cmp - old
        play "$(spawn b)" 2>>said
        is_after "$A" "$(spawn b)"
    done
    for remarks in said replayed; do
        contains "$(cat $remarks)" "log:6: the last line is torn"
        contains "$(cat $remarks)" "log:5: a run stopped before it saved the map; leaving out its 1 commit"
    done
    head -n -1 whole >log && cp new map
    cm-commit -m map -o map --log log </dev/null
    cmp log whole
    head -c $((end + 9)) whole >log && cp new map
    is_after "$A" "$B" "$(spawn a)"
    play "$UNDO"
    is_after "$A" "$B"
    head -c $((end - 9)) whole >log && cp new map
    fails 2 "log:7: the last line is torn, and without it" play "$UNDO"
    head -c 20 whole >log && cp first map
    play "$B"
    is_after "$B"
}

@test "killing a run at any moment loses nothing that was acknowledged" {
    uncounted
    cm-gen --size 256x256 -o first && cp first map
    local start=${EPOCHREALTIME/[.,]/} micros span killed=0
    play "$(spawn s0)" && echo s0 >acknowledged
    span=$((${EPOCHREALTIME/[.,]/} - start))
    for i in {1..120}; do
        micros=$((1 + span * (i % 40) / 30))
        if timeout -s KILL "$((micros / 1000000)).$(printf %06d $((micros % 1000000)))" \
            cm-commit -m map -o map --log log -e "$(spawn "s$i")"; then
            echo "s$i" >>acknowledged
        else
            equal $? 137
            killed=$((killed + 1))
        fi
    done 2>said
    play "$(spawn last)"
    ((killed > 0))
    equal "$(sort acknowledged | comm -23 - <(labels))" ""
    cm-commit -m first log | cmp - map
}

@test "runs at once on one save take turns, with a log or without" {
    local pids=() log
    for log in --log=log --keep-going; do
        for i in {1..12}; do
            cm-commit -m map -o map "$log" -e "$(spawn "s${#pids[@]}")" 3>&- &
            pids+=($!)
        done
        for i in "${pids[@]: -12}"; do wait "$i"; done
        equal "$(labels | wc -l)" ${#pids[@]}
        [[ $log == --keep-going ]] || cm-commit -m first log | cmp - map
    done
    fails 2 "another run is changing map" flock map cm-commit -o map -e "$B" <first
}

@test "a log refuses a piped map that another run has since replaced" {
    play "$A"
    fails 2 "another state of this one" cm-commit -o map --log log -e "$B" < <(cat first)
    is_after "$A"
}

@test "a log without its line ends is refused, and left as it is" {
    play "$A"
    tr '\n' '\r' <log >joined
    cp joined log
    fails 2 "log is not a log" play "$B"
    cmp log joined
}

@test "undo blames a damaged inverse on the log, and says when it has no log" {
    play "$A"
    fails 1 "only a log reaches into earlier runs" cm-commit -m map --check -e "$UNDO"
    sed 's/packed/pecked/g' log >damaged
    fails 2 "damaged:3: the log is damaged: line:1:" cm-commit -m map --check --log damaged -e "$UNDO"
}

@test "--inverse and cm-diff lead back" {
    cm-commit -m first -o map --inverse back -e "$A" -e "$B" -e "$(spawn a)"
    cm-commit -m map back | cmp - first
    run -1 cm-diff map first
    equal "$output" "$(cat back)"
}

@test "--report merges changed columns, and lists refusals" {
    run -1 --separate-stderr cm-commit -m map --check --report - -e "{kind: batch, commits: [$A, $B,
        {kind: retype_layer, region: [1,2,2,1], type: ice}]}" -e "$MISFIT"
    equal "${lines[0]}" '{"commit":1,"effect":"changed","region":[0,0,1,1],"detail":"layer","remesh":true}'
    equal "${lines[1]}" '{"commit":1,"effect":"changed","region":[1,1,2,2],"detail":"layer","remesh":true}'
    contains "${lines[2]}" '{"commit":2,"effect":"refused","detail":"-e:1:1: commit 2: remove_layer'
    equal ${#lines[@]} 3
    fails 2 "cannot share stdout" cm-commit -m map --report - -e "$A"
    fails 2 "would overwrite map" cm-commit -m map --report map -e "$A"
}
