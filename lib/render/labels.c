/* The labels on a picture. Each goes near what it names, where it hides the least. */
#include "render/scene.h"

#include <math.h>
#include <stdarg.h>

enum {
    LABEL_HEIGHT = 12, /* dots of the font */
    TIERS = 4          /* rows of places on each side */
};

void add_label(render_scene *scene, label_anchor to, uint32_t rgb, const char *format, ...)
{
    if (scene->label_count == MOST_LABELS)
        return;
    picture_label *added = &scene->labels[scene->label_count++];
    *added = (picture_label){to, rgb, ""};
    va_list values;
    va_start(values, format);
    (void)vsnprintf(added->text, sizeof added->text, format, values);
    va_end(values);
}

/* In pixels. */
static double cell_side(const render_scene *scene)
{
    return MAX(scene->canvas.image->width, scene->canvas.image->height) / (double)BUSY_CELLS;
}

/* Those whose centres are in the box. */
static cm_region cells_in(const render_scene *scene, screen_rect box)
{
    double side = cell_side(scene);
    int left = ceil_within(box.left / side - 0.5, BUSY_CELLS);
    int top = ceil_within(box.top / side - 0.5, BUSY_CELLS);
    return (cm_region){left, top, ceil_within(box.right / side - 0.5, BUSY_CELLS) - left,
                       ceil_within(box.bottom / side - 0.5, BUSY_CELLS) - top};
}

void keep_clear(render_scene *scene, screen_point from, screen_point to, double radius)
{
    double u = to.u - from.u, v = to.v - from.v;
    radius = fmax(radius, cell_side(scene) / 2);
    int steps = 1 + ceil_within(fmax(fabs(u), fabs(v)) / radius, 2 * BUSY_CELLS);
    for (int step = 0; step <= steps; step++) {
        screen_point at = shifted(from, u * step / steps, v * step / steps);
        cm_region cells = cells_in(
            scene, (screen_rect){at.u - radius, at.v - radius, at.u + radius, at.v + radius});
        for (int row = cells.z; row < cells.z + cells.height; row++)
            for (int i = cells.x; i < cells.x + cells.width; i++)
                scene->busy[row][i / 64] |= (uint64_t)1 << i % 64;
    }
}

/* In square pixels. */
static double hidden_by(const render_scene *scene, screen_rect box)
{
    cm_region cells = cells_in(scene, box);
    int count = 0;
    for (int row = cells.z; row < cells.z + cells.height; row++)
        for (int i = cells.x; i < cells.x + cells.width; i++)
            count += (int)(scene->busy[row][i / 64] >> i % 64 & 1);
    return count * cell_side(scene) * cell_side(scene);
}

static bool is_free(screen_rect box, const screen_rect *taken, size_t count)
{
    for (const screen_rect *other = taken; other < taken + count; other++)
        if (box.left < other->right + 1 && other->left < box.right + 1 &&
            box.top < other->bottom + 1 && other->top < box.bottom + 1)
            return false;
    return true;
}

/* A place costs what it hides, and more for being aside, on the wrong side or further off. */
static bool place_label(const render_scene *scene, const picture_label *label, screen_rect *taken,
                        size_t count)
{
    static const double sideways[] = {-0.5, 0, -1};
    const cm_image *image = scene->canvas.image;
    double tall = floor(LABEL_HEIGHT * scene->font_size), least = INFINITY;
    double wide = floor(text_width(label->text, scene->font_size) + 6 * scene->font_size);
    for (int place = 0; place < 6 * TIERS; place++) {
        int aside = place % 3, flipped = place / 3 % 2, tier = place / 6;
        double left = floor(clamped(label->to.u + sideways[aside] * wide, 0, image->width - wide));
        double away = tall / 4 + tier * (tall + 2);
        double top = floor(label->to.hangs != flipped ? label->to.bottom + away
                                                      : fmax(label->to.top - away - tall, 0));
        screen_rect box = {left, top, left + wide, top + tall};
        double cost = tall * tall * (0.1 * (aside > 0) + 0.15 * flipped + 0.4 * tier);
        if (cost >= least || box.bottom > image->height - legend_height(scene) ||
            !is_free(box, taken, count))
            continue;
        cost += hidden_by(scene, box);
        if (cost < least) {
            least = cost;
            taken[count] = box;
        }
    }
    return isfinite(least);
}

static ink label_ink(const picture_label *label)
{
    return (ink){mixed(colour_of(label->rgb), colour_of(0xFFFFFF), 0.5f), 1, 1, 0};
}

/* Pale in a dark casing, to show on the land and on the backdrop. */
static void draw_leader(render_scene *scene, const picture_label *label, screen_rect box)
{
    bool under = box.top > label->to.top;
    screen_point from = {label->to.u, under ? label->to.bottom : label->to.top, INFINITY};
    screen_point to = {
        clamped(from.u, box.left + 2 * scene->font_size, box.right - 2 * scene->font_size),
        under ? box.top : box.bottom, INFINITY};
    paint_line(&scene->canvas, from, to, 0.7 * scene->font_size, plain_ink(SHADE_INK));
    paint_line(&scene->canvas, from, to, 0.25 * scene->font_size, label_ink(label));
}

void draw_labels(render_scene *scene)
{
    screen_rect taken[MOST_LABELS];
    const picture_label *placed[MOST_LABELS];
    size_t count = 0;
    for (const picture_label *label = scene->labels; label < scene->labels + scene->label_count;
         label++)
        if (place_label(scene, label, taken, count)) {
            draw_leader(scene, label, taken[count]);
            placed[count++] = label;
        }
    for (size_t i = 0; i < count; i++) {
        paint_rounded_rect(&scene->canvas, taken[i], 2.5 * scene->font_size,
                           (ink){colour_of(SHADE_INK), 0.82f, 0, 0});
        screen_point start = {taken[i].left + 3 * scene->font_size,
                              (taken[i].top + taken[i].bottom - 1) / 2, 0};
        paint_text(&scene->canvas, start, placed[i]->text, scene->font_size, label_ink(placed[i]));
    }
}
