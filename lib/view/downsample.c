#include "view/downsample.h"

void downsample_add(tile_histogram *all, const tile_grid *grid, const cm_map *map, const walk *at,
                    column_class found)
{
    tile_histogram *histogram = &all[tile_grid_at(grid, at->x, at->z) - grid->slots];
    land_kind kind = found.feature == FEATURE_LAND ? LAND_BARE
                     : is_solid(map, found.layer)  ? LAND_CANOPY
                                                   : LAND_FLUID;
    histogram->count[kind]++;
    slot_offer(&histogram->best[kind], grid, at->x, at->z, 1);
    if (kind != LAND_FLUID)
        return;
    float level = found.layer->top[0];
    histogram->lowest_fluid =
        histogram->count[kind] > 1 ? MIN(histogram->lowest_fluid, level) : level;
    histogram->highest_fluid = MAX(histogram->highest_fluid, level);
}

static uint64_t dry_columns(const tile_histogram *histogram)
{
    return (uint64_t)histogram->count[LAND_BARE] + histogram->count[LAND_CANOPY];
}

static bool is_open_water(const tile_histogram *histogram)
{
    return histogram->count[LAND_FLUID] > dry_columns(histogram);
}

/* Enough fluid to run across the tile, and not merely the edge of open water beside it. */
static bool has_river(const tile_histogram *all, const tile_grid *grid, int32_t east, int32_t south)
{
    const tile_histogram *here = &all[south * grid->across + east];
    if (here->count[LAND_FLUID] < (uint32_t)grid->scale)
        return false;
    for (int32_t z = MAX(south - 1, 0); z <= MIN(south + 1, grid->down - 1); z++)
        for (int32_t x = MAX(east - 1, 0); x <= MIN(east + 1, grid->across - 1); x++) {
            const tile_histogram *next = &all[z * grid->across + x];
            if (is_open_water(next) && here->highest_fluid <= next->lowest_fluid)
                return false;
        }
    return true;
}

static bool is_wooded(const tile_histogram *histogram)
{
    return 4 * (uint64_t)histogram->count[LAND_CANOPY] > dry_columns(histogram);
}

void downsample_choose(const tile_histogram *all, tile_grid *grid)
{
    for (int32_t i = 0; i < grid->across * grid->down; i++) {
        bool wet =
            is_open_water(&all[i]) || has_river(all, grid, i % grid->across, i / grid->across);
        land_kind kind = wet ? LAND_FLUID : is_wooded(&all[i]) ? LAND_CANOPY : LAND_BARE;
        if (!grid->slots[i].priority && all[i].count[kind])
            grid->slots[i] = all[i].best[kind];
    }
}
