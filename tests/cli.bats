#!/usr/bin/env bats
# What all the tools share.

load helpers

setup() {
    common_setup
    cm-gen -o land.cmap
    cp "$EXAMPLES/building.yaml" .
    : >nothing.jsonl
    printf -- '- {from: "0,0", to: "1,1", route: yes}\n%.0s' {1..99} >expect.yaml
    printf 'type octile\nheight 32\nwidth 32\nmap\n' >grid.map
    printf '................................\n%.0s' {1..32} >>grid.map
}

# for_each FUNCTION [OPTION]: calls it with a working command line for each tool that has OPTION.
for_each() {
    local source tool
    for source in "$ROOT"/tools/cm-*.c; do
        tool=$(basename "$source" .c)
        [[ $("$tool" --help) == *" ${2:---help} "* ]] || continue
        echo "checking $tool"
        case $tool in
        cm-stamp) "$1" "$tool" building.yaml ;;
        cm-aim) "$1" "$tool" --to 9,9 --sphere 99 ;;
        cm-check) "$1" "$tool" --assert expect.yaml ;;
        cm-commit) "$1" "$tool" nothing.jsonl ;;
        cm-diff) "$1" "$tool" land.cmap "${CHANGED:-land.cmap}" ;;
        cm-dump) "$1" "$tool" --format map ;;
        cm-export) "$1" "$tool" --format uvtt --scale 8 ;;
        cm-import) "$1" "$tool" grid.map --lossy ;;
        cm-los) "$1" "$tool" --from 0,0:-1 --fov ;;
        cm-path) "$1" "$tool" --from 0,0:-1 --range ;;
        *) "$1" "$tool" ;;
        esac
    done
}

# Gives cm-diff something to write.
with_a_difference() {
    cm-gen --seed 2 -o changed.cmap
    CHANGED=changed.cmap
}

no_drafts() {
    equal "$(find . -name '.colmap-*')" ""
}

@test "--help fits a screen and ends with an example" {
    check() {
        "$1" --help >help.txt
        contains "$(head -n 1 help.txt)" "Usage: $1"
        contains "$(tail -n 1 help.txt)" "$1"
        contains "$(tail -n 4 help.txt)" Example
        equal "$(awk 'length > 80 || NR > 24' help.txt)" ""
        "$1" -h | cmp - help.txt
    }
    for_each check
}

@test "--version names the tool and the release" {
    check() {
        [[ $("$1" --version) =~ ^$1\ \(colmap\)\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
    }
    for_each check
}

@test "unknown, shortened, repeated and incomplete options are refused" {
    check() {
        fails 2 "$1: unknown option '--zebra' (see $1 --help)" "$@" --zebra
        fails 2 "unknown option '-Z'" "$@" -Z
        fails 2 "unknown option '--outp' (did you mean '--output'?)" "$@" --outp=a
        fails 2 "--output was given twice" "$@" -o a --output b
        fails 2 "--output needs a value" "$@" -o
        fails 2 "--output needs a value" "$@" --output=
        fails 2 "--version takes no value" "$@" --version=1
    }
    for_each check
}

@test "numbers in options are read whole, and within their range" {
    for seed in 1x 1.5 -1 4294967296 99999999999999999999; do
        fails 2 "--seed: expected a whole number from 0 to 4294967295" cm-gen --seed "$seed"
    done
    for size in 8 8x 8x8x8 x8 4294967304x8; do
        fails 2 "--size: expected WxH" cm-gen --size "$size"
    done
    for top in nan inf 1,5 0x1 1e999; do
        fails 2 "--flat: expected a number" cm-gen --flat "$top"
    done
    cmp <(cm-gen --size 8X4 --seed 010) <(cm-gen --size=8x4 --seed=10)
}

@test "a map may come from stdin, -m or gzip" {
    gzip <land.cmap >land.cmap.gz
    check() {
        "$@" <land.cmap >expected
        "$@" -m land.cmap | cmp - expected
        "$@" --map - <land.cmap | cmp - expected
        "$@" -m land.cmap.gz | cmp - expected
    }
    for_each check --map
}

@test "a map may be an operand, but only one" {
    cp land.cmap ./--odd
    cm-dump --format map -- --odd | cmp - land.cmap
    POSIXLY_CORRECT=1 cm-dump land.cmap --format map | cmp - land.cmap
    fails 2 "'b' is a second" cm-dump a b
    fails 2 "'b' is a second" cm-dump -m a b
}

@test "input that is empty, missing or damaged is named" {
    head -c 100 land.cmap >cut.cmap
    check() {
        fails 2 "stdin is empty: did the command upstream" "$@" </dev/null
        fails 2 "cannot read absent.cmap: No such file" "$@" -m absent.cmap
        fails 2 "cannot read .: Is a directory" "$@" -m .
        fails 2 "$1: cut.cmap: " "$@" -m cut.cmap
    }
    for_each check --map
}

@test "a name cannot send control codes to the terminal" {
    fails 2 'cannot read é\x1b[2J\x0a\xff\xc2\x9b:' cm-dump $'é\e[2J\n\xff\xc2\x9b'
}

@test "a map is not written to a terminal" {
    check() {
        run -2 on_terminal "$* <land.cmap"
        contains "$output" "pipe it to cm-dump"
    }
    for_each check --schema
    run -2 on_terminal "cm-gen -o /dev/stderr >/dev/null"
    contains "$output" "pipe it to cm-dump"
}

@test "a map is not awaited from a terminal" {
    check() {
        run -2 on_terminal "$* >out"
        contains "$output" "stdin is a terminal"
    }
    for_each check --map
}

@test "colour appears only on a terminal that wants it" {
    contains "$(TERM=xterm on_terminal "cm-dump land.cmap")" $'\e['
    [[ $(TERM=xterm NO_COLOR=1 on_terminal "cm-dump land.cmap") != *$'\e'* ]]
    [[ $(TERM=dumb on_terminal "cm-dump land.cmap") != *$'\e'* ]]
    [[ $(TERM=xterm cm-dump land.cmap) != *$'\e'* ]]
}

@test "--schema picks the layout" {
    check() {
        equal "$("$@" <land.cmap | od -An -j4 -N1 -tu1 | tr -d ' ')" 2
        equal "$("$@" --schema 1 <land.cmap | od -An -j4 -N1 -tu1 | tr -d ' ')" 1
        fails 2 "--schema: expected 1 or 2, not '3'" "$@" --schema 3 <land.cmap
    }
    for_each check --schema
}

@test "-o writes what stdout would get, compressed if the name ends in .gz" {
    check() {
        "$@" <land.cmap >expected
        equal "$("$@" -o out <land.cmap)" ""
        cmp out expected
        "$@" -o out.gz <land.cmap
        gzip -dc out.gz | cmp - expected
        "$@" -o - <land.cmap | cmp - expected
    }
    for_each check
    no_drafts
}

@test "-o may name the input, unless an answer would replace the map" {
    check() {
        cp land.cmap own
        if [[ $1 =~ cm-(aim|check|export|los|mesh|path|render) ]]; then
            fails 2 "would overwrite own" "$@" -m own -o own
            return
        fi
        "$@" -m own -o own
        "$@" -m land.cmap | cmp - own
    }
    for_each check --map
}

@test "-o keeps a file's mode, and gives a new file the umask's" {
    chmod 604 land.cmap
    cm-gen -o land.cmap
    (umask 027 && cm-gen -o new.cmap)
    equal "$(stat -c %a land.cmap new.cmap)" $'604\n640'
}

@test "-o follows links, even to a file that is yet to be made" {
    mkdir maps links
    ln -s ../maps/real.cmap links/first
    ln -s links/first second
    cm-gen --seed 2 -o second
    cm-gen -o second
    [ -L second ]
    [ -L links/first ]
    cmp maps/real.cmap land.cmap
    ln -s loop loop
    fails 2 "cannot write loop: Too many levels" cm-gen -o loop
}

@test "-o writes into a FIFO or an open descriptor" {
    mkfifo pipe
    cm-gen -o pipe &
    cmp pipe land.cmap
    wait $!
    [ -p pipe ]
    { echo before && cm-gen -o /dev/fd/1; } >both
    { echo before && cat land.cmap; } | cmp - both
}

@test "-o says why it cannot write" {
    fails 2 "cannot write absent/out: No such file" cm-gen -o absent/out
    fails 2 "cannot write .: Is a directory" cm-gen -o .
}

@test "bad input leaves the old file" {
    check() {
        echo old >out
        fails 2 "stdin: " "$@" -o out <<<"not a map at all, though long enough for a header"
        equal "$(<out)" old
    }
    for_each check --map
    no_drafts
}

@test "a write that fails halfway leaves the old file" {
    uncounted
    with_a_difference
    cramped() (
        ulimit -f 1 && "$@"
    )
    check() {
        echo old >out
        fails 2 "cannot write out: File too large" cramped "$@" -o out <land.cmap
        equal "$(<out)" old
    }
    for_each check
    no_drafts
}

@test "a signal leaves the old file" {
    cm-gen --size 512x512 -o large.cmap
    echo old >out.gz
    for signal in INT TERM HUP; do
        env --default-signal cm-dump --format yaml large.cmap -o out.gz &
        until compgen -G '.colmap-*' >/dev/null; do kill -0 $!; done
        kill -s "$signal" $!
        wait $! || ending=$(kill -l $?)
        equal "$ending" "$signal"
        equal "$(<out.gz)" old
        no_drafts
    done
}

@test "a full disk is an error" {
    with_a_difference
    into_full_disk() {
        "$@" >/dev/full
    }
    check() {
        fails 2 "cannot write stdout: No space left" into_full_disk "$@" <land.cmap
        fails 2 "cannot write stdout: No space left" into_full_disk "$1" --help
    }
    for_each check
}

@test "a closed pipe ends a tool quietly, even if its parent ignores SIGPIPE" {
    with_a_difference
    mkfifo pipe
    exec {reader}<>pipe
    exec {writer}>pipe {reader}<&-
    check() {
        local code=0
        env --ignore-signal=PIPE "$@" <land.cmap 1>&"$writer" 2>said || code=$?
        equal "$(kill -l "$code")" PIPE
        equal "$(<said)" ""
    }
    for_each check
}

@test "no tool writes over a text that it read, nor text over its map" {
    cm-gen | cm-stamp "$EXAMPLES/building.yaml" -o house
    mkdir kept
    cp "$EXAMPLES/building.yaml" "$EXAMPLES/crypt.uvtt" .
    cm-path house --json >route
    cm-gen --preset town --example >recipe
    echo '{kind: wait}' >moves
    echo '{size: 1}' >walker
    files=(building.yaml crypt.uvtt route recipe moves walker house)
    cp "${files[@]}" kept
    cm-gen -o land
    fails 2 "would overwrite building.yaml" cm-stamp building.yaml -m land --emit -o building.yaml
    fails 2 "would overwrite crypt.uvtt" cm-import crypt.uvtt -o crypt.uvtt
    fails 2 "would overwrite route" cm-dump house --overlay route -o ./route
    fails 2 "would overwrite recipe" cm-gen recipe -o recipe
    fails 2 "would overwrite moves" cm-commit -m house moves -o moves
    fails 2 "would overwrite walker" cm-path house --profile walker -o walker
    fails 2 "would overwrite house" cm-dump house -o house
    for file in "${files[@]}"; do
        cmp "$file" "kept/$file"
    done
}

@test "a map is never written under the name of another format" {
    cm-gen --size 4x4 -o land.cmap
    fails 2 "not a .yaml file" cm-gen -o land.yaml
    fails 2 "not a .png file" cm-collapse land.cmap -o land.PNG
    fails 2 "not a .json file" cm-commit -m land.cmap -e '{kind: wait}' -o land.json.gz
    fails 2 "not a .glb file" cm-stamp "$EXAMPLES/building.yaml" -m land.cmap -o land.glb
    fails 2 "not a .txt file" cm-import "$EXAMPLES/crypt.uvtt" -o land.txt
    equal "$(echo land.*)" land.cmap
}

@test "cm-dump takes its format from the name of -o, unless -f gives it" {
    cm-gen --size 4x4 -o land.cmap
    for pair in yaml:yaml yml:yaml json:json tsv:tsv cmap:map txt:text; do
        cm-dump land.cmap -o "out.${pair%:*}"
        cm-dump land.cmap --format "${pair#*:}" | cmp - "out.${pair%:*}"
    done
    cm-dump land.cmap -f tsv -o forced.json
    cmp forced.json out.tsv
    fails 2 "not as a .cmap file" cm-dump land.cmap --slice 1 -o out.cmap
    fails 2 "not as a .yaml file" cm-dump land.cmap --section z=1 -o out.yaml
    cmp out.cmap land.cmap
}

@test "no output goes under the name of another format" {
    check() {
        for name in out.tmx out.WEBP out.csv.gz out.zst; do
            fails 2 "end the name in" "$@" -o "$name" <land.cmap
        done
    }
    for_each check
    fails 2 "out.cmap would be JSON" cm-stamp building.yaml -m land.cmap --emit -o out.cmap
    fails 2 "out.json would be YAML" cm-gen --example -o out.json
    fails 2 "out.png would be text" cm-dump land.cmap -f yaml -o out.png
    fails 2 "out.tsv would be JSON" cm-commit -m land.cmap --check --report out.tsv nothing.jsonl
    jq --arg image "$(printf 'RIFF1234WEBPVP8 ' | base64)" '.image = $image' "$EXAMPLES/crypt.uvtt" >art.uvtt
    fails 2 "out.png would be a WebP picture; end the name in .webp" \
        cm-import art.uvtt --image-out out.png -o out.cmap
    equal "$(compgen -G 'out*')" ""
    cm-import art.uvtt --image-out out.webp -o out.cmap
}

@test "no answer replaces the map on stdin, or is added to a file that was read" {
    cp land.cmap kept
    check() {
        [[ $1 =~ cm-(check|los|mesh|path|render) ]] || return 0
        cp kept own
        # shellcheck disable=SC2094  # that is the mistake
        fails 2 "-o would overwrite the file on stdin" "$@" -o own <own
        fails 2 "stdout would overwrite own" bash -c '"$@" -m own >>own' - "$@"
        cmp own kept
    }
    for_each check --map
    cp kept own
    ln -s own link
    echo '{size: 1}' >walker
    echo '{from: "0,0", to: "1,1", route: yes, profile: walker}' >expect.yaml
    fails 2 "would overwrite the file on stdin" cm-diff - land.cmap -o link <own
    fails 2 "would overwrite the file on stdin" cm-commit --check --report link nothing.jsonl <own
    fails 2 "would overwrite own" cm-stamp building.yaml -m own --emit -o own
    fails 2 "would overwrite own" cm-dump own --as red -f map -o own
    fails 2 "would overwrite walker" cm-check own --assert expect.yaml -o walker
    cmp own kept
}

@test "a closed stdin, stdout or stderr never becomes a file" {
    local misfit='{kind: remove_layer, region: [0,0,1,1], surface: 99}' closing
    cm-commit -m land.cmap -o land.cmap --log log -e '{kind: wait}'
    cp land.cmap map.before && cp log log.before
    for closing in '2>&-' '>&-' '<&-' '<&- >&- 2>&-' '>&- 2>&-'; do
        run ! bash -c "\"\$@\" $closing" - cm-commit -m land.cmap -o land.cmap --log log --report - -e "$misfit"
        cmp land.cmap map.before
        cmp log log.before
    done
    fails 2 "cannot write stdout: Bad file descriptor" bash -c 'cm-gen >&-'
    fails 2 "cannot write /dev/stdout: Bad file descriptor" bash -c 'cm-gen -o /dev/stdout >&-'
    fails 2 "cannot read stdin: Bad file descriptor" bash -c 'cm-dump <&-'
    # The first free number is the one that the map is opened on.
    fails 2 "cannot write /dev/fd/3: Bad file descriptor" \
        bash -c '"$@" 3>&-' - cm-commit -m land.cmap -o land.cmap --report /dev/fd/3 -e "$misfit"
    cmp land.cmap map.before
}

@test "pipes that do not block, and sockets, are ordinary" {
    cm-gen --size 256x256 | tee expected >large.cmap
    for kind in pipe socket; do
        for name in - /dev/stdout; do
            python3 "$ROOT/tests/support/unblocked.py" "$kind" cm-dump -f map -o "$name" <large.cmap |
                cmp - expected
        done
    done
}

@test "zeros after gzip are padding" {
    { gzip <land.cmap && head -c 300000 /dev/zero; } | cm-dump -f map | cmp - land.cmap
}

@test "-f and -j are --format and --jobs wherever those are" {
    for source in "$ROOT"/tools/cm-*.c; do
        help=$("$(basename "$source" .c)" --help)
        equal "$(grep -E '^ +--(format|jobs) ' <<<"$help")" ""
    done
    cm-gen --size 2x2 -j 2 | cm-mesh -f obj | grep -q '^v '
}

@test "cm-import --depfile names the map, its legend and its tilesets" {
    cp "$EXAMPLES"/tiled/* .
    sed -n '/<tileset/,/<\/tileset>/p' ford.tmx >tiles.tsx
    sed -i '/<tileset/,/<\/tileset>/c <tileset firstgid="1" source="tiles.tsx"/>' ford.tmx
    cm-import ford.tmx --legend legend.yaml -o ford.cmap --depfile ford.d
    equal "$(head -1 ford.d | tr ' ' '\n' | sort | xargs)" "ford.cmap: ford.tmx legend.yaml tiles.tsx"
    grep -qx tiles.tsx: ford.d
    fails 2 "--depfile needs -o" cm-import ford.tmx --depfile ford.d
}

@test "a name of -o that ends in .json or .jsonl is --json, and cm-dump draws no pictures" {
    cm-gen | cm-stamp "$EXAMPLES/building.yaml" -o house
    for tool in cm-path cm-los cm-aim; do
        $tool house --from 1,1 --to 2,2 -o answer.json
        $tool house --from 1,1 --to 2,2 --json | cmp - answer.json
    done
    cm-commit -m house -o house -e '{kind: set_layer, region: [0,0,1,1], layer: {type: snow, shape: FULL, y: 30}}'
    for words in cm-check "cm-collapse --check"; do
        # shellcheck disable=SC2086  # a list of words
        run -1 $words house -o answer.jsonl
        jq -es 'length > 0' answer.jsonl
    done
    fails 2 cm-render cm-dump house -o house.png
}

@test "an option is not taken for the value of the one before" {
    fails 2 "--flat needs a value" cm-gen --flat -o land
    fails 2 "--seed needs a value" cm-gen --seed --empty
}

@test "a team that the map lacks is remarked on" {
    cm-gen --flat 1 | cm-commit -o land -e '{kind: place_unit, unit: a, team: red, at: "1,1"}'
    equal "$(cm-dump land --hash --as Red 2>&1 >/dev/null)" "cm-dump: --as: no token or spawn is of the team 'Red'"
    equal "$(cm-dump land --hash --as red 2>&1 >/dev/null)" ""
}
