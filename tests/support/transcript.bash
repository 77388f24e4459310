# Runs the examples in the README and the manual.
#
# A transcript is a shell session: "$ " starts a command, "> " continues it, and the lines up to
# the next command are all that it prints, on stdout and stderr. A line "..." stands for any lines.

# Both print the blocks of a file that begin with a command.
markdown_transcript() {
    blocks '^```console$' '^```$' <"$1"
}

manual_transcript() {
    blocks '^[.]EX' '^[.]EE' <"$1" | unescape_roff
}

# marked_blocks MARK PAGE: the examples that follow a roff comment of that one word.
marked_blocks() {
    sed -n "/^[.].\" $1\$/,/^[.]EE/p" "$2" | unescape_roff
}

unescape_roff() {
    sed -E '
        /^\./d
        s/\\(\\|e|\(rs)/\x01/g
        s/\\f[BIRP]|\\&//g
        s/\\-/-/g; s/\\[ ~]/ /g
        s/\\\(aq/'\''/g; s/\\\(dq/"/g; s/\\\(ga/`/g; s/\\\(ha/^/g; s/\\\(ti/~/g
        s/\x01/\\/g'
}

blocks() {
    awk -v start="$1" -v stop="$2" '
        $0 ~ stop  { inside = 0 }
        inside     { if (++line == 1) wanted = /^\$ /; if (wanted) print }
        $0 ~ start { inside = 1; line = 0 }'
}

# lines_match EXPECTED_FILE ACTUAL_FILE
lines_match() {
    local want got w=0 g=0 resume_w=-1 resume_g=0
    mapfile -t want <"$1"
    mapfile -t got <"$2"
    while ((g < ${#got[@]})); do
        if [[ ${want[w]-} == ... ]]; then
            resume_w=$((++w)) resume_g=$g
        elif ((w < ${#want[@]})) && [[ ${want[w]} == "${got[g]}" ]]; then
            w=$((w + 1)) g=$((g + 1))
        elif ((resume_w >= 0)); then
            w=$resume_w g=$((++resume_g))
        else
            return 1
        fi
    done
    while [[ ${want[w]-} == ... ]]; do w=$((w + 1)); done
    ((w == ${#want[@]}))
}

# Writes N.command and N.expected into a folder, for each command on stdin.
split_transcript() {
    local line number=1000 in_command=false
    while IFS= read -r line; do
        if [[ $line == '$ '* ]]; then
            number=$((number + 1)) in_command=true
            printf '%s\n' "${line:2}" >"$1/$number.command"
            : >"$1/$number.expected"
        elif $in_command && [[ $line == '> '* || $line == '>' ]]; then
            printf '%s\n' "${line:2}" >>"$1/$number.command"
        else
            in_command=false
            printf '%s\n' "$line" >>"$1/$number.expected"
        fi
    done
}

# replay NAME: runs the transcript on stdin in one shell, in a copy of examples/.
replay() {
    local folder command step wrong=0
    folder=$(mktemp -d "$BATS_TEST_TMPDIR/XXXXXX")
    cp -R "$EXAMPLES" "$folder/work"
    split_transcript "$folder"
    [[ -e $folder/1001.command ]] || return 0
    for command in "$folder"/*.command; do
        printf 'source %q >%q 2>&1\n' "$command" "${command%.*}.actual"
    done >"$folder/session"
    (cd "$folder/work" && env -u MAKEFLAGS -u MAKELEVEL bash ../session </dev/null) || true
    for command in "$folder"/*.command; do
        step=${command%.*}
        [[ -e $step.actual ]] && lines_match "$step.expected" "$step.actual" && continue
        printf '%s: $ %s\n' "$1" "$(<"$command")"
        diff -u --label documented --label printed "$step.expected" "$step.actual" || true
        wrong=1
    done
    return "$wrong"
}
