# shellcheck shell=bash
# A fire costs what burns, and a wait what falls due. A 64x64 meadow burns on the largest map and
# on one of its own size.

meadow() {
    cm-gen --empty --size "$1x$1" | cm-commit \
        -e '{kind: set_layer, region: [0,0,64,64], layer: {type: grass, bottom: 0, top: 1}}' \
        -e '{kind: field_event, event: fire, region: [32,32,1,1], chance: 1}'
}

meadow 65535 >vast.cmap
meadow 64 >small.cmap

race "a fire on 65535x65535 : on 64x64" "cm-commit --check -m vast.cmap -e '{kind: wait, ticks: 70}'" \
    "cm-commit --check -m small.cmap -e '{kind: wait, ticks: 70}'" 2 3
race "a wait of 10^12 ticks : of 70" "cm-commit --check -m small.cmap -e '{kind: wait, ticks: 1e12}'" \
    "cm-commit --check -m small.cmap -e '{kind: wait, ticks: 70}'" 2 3

cm-gen --preset town -o town.cmap
cm-commit -m town.cmap -o flooded.cmap --log flood.log -e '{kind: field_event, event: rise, level: 60}'
row "the log of a flood over a town : its map" "$(($(wc -c <flood.log) / 1024))" "$(($(wc -c <town.cmap) / 1024))" KiB 2

cm-gen --size 512x512 -o hills.cmap
cm-commit -m hills.cmap -o tidal.cmap -e '{kind: field_event, event: rise, by: 0.01, every: 1}'
took=$(seconds bash -c "cm-commit --check -m tidal.cmap -e '{kind: wait, ticks: 1e9}' 2>&1 | grep 'fewer ticks'")
row "refusing 10^9 ticks of a tide : 2 s" "$took" 2 s 1
