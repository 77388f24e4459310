# Every kind of commit, for 16x16 columns of flat stone 2 m high.
- {kind: set_rules, inch: 2, fall_damage: 3, walker: {max_drop: 2.5}}
- {kind: set_material, name: marble, hp: 180, span: 3}
- {kind: set_layer, region: [10, 2, 4, 1], layer: {type: marble, bottom: 2, top: 5}}
- {kind: insert_layer, region: [10, 10, 1, 1], layer: {type: planks, shape: SLOPE, y: 6, rot: 1}}
- {kind: collapse}
- {kind: split_layer, region: [10, 2, 4, 1], y: 4}
- {kind: retype_layer, region: [10, 2, 2, 1], type: timber}
- {kind: resize_layer, region: [12, 2, 1, 1], top: [5, 6, 6, 5]}
- {kind: remove_layer, region: [13, 2, 1, 1], surface: 1}
- {kind: set_spawn, at: "1,1", label: west}
- {kind: set_spawn, at: "14,14", label: east, team: blue}
- {kind: remove_spawn, label: west}
- {kind: set_zone, name: fence, type: WALL, polygon: [[6, 8], [7, 8], [7, 13], [6, 13]]}
- {kind: set_zone, name: fog, type: SMOKE, region: [0, 12, 3, 3]}
- {kind: remove_zone, name: fog}
- {kind: set_aperture, name: gate, region: [6, 9, 1, 1], y: 2, carve: true, closed: true}
- {kind: set_aperture, name: arch, region: [3, 9, 1, 1]}
- {kind: remove_aperture, name: arch}
- {kind: set_link, name: ladder, from: "10,3", to: "10,2"}
- {kind: set_link, name: chute, from: "11,2", to: "11,3", one_way: true}
- {kind: remove_link, name: chute}
- {kind: place_unit, unit: scout, at: "0,0", team: red, hp: 10, data: {ammo: 3}}
- {kind: place_unit, unit: ogre, at: "4,12", team: blue, hp: 60, size: 2}
- {kind: move_unit, unit: scout, via: ["0,4"], to: "4,4", allowance: 4in}
- kind: use_action
  unit: scout
  target: ogre
  range: 12in
  effects: [{kind: apply_damage, unit: ogre, amount: 7}]
- {kind: drop_object, object: rifle, at: "3,4"}
- {kind: drop_object, object: pack, at: "2,4"}
- {kind: remove_token, token: pack}
- {kind: apply_status, unit: scout, status: pinned}
- {kind: apply_status, unit: scout, status: hasted, until: 9}
- {kind: remove_status, unit: scout, status: pinned}
- {kind: set_detection, unit: scout, detection: HIDDEN}
- {kind: set_improvement, region: [0, 6, 4, 1], id: track, hp: 40, severable: true}
- {kind: pillage_improvement, at: "1,6"}
- {kind: remove_improvement, at: "3,6"}
- {kind: crater, at: "13,12", radius: 1, bottom: 1}
- {kind: field_event, name: spring, event: rise, region: [12, 11, 3, 3], level: 1.5, after: 2}
- {kind: batch, commits: [{kind: field_event, event: fire, region: [11, 2, 1, 1], chance: 0}]}
- {kind: wait, ticks: 4}
- {kind: apply_damage, at: [6.5, 3, 12.5], radius: 0.25, amount: 200}
- {kind: undo}
- {kind: redo}
- {kind: restore, columns: [{x: 15, z: 0, layers: []}]}
- {kind: end_match, winner: red, reason: time}
