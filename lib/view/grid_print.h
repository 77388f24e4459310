/* Prints a plan or a slice: its tiles, the strokes between and over them, and its rulers. */
#ifndef VIEW_GRID_PRINT_H
#define VIEW_GRID_PRINT_H

#include "view/grid_layout.h"

/* Notes the strokes that show in `usage`. Legends then give tiles at the width that it did. */
cm_status grid_print(const grid_layout *layout, const cm_map *map, stroke_usage *usage,
                     console *console, cm_error *error);

#endif
