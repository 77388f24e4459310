/* Units that have to move are first all taken off the map. They come down from the lowest up, and
 * then those left without a place look for one, in label order. */
#include "world/follow.h"
#include "map/obstacles.h"
#include "world/displace.h"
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
static cm_status check_rider(edit *edit, const rider *rider, const token *unit)
{
    const cm_map *map = edit->map;
    for (int32_t i = 0; i < rider->size * rider->size; i++) {
        const foot *foot = &edit->riders.feet.items[rider->first_foot + (size_t)i];
        int32_t x = rider->at.x + i % rider->size, z = rider->at.z + i / rider->size;
        stack stack = map_column(map, x, z);
        const cm_layer *before = solid_in_body(map, stack, foot->start, unit->walker.height),
                       *now = solid_in_body(map, stack, foot->now, unit->walker.height);
        if (before && (now || (rider->size > 1 && !is_at_rest(map, unit))))
            return refuse_collision(edit, unit, "column %d,%d: unit '%s' would be inside %s", x, z,
                                    rider->label, material_of(map, now ? now : before)->name);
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
        const rider *rider = &riders->list.items[i];
        const token *unit = rider_token(edit->map, rider);
        if (unit && unit->token.kind == CM_TOKEN_UNIT && rider->was_at_rest)
            TRY(check_rider(edit, rider, unit));
    }
    return CM_OK;
}

/* ---- Coming down ---- */

/* A unit that cannot stay where it is. */
typedef struct stray {
    token unit;
    double y;       /* of its body */
    double crush;   /* the longest fall onto it */
    double toppled; /* how far it had fallen, if it is large and lost its footing; else NAN */
} stray;

typedef struct upheaval {
    edit *edit;
    VEC(landing) landings;
    VEC(stray) strays;
} upheaval;

/* For each metre, or part. */
static int64_t harm(double metres, int32_t rate)
{
    return metres > SLACK ? (int64_t)ceil(metres - SLACK) * rate : 0;
}

static int64_t fall_harm(const cm_map *map, const token *unit, double drop)
{
    return harm(drop - unit->walker.max_drop, map->rules->fall_damage);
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

static cm_status take_up(upheaval *upheaval)
{
    edit *edit = upheaval->edit;
    for (size_t i = 0; i < edit->riders.list.count; i++) {
        const rider *rider = &edit->riders.list.items[i];
        const token *token = rider_token(edit->map, rider);
        if (!token)
            continue;
        landing landing = landing_of(edit, rider, token);
        if (!stays_put(edit->map, &landing) && !vec_push(&upheaval->landings, landing))
            return fail_memory(edit->error);
    }
    vec_sort(&upheaval->landings, compare_landings);
    for (size_t i = 0; i < upheaval->landings.count; i++)
        TRY(edit_remove_record(edit, upheaval->landings.items[i].token));
    return CM_OK;
}

static cm_status lose(edit *edit, token *token)
{
    if (token->token.kind == CM_TOKEN_UNIT)
        TRY(kill_copy(edit, token, "void"));
    cm_effect destroyed = token_effect(token, CM_EFFECT_DESTROYED);
    destroyed.detail = "void";
    return edit_report(edit, destroyed);
}

static cm_status strike_those_beneath(upheaval *upheaval, const landing *landing)
{
    obstacles beneath = {
        .map = upheaval->edit->map, .region = landing->box.region, .kinds = OBSTACLE_UNIT};
    while (next_obstacle_in(&beneath, landing->box)) {
        const token *unit = beneath.found.source;
        if (!vec_push(&upheaval->strays, (stray){*unit, unit->token.at.y, landing->drop, NAN}))
            return fail_memory(upheaval->edit->error);
    }
    return CM_OK;
}

static cm_status come_down(upheaval *upheaval, const landing *landing)
{
    edit *edit = upheaval->edit;
    token token = *landing->token;
    token.token.at.y = landing->start;
    if (landing->lost)
        return lose(edit, &token);
    cm_effect dropped = token_effect(&token, CM_EFFECT_DROPPED);
    dropped.amount = landing->drop;
    dropped.to = token.token.at = landing->at;
    if (landing->drop > 0) {
        TRY(edit_report(edit, dropped));
        if (token.token.kind == CM_TOKEN_UNIT)
            TRY(strike_those_beneath(upheaval, landing));
        TRY(hurt_copy(edit, &token, fall_harm(edit->map, &token, landing->drop), "fall"));
    }
    if (token.token.kind != CM_TOKEN_UNIT ||
        (landing->rests && (landing->drop > 0 || !unit_in_box(edit->map, landing->box, NULL))))
        return edit_put_record(edit, RECORD_TOKEN, &token);
    bool toppled = !landing->rests && landing->crush == 0 && token.walker.size > 1;
    stray stray = {token, landing->box.low, landing->crush, toppled ? landing->drop : NAN};
    return vec_push(&upheaval->strays, stray) ? CM_OK : fail_memory(edit->error);
}

/* ---- Displacement ---- */

static int compare_strays(const void *first, const void *second)
{
    const stray *a = first, *b = second;
    int order = strcmp(a->unit.token.label, b->unit.token.label);
    return order ? order : ORDER(b->crush, a->crush);
}

static cm_status displace(edit *edit, stray *stray)
{
    token *unit = &stray->unit;
    displacement place = {
        &unit->walker, {unit->token.at.x, unit->token.at.z, stray->y}, .crushed = stray->crush > 0};
    cm_effect displaced = token_effect(unit, CM_EFFECT_DISPLACED);
    if (!find_displacement(edit->map, &place))
        return fail_memory(edit->error);
    if (!place.found)
        return kill_copy(edit, unit, "no room");
    displaced.to = place.to;
    displaced.y = stray->y;
    unit->token.at = displaced.to;
    TRY(edit_report(edit, displaced));
    if (isnan(stray->toppled))
        return CM_OK;
    double whole_fall = stray->toppled + (stray->y - displaced.to.y);
    return hurt_copy(edit, unit,
                     fall_harm(edit->map, unit, whole_fall) -
                         fall_harm(edit->map, unit, stray->toppled),
                     "fall");
}

/* A unit that was struck more than once is listed as often, its worst blow first. */
static cm_status rehouse(upheaval *upheaval)
{
    edit *edit = upheaval->edit;
    vec_sort(&upheaval->strays, compare_strays);
    for (size_t i = 0; i < upheaval->strays.count; i++) {
        const cm_token *struck =
            cm_map_find_token(edit->map, upheaval->strays.items[i].unit.token.label);
        if (struck)
            TRY(edit_remove_record(edit, struck));
    }
    for (size_t i = 0; i < upheaval->strays.count; i++) {
        stray *stray = &upheaval->strays.items[i];
        if (cm_map_find_token(edit->map, stray->unit.token.label))
            continue;
        TRY(hurt_copy(edit, &stray->unit, harm(stray->crush, edit->map->rules->crush_damage),
                      "crush"));
        if (stray->unit.token.kind == CM_TOKEN_UNIT)
            TRY(displace(edit, stray));
        TRY(edit_put_record(edit, RECORD_TOKEN, &stray->unit));
    }
    return CM_OK;
}

cm_status follow_layers(edit *edit)
{
    upheaval upheaval = {.edit = edit};
    cm_status status = take_up(&upheaval);
    for (size_t i = 0; status == CM_OK && i < upheaval.landings.count; i++)
        status = come_down(&upheaval, &upheaval.landings.items[i]);
    if (status == CM_OK)
        status = rehouse(&upheaval);
    free(upheaval.landings.items);
    free(upheaval.strays.items);
    return status;
}
