#include "map/slab.h"
#include "base/base.h"
#include "system/huge_pages.h"

#include <stdatomic.h>

enum {
    SLAB_SIZE = 4 * HUGE_PAGE
};

struct slab {
    _Atomic size_t references;
    char *next, *end; /* of the room that is left */
};

/* What stands before each piece. */
typedef struct slab_tag {
    _Alignas(8) slab *owner;
} slab_tag;

static slab *slab_new(void)
{
    const size_t size = sizeof(slab) + HUGE_PAGE + SLAB_SIZE; /* so that the room can be aligned */
    slab *made = cm_malloc(size);
    if (!made)
        return NULL;
    prefer_huge_pages(made, size);
    atomic_init(&made->references, 1);
    made->next = (char *)(made + 1) + (0 - (uintptr_t)(made + 1)) % HUGE_PAGE;
    made->end = made->next + SLAB_SIZE;
    return made;
}

void *slab_take(slab **current, size_t size)
{
    ASSERT(size <= SLAB_SIZE / 8);
    size += sizeof(slab_tag) + (0 - size) % sizeof(slab_tag);
    if (!*current || size > (size_t)((*current)->end - (*current)->next)) {
        slab_release(*current);
        *current = slab_new();
        if (!*current)
            return NULL;
    }
    slab_tag *tag = (slab_tag *)(*current)->next;
    tag->owner = *current;
    atomic_fetch_add(&(*current)->references, 1);
    (*current)->next += size;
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
