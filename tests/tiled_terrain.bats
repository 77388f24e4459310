#!/usr/bin/env bats
# Tiled's terrains, and the guess from names.

load helpers
load tiled

# strip TILESET_BODY [LAYER_NAME]: a map of tiles 0 to 3 in a row.
strip() {
    tmx 4 1 "<tileset firstgid='1' name='s'>$1</tileset>$(layer "${2:-a}" 4 1 1,2,3,4)"
}

# wang_set NAME WANG_IDS COLOUR...: the first tiles have the ids, which spaces part.
wang_set() {
    local id=0
    echo "<wangsets><wangset name='$1'>"
    printf "<wangcolor name='%s' tile='-1'/>" "${@:3}"
    for labels in $2; do echo "<wangtile tileid='$((id++))' wangid='$labels'/>"; done
    echo '</wangset></wangsets>'
}

# The material and top of each layer of the map on stdin.
tops() {
    cat >m.tmx
    cm-import m.tmx "$@" 2>said | cm-dump --format tsv | awk 'NR > 1 { print $4 ":" $10 }' | xargs
}

BORDER='0,1,0,1,0,1,0,1 0,2,0,1,0,1,0,1 0,2,0,2,0,1,0,1 0,0,0,0,0,0,0,2'

@test "a tile takes the terrain of most of its corners, or the later of two, in every notation" {
    local expected="grass:1 grass:1 water:1 water:1"
    equal "$(strip "$(wang_set set "$BORDER" Grass Water)" | tops)" "$expected"
    equal "$(strip '<terraintypes><terrain name="Grass" tile="0"/><terrain name="Water" tile="-1"/></terraintypes>
        <tile id="1" terrain="0,1,0,0"/><tile id="2" terrain="0,1,0,1"/><tile id="3" terrain="1,,,"/>' | tops)" "$expected"
    equal "$(strip '<wangsets><wangset><wangedgecolor name="Water"/><wangcornercolor name="Grass"/><wangcornercolor name="Water"/>
        <wangtile tileid="0" wangid="0x10101010"/><wangtile tileid="1" wangid="0x10101020"/>
        <wangtile tileid="2" wangid="0x10102020"/><wangtile tileid="3" wangid="0x1"/></wangset></wangsets>' | tops)" "$expected"
    echo '{"wangsets": [{"colors": [{"name": "Grass", "tile": 0}, {"name": "Water"}], "wangtiles": [
        {"tileid": 1, "wangid": [0, 2, 0, 1, 0, 1, 0, 1]}, {"tileid": 2, "wangid": [0, 2, 0, 2, 0, 1, 0, 1]},
        {"tileid": 3, "wangid": [0, 9, 0, 9, 0, 0, 0, 2]}]}]}' >s.tsj
    equal "$(strip '' | sed "s/name='s'/source='s.tsj'/" | tops)" "$expected"
}

@test "terrains, Wang sets and classes are keys of a legend, the nearest first" {
    printf '%s\n' 'legend:' '  Wet: {type: ice, bottom: 0, top: 2}' '  "s:3": {type: lava, shape: FULL}' \
        '  Hills: {type: snow, shape: FULL}' '  low: {type: sand, shape: FULL}' >l.yaml
    equal "$(strip "$(wang_set Hills "$BORDER" Dry Wet)" | tops --legend l.yaml)" "snow:1 snow:1 ice:2 lava:1"
    equal "$(strip "$(wang_set Hills "$BORDER" '' Wet)" low | tops --legend l.yaml)" "snow:1 snow:1 ice:2 lava:1"
    equal "$(strip "$(wang_set Hills "$BORDER" Dry Wet)" | sed 's/<layer/& class="low"/' | tops --legend l.yaml)" \
        "sand:1 sand:1 ice:2 lava:1"
    strip "$(wang_set other "$BORDER" Dry Wet)" >m.tmx
    fails 2 "tile 1 (s:0, terrain Dry) has no entry" cm-import m.tmx --legend l.yaml
}

@test "a terrain's properties lie between its tileset's and the tile's" {
    equal "$(strip "$(properties material=sand)<terraintypes><terrain>$(properties material=ice top=2)</terrain></terraintypes>
        <tile id='1' terrain='0,0,0,0'/><tile id='2' terrain='0,0,0,0'>$(properties top=3)</tile>" | tops)" \
        "sand:1 ice:2 ice:3 sand:1"
}

@test "the words of a name tell its material and its height" {
    for row in grass-01=grass:1 'Dark Dirt=dirt:1' DeepWater=water:1 'Grassy Pond=water:1' 'Water on dirt=water:1' \
        'Dirt Road=dirt:1' Road=gravel:1 Cobblestones=masonry:1 Swampgrass=grass:1 BEACH=sand:1 Woods=lush_grass:1 \
        'Wood floor=planks:1' dry_grass=dry_grass:1 outer_walls=masonry:4 'Brick Wall=brick:4' CaveWall=masonry:4 \
        'Water wall=masonry:4' Cliff=stone:4 Bushes=foliage:3 Fence=timber:2 'Tree tops=stone:1' Office=stone:1 \
        Season=stone:1 noCollision=stone:1 Pit=; do
        equal "$row: $(strip "$(wang_set set "$BORDER" "${row%=*}" Snow)" | tops)" \
            "$row: $(xargs <<<"${row#*=} ${row#*=} snow:1 snow:1")"
    done
}

@test "a Wang set's name speaks for a colour that has none, or is its only one" {
    equal "$(strip "$(wang_set Lake "$BORDER" '' Beach)" | tops)" "water:1 water:1 sand:1 sand:1"
    equal "$(strip "$(wang_set Lake "$BORDER" Inner)" | tops)" "water:1 water:1 water:1 stone:1"
    equal "$(strip "$(wang_set Lake "$BORDER" Inner Outer)" | tops)" "stone:1 stone:1 stone:1 stone:1"
}

@test "a tile's own names come before its layer's, but a layer of walls is walls" {
    equal "$(strip "$(wang_set set "$BORDER" Land Wall)" Water | tops)" "stone:1 stone:1 masonry:4 masonry:4"
    equal "$(strip "$(wang_set set "$BORDER" Land Wall)" Grass | tops)" "grass:1 grass:1 masonry:4 masonry:4"
    equal "$(strip "$(wang_set set "$BORDER" Brick Water)" Collision | tops)" "brick:4 brick:4 masonry:4 masonry:4"
    equal "$(strip '' | sed 's/<layer/& class="collision"/' | tops)" "masonry:4 masonry:4 masonry:4 masonry:4"
    equal "$(strip '' | sed 's/<tileset/& class="sand"/' | tops)" "sand:1 sand:1 sand:1 sand:1"
}

@test "water that bars the way is too deep to wade, and a hedge that does not is floor" {
    equal "$(strip "<tile id='1' type='water'>$(properties collides=true)</tile>
        <tile id='2' type='hedge'>$(properties walkable=true)</tile><tile id='3'>$(properties passable=false)</tile>" | tops)" \
        "stone:1 water:1.25 stone:1 masonry:4"
    cm-import m.tmx -o map
    run -1 cm-path map --from 0,0 --to 2,0
}

@test "ground and bridges replace the water beneath them, and decoration does not" {
    equal "$(tmx 4 1 "$SET$(layer Sea 4 1 1,1,1,1)$(layer Ground 4 1 1,0,0,0)$(layer Bridges 4 1 0,1,0,0)
        $(layer 'Grass details' 4 1 0,0,1,0)" | tops)" "stone:1 planks:1 water:1 water:1"
}
