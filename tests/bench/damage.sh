# shellcheck shell=bash
# Blasts cost what they touch, however many walls stand elsewhere.

walls() {
    awk -v rows="$1" 'BEGIN {
        for (z = 0; z < 4 * rows; z += 4)
            for (x = 0; x < 256; x += 8)
                printf "{\"kind\":\"set_zone\",\"name\":\"w%d_%d\",\"type\":\"WALL\"," \
                    "\"region\":[%d,%d,8,1]}\n", x, z, x, z
    }'
}

cm-gen --size 256x256 --flat 1 >flat.cmap
walls 2 | cm-commit -m flat.cmap >few.cmap
walls 64 | cm-commit -m flat.cmap >many.cmap
awk 'BEGIN {
    for (i = 0; i < 20000; i++)
        printf "{\"kind\":\"apply_damage\",\"at\":[%d.5,3,0.5],\"radius\":1.5,\"amount\":1}\n", i % 256
}' >blasts.jsonl

race "20,000 blasts, among 2,048 walls : among 64" \
    "cm-commit -m many.cmap --check blasts.jsonl" "cm-commit -m few.cmap --check blasts.jsonl" 2

# Rooms of 3 by 3 columns, with a unit in each.
rooms() {
    awk -v wall='"layer":{"type":"brick","bottom":1,"top":4}' 'BEGIN {
        for (n = 0; n < 256; n += 4)
            printf "{\"kind\":\"set_layer\",\"region\":[%d,0,1,256],\"replace\":true,%s}\n" \
                "{\"kind\":\"set_layer\",\"region\":[0,%d,256,1],\"replace\":true,%s}\n", n, wall, n, wall
        for (n = 0; n < 4096; n++)
            printf "{\"kind\":\"place_unit\",\"unit\":\"u%d\",\"at\":\"%d,%d\",\"hp\":1000}\n",
                n, n % 64 * 4 + 2, int(n / 64) * 4 + 2
    }'
}

blasts() {
    awk -v shielded="$1" 'BEGIN {
        for (i = 0; i < 5000; i++)
            printf "{\"kind\":\"apply_damage\",\"at\":[%g,1.5,%g],\"radius\":3,\"amount\":1,\"shielded\":%s}\n",
                i * 37 % 64 * 4 + 1.1 + i % 28 / 10, int(i / 64) % 64 * 4 + 1.1 + i % 27 / 10, shielded
    }'
}

rooms | cm-commit -m flat.cmap >rooms.cmap
blasts true >shielded.jsonl
blasts false >unshielded.jsonl
race "5,000 blasts of 3 m in rooms : unshielded" \
    "cm-commit -m rooms.cmap --check shielded.jsonl" "cm-commit -m rooms.cmap --check unshielded.jsonl" 3
