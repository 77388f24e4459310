#include "gate/diagnose.h"
#include "gate/own_line.h"
#include "route/leaps.h"

static bool is_buried(const cm_map *map, cm_surface at)
{
    stack column = map_column(map, at.x, at.z);
    const cm_layer *above = stack_above(column, (size_t)at.layer);
    return above && is_solid(map, above) && face_under(above->bottom, column.layers[at.layer].top);
}

fault buried_fault(const cm_map *map, cm_surface goal)
{
    return (fault){is_buried(map, goal) ? CM_REASON_COLLISION : CM_REASON_VALID,
                   .at = {goal.x, goal.z, goal.layer + 1}};
}

static cm_reason why_not_cross(const mover *mover, cm_surface from, cm_surface to, int side)
{
    foothold start = foothold_on(mover->map, from), end = foothold_on(mover->map, to);
    double climb;
    return cross_layers(&mover->walker, &start, &end, side, &climb);
}

/* A column with no floor within a step: void, a wall or a drop. */
static fault no_floor_fault(const mover *mover, const stance *from, int side, cm_surface at,
                            double goal_y)
{
    stack column = map_column(mover->map, at.x, at.z);
    double feet = face_side(from->under[0]->top, side);
    double reach = feet + mover->walker.step_ceiling + SLACK;
    for (size_t i = 0; i < column.count; i++) {
        const cm_layer *layer = &column.layers[i];
        if (face_side(layer->bottom, side_opposite(side)) > reach)
            break;
        at.layer = (int32_t)i;
        if (face_side(layer->top, side_opposite(side)) <= reach)
            continue;
        if (!is_solid(mover->map, layer))
            return (fault){CM_REASON_IMPASSABLE_TERRAIN, .at = at};
        return (fault){goal_y > reach ? CM_REASON_INVALID_ELEVATION_TRANSITION
                                      : CM_REASON_BLOCKED_PATH,
                       .at = at};
    }
    if (at.layer < 0 || mover->costs[column.layers[at.layer].type] == 0)
        return (fault){CM_REASON_IMPASSABLE_TERRAIN, .at = at};
    return (fault){CM_REASON_INVALID_ELEVATION_TRANSITION, .at = at};
}

/* Crosses one side if it can, and otherwise gives the fault. */
static fault cross(const mover *mover, stance *here, int side, double goal_y)
{
    cm_surface at = {here->at.x + side_dx(side), here->at.z + side_dz(side), 0};
    stack column = map_column(mover->map, at.x, at.z);
    fault best = {.reason = CM_REASON_VALID}, found;
    stance to;
    for (at.layer = (int32_t)column.count - 1; at.layer >= 0; at.layer--) {
        if (is_buried(mover->map, at) || is_flooded(mover->map, column, (size_t)at.layer) ||
            why_not_cross(mover, here->at, at, side) == CM_REASON_INVALID_ELEVATION_TRANSITION)
            continue;
        if (stance_on_layers(mover, at, &to, &found)) {
            found = (fault){stance_cross(mover, here, &to, side, &(double){0}), .at = at};
            if (found.reason == CM_REASON_VALID) {
                *here = to;
                return found;
            }
        }
        fault_consider(&best, found);
    }
    return best.reason == CM_REASON_VALID ? no_floor_fault(mover, here, side, at, goal_y) : best;
}

/* The same for any direction. For a diagonal it tries each way round. */
static fault advance(const mover *mover, stance *here, int direction, double goal_y)
{
    if (direction < 4)
        return cross(mover, here, direction, goal_y);
    stance ways[2] = {*here, *here};
    fault best = {.reason = CM_REASON_VALID};
    for (int way = 0; way < 2; way++) {
        fault found = cross(mover, &ways[way], diagonal_side(direction, way), goal_y);
        if (found.reason == CM_REASON_VALID)
            found = cross(mover, &ways[way], diagonal_side(direction, !way), goal_y);
        fault_consider(&best, found);
    }
    if (best.reason == CM_REASON_VALID && ways[0].at.layer != ways[1].at.layer)
        best = (fault){CM_REASON_INVALID_ELEVATION_TRANSITION, .at = ways[0].at};
    *here = ways[0];
    return best;
}

/* The same for the next step along a line, with the pieces on it. */
static fault follow_line(const mover *mover, stance *here, line *line, double goal_y)
{
    stance start = *here;
    struct line from = *line;
    fault found = advance(mover, here, line_advance(line), goal_y);
    return found.reason == CM_REASON_VALID && mover->pieces.count
               ? pass_own_line(mover, &start, here, from, *line, &(double){0})
               : found;
}

/* What a large footprint would graze. */
static fault flank_fault(const mover *mover, const stance *here, line line)
{
    fault best = {.reason = CM_REASON_VALID};
    for (int side = 0; side < 4 && mover->walker.size > 1; side++) {
        stance aside = *here;
        if (line_grazes(line, side))
            fault_consider(&best, cross(mover, &aside, side, -INFINITY));
    }
    return best;
}

/* The first fault within some steps along a line, counting a goal on another floor. */
static fault first_fault(const mover *mover, cm_surface at, line line, int32_t steps,
                         cm_surface goal)
{
    double goal_y = goal.layer < 0 ? -INFINITY : surface_position(mover->map, goal).y;
    fault found = {.reason = CM_REASON_VALID}, at_goal;
    stance here;
    if (!stance_on_layers(mover, at, &here, &found))
        return found;
    found = flank_fault(mover, &here, line);
    for (; steps > 0 && !line_ended(line) && found.reason == CM_REASON_VALID; steps--) {
        found = follow_line(mover, &here, &line, goal_y);
        if (found.reason == CM_REASON_VALID)
            found = flank_fault(mover, &here, line);
    }
    if (!line_ended(line) || goal.layer < 0)
        return found;
    if (is_buried(mover->map, goal)) {
        fault_consider(&found, buried_fault(mover->map, goal));
    } else if (found.reason == CM_REASON_VALID && here.at.layer != goal.layer) {
        found = (fault){CM_REASON_INVALID_ELEVATION_TRANSITION, .at = goal};
        if (!stance_take(mover, goal, &here, &at_goal) &&
            at_goal.reason != CM_REASON_INSUFFICIENT_CLEARANCE)
            fault_consider(&found, at_goal);
    }
    return found;
}

/* How many steps take the NW column as far as the leading edge of a footprint goes with its next.
 * At most twice the size. */
static int32_t steps_to_edge(line from, int32_t size)
{
    line line = from;
    int direction = line_advance(&line);
    int32_t steps = 1;
    for (; steps < 2 * size && ((direction_dx(direction) && line.done_x - from.done_x < size) ||
                                (direction_dz(direction) && line.done_z - from.done_z < size));
         steps++)
        (void)line_advance(&line);
    return steps;
}

/* Of a walk that the ground allows: it is of another mode than the one asked for, or round a corner
 * for a walker that counts tiles four ways. */
static fault refused_walk_fault(const mover *mover, cm_surface to)
{
    static const char *const troubles[] = {[CM_MODE_JUMP] = "there is nothing to jump",
                                           [CM_MODE_VAULT] = "there is nothing to vault",
                                           [CM_MODE_CLIMB] = "there is nothing to climb",
                                           [CM_MODE_SWIM] = "there is nothing to swim"};
    if (mover->modes == WALKING && mover->walker.swim.enabled)
        return (fault){CM_REASON_IMPASSABLE_TERRAIN, to, .trouble = "it would have to swim"};
    return (fault){CM_REASON_BLOCKED_PATH, to,
                   .trouble = troubles[(size_t)lowest_bit(mover->modes) % COUNT_OF(troubles)]};
}

bool diagnose(mover *mover, cm_surface at, line line, cm_surface goal, fault *fault)
{
    int32_t size = mover->walker.size;
    cm_region near = region_grown(mover_footprint(mover, at), 2 * size);
    if (!mover_gather(mover, near) || !mover_gather_pieces(mover, near))
        return false;
    *fault = first_fault(mover, at, line, 1, goal);
    if (fault->reason == CM_REASON_VALID) {
        *fault = refused_walk_fault(mover, surface_towards(at, line_advance(&line), -1));
        return true;
    }
    if (fault->reason == CM_REASON_COLLISION)
        return true;
    /* It is a matter of clearance if a point would get as far as the body's leading edge. */
    struct mover point_mover = *mover;
    point_mover.walker.size = 1;
    point_mover.walker.width = point_mover.walker.length = 0;
    point_mover.walker.height = 4 * SLACK;
    point_mover.units.count = 0;
    struct fault met =
        first_fault(&point_mover, at, line, line_ended(line) ? 0 : steps_to_edge(line, size), goal);
    if (met.reason == CM_REASON_VALID)
        fault->reason = CM_REASON_INSUFFICIENT_CLEARANCE;
    else
        *fault = met;
    return true;
}

/* ---- Leaps ---- */

/* The faults of the leaps to one column. A floor that is merely out of reach is passed over, unless
 * it is the goal. */
static bool consider_leaps(mover *mover, const stance *from, int direction, int32_t strides,
                           cm_surface goal, fault *best)
{
    cm_surface to = surface_along(from->at, direction, strides, 0);
    bool in_goal = to.x == goal.x && to.z == goal.z && goal.layer >= 0;
    for (; cm_map_layer(mover->map, to); to.layer++)
        for (cm_mode mode = CM_MODE_CLIMB; mode >= CM_MODE_JUMP; mode--) {
            fault found = {.reason = CM_REASON_VALID};
            if (mover->modes >> mode & 1 && (!in_goal || to.layer == goal.layer) &&
                !explain_leap(mover, from, direction, strides, to.layer, mode, &found))
                return false;
            if (in_goal || found.reason != CM_REASON_INVALID_ELEVATION_TRANSITION)
                fault_consider(best, found);
        }
    return true;
}

bool diagnose_leaps(mover *mover, cm_surface at, line line, cm_surface goal, fault *fault)
{
    struct fault best = {.reason = CM_REASON_VALID};
    stance from;
    if (!mover_gather_round(mover, at.x, at.z))
        return false;
    if (!(mover->modes & LEAPING) || line_ended(line) ||
        !stance_take(mover, at, &from, &(struct fault){0}))
        return true;
    int direction = line_advance(&line);
    for (int32_t strides = 1; strides <= mover->reach && (direction < 4 || mover->takes_diagonals);
         strides++) {
        if (strides >= mover->walker.size &&
            !consider_leaps(mover, &from, direction, strides, goal, &best))
            return false;
        if (line_ended(line) || line_advance(&line) != direction)
            break;
    }
    if (best.reason != CM_REASON_VALID &&
        (fault->reason != CM_REASON_COLLISION || best.reason == CM_REASON_COLLISION))
        *fault = best;
    else if (mover->modes & JUMPING && fault->reason == CM_REASON_IMPASSABLE_TERRAIN)
        fault->trouble = "there is no footing, and no jump gets across,";
    else if (mover->modes & JUMPING && fault->reason == CM_REASON_INVALID_ELEVATION_TRANSITION)
        fault->trouble = "the rise or drop is too great, and no jump gets across,";
    return true;
}
