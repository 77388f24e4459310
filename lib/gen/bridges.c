#include "base/arena.h"
#include "gen/stage_roads.h"

#include <stdlib.h>

/* Thicknesses. Decks of either kind overlap in height, so they hold each other. */
#define PAVING 0.125f
#define DECK 0.375f

enum {
    UNSUPPORTED = UINT8_MAX
};

typedef struct pier_planner {
    const earthworks *works;
    uint8_t *reach; /* by pad, as collapse counts it */
} pier_planner;

static bool is_deck(const earthworks *works, const pad *pad)
{
    return pad && is_gap(land_at(works->land, pad->x, pad->z));
}

/* It recurs no deeper than the greatest span. */
static void mark_supported(const pier_planner *planner, const pad *held, int reach)
{
    const earthworks *works = planner->works;
    if (!is_deck(works, held) || reach > deck_span(works->land->map, held->tier) ||
        planner->reach[held - works->pads.items] <= reach)
        return;
    planner->reach[held - works->pads.items] = (uint8_t)reach;
    for (int side = 0; side < 4; side++)
        mark_supported(planner, pad_find(works, held->x + side_dx(side), held->z + side_dz(side)),
                       reach + 1);
}

/* The piers that the roads spaced out come first, then any that a deck still lacks. */
static void place_piers(const pier_planner *planner)
{
    const pad *pads = planner->works->pads.items;
    size_t count = planner->works->pads.count;
    memset(planner->reach, UNSUPPORTED, count);
    for (size_t i = 0; i < count; i++)
        if (pads[i].pier)
            mark_supported(planner, &pads[i], 0);
    for (size_t i = 0; i < count; i++)
        if (planner->reach[i] == UNSUPPORTED && pads[i].offset == 0)
            mark_supported(planner, &pads[i], 0);
    for (size_t i = 0; i < count; i++)
        if (planner->reach[i] == UNSUPPORTED)
            mark_supported(planner, &pads[i], 0);
}

deck_column *plan_bridges(const earthworks *works, size_t *count)
{
    size_t total = 0;
    for (size_t i = 0; i < works->pads.count; i++)
        total += is_deck(works, &works->pads.items[i]);
    deck_column *decks = arena_zeroed(works->land->arena, total + 1, sizeof *decks);
    pier_planner planner = {works, decks ? malloc(works->pads.count + 1) : NULL};
    if (!planner.reach)
        return NULL;
    place_piers(&planner);
    *count = 0;
    for (size_t i = 0; i < works->pads.count; i++) {
        const pad *pad = &works->pads.items[i];
        if (!is_deck(works, pad))
            continue;
        decks[*count] = (deck_column){pad->x, pad->z, {0}, pad->tier, planner.reach[i] == 0};
        memcpy(decks[(*count)++].top, pad->top, sizeof pad->top);
    }
    free(planner.reach);
    return decks;
}

/* From `below` the bay's top to `above` it. */
static cm_layer deck_layer(const cm_map *map, const deck_column *deck, uint8_t type, float below,
                           float above)
{
    cm_layer layer = {0};
    layer_retype(&layer, map->materials[type]);
    for (int corner = 0; corner < 4; corner++) {
        layer.bottom[corner] = deck->top[corner] - below;
        layer.top[corner] = deck->top[corner] + above;
    }
    return layer;
}

/* In place of the water, up to `depth` below the bay's top. */
static void add_pier(const cm_map *map, const deck_column *deck, float depth, column *column)
{
    while (column->count && !is_solid(map, &column->layers[column->count - 1]))
        column->count--;
    cm_layer pier = deck_layer(map, deck, deck->tier->pier_type, 0, -depth);
    for (int corner = 0; corner < 4; corner++)
        pier.bottom[corner] = column->count ? column->layers[column->count - 1].top[corner] : 0;
    if (layer_has_volume(&pier))
        column_insert(column, column->count, &pier);
}

/* A road's surface goes over the bridge too, unless it is mere earth. */
cm_status build_deck(cm_map *map, const deck_column *deck, cm_error *error)
{
    const road_tier *tier = deck->tier;
    float paving = map->materials[tier->surface_type]->natural ? 0 : PAVING, depth = paving + DECK;
    column column;
    column_copy(&column, map_column(map, deck->x, deck->z));
    cm_layer room = deck_layer(map, deck, tier->deck_type, depth, CM_MAX_VERTICAL_BOUNDS);
    column_carve(&column, &room);
    if (deck->pier)
        add_pier(map, deck, depth, &column);
    column.layers[column.count++] = deck_layer(map, deck, tier->deck_type, depth, -paving);
    if (paving > 0)
        column.layers[column.count++] = deck_layer(map, deck, tier->surface_type, paving, 0);
    return map_put_column(map, deck->x, deck->z, &column, error);
}
