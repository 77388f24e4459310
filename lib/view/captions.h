/* A map's records and materials in words: legends, lists, and the summary above a plan. */
#ifndef VIEW_CAPTIONS_H
#define VIEW_CAPTIONS_H

#include "view/markers.h"

/* The materials that a view has drawn. Start from {0}. */
typedef struct material_set {
    bool used[256];
} material_set;

void material_set_legend(const material_set *materials, const cm_map *map, console *console);
/* Adds the first few markers of each kind to a legend, and counts the rest. */
void captions_legend(const view_scope *scope, console *console);
/* Every marker in full, a line to each. */
void captions_list(const view_scope *scope, console *console);
/* How many of each thing there are, the rules that are not the usual ones, and the clock. */
void captions_summary(const view_scope *scope, console *console);

#endif
