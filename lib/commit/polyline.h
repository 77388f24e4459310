/* The `line` of a commit: points on the plan, in columns, joined by straight segments. */
#ifndef COMMIT_POLYLINE_H
#define COMMIT_POLYLINE_H

#include "edit/edit.h"
#include "map/pieces.h"

typedef struct polyline {
    LIST_OF(cm_vertex) points; /* none if it is left out */
    bool clip;                 /* what is off the map is left out, and not refused */
} polyline;

/* For an INLINE field. */
extern const form polyline_form;

/* The segment that ends at point `index`, from 1, snapped and in normal form. False if it has no
 * length. */
bool polyline_segment(const polyline *line, size_t index, clipped_line *segment);
/* Whether all of it, or any length of it, is within a region or on its edge. */
bool polyline_is_within(const polyline *line, cm_region region);
bool polyline_meets(const polyline *line, cm_region region);
/* Refuses one that leaves the map without `clip`, or has no length on it. */
cm_status check_polyline(edit *edit, const polyline *line);

/* Finds the piece that a segment was meant to lie in: the nearest that it runs near between two
 * heights, or else that touches them, as a sill or a lintel does. False if there is none. */
bool find_piece_along(const cm_map *map, const clipped_line *segment, double low, double high,
                      piece *found);
/* The segment that ends at point `index`, held to that piece's line and in normal form. False if
 * there is no such piece. */
bool segment_in_panel(const cm_map *map, const polyline *line, size_t index, height_range heights,
                      clipped_line *segment);
/* `name` is that of the only panel that would have done, or NULL. */
cm_status refuse_no_panel_along(edit *edit, const polyline *line, const char *name);

#endif
