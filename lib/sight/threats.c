/* Threats: the looks both ways between each enemy and a unit at each of many places. Every body is
 * placed once, and each group of places shares a shaft with an enemy. Where the unit would lean is
 * mostly another of its places, so each look from there is made only once. */
#include "sight/look.h"
#include "sight/viewpoints.h"

enum {
    MOST_EYES = 5 /* of one who peeks */
};

/* What the caller is given. */
typedef struct threat_table {
    cm_threats threats;
    arena arena;
} threat_table;

typedef struct viewpoint_findings {
    cm_grades outgoing, incoming; /* with the enemy in hand; the unit does not lean */
    unsigned asked, free; /* a bit for each side: can_lean was asked; it can, whatever the target */
} viewpoint_findings;

typedef struct threat_query {
    cm_tracer *tracer;
    bool peek;
    placed_subject unit;
    viewpoints viewpoints;
    viewpoint_findings *findings; /* by viewpoint */
    size_t *numbers;              /* of the viewpoint on each place */
    shaft shaft;
    arena scratch;
} threat_query;

void cm_threat_options_init(cm_threat_options *options, size_t size)
{
    options_init(options, size, &(cm_threat_options){0}, sizeof(cm_threat_options));
}

/* ---- One enemy ---- */

/* The enemy where it stands, and then wherever it can lean. */
static bool stand_enemy(threat_query *query, placed_subject *placed, figure figures[MOST_EYES],
                        size_t *count)
{
    const cm_map *map = query->tracer->map;
    cm_surface leans[4];
    *count = 1;
    if (!stand_figure(map, placed, placed->subject.at, &query->scratch, figures))
        return false;
    if (!query->peek)
        return true;
    find_leans(map, &placed->walker, figures->at, leans);
    for (int side = 0; side < 4; side++) {
        bool can = false;
        if (leans[side].layer >= 0 &&
            (!stand_figure(map, placed, leans[side], &query->scratch, &figures[*count]) ||
             !can_lean(query->tracer, figures, &figures[*count], query->unit.subject.unit, &can)))
            return false;
        *count += can;
    }
    return true;
}

static bool look_outgoing(threat_query *query, const figure_group *group, const figure_group *enemy,
                          int32_t *blocker)
{
    viewpoint_findings *found = query->findings + (group->figures - query->viewpoints.figures);
    if (!aim_shaft(query->tracer, &query->shaft, group, enemy, blocker))
        return false;
    for (size_t i = 0; i < group->count; i++)
        if (!look_through(query->tracer, &query->shaft, &group->figures[i], enemy->figures, NULL,
                          &found[i].outgoing))
            return false;
    return true;
}

/* The best look of an enemy's eyes. Looks that tie have the same grades, so the eye that was best
 * for the last place, `*best_eye`, can go first. */
static bool peek_incoming(threat_query *query, const figure_group *enemy, const figure *target,
                          size_t *best_eye, cm_grades *best)
{
    const cm_grades *to_beat = NULL;
    size_t eyes = query->shaft.blocked ? 1 : enemy->count;
    for (size_t left = eyes, eye = *best_eye; left--; eye = eye + 1 < eyes ? eye + 1 : 0) {
        const figure *viewer = &enemy->figures[eye];
        cm_grades look;
        if (eye && leans_into(viewer, target))
            continue;
        if (!look_through(query->tracer, &query->shaft, viewer, target, to_beat, &look))
            return false;
        if (!to_beat || is_better_look(&look, to_beat)) {
            *best = look;
            *best_eye = eye;
        }
        to_beat = best;
        if (is_unobstructed(best))
            break;
    }
    return true;
}

static bool look_incoming(threat_query *query, const figure_group *enemy, const figure_group *group,
                          int32_t *blocker)
{
    viewpoint_findings *found = query->findings + (group->figures - query->viewpoints.figures);
    if (!aim_shaft(query->tracer, &query->shaft, enemy, group, blocker))
        return false;
    for (size_t i = 0, best_eye = 0; i < group->count; i++)
        if (!peek_incoming(query, enemy, &group->figures[i], &best_eye, &found[i].incoming))
            return false;
    return true;
}

/* Leaving the target out only clears the way, so most answers hold for every enemy. */
static bool can_lean_from(threat_query *query, size_t number, int side, const figure *enemy,
                          bool *can)
{
    viewpoint_findings *found = &query->findings[number];
    const figure *viewer = &query->viewpoints.figures[number];
    const figure *leaning =
        &query->viewpoints.figures[query->viewpoints.list.items[number].beside[side]];
    if (!(found->asked >> side & 1)) {
        if (!can_lean(query->tracer, viewer, leaning, NULL, can))
            return false;
        found->asked |= 1U << side;
        found->free |= (unsigned)*can << side;
    }
    *can = found->free >> side & 1;
    return *can || can_lean(query->tracer, viewer, leaning, enemy->unit, can);
}

static bool peek_outgoing(threat_query *query, size_t number, const figure *enemy, cm_grades *best)
{
    for (int side = 0; side < 4 && !is_unobstructed(best); side++) {
        size_t beside = query->viewpoints.list.items[number].beside[side];
        bool can;
        if (beside == NO_VIEWPOINT || !is_better_look(&query->findings[beside].outgoing, best) ||
            leans_into(&query->viewpoints.figures[beside], enemy))
            continue;
        if (!can_lean_from(query, number, side, enemy, &can))
            return false;
        if (can)
            *best = query->findings[beside].outgoing;
    }
    return true;
}

/* Fills in the enemy's threat to each place, in every `stride`th of `threats`. */
static bool grade_threats(threat_query *query, placed_subject *placed, size_t places,
                          cm_threat *threats, size_t stride)
{
    const viewpoints *viewpoints = &query->viewpoints;
    figure figures[MOST_EYES];
    size_t eyes;
    int32_t blocker = 0;
    if (!stand_enemy(query, placed, figures, &eyes))
        return false;
    figure_group standing = group_of(figures, 1), peeking = group_of(figures, eyes);
    for (size_t i = 0; i < viewpoints->groups.count; i++) {
        const viewpoint_group *group = &viewpoints->groups.items[i];
        if (!look_outgoing(query, &group->all, &standing, &blocker) ||
            (group->places.count && !look_incoming(query, &peeking, &group->places, &blocker)))
            return false;
    }
    for (size_t i = 0; i < places; i++) {
        size_t number = query->numbers[i];
        cm_threat *threat = &threats[i * stride];
        *threat = (cm_threat){
            query->findings[number].outgoing, query->findings[number].incoming,
            points_apart(query->tracer->map, viewpoints->figures[number].feet, figures->feet)};
        if (query->peek && !peek_outgoing(query, number, figures, &threat->outgoing))
            return false;
    }
    return true;
}

/* ---- The table ---- */

static bool list_enemies(const threat_query *query, cm_names named, threat_table *table)
{
    const cm_map *map = query->tracer->map;
    const cm_token *unit = cm_map_find_token(map, query->unit.subject.unit), *token;
    const char **labels = arena_zeroed(
        &table->arena, named.count ? named.count : table_count(map->tables.of[RECORD_TOKEN]),
        sizeof *labels);
    size_t count = 0;
    if (!labels)
        return false;
    for (; count < named.count; count++)
        labels[count] = named.items[count];
    for (size_t i = 0; !named.count && (token = cm_map_token(map, i)); i++)
        if (is_enemy(token, unit->team) && !is_hidden_from(token, query->tracer->cache.team))
            labels[count++] = token->label;
    table->threats.enemies = (cm_names){labels, count};
    for (size_t i = 0; i < count; i++)
        if (!arena_keep_text(&table->arena, &labels[i]))
            return false;
    return true;
}

static cm_status take_places(threat_query *query, const cm_reach *places, size_t count,
                             cm_danger *dangers, cm_error *error)
{
    const cm_map *map = query->tracer->map;
    viewpoints *viewpoints = &query->viewpoints;
    for (size_t i = 0; i < count; i++) {
        dangers[i].reach = places[i];
        TRY(check_surface(map, query->unit.walker.size, &dangers[i].reach.at, error));
        if (!viewpoints_add(viewpoints, map, dangers[i].reach.at))
            return fail_memory(error);
    }
    if (!viewpoints_arrange(viewpoints, map, &query->unit, query->peek) ||
        !(query->numbers = arena_zeroed(&query->scratch, count, sizeof *query->numbers)) ||
        !(query->findings =
              arena_zeroed(&query->scratch, viewpoints->list.count, sizeof *query->findings)))
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        query->numbers[i] = viewpoint_on(viewpoints, dangers[i].reach.at);
    return CM_OK;
}

static void sum_up(cm_danger *danger, const cm_threat *threats, size_t enemies)
{
    danger->threats = threats;
    danger->cover = CM_COVER_TOTAL;
    for (const cm_threat *threat = threats; threat < threats + enemies; threat++) {
        danger->sees += threat->outgoing.sight != CM_SIGHT_BLOCKED;
        if (threat->incoming.sight != CM_SIGHT_BLOCKED) {
            danger->seen_by++;
            danger->cover = MIN(danger->cover, threat->incoming.cover);
        }
    }
}

static cm_status fill_table(threat_query *query, const cm_reach *places, size_t count,
                            threat_table *table, cm_error *error)
{
    cm_names enemies = table->threats.enemies;
    TRY(memory_check((uint64_t)count * enemies.count * sizeof(cm_threat),
                     query->tracer->map->memory_limit, "the table of threats", error));
    cm_danger *dangers = arena_zeroed(&table->arena, count, sizeof *dangers);
    cm_threat *threats =
        arena_zeroed(&table->arena, MAX(count, 1) * enemies.count, sizeof *threats);
    if (!dangers || !threats)
        return fail_memory(error);
    TRY(take_places(query, places, count, dangers, error));
    for (size_t i = 0; i < enemies.count; i++) {
        placed_subject enemy;
        if (same_text(enemies.items[i], query->unit.subject.unit))
            return fail(error, CM_INVALID, "'%s' cannot be its own enemy", enemies.items[i]);
        TRY(place_where_it_is(query->tracer, enemies.items[i], NULL, "an enemy", &enemy, error));
        if (!grade_threats(query, &enemy, count, threats + i, enemies.count))
            return fail_memory(error);
    }
    for (size_t i = 0; i < count; i++)
        sum_up(&dangers[i], threats + i * enemies.count, enemies.count);
    table->threats.places = dangers;
    table->threats.count = count;
    return CM_OK;
}

cm_status cm_tracer_threats(cm_tracer *tracer, const cm_threat_options *options,
                            const cm_reach *places, size_t count, cm_threats **threats,
                            cm_error *error)
{
    cm_threat_options chosen = {.struct_size = sizeof chosen};
    *threats = NULL;
    TRY(options_take(&chosen, options, error));
    threat_query query = {tracer, .peek = chosen.peek};
    TRY(place_where_it_is(tracer, chosen.unit, chosen.walker, "the unit", &query.unit, error));
    occluder_cache_update(&tracer->cache);
    threat_table *table = cm_calloc(1, sizeof *table);
    cm_status status = table && list_enemies(&query, chosen.enemies, table)
                           ? fill_table(&query, places, count, table, error)
                           : fail_memory(error);
    viewpoints_free(&query.viewpoints);
    shaft_free(&query.shaft);
    arena_free(&query.scratch);
    if (status == CM_OK)
        *threats = &table->threats;
    else
        cm_threats_free((cm_threats *)table);
    return status;
}

void cm_threats_free(cm_threats *threats)
{
    if (threats)
        arena_free(&((threat_table *)threats)->arena);
    cm_free(threats);
}
