#include "world/fire.h"
#include "base/hash.h"
#include "base/words.h"
#include "map/catalog.h"
#include "map/clock.h"
#include "map/fuel.h"
#include "map/piece_crossing.h"
#include "world/piece_damage.h"

#include <math.h>
#include <stdlib.h>

#define SPREAD_HEIGHT 4.0 /* metres up or down */
#define FLAME_HEIGHT 0.5  /* metres; fire passes under what starts higher above its base */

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
    const cm_map *map = edit->map;
    const cm_material *fuel = fuel_in(map, x, z);
    piece lit;
    if (!fuel || cm_map_is_burning(map, x, z))
        return CM_OK;
    int64_t until = MIN(cm_map_tick(map) + source->duration, (int64_t)MAX_TICK);
    TRY(edit_put_record(
        edit, RECORD_FLAME,
        &(flame){x, z, fuel->name, until, source->duration, .chance = source->chance}));
    const cm_layer *top = layer_to_burn(map, x, z);
    if (top)
        return edit_report(edit, layer_effect(map, x, z, top, CM_EFFECT_IGNITED, NULL));
    (void)find_piece_to_burn(map, x, z, &lit);
    cm_effect effect = piece_effect(map, &lit, CM_EFFECT_IGNITED, NULL);
    effect.region = (cm_region){x, z, 1, 1};
    return edit_report(edit, effect);
}

static cm_status try_to_ignite(edit *edit, int32_t x, int32_t z, const flame *source)
{
    return map_contains(edit->map, x, z) && roll(edit->map, x, z) < source->chance
               ? ignite(edit, x, z, source)
               : CM_OK;
}

cm_status fire_light(edit *edit, cm_region region, int32_t duration, double chance)
{
    flame source = {.duration = duration, .chance = chance};
    for (store_cursor cursor = cursor_over(&edit->map->store, region); cursor_next(&cursor);)
        TRY(ignite(edit, cursor.x, cursor.z, &source));
    /* Pieces may be in columns that have no layers. A flame does not disturb their listing. */
    for (pieces near = pieces_touching(edit->map, region, PANEL_PIECES); next_piece_in(&near);) {
        cm_region beside = region_overlap(line_columns(&near.found.line), region);
        for (int32_t i = 0; i < beside.width * beside.height; i++)
            TRY(ignite(edit, beside.x + i % beside.width, beside.z + i / beside.width, &source));
    }
    return CM_OK;
}

cm_status fire_douse(edit *edit, cm_region region)
{
    for (const flame *at = NULL; (at = next_column_record(edit->map, RECORD_FLAME, region, at));)
        TRY(edit_remove_record(edit, at));
    return CM_OK;
}

/* ---- Burning out ---- */

/* Sets `*reached` if it burns away from a layer that it rested on. */
static cm_status burn_layer(edit *edit, const flame *flame, bool *reached)
{
    column column;
    edit_take_column(edit, flame->x, flame->z, &column);
    size_t top = column.count - 1;
    const cm_material *material = material_of(edit->map, &column.layers[top]);
    if (!same_word(material->burns_to, BURNS_AWAY)) {
        layer_retype(&column.layers[top], cm_map_find_material(edit->map, material->burns_to));
        return edit_put_column(edit, flame->x, flame->z, &column);
    }
    *reached = top > 0 && rests_on(column.layers[top].bottom, column.layers[top - 1].top);
    TRY(edit_report(edit, layer_effect(edit->map, flame->x, flame->z, &column.layers[top],
                                       CM_EFFECT_DESTROYED, "fire")));
    column_remove(&column, top);
    return edit_put_column(edit, flame->x, flame->z, &column);
}

/* What burns in a column, by its heights. */
typedef struct fire_seat {
    int32_t x, z;
    double low, high;
    double base; /* where the flames start: a layer's top, or a piece's foot */
} fire_seat;

/* False if nothing can burn there. */
static bool find_fire_seat(const cm_map *map, int32_t x, int32_t z, fire_seat *seat)
{
    const cm_layer *top = layer_to_burn(map, x, z);
    piece found;
    if (top)
        *seat = (fire_seat){x, z, face_lowest(top->bottom), face_highest(top->top),
                            face_centre(top->top)};
    else if (map_has_pieces(map) && find_piece_to_burn(map, x, z, &found))
        *seat = (fire_seat){x, z, found.bottom, found.top, found.bottom};
    else
        return false;
    return true;
}

static bool seats_are_near(const fire_seat *a, const fire_seat *b)
{
    return a->low <= b->high + SPREAD_HEIGHT + SLACK && b->low <= a->high + SPREAD_HEIGHT + SLACK;
}

/* A layer takes with it the pieces that touch it, and a piece those at its own heights. */
static bool list_burnt_pieces(const cm_map *map, const fire_seat *seat, piece_keys *burnt)
{
    double margin = layer_to_burn(map, seat->x, seat->z) ? SLACK : 0;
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

/* What is left may catch: the layer that this one rested on, or a piece that is near. */
static cm_status burn_out(edit *edit, const fire_seat *seat)
{
    const cm_map *map = edit->map;
    const flame *flame = flame_at(map, seat->x, seat->z);
    bool reached = false;
    fire_seat next;
    TRY(edit_remove_record(edit, flame));
    if (layer_to_burn(map, seat->x, seat->z))
        TRY(burn_layer(edit, flame, &reached));
    if (!layer_to_burn(map, seat->x, seat->z))
        reached = find_fire_seat(map, seat->x, seat->z, &next) && seats_are_near(seat, &next);
    return reached ? try_to_ignite(edit, seat->x, seat->z, flame) : CM_OK;
}

/* The pieces go first and all at once, since two columns share those on their side. */
static cm_status burn_all_out(edit *edit, const table *flames)
{
    const cm_map *map = edit->map;
    VEC(fire_seat) due = {0};
    piece_keys burnt = {0};
    const flame *flame;
    fire_seat seat;
    bool ok = true;
    for (size_t i = 0; ok && (flame = table_at(flames, i)); i++)
        if (flame->until <= cm_map_tick(map) && flame_at(map, flame->x, flame->z) == flame &&
            find_fire_seat(map, flame->x, flame->z, &seat))
            ok = vec_push(&due, seat) &&
                 (!map_has_pieces(map) || list_burnt_pieces(map, &seat, &burnt));
    cm_status status =
        ok ? change_pieces(edit, &burnt, burn_piece, "fire") : fail_memory(edit->error);
    for (size_t i = 0; status == CM_OK && i < due.count; i++)
        status = burn_out(edit, &due.items[i]);
    free(due.items);
    free(burnt.items);
    return status;
}

/* ---- Spreading ---- */

/* Whether a closed door, or a piece that is not porous and cannot burn, is between two seats. */
static bool is_firebreak_between(const cm_map *map, const fire_seat *a, const fire_seat *b)
{
    cm_surface from = {a->x, a->z, 0}, to = {b->x, b->z, 0};
    clipped_line way = step_line(from, to);
    cm_region both = step_columns(from, to);
    double y = MAX(a->base, b->base) + SLACK;
    for (pieces near = pieces_kept_in(map, both, SOLID_PIECES); next_piece(&near);) {
        const piece *found = &near.found;
        if ((found->door || !(found->material->burns_to || found->material->porous)) &&
            found->bottom <= y + FLAME_HEIGHT && found->top > y && lines_touch(&found->line, &way))
            return true;
    }
    return false;
}

static cm_status spread_to(edit *edit, const flame *flame, const fire_seat *own, int32_t x,
                           int32_t z)
{
    const cm_map *map = edit->map;
    fire_seat other;
    bool reaches =
        map->version_1_rules || (find_fire_seat(map, x, z, &other) && seats_are_near(own, &other) &&
                                 !(map_has_pieces(map) && is_firebreak_between(map, own, &other)));
    return reaches ? try_to_ignite(edit, x, z, flame) : CM_OK;
}

static bool has_fuel_at_corner(const cm_map *map, int32_t x, int32_t z, fixed_point corner)
{
    for (pieces near = pieces_touching(map, (cm_region){x, z, 1, 1}, PANEL_PIECES);
         next_piece_in(&near);)
        if (line_meets_box(&near.found.line, (fixed_box){corner, corner}) &&
            piece_can_burn(map, &near.found, x, z))
            return true;
    return false;
}

/* To the four sides, and through a corner where pieces meet. */
static cm_status spread_flame(edit *edit, const flame *flame)
{
    const cm_map *map = edit->map;
    fire_seat own;
    if (!find_fire_seat(map, flame->x, flame->z, &own))
        return CM_OK;
    for (int side = 0; side < 4; side++)
        TRY(spread_to(edit, flame, &own, flame->x + side_dx(side), flame->z + side_dz(side)));
    for (int corner = 0; map_has_pieces(map) && corner < 4; corner++) {
        int32_t x = flame->x + 2 * corner_dx(corner) - 1, z = flame->z + 2 * corner_dz(corner) - 1;
        fixed_point point = {MAX(x, flame->x) * CM_LINE_GRID, MAX(z, flame->z) * CM_LINE_GRID};
        if (has_fuel_at_corner(map, flame->x, flame->z, point) &&
            has_fuel_at_corner(map, x, z, point))
            TRY(spread_to(edit, flame, &own, x, z));
    }
    return CM_OK;
}

/* ---- A tick ---- */

static cm_status spread_and_burn(edit *edit, const table *flames)
{
    const flame *flame;
    for (size_t i = 0; (flame = table_at(flames, i)); i++)
        if (!flame_is_fed(edit->map, flame))
            TRY(edit_remove_record(edit, flame));
    for (size_t i = 0; (flame = table_at(flames, i)); i++)
        if (flame_at(edit->map, flame->x, flame->z) == flame)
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

static cm_status smother_flame(edit *edit, int32_t x, int32_t z)
{
    const flame *flame = flame_at(edit->map, x, z);
    return flame && !flame_is_fed(edit->map, flame) ? edit_remove_record(edit, flame) : CM_OK;
}

cm_status smother_flames(edit *edit)
{
    if (!edit->map->tables.of[RECORD_FLAME])
        return CM_OK;
    for (size_t i = 0; i < edit->substep.columns.count; i++)
        TRY(smother_flame(edit, edit->substep.columns.items[i].x,
                          edit->substep.columns.items[i].z));
    for (size_t i = 0; i < edit->tracking.pieces.count; i++) {
        cm_column home = edit->tracking.pieces.items[i].home;
        TRY(smother_flame(edit, home.x, home.z));
        TRY(smother_flame(edit, MAX(home.x - 1, 0), home.z));
        TRY(smother_flame(edit, home.x, MAX(home.z - 1, 0)));
    }
    return CM_OK;
}
