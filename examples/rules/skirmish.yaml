# A skirmish of 28 mm figures, measured with a tape. A column is one inch of the table.
#
#     cm-gen --size 36x36 | cm-commit skirmish.yaml -o table.cmap
#     cm-path table.cmap --from 9,9 --range --straight --allowance 6in --units in
kind: set_rules
cell: 1.5m
inch: 1.5m
units_cover: true
walker:
  metric: metres
  width: 1in         # a base of 25 mm
  length: 1in
  height: 1.25in
  eye: 1.125in
  free_step: 0.5in   # lower things are ignored
  step_ceiling: 1in
  max_drop: 2in
  stops_near_enemies: true  # contact ends a move
