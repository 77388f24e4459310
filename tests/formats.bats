#!/usr/bin/env bats
# The files of release 0.1 mean what they meant then. Neither they nor these hashes may change,
# but for those of recipe files when a correction raises the generator's version.

load helpers

setup() {
    common_setup
    cp -R "$ROOT"/tests/golden/0.1/* .
    cm-gen --flat 2 --size 16x16 -o flat.cmap
}

has_hash() {
    equal "$(cm-dump --hash)" "$1"
}

@test "recipes" {
    cm-gen country.yaml | has_hash 90c523429d2dbf47
    cm-gen terraces.yaml | has_hash c5b95cf4b6e3e2ce
    cm-gen cellars.yaml | has_hash f0eb87849c3c57ef
}

@test "a generated map, and the recipe within it" {
    has_hash f0eb87849c3c57ef <cellars.cmap.gz
    cm-gen --remake cellars.cmap.gz | has_hash f0eb87849c3c57ef
}

@test "templates and specs" {
    cm-stamp -m flat.cmap yard.yaml --specs specs | has_hash 9fd1451f2ebbb145
}

@test "commits of every kind" {
    cm-commit -m flat.cmap commits.yaml | has_hash 32af000eedf15bd7
    equal "$(grep -oE 'kind: [a-z_]+' commits.yaml | sort -u | wc -l)" 37
}

@test "their log replays, and is undone to the start" {
    cm-commit -m flat.cmap match.log -o match.cmap
    has_hash 32af000eedf15bd7 <match.cmap
    # Of its 44 commits, an undo and a redo cancel.
    yes '{"kind":"undo"}' | head -n 42 | cm-commit -m match.cmap -o match.cmap --log match.log
    cmp match.cmap flat.cmap
}

@test "profiles, expectations and waivers" {
    cm-stamp -m flat.cmap yard.yaml --specs specs | cm-commit -o yard.cmap \
        -e '{kind: set_layer, region: [0,0,1,1], layer: {type: snow, shape: FULL, y: 9}}'
    # Four steps on stone at 2 each, and one of them in mud at 1.5 times that.
    equal "$(cm-path yard.cmap --profile profile.yaml | head -n 1)" $'VALID\t9.00000\t4.00000'
    run -1 cm-check yard.cmap --assert expect.yaml
    cm-check yard.cmap --assert expect.yaml --waivers waivers.yaml
}

@test "legends" {
    echo '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="t" tilecount="1"><tile id="0" type="lawn"/></tileset>
        <layer name="ground" width="1" height="1"><data encoding="csv">1</data></layer></map>' >lawn.tmx
    contains "$(cm-import lawn.tmx --legend legend.yaml | cm-dump --column 0,0)" "1,2,2,1"
}

@test "a log that leans on each rule since corrected replays, goes on, and is undone" {
    gunzip old_rules.log.gz old_rules.cmap.gz
    cm-gen --flat 1 --size 32x24 -o first.cmap
    cm-commit -m first.cmap old_rules.log -o now.cmap --log converted.log
    cmp now.cmap old_rules.cmap
    cm-commit -m first.cmap converted.log | cmp - old_rules.cmap
    cm-commit -m now.cmap -o now.cmap --log old_rules.log -e '{kind: wait}'
    cm-commit -m first.cmap old_rules.log | cmp - now.cmap
    yes '{"kind":"undo"}' | head -n 64 | cm-commit -m now.cmap -o now.cmap --log old_rules.log
    cmp now.cmap first.cmap
}
