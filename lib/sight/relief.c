#include "sight/relief.h"

#include <math.h>
#include <stdlib.h>

enum {
    MARGIN = 256 /* columns that a window has to spare on each side */
};

double relief_scale(const cm_map *map)
{
    double scale = 64;
    while (2 * map->header.vertical_bounds * scale > TOP_LEVEL + 1)
        scale /= 2;
    return scale;
}

/* The lowest level that is not under a height, or the nearest there is. */
static int16_t level_over(const relief_map *land, double y)
{
    double level = MAX(y * land->scale, -TOP_LEVEL), kept = MIN(level, TOP_LEVEL);
    return (int16_t)((int)kept + ((int)kept < kept));
}

static void find_bounds(const relief_map *land, const cm_map *map, stack stack, int16_t bounds[4])
{
    static const float bottom_of_map[4];
    const float *ground = bottom_of_map;
    float floor = -INFINITY, wall = -INFINITY, eaves = INFINITY, roof = -INFINITY;
    bool opaque = true; /* all that stands on the ground, so far */
    for (const cm_layer *layer = stack.layers; stack.count--; layer++) {
        double opacity = material_of(map, layer)->opacity;
        if (opacity == 0)
            continue;
        if (faces_equal(layer->bottom, ground)) {
            ground = layer->top;
            floor = face_highest(ground);
            opaque &= opacity == INFINITY;
            wall = opaque ? face_lowest(ground) : wall;
        } else {
            eaves = fminf(eaves, face_lowest(layer->bottom));
            roof = face_highest(layer->top);
        }
    }
    quad heights = (quad){floor, wall, eaves, roof} * RELIEF_SIGNS;
    for (int i = 0; i < 4; i++)
        bounds[i] = level_over(land, heights[i]);
}

static relief relief_of(const relief_map *land, const cm_map *map, stack stack)
{
    double top = stack.count
                     ? face_centre(feet_on(map, cm_map_walker(map), &stack.layers[stack.count - 1]))
                     : -INFINITY;
    relief found = {.top = (float)top,
                    .lower = -1,
                    .layer = (uint8_t)(stack.count - 1),
                    .rounded = (float)top != top};
    find_bounds(land, map, stack, found.bounds);
    for (size_t i = 0; i + 1 < stack.count; i++)
        if (room_on(map, cm_map_walker(map), stack, i) == CM_REASON_VALID) {
            found.lower = level_over(land, face_centre(stack.layers[i].top));
            found.roomy = (found.roomy | (i < ROOMY_BITS ? 1U << i : 0)) & ((1U << ROOMY_BITS) - 1);
        }
    return found;
}

/* The same region in chunks. */
static cm_region chunks_of(cm_region region)
{
    int32_t x = region.x >> CHUNK_SHIFT, z = region.z >> CHUNK_SHIFT;
    return (cm_region){x, z, ((region.x + region.width + CHUNK_SIDE - 1) >> CHUNK_SHIFT) - x,
                       ((region.z + region.height + CHUNK_SIDE - 1) >> CHUNK_SHIFT) - z};
}

static void forget(relief_map *land, cm_region region)
{
    cm_region all = chunks_of(land->window), part = chunks_of(region_overlap(region, land->window));
    for (int32_t z = part.z; z < part.z + part.height; z++)
        memset(&land->known.items[region_cell(all, part.x, z)], 0,
               (size_t)part.width * sizeof(bool));
}

static bool move_window(relief_map *land, const cm_map *map, cm_region region)
{
    cm_region chunks = chunks_of(region_overlap(region_grown(region, MARGIN), map_region(map)));
    chunks.width |= 1; /* so that rows do not crowd into a few sets of the processor's cache */
    size_t count = (size_t)chunks.width * (size_t)chunks.height;
    land->window = (cm_region){0};
    land->scale = relief_scale(map);
    if (!vec_reserve(&land->known, count) || !vec_reserve(&land->reliefs, count * CHUNK_COLUMNS))
        return false;
    land->window = (cm_region){chunks.x * CHUNK_SIDE, chunks.z * CHUNK_SIDE,
                               chunks.width * CHUNK_SIDE, chunks.height * CHUNK_SIDE};
    forget(land, land->window);
    return true;
}

static void learn_chunk(relief_map *land, const cm_map *map, int32_t west, int32_t north)
{
    for (int32_t z = north; z < north + CHUNK_SIDE; z++)
        for (int32_t x = west; x < west + CHUNK_SIDE; x++) {
            stack stack = map_column(map, x, z);
            land->reliefs.items[region_cell(land->window, x, z)] = relief_of(land, map, stack);
            land->most_layers = MAX(land->most_layers, stack.count);
        }
}

bool relief_cover(relief_map *land, const cm_map *map, cm_region region)
{
    for (cm_region changed; next_change(&map->terrain_changes, &land->seen, &changed);)
        forget(land, changed);
    cm_region inside = region_overlap(region, land->window);
    if ((inside.width < region.width || inside.height < region.height) &&
        !move_window(land, map, region))
        return false;
    cm_region all = chunks_of(land->window), part = chunks_of(region);
    for (int32_t z = part.z; z < part.z + part.height; z++)
        for (int32_t x = part.x; x < part.x + part.width; x++) {
            bool *known = &land->known.items[region_cell(all, x, z)];
            if (!*known)
                learn_chunk(land, map, x * CHUNK_SIDE, z * CHUNK_SIDE);
            *known = true;
        }
    return true;
}

void relief_add_box(relief_map *land, cm_region region, body_box box)
{
    int16_t eaves = level_over(land, -box.low), roof = level_over(land, box.high);
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            int16_t *bounds = land->reliefs.items[region_cell(land->window, x, z)].bounds;
            bounds[BOUND_EAVES] = (int16_t)MAX(bounds[BOUND_EAVES], eaves);
            bounds[BOUND_ROOF] = (int16_t)MAX(bounds[BOUND_ROOF], roof);
        }
}

void relief_restore(relief_map *land, const cm_map *map, cm_region region)
{
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++)
            land->reliefs.items[region_cell(land->window, x, z)] =
                relief_of(land, map, map_column(map, x, z));
}

void relief_free(relief_map *land)
{
    free(land->reliefs.items);
    free(land->known.items);
}
