#!/usr/bin/env bats
# What holds panels up and what they hold; and what blasts, craters and fire do to them.

load helpers
load support/play

# panel POINTS TYPE BOTTOM TOP [KEYS]
panel() {
    echo "{kind: set_panel, line: [$1], type: $2, bottom: $3, top: $4, ${5-}}"
}

# gate POINTS [KEYS]: a closed door, carved from height 1 to 3.
gate() {
    echo "{kind: set_aperture, name: d, line: [$1], y: 1, height: 2, carve: true, closed: true, ${2-}}"
}

# blast X,Y,Z RADIUS AMOUNT [KEYS]
blast() {
    echo "{kind: apply_damage, at: [$1], radius: $2, amount: $3, ${4-}}"
}

# fire REGION: sure to spread, and burning for one tick.
fire() {
    echo "{kind: field_event, event: fire, region: [$1], chance: 1, duration: 1}"
}

# pieces [FILTER]: the column that keeps each, or else FILTER of each.
pieces() {
    ask "[.panels[]? | \"\(.x),\(.z)\" as \$home | .pieces[] | ${1-\$home}] | join(\" \")"
}

# effects KIND WHAT [FILTER]: their names, or else FILTER of each.
effects() {
    jq -sr "[.[] | select(.effect == \"$1\" and .what == \"$2\") | ${3-.name}] | join(\" \")" report
}

where() {
    token "$1" '"\(.x),\(.z)@\(.y)"'
}

breaches() {
    ask '[.apertures[]? | select(.wall) | "\(.name) \(.line) \(.y)+\(.height)"] | join("; ")'
}

@test "a roof stands on panels, and falls without them, and what stood on it goes" {
    field 5x5 "$(panel '[1,1], [4,1], [4,4], [1,4], [1,1]' brick 1 4 'name: hut')" \
        "$(layer 1,1,3,3 roof 4 4.25)" "$(panel '[1,1], [4,1]' stone 4.25 5)"
    cm-collapse --check map
    cp map whole
    play '{kind: remove_panel, name: hut}'
    equal "$(column 2 2) | $(pieces) | $(breaches)" "stone 0..1; roof 1..1.25 |  | "
    equal "$(effects destroyed panel .detail)" "fall fall fall"
    cm-commit -m whole --no-collapse -e '{kind: remove_panel, name: hut}' -o afloat
    equal "$(cm-collapse --check afloat | grep -c 'stone	5.00000	destroyed')" 3
    contains "$(cm-check afloat)" "nothing holds the piece of a panel of stone at height 4.25, or 2 more"
    cm-collapse --emit afloat >plan
    cm-commit -m afloat plan | cmp - map
    sed -i 's/"piece":0/"piece":1/' plan
    fails 1 "'pieces' does not say so" cm-commit -m afloat plan
}

@test "a floor rests on a wall's top, level with it or over it, and hangs from its side" {
    # Planks span 4: from a reach of 0 that is five columns, and from a reach of 1 four.
    for case in '4 4.25:5 6' '3.75 4:5 6' '2 2.25:4 5 6'; do
        # shellcheck disable=SC2086 # two heights
        field 7x1 "$(panel '[0,0], [0,1]' brick 1 4)" "$(layer 0,0,7,1 planks ${case%:*})"
        equal "$(cm-collapse --check map | cut -f1 | xargs)" "${case#*:}"
    done
}

@test "a wall bridges a trench within its span, and needs ground on only one side" {
    field 9x2 "$(panel '[0,1], [9,1]' brick 1 3)" '{kind: remove_layer, region: [1,0,7,1]}'
    equal "$(pieces | wc -w)" 9
    play '{kind: remove_layer, region: [1,1,7,1]}'
    equal "$(pieces)" "0,1 1,1 2,1 6,1 7,1 8,1"
}

@test "a lintel of stone stays on its jambs, and goes with them" {
    field 3x3 "$(panel '[1,0], [1,3]' stone 1 4)" "$(gate '[1,1], [1,2]')"
    cm-collapse --check map
    play '{kind: remove_panel, line: [[1,0], [1,1]]}'
    equal "$(pieces) $(ask '.apertures | length')" "1,1 1,2 1"
    play '{kind: remove_panel, line: [[1,2], [1,3]]}'
    equal "$(pieces) $(effects destroyed door .detail)" " fall"
}

@test "carving a wide or slanting door leaves its lintel, which goes with the last jamb" {
    field 16x16 "$(panel '[1,1.1], [14,14.1]' brick 1 4 'name: w')" "$(gate '[3.8,3.9], [6.1,6.2]')"
    equal "$(effects destroyed panel)$(breaches)" ""
    cm-collapse --check map
    field 2x12 "$(panel '[1,0], [1,12]' stone 1 4)" "$(gate '[1,1], [1,11]')" \
        '{kind: remove_panel, line: [[1,0], [1,1]]}'
    equal "$(pieces | wc -w)" 11
    play '{kind: remove_panel, line: [[1,11], [1,12]]}'
    equal "$(pieces)" ""
}

@test "a breach has no such lintel" {
    field 2x7 "$(panel '[1,0], [1,7]' stone 1 4 'name: w')" \
        '{kind: crater, region: [1,1,1,5], bottom: 1, top: 3}'
    equal "$(pieces)" "1,0 1,1 1,5 1,6"
}

@test "a floating piece stays until what it stands on goes, and a falling layer passes a piece" {
    field 3x1 "$(layer 0,0,1,1 stone 5 6)" "$(panel '[0.25,0], [0.25,1]' brick 6 7)" \
        "$(panel '[2.25,0], [2.25,1]' brick 6 7)" '{kind: remove_layer, region: [1,0,2,1]}'
    equal "$(pieces)" "0,0 2,0"
    play "$(panel '[0,0], [1,1]' glass 1 2)" '{kind: collapse, region: [0,0,1,1]}'
    equal "$(column 0 0) $(pieces .type)" "stone 0..1; stone 1..2 glass brick"
    play "$(layer 2,0,1,1 stone 5 6)" '{kind: collapse, region: [1,0,1,1]}' "$(layer 1,0,1,1 stone 9 10)" \
        "$(panel '[1.25,0], [1.25,1]' planks 10 11)" '{kind: remove_layer, region: [1,0,1,1]}'
    equal "$(pieces .type)" "glass brick"
}

@test "no piece is built across a unit, nor a unit lifted into one" {
    field 4x4 "$(unit a 0,0)" "$(unit ogre 2,2 'size: 2, detection: HIDDEN')" \
        "$(panel '[0,0], [1,0], [1,1], [0,1]' brick 1 4)" "$(panel '[0,0], [1,1]' brick 3 4)"
    fails 1 "COLLISION" cm-commit -m map -e "$(panel '[0,1], [1,0]' planks 1 2)"
    contains "$stderr" "a panel of planks would be across unit 'a'"
    fails 1 "COLLISION" cm-commit -m map -e '{kind: resize_layer, region: [0,0,1,1], top: 1.5}'
    fails 1 "COLLISION" cm-commit -m map -e "$(panel '[3,3], [3,4]' planks 1 2)"
    [[ $stderr != *ogre* ]]
}

@test "a unit that falls on a piece is moved off it" {
    field 3x1 "$(layer 1,0,1,1 stone 3 4)" "$(unit a 1,0)" "$(panel '[1.5,0], [1.5,1]' brick 1 2)" \
        '{kind: remove_layer, region: [1,0,1,1]}'
    equal "$(where a)" 0,0@1
}

@test "a displaced unit keeps to its own side, even of a low fence or in a slanting passage" {
    field 5x1 "$(panel '[1,0], [1,1]' planks 1 2)" "$(unit a 1,0)" "$(unit b 2,0)" \
        "$(layer 1,0,1,1 stone 5 9)" '{kind: collapse}'
    equal "$(where a)" 3,0@1
    field 4x4 "$(panel '[0.75,0], [4,3.25]' brick 1 3)" "$(panel '[0,0.75], [3.25,4]' brick 1 3)" \
        "$(unit a 1,1)" "$(layer 1,1,1,1 stone 5 9)" '{kind: collapse}'
    equal "$(where a)" 0,0@1
}

@test "a displaced unit does not slip round a corner through the railing of a terrace" {
    field 2x5 "$(layer 0,0,1,5 stone 0 3)" "$(panel '[1,0], [1,5]' planks 3 4)" "$(unit a 0,0)" \
        "$(unit b 0,1)" "$(unit c 0,2)" "$(layer 0,0,1,1 stone 6 12)" '{kind: collapse}'
    equal "$(where a)" 0,3@3
}

@test "a new piece cuts a link, unless it passes beneath" {
    field 3x1 "$(layer 0,0,1,1 stone 1 3)" "$(layer 2,0,1,1 stone 1 3)" \
        '{kind: set_link, name: leap, from: "0,0", to: "2,0"}' "$(panel '[1,0], [1,1]' brick 1 3)"
    equal "$(ask '.links | length')" 1
    play "$(panel '[2,0], [2,1]' brick 1 4)"
    equal "$(effects destroyed link)" leap
}

@test "a door goes with its sill or when walled up, and one without jambs rides" {
    field 2x3 "$(panel '[1,0], [1,3]' brick 1 4)" "$(gate '[1,1], [1,2]')" \
        "$(panel '[1,1], [1,2]' glass 1 3)" '{kind: remove_layer, region: [0,1,1,1]}'
    equal "$(ask '.apertures | length')" 1
    cp map before
    play '{kind: remove_layer, region: [1,1,1,1]}'
    equal "$(effects destroyed door .detail)" fall
    cp before map
    play "$(panel '[1,1], [1,2]' brick 1 3)"
    equal "$(effects destroyed door .detail)" solid
    field 2x1 '{kind: set_aperture, name: d, line: [[1,0], [1,1]], closed: true}' \
        '{kind: resize_layer, region: [0,0,2,1], top: 0.25}'
    equal "$(ask '.apertures[0].y') $(effects dropped door .amount)" "0.25 0.75"
}

@test "a slanting door rides only the columns that it crosses" {
    field 3x3 '{kind: set_aperture, name: d, line: [[0,0], [3,3]], closed: true}' \
        '{kind: resize_layer, region: [2,0,1,1], top: 2}'
    equal "$(ask '.apertures[0].y')" 1
    play '{kind: batch, commits: [{kind: resize_layer, region: [0,0,2,2], top: 0.25},
        {kind: resize_layer, region: [2,2,1,1], top: 0.25}]}'
    equal "$(ask '.apertures[0].y')" 0.25
}

@test "a row of doors can be carved one by one" {
    field 5x2 "$(panel '[0,1], [5,1]' brick 1 4)"
    for x in 1 2 3; do
        play "$(gate "[$x,1], [$((x + 1)),1]" | sed "s/name: d/name: d$x/")"
    done
    equal "$(ask '.apertures | length')" 3
}

@test "a blast takes one piece, and undo gives it back" {
    field 4x5 "$(panel '[2,0], [2,5]' brick 1 4 'name: wall')"
    cp map before
    cm-commit -m map -o map --log log --report report -e "$(blast 1.75,2.5,2.5 0.4 255)"
    equal "$(pieces)" "2,0 2,1 2,3 2,4"
    equal "$(effects destroyed panel) $(effects breached panel .detail)" "wall wall_breach_1"
    cm-commit -m map --log log -e '{kind: undo}' | cmp - before
}

@test "what survives shields, unless it is porous or low" {
    for case in 'brick 4:10' 'planks 4:5' 'mesh 4:5' 'brick 2:5'; do
        read -r type top <<<"${case%:*}"
        field 4x3 '{kind: set_material, name: mesh, hp: 100, porous: true}' "$(unit a 2,1)" \
            "$(panel '[2,0], [2,3]' "$type" 1 "$top" 'integrity: 5')" \
            "$([[ $type == planks ]] || panel '[2,0], [2,3]' "$type" 1 "$top")" "$(blast 0.5,2,1.5 3 5)"
        equal "$case $(token a .hp)" "$case ${case#*:}"
    done
}

@test "a slanting wall shields a unit in a column that it cuts, and a closed door does" {
    field 4x4 "$(panel '[0,3.5], [3.5,0]' brick 1 4)" "$(unit a 2,1)" "$(unit b 1,1)" "$(blast 0.5,2,0.5 9 5)"
    equal "$(token a .hp) $(token b .hp)" "10 5"
    field 4x3 "$(panel '[2,0], [2,3]' brick 1 4)" "$(gate '[2,1], [2,2]' 'hp: 8')" "$(unit a 2,1)" \
        "$(blast 0.5,2,1.5 3 5)"
    equal "$(token a .hp) $(ask '.apertures[0].hp')" "10 3"
    play "$(blast 0.5,2,1.5 3 5)"
    equal "$(token a .hp) $(ask '.apertures[0].broken')" "5 true"
}

@test "a blast on a wall's line slides along it" {
    field 4x7 "$(panel '[2,0], [2,7]' brick 1 4)" "$(blast 2,2,3.5 1.75 10 'element: blast')"
    equal "$(pieces '.integrity // 150')" "150 130 130 130 130 130 150"
}

@test "a blast at the foot of a wall on a kerb reaches both sides" {
    field 4x1 "$(layer 0,0,2,1 steel 0 1.25)" "$(panel '[2,0], [2,1]' steel 1 9)" \
        "$(unit a 0,0)" "$(unit b 3,0)" "$(blast 2,1.25,0.5 3 1)"
    equal "$(token a .hp) $(token b .hp)" "9 9"
}

@test "damage is aimed at a panel by name, line and heights" {
    field 4x3 "$(panel '[0,1], [3,1]' brick 1 3 'name: low')" "$(panel '[0,1], [3,1]' brick 3 4)" \
        '{kind: apply_damage, panel: low, amount: 10}' \
        '{kind: apply_damage, line: [[1,1], [2,1], [1,1]], amount: 1}' \
        '{kind: apply_damage, line: [[2.5,1], [4,1]], bottom: 3, amount: 100}'
    equal "$(pieces '.integrity // 150')" "140 150 139 149 140 50"
    fails 1 "no panel named 'high'" cm-commit -m map -e '{kind: apply_damage, panel: high, amount: 1}'
    fails 1 "no panel runs along" cm-commit -m map -e '{kind: apply_damage, line: [[0,0], [3,3]], amount: 1}'
    fails 2 "go with 'panel' or 'line'" cm-commit -m map -e '{kind: apply_damage, unit: a, top: 2, amount: 1}'
}

@test "damage to a window breaks its glass, and no more" {
    field 2x4 "$(panel '[1,0], [1,4]' brick 1 4)" \
        '{kind: set_aperture, name: w, line: [[1,1], [1,3]], y: 2, height: 1, carve: true}' \
        "$(panel '[1,1], [1,3]' glass 2 3)" "$(panel '[1,0], [1,1]' glass 2 3)" \
        '{kind: apply_damage, aperture: w, amount: 999}'
    equal "$(effects destroyed panel) $(pieces | wc -w)" "glass glass 8"
}

@test "gaps that touch become one breach, which carving and removing do not make" {
    field 6x2 "$(panel '[0,1], [6,1]' brick 1 4 'name: w')" "$(gate '[5,1], [6,1]')" \
        '{kind: remove_panel, line: [[0,1], [0.5,1]]}'
    equal "$(breaches)" ""
    play '{kind: apply_damage, line: [[1,1], [2,1]], amount: 150}' '{kind: crater, region: [3,0,1,1], bottom: 2}'
    equal "$(breaches)" "w_breach_1 [[1,1],[2,1]] 1+3; w_breach_2 [[3,1],[4,1]] 2+2"
    play '{kind: apply_damage, line: [[2,1], [3,1]], amount: 150}'
    equal "$(breaches) $(effects breached panel)" "w_breach_1 [[1,1],[4,1]] 1+3 w"
    play "{kind: batch, commits: [$(blast 4.5,2,0.9 0.2 150), {kind: remove_panel, name: w}]}"
    equal "$(breaches) $(effects breached panel)" " "
}

@test "a slanting breach is held to its panel" {
    field 4x2 "$(panel '[0,0], [3,1]' brick 1 4 'name: w')" "$(blast 1.5,2,0.4 0.2 150)"
    equal "$(pieces) $(ask '.apertures[0] | "\(.region) \(.width * 1000 | round)"')" "0,0 2,0 [1,0,1,1] 1054"
    play "$(blast 0.5,2,0.1 0.2 150)" "$(blast 2.5,2,0.9 0.2 150)"
    equal "$(breaches)" "w_breach_1 [[0,0],[3,1]] 1+3"
}

@test "a crater cuts a band from the pieces whose middles it holds" {
    field 5x1 "$(panel '[0,0.25], [4,0.25]' brick 1 4)" "$(panel '[2,0], [2,1]' steel 1 4)" \
        '{kind: crater, at: [1,1,0.25], radius: 1, bottom: 2, top: 3}'
    equal "$(pieces '"\(.bottom)-\(.top)"')" "1-2 3-4 1-2 3-4 1-4 1-4 1-4"
}

@test "fire runs along a wooden fence, by sides and through corners" {
    field 5x5 "$(panel '[0,0], [2,2], [2,4]' planks 1 2 'name: f')" "$(panel '[5,0], [5,5]' planks 1 2)" "$(fire 0,0,1,1)"
    equal "$(effects ignited panel)" f
    play '{kind: wait}'
    equal "$(pieces | wc -w) $(ask '[.flames[] | [.x, .z]]')" "8 [[1,1]]"
    play '{kind: wait, ticks: 9}'
    equal "$(pieces) $(ask '.flames // []')" "4,0 4,1 4,2 4,3 4,4 []"
    equal "$(breaches)" "f_breach_1 [[0,0],[2,2]] 1+1; f_breach_2 [[2,2],[2,4]] 1+1"
}

@test "fire stops at brick and a closed door, and passes wood, railings and an open door" {
    for case in brick:grass planks:dirt mesh:dirt closed:grass open:dirt; do
        type=${case%:*}
        field 4x3 '{kind: set_material, name: mesh, porous: true}' "$(layer 0,0,4,3 grass 0.5 1)"
        if [[ $type == closed || $type == open ]]; then
            play "$(panel '[2,0], [2,3]' brick 1 4)" "$(gate '[2,1], [2,2]')"
        else
            play "$(panel '[2,0], [2,3]' "$type" 1 4)"
        fi
        [[ $type != open ]] || play '{kind: set_aperture, name: d, closed: false}'
        play "$(fire 0,0,1,1)" '{kind: wait, ticks: 9}'
        equal "$type $(column 3 2)" "$type stone 0..0.5; ${case#*:} 0.5..1"
        [[ $type != planks ]] || equal "$(pieces)" ""
    done
}

@test "a piece that burns to another solid is the same piece: it may lose its hold, and bears" {
    local wicker='{kind: set_material, name: wicker, hp: 9, span: 3, burns_to: dirt}'
    field 3x1 "$wicker" "$(panel '[0,0.25], [3,0.25]' wicker 1 2)" \
        '{kind: remove_layer, region: [1,0,2,1]}' "$(fire 0,0,3,1)" '{kind: wait}'
    equal "$(pieces) $(pieces .type)" "0,0 dirt"
    field 1x1 "$wicker" "$(panel '[0,0.25], [1,0.25]' wicker 3 4)" \
        "$(panel '[0,0.25], [1,0.25]' brick 4 5)" "$(fire 0,0,1,1)" '{kind: wait}'
    equal "$(pieces .type)" "dirt brick"
}

@test "what is under water does not burn, and a wall of ice thaws" {
    field 3x1 "$(panel '[1,0], [1,1]' planks 1 2)" "$(panel '[2,0], [2,1]' ice 1 4)" \
        '{kind: field_event, event: rise, level: 2.5}' "$(fire 0,0,3,1)" '{kind: field_event, event: thaw}'
    equal "$(pieces .type) $(ask '.flames // []') $(effects destroyed panel .detail)" "planks [] thaw"
}
