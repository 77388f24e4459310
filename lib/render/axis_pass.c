/* Coordinates along the edges of a picture. */
#include "render/scene.h"

#include <float.h>
#include <math.h>

enum {
    TICK_ROOM = 34 /* dots of the font */
};

typedef struct picture_axis {
    const char *name;
    cm_point zero, unit; /* where its 0 is, and the way to 1 */
    cm_point outward;
    double first, last;
} picture_axis;

int32_t tick_step_for(const render_scene *scene, double pixels)
{
    static const int32_t steps[] = {1, 2, 5};
    for (int32_t tens = 1;; tens *= 10)
        for (size_t i = 0; i < COUNT_OF(steps); i++)
            if (tens == 1000000 || steps[i] * tens * pixels >= TICK_ROOM * scene->font_size)
                return steps[i] * tens;
}

/* The change in the picture for a step of `way`. */
static screen_point seen_as(const camera *camera, cm_point way)
{
    return (screen_point){dot(way, camera->right) * camera->scale,
                          dot(way, camera->down) * camera->scale, 0};
}

static double length_of(screen_point way)
{
    return sqrt(way.u * way.u + way.v * way.v);
}

/* Sets text `away` pixels from a point, in the unit direction `out`. */
static void draw_caption(render_scene *scene, screen_point at, screen_point out, double away,
                         const char *text, ink ink)
{
    double half = text_width(text, scene->font_size) / 2;
    at = shifted(at, out.u * (away + half) - half, out.v * (away + 4 * scene->font_size));
    paint_text(&scene->canvas, at, text, scene->font_size, ink);
}

static void draw_axis(render_scene *scene, picture_axis axis, int32_t step)
{
    const camera *camera = &scene->camera;
    screen_point out = seen_as(camera, axis.outward);
    double dots = scene->font_size, length = length_of(out);
    if (length_of(seen_as(camera, axis.unit)) * step < TICK_ROOM * dots / 2)
        return;
    out =
        length > 1e-9 ? (screen_point){out.u / length, out.v / length, 0} : (screen_point){0, 1, 0};
    for (int64_t tick = (int64_t)ceil(axis.first / step) * step; (double)tick <= axis.last;
         tick += step) {
        screen_point at = camera_project(camera, moved(axis.zero, axis.unit, (double)tick));
        at.depth = INFINITY;
        char text[32];
        bool named = (double)(tick + step) > axis.last;
        (void)snprintf(text, sizeof text, "%s%ld", named ? axis.name : "", (long)tick);
        paint_line(&scene->canvas, shifted(at, out.u * dots, out.v * dots),
                   shifted(at, out.u * 4 * dots, out.v * 4 * dots), 0.4 * dots,
                   plain_ink(FAINT_INK));
        draw_caption(scene, at, out, 6 * dots, text, plain_ink(named ? INK : FAINT_INK));
    }
}

/* Heights go up the corner that is furthest to the left. */
static void draw_heights(render_scene *scene)
{
    const lod_grid *grid = &scene->grid;
    const camera *camera = &scene->camera;
    cm_region region = grid->region;
    cm_point corner = {region.x + (camera->right.x < 0 ? region.width : 0), 0,
                       region.z + (camera->right.z < 0 ? region.height : 0)};
    double top = grid->highest / grid->y_scale;
    if (grid->cut_side < 0) {
        stack stack = lod_stack(grid, camera->right.x < 0 ? grid->across - 1 : 0,
                                camera->right.z < 0 ? grid->along - 1 : 0);
        top = fmin(top, stack.count ? face_highest(stack.layers[stack.count - 1].top) : -1);
    }
    picture_axis axis = {"y=",
                         corner,
                         {0, grid->y_scale, 0},
                         moved((cm_point){0}, camera->right, -1),
                         grid->lowest / grid->y_scale + (grid->cut_side < 0),
                         top};
    draw_axis(scene, axis, tick_step_for(scene, 1.5 * length_of(seen_as(camera, axis.unit))));
}

static void draw_floor_line(render_scene *scene, double x, double z, double to_x, double to_z)
{
    screen_point from = camera_project(&scene->camera, (cm_point){x, scene->grid.lowest, z});
    screen_point to = camera_project(&scene->camera, (cm_point){to_x, scene->grid.lowest, to_z});
    from.depth = to.depth = -FLT_MAX;
    paint_line(&scene->canvas, from, to, 0.5, (ink){colour_of(FAINT_INK), 0.16f, 0, 0});
}

void draw_floor(render_scene *scene)
{
    cm_region all = scene->grid.region;
    int32_t east = all.x + all.width, south = all.z + all.height;
    for (int32_t x = all.x; x <= east; x++)
        if (x == all.x || x == east || x % scene->tick_step == 0)
            draw_floor_line(scene, x, all.z, x, south);
    for (int32_t z = all.z; z <= south; z++)
        if (z == all.z || z == south || z % scene->tick_step == 0)
            draw_floor_line(scene, all.x, z, east, z);
}

/* A plan has them along its top and left, and other views along the foot of their near sides. */
void draw_axes(render_scene *scene)
{
    const lod_grid *grid = &scene->grid;
    cm_region region = grid->region;
    cm_point toward = scene->camera.toward;
    bool overhead = scene->options.pitch == 90;
    if (overhead)
        toward = moved(moved((cm_point){0}, scene->camera.right, -1), scene->camera.down, -1);
    bool south = toward.z > 0, east = toward.x > 0;
    if (toward.z != 0)
        draw_axis(scene,
                  (picture_axis){"x=",
                                 {0, grid->lowest, region.z + south * region.height},
                                 {1, 0, 0},
                                 {0, 0, south ? 1 : -1},
                                 region.x,
                                 region.x + region.width - 1},
                  scene->tick_step);
    if (toward.x != 0)
        draw_axis(scene,
                  (picture_axis){"z=",
                                 {region.x + east * region.width, grid->lowest, 0},
                                 {0, 0, 1},
                                 {east ? 1 : -1, 0, 0},
                                 region.z,
                                 region.z + region.height - 1},
                  scene->tick_step);
    if (!overhead)
        draw_heights(scene);
}
