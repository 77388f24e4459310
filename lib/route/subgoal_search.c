#include "route/subgoal_search.h"

enum {
    FINE_BUCKETS = 22 /* a shift that makes a bucket about a twentieth of a step */
};

/* What one search knows of a subgoal. */
typedef struct subgoal_label {
    int64_t length, estimate; /* from the start, and at least to the goal */
    int64_t last_hop;         /* to the goal, or FAR */
    uint32_t search;
    uint16_t onward; /* a bit for each heading still to be tried from here */
} subgoal_label;

struct subgoal_search {
    flat_ground *ground;
    subgoal_label *labels;
    uint32_t number; /* of this search */
    bucket_queue queue;
    hop_list starts, ends;
    cm_surface start, goal;
    int64_t length; /* of the best route yet, or FAR */
    cm_surface via; /* while tracing: a subgoal on the way back, clear by steps in any order */
    int landmarks;  /* in use for this search */
    subgoal_distances goal_distances;
};

subgoal_search *subgoal_search_new(flat_ground *ground)
{
    int64_t longest_hop = MAX(ground->map->header.width, ground->map->header.height) * DIAGONAL;
    subgoal_search *search = calloc(1, sizeof *search);
    if (!search)
        return NULL;
    search->ground = ground;
    search->labels = calloc(ground->graph.subgoals.count, sizeof *search->labels);
    if (search->labels && bucket_queue_init(&search->queue, (2 * longest_hop >> FINE_BUCKETS) + 2))
        return search;
    subgoal_search_free(search);
    return NULL;
}

void subgoal_search_free(subgoal_search *search)
{
    if (!search)
        return;
    bucket_queue_free(&search->queue);
    free(search->labels);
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

static int64_t estimate_from(const subgoal_search *search, uint32_t index)
{
    subgoal at = search->ground->graph.subgoals.items[index];
    const int32_t *here = search->ground->distances[index].to, *goal = search->goal_distances.to;
    /* A fixed count makes for vector code. */
    int32_t most = search->landmarks == SUBGOAL_LANDMARKS
                       ? widest_gap(here, goal, SUBGOAL_LANDMARKS)
                       : widest_gap(here, goal, search->landmarks);
    /* The goal's distances have been rounded down twice. */
    int64_t by_landmarks = (int64_t)(most - 2) * (1 << DISTANCE_SHIFT);
    int64_t octile = octile_length(at.x - search->goal.x, at.z - search->goal.z);
    return MAX(by_landmarks, octile);
}

static inline subgoal_label *label_of(subgoal_search *search, uint32_t index)
{
    subgoal_label *label = &search->labels[index];
    if (label->search != search->number)
        *label = (struct subgoal_label){FAR, estimate_from(search, index), FAR, search->number, 0};
    return label;
}

static void reset_labels(subgoal_search *search)
{
    if (!++search->number) {
        memset(search->labels, 0, search->ground->graph.count * sizeof *search->labels);
        search->number = 1;
    }
}

static void connect_goal(subgoal_search *search)
{
    search->landmarks = search->ground->landmarks;
    for (int mark = 0; mark < search->landmarks; mark++) {
        int64_t least = FAR;
        for (const hop *end = search->ends.items; end < vec_end(&search->ends); end++)
            least = MIN(least, ((int64_t)search->ground->distances[end->subgoal].to[mark]
                                << DISTANCE_SHIFT) +
                                   hop_length(*end));
        search->goal_distances.to[mark] = stored_distance(least);
    }
    for (const hop *end = search->ends.items; end < vec_end(&search->ends); end++)
        label_of(search, end->subgoal)->last_hop = hop_length(*end);
}

static inline bool take_hops(subgoal_search *search, const hop *hops, size_t count, int64_t so_far,
                             unsigned headings)
{
    for (size_t i = 0; i < count; i++) {
        if (!(headings >> hops[i].heading & 1))
            continue;
        subgoal_label *next = label_of(search, hops[i].subgoal);
        int64_t length = so_far + hop_length(hops[i]);
        if (length >= next->length)
            continue;
        next->length = length;
        next->onward = (uint16_t)headings_after(hops[i].heading);
        if (!bucket_queue_put(&search->queue, (length + next->estimate) >> FINE_BUCKETS,
                              hops[i].subgoal))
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

/* A bucket is not sorted, so a subgoal may be expanded again, and the last bucket is emptied. */
static bool search_subgoals(subgoal_search *search, bool all_ties)
{
    uint64_t expansions = 0;
    bucket_queue *queue = &search->queue;
    bucket_queue_clear(queue);
    bool room = take_hops(search, search->starts.items, search->starts.count, 0, ~0U);
    for (int64_t to_beat = search->length + 1; room && queue->waiting;) {
        uint32_t index = bucket_queue_take(queue);
        subgoal_label *label = &search->labels[index];
        if (queue->current > to_beat >> FINE_BUCKETS)
            break;
        if (!label->onward || label->length + label->estimate >= to_beat)
            continue;
        const subgoal *at = &search->ground->graph.subgoals.items[index];
        expansions++;
        if (label->length + label->last_hop < search->length) {
            search->length = label->length + label->last_hop;
            to_beat = all_ties ? search->length + 1 : search->length - least_saving(search->length);
        }
        room = take_hops(search, &search->ground->graph.hops.items[at->first_hop],
                         at[1].first_hop - at[0].first_hop, label->length, label->onward);
        label->onward = 0;
    }
    if (search->landmarks < SUBGOAL_LANDMARKS)
        search->ground->expansions += expansions;
    return room;
}

/* Shortens the search's `length` if it can. */
static bool route_by_subgoals(subgoal_search *search, bool all_ties)
{
    cm_surface from = search->start, to = search->goal;
    const subgoal_graph *graph = &search->ground->graph;
    reset_labels(search);
    search->starts.count = search->ends.count = 0;
    if (!direct_subgoals(graph, cell_at(graph, from.x, from.z), &search->starts) ||
        !direct_subgoals(graph, cell_at(graph, to.x, to.z), &search->ends))
        return false;
    if (!search->starts.count || !search->ends.count ||
        search->ground->components[search->starts.items[0].subgoal] !=
            search->ground->components[search->ends.items[0].subgoal])
        return true;
    if (!flat_ground_add_landmark(search->ground, &search->queue))
        return false;
    connect_goal(search);
    return search_subgoals(search, all_ties);
}

bool subgoal_search_run(subgoal_search *search, cm_surface from, cm_surface to, bool to_trace,
                        subgoal_route *route)
{
    bool clear = diagonal_first_is_clear(&search->ground->graph, from, to);
    search->start = from;
    search->goal = to;
    search->length = clear ? octile_length(to.x - from.x, to.z - from.z) : FAR;
    if ((to_trace || !clear) && !route_by_subgoals(search, to_trace))
        return false;
    /* Modulo STRAIGHT, DIAGONAL is its own inverse. */
    int64_t length = search->length, diagonals = length % STRAIGHT * DIAGONAL % STRAIGHT;
    *route = (subgoal_route){length < FAR, {(length - diagonals * DIAGONAL) / STRAIGHT, diagonals}};
    return true;
}

static int64_t length_to_subgoal(const subgoal_search *search, uint32_t index)
{
    return search->labels[index].search == search->number ? search->labels[index].length : FAR;
}

/* Whether a cell is just `length` from the start, given that it would then be on a cheapest route.
 * If so, it is reached from a subgoal that is on one too, or from the start with no detour. */
static bool check_length(subgoal_search *search, cm_surface at, int64_t length, bool *fits)
{
    const subgoal_graph *graph = &search->ground->graph;
    int64_t least = octile_length(at.x - search->start.x, at.z - search->start.z);
    *fits = length == least && diagonal_first_is_clear(graph, search->start, at);
    if (*fits)
        search->via = at;
    if (*fits || length < least)
        return true;
    hop_list *hops = &search->ends;
    hops->count = 0;
    if (!direct_subgoals(graph, cell_at(graph, at.x, at.z), hops))
        return false;
    for (const hop *hop = hops->items; !*fits && hop < vec_end(hops); hop++)
        if (length_to_subgoal(search, hop->subgoal) + hop_length(*hop) == length) {
            subgoal via = graph->subgoals.items[hop->subgoal];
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
    return octile_length(dx - step[0], dz - step[1]) + octile_length(step[0], step[1]) ==
           octile_length(dx, dz);
}

bool subgoal_search_trace(subgoal_search *search, cm_waypoint *waypoints, size_t count)
{
    /* Backwards, and the best first: the longer steps, then by z and x. */
    static const int steps[DIRECTIONS + 1][2] = {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}, {0, -1},
                                                 {-1, 0},  {1, 0},  {0, 1},  {0, 0}};
    const subgoal_graph *graph = &search->ground->graph;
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
                                       length - octile_length(step[0], step[1]), &fits))
                return false;
            if (fits)
                break;
        }
        length -= octile_length(step[0], step[1]);
        at = waypoints[count - 1].at = (cm_surface){at.x + step[0], at.z + step[1], 0};
        last = step;
    }
    return true;
}
