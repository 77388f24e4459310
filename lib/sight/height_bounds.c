#include "sight/height_bounds.h"
#include "sight/piece_occluder.h"

#include <math.h>

enum {
    WINDOW_MARGIN = 256 /* columns that a window has to spare on each side */
};

double height_bounds_scale(const cm_map *map)
{
    double scale = 64;
    while (2 * map->header.vertical_bounds * scale > TOP_LEVEL + 1)
        scale /= 2;
    return scale;
}

/* The lowest level that is not under a height, or the nearest there is. */
static int16_t level_over(const height_bounds *heights, double y)
{
    double level = MAX(y * heights->scale, -TOP_LEVEL), kept = MIN(level, TOP_LEVEL);
    return (int16_t)((int)kept + ((int)kept < kept));
}

/* In metres. */
static float4 bounds_of_layers(const cm_map *map, stack stack)
{
    static const float bottom_of_map[4];
    const float *ground = bottom_of_map;
    float floor = -INFINITY, wall = -INFINITY, ceiling = INFINITY, roof = -INFINITY;
    bool opaque = true; /* all that stands on the ground, so far */
    for (const cm_layer *layer = stack.layers; stack.count--; layer++) {
        unsigned effects = material_effects(material_of(map, layer));
        if (!(effects & (STOPS_RAY | DIMS_RAY)))
            continue;
        if (faces_equal(layer->bottom, ground)) {
            ground = layer->top;
            floor = face_highest(ground);
            opaque &= effects & STOPS_RAY;
            wall = opaque ? face_lowest(ground) : wall;
        } else {
            ceiling = MIN(ceiling, face_lowest(layer->bottom));
            roof = face_highest(layer->top);
        }
    }
    return VECTOR(float4, floor, wall, ceiling, roof);
}

static column_summary summarize(const height_bounds *heights, const cm_map *map, stack stack)
{
    const cm_walker *walker = cm_map_walker(map);
    double top = stack.count ? feet_height(map, walker, &stack.layers[stack.count - 1]) : -INFINITY;
    column_summary found = {.top = (float)top,
                            .lower = -1,
                            .layer = (uint8_t)(stack.count - 1),
                            .rounded = (float)top != top};
    float4 metres = float4_multiply(bounds_of_layers(map, stack), BOUND_SIGNS);
    for (int i = 0; i < 4; i++)
        found.bounds[i] = level_over(heights, LANE(metres, i));
    for (size_t i = 0; i + 1 < stack.count; i++)
        if (room_on(map, walker, stack, i) == CM_REASON_VALID) {
            found.lower = level_over(heights, face_centre(stack.layers[i].top));
            found.has_room =
                (found.has_room | (i < ROOM_BITS ? 1U << i : 0)) & ((1U << ROOM_BITS) - 1);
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

static void invalidate(height_bounds *heights, cm_region region)
{
    cm_region all = chunks_of(heights->window),
              part = chunks_of(region_overlap(region, heights->window));
    for (int32_t z = part.z; z < part.z + part.height; z++)
        memset(&heights->valid.items[region_cell(all, part.x, z)], 0,
               (size_t)part.width * sizeof(bool));
}

static bool move_window(height_bounds *heights, const cm_map *map, cm_region region)
{
    cm_region chunks =
        chunks_of(region_overlap(region_grown(region, WINDOW_MARGIN), map_region(map)));
    chunks.width |= 1; /* so that rows do not crowd into a few sets of the processor's cache */
    size_t count = region_area(chunks);
    heights->window = (cm_region){0};
    heights->scale = height_bounds_scale(map);
    if (!vec_reserve(&heights->valid, count) ||
        !vec_reserve(&heights->summaries, count * CHUNK_COLUMNS) ||
        !vec_reserve(&heights->sides, count * CHUNK_COLUMNS))
        return false;
    heights->window = (cm_region){chunks.x * CHUNK_SIDE, chunks.z * CHUNK_SIDE,
                                  chunks.width * CHUNK_SIDE, chunks.height * CHUNK_SIDE};
    invalidate(heights, heights->window);
    return true;
}

static void add_off_ground(const height_bounds *heights, int16_t bounds[4], double low, double high)
{
    bounds[BOUND_CEILING] = (int16_t)MAX(bounds[BOUND_CEILING], level_over(heights, -low));
    bounds[BOUND_ROOF] = (int16_t)MAX(bounds[BOUND_ROOF], level_over(heights, high));
}

/* The height up to which the columns on both sides of a line leave no way across it. */
static float opaque_ground(const cm_map *map, const clipped_line *line)
{
    float ground = 0;
    for (store_cursor at = cursor_over(&map->store, columns_beside(map, line)); cursor_next(&at);)
        ground = MAX(ground, LANE(bounds_of_layers(map, at.stack), BOUND_WALL));
    return ground;
}

/* The bounds of the side that a piece runs all along, if that is its column's north or west. */
static int16_t *bounds_of_side(height_bounds *heights, size_t cell, const piece *piece)
{
    static const side_bounds open = {{{-TOP_LEVEL, TOP_LEVEL, -TOP_LEVEL, -TOP_LEVEL},
                                      {-TOP_LEVEL, TOP_LEVEL, -TOP_LEVEL, -TOP_LEVEL}}};
    fixed_box own = piece->line.box,
              home = region_box((cm_region){piece->home.x, piece->home.z, 1, 1});
    bool west = own.most.x == home.least.x && own.most.z == home.most.z,
         north = own.most.z == home.least.z && own.most.x == home.most.x;
    if (!same_fixed_point(own.least, home.least) || !(west || north))
        return NULL;
    if (!heights->summaries.items[cell].has_sides)
        heights->sides.items[cell] = open;
    heights->summaries.items[cell].has_sides = true;
    return heights->sides.items[cell].of[west];
}

/* `shut` is the last side, and how high no ray crosses it: its pieces come from the bottom up. */
static void bound_piece(height_bounds *heights, const cm_map *map, const piece *next, piece *shut)
{
    size_t cell = region_cell(heights->window, next->home.x, next->home.z);
    int16_t *bounds = bounds_of_side(heights, cell, next);
    if (bounds && line_order(&shut->line, &next->line) != 0)
        *shut = (piece){next->line, .top = opaque_ground(map, &next->line)};
    bool stands = bounds && next->bottom <= shut->top;
    if (stands && piece_effects(next) & STOPS_RAY) {
        shut->top = MAX(shut->top, next->top);
        bounds[BOUND_WALL] = (int16_t)MIN(bounds[BOUND_WALL], level_over(heights, -shut->top));
    }
    bounds = bounds ? bounds : heights->summaries.items[cell].bounds;
    if (stands || level_over(heights, next->bottom) <= bounds[BOUND_FLOOR])
        bounds[BOUND_FLOOR] = (int16_t)MAX(bounds[BOUND_FLOOR], level_over(heights, next->top));
    else
        add_off_ground(heights, bounds, next->bottom, next->top);
}

static void add_pieces(height_bounds *heights, const cm_map *map, cm_region region)
{
    piece shut = {0};
    for (pieces near = pieces_kept_in(map, region, SOLID_PIECES); next_piece(&near);) {
        const piece *found = &near.found;
        cm_region home = {found->home.x, found->home.z, 1, 1};
        column_summary *summary =
            &heights->summaries.items[region_cell(heights->window, home.x, home.z)];
        if (!found->door && line_meets_box(&found->line, centres_box(home))) {
            summary->layer = CROSSED_COLUMN;
            summary->rounded = true;
        }
        if (piece_effects(found) & (STOPS_RAY | DIMS_RAY))
            bound_piece(heights, map, found, &shut);
    }
}

static void fill_chunk(height_bounds *heights, const cm_map *map, int32_t west, int32_t north)
{
    const chunk *chunk = store_chunk(&map->store, west, north);
    for (int32_t z = north; z < north + CHUNK_SIDE; z++)
        for (int32_t x = west; x < west + CHUNK_SIDE; x++) {
            stack stack = chunk ? chunk_column(chunk, chunk_slot(x, z)) : (struct stack){0};
            heights->summaries.items[region_cell(heights->window, x, z)] =
                summarize(heights, map, stack);
            heights->most_layers = MAX(heights->most_layers, stack.count);
        }
    add_pieces(heights, map, (cm_region){west, north, CHUNK_SIDE, CHUNK_SIDE});
}

bool height_bounds_prepare(height_bounds *heights, const cm_map *map, cm_region region)
{
    heights->has_pieces = map_has_pieces(map); /* which may stand on the next column */
    for (cm_region changed; next_change(&map->terrain_changes, &heights->seen, &changed);)
        invalidate(heights, region_grown(changed, heights->has_pieces));
    cm_region inside = region_overlap(region, heights->window);
    if ((inside.width < region.width || inside.height < region.height) &&
        !move_window(heights, map, region))
        return false;
    cm_region all = chunks_of(heights->window), part = chunks_of(region);
    for (int32_t z = part.z; z < part.z + part.height; z++)
        for (int32_t x = part.x; x < part.x + part.width; x++) {
            bool *valid = &heights->valid.items[region_cell(all, x, z)];
            if (!*valid)
                fill_chunk(heights, map, x * CHUNK_SIDE, z * CHUNK_SIDE);
            *valid = true;
        }
    return true;
}

void height_bounds_add_box(height_bounds *heights, cm_region region, body_box box)
{
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++)
            add_off_ground(heights,
                           heights->summaries.items[region_cell(heights->window, x, z)].bounds,
                           box.low, box.high);
}

void height_bounds_restore(height_bounds *heights, const cm_map *map, cm_region region)
{
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++)
            heights->summaries.items[region_cell(heights->window, x, z)] =
                summarize(heights, map, map_column(map, x, z));
    add_pieces(heights, map, region);
}

void height_bounds_free(height_bounds *heights)
{
    cm_free(heights->summaries.items);
    cm_free(heights->sides.items);
    cm_free(heights->valid.items);
}
