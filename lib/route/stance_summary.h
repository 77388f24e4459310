/* Stances summed up on the terrain alone, and cached, since each serves the steps of nine columns.
 *
 * Large footprints share their work as in a sparse table: a square is summed up from four smaller
 * ones that overlap, down to single surfaces. That finds the surfaces which pose_on_layers would,
 * so long as each side of each leads to at most one floor. Where one leads to more, the summary
 * is unsure, and the stance must be taken column by column. */
#ifndef ROUTE_STANCE_SUMMARY_H
#define ROUTE_STANCE_SUMMARY_H

#include "route/surface_rating.h"

/* The mover must have gathered the records of the square's columns. */
const stance_summary *summary_make(const mover *mover, int level, cm_surface at);

static inline const stance_summary *summary_of(const mover *mover, int level, cm_surface at)
{
    const stance_summary *found = stance_cache_find(mover->stances, level, at);
    return found ? found : summary_make(mover, level, at);
}

static inline const stance_summary *summary_of_footprint(const mover *mover, cm_surface at)
{
    return summary_of(mover, mover->stances->top, at);
}

/* The layer `count` columns east or south of one in a square that fits, if that is within it;
 * NO_CROSSING if the cache is full. */
static inline int32_t summary_layer_along(const mover *mover, const stance_summary *square,
                                          cm_surface from, int side, int32_t count)
{
    for (; square->mixed && count && from.layer != NO_CROSSING; count--) {
        const stance_summary *surface = summary_of(mover, 0, from);
        from = (cm_surface){from.x + side_dx(side), from.z + side_dz(side),
                            surface->status == STANCE_FITS ? surface->across[side] : NO_CROSSING};
    }
    return from.layer;
}

static inline body_box summary_box(const mover *mover, const stance_summary *footprint)
{
    return (body_box){mover_footprint(mover, footprint->at), footprint->low, footprint->high};
}

/* Lays the gathered units over a footprint that fits, and gives the worst contact. */
unit_contact summary_contact(const mover *mover, const stance_summary *footprint);

/* Whether the NW surfaces of two squares side by side are a step both ways. */
static inline bool summaries_join(const stance_summary *a, const stance_summary *b, int side)
{
    return a->across[side] == b->at.layer && b->across[side_opposite(side)] == a->at.layer;
}

/* The climb across a side between two footprints that fit; INFINITY if that is illegal. Large ones
 * overlap, so their columns all cross only if they are on the same floor. */
static inline double summary_climb(bool large, const stance_summary *from, const stance_summary *to,
                                   int side)
{
    bool crosses = large ? summaries_join(from, to, side) : from->across[side] == to->at.layer;
    return crosses ? from->climb[side] : INFINITY;
}

#endif
