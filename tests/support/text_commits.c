#include "text_commits.h"

#include <stdarg.h>
#include <stdlib.h>

static void give_up(const char *text, const char *why)
{
    (void)fprintf(stderr, "%s: %s\n", text, why);
    exit(2);
}

__attribute__((format(printf, 3, 0))) static bool apply(cm_map *map, bool may_fail,
                                                        const char *format, va_list values)
{
    char text[512];
    cm_commit *commit;
    cm_error error;
    if ((size_t)vsnprintf(text, sizeof text, format, values) >= sizeof text)
        give_up(text, "too long");
    if (cm_commit_parse(text, &commit, &error) != CM_OK)
        give_up(text, error.message);
    bool applied = cm_map_apply(map, commit, NULL, &error) == CM_OK;
    cm_commit_free(commit);
    if (!applied && !may_fail)
        give_up(text, error.message);
    return applied;
}

bool try_commit(cm_map *map, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    bool applied = apply(map, true, format, values);
    va_end(values);
    return applied;
}

void must_commit(cm_map *map, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    (void)apply(map, false, format, values);
    va_end(values);
}
