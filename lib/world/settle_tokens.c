/* What the end of a substep does to the tokens in the columns that it changed: collisions, falls,
 * fall and crush damage. Tokens that have to move are first all taken off the map. They land from
 * the lowest up, and then the units left without a place are displaced, in label order. A unit
 * that can hover may stay in the air instead. */
#include "map/obstacles.h"
#include "world/damage.h"
#include "world/displacement.h"
#include "world/hovering.h"
#include "world/settle.h"

#include <math.h>
#include <stdlib.h>

/* ---- Collisions ---- */

/* A unit that has only been lowered into a piece is displaced instead. */
static cm_status check_pieces_clear(edit *edit, const tracked_token *tracked, const token *unit,
                                    bool lifted)
{
    double start[CM_MAX_FOOTPRINT * CM_MAX_FOOTPRINT];
    piece found;
    if (!piece_across_unit(edit->map, unit, PANEL_PIECES, &found))
        return CM_OK;
    for (int32_t i = 0; i < tracked->size * tracked->size; i++)
        start[i] = face_centre(edit->tracking.feet.items[tracked->first_foot + (size_t)i].start);
    if (!lifted && !piece_across_body(edit->map, token_extent(unit), start, unit->walker.height,
                                      PANEL_PIECES, &found))
        return CM_OK;
    return refuse_collision(edit, unit, "column %d,%d: a panel of %s would be across unit '%s'",
                            found.home.x, found.home.z, found.material->name, tracked->label);
}

static const cm_layer *solid_in_the_way(const cm_map *map, const tracked_token *tracked,
                                        stack stack, const float feet[4], double height)
{
    return tracked->was_hovering ? solid_within(map, stack, feet[0], feet[0] + height)
                                 : solid_in_body(map, stack, feet, height);
}

/* A solid may take the room that a unit had only if the unit has been carried clear of it. */
static cm_status check_collision(edit *edit, const tracked_token *tracked, const token *unit)
{
    const cm_map *map = edit->map;
    pose pose;
    bool lifted = false;
    for (int32_t i = 0; i < tracked->size * tracked->size; i++) {
        const foot *foot = &edit->tracking.feet.items[tracked->first_foot + (size_t)i];
        int32_t x = tracked->at.x + i % tracked->size, z = tracked->at.z + i / tracked->size;
        stack stack = map_column(map, x, z);
        double height = unit->walker.height;
        const cm_layer *before = solid_in_the_way(map, tracked, stack, foot->start, height),
                       *now = solid_in_the_way(map, tracked, stack, foot->now, height);
        if (before && (now || (tracked->size > 1 && !is_at_rest(map, unit, &pose))))
            return refuse_collision(edit, unit, "column %d,%d: unit '%s' would be inside %s", x, z,
                                    tracked->label, material_of(map, now ? now : before)->name);
        lifted |= before != NULL;
    }
    return map_has_pieces(map) ? check_pieces_clear(edit, tracked, unit, lifted) : CM_OK;
}

cm_status refuse_collisions(edit *edit)
{
    tracking *tracking = &edit->tracking;
    /* What has fallen already was not built. */
    if (edit->has_collapsed)
        return CM_OK;
    for (size_t i = 0; i < tracking->feet.count; i++)
        tracking->feet.items[i].level = face_centre(tracking->feet.items[i].now);
    for (size_t i = 0; i < tracking->tokens.count; i++) {
        const tracked_token *tracked = &tracking->tokens.items[i];
        const token *unit = current_token(edit->map, tracked);
        if (unit && unit->token.kind == CM_TOKEN_UNIT &&
            (tracked->was_at_rest || tracked->was_hovering))
            TRY(check_collision(edit, tracked, unit));
    }
    return CM_OK;
}

/* ---- Where a token would land, by the layers alone ---- */

typedef struct landing {
    const token *token;
    cm_position at; /* at height 0 if nothing is under its NW column */
    double start;   /* the height of its highest foot, before */
    double drop;    /* until the first of its columns stops it; 0 if it did not go down */
    double deepest; /* the longest drop of any one column; INFINITY into the void */
    double crush;   /* the longest fall onto it */
    double air;     /* the height at which it hovers instead, if no unit is there; or NAN */
    body_box box;
    bool moved; /* some surface under it is at another height */
    bool rests; /* a unit can stay there, other units apart */
    bool lost;  /* it has left the map */
} landing;

fall_list falls_in(const edit *edit, int32_t x, int32_t z)
{
    const fall *falls = edit->falls.items;
    size_t first = 0, end = edit->falls.count;
    while (first < end) {
        size_t middle = first + (end - first) / 2;
        if (column_key(falls[middle].x, falls[middle].z) < column_key(x, z))
            first = middle + 1;
        else
            end = middle;
    }
    while (end < edit->falls.count && falls[end].x == x && falls[end].z == z)
        end++;
    return end > first ? (fall_list){falls + first, end - first} : (fall_list){0};
}

static bool was_overhead(const fall *fall, const foot *foot)
{
    return face_centre(fall->layer.top) > foot->level;
}

static bool fell_from_overhead(fall_list falls, const foot *foot, const cm_layer *layer)
{
    for (size_t i = 0; i < falls.count; i++)
        if (falls.items[i].layer.reserved == layer->reserved)
            return was_overhead(&falls.items[i], foot);
    return false;
}

/* Its own layer or the first beneath, unless the substep has made one in the way; -1 for none. */
static int layer_under(stack stack, fall_list falls, const foot *foot)
{
    int index = (int)stack.count - 1;
    for (; index >= 0; index--) {
        const cm_layer *layer = &stack.layers[index];
        double top = face_centre(layer->top);
        bool is_new = layer->reserved && !(layer->reserved & TAG_ORIGIN);
        if ((top <= face_centre(foot->now) || (is_new && top <= face_centre(foot->start))) &&
            !fell_from_overhead(falls, foot, layer))
            break;
    }
    return index;
}

static double longest_fall_onto(fall_list falls, const foot *foot, const float feet[4],
                                double height)
{
    double longest = 0;
    for (size_t i = 0; i < falls.count; i++) {
        const fall *fall = &falls.items[i];
        for (int corner = 0; corner < 4 && was_overhead(fall, foot); corner++)
            if (fall->layer.bottom[corner] - fall->drop - feet[corner] < height - SLACK)
                longest = MAX(longest, fall->drop);
    }
    return longest;
}

/* Brings one foot down in column x, z, and gives the index of its layer, or -1. */
static int land_foot(const edit *edit, int32_t x, int32_t z, const foot *foot, landing *landing)
{
    stack stack = map_column(edit->map, x, z);
    fall_list falls = falls_in(edit, x, z);
    int index = stack.count ? layer_under(stack, falls, foot) : -1;
    const float *feet = index < 0 ? height_zero : stack.layers[index].top;
    if (landing->token->token.kind == CM_TOKEN_UNIT) {
        double crush = longest_fall_onto(falls, foot, feet, landing->token->walker.height);
        landing->crush = MAX(landing->crush, crush);
        while (index >= 0 && is_flooded(edit->map, stack, (size_t)index))
            feet = stack.layers[++index].top;
    }
    double start = face_centre(foot->start), y = face_centre(feet);
    if (x == landing->at.x && z == landing->at.z)
        landing->at.y = y;
    landing->start = MAX(landing->start, start);
    landing->drop = MIN(landing->drop, MAX(start - y, 0));
    bool is_void = index < 0 && edit->map->rules->floor == CM_FLOOR_VOID;
    landing->deepest = MAX(landing->deepest, is_void ? INFINITY : start - y);
    landing->box.low = MAX(landing->box.low, y);
    landing->moved |= y != start;
    landing->lost &= is_void;
    return index;
}

static landing landing_of(const edit *edit, const token *token, const foot *feet)
{
    cm_position at = token->token.at;
    bool is_unit = token->token.kind == CM_TOKEN_UNIT;
    int size = is_unit ? token->walker.size : 1, layers[CM_MAX_FOOTPRINT * CM_MAX_FOOTPRINT] = {0};
    landing landing = {
        token, at, .drop = INFINITY, .air = NAN, .box.region = token_extent(token), .lost = true};
    pose pose;
    for (int i = 0; i < size * size; i++)
        layers[i] = land_foot(edit, at.x + i % size, at.z + i / size, &feet[i], &landing);
    landing.box.high = landing.box.low + token->walker.height;
    landing.rests = is_unit && layers[0] >= 0 && landing.crush == 0 &&
                    pose_resting(edit->map, &token->walker, (cm_surface){at.x, at.z, layers[0]},
                                 &pose) == CM_REASON_VALID;
    for (int i = 0; landing.rests && i < size * size; i++)
        landing.rests = pose.layers[i] == layers[i];
    landing.rests = landing.rests && !closed_door_in(edit->map, pose.box);
    if (landing.rests)
        landing.box = pose.box;
    return landing;
}

/* ---- Staying in the air ---- */

static bool is_level_with_a_floor(const cm_map *map, const token *unit)
{
    cm_surface at = position_surface(map, unit->token.at);
    pose pose;
    return at.layer >= 0 && pose_standing(map, &unit->walker, at, &pose) == CM_REASON_VALID;
}

/* One that was hovering goes on, and one that stood takes off rather than fall far. */
static landing landing_or_air(const edit *edit, const token *token, const foot *feet,
                              bool was_hovering)
{
    landing landing = landing_of(edit, token, feet);
    if (can_hover(token) && landing.crush == 0 &&
        (was_hovering ? !is_level_with_a_floor(edit->map, token)
                      : landing.deepest > token->walker.max_drop + SLACK))
        landing.air = height_to_hover(edit->map, token, landing.start);
    if (!isnan(landing.air))
        landing.moved = landing.air != token->token.at.y;
    return landing;
}

static cm_status rise_to(edit *edit, token unit, double air)
{
    cm_effect risen = token_effect(&unit, CM_EFFECT_DISPLACED, NULL);
    bool moves = air != unit.token.at.y;
    unit.token.at.y = air;
    risen.to = unit.token.at;
    if (moves)
        TRY(edit_report(edit, risen));
    return edit_put_record(edit, RECORD_TOKEN, &unit);
}

/* Hovering units make way for one that is borne up into them, as by a flood. */
static cm_status lift_flyers(edit *edit, body_box box)
{
    for (const token *flyer;
         (flyer = unit_in_box(edit->map, box, NULL)) && is_hovering(edit->map, flyer);) {
        double air = free_air_from(edit->map, flyer, flyer->token.at.y, box.high);
        if (isnan(air))
            break;
        TRY(rise_to(edit, *flyer, air));
    }
    return CM_OK;
}

/* ---- Falling ---- */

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
    VEC(landing) falling; /* each has struck the next */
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
    if (!isnan(landing->air))
        return !landing->moved &&
               free_air_from(map, landing->token, landing->air, 0) == landing->air;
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

static cm_status remove_unsettled(token_settling *settling)
{
    edit *edit = settling->edit;
    for (size_t i = 0; i < edit->tracking.tokens.count; i++) {
        const tracked_token *tracked = &edit->tracking.tokens.items[i];
        const token *token = current_token(edit->map, tracked);
        if (!token)
            continue;
        landing landing = landing_or_air(
            edit, token, &edit->tracking.feet.items[tracked->first_foot], tracked->was_hovering);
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
    return edit_report(edit, token_effect(token, CM_EFFECT_DESTROYED, "void"));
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

/* A hovering unit that a falling one meets on its way down; or NULL. */
static const token *flyer_beneath(const cm_map *map, const landing *landing)
{
    body_box swept = landing->box;
    obstacles beneath = {.map = map, .region = swept.region, .kinds = OBSTACLE_UNIT};
    swept.high = MAX(swept.high, landing->start);
    while (next_obstacle_in(&beneath, swept))
        if (is_hovering(map, beneath.found.source))
            return beneath.found.source;
    return NULL;
}

/* Puts a token among those falling, unless it can stay in the air. */
static cm_status start_fall(token_settling *settling, const landing *landing)
{
    edit *edit = settling->edit;
    token token = *landing->token;
    token.token.at.y = landing->start;
    double air = free_air_from(edit->map, &token, landing->air, 0);
    if (!isnan(air))
        return rise_to(edit, token, air);
    if (landing->rests && landing->drop == 0)
        TRY(lift_flyers(edit, landing->box));
    return vec_push(&settling->falling, *landing) ? CM_OK : fail_memory(edit->error);
}

static cm_status knock_down(token_settling *settling, const token *flyer, double crush)
{
    foot feet[CM_MAX_FOOTPRINT * CM_MAX_FOOTPRINT];
    float level[4];
    face_fill(level, (float)flyer->token.at.y);
    for (size_t i = 0; i < COUNT_OF(feet); i++)
        feet[i] = foot_on(level);
    landing struck = landing_of(settling->edit, flyer, feet);
    struck.crush = crush;
    struck.rests = false;
    TRY(edit_remove_record(settling->edit, flyer));
    return start_fall(settling, &struck);
}

static cm_status end_fall(token_settling *settling, const landing *landing)
{
    edit *edit = settling->edit;
    token token = *landing->token;
    token.token.at.y = landing->start;
    if (landing->lost)
        return lose_to_void(edit, &token);
    cm_effect dropped = token_effect(&token, CM_EFFECT_DROPPED, NULL);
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

/* Each flyer that a unit strikes falls first, and may strike others. */
static cm_status land_token(token_settling *settling, const landing *first)
{
    TRY(start_fall(settling, first));
    while (settling->falling.count) {
        landing last = settling->falling.items[settling->falling.count - 1];
        bool strikes = last.token->token.kind == CM_TOKEN_UNIT && last.drop > 0;
        const token *flyer = strikes ? flyer_beneath(settling->edit->map, &last) : NULL;
        settling->falling.count -= !flyer;
        TRY(flyer ? knock_down(settling, flyer, last.drop) : end_fall(settling, &last));
    }
    return CM_OK;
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
    displacement move = {&unit->walker,
                         {unit->token.at.x, unit->token.at.z, displaced->y},
                         .crushed = displaced->crush > 0,
                         .team = unit->token.team};
    cm_effect effect = token_effect(unit, CM_EFFECT_DISPLACED, NULL);
    if (!find_displacement(edit->map, &move))
        return fail_memory(edit->error);
    if (!move.found)
        return kill_unit_copy(edit, unit, "no room");
    effect.to = move.to;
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
    cm_status status = remove_unsettled(&settling);
    for (size_t i = 0; status == CM_OK && i < settling.landings.count; i++)
        status = land_token(&settling, &settling.landings.items[i]);
    if (status == CM_OK)
        status = displace_units(&settling);
    cm_free(settling.landings.items);
    cm_free(settling.falling.items);
    cm_free(settling.displaced.items);
    return status;
}

cm_status drop_unit(edit *edit, const token *unit, const foot *feet)
{
    token_settling settling = {.edit = edit};
    landing landing = landing_or_air(edit, unit, feet, false);
    cm_status status = land_token(&settling, &landing);
    if (status == CM_OK)
        status = displace_units(&settling);
    cm_free(settling.falling.items);
    cm_free(settling.displaced.items);
    return status;
}
