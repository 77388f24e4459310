/* Reads the tools' answers back as an overlay: marks for a picture to draw. Keys that it has no use
 * for are passed over, so that answers may gain more. */
#ifndef TEXT_OVERLAY_READER_H
#define TEXT_OVERLAY_READER_H

#include "text/answer_units.h"

/* Fails if a mark is on a surface that the map lacks. A NULL overlay is an empty one. */
cm_status overlay_check(const cm_overlay *overlay, const cm_map *map, cm_error *error);
/* In which to show its costs. */
answer_measure overlay_measure(const cm_overlay *overlay);

#endif
