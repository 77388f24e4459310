/* A flood backwards from a goal. If it runs out before it meets the search from the start, the goal
 * is shut in, and that search need not cover the map to show that there is no route. */
#ifndef ROUTE_ENCLOSURE_H
#define ROUTE_ENCLOSURE_H

#include "route/astar.h"

/* Start from {0}, and clear it for each new start. */
typedef struct enclosure {
    node_list nodes; /* those shown to be out of reach, and then those of the present flood */
    size_t shut_in;  /* how many are out of reach */
    size_t next;     /* to be expanded */
    bool met;        /* the present flood has met the search */
    keymap places;   /* of each in `nodes` */
    node_list sources;
} enclosure;

void enclosure_clear(enclosure *enclosure);
void enclosure_free(enclosure *enclosure);

static inline bool is_shut_in(const enclosure *enclosure, uint32_t node)
{
    return keymap_get(&enclosure->places, node) < enclosure->shut_in;
}

/* Floods from the goal of a search, which is not known to be shut in, until it has more than `most`
 * nodes. With the same goal again, it goes on from there. False when memory runs out. */
bool enclosure_flood(enclosure *enclosure, astar *search, size_t most);

#endif
