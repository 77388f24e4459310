/* What is prepared of one terrain for one kind of walker: the complete graph, its landmarks, and
 * any flat ground. Units are no part of it. Searches earn credit, which later ones spend on it a
 * stage at a time, so a few questions pay for nothing and none waits long. Clones of a map share it
 * until their terrain differs. */
#ifndef ROUTE_PRECOMPUTE_H
#define ROUTE_PRECOMPUTE_H

#include "route/flat_ground.h"
#include "route/landmarks.h"
#include "system/locks.h"

#include <stdatomic.h>

typedef struct precompute {
    _Atomic uint32_t maps; /* that share it */
    uint64_t revision;     /* of their terrain */
    /* Every query holds `lock` to read. A writer holds the turnstile too, so that new readers wait
     * and it gets its turn. */
    rwlock *lock;
    mutex *turnstile;
    graph graph; /* empty until it is complete */
    landmarks landmarks;
    bool placed;              /* the landmarks, for this round of measuring them */
    _Atomic uint64_t begun;   /* how many measurings of a landmark have */
    uint64_t due;             /* how many will have once all are of the present terrain */
    _Atomic int64_t credit;   /* in nodes of Dijkstra's search */
    _Atomic uint64_t reached; /* nodes, by all searches */
    flat_ground *flat_ground; /* or NULL */
    uint64_t flat_after;      /* what `reached` must pass before trying for that */
} precompute;

/* NULL when memory runs out. */
precompute *precompute_new(const cm_map *map);
precompute *precompute_copy(precompute *original);
precompute *precompute_share(precompute *precompute);
void precompute_release(precompute *precompute);

void precompute_begin_reading(precompute *precompute);
void precompute_end_reading(precompute *precompute);

/* Repairs it near each change to the terrain. Nothing else may be using it. When memory runs out,
 * it drops all and gives false. */
bool precompute_follow(precompute *precompute, mover *terrain);

/* The rest are for a reader. Those that prepare may stop reading for a while, and give false when
 * memory runs out. */

/* Counts the nodes that a search has reached. */
void precompute_earn(precompute *precompute, size_t reached);
bool precompute_is_done(const precompute *precompute, const cm_map *map);
/* Does the next stage, if the credit pays for it or it is `wanted`. The first stages complete a
 * lazy graph, and take it over; they are skipped if `progress` is NULL. */
bool precompute_advance(precompute *precompute, graph *lazy, completion *progress, bool wanted);
/* Prepares the level of `start` as flat ground, if that is due and it suits. */
bool precompute_flat_ground(precompute *precompute, mover *terrain, cm_surface start);

#endif
