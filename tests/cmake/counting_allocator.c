/* A game's allocator, for one thread. Once it has been used, it says at exit what is still held. */
#include <colmap.h>

#include <stdlib.h>

static bool used;
static long held;

static void report(void)
{
    printf("the game's allocator has %ld blocks out\n", held);
}

static void *counted(void *block)
{
    if (!used)
        used = atexit(report) == 0;
    held += block != NULL;
    return block;
}

void *cm_malloc(size_t size)
{
    return counted(malloc(size));
}

void *cm_calloc(size_t count, size_t size)
{
    return counted(calloc(count, size));
}

void *cm_realloc(void *block, size_t size)
{
    return block ? realloc(block, size) : cm_malloc(size);
}

void cm_free(void *block)
{
    held -= block != NULL;
    free(block);
}
