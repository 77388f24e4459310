#include "render/scene.h"
#include "render/facets.h"

typedef struct facet_brush {
    render_scene *scene;
    ink ink;
} facet_brush;

static void tint_facet(void *context, const facet *facet, const polygon *shape)
{
    facet_brush *brush = context;
    screen_polygon projected;
    project_polygon(&projected, shape, facet->normal, &brush->scene->camera);
    paint_polygon(&brush->scene->canvas, &projected, brush->ink, false);
}

/* A section sees floors edge on, so there it is a line. */
void tint_face(render_scene *scene, cm_region columns, const float face[4], ink ink)
{
    int side = scene->grid.cut_side;
    if (side >= 0) {
        int left = (side + 1) & 3, right = (side + 3) & 3;
        screen_point ends[2] = {scene_project(scene, columns.x, face_side(face, left), columns.z),
                                scene_project(scene, columns.x + columns.width,
                                              face_side(face, right), columns.z + columns.height)};
        ink.shown = ink.hidden = 1;
        paint_line(&scene->canvas, ends[0], ends[1], scene->canvas.font_size * 1.2, ink);
        return;
    }
    facet_sink sink = {scene->camera.toward, tint_facet, &(facet_brush){scene, ink}};
    face_facets(&scene->grid, columns, face, &sink);
}

static void draw_box_face(render_scene *scene, const polygon *shape, cm_point normal, uint32_t rgb,
                          float hidden)
{
    if (dot(normal, scene->camera.toward) < EDGE_ON)
        return;
    double light = 0.72 + 0.4 * MAX(dot(normal, scene->sunward), 0);
    ink ink = {dimmed(colour_of(rgb), (float)light), 1, hidden, 0};
    screen_polygon projected;
    project_polygon(&projected, shape, normal, &scene->camera);
    paint_polygon(&scene->canvas, &projected, ink, true);
    ink.colour = dimmed(ink.colour, 0.5f);
    for (int i = 0; i < 4; i++)
        paint_line(&scene->canvas, camera_project(&scene->camera, shape->corners[i]),
                   camera_project(&scene->camera, shape->corners[(i + 1) & 3]), 0.6, ink);
}

void draw_box(render_scene *scene, cm_point low, cm_point high, uint32_t rgb, float hidden)
{
    double bottom = low.y * scene->grid.y_scale;
    double top = MIN(high.y * scene->grid.y_scale, scene->grid.ceiling);
    polygon top_face = {
        4,
        {{low.x, top, low.z}, {high.x, top, low.z}, {high.x, top, high.z}, {low.x, top, high.z}}};
    for (int side = 0; side < 4; side++) {
        cm_point a = top_face.corners[side], b = top_face.corners[(side + 1) & 3];
        polygon wall = {4, {a, b, {b.x, bottom, b.z}, {a.x, bottom, a.z}}};
        draw_box_face(scene, &wall, (cm_point){side_dx(side), 0, side_dz(side)}, rgb, hidden);
    }
    draw_box_face(scene, &top_face, (cm_point){0, 1, 0}, rgb, hidden);
}
