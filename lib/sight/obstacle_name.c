#include "sight/obstacle_name.h"
#include "map/detection.h"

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

cm_obstacle name_box(const occluder_cache *cache, const occluder *box, int32_t x, int32_t z)
{
    cm_obstacle named = {.what = box->kind == OBSTACLE_DOOR   ? "door"
                                 : box->kind == OBSTACLE_BODY ? "unit"
                                                              : "zone",
                         .name = box->box.name,
                         .at = {x, z, -1}};
    const cm_aperture *door =
        box->kind == OBSTACLE_DOOR ? cm_map_find_aperture(cache->map, box->box.name) : NULL;
    if (!door || !is_secret_from(door, cache->team))
        return named;
    stack stack = map_column(cache->map, x, z);
    int32_t under = 0;
    while ((size_t)under < stack.count && face_centre(stack.layers[under].bottom) < box->box.bottom)
        under++;
    return (cm_obstacle){"layer", door_disguise(cache->map, door).material->name,
                         .at = {x, z, under}};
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
    for (const occluder *occluder = column.first; occluder < column.end; occluder++)
        if (is_box(occluder) && effects_on(ray, occluder) & effect)
            consider(search, occluder->box.bottom, occluder->box.top,
                     name_box(ray->cache, occluder, x, z));
    return true;
}

/* A piece that the ray crosses at the point comes before all else, and one that it runs along comes
 * after what it enters. */
static double piece_distance(const prepared_ray *ray, const piece *piece, const double point[3])
{
    cm_line ends = line_ends(&piece->line);
    double east = ends.to.x - ends.from.x, south = ends.to.z - ends.from.z;
    double x = point[AXIS_X] - ends.from.x, z = point[AXIS_Z] - ends.from.z;
    double share = fmin(fmax((x * east + z * south) / (east * east + south * south), 0), 1);
    double up = MAX(piece->bottom - point[AXIS_Y], point[AXIS_Y] - piece->top);
    bool along = fabs(ray->delta[AXIS_X] * south - ray->delta[AXIS_Z] * east) < RAY_EPSILON;
    return fabs(x - share * east) + fabs(z - share * south) + MAX(up, 0) +
           (along ? RAY_EPSILON : -RAY_EPSILON / 2);
}

static void consider_pieces(hit_search *search, const prepared_ray *ray, unsigned effect,
                            const double point[3], cm_region columns)
{
    pieces near = pieces_touching(ray->cache->map, columns, SOLID_PIECES);
    for (near.team = ray->cache->team; next_piece(&near);) {
        const piece *found = &near.found;
        double distance = piece_distance(ray, found, point);
        if (!(piece_effects(found) & effect) || distance >= search->distance)
            continue;
        search->distance = distance;
        search->obstacle = (cm_obstacle){.what = found->door ? "door" : "panel",
                                         .name = piece_title(found),
                                         .at = {found->home.x, found->home.z, -1}};
    }
}

bool name_obstacle(const prepared_ray *ray, unsigned effect, const double point[3],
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
    if (map_has_pieces(ray->cache->map))
        consider_pieces(&search, ray, effect, point, near);
    *obstacle = search.obstacle;
    obstacle->point = (cm_point){point[AXIS_X], point[AXIS_Y], point[AXIS_Z]};
    return true;
}
