#include "gate/exposure.h"
#include "map/token.h"

#include <math.h>
#include <stdlib.h>

static bool is_enemy(const cm_token *token, const char *team)
{
    return token->kind == CM_TOKEN_UNIT && token->team && !same_text(token->team, team);
}

bool exposure_init(exposure *exposure, const cm_map *map, const char *unit, const ruling *ruling)
{
    const cm_token *mover = unit ? cm_map_find_token(map, unit) : NULL, *token;
    *exposure = (struct exposure){.mover = {sizeof exposure->mover, .walker = &ruling->walker}};
    if (mover && !is_hidden_from(mover, ruling->team))
        exposure->mover.unit = unit; /* so that its body, where it is now, hides nothing */
    for (size_t i = 0; (token = cm_map_token(map, i)); i++) {
        cm_surface at = {token->at.x, token->at.z, position_layer(map, token->at)};
        if (is_enemy(token, mover && mover->team ? mover->team : ruling->team) &&
            !is_hidden_from(token, ruling->team) &&
            !vec_push(&exposure->enemies, (cm_subject){sizeof(cm_subject), token->label, .at = at}))
            return false;
    }
    return !exposure->enemies.count ||
           (cm_tracer_new(map, &exposure->tracer, NULL) == CM_OK &&
            cm_tracer_set_team(exposure->tracer, ruling->team, NULL) == CM_OK);
}

void exposure_free(exposure *exposure)
{
    cm_tracer_free(exposure->tracer);
    free(exposure->enemies.items);
    keymap_free(&exposure->looked);
    free(exposure->sees.items);
}

/* Finds the row of `sees` for the mover on a surface. */
static bool look_at(exposure *exposure, cm_surface at, size_t *row)
{
    uint64_t key = surface_key(at);
    *row = keymap_get(&exposure->looked, key);
    if (*row != KEYMAP_ABSENT)
        return true;
    *row = exposure->sees.count;
    exposure->mover.at = at;
    for (size_t i = 0; i < exposure->enemies.count; i++) {
        const cm_look *look;
        if (cm_tracer_look(exposure->tracer, &exposure->enemies.items[i], &exposure->mover, 0,
                           &look, NULL) != CM_OK ||
            !vec_push(&exposure->sees, look->sight != CM_SIGHT_BLOCKED))
            return false;
    }
    return keymap_put(&exposure->looked, key, *row);
}

/* The metres of a step that are seen, summed over the enemies: half of it for each end that is.
 * Each enemy's share is added to `each`, unless that is NULL. NAN when memory runs out. */
static inline double metres_seen(exposure *exposure, cm_surface from, cm_surface to,
                                 double distance, cm_exposure *each)
{
    size_t start, end;
    double total = 0;
    if (!look_at(exposure, from, &start) || !look_at(exposure, to, &end))
        return NAN;
    const bool *sees = exposure->sees.items;
    for (size_t i = 0; i < exposure->enemies.count; i++) {
        double metres = (sees[start + i] + sees[end + i]) * summable(distance / 2);
        total += metres;
        if (each)
            each[i].metres += metres;
    }
    return total;
}

double exposure_penalty(void *context, cm_surface from, const step *step)
{
    exposure *exposure = context;
    return exposure->enemies.count ? metres_seen(exposure, from, step->to, step->distance, NULL)
                                   : 0;
}

bool exposure_of_route(exposure *exposure, arena *arena, cm_proposal *proposal)
{
    const cm_route *route = &proposal->route;
    if (!exposure->enemies.count)
        return true;
    cm_exposure *each = arena_zeroed(arena, exposure->enemies.count, sizeof *each);
    if (!each)
        return false;
    for (const cm_waypoint *to = route->waypoints + 1; to < route->waypoints + route->count; to++)
        if (isnan(metres_seen(exposure, to[-1].at, to->at, to->distance, each)))
            return false;
    proposal->seen_by.items = each;
    for (size_t i = 0; i < exposure->enemies.count; i++) {
        if (each[i].metres == 0)
            continue;
        cm_exposure *kept = &each[proposal->seen_by.count++];
        *kept = (cm_exposure){exposure->enemies.items[i].unit, each[i].metres};
        if (!arena_keep_text(arena, &kept->enemy))
            return false;
    }
    return true;
}
