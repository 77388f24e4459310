#!/usr/bin/env bats
# Real heightmaps, against GDAL's reading of them.

load ../helpers

# Each line is "X Z HEIGHT", for the samples that are not voids.
gdal_heights() {
    local info width void
    info=$(gdalinfo "$1")
    width=$(sed -n 's/^Size is \([0-9]*\),.*/\1/p' <<<"$info")
    void=$(sed -n 's/.*NoData Value=//p' <<<"$info")
    gdal_translate -q --config GDAL_PAM_ENABLED NO -of XYZ "$1" gdal.xyz
    awk -v width="$width" -v void="$void" '
        void == "" || $3 != void + 0 { printf "%d %d %.2f\n", (NR - 1) % width, (NR - 1) / width, $3 }' gdal.xyz
}

# The same from a map, whose heights are $1 more than the samples.
map_heights() {
    cm-dump --format tsv | awk -v lift="$1" '$3 == 1 { printf "%d %d %.2f\n", $1, $2, $10 - lift }'
}

@test "every sample has the height that GDAL reads, and every void is empty" {
    for file in "$DATA"/dem/*; do
        gdal_heights "$file" >expected
        lift=$(awk '$3 == 0 { print 1; exit }' expected)
        cm-import "$file" --height-scale 1 | map_heights "${lift:-0}" | cmp - expected
        [ -s expected ]
        echo "${file##*/}: $(wc -l <expected) heights match"
    done
}

@test "every heightmap is checked, drawn and meshed, bare and with biomes" {
    for file in "$DATA"/dem/*; do
        for option in --biomes --format=heightmap; do
            cm-import "$file" "$option" -o map
            cm-check map
            cm-render map -o picture.png
            contains "$(gdalinfo picture.png)" "Driver: PNG"
            cm-mesh map -o mesh.glb
            equal "$(head -c 4 mesh.glb)" glTF
            equal "$(od -An -tu4 -j8 -N4 mesh.glb | xargs)" "$(wc -c <mesh.glb)"
            rm mesh.glb
        done
    done
}

@test "a grid that GDAL writes in feet, as doubles, has GDAL's cell and heights in metres" {
    gdalwarp -q -t_srs EPSG:2231 -s_srs EPSG:4326 -tr 300 300 -ot Float64 -dstnodata -1.7976931348623157e308 \
        "$DATA/dem/srtm_colorado_144.asc" feet.tif
    gdal_translate -q -of AAIGrid feet.tif feet.asc
    cm-import feet.asc -o map
    contains "$(cm-dump --format yaml map)" "cell: 91.44018"
    gdal_heights feet.asc | awk '$3 > 0' >expected
    [ -s expected ]
    map_heights 0 <map | paste - expected |
        awk '$1 != $4 || $2 != $5 || ($3 - $6 * 1200 / 3937) ^ 2 > 0.0001 { exit 1 }'
}
