#include "route/atlas.h"
#include "route/foothold.h"

#include <stdlib.h>

enum {
    SWEEPS_BEFORE_PREPARING = 6, /* searches of the whole map */
    FLAT_COLUMNS_A_NODE = 16,    /* about how many are prepared in the time of reaching one */
    MOST_BYTES_A_LAYER = 256
};

atlas *atlas_new(void)
{
    atlas *made = calloc(1, sizeof *made);
    if (!made || pthread_mutex_init(&made->lock, NULL) != 0) {
        free(made);
        return NULL;
    }
    if (pthread_mutex_init(&made->half_lock, NULL) != 0) {
        (void)pthread_mutex_destroy(&made->lock);
        free(made);
        return NULL;
    }
    return atlas_share(made);
}

atlas *atlas_share(atlas *atlas)
{
    atlas->references++;
    return atlas;
}

static void drop_graph(atlas *atlas)
{
    atlas->ready = false;
    graph_clear(&atlas->graph);
    landmarks_free(&atlas->landmarks);
}

static void empty(atlas *atlas)
{
    drop_graph(atlas);
    flat_free(atlas->flat);
    atlas->flat = NULL;
    atlas->work = atlas->refused = 0;
}

void atlas_release(atlas *atlas)
{
    if (!atlas || --atlas->references)
        return;
    empty(atlas);
    (void)pthread_mutex_destroy(&atlas->lock);
    (void)pthread_mutex_destroy(&atlas->half_lock);
    free(atlas);
}

void atlas_catch_up(atlas *atlas, const cm_map *map)
{
    if (atlas->revision == map_revision(map))
        return;
    (void)pthread_mutex_lock(&atlas->lock);
    if (atlas->revision != map_revision(map))
        empty(atlas);
    atlas->revision = map_revision(map);
    (void)pthread_mutex_unlock(&atlas->lock);
}

bool atlas_is_due(const atlas *atlas, const cm_map *map)
{
    uint64_t layers = map->store.layer_count;
    return !atlas->ready && atlas->work > SWEEPS_BEFORE_PREPARING * layers &&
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
static void help_survey(atlas *atlas)
{
    if (!atlas->half_offered || pthread_mutex_trylock(&atlas->half_lock) != 0)
        return;
    if (atlas->half_offered && landmarks_survey(&atlas->landmarks, &atlas->graph, FORWARDS))
        atlas->half_offered = false;
    (void)pthread_mutex_unlock(&atlas->half_lock);
}

static bool survey_landmarks(atlas *atlas)
{
    if (!landmarks_begin(&atlas->landmarks, &atlas->graph))
        return false;
    atlas->half_offered = true;
    bool done = landmarks_survey(&atlas->landmarks, &atlas->graph, BACKWARDS);
    (void)pthread_mutex_lock(&atlas->half_lock);
    if (done && atlas->half_offered)
        done = landmarks_survey(&atlas->landmarks, &atlas->graph, FORWARDS);
    atlas->half_offered = false;
    (void)pthread_mutex_unlock(&atlas->half_lock);
    return done;
}

static bool fill(atlas *atlas, mover *mover, graph *learnt)
{
    graph_clear(learnt);
    atlas->graph = *learnt;
    if (!add_surfaces(&atlas->graph, mover) || !graph_complete(&atlas->graph))
        return false;
    footholds_free(mover->footholds); /* there is little left to list */
    mover->footholds = NULL;
    return survey_landmarks(atlas);
}

bool atlas_prepare(atlas *atlas, mover *mover, graph *learnt)
{
    if (pthread_mutex_trylock(&atlas->lock) != 0) {
        help_survey(atlas);
        return true;
    }
    bool done = atlas->ready || fill(atlas, mover, learnt);
    if (done)
        atlas->ready = true;
    else {
        drop_graph(atlas);
        atlas->work = 0;
    }
    (void)pthread_mutex_unlock(&atlas->lock);
    return done;
}

static bool is_flat_due(const atlas *atlas, const cm_header *header)
{
    uint64_t columns = (uint64_t)header->width * (uint64_t)header->height;
    return !atlas->flat && atlas->work > columns / FLAT_COLUMNS_A_NODE + 4 * atlas->refused;
}

bool atlas_try_flat(atlas *atlas, mover *mover, cm_surface start)
{
    outcome outcome = OUTCOME_DONE;
    if (!is_flat_due(atlas, &mover->map->header))
        return true;
    (void)pthread_mutex_lock(&atlas->lock);
    if (is_flat_due(atlas, &mover->map->header)) {
        flat *made;
        outcome = flat_new(mover, start, &made);
        atlas->flat = made;
        if (outcome == OUTCOME_UNSUITED)
            atlas->refused = atlas->work;
    }
    (void)pthread_mutex_unlock(&atlas->lock);
    return outcome != OUTCOME_NO_MEMORY;
}
