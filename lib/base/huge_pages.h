/* Huge pages, for large arrays that are read all over: finding small ones takes longer than that.
 */
#ifndef BASE_HUGE_PAGES_H
#define BASE_HUGE_PAGES_H

#include <stddef.h>

/* Only a hint, for the whole huge pages within a block that is not yet touched. */
void prefer_huge_pages(void *block, size_t size);

#endif
