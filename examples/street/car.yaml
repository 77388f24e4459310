# A car of three tiles, heading east. Its wheels are low panels.
origin: [0, 0]
materials: [{name: car, hp: 80, colour: "#2f9a94"}, {name: tyre, hp: 20, colour: "#1d1f22"}]
legend:
  "<": [&body {type: car, bottom: 0, top: 0.75}, {type: glass, bottom: 0.75, top: [0.75, 1.25, 1.25, 0.75]}]
  "#": [*body, {type: glass, bottom: 0.75, top: 1.25}, {type: car, bottom: 1.25, top: 1.5}]
  ">": *body
storeys: {plan: ["<#>"]}
panels:
  - &wheel {type: tyre, height: 0.5, line: [[0.4, 0], [0.8, 0]]}
  - {<<: *wheel, line: [[2.2, 0], [2.6, 0]]}
  - {<<: *wheel, line: [[0.4, 1], [0.8, 1]]}
  - {<<: *wheel, line: [[2.2, 1], [2.6, 1]]}
