#include "mesh/prism.h"
#include "base/base.h"

#include <math.h>
#include <string.h>

cm_vertex plan_unit(cm_vertex way)
{
    double length = sqrt(plan_dot(way, way));
    return (cm_vertex){way.x / length, way.z / length};
}

void prism_along(convex_prism *solid, cm_line line, cm_vertex way, double half)
{
    cm_vertex right = plan_right(way);
    solid->count = 4;
    solid->corners[0] = (prism_corner){plan_moved(line.from, right, half), right};
    solid->corners[1] = (prism_corner){plan_moved(line.to, right, half), way};
    solid->corners[2] = (prism_corner){plan_moved(line.to, right, -half), plan_scaled(right, -1)};
    solid->corners[3] = (prism_corner){plan_moved(line.from, right, -half), plan_scaled(way, -1)};
}

static double distance_beyond(prism_corner side, cm_vertex point)
{
    double distance = plan_dot(plan_offset(side.at, point), side.normal);
    return fabs(distance) > PLAN_TOLERANCE ? distance : 0;
}

/* Where the side from one corner to the next is at a distance of 0. */
static prism_corner side_crossing(const convex_prism *solid, const double *distances, size_t from)
{
    size_t to = (from + 1) % solid->count;
    prism_corner start = solid->corners[from];
    return (prism_corner){plan_moved(start.at, plan_offset(start.at, solid->corners[to].at),
                                     distances[from] / (distances[from] - distances[to])),
                          start.normal};
}

/* The part that goes is the one run of corners round the furthest, so that rounding cannot add more
 * than one. */
bool prism_clip(convex_prism *solid, prism_corner side)
{
    size_t count = solid->count, furthest = 0;
    double beyond[PRISM_CORNERS] = {0};
    bool any_behind = false;
    for (size_t i = 0; i < count; i++) {
        beyond[i] = distance_beyond(side, solid->corners[i].at);
        any_behind = any_behind || beyond[i] < 0;
        furthest = beyond[i] > beyond[furthest] ? i : furthest;
    }
    if (!any_behind || beyond[furthest] <= 0) {
        solid->count = any_behind ? count : 0;
        return any_behind;
    }
    ASSERT(count < PRISM_CORNERS);
    size_t first = furthest, last = furthest, kept = 0;
    while (beyond[first] >= 0)
        first = (first + 1) % count;
    while (beyond[last] >= 0)
        last = (last + count - 1) % count;
    prism_corner corners[PRISM_CORNERS];
    corners[kept++] = side_crossing(solid, beyond, (first + count - 1) % count);
    for (size_t i = first; i != (last + 1) % count; i = (i + 1) % count)
        corners[kept++] = solid->corners[i];
    corners[kept++] = (prism_corner){side_crossing(solid, beyond, last).at, side.normal};
    memcpy(solid->corners, corners, kept * sizeof *corners);
    solid->count = kept;
    return true;
}

/* Narrows `solid` to the plan that it shares with `other`. False if they share no volume. */
static bool keep_shared(convex_prism *solid, const convex_prism *other)
{
    bool shares = solid->bottom < other->top && other->bottom < solid->top;
    for (size_t i = 0; shares && i < other->count; i++)
        shares = prism_clip(solid, other->corners[i]);
    return shares;
}

static bool has_side(const convex_prism *solid, cm_vertex normal)
{
    for (size_t i = 0; i < solid->count; i++)
        if (solid->corners[i].normal.x == normal.x && solid->corners[i].normal.z == normal.z)
            return true;
    return false;
}

/* Adds what is left of `rest` beside, below and above a cutter. Only those of the cutter's sides
 * that bound what they share need split it. */
static bool add_remains(prism_list *list, convex_prism rest, const convex_prism *shared,
                        const convex_prism *cutter)
{
    if (!vec_reserve(list, cutter->count + 2))
        return false;
    for (const prism_corner *side = cutter->corners; side < cutter->corners + cutter->count;
         side++) {
        if (!has_side(shared, side->normal))
            continue;
        convex_prism *outside = &list->items[list->count];
        *outside = rest;
        list->count += prism_clip(outside, (prism_corner){side->at, plan_scaled(side->normal, -1)});
        if (!prism_clip(&rest, *side))
            return true;
    }
    convex_prism below = rest, above = rest;
    below.top = cutter->bottom;
    above.bottom = cutter->top;
    if (below.bottom < below.top)
        list->items[list->count++] = below;
    if (above.bottom < above.top)
        list->items[list->count++] = above;
    return true;
}

bool prisms_subtract(prism_list *list, const convex_prism *cutter)
{
    for (size_t i = list->count; cutter->count && i-- > 0;) {
        convex_prism shared = list->items[i];
        if (shared.count + cutter->count > PRISM_CORNERS || !keep_shared(&shared, cutter))
            continue;
        if (!add_remains(list, list->items[i], &shared, cutter))
            return false;
        list->items[i] = list->items[--list->count];
    }
    return true;
}
