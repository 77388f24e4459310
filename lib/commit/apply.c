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

void name_commit_in_error(const edit *edit, const commit *named, const char *verdict)
{
    char title[40] = "";
    if (edit->options.number)
        (void)snprintf(title, sizeof title, "commit %" PRIu64 ": ", edit->options.number);
    error_prefix(edit->error, "%s%s %s: ", title, named->kind->name, verdict);
    if (named->line)
        blame(&edit->reader, named->line, named->column);
    else if (edit->reader.name)
        error_prefix(edit->error, "%s: ", edit->reader.name);
}

cm_status commit_blame(const edit *edit, const commit *failed, cm_status status)
{
    if (status != CM_OK && status != CM_INVALID) /* a malformed one has named its own line */
        name_commit_in_error(edit, failed, status == CM_REFUSED ? "refused" : "failed");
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
