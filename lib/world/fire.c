#include "world/fire.h"
#include "base/hash.h"
#include "base/words.h"
#include "edit/carry.h"
#include "map/catalog.h"
#include "map/clock.h"
#include "map/walker.h"

#define SPREAD_HEIGHT 4.0 /* metres up or down */

static const flame *flame_at(const cm_map *map, int32_t x, int32_t z)
{
    return map_find(map, RECORD_FLAME, numbered(column_key(x, z)));
}

/* From 0 up to 1. Stored logs depend on it: never change it. */
static double roll(const cm_map *map, int32_t x, int32_t z)
{
    uint64_t hash = hash_add(hash_add(0, map->header.seed), (uint64_t)cm_map_tick(map));
    return hash_fraction(hash_add(hash, column_key(x, z)));
}

/* Gives column x, z a flame like `source`, if it has something to burn. */
static cm_status ignite(edit *edit, int32_t x, int32_t z, const flame *source)
{
    const cm_layer *top = cm_map_layer(edit->map, (cm_surface){x, z, -1});
    if (!top || !material_of(edit->map, top)->burns_to || cm_map_is_burning(edit->map, x, z))
        return CM_OK;
    const char *material = material_of(edit->map, top)->name;
    int64_t until = MIN(cm_map_tick(edit->map) + source->duration, (int64_t)MAX_TICK);
    TRY(edit_put_record(edit, RECORD_FLAME,
                        &(flame){x, z, material, until, source->duration, source->chance}));
    return edit_report(edit, layer_effect(edit->map, x, z, top, CM_EFFECT_IGNITED, NULL));
}

static cm_status try_to_ignite(edit *edit, int32_t x, int32_t z, const flame *source)
{
    return map_contains(edit->map, x, z) && roll(edit->map, x, z) < source->chance
               ? ignite(edit, x, z, source)
               : CM_OK;
}

cm_status fire_light(edit *edit, cm_region region, int32_t duration, double chance)
{
    for (store_cursor cursor = cursor_over(&edit->map->store, region); cursor_next(&cursor);)
        TRY(ignite(edit, cursor.x, cursor.z, &(flame){.duration = duration, .chance = chance}));
    return CM_OK;
}

cm_status fire_douse(edit *edit, cm_region region)
{
    for (const flame *at = NULL; (at = next_column_record(edit->map, RECORD_FLAME, region, at));)
        TRY(edit_remove_record(edit, at));
    return CM_OK;
}

/* A layer that burns away may light the one that it rested on. */
static cm_status burn_out(edit *edit, const flame *flame)
{
    column column;
    edit_take_column(edit, flame->x, flame->z, &column);
    ASSERT(flame_is_fed(edit->map, flame));
    size_t top = column.count - 1;
    const cm_material *material = material_of(edit->map, &column.layers[top]);
    if (!same_word(material->burns_to, BURNS_AWAY)) {
        layer_retype(&column.layers[top], cm_map_find_material(edit->map, material->burns_to));
        return edit_put_column(edit, flame->x, flame->z, &column);
    }
    bool rested = top > 0 && rests_on(column.layers[top].bottom, column.layers[top - 1].top);
    TRY(edit_report(edit, layer_effect(edit->map, flame->x, flame->z, &column.layers[top],
                                       CM_EFFECT_DESTROYED, "fire")));
    column_remove(&column, top);
    TRY(edit_put_column(edit, flame->x, flame->z, &column));
    return rested ? try_to_ignite(edit, flame->x, flame->z, flame) : CM_OK;
}

/* Whether the topmost layers of two columns come near enough in height. */
static bool can_spread_to(const cm_map *map, const flame *flame, int32_t x, int32_t z)
{
    const cm_layer *own = cm_map_layer(map, (cm_surface){flame->x, flame->z, -1});
    const cm_layer *other = cm_map_layer(map, (cm_surface){x, z, -1});
    return map->version_1_rules ||
           (other && face_lowest(other->bottom) <= face_highest(own->top) + SPREAD_HEIGHT + SLACK &&
            face_lowest(own->bottom) <= face_highest(other->top) + SPREAD_HEIGHT + SLACK);
}

static cm_status spread_and_burn(edit *edit, const table *flames)
{
    const flame *flame;
    for (size_t i = 0; (flame = table_at(flames, i)); i++)
        if (!flame_is_fed(edit->map, flame))
            TRY(edit_remove_record(edit, flame));
    for (size_t i = 0; (flame = table_at(flames, i)); i++) {
        if (flame_at(edit->map, flame->x, flame->z) != flame)
            continue;
        for (int side = 0; side < 4; side++) {
            int32_t x = flame->x + side_dx(side), z = flame->z + side_dz(side);
            if (can_spread_to(edit->map, flame, x, z))
                TRY(try_to_ignite(edit, x, z, flame));
        }
    }
    for (size_t i = 0; (flame = table_at(flames, i)); i++)
        if (flame->until <= cm_map_tick(edit->map) &&
            flame_at(edit->map, flame->x, flame->z) == flame) {
            TRY(edit_remove_record(edit, flame));
            TRY(burn_out(edit, flame));
        }
    return CM_OK;
}

/* Works from the flames as the tick found them, so that none spreads in the tick that lights it. */
cm_status fire_advance(edit *edit)
{
    table *flames = table_retain(edit->map->tables.of[RECORD_FLAME]);
    cm_status status = spread_and_burn(edit, flames);
    table_release(flames);
    return status;
}

cm_status smother_flames(edit *edit)
{
    for (size_t i = 0; i < edit->substep.columns.count && edit->map->tables.of[RECORD_FLAME]; i++) {
        const saved_column *changed = &edit->substep.columns.items[i];
        const flame *flame = flame_at(edit->map, changed->x, changed->z);
        if (flame && !flame_is_fed(edit->map, flame))
            TRY(edit_remove_record(edit, flame));
    }
    return CM_OK;
}
