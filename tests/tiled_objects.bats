#!/usr/bin/env bats
# Where Tiled's objects land, and what they inherit.

load helpers
load tiled

# sprites ATTRIBUTES BODY OBJECTS [MAP_ATTRIBUTES]: a yard whose tile 10 is a zone of 40x20 pixels.
sprites() {
    SET="$SET<tileset firstgid='10' tilewidth='40' tileheight='20' $1>${2:-<tile id='0' type='zone'/>}</tileset>" \
        yard "$3" "${4-}"
}

# The first and third corners of the first zone of the map on stdin.
corners() {
    cat >m.tmx
    dumped m.tmx | sed -E 's/.*polygon:\[(\[[^]]*\]),\[[^]]*\],(\[[^]]*\]).*/\1 \2/'
}

@test "a tile object is aligned, offset and scaled as Tiled draws it" {
    local at='<object gid="10" x="40" y="30"' offset='<tileoffset x="10" y="-5"/><tile id="0" type="zone"/>'
    equal "$(sprites '' '' "$at/>" | corners)" "[2,1] [4,3]"
    equal "$(sprites '' '' "$at width='60'/>" | corners)" "[2,1] [5,3]"
    equal "$(sprites 'objectalignment="center"' '' "$at/>" | corners)" "[1,2] [3,4]"
    equal "$(sprites '' "$offset" "$at/>" | corners)" "[2.5,0.5] [4.5,2.5]"
    equal "$(sprites '' "$offset" "${at/10/2147483658}/>" | corners)" "[2.5,0.5] [4.5,2.5]"
    equal "$(sprites '' "$offset" "$at width='80' height='20'/>" | corners)" "[3,0.5] [7,2.5]"
    equal "$(sprites '' "$offset" "$at rotation='180'/>" | corners)" "[1.5,5.5] [-0.5,3.5]"
    equal "$(sprites 'fillmode="preserve-aspect-fit"' "$offset" "$at width='80' height='20'/>" | corners)" \
        "[3.5,0.5] [5.5,2.5]"
}

@test "a tile object with no size has that of its own picture, or of its part of one" {
    local at='<object gid="10" x="40" y="30"/>' picture='<image width="60" height="30"/></tile>'
    equal "$(sprites '' "<tile id='0' type='zone'>$picture" "$at" | corners)" "[2,0] [5,3]"
    equal "$(sprites '' "<tile id='0' type='zone' width='80' height='20'>$picture" "$at" | corners)" "[2,1] [6,3]"
}

@test "a template's tile is in the template's own tileset, and gives its class, properties and alignment" {
    mkdir -p parts/sets
    echo "<tileset tilewidth='20' tileheight='10' objectalignment='topleft'>
        <tile id='1' type='unit'>$(properties team=red hp=2 loot=tin)</tile></tileset>" >parts/sets/s.tsx
    echo "<template><tileset firstgid='1' source='sets/s.tsx'/><object name='a' gid='2'>$(properties hp=3)</object>
        </template>" >parts/a.tx
    echo '{"tileset": {"firstgid": 5, "source": "sets/s.tsx"},
        "object": {"gid": 6, "name": "b", "class": "spawn", "width": 60, "height": 10}}' >parts/b.tj
    yard "<object template='parts/a.tx' x='40' y='20'>$(properties loot=gold)</object>
        <object template='parts/b.tj' name='' type='object' width='0' x='40' y='30'/>
        <object template='parts/a.tx' name='c' gid='1' x='40' y='20'/>" >m.tmx
    run -0 dumped m.tmx
    contains "$output" "label:a,x:2,z:2,y:1,team:red,hp:3,data:{loot:gold}"
    contains "$output" "label:b,kind:object,x:3,z:3,y:1,team:red"
    contains "$output" "label:c,kind:object,x:2,z:1,y:1,data:{hp:3}"
}

@test "an instance's shape and rotation replace its template's" {
    echo '<template><object rotation="90"><polygon points="0,0 20,0 20,40 0,40"/></object></template>' >t.tx
    equal "$(yard '<object template="t.tx" x="60" y="10"/>' | corners)" "[3,1] [1,3]"
    equal "$(yard '<object template="t.tx" x="60" y="10" rotation="0"/>' | corners)" "[3,1] [4,5]"
    yard '<object template="t.tx" name="s" x="65" y="15" width="40" height="40"><point/></object>' >m.tmx
    contains "$(dumped m.tmx)" "x:3,z:1,label:s"
}

@test "objects stay on the tiles that they are drawn over, whatever the offsets" {
    local floor ice spawn='<objectgroup><object name="s" x="22" y="5"/></objectgroup>'
    floor=$(layer a 4 1 1,1,1,1) ice=$(layer ice 4 1 0,1,0,0)
    for row in "1|<group offsetx='47' offsety='30'>$floor$ice$spawn</group>" \
        "3|$floor<group offsetx='25'><group offsetx='10'>$ice$spawn</group></group>" \
        "1|$floor$ice<group offsetx='15'>$spawn</group>" "1|<group offsetx='-15'>$floor$ice</group>$spawn"; do
        tmx 4 1 "$SET${row#*|}" >m.tmx
        contains "$(layers m.tmx)" "${row%%|*},0 ice"
        contains "$(dumped m.tmx)" "x:${row%%|*},z:0,label:s"
    done
}

@test "an oblique map's objects keep to its grid, but its pictures stand upright" {
    local oblique='orientation="oblique" skewx="10"'
    equal "$(yard '<object x="20" y="10" width="40" height="30"/>' "$oblique" | corners)" "[1,1] [3,4]"
    equal "$(sprites '' '' '<object gid="10" x="40" y="30"/>' "$oblique" | corners)" "[3,1] [4,3]"
}

@test "a capsule has round ends, and a unit stands in the middle of its polygon" {
    yard '<object type="wall" width="120" height="50"><capsule/></object>' >m.tmx
    equal "$(layers m.tmx | grep -oE '.,0 brick' | cut -c 1 | xargs)" "1 2 3 4"
    equal "$(layers m.tmx | grep -oE '.,2 brick' | cut -c 1 | xargs)" "0 1 2 3 4 5"
    yard '<object type="unit" name="u"><polygon points="40,20 60,20 60,30 40,30"/></object>' >m.tmx
    contains "$(dumped m.tmx)" "label:u,x:2,z:2"
}

@test "an object with no class has its layer's or its group's" {
    tmx 4 1 "$SET$(layer floor 4 1 1,1,1,1)"'<objectgroup class="unit"><object name="u" x="5"/></objectgroup>
        <group class="ROUGH"><objectgroup><object name="s" x="25"/><object x="20" width="20" height="10"/></objectgroup></group>
        <objectgroup class="wall"><object x="40" width="40" height="10"/><object x="60" width="20" height="10"/></objectgroup>' >m.tmx
    run -0 dumped m.tmx
    contains "$output" "label:u,x:0,z:0,y:1"
    contains "$output" "x:1,z:0,label:s"
    contains "$output" "type:ROUGH,polygon:[[1,0],"
    equal "$(layers m.tmx | grep -oE '.,0 brick . [0-9]+' | xargs)" "2,0 brick 1 4444 3,0 brick 1 4444"
}

@test "a wall across water stands on its bed" {
    tmx 1 1 "$SET$(layer water 1 1 1)"'<objectgroup name="Walls"><object width="20" height="10"/></objectgroup>' >m.tmx
    equal "$(layers m.tmx)" "0,0 brick 0 4444"
}

@test "lists and classes nest, and are the same from XML and from JSON" {
    yard '<object type="unit" name="u"><properties><property name="Bag" type="list">
        <item value="sword"/><item type="int" value="10"/><item type="bool"/><item>two&#10;lines</item><item type="list"/>
        <item type="class"><properties><property name="maxHP" type="float" value="1.5"/>
            <property name="tags" type="list"><item type="list"><item type="int" value="7"/></item></property>
        </properties></item></property><property name="none" type="class"/></properties></object>' >m.tmx
    cat >u.tj <<'END'
{"object": {"type": "unit", "name": "u", "properties": [{"name": "Bag", "type": "list", "value": [
    {"type": "string", "value": "sword"}, {"type": "int", "value": 10}, {"type": "bool", "value": false},
    {"type": "string", "value": "two\nlines"}, {"type": "list", "value": []},
    {"type": "class", "value": {"maxHP": 1.5, "tags": [{"type": "list", "value": [{"type": "int", "value": 7}]}]}}]},
    {"name": "none", "type": "class", "value": {}}]}}
END
    yard '<object template="u.tj"/>' >json.tmx
    for file in m.tmx json.tmx; do
        contains "$(dumped "$file")" 'data:{bag:[sword,10,false,two\nlines,[],{maxHP:1.5,tags:[[7]]}],none:{}}'
    done
}

# walls BODY: a floor of 6x6 with a layer of objects named Walls.
walls() {
    yard "$1" | sed 's/<objectgroup>/<objectgroup name="Walls">/'
}

@test "a polyline in a layer of walls is a panel, and one of the class door is a thin door" {
    walls '<object name="fence" x="20" y="10"><polyline points="0,0 0,20 -40,20"/></object>
        <object x="60" y="0" rotation="90">'"$(properties material=glass height=1)"'<polyline points="0,0 10,0"/></object>
        <object name="gate" class="door" x="20" y="10">'"$(properties carve=true locked=true)"'<polyline points="0,0 0,10"/></object>
        <object class="patrol" x="0" y="0"><polyline points="0,0 9,9"/></object>
        <object x="-20" y="0"><polyline points="0,0 0,9"/></object>
        <object x="20" y="0"><polyline points="0,0"/></object>' >map.tmx
    cm-import map.tmx 2>said | cm-dump --format json >dump
    equal "$(jq -c '[.panels[].pieces[] | [.name, .type, .line[][], .bottom, .top]]' dump)" \
        '[[null,"glass",3,0,3,1,1,2],["fence","brick",1,1,1,2,3.25,4],["fence","brick",1,2,1,3,1,4],["fence","brick",0,3,1,3,1,4]]'
    equal "$(jq -c '.apertures[] | [.name, .line, .closed, .locked]' dump)" '["gate",[[1,1],[1,2]],true,true]'
    contains "$(<said)" "dropped a polyline that is no wall or door"
    contains "$(<said)" "dropped: it is off the map"
    contains "$(<said)" "dropped: it has no length"
}

@test "a wall that runs over an empty tile is level, and one that fills a door is remarked on" {
    tmx 3 1 "$SET$(layer a 3 1 1,0,1 material=stone)"'<objectgroup name="Walls">
        <object x="0" y="5"><polyline points="0,0 60,0"/></object></objectgroup>' >map.tmx
    equal "$(cm-import map.tmx | cm-dump --format json | jq -c '[.panels[].pieces[] | [.bottom, .top]]')" \
        '[[1,4],[1,4],[1,4]]'
    walls '<object class="door" x="20" y="10"><polyline points="0,0 20,0"/></object>
        <object x="0" y="10"><polyline points="0,0 60,0"/></object>' >map.tmx
    run -0 cm-import map.tmx -o map
    contains "$output" "line 5: object: dropped a door that this fills: put the door after it"
}

@test "a shape of the class panel is walled round, and a bad panel is refused with its place" {
    yard '<object class="panel" x="20" y="10" width="40" height="20"/>' >map.tmx
    equal "$(cm-import map.tmx | cm-dump --format json | jq '[.panels[].pieces[]] | length')" 8
    walls '<object x="0" y="0">'"$(properties material=water)"'<polyline points="0,0 9,9"/></object>' >map.tmx
    fails 2 "map.tmx: line 4: object: set_panel refused: a panel cannot be built of water" cm-import map.tmx
    yard '<object class="panel" x="0" y="0"><polyline points="0,0"/></object>' >map.tmx
    fails 2 "line 4: object: the panel cannot be placed: it has no length" cm-import map.tmx
}

@test "the property colmap gives rules and materials, unless the legend does" {
    tmx 1 1 "$(properties 'colmap={rules: {cell: 2}, materials: [{name: jade}]}')$SET$(layer a 1 1 1 material=jade)" >map.tmx
    contains "$(dumped map.tmx)" "rules:{cell:2}"
    echo '{legend: {}, rules: {cell: 3}}' >legend.yaml
    contains "$(dumped map.tmx --legend legend.yaml)" "rules:{cell:3}"
    sed -i 's/cell: 2/cell: wide/' map.tmx
    fails 2 "map.tmx: " cm-import map.tmx
}
