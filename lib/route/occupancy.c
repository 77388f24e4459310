#include "route/occupancy.h"

#include <stdlib.h>

enum {
    LEAST_CHANGES = 16
};

static void mark_region(void *context, cm_region region)
{
    occupancy *occupancy = context;
    const graph *graph = occupancy->graph;
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++)
            for (uint32_t node = graph_first_in_column(graph, x, z); node != NO_NODE;
                 node = graph->nodes.items[node].next)
                occupancy->near_unit[node] = true;
}

bool occupancy_mark(occupancy *occupancy, const graph *graph, const mover *mover)
{
    size_t tokens = map_record_count(mover->map, RECORD_TOKEN);
    if (occupancy->graph)
        return true;
    if (tokens && !(occupancy->near_unit = calloc(graph->nodes.count, sizeof(bool))))
        return false;
    occupancy->graph = graph;
    occupancy->changes_left = tokens ? LEAST_CHANGES + tokens : 0;
    for (size_t i = 0; i < tokens; i++)
        visit_steps_affected(mover, token_extent(cm_map_token(mover->map, i)), mark_region,
                             occupancy);
    return true;
}

void occupancy_follow(occupancy *occupancy, const mover *mover, cm_region changed)
{
    if (occupancy->changes_left && region_area(changed) < occupancy->graph->nodes.count) {
        occupancy->changes_left--;
        visit_steps_affected(mover, changed, mark_region, occupancy);
    } else {
        occupancy_clear(occupancy);
    }
}

void occupancy_clear(occupancy *occupancy)
{
    free(occupancy->near_unit);
    *occupancy = (struct occupancy){0};
}
