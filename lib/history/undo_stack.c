#include "history/undo_stack.h"

#include <stdlib.h>
#include <string.h>

undo_record *undo_record_new(const cm_buffer *delta)
{
    undo_record *record = malloc(sizeof *record + delta->size);
    if (record)
        *record = (undo_record){.size = delta->size};
    if (record && delta->size)
        memcpy(record->delta, delta->bytes, delta->size);
    return record;
}

void undo_stack_push(undo_stack *stack, undo_record *record)
{
    record->older = stack->newest;
    *(stack->newest ? &stack->newest->newer : &stack->oldest) = record;
    stack->newest = record;
    stack->count++;
    stack->bytes += sizeof *record + record->size;
}

static void drop(undo_stack *stack, undo_record *record)
{
    ASSERT(record);
    *(record == stack->oldest ? &stack->oldest : &record->older->newer) = record->newer;
    *(record == stack->newest ? &stack->newest : &record->newer->older) = record->older;
    stack->count--;
    stack->bytes -= sizeof *record + record->size;
    free(record);
}

void undo_stack_drop_newest(undo_stack *stack)
{
    drop(stack, stack->newest);
}

void undo_stack_drop_oldest(undo_stack *stack)
{
    drop(stack, stack->oldest);
    stack->log_end = 0;
}

void undo_stack_clear(undo_stack *stack)
{
    while (stack->newest)
        undo_stack_drop_newest(stack);
    *stack = (undo_stack){0};
}
