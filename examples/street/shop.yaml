# A shop of 10 by 7 tiles, with a back room, a flat above it, and a ladder to the roof.
origin: [0, 0]
materials: {name: railings, hp: 40, porous: true, colour: "#39424a"}
legend:
  "-": &wall {panel: {type: brick, height: 3}}
  "D": {<<: *wall, aperture: {name: door, closed: true}}
  "G": {<<: *wall, aperture: {name: shopfront, sill: 0.75, height: 1.75, pane: glass}}
  "g": {<<: *wall, aperture: {name: window, sill: 1.25, height: 1.25, pane: glass}}
  "o": {<<: *wall, aperture: {name: open_window, sill: 1.25, height: 1.25}}
  ":": &partition {panel: {type: timber, height: 3, thickness: 0.1}}
  "d": {<<: *partition, aperture: {name: inner_door, closed: false}}
  "!": {panel: {type: railings, height: 1.25}}
  ".": {type: planks, bottom: 0, top: 0.25}
  "T": {type: timber, bottom: 0, top: 1}
  "1": {type: concrete, bottom: 0, top: 1}
  "2": {type: concrete, bottom: 0, top: 1.75}
  "3": {type: concrete, bottom: 0, top: 2.5}
storeys:
  - walls: |
      +-+-+-+-+-+-+-+-+g+-+
      |. . . . . . .:. . .|
      +             +     +
      |. 3 3 . . . .d. . .D
      +             +     +
      o. 2 2 . . . .:. . .|
      +             +     +
      |. 1 1 . T T T:. . .|
      +             +     +
      |. . . . . . .:. . .|
      +             +     +
      |. . . . . . .:. . .g
      +             +     +
      |. . . . . . .:. . .|
      +-+GGG+D+GGG+-+-+o+-+
  - y: 3
    walls: |
      +-+g+-+-+g+-+-+-+g+-+
      |. . . . . . .:. . .|
      + +   +       +     +
      |.!   !. . . .:. . .g
      + +   +       +     +
      g.!   !. T T .d. . .|
      + +   +       +     +
      |.!   !. . . .:. . .|
      + +   +       +     +
      |.!   !. . . .:. . .|
      + +!!!+       +     +
      g. . . . . . .:. . .o
      +             +     +
      |. . . . . . .:. . .|
      +-+g+-+o+-+g+-+-+o+-+
roof: {type: concrete, y: 6}
panels: {name: parapet, type: brick, y: 6, height: 0.75, line: [[0, 0], [10, 0], [10, 7], [0, 7], [0, 0]]}
links: {name: ladder, at: [10, 3], to: [9, 3], to_y: 6.25}
spawns: [{label: upstairs, at: [8, 1], y: 3}, {label: roof, at: [0, 3], y: 6}]
