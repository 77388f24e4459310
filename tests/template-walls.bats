#!/usr/bin/env bats
# Thin walls in templates, and what lets a template be a whole block: origin, ground and overlaps.

load helpers

LEGEND='legend:
  "-": &wall {panel: {type: brick}}
  "D": {<<: *wall, aperture: {name: door, closed: true}}
  ".": {type: planks, bottom: 0, top: 0.25}'

setup() {
    common_setup
    cm-gen --flat 2 --size 12x12 -o land.cmap
}

# stamp TEXT OPTION...: on land.cmap, as out.cmap.
stamp() {
    printf '%s\n' "$1" >t.yaml
    cm-stamp t.yaml -m land.cmap -o out.cmap "${@:2}"
}

# commits TEXT OPTION...: what it would do, one to a line and without quotes.
commits() {
    printf '%s\n' "$1" >t.yaml
    cm-stamp t.yaml -m land.cmap --emit "${@:2}" | jq -c '.commits[]' | tr -d '"' | sed 's/^{kind://; s/}$//'
}

# walls ROW...: a template whose rows begin at line 7, column 5.
walls() {
    printf '%s\n' "$LEGEND" storeys: '  walls: |2'
    printf '    %s\n' "$@"
}

layers() {
    cm-dump out.cmap --format json |
        jq -r ".columns[] | select(.x == $1 and .z == $2) | [.layers[] | \"\(.type) \(.bottom) \(.top)\"] | join(\"; \")"
}

@test "a room is one panel, and its door opens from the floor" {
    equal "$(commits "$(walls '+-+-+' '|. .|' '+-+D+')" --at 1,1)" \
        'set_layer,region:[1,1,2,1],layer:{type:planks,bottom:2,top:2.25}
set_panel,line:[[1,1],[3,1],[3,2],[1,2],[1,1]],type:brick,bottom:2,top:5
set_aperture,name:door,line:[[2,2],[3,2]],y:2.25,closed:true,carve:true'
}

@test "corners and floors may be drawn in several ways, and beside a plan" {
    stamp "$(walls '+-+-+' '|. .|' '+   +' '|. .|' '+-+-+')"
    mv out.cmap plain.cmap
    stamp "$(walls '-----' '|...|' '|...|' '|...|' '-----')"
    cmp plain.cmap out.cmap
    stamp "$(walls '┌-┬-┐' '|. .|' '' '|. .|' ' - -')"
    cmp plain.cmap out.cmap
    stamp "$(walls '+---+' '|   |' '' '|   |' '+---+')"$'\n  plan: [.., ..]'
    cmp plain.cmap out.cmap
}

@test "a door that runs through a corner is one, and others are numbered" {
    equal "$(commits "$(walls '+DDD+D+D+')" --at 0,1 | grep -o 'name.*]]')" 'name:door,line:[[0,1],[2,1]]
name:door2,line:[[2,1],[3,1]]
name:door3,line:[[3,1],[4,1]]'
}

@test "diagonals join their walls" {
    contains "$(commits "$(walls '  +-+' " /   \\" '+-+-+-+')" --at 0,0)" 'line:[[1,0],[2,0],[3,1],[0,1],[1,0]]'
}

@test "a window has a sill, a lintel and perhaps a pane" {
    stamp 'legend:
  o: {panel: {type: brick}, aperture: {sill: 0.5, height: 1.5, pane: glass}}
  O: {panel: {type: brick}, aperture: {sill: 0.5, height: 1.5}}
  S: {panel: {type: brick}, aperture: {name: way, secret: true, locked: true}}
storeys: {walls: +o+O+S+}' --at 0,1
    local dump
    dump=$(cm-dump out.cmap --format json)
    equal "$(jq -c '[.panels[] | [.pieces[] | [.type, .bottom, .top]] | sort]' <<<"$dump")" \
        '[[["brick",2,2.5],["brick",4,5],["glass",2.5,4]],[["brick",2,2.5],["brick",4,5]],[["brick",4.25,5]]]'
    equal "$(jq -c '.apertures[] | select(.name == "way") | [.closed, .locked, .secret]' <<<"$dump")" '[true,true,true]'
}

@test "a plan of the wrong parity is refused at its character" {
    fails 2 "t.yaml:7:8: '+' is a corner, but is in a side's place" stamp "$(walls '+--+' '|. |')"
    fails 2 "t.yaml:7:7: 'D' is in a corner's place" stamp "$(walls '+-D-+')"
    fails 2 "t.yaml:8:7: '.' needs a column" stamp "$(walls '+-+-+' '| . |')"
    fails 2 "t.yaml:8:8: '|' is a panel, but is in a column's place" stamp "$(walls '+-+-+' '|. |')"
    fails 2 "t.yaml:10:5: '+' is a corner" stamp "$(walls '+-+' '| |' '| |' '+-+')"
    fails 2 "t.yaml:7:6: '/' needs a column" stamp "$(walls '+/+')"
    fails 2 "t.yaml:7:6: the glyph 'x' is not in the legend" stamp "$(walls '+x+')"
    [ ! -e out.cmap ]
}

@test "mistakes in panels are named by line" {
    for case in "panels: {type: brick}|a panel needs a 'line'" \
        "panels: {line: [[0, 0], [1, 0]]}|'type'" \
        "panels: {type: brik, line: [[0, 0], [1, 0]]}|did you mean 'brick'" \
        "panels: {type: brick, line: [[0, 0]]}|2 to 4096 points" \
        "panels: {type: brick, line: [[1, 1], [1, 1]]}|no length" \
        "panels: {type: brick, line: [[0, 0], [1, 0]], top: 1, height: 1}|not both" \
        "panels: {type: brick, line: [[0, 0], [1, 0]], bottom: 1, top: 1}|above its bottom" \
        "apertures: {line: [[0, 0], [1, 0], [1, 1]]}|has 2 points" \
        "apertures: {at: [0, 0], line: [[0, 0], [1, 0]]}|one of 'at', 'region' and 'line'" \
        "apertures: {at: [0, 0], pane: glass}|takes a 'pane'" \
        "{legend: {w: {panel: {type: brick}}}, storeys: {plan: w}}|belongs in the storey's 'walls'" \
        "storeys: {y: 3}|needs 'plan' or 'walls'" \
        "ground: {type: asphalt, shape: FULL}|give it a region"; do
        fails 2 "${case#*|}" stamp "${case%|*}"
        contains "$stderr" "t.yaml:1:"
    done
    fails 1 "reaches height -1" stamp 'panels: {type: brick, line: [[0, 0], [1, 0]], bottom: -3}'
    fails 1 "leaves the 12x12 map" stamp 'panels: {type: brick, line: [[0, 0], [12.5, 0]]}'
}

@test "a panel's heights snap, but not its thickness" {
    run -0 commits 'panels: {type: brick, line: [[0, 0], [1, 0]], y: 1, height: 1.1, thickness: 0.1}'
    contains "$output" 'snapped 1.1 to 1'
    contains "$output" 'bottom:3,top:4,thickness:0.1'
}

@test "panels turn in nested files, and their names stay their own" {
    echo 'panels: {name: fence, type: planks, line: [[0, 0], [3, 0], [3, 0.5]]}' >in.yaml
    echo 'templates: [{file: in.yaml, rot: 1}, {file: in.yaml, at: [2, 0], mirror: true}]' >mid.yaml
    equal "$(commits 'templates: {file: mid.yaml, rot: 2, y: 1}' --at 1,1 --rot 1 | grep -o 'name.*]]')" \
        'name:fence,line:[[1,5],[4,5],[4,5.5]]
name:fence2,line:[[1,1],[1,4],[1.5,4]]'
    cm-stamp in.yaml -m land.cmap --at 0,0 -o land.cmap
    fails 1 "the map already has the panel 'fence'" cm-stamp in.yaml -m land.cmap --at 5,5
}

@test "a recipe's buildings keep their panels' names apart, and stay on their lots" {
    walls '+-+-+' '|. .|' '+-+D+' | sed 's/type: brick/name: shell, &/' >hut.yaml
    echo 'towns: {count: 1, buildings: [{template: hut.yaml}]}' >recipe.yaml
    cm-gen recipe.yaml --size 48x48 | cm-dump --format json >plain.json
    doors=$(jq '.apertures | length' plain.json)
    ((doors > 1))
    equal "$(jq '[.panels[].pieces[].name] | unique | length' plain.json)" "$doors"
    echo 'origin: [7, 7]' >>hut.yaml
    equal "$(cm-gen recipe.yaml --size 48x48 | cm-dump --format json | jq -c .panels)" "$(jq -c .panels plain.json)"
}

@test "a fence follows the hills as set_panel does, and the emitted commit builds the same" {
    cm-gen --size 12x12 -o land.cmap
    local fence='name: fence, type: planks, height: 1, line: [[1, 1], [9, 1], [11, 7.3]]'
    stamp "{origin: [0, 0], panels: {$fence}}"
    cm-commit -m land.cmap -e "{kind: batch, commits: {kind: set_panel, $fence}}" | cmp - out.cmap
    for seat in level follow; do
        stamp "$(walls '+-+-+' '|. .|' '+-+D+')" --seat "$seat"
        cm-stamp t.yaml -m land.cmap --seat "$seat" --emit | cm-commit -m land.cmap | cmp - out.cmap
    done
}

@test "walls with no floor level the ground under them, and carry a roof" {
    cm-gen --size 12x12 -o land.cmap
    stamp "$(walls '+-+-+' '|   |' '+-+-+')"$'\nroof: {}' --at 4,4 --y 5
    contains "$(layers 5 4)" " 5; roof 8 8.25"
    cm-collapse --check out.cmap
}

@test "the map's panels are in the way, but not at the edge, and replace removes them" {
    cm-commit -m land.cmap -o land.cmap \
        -e '{kind: set_panel, type: planks, line: [[0, 3], [8, 3]], height: 2}' \
        -e '{kind: set_aperture, name: gate, line: [[3, 3], [4, 3]], carve: true, closed: true}' \
        -e '{kind: set_panel, type: planks, line: [[0, 6.1], [9, 9]]}'
    local floor='boxes: {region: [0, 0, 2, 2], type: concrete, bottom: 0, top: 0.25}'
    stamp "$floor" --at 2,3
    fails 1 "t.yaml:1:8: this meets a panel of planks at 2,3" stamp "$floor" --at 2,2
    fails 1 "meets the aperture 'gate'" stamp "$(walls +-+)" --at 3,3
    equal "$(commits "$floor" --at 2,2 --replace | grep remove)" \
        'remove_panel,line:[[2,3],[3,3]],bottom:2,top:4
remove_aperture,name:gate'
    stamp "$floor" --at 3,6 --replace
    equal "$(cm-dump out.cmap --format json | jq -c '[.panels[] | select(.z > 5) | .x] | unique')" '[0,1,2,5,6,7,8]'
}

@test "a panel through a spawn is refused, but not one beside it, above it or with a doorway there" {
    cm-commit -m land.cmap -o land.cmap -e '{kind: set_spawn, at: "3,3"}'
    local wall='origin: [0, 0]
panels:
  - {type: brick, line: [[0, 0], [1, 0]]}
  - {type: brick, line: [[2, 2], [5, 5]]'
    for seat in follow level; do
        fails 1 "t.yaml:4:5: this meets spawn 0 at 3,3" stamp "$wall}" --seat "$seat"
    done
    fails 1 "t.yaml:8:6: this meets spawn 0 at 3,3" stamp "$(walls '+ +' ' /' '+ +')" --at 3,3
    fails 1 "meets spawn 0" stamp "$wall, bottom: 1.5}"
    stamp "$wall, bottom: 1.75}"
    stamp "$wall}" --at 1,0
    stamp "$wall}
apertures: {line: [[3, 3], [4, 4]]}"
    stamp "$wall}" --replace
    contains "$(cm-check out.cmap)" bad-spawn
    mv out.cmap land.cmap
    stamp 'panels: {type: brick, line: [[0, 0], [1, 0]]}' --at 8,8
}

@test "a template that turns off the map about its origin is told where that should go" {
    local row='origin: [0, 0]
boxes: {region: [0, 0, 4, 2], type: brick, shape: FULL}'
    fails 1 "at -1,0 it leaves the 12x12 map (it would be on it with its origin at 1,0)" stamp "$row" --rot 1
    stamp "$row" --rot 1 --at 1,0
    fails 1 "with its origin at 11,11)" stamp "$row" --rot 2 --at 20,12
}

@test "a door that would open on a tree is refused, or with replace left out" {
    cm-commit -m land.cmap -o land.cmap \
        -e '{kind: set_layer, region: [1, 2, 1, 1], layer: {type: timber, bottom: 2, top: 6}}'
    fails 1 "column 1,2 has no room for 'door'" stamp "$(walls '+-+-+' '|. .|' '+D+D+')" --at 1,1
    run -0 stamp "$(walls '+-+-+' '|. .|' '+D+D+')" --at 1,1 --replace
    contains "$output" "t.yaml:9:6: left out 'door'"
    equal "$(cm-dump out.cmap --format json | jq -c '[.apertures[].name]')" '["door2"]'
}

@test "with an origin, a template's columns are the map's, and it turns about that column" {
    local box='boxes: {region: [3, 4, 2, 1], type: brick, shape: FULL}'
    contains "$(commits "{origin: [0, 0], $box}")" 'region:[3,4,2,1]'
    contains "$(commits "{origin: [0, 0], $box}" --at 1,2)" 'region:[4,6,2,1]'
    contains "$(commits "{origin: [4, 4], $box}" --rot 1)" 'region:[4,3,1,2]'
    cp t.yaml in.yaml
    contains "$(commits '{origin: [0, 0], templates: {file: in.yaml}}')" 'region:[3,4,2,1]'
    contains "$(commits '{origin: [0, 0], templates: {file: in.yaml, at: [1, 1], mirror: true}}')" 'region:[1,1,2,1]'
    fails 1 "at -2,4 it leaves" stamp "{origin: [0, 0], $box}" --at=-5,0
}

@test "two runs of the same wall share a corner" {
    local wall='type: brick, bottom: 0, top: 3'
    stamp "boxes: [{region: [0, 0, 3, 1], $wall}, {region: [0, 0, 1, 3], $wall}]" --at 0,0
    equal "$(layers 0 0)" "stone 0 2; brick 2 5"
    fails 2 "overlaps" stamp "boxes: [{region: [0, 0, 3, 1], $wall}, {region: [0, 0, 1, 3], ${wall/3/2}}]"
}

@test "ground gives way to what is included, and to later ground" {
    echo 'boxes: {region: [0, 0, 1, 1], type: brick, bottom: -0.25, top: 1}' >post.yaml
    stamp 'origin: [0, 0]
legend: {"~": {type: water, bottom: -1, top: 0}}
ground: {type: asphalt, bottom: -0.5, top: 0}
storeys: {ground: true, plan: [" ~~"]}
templates: [{file: post.yaml}, {file: post.yaml, at: [2, 0]}, {file: post.yaml, at: [4, 0]}]'
    equal "$(layers 0 0)" "stone 0 1.5; asphalt 1.5 1.75; brick 1.75 3"
    equal "$(layers 2 0)" "stone 0 1; water 1 1.75; brick 1.75 3"
    equal "$(layers 3 0)" "stone 0 1.5; asphalt 1.5 2"
    equal "$(layers 5 0)" "stone 0 2"
}

@test "one run reports every overlap, up to twenty" {
    posts() {
        printf 'boxes:\n- {region: [0, 0, 12, 12], type: planks, shape: HALF}\n'
        for ((i = 0; i < $1; i++)); do
            echo "- {region: [$((i % 4 * 2)), $((i / 4)), 2, 1], type: brick, shape: FULL}"
        done
    }
    run -2 stamp "$(posts 3)"
    equal "$(cut -d' ' -f-11 <<<"$output")" 'cm-stamp: t.yaml:3:3: this brick overlaps the planks of t.yaml:2:3 at 0,0
cm-stamp: t.yaml:4:3: this brick overlaps the planks of t.yaml:2:3 at 2,0
cm-stamp: t.yaml:5:3: this brick overlaps the planks of t.yaml:2:3 at 4,0'
    run -2 stamp "$(posts 30)"
    equal "${#lines[@]}" 20
    contains "${lines[19]}" "there are more than 20 overlaps"
}
