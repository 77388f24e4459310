#include "route/mover.h"
#include "map/index.h"
#include "map/zone.h"

enum {
    TILE_SIDE = 16,   /* columns */
    TILES_ACROSS = 16 /* of the cache, which repeats across the map */
};

typedef struct cached_record {
    const void *record;
    record_kind kind;
    cm_region extent;
    body_box box; /* of a unit; all zero until it is needed */
} cached_record;

/* The records that bear on steps from a square of columns. */
typedef struct record_tile {
    uint32_t key; /* 1 more than the column_key of its NW column; 0 if it must be filled */
    VEC(cached_record) records;
} record_tile;

typedef struct record_cache {
    uint64_t terrain_revision, occupancy_revision;
    record_tile tiles[TILES_ACROSS * TILES_ACROSS];
} record_cache;

cm_status mover_init(mover *mover, const cm_map *map, const cm_walker *walker, cm_error *error)
{
    *mover = (struct mover){.map = map, .walker = *cm_map_walker(map), .start.layer = -1};
    TRY(options_take(&mover->walker, walker, error));
    TRY(walker_fit(map, &mover->walker, error));
    mover->takes_diagonals = mover->walker.neighbours == 8;
    mover->modes = modes_of(&mover->walker);
    mover_refresh(mover);
    return CM_OK;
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
    if (!same_text(mover->require, options->require) || mover->topmost != options->topmost)
        mover_drop_stances(mover);
    mover->unit = options->unit;
    mover->team = unit ? unit->team : NULL;
    mover->allegiance = allegiance_of(unit, options->as_team);
    mover->require = options->require;
    mover->as_team = options->as_team;
    mover->topmost = options->topmost;
    (void)choose_modes(&mover->walker, options->mode, &mover->modes, NULL);
    find_own_pose(mover);
}

mover mover_without_units(const mover *original)
{
    mover made = {original->map,
                  original->walker,
                  .modes = original->modes,
                  .require = original->require,
                  .allegiance = original->allegiance,
                  .takes_diagonals = original->walker.neighbours == 8,
                  .ignores_units = true,
                  .topmost = original->topmost,
                  .keys = original->keys};
    mover_refresh(&made);
    return made;
}

void mover_refresh(mover *mover)
{
    const cm_walker *walker = &mover->walker;
    find_own_pose(mover);
    mover->cell = mover->map->rules->cell;
    double gap = fmax(columns_jumped(walker, mover->cell, 1), walker->vault.enabled);
    mover->reach =
        modes_of(walker) & LEAPING ? walker->size + (int32_t)fmin(gap, MOST_COLUMNS_JUMPED) : 1;
    if (walker->fly.enabled)
        mover->air = air_lattice_of(mover->map, walker);
    for (size_t type = 0; type < COUNT_OF(mover->costs); type++) {
        const cm_material *material = mover->map->materials[type];
        mover->costs[type] = material ? walker_cost(&mover->walker, material) : 0;
    }
}

void mover_drop_stances(mover *mover)
{
    stance_cache_free(mover->stances);
    mover->stances = NULL;
}

void mover_free(mover *mover)
{
    cm_free(mover->zones.items);
    cm_free(mover->apertures.items);
    cm_free(mover->units.items);
    cm_free(mover->links.items);
    cm_free(mover->pieces.items);
    cm_free(mover->obstructions.items);
    for (size_t i = 0; mover->records && i < COUNT_OF(mover->records->tiles); i++)
        cm_free(mover->records->tiles[i].records.items);
    cm_free(mover->records);
    mover_drop_stances(mover);
}

/* ---- Gathering ---- */

/* Adds a token if it is in the mover's way. `box` keeps its box from one call to the next. */
static bool add_token(mover *mover, const token *other, body_box *box)
{
    if (mover->ignores_units || !is_unit_known_to(&other->token, mover->as_team) ||
        same_text(other->token.label, mover->unit))
        return true;
    if (region_is_empty(box->region))
        *box = unit_box(mover->map, other);
    bool passable =
        mover->walker.passes_team && mover->team && same_text(mover->team, other->token.team);
    return vec_push(&mover->units, (nearby_unit){other, *box, passable});
}

/* Adds a record to its list, unless it makes no difference. */
static bool add_record(mover *mover, cached_record *seen)
{
    if (seen->kind == RECORD_TOKEN)
        return add_token(mover, seen->record, &seen->box);
    if (seen->kind == RECORD_LINK)
        return !mover_uses_link(mover, seen->record) || vec_push(&mover->links, seen->record);
    if (seen->kind == RECORD_ZONE)
        return !zone_bears_on(seen->record, mover->allegiance) ||
               vec_push(&mover->zones, seen->record);
    return vec_push(&mover->apertures, seen->record);
}

static bool gather(mover *mover, record_kind kind, cm_region region)
{
    if (!mover->map->tables.of[kind])
        return true;
    nearby near = nearby_start(mover->map, kind, region);
    for (const void *record; (record = nearby_next(&near));)
        if (!add_record(mover, &(cached_record){record, .kind = kind}))
            return false;
    return true;
}

static inline bool start_gathering(mover *mover)
{
    mover->zones.count = mover->apertures.count = mover->units.count = 0;
    return stance_cache_open(&mover->stances, mover->map, mover->walker.size);
}

bool mover_gather(mover *mover, cm_region region)
{
    return start_gathering(mover) && gather(mover, RECORD_ZONE, region) &&
           gather(mover, RECORD_APERTURE, region) && gather(mover, RECORD_TOKEN, region);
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
    tile->records.count = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        nearby near = nearby_start(map, kinds[i], region);
        for (const void *record; (record = nearby_next(&near));) {
            cm_region extent = kinds[i] == RECORD_LINK ? ends_within(record, region)
                                                       : record_types[kinds[i]].extent(record);
            if (!region_is_empty(extent) &&
                !vec_push(&tile->records, (cached_record){record, kinds[i], .extent = extent}))
                return false;
        }
    }
    return true;
}

static record_tile *tile_slot(record_cache *cache, int32_t x, int32_t z)
{
    return &cache->tiles[(uint32_t)z / TILE_SIDE % TILES_ACROSS * TILES_ACROSS +
                         (uint32_t)x / TILE_SIDE % TILES_ACROSS];
}

static void drop_changed_tiles(mover *mover, const change_notes *notes, uint64_t *revision)
{
    for (cm_region changed; next_change(notes, revision, &changed);) {
        cm_region near = region_grown(changed, mover->walker.size - 1 + mover->reach);
        int32_t east = near.x + MIN(near.width, TILES_ACROSS * TILE_SIDE),
                south = near.z + MIN(near.height, TILES_ACROSS * TILE_SIDE);
        for (int32_t z = near.z & -TILE_SIDE; z < south; z += TILE_SIDE)
            for (int32_t x = near.x & -TILE_SIDE; x < east; x += TILE_SIDE)
                tile_slot(mover->records, x, z)->key = 0;
    }
}

/* NULL when memory runs out. */
static record_tile *tile_of(mover *mover, int32_t x, int32_t z)
{
    const cm_map *map = mover->map;
    if (!mover->records && !(mover->records = cm_calloc(1, sizeof *mover->records)))
        return NULL;
    record_cache *cache = mover->records;
    if (cache->terrain_revision + cache->occupancy_revision != map_revision(map)) {
        drop_changed_tiles(mover, &map->terrain_changes, &cache->terrain_revision);
        drop_changed_tiles(mover, &map->occupancy_changes, &cache->occupancy_revision);
    }
    int32_t west = x & -TILE_SIDE, north = z & -TILE_SIDE,
            side = TILE_SIDE + mover->walker.size - 1;
    record_tile *tile = tile_slot(cache, x, z);
    if (tile->key == column_key(west, north) + 1)
        return tile;
    bool filled =
        fill_tile(map, region_grown((cm_region){west, north, side, side}, mover->reach), tile);
    tile->key = filled ? column_key(west, north) + 1 : 0;
    return filled ? tile : NULL;
}

bool mover_gather_round(mover *mover, int32_t x, int32_t z)
{
    table *const *tables = mover->map->tables.of;
    cm_region round = region_grown(mover_footprint(mover, (cm_surface){x, z, 0}), mover->reach);
    mover->links.count = 0;
    if (!start_gathering(mover))
        return false;
    if (!tables[RECORD_ZONE] && !tables[RECORD_APERTURE] && !tables[RECORD_TOKEN] &&
        !tables[RECORD_LINK])
        return true;
    record_tile *tile = tile_of(mover, x, z);
    for (size_t i = 0; tile && i < tile->records.count; i++) {
        cached_record *seen = &tile->records.items[i];
        if (regions_meet(seen->extent, round) && !add_record(mover, seen))
            return false;
    }
    return tile != NULL;
}

bool mover_gather_pieces(mover *mover, cm_region region)
{
    unsigned kinds = PANEL_PIECES;
    uint64_t revision = mover->map->terrain_changes.revision;
    if (FAST_PATH(FAST_EARLY_OUTS) && mover->pieces_revision == revision &&
        !memcmp(&mover->pieces_region, &region, sizeof region))
        return true; /* as for the floors of one column */
    for (size_t i = 0; i < mover->apertures.count; i++) {
        const cm_aperture *door = mover->apertures.items[i];
        if (is_shut_to(door, &mover->walker, mover->keys) || is_too_narrow(door, &mover->walker))
            kinds |= door->closed ? CLOSED_DOOR_PIECES : OPEN_DOOR_PIECES;
    }
    mover->pieces.count = 0;
    mover->pieces_region = (cm_region){0};
    for (pieces near = pieces_kept_in(mover->map, region, kinds); next_piece(&near);)
        if (!vec_push(&mover->pieces, near.found))
            return false;
    mover->pieces_region = region;
    mover->pieces_revision = revision;
    return true;
}

bool mover_uses_link(const mover *mover, const cm_link *link)
{
    cm_names tags = mover->walker.links;
    if (!(mover->modes & WALKING) || (link->size && mover->walker.size > link->size))
        return false;
    for (size_t i = 0; i < tags.count; i++)
        if (same_word(tags.items[i], link->tag) || same_word(tags.items[i], "all"))
            return true;
    return !tags.count;
}
