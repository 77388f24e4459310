#include "gate/sweep.h"

#include <math.h>

static bool take(sweep *sweep, cm_surface at, stance *stance, fault *fault)
{
    int32_t size = sweep->mover.walker.size;
    *fault = (struct fault){.reason = CM_REASON_VALID};
    if (!mover_look(&sweep->mover, (cm_region){at.x, at.z, size, size}))
        return false;
    (void)stance_take(&sweep->mover, at, stance, fault);
    return true;
}

static cm_waypoint waypoint_of(const sweep *sweep, const step *step)
{
    return (cm_waypoint){.at = step->to,
                         .y = surface_position(sweep->mover.map, step->to).y,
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
static bool recost(sweep *sweep, cm_surface at, line line, step *step)
{
    if (!line.dx || !line.dz || abs(line.dx) == abs(line.dz) ||
        sweep->mover.walker.metric == CM_METRIC_TILES)
        return true;
    stance from, to;
    fault fault;
    if (!take(sweep, at, &from, &fault) || !take(sweep, step->to, &to, &fault))
        return false;
    double leaving = half_length(&sweep->mover, &from, line, true);
    (void)line_advance(&line);
    double entering = half_length(&sweep->mover, &to, line, false);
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
static bool offer(sweep *sweep, size_t first, size_t before, const step *step)
{
    trail made = {waypoint_of(sweep, step), sweep->trails.items[before].total + step->cost, before};
    for (trail *old = vec_at(&sweep->trails, first); old < vec_end(&sweep->trails); old++)
        if (old->waypoint.at.layer == step->to.layer) {
            *old = made.total < old->total ? made : *old;
            return true;
        }
    return vec_push(&sweep->trails, made);
}

/* Between columns a large footprint hangs over to its flanks, so it must be free to step there. */
static bool check_flanks(sweep *sweep, cm_surface at, line line, bool *clear)
{
    unsigned sides = 0;
    for (int side = 0; side < 4 && sweep->mover.walker.size > 1; side++)
        sides |= (unsigned)line_grazes(line, side) << side;
    sweep->flank_steps.count = 0;
    if (sides && !steps_from(&sweep->mover, at, &sweep->flank_steps))
        return false;
    for (size_t i = 0; i < sweep->flank_steps.count; i++)
        sides &= ~(1U << sweep->flank_steps.items[i].direction);
    *clear = !sides;
    return true;
}

/* The trails in one column of a line. */
typedef struct stage {
    size_t first, end;
    line line;
} stage;

/* Adds to a stage, which is the last, the trails that one step makes from those of another. */
static bool spread(sweep *sweep, stage from, stage to, cm_surface goal)
{
    int direction = line_direction(from.line, to.line);
    for (size_t i = from.first; i < from.end; i++) {
        cm_surface at = sweep->trails.items[i].waypoint.at;
        if (!steps_from(&sweep->mover, at, &sweep->steps))
            return false;
        for (size_t n = 0; n < sweep->steps.count; n++) {
            step *step = &sweep->steps.items[n];
            bool clear;
            if (step->direction != direction || (line_ended(to.line) && !arrives(step->to, goal)))
                continue;
            if (!check_flanks(sweep, step->to, to.line, &clear) ||
                (clear && !(recost(sweep, at, from.line, step) && offer(sweep, to.first, i, step))))
                return false;
        }
    }
    return true;
}

/* In tiles, two steps round a corner count as the diagonal that a search would take. */
static bool cuts_corner(const sweep *sweep, line from, line to)
{
    return sweep->mover.walker.metric == CM_METRIC_TILES && !sweep->mover.map->version_1_rules &&
           to.done_x == from.done_x + 1 && to.done_z == from.done_z + 1;
}

static size_t cheapest_trail(const sweep *sweep, size_t first)
{
    size_t best = first;
    for (size_t i = first; i < sweep->trails.count; i++)
        if (sweep->trails.items[i].total < sweep->trails.items[best].total)
            best = i;
    return best;
}

static bool keep_way_to(sweep *sweep, size_t last)
{
    const trail *trails = sweep->trails.items;
    size_t count = 0;
    for (size_t i = last; i; i = trails[i].before)
        count++;
    if (!vec_reserve(&sweep->route, count))
        return false;
    size_t slot = sweep->route.count += count;
    for (size_t i = last; i; i = trails[i].before)
        sweep->route.items[--slot] = trails[i].waypoint;
    return true;
}

/* Finds the cheapest link to the goal; its cost is INFINITY if there is none. */
static bool find_link(sweep *sweep, cm_surface at, cm_surface goal, step *link)
{
    *link = (step){.cost = INFINITY};
    if (!sweep->mover.map->tables.of[RECORD_LINK])
        return true;
    if (!steps_from(&sweep->mover, at, &sweep->steps))
        return false;
    for (size_t i = 0; i < sweep->steps.count; i++) {
        const step *step = &sweep->steps.items[i];
        if (step->link && arrives(step->to, goal) && step->cost < link->cost)
            *link = *step;
    }
    return true;
}

/* Advances a line from the route's end as far as any floor allows, and gives the best trail there.
 */
static bool walk_line(sweep *sweep, line *line, cm_surface goal, size_t *best)
{
    cm_waypoint start = sweep->route.items[sweep->route.count - 1];
    stage last = {0, 1, *line}, before = {.line = *line};
    bool clear;
    sweep->trails.count = 0;
    if (!vec_push(&sweep->trails, (trail){.waypoint = start}) ||
        !check_flanks(sweep, start.at, *line, &clear))
        return false;
    while (clear && !line_ended(last.line)) {
        stage next = {last.end, .line = last.line};
        (void)line_advance(&next.line);
        if (!spread(sweep, last, next, goal) ||
            (cuts_corner(sweep, before.line, next.line) && !spread(sweep, before, next, goal)))
            return false;
        next.end = sweep->trails.count;
        if (next.end == next.first)
            break;
        before = last;
        last = next;
    }
    *line = last.line;
    *best = cheapest_trail(sweep, last.first);
    return true;
}

bool sweep_to(sweep *sweep, cm_surface goal)
{
    cm_surface start = sweep->route.items[sweep->route.count - 1].at;
    line line = {goal.x - start.x, goal.z - start.z, 0, 0};
    size_t best;
    step link;
    if (arrives(start, goal))
        return true;
    if (!walk_line(sweep, &line, goal, &best))
        return false;
    trail last = sweep->trails.items[best];
    bool walked = arrives(last.waypoint.at, goal);
    if (!find_link(sweep, start, walked ? last.waypoint.at : goal, &link))
        return false;
    /* A search's route names both ends of a link, and must cost here what it did there. So walking
     * competes with a link only where it could in the search. */
    bool one_step = abs(line.dx) + abs(line.dz) == 1 ||
                    (abs(line.dx) == 1 && abs(line.dz) == 1 && sweep->diagonals);
    if (link.link && (!walked || !one_step || link.cost < last.total))
        return vec_push(&sweep->route, waypoint_of(sweep, &link));
    return keep_way_to(sweep, best) &&
           (walked || diagnose(&sweep->mover, last.waypoint.at, line, goal, &sweep->fault));
}

bool sweep_start(sweep *sweep, cm_surface start)
{
    stance stance;
    sweep->diagonals = sweep->mover.walker.neighbours == 8;
    /* In metres a line may have any angle, so it may meet a corner whatever the search would do. */
    if (sweep->mover.walker.metric != CM_METRIC_TILES)
        sweep->mover.walker.neighbours = 8;
    if (!take(sweep, start, &stance, &sweep->fault))
        return false;
    step still = {.to = start, .hazard = sweep->fault.reason == CM_REASON_VALID && stance.hazard};
    return vec_push(&sweep->route, waypoint_of(sweep, &still));
}

bool sweep_stop(sweep *sweep)
{
    cm_surface at = sweep->route.items[sweep->route.count - 1].at;
    stance stance;
    if (!take(sweep, at, &stance, &sweep->fault))
        return false;
    sweep->arrived = sweep->fault.reason == CM_REASON_VALID;
    if (sweep->arrived)
        sweep->fault = stance.stop;
    return true;
}

void sweep_free(sweep *sweep)
{
    mover_free(&sweep->mover);
    free(sweep->route.items);
    free(sweep->steps.items);
    free(sweep->flank_steps.items);
    free(sweep->trails.items);
}
