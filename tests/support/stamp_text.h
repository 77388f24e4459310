/* Stamps a template from its text. */
#ifndef TESTS_STAMP_TEXT_H
#define TESTS_STAMP_TEXT_H

#include <colmap.h>

cm_status stamp_text(cm_map *map, const char *text, const cm_stamp_options *options,
                     cm_error *error);

#endif
