#include "route/goal_search.h"

#include <stdlib.h>

enum {
    LONG_SEARCH = 8192, /* nodes; past this, the goal may well be shut in */
    FLOOD_SHARE = 32,   /* a search reaches so many nodes for each that the flood does */
    FLOOD_WEIGHT = 4,   /* and about so many in the time that the flood takes for one */
    MOST_RADIUS = 32,   /* columns round a goal, in which places are tried one by one */
    MOST_TRIES = 8
};

static bool begin(workspace *work, const astar_query *query)
{
    work->flooded = false;
    return astar_begin(&work->search, work->graph, query);
}

static bool advance(workspace *work, size_t most)
{
    astar *search = &work->search;
    size_t before = search->estimated;
    bool room = astar_advance(search, most);
    work->reached += search->estimated - before;
    work->flooded = astar_is_exhausted(search);
    return room;
}

static bool flood(workspace *work, size_t most)
{
    size_t before = work->enclosure.next;
    bool room = enclosure_flood(&work->enclosure, &work->search, most);
    work->reached += FLOOD_WEIGHT * (work->enclosure.next - MIN(before, work->enclosure.next));
    return room;
}

static bool is_ruled_out(const workspace *work, uint32_t start, uint32_t goal)
{
    return is_shut_in(&work->enclosure, goal) ||
           (work->graph != &work->lazy_graph &&
            landmarks_rule_out(&work->precompute->landmarks, start, goal));
}

/* The search and the flood take turns. */
static bool search_and_flood(workspace *work, const astar_query *query)
{
    size_t most = MIN(LONG_SEARCH, work->mover.map->store.layer_count / 4 + 1);
    if (!begin(work, query))
        return false;
    for (; !is_shut_in(&work->enclosure, query->goal); most *= 2) {
        if (!advance(work, most))
            return false;
        if (work->search.finished)
            break;
        if (FAST_PATH(FAST_EARLY_OUTS) && !flood(work, MIN(most / FLOOD_SHARE, SMALL_ENCLOSURE)))
            return false;
    }
    return true;
}

bool search_for_goal(workspace *work, cm_surface from, cm_surface to, double limit, uint32_t *end)
{
    astar_query query;
    *end = NO_NODE;
    if (!workspace_query(work, from, &query) || !workspace_aim(work, to, &query))
        return false;
    query.limit = limit;
    if (is_ruled_out(work, query.start, query.goal))
        return true;
    if (!work->flooded && !search_and_flood(work, &query))
        return false;
    double cost = astar_cost(&work->search, query.goal);
    *end = cost < INFINITY && cost <= limit ? query.goal : NO_NODE;
    return true;
}

bool search_for_enclosure(workspace *work, cm_surface from, cm_surface to, bool *enclosed)
{
    astar_query query;
    if (!workspace_query(work, from, &query) || !workspace_aim(work, to, &query))
        return false;
    *enclosed = is_shut_in(&work->enclosure, query.goal);
    if (*enclosed)
        return true;
    /* With landmarks, finding a route usually takes less time than the flood would. */
    if (!begin(work, &query) || !advance(work, SMALL_ENCLOSURE * (query.landmarks.rows ? 4 : 1)))
        return false;
    *enclosed = work->flooded && work->search.reached.count <= SMALL_ENCLOSURE &&
                astar_cost(&work->search, query.goal) == INFINITY;
    if (!*enclosed && !flood(work, SMALL_ENCLOSURE))
        return false;
    *enclosed |= is_shut_in(&work->enclosure, query.goal);
    return true;
}

/* ---- The nearest place. Those round the goal are tried in order of distance, since a unit on it
 * or a wall round it is the usual trouble. Failing that, a search reaches all that it can. ---- */

typedef struct candidate {
    double gap; /* the square of its distance from the goal */
    cm_surface at;
} candidate;

typedef struct nearest_search {
    workspace *work;
    cm_surface from;
    cm_position goal;
    double limit;
    VEC(candidate) candidates;
    int tries;
} nearest_search;

static int compare_candidates(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    return a->gap != b->gap ? ORDER(a->gap, b->gap) : ORDER(surface_key(a->at), surface_key(b->at));
}

static bool may_end_on(nearest_search *search, cm_surface at, bool *may)
{
    *may = surface_key(at) == surface_key(search->from);
    return *may || workspace_can_stop(search->work, at, may);
}

/* If it is within a radius, in columns, and not within half of it. */
static bool add_if_near(nearest_search *search, cm_surface at, int32_t radius)
{
    const cm_map *map = search->work->mover.map;
    double reach = radius * map->rules->cell, most = reach * reach,
           gap = squared_distance(map, search->goal, surface_position(map, at));
    bool may = false;
    if (gap < most && (radius == 2 || gap >= most / 4) && !may_end_on(search, at, &may))
        return false;
    return !may || vec_push(&search->candidates, (candidate){gap, at});
}

static bool list_candidates(nearest_search *search, int32_t radius)
{
    const mover *mover = &search->work->mover;
    const cm_map *map = mover->map;
    cm_region square = region_overlap(
        region_grown((cm_region){search->goal.x, search->goal.z, 1, 1}, radius), map_region(map));
    int32_t middle = air_level_near(mover->cell, search->goal.y),
            last = MIN(middle + radius + 1, last_air_level(mover->cell));
    bool room = true;
    search->candidates.count = 0;
    for (int32_t z = square.z; z < square.z + square.height; z++)
        for (int32_t x = square.x; x < square.x + square.width; x++) {
            for (int32_t layer = (int32_t)map_column(map, x, z).count; room && layer--;)
                room = add_if_near(search, (cm_surface){x, z, layer}, radius);
            for (int32_t level = MAX(middle - radius - 1, 0);
                 room && mover->modes & FLYING && level <= last; level++)
                room =
                    add_if_near(search, air_at(x, z, air_level_height(mover->cell, level)), radius);
        }
    vec_sort(&search->candidates, compare_candidates);
    return room;
}

/* `first` has just been found, at `*end`. Any that is as near takes its place if it is cheaper. */
static bool settle_ties(nearest_search *search, const candidate *first, uint32_t *end)
{
    workspace *work = search->work;
    const candidate *best = first, *tie = first + 1;
    double least = astar_cost(&work->search, *end);
    for (; tie < vec_end(&search->candidates) && tie->gap == first->gap; tie++) {
        if (!search_for_goal(work, search->from, tie->at, least, end))
            return false;
        if (*end != NO_NODE && astar_cost(&work->search, *end) < least) {
            least = astar_cost(&work->search, *end);
            best = tie;
        }
    }
    return best == tie - 1 || search_for_goal(work, search->from, best->at, least, end);
}

static bool try_candidates(nearest_search *search, uint32_t *end)
{
    workspace *work = search->work;
    for (const candidate *next = search->candidates.items;
         next < vec_end(&search->candidates) && search->tries < MOST_TRIES && !work->flooded;
         next++) {
        size_t before = work->reached;
        if (!search_for_goal(work, search->from, next->at, search->limit, end))
            return false;
        search->tries += work->reached != before;
        if (*end != NO_NODE)
            return settle_ties(search, next, end);
    }
    return true;
}

static bool comes_first(const astar *search, uint32_t a, uint32_t b)
{
    int order = ORDER(astar_cost(search, a), astar_cost(search, b));
    return order ? order < 0 : node_rank(search->graph, a) < node_rank(search->graph, b);
}

/* Of all that a flood has reached. */
static bool choose_nearest(nearest_search *search, uint32_t *best)
{
    const cm_map *map = search->work->mover.map;
    const astar *astar = &search->work->search;
    double least = INFINITY;
    for (const uint32_t *node = astar->reached.items; node < vec_end(&astar->reached); node++) {
        cm_surface at = node_surface(astar->graph, *node);
        if (squared_distance(map, search->goal, (cm_position){at.x, at.z, search->goal.y}) >
                least ||
            astar_cost(astar, *node) > search->limit)
            continue;
        double gap = squared_distance(map, search->goal, surface_position(map, at));
        bool better = gap < least || (gap == least && comes_first(astar, *node, *best));
        if (better && !may_end_on(search, at, &better))
            return false;
        if (better) {
            least = gap;
            *best = *node;
        }
    }
    return true;
}

bool search_for_nearest(workspace *work, cm_surface from, cm_surface to, double limit,
                        uint32_t *end)
{
    nearest_search search = {work, from, surface_position(work->mover.map, to), .limit = limit};
    astar_query query;
    bool room = workspace_query(work, from, &query);
    query.limit = limit;
    *end = NO_NODE;
    for (int32_t radius = 2; FAST_PATH(FAST_EARLY_OUTS) && room && radius <= MOST_RADIUS &&
                             *end == NO_NODE && search.tries < MOST_TRIES && !work->flooded;
         radius *= 2) {
        /* It may be the start that is shut in. */
        room = radius <= 4 || (begin(work, &query) && advance(work, 4 * (size_t)(radius * radius)));
        if (room && !work->flooded)
            room = list_candidates(&search, radius) && try_candidates(&search, end);
    }
    cm_free(search.candidates.items);
    if (!room || *end != NO_NODE)
        return room;
    return (work->flooded || (begin(work, &query) && advance(work, SIZE_MAX))) &&
           choose_nearest(&search, end);
}
