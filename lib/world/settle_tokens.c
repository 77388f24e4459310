/* Units that have to move are first all taken off the map. They come down from the lowest up, and
 * then those left without a place look for one, in label order. */
#include "world/settle_tokens.h"
#include "map/obstacles.h"
#include "world/displacement.h"
#include "world/landing.h"
#include "world/units.h"

#include <math.h>
#include <stdlib.h>

/* ---- Collisions ---- */

static bool is_at_rest(const cm_map *map, const token *unit)
{
    cm_position at = unit->token.at;
    int layer = position_layer(map, at);
    pose pose;
    return layer >= 0 && pose_resting(map, &unit->walker, (cm_surface){at.x, at.z, layer}, &pose) ==
                             CM_REASON_VALID;
}

/* A solid may take the room that a unit had only if the unit has been carried clear of it. */
static cm_status check_collision(edit *edit, const tracked_token *tracked, const token *unit)
{
    const cm_map *map = edit->map;
    for (int32_t i = 0; i < tracked->size * tracked->size; i++) {
        const foot *foot = &edit->riders.feet.items[tracked->first_foot + (size_t)i];
        int32_t x = tracked->at.x + i % tracked->size, z = tracked->at.z + i / tracked->size;
        stack stack = map_column(map, x, z);
        const cm_layer *before = solid_in_body(map, stack, foot->start, unit->walker.height),
                       *now = solid_in_body(map, stack, foot->now, unit->walker.height);
        if (before && (now || (tracked->size > 1 && !is_at_rest(map, unit))))
            return refuse_collision(edit, unit, "column %d,%d: unit '%s' would be inside %s", x, z,
                                    tracked->label, material_of(map, now ? now : before)->name);
    }
    return CM_OK;
}

cm_status refuse_collisions(edit *edit)
{
    riders *riders = &edit->riders;
    /* What has fallen already was not built. */
    if (edit->falls.count)
        return CM_OK;
    for (size_t i = 0; i < riders->feet.count; i++)
        riders->feet.items[i].level = face_centre(riders->feet.items[i].now);
    for (size_t i = 0; i < riders->list.count; i++) {
        const tracked_token *tracked = &riders->list.items[i];
        const token *unit = current_token(edit->map, tracked);
        if (unit && unit->token.kind == CM_TOKEN_UNIT && tracked->was_at_rest)
            TRY(check_collision(edit, tracked, unit));
    }
    return CM_OK;
}

/* ---- Coming down ---- */

/* A unit that cannot stay where it is. */
typedef struct displaced_unit {
    token unit;
    double y;       /* of its body */
    double crush;   /* the longest fall onto it */
    double toppled; /* how far it had fallen, if it is large and lost its footing; else NAN */
} displaced_unit;

typedef struct token_settling {
    edit *edit;
    VEC(landing) landings;
    VEC(displaced_unit) displaced;
} token_settling;

/* For each metre, or part. */
static int64_t damage_for_metres(double metres, int32_t rate)
{
    return metres > SLACK ? (int64_t)ceil(metres - SLACK) * rate : 0;
}

static int64_t fall_damage_of(const cm_map *map, const token *unit, double drop)
{
    return damage_for_metres(drop - unit->walker.max_drop, map->rules->fall_damage);
}

static bool stays_put(const cm_map *map, const landing *landing)
{
    const cm_token *token = &landing->token->token;
    return !landing->moved && !landing->lost && landing->at.y == token->at.y &&
           (token->kind != CM_TOKEN_UNIT ||
            (landing->rests && !unit_in_box(map, landing->box, token->label)));
}

static int compare_landings(const void *first, const void *second)
{
    const landing *a = first, *b = second;
    if (a->moved != b->moved)
        return ORDER(a->moved, b->moved);
    return a->start != b->start ? ORDER(a->start, b->start)
                                : strcmp(a->token->token.label, b->token->token.label);
}

static cm_status lift_tokens(token_settling *settling)
{
    edit *edit = settling->edit;
    for (size_t i = 0; i < edit->riders.list.count; i++) {
        const tracked_token *tracked = &edit->riders.list.items[i];
        const token *token = current_token(edit->map, tracked);
        if (!token)
            continue;
        landing landing = landing_of(edit, tracked, token);
        if (!stays_put(edit->map, &landing) && !vec_push(&settling->landings, landing))
            return fail_memory(edit->error);
    }
    vec_sort(&settling->landings, compare_landings);
    for (size_t i = 0; i < settling->landings.count; i++)
        TRY(edit_remove_record(edit, settling->landings.items[i].token));
    return CM_OK;
}

static cm_status lose_to_void(edit *edit, token *token)
{
    if (token->token.kind == CM_TOKEN_UNIT)
        TRY(kill_unit_copy(edit, token, "void"));
    cm_effect destroyed = token_effect(token, CM_EFFECT_DESTROYED);
    destroyed.detail = "void";
    return edit_report(edit, destroyed);
}

static cm_status crush_units_beneath(token_settling *settling, const landing *landing)
{
    obstacles beneath = {
        .map = settling->edit->map, .region = landing->box.region, .kinds = OBSTACLE_UNIT};
    while (next_obstacle_in(&beneath, landing->box)) {
        const token *unit = beneath.found.source;
        if (!vec_push(&settling->displaced,
                      (displaced_unit){*unit, unit->token.at.y, landing->drop, NAN}))
            return fail_memory(settling->edit->error);
    }
    return CM_OK;
}

static cm_status land_token(token_settling *settling, const landing *landing)
{
    edit *edit = settling->edit;
    token token = *landing->token;
    token.token.at.y = landing->start;
    if (landing->lost)
        return lose_to_void(edit, &token);
    cm_effect dropped = token_effect(&token, CM_EFFECT_DROPPED);
    dropped.amount = landing->drop;
    dropped.to = token.token.at = landing->at;
    if (landing->drop > 0) {
        TRY(edit_report(edit, dropped));
        if (token.token.kind == CM_TOKEN_UNIT)
            TRY(crush_units_beneath(settling, landing));
        TRY(damage_unit_copy(edit, &token, fall_damage_of(edit->map, &token, landing->drop),
                             "fall"));
    }
    if (token.token.kind != CM_TOKEN_UNIT ||
        (landing->rests && (landing->drop > 0 || !unit_in_box(edit->map, landing->box, NULL))))
        return edit_put_record(edit, RECORD_TOKEN, &token);
    bool toppled = !landing->rests && landing->crush == 0 && token.walker.size > 1;
    displaced_unit displaced = {token, landing->box.low, landing->crush,
                                toppled ? landing->drop : NAN};
    return vec_push(&settling->displaced, displaced) ? CM_OK : fail_memory(edit->error);
}

/* ---- Displacement ---- */

static int compare_displaced(const void *first, const void *second)
{
    const displaced_unit *a = first, *b = second;
    int order = strcmp(a->unit.token.label, b->unit.token.label);
    return order ? order : ORDER(b->crush, a->crush);
}

static cm_status displace(edit *edit, displaced_unit *displaced)
{
    token *unit = &displaced->unit;
    displacement place = {&unit->walker,
                          {unit->token.at.x, unit->token.at.z, displaced->y},
                          .crushed = displaced->crush > 0};
    cm_effect effect = token_effect(unit, CM_EFFECT_DISPLACED);
    if (!find_displacement(edit->map, &place))
        return fail_memory(edit->error);
    if (!place.found)
        return kill_unit_copy(edit, unit, "no room");
    effect.to = place.to;
    effect.y = displaced->y;
    unit->token.at = effect.to;
    TRY(edit_report(edit, effect));
    if (isnan(displaced->toppled))
        return CM_OK;
    double whole_fall = displaced->toppled + (displaced->y - effect.to.y);
    return damage_unit_copy(edit, unit,
                            fall_damage_of(edit->map, unit, whole_fall) -
                                fall_damage_of(edit->map, unit, displaced->toppled),
                            "fall");
}

/* A unit that was struck more than once is listed as often, its worst blow first. */
static cm_status displace_units(token_settling *settling)
{
    edit *edit = settling->edit;
    vec_sort(&settling->displaced, compare_displaced);
    for (size_t i = 0; i < settling->displaced.count; i++) {
        const cm_token *struck =
            cm_map_find_token(edit->map, settling->displaced.items[i].unit.token.label);
        if (struck)
            TRY(edit_remove_record(edit, struck));
    }
    for (size_t i = 0; i < settling->displaced.count; i++) {
        displaced_unit *displaced = &settling->displaced.items[i];
        if (cm_map_find_token(edit->map, displaced->unit.token.label))
            continue;
        TRY(damage_unit_copy(edit, &displaced->unit,
                             damage_for_metres(displaced->crush, edit->map->rules->crush_damage),
                             "crush"));
        if (displaced->unit.token.kind == CM_TOKEN_UNIT)
            TRY(displace(edit, displaced));
        TRY(edit_put_record(edit, RECORD_TOKEN, &displaced->unit));
    }
    return CM_OK;
}

cm_status settle_tokens(edit *edit)
{
    token_settling settling = {.edit = edit};
    cm_status status = lift_tokens(&settling);
    for (size_t i = 0; status == CM_OK && i < settling.landings.count; i++)
        status = land_token(&settling, &settling.landings.items[i]);
    if (status == CM_OK)
        status = displace_units(&settling);
    free(settling.landings.items);
    free(settling.displaced.items);
    return status;
}
