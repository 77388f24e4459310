#include "route/precompute.h"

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
    precompute->work = precompute->flat_start = 0;
    graph_clear(&precompute->graph);
    landmarks_free(&precompute->landmarks);
}

static void drop_flat_ground(precompute *precompute)
{
    flat_ground_free(precompute->flat_ground);
    precompute->flat_ground = NULL;
    precompute->flat_start = precompute->work;
    precompute->flat_refused = 0;
}

void precompute_release(precompute *precompute)
{
    if (!precompute || --precompute->references)
        return;
    drop_graph(precompute);
    drop_flat_ground(precompute);
    (void)pthread_mutex_destroy(&precompute->lock);
    (void)pthread_mutex_destroy(&precompute->half_lock);
    free(precompute);
}

void precompute_catch_up(precompute *precompute, const cm_map *map)
{
    if (precompute->revision == map_revision(map))
        return;
    (void)pthread_mutex_lock(&precompute->lock);
    if (precompute->terrain_revision != map->terrain_changes.revision)
        drop_graph(precompute);
    if (precompute->revision != map_revision(map))
        drop_flat_ground(precompute);
    precompute->terrain_revision = map->terrain_changes.revision;
    precompute->revision = map_revision(map);
    (void)pthread_mutex_unlock(&precompute->lock);
}

bool landmarks_are_due(const precompute *precompute, const cm_map *map)
{
    uint64_t layers = map->store.layer_count;
    return FAST_PATH(FAST_LANDMARKS) && !precompute->ready &&
           precompute->work > SWEEPS_BEFORE_PREPARING * layers &&
           layers * MOST_BYTES_A_LAYER <= map->memory_limit;
}

/* Chunk by chunk, so that neighbours are near in memory too. */
static bool add_surfaces(graph *graph, mover *mover)
{
    stance stance;
    fault fault;
    store_cursor chunks = cursor_over(&mover->map->store, map_region(mover->map));
    for (const chunk *chunk; (chunk = cursor_next_chunk(&chunks));) {
        int32_t side = CHUNK_SIDE + mover->walker.size;
        if (!mover_gather(mover, (cm_region){chunks.x, chunks.z, side, side}))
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

static bool fill(precompute *precompute, const mover *original)
{
    mover mover = mover_without_units(original);
    precompute->graph = graph_of_steps(&mover);
    bool listed = add_surfaces(&precompute->graph, &mover) && graph_complete(&precompute->graph);
    mover_free(&mover);
    return listed && measure_landmarks(precompute);
}

bool precompute_landmarks(precompute *precompute, const mover *mover)
{
    if (pthread_mutex_trylock(&precompute->lock) != 0) {
        help_measure(precompute);
        return true;
    }
    bool done = precompute->ready || fill(precompute, mover);
    if (done)
        precompute->ready = true;
    else
        drop_graph(precompute);
    (void)pthread_mutex_unlock(&precompute->lock);
    return done;
}

static bool is_flat_due(const precompute *precompute, const cm_map *map)
{
    return FAST_PATH(FAST_SUBGOAL_GRAPH) && !precompute->flat_ground &&
           precompute->work > precompute->flat_start + 4 * precompute->flat_refused +
                                  region_area(map_region(map)) / FLAT_COLUMNS_A_NODE;
}

bool precompute_flat_ground(precompute *precompute, mover *mover, cm_surface start)
{
    grid_status status = GRID_DONE;
    if (!is_flat_due(precompute, mover->map))
        return true;
    (void)pthread_mutex_lock(&precompute->lock);
    if (is_flat_due(precompute, mover->map)) {
        flat_ground *made;
        status = flat_ground_new(mover, start, &made);
        precompute->flat_ground = made;
        if (status == GRID_UNSUITED)
            precompute->flat_refused = precompute->work - precompute->flat_start;
    }
    (void)pthread_mutex_unlock(&precompute->lock);
    return status != GRID_NO_MEMORY;
}
