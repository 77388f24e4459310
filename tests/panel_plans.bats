#!/usr/bin/env bats
# Panels in the views of cm-dump, and in the lints and expectations of cm-check.

load helpers

# scene SIZE COMMIT...: makes it.cmap, with its ground at 1 m.
scene() {
    local size=$1 IFS=,
    shift
    cm-gen --size "$size" --flat 1 | cm-commit -e "[$*]" -o it.cmap
}

# panel LINE [KEYS]
panel() {
    echo "{kind: set_panel, line: [$1], ${2:-type: brick}}"
}

# opening NAME LINE KEYS
opening() {
    echo "{kind: set_aperture, name: $1, line: [$2], carve: true, $3}"
}

# box REGION MATERIAL BOTTOM TOP
box() {
    echo "{kind: set_layer, region: [$1], layer: {type: $2, bottom: $3, top: $4}, replace: true}"
}

# drawn OPTION...: the lines of a plan or slice, without their numbers.
drawn() {
    cm-dump it.cmap "$@" | sed -n '/^ *x /,/^ *z$/p' | sed '1d; $d' | cut -c 4-
}

# Two rooms under a slab, with an opening of each kind.
shop() {
    scene "$1" "$(panel '[0,0], [6,0], [6,2], [0,2], [0,0]' 'name: shop, type: brick')" \
        "$(panel '[3,0], [3,2]' 'type: planks')" "$(box 0,0,6,2 concrete 4 4.25)" \
        "$(opening front '[1,2], [2,2]' 'closed: true')" \
        "$(opening inner '[3,0], [3,1]' 'closed: false')" \
        "$(opening back '[6,1], [6,2]' 'locked: true')" \
        "$(opening hidden '[4,0], [5,0]' 'secret: true')" \
        "$(opening hatch '[0,0], [0,1]' 'y: 2, height: 1')" \
        "$(opening display '[1,0], [2,0]' 'y: 2, height: 1')" \
        "$(panel '[1,0], [2,0]' 'type: glass, bottom: 2, top: 3')" "${@:2}"
}

@test "the plan draws thin walls between the columns, and tells their openings apart" {
    shop 7x3
    equal "$(drawn)" '+---WW---+---$$---+
w__ __ __d__ __ __|.
|        |        |
|__ __ __|__ __ __L.
+---DD---+--------+
 .  .  .  .  .  .  .'
    run -0 cm-dump it.cmap
    for part in '33 layers, 21 panel pieces' '4 apertures, 2 windows' \
        '|  thin wall: brick, planks' 'W  glazed window' 'w  open window' '$  secret door' \
        'L  aperture back from 6,1 to 6,2@1, closed, locked, 2.25 m high, 50 hp' \
        'W  window display from 1,0 to 2,0@2, glazed, 1 m high'; do
        contains "$output" "$part"
    done
}

@test "an open door is a door at any height, and a gap without one is a doorway" {
    scene 4x1 "$(panel '[0,1], [4,1]')" "$(opening loft '[0,1], [1,1]' 'y: 2, height: 1, closed: false')" \
        "$(opening arch '[2,1], [3,1]' 'y: 1')"
    equal "$(drawn | tail -n 1)" 'ddd----nn----'
}

@test "a window is open only where its glass is gone" {
    scene 3x1 "$(panel '[0,1], [3,1]')" "$(opening shopfront '[0,1], [3,1]' 'y: 2, height: 1')" \
        "$(panel '[0,1], [1,1]' 'type: glass, bottom: 2, top: 3')"
    equal "$(drawn | tail -n 1)" 'WWWWwwwwww'
}

@test "a slanting window is judged by the floors along it, and no others" {
    scene 4x4 "$(panel '[0,0], [4,4]')" "$(opening slit '[0,0], [4,4]' 'y: 2, height: 1')" \
        "$(box 3,0,1,1 planks 1 2)"
    contains "$(cm-dump it.cmap)" 'w  window slit'
}

@test "in colour, a narrowed plan tells the units of a team apart" {
    scene 60x2 "$(panel '[9,0], [9,2]')" '{kind: place_unit, unit: a, team: red, at: "1,0"}' \
        '{kind: place_unit, unit: b, team: red, at: "3,0"}'
    equal "$(drawn | head -n 1 | cut -c 1-5)" '.R.R.'
    TERM=xterm on_terminal 'cm-dump it.cmap' | sed 's/\x1b[^m]*m//g' >coloured
    contains "$(<coloured)" '0 .1.2.'
    contains "$(<coloured)" '2  unit b'
}

@test "a team's plan has a wall for a secret door" {
    shop 7x3
    equal "$(drawn --as - | head -n 1)" '+---WW---+--------+'
    [[ $(cm-dump it.cmap --as -) != *@(secret|hidden)* ]]
}

@test "a wider map gives a column two characters, and then one" {
    shop 38x3
    equal "$(drawn | cut -c 1-14)" '+--W--+--$--+
w_____d_____|.
|_____|_____L.
+--D--+-----+.
 . . . . . . .'
    shop 48x3
    equal "$(drawn | cut -c 1-10)" '+-W-+-$-+
w___d___|.
|___|___L.
+-D-+---+.
 .........'
    equal "$(cm-dump it.cmap | awk 'length > 80 || / $/')" ""
}

@test "slanting walls, fences, railings and gaps" {
    scene 7x2 '{kind: set_material, name: wire, hp: 9, opacity: 0, porous: true}' \
        "$(panel '[0,0], [1,1], [2,0]')" "$(panel '[3,0], [3,1]' 'type: planks, height: 1')" \
        "$(panel '[4,0], [4,1]' 'type: wire')" "$(panel '[4,2], [7,2]')" \
        '{kind: remove_panel, line: [[5,2], [6,2]], bottom: 1, top: 3}' \
        '{kind: remove_panel, line: [[6,2], [7,2]], bottom: 2, top: 3}'
    equal "$(drawn)" '\     /  o  x
 \\ // . o. x.  .  .
   +     o  x
 .  .  .  .  .  .  .
            ----nnwwww'
}

@test "a breach shows where a named wall was" {
    scene 3x3 "$(panel '[1,0], [1,3]' 'name: wall, type: brick')" \
        '{kind: apply_damage, at: [0.9, 2.5, 1.5], radius: 0.3, amount: 255}'
    equal "$(drawn | sed -n 4p)" ' . %.  .'
    contains "$(cm-dump it.cmap)" "a breach in wall"
}

@test "doors that fill their columns show that they are locked or secret" {
    scene 3x1 '{kind: set_aperture, name: a, region: [0,0,1,1], locked: true}' \
        '{kind: set_aperture, name: b, region: [2,0,1,1], secret: true}'
    equal "$(drawn)" 'DL. D$'
}

@test "the plan is of the ground floor, and a slice of any other" {
    shop 7x3 "$(panel '[2,0], [2,2]' 'type: planks, bottom: 4.25, top: 7')"
    equal "$(drawn | sed -n 3p)" '|        |        |'
    equal "$(drawn --slice 5 | sed -n 3p)" '      |'
    equal "$(drawn --slice 1.5 | head -n 1)" '+--------+---$$---+'
}

@test "railings show on a deck" {
    scene 3x1 "$(box 0,0,3,1 skystone 4 4.25)" "$(panel '[0,0], [3,0]' 'type: planks, height: 1, bottom: 4.25')"
    equal "$(drawn)" 'oooooooooo
 ========'
}

@test "a section cuts panels, and a column lists them" {
    shop 7x3
    equal "$(cm-dump it.cmap --section z=0 | sed -n 3,9p)" '     4_ CCCCCCCCCCCCCCCCCCCCCCCC
        |           |           |
     3_ |           |           |
        w           d           |
     2_ w           d           |
        |           d           |
     1_ |           d           |'
    equal "$(cm-dump it.cmap --section x=1 | sed -n 6p)" '        W       D'
    equal "$(cm-dump it.cmap --column 0,0 | grep -o 'panel.* m,' | sort)" \
        'panel shop on the north side, brick, 1 to 4 m,
panel shop on the west side, brick, 1 to 2 m,
panel shop on the west side, brick, 3 to 4 m,'
}

@test "overlays leave the walls showing" {
    scene 3x2 "$(panel '[1,0], [1,1]')"
    cm-path it.cmap --from 0,0 --to 1,0 --json >route.json
    equal "$(drawn --overlay route.json)" '   |
 S>|>G .
   |
 ***** .'
    cm-path it.cmap --from 0,0 --range --allowance 2m --json >range.json
    contains "$(drawn --overlay range.json)" ' 01 02 .'
    cm-los it.cmap --from 0,0 --fov --json >field.json
    contains "$(drawn --overlay field.json)" ' V>|.  .'
}

# rooms SIDE thick|thin: rooms every four columns, under one roof.
rooms() {
    local commits=() i
    for ((i = 0; i < $1; i += 4)); do
        if [[ $2 == thin ]]; then
            commits+=("$(panel "[$i,0], [$i,$1]")" "$(panel "[0,$i], [$1,$i]")")
        else
            commits+=("$(box "$i,0,1,$1" brick 1 4)" "$(box "0,$i,$1,1" brick 1 4)")
        fi
    done
    scene "$1x$1" "${commits[@]}" "$(box "0,0,$1,$1" roof 4 4.25)"
}

@test "rooms stay open at 40 x 40, and when scaled down" {
    rooms 40 thick
    equal "$(drawn | head -n 2 | cut -c 1-9)" $'#########\n#...#...#'
    equal "$(drawn --slice 2 | head -n 2 | cut -c 1-9)" $'#########\n#   #   #'
    equal "$(drawn --width 30 | head -n 3 | cut -c 1-5)" $'#####\n#.#.#\n#####'
    rooms 40 thin
    equal "$(drawn | head -n 2 | cut -c 1-11)" $'+----+----+\n|____|____|'
    equal "$(drawn --width 40 | head -n 4 | cut -c 1-7)" $'+--+--+\n|__|__|\n|__|__|\n+--+--+'
}

# ---- Lints and expectations ----

SPAWN='{kind: set_spawn, at: "0,0:0"}'
RING='[2,2], [5,2], [5,5], [2,5], [2,2]'

# finds FINDINGS [OPTION...]: the lints and places, on one line.
finds() {
    run --separate-stderr cm-check it.cmap "${@:2}"
    equal "$(cut -f 1,2 <<<"$output" | xargs)" "$1"
}

@test "a room of panels is sealed unless it has a door, even a locked or secret one" {
    scene 8x8 "$(panel "$RING")" "$(box 2,2,3,3 roof 4 4.25)"
    finds "sealed-room 2,2:0"
    for door in closed locked secret; do
        scene 8x8 "$SPAWN" "$(panel "$RING")" "$(opening d '[2,3], [2,4]' "$door: true")"
        finds ""
    done
    echo '{width: 1}' >wide.yaml
    scene 8x8 "$SPAWN" "$(panel "$RING")" "$(opening d '[2,3.25], [2,3.75]' "closed: true")"
    finds "sealed-room 2,2:0" --profile wide.yaml
}

@test "a yard is sealed by a fence that reaches the eye, and not by a hedge" {
    scene 8x8 "$SPAWN" '{kind: set_material, name: wire, hp: 9, cost: 0, opacity: 0.1, porous: true}' \
        "$(panel "$RING" 'type: wire')"
    finds "sealed-room 2,2:0"
    scene 8x8 "$SPAWN" "$(panel "$RING" 'type: planks, height: 1.25')"
    finds ""
    scene 8x8 "$SPAWN" "$(panel "$RING" 'type: foliage')"
    finds ""
    scene 9x9 "$SPAWN" "$(panel '[4,1], [7,4], [4,7], [1,4], [4,1]')"
    finds "sealed-room 3,2:0"
}

@test "a fence that is low from a step outside makes a trap" {
    scene 8x8 "$SPAWN" "$(panel "$RING" 'type: planks, bottom: 1, top: 2.5')" "$(box 1,3,1,1 planks 1 2)"
    finds "trap 2,3:0"
}

@test "starts that a panel passes through or cuts off" {
    scene 4x3 '{kind: set_spawn, at: "1,1"}' "$(panel '[1.5,0], [1.5,3]')"
    finds "bad-spawn 1,1:0"
    contains "$output" "a panel passes through it"
    scene 4x3 "$SPAWN" '{kind: set_spawn, at: "3,0"}' "$(panel '[3,0], [3,3]')"
    finds "unreachable 3,0:0"
}

@test "a slanting corridor joins starts, for a walker that steps diagonally" {
    scene 6x6 "$SPAWN" '{kind: set_spawn, at: "5,5"}' "$(panel '[0.75,0], [6,5.25]')" \
        "$(panel '[0,0.75], [5.25,6]')"
    finds ""
    echo '{neighbours: 4}' >rook.yaml
    finds "unreachable 5,5:0" --profile rook.yaml
}

@test "expectations know panels, and which doors a walker opens" {
    shop 7x3 "$SPAWN"
    cat >expect.yaml <<'END'
- {from: "1,2", to: "1,1:0", route: no, sight: blocked}
- {from: "1,2", to: "1,1:0", profile: {opens_doors: true}, cost: 1}
- {from: "2,0:0", to: "3,0:0", cost: 1, sight: clear}
- {from: "2,1:0", to: "3,1:0", cost: 3, sight: blocked}
- {from: "6,1", to: "5,1:0", profile: {opens_doors: true}, cost: at least 10}
END
    run -0 cm-check it.cmap --assert expect.yaml
}
