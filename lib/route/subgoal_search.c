#include "route/subgoal_search.h"

enum {
    FINE_BUCKETS = 12 /* a shift that makes a bucket about a twentieth of a step */
};

subgoal_search *subgoal_search_new(const subgoal_graph *graph, subgoal_landmarks *landmarks)
{
    const subgoal_grid *grid = &graph->grid;
    int64_t longest_hop = (int64_t)MAX(grid->stride, grid->rows) * DIAGONAL;
    subgoal_search *search = cm_malloc(sizeof *search);
    if (!search)
        return NULL;
    *search = (subgoal_search){graph, landmarks, grid,
                               .hops = cm_malloc(2 * most_hops(grid) * sizeof(hop))};
    if (!search->hops ||
        !bucket_queue_init(&search->queue, (2 * longest_hop >> FINE_BUCKETS) + 2)) {
        subgoal_search_free(search);
        return NULL;
    }
    search->spare_hops = search->hops + most_hops(grid);
    return search;
}

void subgoal_search_free(subgoal_search *search)
{
    if (!search)
        return;
    subgoal_grid_free(&search->own_grid);
    grid_edits_free(&search->closed);
    bucket_queue_free(&search->queue);
    cm_free(search->labels.items);
    cm_free(search->hops);
    cm_free(search->bends.items);
    cm_free(search);
}

/* ---- Closed cells ---- */

bool subgoal_search_close(subgoal_search *search, grid_point at)
{
    if (!search->own_grid.cells && !subgoal_grid_copy(&search->own_grid, &search->graph->grid))
        return false;
    search->grid = &search->own_grid;
    search->closed.first_added = (uint32_t)search->graph->subgoals.count;
    return subgoal_grid_flip(&search->own_grid, at, &search->closed);
}

static void mark_stale(subgoal_search *search, bool is_stale)
{
    const hop_list *stale = &search->closed.stale;
    for (const hop *hop = stale->items; hop < vec_end(stale); hop++)
        if (hop->subgoal < search->labels.count)
            search->labels.items[hop->subgoal].is_stale = is_stale;
}

void subgoal_search_reopen(subgoal_search *search)
{
    grid_edits *closed = &search->closed;
    mark_stale(search, false);
    search->expansions = 0;
    search->grid = &search->graph->grid;
    subgoal_grid_match(&search->own_grid, search->grid, closed);
    closed->added.count = closed->flipped.count = closed->stale.count = 0;
}

/* ---- Estimates. They are of the graph alone. ---- */

/* The distances of any open cell, given its hops in the graph's own grid. */
static subgoal_distances distances_by_hops(const subgoal_search *search, grid_point at,
                                           const hop *hops, size_t count)
{
    const subgoal_grid *grid = &search->graph->grid;
    const subgoal_distances *rows = search->landmarks->rows.items;
    subgoal_distances row = far_distances();
    ptrdiff_t cell = cell_at(grid, at);
    if (grid->cells[cell] == CELL_SUBGOAL)
        (void)lower_distances(&row, &rows[grid->numbers[cell]], 0, search->landmark_count);
    for (const hop *hop = hops; hop < hops + count; hop++)
        if (search->landmark_count == SUBGOAL_LANDMARKS) /* a fixed count makes for vector code */
            (void)lower_distances(&row, &rows[hop->subgoal], hop->length, SUBGOAL_LANDMARKS);
        else
            (void)lower_distances(&row, &rows[hop->subgoal], hop->length, search->landmark_count);
    return row;
}

static subgoal_distances distances_of(const subgoal_search *search, grid_point at)
{
    size_t count = direct_subgoals(&search->graph->grid, at, ALL_HEADINGS, search->spare_hops);
    return distances_by_hops(search, at, search->spare_hops, count);
}

static inline int32_t widest_gap(const int32_t *here, const int32_t *goal, int landmarks)
{
    int32_t most = 0;
    UNROLL(4)
    for (int mark = 0; mark < landmarks; mark++) {
        int32_t gap = abs(here[mark] - goal[mark]);
        most = MAX(most, gap);
    }
    return most;
}

static inline int32_t estimate_from(const subgoal_search *search, grid_point at,
                                    const subgoal_distances *row)
{
    const int32_t *goal = search->goal_distances.to;
    int32_t octile = octile_length(at, search->goal);
    int32_t by_landmarks = search->landmark_count == SUBGOAL_LANDMARKS
                               ? widest_gap(row->to, goal, SUBGOAL_LANDMARKS)
                               : widest_gap(row->to, goal, search->landmark_count);
    return MAX(by_landmarks, octile);
}

static int32_t estimate_of_added(const subgoal_search *search, grid_point at)
{
    subgoal_distances row = distances_of(search, at);
    return estimate_from(search, at, &row);
}

ALWAYS_INLINE int32_t estimate_of(const subgoal_search *search, uint32_t index)
{
    if (index >= search->graph->subgoals.count)
        return estimate_of_added(search, subgoal_search_point(search, index));
    return estimate_from(search, subgoal_point(&search->graph->subgoals.items[index]),
                         distances_at(search->landmarks, index));
}

/* Whether some landmark reaches just one of the goal and a subgoal. */
static bool is_cut_off(const subgoal_search *search, uint32_t index)
{
    for (int mark = 0; index < search->graph->subgoals.count && mark < search->landmark_count;
         mark++)
        if ((distances_at(search->landmarks, index)->to[mark] == FAR) !=
            (search->goal_distances.to[mark] == FAR))
            return true;
    return false;
}

/* ---- Searching ---- */

static bool reset_labels(subgoal_search *search)
{
    size_t needed = search->graph->subgoals.count + search->closed.added.count;
    if (!++search->run) {
        search->labels.count = 0;
        search->run = 1;
    }
    if (needed > search->labels.count) {
        size_t more = needed - search->labels.count;
        if (!vec_reserve(&search->labels, more))
            return false;
        memset(search->labels.items + search->labels.count, 0, more * sizeof(subgoal_label));
        search->labels.count = needed;
    }
    mark_stale(search, true);
    return true;
}

static inline subgoal_label *label_of(subgoal_search *search, uint32_t index)
{
    subgoal_label *label = &search->labels.items[index];
    if (label->run != search->run)
        *label = (subgoal_label){FAR, estimate_of(search, index), .is_stale = label->is_stale,
                                 .run = search->run};
    return label;
}

/* Gives whether it has any hop. */
static bool connect_goal(subgoal_search *search)
{
    size_t count = direct_subgoals(search->grid, search->goal, ALL_HEADINGS, search->hops);
    search->landmark_count = search->landmarks->count;
    search->goal_distances = search->closed.flipped.count
                                 ? distances_of(search, search->goal)
                                 : distances_by_hops(search, search->goal, search->hops, count);
    for (size_t i = 0; i < count; i++)
        label_of(search, search->hops[i].subgoal)->is_last = true;
    return count;
}

/* Picks the hops with one of some headings. That is hard to foretell, so there is no branch on it.
 */
static inline size_t pick_hops(const hop *hops, size_t count, unsigned headings, hop *picked)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        hop hop = picked[kept] = hops[i];
        kept += headings >> hop.heading & 1;
    }
    return kept;
}

/* They are in `search->hops`. */
ALWAYS_INLINE bool take_hops(subgoal_search *search, uint32_t from, size_t count, int64_t so_far)
{
    const hop *hops = search->hops;
    for (size_t i = 0; i < count; i++) {
        subgoal_label *next = label_of(search, hops[i].subgoal);
        int64_t length = so_far + hops[i].length;
        if (length >= next->length)
            continue;
        next->length = (int32_t)length;
        next->parent = from & FROM_START;
        next->heading = hops[i].heading;
        next->waits = true;
        if (!bucket_queue_put(&search->queue, (length + next->estimate) >> FINE_BUCKETS,
                              hops[i].subgoal))
            return false;
    }
    return true;
}

/* These two put in `search->hops` those that can follow the hop to a subgoal, and give their
 * number. */

static inline size_t stored_hops(subgoal_search *search, uint32_t index, unsigned heading)
{
    const subgoal *subgoals = search->graph->subgoals.items, *at = &subgoals[index];
    size_t count = pick_hops(&search->graph->hops.items[at->first_hop], at->hop_count,
                             headings_after(heading, at->corners), search->hops);
    for (size_t i = 0; i < count; i++) {
        uint32_t next = search->hops[i].subgoal;
        PREFETCH(&search->labels.items[next]);
        PREFETCH(&subgoals[next]);
        PREFETCH(distances_at(search->landmarks, next));
    }
    return count;
}

static size_t scanned_hops(subgoal_search *search, uint32_t index, unsigned heading)
{
    grid_point at = subgoal_search_point(search, index);
    unsigned onward = headings_after(heading, closed_corners(search->grid, at));
    size_t count = direct_subgoals(search->grid, at, onward, search->hops);
    return pick_hops(search->hops, count, onward, search->hops);
}

static inline bool expand(subgoal_search *search, uint32_t index, subgoal_label *label)
{
    size_t count = label->is_stale ? scanned_hops(search, index, label->heading)
                                   : stored_hops(search, index, label->heading);
    label->waits = false;
    search->expansions++;
    return take_hops(search, index, count, label->length);
}

/* A bucket is not sorted, so a subgoal may be expanded again, and the last bucket is emptied. */
static bool empty_queue(subgoal_search *search, int32_t limit, bool all_ties)
{
    bucket_queue *queue = &search->queue;
    while (queue->waiting) {
        uint32_t index = bucket_queue_take(queue);
        subgoal_label *label = &search->labels.items[index];
        int64_t length = label->length,
                to_beat = MIN((int64_t)search->length + all_ties, (int64_t)limit + 1);
        if (queue->current > to_beat >> FINE_BUCKETS)
            break;
        if (!label->waits || length + label->estimate >= to_beat)
            continue;
        if (label->is_last) {
            length += octile_length(subgoal_search_point(search, index), search->goal);
            if (length < search->length) {
                search->length = (int32_t)length;
                search->last = index;
            }
        }
        if (!expand(search, index, label))
            return false;
    }
    return true;
}

grid_status subgoal_search_run(subgoal_search *search, grid_point from, grid_point to,
                               int32_t limit, bool all_ties)
{
    search->start = from;
    search->goal = to;
    search->last = FROM_START;
    search->length = FAR;
    if (octile_length(from, to) > limit)
        return GRID_DONE;
    if (diagonal_first_is_clear(search->grid, to, from)) {
        search->length = octile_length(from, to);
        return GRID_DONE;
    }
    if (!reset_labels(search))
        return GRID_NO_MEMORY;
    size_t count =
        connect_goal(search) ? direct_subgoals(search->grid, from, ALL_HEADINGS, search->hops) : 0;
    if (!count || is_cut_off(search, search->hops[0].subgoal))
        return GRID_DONE;
    uint32_t near_start = search->hops[0].subgoal;
    uint64_t before = search->expansions;
    bucket_queue_clear(&search->queue);
    if (!take_hops(search, FROM_START, count, 0) || !empty_queue(search, limit, all_ties))
        return GRID_NO_MEMORY;
    if (search->length > limit) /* and its ties may not all have been found */
        search->length = FAR;
    if (search->length == FAR && search->queue.current >= FAR / 2 >> FINE_BUCKETS)
        return GRID_UNSUITED;
    return search->closed.flipped.count ||
                   subgoal_landmarks_earn(search->landmarks, search->graph, near_start,
                                          search->expansions - before, &search->queue)
               ? GRID_DONE
               : GRID_NO_MEMORY;
}
