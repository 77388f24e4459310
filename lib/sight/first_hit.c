#include "sight/first_hit.h"
#include "sight/ray_exact.h"
#include "sight/ray_narrow_phase.h"

/* Of the obstacles that meet at one point, the nearest to a probe is named. */
typedef struct hit_search {
    double probe[3]; /* a little farther along the ray */
    double distance; /* of the best so far from that */
    cm_obstacle obstacle;
} hit_search;

static void consider(hit_search *search, double bottom, double top, cm_obstacle obstacle)
{
    double east = fabs(search->probe[AXIS_X] - (obstacle.at.x + 0.5)) - 0.5;
    double south = fabs(search->probe[AXIS_Z] - (obstacle.at.z + 0.5)) - 0.5;
    double up = MAX(bottom - search->probe[AXIS_Y], search->probe[AXIS_Y] - top);
    double distance = MAX(east, 0) + MAX(south, 0) + MAX(up, 0);
    if (distance < search->distance) {
        search->distance = distance;
        search->obstacle = obstacle;
    }
}

static bool consider_column(hit_search *search, const prepared_ray *ray, unsigned effect, int32_t x,
                            int32_t z)
{
    const cm_map *map = ray->cache->map;
    stack stack = map_column(map, x, z);
    double east = search->probe[AXIS_X] - (x + 0.5), south = search->probe[AXIS_Z] - (z + 0.5);
    for (size_t i = 0; i < stack.count; i++) {
        const cm_layer *layer = &stack.layers[i];
        const cm_material *material = material_of(map, layer);
        if (material_effects(material) & effect)
            consider(
                search, face_height(layer->bottom, east, south),
                face_height(layer->top, east, south),
                (cm_obstacle){.what = "layer", .name = material->name, .at = {x, z, (int32_t)i}});
    }
    occluder_span column;
    if (!occluders_at(ray->cache, x, z, &column))
        return false;
    for (const occluder *occluder = column.first; occluder < column.end; occluder++) {
        const char *what = occluder->kind == OBSTACLE_DOOR         ? "door"
                           : occluder->kind == OBSTACLE_LARGE_UNIT ? "unit"
                                                                   : "zone";
        if (is_box(occluder) && effects_on(ray, occluder) & effect)
            consider(search, occluder->box.bottom, occluder->box.top,
                     (cm_obstacle){.what = what, .name = occluder->box.name, .at = {x, z, -1}});
    }
    return true;
}

static bool name_obstacle(const prepared_ray *ray, unsigned effect, const double point[3],
                          cm_obstacle *obstacle)
{
    const double *delta = ray->delta;
    double length = fabs(delta[0]) + fabs(delta[1]) + fabs(delta[2]);
    hit_search search = {.distance = INFINITY};
    for (int axis = 0; axis < 3; axis++)
        search.probe[axis] = point[axis] + (length > 0 ? delta[axis] / length * RAY_EPSILON : 0);
    cm_region near = columns_near(point[AXIS_X], point[AXIS_Z]);
    for (int32_t z = near.z; z < near.z + near.height; z++)
        for (int32_t x = near.x; x < near.x + near.width; x++)
            if (!consider_column(&search, ray, effect, x, z))
                return false;
    *obstacle = search.obstacle;
    obstacle->point = (cm_point){point[AXIS_X], point[AXIS_Y], point[AXIS_Z]};
    return true;
}

/* Where the ray is first stopped by occluders that have `effect`, or first dimmed. */
static exact_result locate(const prepared_ray *ray, unsigned effect, double point[3])
{
    narrow_result found;
    narrow_phase(&found, ray, ALL_ROWS, effect, true);
    if (found.failed)
        return RAY_NO_MEMORY;
    if (effect == DIMS_RAY) {
        memcpy(point, found.attenuation.entry, sizeof found.attenuation.entry);
        return attenuation_visibility(&found.attenuation) < 1 ? RAY_STOPPED : RAY_PASSES;
    }
    exact_result result = RAY_PASSES;
    for (size_t i = 0; i < found.graze_count && result == RAY_PASSES; i++)
        result = trace_exactly(ray, found.grazes[i], effect, point);
    return result;
}

bool find_first_hit(const prepared_ray *ray, cm_obstacle *obstacle)
{
    double nearest = INFINITY;
    for (unsigned effect = STOPS_RAY; effect <= DIMS_RAY; effect *= 2) {
        double point[3], distance = 0;
        exact_result result = locate(ray, effect, point);
        if (result == RAY_NO_MEMORY)
            return false;
        if (result == RAY_PASSES)
            continue;
        for (int axis = 0; axis < 3; axis++)
            distance += fabs(point[axis] - ray->start[axis]);
        if (distance < nearest - RAY_EPSILON) {
            nearest = distance;
            if (!name_obstacle(ray, effect, point, obstacle))
                return false;
        }
    }
    return true;
}
