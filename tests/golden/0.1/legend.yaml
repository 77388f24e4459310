legend:
  lawn: [{type: dirt, bottom: 0, top: 1}, {type: grass, shape: SLOPE, y: 1}]
