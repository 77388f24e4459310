#include "allocation.h"

#include <colmap.h>
#include <stdlib.h>

static _Thread_local size_t countdown; /* the allocation that brings it to 0 fails */
static _Thread_local bool failed, for_good;

void allocation_fail_after(size_t successes)
{
    countdown = successes + 1;
    failed = for_good = false;
}

void allocation_exhaust_after(size_t successes)
{
    allocation_fail_after(successes);
    for_good = true;
}

bool allocation_restore(void)
{
    countdown = 0;
    return failed;
}

static bool must_fail(void)
{
    if (countdown == 0 || --countdown > 0)
        return false;
    failed = true;
    countdown = for_good;
    return true;
}

void *cm_malloc(size_t size)
{
    return must_fail() ? NULL : malloc(size);
}

void *cm_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : calloc(count, size);
}

void *cm_realloc(void *block, size_t size)
{
    return must_fail() ? NULL : realloc(block, size);
}

void cm_free(void *block)
{
    free(block);
}
