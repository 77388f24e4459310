#include "route/totals.h"

static bool rounds(const mover *mover)
{
    return mover->walker.metric == CM_METRIC_ALTERNATING;
}

double total_of_sum(const mover *mover, double sum)
{
    return rounds(mover) ? summable(whole_tiles(sum, mover->cell) * mover->cell) : sum;
}

/* It falls just short of what whole_tiles takes for one tile more. */
double greatest_sum(const mover *mover, double limit)
{
    return rounds(mover) ? (floor(limit / mover->cell) + 1) * mover->cell - SLACK - 0x1p-32 : limit;
}

/* Adds a step's figure to a sum, and gives what that adds to the total. */
static double add_to_sum(const mover *mover, double *sum, double figure)
{
    double before = total_of_sum(mover, *sum);
    *sum += figure;
    return total_of_sum(mover, *sum) - before;
}

void round_waypoints(const mover *mover, cm_waypoint *waypoints, size_t count)
{
    double cost = 0, distance = 0;
    for (size_t i = 0; rounds(mover) && i < count; i++) {
        waypoints[i].cost = add_to_sum(mover, &cost, waypoints[i].cost);
        waypoints[i].distance = add_to_sum(mover, &distance, waypoints[i].distance);
    }
}
