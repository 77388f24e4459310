{width: 0.5, height: 1.5, neighbours: 4, metric: tiles, opens_doors: true, costs: {stone: 2}}
