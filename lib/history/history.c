/* Undo, redo, and writing the log. */
#include "commit/log_line.h"
#include "edit/effects.h"
#include "history/log.h"
#include "history/patch.h"
#include "text/write.h"

#include <stdlib.h>

/* What undo, or redo, can reach: patches, and beneath them the first `end` bytes of the earlier
 * log. */
typedef struct pile {
    VEC(patch *) patches;
    size_t end;
} pile;

struct cm_history {
    cm_map *map;
    pile undo, redo;
    log_text earlier;
    cm_sink log;   /* `write` is NULL if there is none */
    uint64_t hash; /* where the log ends */
};

/* One commit's passage through a history. */
typedef struct move {
    pile *from, *to; /* `from` is NULL for a new commit */
    size_t end;      /* of `from`, afterwards */
    patch *inverse;
} move;

static void pile_clear(pile *pile)
{
    while (pile->patches.count)
        patch_free(pile->patches.items[--pile->patches.count]);
    pile->end = 0;
}

/* ---- The log ---- */

/* `logged` and `inverse` are NULL for a line without a commit. */
static cm_status write_line(cm_history *history, log_line line, const commit *logged,
                            const restore_arguments *inverse, cm_error *error)
{
    writer writer;
    line.hash = cm_map_hash(history->map);
    writer_start(&writer, history->log, false);
    write_open(&writer, '{');
    write_members(&writer, &log_line_form, &line);
    if (logged) {
        write_key(&writer, "commit");
        commit_field.write(&writer, logged);
        write_key(&writer, "inverse");
        write_form(&writer, &restore_form, inverse);
    }
    write_close(&writer, '}');
    write_newline(&writer);
    TRY(out_finish(&writer.out, error));
    history->hash = line.hash;
    return CM_OK;
}

static cm_status log_commit(cm_history *history, edit *edit, const commit *logged,
                            const patch *inverse)
{
    restore_arguments restore;
    log_line line = {.no_collapse = edit->options.no_collapse, .no_span = edit->options.no_span};
    TRY(commit_blame(edit, logged, check_loggable(logged, edit->error)));
    TRY(patch_spell(inverse, edit->map, &edit->scratch, &restore, edit->error));
    TRY(report_changes(edit)); /* nothing may fail once the line is written */
    return write_line(history, line, logged, &restore, edit->error);
}

static cm_status check_in_step(const cm_history *history, cm_error *error)
{
    if (history->log.write && cm_map_hash(history->map) != history->hash)
        return fail(error, CM_INVALID,
                    "the map was changed outside its history, so the log cannot go on");
    return CM_OK;
}

static cm_status open_log(cm_history *history, cm_error *error)
{
    const log_text *earlier = &history->earlier;
    if (!earlier->size)
        return history->log.write
                   ? write_line(history, (log_line){.version = LOG_VERSION}, NULL, NULL, error)
                   : CM_OK;
    history->hash = cm_map_hash(history->map);
    TRY(log_check_end(earlier, history->hash, error));
    if (!history->log.write || earlier->text[earlier->size - 1] == '\n')
        return CM_OK;
    int failure = history->log.write(history->log.context, "\n", 1);
    return failure ? error_from_errno(error, failure, "cannot write the log") : CM_OK;
}

cm_status cm_history_mark(cm_history *history, cm_log_mark mark, cm_error *error)
{
    if (mark != CM_LOG_BEGIN && mark != CM_LOG_SAVED)
        return fail(error, CM_INVALID, "unknown mark %d", (int)mark);
    TRY(check_in_step(history, error));
    return history->log.write
               ? write_line(history, (log_line){.mark = (int)mark}, NULL, NULL, error)
               : CM_OK;
}

/* ---- The history ---- */

void cm_history_options_init(cm_history_options *options, size_t size)
{
    options_init(options, size, &(cm_history_options){0}, sizeof *options);
}

cm_status cm_history_new(cm_map *map, const cm_history_options *options, cm_history **history,
                         cm_error *error)
{
    cm_history_options given;
    *history = NULL;
    cm_history_options_init(&given, sizeof given);
    TRY(options_take(&given, options, error));
    *history = malloc(sizeof **history);
    if (!*history)
        return fail_memory(error);
    **history = (cm_history){
        .map = map,
        .undo.end = given.earlier_size,
        .redo.end = given.earlier_size,
        .earlier = {given.earlier, given.name ? given.name : "log", given.earlier_size},
        .log = given.log};
    cm_status status = open_log(*history, error);
    if (status != CM_OK) {
        free(*history);
        *history = NULL;
    }
    return status;
}

void cm_history_free(cm_history *history)
{
    if (!history)
        return;
    pile_clear(&history->undo);
    pile_clear(&history->redo);
    free(history->undo.patches.items);
    free(history->redo.patches.items);
    free(history);
}

static cm_status step(const cm_history *history, move *move, edit *edit, const commit_kind *kind)
{
    const pile *from = move->from;
    bool found;
    move->end = from->end;
    if (from->patches.count)
        return patch_apply(from->patches.items[from->patches.count - 1], edit);
    TRY(log_step(&history->earlier, kind, &move->end, edit, &found));
    if (found)
        return CM_OK;
    return refuse(edit, "there is nothing to %s%s", kind->name,
                  history->earlier.size ? "" : " (only a log reaches into earlier runs)");
}

static cm_status attempt(cm_history *history, move *move, edit *edit, const cm_commit *commit)
{
    TRY(check_in_step(history, edit->error));
    TRY(replay_begin(edit, commit));
    TRY(move->from ? commit_blame(edit, &commit->root, step(history, move, edit, commit->root.kind))
                   : commit_apply(edit, &commit->root));
    TRY(replay_end(edit, commit));
    TRY(patch_from_edit(edit, &move->inverse));
    if (!vec_reserve(&move->to->patches, 1))
        return fail_memory(edit->error);
    return history->log.write ? log_commit(history, edit, &commit->root, move->inverse) : CM_OK;
}

static void complete(cm_history *history, const move *move)
{
    if (!move->from)
        pile_clear(&history->redo);
    else if (move->from->patches.count)
        patch_free(move->from->patches.items[--move->from->patches.count]);
    else
        move->from->end = move->end;
    move->to->patches.items[move->to->patches.count++] = move->inverse;
}

cm_status cm_history_apply(cm_history *history, const cm_commit *commit,
                           const cm_apply_options *options, cm_error *error)
{
    move move = {.to = &history->undo};
    edit edit;
    cm_error unwanted; /* a report still needs the words of a refusal */
    if (commit->root.kind == &undo_kind)
        move = (struct move){.from = &history->undo, .to = &history->redo};
    if (commit->root.kind == &redo_kind)
        move.from = &history->redo;
    edit_begin(&edit, history->map, commit->name, error ? error : &unwanted);
    TRY(options_take(&edit.options, options, error));
    cm_status status = edit_end(&edit, attempt(history, &move, &edit, commit));
    if (status == CM_OK)
        complete(history, &move);
    else
        patch_free(move.inverse);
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
