/* Runs the lints: cm-check(1). */
#include "check/run_lints.h"
#include "base/number.h"
#include "text/answer.h"

#include <stdarg.h>
#include <stdlib.h>

cm_finding *finding_add(linter *linter, cm_lint lint, cm_surface at)
{
    if (!vec_push(&linter->findings, (cm_finding){.lint = lint, .at = at}))
        return NULL;
    return &linter->findings.items[linter->findings.count - 1];
}

void finding_include(cm_finding *finding, cm_surface surface)
{
    finding->region = region_union(finding->region, (cm_region){surface.x, surface.z, 1, 1});
    finding->count++;
}

cm_status finding_describe(linter *linter, cm_finding *finding, const char *format, ...)
{
    char message[sizeof linter->error->message];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    finding->message = arena_text(&linter->messages, message);
    return finding->message ? CM_OK : fail_memory(linter->error);
}

uint32_t union_find_root(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

void union_find_merge(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = union_find_root(parents, a);
    b = union_find_root(parents, b);
    parents[MAX(a, b)] = MIN(a, b);
}

void cm_check_options_init(cm_check_options *options, size_t size)
{
    options_init(options, size, &(cm_check_options){0}, sizeof(cm_check_options));
}

static cm_status run_lints(linter *linter, const cm_walker *walker)
{
    TRY(mover_init(&linter->mover, linter->map, walker, linter->error));
    /* Units move and doors open. A diagonal step leads nowhere that two straight ones do not. */
    linter->mover.alone = true;
    linter->mover.walker.opens_doors = true;
    linter->mover.walker.neighbours = 4;
    TRY(reach_graph_build(&linter->graph, &linter->mover, linter->error));
    linter->marks = calloc((size_t)linter->graph.count + 1, sizeof *linter->marks);
    linter->used = calloc(waiver_count(linter->waivers) + 1, sizeof *linter->used);
    if (!linter->marks || !linter->used)
        return fail_memory(linter->error);
    TRY(lint_starts(linter));
    TRY(lint_rooms(linter));
    TRY(lint_traps(linter));
    return lint_unheld(linter);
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
    free(linter.marks);
    free(linter.used);
    free(linter.findings.items);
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
