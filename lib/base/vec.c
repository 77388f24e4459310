#include "base/vec.h"
#include "base/base.h"

#include <stdint.h>
#include <string.h>

bool vec_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size)
{
    size_t wanted = *capacity + *capacity / 2 + 8;
    if (wanted < needed)
        wanted = needed;
    return vec_resize(items_pointer, capacity, wanted, item_size);
}

bool vec_resize(void *items_pointer, size_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted > SIZE_MAX / 2 / item_size)
        return false;
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = cm_realloc(items, wanted * item_size);
    if (!items)
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = wanted;
    return true;
}
