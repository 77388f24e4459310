#include "sight/flight_walk.h"
#include "sight/grid_walk.h"

/* Columns. A walk of 2^16 rows drifts by a quarter of it at most. */
#define WALK_MARGIN 0x1p-14

/* Rows lie across the longer axis of the plan. Places and depths are as in a grid_walk, at the side
 * of the row that the flight comes in by. */
typedef struct row_walk {
    int along;
    int64_t row, way, left; /* the rows that are left count this one */
    int64_t place, drift, reach;
    int64_t depth, sink, curve; /* the sink grows by the curve in each row */
} row_walk;

static bool is_on_plan(const cm_header *header, cm_point point)
{
    return point.x >= 0 && point.x <= header->width && point.z >= 0 && point.z <= header->height;
}

bool flight_over_map(const flight_probe *probe, ray_span *span)
{
    const cm_header *header = &probe->cache->map->header;
    *span = (ray_span){0, 1};
    if (is_on_plan(header, probe->flight->from) && is_on_plan(header, probe->flight->to))
        return true;
    for (int axis = 0; axis < 2; axis++) {
        double middle = (axis ? header->height : header->width) / 2.0;
        ray_span slab = probe_slab(probe, axis, middle, middle + 0.5);
        if (probe->inverse[axis] == 0 && fabs(probe->start[axis] - middle) > middle + 0.5)
            return false;
        *span = (ray_span){MAX(span->first, slab.first), MIN(span->last, slab.last)};
    }
    return span->first <= span->last;
}

static inline int64_t row_of(double coordinate)
{
    return (int64_t)(coordinate + GRID_BORDER) - GRID_BORDER;
}

/* Its heights must fit the fixed point. */
static bool can_skip(const flight_probe *probe)
{
    const occluder_grid *grid = &probe->cache->grid;
    const flight *flight = probe->flight;
    return grid->air && probe->extent >= 0.5 &&
           (fabs(flight->from.y) + fabs(flight->to.y) + flight->bulge) * grid->scale < 0x1p22;
}

ALWAYS_INLINE row_walk start_rows(const flight_probe *probe, ray_span span, bool skips)
{
    const flight *flight = probe->flight;
    int along = fabs(probe->way[0]) < fabs(probe->way[1]), across = !along;
    bool back = probe->way[along] < 0;
    double start = probe->start[along], margin = copysign(WALK_MARGIN, probe->way[along]);
    int64_t row = row_of(start + span.first * probe->way[along] - margin);
    int64_t last = row_of(start + span.last * probe->way[along] + margin), way = back ? -1 : 1;
    double t = ((double)(row + back) - start) * probe->inverse[along],
           step = fabs(probe->inverse[along]);
    double drift = probe->way[across] * step, scale = skips ? probe->cache->grid.scale * ONE : 0;
    double y = flight_height(flight, t);
    return (row_walk){
        along,
        row,
        way,
        (last - row) * way + 1,
        (int64_t)((probe->start[across] + t * probe->way[across] + MIN(drift, 0) - WALK_MARGIN) *
                  ONE),
        (int64_t)(drift * ONE),
        (int64_t)((fabs(drift) + 2 * WALK_MARGIN) * ONE),
        (int64_t)(SKY_LEVEL * ONE - y * scale),
        (int64_t)((y - flight_height(flight, t + step)) * scale),
        (int64_t)(2 * flight->bulge * step * step * scale)};
}

/* The levels from the sky down to its lowest point in the row, which is at one side. */
static inline int64_t levels_down(const row_walk *at)
{
    return (at->depth + MAX(at->sink, 0)) >> FRACTION_BITS;
}

static inline void next_row(row_walk *at)
{
    at->row += at->way, at->left--;
    at->place += at->drift, at->depth += at->sink, at->sink += at->curve;
}

/* Goes on to the next row that may not be all air. False if there is none. */
ALWAYS_INLINE bool skip_air(const uint16_t *pairs, ptrdiff_t rows, ptrdiff_t columns,
                            ptrdiff_t last_pair, row_walk *at)
{
    for (pairs += at->row * rows, rows *= at->way; at->left; next_row(at), pairs += rows) {
        const uint16_t *pair = pairs + (at->place >> FRACTION_BITS) * columns;
        int64_t down = MAX(levels_down(at), 0);
        if (down >= pair[0] || down >= pair[last_pair])
            return true;
    }
    return false;
}

/* Meets a column by its place in a row. True if that ends the walk. */
static inline bool meet_in_row(flight_probe *probe, const row_walk *at, int64_t column)
{
    int32_t x = (int32_t)(at->along ? column : at->row),
            z = (int32_t)(at->along ? at->row : column);
    if (map_contains(probe->cache->map, x, z))
        meet_column(probe, x, z);
    return probe->failed || (probe->stop < INFINITY && !probe->through);
}

/* Indoors, the profiles rule out most of the columns that are not all air. */
ALWAYS_INLINE void walk_grid(flight_probe *probe, row_walk at)
{
    const occluder_grid *grid = &probe->cache->grid;
    ptrdiff_t rows = at.along ? grid->row : 1, columns = at.along ? 1 : grid->row;
    const uint16_t *pairs = grid->pairs[!at.along];
    for (bool ended = false;
         !ended && (at.reach >> FRACTION_BITS ? skip_air(pairs, rows, columns, columns, &at)
                                              : skip_air(pairs, rows, columns, 0, &at));
         next_row(&at)) {
        int64_t low = SKY_LEVEL - 2 - levels_down(&at),
                last = (at.place + at.reach) >> FRACTION_BITS;
        int64_t high =
            SKY_LEVEL + 1 - ((at.depth + MIN(at.sink, 0) - at.curve / 8) >> FRACTION_BITS);
        low = MIN(MAX(low, 0), SKY_LEVEL - 1), high = MIN(MAX(high, 0), SKY_LEVEL - 1);
        for (int64_t column = at.place >> FRACTION_BITS; column <= last; column++) {
            ptrdiff_t cell = at.row * rows + column * columns;
            const column_profile *profile = &grid->profiles[cell];
            if (GIVES_COVER & profile_possibly(profile, profile_near(profile, low, high)) ||
                (grid->piece_places && grid->piece_places[cell]))
                ended = meet_in_row(probe, &at, column);
        }
    }
}

void meet_terrain(flight_probe *probe, ray_span span)
{
    bool skips = can_skip(probe), ended = false;
    row_walk at = start_rows(probe, span, skips);
    if (skips && at.curve) {
        walk_grid(probe, at);
    } else if (skips) {
        at.curve = 0; /* so that the compiler knows */
        walk_grid(probe, at);
    }
    for (; !skips && !ended && at.left; next_row(&at))
        for (int64_t column = at.place >> FRACTION_BITS;
             column <= (at.place + at.reach) >> FRACTION_BITS; column++)
            ended = meet_in_row(probe, &at, column);
}
