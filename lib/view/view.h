/* The views. Each is given a region, or a column, that is on the map. */
#ifndef VIEW_VIEW_H
#define VIEW_VIEW_H

#include "view/picture.h"

cm_status view_plan(const cm_map *map, const cm_view_options *view, sheet *sheet, cm_error *error);
cm_status view_slice(const cm_map *map, const cm_view_options *view, sheet *sheet, cm_error *error);
cm_status view_section(const cm_map *map, const cm_view_options *view, sheet *sheet,
                       cm_error *error);
cm_status view_column(const cm_map *map, const cm_view_options *view, sheet *sheet,
                      cm_error *error);

/* The materials that a picture has used. Start from {0}. */
typedef struct palette {
    bool used[256];
} palette;

/* A legend of the materials' own tiles. */
void palette_print(const palette *palette, const cm_map *map, sheet *sheet);

#endif
