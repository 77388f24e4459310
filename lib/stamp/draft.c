/* Tries a stamp's commits on a copy of the map as they are made. */
#include "stamp/stamper.h"

/* What the specs fill in must belong to the result. */
static cm_status resolve_specs(stamper *stamper, cm_commit *pending)
{
    pending->arena = stamper->result->arena;
    cm_status status = cm_commit_resolve(pending, stamper->options.specs, stamper->error);
    stamper->result->arena = pending->arena;
    return status;
}

cm_status update_draft(stamper *stamper, source_position cause)
{
    size_t count = stamper->commits.count - stamper->applied;
    if (count == 0)
        return CM_OK;
    batch_arguments batch = {{stamper->commits.items + stamper->applied, count}};
    cm_commit pending = {.name = cause.path, .root = {.kind = &batch_kind, .arguments = &batch}};
    if (count == 1)
        pending.root = batch.commits.items[0];
    pending.root.line = cause.line;
    pending.root.column = cause.column;
    stamper->applied = stamper->commits.count;
    if (stamper->options.specs)
        TRY(resolve_specs(stamper, &pending));
    cm_apply_options options;
    cm_apply_options_init(&options, sizeof options);
    options.no_collapse = true; /* the whole batch collapses once, at its end */
    stamper->draft->version_1_rules = stamper->map->version_1_rules;
    return cm_map_apply(stamper->draft, &pending, &options, stamper->error);
}
