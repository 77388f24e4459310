/* What a router and its clones prepare together, each once searching has cost about as much as
 * making it would. The complete graph and its landmarks are of the terrain alone, and last until
 * that changes. Flat ground has units as closed cells, so any change drops it. */
#ifndef ROUTE_PRECOMPUTE_H
#define ROUTE_PRECOMPUTE_H

#include "route/flat_ground.h"
#include "route/landmarks.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct precompute {
    _Atomic uint32_t references;
    _Atomic uint64_t revision; /* of the map */
    uint64_t terrain_revision;
    _Atomic uint64_t work;     /* nodes reached by searches since the terrain changed */
    _Atomic bool ready;        /* from then on, `graph` and `landmarks` are only read */
    pthread_mutex_t lock;      /* held to write to those */
    _Atomic bool half_offered; /* any thread may measure the landmarks forwards */
    pthread_mutex_t half_lock; /* held to do that */
    graph graph;
    landmarks landmarks;
    flat_ground *_Atomic flat_ground; /* or NULL; it is set under the lock too */
    _Atomic uint64_t flat_start;      /* the work at the last change of any kind */
    _Atomic uint64_t flat_refused;    /* that since, when the ground last proved not to be flat */
} precompute;

/* NULL when memory runs out. */
precompute *precompute_new(void);
precompute *precompute_share(precompute *precompute);
void precompute_release(precompute *precompute);

/* Drops what was made for another revision. Each user must call it after a change to the map. */
void precompute_catch_up(precompute *precompute, const cm_map *map);
bool landmarks_are_due(const precompute *precompute, const cm_map *map);
/* Makes them, or helps the thread that is doing so. False when memory runs out. */
bool precompute_landmarks(precompute *precompute, const mover *mover);
/* Prepares the level of `start` as flat ground, if that is due and it suits. False when memory runs
 * out. */
bool precompute_flat_ground(precompute *precompute, mover *mover, cm_surface start);

#endif
