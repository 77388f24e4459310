/* Which points of a plan a team has seen, and sees now, on a lattice finer than the columns.
 *
 * What was seen is flooded from the centres of columns, as far as the known walls, and then blurred
 * within those. So it is sharp at a wall, and elsewhere fades inward to nothing. */
#ifndef RENDER_FOG_MASK_H
#define RENDER_FOG_MASK_H

#include "map/map.h"
#include "render/canvas.h"

typedef struct fog_cell fog_cell;

/* Start from {0}. */
typedef struct fog_mask {
    const cm_map *map;
    cm_region region;
    double below;
    int32_t stride;        /* columns along the side of a block */
    int32_t grain;         /* cells along it; odd, so that one is at the centre */
    int32_t across, along; /* cells */
    fog_cell *cells;
    uint32_t *withheld; /* a summed-area table of the cells in which artwork must not show */
    colour *glows;      /* of the known lights, on each block; NULL by day */
} fog_mask;

/* Of a team's map, for a plan of `scale` pixels to a column that is cut at `below`. */
cm_status fog_mask_make(fog_mask *mask, const cm_map *map, cm_region region, double scale,
                        double below, cm_error *error);
void fog_mask_free(fog_mask *mask);

/* The rest take places in columns. */

/* From 0 where the team has not seen to 1. */
float fog_shown(const fog_mask *mask, double x, double z);
/* A colour there as the team has it: black, dim or lit. */
colour fog_colour(const fog_mask *mask, double x, double z, colour own);
/* Whether the team may be shown all the artwork between two corners. */
bool fog_allows(const fog_mask *mask, cm_vertex least, cm_vertex most);
/* Whether it has seen only something high up, such as a roof, and not what artwork has there. */
bool fog_is_overhead(const fog_mask *mask, double x, double z);

#endif
