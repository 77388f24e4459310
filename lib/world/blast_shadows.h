/* Which targets a blast reaches, by shadow casting: the centre is a light, and a target is exposed
 * if any part of it within the radius is lit. Only shields cast shadows. */
#ifndef WORLD_BLAST_SHADOWS_H
#define WORLD_BLAST_SHADOWS_H

#include "base/keymap.h"
#include "base/vec.h"
#include "map/region.h"
#include "world/blast_sheets.h"

#define BLAST_NUDGE 0x1p-10 /* metres by which a centre on a shield is moved off it */

/* What a target fills of one column. */
typedef struct prism {
    float bottom[4], top[4];
    uint32_t target; /* numbered from 0 */
    bool shields;
    bool is_body; /* it stops at the shielding sheets that are round its column's centre */
    bool fine;    /* however far off it is, lines are aimed at all its corners */
} prism;

/* Start from {.centre, .radius, .cell}, in metres. */
typedef struct blast_shadows {
    vector centre;
    double radius, cell;
    cm_region focus;   /* unless it is empty, only the last target matters, and is in it */
    VEC(bool) exposed; /* by target */
    cm_region bounds;  /* of the columns that have prisms or sheets */
    keymap places;     /* from column_key to a place in `columns` */
    VEC(struct prism_column) columns;
    VEC(struct listed_prism) prisms;
    VEC(struct listed_sheet) sheets;
    VEC(struct sheet_hit) hits; /* of the azimuth in hand, in one column */
    VEC(struct slope_range) lit;
} blast_shadows;

/* These give false when memory runs out. A prism wholly beyond the radius need not be added.
 * Those of a column that are not `fine` must not overlap, and are added from the top down. */
bool blast_shadows_add(blast_shadows *shadows, int32_t x, int32_t z, const prism *prism);
bool blast_shadows_add_sheet(blast_shadows *shadows, cm_column home, const blast_sheet *sheet);
/* Fills in `exposed`. */
bool blast_shadows_cast(blast_shadows *shadows);
void blast_shadows_free(blast_shadows *shadows);

#endif
