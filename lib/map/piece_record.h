/* Panels as a map keeps them: in pieces, with one record for each column that has any. */
#ifndef MAP_PIECE_RECORD_H
#define MAP_PIECE_RECORD_H

#include "base/vec.h"
#include "map/clipped_line.h"
#include "map/map.h"

#define PANEL_THICKNESS 0.2 /* metres, unless it is given */

/* An upright rectangle within one column or along one side: a part of a panel, or of a door that
 * has a line. What it points to lasts until the map changes or, in an edit, until that ends. */
typedef struct piece {
    clipped_line line; /* in normal form */
    float bottom, top;
    double thickness;
    const cm_material *material; /* NULL for a door */
    int32_t integrity;           /* 0 if it is indestructible, or a door */
    const char *name;            /* of its panel or door; or NULL */
    const cm_aperture *door;     /* or NULL */
    cm_column home;              /* the column that keeps it: see piece_home */
} piece;

typedef VEC(piece) piece_list;

typedef struct stored_piece {
    cm_line line;
    cm_line within; /* the corners of its box; all zero if those are the line's */
    const char *type;
    float bottom, top;
    const char *name;
    double thickness;
    int32_t integrity; /* 0 if it is whole */
} stored_piece;

typedef struct column_pieces {
    int32_t x, z;
    LIST_OF(stored_piece) pieces; /* by piece_order */
} column_pieces;

extern const form piece_form, column_pieces_form;
cm_status check_column_pieces(const cm_map *map, const void *value, cm_error *error);

/* The column that a part of a line is in. One along a side is kept by the column to its east or
 * south, if the map has that. */
cm_column piece_home(const cm_map *map, const clipped_line *line);

/* Those of its line_columns that the map has. */
static inline cm_region columns_beside(const cm_map *map, const clipped_line *line)
{
    return region_overlap(line_columns(line), map_region(map));
}

clipped_line stored_line(const stored_piece *stored);
piece piece_from_stored(const cm_map *map, const stored_piece *stored, cm_column home);
stored_piece piece_to_store(const piece *whole);

static inline piece piece_from_record(const cm_map *map, const column_pieces *record, size_t index)
{
    return piece_from_stored(map, &record->pieces.items[index], (cm_column){record->x, record->z});
}

static inline bool pieces_share_home(const piece *a, const piece *b)
{
    return a->home.x == b->home.x && a->home.z == b->home.z;
}

/* For sorting: by home, and then by all else. */
int piece_order(const void *first, const void *second);
/* Sorts one or more pieces of one home, and makes their record. Fails past CM_MAX_PIECES. */
cm_status pieces_to_record(piece *pieces, size_t count, const void **record, cm_error *error);

#endif
