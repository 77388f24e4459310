#include "sight/occluder_cache.h"
#include "base/vec.h"
#include "map/body.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A door, unit or zone that reaches the chunk being learnt. */
typedef struct fitting {
    occluder occluder;
    cm_region region;
    const cm_zone *zone; /* whose polygon has the last word; or NULL */
} fitting;

typedef VEC(fitting) fitting_list;

bool occluder_cache_init(occluder_cache *cache, const cm_map *map)
{
    *cache = (struct occluder_cache){.map = map};
    cache->pages = calloc(map->store.page_count, sizeof(cached_page *));
    cache->empty = calloc(1, sizeof(cached_chunk));
    return cache->pages && cache->empty && occluder_grid_init(&cache->grid, &map->header);
}

void occluder_cache_free(occluder_cache *cache)
{
    if (cache->pages) {
        occluder_cache_drop(cache, map_region(cache->map));
        for (size_t i = 0; i < cache->map->store.page_count; i++)
            free(cache->pages[i]);
    }
    occluder_grid_free(&cache->grid);
    free(cache->pages);
    free(cache->empty);
}

/* The columns on the map of the square of that side, a power of two, which holds x, z. */
static cm_region square_round(const cm_map *map, int32_t x, int32_t z, int32_t side)
{
    return region_overlap((cm_region){x & -side, z & -side, side, side}, map_region(map));
}

/* ---- Forgetting ---- */

static void forget_tile(occluder_cache *cache, cached_chunk **cached, cm_region square)
{
    if (*cached != cache->empty)
        free(*cached);
    *cached = NULL;
    occluder_grid_clear(&cache->grid, square);
}

static void forget_in(occluder_cache *cache, cached_page *page, cm_region region)
{
    for (int32_t z = region.z & -CHUNK_SIDE; z < region.z + region.height; z += CHUNK_SIDE)
        for (int32_t x = region.x & -CHUNK_SIDE; x < region.x + region.width; x += CHUNK_SIDE)
            if (page->chunks[page_slot(x, z)])
                forget_tile(cache, &page->chunks[page_slot(x, z)],
                            square_round(cache->map, x, z, CHUNK_SIDE));
}

void occluder_cache_drop(occluder_cache *cache, cm_region region)
{
    const cm_map *map = cache->map;
    region = region_overlap(region, map_region(map));
    for (int32_t z = region.z & -PAGE_SIDE; z < region.z + region.height; z += PAGE_SIDE)
        for (int32_t x = region.x & -PAGE_SIDE; x < region.x + region.width; x += PAGE_SIDE) {
            cached_page *page = cache->pages[store_page_index(&map->store, x, z)];
            if (page)
                forget_in(cache, page, region_overlap(region, square_round(map, x, z, PAGE_SIDE)));
        }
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

static occluder box_thing(unsigned flags, const char *name, double bottom, double top,
                          double opacity)
{
    return (occluder){.low = float_under(bottom),
                      .high = float_over(top),
                      .core_low = float_over(bottom),
                      .core_high = float_under(top),
                      .flags = flags | OCCLUDER_LEVEL |
                               (isinf(opacity) ? STOPS_RAY | GIVES_COVER : DIMS_RAY),
                      .opacity = opacity,
                      .box = {bottom, top, name}};
}

static bool fit_door(const occluder_cache *cache, const void *record, fitting *fitting)
{
    const cm_aperture *door = record;
    (void)cache;
    /* Rounded as the layers round it were, or it would leave a crack. */
    fitting->occluder = box_thing(OCCLUDER_DOOR, door->name, (float)door->y,
                                  (float)(door->y + door->height), INFINITY);
    fitting->region = door->region;
    return door->closed;
}

static bool fit_unit(const occluder_cache *cache, const void *record, fitting *fitting)
{
    const token *unit = record;
    if (unit->token.kind != CM_TOKEN_UNIT || unit->walker.size < 2 ||
        is_hidden_from(&unit->token, cache->team))
        return false;
    body_box box = unit_body_box(cache->map, unit);
    fitting->occluder = box_thing(OCCLUDER_UNIT, unit->token.label, box.low, box.high, INFINITY);
    fitting->region = box.region;
    return box.high > box.low;
}

static bool fit_zone(const occluder_cache *cache, const void *record, fitting *fitting)
{
    const cm_zone *zone = fitting->zone = record;
    fitting->occluder =
        box_thing(OCCLUDER_ZONE, zone->name, zone->bottom, zone->top, zone->opacity);
    fitting->region = map_region(cache->map);
    return zone->opacity > 0;
}

static int compare_fittings(const void *a, const void *b)
{
    const occluder *p = &((const fitting *)a)->occluder, *q = &((const fitting *)b)->occluder;
    if (p->box.bottom != q->box.bottom)
        return ORDER(p->box.bottom, q->box.bottom);
    return p->flags != q->flags ? ORDER(p->flags, q->flags) : strcmp(p->box.name, q->box.name);
}

static bool gather_fittings(const occluder_cache *cache, cm_region square, fitting_list *list)
{
    static const struct {
        record_kind kind;
        bool (*fit)(const struct occluder_cache *, const void *, fitting *);
    } kinds[] = {{RECORD_APERTURE, fit_door}, {RECORD_TOKEN, fit_unit}, {RECORD_ZONE, fit_zone}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        nearby records = nearby_start(cache->map, kinds[i].kind, square);
        for (const void *record; (record = nearby_next(&records));) {
            fitting fitting = {0};
            if (kinds[i].fit(cache, record, &fitting) && !vec_push(list, fitting))
                return false;
        }
    }
    vec_sort(list, compare_fittings);
    return true;
}

static bool fitting_holds(const fitting *fitting, int32_t x, int32_t z)
{
    return region_holds(fitting->region, x, z) &&
           (!fitting->zone || cm_zone_covers(fitting->zone, x, z));
}

/* ---- Learning ---- */

unsigned material_effects(const cm_material *material)
{
    unsigned sight = isinf(material->opacity) ? STOPS_RAY : material->opacity > 0 ? DIMS_RAY : 0;
    return sight | (material->state == CM_STATE_SOLID ? GIVES_COVER : 0);
}

/* Gives the end of what it wrote. */
static occluder *merge_layers(const cm_map *map, stack stack, occluder *out)
{
    for (size_t first = 0, last = 0; first < stack.count; first = ++last) {
        const cm_layer *layers = stack.layers;
        const cm_material *material = material_of(map, &layers[first]);
        for (; last + 1 < stack.count; last++) {
            const cm_material *next = material_of(map, &layers[last + 1]);
            if (next->opacity != material->opacity || next->state != material->state ||
                !faces_equal(layers[last].top, layers[last + 1].bottom))
                break;
        }
        const float *bottom = layers[first].bottom, *top = layers[last].top;
        *out = (occluder){.low = face_lowest(bottom),
                          .high = face_highest(top),
                          .core_low = face_highest(bottom),
                          .core_high = face_lowest(top),
                          .flags = material_effects(material),
                          .opacity = material->opacity};
        if (out->low == out->core_low && out->high == out->core_high)
            out->flags |= OCCLUDER_LEVEL;
        memcpy(out->bottom, bottom, sizeof out->bottom);
        memcpy(out->top, top, sizeof out->top);
        out++;
    }
    return out;
}

static cached_chunk *make_tile(const occluder_cache *cache, cm_region square,
                               const fitting_list *fittings)
{
    const chunk *chunk = store_chunk(&cache->map->store, square.x, square.z);
    size_t room = chunk ? chunk->start[CHUNK_COLUMNS] : 0;
    for (size_t i = 0; i < fittings->count; i++) {
        cm_region part = region_overlap(fittings->items[i].region, square);
        room += (size_t)part.width * (size_t)part.height;
    }
    if (!room)
        return cache->empty;
    cached_chunk *cached = malloc(sizeof *cached + room * sizeof(occluder));
    if (!cached)
        return NULL;
    occluder *end = cached->occluders;
    cached->start[0] = 0;
    for (unsigned slot = 0; slot < CHUNK_COLUMNS; slot++) {
        int32_t x = square.x + (int32_t)slot % CHUNK_SIDE,
                z = square.z + (int32_t)slot / CHUNK_SIDE;
        if (chunk)
            end = merge_layers(cache->map, chunk_column(chunk, slot), end);
        for (size_t i = 0; i < fittings->count; i++)
            if (fitting_holds(&fittings->items[i], x, z))
                *end++ = fittings->items[i].occluder;
        cached->start[slot + 1] = (uint32_t)(end - cached->occluders);
    }
    return cached;
}

const cached_chunk *occluder_cache_fill(occluder_cache *cache, int32_t x, int32_t z)
{
    cached_page **page = &cache->pages[store_page_index(&cache->map->store, x, z)];
    if (!*page && !(*page = calloc(1, sizeof **page)))
        return NULL;
    cm_region square = square_round(cache->map, x, z, CHUNK_SIDE);
    fitting_list fittings = {0};
    cached_chunk *cached =
        gather_fittings(cache, square, &fittings) ? make_tile(cache, square, &fittings) : NULL;
    free(fittings.items);
    for (int32_t row = square.z; cached && row < square.z + square.height; row++)
        for (int32_t at = square.x; at < square.x + square.width; at++)
            occluder_grid_set(&cache->grid, at, row, cached_column(cached, at, row));
    return (*page)->chunks[page_slot(x, z)] = cached;
}
