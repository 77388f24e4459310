/* Shaft culling, after Haines and Wallace. A shaft holds every ray from some eyes that are near one
 * another to some bodies that are. One walk along it lists the occluders that any of them may meet,
 * or finds a row of columns that stops them all. Each packet then culls that list, four at a time,
 * and needs no walk of its own. */
#ifndef SIGHT_SHAFT_H
#define SIGHT_SHAFT_H

#include "sight/ray_packet.h"

/* Bounds on the points at one end of a shaft. Pairs are for x and z. */
typedef struct shaft_end {
    float middle[2], half[2]; /* of a rectangle on the plan */
    float low, high;
    float floor, slope[2]; /* a plane under them all, by its height at the middle */
} shaft_end;

/* Start from {0}. It may be gathered again and again, and is of no use once the map changes. */
typedef struct shaft {
    bool blocked; /* every ray is stopped by cover */
    size_t count; /* of occluders in the quads */
    VEC(struct occluder_quad) quads;
    VEC(const piece_occluder *) pieces;
    size_t first; /* the quad that stopped the last packet, where the next one starts */
} shaft;

/* `ray` gives only the units that are not in the way. `*blocker` is the x or z of a row that may
 * block the shaft, such as one that blocked a shaft like it, and is kept up to date. False when
 * memory runs out. */
bool shaft_gather(shaft *shaft, occluder_cache *cache, const shaft_end *eyes,
                  const shaft_end *bodies, const ray_query *ray, int32_t *blocker);
/* As packet_trace, for a packet within a shaft that is not blocked. Once `enough` of the lowest
 * bands are stopped, it gives all as stopped: for the true answer, that is BANDS. */
packet_result shaft_trace(shaft *shaft, const cm_map *map, const ray_packet *packet, int enough);
void shaft_free(shaft *shaft);

static inline bool shaft_is_empty(const shaft *shaft)
{
    return !shaft->count && !shaft->pieces.count;
}

#endif
