# A town whose houses each have a named chest, and a blast that goes off behind a steel wall.
size: 48x48
relief: {}
towns: {count: 1, buildings: [{most: 2, template: house.yaml}]}
files:
  house.yaml: |
    boxes:
      - {region: [0, 0, 2, 4], type: planks, bottom: 0, top: 0.25}
      - {region: [2, 0, 1, 4], type: steel, bottom: 0, top: 3}
      - {region: [3, 0, 1, 4], type: planks, bottom: 0, top: 0.25}
    tokens: {label: chest, at: [0, 0], hp: 99, data: {weight: .5}}
    commits: {kind: apply_damage, at: "1,1", radius: 2, amount: 5}
