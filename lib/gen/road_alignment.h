/* Finds the line of a road, with the library's search, over a lattice of columns. */
#ifndef GEN_ROAD_ALIGNMENT_H
#define GEN_ROAD_ALIGNMENT_H

#include "gen/stage_roads.h"
#include "route/astar.h"

typedef struct control_point {
    cm_column lattice_point; /* of the lattice */
    double x, z;             /* where smoothing has moved it */
    bool fixed;
} control_point;

/* Start from {settlement}. It remembers its roads, which later ones join and follow exactly. */
typedef struct road_aligner {
    const settlement *settlement;
    const road_tier *tier;
    double reuse; /* the share of its length that existing road costs */
    cm_column goal;
    graph graph;
    astar search;
    VEC(control_point) points;
    keymap moved;    /* from a knot on a road to the column_key of its waypoint */
    keymap segments; /* pairs of knots that a road joins */
    VEC(cm_column) line;
} road_aligner;

/* Fills `line`. False when memory runs out. */
bool align_road(road_aligner *aligner, const road_tier *tier, double reuse, const town *from,
                const town *to);
void road_aligner_free(road_aligner *aligner);

#endif
