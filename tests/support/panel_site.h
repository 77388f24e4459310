/* Random sites of panels on sloped and stacked ground, and random harm to them. The same dice give
 * the same site in each of the eight turns and mirrors. */
#ifndef TESTS_PANEL_SITE_H
#define TESTS_PANEL_SITE_H

#include "scene.h"

enum {
    SITE_SIDE = 7,
    SITE_PIECES = 600
};

typedef struct panel_site {
    dice d;
    int view; /* 0 to 7 */
    cm_names materials;
} panel_site;

typedef struct listed_pieces {
    size_t count;
    cm_piece items[SITE_PIECES];
} listed_pieces;

cm_map *site_build(panel_site *site);
/* Both give a commit, which lasts until the next call and may be refused. Harm adds nothing. */
const char *site_harm(panel_site *site);
const char *site_addition(panel_site *site);
/* Where a point of view 0 is. */
cm_vertex site_point(const panel_site *site, double x, double z);
void list_all_pieces(const cm_map *map, listed_pieces *list);

#endif
