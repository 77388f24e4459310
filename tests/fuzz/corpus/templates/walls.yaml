origin: [1, 1]
at: [8, 8]
seat: follow
materials: {name: mesh, hp: 20, porous: true}
legend:
  "-": &wall {panel: {name: shell, type: brick, height: 3, thickness: 0.3, integrity: 9}}
  "D": {<<: *wall, aperture: {name: door, locked: true, secret: true}}
  "o": {<<: *wall, aperture: {sill: 1, height: 1.25, pane: glass}}
  "=": [{panel: {type: brick, top: 0.5}}, {panel: {type: mesh, bottom: 0.5, top: 1}}]
  ".": {type: planks, bottom: 0, top: 0.25}
ground: [{type: asphalt, bottom: -0.25, top: 0}, {region: [4, 0, 1, 3], type: air, bottom: -1, top: 0}]
storeys:
  - walls: |
      +-+ooo+
      |. . .|
      +     +
       \ . /
        +D+
  - {y: 3, walls: ["=====", "=   ="], plan: "..", ground: true}
panels: [{type: mesh, line: [[3, 0], [5.5, 1.25], [5, 4]], height: 2}]
apertures: [{name: gate, line: [[3.5, 0.25], [4.5, 0.75]], closed: true}]
