#!/usr/bin/env bats
# cm-path, and its answers drawn by cm-dump --overlay. Costs are worked out by hand.

load helpers

# Flat stone, 5 by 3, with a wall at 2,0 and 2,1.
setup() {
    common_setup
    cm-gen --size 5x3 --flat 1 -o yard.cmap
    change '{kind: resize_layer, region: [2,0,1,2], top: 4}'
}

change() {
    cm-commit -m yard.cmap -o yard.cmap -e "$1"
}

path() {
    cm-path -m yard.cmap "$@"
}

# answers STATUS FIRST_LINE OPTION...
answers() {
    run "-$1" --separate-stderr path "${@:3}"
    equal "${lines[0]//$'\t'/ }" "$2"
}

# batch LINES OPTION...: the answers on one line.
batch() {
    printf '%b' "$1" | path --batch - "${@:2}" | xargs
}

add_unit() {
    change "{kind: place_unit, hp: 5, $1}"
}

@test "the example house is walked from outside, through the door and up the stairs, at any seed" {
    for seed in {1..20}; do
        route=$(cm-gen --seed "$seed" | cm-stamp "$EXAMPLES/building.yaml" | cm-path | cut -d: -f1 | xargs)
        [[ $route == VALID*' 18,19 '*' 15,18 '*' 14,13 '*' 16,15 '*' 18,15' ]] || equal "$route" "a way in"
    done
}

@test "a route gives each step's cost and the total" {
    equal "$(path --from 0,1 --to 2,2)" $'VALID\t2.41421\t2.41421
0,1:0\t1.00000\t0.00000\t0.00000
1,2:0\t1.00000\t1.41421\t1.41421
2,2:0\t1.00000\t1.00000\t2.41421'
}

@test "with no route, it gives the way to the nearest place" {
    change '{kind: resize_layer, region: [2,2,1,1], top: 4}'
    answers 1 'BLOCKED_PATH - -' --from 0,1 --to 4,1
    equal "${lines[1]}" $'NEAREST\t1.00000\t1.00000'
    contains "$stderr" 'the nearest place is 1,1:0'
}

@test "an allowance is in metres, or in inches if the map has them" {
    answers 0 'VALID 4.00000 4.00000' --from 1,1 --to 3,1 --allowance 4m
    answers 1 'INSUFFICIENT_MOVEMENT - -' --from 1,1 --to 3,1 --allowance 3.99m
    answers 1 'RULE_PENDING - -' --from 1,1 --to 3,1 --allowance 2in
    fails 1 RULE_PENDING path --from 1,1 --range --allowance 2in
    change '{kind: set_rules, inch: 2}'
    answers 0 'VALID 4.00000 4.00000' --from 1,1 --to 3,1 --allowance 2in
}

@test "past twice the allowance and 100 m, it gives the nearest place and no cost" {
    cm-gen --size 200x3 --flat 1 -o yard.cmap
    answers 1 'INSUFFICIENT_MOVEMENT - -' --from 0,1 --to 106,1 --allowance 3m
    equal "${lines[1]}" $'CHEAPEST\t106.00000\t106.00000'
    answers 1 'INSUFFICIENT_MOVEMENT - -' --from 0,1 --to 107,1 --allowance 3m
    equal "${lines[1]}" $'NEAREST\t3.00000\t3.00000'
    contains "$stderr" 'the nearest place within it is 3,1:0'
    run -1 --separate-stderr path --from 0,1 --to 107,1 --allowance 3m --json
    equal "$(jq -c '[.verdict, .cost, .waypoints[-1].x]' <<<"$output")" '["INSUFFICIENT_MOVEMENT",null,3]'
    contains "$(cm-dump yard.cmap --region 0,0,9,3 --overlay - <<<"$output")" 'stops short at 3,1:0'
    equal "$(printf '0,1 106,1\n0,1 107,1\n' | path --batch - --allowance 3m --json | jq .cost | xargs)" '106 null'
    change '{kind: resize_layer, region: [190,0,1,3], top: 4}'
    answers 1 'BLOCKED_PATH - -' --from 0,1 --to 199,1 --allowance 3m
    equal "${lines[1]}" $'NEAREST\t3.00000\t3.00000'
    answers 1 'BLOCKED_PATH - -' --from 100,1 --to 199,1 --allowance 3m
    equal "${lines[1]}" $'NEAREST\t89.00000\t89.00000'
}

@test "a range lists costs and the places before" {
    equal "$(path --from 0,0 --range --allowance 1m | xargs)" \
        '0,0:0 0.00000 0,0:0 1,0:0 1.00000 0,0:0 0,1:0 1.00000 0,0:0'
}

@test "other floors are mentioned, and can be named" {
    change '{kind: set_layer, region: [0,0,1,1], layer: {type: skystone, bottom: 4, top: 5}}'
    answers 1 'BLOCKED_PATH - -' --from 1,0 --to 0,0
    contains "$stderr" 'also a floor at 0,0:0, 1 m up'
    for floor in 0,0:0 0,0@1.2; do
        answers 0 'VALID 1.00000 1.00000' --from 1,0 --to $floor
        equal "$stderr" ''
    done
    fails 2 'not the topmost' path --from 0,0:0 --to 1,0 --topmost
}

@test "profiles and --size change the walker" {
    echo '{"neighbours": 4, "costs": {"stone": 2}}' >rook.json
    answers 0 'VALID 4.00000 2.00000' --from 0,0 --to 1,1 --profile rook.json
    answers 1 'BLOCKED_PATH - -' --from 0,0 --to 3,0 --size 2
    answers 1 'BLOCKED_PATH - -' --from 0,0 --to 3,0 --profile "$EXAMPLES/profiles/cart.yaml"
    change '{kind: resize_layer, region: [2,0,1,1], top: 2.5}'
    answers 0 'VALID 2.75000 2.00000' --from 1,0 --to 3,0 --profile "$EXAMPLES/profiles/scout.yaml"
}

@test "a unit brings its walker, can be imagined elsewhere, and blocks those who know of it" {
    add_unit 'unit: rook, at: "0,0", team: red, neighbours: 4'
    add_unit 'unit: spy, at: "2,2", team: blue, detection: hidden'
    answers 0 'VALID 2.00000 2.00000' --from rook --to 1,1
    answers 0 'VALID 2.00000 2.00000' --from rook=1,1 --to 0,0
    answers 1 'BLOCKED_PATH - -' --unit rook --to 3,2
    answers 0 'VALID 5.00000 5.00000' --unit rook --to 3,2 --as red
    fails 2 "nothing is labelled 'spy'" path --unit rook --to spy --as red
    equal "$(batch 'rook 1,1\n3,0 4,1\nrook=3,0 4,1\nspy 3,2')" \
        'VALID 2.00000 2.00000 VALID 1.41421 1.41421 VALID 2.00000 2.00000 VALID 1.00000 1.00000'
}

@test "--require keeps to a track" {
    for at in 0,0 0,1 0,2 1,2; do
        change "{kind: set_improvement, at: \"$at\", id: rail, hp: 1}"
    done
    answers 0 'VALID 3.00000 3.00000' --from 0,0 --to 1,2 --require rail
}

@test "--emit writes a move that cm-commit takes" {
    add_unit 'unit: ann, at: "0,0"'
    path --unit ann --to 4,0 --emit >move.json
    cm-commit -m yard.cmap -o yard.cmap move.json
    answers 0 'VALID 1.00000 1.00000' --unit ann --to 4,1
    fails 1 BLOCKED_PATH path --unit ann --to 2,0 --emit
    fails 2 'leave out --from' path --from ann=0,0 --to 1,0 --emit
    fails 2 '--unit LABEL' path --from 0,0 --to 1,0 --emit
}

@test "given segments are judged, and a refusal has a proposal" {
    answers 0 'VALID 2.23607 2.23607' --from 0,0 --to 1,2 --straight
    answers 0 'VALID 4.00000 4.00000' --from 1,1 --via 1,2 --via 3,2 --to 3,1
    answers 1 'OUT_OF_BOUNDS - -' --from 0,2 --to 9,2 --straight
    fails 2 "nothing is labelled 'bob'" path --from 0,2 --to bob --straight
    answers 1 'BLOCKED_PATH - -' --from 1,1 --to 3,1 --straight
    equal "${lines[1]}" $'PROPOSED_ROUTE\t4.00000\t4.00000'
}

@test "--emit writes judged segments as they are, at their own cost" {
    add_unit 'unit: ann, at: "0,0"'
    fails 1 BLOCKED_PATH path --unit ann --to 4,0 --straight --emit
    path --unit ann --via 1,2 --via 3,2 --to 4,0 --allowance 6.473m --emit >move.json
    contains "$(cat move.json)" '"via":["1,2:0","3,2:0"]'
    cm-commit -m yard.cmap -o yard.cmap move.json
    answers 0 'VALID 1.00000 1.00000' --unit ann --to 4,1
}

@test "--require goes round a track that is cut, while there is a way" {
    change '{kind: set_improvement, region: [0,0,2,3], id: rail, hp: 1, severable: true}'
    answers 0 'VALID 2.00000 2.00000' --from 0,0 --to 0,2 --require rail
    change '{kind: pillage_improvement, at: "0,1"}'
    answers 0 'VALID 4.00000 4.00000' --from 0,0 --to 0,2 --require rail
    answers 1 'BLOCKED_PATH - -' --from 0,0 --to 0,2 --require rail --straight
    contains "$stderr" "the required 'rail' is missing or pillaged at 0,1"
    fails 2 'missing or pillaged' path --from 0,1 --to 0,2 --require rail
    change '{kind: pillage_improvement, at: "1,1"}'
    answers 1 'BLOCKED_PATH - -' --from 0,0 --to 0,2 --require rail
}

@test "--alternatives goes round a hazard" {
    change '{kind: set_zone, name: gas, type: GAS, polygon: [[0,1],[1,1],[1,2],[0,2]], bottom: 0, top: 3, hazard: true}'
    answers 0 'VALID 2.00000 2.00000' --from 0,0 --to 0,2 --alternatives
    contains "${lines[2]}" hazard
    contains "$output" $'LEAST_HAZARDOUS\t2.82843'
}

@test "a proposal lists its hazards, and who would see it" {
    change '{kind: place_unit, unit: sentry, team: blue, at: "1,0"}'
    change '{kind: set_zone, name: gas, region: [0,1,2,1], hazard: true}'
    answers 0 'VALID 2.00000 2.00000' --from 0,0 --to 0,2 --alternatives
    contains "$output" $'LEAST_EXPOSED\t2.00000\t2.00000\thazard=gas\tseen_by=sentry:2.00000\n'
    contains "$(path --from 0,0 --to 0,2 --alternatives --json)" \
        '"hazards":["gas"],"seen_by":[{"enemy":"sentry","metres":2}]'
}

@test "bad input is named, and exits with 2" {
    fails 2 'no spawn:0' path
    fails 2 '--to: 9,0 is off the 5x3 map' path --from 0,0 --to 9,0
    fails 2 "nothing is labelled 'bob'" path --from bob --to 0,0
    fails 2 "no unit is labelled 'bob'" path --from bob=0,0 --to 0,0
    fails 2 'is a point in space' path --from 0,0,0 --to 0,0
    fails 2 far path --from 0,0 --to 1,0 --allowance far
    fails 2 'only one of' path --range --emit
    fails 2 '-m FILE' cm-path --batch -
    fails 2 '--jobs' path --batch /dev/null --jobs 0
    fails 2 'would overwrite' path --from 0,0 --to 1,0 -o yard.cmap
    fails 2 'would overwrite' path --batch /dev/null -o yard.cmap
    echo 'max_dorp: 3' >typo.yaml
    fails 2 "typo.yaml:1:1: unknown key 'max_dorp'" path --from 0,0 --to 1,0 --profile typo.yaml
    echo 'costs: {stoen: 2}' >typo.yaml
    fails 2 "typo.yaml: unknown material 'stoen'" path --from 0,0 --to 1,0 --profile typo.yaml
    echo 'costs: {stone: 0}' >shy.yaml
    fails 2 0,0 path --from 0,0 --to 1,0 --profile shy.yaml
}

@test "a batch takes CRLF, a BOM, blank lines and no last line end" {
    equal "$(batch '\xef\xbb\xbf0,0 1,1\r\n\r\n  \n0,0\t 2,0\r\n1,1 3,1')" \
        'VALID 1.41421 1.41421 BLOCKED_PATH - - VALID 4.00000 4.00000'
    equal "$(echo '0,0 1,0' | path --batch - --json)" '{"kind":"cost","verdict":"VALID","cost":1.00000,"distance":1.00000}'
}

@test "bad lines of a batch keep their place, and are named by number" {
    { yes '0,0 1,0' | head -150000 && printf '\n0,0\n0,0 9,9\n0,0 1,0\n'; } >lines.txt
    run -2 --separate-stderr bash -o pipefail -c 'cm-path -m yard.cmap --batch lines.txt | tail -3 | xargs'
    equal "$output" 'ERROR - - ERROR - - VALID 1.00000 1.00000'
    contains "$stderr" 'lines.txt: line 150002: expected FROM TO'
    contains "$stderr" 'lines.txt: line 150003: 9,9 is off'
    echo old >answers.txt
    fails 2 'line 150002' path --batch lines.txt -o answers.txt
    equal "$(cat answers.txt)" old
    printf '0,0 1,0\r0,0 1,1\r' >mac.txt
    fails 2 'bare CR' path --batch mac.txt -o answers.txt
    head -c 2000000 /dev/zero >long.txt
    fails 2 'line 1 is longer' path --batch long.txt
}

@test "a batch gives the figures of single queries, on any number of threads" {
    cm-gen -o yard.cmap
    awk 'BEGIN { for (i = 0; i < 3000; i++) print i % 32 "," i % 29, i * 7 % 31 "," i * 5 % 27 }' >lines.txt
    path --batch lines.txt --jobs 1 >one
    path --batch lines.txt --jobs 7 | cmp - one
    equal "$(sed -n 1000p one)" "$(path --from 7,13 --to 18,0 | sed -n 1p)"
}

@test "a batch answers each line before the next is sent" {
    mkfifo questions replies
    path --batch - <questions >replies 3>&- &
    exec 7>questions 8<replies
    for z in 1 2; do
        echo "0,0 0,$z" >&7
        read -r -t 20 _ cost _ <&8
        equal "$cost" "$z.00000"
    done
    exec 7>&-
    wait $!
}

@test "cm-dump draws routes, proposals and ranges" {
    draw() { path --json "$@" | cm-dump yard.cmap --overlay -; }
    contains "$(draw --from 1,1 --to 3,1)" $' 1 . S>^^>G.\n 2 . ******.'
    contains "$(draw --from 1,1 --to 3,1 --straight)" $' 1 . >X^^~~.\n 2 . ~~~~~~.'
    contains "$(draw --from 0,0 --range --allowance 5m)" ' 2 02030405.'
}

@test "an overlay that is not an answer, or is from another map, is refused" {
    echo '{"cost": 1}' >odd.json
    fails 2 'odd.json:1:1: expected a route' cm-dump yard.cmap --overlay odd.json
    fails 2 'is empty' cm-dump yard.cmap --overlay /dev/null
    cm-gen --flat 1 | cm-path --from 9,9 --to 9,8 --json >far.json
    fails 2 'made on another' cm-dump yard.cmap --overlay far.json
    fails 2 'on the plan' cm-dump yard.cmap --overlay far.json --slice 1
}

@test "in JSON, a batch gives the cost of a route that is too long, as one query does" {
    equal "$(echo '0,2 4,2' | cm-path -m yard.cmap --allowance 2m --batch - --json | jq -c '[.verdict, .cost]')" \
        '["INSUFFICIENT_MOVEMENT",4]'
}
