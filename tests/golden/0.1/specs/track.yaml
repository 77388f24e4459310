{id: track, name: Track, hp: 40, severable: true, flags: [rail]}
