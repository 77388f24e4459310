#include "sight/ray_narrow_phase.h"
#include "sight/piece_probe.h"

/* The ray over one column: all that may be over it, and what surely is. */
typedef struct column_visit {
    int32_t x, z;
    ray_span outer, inner;
} column_visit;

typedef struct real_range {
    double low, high;
} real_range;

static inline real_range range_of(double a, double b)
{
    return (real_range){MIN(a, b), MAX(a, b)};
}

static inline real_range heights_over(const prepared_ray *ray, ray_span span)
{
    real_range y = range_of(ray_at(ray, AXIS_Y, span.first), ray_at(ray, AXIS_Y, span.last));
    return (real_range){y.low - RAY_EPSILON, y.high + RAY_EPSILON};
}

static inline column_visit visit_of(const narrow_result *found, int32_t x, int32_t z)
{
    const double *start = found->ray->start, *inverse = found->inverse;
    double east = (x + 0.5 - start[AXIS_X]) * inverse[AXIS_X], across = fabs(inverse[AXIS_X]);
    double south = (z + 0.5 - start[AXIS_Z]) * inverse[AXIS_Z], down = fabs(inverse[AXIS_Z]);
    ray_span over[2];
    for (int i = 0; i < 2; i++) {
        double half = i ? 0.5 - RAY_EPSILON : 0.5 + RAY_EPSILON;
        double first = MAX(east - half * across, south - half * down);
        double last = MIN(east + half * across, south + half * down);
        over[i] = (ray_span){MAX(first, 0), MIN(last, 1)};
    }
    return (column_visit){x, z, over[0], over[1]};
}

/* ---- Sloped faces ---- */

/* The ends of a span, and where it crosses the diagonals, at which alone a face bends. Gives how
 * many those are. */
static int find_bends(const prepared_ray *ray, const column_visit *visit, ray_span over,
                      double times[4])
{
    int count = 2;
    double east = ray->start[AXIS_X] - (visit->x + 0.5),
           south = ray->start[AXIS_Z] - (visit->z + 0.5);
    times[0] = over.first;
    times[1] = over.last;
    for (int i = 0; i < 2; i++) {
        double turn = i ? 1 : -1;
        double t = -(east + turn * south) / (ray->delta[AXIS_X] + turn * ray->delta[AXIS_Z]);
        if (t > over.first && t < over.last) /* false if it is not a number */
            times[count++] = t;
    }
    return count;
}

static double height_above(const prepared_ray *ray, const column_visit *visit, double t,
                           const float face[4])
{
    return ray_at(ray, AXIS_Y, t) - face_height(face, ray_at(ray, AXIS_X, t) - (visit->x + 0.5),
                                                ray_at(ray, AXIS_Z, t) - (visit->z + 0.5));
}

/* The least and the greatest height of the ray above a face. */
static real_range clearance(const prepared_ray *ray, const column_visit *visit, ray_span over,
                            const float face[4])
{
    double times[4];
    real_range found = {INFINITY, -INFINITY};
    for (int i = find_bends(ray, visit, over, times); i-- > 0;) {
        double above = height_above(ray, visit, times[i], face);
        found = (real_range){MIN(found.low, above), MAX(found.high, above)};
    }
    return found;
}

/* An error in plan moves a face by no more than its slope allows, which along each axis is at most
 * its range of heights. face_height itself rounds a few times, by at most 2^-36 each. */
static double slope_epsilon(const occluder *occluder)
{
    return RAY_EPSILON * (1 + 4 * ((double)occluder->high - occluder->low));
}

/* A layer has thickness all over the inside of its column, so a ray that is somewhere under its top
 * and somewhere over its bottom is somewhere inside it. */
static bool pierces(const prepared_ray *ray, const column_visit *visit, const occluder *occluder)
{
    if (visit->inner.first > visit->inner.last)
        return false;
    real_range y = heights_over(ray, visit->inner);
    bool sloped = !occluder->level;
    return (y.low + 2 * RAY_EPSILON < occluder->core_high ||
            (sloped &&
             clearance(ray, visit, visit->inner, occluder->top).low < -slope_epsilon(occluder))) &&
           (y.high - 2 * RAY_EPSILON > occluder->core_low ||
            (sloped &&
             clearance(ray, visit, visit->inner, occluder->bottom).high > slope_epsilon(occluder)));
}

static bool misses_slopes(const prepared_ray *ray, const column_visit *visit,
                          const occluder *occluder)
{
    return !occluder->level &&
           (clearance(ray, visit, visit->outer, occluder->top).low > slope_epsilon(occluder) ||
            clearance(ray, visit, visit->outer, occluder->bottom).high < -slope_epsilon(occluder));
}

/* ---- Grazing ---- */

static void add_graze(narrow_result *found, ray_span span)
{
    while (found->graze_count && (found->graze_count == MAX_GRAZES ||
                                  found->grazes[found->graze_count - 1].last >= span.first)) {
        ray_span last = found->grazes[--found->graze_count];
        span = (ray_span){MIN(span.first, last.first), MAX(span.last, last.last)};
    }
    found->grazes[found->graze_count++] = span;
}

/* If the ray, between its ends, meets a column at exactly one corner, gives the column that it
 * touches on its other side. Coarse coordinates make the test exact. */
static bool across_corner(const prepared_ray *ray, const column_visit *visit, int32_t *x,
                          int32_t *z)
{
    cm_point from = ray->query->from, to = ray->query->to;
    if (!has_coarse_plan(&from, &to))
        return false;
    double dx = to.x - from.x, dz = to.z - from.z;
    for (int east = 0; east < 2; east++) {
        int south = dx * dz > 0 ? !east : east;
        double a = visit->x + east - from.x, b = visit->z + south - from.z;
        if (a * dz == b * dx && a * (dx - a) > 0 && b * (dz - b) > 0) {
            *x = visit->x + 2 * east - 1;
            *z = visit->z + 2 * south - 1;
            return true;
        }
    }
    return false;
}

/* Where the ray touches a corner, the column across from it decides: if that is open the ray goes
 * by, and if both are filled they pinch it. Gives the effects that are still unsure. */
static unsigned resolve_corner(narrow_result *found, const column_visit *visit,
                               const occluder *touched, unsigned effects)
{
    int32_t x, z;
    occluder_span other;
    if (!across_corner(found->ray, visit, &x, &z) || !occluders_at(found->ray->cache, x, z, &other))
        return effects;
    real_range y = heights_over(found->ray, visit->outer);
    bool filled = y.low > touched->core_low && y.high < touched->core_high;
    unsigned near = 0;
    for (const occluder *occluder = other.first; occluder < other.end; occluder++) {
        if (y.low > occluder->high || y.high < occluder->low)
            continue;
        unsigned shared = effects_on(found->ray, occluder) & effects;
        near |= shared;
        if (filled && !found->locating && y.low > occluder->core_low &&
            y.high < occluder->core_high)
            found->sought &= ~settled_by(shared);
    }
    return near & found->sought;
}

/* For rays aimed at the ground: whether it stays over an occluder's top but for an end that lies on
 * it, or just above. Coarse coordinates make it certain which ends and bends are in the column. */
static bool ends_on_top(const prepared_ray *ray, const column_visit *visit,
                        const occluder *occluder)
{
    if (is_box(occluder) || !ray->whole || !has_coarse_plan(&ray->query->from, &ray->query->to))
        return false;
    double times[4];
    for (int i = find_bends(ray, visit, visit->outer, times); i-- > 0;) {
        if (height_above(ray, visit, times[i], occluder->top) > slope_epsilon(occluder))
            continue;
        if (times[i] != 0 && times[i] != 1)
            return false;
        const double *end = ray->exact.ends[times[i] == 1];
        double east = end[AXIS_X] - (visit->x + 0.5), south = end[AXIS_Z] - (visit->z + 0.5);
        int side = fabs(east) > fabs(south) ? (east > 0 ? CM_EAST : CM_WEST)
                                            : (south > 0 ? CM_SOUTH : CM_NORTH);
        if (plane_sign(face_plane(occluder->top, side, visit->x, visit->z), end) < 0)
            return false;
    }
    return true;
}

/* A ray that only rests on occluders can be lifted clear of them all, and likewise lowered. */
static void graze(narrow_result *found, const column_visit *visit, const occluder *occluder,
                  unsigned effects)
{
    double y = found->ray->query->from.y;
    bool level = y == found->ray->query->to.y;
    if (visit->inner.first > visit->inner.last)
        effects = resolve_corner(found, visit, occluder, effects);
    if (!effects)
        return;
    found->from_above |= level && y <= occluder->low ? 0 : effects;
    found->from_below |=
        (level && y >= occluder->high) || ends_on_top(found->ray, visit, occluder) ? 0 : effects;
    add_graze(found, visit->outer);
}

/* ---- Columns ---- */

static void test_occluder(narrow_result *found, const column_visit *visit, const occluder *occluder,
                          unsigned effects)
{
    const prepared_ray *ray = found->ray;
    if (pierces(ray, visit, occluder)) {
        found->sought &= ~settled_by(effects);
        if (found->locating)
            add_graze(found, visit->outer);
    } else if (!misses_slopes(ray, visit, occluder)) {
        graze(found, visit, occluder, effects);
    }
}

/* `y` holds the ray's heights over its column. A piece that is pierced does not locate the hit,
 * which may be just beyond a joint. */
static void test_piece(narrow_result *found, const column_visit *visit, real_range y,
                       const piece_occluder *piece)
{
    const prepared_ray *ray = found->ray;
    unsigned effects = piece->effects & found->sought;
    if (!effects || y.low > piece->high || y.high < piece->low)
        return;
    piece_probe probe = probe_of(ray->start, ray->delta);
    piece_outcome outcome =
        FAST_PATH(FAST_RAY_NARROW_PHASE) ? probe_piece(&probe, piece) : PIECE_GRAZED;
    bool settled = outcome == PIECE_PIERCED && !found->locating;
    if (outcome == PIECE_MISSED)
        return;
    if (effects & DIMS_RAY && settled)
        found->attenuation.loss = add_losses(found->attenuation.loss, loss_in_piece(piece, 4));
    else if (effects & DIMS_RAY)
        attenuation_add_piece(&found->attenuation, ray, piece);
    effects &= ~(unsigned)DIMS_RAY;
    if (settled) {
        found->sought &= ~settled_by(effects);
    } else if (effects) {
        found->among_pieces = true;
        found->from_above |= effects;
        found->from_below |= effects;
        add_graze(found, visit->outer);
    }
}

static void test_column(narrow_result *found, int32_t x, int32_t z)
{
    const prepared_ray *ray = found->ray;
    const cached_chunk *cached = cached_chunk_at(ray->cache, x, z);
    found->failed |= !cached;
    column_visit visit = visit_of(found, x, z);
    if (!cached || visit.outer.first > visit.outer.last)
        return;
    occluder_span column = cached_column(cached, x, z);
    real_range y = heights_over(ray, visit.outer);
    /* First, since a layer that is pierced ends the search, and a piece may be nearer. */
    for (const piece_occluder *piece = cached_pieces(cached, x, z); piece;
         piece = piece_after(piece))
        test_piece(found, &visit, y, piece);
    unsigned near = 0, sought = found->sought;
    for (const occluder *occluder = column.first; occluder != column.end; occluder++) {
        if (y.low > occluder->high || y.high < occluder->low)
            continue;
        unsigned effects = effects_on(ray, occluder) & sought;
        near |= effects;
        if (FAST_PATH(FAST_RAY_NARROW_PHASE) && effects & ~(unsigned)DIMS_RAY)
            test_occluder(found, &visit, occluder, effects & ~(unsigned)DIMS_RAY);
    }
    if (near & found->sought & DIMS_RAY)
        found->failed |= !attenuation_add(&found->attenuation, ray, x, z);
}

/* ---- The walk ---- */

static int32_t column_of(double coordinate)
{
    return (int32_t)(coordinate + GRID_BORDER) - GRID_BORDER;
}

static bool is_high_above(const narrow_result *found, int32_t x, int32_t z, double y)
{
    const occluder_grid *grid = &found->ray->cache->grid;
    ptrdiff_t cell = z * grid->row + x;
    double depth = MAX(SKY_LEVEL - y * grid->scale, 0);
    return grid->air && depth < (found->sought & DIMS_RAY ? grid->air[cell]
                                                          : air_of(grid->media[cell]) & ~MAY_DIM);
}

/* Goes along the longer axis of the plan, a row of columns at a time. */
static void walk_rows(narrow_result *found, row_range rows)
{
    const prepared_ray *ray = found->ray;
    bool eastward = fabs(ray->delta[AXIS_X]) >= fabs(ray->delta[AXIS_Z]);
    int along = eastward ? AXIS_X : AXIS_Z, across = eastward ? AXIS_Z : AXIS_X;
    int32_t way = ray->delta[along] < 0 ? -1 : 1, turn = ray->delta[across] < 0 ? -1 : 1;
    real_range span = range_of(ray->start[along], ray_at(ray, along, 1));
    int32_t first = MAX(column_of(span.low - RAY_EPSILON), rows.first);
    int32_t last = MIN(column_of(span.high + RAY_EPSILON), rows.last);
    double half = (0.5 + RAY_EPSILON) * fabs(found->inverse[along]);
    for (int32_t row = way > 0 ? first : last; row >= first && row <= last; row += way) {
        double middle = (row + 0.5 - ray->start[along]) * found->inverse[along];
        ray_span over = {MAX(middle - half, 0), MIN(middle + half, 1)};
        if (over.first > over.last)
            continue;
        double lowest = heights_over(ray, over).low;
        int32_t at = column_of(ray_at(ray, across, over.first) - turn * RAY_EPSILON);
        int32_t beyond = column_of(ray_at(ray, across, over.last) + turn * RAY_EPSILON) + turn;
        for (; at != beyond; at += turn) {
            int32_t x = eastward ? row : at, z = eastward ? at : row;
            if (!is_high_above(found, x, z, lowest))
                test_column(found, x, z);
        }
        if (!found->sought || found->failed)
            return;
    }
}

void narrow_phase(narrow_result *found, const prepared_ray *ray, row_range rows, unsigned sought,
                  bool locating)
{
    found->ray = ray;
    found->sought = sought;
    found->locating = locating;
    found->failed = false;
    /* The two exact searches may round a point differently, so one map locates by one of them. */
    found->among_pieces = locating && map_has_pieces(ray->cache->map);
    found->attenuation = (attenuation){0};
    found->graze_count = 0;
    found->from_above = found->from_below = 0;
    if (!FAST_PATH(FAST_RAY_NARROW_PHASE)) { /* all of the ray goes to the exact search */
        found->from_above = found->from_below = sought;
        add_graze(found, (ray_span){0, 1});
    }
    /* A ray that hardly moves along an axis is taken to move a little. */
    for (int axis = 0; axis < 3; axis += 2) {
        double delta = ray->delta[axis];
        found->inverse[axis] = 1 / (fabs(delta) < 0x1p-40 ? 0x1p-40 : delta);
    }
    walk_rows(found, rows);
    found->touches = found->from_above & found->from_below;
}
