#include "route/flat_search.h"

enum {
    FINE_BUCKETS = 22 /* a shift that makes a bucket about a twentieth of a step */
};

/* What one search knows of a corner. */
typedef struct visit {
    int64_t length, estimate; /* from the start, and at least to the goal */
    int64_t last_hop;         /* to the goal, or FAR */
    uint32_t search;
    uint16_t onward; /* a bit for each heading still to be tried from here */
} visit;

struct flat_search {
    flat *ground;
    visit *visits;
    uint32_t number; /* of this search */
    buckets queue;
    hop_list starts, ends;
    cm_surface start, goal;
    int64_t length; /* of the best route yet, or FAR */
    cm_surface via; /* while tracing: a corner on the way back, clear by steps in any order */
    int landmarks;  /* in use for this search */
    flat_bearings goal_bearings;
};

flat_search *flat_search_new(flat *ground)
{
    int64_t longest_hop = MAX(ground->map->header.width, ground->map->header.height) * DIAGONAL;
    flat_search *search = calloc(1, sizeof *search);
    if (!search)
        return NULL;
    search->ground = ground;
    search->visits = calloc(ground->graph.corners.count, sizeof *search->visits);
    if (search->visits && buckets_init(&search->queue, (2 * longest_hop >> FINE_BUCKETS) + 2))
        return search;
    flat_search_free(search);
    return NULL;
}

void flat_search_free(flat_search *search)
{
    if (!search)
        return;
    buckets_free(&search->queue);
    free(search->visits);
    free(search->starts.items);
    free(search->ends.items);
    free(search);
}

static inline int32_t widest_gap(const int32_t *here, const int32_t *goal, int landmarks)
{
    int32_t most = 0;
    for (int mark = 0; mark < landmarks; mark++) {
        int32_t gap = abs(here[mark] - goal[mark]);
        most = MAX(most, gap);
    }
    return most;
}

static int64_t estimate_from(const flat_search *search, uint32_t index)
{
    corner at = search->ground->graph.corners.items[index];
    const int32_t *here = search->ground->bearings[index].to, *goal = search->goal_bearings.to;
    /* A fixed count makes for vector code. */
    int32_t most = search->landmarks == FLAT_LANDMARKS ? widest_gap(here, goal, FLAT_LANDMARKS)
                                                       : widest_gap(here, goal, search->landmarks);
    /* The goal's bearings have been rounded down twice. */
    int64_t by_landmarks = (int64_t)(most - 2) * (1 << BEARING_SHIFT);
    int64_t by_sight = open_length(at.x - search->goal.x, at.z - search->goal.z);
    return MAX(by_landmarks, by_sight);
}

static inline visit *visit_corner(flat_search *search, uint32_t index)
{
    visit *visit = &search->visits[index];
    if (visit->search != search->number)
        *visit = (struct visit){FAR, estimate_from(search, index), FAR, search->number, 0};
    return visit;
}

static void forget_visits(flat_search *search)
{
    if (!++search->number) {
        memset(search->visits, 0, search->ground->graph.count * sizeof *search->visits);
        search->number = 1;
    }
}

static void aim(flat_search *search)
{
    search->landmarks = search->ground->landmarks;
    for (int mark = 0; mark < search->landmarks; mark++) {
        int64_t least = FAR;
        for (const hop *end = search->ends.items; end < vec_end(&search->ends); end++)
            least = MIN(least,
                        ((int64_t)search->ground->bearings[end->corner].to[mark] << BEARING_SHIFT) +
                            hop_length(*end));
        search->goal_bearings.to[mark] = bearing_of(least);
    }
    for (const hop *end = search->ends.items; end < vec_end(&search->ends); end++)
        visit_corner(search, end->corner)->last_hop = hop_length(*end);
}

static inline bool take_hops(flat_search *search, const hop *hops, size_t count, int64_t so_far,
                             unsigned headings)
{
    for (size_t i = 0; i < count; i++) {
        if (!(headings >> hops[i].heading & 1))
            continue;
        visit *next = visit_corner(search, hops[i].corner);
        int64_t length = so_far + hop_length(hops[i]);
        if (length >= next->length)
            continue;
        next->length = length;
        next->onward = (uint16_t)headings_after(hops[i].heading);
        if (!buckets_put(&search->queue, (length + next->estimate) >> FINE_BUCKETS, hops[i].corner))
            return false;
    }
    return true;
}

/* No route is shorter than one of this length by so little, since whole numbers a and b keep
 * a - b * sqrt(2) more than 1 / (3 * b + 1) from 0. This makes up for rounded estimates. */
static int64_t least_saving(int64_t length)
{
    return STRAIGHT / (4 * (length / STRAIGHT + 1));
}

/* A bucket is not sorted, so a corner may be expanded again, and the last bucket is emptied. */
static bool search_corners(flat_search *search, bool all_ties)
{
    uint64_t effort = 0;
    buckets *queue = &search->queue;
    buckets_clear(queue);
    bool room = take_hops(search, search->starts.items, search->starts.count, 0, ~0U);
    for (int64_t to_beat = search->length + 1; room && queue->waiting;) {
        uint32_t index = buckets_take(queue);
        visit *visit = &search->visits[index];
        if (queue->current > to_beat >> FINE_BUCKETS)
            break;
        if (!visit->onward || visit->length + visit->estimate >= to_beat)
            continue;
        const corner *at = &search->ground->graph.corners.items[index];
        effort++;
        if (visit->length + visit->last_hop < search->length) {
            search->length = visit->length + visit->last_hop;
            to_beat = all_ties ? search->length + 1 : search->length - least_saving(search->length);
        }
        room = take_hops(search, &search->ground->graph.hops.items[at->first_hop],
                         at[1].first_hop - at[0].first_hop, visit->length, visit->onward);
        visit->onward = 0;
    }
    if (search->landmarks < FLAT_LANDMARKS)
        search->ground->effort += effort;
    return room;
}

/* Shortens the search's `length` if it can. */
static bool go_by_corners(flat_search *search, bool all_ties)
{
    cm_surface from = search->start, to = search->goal;
    const corner_graph *graph = &search->ground->graph;
    forget_visits(search);
    search->starts.count = search->ends.count = 0;
    if (!corners_around(graph, cell_at(graph, from.x, from.z), &search->starts) ||
        !corners_around(graph, cell_at(graph, to.x, to.z), &search->ends))
        return false;
    if (!search->starts.count || !search->ends.count ||
        search->ground->islands[search->starts.items[0].corner] !=
            search->ground->islands[search->ends.items[0].corner])
        return true;
    if (!flat_improve(search->ground, &search->queue))
        return false;
    aim(search);
    return search_corners(search, all_ties);
}

bool flat_measure(flat_search *search, cm_surface from, cm_surface to, bool to_trace,
                  flat_route *route)
{
    bool clear = corners_clear_way(&search->ground->graph, from, to);
    search->start = from;
    search->goal = to;
    search->length = clear ? open_length(to.x - from.x, to.z - from.z) : FAR;
    if ((to_trace || !clear) && !go_by_corners(search, to_trace))
        return false;
    /* Modulo STRAIGHT, DIAGONAL is its own inverse. */
    int64_t length = search->length, diagonals = length % STRAIGHT * DIAGONAL % STRAIGHT;
    *route = (flat_route){length < FAR, {(length - diagonals * DIAGONAL) / STRAIGHT, diagonals}};
    return true;
}

static int64_t length_to_corner(const flat_search *search, uint32_t index)
{
    return search->visits[index].search == search->number ? search->visits[index].length : FAR;
}

/* Whether a cell is just `length` from the start, given that it would then be on a cheapest route.
 * If so, it is reached from a corner that is on one too, or from the start with no detour. */
static bool check_length(flat_search *search, cm_surface at, int64_t length, bool *fits)
{
    const corner_graph *graph = &search->ground->graph;
    int64_t least = open_length(at.x - search->start.x, at.z - search->start.z);
    *fits = length == least && corners_clear_way(graph, search->start, at);
    if (*fits)
        search->via = at;
    if (*fits || length < least)
        return true;
    hop_list *hops = &search->ends;
    hops->count = 0;
    if (!corners_around(graph, cell_at(graph, at.x, at.z), hops))
        return false;
    for (const hop *hop = hops->items; !*fits && hop < vec_end(hops); hop++)
        if (length_to_corner(search, hop->corner) + hop_length(*hop) == length) {
            corner via = graph->corners.items[hop->corner];
            search->via = (cm_surface){via.x, via.z, 0};
            *fits = true;
        }
    return true;
}

/* No cheapest route turns by more than an eighth, but by a quarter round an obstacle. */
static bool can_follow(const bool *open, ptrdiff_t stride, const int *step, const int *last)
{
    int along = step[0] * last[0] + step[1] * last[1];
    if (along < 0 || !can_cross_corner(open, step[0], step[1] * stride))
        return false;
    if (along > 0 || !(last[0] || last[1]))
        return true;
    return !(last[0] && last[1]) && !open[step[0] - last[0] + (step[1] - last[1]) * stride];
}

static bool leads_to(cm_surface via, cm_surface at, const int *step)
{
    int32_t dx = via.x - at.x, dz = via.z - at.z;
    return open_length(dx - step[0], dz - step[1]) + open_length(step[0], step[1]) ==
           open_length(dx, dz);
}

bool flat_trace(flat_search *search, cm_waypoint *waypoints, size_t count)
{
    /* Backwards, and the best first: the longer steps, then by z and x. */
    static const int steps[DIRECTIONS + 1][2] = {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}, {0, -1},
                                                 {-1, 0},  {1, 0},  {0, 1},  {0, 0}};
    const corner_graph *graph = &search->ground->graph;
    const int *last = steps[DIRECTIONS];
    int64_t length = search->length;
    cm_surface at = waypoints[count - 1].at = search->via = search->goal;
    while (--count) {
        const bool *open = &graph->open[cell_at(graph, at.x, at.z)];
        const int *step = steps[0];
        for (int i = 0; i < DIRECTIONS; i++) {
            step = steps[i];
            if (!can_follow(open, graph->stride, step, last))
                continue;
            bool fits = leads_to(search->via, at, step);
            if (!fits && !check_length(search, (cm_surface){at.x + step[0], at.z + step[1], 0},
                                       length - open_length(step[0], step[1]), &fits))
                return false;
            if (fits)
                break;
        }
        length -= open_length(step[0], step[1]);
        at = waypoints[count - 1].at = (cm_surface){at.x + step[0], at.z + step[1], 0};
        last = step;
    }
    return true;
}
