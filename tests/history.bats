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

@test "the golden log replays, is written again alike, and undoes" {
    cp "$ROOT/tests/golden/version1.log" log
    cm-commit -m first -o map log --log again
    cmp again log
    equal "$(labels)" gate
    play "$UNDO" "$UNDO" "$UNDO"
    is_after
}

@test "a log for another map, a changed one and a later one are each named" {
    play "$A" "$B"
    cp log before
    cm-commit -m first -o other -e '{kind: set_rules, spans: false}'
    fails 2 "commit 1: set_layer does not replay: it was logged on another map" cm-commit -m other log
    fails 2 "log is the log of another map" cm-commit -m other --log log -e "$B"
    fails 2 "log is the log of another map" cm-commit -m first --log log -e "$B"
    cmp log before
    sed 's/sand/dirt/' before >log
    fails 2 "commit 2: retype_layer does not replay: its result differs" cm-commit -m first --keep-going log
    sed 's/stone/dirt/' before >log
    fails 2 "log:4: the log is damaged: its 'inverse'" play "$UNDO"
    sed 's/"colmap_log":1/"colmap_log":2/' before >log
    fails 2 "a log of version 2" cm-commit -m first log
    fails 2 "a log of version 2" play "$B"
    printf 'notes' >log
    fails 2 "log is not a log" play "$B"
    equal "$(cat log)" notes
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
        play "$(spawn b)" 2>>said
        is_after "$A" "$(spawn b)"
    done
    contains "$(cat said)" "log:6: the last line is torn"
    contains "$(cat said)" "log:5: a run stopped before it saved the map; leaving out its 1 commit"
    head -c $((end + 9)) whole >log && cp new map
    fails 2 "log:8: the log's last line is torn; --until 3 replays" cm-commit -m first log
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
    sed 's/stone/stoat/g' log >damaged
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
    equal "${lines[0]}" '{"commit":1,"effect":"changed","region":[0,0,1,1]}'
    equal "${lines[1]}" '{"commit":1,"effect":"changed","region":[1,1,2,2]}'
    contains "${lines[2]}" '{"commit":2,"effect":"refused","detail":"-e:1:1: commit 2: remove_layer'
    equal ${#lines[@]} 3
    fails 2 "cannot share stdout" cm-commit -m map --report - -e "$A"
    fails 2 "would overwrite map" cm-commit -m map --report map -e "$A"
}
