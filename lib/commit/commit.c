#include "commit/commit.h"
#include "edit/edit.h"

#include <inttypes.h>

cm_status commit_new(const char *name, cm_commit **commit, cm_error *error)
{
    arena arena = {0};
    const char *copy = arena_text(&arena, name ? name : "");
    *commit = copy ? arena_zeroed(&arena, 1, sizeof **commit) : NULL;
    if (!*commit) {
        arena_free(&arena);
        return fail_memory(error);
    }
    **commit = (cm_commit){.arena = arena, .name = name ? copy : NULL};
    return CM_OK;
}

void cm_commit_free(cm_commit *commit)
{
    if (commit) {
        arena arena = commit->arena; /* the commit lives in its own arena */
        arena_free(&arena);
    }
}

cm_status commit_finish(cm_status status, cm_commit **commit)
{
    if (status != CM_OK) {
        cm_commit_free(*commit);
        *commit = NULL;
    }
    return status;
}

cm_status commit_make(cm_commit *owner, const commit_kind *kind, const void *arguments,
                      commit *made, cm_error *error)
{
    *made = (commit){.kind = kind,
                     .arguments = form_copy_to_arena(&owner->arena, kind->form, arguments)};
    return made->arguments ? CM_OK : fail_memory(error);
}

static cm_status read_to_scale(edit *edit, const commit *commit, const void **arguments)
{
    length_scale scale = scale_of(edit->map->rules);
    reader reader = edit->reader;
    void *read = arena_zeroed(&edit->scratch, 1, commit->kind->form->size);
    reader.scale = &scale;
    *arguments = read;
    return read ? read_form_except(&reader, commit->unscaled, commit->kind->form, "kind", read)
                : fail_memory(edit->error);
}

cm_status commit_run(edit *edit, const commit *commit)
{
    const struct commit *outer = edit->running;
    const void *arguments = commit->arguments;
    edit->running = commit;
    if (commit->unscaled)
        TRY(read_to_scale(edit, commit, &arguments));
    TRY(commit->kind->apply(edit, arguments));
    edit->running = outer;
    return CM_OK;
}

cm_status commit_run_all(edit *edit, const commit_list *commits)
{
    for (size_t i = 0; i < commits->count; i++)
        TRY(commit_run(edit, &commits->items[i]));
    return CM_OK;
}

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
