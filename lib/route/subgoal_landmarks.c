#include "route/subgoal_landmarks.h"

enum {
    COARSE_BUCKETS = 16, /* a shift that makes a bucket under one step, so a subgoal settles once */
    /* These count visits to every subgoal. */
    SWEEPS_TO_REPAIR = 4,   /* at most; past that, landmarks are dropped */
    SWEEPS_TO_REFRESH = 256 /* by searches; past that, a repair drops them, as they may be weak */
};

bool subgoal_landmarks_reset(subgoal_landmarks *landmarks, const subgoal_graph *graph)
{
    landmarks->count = 0;
    landmarks->expansions = 0;
    return cache_lines_reserve(&landmarks->rows, graph->subgoals.count);
}

bool subgoal_landmarks_copy(subgoal_landmarks *copy, const subgoal_landmarks *landmarks,
                            const subgoal_graph *graph)
{
    if (!subgoal_landmarks_reset(copy, graph))
        return false;
    int count = landmarks->count;
    copy->count = count;
    for (size_t i = 0; i < graph->subgoals.count; i++)
        memcpy(distances_at(copy, i), distances_at(landmarks, i), (size_t)count * sizeof(int32_t));
    return true;
}

/* ---- Adding one ---- */

static bool dijkstra_from(const subgoal_graph *graph, bucket_queue *queue, uint32_t source,
                          int32_t *lengths)
{
    for (size_t i = 0; i < graph->subgoals.count; i++)
        lengths[i] = FAR;
    bucket_queue_clear(queue);
    lengths[source] = 0;
    bool room = bucket_queue_put(queue, 0, source);
    while (room && queue->waiting) {
        uint32_t index = bucket_queue_take(queue);
        int64_t so_far = lengths[index];
        if (so_far >> COARSE_BUCKETS < queue->current)
            continue;
        const subgoal *at = &graph->subgoals.items[index];
        const hop *hops = &graph->hops.items[at->first_hop];
        for (size_t i = 0, count = at->hop_count; room && i < count; i++) {
            int32_t length = (int32_t)MIN(so_far + hops[i].length, FAR - 1);
            if (length < lengths[hops[i].subgoal]) {
                lengths[hops[i].subgoal] = length;
                room = bucket_queue_put(queue, length >> COARSE_BUCKETS, hops[i].subgoal);
            }
        }
    }
    return room;
}

/* Halfway between a subgoal's distance from the nearest landmark and its mean distance from them.
 * The mean favours the edges of the map, where landmarks serve best. */
static int32_t remoteness(const subgoal_distances *row, int count)
{
    int64_t nearest = FAR, sum = 0, reaching = 0;
    for (int mark = 0; mark < count; mark++)
        if (row->to[mark] < FAR) {
            nearest = MIN(nearest, row->to[mark]);
            sum += row->to[mark];
            reaching++;
        }
    return reaching ? (int32_t)((nearest + sum / reaching) / 2) : FAR;
}

/* Sets the remoteness of each subgoal, or FAR if `start` cannot reach it. False if no landmark
 * reaches `start`. */
static bool measure_remoteness(const subgoal_landmarks *landmarks, size_t subgoals, uint32_t start,
                               int32_t *lengths)
{
    const subgoal_distances *rows = distances_at(landmarks, 0);
    int count = landmarks->count, reaching = 0;
    while (reaching < count && rows[start].to[reaching] == FAR)
        reaching++;
    for (size_t i = 0; reaching < count && i < subgoals; i++)
        lengths[i] = rows[i].to[reaching] < FAR ? remoteness(&rows[i], count) : FAR;
    return reaching < count;
}

static uint32_t farthest_subgoal(const subgoal_graph *graph, uint32_t best, const int32_t *lengths)
{
    for (uint32_t i = 0; i < graph->subgoals.count; i++)
        if (lengths[i] > lengths[best] && lengths[i] < FAR && graph->subgoals.items[i].hop_count)
            best = i;
    return best;
}

/* Of the subgoals that `start` can reach, it is the most remote. */
static bool add_landmark(subgoal_landmarks *landmarks, const subgoal_graph *graph, uint32_t start,
                         bucket_queue *queue)
{
    int mark = landmarks->count;
    int32_t *lengths = cm_calloc(graph->subgoals.count, sizeof *lengths);
    bool measured = lengths &&
                    (measure_remoteness(landmarks, graph->subgoals.count, start, lengths) ||
                     dijkstra_from(graph, queue, start, lengths)) &&
                    dijkstra_from(graph, queue, farthest_subgoal(graph, start, lengths), lengths);
    for (size_t i = 0; measured && i < graph->subgoals.count; i++)
        distances_at(landmarks, i)->to[mark] = lengths[i];
    landmarks->count += measured;
    landmarks->expansions = 0;
    cm_free(lengths);
    return measured;
}

static bool landmark_is_due(const subgoal_landmarks *landmarks, const subgoal_graph *graph)
{
    return landmarks->count < SUBGOAL_LANDMARKS &&
           landmarks->expansions > graph->subgoals.count / 4;
}

bool subgoal_landmarks_earn(subgoal_landmarks *landmarks, const subgoal_graph *graph,
                            uint32_t near_start, uint64_t expansions, bucket_queue *queue)
{
    landmarks->expansions += expansions;
    if (!landmark_is_due(landmarks, graph) || atomic_exchange(&landmarks->adding, true))
        return true;
    bool done =
        !landmark_is_due(landmarks, graph) || add_landmark(landmarks, graph, near_start, queue);
    landmarks->adding = false;
    return done;
}

/* ---- Repairing them all at once, by Bellman and Ford's search ---- */

typedef VEC(uint32_t) subgoal_queue;

static bool enqueue(subgoal_queue *queue, subgoal_graph *graph, uint32_t index)
{
    subgoal *at = &graph->subgoals.items[index];
    if (!at->pending && !vec_push(queue, index))
        return false;
    at->pending = true;
    return true;
}

static bool lower_neighbours(subgoal_landmarks *landmarks, subgoal_graph *graph, uint32_t index,
                             subgoal_queue *queue)
{
    const subgoal *at = &graph->subgoals.items[index];
    subgoal_distances *rows = distances_at(landmarks, 0);
    int count = landmarks->count;
    for (uint32_t i = at->first_hop; i < at->first_hop + at->hop_count; i++) {
        hop hop = graph->hops.items[i];
        /* A fixed count makes for vector code. */
        bool lowered =
            count == SUBGOAL_LANDMARKS
                ? lower_distances(&rows[hop.subgoal], &rows[index], hop.length, SUBGOAL_LANDMARKS)
                : lower_distances(&rows[hop.subgoal], &rows[index], hop.length, count);
        if (lowered && !enqueue(queue, graph, hop.subgoal))
            return false;
    }
    return true;
}

bool subgoal_landmarks_repair(subgoal_landmarks *landmarks, subgoal_graph *graph,
                              const grid_edits *edits)
{
    size_t subgoals = graph->subgoals.count, most = SWEEPS_TO_REPAIR * subgoals;
    if (edits->flipped.count && landmarks->expansions > SWEEPS_TO_REFRESH * subgoals)
        return subgoal_landmarks_reset(landmarks, graph);
    subgoal_queue queue = {0};
    bool room = cache_lines_reserve(&landmarks->rows, subgoals);
    for (size_t i = edits->first_added; room && i < subgoals; i++)
        *distances_at(landmarks, i) = far_distances();
    for (size_t i = 0; room && i < edits->stale.count; i++)
        room = enqueue(&queue, graph, edits->stale.items[i].subgoal);
    for (size_t i = 0; room && i < queue.count; i++) {
        graph->subgoals.items[queue.items[i]].pending = false;
        room = i >= most || lower_neighbours(landmarks, graph, queue.items[i], &queue);
    }
    cm_free(queue.items);
    return room && (queue.count <= most || subgoal_landmarks_reset(landmarks, graph));
}
