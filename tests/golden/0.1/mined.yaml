# A town whose one house has a blast go off beside it, behind a steel wall.
size: 48x48
relief: {}
towns:
  count: 1
  buildings:
    - most: 1
      template:
        boxes: [{region: [2, 0, 1, 4], type: steel, bottom: 0, top: 3}, {region: [0, 0, 2, 4], type: planks, bottom: 0, top: 0.25}, {region: [3, 0, 1, 4], type: planks, bottom: 0, top: 0.25}]
        commits: [{kind: apply_damage, at: "1,1", radius: 2, amount: 5}]
