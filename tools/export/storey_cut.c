/* A storey is what lies between the feet and the eye of a person who stands in each column: on the
 * ground, or at the height of --y. */
#include "export.h"

#include <math.h>

/* In metres. */
#define EYE 1.5
#define KNEE 0.6 /* a floor may be this far above the ground, or --y */

static double middle(const float face[4])
{
    return cm_face_height(face, 0.5, 0.5);
}

static bool is_fluid(const cm_map *map, const cm_layer *layer)
{
    return cm_map_material(map, layer->type)->state == CM_STATE_FLUID;
}

/* The top of the land, or of the water on it, or of a bridge over that. */
static const cm_layer *ground_of(const cm_map *map, const cm_layer *layers, size_t count)
{
    size_t at = 0;
    while (at + 1 < count && (is_fluid(map, &layers[at + 1]) ||
                              (cm_map_material(map, layers[at + 1].type)->natural &&
                               middle(layers[at + 1].bottom) <= middle(layers[at].top) + CM_SLACK)))
        at++;
    return &layers[at + (at + 1 < count && is_fluid(map, &layers[at]))];
}

/* A team that has seen only the face of a wall knows of no ground under it. */
static bool is_only_a_face(const cm_map *map, const cm_layer *lowest)
{
    return cm_map_viewer(map) && !is_fluid(map, lowest) && middle(lowest->bottom) > 0 &&
           middle(lowest->top) - middle(lowest->bottom) > KNEE;
}

storey_level level_at(const export_job *job, int32_t x, int32_t z)
{
    size_t count;
    const cm_layer *layers = cm_map_column(job->map, x, z, &count);
    const cm_layer *ground = count && isnan(job->y) ? ground_of(job->map, layers, count) : NULL;
    double base =
        !ground ? job->y : middle(is_only_a_face(job->map, layers) ? layers->bottom : ground->top);
    double floor = base;
    for (size_t i = 0; i < count && middle(layers[i].top) <= base + KNEE; i++)
        floor = fmax(floor, middle(layers[i].top));
    return (storey_level){floor, floor + EYE, ground && is_fluid(job->map, ground)};
}

const cm_material *solid_at(const cm_map *map, int32_t x, int32_t z, double y)
{
    size_t count;
    const cm_layer *layers = cm_map_column(map, x, z, &count);
    for (size_t i = 0; i < count && middle(layers[i].bottom) <= y; i++)
        if (y < middle(layers[i].top) && !is_fluid(map, &layers[i]))
            return cm_map_material(map, layers[i].type);
    return NULL;
}

size_t layers_in_sight(const export_job *job, int32_t x, int32_t z)
{
    size_t count;
    const cm_layer *layers = cm_map_column(job->map, x, z, &count);
    double eye = level_at(job, x, z).eye;
    while (count && middle(layers[count - 1].bottom) > eye)
        count--;
    return count;
}

/* Those of the columns on either side of a line's middle. One with no ground has the other's, and
 * over nothing at all whatever starts at `bottom` stands on its own floor. */
static void levels_beside(const export_job *job, cm_line line, double bottom, storey_level both[2])
{
    const cm_header *size = cm_map_header(job->map);
    double x = fmin(fmax((line.from.x + line.to.x) / 2, 0.5), size->width - 0.5);
    double z = fmin(fmax((line.from.z + line.to.z) / 2, 0.5), size->height - 0.5);
    both[0] = level_at(job, (int32_t)ceil(x) - 1, (int32_t)ceil(z) - 1);
    both[1] = level_at(job, (int32_t)x, (int32_t)z);
    for (int side = 0; side < 2; side++)
        if (isnan(both[side].floor))
            both[side] = isnan(both[!side].floor) ? (storey_level){bottom, .eye = bottom + EYE}
                                                  : both[!side];
}

bool is_in_storey(const export_job *job, cm_line line, double bottom, double top)
{
    storey_level both[2];
    levels_beside(job, line, bottom, both);
    return bottom <= fmax(both[0].eye, both[1].eye) &&
           top > fmin(both[0].floor, both[1].floor) + CM_SLACK;
}

bool is_at_eye(const export_job *job, cm_line line, double bottom, double top)
{
    storey_level both[2];
    levels_beside(job, line, bottom, both);
    return (bottom <= both[0].eye && both[0].eye < top) ||
           (bottom <= both[1].eye && both[1].eye < top);
}

bool is_raised(const export_job *job, cm_line line, double bottom)
{
    storey_level both[2];
    levels_beside(job, line, bottom, both);
    return bottom > fmax(both[0].floor, both[1].floor) + KNEE;
}

bool holds_point(const export_job *job, cm_point point)
{
    size_t count;
    const cm_layer *layers = cm_map_column(job->map, (int32_t)point.x, (int32_t)point.z, &count);
    storey_level level = level_at(job, (int32_t)point.x, (int32_t)point.z);
    for (size_t i = 0; i < count; i++)
        if (middle(layers[i].top) > level.eye && middle(layers[i].top) <= point.y)
            return false;
    return !(point.y < level.floor - CM_SLACK);
}

void mask_unseen(const export_job *job, cm_image *image, cm_vertex size, double top)
{
    cm_error error;
    cli_check(cm_map_mask_artwork(job->map, image, size,
                                  isnan(job->y) ? top : fmax(job->y + EYE, 0), &error),
              &error);
}

void check_storey(const export_job *job)
{
    const cm_header *size = cm_map_header(job->map);
    double nearest = INFINITY;
    for (int32_t z = 0; !isnan(job->y) && z < size->height; z++)
        for (int32_t x = 0; x < size->width; x++) {
            size_t count;
            const cm_layer *layers = cm_map_column(job->map, x, z, &count);
            for (size_t i = 0; i < count; i++)
                if (fabs(middle(layers[i].top) - job->y) < fabs(nearest - job->y))
                    nearest = middle(layers[i].top);
            if (fabs(nearest - job->y) <= KNEE)
                return;
        }
    if (isfinite(nearest))
        cli_fail("--y: %s has no floor at a height of %g: the nearest is at %g", job->name, job->y,
                 nearest);
}
