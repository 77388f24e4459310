name: yard
seat: level
apron: 2
at: [2, 2]
snap: 0.25
rules: {inch: 2}
materials: [{name: jade, hp: 90, span: 2, colour: "#00a86b", glyph: j}]
legend:
  "#": &wall {type: jade, bottom: 0, top: 3}
  "D": {<<: *wall, bottom: 2.25, aperture: {name: door, closed: false}}
  "@": {spawn: {label: inside, team: red}}
storeys: [{y: 0, plan: ["###", "#@#", "#D#"]}]
boxes: [{region: [4, 0, 1, 1], type: planks, shape: WEDGE, rot: 1}]
roof: {type: roof, style: gable, region: [0, 0, 3, 3], ends: jade}
templates: [{file: hut.yaml, at: [6, 4], rot: 1, mirror: true}]
spawns: [{at: [1, 5], label: outside, team: blue}]
tokens: [{label: cat, at: [3, 4], hp: 9, facing: 90}]
zones: [{name: mud, type: ROUGH, region: [0, 4, 3, 1]}]
links: [{name: rope, at: [3, 6], to: [4, 6]}]
improvements: [{id: track, region: [0, 7, 3, 1]}]
commits: [{kind: apply_status, unit: cat, status: asleep}]
