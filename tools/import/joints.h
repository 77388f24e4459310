/* Keeps the joints of walls sealed while their points are snapped to the grid of panels, by snap
 * rounding: a wall that has moved is led through each point that it passes within reach of. The
 * same finds where a wall is drawn straight through a door. All lengths are in columns. */
#ifndef IMPORT_JOINTS_H
#define IMPORT_JOINTS_H

#include "import.h"

typedef enum joint_kind {
    JOINT_BEND, /* within a line */
    JOINT_END,
    JOINT_JAMB /* an end of a door */
} joint_kind;

typedef struct wall_joint {
    cm_vertex at; /* snapped */
    bool moved;   /* by that */
    joint_kind kind;
    cm_vertex other_jamb;
} wall_joint;

/* Set `reach` and `area`, add the joints, index them, and then ask. */
typedef struct joint_index {
    double reach;
    cm_vertex area; /* the size of the map; joints that are off it do not count */
    cm_buffer joints, stops;
    size_t met; /* how often a wall has passed through a joint */
} joint_index;

wall_joint joint_at(cm_vertex point, joint_kind kind);
bool same_vertex(cm_vertex a, cm_vertex b);
/* Keeps the part of a line from `least` to `most` both ways. False if that has no length. */
bool cut_line(cm_line *line, cm_vertex least, cm_vertex most);

void joints_add(joint_index *index, wall_joint joint);
void joints_sort(joint_index *index);
/* Gives the straight parts of the wall between two joints in order, but for those in doorways. */
void joints_trace(joint_index *index, wall_joint from, wall_joint to,
                  void (*take)(void *context, cm_line part), void *context);
void joints_free(joint_index *index);

#endif
