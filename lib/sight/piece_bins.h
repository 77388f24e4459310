/* The pieces round an eye, binned by bearing, as in Haines and Greenberg's light buffer. A field of
 * view sweeps the layers alone, and tests each ray that they leave against the pieces of its bin.
 *
 * A ray is four numbers here: its bearing, that negated, its reach east and south together, and its
 * fall in a unit of that. One comparison with each of two bounds settles most pieces. */
#ifndef SIGHT_PIECE_BINS_H
#define SIGHT_PIECE_BINS_H

#include "sight/piece_probe.h"

/* Columns. A point that is nearer than this to the eye has no bearing to trust. */
#define TOO_NEAR 0x1p-8

/* One stack of pieces in one bin. */
typedef struct bin_entry {
    float4 near;    /* a ray that is under any of these misses it */
    float4 stopped; /* one that is over them all is stopped, by it or by the ground under it */
    const piece_occluder *stack;
    size_t next; /* 1 more than the number of the bin's next entry, or 0 */
} bin_entry;

/* Start from {0}. They are of no use once the map changes. */
typedef struct piece_bins {
    cm_point eye;
    double per_quarter; /* bins in a quarter turn */
    VEC(size_t) heads;  /* by bin, like `next`. Entries come a ring of chunks at a time, outward. */
    VEC(bin_entry) entries;
} piece_bins;

/* Bins those that stop or dim a ray, in a region that holds the eye. False when memory runs out. */
bool piece_bins_fill(piece_bins *bins, occluder_cache *cache, cm_point eye, cm_region region);
void piece_bins_free(piece_bins *bins);

/* The rest take bins with entries, and the end of a ray from the eye, which is over that region. */

/* It is PIERCED if it is stopped, and MISSED if it loses nothing so long as it touches no layer. */
piece_outcome piece_bins_probe(const piece_bins *bins, const cm_point *to);

/* From 0 to 4, clockwise from north. It grows with the angle, and by 2 in a half turn. */
static inline double bearing_of(double east, double south, double per_reach)
{
    return east < 0 ? 3 - south * per_reach : 1 + south * per_reach;
}

typedef struct bin_walk {
    float4 ray;
    size_t next; /* as in an entry */
} bin_walk;

/* False if the ray is too short. */
static inline bool start_bin_walk(bin_walk *walk, const piece_bins *bins, const cm_point *to)
{
    double east = to->x - bins->eye.x, south = to->z - bins->eye.z;
    double reach = fabs(east) + fabs(south), per_reach = 1 / reach;
    if (reach < TOO_NEAR)
        return false;
    double bearing = bearing_of(east, south, per_reach);
    walk->next = bins->heads.items[(ptrdiff_t)(bearing * bins->per_quarter)];
    walk->ray = (float4){(float)bearing, -(float)bearing, (float)reach,
                         (float)((bins->eye.y - to->y) * per_reach)};
    return true;
}

/* The next entry that the ray may touch, or NULL. */
static inline const bin_entry *next_in_bin(bin_walk *walk, const piece_bins *bins)
{
    while (walk->next) {
        const bin_entry *entry = &bins->entries.items[walk->next - 1];
        walk->next = entry->next;
        if (!int4_mask(walk->ray < entry->near))
            return entry;
        if (entry->near[2] > 2 * walk->ray[2] + 4 * CHUNK_SIDE) /* no later ring is in reach */
            break;
    }
    return NULL;
}

/* The same by the bounds alone. If it is PIERCED, so is every ray under it that keeps above 0. Its
 * end may have been rounded to a float. */
static inline piece_outcome piece_bins_cull(const piece_bins *bins, const cm_point *to)
{
    bin_walk walk;
    piece_outcome outcome = PIECE_MISSED;
    if (!start_bin_walk(&walk, bins, to))
        return PIECE_GRAZED;
    for (const bin_entry *entry; (entry = next_in_bin(&walk, bins)); outcome = PIECE_GRAZED)
        if (!int4_mask(walk.ray <= entry->stopped))
            return PIECE_PIERCED;
    return outcome;
}

#endif
