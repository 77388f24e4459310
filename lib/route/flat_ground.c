#include "route/flat_ground.h"

enum {
    COARSE_BUCKETS = 26 /* a shift that makes a bucket under one step, so a subgoal settles once */
};

/* Gives its size. `stack` has room for every subgoal. */
static uint32_t flood_component(flat_ground *ground, uint32_t first, uint32_t *stack)
{
    const subgoal *subgoals = ground->graph.subgoals.items;
    uint32_t size = 0, top = 0;
    ground->components[stack[top++] = first] = first + 1;
    for (; top; size++) {
        const subgoal *at = &subgoals[stack[--top]];
        for (uint32_t i = at[0].first_hop; i < at[1].first_hop; i++) {
            uint32_t next = ground->graph.hops.items[i].subgoal;
            if (!ground->components[next])
                ground->components[stack[top++] = next] = first + 1;
        }
    }
    return size;
}

static bool label_components(flat_ground *ground)
{
    size_t room = ground->graph.subgoals.count;
    uint32_t *stack = malloc(room * sizeof *stack), largest = 0;
    ground->components = calloc(room, sizeof *ground->components);
    ground->distances = calloc(room, sizeof *ground->distances);
    bool allocated = stack && ground->components && ground->distances;
    for (uint32_t i = 0; allocated && i < ground->graph.count; i++) {
        uint32_t size = ground->components[i] ? 0 : flood_component(ground, i, stack);
        if (size > largest) {
            largest = size;
            ground->main_component = ground->components[i];
        }
    }
    free(stack);
    return allocated;
}

grid_status flat_ground_new(mover *mover, cm_surface start, flat_ground **made)
{
    flat_ground *ground = *made = calloc(1, sizeof *ground);
    if (!ground)
        return GRID_NO_MEMORY;
    ground->map = mover->map;
    grid_status status = subgoal_graph_build(&ground->graph, mover, start);
    if (status == GRID_DONE && !label_components(ground))
        status = GRID_NO_MEMORY;
    if (status != GRID_DONE) {
        flat_ground_free(ground);
        *made = NULL;
    }
    return status;
}

void flat_ground_free(flat_ground *ground)
{
    if (!ground)
        return;
    subgoal_graph_free(&ground->graph);
    free(ground->components);
    free(ground->distances);
    free(ground);
}

/* The subgoal of the main component that is farthest from any landmark. */
static uint32_t farthest_subgoal(const flat_ground *ground, int landmarks)
{
    uint32_t best = ground->main_component - 1;
    int64_t most = 0;
    for (uint32_t i = 0; i < ground->graph.count && landmarks; i++) {
        int64_t nearest = FAR;
        for (int mark = 0; mark < landmarks && nearest > most; mark++)
            nearest = MIN(nearest, ground->distances[i].to[mark]);
        if (nearest > most) {
            most = nearest;
            best = i;
        }
    }
    return best;
}

/* Dijkstra's search. `lengths` start as FAR. */
static bool dijkstra_from(const flat_ground *ground, bucket_queue *queue, uint32_t source,
                          int64_t *lengths)
{
    bucket_queue_clear(queue);
    lengths[source] = 0;
    bool room = bucket_queue_put(queue, 0, source);
    while (room && queue->waiting) {
        uint32_t index = bucket_queue_take(queue);
        const subgoal *at = &ground->graph.subgoals.items[index];
        if (lengths[index] >> COARSE_BUCKETS < queue->current)
            continue;
        for (uint32_t i = at[0].first_hop; room && i < at[1].first_hop; i++) {
            hop hop = ground->graph.hops.items[i];
            int64_t length = lengths[index] + hop_length(hop);
            if (length < lengths[hop.subgoal]) {
                lengths[hop.subgoal] = length;
                room = bucket_queue_put(queue, length >> COARSE_BUCKETS, hop.subgoal);
            }
        }
    }
    return room;
}

static bool add_landmark(flat_ground *ground, bucket_queue *queue)
{
    int mark = ground->landmarks;
    uint32_t count = ground->graph.count;
    int64_t *lengths = malloc(ground->graph.subgoals.count * sizeof *lengths);
    if (!lengths)
        return false;
    for (uint32_t i = 0; i < count; i++)
        lengths[i] = FAR;
    bool spread = dijkstra_from(ground, queue, farthest_subgoal(ground, mark), lengths);
    for (uint32_t i = 0; spread && i < count; i++)
        ground->distances[i].to[mark] = lengths[i] < FAR ? stored_distance(lengths[i]) : 0;
    ground->landmarks += spread;
    ground->expansions = 0;
    free(lengths);
    return spread;
}

static bool landmark_is_due(const flat_ground *ground)
{
    return ground->landmarks < SUBGOAL_LANDMARKS && ground->expansions > ground->graph.count / 4;
}

bool flat_ground_add_landmark(flat_ground *ground, bucket_queue *queue)
{
    if (!landmark_is_due(ground) || atomic_exchange(&ground->adding, true))
        return true;
    bool done = !landmark_is_due(ground) || add_landmark(ground, queue);
    ground->adding = false;
    return done;
}

bool flat_ground_holds(const flat_ground *ground, cm_surface at)
{
    return ground->graph.open[cell_at(&ground->graph, at.x, at.z)] &&
           level_has_top(&ground->graph.level, cm_map_layer(ground->map, at)->top);
}
