#!/usr/bin/env bats
# Universal VTT files that Dungeondraft wrote.

load ../helpers
load ../support/uvtt

@test "every file is imported, checked, drawn and meshed" {
    for file in "$DATA"/uvtt/*vtt; do
        cm-import "$file" -o map
        # The land round a dungeon has no way in, and nor have some of its rooms.
        cm-check map --waive sealed-room
        cm-render map -o map.png
        cm-mesh map -o map.glb
        cm-mesh map --smooth -o smooth.glb
    done
}

@test "a ray is stopped exactly when it crosses one of the file's lines, on any grid" {
    for file in "$DATA"/uvtt/*vtt; do
        for subdivision in 1 2 5; do
            cm-import "$file" --subdivide "$subdivision" -o map
            RAYS=3000 stops_rays "$file" map "$subdivision"
        done
    done
}

@test "each door bars the way when closed, and is walked through when opened" {
    for file in "$DATA"/uvtt/*vtt; do
        for subdivision in 1 5; do
            cm-import "$file" --subdivide "$subdivision" -o map
            doors_work "$file" map "$subdivision"
        done
    done
}

@test "every map survives export and import" {
    for file in "$DATA"/uvtt/*vtt; do
        for subdivision in 1 5; do
            cm-import "$file" --subdivide "$subdivision" -o map
            comes_back "$file" map "$subdivision"
        done
    done
}

@test "every light comes out where it was, with its range and colour" {
    lights() {
        jq -c '.resolution.map_origin as $origin | [.lights[] |
            [(.position.x - $origin.x, .position.y - $origin.y, .range | . * 1e6 | round), .color]] | sort'
    }
    for file in "$DATA"/uvtt/*vtt; do
        for subdivision in 1 5; do
            equal "$(cm-import "$file" --subdivide "$subdivision" | cm-export -f uvtt --scale 1 | lights)" "$(lights <"$file")"
        done
    done
}

@test "Tiled opens what is exported for it" {
    for file in "$DATA"/uvtt/*vtt; do
        cm-import "$file" -o map
        opens_in_tiled map
    done
}

@test "a battle map goes in, has a wall breached, and comes out with its artwork and the gap" {
    breach_comes_out "$DATA/uvtt/sampleMap.dd2vtt" 4 5 5
}
