#include "gate/exposure.h"
#include "sight/look.h"
#include "sight/viewpoints.h"

#include <math.h>

static bool add_enemy(exposure *exposure, const cm_map *map, const char *team, const char *label)
{
    if (!exposure->tracer && (cm_tracer_new(map, &exposure->tracer, NULL) != CM_OK ||
                              cm_tracer_set_team(exposure->tracer, team, NULL) != CM_OK))
        return false;
    figure *figure = arena_zeroed(&exposure->arena, 1, sizeof *figure);
    placed_subject placed;
    return figure &&
           place_where_it_is(exposure->tracer, label, NULL, "an enemy", &placed, NULL) == CM_OK &&
           stand_figure(map, &placed, placed.subject.at, &exposure->arena, figure) &&
           vec_push(&exposure->enemies, (watching_enemy){.group = group_of(figure, 1)});
}

bool exposure_init(exposure *exposure, const cm_map *map, const char *unit, const ruling *ruling)
{
    const cm_token *mover = unit ? cm_map_find_token(map, unit) : NULL, *token;
    *exposure = (struct exposure){.mover = {sizeof exposure->mover, .walker = &ruling->walker}};
    if (mover && !is_hidden_from(mover, ruling->team))
        exposure->mover.unit = unit; /* so that its body, where it is now, hides nothing */
    for (size_t i = 0; (token = cm_map_token(map, i)); i++)
        if (is_enemy(token, mover && mover->team ? mover->team : ruling->team) &&
            !is_hidden_from(token, ruling->team) &&
            !add_enemy(exposure, map, ruling->team, token->label))
            return false;
    return true;
}

void exposure_free(exposure *exposure)
{
    cm_tracer_free(exposure->tracer);
    cm_free(exposure->enemies.items);
    keymap_free(&exposure->looked);
    cm_free(exposure->sees.items);
    cm_free(exposure->seen_by.items);
    shaft_free(&exposure->shaft);
    arena_free(&exposure->arena);
}

/* ---- Looking ---- */

/* Adds the surfaces of its square, at about its height, where the mover may be asked about next.
 * Together their looks cost little more than a few would alone. */
static bool add_neighbours(const exposure *exposure, const placed_subject *mover,
                           viewpoints *viewpoints)
{
    const cm_map *map = exposure->tracer->map;
    cm_surface own = mover->subject.at;
    double y = surface_position(map, own).y;
    pose pose;
    for (int i = 0; i < GROUP_SIDE * GROUP_SIDE; i++)
        for (cm_surface at = {own.x - own.x % GROUP_SIDE + i % GROUP_SIDE,
                              own.z - own.z % GROUP_SIDE + i / GROUP_SIDE, 0};
             cm_map_layer(map, at); at.layer++)
            if (fabs(surface_position(map, at).y - y) < 2 * GROUP_STEP &&
                keymap_get(&exposure->looked, surface_key(at)) == KEYMAP_ABSENT &&
                pose_standing(map, &mover->walker, at, &pose) == CM_REASON_VALID &&
                !viewpoints_add(viewpoints, map, at))
                return false;
    return true;
}

static bool add_rows(exposure *exposure, const figure_group *group)
{
    size_t first = exposure->seen_by.count, enemies = exposure->enemies.count;
    if (!vec_reserve(&exposure->sees, group->count * enemies))
        return false;
    exposure->sees.count += group->count * enemies;
    for (size_t i = 0; i < group->count; i++)
        if (!keymap_put(&exposure->looked, surface_key(group->figures[i].at), first + i) ||
            !vec_push(&exposure->seen_by, 0))
            return false;
    for (size_t number = 0; number < enemies; number++) {
        watching_enemy *enemy = &exposure->enemies.items[number];
        if (!aim_shaft(exposure->tracer, &exposure->shaft, &enemy->group, group, &enemy->blocker))
            return false;
        for (size_t i = 0; i < group->count; i++) {
            cm_grades look;
            if (!look_through(exposure->tracer, &exposure->shaft, enemy->group.figures,
                              &group->figures[i], NULL, &look))
                return false;
            bool sees = look.sight != CM_SIGHT_BLOCKED;
            exposure->sees.items[(first + i) * enemies + number] = sees;
            exposure->seen_by.items[first + i] += sees;
        }
    }
    return true;
}

/* Finds the row for the mover on a surface. */
static bool look_at(exposure *exposure, cm_surface at, bool searching, size_t *row)
{
    *row = keymap_get(&exposure->looked, surface_key(at));
    if (*row != KEYMAP_ABSENT)
        return true;
    const cm_map *map = exposure->tracer->map;
    placed_subject mover;
    viewpoints viewpoints = {0};
    exposure->mover.at = at;
    bool fine =
        place_subject(exposure->tracer, &exposure->mover, "the mover", &mover, NULL) == CM_OK &&
        viewpoints_add(&viewpoints, map, at) &&
        (!FAST_PATH(FAST_SHAFTS) || !searching || add_neighbours(exposure, &mover, &viewpoints)) &&
        viewpoints_arrange(&viewpoints, map, &mover, false);
    for (size_t i = 0; fine && i < viewpoints.groups.count; i++)
        fine = add_rows(exposure, &viewpoints.groups.items[i].places);
    viewpoints_free(&viewpoints);
    *row = keymap_get(&exposure->looked, surface_key(at));
    return fine;
}

/* ---- Metres seen ---- */

/* The metres of a step that are seen, summed over the enemies: half of it for each end that is.
 * Each enemy's share is added to `each`, unless that is NULL. NAN when memory runs out. */
static double metres_seen(exposure *exposure, cm_surface from, cm_surface to, double distance,
                          cm_exposure *each)
{
    size_t start, end, enemies = exposure->enemies.count;
    double half = summable(distance / 2);
    if (!look_at(exposure, from, !each, &start) || !look_at(exposure, to, !each, &end))
        return NAN;
    const bool *sees = exposure->sees.items;
    for (size_t i = 0; each && i < enemies; i++)
        each[i].metres += (sees[start * enemies + i] + sees[end * enemies + i]) * half;
    return (double)(exposure->seen_by.items[start] + exposure->seen_by.items[end]) * half;
}

double exposure_penalty(void *context, cm_surface from, const step *step)
{
    exposure *exposure = context;
    return exposure->enemies.count ? metres_seen(exposure, from, step->to, step->distance, NULL)
                                   : 0;
}

/* As the search measured it, before the alternating metric rounded the route. */
static double length_of_step(const exposure *exposure, const cm_waypoint *to)
{
    const cm_walker *walker = exposure->mover.walker;
    const cm_map *map = exposure->tracer->map;
    cm_surface from = to[-1].at;
    if (walker->metric != CM_METRIC_ALTERNATING)
        return to->distance;
    if (to->link)
        return sqrt(
            squared_distance(map, surface_position(map, from), surface_position(map, to->at)));
    return fly_length(walker, map->rules->cell, to->at.x - from.x, to->at.z - from.z,
                      to->mode == CM_MODE_FLY ? fly_rise(map, from, to->at) : 0);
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
        if (isnan(metres_seen(exposure, to[-1].at, to->at, length_of_step(exposure, to), each)))
            return false;
    proposal->seen_by.items = each;
    for (size_t i = 0; i < exposure->enemies.count; i++) {
        if (each[i].metres == 0)
            continue;
        cm_exposure *kept = &each[proposal->seen_by.count++];
        *kept = (cm_exposure){exposure->enemies.items[i].group.figures->unit, each[i].metres};
        if (!arena_keep_text(arena, &kept->enemy))
            return false;
    }
    return true;
}

/* ---- Sightings ---- */

bool sightings_of_route(exposure *exposure, arena *arena, const cm_route *route,
                        cm_sightings *sightings)
{
    size_t enemies = exposure->enemies.count, row;
    if (!enemies)
        return true;
    cm_sighting *list = arena_zeroed(arena, enemies, sizeof *list);
    bool *has_seen = arena_zeroed(&exposure->arena, enemies, sizeof *has_seen);
    if (!list || !has_seen)
        return false;
    *sightings = (cm_sightings){list, 0};
    for (size_t waypoint = 0; waypoint < route->count && sightings->count < enemies; waypoint++) {
        if (!look_at(exposure, route->waypoints[waypoint].at, false, &row))
            return false;
        for (size_t i = 0; i < enemies; i++) {
            if (has_seen[i] || !exposure->sees.items[row * enemies + i])
                continue;
            cm_sighting *first = &list[sightings->count++];
            has_seen[i] = true;
            *first = (cm_sighting){exposure->enemies.items[i].group.figures->unit, waypoint};
            if (!arena_keep_text(arena, &first->enemy))
                return false;
        }
    }
    return true;
}
