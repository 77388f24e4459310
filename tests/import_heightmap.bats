#!/usr/bin/env bats

load helpers

setup() {
    common_setup
    printf '%s\n' 'ncols 3' 'nrows 2' 'xllcorner 0' 'yllcorner 0' 'cellsize 10' \
        'NODATA_value -9999' ' 5 6.5 7' ' 8 -9999 12' >hill.asc
}

# Reads a map, and lists the NW corner of each column's surface, with - for an empty column.
heights() {
    cm-dump --format tsv | awk -v width="$1" -v count="$2" '
        NR > 1 { top[$2 * width + $1] = $10 }
        END { for (i = 0; i < count; i++) print i in top ? top[i] : "-" }' | xargs
}

# Imports a grid, and gives its cell and the height of its first column, to a tenth of a millimetre.
cell_and_height() {
    cm-import "$@" -o map 2>said || { cat said >&2 && return 1; }
    { cm-dump --format yaml map | grep -oE 'cell: [0-9.]+' | cut -c 7- && heights 3 1 <map; } |
        xargs printf '%.4f\n' | sed -E 's/\.?0+$//' | xargs
}

bytes() {
    printf '%b' "$(tr -d ' \n' <<<"$*" | sed 's/../\\x&/g')"
}

hex() {
    od -An -v -tx1 | tr -d ' \n'
}

# chunk TYPE HEX. The checksum is the one in gzip's trailer, backwards.
chunk() {
    local data=${2// /} body crc
    body=$(printf %s "$1" | hex)$data
    crc=$(bytes "$body" | gzip | tail -c 8 | head -c 4 | hex)
    bytes "$(printf %08x $((${#data} / 2)))" "$body" "${crc:6:2}${crc:4:2}${crc:2:2}${crc:0:2}"
}

# png WIDTH HEIGHT DEPTH COLOUR_TYPE INTERLACE HEX_ROWS [TYPE HEX]...: with one stored block.
png() {
    local rows=${6// /} a=1 b=0 i
    local size=$((${#rows} / 2))
    for ((i = 0; i < size; i++)); do
        a=$(((a + 0x${rows:2*i:2}) % 65521)) b=$(((b + a) % 65521))
    done
    bytes 89504e470d0a1a0a
    chunk IHDR "$(printf %08x%08x%02x%02x0000%02x "${@:1:5}")"
    for ((i = 7; i < $#; i += 2)); do chunk "${@:i:2}"; done
    chunk IDAT "$(printf 780101%02x00%02xff%s%04x%04x "$size" $((255 - size)) "$rows" "$b" "$a")"
    chunk IEND ''
}

# refused SED_SCRIPT WORDS
refused() {
    sed "$1" hill.asc >bad.asc
    fails 2 "$2" cm-import bad.asc
}

@test "an ESRI grid keeps its heights and its cell, and neighbours share corners" {
    run -0 cm-import hill.asc -o map
    contains "$output" "for want of data: 1"
    equal "$(heights 3 6 <map)" "5 6.5 7 8 - 12"
    contains "$(cm-dump --format yaml map)" "cell: 10"
    equal "$(cm-dump --format tsv map | awk '$2 == 0 && $3 == 1 { print $10, $11, $12, $13 }' | xargs)" \
        "5 6.5 8 8 6.5 7 12 8 7 7 12 12"
    equal "$(cm-import hill.asc --stepped | cm-dump --format tsv | awk 'NR == 3 { print $10, $11, $12, $13 }')" \
        "5 5 5 5"
}

@test "a grid is the same however it is laid out, and whatever marks a void" {
    cm-import hill.asc -o map
    for script in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/.*/\U&/' 's/ /\t/g' '7,8s/ /\n/g' 's/corner/center/' \
        s/-9999/0/ s/-9999/nan/ s/-9999/-3.4028234663852886e+38/ 6d '6d;s/-9999/-32768/' \
        's/cellsize 10/dx 10\ndy 10/' 's/6.5/6,5/; s/ 10/ 10,0/; s/-9999/-9999,0/' s/-9999/null/ \
        s/-9999/-1.#IND/ s/-9999/-inf/ s/-9999/-1.7976931348623157081e+308/ s/-9999/1.79769313486232e+308/ \
        '6s/-9999/-3.4028234663852886e+38/; s/-9999/-3.40282e+38/' '6d; s/-9999/-3.4e38/' '8s/12/&\n\x1a/'; do
        sed "$script" hill.asc | cm-import --format heightmap - | cmp - map
    done
}

@test "heights below zero are raised by whole metres, and degrees become metres" {
    sed 's/ 5 / -20.5 /; s/cellsize 10/cellsize 0.001/; s/yllcorner 0/yllcorner 60/' hill.asc >low.asc
    run -0 cm-import low.asc -o map
    contains "$output" "samples from -20.5 to 12 became heights from 1.5 to 34 m"
    contains "$output" "cells are 55.6 m from west to east"
    contains "$output" "dropped the grid's position"
    equal "$(heights 3 6 <map)" "1.5 28.5 29 30 - 34"
    contains "$(cm-dump --format yaml map)" "cell: 111.195"
    contains "$(cm-import low.asc --cell 2 | cm-dump --format yaml)" "cell: 2"
}

@test "a centre is half a cell from the corner, and neither at the origin is a longitude" {
    for origin in 'xllcenter 0.125\nyllcenter 0.125' 'xllcenter 0\nyllcenter 0' 'xllcorner 0\nyllcenter 0.125'; do
        sed "3d; 4s/.*/$origin/; 5s/10/0.25/" hill.asc >near.asc
        equal "$(cell_and_height near.asc)" "0.25 5"
        equal "$(grep -c position said)" 0
    done
}

@test "a .prj gives the units of cells and heights, in each of its notations" {
    local earth='GEOGCS["g",DATUM["d",SPHEROID["s",6378137,298.3]],PRIMEM["p",0],UNIT["Degree",0.0174532925199433]]'
    local plane="PROJCS[\"a ]\"\"UNIT[\",$earth,\nPROJECTION[\"t\"],PARAMETER[\"x\",5]"
    local base='BASEGEOGCRS["g",ANGLEUNIT["degree",0.01745]],CONVERSION["c",PARAMETER["x",5,LENGTHUNIT["m",1]]]'
    sed -i 's/llcorner 0/llcorner 30/; 5s/10/0.25/' hill.asc
    while IFS='|' read -r expected text; do
        printf '%b' "$text" >hill.prj
        equal "$(cell_and_height hill.asc)" "$expected"
    done <<END
0.25 5|$plane,UNIT["Meter",1.0]]
0.0762 1.524|$plane,UNIT["Foot",0.3048,AUTHORITY["EPSG","9002"]],AXIS["X",EAST]]
0.0762 5|\xef\xbb\xbf$plane,UNIT["Foot",0.3048]],VERTCS["v",VDATUM["d"],UNIT["Meter",1.0]]\r\n
0.25 1.524|COMPD_CS["c",$plane,UNIT["metre",1]],VERT_CS["v",UNIT["foot",0.3048],AXIS["H",UP]]]
250 5|local_cs ("site", unit ("kilometre", 1000))
0.0762 1.524|PROJCRS["p",$base,CS[Cartesian,2],AXIS["(E)",east],AXIS["(N)",north],LENGTHUNIT["foot",0.3048]]
0.25 2.5|PROJCRS["p",$base,AXIS["(E)",east,LENGTHUNIT["m",1]],AXIS["h",up,LENGTHUNIT["half",0.5]]]
0.25 5|BOUNDCRS[SOURCECRS[PROJCRS["p",$base,UNIT["m",1]]],TARGETCRS[GEOGCRS["g",ANGLEUNIT["d",0.01745]]]]
27798.75 5|$earth
25018.875 5|GEOGCRS["g",AXIS["lat",north,ANGLEUNIT["grad",0.0157079632679489]]]
0.0762 1.524|Projection STATEPLANE\r\nZunits NO\r\nUnits FEET\r\nParameters\r\n
0.25 1.524|Projection UTM\nUnits METERS\nZunits FEET
0.125 5|Projection ALBERS\nUnits 2\nZunits METERS
7.722 5|Projection GEOGRAPHIC\nUnits DS\nZunits NO
27798.75 5|
END
    contains "$(<said)" "hill.prj: found no unit"
}

@test "a .prj is found in capitals and beside a compressed grid, is a dependency, and yields to options" {
    echo 'LOCAL_CS["site",UNIT["foot",0.3048]]' >a.b.PRJ
    gzip <hill.asc >a.b.asc.gz
    equal "$(cell_and_height a.b.asc.gz --depfile rule)" "3.048 1.524"
    contains "$(<said)" "if they are metres, give --height-scale 1"
    contains "$(<rule)" "map: a.b.asc.gz a.b.PRJ"
    equal "$(cell_and_height a.b.asc.gz --height-scale 1)" "3.048 5"
    equal "$(cell_and_height a.b.asc.gz --cell 2 --sea-level 10)" "2 3.048"
    head -c 34 a.b.PRJ >hill.prj
    fails 2 "hill.prj: bad WKT at byte 34: the file is cut short" cm-import hill.asc
    echo 'LOCAL_CS["site",UNIT["foot"]]' >hill.prj
    fails 2 "a unit needs a name and a size" cm-import hill.asc
    printf 'A[%.0s' {1..70} >hill.prj
    fails 2 "limit of 64 levels" cm-import hill.asc
}

@test "a grid that is cut inside its last sample is refused where that shows, and doubted elsewhere" {
    for samples in "$(echo {120..129})" "$(echo {3..12}.25)"; do
        printf 'ncols 5 nrows 2 cellsize 1\n%s' "$samples" >whole.asc
        run -0 cm-import whole.asc -o map
        contains "$output" "whole.asc:2: the last line has no end"
        head -c -1 whole.asc >cut.asc
        fails 2 "cut.asc:2: the last sample seems to be cut short" cm-import cut.asc
        echo >>cut.asc
        cm-import cut.asc -o map
    done
}

@test "options scale, move, void and flood the samples" {
    equal "$(cm-import hill.asc --height-scale 2 | heights 3 6)" "10 13 14 16 - 24"
    equal "$(cm-import hill.asc --height 14 --base 3 | heights 3 6)" "3 6 7 9 - 17"
    equal "$(cm-import hill.asc --no-data 7 | heights 3 6)" "5 6.5 - 8 - 12"
    equal "$(cm-import hill.asc --sea-level 7.5 | heights 3 6)" "7.5 7.5 7.5 8 - 12"
    fails 2 "only one of --height and" cm-import hill.asc --height 1 --height-scale 1
    fails 2 "--cell: expected a number from" cm-import hill.asc --cell 0
    fails 2 "do not fit a map's 65536 m" cm-import hill.asc --height-scale 10000
}

@test "a sea that was recorded as a plain is dug, and the land keeps its height above it" {
    printf '%s\n' 'ncols 3' 'nrows 1' 'cellsize 1' '0 0.5 9' >coast.asc
    cm-import coast.asc --sea-level 0 --stepped -o map 2>said
    contains "$(<said)" "its bed was dug 2 m lower"
    equal "$(cm-dump --format tsv map | awk 'NR > 1 { print $10 }' | xargs)" \
        "0.75 1 3 3.25 3.5 11.75 12"
    equal "$(cm-import hill.asc --sea-level 5 | heights 3 6)" "5 6.5 7 8 - 12"
    contains "$(cm-import coast.asc --sea-level 0 --biomes | cm-dump --format tsv)" water
}

@test "a dry sea and a pillar of rock are pointed out, with the option that mends each" {
    { echo 'P2 20 10 9' && printf '0 %.0s' {1..150} && printf '9 %.0s' {1..50}; } >bay.pgm
    run -0 cm-import bay.pgm -o map
    contains "$output" "150 samples are 0: if they are sea, give --sea-level 0"
    printf '%s\n' 'ncols 2' 'nrows 1' 'cellsize 10' '1600 1610' >high.asc
    run -0 cm-import high.asc -o map
    contains "$output" "stands on 1600 m of rock: --base 8"
    run -0 cm-import high.asc --cell 1000 -o map
    equal "$output" ""
}

@test "every kind of grey PNG and PGM gives the same map" {
    echo 'P2 2 2 255 1 2 3 200' >plain.pgm
    cm-import plain.pgm --height-scale 1 -o map
    equal "$(heights 2 4 <map)" "1 2 3 200"
    printf 'P5\n# a comment\n2 2\n255\n\1\2\3\310' >8.pgm
    printf 'P5 2 2 65535\n\0\1\0\2\0\3\0\310' >16.pgm
    png 2 2 8 0 0 '000102 0003c8' gAMA 0000b18f >8.png
    png 2 2 16 0 0 '0000010002 00000300c8' >16.png
    png 2 2 8 0 1 '0001 0002 0003c8' >interlaced.png
    png 2 2 8 2 0 '00010101020202 00030303c8c8c8' >rgb.png
    png 2 2 2 3 0 '0010 00b0' PLTE 010101020202030303c8c8c8 >palette.png
    for picture in *.pgm *.png; do
        cm-import "$picture" --height-scale 1 | cmp - map
    done
}

@test "a picture has 16 bits, voids where it is clear, and by default a range that suits its size" {
    png 3 1 16 4 0 '00 0102ffff 00070000 c350ffff' >deep.png
    equal "$(cm-import deep.png --height-scale 1 | heights 3 3)" "258 - 50000"
    equal "$(cm-import deep.png | heights 3 3)" "8 - 9"
}

@test "what libpng only warns of is read, and the warning is passed on" {
    png 2 1 8 0 0 '000102 0003c8' >long.png
    png 2 1 8 0 0 000102 tRNS 00 >alpha.png
    png 2 1 8 0 0 000102 PLTE 010101 >palette.png
    png 2 1 8 0 0 000102 tEXt 610062 | LC_ALL=C sed 's/tEXta/tEXtb/' >checksum.png
    for picture in *.png; do
        equal "$(cm-import "$picture" --height-scale 1 2>said | heights 2 2)" "1 2"
        contains "$(<said)" "$picture: "
    done
}

@test "channels within two levels are grey, at their median, and a palette may be clear" {
    png 3 1 8 2 0 '00 0a0b0c 161414 1e201f' >8.png
    png 1 1 16 2 0 '00 0a0a0c0c0b0b' >16.png
    png 3 1 4 3 0 '00 0120' PLTE ff0000090a0a141414 tRNS 0080 >palette.png
    equal "$(cm-import 8.png --height-scale 1 | heights 3 3)" "11 20 31"
    equal "$(cm-import 16.png --height-scale 1 | heights 1 1)" 2827
    equal "$(cm-import palette.png --height-scale 1 | heights 3 3)" "- 10 20"
}

@test "biomes and recipes run over the heights, at their cell, and the map can be remade" {
    contains "$(cm-import hill.asc --biomes | cm-dump --format tsv)" snow
    echo 'biomes: [{name: dunes, palette: [{type: sand}]}]' >dunes.yaml
    cm-import hill.asc --recipe dunes.yaml -o map
    contains "$(cm-dump --format yaml map)" "cell: 10"
    equal "$(heights 3 6 <map)" "5 5.75 6.75 6.5 - 8.5"
    equal "$(cm-dump --format tsv map | grep -c sand)" 5
    cm-gen --remake map | cmp - map
    echo 'rules: {cell: 3}' >>dunes.yaml
    contains "$(cm-import hill.asc --recipe dunes.yaml | cm-dump --format yaml)" "cell: 3"
    fails 2 "a cell of its own" cm-import hill.asc --recipe dunes.yaml --cell 2
}

@test "a malformed grid is refused, with the place and the cause" {
    refused 8d "bad.asc:8: the grid ends after 3 samples, but 3x2 needs 6"
    refused '8s/$/ 1/' "bad.asc:8: the grid goes on after its 3x2 samples"
    refused s/6.5/1,006.5/ "bad.asc:7: expected a number such as 2.5, but found '1,006.5'"
    refused '3s/0/nan/' "bad.asc:3: xllcorner must be a number"
    refused s/6.5/1e99/ "found '1e99'"
    refused '1s/3/70000/' "bad.asc:1: ncols must be a whole number from 1 to 65535"
    refused '1s/3/65535/;2s/2/65535/' "past the memory limit"
    refused 2p "bad.asc:3: nrows is given twice"
    refused 5d "expected cellsize"
    refused '5s/10/-1/' "bad.asc:5: cellsize must be above 0"
    refused '7,8s/.*/nan nan nan/' "every sample is a void"
    refused d "the file is empty"
    refused 2,8d "but the file ends"
}

@test "a cut, corrupt, coloured or oversized picture is refused" {
    png 2 2 8 0 0 '000102 0003c8' >good.png
    for ((size = 4; size < $(wc -c <good.png); size += 5)); do
        head -c "$size" good.png >bad.png
        fails 2 "bad PNG at byte $size: the file is cut short" cm-import bad.png
    done
    { head -c 49 good.png && printf x && tail -c +51 good.png; } >bad.png
    fails 2 "bad.png: bad PNG at byte" cm-import bad.png
    png 2 3 8 0 0 '000102 0003c8' >bad.png
    fails 2 "Not enough image data" cm-import bad.png
    png 2 1 8 3 0 '00 0102' PLTE 010101020202 >bad.png
    fails 2 "the pixel at 1,0 has an index past the end of the palette" cm-import bad.png
    png 3 1 2 3 0 '00 c0' PLTE 010101020202030303 >bad.png
    fails 2 "the pixel at 0,0 has an index past" cm-import bad.png
    for colour in 0a0d0a 0d0a0a 0a0a0d 0a0b08; do
        png 1 1 8 2 0 "00 $colour" >bad.png
        fails 2 "is in colour" cm-import bad.png
    done
    png 2 1 8 2 0 '00 010101 ff0000' >bad.png
    fails 2 "the pixel at 1,0 is in colour" cm-import bad.png
    png 70000 1 8 0 0 00 >bad.png
    fails 2 "65535 columns at most" cm-import bad.png
    png 60000 60000 8 0 0 00 >bad.png
    fails 2 "past the memory limit" cm-import bad.png
    printf 'P5 2 2 255\n123' >bad.pgm
    fails 2 "bad.pgm is cut short" cm-import bad.pgm
    printf 'P5 2 2 255\n12345678' >bad.pgm
    fails 2 "goes on after its 2x2 samples" cm-import bad.pgm
    echo 'P2 2 1 9 1 10' >bad.pgm
    fails 2 "the sample at 1,0 is 10" cm-import bad.pgm
    echo 'P3 1 1 9 1 1 1' >bad.pgm
    fails 2 "not P3" cm-import bad.pgm
}
