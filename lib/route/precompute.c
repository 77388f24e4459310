#include "route/precompute.h"
#include "route/foothold.h"

#include <stdlib.h>

enum {
    SWEEPS_BEFORE_PREPARING = 6, /* searches of the whole map */
    FLAT_COLUMNS_A_NODE = 16,    /* about how many are prepared in the time of reaching one */
    MOST_BYTES_A_LAYER = 256
};

precompute *precompute_new(void)
{
    precompute *made = calloc(1, sizeof *made);
    if (!made || pthread_mutex_init(&made->lock, NULL) != 0) {
        free(made);
        return NULL;
    }
    if (pthread_mutex_init(&made->half_lock, NULL) != 0) {
        (void)pthread_mutex_destroy(&made->lock);
        free(made);
        return NULL;
    }
    return precompute_share(made);
}

precompute *precompute_share(precompute *precompute)
{
    precompute->references++;
    return precompute;
}

static void drop_graph(precompute *precompute)
{
    precompute->ready = false;
    graph_clear(&precompute->graph);
    landmarks_free(&precompute->landmarks);
}

static void empty(precompute *precompute)
{
    drop_graph(precompute);
    flat_ground_free(precompute->flat_ground);
    precompute->flat_ground = NULL;
    precompute->work = precompute->refused = 0;
}

void precompute_release(precompute *precompute)
{
    if (!precompute || --precompute->references)
        return;
    empty(precompute);
    (void)pthread_mutex_destroy(&precompute->lock);
    (void)pthread_mutex_destroy(&precompute->half_lock);
    free(precompute);
}

void precompute_catch_up(precompute *precompute, const cm_map *map)
{
    if (precompute->revision == map_revision(map))
        return;
    (void)pthread_mutex_lock(&precompute->lock);
    if (precompute->revision != map_revision(map))
        empty(precompute);
    precompute->revision = map_revision(map);
    (void)pthread_mutex_unlock(&precompute->lock);
}

bool landmarks_are_due(const precompute *precompute, const cm_map *map)
{
    uint64_t layers = map->store.layer_count;
    return !precompute->ready && precompute->work > SWEEPS_BEFORE_PREPARING * layers &&
           layers * MOST_BYTES_A_LAYER <= map->memory_limit;
}

/* Chunk by chunk, so that neighbours are near in memory too. */
static bool add_surfaces(graph *graph, mover *mover)
{
    stance stance;
    fault fault;
    walk chunks = walk_region(&mover->map->store, map_region(mover->map));
    for (const chunk *chunk; (chunk = walk_next_chunk(&chunks));) {
        int32_t side = CHUNK_SIDE + mover->walker.size;
        if (!mover_look(mover, (cm_region){chunks.x, chunks.z, side, side}))
            return false;
        for (int32_t slot = 0; slot < CHUNK_COLUMNS; slot++) {
            cm_surface at = {chunks.x + slot % CHUNK_SIDE, chunks.z + slot / CHUNK_SIDE, 0};
            for (; (size_t)at.layer < chunk_column(chunk, (unsigned)slot).count; at.layer++)
                if (stance_take(mover, at, &stance, &fault) && graph_add(graph, at) == NO_NODE)
                    return false;
        }
    }
    return true;
}

/* If memory runs out, the offer stands. */
static void help_measure(precompute *precompute)
{
    if (!precompute->half_offered || pthread_mutex_trylock(&precompute->half_lock) != 0)
        return;
    if (precompute->half_offered &&
        landmarks_measure(&precompute->landmarks, &precompute->graph, FORWARDS))
        precompute->half_offered = false;
    (void)pthread_mutex_unlock(&precompute->half_lock);
}

static bool measure_landmarks(precompute *precompute)
{
    if (!landmarks_begin(&precompute->landmarks, &precompute->graph))
        return false;
    precompute->half_offered = true;
    bool done = landmarks_measure(&precompute->landmarks, &precompute->graph, BACKWARDS);
    (void)pthread_mutex_lock(&precompute->half_lock);
    if (done && precompute->half_offered)
        done = landmarks_measure(&precompute->landmarks, &precompute->graph, FORWARDS);
    precompute->half_offered = false;
    (void)pthread_mutex_unlock(&precompute->half_lock);
    return done;
}

static bool fill(precompute *precompute, mover *mover, graph *learnt)
{
    graph_clear(learnt);
    precompute->graph = *learnt;
    if (!add_surfaces(&precompute->graph, mover) || !graph_complete(&precompute->graph))
        return false;
    footholds_free(mover->footholds); /* there is little left to list */
    mover->footholds = NULL;
    return measure_landmarks(precompute);
}

bool precompute_landmarks(precompute *precompute, mover *mover, graph *learnt)
{
    if (pthread_mutex_trylock(&precompute->lock) != 0) {
        help_measure(precompute);
        return true;
    }
    bool done = precompute->ready || fill(precompute, mover, learnt);
    if (done)
        precompute->ready = true;
    else {
        drop_graph(precompute);
        precompute->work = 0;
    }
    (void)pthread_mutex_unlock(&precompute->lock);
    return done;
}

static bool is_flat_due(const precompute *precompute, const cm_header *header)
{
    uint64_t columns = (uint64_t)header->width * (uint64_t)header->height;
    return !precompute->flat_ground &&
           precompute->work > columns / FLAT_COLUMNS_A_NODE + 4 * precompute->refused;
}

bool precompute_subgoals(precompute *precompute, mover *mover, cm_surface start)
{
    grid_status grid_status = GRID_DONE;
    if (!is_flat_due(precompute, &mover->map->header))
        return true;
    (void)pthread_mutex_lock(&precompute->lock);
    if (is_flat_due(precompute, &mover->map->header)) {
        flat_ground *made;
        grid_status = flat_ground_new(mover, start, &made);
        precompute->flat_ground = made;
        if (grid_status == GRID_UNSUITED)
            precompute->refused = precompute->work;
    }
    (void)pthread_mutex_unlock(&precompute->lock);
    return grid_status != GRID_NO_MEMORY;
}
