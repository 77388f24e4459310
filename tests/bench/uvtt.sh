# shellcheck shell=bash
# Importing a Universal VTT file takes time in proportion to its columns, walls, doors and artwork.

# Rooms of 4 by 4 squares, each with a door, and 256 bytes of artwork to a square. The larger
# has 102,400 segments. Its records outgrow the processor's caches, which the limit allows for.
for side in 160 640; do
    head -c $((side * side * 256)) /dev/zero | base64 -w 0 >art
    jq -nc --argjson side "$side" --rawfile image art '
        def corners: {x: range(0; $side; 4), y: range(0; $side; 4)};
        {resolution: {map_size: {x: $side, y: $side}}, $image,
         line_of_sight: [corners | [(.x += 2), ., (.y += 4), (.x += 1 | .y += 3)], [(.x += 3), (.x += 4)]],
         portals: [corners | {bounds: [(.x += 2), (.x += 3)]}]}' >"$side.uvtt"
done

# import_seconds FILE TIMES: of processor time.
import_seconds() {
    command time --format '%U %S' --output seconds.txt bash -c \
        "for _ in {1..$2}; do cm-import $1 --image-out art || exit; done" >/dev/null &&
        awk '{ print $1 + $2 }' seconds.txt
}
ours=$(import_seconds 640.uvtt 1)
peer=$(import_seconds 160.uvtt 16)
row "importing .uvtt, 102,400 segments : 16 of 6,400" "$ours" "$peer" s 1.5
