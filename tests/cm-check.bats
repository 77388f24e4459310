#!/usr/bin/env bats
# The lints and their waivers. Expectations are in expectations.bats.

load helpers

SPAWN='{kind: set_spawn, at: "0,0:0"}'
PIT='{kind: resize_layer, region: [4,4,2,2], top: 3.5}'

# field COMMIT...: makes it.cmap, 16 by 16 with its ground at 5 m.
field() {
    local IFS=,
    cm-gen --size 16x16 --flat 5 | cm-commit --no-collapse -e "[$*]" -o it.cmap
}

# box REGION MATERIAL BOTTOM TOP
box() {
    echo "{kind: set_layer, region: [$1], layer: {type: $2, bottom: $3, top: $4}, replace: true}"
}

# Round a floor of 3 by 3 at 5,5.
walls() {
    echo "$(box 4,4,5,1 "$1" 5 8), $(box 4,8,5,1 "$1" 5 8), $(box 4,5,1,3 "$1" 5 8)," \
        "$(box 8,5,1,3 "$1" 5 8)"
}

hut() {
    echo "$(walls brick), $(box 4,4,5,5 roof 8 8.25)"
}

# finds FINDINGS [OPTION...]: the lints and places, on one line.
finds() {
    run --separate-stderr cm-check it.cmap "${@:2}"
    equal "$(cut -f 1,2 <<<"$output" | xargs)" "$1" && equal "$status" $((${#1} > 0))
}

@test "the shipped examples are clean" {
    for name in building tower bridge; do
        for seed in 1 2 3; do
            cm-gen --seed $seed | cm-stamp "$EXAMPLES/$name.yaml" -o it.cmap
            finds ""
        done
    done
    cm-gen --empty --size 60x30 | cm-commit "$EXAMPLES/chamber/chamber.yaml" -o it.cmap
    finds ""
    cm-gen --empty --size 30x14 | cm-commit "$EXAMPLES/siege/field.yaml" -o it.cmap
    finds ""
}

@test "maps with no spawns, or no layers, are clean" {
    field "$PIT"
    finds ""
    cm-gen --empty --size 65535x65535 -o it.cmap
    finds ""
}

@test "bad-spawn says why" {
    field "$SPAWN" '{kind: set_spawn, at: "15,15", label: far}' "$(box 0,0,1,1 skystone 6 7)"
    finds "bad-spawn 0,0:0"
    contains "$output" "spawn:0 cannot be stood on: there is too little room"
    finds "bad-spawn 0,0:0 bad-spawn 15,15:0" --profile <(echo 'size: 2')
    contains "$output" "spawn 'far' cannot be stood on: the walker would overhang"
    finds "bad-spawn 0,0:0 bad-spawn 15,15:0" --profile <(echo 'costs: {stone: 0}')
    contains "$output" "its material bears no walker"
}

@test "unreachable says which way, once for each group" {
    local far='{kind: set_spawn, at: "4,4"}, {kind: set_spawn, at: "5,5"}'
    local near=$SPAWN', {kind: set_spawn, at: "1,0"}'
    field "$PIT" "$near" "$far"
    finds "unreachable 4,4:0"
    contains "$output" "spawn:2 and 1 more cannot reach spawn:0 at 0,0:0"
    field "${PIT/3.5/6.5}" "$near" "$far"
    contains "$(cm-check it.cmap)" "cannot be reached from spawn:0"
    field "${PIT/3.5/9}" "$near" "$far"
    contains "$(cm-check it.cmap)" "can neither reach nor be reached from"
}

@test "towns must be reached too" {
    field "$SPAWN" "${PIT/3.5/9}" \
        '{kind: restore, records: [{town: {label: crag, rank: 1, x: 4, z: 5, radius: 1}}]}'
    finds "unreachable 4,5:0"
    contains "$output" "town 'crag' can neither reach nor be reached from spawn:0"
    finds "" --waive unreachable=crag
}

@test "a unit in a doorway and a closed door are no obstacles, but a narrow door is" {
    local door='{kind: set_aperture, name: d, region: [6,8,1,1], y: 5, width: 1, height: 2,
        carve: true, closed: true}'
    field "$SPAWN" "$(hut)" "$door" '{kind: place_unit, unit: guard, at: "6,9"}'
    finds ""
    field "$SPAWN" "$(hut)" "${door/width: 1/width: 0.5}"
    finds "sealed-room 5,5:0"
}

@test "a sealed room is one finding, with or without spawns or a roof" {
    field "$SPAWN" "$(hut)"
    finds "sealed-room 5,5:0"
    contains "$output" "a room of 9 surfaces"
    field "$(hut)"
    finds "sealed-room 5,5:0"
    field "$SPAWN" "$(walls brick)"
    finds "sealed-room 5,5:0"
    field "$SPAWN" "$(hut)" '{kind: set_link, name: hatch, from: "1,1", to: "6,6:0"}'
    finds ""
}

@test "a storey with no stairs is sealed, even under a gable" {
    sed 's/#\.123\.#/#.....#/; s/#\.   \.#/#.....#/; s/@\.o/..o/' "$EXAMPLES/building.yaml" >flat.yaml
    cm-gen --flat 1 | cm-stamp flat.yaml --at 2,2 -o it.cmap
    run -1 cm-check it.cmap --json
    equal "${#lines[@]}" 1
    contains "$output" '"region":[3,3,9,5],"count":41'
}

@test "attics are not rooms, at any pitch" {
    for pitch in 0.5 1 1.5; do
        cm-gen --flat 1 | cm-stamp -o it.cmap <(
            cat <<-EOF
				boxes:
				  - {region: [0, 0, 15, 13], type: brick, bottom: 0, top: 3}
				roof: {type: roof, style: gable, ends: brick, pitch: $pitch}
				spawns: [{at: [-1, -1]}]
			EOF
        )
        cm-path it.cmap --from 15,15@4 --range >attic
        (($(wc -l <attic) > 12))
        finds ""
    done
}

@test "islets, tree tops, glades, shelters and sinkholes are not rooms" {
    local moat
    moat="$(box 3,3,7,7 water 1 5), $(box 5,5,3,3 grass 1 5)"
    field "$SPAWN" "$moat" "$(box 6,6,1,1 timber 5 8)" "$(box 5,5,3,3 foliage 8 9)"
    finds ""
    field "$SPAWN" "$moat" "$(box 6,6,1,1 timber 5 8)" "$(box 5,5,3,3 roof 8 9)"
    finds ""
    field "$SPAWN" "$(walls foliage)"
    finds ""
    field "$SPAWN" "${PIT/3.5/1}"
    finds ""
}

@test "a cave is a sealed room only if there are spawns" {
    local cave
    cave="$(walls stone), $(box 4,4,5,5 skystone 8 9)"
    cave="{kind: set_material, name: crag, hp: 9, span: 4, natural: true}, ${cave/skystone/crag}"
    field "$cave"
    finds ""
    field "$SPAWN" "$cave"
    finds "sealed-room 5,5:0"
}

@test "a trap is one finding, however many ledges it has" {
    field "$SPAWN" "${PIT/2,2/4,4}" '{kind: resize_layer, region: [5,5,1,1], top: 2}' \
        '{kind: resize_layer, region: [7,7,1,1], top: 2}'
    finds "trap 4,4:0"
    contains "$output" "comes from 4,3:0 is caught on 16 surfaces"
    finds "" --profile <(echo 'step_ceiling: 1.5')
}

@test "a ladder is a way out of a pit, and a chute a way into one" {
    field "$SPAWN" "$PIT" '{kind: set_link, name: ladder, from: "3,4", to: "4,4"}'
    finds ""
    finds "trap 4,4:0" --profile <(echo 'links: none')
    field "$SPAWN" "$(hut)" '{kind: set_link, name: chute, from: "1,1", to: "6,6:0", one_way: true}'
    finds "trap 6,6:0"
}

@test "unheld layers that touch are one finding" {
    field "$(box 2,2,3,3 brick 9 10)" "$(box 3,3,1,1 glass 10 11)" "$(box 3,3,1,1 sand 20 21)"
    finds "unheld 2,2:1 unheld 3,3:3"
    contains "$output" "nothing holds this layer of brick, or 9 more joined to it"
    finds "unheld 3,3:3" --waive unheld=3,3:2
    finds "" --waive unheld=3,3
}

@test "waivers go by lint, place and region" {
    field "$SPAWN" "$(hut)" "${PIT/4,4/12,12}" "${PIT/4,4/1,12}"
    finds "sealed-room 5,5:0" --waive TRAP
    finds "trap 1,12:0" --waive trap=13,13 --waive 'sealed-room=7,7 the vault'
    finds "sealed-room 5,5:0 trap 12,12:0" --waive trap=0,8,8,8
    equal "$stderr" ""
    cat >waivers.yaml <<-'EOF'
		- {lint: trap, region: [0, 8, 16, 8], reason: pitfalls}
		- lint: sealed-room
		  at: 6,6@5
		  reason: 'the "vault"'
	EOF
    finds "" --waivers waivers.yaml
    run -0 cm-check it.cmap --waivers waivers.yaml --json
    equal "${lines[0]}" '{"kind":"finding","lint":"sealed-room","at":{"x":5,"z":5,"layer":0},"region":[5,5,3,3],"count":9,"message":"a room of 9 surfaces cannot be reached from any spawn or town","waived":"the \"vault\""}'
}

@test "a waiver that matches nothing is mentioned" {
    field "$SPAWN" "$PIT"
    printf '%s\n' '- {lint: trap, reason: a}' '- {lint: trap, at: gone, reason: b}' >waivers.yaml
    finds "" --waivers waivers.yaml --waive 'trap=9,9 moved' --waive unheld
    equal "$stderr" "cm-check: the waiver 'trap=9,9' matches nothing
cm-check: the waiver 'unheld' matches nothing
cm-check: waivers.yaml:2: this waiver of trap matches nothing"
}

@test "bad waivers and options are refused" {
    field "$SPAWN"
    fails 2 "unknown lint 'trapp' (did you mean 'trap'?)" cm-check it.cmap --waive trapp
    fails 2 "'1,2,0,4' is not a place" cm-check it.cmap --waive trap=1,2,0,4
    echo '- {lint: trap}' >waivers.yaml
    fails 2 "waivers.yaml:1:3: a waiver needs 'reason'" cm-check it.cmap --waivers waivers.yaml
    echo '- {lint: trap, at: a, region: [1,1,1,1], reason: b}' >waivers.yaml
    fails 2 "not both" cm-check it.cmap --waivers waivers.yaml
    echo '- {lint: trap, reason: b}' >waivers.yaml
    fails 2 "would overwrite waivers.yaml" cm-check it.cmap --waivers waivers.yaml -o waivers.yaml
    fails 2 "stdin can supply only one input" cm-check --profile - <it.cmap
}
