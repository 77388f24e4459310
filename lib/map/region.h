/* Rectangles of columns. */
#ifndef MAP_REGION_H
#define MAP_REGION_H

#include "base/base.h"

static inline bool region_holds(cm_region region, int32_t x, int32_t z)
{
    return x >= region.x && z >= region.z && (int64_t)x - region.x < region.width &&
           (int64_t)z - region.z < region.height;
}

/* Where a column of a region comes, row by row. */
static inline size_t region_cell(cm_region region, int32_t x, int32_t z)
{
    return (size_t)(z - region.z) * (size_t)region.width + (size_t)(x - region.x);
}

static inline cm_vertex region_middle(cm_region region)
{
    return (cm_vertex){region.x + region.width / 2.0, region.z + region.height / 2.0};
}

static inline uint64_t region_area(cm_region region)
{
    return (uint64_t)region.width * (uint64_t)region.height;
}

static inline bool region_is_empty(cm_region region)
{
    return region.width < 1 || region.height < 1;
}

/* The columns that both have; all zero if there are none. */
static inline cm_region region_overlap(cm_region a, cm_region b)
{
    int32_t x = MAX(a.x, b.x), z = MAX(a.z, b.z);
    int64_t east = MIN((int64_t)a.x + a.width, (int64_t)b.x + b.width);
    int64_t south = MIN((int64_t)a.z + a.height, (int64_t)b.z + b.height);
    return east > x && south > z ? (cm_region){x, z, (int32_t)(east - x), (int32_t)(south - z)}
                                 : (cm_region){0};
}

static inline bool regions_meet(cm_region a, cm_region b)
{
    return !region_is_empty(region_overlap(a, b));
}

/* The least region that holds two on a map. Either may be empty. */
static inline cm_region region_union(cm_region a, cm_region b)
{
    if (region_is_empty(a) || region_is_empty(b))
        return region_is_empty(a) ? b : a;
    int32_t x = MIN(a.x, b.x), z = MIN(a.z, b.z);
    return (cm_region){x, z, MAX(a.x + a.width, b.x + b.width) - x,
                       MAX(a.z + a.height, b.z + b.height) - z};
}

/* Whether `b` carries `a` on to the east or south, so that they make one rectangle. */
static inline bool region_continues(cm_region a, cm_region b)
{
    return (a.z == b.z && a.height == b.height && a.x + a.width == b.x) ||
           (a.x == b.x && a.width == b.width && a.z + a.height == b.z);
}

static inline cm_region region_grown(cm_region region, int32_t margin)
{
    return (cm_region){region.x - margin, region.z - margin, region.width + 2 * margin,
                       region.height + 2 * margin};
}

/* The squares of some side, a power of two, that meet a region, in turn. Start from {0}. */
static inline bool next_square(cm_region region, int32_t side, cm_region *square)
{
    if (!square->width)
        *square = (cm_region){region.x & -side, region.z & -side, side, side};
    else if ((square->x += side) >= region.x + region.width)
        *square = (cm_region){region.x & -side, square->z + side, side, side};
    return square->z < region.z + region.height && !region_is_empty(region);
}

#endif
