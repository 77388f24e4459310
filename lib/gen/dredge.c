#include "gen/dredge.h"
#include "base/arena.h"
#include "route/step.h"

#include <stdlib.h>

enum {
    NEAR = 2,           /* columns from a pad */
    OPEN_COUNTRY = 4096 /* surfaces: so many are not shut in */
};

/* Metres past the depth that can be waded. */
#define OVERDEPTH 0.25

typedef VEC(cm_surface) surface_list;

typedef struct shallows_search {
    const land *land;
    mover mover;
    step_list out, back;
    surface_list seen; /* one walk after another */
    keymap index;      /* of each in `seen` */
    surface_list shut_in;
} shallows_search;

bool find_waterside(const earthworks *works, waterside *found)
{
    VEC(cm_column) wet = {0};
    bool done = true;
    for (const pad *pad = works->pads.items; pad < vec_end(&works->pads); pad++) {
        cm_region near = region_overlap(region_grown((cm_region){pad->x, pad->z, 1, 1}, NEAR),
                                        map_region(works->land->map));
        for (int32_t z = near.z; z < near.z + near.height; z++)
            for (int32_t x = near.x; done && x < near.x + near.width; x++)
                done = land_at(works->land, x, z)->water == 0 || vec_push(&wet, (cm_column){x, z});
    }
    *found = (waterside){NULL, wet.count};
    if (done && wet.count)
        done = (found->items =
                    arena_copy(works->land->arena, wet.items, wet.count * sizeof *wet.items));
    free(wet.items);
    return done;
}

static uint64_t surface_key(cm_surface at)
{
    return (uint64_t)column_key(at.x, at.z) << 8 | (uint64_t)at.layer;
}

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

static cm_status find_shut_in(shallows_search *search, waterside near, cm_error *error)
{
    const cm_map *map = search->land->map;
    TRY(mover_init(&search->mover, map, cm_map_walker(map), error));
    search->mover.walker.neighbours = 4;
    for (size_t i = 0; i < near.count; i++) {
        cm_surface at = {near.items[i].x, near.items[i].z, 0};
        for (; (size_t)at.layer < map_column(map, at.x, at.z).count; at.layer++)
            if (is_wet(map, at) && !walk_from(search, at))
                return fail_memory(error);
    }
    return CM_OK;
}

cm_status dredge(const land *land, waterside near, cm_error *error)
{
    shallows_search search = {.land = land};
    cm_status status = find_shut_in(&search, near, error);
    for (size_t i = 0; status == CM_OK && i < search.shut_in.count; i++)
        status = deepen(land->map, search.shut_in.items[i], error);
    mover_free(&search.mover);
    keymap_free(&search.index);
    free(search.out.items);
    free(search.back.items);
    free(search.seen.items);
    free(search.shut_in.items);
    return status;
}
