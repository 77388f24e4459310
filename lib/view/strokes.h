/* Strokes: the pieces of panels, and of doors that have a line, as the text views draw them. */
#ifndef VIEW_STROKES_H
#define VIEW_STROKES_H

#include "map/pieces.h"
#include "view/material_set.h"

/* Of two in one character, the earlier shows. */
typedef enum stroke_kind {
    STROKE_SECRET_DOOR,
    STROKE_LOCKED_DOOR,
    STROKE_CLOSED_DOOR,
    STROKE_GLAZED_WINDOW,
    STROKE_OPEN_WINDOW,
    STROKE_OPEN_DOOR,
    STROKE_DOORWAY,
    STROKE_WALL,
    STROKE_RAILINGS,
    STROKE_BREACH,
    STROKE_LOW_WALL,
    STROKE_LINTEL, /* shown as a doorway, or as a window if there is a low wall beneath */
    STROKE_KINDS
} stroke_kind;

typedef struct stroke {
    cm_line ends;
    stroke_kind kind;
    const cm_material *material; /* NULL for a door */
    bool is_middle;              /* of an aperture */
} stroke;

typedef VEC(stroke) stroke_list;

/* The strokes that a view has drawn. Start from {0}. */
typedef struct stroke_usage {
    bool kinds[STROKE_KINDS];
    material_set materials[STROKE_KINDS];
} stroke_usage;

/* Of an aperture that has a line. */
stroke_kind aperture_stroke(const cm_map *map, const cm_aperture *door);
/* Of a piece that a view cuts through. */
stroke stroke_of(const cm_map *map, const piece *piece);
/* Adds those of a slice at height `y` or, for NAN, of a plan. False without memory. */
bool list_strokes(const cm_map *map, cm_region region, double y, stroke_list *strokes);

/* One character: `direction` for a wall. `material` may be NULL. */
text_tile stroke_tile(stroke_kind kind, const cm_material *material, char direction);
void stroke_note(stroke_usage *usage, stroke_kind kind, const cm_material *material);
void strokes_legend(const stroke_usage *usage, const cm_map *map, console *console);

#endif
