/* Makes the commit that builds a template, by running the stages of stamp/stamper.h. Each one's
 * commits are tried on a draft of the map, so that the next sees their effect and the whole is
 * known to apply. */
#ifndef STAMP_STAMP_H
#define STAMP_STAMP_H

#include "base/base.h"

/* cm_template_stamp for one building of many. Unless `serial` is 0, a name that the map has already
 * is not taken over, but gets a dash and that number. */
cm_status template_stamp(const cm_template *building, const cm_map *map,
                         const cm_stamp_options *options, size_t serial, cm_commit **commit,
                         cm_error *error);
/* The width and height that a template would take on a map with the materials of `map`. */
cm_status template_size(const cm_template *building, const cm_map *map, cm_region *size,
                        cm_error *error);

#endif
