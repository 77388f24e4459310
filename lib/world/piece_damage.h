/* What harm does to the pieces of panels. Where part of a named panel is lost, the gap is recorded
 * at once as an aperture, NAME_breach_N. Gaps in one line that touch become one. */
#ifndef WORLD_PIECE_DAMAGE_H
#define WORLD_PIECE_DAMAGE_H

#include "edit/piece_edits.h"
#include "map/piece_keys.h"
#include "world/damage.h"

/* Changes piece `index` of a copy of a column's. It may move or add to those after it. */
typedef cm_status piece_change_fn(edit *edit, const void *context, piece_list *list, size_t index);

/* Changes each of some pieces once, and stores them. It sorts the keys. */
cm_status change_pieces(edit *edit, piece_keys *keys, piece_change_fn *change, const void *context);
/* The same for those that are in or along the columns of a region. */
cm_status change_pieces_in(edit *edit, cm_region region, piece_change_fn *change,
                           const void *context);

/* Its context is the cause, as text. */
piece_change_fn destroy_piece;
/* Its context is the damage. */
piece_change_fn damage_piece;
/* Cuts out the heights from `bottom` to `top`. */
cm_status dig_piece(edit *edit, float bottom, float top, const char *cause, piece_list *list,
                    size_t index);
/* Makes it of the material that is named, or destroys it if that is no solid. */
cm_status turn_piece_into(edit *edit, const char *material, const char *cause, piece_list *list,
                          size_t index);

/* Reports the gaps in panels that the substep has made or enlarged. */
cm_status report_panel_breaches(edit *edit);

#endif
