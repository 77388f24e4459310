#include "render/shadow_map.h"
#include "render/facets.h"

#include <math.h>
#include <stdlib.h>

enum {
    BORDER = 4 /* samples */
};

static void rasterise_caster(void *context, const facet *facet, const polygon *shape)
{
    shadow_map *shadows = context;
    if (is_clear(facet->material))
        return;
    screen_polygon projected;
    project_polygon(&projected, shape, facet->normal, &shadows->sun);
    int end = ceil_within(projected.bounds.bottom, shadows->height);
    for (int v = ceil_within(projected.bounds.top, shadows->height); v < end; v++) {
        scan_span span = scan_line(&projected, v, 0, shadows->width);
        float *row = shadows->depth + (size_t)v * (size_t)shadows->width;
        for (int u = span.first; u < span.end; u++)
            row[u] = MAX(row[u], span_depth(span, u));
    }
}

static screen_rect grid_bounds(const lod_grid *grid, const camera *camera)
{
    screen_rect bounds = empty_rect;
    cm_region region = grid->region;
    for (int corner = 0; corner < 8; corner++)
        rect_include(&bounds, camera_project(
                                  camera, (cm_point){region.x + (corner & 1 ? region.width : 0),
                                                     corner & 2 ? grid->highest : grid->lowest,
                                                     region.z + (corner & 4 ? region.height : 0)}));
    return bounds;
}

cm_status shadow_map_render(shadow_map *shadows, const lod_grid *grid, camera sun,
                            double most_samples, cm_error *error)
{
    screen_rect all = grid_bounds(grid, &sun);
    double wide = all.right - all.left, tall = all.bottom - all.top;
    double shrink = fmin(1, sqrt(most_samples / ((wide + BORDER) * (tall + BORDER))));
    sun.scale *= shrink;
    sun.u = BORDER - all.left * shrink;
    sun.v = BORDER - all.top * shrink;
    *shadows = (struct shadow_map){sun, (int)(wide * shrink) + 2 * BORDER,
                                   (int)(tall * shrink) + 2 * BORDER, NULL};
    size_t count = (size_t)shadows->width * (size_t)shadows->height;
    shadows->depth = malloc(count * sizeof *shadows->depth);
    if (!shadows->depth)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        shadows->depth[i] = -INFINITY;
    facet_sink sink = {sun.toward, rasterise_caster, shadows};
    for (int32_t j = 0; j < grid->along; j++)
        for (int32_t i = 0; i < grid->across; i++)
            block_facets(grid, i, j, &sink);
    return CM_OK;
}

/* The share of a square two samples wide that is lit. The point is first lifted off its surface
 * by as much as the square reaches, so that the surface cannot shade itself. */
float sunlight_at(const shadow_map *shadows, cm_point point, cm_point normal)
{
    screen_point at = camera_project(&shadows->sun, moved(point, normal, 2 / shadows->sun.scale));
    double u = clamped(at.u - 0.5, 0, shadows->width - 3);
    double v = clamped(at.v - 0.5, 0, shadows->height - 3);
    const float *row = shadows->depth + (size_t)(int)v * (size_t)shadows->width + (int)u;
    float depth = (float)at.depth, right = (float)(u - (int)u), down = (float)(v - (int)v), lit[3];
    for (int i = 0; i < 3; i++, row += shadows->width)
        lit[i] = (row[0] < depth ? 1 - right : 0) + (row[1] < depth ? 1.0f : 0) +
                 (row[2] < depth ? right : 0);
    return (lit[0] * (1 - down) + lit[1] + lit[2] * down) / 4;
}
