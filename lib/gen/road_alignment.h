/* Finds the line of a road, with the library's search, over a lattice of columns. */
#ifndef GEN_ROAD_ALIGNMENT_H
#define GEN_ROAD_ALIGNMENT_H

#include "gen/town_sites.h"
#include "route/astar.h"

/* What the cost of one road depends on. */
typedef struct road_costs {
    double half_width; /* columns, with a shoulder */
    double grade;      /* the steepest that it may be, as rise over run */
    double reuse;      /* the cost of a column's length of existing road */
} road_costs;

typedef struct control_point {
    cm_column lattice_point; /* of the lattice */
    double x, z;             /* where smoothing has moved it */
    bool fixed;
} control_point;

/* Start from {sites}. It remembers its roads, which later ones join and follow exactly. */
typedef struct road_aligner {
    const town_sites *sites;
    road_costs costs;
    cm_column goal;
    graph graph;
    astar search;
    VEC(control_point) points;
    keymap moved;    /* from a knot on a road to the column_key of its waypoint */
    keymap segments; /* pairs of knots that a road joins */
    VEC(cm_column) line;
} road_aligner;

/* Fills `line`. False when memory runs out. */
bool align_road(road_aligner *aligner, road_costs costs, const town *from, const town *to);
void road_aligner_free(road_aligner *aligner);

#endif
