/* Stamps a template from its text. */
#ifndef TESTS_STAMP_TEXT_H
#define TESTS_STAMP_TEXT_H

#include <colmap.h>

/* If it is flat, it is 4 m high. */
cm_map *land_to_stamp(cm_land kind, uint32_t seed, int32_t side);
cm_status stamp_text(cm_map *map, const char *text, const cm_stamp_options *options,
                     cm_error *error);

#endif
