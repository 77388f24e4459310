/* What a router and its clones prepare together: the whole graph with its landmarks, and flat
 * ground. Each is made once searching has cost about as much as making it would, and dropped when
 * the map changes. */
#ifndef ROUTE_PRECOMPUTE_H
#define ROUTE_PRECOMPUTE_H

#include "route/landmarks.h"
#include "route/subgoal_landmarks.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct precompute {
    _Atomic uint32_t references;
    _Atomic uint64_t revision; /* of the map */
    _Atomic uint64_t work;     /* nodes reached by searches since then */
    _Atomic bool ready;        /* from then on, `graph` and `landmarks` are only read */
    pthread_mutex_t lock;      /* held to write to those */
    _Atomic bool half_offered; /* the landmarks' forward survey is free for any thread to do */
    pthread_mutex_t half_lock; /* held to do that */
    graph graph;
    landmarks landmarks;
    flat_ground *_Atomic flat_ground; /* or NULL; it is set under the lock too */
    _Atomic uint64_t refused;         /* the work at which the ground last proved not to be flat */
} precompute;

/* NULL when memory runs out. */
precompute *precompute_new(void);
precompute *precompute_share(precompute *precompute);
void precompute_release(precompute *precompute);

/* Drops what was made for another revision. Each user must call it after a change to the map. */
void precompute_catch_up(precompute *precompute, const cm_map *map);
bool landmarks_are_due(const precompute *precompute, const cm_map *map);
/* Makes it, or helps the thread that is doing so. `learnt`, a graph of the mover's steps, is
 * cleared to make room. False when memory runs out. */
bool precompute_landmarks(precompute *precompute, mover *mover, graph *learnt);
/* Prepares the level of `start` as flat ground, if that is due and it suits. False when memory runs
 * out. */
bool precompute_subgoals(precompute *precompute, mover *mover, cm_surface start);

#endif
