/* Earthworks (cut and fill): gives all streets, lots and roads their heights at once, so that none
 * is steeper than it may be and they meet without a step. Embankments and cuttings then join them
 * to the land round them. */
#ifndef GEN_EARTHWORKS_H
#define GEN_EARTHWORKS_H

#include "base/keymap.h"
#include "base/vec.h"
#include "gen/land.h"

/* Metres from water up to the top of a bridge or an embankment. */
#define FREEBOARD 1.0

/* A column of a road, street or lot, which is to be graded. */
typedef struct pad {
    int32_t x, z;
    double rise;   /* the most from one side to the other, in metres; 0 keeps it level */
    double wanted; /* its height, were it alone */
    double offset; /* in columns, from the centre line that `wanted` came from */
    const struct road_tier *tier; /* of the first road over it, or NULL */
    bool carriageway;             /* of a road, and no mere shoulder */
    bool pier;                    /* it gets one if it is over water */
    uint8_t reach;        /* over water: steps to the nearest pier, as collapse counts them */
    uint32_t vertices[4]; /* at its corners */
    float top[4];         /* the result: of the ground or, over water, of a deck */
} pad;

/* Start from {land}. */
typedef struct earthworks {
    const land *land;
    VEC(pad) pads;
    keymap pad_at;
} earthworks;

/* NULL if the column has none. Adding a pad may move the others. */
pad *pad_find(const earthworks *works, int32_t x, int32_t z);
/* Finds, or adds one with no limit to its rise. NULL when memory runs out. */
pad *pad_add(earthworks *works, int32_t x, int32_t z);

/* Fills each pad's `top`, and moves the land. False when memory runs out. */
bool earthworks_grade(earthworks *works);
void earthworks_free(earthworks *works);

#endif
