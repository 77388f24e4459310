#include "sight/attenuation.h"
#include "base/vec.h"
#include "sight/ray_contacts.h"

/* A ray may run between 2 or 4 columns, and along a face. It is then shifted by next to nothing
 * into each column, up and down, and loses sight at the rate of the clearest. Each has a bit. */
enum {
    SHIFT_UP = 1,
    SHIFT_DOWN = 2,
    SHIFTS = 8
};

/* Where the ray is in one occluder. */
typedef struct medium_span {
    double first, last, opacity;
    unsigned shifts;
} medium_span;

typedef struct column_loss {
    const segment *line;
    double half_length; /* metres */
    int columns;
    bool uneven;  /* the shifts may differ */
    int64_t loss; /* if they do not */
    double first;
    bool listing, failed;
    VEC(medium_span) spans; /* only if `listing` */
} column_loss;

/* Keeps the part where a function with these values at the two ends is not negative. */
static bool clip_span(medium_span *span, double from, double to)
{
    if (from < 0 && to < 0)
        return false;
    if (from < 0 || to < 0) {
        double root = ROOT_BETWEEN(from, to);
        span->first = from < 0 ? MAX(span->first, root) : span->first;
        span->last = to < 0 ? MIN(span->last, root) : span->last;
    }
    return span->first < span->last;
}

/* Keeps what is above a plane for a sign of 1, or below it for -1. */
static bool clip_to_plane(medium_span *span, const segment *line, plane plane, int sign)
{
    double from = plane_value(&plane, line->ends[0]), to = plane_value(&plane, line->ends[1]);
    if (from == 0 && to == 0)
        span->shifts &= sign > 0 ? SHIFT_UP : SHIFT_DOWN;
    return clip_span(span, sign * from, sign * to);
}

/* Two triangles that share the ray, as it runs along a diagonal, each count half. */
static bool clip_to_triangle(medium_span *span, const segment *line, int32_t x, int32_t z, int side)
{
    for (int turn = -1; turn <= 1; turn += 2) {
        double values[2];
        for (int end = 0; end < 2; end++) {
            double east = line->ends[end][AXIS_X] - (x + 0.5),
                   south = line->ends[end][AXIS_Z] - (z + 0.5);
            values[end] = side_dx(side) * east + side_dz(side) * south +
                          turn * (side_dx(side) ? south : east);
        }
        if (values[0] == 0 && values[1] == 0)
            span->opacity /= 2;
        if (!clip_span(span, values[0], values[1]))
            return false;
    }
    return true;
}

static void add_span(column_loss *sum, medium_span span, plane bottom, plane top)
{
    if (!clip_to_plane(&span, sum->line, bottom, 1) || !clip_to_plane(&span, sum->line, top, -1))
        return;
    sum->uneven |= span.shifts != (SHIFT_UP | SHIFT_DOWN);
    span.shifts <<= 2 * sum->columns;
    if (sum->listing) {
        sum->failed |= !vec_push(&sum->spans, span);
        return;
    }
    sum->loss =
        add_losses(sum->loss, loss_over(sum->half_length, span.opacity, span.first, span.last));
    sum->first = MIN(sum->first, span.first);
}

static void add_occluder(column_loss *sum, const occluder *occluder, medium_span span, int32_t x,
                         int32_t z)
{
    span.opacity = occluder->opacity;
    if (occluder->level) {
        medium level = level_medium(occluder);
        add_span(sum, span, simple_plane(PLANE_Y, level.bottom), simple_plane(PLANE_Y, level.top));
        return;
    }
    for (int side = 0; side < 4; side++) {
        medium_span part = span;
        if (clip_to_triangle(&part, sum->line, x, z, side))
            add_span(sum, part, face_plane(occluder->bottom, side, x, z),
                     face_plane(occluder->top, side, x, z));
    }
}

static void add_column(column_loss *sum, const prepared_ray *ray, int32_t x, int32_t z,
                       unsigned effects)
{
    const double *from = sum->line->ends[0], *to = sum->line->ends[1];
    medium_span span = {-1, 1, 0, SHIFT_UP | SHIFT_DOWN};
    occluder_span column;
    if (!clip_span(&span, from[AXIS_X] - x, to[AXIS_X] - x) ||
        !clip_span(&span, x + 1 - from[AXIS_X], x + 1 - to[AXIS_X]) ||
        !clip_span(&span, from[AXIS_Z] - z, to[AXIS_Z] - z) ||
        !clip_span(&span, z + 1 - from[AXIS_Z], z + 1 - to[AXIS_Z]))
        return;
    if (!occluders_at(ray->cache, x, z, &column)) {
        sum->failed = true;
        return;
    }
    for (const occluder *occluder = column.first; occluder < column.end; occluder++)
        if (effects_on(ray, occluder) & effects)
            add_occluder(sum, occluder, span, x, z);
}

static void add_columns(column_loss *sum, const prepared_ray *ray, cm_region columns,
                        unsigned effects)
{
    sum->columns = 0;
    for (int32_t z = columns.z; z < columns.z + columns.height; z++)
        for (int32_t x = columns.x; x < columns.x + columns.width; x++, sum->columns++)
            add_column(sum, ray, x, z, effects);
}

/* The loss of the clearest shift, over a part within which no span begins or ends. */
static int64_t least_loss(const column_loss *sum, double first, double last)
{
    int64_t losses[SHIFTS] = {0}, least = -1;
    unsigned blocked = 0;
    for (size_t i = 0; i < sum->spans.count; i++) {
        const medium_span *span = &sum->spans.items[i];
        if (span->first > first || span->last < last)
            continue;
        blocked |= isinf(span->opacity) ? span->shifts : 0;
        for (int shift = 0; shift < SHIFTS && !isinf(span->opacity); shift++)
            if (span->shifts >> shift & 1)
                losses[shift] = add_losses(losses[shift],
                                           loss_over(sum->half_length, span->opacity, first, last));
    }
    if (blocked + 1 == 1U << 2 * sum->columns) /* a crease, open only at a slant */
        blocked = 0;
    for (int shift = 0; shift < 2 * sum->columns; shift++)
        if (!(blocked >> shift & 1) && (least < 0 || losses[shift] < least))
            least = losses[shift];
    return least;
}

static double next_cut(const column_loss *sum, double after)
{
    double next = INFINITY;
    for (size_t i = 0; i < sum->spans.count; i++) {
        const medium_span *span = &sum->spans.items[i];
        double cut = span->first > after ? span->first : span->last;
        next = cut > after ? MIN(next, cut) : next;
    }
    return next;
}

static void take_clearest_shift(column_loss *sum, const prepared_ray *ray, cm_region columns)
{
    sum->listing = true;
    sum->loss = 0;
    sum->first = 1;
    add_columns(sum, ray, columns, DIMS_RAY | STOPS_RAY);
    double first = next_cut(sum, -2), last;
    while ((last = next_cut(sum, first)) <= 1) {
        int64_t loss = least_loss(sum, first, last);
        sum->first = loss ? MIN(sum->first, first) : sum->first;
        sum->loss = add_losses(sum->loss, loss);
        first = last;
    }
    cm_free(sum->spans.items);
}

/* Widens a column to the pair that the ray runs between, if it does. */
static void widen(const segment *line, int axis, int32_t *first, int32_t *count)
{
    double at = line->ends[0][axis];
    if (at == line->ends[1][axis] && (at == *first || at == *first + 1)) {
        *first = (int32_t)at - 1;
        *count = 2;
    }
}

bool attenuation_add(attenuation *attenuation, const prepared_ray *ray, int32_t x, int32_t z)
{
    const segment *line = &ray->exact;
    cm_region columns = {x, z, 1, 1};
    widen(line, AXIS_X, &columns.x, &columns.width);
    widen(line, AXIS_Z, &columns.z, &columns.height);
    if (attenuation->visited && attenuation->x == columns.x && attenuation->z == columns.z)
        return true;
    attenuation->visited = true;
    attenuation->x = columns.x;
    attenuation->z = columns.z;
    double length = points_apart(ray->cache->map, ray->query->from, ray->query->to);
    column_loss sum = {.line = line, .half_length = length / 2, .first = 1};
    add_columns(&sum, ray, columns, DIMS_RAY);
    if (sum.uneven || sum.columns > 1)
        take_clearest_shift(&sum, ray, columns);
    for (int axis = 0; axis < 3 && !attenuation->loss; axis++)
        attenuation->entry[axis] =
            line->ends[0][axis] + (sum.first + 1) / 2 * (line->ends[1][axis] - line->ends[0][axis]);
    attenuation->loss = add_losses(attenuation->loss, sum.loss);
    return !sum.failed;
}

static double way_to(const segment *line, const double point[3])
{
    const double *from = line->ends[0];
    return fabs(point[0] - from[0]) + fabs(point[1] - from[1]) + fabs(point[2] - from[2]);
}

void attenuation_add_piece(attenuation *attenuation, const prepared_ray *ray,
                           const piece_occluder *piece)
{
    const segment *line = &ray->exact;
    exact_span whole = whole_segment();
    ray_contact contact;
    if (!ray_touches_piece(line, &whole, piece, &contact))
        return;
    plane face = contact.bounds[FIRST_UPRIGHT].plane;
    if (plane_sign(face, line->ends[0]) * plane_sign(face, line->ends[1]) >= 0)
        return;
    unsigned edges = bounds_through(&contact, &contact.span.first);
    int quarters = (edges >> FIRST_PIECE_END ? 1 : 2) *
                   (edges & (1 << CONTACT_BOTTOM | 1 << CONTACT_TOP) ? 1 : 2);
    double entry[3];
    intersection_point(line, &contact.span.first, entry);
    if (!attenuation->loss || way_to(line, entry) < way_to(line, attenuation->entry))
        memcpy(attenuation->entry, entry, sizeof entry);
    attenuation->loss = add_losses(attenuation->loss, loss_in_piece(piece, quarters));
}

int64_t loss_in_occluder(const segment *line, double half_length, const occluder *occluder,
                         cm_column column, double first, double last)
{
    column_loss sum = {.line = line, .half_length = half_length};
    add_occluder(&sum, occluder, (medium_span){first, last, 0, SHIFT_UP | SHIFT_DOWN}, column.x,
                 column.z);
    return sum.uneven ? -1 : sum.loss;
}
