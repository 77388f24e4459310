#!/usr/bin/env bats
# cm-check --assert. On level ground a straight step costs 1, so answers can be counted by hand.

load helpers

# Red and blue face each other along row 2. A wall hides blue's other spawn, a low one lines the
# trench, and a closed door leads to the yard beyond x = 22.
setup() {
    common_setup
    cm-gen --size 26x9 --flat 1 | cm-commit -o it.cmap -e '[
        {kind: set_rules, inch: 2},
        {kind: set_spawn, at: "0,2", team: red},
        {kind: set_spawn, at: "20,2", team: blue, label: near},
        {kind: set_spawn, at: "20,8", team: blue, label: hidden},
        {kind: set_spawn, at: "9,2", label: goal},
        {kind: set_layer, region: [19,6,1,3], layer: {type: brick, bottom: 1, top: 4}},
        {kind: set_layer, region: [4,5,1,4], layer: {type: brick, bottom: 1, top: 2.25}},
        {kind: set_zone, name: trench, type: OPEN, region: [5,6,1,2]},
        {kind: set_layer, region: [22,0,1,9], layer: {type: brick, bottom: 1, top: 4}},
        {kind: set_aperture, name: door, region: [22,2,1,1], y: 1, width: 1, height: 2,
         carve: true, closed: true},
        {kind: place_unit, unit: ox, team: green, at: "12,0", width: 2, length: 2},
        {kind: place_unit, unit: porter, team: green, at: "21,2", opens_doors: true}]'
}

# expect STATUS KEYS [WORDS]
expect() {
    echo "- {$2}" >expect.yaml
    run "-$1" cm-check it.cmap --assert expect.yaml
    contains "$output" "${3-}"
}

@test "the report is TAP, with the lints first" {
    cat >expect.yaml <<-'EOF'
		- from: team:red
		  to: goal
		  cost: 9m
		- name: "lane #1 \\ # TODO\nok"
		  from: team:red
		  to: team:blue
		  sight: blocked
	EOF
    run -1 cm-check it.cmap --assert expect.yaml
    equal "$output" 'ok 1 - lint bad-spawn
ok 2 - lint unreachable
ok 3 - lint sealed-room
ok 4 - lint trap
ok 5 - lint unheld
ok 6 - from team:red to goal: cost 9m
# 0,2:0 to goal (9,2:0): cost 9.00 m
not ok 7 - lane \#1 \\ \# TODO\\x0aok
# expect.yaml:4: expected from team:red to team:blue: sight blocked
# 0,2:0 to near (20,2:0): sight CLEAR, cover NONE
1..7'
    run -1 cm-check it.cmap --assert expect.yaml --json
    equal "${lines[0]}" '{"kind":"result","name":"from team:red to goal: cost 9m","passed":true,"origin":"expect.yaml:1","expected":"from team:red to goal: cost 9m","found":["0,2:0 to goal (9,2:0): cost 9.00 m"]}'
}

@test "a finding fails its lint's point unless it is waived" {
    cm-commit -m it.cmap -o it.cmap -e '{kind: resize_layer, region: [15,5,1,1], top: 0.5}'
    echo '{from: near, to: goal, route: yes}' >expect.yaml
    echo 'step_ceiling: 0.25' >cart.yaml
    run -1 cm-check it.cmap --assert expect.yaml --profile cart.yaml
    contains "$output" $'not ok 4 - lint trap\n# 15,5:0: a walker'
    run -0 cm-check it.cmap --assert expect.yaml --profile cart.yaml --waive trap
    contains "$output" $'\nok 4 - lint trap\n# 15,5:0 (waived): a walker'
}

@test "bounds on cost" {
    for bounds in 9 9m 4.5in "at most 9m" "At Least 9 m" "8 to 10" "10m to 8m" "4 to 5in" "9m to 5in"; do
        expect 0 "from: spawn:0, to: goal, cost: $bounds"
    done
    for bounds in 9.1 9in "at most 8.99m" "at least 5in" "5 to 8" "5 to 9in"; do
        expect 1 "from: spawn:0, to: goal, cost: $bounds" "cost 9.00 m"
    done
    expect 1 'from: goal, to: "24,2", cost: at least 1m' "no route"
}

@test "every member must hold, or some one" {
    expect 1 "from: team:red, to: team:blue, sight: clear" "to hidden (20,8:0): sight BLOCKED"
    expect 1 "from: team:red, to: every team:blue, sight: at least partial"
    expect 0 "from: team:red, to: some team:blue, sight: blocked"
    expect 0 "from: some team:blue, to: goal, cost: at most 11m"
    expect 1 "from: some team:blue, to: goal, cost: at most 10m" "hidden (20,8:0) to goal"
    expect 0 'from: "spawn:*", to: "spawn:*", cost: at least 6m' "and 4 more"
}

@test "spread compares teams by their best, or the members of one group" {
    expect 0 "from: [team:red, team:blue], to: goal, spread: 2m" "spread 2.00 m"
    expect 1 "from: [team:red, team:blue], to: goal, spread: 1.9m"
    expect 1 "from: team:blue, to: goal, spread: 2m" "hidden (20,8:0) to goal"
    expect 1 'from: [team:red, team:blue], to: "24,2", spread: 99m' "no route"
    expect 1 "from: team:red, to: goal, spread: 2m" "two or more"
}

@test "a route ends at the nearest part of an area, and cover is asked of all of it" {
    expect 0 'from: "9,6", to: zone:trench, cost: 4m' "to 5,6:0"
    expect 0 'from: goal, to: "23,0,3,9", route: no' "to 23,0,3,9: no route"
    expect 0 'from: "0,7", to: zone:trench, cover: at least partial'
    expect 1 'from: goal, to: zone:trench, cover: at least light' "to 5,7:0: sight CLEAR, cover NONE"
    expect 0 'from: "0.5,30,7.5", to: zone:trench, cover: at most light'
}

@test "units walk as themselves, and are in nobody's way" {
    expect 0 'from: porter, to: "24,2", cost: 3m'
    expect 0 'from: near, to: "24,2", route: no'
    expect 0 'from: near, to: "24,2", cost: 4m, profile: {opens_doors: true}'
    expect 0 'from: ox, to: "24,2", route: no, profile: {opens_doors: true}'
    expect 0 'from: near, to: porter, cost: 1m'
    expect 1 'from: "ox=18,7", to: goal, route: yes' "cannot stand at the start"
}

@test "a profile is looked for beside the file" {
    mkdir mission
    echo 'costs: {stone: 2}' >mission/slow.yaml
    echo '{from: "spawn:0", to: goal, cost: 18m, profile: slow.yaml}' >mission/expect.yaml
    cm-check it.cmap --assert mission/expect.yaml
    rm mission/slow.yaml
    fails 2 "mission/expect.yaml:1:49: mission/slow.yaml: No such file" \
        cm-check it.cmap --assert mission/expect.yaml
}

@test "what the map lacks never passes" {
    expect 1 "from: near, to: gaol, route: no" "nothing is labelled 'gaol' (did you mean 'goal'?)"
    expect 1 "from: team:rde, to: goal, sight: blocked" "'team:rde' has no members"
    expect 1 "from: near, to: zone:trenc, route: no" "did you mean 'trench'"
    expect 1 'from: near, to: "town:*", route: no' "has no members"
    expect 1 'from: near, to: "99,99", route: no' "off the 26x9 map"
    expect 1 'from: near, to: "1,2,3", route: no' "a point in space"
    expect 1 "from: near, to: near, route: no" "the same place"
    cm-gen --flat 1 -o it.cmap
    expect 1 'from: "0,0", to: "1,1", cost: at least 0in' "no scale for inches"
}

@test "a malformed file is refused" {
    expect 2 "from: a, to: b" "expect.yaml:1:3: an expectation needs 'route'"
    expect 2 "from: [3, 4], to: b, route: no" "put quotes round"
    expect 2 "from: [], to: b, route: no" "each need a place"
    expect 2 "from: a, to: b, cost: under 3m" "give a length such as"
    expect 2 "from: a, to: b, cover: lightly" "give none, light"
    expect 2 "from: a, to: b, sigth: clear" "did you mean 'sight'"
    expect 2 "from: a, to: b, route: no, cost: 1" "no 'cost'"
    expect 2 "from: a, to: b, route: no, profile: {hieght: 1}" "did you mean 'height'"
    : >expect.yaml
    fails 2 "there are no expectations" cm-check it.cmap --assert expect.yaml
}

@test "the chamber meets its expectations" {
    cm-gen --empty --size 60x30 | cm-commit "$EXAMPLES/chamber/chamber.yaml" |
        cm-check --assert "$EXAMPLES/chamber/expect.yaml"
}

@test "a profile or a spec that is a pipe is refused, and not waited on" {
    mkdir specs
    mkfifo specs/pipe.yaml
    cm-gen --flat 1 -o flat.cmap
    echo '{from: "0,0", to: "1,1", route: yes, profile: specs/pipe.yaml}' >piped.yaml
    fails 2 "not an ordinary file" timeout 20 cm-check flat.cmap --assert piped.yaml
    fails 2 "not an ordinary file" timeout 20 cm-commit -m flat.cmap --specs specs -e '{kind: wait}'
}
