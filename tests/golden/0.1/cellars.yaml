size: 32x32
seed: 13
dungeon: {room_size: 9, levels: 2, doors: 0.5, pools: 0.5, ceiling: masonry}
