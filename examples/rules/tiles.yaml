# A tactics video game: units step north, east, south or west, and each step is one tile.
#
#     cm-gen | cm-commit tiles.yaml -o level.cmap
#     cm-path level.cmap --from 9,9 --range --allowance 4tiles --units tiles
kind: set_rules
units_block: false
walker:
  metric: tiles
  neighbours: 4
  step_ceiling: 1.5tiles  # its jump
  max_drop: 3tiles
  climb_cost: 0
  passes_team: true
  hazard_cost: 3tiles     # it goes round a fire, if that is no farther than this
