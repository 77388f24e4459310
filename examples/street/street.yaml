# A city block of 26 by 20 tiles. From the north: a depot, a shop and its yard; a road; a canal; a park.
origin: [0, 0]
rules: {cell: 1.5, walker: {opens_doors: true}}
materials:
  - {name: chain_link, hp: 20, porous: true, glyph: x, colour: "#d5dde2"}
  - {name: stucco, hp: 120, span: 2, colour: "#d2b980"}
ground:
  - {region: [0, 0, 26, 20], type: grass, bottom: -0.25, top: 0}
  - {region: [0, 1, 26, 14], type: concrete, bottom: -0.25, top: 0}
  - {region: [18, 1, 8, 7], type: dirt, bottom: -0.25, top: 0}
  - {region: [0, 10, 26, 4], type: asphalt, bottom: -0.25, top: 0}
  - {region: [0, 15, 26, 3], type: air, bottom: -2.75, top: 0}
  - {region: [0, 15, 26, 3], type: water, bottom: -2.75, top: -0.5}
  - {region: [12, 18, 2, 2], type: gravel, bottom: -0.25, top: 0}
templates:
  - {file: shop.yaml, at: [8, 1]}
  - {file: car.yaml, at: [3, 12]}
  - {file: car.yaml, at: [17, 10], rot: 2}
  - {file: car.yaml, at: [21, 12]}
boxes:
  - {region: [12, 15, 2, 3], type: planks, bottom: -0.25, top: 0}  # the bridge
  - {region: [22, 2, 2, 1], type: planks, bottom: 0, top: 1.25}    # crates
  - {region: [1, 19, 6, 1], type: foliage, bottom: 0, top: 1}      # hedges
  - {region: [17, 19, 8, 1], type: foliage, bottom: 0, top: 1}
roof: {region: [1, 1, 6, 7], type: concrete, y: 5.25}
panels:
  - {name: depot, type: stucco, height: 5.75, line: [[1, 1], [7, 1], [7, 8], [1, 8], [1, 1]]}
  - {name: fence, type: chain_link, height: 2.25, line: [[18, 1], [25, 1], [25, 4], [22, 8], [18, 8]]}
  - {type: railings, height: 1, line: [[7, 15], [12, 15], [12, 18]]}
  - {type: railings, height: 1, line: [[19, 15], [14, 15], [14, 18]]}
apertures:
  - {name: gate, line: [[20, 8], [21, 8]], closed: true}
  - {name: depot_door, line: [[2, 8], [4, 8]], height: 3, closed: true}
  - {name: depot_window, line: [[5, 8], [6, 8]], sill: 1, height: 2, pane: glass}
spawns: [{label: park, at: [10, 19]}, {label: yard, at: [21, 3]}]
tokens:
  - {label: ada, team: blue, at: [12, 16], hp: 10}
  - {label: ben, team: blue, at: [22, 13], hp: 10}
  - {label: cy, team: blue, at: [8, 10], hp: 10}
  - {label: rex, team: red, at: [13, 4], y: 3, hp: 10, facing: 180}
  - {label: sal, team: red, at: [22, 5], hp: 10, facing: 180}
  - {label: tor, team: red, at: [5, 6], y: 5.5, hp: 10, facing: 180}
