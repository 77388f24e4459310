/* Makes one allocation fail. To try each in turn:
 *
 *     for (size_t n = 0;; n++) {
 *         allocation_fail_after(n);
 *         cm_status status = cm_map_clone(map, &clone, &error);
 *         if (!allocation_restore())
 *             break;
 *         CHECK(status == CM_NO_MEMORY);
 *     }
 *
 * It is the host's allocator, and counts this thread's calls. Leaks are found by running the tests
 * under AddressSanitizer. */
#ifndef TESTS_ALLOCATION_H
#define TESTS_ALLOCATION_H

#include <stdbool.h>
#include <stddef.h>

void allocation_fail_after(size_t successes);
/* The same, but all those after it fail too. */
void allocation_exhaust_after(size_t successes);
/* Lets all allocations succeed again. Returns whether one was failed. */
bool allocation_restore(void);

#endif
