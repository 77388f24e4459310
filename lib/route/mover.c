#include "route/mover.h"
#include "map/index.h"

#include <stdlib.h>

enum {
    TILE_SIDE = 16,   /* columns */
    TILES_ACROSS = 16 /* of the cache, which repeats across the map */
};

typedef struct cached_record {
    const void *record;
    record_kind kind;
    cm_region extent;
} cached_record;

/* The records that bear on steps from a square of columns. */
typedef struct record_tile {
    cm_region region; /* all zero until it is filled */
    uint64_t revision;
    VEC(cached_record) records;
} record_tile;

cm_status mover_init(mover *mover, const cm_map *map, const cm_walker *walker, cm_error *error)
{
    *mover = (struct mover){.map = map, .walker = *cm_map_walker(map)};
    TRY(options_take(&mover->walker, walker, error));
    mover_refresh(mover);
    return walker_fit(map, &mover->walker, error);
}

static void find_own_pose(mover *mover)
{
    const cm_map *map = mover->map;
    const cm_token *unit = mover->unit ? cm_map_find_token(map, mover->unit) : NULL;
    int layer = unit && unit->kind == CM_TOKEN_UNIT ? position_layer(map, unit->at) : -1;
    if (layer < 0 ||
        pose_resting(map, cm_token_walker(unit), (cm_surface){unit->at.x, unit->at.z, layer},
                     &mover->own) != CM_REASON_VALID)
        mover->own.box.region = (cm_region){0};
}

void mover_set_options(mover *mover, const cm_route_options *options)
{
    const cm_token *unit = options->unit ? cm_map_find_token(mover->map, options->unit) : NULL;
    ASSERT(unit || !options->unit);
    mover->unit = options->unit;
    mover->team = unit ? unit->team : NULL;
    mover->require = options->require;
    mover->as_team = options->as_team;
    mover->topmost = options->topmost;
    find_own_pose(mover);
}

mover mover_without_units(const mover *original)
{
    mover made = {original->map, original->walker, .require = original->require,
                  .ignores_units = true, .topmost = original->topmost};
    mover_refresh(&made);
    return made;
}

void mover_refresh(mover *mover)
{
    find_own_pose(mover);
    mover->cell = mover->map->rules->cell;
    for (size_t type = 0; type < COUNT_OF(mover->costs); type++) {
        const cm_material *material = mover->map->materials[type];
        mover->costs[type] = material ? walker_cost(&mover->walker, material) : 0;
    }
}

void mover_drop_stances(mover *mover)
{
    free(mover->cache.columns);
    free(mover->cache.stances.items);
    free(mover->cache.footholds.items);
    mover->cache = (stance_cache){0};
}

void mover_free(mover *mover)
{
    free(mover->zones.items);
    free(mover->apertures.items);
    free(mover->units.items);
    free(mover->links.items);
    for (int i = 0; mover->tiles && i < TILES_ACROSS * TILES_ACROSS; i++)
        free(mover->tiles[i].records.items);
    free(mover->tiles);
    mover_drop_stances(mover);
}

static bool is_obstacle(const mover *mover, const cm_token *token)
{
    return !mover->ignores_units && is_unit_known_to(token, mover->as_team) &&
           !same_text(token->label, mover->unit);
}

static bool gather(const mover *mover, record_kind kind, cm_region region, record_list *list)
{
    list->count = 0;
    if (!mover->map->tables.of[kind])
        return true;
    nearby near = nearby_start(mover->map, kind, region);
    for (const void *record; (record = nearby_next(&near));)
        if ((kind != RECORD_TOKEN || is_obstacle(mover, record)) && !vec_push(list, record))
            return false;
    return true;
}

bool mover_gather(mover *mover, cm_region region)
{
    return gather(mover, RECORD_ZONE, region, &mover->zones) &&
           gather(mover, RECORD_APERTURE, region, &mover->apertures) &&
           gather(mover, RECORD_TOKEN, region, &mover->units);
}

/* A link that only passes over a region is nothing to it. */
static cm_region ends_within(const cm_link *link, cm_region region)
{
    return region_union(region_overlap(region, (cm_region){link->from.x, link->from.z, 1, 1}),
                        region_overlap(region, (cm_region){link->to.x, link->to.z, 1, 1}));
}

static bool fill_tile(const cm_map *map, cm_region region, record_tile *tile)
{
    static const record_kind kinds[] = {RECORD_ZONE, RECORD_APERTURE, RECORD_TOKEN, RECORD_LINK};
    tile->region = (cm_region){0};
    tile->records.count = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        nearby near = nearby_start(map, kinds[i], region);
        for (const void *record; (record = nearby_next(&near));) {
            cm_region extent = kinds[i] == RECORD_LINK ? ends_within(record, region)
                                                       : record_types[kinds[i]].extent(record);
            if (!region_is_empty(extent) &&
                !vec_push(&tile->records, (cached_record){record, kinds[i], extent}))
                return false;
        }
    }
    tile->region = region;
    tile->revision = map_revision(map);
    return true;
}

/* NULL when memory runs out. */
static const record_tile *tile_of(mover *mover, int32_t x, int32_t z)
{
    int32_t side = TILE_SIDE + mover->walker.size + 1;
    cm_region region = {(x & -TILE_SIDE) - 1, (z & -TILE_SIDE) - 1, side, side};
    if (!mover->tiles)
        mover->tiles = calloc((size_t)TILES_ACROSS * TILES_ACROSS, sizeof *mover->tiles);
    if (!mover->tiles)
        return NULL;
    uint32_t across = (uint32_t)x / TILE_SIDE % TILES_ACROSS,
             down = (uint32_t)z / TILE_SIDE % TILES_ACROSS;
    record_tile *kept = &mover->tiles[down * TILES_ACROSS + across];
    bool fresh = kept->region.x == region.x && kept->region.z == region.z &&
                 kept->region.width == side && kept->revision == map_revision(mover->map);
    return fresh || fill_tile(mover->map, region, kept) ? kept : NULL;
}

/* NULL if the record makes no difference. */
static record_list *list_for(mover *mover, const cached_record *seen)
{
    if (seen->kind == RECORD_TOKEN)
        return is_obstacle(mover, seen->record) ? &mover->units : NULL;
    if (seen->kind == RECORD_LINK)
        return mover_uses_link(mover, seen->record) ? &mover->links : NULL;
    return seen->kind == RECORD_ZONE ? &mover->zones : &mover->apertures;
}

bool mover_gather_round(mover *mover, int32_t x, int32_t z)
{
    table *const *tables = mover->map->tables.of;
    int32_t size = mover->walker.size;
    mover->zones.count = mover->apertures.count = mover->units.count = mover->links.count = 0;
    if (!tables[RECORD_ZONE] && !tables[RECORD_APERTURE] && !tables[RECORD_TOKEN] &&
        !tables[RECORD_LINK])
        return true;
    const record_tile *tile = tile_of(mover, x, z);
    for (size_t i = 0; tile && i < tile->records.count; i++) {
        const cached_record *seen = &tile->records.items[i];
        cm_region its = seen->extent;
        if (its.x > x + size || its.z > z + size || its.x + its.width < x || its.z + its.height < z)
            continue;
        record_list *list = list_for(mover, seen);
        if (list && !vec_push(list, seen->record))
            return false;
    }
    return tile != NULL;
}

bool mover_uses_link(const mover *mover, const cm_link *link)
{
    cm_names tags = mover->walker.links;
    for (size_t i = 0; i < tags.count; i++)
        if (same_word(tags.items[i], link->tag) || same_word(tags.items[i], "all"))
            return true;
    return !tags.count;
}
