#include "route/precompute.h"

/* A stage takes about as long as Dijkstra's search of the whole map, and that is its price. */
enum {
    CREDIT_A_NODE = 6,       /* that a search reaches */
    SHORT_SEARCH = 256,      /* nodes; landmarks would save nothing on so few */
    FREE_STAGES = 6,         /* are earned before any is done */
    LISTING_PRICE = 4,       /* of a node */
    REFRESH_PRICE = 128,     /* stages, for measuring a landmark that is only stale */
    FLAT_COLUMNS_A_NODE = 32 /* about how many are prepared in the time of reaching one */
};

static int64_t stage_price(const cm_map *map)
{
    return (int64_t)map->store.layer_count + 1;
}

static void start_afresh(precompute *precompute, const cm_map *map)
{
    graph_clear(&precompute->graph);
    landmarks_free(&precompute->landmarks);
    precompute->placed = false;
    precompute->begun = 0;
    precompute->due = LANDMARKS;
    precompute->credit = -FREE_STAGES * stage_price(map);
}

static void drop_flat_ground(precompute *precompute, const cm_map *map)
{
    flat_ground_free(precompute->flat_ground);
    precompute->flat_ground = NULL;
    precompute->flat_after =
        precompute->reached + region_area(map_region(map)) / FLAT_COLUMNS_A_NODE;
}

static precompute *allocate(void)
{
    precompute *made = cm_calloc(1, sizeof *made);
    if (!made)
        return NULL;
    if (!(made->turnstile = mutex_new()) || !(made->lock = rwlock_new())) {
        mutex_free(made->turnstile);
        cm_free(made);
        return NULL;
    }
    return precompute_share(made);
}

precompute *precompute_new(const cm_map *map)
{
    precompute *made = allocate();
    if (made) {
        made->revision = map->terrain_changes.revision;
        start_afresh(made, map);
        drop_flat_ground(made, map);
    }
    return made;
}

precompute *precompute_copy(precompute *original)
{
    precompute *copy = allocate();
    if (!copy)
        return NULL;
    precompute_begin_reading(original);
    copy->revision = original->revision;
    copy->placed = original->placed;
    copy->begun = original->begun;
    copy->due = copy->begun + LANDMARKS;
    copy->credit = original->credit;
    copy->reached = original->reached;
    copy->flat_after = original->flat_after;
    copy->flat_ground = original->flat_ground ? flat_ground_copy(original->flat_ground) : NULL;
    bool whole = !copy->flat_ground == !original->flat_ground &&
                 graph_copy(&copy->graph, &original->graph) &&
                 landmarks_copy(&copy->landmarks, &original->landmarks);
    precompute_end_reading(original);
    if (whole)
        return copy;
    precompute_release(copy);
    return NULL;
}

precompute *precompute_share(precompute *precompute)
{
    precompute->maps++;
    return precompute;
}

void precompute_release(precompute *precompute)
{
    if (!precompute || --precompute->maps)
        return;
    graph_clear(&precompute->graph);
    landmarks_free(&precompute->landmarks);
    flat_ground_free(precompute->flat_ground);
    rwlock_free(precompute->lock);
    mutex_free(precompute->turnstile);
    cm_free(precompute);
}

/* ---- Reading and writing ---- */

void precompute_begin_reading(precompute *precompute)
{
    mutex_take(precompute->turnstile);
    rwlock_begin_reading(precompute->lock);
    mutex_release(precompute->turnstile);
}

void precompute_end_reading(precompute *precompute)
{
    rwlock_end_reading(precompute->lock);
}

/* Another thread may write between a reader's looking and its turn. */
static void begin_writing(precompute *precompute)
{
    precompute_end_reading(precompute);
    mutex_take(precompute->turnstile);
    rwlock_begin_writing(precompute->lock);
}

static void end_writing(precompute *precompute)
{
    rwlock_end_writing(precompute->lock);
    rwlock_begin_reading(precompute->lock);
    mutex_release(precompute->turnstile);
}

/* ---- Repairs ---- */

/* Sets `*vast` instead, if so much has changed that starting afresh is better. */
static bool repair_graph(precompute *precompute, mover *terrain, bool *vast)
{
    graph *graph = &precompute->graph;
    uint64_t seen = precompute->revision;
    size_t known = graph->nodes.count;
    node_list stale = {0};
    change_list changed = {0};
    bool room = true;
    graph->context = terrain;
    for (cm_region region;
         room && !*vast && next_change_of_steps(&terrain->map->terrain_changes, &seen, &region);) {
        *vast = is_vast_change(graph, region) || stale.count > known / 2 + CHUNK_COLUMNS;
        room = *vast || terrain_graph_invalidate(graph, region, &stale);
    }
    room = room && (*vast || terrain_graph_relist(graph, &stale, known, &changed));
    graph->context = NULL;
    room = room && (*vast || landmarks_repair(&precompute->landmarks, graph, terrain, &changed));
    if (changed.count)
        precompute->due = precompute->begun + LANDMARKS;
    cm_free(stale.items);
    cm_free(changed.items);
    return room;
}

static bool repair_flat_ground(precompute *precompute, mover *terrain)
{
    uint64_t seen = precompute->revision;
    grid_status status = GRID_DONE;
    for (cm_region region; precompute->flat_ground && status == GRID_DONE &&
                           next_change_of_steps(&terrain->map->terrain_changes, &seen, &region);)
        status = flat_ground_repair(precompute->flat_ground, terrain, region);
    if (status != GRID_DONE)
        drop_flat_ground(precompute, terrain->map);
    return status != GRID_NO_MEMORY;
}

bool precompute_follow(precompute *precompute, mover *terrain)
{
    bool vast = false;
    bool room = !precompute->graph.nodes.count || repair_graph(precompute, terrain, &vast);
    if (vast || !room)
        start_afresh(precompute, terrain->map);
    room &= repair_flat_ground(precompute, terrain);
    precompute->revision = terrain->map->terrain_changes.revision;
    return room;
}

/* ---- Stages ---- */

void precompute_earn(precompute *precompute, size_t reached)
{
    precompute->reached += reached;
    if (reached > SHORT_SEARCH && precompute->begun < precompute->due)
        precompute->credit += CREDIT_A_NODE * (int64_t)(reached - SHORT_SEARCH);
}

bool precompute_is_done(const precompute *precompute, const cm_map *map)
{
    uint64_t layers = map->store.layer_count;
    return !FAST_PATH(FAST_LANDMARKS) || !layers || layers * BYTES_A_NODE > map->memory_limit ||
           precompute->begun >= precompute->due;
}

static bool take_over(precompute *precompute, graph *lazy, completion *progress)
{
    if (!terrain_graph_mark_asymmetry(lazy) || !graph_trim(lazy))
        return false;
    begin_writing(precompute);
    if (!precompute->graph.nodes.count) {
        precompute->graph = *lazy;
        precompute->graph.context = NULL;
        *lazy = terrain_graph_new(lazy->context);
    }
    end_writing(precompute);
    *progress = (completion){.stale = progress->stale};
    return true;
}

static bool list_some(precompute *precompute, graph *lazy, completion *progress, int64_t credit)
{
    int64_t nodes = credit / LISTING_PRICE + 1, left = nodes;
    bool room = terrain_graph_complete(lazy, progress, &left);
    precompute->credit -= LISTING_PRICE * (nodes - left);
    return room;
}

static bool place_landmarks(precompute *precompute)
{
    begin_writing(precompute);
    bool placed = precompute->placed =
        precompute->placed || landmarks_place(&precompute->landmarks, &precompute->graph);
    end_writing(precompute);
    return placed;
}

/* Several threads may each measure one. */
static bool measure_landmark(precompute *precompute, const mover *terrain)
{
    uint64_t turn = precompute->begun++;
    int index = (int)(turn % 2 * UNDIRECTED + turn / 2 % UNDIRECTED);
    int32_t *costs = landmarks_measure(&precompute->landmarks, &precompute->graph, terrain, index);
    begin_writing(precompute);
    bool stored =
        costs && landmarks_store(&precompute->landmarks, &precompute->graph, index, costs);
    if (!stored)
        precompute->due = precompute->begun + LANDMARKS;
    if (turn % LANDMARKS == LANDMARKS - 1)
        precompute->placed = false;
    end_writing(precompute);
    cm_free(costs);
    return stored;
}

bool precompute_advance(precompute *precompute, graph *lazy, completion *progress, bool wanted)
{
    const mover *terrain = lazy->context;
    bool complete = precompute->graph.nodes.count;
    if (precompute_is_done(precompute, terrain->map) || (!complete && !progress))
        return true;
    int64_t price = stage_price(terrain->map), credit = precompute->credit;
    if (precompute->landmarks.measured == ALL_LANDMARKS)
        price *= REFRESH_PRICE;
    if (wanted && credit < price)
        precompute->credit = credit = price;
    if (!complete && !progress->done)
        return credit <= 0 || list_some(precompute, lazy, progress, MIN(credit, price));
    if (credit < price)
        return true;
    precompute->credit -= price;
    return !complete             ? take_over(precompute, lazy, progress)
           : !precompute->placed ? place_landmarks(precompute)
                                 : measure_landmark(precompute, terrain);
}

static bool is_flat_due(const precompute *precompute)
{
    return FAST_PATH(FAST_SUBGOAL_GRAPH) && !precompute->flat_ground &&
           precompute->reached > precompute->flat_after;
}

bool precompute_flat_ground(precompute *precompute, mover *terrain, cm_surface start)
{
    grid_status status = GRID_DONE;
    if (!is_flat_due(precompute))
        return true;
    begin_writing(precompute);
    if (is_flat_due(precompute))
        status = flat_ground_new(terrain, start, &precompute->flat_ground);
    if (status == GRID_UNSUITED) /* so trying costs a small share of all the work */
        precompute->flat_after = 4 * precompute->reached;
    end_writing(precompute);
    return status != GRID_NO_MEMORY;
}
