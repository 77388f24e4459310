/* Reads a walker from a profile: colmap-profile(5). */
#ifndef TEXT_WALKER_PROFILE_H
#define TEXT_WALKER_PROFILE_H

#include "base/length.h"

/* cm_walker_parse, to a scale. */
cm_status walker_parse(length_scale scale, const char *text, size_t size, const char *name,
                       const cm_walker *base, cm_walker **walker, cm_error *error);

#endif
