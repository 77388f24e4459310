/* Huge pages, for large arrays that are read at random, where TLB misses would dominate. */
#ifndef SYSTEM_HUGE_PAGES_H
#define SYSTEM_HUGE_PAGES_H

#include <stddef.h>

enum {
    HUGE_PAGE = 2 << 20 /* bytes */
};

/* Only a hint, for the whole huge pages within a block that is not yet touched. */
void prefer_huge_pages(void *block, size_t size);

#endif
