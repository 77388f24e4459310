#include "world/blast_sheets.h"

#include <math.h>

#define GRAZE 0x1p-34 /* radians */

static cm_vertex relative_to(cm_vertex point, cm_vertex origin)
{
    return (cm_vertex){point.x - origin.x, point.z - origin.z};
}

static double cross_on_plan(cm_vertex a, cm_vertex b)
{
    return a.x * b.z - a.z * b.x;
}

sheet_crossing cross_sheet(const blast_sheet *sheet, cm_vertex from, cm_vertex direction,
                           double *times)
{
    cm_vertex a = relative_to(sheet->ends.from, from), b = relative_to(sheet->ends.to, from),
              along = relative_to(sheet->ends.to, sheet->ends.from);
    double one = cross_on_plan(direction, a), other = cross_on_plan(direction, b);
    double margin = GRAZE * (fabs(direction.x) + fabs(direction.z)) *
                    (fabs(a.x) + fabs(a.z) + fabs(b.x) + fabs(b.z));
    if (MIN(one, other) > margin || MAX(one, other) < -margin)
        return MISSES_SHEET;
    *times = cross_on_plan(a, along) / cross_on_plan(direction, along);
    if (!(*times > 0))
        return MISSES_SHEET;
    return MIN(one, other) < -margin && MAX(one, other) > margin ? CROSSES_SHEET : GRAZES_SHEET;
}

bool sheet_parts(const blast_sheet *sheet, cm_vertex a, cm_vertex b)
{
    double times;
    return cross_sheet(sheet, a, relative_to(b, a), &times) != MISSES_SHEET && times < 1;
}

sheet_foot foot_on_sheet(const blast_sheet *sheet, cm_vertex from)
{
    cm_vertex point = relative_to(from, sheet->ends.from),
              along = relative_to(sheet->ends.to, sheet->ends.from);
    double squared = along.x * along.x + along.z * along.z, length = sqrt(squared);
    if (squared == 0) /* rounding has left it no length */
        return (sheet_foot){0, sqrt(point.x * point.x + point.z * point.z), 0};
    return (sheet_foot){(point.x * along.x + point.z * along.z) / squared,
                        fabs(cross_on_plan(point, along)) / length, length};
}

cm_vertex point_of_sheet(const blast_sheet *sheet, double share)
{
    cm_vertex from = sheet->ends.from, along = relative_to(sheet->ends.to, from);
    if (!(share > 0 && share < 1))
        return share > 0 ? sheet->ends.to : from;
    return (cm_vertex){from.x + share * along.x, from.z + share * along.z};
}

double distance_to_sheet(vector point, const blast_sheet *sheet, double cell)
{
    cm_vertex near = point_of_sheet(
        sheet, foot_on_sheet(sheet, (cm_vertex){point.x / cell, point.z / cell}).share);
    return distance_to_box(point, (vector){near.x * cell, sheet->bottom, near.z * cell},
                           (vector){near.x * cell, sheet->top, near.z * cell});
}
