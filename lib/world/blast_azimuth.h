/* An azimuth is a direction on the plan. It stands for the upright half-plane from the centre, in
 * which a line is just a slope (rise over distance, in metres) and a prism is a quadrilateral. The
 * slopes that are still lit are a sorted list of ranges, at first all of them. Going outward a
 * column at a time, a target is exposed if the range that it subtends meets a lit one, and then
 * each shield takes its range out of the list. So every slope is tried at once, and no slit is too
 * low.
 *
 * A sheet is an upright segment in the half-plane, at which its column's span is cut. */
#ifndef WORLD_BLAST_AZIMUTH_H
#define WORLD_BLAST_AZIMUTH_H

#include "world/blast_shadows.h"

#define NO_PRISM UINT32_MAX

typedef struct slope_range {
    double low, high;
} slope_range;

typedef struct listed_prism {
    prism prism;
    uint32_t next, next_shield; /* in its column, where layers go upward */
    bool lit_beyond;            /* a line has reached it, but beyond the radius */
    /* Its faces above the centre, at each end of the span in hand. */
    double bottom[2], top[2];
} listed_prism;

typedef struct listed_sheet {
    blast_sheet sheet;
    uint32_t next;      /* in its column */
    uint32_t crossings; /* by azimuths that were not yet all dark */
    bool lit_beyond;
} listed_sheet;

typedef struct sheet_hit {
    double distance;
    listed_sheet *sheet;
    bool grazes;
} sheet_hit;

typedef struct prism_column {
    int32_t x, z;
    uint32_t first, first_shield, first_sheet, crossings;
    bool sloped, fine;
} prism_column;

/* Columns east and south for each metre. */
typedef struct azimuth {
    double east, south;
} azimuth;

#define FOR_PRISMS(name, shadows, column)                                    \
    for (listed_prism * (name) = prism_at(shadows, (column)->first); (name); \
         (name) = prism_at(shadows, (name)->next))

#define FOR_SHIELDS(name, shadows, column)                                               \
    for (const listed_prism *(name) = prism_at(shadows, (column)->first_shield); (name); \
         (name) = prism_at(shadows, (name)->next_shield))

static inline listed_sheet *sheet_at(const blast_shadows *shadows, uint32_t index)
{
    return index == NO_PRISM ? NULL : &shadows->sheets.items[index];
}

static inline listed_prism *prism_at(const blast_shadows *shadows, uint32_t index)
{
    return index == NO_PRISM ? NULL : &shadows->prisms.items[index];
}

static inline prism_column *column_at(const blast_shadows *shadows, int32_t x, int32_t z)
{
    size_t place = region_holds(shadows->bounds, x, z)
                       ? keymap_get(&shadows->places, column_key(x, z))
                       : KEYMAP_ABSENT;
    return place == KEYMAP_ABSENT ? NULL : &shadows->columns.items[place];
}

static inline cm_vertex centre_on_plan(const blast_shadows *shadows)
{
    return (cm_vertex){shadows->centre.x / shadows->cell, shadows->centre.z / shadows->cell};
}

/* `counted` has it go on when all is dark, to count the columns that it crosses. */
void cast_azimuth(blast_shadows *shadows, azimuth azimuth, bool counted);

#endif
