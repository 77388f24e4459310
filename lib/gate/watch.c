#include "gate/watch.h"
#include "map/token.h"

#include <math.h>
#include <stdlib.h>

static bool is_enemy(const cm_token *token, const char *team)
{
    return token->kind == CM_TOKEN_UNIT && token->team && !same_text(token->team, team);
}

bool watch_start(watch *watch, const cm_map *map, const char *unit, const ruling *ruling)
{
    const cm_token *mover = unit ? cm_map_find_token(map, unit) : NULL, *token;
    *watch = (struct watch){.mover = {sizeof watch->mover, .walker = &ruling->walker}};
    if (mover && !is_hidden_from(mover, ruling->team))
        watch->mover.unit = unit; /* so that its body, where it is now, hides nothing */
    for (size_t i = 0; (token = cm_map_token(map, i)); i++) {
        cm_surface at = {token->at.x, token->at.z, position_layer(map, token->at)};
        if (is_enemy(token, mover && mover->team ? mover->team : ruling->team) &&
            !is_hidden_from(token, ruling->team) &&
            !vec_push(&watch->enemies, (cm_subject){sizeof(cm_subject), token->label, .at = at}))
            return false;
    }
    return !watch->enemies.count ||
           (cm_tracer_new(map, &watch->tracer, NULL) == CM_OK &&
            cm_tracer_set_team(watch->tracer, ruling->team, NULL) == CM_OK);
}

void watch_free(watch *watch)
{
    cm_tracer_free(watch->tracer);
    free(watch->enemies.items);
    keymap_free(&watch->looked);
    free(watch->sees.items);
}

/* Finds the row of `sees` for the mover on a surface. */
static bool look_at(watch *watch, cm_surface at, size_t *row)
{
    uint64_t key = (uint64_t)column_key(at.x, at.z) << 8 | (uint32_t)at.layer;
    *row = keymap_get(&watch->looked, key);
    if (*row != KEYMAP_ABSENT)
        return true;
    *row = watch->sees.count;
    watch->mover.at = at;
    for (size_t i = 0; i < watch->enemies.count; i++) {
        const cm_look *look;
        if (cm_tracer_look(watch->tracer, &watch->enemies.items[i], &watch->mover, 0, &look,
                           NULL) != CM_OK ||
            !vec_push(&watch->sees, look->sight != CM_SIGHT_BLOCKED))
            return false;
    }
    return keymap_put(&watch->looked, key, *row);
}

/* A step, by the rows of its ends. */
typedef struct stretch {
    size_t from, to;
    double distance;
} stretch;

/* Half of a step is seen for each end that is. */
static double metres_seen(const watch *watch, stretch stretch, size_t enemy)
{
    const bool *sees = watch->sees.items + enemy;
    return (sees[stretch.from] + sees[stretch.to]) * summable(stretch.distance / 2);
}

double exposure_penalty(void *context, cm_surface from, const step *step)
{
    watch *watch = context;
    stretch stretch = {.distance = step->distance};
    double metres = 0;
    if (!watch->enemies.count)
        return 0;
    if (!look_at(watch, from, &stretch.from) || !look_at(watch, step->to, &stretch.to))
        return NAN;
    for (size_t i = 0; i < watch->enemies.count; i++)
        metres += metres_seen(watch, stretch, i);
    return metres;
}

static bool add_up(watch *watch, const cm_route *route, cm_exposure *each)
{
    for (const cm_waypoint *to = route->waypoints + 1; to < route->waypoints + route->count; to++) {
        stretch stretch = {.distance = to->distance};
        if (!look_at(watch, to[-1].at, &stretch.from) || !look_at(watch, to->at, &stretch.to))
            return false;
        for (size_t i = 0; i < watch->enemies.count; i++)
            each[i].metres += metres_seen(watch, stretch, i);
    }
    return true;
}

bool watch_route(watch *watch, arena *arena, cm_proposal *proposal)
{
    if (!watch->enemies.count)
        return true;
    cm_exposure *each = arena_zeroed(arena, watch->enemies.count, sizeof *each);
    if (!each || !add_up(watch, &proposal->route, each))
        return false;
    proposal->seen_by.items = each;
    for (size_t i = 0; i < watch->enemies.count; i++) {
        if (each[i].metres == 0)
            continue;
        cm_exposure *kept = &each[proposal->seen_by.count++];
        *kept = (cm_exposure){watch->enemies.items[i].unit, each[i].metres};
        if (!keep_text(arena, &kept->enemy))
            return false;
    }
    return true;
}
