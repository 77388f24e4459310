#include "map/slab.h"
#include "base/base.h"
#include "system/huge_pages.h"

#include <stdatomic.h>

enum {
    SLAB_SIZE = 8 << 20
};

struct slab {
    _Atomic size_t references;
    size_t used;
};

/* What stands before each piece. */
typedef struct slab_tag {
    _Alignas(8) slab *owner;
} slab_tag;

static slab *slab_new(void)
{
    slab *made = cm_malloc(SLAB_SIZE);
    if (!made)
        return NULL;
    prefer_huge_pages(made, SLAB_SIZE);
    atomic_init(&made->references, 1);
    made->used = sizeof *made;
    return made;
}

void *slab_take(slab **current, size_t size)
{
    ASSERT(size <= SLAB_SIZE / 8);
    size += sizeof(slab_tag) + (0 - size) % sizeof(slab_tag);
    if (!*current || size > SLAB_SIZE - (*current)->used) {
        slab_release(*current);
        *current = slab_new();
        if (!*current)
            return NULL;
    }
    slab_tag *tag = (slab_tag *)((char *)*current + (*current)->used);
    tag->owner = *current;
    atomic_fetch_add(&(*current)->references, 1);
    (*current)->used += size;
    return tag + 1;
}

void slab_release(slab *current)
{
    if (current && atomic_fetch_sub(&current->references, 1) == 1)
        cm_free(current);
}

void slab_give_back(void *piece)
{
    slab_release(((slab_tag *)piece - 1)->owner);
}
