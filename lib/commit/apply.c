#include "commit/apply.h"
#include "world/settle.h"

#include <inttypes.h>

/* Applies and settles a whole commit. */
static cm_status commit_apply(edit *edit, const commit *commit)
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
    name_commit_in_error(edit, &commit->root, "does not replay");
    return CM_INVALID;
}

cm_status replay_begin(edit *edit, const cm_commit *commit)
{
    if (commit->logged.known) {
        edit->options.no_collapse = commit->logged.no_collapse;
        edit->is_replayed = true;
        edit->options.no_span = commit->logged.no_span;
        edit->map->version_1_rules = commit->logged.is_version_1;
    }
    return check_hash(edit, commit, commit->logged.before,
                      "it was logged on another map, or another state of this one");
}

cm_status replay_end(const edit *edit, const cm_commit *commit)
{
    return check_hash(edit, commit, commit->logged.after, "its result differs");
}

static cm_status apply_result(edit *edit, const cm_commit *commit)
{
    cm_status status = restore_kind.apply(edit, commit->logged.result);
    if (status == CM_REFUSED) {
        name_commit_in_error(edit, &commit->root, "does not replay: its 'result' is damaged");
        status = edit->error->status = CM_INVALID;
    }
    TRY(status);
    return check_hash(edit, commit, commit->logged.after, "its 'result' is damaged");
}

/* The rules may have been corrected since it was logged. */
static cm_status replay_with_result(edit *edit, const cm_commit *commit)
{
    if (commit->root.kind == &undo_kind || commit->root.kind == &redo_kind)
        return apply_result(edit, commit);
    cm_status status = commit_apply(edit, &commit->root);
    if (status == CM_NO_MEMORY ||
        (status == CM_OK && cm_map_hash(edit->map) == commit->logged.after))
        return status;
    edit_restart(edit);
    TRY(apply_result(edit, commit));
    error_set(edit->error, CM_OK, "the result that the log holds is used");
    name_commit_in_error(edit, &commit->root,
                         status == CM_OK ? "has another result under this release's rules"
                                         : "is not accepted under this release's rules");
    notify(edit->options.notice, edit->options.notice_context, "%s", edit->error->message);
    return CM_OK;
}

cm_status commit_apply_or_replay(edit *edit, const cm_commit *commit)
{
    TRY(replay_begin(edit, commit));
    if (commit->logged.result)
        return replay_with_result(edit, commit);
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
    return edit_end(&edit, commit_apply_or_replay(&edit, commit));
}
