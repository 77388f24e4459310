/* Draws the places of an overlay: ranges, fields of view and areas. What is hidden is drawn
 * fainter. It lists the lines too, which route_pass.c draws. */
#include "render/aloft.h"
#include "render/overlay_style.h"
#include "render/passes.h"
#include "text/overlay.h"
#include "view/console.h"

#include <math.h>

static double highest_cost(const cm_overlay *overlay)
{
    double most = 0;
    const cm_overlay_mark *mark;
    for (size_t i = 0; (mark = cm_overlay_at(overlay, i)); i++)
        if (mark->kind == CM_OVERLAY_RANGE)
            most = fmax(most, mark->value);
    return most;
}

/* A step that is not walked has its mode's entry in the legend. */
static bool shows_style(const cm_overlay_mark *mark, const overlay_style *style)
{
    if (mark->kind == CM_OVERLAY_PROPOSAL || mark->kind == CM_OVERLAY_ROUTE)
        return style_of_mark(mark) == style && mark->mode == CM_MODE_WALK;
    return style_of_mark(mark) == style ||
           (style == &overlay_styles[CM_OVERLAY_FLIGHT] && is_in_flight(mark));
}

static bool is_tinted(const cm_overlay_mark *mark)
{
    return mark->kind <= CM_OVERLAY_RANGE || mark->kind == CM_OVERLAY_AREA;
}

static bool has_style(const cm_overlay *overlay, const overlay_style *style)
{
    const cm_overlay_mark *mark;
    size_t i = 0;
    while ((mark = cm_overlay_at(overlay, i)) && !shows_style(mark, style))
        i++;
    return mark;
}

void list_overlay(render_scene *scene)
{
    for (size_t kind = 0; kind <= COUNT_OF(overlay_styles); kind++) {
        const overlay_style *style =
            kind < COUNT_OF(overlay_styles) ? &overlay_styles[kind] : &unseen_style;
        if (!style->name || !has_style(scene->options.overlay, style))
            continue;
        legend_add(&scene->legend, style->shape, style->rgb, "%s", style->name);
        answer_measure measure = overlay_measure(scene->options.overlay);
        if (kind == CM_OVERLAY_RANGE)
            legend_add(&scene->legend, SWATCH_SQUARE, COSTLY, "at a cost of %s %s",
                       METRES(highest_cost(scene->options.overlay) / measure.metres), measure.name);
    }
    const cm_overlay_mark *mark;
    for (size_t i = 0; (mark = cm_overlay_at(scene->options.overlay, i)); i++)
        if (is_tinted(mark))
            list_air_place(scene, mark);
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
    if (has_style(scene->options.overlay, &overlay_styles[CM_OVERLAY_SEEN]))
        darken(&scene->canvas);
    double most = fmax(highest_cost(scene->options.overlay), 1);
    const cm_overlay_mark *mark;
    for (size_t i = 0; (mark = cm_overlay_at(scene->options.overlay, i)); i++) {
        const cm_layer *layer = cm_map_layer(scene->grid.map, mark->at);
        if (!is_tinted(mark) || !layer ||
            !lod_shows_column(&scene->grid, mark->at.x, mark->at.z, face_lowest(layer->top)))
            continue;
        ink ink = {colour_of(overlay_styles[mark->kind].rgb), 0.5f, 0.22f, 0};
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
    for (size_t i = 0; (mark = cm_overlay_at(scene->options.overlay, i)); i++)
        if (is_tinted(mark))
            draw_air_place(scene, i, overlay_styles[mark->kind].rgb);
}
