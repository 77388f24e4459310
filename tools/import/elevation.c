#include "elevation.h"

#include <inttypes.h>

enum {
    LEAST_LAYERS = 2 /* in a column of land */
};

elevation elevation_new(const import_job *job, int64_t width, int64_t height)
{
    if (width > CM_MAX_SIDE || height > CM_MAX_SIDE)
        cli_fail("%s: it is %" PRId64 "x%" PRId64 ", but a side of a map is %d columns at most",
                 job->name, width, height, CM_MAX_SIDE);
    elevation land = {.width = (int32_t)width, .height = (int32_t)height};
    import_check_room(job, land.width, land.height, (uint64_t)(width * height) * LEAST_LAYERS);
    land.samples = cli_allocate(elevation_count(&land), sizeof *land.samples);
    return land;
}

size_t elevation_count(const elevation *land)
{
    return (size_t)land->width * (size_t)land->height;
}
