#include "route/flat_level.h"

enum {
    COLUMNS_PER_LAYER = 4, /* at most, which keeps memory in proportion to the surfaces */
    COLUMNS_PER_ROUGH = 32,
    FEW_ROUGH = 32, /* so many are allowed on the smallest map */
    MOST_SAMPLES = 512,
    COLUMNS_PER_SAMPLE = 16 /* at least */
};

typedef struct level_scan {
    mover *mover;
    flat_level *level;
    stack known[2]; /* the last closed and other columns to be classified by their layers */
    uint8_t known_floor;
    grid_point_list frontier; /* rough columns whose steps are yet to be followed */
    step_list steps;
} level_scan;

static size_t column_count(const flat_level *level)
{
    return (size_t)level->width * (size_t)level->height;
}

static bool is_too_rough(const flat_level *level)
{
    return level->rough_count > FEW_ROUGH + column_count(level) / COLUMNS_PER_ROUGH;
}

/* ---- Columns, one by one ---- */

static bool has_level_top(const flat_level *level, const cm_layer *layer)
{
    return face_is_level(layer->top) && layer->top[0] == level->y;
}

/* Two neighbours that are both on the level have headroom at every corner, so a step joins them. */
static bool is_on_level(const level_scan *scan, const stance *stance)
{
    for (int32_t i = 0; i < scan->mover->walker.size * scan->mover->walker.size; i++)
        if (!has_level_top(scan->level, stance->under[i]))
            return false;
    return stance->multiplier == scan->level->multiplier && !stance->hazard;
}

/* Whether a surface has the level's height, or could be stepped onto from it under an open sky. */
static bool is_near_level(const level_scan *scan, cm_surface at)
{
    const cm_map *map = scan->mover->map;
    foothold to = foothold_on(map, at);
    cm_layer floor;
    double climb;
    face_fill(floor.top, scan->level->y);
    for (int side = 0; side < 4; side++) {
        foothold from = foothold_under((cm_surface){at.x - side_dx(side), at.z - side_dz(side), 0},
                                       &floor, NULL);
        if (cross_layers(&scan->mover->walker, &from, &to, side, &climb) == CM_REASON_VALID)
            return true;
    }
    return has_level_top(scan->level, cm_map_layer(map, at));
}

static uint8_t find_floor(const level_scan *scan, int32_t x, int32_t z, stack column)
{
    uint8_t floor = FLOOR_CLOSED;
    stance stance;
    fault fault;
    for (cm_surface at = {x, z, 0}; (size_t)at.layer < column.count; at.layer++) {
        if (!stance_on_layers(scan->mover, at, &stance, &fault))
            continue;
        if (floor == FLOOR_CLOSED && is_on_level(scan, &stance))
            floor = (uint8_t)MIN(at.layer, FLOOR_ROUGH);
        else if (is_near_level(scan, at))
            return FLOOR_ROUGH;
    }
    return floor;
}

static bool same_bytes(stack a, stack b)
{
    return a.count == b.count && b.layers &&
           !memcmp(a.layers, b.layers, a.count * sizeof *a.layers);
}

/* For where nothing but a column's own layers can matter. */
static uint8_t find_floor_by_layers(level_scan *scan, int32_t x, int32_t z, stack column)
{
    if (!column.count)
        return FLOOR_CLOSED;
    if (same_bytes(column, scan->known[1]))
        return scan->known_floor;
    if (same_bytes(column, scan->known[0]))
        return FLOOR_CLOSED;
    uint8_t floor = find_floor(scan, x, z, column);
    scan->known[floor != FLOOR_CLOSED] = column;
    if (floor != FLOOR_CLOSED)
        scan->known_floor = floor;
    return floor;
}

/* Makes rough each open column of a region from which the footprint would be beside a piece, or on
 * it. One that only ends at a corner is in a column beside any diagonal that touches it. */
static void roughen_near_pieces(level_scan *scan, cm_region region)
{
    const mover *mover = scan->mover;
    int32_t size = mover->walker.size;
    for (pieces near = pieces_touching(mover->map, region_grown(region, size - 1),
                                       SOLID_PIECES | OPEN_DOOR_PIECES);
         next_piece(&near);) {
        const piece *found = &near.found;
        if (!is_wall_to(mover, found) && !is_too_narrow(found->door, &mover->walker))
            continue;
        cm_region beside = line_columns(&found->line);
        beside =
            region_overlap(region, (cm_region){beside.x - size + 1, beside.z - size + 1,
                                               beside.width + size - 1, beside.height + size - 1});
        for (int32_t z = beside.z; z < beside.z + beside.height; z++)
            for (int32_t x = beside.x; x < beside.x + beside.width; x++)
                if (*floor_at(scan->level, x, z) < FLOOR_ROUGH) {
                    *floor_at(scan->level, x, z) = FLOOR_ROUGH;
                    scan->level->rough_count++;
                }
    }
}

static grid_status scan_chunk(level_scan *scan, const chunk *chunk, cm_region region)
{
    mover *mover = scan->mover;
    if (!mover_gather(mover, region_grown(region, mover->walker.size - 1)))
        return GRID_NO_MEMORY;
    bool bare = FAST_PATH(FAST_EARLY_OUTS) && mover->walker.size == 1 && !mover->require &&
                !mover->zones.count && !mover->apertures.count &&
                !mover->map->tables.of[RECORD_FLAME];
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            stack column = chunk_column(chunk, chunk_slot(x, z));
            uint8_t floor =
                bare ? find_floor_by_layers(scan, x, z, column) : find_floor(scan, x, z, column);
            *floor_at(scan->level, x, z) = floor;
            scan->level->rough_count += floor == FLOOR_ROUGH;
        }
    if (map_has_pieces(mover->map))
        roughen_near_pieces(scan, region);
    return is_too_rough(scan->level) ? GRID_UNSUITED : GRID_DONE;
}

/* ---- What rough columns lead to ---- */

/* Any surface of a rough column is taken to be within reach. */
static grid_status follow_steps(level_scan *scan, cm_surface at, cm_region *changed)
{
    flat_level *level = scan->level;
    stance stance;
    fault fault;
    if (!mover_gather(scan->mover, mover_footprint(scan->mover, at)))
        return GRID_NO_MEMORY;
    if (!stance_take(scan->mover, at, &stance, &fault))
        return GRID_DONE;
    if (stance.multiplier < level->multiplier)
        return GRID_UNSUITED;
    if (!steps_from(scan->mover, at, &scan->steps))
        return GRID_NO_MEMORY;
    for (const step *step = scan->steps.items; step < vec_end(&scan->steps); step++) {
        uint8_t *floor = floor_at(level, step->to.x, step->to.z);
        if (*floor == FLOOR_ROUGH || *floor == step->to.layer)
            continue;
        if (!vec_push(&scan->frontier, (grid_point){step->to.x, step->to.z}))
            return GRID_NO_MEMORY;
        *floor = FLOOR_ROUGH;
        level->rough_count++;
        *changed = region_union(*changed, (cm_region){step->to.x, step->to.z, 1, 1});
    }
    return is_too_rough(level) ? GRID_UNSUITED : GRID_DONE;
}

/* A flood fill, from the rough columns in and round `*changed`. */
static grid_status spread_roughness(level_scan *scan, cm_region *changed)
{
    const cm_map *map = scan->mover->map;
    cm_region near = region_overlap(region_grown(*changed, 1), map_region(map));
    for (int32_t z = near.z; z < near.z + near.height; z++)
        for (int32_t x = near.x; x < near.x + near.width; x++)
            if (*floor_at(scan->level, x, z) == FLOOR_ROUGH &&
                !vec_push(&scan->frontier, (grid_point){x, z}))
                return GRID_NO_MEMORY;
    grid_status status = GRID_DONE;
    while (status == GRID_DONE && scan->frontier.count) {
        grid_point at = scan->frontier.items[--scan->frontier.count];
        size_t layers = map_column(map, at.x, at.z).count;
        for (size_t i = 0; status == GRID_DONE && i < layers; i++)
            status = follow_steps(scan, (cm_surface){at.x, at.z, (int32_t)i}, changed);
    }
    return status;
}

/* ---- The whole level ---- */

/* The region's columns start as closed. */
static grid_status scan_region(flat_level *level, mover *mover, cm_region *region)
{
    level_scan scan = {.mover = mover, .level = level};
    store_cursor cursor = cursor_over(&mover->map->store, *region);
    grid_status status = GRID_DONE;
    for (const chunk *chunk; status == GRID_DONE && (chunk = cursor_next_chunk(&cursor));) {
        cm_region square = {cursor.x & -CHUNK_SIDE, cursor.z & -CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE};
        status = scan_chunk(&scan, chunk, region_overlap(square, *region));
    }
    if (status == GRID_DONE && level->rough_count)
        status = spread_roughness(&scan, region);
    cm_free(scan.frontier.items);
    cm_free(scan.steps.items);
    return status;
}

/* A scattered sample tells hills from flat ground, without the cost of scanning them. */
static grid_status sample_columns(flat_level *level, mover *mover)
{
    size_t columns = column_count(level), rough = 0, plain = 0;
    for (uint64_t i = 0; i < MIN(columns / COLUMNS_PER_SAMPLE, MOST_SAMPLES); i++) {
        int32_t column = (int32_t)(i * UINT64_C(2654435761) % columns);
        cm_surface at = {column % level->width, column / level->width, 0};
        if (!mover_gather(mover, mover_footprint(mover, at)))
            return GRID_NO_MEMORY;
        uint8_t floor = find_floor(&(level_scan){.mover = mover, .level = level}, at.x, at.z,
                                   map_column(mover->map, at.x, at.z));
        rough += floor == FLOOR_ROUGH;
        plain += floor < FLOOR_ROUGH;
    }
    return rough > 1 + plain / 2 ? GRID_UNSUITED : GRID_DONE;
}

static bool steps_like_a_grid(const mover *mover)
{
    for (size_t i = 0; i < map_record_count(mover->map, RECORD_LINK); i++)
        if (mover_uses_link(mover, map_record(mover->map, RECORD_LINK, i)))
            return false;
    return modes_of(&mover->walker) == WALKING && mover->walker.neighbours == 8 &&
           !counts_tiles(&mover->walker);
}

grid_status flat_level_scan(flat_level *level, mover *terrain, cm_surface start)
{
    cm_region whole = map_region(terrain->map);
    stance floor;
    fault fault;
    if (!mover_gather(terrain, mover_footprint(terrain, start)))
        return GRID_NO_MEMORY;
    if (MAX(whole.width, whole.height) > MOST_LEVEL_SIDE ||
        region_area(whole) > COLUMNS_PER_LAYER * terrain->map->store.layer_count ||
        !steps_like_a_grid(terrain) || !stance_take(terrain, start, &floor, &fault) ||
        !face_is_level(floor.under[0]->top))
        return GRID_UNSUITED;
    *level = (flat_level){
        .width = whole.width,
        .height = whole.height,
        .y = floor.under[0]->top[0],
        .cell = terrain->cell,
        .multiplier = floor.multiplier,
        .halves = {stance_half_length(terrain, &floor, 0), stance_half_length(terrain, &floor, 4)}};
    grid_status sampled = sample_columns(level, terrain);
    if (sampled != GRID_DONE)
        return sampled;
    if (!(level->floors = cm_malloc(column_count(level))))
        return GRID_NO_MEMORY;
    memset(level->floors, FLOOR_CLOSED, column_count(level));
    return scan_region(level, terrain, &whole);
}

grid_status flat_level_repair(flat_level *level, mover *terrain, cm_region *changed)
{
    if (terrain->cell != level->cell || !steps_like_a_grid(terrain))
        return GRID_UNSUITED;
    *changed =
        region_overlap(region_grown(*changed, terrain->walker.size - 1), map_region(terrain->map));
    for (int32_t z = changed->z; z < changed->z + changed->height; z++)
        for (int32_t x = changed->x; x < changed->x + changed->width; x++) {
            level->rough_count -= *floor_at(level, x, z) == FLOOR_ROUGH;
            *floor_at(level, x, z) = FLOOR_CLOSED;
        }
    return scan_region(level, terrain, changed);
}

bool flat_level_copy(flat_level *copy, const flat_level *level)
{
    *copy = *level;
    copy->floors = cm_malloc(column_count(level));
    return copy->floors && memcpy(copy->floors, level->floors, column_count(level));
}
