/* The library's sort, against the C library's with each item's first place to break ties. */
#include "base/sort.h"
#include "check.h"
#include "random.h"

#include <stdlib.h>
#include <string.h>

/* The start of an item, whose other bytes are random. */
typedef struct item_head {
    int32_t key, place;
} item_head;

static int by_key(const void *first, const void *second)
{
    const item_head *a = first, *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

static int by_key_and_place(const void *first, const void *second)
{
    const item_head *a = first, *b = second;
    return a->key != b->key ? by_key(a, b) : a->place - b->place;
}

/* Keys are random up to `spread`, on top of a steady `drift`. */
static void check_sort(dice *d, int32_t count, size_t size, int32_t spread, int32_t drift)
{
    size_t bytes = (size_t)count * size;
    unsigned char *ours = malloc(2 * bytes), *theirs = ours + bytes;
    for (size_t i = 0; i < bytes; i++)
        ours[i] = (unsigned char)dice_bits(d);
    for (int32_t i = 0; i < count; i++)
        memcpy(ours + (size_t)i * size, &(item_head){dice_int(d, 0, spread) + i * drift / 3, i},
               sizeof(item_head));
    memcpy(theirs, ours, bytes);
    stable_sort(ours, (size_t)count, size, by_key);
    qsort(theirs, (size_t)count, size, by_key_and_place);
    bool same = memcmp(ours, theirs, bytes) == 0;
    free(ours);
    CHECK(same);
}

static void items_that_tie_keep_their_order(void)
{
    static const size_t sizes[] = {8, 12, 40, 1000, 4096};
    static const int32_t spreads[] = {0, 1, 20, 1000000};
    dice d = {1};
    stable_sort(NULL, 0, sizeof(item_head), by_key);
    for (int round = 0; round < 600; round++) {
        size_t size = sizes[round % 5];
        int32_t most = dice_chance(&d, 0.5) ? 12 : 100000 / (int32_t)size;
        int32_t count = dice_int(&d, 1, most);
        check_sort(&d, count, size, spreads[round % 4], round % 3 - 1);
    }
}

int main(void)
{
    return RUN_TESTS(TEST(items_that_tie_keep_their_order));
}
