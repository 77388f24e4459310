/* Lists the steps from a surface. */
#include "map/fit.h"
#include "route/crossing.h"
#include "route/foothold.h"

/* Visits the stances across one side of another. */
typedef struct crossing {
    const stance *from;
    int side;
    stack column;
    size_t next;
    double climb;
    stance to;
} crossing;

static void crossing_start(crossing *crossing, const mover *mover, const stance *from, int side)
{
    crossing->from = from;
    crossing->side = side;
    crossing->column =
        map_column(mover->map, from->at.x + side_dx(side), from->at.z + side_dz(side));
    crossing->next = 0;
}

static bool crossing_next(crossing *crossing, const mover *mover)
{
    const stance *from = crossing->from;
    int side = crossing->side;
    fault fault;
    while (crossing->next < crossing->column.count) {
        size_t index = crossing->next++;
        cm_surface at = {from->at.x + side_dx(side), from->at.z + side_dz(side), (int32_t)index};
        /* The NW column alone rules out most layers. */
        if (spot_cross(&mover->walker, from->spots[0], spot_in(crossing->column, index), side,
                       &crossing->climb) == CM_REASON_VALID &&
            stance_take(mover, at, &crossing->to, &fault) &&
            stance_cross(mover, from, &crossing->to, side, &crossing->climb) == CM_REASON_VALID)
            return true;
    }
    return false;
}

static bool add_step(const mover *mover, const stance *from, const stance *to, int direction,
                     double climb, step_list *steps)
{
    double leaving = stance_half_length(mover, from, direction),
           entering = stance_half_length(mover, to, direction_opposite(direction));
    return vec_push(
        steps, (step){.to = to->at,
                      .direction = direction,
                      .cost = step_cost(climb, from->multiplier, leaving, to->multiplier, entering),
                      .distance = step_distance(leaving, entering),
                      .climb = climb,
                      .tiebreak = step_tiebreak(direction, to->hazard),
                      .hazard = to->hazard,
                      .no_stop = stance_forbids_stopping(to)});
}

/* The least climb of the two-step ways to `to` that start across `side`; INFINITY if none. */
static double way_round(const mover *mover, const stance *const *sides, const step_list *steps,
                        int side, int turn, const stance *to)
{
    double least = INFINITY, climb;
    stance other;
    fault fault;
    for (size_t i = 0; i < steps->count && steps->items[i].direction <= side; i++) {
        const step *first = &steps->items[i];
        if (first->direction != side)
            continue;
        bool kept = sides[side]->at.layer == first->to.layer;
        if ((kept || stance_take(mover, first->to, &other, &fault)) &&
            stance_cross(mover, kept ? sides[side] : &other, to, turn, &climb) == CM_REASON_VALID)
            least = MIN(least, first->climb + climb);
    }
    return least;
}

static bool add_diagonals(const mover *mover, const stance *from, const stance *const *sides,
                          int side, step_list *steps)
{
    int turn = (side + 1) & 3;
    cm_surface at = {from->at.x + direction_dx(4 + side), from->at.z + direction_dz(4 + side), 0};
    stack column = map_column(mover->map, at.x, at.z);
    stance to;
    fault fault;
    for (; (size_t)at.layer < column.count; at.layer++) {
        if (spot_is_buried(&mover->walker, spot_in(column, (size_t)at.layer)) ||
            !stance_take(mover, at, &to, &fault))
            continue;
        double one = way_round(mover, sides, steps, side, turn, &to),
               other = way_round(mover, sides, steps, turn, side, &to);
        if (MAX(one, other) < INFINITY &&
            !add_step(mover, from, &to, 4 + side, MAX(one, other), steps))
            return false;
    }
    return true;
}

static bool same_position(cm_position a, cm_position b)
{
    return a.x == b.x && a.z == b.z && a.y == b.y;
}

static bool add_link(mover *mover, const cm_link *link, cm_position from, cm_position end,
                     step_list *steps)
{
    int32_t size = mover->walker.size;
    stance to;
    fault fault;
    if (!mover->walker.opens_doors && mover->map->tables.of[RECORD_APERTURE] &&
        closed_door_across(mover->map, link, mover->walker.height))
        return true;
    if (!mover_look(mover, (cm_region){end.x, end.z, size, size}))
        return false;
    if (!stance_take(mover, (cm_surface){end.x, end.z, position_layer(mover->map, end)}, &to,
                     &fault))
        return true;
    double east = (end.x - from.x) * mover->cell, south = (end.z - from.z) * mover->cell,
           up = end.y - from.y;
    uint64_t plan =
        (uint64_t)(sqrt(east * east + south * south) / mover->cell * TIEBREAK_SIDE + 0.25);
    return vec_push(steps, (step){.to = to.at,
                                  .direction = BY_LINK,
                                  .cost = link->cost,
                                  .distance = sqrt(east * east + south * south + up * up),
                                  .tiebreak = to.hazard * TIEBREAK_HAZARD + MAX(plan, 1),
                                  .hazard = to.hazard,
                                  .no_stop = stance_forbids_stopping(&to),
                                  .link = link});
}

static bool add_links(mover *mover, cm_surface at, step_list *steps)
{
    cm_position here = surface_position(mover->map, at);
    for (size_t i = 0; i < mover->links.count; i++) {
        const cm_link *link = mover->links.items[i];
        bool forward = same_position(link->from, here),
             back = !link->one_way && same_position(link->to, here);
        if ((forward || back) &&
            !add_link(mover, link, here, forward ? link->to : link->from, steps))
            return false;
    }
    return true;
}

/* As foothold_steps, for a walker of any size. */
static bool footprint_steps(const mover *mover, cm_surface at, step_list *steps, bool *stands)
{
    stance from;
    crossing across[4];
    const stance *sides[4] = {NULL}; /* the last stance reached across each */
    fault fault;
    *stands = stance_take(mover, at, &from, &fault);
    if (!*stands)
        return true;
    for (int side = 0; side < 4; side++) {
        size_t last = 0;
        for (crossing_start(&across[side], mover, &from, side); crossing_next(&across[side], mover);
             last = across[side].next)
            if (!add_step(mover, &from, &across[side].to, side, across[side].climb, steps))
                return false;
        /* A later layer that was tried and failed has spoilt it. */
        if (last &&
            (across[side].to.at.layer + 1 == (int32_t)last ||
             stance_take(mover, steps->items[steps->count - 1].to, &across[side].to, &fault)))
            sides[side] = &across[side].to;
    }
    for (int side = 0; side < 4 && mover->walker.neighbours == 8; side++)
        if (sides[side] && sides[(side + 1) & 3] &&
            !add_diagonals(mover, &from, sides, side, steps))
            return false;
    return true;
}

bool steps_from(mover *mover, cm_surface at, step_list *steps)
{
    bool stands;
    steps->count = 0;
    if (!mover_look_round(mover, at.x, at.z) ||
        !(mover->walker.size == 1 ? foothold_steps(mover, at, steps, &stands)
                                  : footprint_steps(mover, at, steps, &stands)))
        return false;
    return !stands || !mover->links.count || add_links(mover, at, steps);
}
