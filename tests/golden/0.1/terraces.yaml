size: 30x40
seed: 12
relief: {base: 2, height: 6, scale: 20, terrace: 2}
ramps: {width: 2, spacing: 8}
cover: {ruins: 2, walls: 5, rocks: 7}
teams: {names: [north, south], size: 3, fairness: 2}
