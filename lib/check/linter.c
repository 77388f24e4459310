#include "check/linter.h"

#include <stdarg.h>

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
