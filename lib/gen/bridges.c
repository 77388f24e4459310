#include "gen/bridges.h"

#include "route/step.h"

/* Thicknesses. Decks of either kind overlap in height, so they hold each other. */
#define PAVING 0.125f
#define DECK 0.375f

enum {
    UNSUPPORTED = UINT8_MAX,
    NEAR = 2 /* columns from a pad, within which shallows are checked */
};

/* ---- Planning ---- */

static bool is_deck(const earthworks *works, const pad *pad)
{
    return pad && is_gap(land_at(works->land, pad->x, pad->z));
}

/* It recurs no deeper than the greatest span. */
static void mark_supported(const earthworks *works, pad *deck, int reach)
{
    if (!is_deck(works, deck) || reach > deck_span(works->land->map, deck->tier) ||
        deck->reach <= reach)
        return;
    deck->reach = (uint8_t)reach;
    for (int side = 0; side < 4; side++)
        mark_supported(works, pad_find(works, deck->x + side_dx(side), deck->z + side_dz(side)),
                       reach + 1);
}

/* The piers that the roads spaced out come first, then any that a deck still lacks: on the centre
 * line if that will do. */
static void place_piers(const earthworks *works)
{
    pad *first = works->pads.items, *end = vec_end(&works->pads);
    for (pad *pad = first; pad < end; pad++)
        pad->reach = UNSUPPORTED;
    for (pad *pad = first; pad < end; pad++)
        if (pad->pier)
            mark_supported(works, pad, 0);
    for (int anywhere = 0; anywhere < 2; anywhere++)
        for (pad *pad = first; pad < end; pad++)
            if (pad->reach == UNSUPPORTED && (anywhere || pad->offset == 0))
                mark_supported(works, pad, 0);
}

static bool find_decks(const earthworks *works, bridge_plan *plan)
{
    plan->decks.count = 0;
    for (size_t i = 0; i < works->pads.count; i++)
        plan->decks.count += is_deck(works, &works->pads.items[i]);
    pad *deck = arena_zeroed(works->land->arena, plan->decks.count, sizeof *deck);
    plan->decks.items = deck;
    for (size_t i = 0; deck && i < works->pads.count; i++)
        if (is_deck(works, &works->pads.items[i]))
            *deck++ = works->pads.items[i];
    return deck != NULL;
}

static bool find_waterside(const earthworks *works, bridge_plan *plan)
{
    VEC(cm_column) wet = {0};
    bool done = true;
    for (const pad *pad = works->pads.items; pad < vec_end(&works->pads); pad++) {
        cm_region near = land_near(works->land, (cm_region){pad->x, pad->z, 1, 1}, NEAR);
        for (int32_t z = near.z; z < near.z + near.height; z++)
            for (int32_t x = near.x; done && x < near.x + near.width; x++)
                done = land_at(works->land, x, z)->water == 0 || vec_push(&wet, (cm_column){x, z});
    }
    plan->waterside.count = wet.count;
    plan->waterside.items =
        done ? arena_copy(works->land->arena, wet.items, wet.count * sizeof *wet.items) : NULL;
    cm_free(wet.items);
    return plan->waterside.items != NULL;
}

bool plan_bridges(const earthworks *works, bridge_plan *plan)
{
    place_piers(works);
    return find_decks(works, plan) && find_waterside(works, plan);
}

/* ---- Decks and piers ---- */

/* From `below` the deck's top to `above` it. */
static cm_layer deck_layer(const cm_map *map, const pad *deck, uint8_t type, float below,
                           float above)
{
    cm_layer layer = fresh_layer(map, type);
    for (int corner = 0; corner < 4; corner++) {
        layer.bottom[corner] = deck->top[corner] - below;
        layer.top[corner] = deck->top[corner] + above;
    }
    return layer;
}

/* In place of the water, up to `depth` below the deck's top. */
static void add_pier(const cm_map *map, const pad *deck, float depth, column *column)
{
    while (column->count && !is_solid(map, &column->layers[column->count - 1]))
        column->count--;
    cm_layer *pier = pile_layer(map, column, deck->tier->pier.type, 0);
    for (int corner = 0; corner < 4; corner++)
        pier->top[corner] = deck->top[corner] - depth;
    column->count -= !layer_has_volume(pier);
}

/* A road's surface goes over the bridge too, unless it is mere earth. */
static cm_status build_deck(cm_map *map, const pad *deck, cm_error *error)
{
    const road_tier *tier = deck->tier;
    ASSERT(tier); /* only roads cross water */
    float paving = map->materials[tier->surface.type]->natural ? 0 : PAVING, depth = paving + DECK;
    column column;
    column_copy(&column, map_column(map, deck->x, deck->z));
    cm_layer room = deck_layer(map, deck, tier->deck.type, depth, CM_MAX_VERTICAL_BOUNDS);
    column_carve(&column, &room);
    if (deck->reach == 0)
        add_pier(map, deck, depth, &column);
    column.layers[column.count++] = deck_layer(map, deck, tier->deck.type, depth, -paving);
    if (paving > 0)
        column.layers[column.count++] = deck_layer(map, deck, tier->surface.type, paving, 0);
    return map_put_column(map, deck->x, deck->z, &column, error);
}

/* ---- Dredging ---- */

/* So many surfaces are not shut in. */
#define OPEN_COUNTRY 4096
/* Metres past the depth that can be waded. */
#define OVERDEPTH 0.25

typedef struct shallows_search {
    const land *land;
    mover mover;
    step_list out, back;
    VEC(cm_surface) seen; /* one walk after another */
    keymap index;         /* of each in `seen` */
    VEC(cm_surface) shut_in;
} shallows_search;

static bool add_seen(shallows_search *search, cm_surface at)
{
    return keymap_put(&search->index, surface_key(at), search->seen.count) &&
           vec_push(&search->seen, at);
}

static bool leads_to(const step_list *steps, cm_surface to)
{
    for (size_t i = 0; i < steps->count; i++)
        if (surface_key(steps->items[i].to) == surface_key(to))
            return true;
    return false;
}

static bool is_wet(const cm_map *map, cm_surface at)
{
    return cm_map_layer(map, at)->type == CM_MATERIAL_WATER;
}

/* Takes each step from `at` that can be taken back. An earlier walk that this one meets must have
 * got out, or it would have come here. */
static bool walk_on(shallows_search *search, cm_surface at, size_t first, bool *out)
{
    const land *land = search->land;
    if (!steps_from(&search->mover, at, &search->out))
        return false;
    for (size_t i = 0; i < search->out.count && !*out; i++) {
        cm_surface to = search->out.items[i].to;
        size_t known = keymap_get(&search->index, surface_key(to));
        if (known != KEYMAP_ABSENT && known >= first)
            continue;
        if (!steps_from(&search->mover, to, &search->back))
            return false;
        if (!leads_to(&search->back, at))
            continue;
        *out = known < first || search->seen.count - first > OPEN_COUNTRY ||
               (land_at(land, to.x, to.z)->use & (USE_ROAD | USE_TOWN) && !is_wet(land->map, to));
        if (!*out && !add_seen(search, to))
            return false;
    }
    return true;
}

/* Breadth first, until it gets out to a road, a town or open country. If it never does, the water
 * that it crossed is shut in. */
static bool walk_from(shallows_search *search, cm_surface start)
{
    size_t first = search->seen.count;
    bool out = false;
    if (keymap_get(&search->index, surface_key(start)) != KEYMAP_ABSENT)
        return true;
    if (!add_seen(search, start))
        return false;
    for (size_t i = first; i < search->seen.count && !out; i++)
        if (!walk_on(search, search->seen.items[i], first, &out))
            return false;
    for (size_t i = first; i < search->seen.count && !out; i++)
        if (is_wet(search->land->map, search->seen.items[i]) &&
            !vec_push(&search->shut_in, search->seen.items[i]))
            return false;
    return true;
}

/* It leaves some of the lowest layer. */
static cm_status deepen(cm_map *map, cm_surface at, cm_error *error)
{
    column column;
    column_copy(&column, map_column(map, at.x, at.z));
    cm_layer water = column.layers[at.layer];
    float bed = face_lowest(water.top) - (float)(cm_map_walker(map)->wade_depth + OVERDEPTH);
    for (int corner = 0; corner < 4; corner++)
        water.bottom[corner] =
            MIN(water.bottom[corner], MAX(bed, column.layers[0].top[corner] / 2));
    column_carve(&column, &water);
    column_insert(&column, column_place_for(&column, &water), &water);
    return map_put_column(map, at.x, at.z, &column, error);
}

static cm_status find_shut_in(shallows_search *search, const bridge_plan *plan, cm_error *error)
{
    const cm_map *map = search->land->map;
    TRY(mover_init(&search->mover, map, cm_map_walker(map), error));
    search->mover.walker.neighbours = 4;
    for (size_t i = 0; i < plan->waterside.count; i++) {
        cm_surface at = {plan->waterside.items[i].x, plan->waterside.items[i].z, 0};
        for (; (size_t)at.layer < map_column(map, at.x, at.z).count; at.layer++)
            if (is_wet(map, at) && !walk_from(search, at))
                return fail_memory(error);
    }
    return CM_OK;
}

cm_status build_bridges(const land *land, const bridge_plan *plan, cm_error *error)
{
    for (size_t i = 0; i < plan->decks.count; i++)
        TRY(build_deck(land->map, &plan->decks.items[i], error));

    shallows_search search = {.land = land};
    cm_status status = find_shut_in(&search, plan, error);
    for (size_t i = 0; status == CM_OK && i < search.shut_in.count; i++)
        status = deepen(land->map, search.shut_in.items[i], error);
    mover_free(&search.mover);
    keymap_free(&search.index);
    cm_free(search.out.items);
    cm_free(search.back.items);
    cm_free(search.seen.items);
    cm_free(search.shut_in.items);
    return status;
}
