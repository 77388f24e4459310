/* The system's words for an errno value, on any thread. */
#ifndef SYSTEM_ERRNO_TEXT_H
#define SYSTEM_ERRNO_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* False if it has none. */
bool errno_text(int code, char *text, size_t size);

#endif
