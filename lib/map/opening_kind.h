/* What an aperture with a line is shown as, which depends on what is in and beside it. */
#ifndef MAP_OPENING_KIND_H
#define MAP_OPENING_KIND_H

#include "map/catalog.h"
#include "map/pieces.h"

#include <math.h>

/* It is the first of these that fits. */
typedef enum opening_kind {
    OPENING_CLOSED_DOOR,
    OPENING_BREACH, /* or a broken door */
    OPENING_GLAZED_WINDOW,
    OPENING_OPEN_DOOR,
    OPENING_DOORWAY, /* a floor beside it is near its sill */
    OPENING_WINDOW
} opening_kind;

static inline bool material_glazes(const cm_material *material)
{
    return isfinite(material->opacity) && !material->porous && material_encloses(material);
}

/* Whether a piece is glass in an aperture, along all or part of its line. */
static inline bool is_pane_of(const piece *piece, const cm_aperture *aperture,
                              const clipped_line *stretch)
{
    return material_glazes(piece->material) &&
           piece_overlaps(piece, aperture->y, aperture->y + aperture->height) &&
           lines_overlap(&piece->line, stretch);
}

/* Judges by `stretch`, which is all or part of its line. */
opening_kind classify_opening_along(const cm_map *map, const cm_aperture *aperture,
                                    clipped_line stretch);

#endif
