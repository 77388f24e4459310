#include "render/shadow_map.h"
#include "render/facets.h"

#include <math.h>

enum {
    BORDER = 4 /* samples */
};

static void rasterise_caster(void *context, const facet *facet, const polygon *shape)
{
    shadow_map *shadows = context;
    if (facet->finish != FINISH_OPAQUE)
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

cm_status shadow_map_render(shadow_map *shadows, const prism_set *prisms, camera sun,
                            double most_samples, cm_error *error)
{
    const lod_grid *grid = prisms->grid;
    screen_rect all = lod_grid_bounds(grid, &sun, grid->highest);
    double wide = all.right - all.left, tall = all.bottom - all.top;
    double shrink = fmin(1, sqrt(most_samples / ((wide + BORDER) * (tall + BORDER))));
    sun.scale *= shrink;
    sun.u = BORDER - all.left * shrink;
    sun.v = BORDER - all.top * shrink;
    shadows->sun = sun;
    shadows->width = (int)(wide * shrink) + 2 * BORDER;
    shadows->height = (int)(tall * shrink) + 2 * BORDER;
    size_t count = (size_t)shadows->width * (size_t)shadows->height;
    shadows->depth = cm_malloc(count * sizeof *shadows->depth);
    if (!shadows->depth)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        shadows->depth[i] = -INFINITY;
    facet_sink sink = {sun.toward, rasterise_caster, shadows};
    for (int32_t j = 0; j < grid->along; j++)
        for (int32_t i = 0; i < grid->across; i++)
            block_facets(grid, i, j, &sink);
    for (size_t i = 0; i < prisms->all.count; i++)
        prism_facets(grid, &prisms->all.items[i], &sink);
    return CM_OK;
}

/* Percentage-closer filtering: the lit share of a square two samples wide. The point is first moved
 * along its normal by as much as the square reaches, against shadow acne. */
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
    float share = (lit[0] * (1 - down) + lit[1] + lit[2] * down) / 4;
    return MAX(share, shadows->least_light);
}
