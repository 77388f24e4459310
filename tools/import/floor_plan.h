/* A floor plan: the lines of walls and doors, rasterised onto a grid of columns. Lines are
 * 4-connected, so that nothing slips through a wall diagonally. */
#ifndef IMPORT_FLOOR_PLAN_H
#define IMPORT_FLOOR_PLAN_H

#include "import.h"

typedef enum plan_fill {
    PLAN_FLOOR,
    PLAN_OBJECT,
    PLAN_WALL
} plan_fill;

typedef struct floor_plan {
    int32_t width, height;
    uint8_t *fills; /* a plan_fill for each column, row by row */
} floor_plan;

/* In columns. It may reach beyond the plan. */
typedef struct plan_line {
    cm_vertex from, to;
} plan_line;

typedef struct plan_doorway {
    cm_region region; /* all zero if the door is off the plan */
    bool widened;
} plan_doorway;

/* Fills every column that holds a point of the line, each joined to the next by a side. A line
 * between two columns goes to the one east or south of it. False if it misses the plan. */
bool plan_draw(floor_plan *plan, plan_line line, plan_fill fill);
/* Clears a way through a door for a square of `footprint` columns, once all walls are drawn. The
 * region holds the door's line and every column cleared, so that a closed door leaves no leak. */
plan_doorway plan_open(floor_plan *plan, plan_line door, int32_t footprint);

#endif
