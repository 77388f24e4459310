# Commits that turn 48x12 columns of flat stone, 1 m high, into an arena of two chunks.
- {kind: set_layer, region: [12, 3, 1, 5], layer: {type: brick, bottom: 1, top: 2.25}}
- {kind: place_unit, unit: scout, team: red, at: "2,5", hp: 10}
- {kind: place_unit, unit: guard, team: blue, at: "13,5", hp: 100}
