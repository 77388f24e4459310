name: country
size: 96x80
seed: 11
relief: {height: 5, scale: 64, rivers: 1}
biomes:
  - {name: sward, palette: [{type: grass, depth: 0.25}, {type: dirt, depth: 1}, {type: stone}]}
  - {name: scrub, moisture: [0, 0.4], palette: [{type: dry_grass, depth: 0.25}, {type: stone}]}
towns: {count: 2, largest: 14, smallest: 10, buildings: [{template: hut.yaml}]}
roads: {highway: {width: 3, surface: gravel}}
scatter: [{shape: tree, cover: {sward: 0.1}}]
