/* Finds the centre line of a road between two towns, by A* over the lattice that towns stand on.
 * From each point, straight segments lead in sixteen directions. A segment costs its length, and
 * more for slope, water and cutting through a town. The path is then smoothed, which moves its
 * points off the lattice. Earlier roads cost `reuse` and keep the places that smoothing gave them,
 * so that a later road which shares their way merges with them exactly. */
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
    cm_column on_lattice;
    double x, z; /* where smoothing has moved it */
    bool fixed;  /* it is in a town or on an earlier road, so smoothing leaves it */
} control_point;

/* Start from {sites}. */
typedef struct road_aligner {
    const town_sites *sites;
    road_costs costs;
    cm_column goal;
    graph graph;
    astar search;
    VEC(control_point) points;
    keymap moved;    /* from a lattice point on a road to where it was moved, as column keys */
    keymap segments; /* pairs of lattice points that a road joins */
    VEC(cm_column) line;
} road_aligner;

/* Fills `line`. False when memory runs out. */
bool align_road(road_aligner *aligner, road_costs costs, const town *from, const town *to);
void road_aligner_free(road_aligner *aligner);

#endif
