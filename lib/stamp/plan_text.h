/* Reads the characters of a plan out of YAML. An error names the character's own line and column,
 * or the mistake in YAML that lost a row. */
#ifndef STAMP_PLAN_TEXT_H
#define STAMP_PLAN_TEXT_H

#include "stamp/template_syntax.h"

/* A character of a plan, other than a space. */
typedef struct plan_mark {
    uint32_t code;
    const char *text;
    int32_t east, south; /* in characters */
    uint32_t line, column;
} plan_mark;

typedef cm_status mark_fn(void *context, const plan_mark *mark);

/* Gives `take` each one in reading order. `rows` is the value of `key`, and may be NULL. */
cm_status read_marks(template_parser *parser, const char *key, const node *rows, mark_fn *take,
                     void *context);

#endif
