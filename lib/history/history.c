/* Undo, redo, and writing the log. Each commit leaves the delta that reverses it on the undo stack;
 * undoing it leaves one on the redo stack. Beneath both lies the log of earlier runs. */
#include "commit/apply.h"
#include "edit/delta.h"
#include "history/log_reader.h"

typedef struct undo_record {
    struct undo_record *older, *newer;
    size_t size;
    uint8_t delta[];
} undo_record;

/* The deltas that undo, or redo, can apply, the newest on top. */
typedef struct undo_stack {
    undo_record *oldest, *newest;
    size_t count;
    uint64_t bytes;
    size_t log_end;   /* beneath the records lie so many bytes of an earlier log */
    bool over_budget; /* or records that were dropped for want of memory */
} undo_stack;

struct cm_history {
    cm_map *map;
    undo_stack undo, redo;
    size_t undo_depth;
    log_text earlier;
    cm_sink log;   /* `write` is NULL if there is none */
    log_line last; /* of the log; only its hash, mark and version count */
    bool begun;    /* the mark `begin` is to come before the next commit */
};

/* What one commit takes from the stacks, and adds to them. */
typedef struct undo_transfer {
    undo_stack *from, *to; /* `from` is NULL for a new commit */
    size_t log_end;        /* of `from`, afterwards */
    cm_buffer result, inverse;
    undo_record *record; /* of the inverse; NULL if nothing can ask for it */
} undo_transfer;

/* ---- The stacks ---- */

/* NULL when memory runs out. Free it, or push it. */
static undo_record *undo_record_new(const cm_buffer *delta)
{
    undo_record *record = cm_malloc(sizeof *record + delta->size);
    if (record)
        *record = (undo_record){.size = delta->size};
    if (record && delta->size)
        memcpy(record->delta, delta->bytes, delta->size);
    return record;
}

static void undo_stack_push(undo_stack *stack, undo_record *record)
{
    record->older = stack->newest;
    *(stack->newest ? &stack->newest->newer : &stack->oldest) = record;
    stack->newest = record;
    stack->count++;
    stack->bytes += sizeof *record + record->size;
}

static void undo_stack_drop(undo_stack *stack, undo_record *record)
{
    ASSERT(record);
    *(record == stack->oldest ? &stack->oldest : &record->older->newer) = record->newer;
    *(record == stack->newest ? &stack->newest : &record->newer->older) = record->older;
    stack->count--;
    stack->bytes -= sizeof *record + record->size;
    cm_free(record);
}

/* Without the oldest, the log beneath is out of reach. */
static void undo_stack_drop_oldest(undo_stack *stack)
{
    undo_stack_drop(stack, stack->oldest);
    stack->log_end = 0;
}

static void undo_stack_clear(undo_stack *stack)
{
    while (stack->newest)
        undo_stack_drop(stack, stack->newest);
    *stack = (undo_stack){0};
}

/* ---- The log ---- */

/* `entry` is NULL for a line without a commit. */
static cm_status write_line(cm_history *history, log_line line, const log_entry *entry,
                            cm_error *error)
{
    TRY(write_log_line(history->log, &line, entry, error));
    history->last = line;
    return CM_OK;
}

static cm_status log_commit(cm_history *history, edit *edit, const commit *logged,
                            undo_transfer *transfer)
{
    log_entry entry = {logged, &transfer->result, &transfer->inverse};
    log_line line = {.hash = cm_map_hash(edit->map),
                     .no_collapse = edit->options.no_collapse,
                     .no_span = edit->options.no_span};
    TRY(delta_pack(edit, DELTA_RESULT, &transfer->result));
    TRY(commit_blame(edit, logged, check_loggable(&entry, edit->map->memory_limit, edit->error)));
    TRY(report_changes(edit)); /* nothing may fail once the line is written */
    if (history->begun)
        TRY(write_line(history, (log_line){.mark = CM_LOG_BEGIN, .hash = history->last.hash}, NULL,
                       edit->error));
    history->begun = false;
    return write_line(history, line, &entry, edit->error);
}

static cm_status check_log_matches(const cm_history *history, cm_error *error)
{
    if (history->log.write && cm_map_hash(history->map) != history->last.hash)
        return fail(error, CM_INVALID,
                    "the map was changed outside its history, so the log cannot go on");
    return CM_OK;
}

static cm_status open_log(cm_history *history, cm_error *error)
{
    const log_text *earlier = &history->earlier;
    if (!earlier->size && !history->log.write)
        return CM_OK;
    uint64_t hash = cm_map_hash(history->map);
    if (!earlier->size)
        return write_line(history, (log_line){.version = LOG_VERSION, .hash = hash}, NULL, error);
    TRY(log_check_end(earlier, hash, &history->last, error));
    if (!history->log.write || earlier->text[earlier->size - 1] == '\n')
        return CM_OK;
    int failure = history->log.write(history->log.context, "\n", 1);
    return failure ? error_from_errno(error, failure, "cannot write the log") : CM_OK;
}

cm_status cm_history_mark(cm_history *history, cm_log_mark mark, cm_error *error)
{
    const log_line *last = &history->last;
    if (mark < CM_LOG_BEGIN || mark > CM_LOG_SENT)
        return fail(error, CM_INVALID, "unknown mark %d", (int)mark);
    TRY(check_log_matches(history, error));
    bool has_no_commits = history->begun;
    history->begun = mark == CM_LOG_BEGIN;
    /* A run without commits has nothing to mark, unless it saves the map of an earlier one. */
    bool idle =
        last->version || last->mark == CM_LOG_SAVED || (mark == CM_LOG_SENT && has_no_commits);
    if (!history->log.write || history->begun || idle)
        return CM_OK;
    return write_line(history, (log_line){.mark = (int)mark, .hash = last->hash}, NULL, error);
}

/* ---- The history ---- */

void cm_history_options_init(cm_history_options *options, size_t size)
{
    options_init(options, size, &(cm_history_options){.undo_depth = SIZE_MAX}, sizeof *options);
}

cm_status cm_history_new(cm_map *map, const cm_history_options *options, cm_history **history,
                         cm_error *error)
{
    cm_history_options given;
    *history = NULL;
    cm_history_options_init(&given, sizeof given);
    TRY(options_take(&given, options, error));
    *history = cm_malloc(sizeof **history);
    if (!*history)
        return fail_memory(error);
    **history = (cm_history){
        .map = map,
        .undo.log_end = given.earlier_size,
        .redo.log_end = given.earlier_size,
        .undo_depth = given.undo_depth,
        .earlier = {given.earlier, given.name ? given.name : "log", given.earlier_size},
        .log = given.log};
    cm_status status = open_log(*history, error);
    if (status != CM_OK) {
        cm_free(*history);
        *history = NULL;
    }
    return status;
}

void cm_history_free(cm_history *history)
{
    if (!history)
        return;
    undo_stack_clear(&history->undo);
    undo_stack_clear(&history->redo);
    cm_free(history);
}

static cm_status undo_or_redo(const cm_history *history, undo_transfer *transfer, edit *edit,
                              const commit_kind *kind)
{
    const undo_stack *from = transfer->from;
    bool found;
    if (from->newest)
        return restore_delta(edit, from->newest->delta, from->newest->size);
    if (from->over_budget)
        return fail(edit->error, CM_LIMIT,
                    "its record was dropped to keep within the memory limit (a log keeps it for a "
                    "later run, and COLMAP_MAX_MEMORY raises the limit)");
    TRY(log_undo_or_redo(&history->earlier, kind, &transfer->log_end, edit, &found));
    if (found)
        return CM_OK;
    return refuse(edit, "there is nothing to %s%s", kind->name,
                  history->earlier.size ? "" : " (only a log reaches into earlier runs)");
}

static cm_status apply_commit(const cm_history *history, undo_transfer *transfer, edit *edit,
                              const cm_commit *commit)
{
    if (!transfer->from || commit->logged.result)
        return commit_apply_or_replay(edit, commit);
    TRY(replay_begin(edit, commit));
    TRY(commit_blame(edit, &commit->root,
                     undo_or_redo(history, transfer, edit, commit->root.kind)));
    return replay_end(edit, commit);
}

static cm_status apply_and_log(cm_history *history, undo_transfer *transfer, edit *edit,
                               const cm_commit *commit)
{
    bool keeps = transfer->to == &history->redo || history->undo_depth;
    TRY(check_log_matches(history, edit->error));
    TRY(apply_commit(history, transfer, edit, commit));
    if (keeps || history->log.write)
        TRY(delta_pack(edit, DELTA_INVERSE, &transfer->inverse));
    if (keeps && !(transfer->record = undo_record_new(&transfer->inverse)))
        return fail_memory(edit->error);
    return history->log.write ? log_commit(history, edit, &commit->root, transfer) : CM_OK;
}

/* The records and the map share the memory limit. Those furthest from the present go first. */
static void trim(cm_history *history)
{
    undo_stack *undo = &history->undo, *redo = &history->redo;
    while (undo->count > history->undo_depth)
        undo_stack_drop_oldest(undo);
    while ((undo->count || redo->count) &&
           map_check_bytes(history->map, undo->bytes + redo->bytes, NULL) != CM_OK) {
        undo_stack *deeper = undo->count >= redo->count ? undo : redo;
        undo_stack_drop_oldest(deeper);
        deeper->over_budget = true;
    }
}

static void update_stacks(cm_history *history, const undo_transfer *transfer)
{
    if (!transfer->from)
        undo_stack_clear(&history->redo);
    else if (transfer->from->newest)
        undo_stack_drop(transfer->from, transfer->from->newest);
    else
        transfer->from->log_end = transfer->log_end;
    if (transfer->record)
        undo_stack_push(transfer->to, transfer->record);
    else
        undo_stack_clear(transfer->to);
    trim(history);
}

cm_status cm_history_apply(cm_history *history, const cm_commit *commit,
                           const cm_apply_options *options, cm_error *error)
{
    undo_transfer transfer = {.to = &history->undo};
    edit edit;
    cm_error unwanted; /* a report still needs the words of a refusal */
    edit_begin(&edit, history->map, commit->name, error ? error : &unwanted);
    if (commit->root.kind == &undo_kind)
        transfer = (struct undo_transfer){.from = &history->undo, .to = &history->redo};
    if (commit->root.kind == &redo_kind)
        transfer.from = &history->redo;
    transfer.log_end = transfer.from ? transfer.from->log_end : 0;
    TRY(options_take(&edit.options, options, error));
    cm_status status = edit_end(&edit, apply_and_log(history, &transfer, &edit, commit));
    if (status == CM_OK)
        update_stacks(history, &transfer);
    else
        cm_free(transfer.record);
    cm_buffer_free(&transfer.result);
    cm_buffer_free(&transfer.inverse);
    return status;
}

cm_status cm_history_undo(cm_history *history, const cm_apply_options *options, cm_error *error)
{
    return cm_history_apply(history, &(cm_commit){.root = {.kind = &undo_kind, .arguments = ""}},
                            options, error);
}

cm_status cm_history_redo(cm_history *history, const cm_apply_options *options, cm_error *error)
{
    return cm_history_apply(history, &(cm_commit){.root = {.kind = &redo_kind, .arguments = ""}},
                            options, error);
}
