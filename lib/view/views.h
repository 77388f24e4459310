/* The views. Each is given a region, or a column, that is on the map. */
#ifndef VIEW_VIEWS_H
#define VIEW_VIEWS_H

#include "view/tile_grid.h"

cm_status view_plan(const cm_map *map, const cm_view_options *view, console *console,
                    cm_error *error);
cm_status view_slice(const cm_map *map, const cm_view_options *view, console *console,
                     cm_error *error);
cm_status view_section(const cm_map *map, const cm_view_options *view, console *console,
                       cm_error *error);
cm_status view_column(const cm_map *map, const cm_view_options *view, console *console,
                      cm_error *error);

/* The materials that a picture has used. Start from {0}. */
typedef struct material_set {
    bool used[256];
} material_set;

/* A legend of the materials' own tiles. */
void material_set_legend(const material_set *materials, const cm_map *map, console *console);

#endif
