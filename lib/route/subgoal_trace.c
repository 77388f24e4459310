#include "route/subgoal_trace.h"

static grid_point moved(grid_point at, int direction, int32_t steps)
{
    return (grid_point){at.x + steps * direction_dx(direction),
                        at.z + steps * direction_dz(direction)};
}

/* Where the way that takes its diagonal steps first has taken them all. */
static grid_point diagonal_end(grid_point from, grid_point to)
{
    int32_t steps = MIN(abs(to.x - from.x), abs(to.z - from.z));
    return (grid_point){from.x + steps * ORDER(to.x, from.x), from.z + steps * ORDER(to.z, from.z)};
}

static bool add_bend(grid_point_list *bends, grid_point at)
{
    return (bends->count && same_point(bends->items[bends->count - 1], at)) || vec_push(bends, at);
}

bool trace_any_route(subgoal_search *search)
{
    grid_point at = search->goal;
    search->bends.count = 0;
    if (!add_bend(&search->bends, at))
        return false;
    for (uint32_t index = search->last;; index = search->labels.items[index].parent) {
        grid_point next = subgoal_search_point(search, index);
        if (!add_bend(&search->bends, diagonal_end(at, next)) || !add_bend(&search->bends, next))
            return false;
        if (index == FROM_START)
            return true;
        at = next;
    }
}

/* ---- The chosen route. Going backwards it takes a diagonal whenever it can, so, as in jump point
 * search, it leaves a straight line only round the corner of an obstacle. ---- */

typedef struct route_trace {
    const subgoal_search *search;
    grid_point at, via; /* a cheapest way on takes its diagonal steps toward `via` first */
    int32_t length;     /* from the start to `at` */
    int last;           /* the direction of the step to `at` */
} route_trace;

static int32_t length_to_subgoal(const subgoal_search *search, uint32_t index)
{
    const subgoal_label *label = &search->labels.items[index];
    return label->run == search->run ? label->length : FAR;
}

/* Whether a step is on a cheapest route. If so, that goes on to the start with no detour, or to a
 * subgoal that is on one too, and `via` is set. */
static bool is_on_cheapest_route(route_trace *trace, int direction)
{
    const subgoal_search *search = trace->search;
    const subgoal_grid *grid = search->grid;
    grid_point at = moved(trace->at, direction, 1);
    int32_t length = trace->length - octile_length(trace->at, at);
    int32_t least = octile_length(at, search->start);
    if (length < least)
        return false;
    if (length == least && diagonal_first_is_clear(grid, at, search->start)) {
        trace->via = search->start;
        return true;
    }
    if (grid->cells[cell_at(grid, at)] == CELL_SUBGOAL) {
        uint32_t index = grid->numbers[cell_at(grid, at)];
        if (length_to_subgoal(search, index) != length)
            return false;
        trace->via = subgoal_search_point(search, search->labels.items[index].parent);
        return true;
    }
    unsigned headings = direction < 4 ? 1U << 4 * direction
                                      : headings_after(4 * (unsigned)direction % HEADINGS + 2, 0);
    const hop *end = search->hops + direct_subgoals(grid, at, headings, search->hops);
    for (const hop *hop = search->hops; hop < end; hop++)
        if (length_to_subgoal(search, hop->subgoal) == length - hop->length) {
            trace->via = subgoal_search_point(search, hop->subgoal);
            return true;
        }
    return false;
}

static bool can_follow(const route_trace *trace, int direction)
{
    const subgoal_grid *grid = trace->search->grid;
    const uint8_t *cell = &grid->cells[cell_at(grid, trace->at)];
    int dx = direction_dx(direction), dz = direction_dz(direction);
    if (!can_cross_corner(cell, dx, dz * grid->stride))
        return false;
    if (trace->last == NO_DIRECTION || trace->last == direction)
        return true;
    int last_dx = direction_dx(trace->last), last_dz = direction_dz(trace->last);
    int along = dx * last_dx + dz * last_dz;
    if (trace->last >= 4)
        return along > 0;
    return along >= 0 &&
           !cell[(last_dx ? -last_dx : dx) + (last_dz ? -last_dz : dz) * grid->stride];
}

/* The longer steps are best, and then by z and x. */
static int best_direction(route_trace *trace)
{
    static const int order[DIRECTIONS] = {4 + CM_WEST, 4 + CM_NORTH, 4 + CM_SOUTH, 4 + CM_EAST,
                                          CM_NORTH,    CM_WEST,      CM_EAST,      CM_SOUTH};
    grid_point next = step_toward(trace->at, trace->via);
    int known = direction_of(next.x - trace->at.x, next.z - trace->at.z), i = 0;
    while (order[i] != known &&
           !(can_follow(trace, order[i]) && is_on_cheapest_route(trace, order[i]))) {
        i++;
        ASSERT(i < DIRECTIONS);
    }
    return order[i];
}

/* Takes the best step, and any like it that must follow. */
static void advance(route_trace *trace)
{
    const subgoal_grid *grid = trace->search->grid;
    int direction = trace->last = best_direction(trace);
    grid_point at = moved(trace->at, direction, 1);
    if (same_point(step_toward(at, trace->via), moved(at, direction, 1))) {
        if (direction >= 4)
            at = diagonal_end(at, trace->via);
        else if (grid->cells[cell_at(grid, at)] != CELL_SUBGOAL)
            at = trace->via;
    }
    trace->length -= octile_length(trace->at, at);
    trace->at = at;
}

bool trace_chosen_route(subgoal_search *search)
{
    if (search->last == FROM_START)
        return trace_any_route(search);
    grid_point_list *bends = &search->bends;
    route_trace trace = {search, search->goal, subgoal_search_point(search, search->last),
                         search->length, NO_DIRECTION};
    bends->count = 0;
    while (trace.length) {
        grid_point from = trace.at;
        int last = trace.last;
        advance(&trace);
        if (trace.last != last && !add_bend(bends, from))
            return false;
    }
    return add_bend(bends, search->start);
}
