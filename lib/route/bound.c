#include "route/bound.h"
#include "map/index.h"

#include <math.h>
#include <stdlib.h>

static double least_walk(const bound *bound, int32_t east, int32_t south)
{
    int32_t across = abs(east), down = abs(south);
    return bound->diagonal * MIN(across, down) + bound->straight * abs(across - down);
}

static double least_material(const mover *mover)
{
    double least = INFINITY;
    for (size_t type = 0; type < COUNT_OF(mover->costs); type++)
        if (mover->costs[type] > 0)
            least = MIN(least, mover->costs[type]);
    return least < INFINITY ? least : 0;
}

/* Lowers the bound as far as the records in a region call for, and never raises it. */
static bool take_in(bound *bound, const mover *mover, cm_region region, size_t *records)
{
    double by_zones = 1, slant = mover->walker.metric == CM_METRIC_TILES ? 1 : sqrt(2);
    nearby near = nearby_start(mover->map, RECORD_ZONE, region);
    for (const cm_zone *zone; (zone = nearby_next(&near)); ++*records)
        by_zones *= MIN(zone->cost, 1);
    bound->by_zones = MIN(bound->by_zones, by_zones);
    bound->straight = least_material(mover) * bound->by_zones * mover->cell;
    bound->diagonal = bound->straight * (mover->walker.neighbours == 4 ? 2 : slant);
    near = nearby_start(mover->map, RECORD_LINK, region);
    for (const cm_link *link; (link = nearby_next(&near)); ++*records) {
        double walk = least_walk(bound, link->to.x - link->from.x, link->to.z - link->from.z);
        if (link->cost >= walk || !mover_uses_link(mover, link))
            continue;
        bound->share = MIN(bound->share, link->cost / walk);
        if (!vec_push(&bound->shortcuts, (shortcut){link->from, link->to, link->cost}))
            return false;
    }
    return true;
}

bool bound_follow(bound *bound, const mover *mover, cm_region changed)
{
    size_t credit = bound->credit, records = 1;
    bound->credit = 0;
    /* New materials or rules change every column. */
    if (!credit || (changed.width == CM_MAX_SIDE && changed.height == CM_MAX_SIDE))
        return true;
    if (!take_in(bound, mover, changed, &records))
        return false;
    bound->credit = credit - MIN(credit, records);
    return true;
}

bool bound_survey(bound *bound, const mover *mover)
{
    size_t records = 1;
    if (bound->credit)
        return true;
    bound->by_zones = bound->share = 1;
    bound->shortcuts.count = 0;
    if (!take_in(bound, mover, (cm_region){0, 0, CM_MAX_SIDE, CM_MAX_SIDE}, &records))
        return false;
    bound->credit = records;
    return true;
}

void bound_aim(bound *bound, cm_surface goal)
{
    bound->goal = goal;
    bound->by_shortcut = INFINITY;
    for (size_t i = 0; i < bound->shortcuts.count; i++) {
        const shortcut *link = &bound->shortcuts.items[i];
        double forward = least_walk(bound, link->to.x - goal.x, link->to.z - goal.z),
               back = least_walk(bound, link->from.x - goal.x, link->from.z - goal.z);
        bound->by_shortcut = MIN(bound->by_shortcut, link->cost + MIN(forward, back));
    }
}

double bound_estimate(const void *context, const graph *graph, uint32_t node)
{
    const bound *bound = context;
    const graph_node *at = &graph->nodes.items[node];
    double walk = least_walk(bound, at->x - bound->goal.x, at->z - bound->goal.z);
    return MAX(walk * bound->share, MIN(walk, bound->by_shortcut));
}
