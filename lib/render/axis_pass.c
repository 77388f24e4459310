/* Draws the axes: ticks and coordinates along the edges of a picture, and the grid on its floor. */
#include "map/level_cut.h"
#include "render/passes.h"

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
            if (tens == 1000000 || steps[i] * tens * pixels >= TICK_ROOM * scene->canvas.font_size)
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

static void draw_axis(render_scene *scene, picture_axis axis, int32_t step)
{
    const camera *camera = &scene->camera;
    screen_point out = seen_as(camera, axis.outward);
    double dots = scene->canvas.font_size, length = length_of(out);
    if (length_of(seen_as(camera, axis.unit)) * step < TICK_ROOM * dots / 2)
        return;
    out =
        length > 1e-9 ? (screen_point){out.u / length, out.v / length, 0} : (screen_point){.v = 1};
    for (int64_t tick = (int64_t)ceil(axis.first / step) * step; (double)tick <= axis.last;
         tick += step) {
        screen_point at = camera_project(camera, moved(axis.zero, axis.unit, (double)tick));
        at.depth = INFINITY;
        char text[32];
        bool last = (double)(tick + step) > axis.last;
        (void)snprintf(text, sizeof text, "%s%lld", last ? axis.name : "", (long long)tick);
        paint_line(&scene->canvas, shifted(at, out.u * dots, out.v * dots),
                   shifted(at, out.u * 4 * dots, out.v * 4 * dots), 0.4 * dots,
                   plain_ink(FAINT_INK));
        double half = text_width(&scene->canvas, text) / 2, away = 6 * dots;
        at = shifted(at, out.u * (away + half) - half, out.v * (away + 4 * dots));
        paint_text(&scene->canvas, at, text, plain_ink(last ? INK : FAINT_INK));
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
    if (grid->cut_side >= 0) {
        top = fmax(top, scene->highest_aloft);
    } else {
        stack stack = lod_stack(grid, camera->right.x < 0 ? grid->across - 1 : 0,
                                camera->right.z < 0 ? grid->along - 1 : 0);
        top = fmin(top, stack.count ? face_highest(top_layer(stack)->top) : -1);
    }
    cm_point up = {0, grid->y_scale, 0}, left = moved((cm_point){0}, camera->right, -1);
    double bottom = grid->lowest / grid->y_scale + (grid->cut_side < 0);
    picture_axis axis = {"y=", corner, up, left, bottom, top};
    draw_axis(scene, axis, tick_step_for(scene, 1.5 * length_of(seen_as(camera, axis.unit))));
}

static void draw_floor_line(render_scene *scene, double x, double z, double to_x, double to_z)
{
    screen_point from = camera_project(&scene->camera, (cm_point){x, scene->grid.lowest, z});
    screen_point to = camera_project(&scene->camera, (cm_point){to_x, scene->grid.lowest, to_z});
    from.depth = to.depth = -FLT_MAX;
    paint_line(&scene->canvas, from, to, 0.5, (ink){colour_of(FAINT_INK), 0.16f, 0, 0});
}

void draw_floor_grid(render_scene *scene)
{
    ASSERT(scene->tick_step > 0);
    cm_region all = scene->grid.region;
    int32_t east = all.x + all.width, south = all.z + all.height;
    for (int32_t x = all.x; x <= east; x++)
        if (x == all.x || x == east || x % scene->tick_step == 0)
            draw_floor_line(scene, x, all.z, x, south);
    for (int32_t z = all.z; z <= south; z++)
        if (z == all.z || z == south || z % scene->tick_step == 0)
            draw_floor_line(scene, all.x, z, east, z);
}

static void draw_ground_axis(render_scene *scene, int side)
{
    cm_region all = scene->grid.region;
    int dx = side_dx(side), dz = side_dz(side);
    cm_point zero = {dx ? all.x + (dx > 0) * all.width : 0, scene->grid.lowest,
                     dz ? all.z + (dz > 0) * all.height : 0};
    cm_point unit = {dz != 0, 0, dx != 0}, outward = {dx, 0, dz};
    double first = dz ? all.x : all.z, last = first + (dz ? all.width : all.height) - 1;
    draw_axis(scene, (picture_axis){dz ? "x=" : "z=", zero, unit, outward, first, last},
              scene->tick_step);
}

/* A plan has them along its top and left, and other views along the foot of their near sides. */
void draw_axes(render_scene *scene)
{
    cm_point toward = scene->camera.toward;
    bool overhead = scene->options.pitch == 90;
    if (overhead)
        toward = moved(moved((cm_point){0}, scene->camera.right, -1), scene->camera.down, -1);
    if (toward.z != 0)
        draw_ground_axis(scene, toward.z > 0 ? CM_SOUTH : CM_NORTH);
    if (toward.x != 0)
        draw_ground_axis(scene, toward.x > 0 ? CM_EAST : CM_WEST);
    if (!overhead)
        draw_heights(scene);
}
