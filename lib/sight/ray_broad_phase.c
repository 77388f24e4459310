/* Coordinates here are under 2^12 columns and 2^15 levels, so a rounding moves one by at most
 * 2^-38, and a walk of 2^12 steps in fixed point by 2^-20. MARGIN is wider than all that. */
#include "sight/ray_broad_phase.h"

#include <math.h>

#define MARGIN 0x1p-16
#define ONE 0x1p32 /* in fixed point */

enum {
    FRACTION_BITS = 32,
    FIXED_MARGIN = 1 << (FRACTION_BITS - 16),
    LONG_RAY = 40, /* columns */
    PROBES = 8
};

/* The ray, from whichever end comes first along its longer axis. It goes through rows of columns
 * that lie across that axis. Heights are in levels. */
typedef struct grid_ray {
    double along, across, level; /* where it starts */
    double end;                  /* the last `along` */
    double drift, rise;          /* in one row */
    double rows_per_column;
    ptrdiff_t next_row, next_column; /* in the grid */
    const uint16_t *pairs;           /* those that lie across */
} grid_ray;

/* The same in fixed point, at the row that it has reached. */
typedef struct grid_walk {
    const uint16_t *line, *end; /* column 0 of this row and of the one past the last, in `pairs` */
    ptrdiff_t next_row, next_column;
    int64_t place, drift; /* the least `across` that it may touch in this row, and its change */
    int64_t reach;        /* from there to the greatest */
    int64_t depth, sink;  /* of its lowest point in this row, from the sky; likewise */
} grid_walk;

static inline grid_ray grid_ray_of(const occluder_grid *grid, const cm_point *from,
                                   const cm_point *to)
{
    const double ends[2][3] = {{from->x, from->z, from->y}, {to->x, to->z, to->y}};
    const ptrdiff_t steps[2] = {1, grid->row};
    size_t along = fabs(to->x - from->x) < fabs(to->z - from->z), across = along ^ 1;
    size_t back = ends[1][along] < ends[0][along];
    const double *first = ends[back], *last = ends[back ^ 1];
    double length = last[along] - first[along], width = last[across] - first[across];
    return (grid_ray){.along = first[along],
                      .across = first[across],
                      .level = first[2] * grid->scale,
                      .end = last[along],
                      .drift = width / length,
                      .rise = (last[2] - first[2]) * grid->scale / length,
                      .rows_per_column = length / (width + copysign(0x1p-40, width)),
                      .next_row = steps[along],
                      .next_column = steps[across],
                      .pairs = grid->pairs[across]};
}

/* A long ray is often stopped by a hill, which a few points along it are enough to show. */
static bool is_under_ground(const occluder_grid *grid, const grid_ray *ray)
{
    int64_t row = (int64_t)ray->along, rows = (int64_t)(ray->end - ray->along - 1) / PROBES;
    double lead = (double)row + 0.5 - ray->along;
    int64_t place = (int64_t)((ray->across + lead * ray->drift) * ONE);
    int64_t level = (int64_t)((ray->level + lead * ray->rise) * ONE);
    int64_t drift = (int64_t)(ray->drift * ONE) * rows, rise = (int64_t)(ray->rise * ONE) * rows;
    const uint16_t *line = grid->ground + row * ray->next_row;
    unsigned buried = 0;
    for (int i = 0; i < PROBES; i++) {
        line += rows * ray->next_row, place += drift, level += rise;
        buried |=
            (unsigned)(level >> FRACTION_BITS < line[(place >> FRACTION_BITS) * ray->next_column]) &
            ((uint32_t)place + FIXED_MARGIN > 2 * FIXED_MARGIN);
    }
    return buried;
}

/* ---- One column ---- */

/* The levels of the ray's lowest and highest points over a column grown by `margin`, themselves
 * moved apart by that. False if it is not over it. */
static inline bool levels_over(const grid_ray *ray, double row, double column, double margin,
                               int64_t levels[2])
{
    double middle = ray->along + (column + 0.5 - ray->across) * ray->rows_per_column;
    double half = (0.5 + margin) * fabs(ray->rows_per_column);
    double first = MAX(row - margin, ray->along), last = MIN(row + 1 + margin, ray->end);
    first = MAX(middle - half, first);
    last = MIN(middle + half, last);
    if (first > last)
        return false;
    double a = ray->level + (first - ray->along) * ray->rise;
    double b = ray->level + (last - ray->along) * ray->rise;
    levels[0] = (int64_t)(MIN(a, b) - margin);
    levels[1] = (int64_t)(MAX(a, b) + margin);
    return true;
}

/* What the ray may touch in the grown column is unsure, unless it enters it in the shrunk one. */
static inline void test_column(broad_result *found, const grid_ray *ray,
                               const column_profile *profile, double row, double column,
                               unsigned sought)
{
    int64_t levels[2];
    if (!levels_over(ray, row, column, MARGIN, levels))
        return;
    unsigned possible =
        sought & profile_possibly(profile, profile_near(profile, levels[0], levels[1]));
    if (possible && levels_over(ray, row, column, -MARGIN, levels))
        found->met |=
            sought & profile_surely(profile, profile_within(profile, levels[0], levels[1]));
    if (possible & ~found->met) {
        found->rows = (row_range){found->unsure ? found->rows.first : (int32_t)row, (int32_t)row};
        found->unsure |= possible;
    }
}

/* ---- The walk ---- */

static inline grid_walk start_walk(const grid_ray *ray)
{
    int64_t row = (int64_t)(ray->along - MARGIN), last_row = (int64_t)(ray->end + MARGIN);
    int64_t drift = (int64_t)(ray->drift * ONE), sink = (int64_t)(ray->rise * -ONE);
    double lead = ray->along - (double)row;
    return (grid_walk){
        .line = ray->pairs + row * ray->next_row,
        .end = ray->pairs + (last_row + 1) * ray->next_row,
        .next_row = ray->next_row,
        .next_column = ray->next_column,
        .place = (int64_t)((ray->across - lead * ray->drift) * ONE) + MIN(drift, 0) - FIXED_MARGIN,
        .drift = drift,
        .reach = MAX(drift, -drift) + 2 * FIXED_MARGIN,
        .depth = (int64_t)((SKY_LEVEL - ray->level + lead * ray->rise) * ONE) + MAX(sink, 0),
        .sink = sink};
}

static inline bool is_above(const grid_walk *at, int64_t place)
{
    return at->depth >> FRACTION_BITS < at->line[(place >> FRACTION_BITS) * at->next_column];
}

static inline bool advance(grid_walk *at)
{
    at->place += at->drift;
    at->depth += at->sink;
    return (at->line += at->next_row) != at->end;
}

/* Goes on to the next row in which the ray is not high above every column: two at most, or three
 * on the diagonal. False if there is none. */
static inline bool skip_open_air(grid_walk *at)
{
    if (at->reach >> FRACTION_BITS) {
        while (is_above(at, at->place) && is_above(at, at->place + (INT64_C(1) << FRACTION_BITS)))
            if (!advance(at))
                return false;
    } else {
        while (is_above(at, at->place))
            if (!advance(at))
                return false;
    }
    return true;
}

static inline broad_result walk_rows(const occluder_grid *grid, const grid_ray *ray,
                                     unsigned sought)
{
    grid_walk at = start_walk(ray);
    broad_result found = {0};
    while (skip_open_air(&at)) {
        ptrdiff_t line = at.line - ray->pairs;
        /* Over the whole row, with a level to spare. Indoors, most columns need no closer look. */
        int64_t low = SKY_LEVEL - 2 - (at.depth >> FRACTION_BITS);
        int64_t high = SKY_LEVEL + 1 - ((at.depth - MAX(at.sink, -at.sink)) >> FRACTION_BITS);
        low = MAX(low, 0), high = MIN(high, SKY_LEVEL - 1);
        for (int64_t column = at.place >> FRACTION_BITS;
             column <= (at.place + at.reach) >> FRACTION_BITS; column++) {
            const column_profile *profile = &grid->profiles[line + column * at.next_column];
            if (!(sought & profile_possibly(profile, profile_near(profile, low, high))) ||
                at.depth >> FRACTION_BITS < grid->air[line + column * at.next_column])
                continue;
            test_column(&found, ray, profile, (double)line / (double)at.next_row, (double)column,
                        sought);
            if (found.met == sought)
                return (broad_result){.met = sought};
        }
        if (!advance(&at))
            break;
    }
    return (broad_result){found.met, found.unsure & ~found.met, found.rows};
}

/* From 0 up, doubles are in the order of their bits. The negative and the not finite come after. */
static inline uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline bool is_in_grid(const occluder_grid *grid, const cm_point *point)
{
    return bits_of(point->x) < bits_of(grid->limit.x) &&
           bits_of(point->z) < bits_of(grid->limit.z) &&
           bits_of(point->y) - 1 < bits_of(grid->limit.y);
}

broad_result broad_phase(const occluder_grid *grid, const cm_point *from, const cm_point *to,
                         unsigned sought)
{
    if (!is_in_grid(grid, from) || !is_in_grid(grid, to) ||
        fabs(to->x - from->x) + fabs(to->z - from->z) < 0.25)
        return (broad_result){0, sought, ALL_ROWS};
    grid_ray ray = grid_ray_of(grid, from, to);
    if (ray.end - ray.along > LONG_RAY && is_under_ground(grid, &ray))
        return (broad_result){.met = sought};
    return walk_rows(grid, &ray, sought);
}
