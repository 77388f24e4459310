/* The legend under a picture. */
#include "render/scene.h"

#include <math.h>
#include <stdarg.h>

/* In dots of the font. */
enum {
    LINE = 15,
    MARGIN = 12,
    SWATCH = 8,
    GAP = 4,
    SPACING = 12
};

void legend_add(render_scene *scene, swatch_shape shape, uint32_t rgb, const char *format, ...)
{
    legend_entry added = {shape, rgb, NULL, ""};
    va_list values;
    va_start(values, format);
    (void)vsnprintf(added.text, sizeof added.text, format, values);
    va_end(values);
    for (const legend_entry *old = scene->entries; old < scene->entries + scene->key_count; old++)
        if (old->shape == shape && old->rgb == rgb && strcmp(old->text, added.text) == 0)
            return;
    if (scene->key_count < MOST_LEGEND_ENTRIES)
        scene->entries[scene->key_count++] = added;
    else
        scene->keys_lost = true;
}

void legend_add_material(render_scene *scene, const cm_material *material)
{
    size_t before = scene->key_count;
    legend_add(scene, SWATCH_SQUARE, material->colour, "%s", material->name);
    if (scene->key_count > before)
        scene->entries[before].material = material;
}

static double entry_width(const render_scene *scene, const legend_entry *entry)
{
    return (SWATCH + GAP + SPACING) * scene->font_size + text_width(entry->text, scene->font_size);
}

/* Takes as many entries as fit on a line, and gives their width. */
static double fill_line(const render_scene *scene, double width, size_t *next)
{
    double taken = entry_width(scene, &scene->entries[(*next)++]) - SPACING * scene->font_size;
    width -= 2 * MARGIN * scene->font_size;
    while (*next < scene->key_count && taken + entry_width(scene, &scene->entries[*next]) <= width)
        taken += entry_width(scene, &scene->entries[(*next)++]);
    return taken;
}

int legend_lines(const render_scene *scene, double width)
{
    int lines = 0;
    for (size_t next = 0; next < scene->key_count; lines++)
        fill_line(scene, width, &next);
    return lines;
}

double legend_height(const render_scene *scene)
{
    return ceil((scene->legend_lines * LINE + GAP) * scene->font_size);
}

static void draw_north(render_scene *scene, screen_point centre, double radius, ink ink)
{
    double u = -scene->camera.right.z, v = -scene->camera.down.z;
    double stretch = radius / sqrt(u * u + v * v);
    u *= stretch;
    v *= stretch;
    screen_point tip = shifted(centre, u, v);
    paint_line(&scene->canvas, shifted(centre, -u, -v), tip, radius / 7, ink);
    for (int hand = -1; hand <= 1; hand += 2)
        paint_line(&scene->canvas,
                   shifted(centre, 0.2 * u + 0.55 * hand * v, 0.2 * v - 0.55 * hand * u), tip,
                   radius / 7, ink);
}

static void draw_entry(render_scene *scene, const legend_entry *entry, screen_point at)
{
    canvas *canvas = &scene->canvas;
    double half = SWATCH * scene->font_size / 2;
    screen_point centre = shifted(at, half, 0);
    ink ink = plain_ink(entry->rgb);
    if (entry->shape == SWATCH_SQUARE)
        paint_rounded_rect(canvas, (screen_rect){at.u, at.v - half, at.u + 2 * half, at.v + half},
                           half / 3, ink);
    else if (entry->shape == SWATCH_DOT)
        paint_dot(canvas, centre, half * 0.9, ink);
    else if (entry->shape == SWATCH_LINE)
        paint_line(canvas, at, shifted(centre, half, 0), half / 3, ink);
    else if (entry->shape == SWATCH_NORTH)
        draw_north(scene, centre, half * 1.1, ink);
    paint_text(canvas, shifted(at, (SWATCH + GAP) * scene->font_size, 0), entry->text,
               scene->font_size, plain_ink(0xBFC7D4));
}

/* Drops the materials that turned out to be hidden, and then owns up to what does not fit. */
static void trim_legend(render_scene *scene, double width)
{
    static const legend_entry more = {SWATCH_NONE, 0, NULL, "and more"};
    size_t kept = 0;
    for (const legend_entry *entry = scene->entries; entry < scene->entries + scene->key_count;
         entry++)
        if (!entry->material || scene->showing[entry->material->type])
            scene->entries[kept++] = *entry;
    scene->key_count = kept;
    if (scene->keys_lost) {
        scene->key_count = MIN(kept + 1, MOST_LEGEND_ENTRIES);
        scene->entries[scene->key_count - 1] = more;
    }
    while (scene->key_count > 1 && legend_lines(scene, width) > scene->legend_lines)
        scene->entries[--scene->key_count - 1] = more;
}

void draw_legend(render_scene *scene)
{
    const cm_image *image = scene->canvas.image;
    trim_legend(scene, image->width);
    size_t next = 0;
    for (int line = 0; line < scene->legend_lines && next < scene->key_count; line++) {
        size_t first = next;
        double taken = fill_line(scene, image->width, &next);
        screen_point at = {
            floor((image->width - taken) / 2),
            floor(image->height - legend_height(scene) + (line + 0.5) * LINE * scene->font_size),
            0};
        for (; first < next; first++) {
            draw_entry(scene, &scene->entries[first], at);
            at.u += entry_width(scene, &scene->entries[first]);
        }
    }
}
