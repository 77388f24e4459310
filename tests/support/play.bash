# One map, named map, changed a commit at a time. Its ground is stone from 0 to 1.

# field SIZE [COMMIT...]
field() {
    cm-gen --size "$1" --flat 1 -o map
    (($# == 1)) || play "${@:2}"
}

# play COMMIT...: applies them, and leaves their effects in the file named report.
play() {
    printf -- '- %s\n' "$@" | cm-commit -m map -o map --report report -
}

# layer REGION TYPE BOTTOM TOP
layer() {
    echo "{kind: set_layer, region: [$1], replace: true, layer: {type: $2, bottom: $3, top: $4}}"
}

# unit LABEL PLACE [KEYS]
unit() {
    echo "{kind: place_unit, unit: $1, at: \"$2\", hp: 10, ${3-}}"
}

# door NAME REGION [KEYS]
door() {
    echo "{kind: set_aperture, name: $1, region: [$2], closed: true, ${3-}}"
}

# ask FILTER: jq's answer about the map's dump.
ask() {
    cm-dump map -f json | jq -cr "$1"
}

# token LABEL FILTER
token() {
    ask ".tokens[] | select(.label == \"$1\") | $2"
}

# column X Z: its layers, as "stone 0..1; water 1..2".
column() {
    ask "[.columns[] | select(.x == $1 and .z == $2) | .layers[] | \"\(.type) \(.bottom)..\(.top)\"] | join(\"; \")"
}

# cost ARGUMENT...: of cm-path's route, or else its reason.
cost() {
    cm-path map "$@" 2>/dev/null | awk 'NR == 1 { print $1 == "VALID" ? $2 + 0 : $1 }'
}
