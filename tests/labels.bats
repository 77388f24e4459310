#!/usr/bin/env bats
# Labels that hold spaces, wherever a label is read or written.

load helpers

# A wall at x = 4 has a door at z = 1. Sir Aldric is west of it, and the orc chief east.
setup() {
    common_setup
    cm-gen --size 9x3 --flat 1 -o land
    cm-commit -m land -o keep --log log -e '{kind: batch, commits: [
        {kind: set_material, name: old oak, hp: 50, span: 2},
        {kind: set_layer, region: [4,0,1,3], layer: {type: old oak, bottom: 1, top: 4}},
        {kind: set_aperture, name: front door, region: [4,1,1,1], y: 1, height: 2.5, carve: true, closed: false},
        {kind: set_spawn, label: far camp, at: "8,0"},
        {kind: set_zone, name: wet grass, region: [7,2,2,1], hazard: true},
        {kind: place_unit, unit: Sir Aldric, team: red, at: "0,1", hp: 9},
        {kind: place_unit, unit: orc chief, team: blue, at: "8,1", hp: 9}]}'
}

# bars COMMAND...: its answer, with bars for tabs.
bars() { "$@" | tr '\t' '|'; }

@test "commits take them as names and as places" {
    cm-commit -m keep -o after -e '[
        {kind: move_unit, unit: Sir Aldric, via: [front door, "6,1"], to: far camp, allowance: 9m},
        {kind: use_action, unit: Sir Aldric, target: orc chief, range: 1m,
         effects: [{kind: apply_damage, unit: orc chief, amount: 4}]},
        {kind: set_aperture, name: front door, closed: true}]'
    run -0 cm-dump after
    contains "$output" "unit Sir Aldric at 8,0@1"
    contains "$output" "unit orc chief at 8,1@1, team blue, 5 hp"
    cm-path keep --unit 'Sir Aldric' --to 'far camp' --emit | cm-commit -m keep | cm-dump | grep 'Sir Aldric at 8,0'
}

@test "a space at either end is refused, and so are the marks of a place" {
    for label in ' a' 'a ' 'a, b' 'a = b' 'a: b' 'a @ b'; do
        fails 2 "must not hold any of , = : @ or have a space at an end" \
            cm-commit -m keep -e "{kind: place_unit, unit: '$label', at: '1,1'}"
    done
    fails 2 "did you mean 'Sir Aldric'" cm-los keep --from 'Sir  Aldric' --to 1,1
}

@test "a batch takes them in either kind of quotes" {
    for tool in cm-los cm-path cm-aim; do
        $tool -m keep --batch - >quoted <<'END'
"Sir Aldric" 'far camp'
'Sir Aldric=2,1'	"front door"
"Sir Aldric"='far camp' 6,0
'Sir Aldric'=2,1 "3,0"
END
        for pair in 'Sir Aldric|far camp' 'Sir Aldric=2,1|front door' 'Sir Aldric=far camp|6,0' 'Sir Aldric=2,1|3,0'; do
            $tool keep --from "${pair%|*}" --to "${pair#*|}" | cut -f 1-3 | sed -n 1p
        done >single
        equal "$(cut -f 1-3 quoted)" "$(<single)"
        run -2 $tool -m keep --batch - <<<'Sir Aldric 1,1'
        contains "$output" "put a label with a space in quotes"
        run -2 $tool -m keep --batch - <<<'"Sir Aldric 1,1'
        contains "$output" ERROR
    done
}

@test "a quote within a label is only a letter" {
    cm-commit -m keep -o keep -e "[{kind: set_spawn, label: \"o'er\", at: '1,0'}, {kind: set_spawn, label: \"Ann's inn\", at: '3,0'}]"
    equal "$(bars cm-path -m keep --batch - <<<"o'er \"Ann's inn\"")" "VALID|2.00000|2.00000"
}

@test "in a text answer, each is one field between tabs" {
    contains "$(bars cm-path keep --from 'Sir Aldric' --to 5,1 --overwatch)" "|door=front door"
    contains "$(bars cm-path keep --from 'Sir Aldric' --to 5,1 --overwatch)" "|first_seen_by=orc chief"
    contains "$(bars cm-path keep --from 'Sir Aldric' --to 8,2 --alternatives)" "|hazard=wet grass|seen_by=orc chief:"
    contains "$(bars cm-los keep --from 0,0 --to 'far camp')" "OBSTACLE|layer|old oak|4,0:1|"
    contains "$(bars cm-aim keep --from 'Sir Aldric' --to 'orc chief')" "|orc chief|"
    cm-path keep --from 'Sir Aldric' --range --allowance 0m --json >range
    equal "$(bars cm-los keep --unit 'Sir Aldric' --enemy 'orc chief' --threats range)" \
        "0,1:0|0.00000|1|1|NONE|orc chief|CLEAR|NONE"
}

@test "dumps, diffs and logs give them back" {
    for format in yaml json; do
        cm-dump --format $format keep | cm-gen - | cmp - keep
    done
    { cm-diff land keep || true; } | cm-commit -m land | cmp - keep
    cm-commit -m land log | cmp - keep
    cm-commit -m keep --log log -e '{kind: undo}' | cmp - land
}

@test "a template numbers them, and its commits name them" {
    cat >t.yaml <<'END'
at: [1, 0]
legend: {g: {token: {label: gate guard, hp: 5}}}
storeys: {plan: [gg]}
commits: {kind: apply_damage, unit: gate guard2, amount: 2}
END
    contains "$(cm-stamp -m keep t.yaml | cm-dump)" "unit gate guard2 at 2,0@1, 3 hp"
}

@test "expectations name them, even one that starts with 'some'" {
    cm-commit -m keep -o keep -e '{kind: set_spawn, label: some place, at: "2,1"}'
    cat >e.yaml <<'END'
- {from: Sir Aldric, to: front door, cost: 4}
- {from: Sir Aldric=far camp, to: [orc chief, "zone:wet grass"], sight: clear}
- {from: Sir Aldric, to: some zone:wet grass, route: yes}
- {from: Sir Aldric, to: every some place, cost: 2}
END
    run -0 cm-check keep --assert e.yaml
    contains "$output" "ok 6 - from Sir Aldric to front door: cost 4"
    contains "$output" "ok 9 - "
}

@test "a short waiver takes one in quotes" {
    cm-gen --size 9x9 --flat 1 | cm-commit -o vault -e '[
        {kind: set_panel, line: [[2,2], [5,2], [5,5], [2,5], [2,2]], type: brick},
        {kind: set_layer, region: [2,2,3,3], layer: {type: steel, bottom: 4, top: 4.25}},
        {kind: set_spawn, at: "0,0"}, {kind: drop_object, object: old chest, at: "3,3:0"}]'
    run -1 cm-check vault
    contains "$output" "sealed-room"
    echo '{from: spawn:0, to: "1,1", route: yes}' >e.yaml
    for waiver in 'sealed-room="old chest" it is a vault' "sealed-room='old chest' it is a vault"; do
        run -0 cm-check vault --assert e.yaml --waive "$waiver"
        contains "$output" "2,2:0 (waived)"
    done
}

@test "the names in an OBJ file stay one word each" {
    cm-commit -m keep -e '{kind: set_aperture, name: front door, closed: true}' | cm-mesh --format obj -o keep.obj
    grep -x 'o front=20door' keep.obj
    grep -x 'newmtl old=20oak' keep.mtl
    equal "$(awk '/^(o|g|usemtl|newmtl) / && NF != 2' keep.obj keep.mtl)" ""
}

@test "an export and an import keep them" {
    cm-export keep -o keep.tmx
    run -0 cm-dump <(cm-import keep.tmx)
    contains "$output" "unit Sir Aldric at 0,1"
    contains "$output" "spawn far camp"
    contains "$output" "old oak"
    contains "$output" "aperture front door"
    contains "$output" "zone wet grass"
    sed 's/\(keep_spaces.*\)true/\1false/' keep.tmx >joined.tmx
    contains "$(cm-import joined.tmx | cm-dump)" "unit Sir_Aldric at 0,1"
}
