/* A map's records in words. */
#ifndef VIEW_CAPTIONS_H
#define VIEW_CAPTIONS_H

#include "view/markers.h"

/* Adds the first few markers of each kind to a legend, and counts the rest. */
void captions_legend(const view_scope *scope, console *console);
/* Every marker in full, a line to each. */
void captions_list(const view_scope *scope, console *console);
/* How many of each thing there are, the rules that are not the usual ones, and the clock. */
void summary_print(const view_scope *scope, console *console);

/* What a record is called: "unit", "corpse", "zone". The same name is the same pointer. */
const char *record_noun(const void *record);

#endif
