#!/usr/bin/env bats
# Maps that Tiled saved, from the tests of rs-tiled and pytiled_parser.

load ../helpers

# A legend that gives each tile its own height, and shows how it is flipped.
setup() {
    common_setup
    seq 200 | awk 'BEGIN { print "legend:" }
        { print "  " $1 ": {type: stone, bottom: 0, top: [" $1 ", " $1 ".25, " $1 ".5, " $1 ".75]}" }' >legend.yaml
}

# Each column as "X Z TILE".
tiles_of() {
    cm-import "$1" --legend legend.yaml | cm-dump --format tsv | awk -F '\t' '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { print $at["x"], $at["z"], $at["top_nw"] }'
}

@test "every map is imported, checked, drawn and meshed" {
    count=0
    while read -r file; do
        cm-import "$file" -o map
        cm-check map
        cm-render map -o map.png
        cm-mesh map -o map.glb
        cm-mesh map --smooth -o smooth.glb
        count=$((count + 1))
    done < <(find "$DATA/tiled" "$DATA/tiled-terrain" -name '*.tmx' -o -name map.json)
    ((count > 0))
}

@test "the encodings of one map give the tiles that its CSV lists" {
    folder=$DATA/tiled/rs-tiled
    tr -d '\r' <"$folder/tiled_csv.tmx" | awk -F, '/<\/layer>/ { exit }
        /^[0-9]+,/ { for (i = 1; i <= NF; i++) if ($i + 0) print i - 1, z + 0, $i; z++ }' >listed
    [[ -s listed ]]
    for name in csv base64_external base64_gzip base64_zlib base64_zstandard; do
        tiles_of "$folder/tiled_$name.tmx" | diff - listed
    done
}

@test "the map with an element for each tile gives those tiles" {
    file=$DATA/tiled/rs-tiled/tiled_xml.tmx
    awk -F '"' '/<tile[ \/]/ { if ($2) print n % 100, int(n / 100), $2; n++ }' "$file" >listed
    [[ -s listed ]]
    tiles_of "$file" | diff - listed
}

# The numbers in base64 zlib text. gzip inflates them all before it misses its own trailer.
inflate() {
    { printf '\37\213\10\0\0\0\0\0\0\3' && base64 -d <<<"$1" | tail -c +3; } |
        { gzip -d 2>/dev/null || true; } | od -An -v -tu4 -w4 --endian=little
}

@test "an infinite map's lowest layer has its chunks' tiles, on both sides of 0" {
    cp "$DATA/tiled/rs-tiled/tilesheet.tsx" .
    tr -d '\r' <"$DATA/tiled/rs-tiled/tiled_base64_zlib_infinite.tmx" |
        sed '/<\/layer>/ { s|$|</map>|; q }' >lowest.tmx
    awk -F '"' '/<chunk / { x = $2; z = $4; getline; print x, z, $0 }' lowest.tmx |
        while read -r x z text; do
            inflate "$text" | awk -v x="$x" -v z="$z" '$1 { print x + (NR - 1) % 32, z + int((NR - 1) / 32), $1 }'
        done | sort -n -k 2,2 -k 1,1 >listed
    read -r west north _ <listed
    ((west < 0))
    tiles_of lowest.tmx | awk -v x="$west" -v z="$north" '{ print $1 + x, $2 + z, $3 }' | diff - listed
}

@test "the JSON maps give 1 to 48 in rows of eight, whole, compressed or in chunks" {
    seq 0 47 | awk '{ print $1 % 8, int($1 / 8), $1 + 1 }' >listed
    for name in all_layer_types b64_zlib infinite_map; do
        tiles_of "$DATA/tiled/pytiled-json/$name/map.json" | diff - listed
    done
}

# Each tile of the desert that is all of one terrain, as "X Z TERRAIN".
desert_terrains() {
    awk -F '"' '/<wangcolor / { name[++n] = $2 }
        /<wangtile / { split($4, at, ","); if (at[2] == at[4] && at[2] == at[6] && at[2] == at[8]) print $2 + 1, name[at[2]] }' \
        "$DATA/tiled-terrain/desert.tsx" >whole
    inflate "$(tr -d '\r' <"$DATA/tiled-terrain/desert.tmx" | sed -n '/<data /{ n; s/ //g; p }')" |
        awk 'NR == FNR { name[$1] = $2; next } $1 in name { print (FNR - 1) % 40, int((FNR - 1) / 40), name[$1] }' whole -
}

# Each terrain of the desert with each material that it became.
desert_materials() {
    desert_terrains >terrains
    cm-import "$DATA/tiled-terrain/desert.tmx" "$@" | cm-dump --format tsv |
        awk 'NR == FNR { name[$1, $2] = $3; next } ($1, $2) in name { print name[$1, $2] "=" $4 }' terrains - | sort -u | xargs
}

@test "the desert's terrains guide the guess, and are keys of a legend" {
    equal "$(desert_materials)" "Brick=brick Cobblestone=masonry Desert=sand Dirt=dirt"
    printf '%s: {type: %s, shape: FULL}\n' Desert snow Brick steel Cobblestone ice Dirt rubble |
        sed 's/^/  /; 1i legend:' >terrains.yaml
    equal "$(desert_materials --legend terrains.yaml)" "Brick=steel Cobblestone=ice Desert=snow Dirt=rubble"
}
