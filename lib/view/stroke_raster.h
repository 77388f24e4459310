/* Rasterises strokes into the characters of a layout. */
#ifndef VIEW_STROKE_RASTER_H
#define VIEW_STROKE_RASTER_H

#include "view/grid_layout.h"

/* How a stroke meets a character. The first way in which any does decides what shows. */
typedef enum stroke_contact {
    CONTACT_THROUGH, /* it passes the middle */
    CONTACT_END,     /* it ends there */
    CONTACT_NEAR,    /* it ends elsewhere in it, which shows only at a corner or all alone */
    CONTACTS
} stroke_contact;

typedef struct raster_cell {
    uint16_t kinds[CONTACTS];     /* a bit for each stroke_kind */
    uint8_t directions[CONTACTS]; /* of walls */
    uint8_t arms;                 /* the directions of all that meets it */
    uint8_t wall, railings, low;  /* the materials of those */
} raster_cell;

typedef struct stroke_raster {
    const cm_map *map;
    int32_t width, height;
    raster_cell *cells; /* by rows; the caller frees them. NULL if there are no strokes */
} stroke_raster;

/* False without memory. */
bool rasterise_strokes(stroke_raster *raster, const grid_layout *layout, const cm_map *map);
/* Gives the character at a place, and notes it; false if no stroke shows there. */
bool raster_tile(const stroke_raster *raster, int32_t x, int32_t z, text_tile *tile,
                 stroke_usage *usage);

#endif
