# shellcheck shell=bash
# Ten times the usual number of things, against the usual number ten times over.

# each COUNT TEXT: a line for each of COUNT places, with its number for N, and its column for X and Z.
each() {
    awk -v count="$1" -v text="$2" 'BEGIN {
        for (n = 0; n < count; n++) {
            line = text
            gsub(/N/, n, line); gsub(/X/, n % 100 * 2, line); gsub(/Z/, int(n / 100) * 2, line)
            print line
        }
    }'
}

# Makes a folder named for the count, whose map has four columns for each place.
prepare() (
    mkdir "$1" && cd "$1" || exit
    cm-gen --flat 1 --size "200x$(($1 / 50))" -o land.cmap
    {
        each "$1" '- {kind: set_zone, name: zN, region: [X,Z,2,1], cost: 2}'
        each "$1" '- {kind: set_spawn, label: sN, at: [X,Z]}'
        each "$1" '- {kind: set_aperture, name: aN, region: [X,Z,1,1], closed: false}'
        each "$1" '- {kind: place_unit, unit: uN, at: [X,Z], team: red}'
        each "$1" '- {kind: field_event, after: 1N, commits: {kind: apply_status, unit: uN, status: a}}'
    } >commits.yaml
    cm-commit -m land.cmap commits.yaml -o full.cmap --log full.log
    cm-dump full.cmap -o full.yaml
    each $((5 * $1)) '{"kind":"undo"}' >undo.jsonl
    echo '{boxes: {region: [0,0,1,1], type: brick, shape: FULL}, tokens: {label: a, at: [1,0]}}' >post.yaml
    { echo 'templates:' && each "$1" '- {file: post.yaml, at: [X,Z]}'; } >posts.yaml
    each "$1" '- {from: uN, to: "1,Z", sight: clear}' >expect.yaml
)

# tenfold WORK COMMAND_LINE
tenfold() {
    race "$1: 10,000, ten of 1,000" "(cd 10000 && $2)" \
        "(cd 1000 && for _ in {1..10}; do $2 || exit; done)" 1.5
}

prepare 1000
prepare 10000
tenfold 'adding records' 'cm-commit -m land.cmap commits.yaml'
tenfold 'undoing from a log' 'cm-commit -m full.cmap --log full.log --check undo.jsonl'
tenfold 'timed events' "cm-commit -m full.cmap -e '{kind: wait, ticks: 1000000}'"
tenfold 'a dump and back' 'cm-dump full.cmap -f yaml | cm-gen -'
tenfold 'included templates' 'cm-stamp -m land.cmap posts.yaml'
tenfold 'lints and expectations' 'cm-check full.cmap --assert expect.yaml'
tenfold 'a plan and a picture' '{ cm-dump full.cmap && cm-render full.cmap --scale 4; }'
