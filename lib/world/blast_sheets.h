/* The plane geometry of pieces, as a blast's lines meet them. */
#ifndef WORLD_BLAST_SHEETS_H
#define WORLD_BLAST_SHEETS_H

#include "world/distance.h"

/* What a target has of a thin wall or door, within one column or along one side. */
typedef struct blast_sheet {
    cm_line ends; /* in columns */
    float bottom, top;
    uint32_t target;
    bool shields;
} blast_sheet;

typedef enum sheet_crossing {
    MISSES_SHEET,
    GRAZES_SHEET, /* at an end, within rounding: that stops a line, but does not reach the sheet */
    CROSSES_SHEET
} sheet_crossing;

/* For the half-line from a point, in columns. `*times` is how many of `direction` away it is met.
 */
sheet_crossing cross_sheet(const blast_sheet *sheet, cm_vertex from, cm_vertex direction,
                           double *times);
/* Whether it is between two points on the plan. */
bool sheet_parts(const blast_sheet *sheet, cm_vertex a, cm_vertex b);

/* Where a sheet's endless line comes nearest to a point. */
typedef struct sheet_foot {
    double share;    /* of the way from one end to the other */
    double distance; /* in columns */
    double length;   /* of the sheet */
} sheet_foot;

sheet_foot foot_on_sheet(const blast_sheet *sheet, cm_vertex from);
/* A share beyond 0 or 1 gives that end. */
cm_vertex point_of_sheet(const blast_sheet *sheet, double share);
/* In metres. */
double distance_to_sheet(vector point, const blast_sheet *sheet, double cell);

#endif
