#include "world/fire.h"
#include "base/hash.h"
#include "base/words.h"
#include "map/catalog.h"
#include "map/clock.h"
#include "world/fire_reach.h"
#include "world/settle.h"

static bool is_on_map(const cm_map *map, const flame *flame)
{
    return map_find(map, RECORD_FLAME, flame_key(flame)) == flame;
}

/* ---- Lighting ---- */

static flame flame_on(const cm_map *map, const fire_seat *seat, const flame *like)
{
    return (flame){seat->x,          seat->z,
                   seat->fuel->name, MIN(cm_map_tick(map) + like->duration, (int64_t)MAX_TICK),
                   like->duration,   like->chance,
                   like->all_floors, like->all_floors ? seat->base : 0};
}

/* A layer has one flame, whichever kind of fire lit it. */
static bool is_alight(const cm_map *map, const fire_seat *seat, const flame *wanted)
{
    flame other = {seat->x, seat->z, .all_floors = !wanted->all_floors, .y = seat->base};
    const flame *own = map_find(map, RECORD_FLAME, flame_key(wanted)),
                *rival = map_find(map, RECORD_FLAME, flame_key(&other));
    fire_seat taken;
    return (own && same_word(own->material, seat->fuel->name)) ||
           (rival && find_seat_of(map, rival, &taken) && taken.base == seat->base);
}

static cm_status ignite(edit *edit, const fire_seat *seat, const flame *like)
{
    const cm_map *map = edit->map;
    flame lit = flame_on(map, seat, like);
    if (is_alight(map, seat, &lit))
        return CM_OK;
    TRY(edit_put_record(edit, RECORD_FLAME, &lit));
    cm_effect effect = seat->layer < 0
                           ? piece_effect(map, &seat->piece, CM_EFFECT_IGNITED, NULL)
                           : layer_effect(map, seat->x, seat->z,
                                          &map_column(map, seat->x, seat->z).layers[seat->layer],
                                          CM_EFFECT_IGNITED, NULL);
    effect.region = (cm_region){seat->x, seat->z, 1, 1};
    return edit_report(edit, effect);
}

/* Stored logs depend on these dice: never change them. */
static cm_status try_to_ignite(edit *edit, const fire_seat *seat, const flame *like)
{
    const cm_map *map = edit->map;
    flame lit = flame_on(map, seat, like);
    uint64_t hash = hash_add(hash_add(0, map->header.seed), (uint64_t)cm_map_tick(map));
    double roll = hash_fraction(hash_add(hash, (uint64_t)flame_key(&lit).number));
    return roll < like->chance ? ignite(edit, seat, like) : CM_OK;
}

static cm_status light_column(edit *edit, int32_t x, int32_t z, const flame *like)
{
    fire_seat seat = {.x = x, .z = z};
    if (!like->all_floors)
        return find_top_seat(edit->map, x, z, &seat) ? ignite(edit, &seat, like) : CM_OK;
    while (next_seat(edit->map, &seat))
        if (seat_is_exposed(edit->map, &seat))
            TRY(ignite(edit, &seat, like));
    return CM_OK;
}

cm_status fire_light(edit *edit, cm_region region, const flame *like)
{
    for (store_cursor cursor = cursor_over(&edit->map->store, region); cursor_next(&cursor);)
        TRY(light_column(edit, cursor.x, cursor.z, like));
    /* Pieces may be in columns that have no layers. A flame does not disturb their listing. */
    for (pieces near = pieces_touching(edit->map, region, PANEL_PIECES); next_piece_in(&near);) {
        cm_region beside = region_overlap(line_columns(&near.found.line), region);
        for (int32_t i = 0; i < beside.width * beside.height; i++)
            TRY(light_column(edit, beside.x + i % beside.width, beside.z + i / beside.width, like));
    }
    return CM_OK;
}

cm_status fire_douse(edit *edit, cm_region region)
{
    for (const flame *at = NULL; (at = next_flame_in(edit->map, region, at));)
        TRY(edit_remove_record(edit, at));
    return CM_OK;
}

/* ---- Burning out ---- */

typedef struct dying_flame {
    const flame *flame;
    fire_seat seat;
} dying_flame;

/* Sets `*reached` if it burns away from a layer that it rested on. */
static cm_status burn_layer(edit *edit, int32_t x, int32_t z, size_t index, bool *reached)
{
    column column;
    edit_take_column(edit, x, z, &column);
    cm_layer *layer = &column.layers[index];
    const cm_material *material = material_of(edit->map, layer);
    if (!same_word(material->burns_to, BURNS_AWAY)) {
        layer_retype(layer, cm_map_find_material(edit->map, material->burns_to));
        return edit_put_column(edit, x, z, &column);
    }
    *reached = index > 0 && rests_on(layer->bottom, layer[-1].top);
    TRY(edit_report(edit, layer_effect(edit->map, x, z, layer, CM_EFFECT_DESTROYED, "fire")));
    column_remove(&column, index);
    return edit_put_column(edit, x, z, &column);
}

/* A layer takes with it the pieces that touch it, and a piece those at its own heights. */
static bool list_burnt_pieces(const cm_map *map, const fire_seat *seat, piece_keys *burnt)
{
    double margin = seat->layer < 0 ? 0 : SLACK;
    for (pieces near = pieces_touching(map, (cm_region){seat->x, seat->z, 1, 1}, PANEL_PIECES);
         next_piece_in(&near);)
        if (near.found.top > seat->low - margin && near.found.bottom < seat->high + margin &&
            piece_can_burn(map, &near.found, seat->x, seat->z) &&
            !vec_push(burnt, found_key(&near)))
            return false;
    return true;
}

static cm_status burn_piece(edit *edit, const void *cause, piece_list *list, size_t index)
{
    return turn_piece_into(edit, list->items[index].material->burns_to, cause, list, index);
}

/* What is left in the air where it was may catch, the floor beneath included. */
static cm_status drop_embers(edit *edit, const dying_flame *dying)
{
    const fire_seat *was = &dying->seat;
    for (fire_seat next = {.x = was->x, .z = was->z}; next_seat(edit->map, &next);)
        if (next.floor <= was->base && was->base <= next.ceiling && !seat_is_covered(&next) &&
            seats_are_near(was, &next))
            TRY(try_to_ignite(edit, &next, dying->flame));
    return CM_OK;
}

/* On top, what is left may catch: the layer that this one rested on, or a piece that is near. */
static cm_status burn_out(edit *edit, const dying_flame *dying)
{
    const fire_seat *seat = &dying->seat;
    bool reached = false;
    fire_seat next;
    TRY(edit_remove_record(edit, dying->flame));
    /* Another floor may have gone from its column since. */
    if (seat->layer >= 0 && find_seat_of(edit->map, dying->flame, &next) && next.layer >= 0)
        TRY(burn_layer(edit, seat->x, seat->z, (size_t)next.layer, &reached));
    if (dying->flame->all_floors)
        return drop_embers(edit, dying);
    return find_top_seat(edit->map, seat->x, seat->z, &next) &&
                   (next.layer < 0 ? seats_are_near(seat, &next) : reached)
               ? try_to_ignite(edit, &next, dying->flame)
               : CM_OK;
}

/* The pieces go first and all at once, since two columns share those on their side. */
static cm_status burn_all_out(edit *edit, const table *flames)
{
    const cm_map *map = edit->map;
    VEC(dying_flame) due = {0};
    piece_keys burnt = {0};
    dying_flame dying;
    bool ok = true;
    for (size_t i = 0; ok && (dying.flame = table_at(flames, i)); i++)
        if (dying.flame->until <= cm_map_tick(map) && is_on_map(map, dying.flame) &&
            find_seat_of(map, dying.flame, &dying.seat))
            ok = vec_push(&due, dying) &&
                 (!map_has_pieces(map) || list_burnt_pieces(map, &dying.seat, &burnt));
    cm_status status =
        ok ? change_pieces(edit, &burnt, burn_piece, "fire") : fail_memory(edit->error);
    for (size_t i = 0; status == CM_OK && i < due.count; i++)
        status = burn_out(edit, &due.items[i]);
    cm_free(due.items);
    cm_free(burnt.items);
    return status;
}

/* ---- Spreading ---- */

static cm_status spread_to(edit *edit, const flame *flame, const fire_seat *own, int32_t east,
                           int32_t south)
{
    const cm_map *map = edit->map;
    fire_seat other = {.x = own->x + east, .z = own->z + south};
    if (!flame->all_floors)
        return find_top_seat(map, other.x, other.z, &other) &&
                       (map->version_1_rules || reaches_on_top(map, own, &other))
                   ? try_to_ignite(edit, &other, flame)
                   : CM_OK;
    while (next_seat(map, &other))
        if (reaches_on_floors(map, own, &other))
            TRY(try_to_ignite(edit, &other, flame));
    return CM_OK;
}

static cm_status spread_flame(edit *edit, const flame *flame)
{
    fire_seat own;
    if (!find_seat_of(edit->map, flame, &own))
        return CM_OK;
    for (int side = 0; side < 4; side++)
        TRY(spread_to(edit, flame, &own, side_dx(side), side_dz(side)));
    for (int corner = 0; map_has_pieces(edit->map) && corner < 4; corner++)
        TRY(spread_to(edit, flame, &own, 2 * corner_dx(corner) - 1, 2 * corner_dz(corner) - 1));
    return flame->all_floors ? spread_to(edit, flame, &own, 0, 0) : CM_OK;
}

/* ---- A tick ---- */

static cm_status spread_and_burn(edit *edit, const table *flames)
{
    const flame *flame;
    for (size_t i = 0; (flame = table_at(flames, i)); i++)
        if (!flame_is_fed(edit->map, flame))
            TRY(edit_remove_record(edit, flame));
    for (size_t i = 0; (flame = table_at(flames, i)); i++)
        if (is_on_map(edit->map, flame))
            TRY(spread_flame(edit, flame));
    return burn_all_out(edit, flames);
}

/* Works from the flames as the tick found them, so that none spreads in the tick that lights it. */
cm_status fire_advance(edit *edit)
{
    table *flames = table_retain(edit->map->tables.of[RECORD_FLAME]);
    cm_status status = spread_and_burn(edit, flames);
    table_release(flames);
    return status;
}

/* ---- Settling ---- */

/* From the bottom up, so that each has left its place before another takes it. */
static cm_status lower_flames(edit *edit, int32_t x, int32_t z)
{
    fall_list falls = falls_in(edit, x, z);
    for (size_t i = 0; i < falls.count; i++) {
        flame key = {x, z, .all_floors = true, .y = face_centre(falls.items[i].layer.top)};
        const flame *burning = map_find(edit->map, RECORD_FLAME, flame_key(&key));
        stack stack = map_column(edit->map, x, z);
        if (!burning || falls.items[i].left_map || !stack.count)
            continue;
        flame lowered = *burning;
        lowered.y =
            face_centre(stack.layers[stack_nearest(stack, key.y - falls.items[i].drop)].top);
        TRY(edit_remove_record(edit, burning));
        TRY(edit_put_record(edit, RECORD_FLAME, &lowered));
    }
    return CM_OK;
}

static cm_status smother_column(edit *edit, int32_t x, int32_t z)
{
    fire_seat seat;
    for (const flame *at = NULL; (at = next_flame_in(edit->map, (cm_region){x, z, 1, 1}, at));)
        if (!find_seat_of(edit->map, at, &seat) || !seat_is_exposed(edit->map, &seat))
            TRY(edit_remove_record(edit, at));
    return CM_OK;
}

cm_status smother_flames(edit *edit)
{
    if (!edit->map->tables.of[RECORD_FLAME])
        return CM_OK;
    for (size_t i = 0; i < edit->substep.columns.count; i++) {
        const saved_column *changed = &edit->substep.columns.items[i];
        TRY(lower_flames(edit, changed->x, changed->z));
        TRY(smother_column(edit, changed->x, changed->z));
    }
    for (size_t i = 0; i < edit->tracking.pieces.count; i++) {
        cm_column home = edit->tracking.pieces.items[i].home;
        TRY(smother_column(edit, home.x, home.z));
        TRY(smother_column(edit, MAX(home.x - 1, 0), home.z));
        TRY(smother_column(edit, home.x, MAX(home.z - 1, 0)));
    }
    return CM_OK;
}
