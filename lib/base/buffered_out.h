/* Buffered writing to a sink. The first failure sticks, so only out_finish needs checking. */
#ifndef BASE_BUFFERED_OUT_H
#define BASE_BUFFERED_OUT_H

#include "base/base.h"

typedef struct out {
    cm_sink sink;
    int failure; /* an errno value, or 0 */
    size_t used;
    char buffer[8192];
} out;

void out_start(out *out, cm_sink sink);
void out_bytes(out *out, const void *bytes, size_t size);
void out_text(out *out, const char *text);
void out_char(out *out, char character);
/* Not for floating-point conversions, which follow the locale: see base/number.h. */
void out_format(out *out, const char *format, ...) PRINTF_LIKE(2, 3);
cm_status out_finish(out *out, cm_error *error);

#endif
