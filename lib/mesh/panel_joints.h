/* Shapes the ends of a run to those that it meets there. Two of one height and thickness are
 * mitred. At any other corner each goes on to the other's far face, and the stem of a T stops at
 * the near face of its bar. */
#ifndef MESH_PANEL_JOINTS_H
#define MESH_PANEL_JOINTS_H

#include "mesh/panel_runs.h"

#define LONGEST_JOINT 3 /* half thicknesses that a corner may be from the end of its run */

typedef VEC(const panel_run *) run_neighbours;

/* `near` has every other run that touches it and shares some of its height. The prism has no
 * corners if nothing is left. */
void shape_run(const panel_run *run, const run_neighbours *near, double cell, convex_prism *solid);

#endif
