# The map in schema3.cmap, which uses every field that panels and thin doors have.
# Every release must read and write that file as it is: never remake it.
size: [3, 2]
materials:
  - {name: wire, hp: 20, opacity: 0, porous: true}
apertures:
  - {name: gate, region: [0, 1, 2, 1], y: 1, width: 1, height: 2, closed: true,
     line: [[1, 1], [1, 2]], locked: true, secret: true}
  - {name: hatch, region: [1, 0, 1, 1], y: 2, width: 0.5, height: 1,
     line: [[1.25, 0.4140625], [1.75, 0.58203125]], along: [[0, 0], [3, 1]]}
panels:
  - {x: 0, z: 0, pieces: [{line: [[0, 0], [1.0078125, 0.3359375]], within: [[0, 0], [1, 0.3359375]],
                           type: brick, bottom: 1, top: 4.1, name: wall, integrity: 7}]}
  - {x: 2, z: 1, pieces: [{line: [[2, 1], [2, 2]], type: wire, bottom: 0, top: 2, thickness: 0.25},
                          {line: [[3, 1], [3, 2]], type: glass, bottom: 1, top: 2}]}
columns:
  - {x: 0, z: 0, layers: [{type: stone, bottom: 0, top: 1}]}
  - {x: 1, z: 0, layers: [{type: stone, bottom: 0, top: 1}]}
  - {x: 1, z: 1, layers: [{type: stone, bottom: 0, top: 1}]}
  - {x: 2, z: 1, layers: [{type: stone, bottom: 0, top: 1}]}
