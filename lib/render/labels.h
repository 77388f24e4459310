/* Greedy label placement: each label in turn goes near what it names, where it hides the least of a
 * coarse occupancy mask. */
#ifndef RENDER_LABELS_H
#define RENDER_LABELS_H

#include "render/font.h"

enum {
    MOST_LABELS = 160,
    BUSY_CELLS = 256 /* along the picture's longer side */
};

/* What a label points to, in pixels. */
typedef struct label_anchor {
    double u, top, bottom;
    bool hangs; /* the label is better under it than over */
} label_anchor;

typedef struct picture_label {
    label_anchor to;
    uint32_t rgb;
    char text[LONGEST_TEXT + 1];
} picture_label;

typedef struct label_set {
    canvas *canvas;
    size_t count;
    picture_label items[MOST_LABELS];
    uint64_t busy[BUSY_CELLS][BUSY_CELLS / 64]; /* a bit for each cell that labels avoid */
} label_set;

/* The earlier of two labels keeps its place. */
void add_label(label_set *labels, label_anchor to, uint32_t rgb, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* Asks labels to keep off a line. */
void keep_clear(label_set *labels, screen_point from, screen_point to, double radius);
/* None reaches below row `bottom`. */
void draw_labels(label_set *labels, double bottom);

#endif
