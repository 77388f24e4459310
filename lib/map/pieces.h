/* Finds the pieces of panels, and of doors that have a line, by place.
 *     for (pieces near = pieces_touching(map, region, kinds); next_piece(&near);)
 *         use(near.found);
 * The map must not change meanwhile. */
#ifndef MAP_PIECES_H
#define MAP_PIECES_H

#include "base/words.h"
#include "map/index.h"
#include "map/piece_record.h"

/* Those of panels come first, by piece_order. */
enum {
    PANEL_PIECES = 1,
    CLOSED_DOOR_PIECES = 2,
    OPEN_DOOR_PIECES = 4, /* of every other aperture with a line, though it has no door */
    SOLID_PIECES = PANEL_PIECES | CLOSED_DOOR_PIECES
};

typedef struct pieces {
    const cm_map *map;
    cm_region region;
    unsigned kinds;   /* those still to be listed */
    bool touching;    /* or else only those that the region's columns keep */
    const char *team; /* a door that is secret from it is given as the wall that it looks like */
    piece found;
    cm_region scan;              /* the columns to look in */
    cm_column next;              /* of those */
    int row_shift;               /* so far, this row shows 2^row_shift rows to be empty */
    const column_pieces *record; /* in hand */
    size_t index;
    nearby doors;
    const cm_aperture *door; /* in hand */
    line_parts parts;        /* of that */
} pieces;

/* If not, nothing here finds anything. */
static inline bool map_has_pieces(const cm_map *map)
{
    return map->tables.of[RECORD_PIECES] || map->tables.line_apertures;
}

/* Those that a region's columns keep, so that regions which tile the map list each piece once. */
pieces pieces_kept_in(const cm_map *map, cm_region region, unsigned kinds);
/* Those that have a point in its columns, or on their sides or corners. */
pieces pieces_touching(const cm_map *map, cm_region region, unsigned kinds);
bool next_piece(pieces *near);

/* As next_piece, but only those that are in or along the region's columns for some length. */
static inline bool next_piece_in(pieces *near)
{
    while (next_piece(near))
        if (regions_meet(line_columns(&near->found.line), near->region))
            return true;
    return false;
}

/* What messages call it. */
static inline const char *piece_title(const piece *piece)
{
    return piece->name ? piece->name : piece->material->name;
}

/* Whether they share more than SLACK of height. */
static inline bool piece_overlaps(const piece *piece, double low, double high)
{
    return piece->bottom < high - CM_SLACK && low < piece->top - CM_SLACK;
}

/* Whether they differ only in where they are. */
static inline bool pieces_alike(const piece *a, const piece *b)
{
    return a->material == b->material && a->integrity == b->integrity &&
           a->thickness == b->thickness && same_text(a->name, b->name);
}

/* Whether they share a point. */
static inline bool pieces_touch(const piece *a, const piece *b)
{
    return a->bottom <= b->top && b->bottom <= a->top && lines_touch(&a->line, &b->line);
}

/* The wall that a secret door, with a line or a region, passes for: its material, name, thickness
 * and integrity. Its heights are those of the piece or layer that it is modelled on. */
piece door_disguise(const cm_map *map, const cm_aperture *door);

#endif
