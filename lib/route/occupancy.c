#include "route/occupancy.h"
#include "map/index.h"

static void mark_region(void *context, cm_region region)
{
    occupancy *occupancy = context;
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++)
            occupancy->marks[z % OCCUPANCY_SIDE][x % OCCUPANCY_SIDE / 64] |= UINT64_C(1) << x % 64;
    occupancy->rows = MIN(MAX(occupancy->rows, region.z + region.height), OCCUPANCY_SIDE);
}

/* Gives the number of tokens there. */
static size_t mark_units(occupancy *occupancy, const mover *mover, cm_region region)
{
    size_t count = 0;
    nearby tokens = nearby_start(mover->map, RECORD_TOKEN, region);
    for (const cm_token *token; (token = nearby_next(&tokens)); count++)
        if (token->kind == CM_TOKEN_UNIT)
            visit_steps_affected(mover, token_extent(token), mark_region, occupancy);
    return count;
}

void occupancy_follow(occupancy *occupancy, const mover *mover, cm_region changed)
{
    if (!occupancy->credit)
        return;
    size_t cost = mark_units(occupancy, mover, region_grown(changed, mover->walker.size));
    occupancy->credit -= MIN(occupancy->credit, cost);
}

void occupancy_refresh(occupancy *occupancy, const mover *mover)
{
    if (occupancy->credit)
        return;
    memset(occupancy->marks, 0, (size_t)occupancy->rows * sizeof *occupancy->marks);
    occupancy->rows = 0;
    occupancy->credit = 8 + mark_units(occupancy, mover, map_region(mover->map)) / 2;
}
