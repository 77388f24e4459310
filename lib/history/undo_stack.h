/* The deltas that undo, or redo, can apply, the newest on top. Start from {0}. */
#ifndef HISTORY_UNDO_STACK_H
#define HISTORY_UNDO_STACK_H

#include "base/base.h"

typedef struct undo_record {
    struct undo_record *older, *newer;
    size_t size;
    uint8_t delta[];
} undo_record;

typedef struct undo_stack {
    undo_record *oldest, *newest;
    size_t count;
    uint64_t bytes;
    size_t log_end;   /* beneath the records lie so many bytes of an earlier log */
    bool over_budget; /* or records that were dropped for want of memory */
} undo_stack;

/* NULL when memory runs out. Free it, or push it. */
undo_record *undo_record_new(const cm_buffer *delta);
void undo_stack_push(undo_stack *stack, undo_record *record);
/* These two need a record to drop. Without the oldest, the log beneath is out of reach. */
void undo_stack_drop_newest(undo_stack *stack);
void undo_stack_drop_oldest(undo_stack *stack);
void undo_stack_clear(undo_stack *stack);

#endif
