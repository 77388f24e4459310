# The chamber for fog of war: a yard and a guardhouse, at night. Its answers are worked by hand.
#
#   cm-gen --size 16x10 --flat 1 | cm-commit fog.yaml -o night.cmap
#   cm-dump night.cmap --as red
#
#   x 0 1 2 3 4 5 6 7 8 9 . . . . . 15
#   0 . . . . . . . . # . . . . . . .
#   1 . . . . . . S . # . . . . . O .     H hero, red; S sentry, blue; O orc, blue
#   2 . . . P . . . . # . . . . . . .     P a pillar; * a candle
#   3 . . . . . . . . # . . . . . . .
#   4 . H . . . . * . D . . . . . . .     D a closed door
#   5 . . . . . . . . # . . . . . . .
#   6 . . . . . . . . # . . . . . . .     A loft covers the guardhouse, but for its stairs.
#   7 . . . . . . . . # . . . . . R .     R a rat, green, up on the loft
#   8 . . . . . . . . # . . . . . . .
#   9 . . . . . . . . # . > > > . . .     > the stairs

- kind: batch
  commits:
    - {kind: set_layer, region: [8,0,1,10], layer: {type: brick, bottom: 1, top: 7}}
    - {kind: set_aperture, name: door, region: [8,4,1,1], y: 1, height: 2.25, carve: true, closed: true}
    - {kind: set_layer, region: [3,2,1,1], layer: {type: brick, bottom: 1, top: 3}}

    - {kind: set_material, name: joists, anchored: true, colour: "#9a7648"}
    - {kind: set_layer, region: [9,0,7,9], layer: {type: joists, bottom: 3.75, top: 4}}
    - {kind: set_layer, region: [13,9,3,1], layer: {type: joists, bottom: 3.75, top: 4}}
    - {kind: set_layer, region: [10,9,1,1], layer: {type: planks, bottom: 1, top: 1.75}}
    - {kind: set_layer, region: [11,9,1,1], layer: {type: planks, bottom: 1, top: 2.5}}
    - {kind: set_layer, region: [12,9,1,1], layer: {type: planks, bottom: 1, top: 3.25}}

- {kind: place_unit, unit: hero, at: "1,4", team: red, hp: 10}
- {kind: place_unit, unit: sentry, at: "6,1", team: blue, hp: 6}
- {kind: place_unit, unit: orc, at: "14,1@1", team: blue, hp: 6}
- {kind: place_unit, unit: rat, at: "14,7@4", team: green, dark_sight: 5m}

- {kind: set_light, name: candle, at: "6,4", radius: 1.2m}

# The sentry walks down the yard at tick 1, and back at tick 2.
- kind: field_event
  name: patrol-out
  tick: 1
  every: 2
  commits: [{kind: move_unit, unit: sentry, to: "6,8", allowance: 7m}]
- kind: field_event
  name: patrol-back
  tick: 2
  every: 2
  commits: [{kind: move_unit, unit: sentry, to: "6,1", allowance: 7m}]

- {kind: set_rules, detection: sight, light: dark}
