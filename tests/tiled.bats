#!/usr/bin/env bats
# cm-import's Tiled format.

load helpers
load tiled

@test "every encoding, in XML and in JSON, gives the same tiles" {
    echo 'legend: {1: {type: sand, shape: FULL}, "land:1": {type: ice, bottom: 0, top: [1, 2, 2, 1]}}' >legend.yaml
    # 1, nothing, 2, and 2 flipped from side to side
    raw='\1\0\0\0\0\0\0\0\2\0\0\0\2\0\0\200'
    # shellcheck disable=SC2059  # the escapes are the data
    printf "$raw" >raw
    square 'encoding="csv"' $'\n1,0,\r\n2,2147483650\n' >csv.tmx
    square '' '<tile gid="1"/> <tile/> <tile gid="2"/> <tile gid="2147483650"/>' >xml.tmx
    square 'encoding="base64"' " $(base64 raw) " >raw.tmx
    square 'encoding="base64" compression="gzip"' "$(gzip <raw | base64)" >gzip.tmx
    square 'encoding="base64" compression="zlib"' eJxjZIAAJghuAAAAuACG >zlib.tmx
    square 'encoding="base64" compression="zstd"' "$({ printf '\x28\xb5\x2f\xfd\x20\x10\x81\0\0' && cat raw; } | base64)" >zstd.tmx
    cat >array.json <<'END'
{"orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8, "infinite": false,
 "tilesets": [{"firstgid": 1, "name": "land"}],
 "layers": [{"type": "tilelayer", "width": 2, "height": 2, "data": [1, 0, "2", 2147483650]}]}
END
    sed "s|\[1, 0.*0\]|\"$(base64 raw)\", \"encoding\": \"base64\"|" array.json >text.tmj
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' csv.tmx; } >saved.TMX
    for file in *.tmx *.json *.tmj saved.TMX; do
        equal "$(layers "$file" --legend legend.yaml)" "0,0 sand 0 1111 | 0,1 ice 0 1221 | 1,1 ice 0 2112"
    done
}

@test "the eight flips move a slope's corners as they move the picture's" {
    gids=$(for flips in {0..7}; do echo $((flips << 29 | 1 << 28 | 1)); done | paste -sd,)
    body="$SET$(layer a 8 1 "$gids" 'top=1, 2, 3, 4')"
    tmx 8 1 "$body" >flat.tmx
    # none, diagonal, vertical, both, and the same again with horizontal
    equal "$(layers flat.tmx | grep -oE '[0-9]{4}' | xargs)" "1234 1432 4321 2341 2143 4123 3412 3214"
    # NW is now the picture's top, and NE its right.
    tmx 8 1 "$body" 'orientation="isometric"' >iso.tmx
    equal "$(layers iso.tmx | grep -oE '[0-9]{4}' | xargs)" "1234 4321 3214 2341 1432 4123 3412 2143"
}

@test "properties come from the tile, then its tileset, layer and groups, whose heights add up" {
    mkdir maps sets
    echo "<tileset name=\"s\" tilecount=\"3\"><tile id=\"1\">$(properties Material=ice shape=SLOPE)</tile>
        <tile id=\"2\">$(properties 'layers=[{type: dirt, shape: FULL}, {type: grass, shape: FULL, y: 1}]')</tile>
        </tileset>" >sets/s.tsx
    echo '{"tilecount": 1, "properties": [{"name": "top", "type": "float", "value": 5}]}' >sets/t.tsj
    tmx 4 1 "<tileset firstgid=\"1\" source=\"../sets/s.tsx\"/><tileset firstgid=\"4\" source=\"../sets/t.tsj\"/>
        <group>$(properties y=1 material=brick)<group>$(layer a 4 1 1,2,3,4 y=2 top=2)</group></group>" >maps/m.tmx
    equal "$(layers maps/m.tmx)" \
        "0,0 brick 3 5555 | 1,0 ice 3 3443 | 2,0 dirt 3 4444 | 2,0 grass 4 5555 | 3,0 brick 3 8888"
    equal "$(<said)" ""
}

@test "a later layer cuts into an earlier one" {
    tmx 2 1 "$SET$(layer a 2 1 1,1 top=3)$(layer b 2 1 0,1 material=sand y=1)" >m.tmx
    equal "$(layers m.tmx)" "0,0 stone 0 3333 | 1,0 stone 0 1111 | 1,0 sand 1 2222 | 1,0 stone 2 3333"
}

@test "with no description, names make walls and materials, and the rest is floor or decoration" {
    tmx 4 1 "$SET$(layer base 4 1 1,1,1,0)$(layer 'Outer Walls' 4 1 2,0,0,0)$(layer Sand 4 1 0,3,0,0)
        $(layer swallows 4 1 0,0,4,4)<imagelayer name=\"sky\"/>" >m.tmx
    equal "$(layers m.tmx)" "0,0 masonry 0 4444 | 1,0 sand 0 1111 | 2,0 stone 0 1111 | 3,0 stone 0 1111"
    contains "$(<said)" "layer 'swallows': dropped tiles as decoration (1)"
    contains "$(<said)" "layer 'base': guessed at tiles that nothing describes (3)"
    contains "$(<said)" "dropped the image layer 'sky'"
}

@test "an infinite map is as large as its tiles, and its objects move with them" {
    tmx 99 99 "$SET<layer name=\"a\"><data encoding=\"csv\">
        <chunk x=\"-2\" y=\"-2\" width=\"2\" height=\"2\">0,0,0,1</chunk>
        <chunk x=\"0\" y=\"0\" width=\"2\" height=\"2\">0,1,0,0</chunk></data></layer>
        <layer name=\"unused\"><data encoding=\"csv\"/></layer>
        <objectgroup><object name=\"s\" x=\"30\" y=\"5\"/></objectgroup>" 'orientation="orthogonal" infinite="1"' >m.tmx
    equal "$(layers m.tmx)" "0,0 stone 0 1111 | 2,1 stone 0 1111"
    contains "$(<said)" "Tiled's -1,-1 is column 0,0"
    contains "$(dumped m.tmx)" "x:2,z:1,label:s"
}

@test "a tileset that has gone is not missed unless it is used" {
    tmx 1 1 "$SET"'<tileset firstgid="10" source=":/automap-tiles.tsx"/>'"$(layer a 1 1 1)" >m.tmx
    equal "$(layers m.tmx)" "0,0 stone 0 1111"
}

@test "JSON from before Tiled 1.2 has its properties and tiles in objects" {
    cat >old.json <<'END'
{"orientation": "orthogonal", "width": 3, "height": 1, "tilewidth": 8, "tileheight": 8,
 "tilesets": [{"firstgid": 1, "terrains": [{"name": "Snow", "tile": -1}], "tiles": {"0": {"terrain": [0, 0, -1, 0]}},
               "tileproperties": {"0": {"top": 3}, "1": {"Material": "ice"}}}],
 "layers": [{"type": "tilelayer", "width": 3, "height": 1, "data": [1, 2, 3], "properties": {"top": "2"}}]}
END
    equal "$(layers old.json)" "0,0 snow 0 3333 | 1,0 ice 0 2222 | 2,0 stone 0 2222"
}

@test "a layer's offset moves it by whole tiles, unless it shows an upper storey" {
    shifted() { echo "$SET$(layer a 2 1 1,1 top=1)<group $1>$(layer b 2 1 0,1 material=ice "${@:2}")</group>"; }
    tmx 2 1 "$(shifted 'offsetx="-43"')" >m.tmx
    equal "$(layers m.tmx)" "0,0 ice 0 1111 | 1,0 stone 0 1111 | 2,0 stone 0 1111"
    contains "$(<said)" "layer 'b': dropped -3,0 pixels of its offset"
    tmx 2 1 "$(shifted 'offsetx="-10" offsety="-5"')" 'orientation="isometric"' >m.tmx
    equal "$(layers m.tmx)" "0,0 ice 0 1111 | 1,0 stone 0 1111"
    tmx 2 1 "$(shifted 'offsety="-10"')" 'orientation="isometric"' >m.tmx
    equal "$(layers m.tmx)" "0,0 stone 0 1111 | 1,0 ice 0 1111"
    tmx 2 1 "$(shifted 'offsety="-10"' y=1)" >m.tmx
    equal "$(layers m.tmx)" "0,0 stone 0 1111 | 1,0 stone 0 1111 | 1,0 ice 1 2222"
}

@test "a legend brings materials, rules and things, and its touching doors are one" {
    cat >legend.yaml <<'END'
rules: {cell: 2}
materials: {name: moss, cost: 2}
legend:
  floor: &floor {type: moss, bottom: 0, top: 1}
  2: [*floor, {aperture: {name: gate, closed: true, y: 1}}]
  3: {<<: *floor, token: {label: guard}}
END
    tmx 4 2 "$SET$(layer floor 4 2 1,1,1,3,1,2,2,3)" >m.tmx
    run -0 dumped m.tmx --legend legend.yaml
    contains "$output" cell:2
    contains "$output" "name:gate,region:[1,1,2,1]"
    contains "$output" "label:guard2,x:3,z:1,y:1"
    equal "$(layers m.tmx --legend legend.yaml | grep -o moss | wc -l)" 8
}

@test "objects become spawns, units, objects, zones and doors" {
    echo "<template><object name=\"orc\" type=\"unit\">$(properties team=red hp=3)</object></template>" >orc.tx
    yard "<object name=\"start\" x=\"50\" y=\"15\"><point/></object>
        <object template=\"orc.tx\" x=\"10\" y=\"5\"/>
        <object template=\"orc.tx\" x=\"30\" y=\"5\">$(properties hp=7 loot=gold)</object>
        <object name=\"tree\" gid=\"2\" x=\"80\" y=\"50\" width=\"20\" height=\"30\"/>
        <object name=\"mud\" class=\"rough\" x=\"60\" y=\"20\" width=\"20\" height=\"40\" rotation=\"90\">$(properties smell=bad)</object>
        <object name=\"wedge\" x=\"20\" y=\"10\"><polygon points=\"0,0 40,0 0,25\"/></object>
        <object type=\"door\" x=\"40\" y=\"52\" width=\"40\" height=\"3\"/>
        <object name=\"start\"/><object x=\"-5\" y=\"5\"/><object x=\"1\" y=\"1\"><text>hello</text></object>" >m.tmx
    run -0 dumped m.tmx
    contains "$output" "x:2,z:1,label:start"
    contains "$output" "x:0,z:0,label:start2"
    contains "$output" "label:orc,x:0,z:0,y:1,team:red,hp:3"
    contains "$output" "label:orc2,x:1,z:0,y:1,team:red,hp:7,data:{loot:gold}"
    contains "$output" "label:tree,kind:object,x:4,z:4,y:1"
    contains "$output" "name:mud,type:ROUGH,polygon:[[3,2],[3,4],[1,4],[1,2]]"
    contains "$output" "polygon:[[1,1],[3,1],[1,3.5]]"
    contains "$output" "name:door,region:[2,5,2,1]"
    contains "$(<said)" "line 8: object: dropped the property smell"
    contains "$(<said)" "dropped: there is no ground under it"
    contains "$(<said)" "dropped text"
}

@test "any name that Tiled allows gives a label" {
    yard '<object name="Player Start" x="10" y="5"/><object name="Player_Start" x="30" y="5"/>
        <object type="Treasure Chest" x="50" y="5"/>
        <object name="exit: east, a=b@c" type="Map Exit" x="0" y="20" width="20" height="10"/>' >m.tmx
    run -0 dumped m.tmx
    contains "$output" "x:0,z:0,label:Player_Start}"
    contains "$output" "x:1,z:0,label:Player_Start2}"
    contains "$output" "label:Treasure_Chest,kind:object"
    contains "$output" "name:exit__east__a_b_c,"
}

@test "a zone between the centres of columns takes the nearest, and one beside the map is dropped" {
    yard '<object name="plate" x="22" y="11" width="4" height="2"/>
        <object name="strip" x="55" y="20" width="4" height="30"/>
        <object name="fence" x="-20" y="0" width="20" height="60"/>
        <object name="sliver" x="0" y="2"><polygon points="0,0 100,50 100,51"/></object>' >m.tmx
    run -0 dumped m.tmx
    contains "$output" "zones:[{name:plate,polygon:[[1,1],[2,1],[2,2],[1,2]]},{name:strip,polygon:[[2,2],[3,2],[3,5],[2,5]]}]"
    contains "$(<said)" "dropped: it is off the map"
    contains "$(<said)" "dropped: it holds the centre of no column"
}

@test "shapes on a collision layer are walls, which merge where they overlap" {
    tmx 4 1 "$SET$(layer floor 4 1 1,1,1,1 top=2)"'<objectgroup name="Collisions">
        <object x="0" y="0" width="40" height="10"/><object x="20" y="0" width="40" height="10"/>
        <object type="ROUGH" x="60" y="0" width="20" height="10"/></objectgroup>' >m.tmx
    equal "$(layers m.tmx | sed 's/.,0 stone 0 2222 *|* *//g')" "0,0 brick 2 5555 | 1,0 brick 2 5555 | 2,0 brick 2 5555 | "
}

@test "a property that is true as text makes a wall" {
    tmx 2 1 "$SET$(layer a 2 1 1,0 collides=true)$(layer walls 2 1 0,1 solid=False)" >m.tmx
    equal "$(layers m.tmx)" "0,0 masonry 0 4444 | 1,0 stone 0 1111"
}

@test "a layer's y puts its objects on that storey" {
    tmx 2 1 "$SET$(layer low 2 1 1,1 top=1)$(layer mid 2 1 1,1 top=1 y=4)$(layer high 2 1 1,1 top=1 y=8)
        <objectgroup>$(properties y=5)<object name=\"u\" type=\"unit\" x=\"5\" y=\"5\"/>
        <object name=\"z\" width=\"20\" height=\"10\">$(properties top=2)</object></objectgroup>" >m.tmx
    run -0 dumped m.tmx
    contains "$output" "label:u,x:0,z:0,y:5"
    contains "$output" "bottom:5,top:7"
}

@test "an isometric map measures its objects in tile heights, and an ellipse is round" {
    yard '<object name="s" x="45" y="15"/><object name="o" gid="1" x="30" y="40" width="20" height="20"/>
        <object name="pond" x="10" y="10" width="40" height="40"><ellipse/></object>' 'orientation="isometric"' >m.tmx
    run -0 dumped m.tmx
    contains "$output" "x:4,z:1,label:s"
    contains "$output" "label:o,kind:object,x:2,z:3,y:1"
    # 3 + 2 cos 15 and 3 + 2 sin 15, to the nearest 4096th
    contains "$output" "polygon:[[5,3],[4.931884765625,3.517578125],"
}

@test "the example can be walked from bank to hut" {
    cm-import "$EXAMPLES/tiled/ford.tmx" --legend "$EXAMPLES/tiled/legend.yaml" -o ford.cmap
    cm-check ford.cmap
    cm-path -m ford.cmap --from west --to hut
}

# refused WORDS [OPTION...] <MAP
refused() {
    cat >bad.tmx
    fails 2 "$1" cm-import bad.tmx "${@:2}"
}

@test "damaged tiles are refused, with the place" {
    square 'encoding="csv"' 1,1,1 | refused "bad.tmx: line 3: layer.data: ends after 3 of its 4 tiles"
    square 'encoding="csv"' 1,1,1,1,1 | refused "holds more than the 4 tiles"
    square 'encoding="csv"' 1,-1,1,1 | refused "tile 2 is not a tile's number"
    square 'encoding="csv"' 1,1,1,10 | refused "layer 'a' at 1,1: tile 10 is in no tileset: 'land' ends at 9"
    square 'encoding="hex"' 1 | refused "unknown encoding 'hex'"
    square 'encoding="base64"' 'AQ*A' | refused "bad base64 at character 3"
    square 'encoding="base64"' AQAAAA== | refused "ends after 1 of its 4"
    square 'encoding="base64" compression="xz"' AAAA | refused "unknown compression 'xz'"
    square 'encoding="base64" compression="zstd"' AAAAAAAAAAAA | refused damaged
    square 'encoding="base64" compression="gzip"' "$(head -c 16 /dev/zero | gzip | head -c -3 | base64)" |
        refused "damaged: cut short"
    square 'encoding="base64" compression="gzip"' "$(head -c 9000000 /dev/zero | gzip | base64)" |
        refused "holds more than the 4 tiles"
    # A block of one byte, 100,000 times
    square 'encoding="base64" compression="zstd"' "$(printf '\x28\xb5\x2f\xfd\0\x38\x03\x35\x0c\0' | base64)" |
        refused "holds more than the 4 tiles"
    tmx 65535 65535 "$(layer a 65535 65535 1)" | refused "limit of 134217728 tiles"
    tmx 1 1 "$SET$(layer a 2 1 1,1)" | refused "outside the map's 1x1"
}

@test "a file that is cut, foreign or incomplete is refused" {
    square 'encoding="csv"' 1,1,1,1 >good.tmx
    head -c 150 good.tmx | refused "bad.tmx:3:"
    refused "the file is empty" </dev/null
    echo '{"tilewidth": [' | refused "bad.tmx:2:0: bad JSON"
    echo "$SET" | refused "expected a Tiled map, but this is a 'tileset'"
    sed s/orthogonal/hexagonal/ good.tmx | refused "a hexagonal map cannot be imported"
    sed s/orthogonal/staggered/ good.tmx | refused "a staggered map cannot be imported"
    sed 's/name="land"/source="gone.tsx"/' good.tmx | refused "line 3: tileset.source: cannot read gone.tsx"
    echo 'secret' >notes.txt
    sed 's/name="land"/source="notes.txt"/' good.tmx | refused "notes.txt: it is neither XML nor JSON"
    sed 's/"orthogonal"/"oblique" skewx="20" skewy="10"/' good.tmx | refused "leave the tiles no area"
    sed 's/name="land"/source="."/' good.tmx | refused "not a plain file"
    printf '<group>%.0s' {1..70} | refused "limit of 64 levels"
    { printf '[%.0s' {1..65} && printf ']%.0s' {1..65}; } | refused "limit of 64 levels"
    yard '<object type="unit" x="900"/>' | refused "line 4: object: the unit cannot be placed"
    yard "<object type=\"unit\">$(properties hp=many)</object>" | refused "line 4: object: 'hp' must be"
    fails 2 "--legend does not apply to the movingai format" cm-import --format movingai good.tmx --legend x
}

@test "entities are not loaded, though the DOCTYPE of early versions is let be" {
    echo -n 1,1,1,1 >tiles.txt
    square 'encoding="csv"' '&tiles;' | sed '1a<!DOCTYPE map [<!ENTITY tiles SYSTEM "tiles.txt">]>' |
        refused "entities are never loaded"
    square 'encoding="csv"' 1,1,1,1 | sed '1a<!DOCTYPE map SYSTEM "tiles.txt">' >old.tmx
    cm-import old.tmx -o old.cmap
}

@test "a legend must be sound, and cover every tile" {
    square 'encoding="csv"' 1,1,2,1 >m.tmx
    for row in "legend: {1: {type: sand, shape: FULL}}|layer 'a' at 0,1: tile 2 (land:1) has no entry in l.yaml" \
        "legend: {a: {type: snad, shape: FULL}}|l.yaml: legend 'a': unknown material 'snad'" \
        "legend: {unused: {type: sand, tpo: 1}}|l.yaml: legend 'unused': unknown key 'tpo'" \
        "legnd: {}|l.yaml: unknown key 'legnd'" "legend: {a: [|l.yaml:"; do
        echo "${row%|*}" >l.yaml
        fails 2 "${row#*|}" cm-import m.tmx --legend l.yaml
    done
    sed 's/wall:/Wall:/' "$EXAMPLES/tiled/legend.yaml" >l.yaml
    fails 2 "tile 5 (land:4, class wall) has no entry" cm-import "$EXAMPLES/tiled/ford.tmx" --legend l.yaml
}

@test "tiles' collision shapes are dropped with a remark" {
    tmx 1 1 '<tileset firstgid="1"><tile id="0"><objectgroup><object width="5" height="5"/></objectgroup></tile>
        <tile id="1"/></tileset>'"$(layer floor 1 1 1)" >m.tmx
    run -0 dumped m.tmx
    contains "$(<said)" "dropped the collision shapes of tiles (1)"
}
