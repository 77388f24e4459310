#include "mesh/panel_joints.h"

#define MITRE_LIMIT 2.5 /* half thicknesses that a mitre may reach beyond its joint */

/* One end of a run, and what meets it. */
typedef struct run_joint {
    const panel_run *run;
    cm_vertex at, outward;
    size_t count;     /* of the others */
    bool left, right; /* one that is as high leaves it that way */
    bool hidden;      /* one that is as high and as thick carries it on */
    double beyond;    /* how far it must go on, to fill the corners */
    double short_by;  /* how far it must stop short of a bar */
    bool can_mitre;   /* with the last of the others */
    cm_vertex onward; /* along that */
} run_joint;

/* The tangent of half the angle that the wall turns through. */
static double mitre_ratio(cm_vertex outward, cm_vertex onward)
{
    cm_vertex sum = plan_moved(outward, onward, 1), difference = plan_offset(outward, onward);
    return sqrt(plan_dot(difference, difference) / plan_dot(sum, sum));
}

/* Another run leaves the joint along `onward`. */
static void add_arm(run_joint *joint, const panel_run *other, cm_vertex onward)
{
    const panel_run *run = joint->run;
    bool in_line = runs_collinear(run, other), as_high = other->top >= run->top - 2 * PROUD;
    if (in_line && plan_dot(onward, joint->outward) < 0) {
        joint->count += 2;
        return;
    }
    double across = in_line ? 0 : plan_dot(onward, plan_right(joint->outward));
    double ratio = in_line ? 0 : mitre_ratio(joint->outward, onward);
    joint->count++;
    joint->left = joint->left || (as_high && across <= 0);
    joint->right = joint->right || (as_high && across >= 0);
    joint->hidden = joint->hidden || (in_line && as_high && other->half >= run->half &&
                                      material_hides(other->material, run->material));
    joint->beyond = MAX(joint->beyond, other->half * MIN(ratio, 1));
    joint->onward = onward;
    joint->can_mitre = !in_line && ratio <= MITRE_LIMIT && other->half == run->half &&
                       other->bottom == run->bottom && other->top == run->top &&
                       is_translucent(other->material) == is_translucent(run->material);
}

/* Whether it is square across the run, and hides all of its end. */
static bool is_bar(const panel_run *run, const panel_run *other, double least_arm)
{
    return (int64_t)run->step.x * other->step.x + (int64_t)run->step.z * other->step.z == 0 &&
           least_arm >= run->half && other->bottom <= run->bottom && other->top >= run->top &&
           material_hides(other->material, run->material);
}

static void meet(run_joint *joint, const panel_run *other)
{
    cm_vertex way = run_way(other), from_start = plan_offset(other->ends.from, joint->at);
    double behind = plan_dot(from_start, way);
    double ahead = plan_dot(plan_offset(joint->at, other->ends.to), way);
    if (fabs(plan_dot(from_start, plan_right(way))) > PLAN_TOLERANCE ||
        MIN(behind, ahead) < -PLAN_TOLERANCE)
        return;
    if (behind > PLAN_TOLERANCE)
        add_arm(joint, other, plan_scaled(way, -1));
    if (ahead > PLAN_TOLERANCE)
        add_arm(joint, other, way);
    if (is_bar(joint->run, other, MIN(behind, ahead)))
        joint->short_by = MAX(joint->short_by, other->half);
}

static run_joint joint_at(const panel_run *run, const run_neighbours *near, cm_vertex at,
                          cm_vertex outward)
{
    run_joint joint = {run, at, .outward = outward};
    for (size_t i = 0; i < near->count; i++)
        meet(&joint, near->items[i]);
    joint.can_mitre = joint.can_mitre && joint.count == 1;
    return joint;
}

/* Where the end is, before any mitre is cut. */
static cm_vertex end_of(const run_joint *joint, double cell)
{
    double beyond = joint->beyond;
    if (joint->can_mitre)
        beyond = (MITRE_LIMIT + 1) * joint->run->half;
    else if (joint->left && joint->right)
        beyond = -joint->short_by;
    if (beyond == 0 && joint->run->embedded && !joint->hidden)
        beyond = PROUD / cell;
    return plan_moved(joint->at, joint->outward, beyond);
}

void shape_run(const panel_run *run, const run_neighbours *near, double cell, convex_prism *solid)
{
    cm_vertex way = run_way(run);
    run_joint joints[2] = {joint_at(run, near, run->ends.from, plan_scaled(way, -1)),
                           joint_at(run, near, run->ends.to, way)};
    cm_line ends = {end_of(&joints[0], cell), end_of(&joints[1], cell)};
    *solid = (convex_prism){run->material, run->bottom, .top = run->top};
    if (plan_dot(plan_offset(ends.from, ends.to), way) <= PLAN_TOLERANCE)
        return;
    prism_along(solid, ends, way, run->half);
    for (const run_joint *joint = joints; joint < joints + 2; joint++)
        if (joint->can_mitre)
            (void)prism_clip(
                solid,
                (prism_corner){joint->at, plan_unit(plan_moved(joint->outward, joint->onward, 1))});
}
