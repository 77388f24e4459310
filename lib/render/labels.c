#include "render/labels.h"

#include <math.h>
#include <stdarg.h>

enum {
    LABEL_HEIGHT = 12, /* dots of the font */
    TIERS = 4          /* rows of places on each side */
};

void add_label(label_set *labels, label_anchor to, uint32_t rgb, const char *format, ...)
{
    if (labels->count == MOST_LABELS)
        return;
    picture_label *added = &labels->items[labels->count++];
    *added = (picture_label){to, rgb, ""};
    va_list values;
    va_start(values, format);
    (void)vsnprintf(added->text, sizeof added->text, format, values);
    va_end(values);
}

/* In pixels. */
static double cell_side(const label_set *labels)
{
    return MAX(labels->canvas->image->width, labels->canvas->image->height) / (double)BUSY_CELLS;
}

/* Those whose centres are in the box. */
static cm_region cells_in(const label_set *labels, screen_rect box)
{
    double side = cell_side(labels);
    int left = ceil_within(box.left / side - 0.5, BUSY_CELLS);
    int top = ceil_within(box.top / side - 0.5, BUSY_CELLS);
    return (cm_region){left, top, ceil_within(box.right / side - 0.5, BUSY_CELLS) - left,
                       ceil_within(box.bottom / side - 0.5, BUSY_CELLS) - top};
}

void keep_clear(label_set *labels, screen_point from, screen_point to, double radius)
{
    double u = to.u - from.u, v = to.v - from.v;
    radius = fmax(radius, cell_side(labels) / 2);
    int steps = 1 + ceil_within(fmax(fabs(u), fabs(v)) / radius, 2 * BUSY_CELLS);
    for (int step = 0; step <= steps; step++) {
        screen_point at = shifted(from, u * step / steps, v * step / steps);
        cm_region cells = cells_in(
            labels, (screen_rect){at.u - radius, at.v - radius, at.u + radius, at.v + radius});
        for (int row = cells.z; row < cells.z + cells.height; row++)
            for (int i = cells.x; i < cells.x + cells.width; i++)
                labels->busy[row][i / 64] |= (uint64_t)1 << i % 64;
    }
}

/* In square pixels. */
static double hidden_by(const label_set *labels, screen_rect box)
{
    cm_region cells = cells_in(labels, box);
    int count = 0;
    for (int row = cells.z; row < cells.z + cells.height; row++)
        for (int i = cells.x; i < cells.x + cells.width; i++)
            count += (int)(labels->busy[row][i / 64] >> i % 64 & 1);
    return count * cell_side(labels) * cell_side(labels);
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
static bool place_label(const label_set *labels, const picture_label *label, double bottom,
                        screen_rect *taken, size_t count)
{
    static const double sideways[] = {-0.5, 0, -1};
    int width = labels->canvas->image->width;
    double tall = floor(LABEL_HEIGHT * labels->canvas->font_size), least = INFINITY;
    double wide = floor(text_width(labels->canvas, label->text) + 6 * labels->canvas->font_size);
    for (int place = 0; place < 6 * TIERS; place++) {
        int aside = place % 3, flipped = place / 3 % 2, tier = place / 6;
        double left = floor(clamped(label->to.u + sideways[aside] * wide, 0, width - wide));
        double away = tall / 4 + tier * (tall + 2);
        double top = floor(label->to.hangs != flipped ? label->to.bottom + away
                                                      : fmax(label->to.top - away - tall, 0));
        screen_rect box = {left, top, left + wide, top + tall};
        if (box.bottom > bottom || !is_free(box, taken, count))
            continue;
        double cost = tall * tall * (0.1 * (aside > 0) + 0.15 * flipped + 0.4 * tier);
        cost += hidden_by(labels, box);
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
static void draw_leader(canvas *canvas, const picture_label *label, screen_rect box)
{
    bool under = box.top > label->to.top;
    double size = canvas->font_size;
    screen_point from = {label->to.u, under ? label->to.bottom : label->to.top, INFINITY};
    screen_point to = {clamped(from.u, box.left + 2 * size, box.right - 2 * size),
                       under ? box.top : box.bottom, INFINITY};
    paint_line(canvas, from, to, 0.7 * size, plain_ink(SHADE_INK));
    paint_line(canvas, from, to, 0.25 * size, label_ink(label));
}

void draw_labels(label_set *labels, double bottom)
{
    canvas *canvas = labels->canvas;
    screen_rect taken[MOST_LABELS];
    const picture_label *placed[MOST_LABELS];
    size_t count = 0;
    for (const picture_label *label = labels->items; label < labels->items + labels->count; label++)
        if (place_label(labels, label, bottom, taken, count)) {
            draw_leader(canvas, label, taken[count]);
            placed[count++] = label;
        }
    for (size_t i = 0; i < count; i++) {
        paint_rounded_rect(canvas, taken[i], 2.5 * canvas->font_size,
                           (ink){colour_of(SHADE_INK), 0.82f, 0, 0});
        screen_point start = {taken[i].left + 3 * canvas->font_size,
                              (taken[i].top + taken[i].bottom - 1) / 2, 0};
        paint_text(canvas, start, placed[i]->text, label_ink(placed[i]));
    }
}
