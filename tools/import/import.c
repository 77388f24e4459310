#include "import.h"

#include <stdlib.h>
#include <string.h>

const char *import_utf8(const char *name, const cm_buffer *file)
{
    const char *text = file->size ? file->bytes : "";
    if (!strncmp(text, "\xFF\xFE", 2) || !strncmp(text, "\xFE\xFF", 2))
        cli_fail("%s: the text is UTF-16: save it as UTF-8", name);
    return text + (strncmp(text, "\xEF\xBB\xBF", 3) ? 0 : 3);
}

cm_map *import_empty_map(int32_t width, int32_t height, int32_t vertical_bounds)
{
    cm_header header = {width, height, .vertical_bounds = vertical_bounds};
    cm_map *map;
    cm_error error;
    cli_check(cm_map_new(&header, &map, &error), &error);
    return map;
}

void import_check_room(const import_job *job, int32_t width, int32_t height, uint64_t layers)
{
    cm_map *empty = import_empty_map(width, height, 1);
    cm_error error;
    if (cm_map_check_room(empty, layers, &error) != CM_OK)
        cli_fail("%s: it is %dx%d: %s", job->name, width, height, error.message);
    cm_map_free(empty);
}

cm_layer import_layer(const cm_map *map, int type, float bottom, float top)
{
    return (cm_layer){{bottom, bottom, bottom, bottom},
                      {top, top, top, top},
                      (uint8_t)type,
                      .integrity = (uint8_t)cm_map_material(map, type)->hp};
}

cm_map *import_build(cm_map *empty, cm_column_fn *supply, void *context)
{
    cm_map *map;
    cm_error error;
    cli_check(cm_map_build(empty, supply, context, &map, &error), &error);
    cm_map_free(empty);
    return map;
}

const char *import_cause(const cm_error *error)
{
    const char *cause = error->message;
    for (const char *next; (next = strchr(cause, ' ')) && next > cause && next[-1] == ':';) {
        const char *colon = strchr(cause, ':');
        if (colon != cause && colon == next - 1)
            break;
        cause = next + 1;
    }
    return cause;
}

cm_status import_try(cm_map *map, const char *text, cm_error *error)
{
    cm_commit *commit;
    cm_status status = cm_commit_parse(text, &commit, error);
    if (status != CM_OK)
        return status;
    status = cm_map_apply(map, commit, NULL, error);
    cm_commit_free(commit);
    return status;
}

void import_apply(cm_map *map, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = cli_vformat(format, arguments);
    va_end(arguments);
    cm_error error;
    if (import_try(map, text, &error) != CM_OK)
        cli_fail("%s", error.message);
    free(text);
}
