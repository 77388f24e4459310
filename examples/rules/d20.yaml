# A d20 game on 5 ft squares. Apply it before any unit is placed:
#
#     cm-import crypt.uvtt | cm-commit d20.yaml -o crypt.cmap
kind: set_rules
cell: 5ft
inch: 5ft            # an inch of the mat is one square
units_cover: true    # a creature in the way gives cover,
units_block: false   # but hides nobody
walker:
  metric: alternating  # diagonals cost 5, 10, 5 ft; with tiles, 5 ft each
  height: 6ft
  eye: 5.5ft
  step_ceiling: 5ft
  max_drop: 5ft
  passes_team: true
  opens_doors: true
  costs: {rubble: 2, foliage: 2, snow: 2, water: 2}  # difficult terrain
