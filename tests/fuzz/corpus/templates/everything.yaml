name: yard
seat: level
apron: 2
snap: 0.5
materials: [{name: jade, hp: 9}]
legend:
  "#": &wall {type: jade, bottom: 0, top: 3}
  "D": {<<: *wall, bottom: 2.25, aperture: {width: 1.2, height: 2.25, closed: true}}
storeys: [{y: 0, plan: "#D#\n# #\n###\n"}]
boxes: [{region: [4, 0, 1, 1], type: planks, shape: WEDGE, rot: 1}]
roof: {type: roof, style: gable, region: [0, 0, 3, 3], overhang: 1}
templates: [{file: hut.yaml, at: [6, 4], rot: 1}]
spawns: [{at: [1, 4], label: out}]
tokens: [{unit: cat, at: [2, 4], hp: 1}]
zones: [{name: mud, type: ROUGH, region: [0, 5, 2, 2]}]
links: [{name: rope, at: [3, 4], to: [4, 4]}]
improvements: [{id: track, region: [0, 7, 3, 1], hp: 4}]
