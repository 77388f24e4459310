size: 32x32
seed: 3
relief: {height: 4, rivers: 1, terrace: 1}
towns: {count: 2, largest: 5, smallest: 4}
roads: {highway: {width: 2}}
