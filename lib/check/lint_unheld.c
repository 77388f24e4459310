/* The lint of layers that nothing holds. Those that touch make one finding. */
#include "check/linter.h"

#include <stdlib.h>

typedef struct unheld_lint {
    const cm_map *map;
    VEC(cm_surface) list;
    keymap index_of;    /* the place of each in the list */
    index_list parents; /* union-find, of those that touch */
    uint32_t *findings; /* for each that is a root */
    bool out_of_memory;
} unheld_lint;

/* Merges the newest layer with those that it touches in one column. */
static void merge_with_column(unheld_lint *unheld, cm_surface at, int32_t x, int32_t z)
{
    stack stack = map_column(unheld->map, x, z);
    layer_range near = stack_layers_beside(stack, cm_map_layer(unheld->map, at), at.layer);
    for (int32_t i = near.first; i < near.end; i++) {
        size_t other = keymap_get(&unheld->index_of, surface_key((cm_surface){x, z, i}));
        if (other != KEYMAP_ABSENT)
            union_find_merge(unheld->parents.items, (uint32_t)other,
                             (uint32_t)unheld->list.count - 1);
    }
}

static void add_unheld(void *context, cm_surface at)
{
    unheld_lint *unheld = context;
    size_t number = unheld->list.count;
    unheld->out_of_memory = unheld->out_of_memory || !vec_push(&unheld->list, at) ||
                            !vec_push(&unheld->parents, (uint32_t)number) ||
                            !keymap_put(&unheld->index_of, surface_key(at), number);
    if (unheld->out_of_memory)
        return;
    merge_with_column(unheld, at, at.x, at.z);
    merge_with_column(unheld, at, at.x - 1, at.z);
    merge_with_column(unheld, at, at.x, at.z - 1);
}

static cm_status describe_unheld(linter *linter, cm_finding *finding)
{
    const char *material = material_of(linter->map, cm_map_layer(linter->map, finding->at))->name;
    if (finding->count == 1)
        return finding_describe(linter, finding, "nothing holds this layer of %s", material);
    return finding_describe(linter, finding,
                            "nothing holds this layer of %s, or %llu more joined to it", material,
                            (unsigned long long)finding->count - 1);
}

static cm_status report_unheld(linter *linter, unheld_lint *unheld)
{
    size_t first = linter->findings.count;
    TRY(cm_map_list_unheld(linter->map, NULL, add_unheld, unheld, linter->error));
    unheld->findings = calloc(unheld->list.count + 1, sizeof *unheld->findings);
    if (unheld->out_of_memory || !unheld->findings)
        return fail_memory(linter->error);
    for (uint32_t i = 0; i < unheld->list.count; i++) {
        uint32_t root = union_find_root(unheld->parents.items, i);
        unheld->findings[i] = NO_INDEX;
        TRY(finding_include(linter, CM_LINT_UNHELD, &unheld->findings[root],
                            unheld->list.items[i]));
    }
    for (size_t i = first; i < linter->findings.count; i++)
        TRY(describe_unheld(linter, &linter->findings.items[i]));
    return CM_OK;
}

cm_status lint_unheld(linter *linter)
{
    unheld_lint unheld = {.map = linter->map};
    cm_status status = report_unheld(linter, &unheld);
    free(unheld.list.items);
    free(unheld.parents.items);
    free(unheld.findings);
    keymap_free(&unheld.index_of);
    return status;
}
