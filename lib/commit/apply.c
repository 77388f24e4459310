/* Applies a commit, and the commits within it, as one edit. */
#include "commit/commit.h"
#include "world/settle.h"

#include <inttypes.h>

cm_status commit_run(edit *edit, const commit *commit)
{
    const struct commit *outer = edit->running;
    edit->running = commit;
    TRY(commit->kind->apply(edit, commit->arguments));
    edit->running = outer;
    return CM_OK;
}

static cm_status apply_batch(edit *edit, const void *arguments)
{
    const commit_list *commits = &((const batch_arguments *)arguments)->commits;
    for (size_t i = 0; i < commits->count; i++)
        TRY(commit_run(edit, &commits->items[i]));
    return CM_OK;
}

static const field batch_fields[] = {
    FIELD(batch_arguments, commits, FIELD_LIST, REQUIRED,
          .item = ITEM(commit, FIELD_CUSTOM, .custom = &commit_field), .help = "a list of commits"),
};
const commit_kind batch_kind = {
    .name = "batch",
    .form = &(const form){FORM("batch", batch_arguments, batch_fields)},
    .apply = apply_batch,
    .summary = "apply several commits as one, or none of them",
    .example = "{kind: batch, commits: [{kind: remove_layer, region: [0,0,1,1]}]}",
};

static void name_commit(const edit *edit, const commit *failed, const char *verdict)
{
    char title[40] = "";
    if (edit->options.number)
        (void)snprintf(title, sizeof title, "commit %" PRIu64 ": ", edit->options.number);
    error_prefix(edit->error, "%s%s %s: ", title, failed->kind->name, verdict);
    if (failed->line)
        blame(&edit->reader, failed->line, failed->column);
    else if (edit->reader.name)
        error_prefix(edit->error, "%s: ", edit->reader.name);
}

cm_status commit_blame(const edit *edit, const commit *failed, cm_status status)
{
    if (status != CM_OK && status != CM_INVALID) /* a malformed one has named its own line */
        name_commit(edit, failed, status == CM_REFUSED ? "refused" : "failed");
    return status;
}

cm_status commit_apply(edit *edit, const commit *commit)
{
    edit->running = commit;
    cm_status status = commit_run(edit, commit);
    if (status == CM_OK)
        status = edit_settle(edit);
    return commit_blame(edit, edit->running, status);
}

static cm_status check_hash(const edit *edit, const cm_commit *commit, uint64_t logged,
                            const char *problem)
{
    if (!commit->logged.known || cm_map_hash(edit->map) == logged)
        return CM_OK;
    error_set(edit->error, CM_INVALID,
              "%s: the log has hash %016" PRIx64 ", and the map %016" PRIx64, problem, logged,
              cm_map_hash(edit->map));
    name_commit(edit, &commit->root, "does not replay");
    return CM_INVALID;
}

cm_status replay_begin(edit *edit, const cm_commit *commit)
{
    if (commit->logged.known) {
        edit->options.no_collapse = commit->logged.no_collapse;
        edit->options.no_span = commit->logged.no_span;
    }
    return check_hash(edit, commit, commit->logged.before,
                      "it was logged on another map, or another state of this one");
}

cm_status replay_end(const edit *edit, const cm_commit *commit)
{
    return check_hash(edit, commit, commit->logged.after, "its result differs");
}

static cm_status apply_checked(edit *edit, const cm_commit *commit)
{
    TRY(replay_begin(edit, commit));
    TRY(commit_apply(edit, &commit->root));
    return replay_end(edit, commit);
}

cm_status cm_map_apply(cm_map *map, const cm_commit *commit, const cm_apply_options *options,
                       cm_error *error)
{
    edit edit;
    cm_error unwanted; /* a report still needs the words of a refusal */
    edit_begin(&edit, map, commit->name, error ? error : &unwanted);
    TRY(options_take(&edit.options, options, error));
    return edit_end(&edit, apply_checked(&edit, commit));
}
