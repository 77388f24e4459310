#include "sight/ray.h"

/* Metres; everything on a map is below it. */
#define MAX_HEIGHT 0x1p18

/* Cuts the rough ray down to a box round the map. */
static bool clip(prepared_ray *ray)
{
    const cm_header *header = &ray->cache->map->header;
    double limits[3] = {header->width + 1, MAX_HEIGHT, header->height + 1}, first = 0, last = 1;
    for (int axis = 0; axis < 3; axis++) {
        double from = ray->exact.ends[0][axis], to = ray->exact.ends[1][axis];
        if (MAX(from, to) < -1 || MIN(from, to) > limits[axis])
            return false;
        if (from < -1 || from > limits[axis])
            first = fmax(first, ((from < 0 ? -1 : limits[axis]) - from) / (to - from));
        if (to < -1 || to > limits[axis])
            last = fmin(last, ((to < 0 ? -1 : limits[axis]) - from) / (to - from));
    }
    for (int axis = 0; axis < 3; axis++) {
        ray->start[axis] = ray_at(ray, axis, first);
        ray->delta[axis] *= last - first;
    }
    return first < last; /* a mere point has no direction, and is off the map */
}

static bool is_over_map(const cm_header *header, cm_point point)
{
    return point.x >= 0 && point.x <= header->width && point.z >= 0 && point.z <= header->height &&
           point.y >= 0 && point.y <= MAX_HEIGHT;
}

bool prepare_ray(prepared_ray *ray, occluder_cache *cache, const ray_query *query)
{
    cm_point from = query->from, to = query->to;
    ASSERT(isfinite(from.x + from.y + from.z + to.x + to.y + to.z));
    segment exact = {{{from.x, from.y, from.z}, {to.x, to.y, to.z}}};
    *ray = (prepared_ray){.cache = cache,
                          .query = query,
                          .exact = exact,
                          .start = {from.x, from.y, from.z},
                          .delta = {to.x - from.x, to.y - from.y, to.z - from.z}};
    const cm_header *header = &cache->map->header;
    ray->whole = is_over_map(header, from) && is_over_map(header, to);
    return ray->whole || clip(ray);
}
