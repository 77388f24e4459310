/* A map's records and materials in words: legends, lists, and the summary above a plan. */
#ifndef VIEW_CAPTIONS_H
#define VIEW_CAPTIONS_H

#include "view/markers.h"

/* Adds the first few markers of each kind to a legend, and counts the rest. */
void captions_legend(const view_scope *scope, console *console);
/* Every marker in full, a line to each. */
void captions_list(const view_scope *scope, console *console);
/* How many of each thing there are, the rules that are not the usual ones, and the clock. */
void captions_summary(const view_scope *scope, console *console);
/* For a team's map, a line on how to read the view. */
void captions_fog(const cm_map *map, console *console);

#endif
