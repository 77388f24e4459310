# What the tools show of a map under fog of war. The pixels are tested in lib/fog_pixels.c.

load helpers
load support/fog

play() {
    local commit
    for commit; do cm-commit -m map -o map -e "$commit" >/dev/null; done
}

# A roofed hall of brick. The hero has carried a torch along it. An orc has backed away, and
# a rat has squeaked.
setup() {
    common_setup
    cm-gen --size 24x5 --flat 1 -o map
    for wall in 0,0,24,1 0,4,24,1 0,1,1,3 23,1,1,3; do
        play "{kind: set_layer, region: [$wall], layer: {type: brick, bottom: 1, top: 4}}"
    done
    play '{kind: set_layer, region: [1,1,22,3], layer: {type: brick, bottom: 3.5, top: 4}}' \
        '{kind: place_unit, unit: hero, team: blue, at: "2,2@1"}' \
        '{kind: place_unit, unit: orc, team: red, at: "15,1@1"}' \
        '{kind: place_unit, unit: rat, team: red, at: "21,3@1"}' \
        '{kind: set_light, name: torch, unit: hero, radius: 4}' \
        '{kind: set_rules, detection: sight, light: dark}' \
        "$(walk hero 12,2@1)" "$(walk orc 20,1@1)" '{kind: make_noise, unit: rat, carries: 20}'
}

embedded() {
    cm-export "$@" -f uvtt 2>/dev/null | jq -r .image | base64 -d
}

@test "a team's plan opens the hall, and tells memory from sight" {
    run -0 cm-dump map --as blue
    contains "$output" "As blue knows it"
    contains "$output" " 2 ##, , , , , , , ,,,,,,,,B1,,,,,,,,"$'\n'
    contains "$output" "R? unit rat at 21,3@1, team red, heard"
    contains "$output" "'' last sighting orc at "
    contains "$output" "i* light torch carried by hero, radius 4 m"
    contains "$output" "## wall: brick"
    [[ $output != *"unit orc"* && $output != *"?? unseen"* ]]
}

@test "slices, sections and columns do not take what is unseen for terrain" {
    run -0 cm-dump map --as blue --slice 0.97
    [[ $output != *'?? unseen'* ]]
    run -0 cm-dump map --as blue --section z=3
    [[ $output != *'?? unseen'* ]]
    contains "$(cm-dump map --as blue --column 21,3)" "(supposed)"
    contains "$(cm-dump map --as blue --column 22,3)" "0 layers that blue has seen"
    run -0 cm-dump map --as blue --column 3,2
    contains "$output" "(a top never seen)"
    contains "$output" "(remembered)"
    [[ $(cm-dump map --as blue --column 12,2) != *remembered* ]]
}

@test "the whole map's legend says who knows of each token" {
    run -0 cm-dump map
    contains "$output" "detection: sight, light: dark"
    contains "$output" "team blue, 1 hp, seen by red"
    contains "$output" "team red, 1 hp, heard by blue"
    [[ $output != *HIDDEN* && $output != *sighting* ]]
}

@test "a saved copy is drawn and exported as it is with --as" {
    cm-render map --plan --bare --below 2 --scale 8 -o art.png
    cm-dump map --as blue -o blue.cmap
    for view in '--plan --image art.png' '--plan --print --scale 9' '--from sw' '--section z=2'; do
        # shellcheck disable=SC2086
        cmp <(cm-render map --as blue $view) <(cm-render blue.cmap $view)
    done
    cmp <(cm-export map --as blue -f uvtt) <(cm-export blue.cmap -f uvtt)
}

@test "an export keeps unseen artwork back" {
    cm-render map --plan --bare --below 2 --scale 8 -o one.png
    cm-commit -m map -e '{kind: place_unit, unit: dragon, team: red, at: "21,2@1"}' |
        cm-render --plan --bare --below 2 --scale 8 -o two.png
    run -1 cmp one.png two.png
    cmp <(embedded map --as blue --image one.png) <(embedded map --as blue --image two.png)
    cmp <(embedded map --image one.png) one.png
}

@test "an export has the faces of walls that were seen, and no others" {
    equal "$(cm-export map --as blue -f uvtt | jq -c '[.line_of_sight[][].y] | unique')" "[1,4]"
}

@test "a team's copy can be meshed" {
    cm-mesh map --as blue -o blue.glb
    equal "$(head -c 4 blue.glb)" glTF
}
