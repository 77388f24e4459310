#include "check/linter.h"

#include <stdarg.h>

cm_status finding_include(linter *linter, cm_lint lint, uint32_t *index, cm_surface at)
{
    if (*index == NO_INDEX) {
        *index = (uint32_t)linter->findings.count;
        if (!vec_push(&linter->findings, (cm_finding){.lint = lint, .at = at}))
            return fail_memory(linter->error);
    }
    cm_finding *finding = &linter->findings.items[*index];
    ASSERT(finding->lint == lint);
    finding->region = region_union(finding->region, (cm_region){at.x, at.z, 1, 1});
    finding->count++;
    uint64_t key = lint_key(lint, at);
    if (!linter->waived_at.count || keymap_get(&linter->waived_at, key) == KEYMAP_ABSENT)
        return CM_OK;
    return keymap_put(&linter->waived_at, key, *index) ? CM_OK : fail_memory(linter->error);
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
