/* cm_map_render: checks the options, frames the picture and runs the passes. */
#include "base/number.h"
#include "map/walker.h"
#include "render/facets.h"
#include "render/opening_shapes.h"
#include "render/panel_prisms.h"
#include "render/passes.h"
#include "text/overlay.h"

#include <math.h>

enum {
    USUAL_WIDTH = 1200,
    USUAL_HEIGHT = 900,
    LEAST_CAPTIONED = 256, /* pixels a side */
    SECTION_DEPTH = 32,    /* columns shown behind a section */
    MOST_BLOCKS = 1 << 22,
    MOST_SHADOW_SAMPLES = 1 << 24
};

#define LEAST_BLOCK 1.4 /* pixels along its side */
#define MOST_FITTED_SCALE 96.0

typedef struct located_image {
    cm_image image;
    camera camera;
    double y_scale;
} located_image;

void cm_render_options_init(cm_render_options *options, size_t size)
{
    static const cm_render_options defaults = {
        .bearing = 135, .pitch = 30, .below = INFINITY, .relief = 1};
    options_init(options, size, &defaults, sizeof defaults);
}

static cm_status check_range(const char *name, double value, double least, double most,
                             cm_error *error)
{
    if (value >= least && value <= most)
        return CM_OK;
    if (isinf(most))
        return fail(error, CM_INVALID, "a picture's %s must be %s or more, not %s", name,
                    REAL(least), REAL(value));
    return fail(error, CM_INVALID, "a picture's %s must be from %s to %s, not %s", name,
                REAL(least), REAL(most), REAL(value));
}

static cm_status check_artwork(const cm_render_options *options, cm_error *error)
{
    const cm_image *artwork = options->artwork;
    if (artwork && options->kind != CM_RENDER_PLAN)
        return fail(error, CM_INVALID, "only a plan can have artwork");
    if (artwork && (artwork->width < 1 || artwork->height < 1 || !artwork->pixels))
        return fail(error, CM_INVALID, "the artwork has no pixels");
    return CM_OK;
}

static cm_status check_options(const cm_map *map, cm_render_options *options, cm_error *error)
{
    cm_region *region = &options->region;
    TRY(map_take_region(map, region, CM_INVALID, error));
    TRY(check_range("kind", options->kind, 0, CM_RENDER_SECTION_X, error));
    TRY(check_range("bearing", options->bearing, -360, 360, error));
    TRY(check_range("pitch", options->pitch, 5, 90, error));
    TRY(check_range("cutaway", options->below, 0, INFINITY, error));
    TRY(check_range("relief", options->relief, 0.001, 1000, error));
    if (options->scale != 0)
        TRY(check_range("scale", options->scale, 0.001, 1000, error));
    if (options->width)
        TRY(check_range("width", options->width, 64, CM_MAX_IMAGE_SIDE, error));
    if (options->height)
        TRY(check_range("height", options->height, 64, CM_MAX_IMAGE_SIDE, error));
    if (options->kind == CM_RENDER_SECTION_Z)
        TRY(check_range("section z", options->z, region->z, region->z + region->height - 1, error));
    if (options->kind == CM_RENDER_SECTION_X)
        TRY(check_range("section x", options->x, region->x, region->x + region->width - 1, error));
    TRY(check_artwork(options, error));
    options->bare |= (options->width && options->width < LEAST_CAPTIONED) ||
                     (options->height && options->height < LEAST_CAPTIONED);
    return overlay_check(options->overlay, map, error);
}

/* From its checked options. */
static void start_scene(render_scene *scene, const cm_map *map)
{
    const cm_render_options *options = &scene->options;
    lod_grid *grid = &scene->grid;
    *grid = (lod_grid){map, options->region, options->region, .cut_side = -1};
    grid->y_scale = options->relief / map->rules->cell;
    grid->ceiling = options->below * grid->y_scale;
    bool sized = options->width || options->height;
    scene->most_width = options->width ? options->width : sized ? CM_MAX_IMAGE_SIDE : USUAL_WIDTH;
    scene->most_height = options->height ? options->height
                         : sized         ? CM_MAX_IMAGE_SIDE
                                         : USUAL_HEIGHT;
    double zoom = fmin(scene->most_width / USUAL_WIDTH, scene->most_height / USUAL_HEIGHT);
    scene->canvas.font_size = fmax(floor(3 * zoom), 3) / 2;
    scene->canvas.backdrop = is_team_map(map) ? 0 : BACKDROP;
    scene->aloft = EMPTY_RECT;
    scene->legend.canvas = scene->labels.canvas = &scene->canvas;
}

/* A section is seen from the south or the west, so that coordinates grow to the right. */
static void aim_camera(render_scene *scene)
{
    cm_render_options *options = &scene->options;
    lod_grid *grid = &scene->grid;
    cm_region *region = &grid->region;
    cm_point origin = {region->x + region->width / 2.0, 0, region->z + region->height / 2.0};
    if (options->kind == CM_RENDER_SECTION_Z) {
        region->height = MIN(options->z - region->z + 1, SECTION_DEPTH);
        region->z = options->z + 1 - region->height;
        grid->cut_side = CM_SOUTH;
        origin.z = options->z + 0.5;
        grid->shown = (cm_region){region->x, options->z, region->width, 1};
    } else if (options->kind == CM_RENDER_SECTION_X) {
        region->width = MIN(region->x + region->width - options->x, SECTION_DEPTH);
        region->x = options->x;
        grid->cut_side = CM_WEST;
        origin.x = options->x + 0.5;
        grid->shown = (cm_region){options->x, region->z, 1, region->height};
    }
    if (options->kind != CM_RENDER_ISOMETRIC) {
        options->bearing = options->kind == CM_RENDER_SECTION_X ? 270 : 180;
        options->pitch = options->kind == CM_RENDER_PLAN ? 90 : 0;
    }
    scene->camera = camera_at(origin, options->bearing, options->pitch);
}

static double fitting_scale(const render_scene *scene, screen_rect all, screen_rect margins)
{
    const cm_render_options *options = &scene->options;
    if (options->scale > 0)
        return options->scale;
    double width = scene->most_width, height = scene->most_height;
    double scale = fmin((width - margins.left - margins.right) / fmax(all.right - all.left, 1),
                        (height - margins.top - margins.bottom) / fmax(all.bottom - all.top, 1));
    return options->width || options->height ? scale : fmin(scale, MOST_FITTED_SCALE);
}

/* As if the map were flat, and had no margins. */
static double rough_scale(const render_scene *scene)
{
    screen_rect base = lod_grid_bounds(&scene->grid, &scene->camera, scene->grid.lowest);
    return fitting_scale(scene, base, (screen_rect){0});
}

static int32_t choose_stride(const render_scene *scene)
{
    cm_region region = scene->grid.region;
    double sparing = sqrt((double)region.width * region.height / MOST_BLOCKS);
    return (int32_t)ceil(fmax(LEAST_BLOCK / rough_scale(scene), sparing));
}

typedef struct facet_extent {
    const camera *camera;
    screen_rect bounds;
    bool exposed[PAINT_TYPE + 1]; /* by material */
} facet_extent;

static void measure_facet(void *context, const facet *facet, const polygon *shape)
{
    facet_extent *extent = context;
    extent->exposed[facet->material->type] = true;
    for (int i = 0; i < shape->count; i++)
        rect_include(&extent->bounds, camera_project(extent->camera, shape->corners[i]));
}

/* Gives how far up the picture the highest reaches. */
static double measure_prisms(render_scene *scene, facet_extent *extent, const facet_sink *sink)
{
    double top = INFINITY;
    for (size_t i = 0; i < scene->prisms.all.count; i++) {
        upright_prism *prism = &scene->prisms.all.items[i];
        extent->bounds = EMPTY_RECT;
        prism_facets(&scene->grid, prism, sink);
        prism->shows_from = (float)extent->bounds.top;
        prism->shows_to = (float)extent->bounds.bottom;
        top = MIN(top, extent->bounds.top);
    }
    return top;
}

/* Notes how far up and down each block reaches, lists their materials, and gives their bounds. */
static screen_rect measure(render_scene *scene)
{
    lod_grid *grid = &scene->grid;
    screen_rect all = lod_grid_bounds(grid, &scene->camera, grid->lowest);
    all.top = fmin(all.top, fmin(sprites_top(scene), scene->aloft.top));
    all.bottom = fmax(all.bottom, scene->aloft.bottom);
    facet_extent extent = {.camera = &scene->camera};
    facet_sink sink = {scene->camera.toward, measure_facet, &extent};
    lod_block *block = grid->blocks;
    for (int32_t j = 0; j < grid->along; j++)
        for (int32_t i = 0; i < grid->across; i++, block++) {
            extent.bounds = EMPTY_RECT;
            block_facets(grid, i, j, &sink);
            block->top = (float)extent.bounds.top;
            block->bottom = (float)extent.bounds.bottom;
            all.top = MIN(all.top, extent.bounds.top);
        }
    double prisms_top = measure_prisms(scene, &extent, &sink);
    if (scene->options.pitch != 90) /* a wall on the north edge must not add to a plan */
        all.top = MIN(all.top, prisms_top);
    for (size_t type = 0; type < PAINT_TYPE; type++)
        if (extent.exposed[type])
            legend_add_material(&scene->legend, grid->map->materials[type]);
    return all;
}

static double picture_width(const render_scene *scene, screen_rect all, screen_rect margins)
{
    if (scene->options.width)
        return scene->options.width;
    double wide = (all.right - all.left) * fitting_scale(scene, all, margins);
    return fmax(ceil(wide + margins.left + margins.right - SLACK),
                scene->options.bare ? 1 : LEAST_CAPTIONED * scene->canvas.font_size);
}

/* A longer legend makes the map smaller, which may make the picture narrower and the legend longer
 * still. It stops at a quarter of the height. */
static screen_rect choose_margins(render_scene *scene, screen_rect all)
{
    if (scene->options.bare)
        return (screen_rect){0};
    cm_region area = scene->grid.region;
    double dots = scene->canvas.font_size;
    for (;; scene->legend.lines++) {
        screen_rect margins = {
            floor((MAX(area.x + area.width, area.z + area.height) > 1000 ? 52 : 40) * dots),
            floor(24 * dots), floor(26 * dots), floor(22 * dots) + legend_height(&scene->legend)};
        if (legend_lines_needed(&scene->legend, picture_width(scene, all, margins)) <=
                scene->legend.lines ||
            legend_height(&scene->legend) > scene->most_height / 4)
            return margins;
    }
}

/* Scales and centres the camera, and makes the pixels. */
static cm_status frame(render_scene *scene, screen_rect all, cm_error *error)
{
    screen_rect margins = choose_margins(scene, all);
    const cm_render_options *options = &scene->options;
    camera *camera = &scene->camera;
    camera->scale = fitting_scale(scene, all, margins);
    double wide = (all.right - all.left) * camera->scale + margins.left + margins.right;
    double tall = (all.bottom - all.top) * camera->scale + margins.top + margins.bottom;
    double width = floor(picture_width(scene, all, margins));
    double height = options->height ? options->height : fmax(ceil(tall - SLACK), 1);
    if (width > CM_MAX_IMAGE_SIDE || height > CM_MAX_IMAGE_SIDE)
        return fail(error, CM_LIMIT,
                    "the picture would be %.0f by %.0f pixels, and %d a side is the most: lower "
                    "the scale or choose a region",
                    width, height, CM_MAX_IMAGE_SIDE);
    camera->u = margins.left + floor((width - wide) / 2 + SLACK) - all.left * camera->scale;
    camera->v = margins.top + floor((height - tall) / 2 + SLACK) - all.top * camera->scale;

    size_t pixels = (size_t)width * (size_t)height;
    TRY(memory_check(pixels * (3 + 2 * sizeof(float)), scene->grid.map->memory_limit, "the picture",
                     error));
    located_image *made = cm_malloc(sizeof *made + 3 * pixels);
    if (!made)
        return fail_memory(error);
    *made = (located_image){
        {(int32_t)width, (int32_t)height, (uint8_t *)(made + 1)}, *camera, scene->grid.y_scale};
    scene->canvas.image = &made->image;
    scene->canvas.depth = cm_malloc(pixels * sizeof *scene->canvas.depth);
    return scene->canvas.depth ? CM_OK : fail_memory(error);
}

/* The sun is to the viewer's left. On a plan it is in the north-west, as on any relief map. Over a
 * cutaway it is higher, to reach into rooms. A plan that shows each column has short, pale
 * shadows, so that none fills a corridor. */
static cm_status cast_shadows(render_scene *scene, cm_error *error)
{
    bool plan = scene->options.kind == CM_RENDER_PLAN;
    camera sun = camera_at(scene->camera.origin, plan ? 315 : scene->options.bearing + 72,
                           isfinite(scene->options.below) ? 62 : 46);
    scene->sunward = sun.toward;
    if (plan && scene->grid.stride == 1) {
        sun = camera_at(sun.origin, 315, 76);
        scene->shadows.least_light = 0.45f;
    }
    if (scene->grid.cut_side >= 0) /* half of what would cast shadows is gone */
        return CM_OK;
    if (scene->options.artwork) /* it has its own */
        return CM_OK;
    sun.scale = scene->camera.scale * 0.7;
    double pixels = (double)scene->canvas.image->width * scene->canvas.image->height;
    return shadow_map_render(&scene->shadows, &scene->prisms, sun,
                             fmin(pixels, MOST_SHADOW_SAMPLES), error);
}

static cm_status make_prisms(render_scene *scene, cm_error *error)
{
    scene->prisms = (prism_set){&scene->grid, .pixel = 1 / rough_scale(scene),
                                .overhead = scene->options.pitch == 90,
                                .detailed = scene->grid.stride == 1 && !scene->options.artwork};
    add_panel_prisms(&scene->prisms);
    list_openings(scene);
    finish_prisms(&scene->prisms, &scene->grid);
    return scene->prisms.failed ? fail_memory(error) : CM_OK;
}

static void list_fog(render_scene *scene)
{
    legend_add(&scene->legend, SWATCH_SQUARE, 0xD8CDB4, "in sight");
    legend_add(&scene->legend, SWATCH_SQUARE, 0x4C525C, "remembered");
    legend_add(&scene->legend, SWATCH_SQUARE, 0, "never seen");
}

/* Without artwork to guard, columns that are too small to see need no mask, and roofs no search. */
static cm_status mask_fog(render_scene *scene, cm_error *error)
{
    const cm_render_options *options = &scene->options;
    const cm_map *map = scene->grid.map;
    if (options->kind != CM_RENDER_PLAN || !is_team_map(map) ||
        (!options->artwork && scene->grid.stride > 1))
        return CM_OK;
    double below =
        options->artwork ? options->below : MIN(options->below, map->header.vertical_bounds);
    return fog_mask_make(&scene->fog, map, scene->grid.region, scene->camera.scale, below, error);
}

static cm_status set_up(render_scene *scene, cm_error *error)
{
    aim_camera(scene);
    scene->grid.stride = choose_stride(scene);
    if (scene->grid.stride > 1) /* a section then has only its cut */
        scene->grid.region = scene->grid.shown;
    TRY(lod_grid_fill(&scene->grid, error));
    if (scene->grid.cut_side < 0)
        legend_add(&scene->legend, SWATCH_NORTH, INK, "north");
    if (is_team_map(scene->grid.map))
        list_fog(scene);
    if (scene->options.artwork)
        list_artwork(scene);
    list_dangers(scene);
    list_overlay(scene);
    list_routes(scene);
    list_sprites(scene);
    list_lights_and_sightings(scene);
    list_fixtures(scene);
    TRY(make_prisms(scene, error));
    TRY(frame(scene, measure(scene), error));
    double scale = scene->camera.scale;
    scene->canvas.depth_bias = 0.05 + 2.5 / scale + (scene->grid.stride - 1) * 2;
    scene->tick_step = scene->options.bare ? 0 : tick_step_for(scene, scale * 0.7);
    TRY(mask_fog(scene, error));
    return cast_shadows(scene, error);
}

static cm_status draw(render_scene *scene, cm_error *error)
{
    TRY(set_up(scene, error));
    TRY(draw_terrain(scene, error));
    if (scene->options.artwork)
        draw_artwork(scene);
    if (!scene->options.bare && scene->grid.cut_side < 0 && !is_team_map(scene->grid.map))
        draw_floor_grid(scene);
    draw_dangers(scene);
    draw_overlay_areas(scene);
    draw_fixtures(scene);
    draw_overlay_lines(scene);
    draw_last_sightings(scene);
    TRY(draw_sprites(scene, error));
    draw_lights(scene);
    draw_overlay_ends(scene);
    if (!scene->options.bare) {
        draw_axes(scene);
        draw_labels(&scene->labels, scene->canvas.image->height - legend_height(&scene->legend));
        draw_legend(&scene->legend, &scene->camera);
    }
    return CM_OK;
}

cm_status cm_map_render(const cm_map *map, const cm_render_options *options, cm_image **drawn,
                        cm_error *error)
{
    *drawn = NULL;
    render_scene scene = {0};
    cm_render_options_init(&scene.options, sizeof scene.options);
    TRY(options_take(&scene.options, options, error));
    TRY(check_options(map, &scene.options, error));
    start_scene(&scene, map);
    cm_status status = draw(&scene, error);
    cm_free(scene.grid.blocks);
    cm_free(scene.prisms.all.items);
    cm_free(scene.shadows.depth);
    cm_free(scene.canvas.depth);
    fog_mask_free(&scene.fog);
    if (status == CM_OK)
        *drawn = scene.canvas.image;
    else
        cm_image_free(scene.canvas.image);
    return status;
}

void cm_image_locate(const cm_image *drawn, cm_point point, double *right, double *down)
{
    const located_image *whole = (const located_image *)drawn;
    point.y *= whole->y_scale;
    screen_point at = camera_project(&whole->camera, point);
    *right = at.u;
    *down = at.v;
}

void cm_image_free(cm_image *drawn)
{
    cm_free(drawn);
}
