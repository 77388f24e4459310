#include "floor_plan.h"

#include <math.h>
#include <stdlib.h>

/* Both ends are included. */
typedef struct plan_span {
    int32_t first, last;
} plan_span;

/* A line seen along its longer axis, u, with u0 <= u1. The other axis is v. */
typedef struct oriented_line {
    floor_plan *plan;
    bool turned; /* u is z */
    double u0, v0, u1, v1;
    int32_t length, breadth; /* of the plan, along u and v */
} oriented_line;

typedef struct plan_block {
    plan_span u, v;
} plan_block;

static oriented_line orient(floor_plan *plan, plan_line line)
{
    cm_vertex a = line.from, b = line.to;
    bool turned = fabs(b.z - a.z) > fabs(b.x - a.x);
    if (turned ? b.z < a.z : b.x < a.x)
        a = line.to, b = line.from;
    return turned ? (oriented_line){plan, true, a.z, a.x, b.z, b.x, plan->height, plan->width}
                  : (oriented_line){plan, false, a.x, a.z, b.x, b.z, plan->width, plan->height};
}

static uint8_t *fill_at(const oriented_line *line, int32_t u, int32_t v)
{
    size_t x = (size_t)(line->turned ? v : u), z = (size_t)(line->turned ? u : v);
    return &line->plan->fills[z * (size_t)line->plan->width + x];
}

/* The far edge belongs to the last column. All that is off the plan is at -1 or `size`. */
static int32_t column_of(double position, int32_t size)
{
    return position == size ? size - 1 : (int32_t)floor(fmin(fmax(position, -1), size));
}

static plan_span clipped(plan_span wanted, int32_t size)
{
    return (plan_span){wanted.first < 0 ? 0 : wanted.first,
                       wanted.last < size ? wanted.last : size - 1};
}

static plan_span columns_between(double a, double b, int32_t size)
{
    return clipped((plan_span){column_of(fmin(a, b), size), column_of(fmax(a, b), size)}, size);
}

static bool is_empty(plan_span columns)
{
    return columns.first > columns.last;
}

static plan_span joined(plan_span a, plan_span b)
{
    if (is_empty(a))
        return b;
    return (plan_span){a.first < b.first ? a.first : b.first, a.last > b.last ? a.last : b.last};
}

static void include(plan_block *bounds, int32_t u, plan_span v)
{
    *bounds = (plan_block){joined(bounds->u, (plan_span){u, u}), joined(bounds->v, v)};
}

/* Beyond its ends, the line is taken to go straight on. */
static double v_at(const oriented_line *line, double u)
{
    if (u == line->u1)
        return line->v1;
    return line->v0 + (u - line->u0) * (line->v1 - line->v0) / fmax(line->u1 - line->u0, 1e-9);
}

static plan_span crossed_at(const oriented_line *line, int32_t u)
{
    return columns_between(v_at(line, fmax(u, line->u0)), v_at(line, fmin(u + 1, line->u1)),
                           line->breadth);
}

static plan_block bounds_of(const oriented_line *line)
{
    plan_block bounds = {{0, -1}, {0, -1}};
    plan_span along = columns_between(line->u0, line->u1, line->length);
    for (int32_t u = along.first; u <= along.last; u++)
        if (!is_empty(crossed_at(line, u)))
            include(&bounds, u, crossed_at(line, u));
    return bounds;
}

static void paint(const oriented_line *line, plan_span along, plan_fill fill)
{
    for (int32_t u = along.first; u <= along.last; u++)
        for (plan_span v = crossed_at(line, u); !is_empty(v); v.first++)
            *fill_at(line, u, v.first) = (uint8_t)fill;
}

bool plan_draw(floor_plan *plan, plan_line line, plan_fill fill)
{
    oriented_line wall = orient(plan, line);
    plan_span along = bounds_of(&wall).u;
    paint(&wall, along, fill);
    return !is_empty(along);
}

/* ---- Doors. A lane is a way straight across one, along v, as wide as the footprint. ---- */

/* The part of a lane that the door's line crosses, and `margin` columns before and after. */
static plan_block threshold(const oriented_line *door, int32_t lane, int32_t footprint,
                            int32_t margin)
{
    plan_span v = columns_between(v_at(door, lane), v_at(door, lane + footprint), door->breadth);
    return (plan_block){clipped((plan_span){lane, lane + footprint - 1}, door->length),
                        clipped((plan_span){v.first - margin, v.last + margin}, door->breadth)};
}

static int64_t count_filled(const oriented_line *door, plan_block area)
{
    int64_t count = 0;
    for (int32_t u = area.u.first; u <= area.u.last; u++)
        for (int32_t v = area.v.first; v <= area.v.last; v++)
            count += *fill_at(door, u, v) != PLAN_FLOOR;
    return count;
}

/* Of the lanes that are within the door or hold its middle: the one that cuts least wall, then
 * has the clearest approach, then is nearest the middle. */
static int32_t best_lane(const oriented_line *door, plan_span along, int32_t footprint)
{
    int32_t middle = (along.first + along.last) / 2, best = 0;
    plan_span lanes = joined((plan_span){along.first + 1, along.last - footprint},
                             (plan_span){middle - footprint + 1, middle});
    lanes = clipped(lanes, door->length - footprint + 1);
    int64_t least = INT64_MAX;
    for (int32_t lane = lanes.first; lane <= lanes.last; lane++) {
        int64_t cut = count_filled(door, threshold(door, lane, footprint, 0));
        int64_t approach = count_filled(door, threshold(door, lane, footprint, footprint));
        int64_t cost =
            cut << 40 | approach << 20 | abs(2 * lane + footprint - 1 - along.first - along.last);
        if (cost < least)
            least = cost, best = lane;
    }
    return best;
}

/* Adds what it clears to `bounds`, and tells whether there was any. */
static bool clear(const oriented_line *door, plan_block area, plan_block *bounds)
{
    bool cleared = false;
    for (int32_t u = area.u.first; u <= area.u.last; u++)
        for (int32_t v = area.v.first; v <= area.v.last; v++)
            if (*fill_at(door, u, v) != PLAN_FLOOR) {
                *fill_at(door, u, v) = PLAN_FLOOR;
                include(bounds, u, (plan_span){v, v});
                cleared = true;
            }
    return cleared;
}

plan_doorway plan_open(floor_plan *plan, plan_line door, int32_t footprint)
{
    oriented_line line = orient(plan, door);
    plan_block bounds = bounds_of(&line);
    if (is_empty(bounds.u))
        return (plan_doorway){0};
    /* Some programs draw the wall on through the door. Its two ends stay, as jambs. */
    paint(&line, (plan_span){bounds.u.first + 1, bounds.u.last - 1}, PLAN_FLOOR);
    int32_t lane = best_lane(&line, bounds.u, footprint);
    bool widened = clear(&line, threshold(&line, lane, footprint, 0), &bounds);
    plan_span x = line.turned ? bounds.v : bounds.u, z = line.turned ? bounds.u : bounds.v;
    return (plan_doorway){{x.first, z.first, x.last - x.first + 1, z.last - z.first + 1}, widened};
}
