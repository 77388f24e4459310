/* Runs the lints: cm-check(1). */
#include "check/linter.h"
#include "text/write.h"

void cm_check_options_init(cm_check_options *options, size_t size)
{
    options_init(options, size, &(cm_check_options){0}, sizeof(cm_check_options));
}

static cm_status run_lints(linter *linter, const cm_walker *walker)
{
    TRY(mover_init(&linter->mover, linter->map, walker, linter->error));
    /* Units move and doors open, even locked ones. Except among slanting panels, a diagonal step
     * leads nowhere that two straight ones do not. */
    linter->mover.ignores_units = true;
    linter->mover.walker.opens_doors = true;
    linter->mover.keys.unlocks = true;
    if (!map_has_pieces(linter->map))
        linter->mover.walker.neighbours = 4;
    TRY(reach_graph_build(&linter->graph, &linter->mover, linter->error));
    linter->marks = cm_calloc((size_t)linter->graph.component_count + 1, sizeof *linter->marks);
    if (!linter->marks)
        return fail_memory(linter->error);
    TRY(prepare_waivers(linter));
    TRY(lint_starts(linter));
    TRY(lint_rooms(linter));
    TRY(lint_traps(linter));
    TRY(lint_unheld(linter));
    apply_waivers(linter);
    return CM_OK;
}

cm_status cm_map_check(const cm_map *map, const cm_check_options *options, cm_finding_fn *visit,
                       void *context, cm_error *error)
{
    cm_check_options chosen;
    cm_check_options_init(&chosen, sizeof chosen);
    TRY(options_take(&chosen, options, error));
    linter linter = {.map = map, .waivers = chosen.waivers, .error = error};
    cm_status status = run_lints(&linter, chosen.walker);
    for (size_t i = 0; status == CM_OK && i < linter.findings.count; i++)
        visit(context, &linter.findings.items[i]);
    if (status == CM_OK)
        report_unused_waivers(&linter, chosen.notice, chosen.notice_context);
    mover_free(&linter.mover);
    reach_graph_free(&linter.graph);
    arena_free(&linter.messages);
    keymap_free(&linter.waived_at);
    cm_free(linter.marks);
    cm_free(linter.used);
    cm_free(linter.findings.items);
    return status;
}

cm_status cm_finding_write(const cm_finding *finding, cm_sink sink, cm_error *error)
{
    writer writer;
    answer_start(&writer, sink);
    put_text(&writer, "kind", "finding");
    put_text(&writer, "lint", cm_lint_name(finding->lint));
    open_object(&writer, "at");
    put_surface(&writer, finding->at);
    write_close(&writer, '}');
    write_key(&writer, "region");
    write_form(&writer, &region_form, &finding->region);
    write_key(&writer, "count");
    write_int(&writer, (int64_t)finding->count);
    put_text(&writer, "message", finding->message);
    put_text(&writer, "waived", finding->waived);
    return answer_finish(&writer, error);
}
