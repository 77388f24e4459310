#include "route/subgoal_landmarks.h"

enum {
    COARSE_BUCKETS = 26 /* a shift that makes a bucket under one step, so a corner settles once */
};

/* Gives its size. `stack` has room for every corner. */
static uint32_t flood_component(flat_ground *flat_ground, uint32_t first, uint32_t *stack)
{
    const subgoal *subgoals = flat_ground->graph.subgoals.items;
    uint32_t size = 0, top = 0;
    flat_ground->components[stack[top++] = first] = first + 1;
    for (; top; size++) {
        const subgoal *at = &subgoals[stack[--top]];
        for (uint32_t i = at[0].first_hop; i < at[1].first_hop; i++) {
            uint32_t next = flat_ground->graph.hops.items[i].subgoal;
            if (!flat_ground->components[next])
                flat_ground->components[stack[top++] = next] = first + 1;
        }
    }
    return size;
}

static bool label_components(flat_ground *flat_ground)
{
    uint32_t *stack = malloc(flat_ground->graph.subgoals.count * sizeof *stack), largest = 0;
    if (!stack)
        return false;
    for (uint32_t i = 0; i < flat_ground->graph.count; i++) {
        uint32_t size = flat_ground->components[i] ? 0 : flood_component(flat_ground, i, stack);
        if (size > largest) {
            largest = size;
            flat_ground->main_component = flat_ground->components[i];
        }
    }
    free(stack);
    return true;
}

static bool make_room(flat_ground *flat_ground)
{
    size_t count = flat_ground->graph.subgoals.count;
    flat_ground->components = calloc(count, sizeof *flat_ground->components);
    flat_ground->distances = calloc(count, sizeof *flat_ground->distances);
    return flat_ground->components && flat_ground->distances;
}

grid_status flat_ground_new(mover *mover, cm_surface start, flat_ground **made)
{
    flat_ground *flat_ground = *made = calloc(1, sizeof *flat_ground);
    if (!flat_ground)
        return GRID_NO_MEMORY;
    flat_ground->map = mover->map;
    grid_status grid_status = subgoal_graph_build(&flat_ground->graph, mover, start);
    if (grid_status == GRID_DONE && !(make_room(flat_ground) && label_components(flat_ground)))
        grid_status = GRID_NO_MEMORY;
    if (grid_status != GRID_DONE) {
        flat_ground_free(flat_ground);
        *made = NULL;
    }
    return grid_status;
}

void flat_ground_free(flat_ground *flat_ground)
{
    if (!flat_ground)
        return;
    subgoal_graph_free(&flat_ground->graph);
    free(flat_ground->components);
    free(flat_ground->distances);
    free(flat_ground);
}

/* The corner of the mainland that is farthest from any landmark. */
static uint32_t farthest_subgoal(const flat_ground *flat_ground, int landmarks)
{
    uint32_t best = flat_ground->main_component - 1;
    int64_t most = 0;
    for (uint32_t i = 0; i < flat_ground->graph.count && landmarks; i++) {
        int64_t nearest = FAR;
        for (int mark = 0; mark < landmarks && nearest > most; mark++)
            nearest = MIN(nearest, flat_ground->distances[i].to[mark]);
        if (nearest > most) {
            most = nearest;
            best = i;
        }
    }
    return best;
}

/* Dijkstra's search. `lengths` start as FAR. */
static bool dijkstra_from(const flat_ground *flat_ground, bucket_queue *queue, uint32_t source,
                          int64_t *lengths)
{
    bucket_queue_clear(queue);
    lengths[source] = 0;
    bool room = bucket_queue_put(queue, 0, source);
    while (room && queue->waiting) {
        uint32_t index = bucket_queue_take(queue);
        const subgoal *at = &flat_ground->graph.subgoals.items[index];
        if (lengths[index] >> COARSE_BUCKETS < queue->current)
            continue;
        for (uint32_t i = at[0].first_hop; room && i < at[1].first_hop; i++) {
            hop hop = flat_ground->graph.hops.items[i];
            int64_t length = lengths[index] + hop_length(hop);
            if (length < lengths[hop.subgoal]) {
                lengths[hop.subgoal] = length;
                room = bucket_queue_put(queue, length >> COARSE_BUCKETS, hop.subgoal);
            }
        }
    }
    return room;
}

static bool add_landmark(flat_ground *flat_ground, bucket_queue *queue)
{
    int mark = flat_ground->landmarks;
    uint32_t count = flat_ground->graph.count;
    int64_t *lengths = malloc(flat_ground->graph.subgoals.count * sizeof *lengths);
    if (!lengths)
        return false;
    for (uint32_t i = 0; i < count; i++)
        lengths[i] = FAR;
    bool spread = dijkstra_from(flat_ground, queue, farthest_subgoal(flat_ground, mark), lengths);
    for (uint32_t i = 0; spread && i < count; i++)
        flat_ground->distances[i].to[mark] = lengths[i] < FAR ? stored_distance(lengths[i]) : 0;
    flat_ground->landmarks += spread;
    flat_ground->expansions = 0;
    free(lengths);
    return spread;
}

static bool landmark_is_due(const flat_ground *flat_ground)
{
    return flat_ground->landmarks < SUBGOAL_LANDMARKS &&
           flat_ground->expansions > flat_ground->graph.count / 4;
}

bool flat_ground_add_landmark(flat_ground *flat_ground, bucket_queue *queue)
{
    if (!landmark_is_due(flat_ground) || atomic_exchange(&flat_ground->adding, true))
        return true;
    bool done = !landmark_is_due(flat_ground) || add_landmark(flat_ground, queue);
    flat_ground->adding = false;
    return done;
}

bool flat_ground_holds(const flat_ground *flat_ground, cm_surface at)
{
    return flat_ground->graph.open[cell_at(&flat_ground->graph, at.x, at.z)] &&
           level_has_top(&flat_ground->graph.level, cm_map_layer(flat_ground->map, at)->top);
}
