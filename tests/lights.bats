#!/usr/bin/env bats
# Lights as records: their commits, and Universal VTT in and out.

load helpers

# Ground 1 m high, with a low shelf over 5,5 and an upper floor at 5 m over its north-west corner.
setup() {
    common_setup
    cm-gen --size 8x8 --flat 1 | cm-commit -o map -e '[
        {kind: set_layer, region: [5,5,1,1], layer: {type: bedrock, bottom: 2, top: 2.25}},
        {kind: set_layer, region: [0,0,2,2], layer: {type: bedrock, bottom: 4.75, top: 5}},
        {kind: place_unit, unit: ann, at: "3,0", team: red},
        {kind: place_unit, unit: ogre, at: "6,2", team: blue, size: 2}]'
}

apply() { cm-commit -m map -o map -e "[$*]"; }
light() { echo "{kind: set_light, radius: 3, name: $*},"; }
# lights [OPTION...]: of the map on stdin.
lights() { cm-dump --format json "$@" | jq -r '[.lights[]? | .name, .unit // (.x, .y, .z) // 0] | join(" ")'; }
exported() { cm-export map -f uvtt "$@" | jq -r '[.lights[].position[]] | join(" ")'; }

@test "a light hangs at the eye, halfway to a low ceiling, at a point, or on a token" {
    apply "$(light 'a, at: "1,1:0"') $(light 'b, at: "5,5:0"') $(light 'c, at: [2, 9, 3.25]')
        $(light 'd, at: ogre') {kind: drop_object, object: lamp, at: '4,4'}, $(light 'e, unit: lamp')"
    equal "$(lights <map)" "a 1.5 2.5 1.5 b 5.5 1.5 5.5 c 2 9 3.25 d 7 2.5 3 e lamp"
}

@test "a light is replaced whole, and removed" {
    cp map before
    apply "$(light 'a, at: "1,1", colour: "#102030"') $(light 'a, unit: ann')"
    cm-commit -m before -e "[$(light 'a, unit: ann')]" | cmp - map
    apply '{kind: remove_light, name: a}'
    cmp map before
}

@test "a light that is unclear, or has nowhere to be, is refused" {
    fails 2 "either 'at' or 'unit'" apply "$(light a)"
    fails 2 "either 'at' or 'unit'" apply "$(light 'a, at: ann, unit: ann')"
    fails 1 "no token is labelled 'anne'" apply "$(light 'a, unit: anne')"
    fails 1 "set_light" apply "$(light 'a, at: [8, 2, 1]')"
    fails 1 "set_light" apply "$(light 'a, at: [-0.5, 2, 1]')"
    fails 1 "no light named 'a'" apply '{kind: remove_light, name: a}'
    seq 65536 | sed 's/.*/{"kind": "set_light", "name": "l&", "radius": 1, "unit": "ann"}/' >many
    fails 2 "65535 lights at most" cm-commit -m map many
}

@test "a crop moves timed lights, and leaves out those beyond it" {
    apply "{kind: field_event, after: 1, commits: [$(light 'a, at: [3.5, 2, 4]') $(light 'b, at: "4,4"')
        $(light 'c, at: [1.5, 2, 4]') $(light 'd, at: "1,4"') $(light 'e, unit: ann')
        {kind: make_noise, unit: ann, carries: 5}]}"
    equal "$(cm-dump map --region 2,0,6,8 --format map | cm-commit -e '{kind: wait}' | lights)" \
        "a 1.5 2 4 b 2.5 2.5 4.5 e ann"
}

@test "a team does not know of the light of a token that it does not see" {
    apply "$(light 'a, unit: ogre')"
    equal "$(lights --as red <map)" "a ogre"
    for state in HIDDEN SOUND_DETECTED; do
        apply "{kind: set_detection, unit: ogre, detection: $state}"
        equal "$(lights --as red <map)|$(exported --as red)|$(lights --as blue <map)" "||a ogre"
    done
}

@test "the lights of one storey are exported, and Tiled's loss of them is told" {
    apply "$(light 'a, at: [0.5, 4.7, 0.5]') $(light 'b, at: "1,1"') $(light 'c, unit: ogre')"
    equal "$(exported)" "0.5 0.5 7 3"
    equal "$(exported --y 5)" "1.5 1.5"
    contains "$(cm-export map -o out.uvtt 2>&1)" "dropped 1 light on other storeys"
    contains "$(cm-export map -o out.tmx 2>&1)" "dropped 3 lights"
}

# crypt JQ_FILTER: imports the example, changed. `at(X; Y)` is a light, counted from its origin.
crypt() {
    jq "def at(x; y): {position: {x: (x + 2), y: (y + 1)}, range: 3}; $1" "$EXAMPLES/crypt.uvtt" >in.uvtt
    cm-import in.uvtt -o map
}

@test "the map's lights go out, and not those of the artwork's file" {
    crypt .
    equal "$(lights <map)" "light-1 2 3 2"
    cm-render map --size 160x80 -o art.png
    crypt ".image = \"$(base64 -w 0 art.png)\""
    equal "$(cm-export map -f uvtt --image in.uvtt | jq -c '.lights')" \
        '[{"position":{"x":2,"y":2},"range":3,"intensity":1,"color":"ffffcc88","shadows":true,"colmap":{"name":"light-1"}}]'
    apply "{kind: remove_light, name: light-1}, $(light 'new, at: "6,1"')"
    equal "$(exported --image in.uvtt)" "6.5 1.5"
    equal "$(cm-export map -f uvtt | cm-import - --format uvtt | lights)" "new 6.5 3 1.5"
    equal "$(cm-export map -f uvtt --as red | jq -c '[.lights[].colmap]')" "[null]"
}

@test "a light on a wall is moved to its own side, or into the room" {
    crypt '.lights = [at(4.001; 3), at(3.999; 3), at(4; 3), at(0; 0), at(8; 2), at(4.02; 3)]'
    equal "$(exported)" "4.03125 3 3.96875 3 3.96875 3 0.03125 0.03125 7.96875 2 4.02 3"
}

@test "useless lights and darkness are remarked on, and bad lights refused" {
    run -0 crypt '.lights = [at(9; 1), (at(1; 1) | .range = 0), at(1; 1)] | .environment.ambient_light = "ff202040"'
    contains "$output" "dropped 1 light beyond the edge (lights[0])"
    contains "$output" "dropped 1 light of no range (lights[1])"
    contains "$output" "{kind: set_rules, light: dark}"
    equal "$(lights <map)" "light-3 1 3 1"
    fails 2 "lights[0].color: expected a colour" crypt '.lights[0].color = "red"'
    fails 2 "lights[0].position: is missing" crypt 'del(.lights[0].position)'
    fails 2 "an earlier light is named 'a'" crypt '.lights[0].colmap.name = "a" | .lights += .lights'
}
