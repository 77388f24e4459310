/* Merge sort through a small buffer on the stack. A merge too long for that is cut in two by a
 * binary search and a rotation. */
#include "base/sort.h"
#include "base/base.h"

#include <string.h>

enum {
    SPARE_BYTES = 4096
};

/* The lengths of runs are in bytes. */
typedef struct merge_sort {
    size_t size;
    compare_fn *compare;
    _Alignas(16) char spare[SPARE_BYTES];
} merge_sort;

/* Exchanges two runs that lie side by side, by Gries and Mills's block swaps. */
static void rotate_runs(merge_sort *sort, char *start, size_t left, size_t right)
{
    while (MIN(left, right) > SPARE_BYTES) {
        size_t shorter = MIN(left, right);
        char *a = start + left - shorter, *b = start + left;
        for (size_t done = 0, part; done < shorter; done += part) {
            part = MIN(shorter - done, SPARE_BYTES);
            memcpy(sort->spare, a + done, part);
            memcpy(a + done, b + done, part);
            memcpy(b + done, sort->spare, part);
        }
        if (left == shorter) {
            start += shorter;
            right -= shorter;
        } else {
            left -= shorter;
        }
    }
    if (left < right) {
        memcpy(sort->spare, start, left);
        memmove(start, start + left, right);
        memcpy(start + right, sort->spare, left);
    } else {
        memcpy(sort->spare, start + left, right);
        memmove(start + right, start, left);
        memcpy(start, sort->spare, right);
    }
}

/* The length of the part of a run that comes before `item`. */
static size_t length_before(const merge_sort *sort, const char *run, size_t length,
                            const char *item)
{
    size_t low = 0, high = length / sort->size;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sort->compare(item, run + middle * sort->size) > 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low * sort->size;
}

/* Inlined, so that the commonest size is copied without a call. */
ALWAYS_INLINE void merge_through_spare(merge_sort *sort, char *out, size_t left, size_t right,
                                       size_t size)
{
    const char *a = memcpy(sort->spare, out, left), *a_end = a + left;
    const char *b = out + left, *b_end = b + right;
    for (; a < a_end && b < b_end; out += size) {
        bool second = sort->compare(a, b) > 0;
        memcpy(out, second ? b : a, size);
        a += second ? 0 : size;
        b += second ? size : 0;
    }
    memcpy(out, a, (size_t)(a_end - a));
}

static void merge_runs(merge_sort *sort, char *start, size_t left, size_t right)
{
    while (left > SPARE_BYTES) {
        size_t low_left = left / sort->size / 2 * sort->size;
        size_t low_right = length_before(sort, start + left, right, start + low_left);
        rotate_runs(sort, start + low_left, left - low_left, low_right);
        merge_runs(sort, start, low_left, low_right);
        start += low_left + low_right;
        left -= low_left;
        right -= low_right;
    }
    if (sort->size == sizeof(uint64_t))
        merge_through_spare(sort, start, left, right, sizeof(uint64_t));
    else
        merge_through_spare(sort, start, left, right, sort->size);
}

/* Of two items or more. */
static void sort_run(merge_sort *sort, char *start, size_t count)
{
    size_t left = count / 2, right = count - left;
    char *middle = start + left * sort->size;
    if (left > 1)
        sort_run(sort, start, left);
    if (right > 1)
        sort_run(sort, middle, right);
    if (sort->compare(middle - sort->size, middle) > 0)
        merge_runs(sort, start, left * sort->size, right * sort->size);
}

void stable_sort(void *items, size_t count, size_t size, compare_fn *compare)
{
    ASSERT(size > 0 && size <= SPARE_BYTES);
    merge_sort sort;
    sort.size = size;
    sort.compare = compare;
    if (count > 1)
        sort_run(&sort, items, count);
}
