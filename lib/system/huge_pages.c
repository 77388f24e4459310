#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE /* madvise */
#endif
#include "system/huge_pages.h"

#include <stdint.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

void prefer_huge_pages(void *block, size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t page = HUGE_PAGE, lead = -(uintptr_t)block % page;
    if (size >= lead + page)
        (void)madvise((char *)block + lead, (size - lead) / page * page, MADV_HUGEPAGE);
#else
    (void)block, (void)size;
#endif
}
