/* The text views, each in a file of its own. The options' region is on the map. */
#ifndef VIEW_VIEWS_H
#define VIEW_VIEWS_H

#include "view/console.h"

typedef cm_status view_fn(const cm_map *map, const cm_view_options *view, console *console,
                          cm_error *error);

view_fn view_plan, view_slice, view_section, view_column;

#endif
