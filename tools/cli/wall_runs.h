/* Joins the pieces of walls into long straight runs, for cm-import and cm-export. The runs of a map
 * do not depend on how its walls were drawn. */
#ifndef CLI_WALL_RUNS_H
#define CLI_WALL_RUNS_H

#include "cli.h"

#include <math.h>

#define RUN_ROUNDING 1e-9 /* columns by which the ends of two pieces that touch may differ */

#define UVTT_OBJECT \
    "object-" /* starts the names of the panels that outline a battle map's objects */

enum {
    UVTT_MAX_SUBDIVISION = 64 /* columns along the side of a square */
};

/* A light's place or range in squares, so that it comes back from a file as it went. */
static inline double uvtt_rounded(double squares)
{
    return round(squares * 1e6) / 1e6;
}

/* A straight length of wall. Its ends are in the order of a piece's. */
typedef struct wall_run {
    int64_t east, south, offset; /* its endless line, in lowest terms */
    cm_line ends;
    const cm_material *material;
    double bottom, top, thickness;
    int32_t integrity;
    const char *name;
} wall_run;

/* `line` is two points of the grid of panels, and `ends` are on it. */
wall_run run_on(cm_line line, cm_line ends);
/* Or beyond it. */
bool is_on_edge(const cm_map *map, cm_vertex at);

/* Sorts an array of runs, and joins those that are alike, in line and touching. */
void join_runs(cm_buffer *list);
/* These take joined runs that are all alike. Whether one holds as much of `part` as is on the map.
 */
bool runs_cover(const cm_map *map, const cm_buffer *runs, const wall_run *part);
/* Leaves what is not in any of `parts`, which it joins. */
void remove_runs(cm_buffer *runs, cm_buffer *parts);

#endif
