/* Lays a battle map's own artwork over a plan. It stands for the map's floor, so whatever else is
 * there shows through it hatched, and walls and breaches are drawn on it: the artwork knows of no
 * change. */
#include "map/door_leaf.h"
#include "map/level_cut.h"
#include "render/passes.h"

#include <math.h>

enum {
    FLOOR_SAMPLES = 64, /* along a side of the map */
    BREACH = 0xFF7A1F,
    DEBRIS = 0x7D736A,
    OUTLINE = 0xCFC8BA
};

#define SHOWS_THROUGH 0.55f /* the share of a column that is not floor */
#define LEAST_GRID 6.0      /* pixels to a square */

/* ---- Resampling ---- */

/* The pixels of the artwork, along one axis, that are under one of the picture. */
typedef struct texel_run {
    double from, to;
    int first, end;
} texel_run;

/* A box filter that is never narrower than a pixel of the artwork: so it averages by area when it
 * shrinks, and is bilinear when it enlarges. */
static texel_run texels_under(double centre, double width, int limit)
{
    double half = MAX(width, 1) / 2;
    centre = clamped(centre, 0, limit);
    texel_run run = {MAX(centre - half, 0), MIN(centre + half, limit), 0, 0};
    run.first = (int)run.from;
    run.end = ceil_within(run.to, limit);
    return run;
}

static double weight_of(texel_run run, int at)
{
    return (MIN(run.to, at + 1) - MAX(run.from, at)) / (run.to - run.from);
}

static colour filtered(const cm_image *artwork, texel_run across, texel_run down)
{
    double sum[3] = {0};
    for (int v = down.first; v < down.end; v++) {
        const uint8_t *row = artwork->pixels + 3 * (size_t)v * (size_t)artwork->width;
        double row_weight = weight_of(down, v);
        for (int u = across.first; u < across.end; u++) {
            double weight = row_weight * weight_of(across, u);
            for (size_t c = 0; c < 3; c++)
                sum[c] += weight * row[3 * (size_t)u + c];
        }
    }
    return (colour){(float)sum[0], (float)sum[1], (float)sum[2]};
}

static bool may_show(const fog_mask *fog, const cm_image *artwork, cm_region texels)
{
    double wide = (double)fog->map->header.width / artwork->width;
    double tall = (double)fog->map->header.height / artwork->height;
    return fog_allows(
        fog, (cm_vertex){texels.x * wide, texels.z * tall},
        (cm_vertex){(texels.x + texels.width) * wide, (texels.z + texels.height) * tall});
}

/* The same, of only the pixels that a team has seen the whole of. */
static colour filtered_for(const fog_mask *fog, const cm_image *artwork, texel_run across,
                           texel_run down)
{
    cm_region all = {across.first, down.first, across.end - across.first, down.end - down.first};
    if (may_show(fog, artwork, all))
        return filtered(artwork, across, down);
    colour mean = {0};
    double total = 0;
    for (int v = down.first; v < down.end; v++)
        for (int u = across.first; u < across.end; u++) {
            const uint8_t *rgb =
                artwork->pixels + 3 * ((size_t)v * (size_t)artwork->width + (size_t)u);
            double weight = weight_of(down, v) * weight_of(across, u);
            if (weight > 0 && may_show(fog, artwork, (cm_region){u, v, 1, 1})) {
                total += weight;
                mean = mixed(mean, (colour){rgb[0], rgb[1], rgb[2]}, (float)(weight / total));
            }
        }
    return mean;
}

/* ---- The floor ---- */

/* What a plan shows of a column. All zero for nothing. */
typedef struct plan_surface {
    double y;
    int type, integrity;
} plan_surface;

static plan_surface surface_of(const render_scene *scene, stack stack)
{
    level_cut cut = cut_stack(stack, scene->options.below - SLACK);
    const cm_layer *layer = cut.within ? cut.within : cut.below;
    return layer ? (plan_surface){MIN(face_centre(layer->top), scene->options.below), layer->type,
                                  layer->integrity}
                 : (plan_surface){0};
}

static bool same_surface(plan_surface a, plan_surface b)
{
    return a.y == b.y && a.type == b.type && a.integrity == b.integrity;
}

static plan_surface sampled_surface(const render_scene *scene, int32_t sample)
{
    cm_region all = map_region(scene->grid.map);
    int32_t x = (2 * (sample % FLOOR_SAMPLES) + 1) * all.width / (2 * FLOOR_SAMPLES);
    int32_t z = (2 * (sample / FLOOR_SAMPLES) + 1) * all.height / (2 * FLOOR_SAMPLES);
    open_column column = column_opened(scene->grid.map, x, z, scene->options.below);
    return column.is_wall ? (plan_surface){0} : surface_of(scene, column.stack);
}

/* In a team's map, only the floors that it has seen have one. */
static bool has_vote(const render_scene *scene, plan_surface surface)
{
    return !scene->fog.cells || surface.y > 0;
}

/* What more than half of the map has, by the Boyer-Moore majority vote; false if nothing is. */
static bool find_floor(const render_scene *scene, plan_surface *floor)
{
    int32_t lead = 0, samples = FLOOR_SAMPLES * FLOOR_SAMPLES, votes = 0, voters = 0;
    for (int32_t i = 0; i < samples; i++) {
        plan_surface here = sampled_surface(scene, i);
        if (!has_vote(scene, here))
            continue;
        voters++;
        if (!lead)
            *floor = here;
        lead += same_surface(here, *floor) ? 1 : -1;
    }
    for (int32_t i = 0; i < samples; i++)
        votes += same_surface(sampled_surface(scene, i), *floor);
    return voters && 2 * votes > voters;
}

/* `floor` may be NULL. */
static void lay_row(render_scene *scene, const plan_surface *floor, int v)
{
    const cm_image *artwork = scene->options.artwork, *image = scene->canvas.image;
    const lod_grid *grid = &scene->grid;
    const fog_mask *fog = scene->fog.cells ? &scene->fog : NULL;
    cm_region all = map_region(grid->map);
    double across = (double)artwork->width / all.width, down = (double)artwork->height / all.height;
    double pixel = 1 / scene->camera.scale;
    int hatch = 1 + (int)(scene->camera.scale / 25); /* pixels to a stripe */
    for (int u = 0; u < image->width; u++) {
        cm_point at = camera_unproject(&scene->camera, (screen_point){u + 0.5, v + 0.5, 0});
        double x = at.x - grid->region.x, z = at.z - grid->region.z;
        if (x < 0 || z < 0 || x >= grid->region.width || z >= grid->region.height)
            continue;
        if (fog && fog_is_overhead(fog, at.x, at.z))
            continue;
        if (fog && fog_shown(fog, at.x, at.z) == 0) {
            paint_pixel(&scene->canvas, u, v, INFINITY, 1, plain_ink(0));
            continue;
        }
        texel_run row = texels_under(at.x * across, pixel * across, artwork->width);
        texel_run line = texels_under(at.z * down, pixel * down, artwork->height);
        colour art = fog ? filtered_for(fog, artwork, row, line) : filtered(artwork, row, line);
        stack stack = lod_stack(grid, (int32_t)x / grid->stride, (int32_t)z / grid->stride);
        bool differs = floor && !same_surface(surface_of(scene, stack), *floor);
        if (differs && (u + v) / hatch % 5 == 0)
            art = colour_of(BREACH);
        paint_pixel(&scene->canvas, u, v, INFINITY, differs ? 1 - SHOWS_THROUGH : 1,
                    (ink){fog ? fog_colour(fog, at.x, at.z, art) : art, 1, 1, 0});
    }
}

/* ---- What is drawn on it ---- */

/* A square is the map's inch, or else a column. */
static void draw_squares(render_scene *scene)
{
    const cm_rules *rules = scene->grid.map->rules;
    double side = rules->inch > 0 ? rules->inch / rules->cell : 1;
    if (side * scene->camera.scale < LEAST_GRID)
        return;
    cm_region area = scene->grid.region;
    double west = area.x, north = area.z, east = west + area.width, south = north + area.height;
    double radius = MAX(side * scene->camera.scale / 150, 0.5);
    ink ink = {colour_of(scene->fog.cells ? 0 : SHADE_INK), 0.35f, 0.35f, 0};
    for (int32_t i = (int32_t)(west / side) + 1; i * side < east; i++)
        paint_bar(&scene->canvas, scene_project(scene, i * side, 0, north),
                  scene_project(scene, i * side, 0, south), radius, 0, ink);
    for (int32_t i = (int32_t)(north / side) + 1; i * side < south; i++)
        paint_bar(&scene->canvas, scene_project(scene, west, 0, i * side),
                  scene_project(scene, east, 0, i * side), radius, 0, ink);
}

/* For the players it is a room's outline, and should not vie with the artwork. */
static colour wall_colour(const render_scene *scene, const upright_prism *prism)
{
    colour own = colour_of(prism->material->colour);
    if (scene->fog.cells && prism->finish == FINISH_OPAQUE)
        own = mixed(own, colour_of(OUTLINE), 0.8f);
    return recalled_if(prism->remembered, own);
}

/* A fine line along each panel that no floor hides, on a dark casing that covers the edge of any
 * mask. */
static void draw_wall_lines(render_scene *scene)
{
    double radius = MAX(scene->camera.scale / 40, 0.7);
    for (int coat = 0; coat < 2; coat++)
        for (size_t i = 0; i < scene->prisms.all.count; i++) {
            const upright_prism *prism = &scene->prisms.all.items[i];
            double top = MIN(prism->top, scene->options.below);
            double casing =
                0.6 +
                (scene->fog.cells ? MAX(prism->half * scene->camera.scale - radius, radius) : 0);
            paint_line(&scene->canvas, scene_project(scene, prism->from.x, top, prism->from.z),
                       scene_project(scene, prism->to.x, top, prism->to.z), radius + casing * !coat,
                       (ink){coat ? wall_colour(scene, prism) : colour_of(SHADE_INK), 1, 0, 0});
        }
}

/* A door that is broken open counts as one. */
static bool shows_breach(const render_scene *scene, const cm_aperture *gap)
{
    return (gap->wall || gap->broken) && lod_shows(&scene->grid, gap->region, gap->y);
}

/* Covers the wall that the artwork still has there. */
static void draw_breach(render_scene *scene, const cm_aperture *gap)
{
    cm_line line = door_leaf(scene->grid.map, gap);
    double half = line_is_given(gap->line) ? 0.3 / scene->grid.map->rules->cell
                                           : doorway_depth(gap, line) / 2.0;
    screen_point from = scene_project(scene, line.from.x, 0, line.from.z);
    screen_point to = scene_project(scene, line.to.x, 0, line.to.z);
    double radius = half * scene->camera.scale, edge = MAX(radius / 4, 1);
    paint_bar(&scene->canvas, from, to, radius + edge, edge, plain_ink(BREACH));
    paint_bar(&scene->canvas, from, to, radius, 0, plain_ink(DEBRIS));
}

void list_artwork(render_scene *scene)
{
    const cm_aperture *gap;
    scene->legend.omits_materials = true;
    for (size_t i = 0; (gap = cm_map_aperture(scene->grid.map, i)); i++)
        if (shows_breach(scene, gap))
            legend_add(&scene->legend, SWATCH_SQUARE, BREACH, "breach");
}

void draw_artwork(render_scene *scene)
{
    plan_surface floor = {0};
    bool has_floor = find_floor(scene, &floor);
    for (int v = 0; v < scene->canvas.image->height; v++)
        lay_row(scene, has_floor ? &floor : NULL, v);
    draw_squares(scene);
    const cm_aperture *gap;
    for (size_t i = 0; (gap = cm_map_aperture(scene->grid.map, i)); i++)
        if (shows_breach(scene, gap))
            draw_breach(scene, gap);
    draw_wall_lines(scene);
}
