#!/usr/bin/env bats
# Nothing passes through a solid. tests/lib/solids.c has the same rules under random play.

load helpers
load support/play

# blast AT RADIUS AMOUNT [KEYS]
blast() {
    echo "{kind: apply_damage, at: $1, radius: $2, amount: $3, ${4-}}"
}

@test "a wall that survives a blast shields, and one that it destroys does not" {
    field 7x5 "$(layer 3,0,1,5 planks 1 5)" '{kind: place_unit, unit: u, at: "4,2", hp: 500}'
    play "$(blast '"2,2"' 3 10)"
    equal "$(token u .hp)" 500
    play "$(blast '"2,2"' 3 100)"
    equal "$(token u .hp)" 400
}

@test "shielded: false goes through anything" {
    field 7x3 "$(layer 3,0,1,3 steel 1 5)" "$(unit u 4,1)" "$(blast '"2,1"' 3 4 'shielded: false')"
    equal "$(token u .hp)" 6
    fails 2 "'shielded' goes with 'at'" cm-commit -m map -e '{kind: apply_damage, unit: u, amount: 1, shielded: false}'
}

@test "a closed door shields, and an open one does not" {
    field 5x1 "$(layer 2,0,1,1 steel 3 6)" "$(door d '2,0,1,1' 'y: 1, height: 2, hp: 50')" "$(unit u 3,0)" \
        "$(blast '"1,0"' 3 4)"
    equal "$(token u .hp) $(ask '.apertures[0].hp')" "10 46"
    play '{kind: set_aperture, name: d, closed: false}' "$(blast '"1,0"' 3 4)"
    equal "$(token u .hp)" 6
}

@test "a floor shields the storey below, and units and water shield nobody" {
    field 5x5 "$(unit below 2,2)" "$(layer 0,0,5,5 skystone 3 3.25)" "$(unit above 3,2)" "$(blast '"2,2"' 3 1)"
    equal "$(token below .hp) $(token above .hp)" "10 9"
    field 6x1 "$(unit ogre 1,0 'height: 5')" "$(layer 2,0,1,1 water 1 6)" "$(unit u 3,0)" "$(blast '"0,0"' 4 1)"
    equal "$(token u .hp)" 9
}

@test "a head above a low wall is enough, and a large body is hit once" {
    # The line over the wall's near edge rises 1 in 3, so is at 1.83 or more in the units' columns.
    field 6x2 "$(layer 2,0,1,2 steel 1 1.5)" "$(unit tall 3,0)" "$(unit short 3,1 'height: 0.75')" \
        "$(blast '[0.5, 1, 1]' 5 3)"
    equal "$(token tall .hp) $(token short .hp)" "7 10"
    field 4x4 "$(unit ogre 1,1 'size: 2')" "$(blast '"0,0"' 9 3)"
    equal "$(token ogre .hp)" 7
}

@test "a blast does not slip between two walls that meet at a corner" {
    field 2x2 "$(layer 1,0,1,1 steel 1 9)" "$(layer 0,1,1,1 steel 1 9)" "$(unit u 1,1)" "$(blast '"0,0"' 3 3)"
    equal "$(token u .hp)" 10
}

@test "natural ground loses the heights within the radius, and a built layer goes whole" {
    field 3x3 "$(layer 0,0,3,3 dirt 1 10)" "$(blast '[1.5, 10, 1.5]' 1.3 250)"
    # The next column is 0.5 from the centre, and 0.5, 1.2 and 1.3 make a right triangle.
    equal "$(column 1 1), $(column 0 1)" "stone 0..1; dirt 1..8.7, stone 0..1; dirt 1..8.8"
    field 1x1 "$(layer 0,0,1,1 brick 1 10)" "$(blast '[0.5, 10, 0.5]' 0.25 250)"
    equal "$(column 0 0)" "stone 0..1"
}

@test "a displaced unit stays on its own side of a wall, past other units" {
    field 7x1 "$(layer 1,0,1,1 steel 1 9)" "$(layer 2,0,1,1 planks 4 4.25)" "$(unit under 2,0:0)" "$(unit u 2,0)" \
        "$(unit a 3,0)" "$(unit b 4,0)" '{kind: remove_layer, region: [2,0,1,1], surface: 1}'
    equal "$(jq -r 'select(.effect == "displaced") | .to.x' report)" 5
}

@test "a link goes when a solid is built across its way, which is up and then level" {
    local tower ladder='{kind: set_link, name: rope, from: "0,0:0", to: "2,0"}'
    tower=$(layer 2,0,1,1 brick 1 5)
    field 3x1 "$tower" "$ladder" "$(layer 1,0,1,1 brick 1 4)"
    equal "$(ask '.links | length')" 1
    play "$(layer 1,0,1,1 brick 4 6)"
    equal "$(jq -r 'select(.what == "link") | "\(.name) \(.effect) \(.detail)"' report)" "rope destroyed solid"
    field 3x1 "$tower" "$ladder" "$(layer 0,0,2,1 planks 3 3.25)"
    equal "$(ask '.links | length')" 0
}

@test "a hatch is its author's word" {
    field 2x1 "$(layer 1,0,1,1 brick 1 4)" "$(layer 0,0,2,1 planks 4 4.25)" \
        '{kind: set_link, name: hatch, from: "0,0:0", to: "0,0:1"}' '{kind: retype_layer, region: [0,0,2,1], type: timber}'
    equal "$(cost --from 0,0:0 --to 0,0:1)" 3.25
}

@test "fire crosses 4 m of height and no more, up or down" {
    for rise in 4:dirt 4.5:grass; do
        for from in 0 1; do
            field 2x1 "$(layer 0,0,1,1 grass 1 1.25)" "$(layer 1,0,1,1 stone 0 "$(jq -n "1.25 + ${rise%:*}")")" \
                "$(layer 1,0,1,1 grass "$(jq -n "1.25 + ${rise%:*}")" "$(jq -n "1.5 + ${rise%:*}")")" \
                "{kind: field_event, event: fire, region: [$from,0,1,1], chance: 1}" '{kind: wait, ticks: 20}'
            equal "$(ask ".columns[1 - $from].layers[-1].type")" "${rise#*:}"
        done
    done
}

@test "a door falls with its sill" {
    field 1x1 "$(layer 0,0,1,1 brick 1 4)" "$(layer 0,0,1,1 planks 4 4.25)" "$(door d 0,0,1,1 'y: 4.25')" \
        '{kind: remove_layer, region: [0,0,1,1], surface: 1}'
    equal "$(ask '.apertures[0].y')" 1.25
    equal "$(jq -r 'select(.what == "door") | "\(.effect) \(.amount)"' report)" "dropped 3"
}

@test "a door is destroyed when its sill is, or when it is walled up" {
    field 1x1 "$(layer 0,0,1,1 brick 1 4)" "$(door d 0,0,1,1 'y: 4')" '{kind: remove_layer, region: [0,0,1,1]}'
    equal "$(ask '.apertures | length') $(jq -r 'select(.what == "door") | .detail' report)" "0 fall"
    field 1x1 "$(door d 0,0,1,1)" "$(layer 0,0,1,1 brick 1 4)"
    equal "$(ask '.apertures | length') $(jq -r 'select(.what == "door") | .detail' report)" "0 solid"
}

@test "nobody stops, is placed or lands in a closed door" {
    field 3x1 "$(door gate 1,0,1,1)" "$(unit u 0,0 'opens_doors: true')"
    fails 1 "may pass, but not stop, at 1,0 (door gate)" cm-commit -m map -e '{kind: move_unit, unit: u, to: "1,0", allowance: 9m}'
    fails 1 "gate" cm-commit -m map -e "$(unit v 1,0 'opens_doors: true')"
    equal "$(cm-path map --unit u --range --json | jq -cs 'map(.can_stop)')" '[true,false,true]'
    equal "$(cost --unit u --to 1,0) $(cost --unit u --to 2,0)" "BLOCKED_PATH 2"
    play "$(layer 2,0,1,1 brick 1 4)" "$(layer 1,0,2,1 planks 4 4.25)" "$(unit v 1,0)" \
        '{kind: remove_layer, region: [1,0,1,1]}'
    [[ $(token v .x) != 1 ]]
}

@test "a wall on water stands on the bed" {
    field 3x1 "$(layer 0,0,3,1 water 1 2.5)" '{kind: set_zone, name: dam, type: WALL, region: [1,0,1,1]}'
    equal "$(column 1 0)" "stone 0..1; brick 1..5.5"
    equal "$(column 0 0)" "stone 0..1; water 1..2.5"
}

@test "a wader's feet are on the bed, for sight and for blasts" {
    field 5x1 "$(layer 0,0,1,1 water 1 1.5)" "$(unit u 0,0)"
    equal "$(cm-los map --from u --to 4,0 --json | jq .eye.y)" "$(cm-los map --from 4,0 --to u --json | jq .eye.y)"
    play "$(blast '[0.5, 3.1, 0.5]' 0.25 1)"
    equal "$(token u .hp)" 10
    play "$(blast '[0.5, 1.1, 0.5]' 0.05 1)"
    equal "$(token u .hp)" 9
}

@test "a displaced unit does not go round the end of a wall when there is room on its own side" {
    field 9x5 "$(layer 6,0,1,3 steel 1 9)" "$(unit a 5,0)" "$(unit b 4,0)" "$(unit c 4,1)" "$(unit d 5,1)" "$(unit e 3,0)" \
        "$(unit f 5,2)" "$(layer 5,0,1,1 skystone 4 4.25)" "$(unit g 5,0)" '{kind: remove_layer, region: [5,0,1,1]}'
    equal "$(token a '[.x, .z]')" '[3,1]'
}

@test "a closed door bars a link, and is named" {
    field 5x1 "$(layer 1,0,3,1 lava 0.5 1)" '{kind: set_link, name: rope, from: "0,0", to: "4,0"}' "$(door gate 2,0,1,1 'y: 1')"
    run -1 cm-path map --from 0,0 --to 4,0
    contains "$output" "because of the door gate"
    contains "$(cm-path map --from 0,0 --to 4,0 --profile <(echo 'opens_doors: true'))" "link=rope	door=gate"
    field 2x1 "$(layer 1,0,1,1 brick 1 4.25)" '{kind: set_link, name: ladder, from: "0,0", to: "1,0"}' \
        "$(door hatch 0,0,1,1 'y: 4, height: 0.25')"
    equal "$(cost --from 0,0 --to 1,0)" BLOCKED_PATH
    play '{kind: set_aperture, name: hatch, closed: false}'
    [[ $(cost --from 0,0 --to 1,0) == 3.4* ]]
}

@test "a door that is declared again after its sill goes is its author's word" {
    field 1x1 "$(layer 0,0,1,1 brick 1 2)" "$(door d 0,0,1,1 'y: 2')" \
        "{kind: batch, commits: [{kind: remove_layer, region: [0,0,1,1]}, $(door d 0,0,1,1 'y: 2')]}"
    equal "$(ask '.apertures[0].y')" 2
}

@test "a wall of stone goes whole, though stone is natural" {
    field 1x1 '{kind: set_zone, name: w, material: stone, region: [0,0,1,1], top: 8}' "$(blast '[0.5, 7.5, 0.5]' 1 250)"
    equal "$(column 0 0)" "stone 0..1"
}

@test "a far unit is hit through a slit" {
    field 130x24 "$(layer 40,0,1,11 bedrock 1 9)" "$(layer 100,12,1,12 bedrock 1 9)" "$(unit u 120,12)" \
        "$(blast '[0.5, 2, 10.5]' 200 1)"
    equal "$(token u .hp)" 9
}
