#include "map/slab.h"
#include "base/base.h"
#include "base/huge_pages.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    SLAB_SIZE = 2 << 20,
    PIECE_ALIGNMENT = 8
};

struct slab {
    _Atomic size_t references;
    size_t used;
};

static slab *slab_new(void)
{
    slab *made = aligned_alloc(SLAB_SIZE, SLAB_SIZE);
    if (!made)
        return NULL;
    prefer_huge_pages(made, SLAB_SIZE);
    atomic_init(&made->references, 1);
    made->used = sizeof *made;
    return made;
}

void *slab_take(slab **current, size_t size)
{
    ASSERT(size <= SLAB_SIZE / 2);
    size += -size % PIECE_ALIGNMENT;
    if (!*current || size > SLAB_SIZE - (*current)->used) {
        slab_release(*current);
        *current = slab_new();
        if (!*current)
            return NULL;
    }
    atomic_fetch_add(&(*current)->references, 1);
    (*current)->used += size;
    return (char *)*current + (*current)->used - size;
}

void slab_release(void *piece)
{
    slab *owner = piece ? (slab *)((char *)piece - (uintptr_t)piece % SLAB_SIZE) : NULL;
    if (owner && atomic_fetch_sub(&owner->references, 1) == 1)
        free(owner);
}
