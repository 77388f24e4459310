#include "gate/segment_walk.h"
#include "gate/diagnose.h"
#include "gate/own_line.h"
#include "route/engagement.h"

static bool stand_at(segment_walk *walk, cm_surface at, stance *stance, fault *fault)
{
    return mover_gather(&walk->mover, mover_footprint(&walk->mover, at)) &&
           stance_take_anywhere(&walk->mover, at, stance, fault);
}

/* Where a walk has shown that they bear it. */
static bool stand_on_layers(segment_walk *walk, cm_surface at, stance *stance)
{
    fault fault;
    if (!mover_gather(&walk->mover, mover_footprint(&walk->mover, at)))
        return false;
    (void)stance_on_layers(&walk->mover, at, stance, &fault);
    return true;
}

/* ---- Lengths at any angle ---- */

/* `u` and `v` run from 0 to 1, east and south. Logs of version 1 were costed on a bilinear face. */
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
        const float *top = stance->under[i]->top;
        double rise = height_at(mover->map, top, u + edge * line.dx, v + edge * line.dz) -
                      height_at(mover->map, top, u + middle * line.dx, v + middle * line.dz);
        steepest = MAX(steepest, rise * rise);
    }
    return sqrt(east * east + south * south + steepest);
}

/* Costs a legal step by the line's real crossing points. Along the grid or its diagonals, those are
 * the search's own, so its figures stand to the last bit. */
static bool recost(segment_walk *walk, cm_surface at, line line, step *step)
{
    if (!is_at_odd_angle(line) || counts_tiles(&walk->mover.walker))
        return true;
    stance from, to;
    if (!stand_on_layers(walk, at, &from) || !stand_on_layers(walk, step->to, &to))
        return false;
    double leaving = half_length(&walk->mover, &from, line, true);
    (void)line_advance(&line);
    double entering = half_length(&walk->mover, &to, line, false);
    step->cost = step_cost(step->climb, from.multiplier, leaving, to.multiplier, entering) +
                 hazard_toll(&walk->mover.walker, step->hazard);
    step->distance = step_distance(leaving, entering);
    return true;
}

/* ---- Walks along a line ---- */

static bool arrives(cm_surface at, cm_surface goal)
{
    return at.x == goal.x && at.z == goal.z && (goal.layer < 0 || at.layer == goal.layer);
}

/* Ties go as in a search, and then to the longer step, so a route's leap is judged as itself. */
static bool is_better(const floor_candidate *a, const floor_candidate *b)
{
    if (a->total != b->total)
        return a->total < b->total;
    return a->tiebreak != b->tiebreak ? a->tiebreak < b->tiebreak : a->before < b->before;
}

/* Keeps the cheapest way to each surface among the candidates from `first` on. */
static bool add_candidate(segment_walk *walk, size_t first, size_t before, const step *step,
                          clipped_line line)
{
    const floor_candidate *last = &walk->candidates.items[before];
    floor_candidate made = {step_waypoint(walk->mover.map, step), last->total + step->cost,
                            last->tiebreak + step->tiebreak, before, line};
    for (floor_candidate *old = vec_at(&walk->candidates, first); old < vec_end(&walk->candidates);
         old++)
        if (old->waypoint.at.layer == step->to.layer) {
            *old = is_better(&made, old) ? made : *old;
            return true;
        }
    return vec_push(&walk->candidates, made);
}

/* Between columns a large footprint hangs over to its flanks, so it must be free to step there. */
static bool check_flanks(segment_walk *walk, cm_surface at, line line, bool *clear)
{
    unsigned sides = 0;
    for (int side = 0; side < 4 && walk->mover.walker.size > 1; side++)
        sides |= (unsigned)line_grazes(line, side) << side;
    walk->flank_steps.count = 0;
    mode_set modes = walk->mover.modes;
    walk->mover.modes |= WALKING | SWIMMING;
    bool room = !sides || walks_on_layers(&walk->mover, at, &walk->flank_steps);
    walk->mover.modes = modes;
    for (size_t i = 0; i < walk->flank_steps.count; i++)
        sides &= ~(1U << walk->flank_steps.items[i].direction);
    *clear = !sides;
    return room;
}

/* The candidates in one column of a line. */
typedef struct line_column {
    size_t first, end;
    line line;
} line_column;

/* Tests a walk on the layers against the pieces on the line itself, and adds their climb. */
static bool check_pieces(segment_walk *walk, cm_surface at, line from, line to, step *step,
                         bool *clear)
{
    mover *mover = &walk->mover;
    stance start, end;
    cm_region near = region_grown(mover_footprint(mover, at), 2);
    double climb = step->climb;
    if (!is_at_odd_angle(from) || !map_has_pieces(mover->map))
        return true;
    if (!mover_gather(mover, near) || !mover_gather_pieces(mover, near))
        return false;
    drop_pieces_behind(mover, at, from);
    *clear = !mover->pieces.count ||
             (stance_footing(mover, at, &start) && stance_footing(mover, step->to, &end) &&
              pass_own_line(mover, &start, &end, from, to, &climb).reason == CM_REASON_VALID);
    if (climb > step->climb)
        step_set_climb(step, climb);
    return true;
}

/* Adds to a column, which is the last, the candidates that one step makes from those of another. */
static bool extend_candidates(segment_walk *walk, line_column from, line_column to, cm_surface goal)
{
    int direction = direction_of((to.line.done_x - from.line.done_x) * ORDER(to.line.dx, 0),
                                 (to.line.done_z - from.line.done_z) * ORDER(to.line.dz, 0));
    for (size_t i = from.first; i < from.end; i++) {
        cm_surface at = walk->candidates.items[i].waypoint.at;
        if (!(is_at_odd_angle(to.line) ? walks_on_layers : steps_from)(&walk->mover, at,
                                                                       &walk->steps))
            return false;
        if (halting_enemy(&walk->mover, at))
            continue;
        for (size_t n = 0; n < walk->steps.count; n++) {
            step *step = &walk->steps.items[n];
            bool clear;
            if (step->direction != direction || (line_ended(to.line) && !arrives(step->to, goal)))
                continue;
            if (!check_flanks(walk, step->to, to.line, &clear) ||
                (clear && !check_pieces(walk, at, from.line, to.line, step, &clear)) ||
                (clear &&
                 !(recost(walk, at, from.line, step) &&
                   add_candidate(walk, to.first, i, step, own_line(at, from.line, to.line)))))
                return false;
        }
    }
    return true;
}

/* ---- Leaps along a line ---- */

/* A leap starts and ends at centres. Where the line misses one, no piece may lie between. */
static bool joins_line(const mover *mover, cm_surface at, line line)
{
    if (!is_at_odd_angle(line) || line_ended(line) || (!line.done_x && !line.done_z))
        return true;
    for (pieces near = pieces_kept_in(mover->map, mover_footprint(mover, at), SOLID_PIECES);
         next_piece(&near);)
        if (!line_on_side(&near.found.line))
            return false;
    return true;
}

/* Notes the leaps from the candidates of a column. */
static bool begin_leaps(segment_walk *walk, line_column from)
{
    for (size_t i = from.first; walk->mover.modes & LEAPING && i < from.end; i++) {
        cm_surface at = walk->candidates.items[i].waypoint.at;
        if (!joins_line(&walk->mover, at, from.line))
            continue;
        if (!steps_from(&walk->mover, at, &walk->steps))
            return false;
        for (const step *step = walk->steps.items; step < vec_end(&walk->steps); step++)
            if (step->kind == STEP_LEAP && !vec_push(&walk->leaps, (pending_leap){*step, i}))
                return false;
    }
    return true;
}

/* Adds those that end in a column, which is the last, and keeps only those that end beyond it. */
static bool end_leaps(segment_walk *walk, line_column to, cm_surface start, cm_surface goal)
{
    line line = to.line;
    int32_t east = ORDER(line.dx, 0), south = ORDER(line.dz, 0);
    cm_column here = {start.x + line.done_x * east, start.z + line.done_z * south};
    size_t count = walk->leaps.count;
    walk->leaps.count = 0;
    for (size_t i = 0; i < count; i++) {
        pending_leap leap = walk->leaps.items[i];
        cm_surface from = walk->candidates.items[leap.before].waypoint.at, end = leap.step.to;
        int32_t across = end.x - here.x, down = end.z - here.z;
        bool clear = !across && !down && joins_line(&walk->mover, end, line) &&
                     (!line_ended(line) || arrives(end, goal));
        if ((across || down) && across * east == abs(across) && down * south == abs(down))
            walk->leaps.items[walk->leaps.count++] = leap;
        if (clear && !(check_flanks(walk, end, line, &clear) &&
                       (!clear || add_candidate(walk, to.first, leap.before, &leap.step,
                                                step_line(from, end)))))
            return false;
    }
    return true;
}

/* ---- Lines ---- */

/* In tiles, two steps round a corner count as the diagonal that a search would take. */
static bool cuts_corner(const segment_walk *walk, line from, line to)
{
    return counts_tiles(&walk->mover.walker) && !walk->mover.map->version_1_rules &&
           to.done_x == from.done_x + 1 && to.done_z == from.done_z + 1;
}

/* One that is not walked to. */
static bool add_waypoint(segment_walk *walk, const step *step, clipped_line line)
{
    return vec_push(&walk->route, step_waypoint(walk->mover.map, step)) &&
           vec_push(&walk->lines, line);
}

static bool keep_way_to(segment_walk *walk, size_t last)
{
    const floor_candidate *candidates = walk->candidates.items;
    size_t count = 0;
    for (size_t i = last; i; i = candidates[i].before)
        count++;
    if (!vec_reserve(&walk->route, count) || !vec_reserve(&walk->lines, count))
        return false;
    size_t slot = walk->lines.count = walk->route.count += count;
    for (size_t i = last; i; i = candidates[i].before) {
        walk->route.items[--slot] = candidates[i].waypoint;
        walk->lines.items[slot] = candidates[i].line;
    }
    return true;
}

/* The single steps that join the ends of a segment. */
typedef struct joining_steps {
    step other; /* the cheapest link or flight; its cost is INFINITY if there is none */
    bool has_link, has_any;
} joining_steps;

static bool find_joining_steps(segment_walk *walk, cm_surface at, cm_surface goal,
                               joining_steps *found)
{
    mover *mover = &walk->mover;
    *found = (joining_steps){.other.cost = INFINITY};
    if (!mover_gather_round(mover, at.x, at.z))
        return false;
    if (!may_take_link(mover, at) && !(mover->modes & FLYING))
        return true;
    if (!steps_from(mover, at, &walk->steps))
        return false;
    for (const step *step = walk->steps.items; step < vec_end(&walk->steps); step++) {
        if (!arrives(step->to, goal) || (step->kind == STEP_FLIGHT && goal.layer < 0))
            continue;
        found->has_link |= step->kind == STEP_LINK;
        found->has_any = true;
        if (step->kind != STEP_WALK && step->cost < found->other.cost)
            found->other = *step;
    }
    return true;
}

/* Goes along a line from the route's end as far as any floor allows. The candidates in that last
 * column are those from `*first` on. */
static bool walk_line(segment_walk *walk, line *line, cm_surface goal, size_t *first)
{
    cm_waypoint start = walk->route.items[walk->route.count - 1];
    line_column last = {0, 1, *line}, before = {.line = *line}, furthest = last;
    bool clear;
    walk->candidates.count = walk->leaps.count = 0;
    if (!vec_push(&walk->candidates, (floor_candidate){.waypoint = start}) ||
        !check_flanks(walk, start.at, *line, &clear))
        return false;
    while (clear && !line_ended(last.line) && (last.end > last.first || walk->leaps.count)) {
        line_column next = {last.end, .line = last.line};
        (void)line_advance(&next.line);
        if (!begin_leaps(walk, last) || !extend_candidates(walk, last, next, goal) ||
            (cuts_corner(walk, before.line, next.line) &&
             !extend_candidates(walk, before, next, goal)) ||
            !end_leaps(walk, next, start.at, goal))
            return false;
        next.end = walk->candidates.count;
        before = last;
        last = next;
        furthest = next.end > next.first ? next : furthest;
    }
    *line = furthest.line;
    *first = furthest.first;
    return true;
}

/* Of a segment that got no further than `at`. */
static bool find_fault(segment_walk *walk, cm_surface at, line line, cm_surface goal)
{
    if (!mover_gather_round(&walk->mover, at.x, at.z))
        return false;
    const token *enemy = halting_enemy(&walk->mover, at);
    if (!enemy)
        return diagnose(&walk->mover, at, line, goal, &walk->fault) &&
               diagnose_leaps(&walk->mover, at, line, goal, &walk->fault);
    walk->fault = (fault){CM_REASON_BLOCKED_PATH, at, .record = enemy};
    return true;
}

/* ---- Flights ---- */

static double cost_of_legs(const segment_walk *walk)
{
    double cost = 0;
    for (size_t i = 0; i < walk->legs.count; i++)
        cost += walk->legs.items[i].step.cost;
    return cost;
}

static bool keep_legs(segment_walk *walk, fault fault)
{
    walk->fault = fault;
    for (size_t i = 0; i < walk->legs.count; i++)
        if (!add_waypoint(walk, &walk->legs.items[i].step, walk->legs.items[i].line))
            return false;
    return true;
}

bool segment_flight_try(segment_walk *walk, cm_surface to, double *cost)
{
    cm_surface start = walk->route.items[walk->route.count - 1].at;
    joining_steps joining;
    stance stance;
    fault fault;
    *cost = INFINITY;
    if (!stand_at(walk, to, &stance, &fault))
        return false;
    if (fault.reason != CM_REASON_VALID || stance_forbids_stopping(&stance))
        return true;
    if (!find_joining_steps(walk, start, to, &joining) ||
        (!joining.has_any && !fly_straight(&walk->mover, start, to, &walk->legs, &fault)))
        return false;
    if (!joining.has_any && fault.reason == CM_REASON_VALID)
        *cost = cost_of_legs(walk);
    return true;
}

/* ---- Segments ---- */

/* How far a segment gets on the ground. */
typedef struct ground_way {
    line line;
    size_t last; /* its candidate */
    double cost; /* INFINITY unless it arrives */
} ground_way;

static bool find_ground_way(segment_walk *walk, cm_surface start, cm_surface goal, ground_way *way)
{
    *way = (ground_way){{goal.x - start.x, goal.z - start.z, 0, 0}, 0, INFINITY};
    if (is_air(start) || is_air(goal) || walk->mover.modes == FLYING)
        return true;
    if (!walk_line(walk, &way->line, goal, &way->last))
        return false;
    const floor_candidate *candidates = walk->candidates.items;
    for (size_t i = way->last + 1; i < walk->candidates.count; i++)
        if (candidates[i].total < candidates[way->last].total)
            way->last = i;
    if (arrives(candidates[way->last].waypoint.at, goal))
        way->cost = candidates[way->last].total;
    return true;
}

/* An air place that is level with a floor is that floor. */
static bool ground_place(segment_walk *walk, cm_surface *at)
{
    if (!is_air(*at) || !(walk->mover.modes & FLYING))
        return true;
    if (!mover_gather_round(&walk->mover, at->x, at->z))
        return false;
    *at = grounded(&walk->mover, *at);
    return true;
}

/* Whichever is cheaper. If neither arrives, the flight is to blame. A bare column is its top. */
static bool fly_or_walk(segment_walk *walk, cm_surface start, cm_surface end, const ground_way *way)
{
    fault fault = {CM_REASON_IMPASSABLE_TERRAIN, .at = end};
    walk->legs.count = 0;
    if (end.layer < 0)
        end.layer += (int32_t)map_column(walk->mover.map, end.x, end.z).count;
    if (end.layer >= 0 && !fly_straight(&walk->mover, start, end, &walk->legs, &fault))
        return false;
    bool flies = fault.reason == CM_REASON_VALID && cost_of_legs(walk) < way->cost - SLACK;
    return flies || way->cost == INFINITY ? keep_legs(walk, fault) : keep_way_to(walk, way->last);
}

/* A search's route names both ends of each step, and must cost here what it did there. So a line
 * competes with a link only where it could in the search, and no straight flight with any step. */
bool segment_walk_to(segment_walk *walk, cm_surface goal)
{
    mover *mover = &walk->mover;
    cm_surface start = walk->route.items[walk->route.count - 1].at;
    ground_way way;
    joining_steps joining;
    if (!ground_place(walk, &goal))
        return false;
    if (arrives(start, goal))
        return true;
    if (walk->route.count > 1) /* to come back to the start is to step next to any enemy there */
        mover->start.layer = -1;
    if ((is_air(start) || is_air(goal)) && !(mover->modes & FLYING)) {
        walk->fault =
            (fault){CM_REASON_UNSUPPORTED_MOVEMENT_MODE, .at = is_air(start) ? start : goal};
        return true;
    }
    if (!find_ground_way(walk, start, goal, &way))
        return false;
    bool walked = way.cost < INFINITY;
    cm_surface end = walked ? walk->candidates.items[way.last].waypoint.at : goal;
    if (!find_joining_steps(walk, start, end, &joining))
        return false;
    int32_t sides = abs(way.line.dx) + abs(way.line.dz);
    bool one_step = sides == 1 || (sides == 2 && abs(way.line.dx) == 1 && mover->takes_diagonals);
    if (joining.other.cost < (joining.has_link && !one_step ? INFINITY : way.cost))
        return add_waypoint(walk, &joining.other, step_line(start, joining.other.to));
    if (mover->modes & FLYING && !joining.has_any)
        return fly_or_walk(walk, start, end, &way);
    return keep_way_to(walk, way.last) &&
           (walked ||
            find_fault(walk, walk->candidates.items[way.last].waypoint.at, way.line, goal));
}

bool segment_walk_try(segment_walk *walk, cm_column to, size_t *first)
{
    cm_surface start = walk->route.items[walk->route.count - 1].at;
    line line = {to.x - start.x, to.z - start.z, 0, 0};
    *first = walk->candidates.count = 0;
    if (is_air(start))
        return true;
    if (!walk_line(walk, &line, (cm_surface){to.x, to.z, -1}, first))
        return false;
    size_t end = line_ended(line) ? walk->candidates.count : *first;
    walk->candidates.count = *first;
    for (size_t i = *first; i < end; i++) {
        floor_candidate found = walk->candidates.items[i];
        stance stance;
        fault fault;
        joining_steps joining;
        if (!find_joining_steps(walk, start, found.waypoint.at, &joining) ||
            !stand_at(walk, found.waypoint.at, &stance, &fault))
            return false;
        if (!joining.has_link && fault.reason == CM_REASON_VALID &&
            !stance_forbids_stopping(&stance))
            walk->candidates.items[walk->candidates.count++] = found;
    }
    return true;
}

bool segment_walk_start(segment_walk *walk, cm_surface start)
{
    stance stance;
    if (!ground_place(walk, &start))
        return false;
    walk->mover.start = start;
    /* In metres a line may have any angle, so it may meet a corner whatever the search would do. */
    if (!counts_tiles(&walk->mover.walker))
        walk->mover.walker.neighbours = 8;
    if (!stand_at(walk, start, &stance, &walk->fault))
        return false;
    step still = {.to = start, .hazard = walk->fault.reason == CM_REASON_VALID && stance.hazard};
    return add_waypoint(walk, &still, (clipped_line){0});
}

bool segment_walk_stop(segment_walk *walk)
{
    cm_surface at = walk->route.items[walk->route.count - 1].at;
    stance stance;
    if (!stand_at(walk, at, &stance, &walk->fault))
        return false;
    walk->arrived = walk->fault.reason == CM_REASON_VALID;
    if (walk->arrived)
        walk->fault = stance.stop;
    return true;
}

void segment_walk_free(segment_walk *walk)
{
    mover_free(&walk->mover);
    cm_free(walk->route.items);
    cm_free(walk->lines.items);
    cm_free(walk->steps.items);
    cm_free(walk->flank_steps.items);
    cm_free(walk->candidates.items);
    cm_free(walk->leaps.items);
    cm_free(walk->legs.items);
}
