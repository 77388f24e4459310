/* Lays, cuts and stores the pieces of panels within an edit. */
#ifndef EDIT_PIECE_EDITS_H
#define EDIT_PIECE_EDITS_H

#include "edit/edit.h"
#include "map/pieces.h"

/* Replaces a list with the pieces that a column keeps, to work on. */
cm_status edit_take_pieces(edit *edit, cm_column home, piece_list *list);
/* Stores them, unless they are as they were. It sorts the list. */
cm_status edit_put_pieces(edit *edit, cm_column home, piece_list *list);

/* Adds pieces, whose list it sorts. Each takes the place of what it runs along that has no name or
 * the same one, and joins those that only carry it on within its column. */
cm_status edit_lay_pieces(edit *edit, piece_list *laid);

/* An upright rectangle to cut out of the pieces that are collinear with it. */
typedef struct piece_cut {
    clipped_line line; /* in normal form, and of any length */
    float bottom, top;
    const char *name; /* the only panel to cut; or NULL */
} piece_cut;

/* Sets `*met` if it cuts anything. */
cm_status edit_cut_pieces(edit *edit, piece_cut cut, bool *met);
/* Takes away every piece of a named panel, and its breaches. */
cm_status edit_remove_panel(edit *edit, const char *name);

#endif
