/* A range, with all that one straight move reaches: the gate's segment is tried to each column. */
#include "gate/segment_walk.h"
#include "route/route_query.h"
#include "route/totals.h"

#include <stdlib.h>

/* Columns each way. The time goes by the cube of this. */
enum {
    MOST_STRAIGHT_REACH = 100
};

/* ---- How far a line might get ---- */

/* Lowers `*least` to the multiplier of any surface of a column that bears the mover. */
static bool lower_multiplier(mover *mover, int32_t x, int32_t z, double *least)
{
    size_t layers = map_column(mover->map, x, z).count;
    stance stance;
    fault fault;
    if (layers && !mover_gather_round(mover, x, z))
        return false;
    for (cm_surface at = {x, z, 0}; (size_t)at.layer < layers; at.layer++)
        if (stance_on_layers(mover, at, &stance, &fault))
            *least = MIN(*least, stance.multiplier);
    return true;
}

/* Of the square ring that is `ring` columns from a start; INFINITY if nothing there bears it. */
static bool least_multiplier(mover *mover, cm_surface from, int32_t ring, double *least)
{
    *least = INFINITY;
    for (int32_t dz = -ring; dz <= ring; dz++)
        for (int32_t dx = -ring; dx <= ring; dx += abs(dz) == ring ? 1 : 2 * ring)
            if (!lower_multiplier(mover, from.x + dx, from.z + dz, least))
                return false;
    return true;
}

/* A line walks at least a cell in each ring that it crosses, and half of one in its last. */
static cm_status find_reach(mover *mover, cm_surface from, double limit, int32_t *reach,
                            cm_error *error)
{
    double most = greatest_sum(mover, limit) + SLACK, crossed = 0, least;
    for (*reach = 0; *reach <= MOST_STRAIGHT_REACH; ++*reach) {
        if (!least_multiplier(mover, from, *reach + 1, &least))
            return fail_memory(error);
        if (least == INFINITY || crossed + least * mover->cell / 2 > most)
            return CM_OK;
        crossed += least * mover->cell;
    }
    return fail(error, CM_LIMIT,
                "straight moves are listed up to the limit of %d columns from the start, and "
                "this allowance may reach further: give a smaller one",
                MOST_STRAIGHT_REACH);
}

/* ---- The places ---- */

/* The first `known` places are the search's, in order. */
static bool offer_place(cm_router *router, size_t known, cm_reach place)
{
    cm_reach *old = bsearch(&place, router->places.items, known, sizeof place, compare_reaches);
    if (old && place.cost < old->cost)
        *old = place;
    return old || vec_push(&router->places, place);
}

static bool add_straight_moves(cm_router *router, segment_walk *walk, cm_surface from,
                               int32_t reach, double limit)
{
    const cm_map *map = router->map;
    cm_region square = region_grown((cm_region){from.x, from.z, 1, 1}, reach);
    size_t known = router->places.count, first;
    if (!segment_walk_start(walk, from))
        return false;
    for (store_cursor to = cursor_over(&map->store, region_overlap(square, map_region(map)));
         cursor_next(&to);) {
        if (!segment_walk_try(walk, (cm_column){to.x, to.z}, &first))
            return false;
        for (size_t i = first; i < walk->candidates.count; i++) {
            const floor_candidate *end = &walk->candidates.items[i];
            cm_reach place = {end->waypoint.at, from, total_of_sum(&walk->mover, end->total), true};
            if (place.cost <= limit && !offer_place(router, known, place))
                return false;
        }
    }
    vec_sort(&router->places, compare_reaches);
    return true;
}

static cm_status list_range(cm_router *router, segment_walk *walk, cm_surface from,
                            double allowance, cm_error *error)
{
    cm_walker walker = router->walker;
    int32_t reach;
    walker.struct_size = sizeof walker;
    TRY(mover_init(&walk->mover, router->map, &walker, error));
    mover_set_options(&walk->mover, &router->options);
    walk->mover.keys = router_keys(router);
    TRY(find_reach(&walk->mover, from, allowance + SLACK, &reach, error));
    TRY(cm_router_range(router, from, allowance, &(const cm_reach *){0}, &(size_t){0}, error));
    return add_straight_moves(router, walk, from, reach, allowance + SLACK) ? CM_OK
                                                                            : fail_memory(error);
}

cm_status cm_router_range_straight(cm_router *router, cm_surface from, double allowance,
                                   const cm_reach **places, size_t *count, cm_error *error)
{
    segment_walk walk = {0};
    *places = NULL;
    *count = 0;
    TRY(check_allowance_given(allowance, error));
    TRY(router_begin_query(router, &from, NULL, error)); /* only to check the start */
    TRY(router_close(router, true, error));
    cm_status status = list_range(router, &walk, from, allowance, error);
    segment_walk_free(&walk);
    TRY(status);
    *places = router->places.items;
    *count = router->places.count;
    return CM_OK;
}
