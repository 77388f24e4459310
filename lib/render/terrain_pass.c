/* Draws the layers a band of the picture at a time. Each sample first learns its nearest opaque
 * facet and its nearest clear one, and then a pixel is shaded once for each that it has. */
#include "base/vec.h"
#include "render/shading.h"

#include <math.h>
#include <stdlib.h>

enum {
    BAND_ROWS = 32,
    SAMPLES = 4 /* in a pixel, each on a line of its own */
};

/* Evenly spread across upright edges, and across the 1 in 2 edges of an isometric view. */
static const double sample_u[SAMPLES] = {0.125, 0.875, 0.625, 0.375};

typedef struct depth_sample {
    float depth;
    uint32_t shading; /* counted from 1; 0 for none */
} depth_sample;

typedef struct raster_band {
    render_scene *scene;
    int top, rows, width;
    depth_sample *opaque, *clear; /* pixel by pixel */
    bool has_clear, failed;
    VEC(facet_shading) shadings;
} raster_band;

static void rasterise_facet(void *context, const facet *facet, const polygon *shape)
{
    raster_band *band = context;
    screen_polygon projected;
    project_polygon(&projected, shape, facet->normal, &band->scene->camera);
    int lines = band->rows * SAMPLES;
    int end = ceil_within((projected.bounds.bottom - band->top) * SAMPLES - 0.5, lines);
    bool clear = is_clear(facet->material), seen = false;
    depth_sample *samples = clear ? band->clear : band->opaque;
    uint32_t number = (uint32_t)band->shadings.count + 1;
    for (int line = ceil_within((projected.bounds.top - band->top) * SAMPLES - 0.5, lines);
         line < end; line++) {
        scan_span span = scan_line(&projected, band->top + (line + 0.5) / SAMPLES,
                                   sample_u[line % SAMPLES], band->width);
        depth_sample *at =
            samples + (line / SAMPLES * band->width + span.first) * SAMPLES + line % SAMPLES;
        for (int u = span.first; u < span.end; u++, at += SAMPLES)
            if (!at->shading || span_depth(span, u) > at->depth) {
                *at = (depth_sample){span_depth(span, u), number};
                seen = true;
            }
    }
    band->has_clear |= clear && seen;
    if (seen && !vec_push(&band->shadings, (facet_shading){.facet = *facet}))
        band->failed = true;
}

static void rasterise_band(raster_band *band)
{
    const lod_grid *grid = &band->scene->grid;
    const camera *camera = &band->scene->camera;
    float top = (float)((band->top - 1 - camera->v) / camera->scale);
    float bottom = (float)((band->top + band->rows + 1 - camera->v) / camera->scale);
    facet_sink sink = {camera->toward, rasterise_facet, band};
    const lod_block *block = grid->blocks;
    for (int32_t j = 0; j < grid->along; j++)
        for (int32_t i = 0; i < grid->across; i++, block++)
            if (block->top < bottom && block->bottom > top)
                block_facets(grid, i, j, &sink);
}

/* In a section, what is behind the cut fades away. */
static colour depth_cued(const render_scene *scene, colour own, double depth)
{
    if (scene->grid.cut_side < 0 || depth > -0.01)
        return own;
    return mixed(own, colour_of(BACKDROP), (float)MIN(0.55 - depth / 80, 1));
}

static facet_shading *in_view(raster_band *band, depth_sample sample)
{
    facet_shading *found = &band->shadings.items[sample.shading - 1];
    band->scene->showing[found->facet.material->type] = true;
    return found;
}

static colour sample_colour(raster_band *band, depth_sample opaque, depth_sample clear, double u,
                            double v)
{
    render_scene *scene = band->scene;
    colour result = colour_of(BACKDROP);
    if (opaque.shading) {
        result = shade(scene, in_view(band, opaque), (screen_point){u, v, opaque.depth});
        result = depth_cued(scene, result, opaque.depth);
    }
    if (!clear.shading)
        return result;
    result = shade_through(scene, in_view(band, clear), (screen_point){u, v, clear.depth}, result,
                           opaque.shading ? clear.depth - opaque.depth : INFINITY);
    return depth_cued(scene, result, clear.depth);
}

static colour pixel_colour(raster_band *band, const depth_sample *opaque, depth_sample *clear,
                           int u, int v)
{
    uint64_t keys[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        bool behind_clear = band->has_clear && clear[i].shading &&
                            (!opaque[i].shading || clear[i].depth > opaque[i].depth);
        keys[i] = opaque[i].shading | (behind_clear ? (uint64_t)clear[i].shading << 32 : 0);
    }
    colour sum = {0};
    for (int i = 0, done = 0; done != (1 << SAMPLES) - 1; i++) {
        if (done >> i & 1)
            continue;
        int alike = 0;
        double mean_u = 0, mean_v = 0;
        depth_sample back = {0, (uint32_t)keys[i]}, front = {0, (uint32_t)(keys[i] >> 32)};
        for (int k = i; k < SAMPLES; k++)
            if (keys[k] == keys[i]) {
                done |= 1 << k;
                alike++;
                mean_u += sample_u[k];
                mean_v += (k + 0.5) / SAMPLES;
                back.depth += opaque[k].depth;
                front.depth += front.shading ? clear[k].depth : 0;
            }
        float each = 1 / (float)alike, share = (float)alike / SAMPLES;
        back.depth *= each;
        front.depth *= each;
        colour part = sample_colour(band, back, front, u + mean_u * each, v + mean_v * each);
        sum = (colour){sum.r + part.r * share, sum.g + part.g * share, sum.b + part.b * share};
    }
    return sum;
}

static bool is_uniform(const depth_sample *samples)
{
    uint32_t first = samples[0].shading;
    return !((samples[1].shading ^ first) | (samples[2].shading ^ first) |
             (samples[3].shading ^ first));
}

static depth_sample mean_of(const depth_sample *samples)
{
    float sum = (samples[0].depth + samples[1].depth) + (samples[2].depth + samples[3].depth);
    return (depth_sample){sum / SAMPLES, samples[0].shading};
}

/* Leaves the samples empty for the next band. */
static void shade_row(raster_band *band, int v)
{
    canvas *canvas = &band->scene->canvas;
    size_t at = (size_t)v * (size_t)band->width;
    size_t count = (size_t)band->width * SAMPLES;
    depth_sample *first = band->opaque + (size_t)(v - band->top) * count, *opaque = first;
    depth_sample *clear = band->clear + (first - band->opaque);
    uint8_t *pixel = &canvas->image->pixels[3 * at];
    for (int u = 0; u < band->width; u++, pixel += 3, opaque += SAMPLES, clear += SAMPLES) {
        canvas->depth[at++] = opaque->shading ? opaque->depth : -INFINITY;
        if (!is_uniform(opaque) || (band->has_clear && (clear->shading || !is_uniform(clear))))
            colour_store(pixel, pixel_colour(band, opaque, clear, u, v));
        else if (opaque->shading)
            colour_store(pixel,
                         sample_colour(band, mean_of(opaque), (depth_sample){0}, u + 0.5, v + 0.5));
        else
            colour_store(pixel, colour_of(BACKDROP));
    }
    memset(first, 0, count * sizeof *first);
    if (band->has_clear)
        memset(clear - count, 0, count * sizeof *clear);
}

cm_status draw_terrain(render_scene *scene, cm_error *error)
{
    size_t count = (size_t)scene->canvas.image->width * BAND_ROWS * SAMPLES;
    raster_band band = {scene, .width = scene->canvas.image->width,
                        .opaque = calloc(2 * count, sizeof(depth_sample))};
    if (!band.opaque)
        return fail_memory(error);
    band.clear = band.opaque + count;
    for (; band.top < scene->canvas.image->height && !band.failed; band.top += BAND_ROWS) {
        band.rows = MIN(BAND_ROWS, scene->canvas.image->height - band.top);
        band.shadings.count = 0;
        band.has_clear = false;
        rasterise_band(&band);
        for (int row = 0; row < band.rows && !band.failed; row++)
            shade_row(&band, band.top + row);
    }
    free(band.opaque);
    free(band.shadings.items);
    return band.failed ? fail_memory(error) : CM_OK;
}
