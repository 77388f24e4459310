/* Draws the lines of an overlay: routes, looks and shots. What is hidden is drawn fainter. */
#include "base/words.h"
#include "render/aloft.h"
#include "render/overlay_style.h"
#include "render/passes.h"
#include "render/step_shape.h"
#include "text/overlay.h"
#include "view/altitude.h"
#include "view/console.h"
#include "view/mode_style.h"

#include <math.h>

static const line_pattern mode_patterns[MODES] = {[CM_MODE_VAULT] = PATTERN_BEADS,
                                                  [CM_MODE_CLIMB] = PATTERN_RUNGS,
                                                  [CM_MODE_SWIM] = PATTERN_WAVES,
                                                  [CM_MODE_FLY] = PATTERN_DASHES};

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

static bool is_within(const render_scene *scene, cm_point point)
{
    screen_point ends[2];
    return place_segment(scene, point, point, ends);
}

/* ---- Steps ---- */

static bool is_look(const cm_overlay_mark *mark)
{
    return mark->kind == CM_OVERLAY_TARGET || is_in_flight(mark);
}

/* A proposal keeps its colour in every mode. */
static uint32_t join_colour(const cm_overlay_mark *mark)
{
    if (is_in_flight(mark))
        return overlay_styles[CM_OVERLAY_FLIGHT].rgb;
    if (is_look(mark) || mark->kind == CM_OVERLAY_PROPOSAL)
        return style_of_mark(mark)->rgb;
    return mark->mode == CM_MODE_WALK ? overlay_styles[CM_OVERLAY_ROUTE].rgb
                                      : mode_colour(mark->mode);
}

static void frame_step(render_scene *scene, step_shape shape)
{
    for (int i = 0; i < shape.count; i++)
        if (is_within(scene, shape.points[i]))
            frame_aloft(scene, shape.points[i]);
}

static void list_mode(render_scene *scene, const cm_overlay_mark *mark)
{
    legend_add_line(&scene->legend, mode_patterns[mark->mode], join_colour(mark),
                    mark->kind == CM_OVERLAY_PROPOSAL ? "proposed " : "", cm_mode_name(mark->mode));
}

void list_routes(render_scene *scene)
{
    const cm_overlay *overlay = scene->options.overlay;
    const cm_overlay_mark *mark;
    for (size_t i = 0; (mark = cm_overlay_at(overlay, i)); i++) {
        if (mark->mode != CM_MODE_WALK) {
            list_mode(scene, mark);
            frame_step(scene, shape_of_step(scene, cm_overlay_at(overlay, i - 1), mark));
        } else if (is_air(mark->at) && style_of_mark(mark) &&
                   style_of_mark(mark)->shape != SWATCH_SQUARE) {
            frame_step(scene, (step_shape){1, {mark_point(scene, mark)}});
        }
    }
}

/* Air is cut away with what is beneath it. */
static bool is_cut_away(const render_scene *scene, const cm_overlay_mark *mark)
{
    double y = is_air(mark->at) ? height_beneath_place(scene->grid.map, mark->at)
                                : mark_point(scene, mark).y - ROUTE_LIFT;
    return y * scene->grid.y_scale > scene->grid.ceiling;
}

/* The first coat is a dark casing. */
static void draw_join(render_scene *scene, const cm_overlay_mark *before,
                      const cm_overlay_mark *mark, int coat)
{
    step_shape shape = shape_of_step(scene, before, mark);
    line_pen pen = {mode_patterns[mark->mode],
                    line_radius(scene) * (is_look(mark) ? 0.6 : 1),
                    1 - coat,
                    {colour_of(coat ? join_colour(mark) : SHADE_INK), 1, coat ? 0.6f : 0.2f, 0}};
    if (!is_look(mark) && (is_cut_away(scene, before) || is_cut_away(scene, mark)))
        pen.ink.shown = pen.ink.hidden;
    for (int i = 1; i < shape.count; i++) {
        screen_point ends[2];
        if (!place_segment(scene, shape.points[i - 1], shape.points[i], ends))
            continue;
        if (!coat)
            keep_clear(&scene->labels, ends[0], ends[1], line_radius(scene) + 1);
        paint_pattern(&scene->canvas, ends[0], ends[1], pen);
    }
}

/* ---- Heights ---- */

static bool is_flown(const render_scene *scene, const cm_overlay_mark *mark)
{
    return mark && is_air(mark->at) && mark->kind >= CM_OVERLAY_PROPOSAL &&
           mark->kind <= CM_OVERLAY_HALT && is_within(scene, mark_point(scene, mark));
}

/* One to a column, however many waypoints follow each other there. */
static void draw_drop_line(render_scene *scene, const cm_overlay_mark *mark,
                           const cm_overlay_mark *next)
{
    if (!is_flown(scene, mark) || is_cut_away(scene, mark) ||
        (is_flown(scene, next) && next->joined && !strides_between(mark->at, next->at)))
        return;
    draw_plumb_line(scene, mark_point(scene, mark), height_beneath_place(scene->grid.map, mark->at),
                    1.3 * line_radius(scene), (ink){colour_of(AIR_COLOUR), 0.7f, 0.2f, 0});
}

/* Above what is beneath it; not finite over void. */
static double clearance_of(const render_scene *scene, const cm_overlay_mark *mark)
{
    return air_height(mark->at) - height_beneath_place(scene->grid.map, mark->at);
}

/* The first of the waypoints that are furthest above the ground, unless an end is one of them. */
static void label_highest(render_scene *scene)
{
    const cm_overlay_mark *mark, *highest = NULL;
    double most = 0;
    screen_point ends[2];
    for (size_t i = 0; (mark = cm_overlay_at(scene->options.overlay, i)); i++) {
        double clearance = is_flown(scene, mark) ? clearance_of(scene, mark) : 0;
        if (isfinite(clearance) &&
            (clearance > most || (clearance == most && mark->kind > CM_OVERLAY_ROUTE))) {
            most = clearance;
            highest = mark->kind > CM_OVERLAY_ROUTE ? NULL : mark;
        }
    }
    if (!highest ||
        !place_segment(scene, mark_point(scene, highest), mark_point(scene, highest), ends))
        return;
    answer_measure measure = overlay_measure(scene->options.overlay);
    add_label(&scene->labels,
              (label_anchor){ends[0].u, ends[0].v - line_radius(scene),
                             ends[0].v + line_radius(scene), false},
              AIR_COLOUR, "%s %s up", METRES(most / measure.metres), measure.name);
}

/* ---- Ends ---- */

static bool place_end(const render_scene *scene, const cm_overlay_mark *mark, screen_point *at)
{
    cm_point point = mark_point(scene, mark);
    screen_point ends[2];
    if (!style_of_mark(mark) ||
        (style_of_mark(mark)->shape != SWATCH_DOT && mark->kind != CM_OVERLAY_TARGET) ||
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
    char height[LONGEST_TEXT] = "";
    if (is_air(mark->at) && isfinite(clearance_of(scene, mark)))
        text_append(height, sizeof height, ", %s %s up",
                    METRES(clearance_of(scene, mark) / measure.metres), measure.name);
    if (mark->kind == CM_OVERLAY_TARGET || mark->kind == CM_OVERLAY_CAUGHT)
        add_label(&scene->labels, to, style_of_mark(mark)->rgb, "%d%% %s",
                  (int)ceil(mark->value * 100 - 1e-9),
                  mark->kind == CM_OVERLAY_TARGET ? "visible" : "exposed");
    else if (mark->joined && !is_in_flight(mark))
        add_label(&scene->labels, to, style_of_mark(mark)->rgb, "cost %s %s%s",
                  METRES(mark->value / measure.metres), measure.name, height);
}

void draw_overlay_lines(render_scene *scene)
{
    const cm_overlay *overlay = scene->options.overlay;
    const cm_overlay_mark *mark;
    for (size_t i = 0; (mark = cm_overlay_at(overlay, i)); i++)
        draw_drop_line(scene, mark, cm_overlay_at(overlay, i + 1));
    for (int coat = 0; coat < 3; coat++)
        for (size_t i = 1; (mark = cm_overlay_at(overlay, i)); i++)
            if (mark->joined && (coat == 0 || (coat == 1) == (mark->kind == CM_OVERLAY_PROPOSAL)))
                draw_join(scene, cm_overlay_at(overlay, i - 1), mark, coat > 0);
    screen_point at;
    for (size_t i = 0; (mark = cm_overlay_at(overlay, i)); i++)
        if (place_end(scene, mark, &at))
            label_end(scene, mark, at);
    label_highest(scene);
}

void draw_overlay_ends(render_scene *scene)
{
    const cm_overlay_mark *mark;
    screen_point at;
    for (size_t i = 0; (mark = cm_overlay_at(scene->options.overlay, i)); i++)
        if (mark->kind != CM_OVERLAY_CAUGHT && place_end(scene, mark, &at)) {
            paint_dot(&scene->canvas, at, 1.9 * line_radius(scene) + 1.2, plain_ink(SHADE_INK));
            paint_dot(&scene->canvas, at, 1.9 * line_radius(scene),
                      plain_ink(style_of_mark(mark)->rgb));
        }
}
