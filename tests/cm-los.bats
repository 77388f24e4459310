#!/usr/bin/env bats
# cm-los, its answers drawn by cm-dump --overlay, and --as. Answers are worked out by hand, for a
# walker 1.75 m tall whose eye is 1.5 m up.

load helpers

# Flat stone 1 m thick, 7 by 3.
setup() {
    common_setup
    cm-gen --size 7x3 --flat 1 -o yard.cmap
}

change() {
    cm-commit -m yard.cmap -o yard.cmap -e "$1"
}

# wall TOP: at 4,0 and 4,1.
wall() {
    change "{kind: resize_layer, region: [4,0,1,2], top: $1}"
}

add_unit() {
    change "{kind: place_unit, $1}"
}

los() {
    cm-los -m yard.cmap "$@"
}

# answers FIRST_LINE OPTION...
answers() {
    run -0 --separate-stderr los "${@:2}"
    equal "${lines[0]//$'\t'/ }" "$1"
}

# batch LINES OPTION...: the answers on one line.
batch() {
    printf '%b' "$1" | los --batch - "${@:2}" | xargs
}

# draw OPTION...: the three rows of the plan.
draw() {
    los --json "$@" | cm-dump yard.cmap --overlay - >plan.txt
    sed -n 's/^ [0-2] //p' plan.txt | xargs -d '\n' printf '%s|'
}

@test "with no places it looks from spawn 0 to spawn 1, and exits 0 though it sees nothing" {
    fails 2 'give --from X,Z: the map has no spawn:0' los
    cm-gen | cm-stamp "$EXAMPLES/building.yaml" -o yard.cmap
    run -0 los
    equal "$output" "$(los --from spawn:0 --to spawn:1)"
    contains "${lines[0]}" $'BLOCKED\tTOTAL'
    run -0 --separate-stderr los --to 15,15
    contains "$stderr" 'there is also a floor at 15,15:4'
}

@test "a look gives grades, distance, inches and the first thing in the way" {
    equal "$(los --from 0,0 --to 2,0)" $'CLEAR\tNONE\t2.00000\t1.00000\t0.00000'
    wall 2
    answers 'PARTIAL PARTIAL 5.00000 0.50000 0.50000' --from 0,1 --to 5,1
    change '{kind: set_rules, inch: 2}'
    equal "$(los --from 0.5,1.5,0.5 --to 6.5,1.5,0.5)" $'BLOCKED\tTOTAL\t6.00000\t0.00000\t1.00000
INCHES\t3.00000
OBSTACLE\tlayer\tstone\t4,0:0\t4.00000,1.50000,0.50000'
    equal "$(los --from 0.5,1.5,0.5 --to 6.5,1.5,0.5 --json)" \
        '{"kind":"look","sight":"BLOCKED","cover":"TOTAL","distance":6,"inches":3,"gap":6,"visible":0,"covered":1,"from":{"point":{"x":0.5,"y":1.5,"z":0.5}},"to":{"point":{"x":6.5,"y":1.5,"z":0.5}},"eye":{"x":0.5,"y":1.5,"z":0.5},"aim":{"x":6.5,"y":1.5,"z":0.5},"obstacle":{"what":"layer","name":"stone","x":4,"z":0,"layer":0,"point":{"x":4,"y":1.5,"z":0.5}}}'
}

@test "beyond the map is air, and nothing is seen from inside a solid" {
    answers 'CLEAR NONE 20.00000 1.00000 0.00000' --from -5,2,1 --to 15,2,1
    answers 'BLOCKED TOTAL 4.00000 0.00000 1.00000' --from 0.5,0.5,0.5 --to 0.5,4.5,0.5
}

@test "a unit can be supposed elsewhere, and profiles change either body" {
    wall 2
    add_unit 'unit: rat, at: "6,2", height: 0.5, eye: 0.25'
    answers 'BLOCKED TOTAL 5.00000 0.00000 1.00000' --from 0,1 --to rat=5,1
    contains "$(los --from rat=1,1 --to 0,1 --json)" '"from":{"unit":"rat","x":1,"z":1,"layer":0}'
    echo '{height: 0.5, eye: 0.25}' >low.yaml
    answers 'BLOCKED TOTAL 5.00000 0.00000 1.00000' --from 0,1 --to 5,1 --target-profile low.yaml
    answers 'BLOCKED TOTAL 3.00000 0.00000 1.00000' --from 3,1 --to 6,1 --profile low.yaml
    echo '{height: 1.75, eye: 1.5}' >tall.yaml
    equal "$(batch 'rat=0,1 5,1\n0,1 5,1' --profile tall.yaml)" "$(batch '0,1 5,1\n0,1 5,1')"
}

@test "--peek leans round a corner and says from where" {
    wall 4
    answers 'BLOCKED TOTAL 3.16228 0.00000 1.00000' --from 3,1 --to 6,0
    answers 'CLEAR NONE 3.16228 1.00000 0.00000' --from 3,1 --to 6,2 --peek
    equal "${lines[1]}" $'FROM\t3,2:0'
    equal "$(batch '3,1 6,2' --peek)" 'CLEAR NONE 3.16228 1.00000 0.00000'
}

@test "--sides gives four heights" {
    wall 2.25
    equal "$(los --sides 3,0 | xargs)" 'NORTH 0.00000 EAST 1.25000 SOUTH 0.00000 WEST 0.00000'
    equal "$(los --sides 4,2 --json)" \
        '{"kind":"sides","at":{"x":4,"z":2,"layer":0},"north":1.25,"east":0,"south":0,"west":0}'
}

@test "--fov lists what is within a radius in metres or inches" {
    local near='0,0:0 1.00000 0.00000 1,0:0 1.00000 1.00000 0,1:0 1.00000 1.00000'
    equal "$(los --fov --from 0,0 --radius 1 | xargs)" "$near"
    equal "$(los --fov --from 0,0 | grep -c '')" 21
    fails 2 'declares its inch' los --fov --from 0,0 --radius 0.5in
    change '{kind: set_rules, inch: 2}'
    equal "$(los --fov --from 0,0 --radius 0.5in | xargs)" "$near"
    equal "$(los --fov --from 0,0 --radius 0m --json)" '{"kind":"field","from":{"x":0,"z":0,"layer":0},"count":1}
{"kind":"glimpse","x":0,"z":0,"layer":0,"visibility":1,"distance":0}'
}

@test "a field of view is drawn on all floors" {
    change '{kind: set_layer, region: [3,0,1,1], layer: {type: skystone, bottom: 3, top: 3.25}}'
    equal "$(draw --fov --from 0,0 --radius 3)" 'V>vvvvv0. . .|vvvvvv. . . .|vvvvvv. . . .|'
    equal "$(draw --fov --from 0,0)" 'V>vvvvv+vvvvvv|vvvvvvvvvvvvvv|vvvvvvvvvvvvvv|'
    contains "$(cat plan.txt)" 'v+ seen on several floors'
    contains "$(draw --fov --from 3,0:1 --radius 9)" 'V>'
    contains "$(cat plan.txt)" 'V> viewer at 3,0:1'
}

@test "smoke is drawn as dim sight, and named as what is in the way" {
    change '{kind: set_zone, name: fog, type: SMOKE, polygon: [[4,0],[5,0],[5,3],[4,3]], bottom: 0, top: 9, opacity: 0.5}'
    equal "$(draw --fov --from 0,1 | cut -d'|' -f2)" 'V>vvvvvv?f????'
    [[ $(cat plan.txt) == *'?? seen dimly'* && $(cat plan.txt) != *'one floor'* ]]
    equal "$(los --from 0.5,2,1.5 --to 6.5,2,1.5 | xargs)" \
        'PARTIAL NONE 6.00000 0.50000 0.00000 OBSTACLE zone fog 4,1 4.00000,2.00000,1.50000'
}

@test "a look is drawn, even from far off the map" {
    wall 4
    equal "$(draw --from 0.5,2,1.5 --to 6.5,2,1.5 | cut -d'|' -f2)" 'V>------!!-->T'
    contains "$(cat plan.txt)" '>T target at 6,1, 0% visible'
    equal "$(draw --from -1e6,2,2.5 --to 1e6,2,2.5 | cut -d'|' -f3)" '--------------'
    echo '{"kind":"look","visible":1}' >torn.json
    fails 2 "torn.json:1:1: expected 'from'" cm-dump yard.cmap --overlay torn.json
}

@test "a batch gives what single looks give, on any number of threads" {
    wall 2
    printf '%s\n' {0..6},{0..2}\ {0..6},1 >looks.txt
    while read -r from to; do los --from "$from" --to "$to" --json; done <looks.txt >single.json
    los --batch looks.txt --json --jobs 3 | cmp - single.json
    cmp <(los --batch looks.txt --jobs 1) <(los --batch looks.txt --jobs 5)
    equal "$(batch '\xEF\xBB\xBF0,0 1,0\r\n\r\n 0,-9,-1\t0,999991.25,-1')" \
        'CLEAR NONE 1.00000 1.00000 0.00000 CLEAR NONE 1000000.25000 1.00000 0.00000'
}

@test "a bad batch line is named, and the rest are answered" {
    printf '0,0\n0,nan,0 1,1\n0,0 1,0\nnobody 1,0\n' >looks.txt
    run -2 --separate-stderr los --batch looks.txt
    equal "$(xargs <<<"$output")" \
        'ERROR - - - - ERROR - - - - CLEAR NONE 1.00000 1.00000 0.00000 ERROR - - - -'
    contains "$stderr" 'looks.txt: line 1: expected FROM TO'
    contains "$stderr" "line 2: '0,nan,0' is not a point"
    contains "$stderr" "line 4: nothing is labelled 'nobody'"
    run -2 --separate-stderr los --batch looks.txt --json
    equal "${lines[0]}" '{"kind":"error"}'
    cm-dump yard.cmap --overlay - <<<"$output" | grep -q 'V> viewer at 0,0:0'
}

@test "bad places and options are refused" {
    for point in 0,inf,0 nan,1,1 1,1e999,1 1,2,3,4 1,,3; do
        fails 2 "--to: '$point' is not a point" los --from 0,0 --to "$point"
    done
    for point in 1000001,0,0 0,-1e7,0 0,0,1e200; do
        fails 2 '--to: a point must be three finite numbers from -1000000 to 1000000' \
            los --from 0,0 --to "$point"
    done
    add_unit 'unit: scout, at: "0,0"'
    fails 2 "--from: nothing is labelled 'scuot' (did you mean 'scout'?)" los --from scuot --to 1,1
    fails 2 "no unit is labelled 'ghost'" los --from ghost=1,1 --to 1,1
    fails 2 '9,9 is off the 7x3 map' los --from 0,0 --to 9,9
    fails 2 'a point has no sides' los --sides 1,2,1
    fails 2 'radius' los --fov --from 0,0 --radius -1
    fails 2 '--radius goes with --fov' los --radius 3
    fails 2 '--fov has no target' los --fov --to 1,1
    fails 2 'name the map with -m' cm-los --batch -
    echo 'hieght: 1' >odd.yaml
    fails 2 'odd.yaml:1:1' los --batch /dev/null --profile odd.yaml
}

@test "--as answers exactly as the map would without what is hidden from that team" {
    add_unit 'unit: rook, at: "0,1", team: red, detection: hidden'
    change '{kind: field_event, name: dusk, tick: 9, commits: [{kind: remove_token, token: rook}]}'
    mv yard.cmap known.cmap
    cp known.cmap yard.cmap
    add_unit 'unit: tank, at: "2,0", team: blue, size: 2, detection: hidden'
    change '{kind: field_event, name: ambush, tick: 3, commits: [{kind: set_detection, unit: tank, detection: visual_contact}]}'
    answers 'BLOCKED TOTAL 6.00000 0.00000 1.00000' --from rook --to 6,1
    answers 'BLOCKED TOTAL 6.00000 0.00000 1.00000' --from 0,1 --to 6,1 --as blue
    local question
    while read -ra question; do
        equal "$("${question[@]}" -m yard.cmap --as red 2>&1 | od -c)" \
            "$("${question[@]}" -m known.cmap 2>&1 | od -c)"
    done <<'END'
cm-dump
cm-dump --hash
cm-dump --column 2,0
cm-dump --slice 1.5
cm-dump --section z=1
cm-dump --format yaml
cm-dump --format json
cm-dump --format map
cm-dump --format map --region 1,0,4,3
cm-los --from rook --to 6,1 --json
cm-los --from rook --to tank
cm-los --from rook --to tnak
cm-los --from tank=0,0 --to 6,1
cm-los --from rook --fov
cm-los --sides 1,1
cm-path --from rook --to 6,1
cm-path --from rook --to 2,1
cm-path --from rook --to tnak
cm-path --from rook --to 6,1 --straight --json
cm-path --from rook --to 6,1 --via tank
cm-path --from rook --range
cm-path --unit rook --to 6,1 --emit
END
}
