/* The lints of places with no way in or no way out: sealed-room and trap. Areas at fault that a
 * step joins make one pocket, and each pocket makes one finding. */
#include "check/run_lints.h"

#include <stdlib.h>

typedef struct cluster_lint {
    linter *linter;
    uint32_t *parents;  /* for each area */
    uint32_t *findings; /* for each area that names a set */
} cluster_lint;

static bool at_fault(const linter *linter, const reach_vertex *vertex)
{
    return linter->marks[vertex->component] & AT_FAULT;
}

/* NOWHERE until it has one. */
static uint32_t *finding_of(const cluster_lint *clusters, const reach_vertex *vertex)
{
    return &clusters->findings[union_find_root(clusters->parents, vertex->component)];
}

static uint32_t cluster_at(const void *context, cm_surface at)
{
    const cluster_lint *clusters = context;
    uint32_t vertex = vertex_at(&clusters->linter->graph, at);
    return vertex == NO_INDEX
               ? NO_INDEX
               : *finding_of(clusters, &clusters->linter->graph.vertices.items[vertex]);
}

static void merge_clusters(cluster_lint *clusters)
{
    const linter *linter = clusters->linter;
    const reach_graph *graph = &linter->graph;
    for (uint32_t component = 0; component < graph->count; component++) {
        clusters->parents[component] = component;
        clusters->findings[component] = NO_INDEX;
    }
    for (size_t i = 0; i < graph->vertices.count; i++) {
        const reach_vertex *vertex = &graph->vertices.items[i];
        for (uint32_t step = vertex->first_step;
             at_fault(linter, vertex) && step < vertex[1].first_step; step++)
            if (at_fault(linter, step_end(graph, step)))
                union_find_merge(clusters->parents, vertex->component,
                                 step_end(graph, step)->component);
    }
}

static cm_status list_clusters(cluster_lint *clusters, cm_lint lint)
{
    linter *linter = clusters->linter;
    merge_clusters(clusters);
    for (size_t i = 0; i < linter->graph.vertices.count; i++) {
        const reach_vertex *vertex = &linter->graph.vertices.items[i];
        if (!at_fault(linter, vertex))
            continue;
        uint32_t *finding = finding_of(clusters, vertex);
        if (*finding == NO_INDEX) {
            *finding = (uint32_t)linter->findings.count;
            if (!finding_add(linter, lint, vertex_surface(vertex)))
                return fail_memory(linter->error);
        }
        finding_include(&linter->findings.items[*finding], vertex_surface(vertex));
    }
    return CM_OK;
}

static cm_status describe_rooms(cluster_lint *clusters, size_t first)
{
    linter *linter = clusters->linter;
    for (size_t i = first; i < linter->findings.count; i++) {
        cm_finding *finding = &linter->findings.items[i];
        TRY(finding_describe(linter, finding, "a room of %llu surfaces cannot be reached from %s",
                             (unsigned long long)finding->count,
                             linter->has_starts ? "any spawn or town" : "outside"));
    }
    return CM_OK;
}

/* Places each trap where the first step into it lands. */
static cm_status describe_traps(cluster_lint *clusters, size_t first)
{
    linter *linter = clusters->linter;
    const reach_graph *graph = &linter->graph;
    for (size_t i = 0; first < linter->findings.count && i < graph->vertices.count; i++) {
        const reach_vertex *from = &graph->vertices.items[i];
        if ((linter->marks[from->component] & (REACHED | AT_FAULT)) != REACHED)
            continue;
        for (uint32_t step = from->first_step; step < from[1].first_step; step++) {
            const reach_vertex *to = step_end(graph, step);
            cm_finding *finding =
                at_fault(linter, to) ? &linter->findings.items[*finding_of(clusters, to)] : NULL;
            if (!finding || finding->message)
                continue;
            finding->at = vertex_surface(to);
            TRY(finding_describe(linter, finding,
                                 "a walker who comes from " SURFACE " is caught on %llu surface%s, "
                                 "with no way back",
                                 SURFACE_OF(vertex_surface(from)),
                                 (unsigned long long)finding->count,
                                 finding->count == 1 ? "" : "s"));
        }
    }
    return CM_OK;
}

static cm_status report_clusters(linter *linter, cm_lint lint,
                                 cm_status (*describe_all)(cluster_lint *clusters, size_t first))
{
    size_t first = linter->findings.count, count = linter->graph.count;
    uint32_t *both = calloc(2 * count + 1, sizeof *both);
    if (!both)
        return fail_memory(linter->error);
    cluster_lint clusters = {linter, both, both + count};
    cm_status status = list_clusters(&clusters, lint);
    if (status == CM_OK)
        status = describe_all(&clusters, first);
    if (status == CM_OK)
        waive(linter, lint, first, cluster_at, &clusters);
    for (size_t component = 0; component < count; component++)
        linter->marks[component] &= (uint8_t)~AT_FAULT;
    free(both);
    return status;
}

cm_status lint_rooms(linter *linter)
{
    uint8_t *marks = linter->marks;
    if (!linter->has_starts) {
        /* Play could start anywhere outside, or in a cave. */
        for (uint32_t component = 0; component < linter->graph.count; component++)
            marks[component] |= is_room(linter, component, true) ? 0 : REACHED;
        mark_descendants(&linter->graph, marks, REACHED);
    }
    for (uint32_t component = 0; component < linter->graph.count; component++)
        if (!(marks[component] & REACHED) && is_room(linter, component, false))
            marks[component] |= AT_FAULT;
    return report_clusters(linter, CM_LINT_SEALED_ROOM, describe_rooms);
}

cm_status lint_traps(linter *linter)
{
    for (uint32_t component = 0; linter->has_starts && component < linter->graph.count; component++)
        if ((linter->marks[component] & (REACHED | RETURNS)) == REACHED)
            linter->marks[component] |= AT_FAULT;
    return report_clusters(linter, CM_LINT_TRAP, describe_traps);
}
