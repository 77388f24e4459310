name: hut
legend:
  "#": {type: timber, bottom: 0, top: 2.5}
  "D": {type: timber, bottom: 2, top: 2.5}
storeys: {plan: ["####", "#  #", "#  #", "#D##"]}
roof: {style: flat}
