#include "sight/hitboxes.h"

typedef struct hitbox_tile {
    uint32_t key; /* 1 more than its column_key among tiles; 0 if it must be filled */
    uint32_t count;
    hitbox *boxes;
} hitbox_tile;

hitbox hitbox_of(const cm_map *map, const cm_walker *walker, body_box body)
{
    cm_region region = body.region;
    double half = region.width / 2.0;
    return (hitbox){{region.x + half, region.z + half},
                    region.width > 1 ? half : MIN(walker->width / map->rules->cell / 2, half),
                    body.low,
                    body.high,
                    .at = {region.x, region.z, -1}};
}

static hitbox unit_hitbox(const cm_map *map, const token *unit)
{
    hitbox box = hitbox_of(map, &unit->walker, unit_body_box(map, unit));
    box.label = unit->token.label;
    return box;
}

const char *unit_holding(const cm_map *map, const char *team, cm_point point)
{
    for (obstacles near = {map, columns_near(point.x, point.z), OBSTACLE_UNIT, .team = team};
         next_obstacle(&near);) {
        hitbox box = unit_hitbox(map, near.found.source);
        if (hitbox_holds(&box, point))
            return box.label;
    }
    return NULL;
}

double hitbox_gap(const cm_map *map, const hitbox *a, const hitbox *b)
{
    double reach = a->half + b->half, up = MAX(a->low - b->high, b->low - a->high);
    return ray_length(MAX(fabs(a->centre.x - b->centre.x) - reach, 0), MAX(up, 0),
                      MAX(fabs(a->centre.z - b->centre.z) - reach, 0), map->rules->cell);
}

void hitbox_cache_empty(hitbox_cache *cache)
{
    for (int i = 0; cache->tiles && i < HITBOX_TILES * HITBOX_TILES; i++)
        cm_free(cache->tiles[i].boxes);
    cm_free(cache->tiles);
    cache->tiles = NULL;
}

/* ---- Tiles ---- */

static hitbox_tile *slot_of(const hitbox_cache *cache, int32_t x, int32_t z)
{
    return &cache->tiles[(z & (HITBOX_TILES - 1)) * HITBOX_TILES + (x & (HITBOX_TILES - 1))];
}

static void drop_changed(hitbox_cache *cache, const change_notes *notes, uint64_t *seen)
{
    for (cm_region changed; next_change(notes, seen, &changed);) {
        int32_t west = changed.x >> HITBOX_TILE_SHIFT, north = changed.z >> HITBOX_TILE_SHIFT;
        int32_t east =
            MIN((changed.x + changed.width - 1) >> HITBOX_TILE_SHIFT, west + HITBOX_TILES - 1);
        int32_t south =
            MIN((changed.z + changed.height - 1) >> HITBOX_TILE_SHIFT, north + HITBOX_TILES - 1);
        for (int32_t z = north; z <= south; z++)
            for (int32_t x = west; x <= east; x++) {
                slot_of(cache, x, z)->key = 0;
                cache->empty[z & (HITBOX_TILES - 1)] &= ~(1U << (x & (HITBOX_TILES - 1)));
            }
    }
}

/* These two give false when memory runs out. */
static bool update_cache(hitbox_cache *cache, const cm_map *map)
{
    if (!cache->tiles) {
        *cache =
            (hitbox_cache){cm_calloc((size_t)HITBOX_TILES * HITBOX_TILES, sizeof *cache->tiles),
                           {0},
                           map->terrain_changes.revision,
                           map->occupancy_changes.revision};
    } else if (cache->terrain_seen + cache->occupancy_seen != map_revision(map)) {
        drop_changed(cache, &map->terrain_changes, &cache->terrain_seen);
        drop_changed(cache, &map->occupancy_changes, &cache->occupancy_seen);
    }
    return cache->tiles != NULL;
}

static bool fill_hitboxes(const occluder_cache *known, int32_t x, int32_t z, hitbox_tile *tile)
{
    const cm_map *map = known->map;
    VEC(hitbox) boxes = {tile->boxes, 0, tile->count};
    cm_region region = {x << HITBOX_TILE_SHIFT, z << HITBOX_TILE_SHIFT, 1 << HITBOX_TILE_SHIFT,
                        1 << HITBOX_TILE_SHIFT};
    bool room = true;
    for (obstacles near = {map, region, OBSTACLE_UNIT, .team = known->team};
         room && next_obstacle(&near);)
        room = vec_push(&boxes, unit_hitbox(map, near.found.source));
    *tile = (hitbox_tile){room ? column_key(x, z) + 1 : 0, (uint32_t)boxes.count, boxes.items};
    return room;
}

/* ---- A flight ---- */

static void meet_tile(flight_probe *probe, const hitbox_tile *tile, const char *const except[2])
{
    for (uint32_t i = 0; i < tile->count; i++) {
        const hitbox *box = &tile->boxes[i];
        if (fabs(probe_offset(probe, box->centre.x, box->centre.z)) <= box->half * probe->extent &&
            !same_text(box->label, except[0]) && !same_text(box->label, except[1]))
            meet_hitbox(probe, box);
    }
}

/* The tiles along one axis that a part of the flight is in. */
static inline void tiles_along(const flight_probe *probe, int axis, ray_span span, int32_t side,
                               int32_t ends[2])
{
    double a = probe->start[axis] + span.first * probe->way[axis];
    double b = probe->start[axis] + span.last * probe->way[axis];
    ends[0] = MAX((int32_t)MIN(a, b), 0) >> HITBOX_TILE_SHIFT;
    ends[1] = MIN((int32_t)MAX(a, b), side - 1) >> HITBOX_TILE_SHIFT;
}

/* Of a rectangle of tiles, which may have none. */
static inline bool are_empty(const hitbox_cache *cache, const int32_t rows[2],
                             const int32_t across[2])
{
    if (rows[0] > rows[1] || across[0] > across[1])
        return true;
    uint32_t empty = cache->empty[rows[0]] & cache->empty[rows[1]];
    for (int32_t z = rows[0] + 1; z < rows[1]; z++)
        empty &= cache->empty[z];
    return !(~empty & ((2U << across[1]) - (1U << across[0])));
}

/* A large unit may be in two tiles, and is then met twice. */
void meet_units(flight_probe *probe, hitbox_cache *cache, ray_span span,
                const char *const except[2])
{
    const cm_map *map = probe->cache->map;
    const double half = 1 << (HITBOX_TILE_SHIFT - 1);
    int32_t rows[2], across[2];
    if (!map->tables.of[RECORD_TOKEN] || (probe->failed |= !update_cache(cache, map)))
        return;
    tiles_along(probe, 1, span, map->header.height, rows);
    tiles_along(probe, 0, span, map->header.width, across);
    bool fits = MAX(map->header.width, map->header.height) <= HITBOX_TILES << HITBOX_TILE_SHIFT;
    if (fits && are_empty(cache, rows, across))
        return;
    for (int32_t z = rows[0]; z <= rows[1]; z++) {
        ray_span row = rows[0] == rows[1] ? span : probe_slab(probe, 1, (2 * z + 1) * half, half);
        tiles_along(probe, 0, (ray_span){MAX(row.first, span.first), MIN(row.last, span.last)},
                    map->header.width, across);
        for (int32_t x = across[0]; x <= across[1]; x++) {
            hitbox_tile *tile = slot_of(cache, x, z);
            if (tile->key != column_key(x, z) + 1) {
                probe->failed |= !fill_hitboxes(probe->cache, x, z, tile);
                cache->empty[z & (HITBOX_TILES - 1)] |= (uint32_t)(tile->key && !tile->count)
                                                        << (x & (HITBOX_TILES - 1));
            }
            meet_tile(probe, tile, except);
        }
    }
}
