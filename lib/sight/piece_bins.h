/* The pieces round an eye, binned by bearing, as in Haines and Greenberg's light buffer. A field of
 * view sweeps the layers alone, and tests each ray that they leave against the pieces of its bin.
 */
#ifndef SIGHT_PIECE_BINS_H
#define SIGHT_PIECE_BINS_H

#include "sight/piece_probe.h"

/* One stack of pieces in one bin. */
typedef struct bin_entry {
    const piece_occluder *stack;
    float nearest; /* columns from the eye, along either axis; none of it is nearer */
    uint32_t next; /* 1 more than the number of the bin's next entry, or 0 */
} bin_entry;

/* Start from {0}. They are of no use once the map changes. */
typedef struct piece_bins {
    cm_point eye;
    double per_quarter; /* bins in a quarter turn */
    VEC(uint32_t)
        heads; /* by bin, like `next`. Entries come a ring of chunks at a time, outward. */
    VEC(bin_entry) entries;
} piece_bins;

/* Bins those that stop or dim a ray, in a region that holds the eye. False when memory runs out. */
bool piece_bins_fill(piece_bins *bins, occluder_cache *cache, cm_point eye, cm_region region);
/* What a ray from the eye meets, to a point over that region, if the bins have any entries. */
piece_findings piece_bins_probe(const piece_bins *bins, double x, double y, double z);
void piece_bins_free(piece_bins *bins);

#endif
