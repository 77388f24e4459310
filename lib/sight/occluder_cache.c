#include "sight/occluder_cache.h"
#include "base/vec.h"

#include <stdlib.h>

enum {
    REGRID_INTERVAL = 1024 /* changes, so that a map with too many media is not always refilled */
};

/* A door, unit or zone that reaches the chunk being filled. */
typedef struct chunk_box {
    occluder occluder;
    cm_region region;    /* within the chunk */
    const cm_zone *zone; /* whose polygon has the last word; or NULL */
} chunk_box;

typedef VEC(chunk_box) chunk_boxes;

/* The columns on the map of the square of that side, a power of two, which holds x, z. */
static cm_region square_round(const cm_map *map, int32_t x, int32_t z, int32_t side)
{
    return region_overlap((cm_region){x & -side, z & -side, side, side}, map_region(map));
}

/* ---- Dropping ---- */

/* These two drop the chunks that meet a region or, unless `all`, only those with a unit's box in
 * it. They give whether any other is left there. */
static bool drop_in_page(occluder_cache *cache, cached_page *page, cm_region region, bool all)
{
    bool left = false;
    for (int32_t z = region.z & -CHUNK_SIDE; z < region.z + region.height; z += CHUNK_SIDE)
        for (int32_t x = region.x & -CHUNK_SIDE; x < region.x + region.width; x += CHUNK_SIDE) {
            cached_chunk **cached = &page->chunks[page_slot(x, z)];
            if (*cached && (all || regions_meet((*cached)->units, region))) {
                cm_free((*cached)->pieces);
                if (*cached != cache->empty)
                    cm_free(*cached);
                *cached = NULL;
                occluder_grid_clear(&cache->grid, square_round(cache->map, x, z, CHUNK_SIDE));
            }
            left |= *cached != NULL;
        }
    return left;
}

static bool drop_chunks(occluder_cache *cache, cm_region region, bool all)
{
    const cm_map *map = cache->map;
    bool left = false;
    region = region_overlap(region, map_region(map));
    for (int32_t z = region.z & -PAGE_SIDE; z < region.z + region.height; z += PAGE_SIDE)
        for (int32_t x = region.x & -PAGE_SIDE; x < region.x + region.width; x += PAGE_SIDE) {
            cached_page *page = cache->pages[store_page_index(&map->store, x, z)];
            if (page)
                left |= drop_in_page(
                    cache, page, region_overlap(region, square_round(map, x, z, PAGE_SIDE)), all);
        }
    return left;
}

/* Drops the chunks under each unit that meets rays and is now in a region, hidden or not. */
static void drop_under_units(occluder_cache *cache, cm_region region)
{
    nearby tokens = nearby_start(cache->map, RECORD_TOKEN, region);
    for (const token *unit; (unit = nearby_next(&tokens));)
        if (meets_rays(cache->map, unit))
            drop_chunks(cache, token_extent(unit), true);
}

/* Starts afresh with a new grid. If there is no memory for one, the old one will do. */
static void regrid(occluder_cache *cache)
{
    occluder_grid grid;
    cache->next_regrid = map_revision(cache->map) + REGRID_INTERVAL;
    if (!occluder_grid_init(&grid, cache->map, true))
        return;
    occluder_grid_free(&cache->grid);
    drop_chunks(cache, map_region(cache->map), true);
    cache->grid = grid;
}

void occluder_cache_drop_changes(occluder_cache *cache)
{
    cm_region region;
    if (occluder_grid_is_outgrown(&cache->grid, cache->map) &&
        map_revision(cache->map) >= cache->next_regrid)
        regrid(cache);
    while (next_change(&cache->map->terrain_changes, &cache->terrain_seen, &region))
        drop_chunks(cache, region, true);
    /* Where the units that meet rays were, and then where they are. */
    while (next_change(&cache->map->occupancy_changes, &cache->occupancy_seen, &region))
        if (drop_chunks(cache, region, false))
            drop_under_units(cache, region);
    cache->revision = map_revision(cache->map);
}

void occluder_cache_set_team(occluder_cache *cache, char *team)
{
    cm_free(cache->team);
    cache->team = team;
    drop_under_units(cache, map_region(cache->map));
}

bool occluder_cache_init(occluder_cache *cache, const cm_map *map, bool with_grid)
{
    *cache = (occluder_cache){.map = map,
                              .terrain_seen = map->terrain_changes.revision,
                              .occupancy_seen = map->occupancy_changes.revision,
                              .revision = map_revision(map),
                              .pages = cm_calloc(map->store.page_count, sizeof(cached_page *)),
                              .empty = cm_calloc(1, sizeof(cached_chunk))};
    return cache->pages && cache->empty && occluder_grid_init(&cache->grid, map, with_grid);
}

void occluder_cache_free(occluder_cache *cache)
{
    occluder_grid_free(&cache->grid);
    if (cache->pages) {
        drop_chunks(cache, map_region(cache->map), true);
        for (size_t i = 0; i < cache->map->store.page_count; i++)
            cm_free(cache->pages[i]);
    }
    cm_free(cache->pages);
    cm_free(cache->empty);
    cm_free(cache->team);
}

/* ---- Boxes ---- */

static float float_under(double value)
{
    return (float)value > value ? nextafterf((float)value, -INFINITY) : (float)value;
}

static float float_over(double value)
{
    return -float_under(-value);
}

static occluder box_occluder(const obstacle *found)
{
    /* A door is rounded as the layers round it were, or it would leave a crack. */
    double bottom = found->kind == OBSTACLE_DOOR ? (float)found->box.low : found->box.low;
    double top = found->kind == OBSTACLE_DOOR ? (float)found->box.high : found->box.high;
    return (occluder){.low = float_under(bottom),
                      .high = float_over(top),
                      .core_low = float_over(bottom),
                      .core_high = float_under(top),
                      .effects = ray_effects(found->opacity, found->solid),
                      .kind = (uint8_t)found->kind,
                      .level = true,
                      .opacity = found->opacity,
                      .box = {bottom, top, found->name}};
}

static int compare_boxes(const void *a, const void *b)
{
    const occluder *p = &((const chunk_box *)a)->occluder, *q = &((const chunk_box *)b)->occluder;
    if (p->box.bottom != q->box.bottom)
        return ORDER(p->box.bottom, q->box.bottom);
    return p->kind != q->kind ? ORDER(p->kind, q->kind) : strcmp(p->box.name, q->box.name);
}

static bool list_boxes(const occluder_cache *cache, cm_region square, chunk_boxes *boxes)
{
    obstacles near = {cache->map, square, RAY_OBSTACLES, .team = cache->team,
                      .by_holds = cache->by_holds};
    for (const obstacle *found = &near.found; next_obstacle(&near);) {
        chunk_box box = {box_occluder(found), region_overlap(found->box.region, square),
                         found->kind == OBSTACLE_ZONE ? found->source : NULL};
        bool flat = found->kind == OBSTACLE_BODY && found->box.high <= found->box.low;
        if (!flat && !vec_push(boxes, box))
            return false;
    }
    vec_sort(boxes, compare_boxes);
    return true;
}

/* ---- Filling ---- */

/* Gives the end of what it wrote. */
static occluder *merge_layers(const cm_map *map, stack stack, occluder *out)
{
    for (size_t first = 0, last = 0; first < stack.count; first = ++last) {
        const cm_layer *layers = stack.layers;
        const cm_material *material = material_of(map, &layers[first]);
        for (; last + 1 < stack.count; last++) {
            const cm_material *next = material_of(map, &layers[last + 1]);
            if (next->opacity != material->opacity ||
                material_effects(next) != material_effects(material) ||
                !faces_equal(layers[last].top, layers[last + 1].bottom))
                break;
        }
        const float *bottom = layers[first].bottom, *top = layers[last].top;
        *out = (occluder){.low = face_lowest(bottom),
                          .high = face_highest(top),
                          .core_low = face_highest(bottom),
                          .core_high = face_lowest(top),
                          .effects = material_effects(material),
                          .kind = OBSTACLE_LAYER,
                          .opacity = material->opacity};
        out->level = out->low == out->core_low && out->high == out->core_high;
        memcpy(out->bottom, bottom, sizeof out->bottom);
        memcpy(out->top, top, sizeof out->top);
        out++;
    }
    return out;
}

static cached_chunk *make_chunk(const occluder_cache *cache, cm_region square,
                                const chunk_boxes *boxes, chunk_pieces *pieces)
{
    const chunk *chunk = store_chunk(&cache->map->store, square.x, square.z);
    size_t most = chunk ? chunk->start[CHUNK_COLUMNS] : 0;
    cm_region units = {0};
    for (const chunk_box *box = boxes->items; box != vec_end(boxes); box++) {
        most += region_area(box->region);
        if (box->occluder.kind == OBSTACLE_BODY)
            units = region_union(units, box->region);
    }
    if (!most && !pieces)
        return cache->empty;
    cached_chunk *cached = cm_malloc(sizeof *cached + most * sizeof(occluder));
    if (!cached)
        return NULL;
    occluder *end = cached->occluders;
    cached->units = units;
    cached->has_boxes = boxes->count > 0;
    cached->pieces = pieces;
    cached->start[0] = 0;
    for (unsigned slot = 0; slot < CHUNK_COLUMNS; slot++) {
        int32_t x = square.x + (int32_t)slot % CHUNK_SIDE,
                z = square.z + (int32_t)slot / CHUNK_SIDE;
        if (chunk)
            end = merge_layers(cache->map, chunk_column(chunk, slot), end);
        for (size_t i = 0; i < boxes->count; i++) {
            const chunk_box *box = &boxes->items[i];
            if (region_holds(box->region, x, z) && (!box->zone || cm_zone_covers(box->zone, x, z)))
                *end++ = box->occluder;
        }
        cached->start[slot + 1] = (uint32_t)(end - cached->occluders);
    }
    return cached;
}

const cached_chunk *occluder_cache_fill(occluder_cache *cache, int32_t x, int32_t z)
{
    ASSERT(map_contains(cache->map, x, z));
    cached_page **page = &cache->pages[store_page_index(&cache->map->store, x, z)];
    if (!*page && !(*page = cm_calloc(1, sizeof **page)))
        return NULL;
    ASSERT(!(*page)->chunks[page_slot(x, z)]);
    cm_region square = square_round(cache->map, x, z, CHUNK_SIDE);
    chunk_boxes boxes = {0};
    chunk_pieces *pieces = NULL;
    bool listed = list_boxes(cache, square, &boxes) &&
                  (!map_has_pieces(cache->map) || chunk_pieces_make(cache->map, square, &pieces));
    cached_chunk *cached = listed ? make_chunk(cache, square, &boxes, pieces) : NULL;
    cm_free(boxes.items);
    if (!cached)
        cm_free(pieces);
    bool set = cached;
    (*page)->chunks[page_slot(x, z)] = cached;
    for (int32_t row = square.z; row < square.z + square.height; row++)
        for (int32_t at = square.x; set && at < square.x + square.width; at++)
            set = occluder_grid_set(&cache->grid, at, row, cached_column(cached, at, row));
    set = set && (!pieces || occluder_grid_add_pieces(&cache->grid, square, pieces));
    occluder_grid_pair_up(&cache->grid, square);
    if (!set)
        drop_in_page(cache, *page, square, true);
    return set ? cached : NULL;
}
