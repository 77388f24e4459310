#include "sight/scenery.h"
#include "base/vec.h"
#include "map/body.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A door, unit or zone that reaches the chunk being learnt. */
typedef struct fitting {
    thing thing;
    cm_region region;
    const cm_zone *zone; /* whose polygon has the last word; or NULL */
} fitting;

typedef VEC(fitting) fitting_list;

bool scenery_init(scenery *scenery, const cm_map *map)
{
    *scenery = (struct scenery){.map = map};
    scenery->districts = calloc(map->store.page_count, sizeof(district *));
    scenery->empty = calloc(1, sizeof(tile));
    return scenery->districts && scenery->empty && sketch_init(&scenery->sketch, &map->header);
}

void scenery_free(scenery *scenery)
{
    if (scenery->districts) {
        scenery_forget(scenery, map_region(scenery->map));
        for (size_t i = 0; i < scenery->map->store.page_count; i++)
            free(scenery->districts[i]);
    }
    sketch_free(&scenery->sketch);
    free(scenery->districts);
    free(scenery->empty);
}

/* The columns on the map of the square of that side, a power of two, which holds x, z. */
static cm_region square_round(const cm_map *map, int32_t x, int32_t z, int32_t side)
{
    return region_overlap((cm_region){x & -side, z & -side, side, side}, map_region(map));
}

/* ---- Forgetting ---- */

static void forget_tile(scenery *scenery, tile **tile, cm_region square)
{
    if (*tile != scenery->empty)
        free(*tile);
    *tile = NULL;
    sketch_erase(&scenery->sketch, square);
}

static void forget_in(scenery *scenery, district *district, cm_region region)
{
    for (int32_t z = region.z & -CHUNK_SIDE; z < region.z + region.height; z += CHUNK_SIDE)
        for (int32_t x = region.x & -CHUNK_SIDE; x < region.x + region.width; x += CHUNK_SIDE)
            if (district->tiles[page_slot(x, z)])
                forget_tile(scenery, &district->tiles[page_slot(x, z)],
                            square_round(scenery->map, x, z, CHUNK_SIDE));
}

void scenery_forget(scenery *scenery, cm_region region)
{
    const cm_map *map = scenery->map;
    region = region_overlap(region, map_region(map));
    for (int32_t z = region.z & -PAGE_SIDE; z < region.z + region.height; z += PAGE_SIDE)
        for (int32_t x = region.x & -PAGE_SIDE; x < region.x + region.width; x += PAGE_SIDE) {
            district *district = scenery->districts[store_page_index(&map->store, x, z)];
            if (district)
                forget_in(scenery, district,
                          region_overlap(region, square_round(map, x, z, PAGE_SIDE)));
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

static thing box_thing(unsigned flags, const char *name, double bottom, double top, double opacity)
{
    return (thing){.low = float_under(bottom),
                   .high = float_over(top),
                   .core_low = float_over(bottom),
                   .core_high = float_under(top),
                   .flags = flags | THING_LEVEL |
                            (isinf(opacity) ? THING_STOPS | THING_COVERS : THING_DIMS),
                   .opacity = opacity,
                   .box = {bottom, top, name}};
}

static bool fit_door(const scenery *scenery, const void *record, fitting *fitting)
{
    const cm_aperture *door = record;
    (void)scenery;
    /* Rounded as the layers round it were, or it would leave a crack. */
    fitting->thing = box_thing(THING_DOOR, door->name, (float)door->y,
                               (float)(door->y + door->height), INFINITY);
    fitting->region = door->region;
    return door->closed;
}

static bool fit_unit(const scenery *scenery, const void *record, fitting *fitting)
{
    const token *unit = record;
    if (unit->token.kind != CM_TOKEN_UNIT || unit->walker.size < 2 ||
        is_hidden_from(&unit->token, scenery->team))
        return false;
    body_box box = unit_body_box(scenery->map, unit);
    fitting->thing = box_thing(THING_UNIT, unit->token.label, box.low, box.high, INFINITY);
    fitting->region = box.region;
    return box.high > box.low;
}

static bool fit_zone(const scenery *scenery, const void *record, fitting *fitting)
{
    const cm_zone *zone = fitting->zone = record;
    fitting->thing = box_thing(THING_ZONE, zone->name, zone->bottom, zone->top, zone->opacity);
    fitting->region = map_region(scenery->map);
    return zone->opacity > 0;
}

static int compare_fittings(const void *a, const void *b)
{
    const thing *p = &((const fitting *)a)->thing, *q = &((const fitting *)b)->thing;
    if (p->box.bottom != q->box.bottom)
        return ORDER(p->box.bottom, q->box.bottom);
    return p->flags != q->flags ? ORDER(p->flags, q->flags) : strcmp(p->box.name, q->box.name);
}

static bool gather_fittings(const scenery *scenery, cm_region square, fitting_list *list)
{
    static const struct {
        record_kind kind;
        bool (*fit)(const struct scenery *, const void *, fitting *);
    } kinds[] = {{RECORD_APERTURE, fit_door}, {RECORD_TOKEN, fit_unit}, {RECORD_ZONE, fit_zone}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        nearby records = nearby_start(scenery->map, kinds[i].kind, square);
        for (const void *record; (record = nearby_next(&records));) {
            fitting fitting = {0};
            if (kinds[i].fit(scenery, record, &fitting) && !vec_push(list, fitting))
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
    unsigned sight = isinf(material->opacity) ? THING_STOPS
                     : material->opacity > 0  ? THING_DIMS
                                              : 0;
    return sight | (material->state == CM_STATE_SOLID ? THING_COVERS : 0);
}

/* Gives the end of what it wrote. */
static thing *merge_layers(const cm_map *map, stack stack, thing *out)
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
        *out = (thing){.low = face_lowest(bottom),
                       .high = face_highest(top),
                       .core_low = face_highest(bottom),
                       .core_high = face_lowest(top),
                       .flags = material_effects(material),
                       .opacity = material->opacity};
        if (out->low == out->core_low && out->high == out->core_high)
            out->flags |= THING_LEVEL;
        memcpy(out->bottom, bottom, sizeof out->bottom);
        memcpy(out->top, top, sizeof out->top);
        out++;
    }
    return out;
}

static tile *make_tile(const scenery *scenery, cm_region square, const fitting_list *fittings)
{
    const chunk *chunk = store_chunk(&scenery->map->store, square.x, square.z);
    size_t room = chunk ? chunk->start[CHUNK_COLUMNS] : 0;
    for (size_t i = 0; i < fittings->count; i++) {
        cm_region part = region_overlap(fittings->items[i].region, square);
        room += (size_t)part.width * (size_t)part.height;
    }
    if (!room)
        return scenery->empty;
    tile *tile = malloc(sizeof *tile + room * sizeof(thing));
    if (!tile)
        return NULL;
    thing *end = tile->things;
    tile->start[0] = 0;
    for (unsigned slot = 0; slot < CHUNK_COLUMNS; slot++) {
        int32_t x = square.x + (int32_t)slot % CHUNK_SIDE,
                z = square.z + (int32_t)slot / CHUNK_SIDE;
        if (chunk)
            end = merge_layers(scenery->map, chunk_column(chunk, slot), end);
        for (size_t i = 0; i < fittings->count; i++)
            if (fitting_holds(&fittings->items[i], x, z))
                *end++ = fittings->items[i].thing;
        tile->start[slot + 1] = (uint32_t)(end - tile->things);
    }
    return tile;
}

const tile *scenery_learn(scenery *scenery, int32_t x, int32_t z)
{
    district **district = &scenery->districts[store_page_index(&scenery->map->store, x, z)];
    if (!*district && !(*district = calloc(1, sizeof **district)))
        return NULL;
    cm_region square = square_round(scenery->map, x, z, CHUNK_SIDE);
    fitting_list fittings = {0};
    tile *tile =
        gather_fittings(scenery, square, &fittings) ? make_tile(scenery, square, &fittings) : NULL;
    free(fittings.items);
    for (int32_t row = square.z; tile && row < square.z + square.height; row++)
        for (int32_t at = square.x; at < square.x + square.width; at++)
            sketch_draw(&scenery->sketch, at, row, tile_column(tile, at, row));
    return (*district)->tiles[page_slot(x, z)] = tile;
}
