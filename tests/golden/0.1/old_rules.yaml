# A blast through steel and a closed door, and one that takes the ground whole.
- {kind: set_layer, region: [3,0,1,2], layer: {type: steel, bottom: 1, top: 4}}
- {kind: set_aperture, name: hatch, region: [3,2,1,1], closed: true, hp: 500}
- {kind: place_unit, unit: behind, at: "4,1", hp: 10}
- {kind: apply_damage, at: "2,1", radius: 3.5, amount: 4, element: blast}
- {kind: apply_damage, at: "0,0", radius: 0.25, amount: 200}
# A unit displaced through a wall.
- {kind: set_layer, region: [8,0,1,5], layer: {type: steel, bottom: 1, top: 9}}
- {kind: place_unit, unit: crushed, at: "9,1", hp: 30}
- {kind: set_layer, region: [9,0,3,4], layer: {type: sand, bottom: 4, top: 7}}
- {kind: collapse, region: [9,0,3,4], no_span: true}
# A link through a wall.
- {kind: set_link, name: vault, from: "16,1", to: "18,1"}
- {kind: resize_layer, region: [17,0,1,3], top: 50}
- {kind: place_unit, unit: vaulter, at: "16,1"}
- {kind: move_unit, unit: vaulter, to: "18,1", allowance: 2m}
# Fire up a cliff.
- {kind: resize_layer, region: [22,0,1,1], top: 41}
- {kind: set_layer, region: [21,0,1,1], layer: {type: grass, bottom: 1, top: 1.25}}
- {kind: set_layer, region: [22,0,1,1], layer: {type: grass, bottom: 41, top: 41.25}}
- {kind: field_event, event: fire, region: [21,0,1,1], chance: 1}
- {kind: wait, ticks: 9}
# A door left in the air.
- {kind: set_layer, region: [2,6,1,1], layer: {type: brick, bottom: 1, top: 4}}
- {kind: set_layer, region: [1,6,3,3], layer: {type: planks, bottom: 4, top: 4.25}}
- {kind: set_aperture, name: loft, region: [2,7,1,1], y: 4.25, height: 2, closed: true}
- {kind: apply_damage, region: [2,6,1,1], surface: 1, amount: 255}
# Units placed, stopped, dropped and displaced in closed doors.
- {kind: set_aperture, name: gate, region: [8,6,1,4], closed: true}
- {kind: place_unit, unit: placed, at: "8,6"}
- {kind: place_unit, unit: porter, at: "7,7", opens_doors: true}
- {kind: move_unit, unit: porter, to: "8,7", allowance: 5m}
- {kind: set_layer, region: [8,8,1,1], layer: {type: planks, bottom: 3.5, top: 3.75}}
- {kind: place_unit, unit: faller, at: "8,8", hp: 9}
- {kind: remove_layer, region: [8,8,1,1]}
- {kind: place_unit, unit: struck, at: "8,10", hp: 9}
- {kind: set_layer, region: [8,10,1,1], layer: {type: sand, bottom: 4, top: 7}}
- {kind: collapse, region: [8,10,1,1], no_span: true}
# A wall on top of water, and a wader who is on top of it too.
- {kind: set_layer, region: [12,6,6,3], layer: {type: water, bottom: 1, top: 2}}
- {kind: set_zone, name: dam, type: WALL, region: [12,6,1,3]}
- {kind: place_unit, unit: wader, at: "16,7", hp: 10}
- {kind: apply_damage, at: [16.5,3.9,7.5], radius: 0.25, amount: 3}
- {kind: set_layer, region: [18,6,1,3], layer: {type: brick, bottom: 1, top: 3}}
- {kind: place_unit, unit: watcher, at: "19,7"}
- {kind: place_unit, unit: sniper, at: "30,7"}
- {kind: use_action, unit: wader, target: sniper, sight: HEAVILY_OBSCURED,
   effects: [{kind: apply_status, unit: sniper, status: seen}]}
# A twisted face, measured as a saddle.
- {kind: resize_layer, region: [0,12,6,6], top: [1, 1.9, 1, 1.9]}
- {kind: place_unit, unit: hiker, at: "0,12"}
- {kind: move_unit, unit: hiker, to: "5,15", allowance: 6.5m}
# Timed moves and actions. The first three are accepted, and the rest refused.
- {kind: set_layer, region: [10,12,1,1], layer: {type: dirt, bottom: 1, top: 3}}
- {kind: set_layer, region: [11,12,1,1], layer: {type: water, bottom: 1, top: 2.5}}
- {kind: set_layer, region: [11,12,1,1], layer: {type: planks, bottom: 2.75, top: 3}}
- {kind: place_unit, unit: sunk, at: "11,12", hp: 10}
- {kind: apply_damage, region: [11,12,1,1], amount: 99}
- {kind: place_unit, unit: rook, at: "14,12", metric: tiles}
- {kind: place_unit, unit: pawn, at: "15,13", metric: tiles}
- {kind: place_unit, unit: knight, at: "20,12", metric: tiles}
- {kind: set_aperture, name: wicket, region: [8,20,1,1], closed: true}
- {kind: place_unit, unit: usher, at: "7,20", opens_doors: true}
- {kind: field_event, after: 1, commits: [{kind: move_unit, unit: hiker, to: "0,12", allowance: 6.5m}]}
- {kind: field_event, after: 1, commits: [{kind: move_unit, unit: usher, to: "8,20", allowance: 5m}]}
- {kind: field_event, after: 1, commits: [{kind: use_action, unit: wader, target: sniper,
   sight: HEAVILY_OBSCURED, effects: [{kind: remove_status, unit: sniper, status: seen}]}]}
- {kind: field_event, after: 1, commits: [{kind: move_unit, unit: sunk, to: "10,12", allowance: 9m}]}
- {kind: field_event, after: 1, commits: [{kind: move_unit, unit: knight, to: "26,15", allowance: 6m}]}
- {kind: field_event, after: 1, commits: [{kind: use_action, unit: rook, target: pawn, range: 1m,
   effects: [{kind: apply_damage, unit: pawn, amount: 1}]}]}
- {kind: field_event, after: 1, commits: [{kind: move_unit, unit: behind, to: "2,1", allowance: 9m}]}
- {kind: wait}
# A timed blast, which keeps the old rule only while the log lasts.
- {kind: field_event, after: 1, every: 1, times: 2, commits: [{kind: apply_damage, at: "2,1", radius: 3.5, amount: 1}]}
- {kind: wait}
- {kind: undo}
- {kind: redo}
