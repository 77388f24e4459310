#include "joints.h"

#include <math.h>
#include <stdlib.h>

#define STRIP 0.25                    /* joints are sorted by strips this wide, and then by z */
#define UNMOVED (0.01 / CM_LINE_GRID) /* what a file's few decimals account for */

/* A place along a wall: a point to go through, or where a doorway starts or ends. */
typedef struct wall_stop {
    double along;
    cm_vertex at;
    int doorways; /* 1 where one starts, -1 where one ends, and 0 for a point */
} wall_stop;

wall_joint joint_at(cm_vertex point, joint_kind kind)
{
    cm_vertex at = {rint(point.x * CM_LINE_GRID) / CM_LINE_GRID + 0.0,
                    rint(point.z * CM_LINE_GRID) / CM_LINE_GRID + 0.0};
    return (wall_joint){at, fmax(fabs(at.x - point.x), fabs(at.z - point.z)) > UNMOVED,
                        .kind = kind};
}

bool same_vertex(cm_vertex a, cm_vertex b)
{
    return a.x == b.x && a.z == b.z;
}

/* One axis of Liang and Barsky's clipping. */
static void narrow(double shares[2], double from, double to, double least, double most)
{
    if (from == to) {
        shares[1] = from < least || from > most ? -1 : shares[1];
        return;
    }
    double a = (least - from) / (to - from), b = (most - from) / (to - from);
    shares[0] = fmax(shares[0], fmin(a, b));
    shares[1] = fmin(shares[1], fmax(a, b));
}

static cm_vertex point_along(cm_line line, double share)
{
    return share == 1 ? line.to
                      : (cm_vertex){line.from.x + share * (line.to.x - line.from.x),
                                    line.from.z + share * (line.to.z - line.from.z)};
}

bool cut_line(cm_line *line, cm_vertex least, cm_vertex most)
{
    double shares[2] = {0, 1};
    narrow(shares, line->from.x, line->to.x, least.x, most.x);
    narrow(shares, line->from.z, line->to.z, least.z, most.z);
    if (shares[0] >= shares[1] || same_vertex(line->from, line->to))
        return false;
    *line = (cm_line){point_along(*line, shares[0]), point_along(*line, shares[1])};
    return true;
}

/* ---- The index ---- */

static double strip_of(double x)
{
    return floor(x / STRIP);
}

static int joint_order(const void *first, const void *second)
{
    const wall_joint *a = first, *b = second;
    const double keys[][2] = {{strip_of(a->at.x), strip_of(b->at.x)},
                              {a->at.z, b->at.z},
                              {a->at.x, b->at.x},
                              {a->kind, b->kind},
                              {a->moved, b->moved},
                              {a->other_jamb.x, b->other_jamb.x},
                              {a->other_jamb.z, b->other_jamb.z}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i][0] != keys[i][1])
            return CLI_ORDER(keys[i][0], keys[i][1]);
    return 0;
}

void joints_add(joint_index *index, wall_joint joint)
{
    cli_append(&index->joints, &joint, sizeof joint);
}

void joints_sort(joint_index *index)
{
    size_t count = cli_sort(&index->joints, sizeof(wall_joint), joint_order), kept = 0;
    wall_joint *joints = CLI_ITEMS(wall_joint, index->joints);
    for (size_t i = 0; i < count; i++)
        if (!kept || joint_order(&joints[kept - 1], &joints[i]) != 0)
            joints[kept++] = joints[i];
    index->joints.size = kept * sizeof *joints;
}

static size_t first_joint_from(const joint_index *index, double strip, double z)
{
    const wall_joint *joints = CLI_ITEMS(wall_joint, index->joints);
    size_t low = 0, high = CLI_COUNT(wall_joint, index->joints);
    while (low < high) {
        size_t middle = (low + high) / 2;
        double own = strip_of(joints[middle].at.x);
        if (own < strip || (own == strip && joints[middle].at.z < z))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void joints_free(joint_index *index)
{
    cm_buffer_free(&index->joints);
    cm_buffer_free(&index->stops);
}

/* ---- One wall ---- */

typedef struct wall_tracer {
    joint_index *index;
    cm_line line;
    double length;
    bool bends; /* it, or a joint on it, is not where the file has it */
} wall_tracer;

static double along(const wall_tracer *wall, cm_vertex at)
{
    cm_vertex from = wall->line.from, to = wall->line.to;
    return ((at.x - from.x) * (to.x - from.x) + (at.z - from.z) * (to.z - from.z)) / wall->length;
}

static double aside(const wall_tracer *wall, cm_vertex at)
{
    cm_vertex from = wall->line.from, to = wall->line.to;
    return fabs((at.x - from.x) * (to.z - from.z) - (at.z - from.z) * (to.x - from.x)) /
           wall->length;
}

static void add_stop(wall_tracer *wall, cm_vertex at, int doorways)
{
    cli_append(&wall->index->stops, &(wall_stop){along(wall, at), at, doorways}, sizeof(wall_stop));
}

/* Only a loose end is joined to from beyond the wall's own ends. */
static void meet_joint(wall_tracer *wall, const wall_joint *joint)
{
    double reach = wall->index->reach, at = along(wall, joint->at);
    double start = along(wall, wall->line.from), end = along(wall, wall->line.to);
    double beyond = joint->kind == JOINT_BEND ? 0 : reach;
    if (aside(wall, joint->at) > reach || at <= start - beyond || at >= end + beyond)
        return;
    if (!same_vertex(joint->at, wall->line.from) && !same_vertex(joint->at, wall->line.to)) {
        add_stop(wall, joint->at, 0);
        wall->bends |= joint->moved;
    }
    double other = along(wall, joint->other_jamb);
    if (joint->kind != JOINT_JAMB || aside(wall, joint->other_jamb) > reach ||
        fabs(other - at) <= aside(wall, joint->at) + aside(wall, joint->other_jamb) ||
        fmax(at, other) <= start || fmin(at, other) >= end)
        return;
    add_stop(wall, joint->at, at < other ? 1 : -1);
    add_stop(wall, joint->other_jamb, at < other ? -1 : 1);
    wall->bends = true;
}

static void meet_joints(wall_tracer *wall)
{
    const joint_index *index = wall->index;
    const wall_joint *joints = CLI_ITEMS(wall_joint, index->joints);
    size_t count = CLI_COUNT(wall_joint, index->joints);
    double margin = 2 * index->reach;
    cm_line shown = wall->line;
    if (!cut_line(&shown, (cm_vertex){-margin, -margin},
                  (cm_vertex){index->area.x + margin, index->area.z + margin}))
        return;
    int32_t last = (int32_t)strip_of(fmax(shown.from.x, shown.to.x) + margin);
    for (int32_t strip = (int32_t)strip_of(fmin(shown.from.x, shown.to.x) - margin); strip <= last;
         strip++) {
        cm_line part = shown;
        if (!cut_line(&part, (cm_vertex){strip * STRIP - margin, -INFINITY},
                      (cm_vertex){(strip + 1) * STRIP + margin, INFINITY}))
            continue;
        double south = fmax(part.from.z, part.to.z) + margin;
        for (size_t i = first_joint_from(index, strip, fmin(part.from.z, part.to.z) - margin);
             i < count && strip_of(joints[i].at.x) == strip && joints[i].at.z <= south; i++)
            meet_joint(wall, &joints[i]);
    }
}

static int stop_order(const void *first, const void *second)
{
    const wall_stop *a = first, *b = second;
    return a->along != b->along ? CLI_ORDER(a->along, b->along)
           : a->at.x != b->at.x ? CLI_ORDER(a->at.x, b->at.x)
           : a->at.z != b->at.z ? CLI_ORDER(a->at.z, b->at.z)
                                : a->doorways - b->doorways;
}

void joints_trace(joint_index *index, wall_joint from, wall_joint to,
                  void (*take)(void *context, cm_line part), void *context)
{
    double east = to.at.x - from.at.x, south = to.at.z - from.at.z;
    wall_tracer wall = {
        index, {from.at, to.at}, sqrt(east * east + south * south), from.moved || to.moved};
    if (wall.length == 0)
        return;
    index->stops.size = 0;
    meet_joints(&wall);
    index->met += CLI_COUNT(wall_stop, index->stops);
    if (!wall.bends)
        index->stops.size = 0;
    add_stop(&wall, from.at, 0);
    add_stop(&wall, to.at, 0);
    size_t count = cli_sort(&index->stops, sizeof(wall_stop), stop_order);
    const wall_stop *stops = CLI_ITEMS(wall_stop, index->stops), *last = NULL;
    int doorways = 0;
    bool in_doorway = false; /* since the last point */
    for (const wall_stop *stop = stops; stop < stops + count; stop++) {
        if (last && !same_vertex(last->at, stop->at) && !same_vertex(stop[-1].at, stop->at))
            in_doorway |= doorways > 0;
        doorways += stop->doorways;
        if (stop->doorways)
            continue;
        if (last && !in_doorway && !same_vertex(last->at, stop->at))
            take(context, (cm_line){last->at, stop->at});
        last = stop;
        in_doorway = false;
    }
}
