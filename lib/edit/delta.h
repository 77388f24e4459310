/* What an edit changed, packed into bytes: the records, and an edit script for each run of columns
 * that changed alike. It is what undo keeps and a log holds; colmap-log(5) gives the format. */
#ifndef EDIT_DELTA_H
#define EDIT_DELTA_H

#include "edit/edit.h"

typedef enum delta_direction {
    DELTA_RESULT, /* from the map that the edit found to the one that it leaves */
    DELTA_INVERSE
} delta_direction;

/* Appends the delta of an edit whose last substep is closed. */
cm_status delta_pack(const edit *edit, delta_direction direction, cm_buffer *delta);
/* Writes one verbatim, and leaves the substep open. One that does not fit the map is refused. */
cm_status delta_write(edit *edit, const uint8_t *delta, size_t size);

#endif
