/* Room for the chunks of a large map as it is loaded or made. A slab holds huge pages, which
 * are far cheaper to fault in and to look up than small ones. It goes when its last piece does. */
#ifndef MAP_SLAB_H
#define MAP_SLAB_H

#include <stddef.h>

typedef struct slab slab;

/* Up to a mebibyte from `*current`, which is replaced when it is full. NULL without memory. */
void *slab_take(slab **current, size_t size);
/* Lets go of a `current`, which may be NULL, that is no longer wanted. */
void slab_release(slab *current);
/* From any thread. */
void slab_give_back(void *piece);

#endif
