#include "import.h"

void import_check_room(const import_job *job, int32_t width, int32_t height, uint64_t layers)
{
    cm_header header = {.width = width, .height = height, .vertical_bounds = 1};
    cm_map *empty;
    cm_error error;
    cli_check(cm_map_new(&header, &empty, &error), &error);
    if (cm_map_check_room(empty, layers, &error) != CM_OK)
        cli_fail("%s: it is %dx%d: %s", job->name, width, height, error.message);
    cm_map_free(empty);
}
