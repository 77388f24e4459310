size: 40x40
seed: 3
relief: {height: 4, rivers: 1, terrace: 1}
towns: {count: 1, largest: 8, smallest: 8}
roads: {highway: {width: 2}}
