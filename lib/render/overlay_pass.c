/* Draws an overlay: ranges, fields of view, areas, routes, looks and flights. What is hidden is
 * drawn fainter. */
#include "render/passes.h"
#include "text/overlay_reader.h"
#include "view/console.h"

#include <math.h>

enum {
    CHEAP = 0x6FF0FF,
    COSTLY = 0x4050F0,
    AREA_CENTRE = 0xFFD23C,
    AREA_EDGE = 0xF0401E
};

#define ROUTE_LIFT 0.15 /* metres that a route is drawn above its floor */

static const struct overlay_style {
    const char *name; /* NULL to leave it out of the legend */
    swatch_shape shape;
    uint32_t rgb;
} styles[] = {
    [CM_OVERLAY_SEEN] = {"in sight", SWATCH_SQUARE, 0xFFF08A},
    [CM_OVERLAY_RANGE] = {"in range", SWATCH_SQUARE, CHEAP},
    [CM_OVERLAY_PROPOSAL] = {"proposed route", SWATCH_LINE, 0x6FF0D4},
    [CM_OVERLAY_ROUTE] = {"route", SWATCH_LINE, 0xFF5FD2},
    [CM_OVERLAY_START] = {"start", SWATCH_DOT, 0xFFFFFF},
    [CM_OVERLAY_GOAL] = {"goal", SWATCH_DOT, 0xFF5FD2},
    [CM_OVERLAY_HALT] = {"stops short", SWATCH_DOT, 0xFF4A3A},
    [CM_OVERLAY_OBSTACLE] = {"in the way", SWATCH_DOT, 0xFF9A2E},
    [CM_OVERLAY_TARGET] = {"line of sight", SWATCH_LINE, 0xFFE14D},
    [CM_OVERLAY_VIEWER] = {"viewer", SWATCH_DOT, 0x9FE8FF},
    [CM_OVERLAY_AREA] = {"in the area", SWATCH_SQUARE, 0xF8802A},
    [CM_OVERLAY_FLIGHT] = {"flight", SWATCH_LINE, 0xFFF6D8},
    [CM_OVERLAY_SHOOTER] = {NULL, SWATCH_DOT, 0xFFF6D8},
    [CM_OVERLAY_ORIGIN] = {"origin", SWATCH_DOT, AREA_CENTRE},
    [CM_OVERLAY_CAUGHT] = {NULL, SWATCH_DOT, 0xFF8A5A},
    [CM_OVERLAY_HIT] = {"gets there", SWATCH_DOT, 0x7CF08A},
    [CM_OVERLAY_STOPPED] = {"stopped", SWATCH_DOT, 0xFF4A3A},
};

/* In place of a target's, when none of it can be seen. */
static const struct overlay_style unseen = {"no sight", SWATCH_LINE, 0xB02E3C};

static const struct overlay_style *style_of(const cm_overlay_mark *mark)
{
    if (mark->kind == CM_OVERLAY_DANGER)
        return NULL; /* danger_pass.c draws those */
    return mark->kind == CM_OVERLAY_TARGET && mark->value == 0 ? &unseen : &styles[mark->kind];
}

static bool is_in_flight(const cm_overlay_mark *mark)
{
    return mark->joined && mark->kind >= CM_OVERLAY_FLIGHT;
}

static double highest_cost(const cm_overlay *overlay)
{
    double most = 0;
    const cm_overlay_mark *mark;
    for (size_t i = 0; (mark = cm_overlay_at(overlay, i)); i++)
        if (mark->kind == CM_OVERLAY_RANGE)
            most = fmax(most, mark->value);
    return most;
}

static bool has_style(const cm_overlay *overlay, const struct overlay_style *style)
{
    const cm_overlay_mark *mark;
    size_t i = 0;
    while ((mark = cm_overlay_at(overlay, i)) && style_of(mark) != style &&
           !(style == &styles[CM_OVERLAY_FLIGHT] && is_in_flight(mark)))
        i++;
    return mark;
}

void list_overlay(render_scene *scene)
{
    for (size_t kind = 0; kind <= COUNT_OF(styles); kind++) {
        const struct overlay_style *style = kind < COUNT_OF(styles) ? &styles[kind] : &unseen;
        if (!style->name || !has_style(scene->options.overlay, style))
            continue;
        legend_add(&scene->legend, style->shape, style->rgb, "%s", style->name);
        answer_measure measure = overlay_measure(scene->options.overlay);
        if (kind == CM_OVERLAY_RANGE)
            legend_add(&scene->legend, SWATCH_SQUARE, COSTLY, "at a cost of %s %s",
                       METRES(highest_cost(scene->options.overlay) / measure.metres), measure.name);
    }
}

/* Dims the whole picture, so that a field of view stands out. */
static void darken(canvas *canvas)
{
    for (int v = 0; v < canvas->image->height; v++)
        for (int u = 0; u < canvas->image->width; u++)
            paint_pixel(canvas, u, v, INFINITY, 0.42, plain_ink(canvas->backdrop));
}

void draw_overlay_areas(render_scene *scene)
{
    if (has_style(scene->options.overlay, &styles[CM_OVERLAY_SEEN]))
        darken(&scene->canvas);
    double most = fmax(highest_cost(scene->options.overlay), 1);
    const cm_overlay_mark *mark;
    for (size_t i = 0; (mark = cm_overlay_at(scene->options.overlay, i)); i++) {
        const cm_layer *layer = cm_map_layer(scene->grid.map, mark->at);
        if ((mark->kind > CM_OVERLAY_RANGE && mark->kind != CM_OVERLAY_AREA) || !layer ||
            !lod_shows_column(&scene->grid, mark->at.x, mark->at.z, face_lowest(layer->top)))
            continue;
        ink ink = {colour_of(styles[mark->kind].rgb), 0.5f, 0.22f, 0};
        if (mark->kind == CM_OVERLAY_RANGE)
            ink.colour = mixed(ink.colour, colour_of(COSTLY), (float)(mark->value / most));
        else if (mark->kind == CM_OVERLAY_AREA)
            ink = (struct ink){
                mixed(colour_of(AREA_CENTRE), colour_of(AREA_EDGE), (float)mark->value), 0.62f,
                0.26f, 0};
        else
            ink.shown *= (float)(0.45 + 0.55 * mark->value);
        tint_face(scene, (cm_region){mark->at.x, mark->at.z, 1, 1}, layer->top, ink);
    }
}

/* In metres up. The marks of looks and flights are at their points, and all others on their
 * surfaces. */
static cm_point mark_point(const render_scene *scene, const cm_overlay_mark *mark)
{
    cm_point point = mark->point;
    if (point.x != 0 || point.y != 0 || point.z != 0 || mark->at.layer < 0)
        return point;
    return (cm_point){mark->at.x + 0.5, surface_position(scene->grid.map, mark->at).y + ROUTE_LIFT,
                      mark->at.z + 0.5};
}

/* Narrows the shares of a segment to those at which `start` + share * `change` is within limits. */
static void clip_to_slab(double start, double change, double least, double most, double shares[2])
{
    if (change == 0) {
        shares[1] = start < least || start > most ? -1 : shares[1];
        return;
    }
    double a = (least - start) / change, b = (most - start) / change;
    shares[0] = fmax(shares[0], fmin(a, b));
    shares[1] = fmin(shares[1], fmax(a, b));
}

/* Clips a segment to the box over the grid (Liang-Barsky) and projects it. False if it misses. */
static bool place_segment(const render_scene *scene, cm_point from, cm_point to,
                          screen_point ends[2])
{
    cm_region region = scene->grid.cut_side < 0 ? scene->grid.region : scene->options.region;
    cm_point way = moved(to, from, -1);
    double shares[2] = {0, 1};
    clip_to_slab(from.x, way.x, region.x, region.x + region.width, shares);
    clip_to_slab(from.z, way.z, region.z, region.z + region.height, shares);
    clip_to_slab(from.y, way.y, 0, CM_MAX_VERTICAL_BOUNDS, shares);
    for (int i = 0; i < 2; i++) {
        cm_point end = moved(from, way, shares[i]);
        ends[i] = scene_project(scene, end.x, end.y, end.z);
        ends[i].depth += 0.3;
    }
    return shares[0] <= shares[1] && isfinite(dot(way, way));
}

static double line_radius(const render_scene *scene)
{
    return clamped(scene->camera.scale / 10, scene->canvas.font_size,
                   2.2 * scene->canvas.font_size);
}

/* The first coat is a dark casing. */
static void draw_join(render_scene *scene, const cm_overlay_mark *before,
                      const cm_overlay_mark *mark, int coat)
{
    cm_point from = mark_point(scene, before), to = mark_point(scene, mark);
    screen_point ends[2];
    if (!place_segment(scene, from, to, ends))
        return;
    bool look = mark->kind == CM_OVERLAY_TARGET || is_in_flight(mark);
    const struct overlay_style *style = is_in_flight(mark) ? &styles[CM_OVERLAY_FLIGHT]
                                        : look || mark->kind == CM_OVERLAY_PROPOSAL
                                            ? style_of(mark)
                                            : &styles[CM_OVERLAY_ROUTE];
    if (!coat)
        keep_clear(&scene->labels, ends[0], ends[1], line_radius(scene) + 1);
    ink ink = {colour_of(coat ? style->rgb : SHADE_INK), 1, coat ? 0.6f : 0.2f, 0};
    if ((fmax(from.y, to.y) - ROUTE_LIFT) * scene->grid.y_scale > scene->grid.ceiling && !look)
        ink.shown = ink.hidden;
    paint_line(&scene->canvas, ends[0], ends[1], line_radius(scene) * (look ? 0.6 : 1) + 1 - coat,
               ink);
}

static bool place_end(const render_scene *scene, const cm_overlay_mark *mark, screen_point *at)
{
    cm_point point = mark_point(scene, mark);
    screen_point ends[2];
    if (!style_of(mark) ||
        (style_of(mark)->shape != SWATCH_DOT && mark->kind != CM_OVERLAY_TARGET) ||
        !place_segment(scene, point, point, ends))
        return false;
    *at = ends[0];
    return true;
}

static void label_end(render_scene *scene, const cm_overlay_mark *mark, screen_point at)
{
    cm_point point = mark_point(scene, mark);
    if (mark->at.layer >= 0)
        point.y = surface_position(scene->grid.map, mark->at).y;
    double radius = 2.5 * line_radius(scene);
    label_anchor to = {at.u, at.v - radius,
                       scene_project(scene, point.x, point.y, point.z).v + radius, true};
    keep_clear(&scene->labels, at, at, radius);
    answer_measure measure = overlay_measure(scene->options.overlay);
    if (mark->kind == CM_OVERLAY_TARGET || mark->kind == CM_OVERLAY_CAUGHT)
        add_label(&scene->labels, to, style_of(mark)->rgb, "%d%% %s",
                  (int)ceil(mark->value * 100 - 1e-9),
                  mark->kind == CM_OVERLAY_TARGET ? "visible" : "exposed");
    else if (mark->joined && !is_in_flight(mark))
        add_label(&scene->labels, to, style_of(mark)->rgb, "cost %s %s",
                  METRES(mark->value / measure.metres), measure.name);
}

void draw_overlay_lines(render_scene *scene)
{
    const cm_overlay *overlay = scene->options.overlay;
    const cm_overlay_mark *mark;
    for (int coat = 0; coat < 3; coat++)
        for (size_t i = 1; (mark = cm_overlay_at(overlay, i)); i++)
            if (mark->joined && (coat == 0 || (coat == 1) == (mark->kind == CM_OVERLAY_PROPOSAL)))
                draw_join(scene, cm_overlay_at(overlay, i - 1), mark, coat > 0);
    screen_point at;
    for (size_t i = 0; (mark = cm_overlay_at(overlay, i)); i++)
        if (place_end(scene, mark, &at))
            label_end(scene, mark, at);
}

void draw_overlay_ends(render_scene *scene)
{
    const cm_overlay_mark *mark;
    screen_point at;
    for (size_t i = 0; (mark = cm_overlay_at(scene->options.overlay, i)); i++)
        if (mark->kind != CM_OVERLAY_CAUGHT && place_end(scene, mark, &at)) {
            paint_dot(&scene->canvas, at, 1.9 * line_radius(scene) + 1.2, plain_ink(SHADE_INK));
            paint_dot(&scene->canvas, at, 1.9 * line_radius(scene), plain_ink(style_of(mark)->rgb));
        }
}
