#include "gate/segment_walk.h"

#include <math.h>

static bool take(segment_walk *segment_walk, cm_surface at, stance *stance, fault *fault)
{
    int32_t size = segment_walk->mover.walker.size;
    *fault = (struct fault){.reason = CM_REASON_VALID};
    if (!mover_look(&segment_walk->mover, (cm_region){at.x, at.z, size, size}))
        return false;
    (void)stance_take(&segment_walk->mover, at, stance, fault);
    return true;
}

static cm_waypoint waypoint_of(const segment_walk *segment_walk, const step *step)
{
    return (cm_waypoint){.at = step->to,
                         .y = surface_position(segment_walk->mover.map, step->to).y,
                         .cost = step->cost,
                         .distance = step->distance,
                         .link = step->link ? step->link->name : NULL,
                         .hazard = step->hazard};
}

/* ---- Lengths at any angle ---- */

/* `u` and `v` run from 0 to 1, east and south. */
static double height_at(const cm_map *map, const float top[4], double u, double v)
{
    if (!map->version_1_rules)
        return cm_face_height(top, u, v);
    return (top[0] * (1 - u) + top[1] * u) * (1 - v) + (top[3] * (1 - u) + top[2] * u) * v;
}

/* The share of a line that is behind it after `sides` of the `whole` along one axis. */
static double share_at(double sides, int32_t whole, double otherwise)
{
    return whole ? sides / abs(whole) : otherwise;
}

/* The length walked between the middle of the line's stretch in its present column (or the centre,
 * at either end) and the point where it leaves or enters: the greatest under the footprint. */
static double half_length(const mover *mover, const stance *stance, line line, bool leaving)
{
    double in =
        MAX(share_at(line.done_x - 0.5, line.dx, 0), share_at(line.done_z - 0.5, line.dz, 0));
    double out =
        MIN(share_at(line.done_x + 0.5, line.dx, 1), share_at(line.done_z + 0.5, line.dz, 1));
    double middle = in < 0 ? 0 : out > 1 ? 1 : (in + out) / 2, edge = leaving ? out : in;
    double u = 0.5 - line.done_x * ORDER(line.dx, 0), v = 0.5 - line.done_z * ORDER(line.dz, 0);
    double east = (edge - middle) * line.dx * mover->cell,
           south = (edge - middle) * line.dz * mover->cell, steepest = 0;
    for (int32_t i = 0; i < mover->walker.size * mover->walker.size; i++) {
        const float *top = stance->spots[i].layer->top;
        double rise = height_at(mover->map, top, u + edge * line.dx, v + edge * line.dz) -
                      height_at(mover->map, top, u + middle * line.dx, v + middle * line.dz);
        steepest = MAX(steepest, rise * rise);
    }
    return sqrt(east * east + south * south + steepest);
}

/* Costs a legal step by the line's real crossing points. Along the grid or its diagonals, those are
 * the search's own, so its figures stand to the last bit. */
static bool recost(segment_walk *segment_walk, cm_surface at, line line, step *step)
{
    if (!line.dx || !line.dz || abs(line.dx) == abs(line.dz) ||
        segment_walk->mover.walker.metric == CM_METRIC_TILES)
        return true;
    stance from, to;
    fault fault;
    if (!take(segment_walk, at, &from, &fault) || !take(segment_walk, step->to, &to, &fault))
        return false;
    double leaving = half_length(&segment_walk->mover, &from, line, true);
    (void)line_advance(&line);
    double entering = half_length(&segment_walk->mover, &to, line, false);
    step->cost = step_cost(step->climb, from.multiplier, leaving, to.multiplier, entering);
    step->distance = step_distance(leaving, entering);
    return true;
}

/* ---- Segments ---- */

static bool arrives(cm_surface at, cm_surface goal)
{
    return at.x == goal.x && at.z == goal.z && (goal.layer < 0 || at.layer == goal.layer);
}

/* Keeps the cheapest way to each surface among the trails from `first` on. */
static bool offer(segment_walk *segment_walk, size_t first, size_t before, const step *step)
{
    floor_candidate made = {waypoint_of(segment_walk, step),
                            segment_walk->candidates.items[before].total + step->cost, before};
    for (floor_candidate *old = vec_at(&segment_walk->candidates, first);
         old < vec_end(&segment_walk->candidates); old++)
        if (old->waypoint.at.layer == step->to.layer) {
            *old = made.total < old->total ? made : *old;
            return true;
        }
    return vec_push(&segment_walk->candidates, made);
}

/* Between columns a large footprint hangs over to its flanks, so it must be free to step there. */
static bool check_flanks(segment_walk *segment_walk, cm_surface at, line line, bool *clear)
{
    unsigned sides = 0;
    for (int side = 0; side < 4 && segment_walk->mover.walker.size > 1; side++)
        sides |= (unsigned)line_grazes(line, side) << side;
    segment_walk->flank_steps.count = 0;
    if (sides && !steps_from(&segment_walk->mover, at, &segment_walk->flank_steps))
        return false;
    for (size_t i = 0; i < segment_walk->flank_steps.count; i++)
        sides &= ~(1U << segment_walk->flank_steps.items[i].direction);
    *clear = !sides;
    return true;
}

/* The trails in one column of a line. */
typedef struct line_column {
    size_t first, end;
    line line;
} line_column;

/* Adds to a stage, which is the last, the trails that one step makes from those of another. */
static bool spread(segment_walk *segment_walk, line_column from, line_column to, cm_surface goal)
{
    int direction = line_direction(from.line, to.line);
    for (size_t i = from.first; i < from.end; i++) {
        cm_surface at = segment_walk->candidates.items[i].waypoint.at;
        if (!steps_from(&segment_walk->mover, at, &segment_walk->steps))
            return false;
        for (size_t n = 0; n < segment_walk->steps.count; n++) {
            step *step = &segment_walk->steps.items[n];
            bool clear;
            if (step->direction != direction || (line_ended(to.line) && !arrives(step->to, goal)))
                continue;
            if (!check_flanks(segment_walk, step->to, to.line, &clear) ||
                (clear && !(recost(segment_walk, at, from.line, step) &&
                            offer(segment_walk, to.first, i, step))))
                return false;
        }
    }
    return true;
}

/* In tiles, two steps round a corner count as the diagonal that a search would take. */
static bool cuts_corner(const segment_walk *segment_walk, line from, line to)
{
    return segment_walk->mover.walker.metric == CM_METRIC_TILES &&
           !segment_walk->mover.map->version_1_rules && to.done_x == from.done_x + 1 &&
           to.done_z == from.done_z + 1;
}

static size_t cheapest_candidate(const segment_walk *segment_walk, size_t first)
{
    size_t best = first;
    for (size_t i = first; i < segment_walk->candidates.count; i++)
        if (segment_walk->candidates.items[i].total < segment_walk->candidates.items[best].total)
            best = i;
    return best;
}

static bool keep_way_to(segment_walk *segment_walk, size_t last)
{
    const floor_candidate *candidates = segment_walk->candidates.items;
    size_t count = 0;
    for (size_t i = last; i; i = candidates[i].before)
        count++;
    if (!vec_reserve(&segment_walk->route, count))
        return false;
    size_t slot = segment_walk->route.count += count;
    for (size_t i = last; i; i = candidates[i].before)
        segment_walk->route.items[--slot] = candidates[i].waypoint;
    return true;
}

/* Finds the cheapest link to the goal; its cost is INFINITY if there is none. */
static bool find_link(segment_walk *segment_walk, cm_surface at, cm_surface goal, step *link)
{
    *link = (step){.cost = INFINITY};
    if (!segment_walk->mover.map->tables.of[RECORD_LINK])
        return true;
    if (!steps_from(&segment_walk->mover, at, &segment_walk->steps))
        return false;
    for (size_t i = 0; i < segment_walk->steps.count; i++) {
        const step *step = &segment_walk->steps.items[i];
        if (step->link && arrives(step->to, goal) && step->cost < link->cost)
            *link = *step;
    }
    return true;
}

/* Advances a line from the route's end as far as any floor allows, and gives the best trail there.
 */
static bool walk_line(segment_walk *segment_walk, line *line, cm_surface goal, size_t *best)
{
    cm_waypoint start = segment_walk->route.items[segment_walk->route.count - 1];
    line_column last = {0, 1, *line}, before = {.line = *line};
    bool clear;
    segment_walk->candidates.count = 0;
    if (!vec_push(&segment_walk->candidates, (floor_candidate){.waypoint = start}) ||
        !check_flanks(segment_walk, start.at, *line, &clear))
        return false;
    while (clear && !line_ended(last.line)) {
        line_column next = {last.end, .line = last.line};
        (void)line_advance(&next.line);
        if (!spread(segment_walk, last, next, goal) ||
            (cuts_corner(segment_walk, before.line, next.line) &&
             !spread(segment_walk, before, next, goal)))
            return false;
        next.end = segment_walk->candidates.count;
        if (next.end == next.first)
            break;
        before = last;
        last = next;
    }
    *line = last.line;
    *best = cheapest_candidate(segment_walk, last.first);
    return true;
}

bool segment_walk_to(segment_walk *segment_walk, cm_surface goal)
{
    cm_surface start = segment_walk->route.items[segment_walk->route.count - 1].at;
    line line = {goal.x - start.x, goal.z - start.z, 0, 0};
    size_t best;
    step link;
    if (arrives(start, goal))
        return true;
    if (!walk_line(segment_walk, &line, goal, &best))
        return false;
    floor_candidate last = segment_walk->candidates.items[best];
    bool walked = arrives(last.waypoint.at, goal);
    if (!find_link(segment_walk, start, walked ? last.waypoint.at : goal, &link))
        return false;
    /* A search's route names both ends of a link, and must cost here what it did there. So walking
     * competes with a link only where it could in the search. */
    bool one_step = abs(line.dx) + abs(line.dz) == 1 ||
                    (abs(line.dx) == 1 && abs(line.dz) == 1 && segment_walk->diagonals);
    if (link.link && (!walked || !one_step || link.cost < last.total))
        return vec_push(&segment_walk->route, waypoint_of(segment_walk, &link));
    return keep_way_to(segment_walk, best) &&
           (walked ||
            diagnose(&segment_walk->mover, last.waypoint.at, line, goal, &segment_walk->fault));
}

bool segment_walk_start(segment_walk *segment_walk, cm_surface start)
{
    stance stance;
    segment_walk->diagonals = segment_walk->mover.walker.neighbours == 8;
    /* In metres a line may have any angle, so it may meet a corner whatever the search would do. */
    if (segment_walk->mover.walker.metric != CM_METRIC_TILES)
        segment_walk->mover.walker.neighbours = 8;
    if (!take(segment_walk, start, &stance, &segment_walk->fault))
        return false;
    step still = {.to = start,
                  .hazard = segment_walk->fault.reason == CM_REASON_VALID && stance.hazard};
    return vec_push(&segment_walk->route, waypoint_of(segment_walk, &still));
}

bool segment_walk_stop(segment_walk *segment_walk)
{
    cm_surface at = segment_walk->route.items[segment_walk->route.count - 1].at;
    stance stance;
    if (!take(segment_walk, at, &stance, &segment_walk->fault))
        return false;
    segment_walk->arrived = segment_walk->fault.reason == CM_REASON_VALID;
    if (segment_walk->arrived)
        segment_walk->fault = stance.stop;
    return true;
}

void segment_walk_free(segment_walk *segment_walk)
{
    mover_free(&segment_walk->mover);
    free(segment_walk->route.items);
    free(segment_walk->steps.items);
    free(segment_walk->flank_steps.items);
    free(segment_walk->candidates.items);
}
