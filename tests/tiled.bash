# Writes Tiled maps for the tests, and reads what they become. Tiles are 20 by 10 pixels.

SET='<tileset firstgid="1" name="land" tilecount="9"/>'

# tmx WIDTH HEIGHT BODY [ATTRIBUTES]
tmx() {
    printf '<?xml version="1.0"?>\n<map %s width="%s" height="%s" tilewidth="20" tileheight="10">\n%s\n</map>\n' \
        "${4:-orientation=\"orthogonal\"}" "$1" "$2" "$3"
}

# layer NAME WIDTH HEIGHT CSV [PROPERTY=VALUE...]
layer() {
    echo "<layer name=\"$1\" width=\"$2\" height=\"$3\">$(properties "${@:5}")<data encoding=\"csv\">$4</data></layer>"
}

properties() {
    echo -n '<properties>'
    for pair; do echo -n "<property name=\"${pair%%=*}\" value=\"${pair#*=}\"/>"; done
    echo -n '</properties>'
}

# square DATA_ATTRIBUTES DATA: a map of 2x2.
square() {
    tmx 2 2 "$SET<layer name=\"a\" width=\"2\" height=\"2\"><data $1>$2</data></layer>"
}

# yard OBJECTS [ATTRIBUTES]: a floor of 6x6 with objects.
yard() {
    tmx 6 6 "$SET$(layer floor 6 6 "$(printf '1,%.0s' {1..35})1" top=1)
<objectgroup>$1</objectgroup>" "${2-}"
}

# Each layer of the imported map as "X,Z TYPE BOTTOM TOPS", with a bar between.
layers() {
    cm-import "$@" -o made.cmap 2>said || { cat said >&2 && return 1; }
    cm-dump --format tsv made.cmap | awk -F '\t' '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { printf "%s%s,%s %s %s %s", (NR > 2 ? " | " : ""), $at["x"], $at["z"], $at["type"], $at["bottom_nw"],
            $at["top_nw"] $at["top_ne"] $at["top_se"] $at["top_sw"] }'
}

dumped() {
    cm-import "$@" 2>said | cm-dump --format json | tr -d ' \n"'
}
