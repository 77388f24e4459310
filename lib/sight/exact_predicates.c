#include "sight/exact_predicates.h"
#include "base/fast_paths.h"
#include "map/layer.h"
#include "sight/exact_arithmetic.h"

#include <float.h>
#include <math.h>

/* The true value is within `error` of `value`. An overflow leaves an error that is infinite or not
 * a number, which passes no test of certainty. */
typedef struct bounded_value {
    double value, error;
} bounded_value;

/* For each side's triangle, the axis and sign of the way out to that side, and of the way along it
 * from its first corner to its second. */
static const struct triangle_axes {
    int out_axis, out, along_axis, along;
} axes_by_side[4] = {{AXIS_Z, -1, AXIS_X, 1},
                     {AXIS_X, 1, AXIS_Z, 1},
                     {AXIS_Z, 1, AXIS_X, -1},
                     {AXIS_X, -1, AXIS_Z, -1}};

plane face_plane(const float face[4], int side, int32_t x, int32_t z)
{
    if (face_is_level(face))
        return simple_plane(PLANE_Y, face[0]);
    return (plane){.kind = PLANE_FACE, .side = side, .face = face, .x = x, .z = z};
}

static double middle_of(const plane *plane, int axis)
{
    return (axis == AXIS_X ? plane->x : plane->z) + 0.5;
}

/* With corners a, b on the triangle's side and c, d across from it, its height is
 * (a+b+c+d) / 4 + (a+b-c-d) / 2 * out + (b-a) * along. No term meets more than 8 roundings of
 * 2^-53, and heights are not negative, so their sum bounds each coefficient. */
static bounded_value estimate_face(const plane *plane, const double point[3])
{
    struct triangle_axes way = axes_by_side[plane->side];
    double a = plane->face[plane->side], b = plane->face[(plane->side + 1) & 3];
    double c = plane->face[(plane->side + 2) & 3], d = plane->face[(plane->side + 3) & 3];
    double out = way.out * (point[way.out_axis] - middle_of(plane, way.out_axis));
    double along = way.along * (point[way.along_axis] - middle_of(plane, way.along_axis));
    double sum = (a + b) + (c + d);
    double height = sum / 4 + ((a + b) - (c + d)) / 2 * out + (b - a) * along;
    double size = fabs(point[AXIS_Y]) + sum * (1 + fabs(out) + fabs(along));
    return (bounded_value){point[AXIS_Y] - height, 0x1p-49 * size};
}

static void exact_face(bigfloat *value, const plane *plane, const double point[3])
{
    struct triangle_axes way = axes_by_side[plane->side];
    bigfloat rise, run;
    bigfloat_set(value, point[AXIS_Y]);
    bigfloat_set(&rise, 0);
    for (int i = 0; i < 4; i++) {
        double corner = plane->face[(plane->side + i) & 3];
        bigfloat_add_double(value, -corner / 4);
        bigfloat_add_double(&rise, i < 2 ? corner / 2 : -corner / 2);
    }
    bigfloat_set_difference(&run, point[way.out_axis], middle_of(plane, way.out_axis));
    bigfloat_multiply(&rise, &rise, &run);
    bigfloat_add(value, value, -way.out, &rise);
    bigfloat_set_difference(&rise, plane->face[(plane->side + 1) & 3], plane->face[plane->side]);
    bigfloat_set_difference(&run, point[way.along_axis], middle_of(plane, way.along_axis));
    bigfloat_multiply(&rise, &rise, &run);
    bigfloat_add(value, value, -way.along, &rise);
}

/* The error is what the rounding really lost (Knuth's two-sum), so it is 0 for an exact sum. */
static bounded_value estimate_sum(double a, double b)
{
    double sum = a + b, part = sum - a;
    return (bounded_value){sum, fabs((a - (sum - part)) + (b - part))};
}

static bool is_multiple(double value, double unit)
{
    return (double)(int64_t)(value / unit) == value / unit;
}

/* Nothing is lost if each term is a multiple of 2^-9, and small enough. */
static bounded_value estimate_upright(const plane *plane, const double point[3])
{
    double x = plane->x * point[AXIS_X], z = plane->z * point[AXIS_Z];
    double size = fabs(x) + fabs(z) + fabs(plane->offset);
    bool exact = FAST_PATH(FAST_EARLY_OUTS) && size < 0x1p43 &&
                 is_multiple(point[AXIS_X], 0x1p-9) && is_multiple(point[AXIS_Z], 0x1p-9);
    return (bounded_value){x + z - plane->offset, exact ? 0 : 0x1p-50 * size};
}

static void exact_upright(bigfloat *value, const plane *plane, const double point[3])
{
    bigfloat factor, term;
    bigfloat_set(value, -plane->offset);
    for (int axis = AXIS_X; axis <= AXIS_Z; axis += 2) {
        bigfloat_set(&factor, axis == AXIS_X ? plane->x : plane->z);
        bigfloat_set(&term, point[axis]);
        bigfloat_multiply(&term, &term, &factor);
        bigfloat_add(value, value, 1, &term);
    }
}

static inline bounded_value estimate_at(const plane *plane, const double point[3])
{
    if (plane->kind <= PLANE_Z)
        return estimate_sum(point[plane->kind], -plane->offset);
    if (plane->kind >= PLANE_FACE)
        return plane->kind == PLANE_FACE ? estimate_face(plane, point)
                                         : estimate_upright(plane, point);
    double z = plane->kind == PLANE_SUM ? point[AXIS_Z] : -point[AXIS_Z];
    bounded_value both = estimate_sum(point[AXIS_X], z),
                  all = estimate_sum(both.value, -plane->offset);
    return (bounded_value){all.value, 2 * (both.error + all.error)};
}

static void exact_at(bigfloat *value, const plane *plane, const double point[3])
{
    if (plane->kind == PLANE_FACE) {
        exact_face(value, plane, point);
    } else if (plane->kind <= PLANE_Z) {
        bigfloat_set_difference(value, point[plane->kind], plane->offset);
    } else if (plane->kind == PLANE_UPRIGHT) {
        exact_upright(value, plane, point);
    } else {
        bigfloat_set_difference(value, point[AXIS_X], plane->offset);
        bigfloat_add_double(value, plane->kind == PLANE_SUM ? point[AXIS_Z] : -point[AXIS_Z]);
    }
}

/* Whether estimate_face lost nothing, as is usual with eyes over the middles of columns. Each of
 * its terms is then a multiple of 2^-33, and under 2^19. */
static bool is_exact(const plane *plane, const double point[3], bounded_value guess)
{
    bool exact = FAST_PATH(FAST_EARLY_OUTS) && plane->kind == PLANE_FACE && guess.error < 0x1p-30 &&
                 is_multiple(point[AXIS_Y], 0x1p-33) && is_multiple(point[AXIS_X], 0x1p-9) &&
                 is_multiple(point[AXIS_Z], 0x1p-9);
    for (int i = 0; exact && i < 4; i++)
        exact = is_multiple(plane->face[i], 0x1p-23);
    return exact;
}

static int sign_at(const plane *plane, const double point[3], bounded_value guess)
{
    if (fabs(guess.value) > guess.error || guess.error == 0 || is_exact(plane, point, guess))
        return ORDER(guess.value, 0);
    bigfloat value;
    exact_at(&value, plane, point);
    return value.sign;
}

int plane_sign(plane plane, const double point[3])
{
    return sign_at(&plane, point, estimate_at(&plane, point));
}

double plane_value(const plane *plane, const double point[3])
{
    bounded_value guess = estimate_at(plane, point);
    if (fabs(guess.value) >= 0x1p36 * guess.error || is_exact(plane, point, guess))
        return guess.value;
    bigfloat value;
    exact_at(&value, plane, point);
    return value.sign * fmax(fabs(bigfloat_value(&value)), DBL_TRUE_MIN);
}

static void exact_change(bigfloat *change, const plane *plane, const segment *segment)
{
    bigfloat start;
    exact_at(&start, plane, segment->ends[0]);
    exact_at(change, plane, segment->ends[1]);
    bigfloat_add(change, change, -1, &start);
}

int plane_trend(plane plane, const segment *segment)
{
    bounded_value from = estimate_at(&plane, segment->ends[0]),
                  to = estimate_at(&plane, segment->ends[1]);
    double error = 2 * (from.error + to.error);
    if (error == 0 || fabs(to.value - from.value) > error)
        return ORDER(to.value, from.value);
    bigfloat change;
    exact_change(&change, &plane, segment);
    return change.sign;
}

/* Along a level step, the value of a face's plane falls as the face rises. */
int slope_order(const plane *a, const plane *b, int32_t x, int32_t z)
{
    segment step = {{{0, 0, 0}, {x, 0, z}}};
    bigfloat first, second;
    exact_change(&first, a, &step);
    exact_change(&second, b, &step);
    bigfloat_add(&second, &second, -1, &first);
    return second.sign;
}

/* ---- Intersections ---- */

static bool planes_equal(const plane *a, const plane *b)
{
    return a->kind == b->kind && a->offset == b->offset && a->face == b->face &&
           a->side == b->side && a->x == b->x && a->z == b->z;
}

/* The two parts into which a plane cuts the segment are in the ratio of these sizes. */
static void exact_parts(bigfloat parts[2], const segment *segment, const plane *plane)
{
    for (int end = 0; end < 2; end++) {
        if (plane->kind == PLANE_END)
            bigfloat_set(&parts[end], plane->offset - end);
        else
            exact_at(&parts[end], plane, segment->ends[end]);
    }
}

/* The same, if each is exactly a float, so that doubles hold their products. */
static bool short_parts(double parts[2], const segment *segment, const plane *plane)
{
    for (int end = 0; end < 2; end++) {
        bounded_value guess = plane->kind == PLANE_END ? (bounded_value){plane->offset - end, 0}
                                                       : estimate_at(plane, segment->ends[end]);
        parts[end] = fabs(guess.value);
        if (guess.error != 0 || parts[end] > 0x1p100 || (float)parts[end] != parts[end])
            return false;
    }
    return true;
}

static int exact_order(const segment *segment, const plane *a, const plane *b)
{
    double p[2], q[2];
    if (planes_equal(a, b))
        return 0;
    if (FAST_PATH(FAST_EARLY_OUTS) && short_parts(p, segment, a) && short_parts(q, segment, b))
        return ORDER(p[0] * q[1], q[0] * p[1]);
    bigfloat f[2], g[2];
    exact_parts(f, segment, a);
    exact_parts(g, segment, b);
    return bigfloat_compare_products(&f[0], &g[1], &g[0], &f[1]);
}

int intersection_order(const segment *segment, const intersection *a, const intersection *b)
{
    if (fabs(a->t - b->t) > a->error + b->error)
        return a->t < b->t ? -1 : 1;
    return exact_order(segment, &a->plane, &b->plane);
}

/* Errors of at most e in the parts p and q move p / (p + q) by at most e / (p + q). */
static intersection intersect(plane plane, bounded_value from, bounded_value to)
{
    double whole = fabs(from.value) + fabs(to.value);
    if (!(whole > 0x1p-900 && whole < 0x1p900))
        return (intersection){0, INFINITY, plane};
    return (intersection){fabs(from.value) / whole, 2 * (from.error + to.error) / whole + 0x1p-50,
                          plane};
}

bool exact_span_clip(exact_span *span, const segment *segment, plane plane, int sign)
{
    bounded_value from = estimate_at(&plane, segment->ends[0]),
                  to = estimate_at(&plane, segment->ends[1]);
    bool starts_in = sign * sign_at(&plane, segment->ends[0], from) >= 0;
    bool ends_in = sign * sign_at(&plane, segment->ends[1], to) >= 0;
    if (starts_in == ends_in)
        return starts_in;
    intersection cut = intersect(plane, from, to);
    intersection *moved = ends_in ? &span->first : &span->last;
    if (intersection_order(segment, &cut, moved) != (ends_in ? 1 : -1))
        return true;
    *moved = cut;
    return intersection_order(segment, &span->first, &span->last) <= 0;
}

void intersection_point(const segment *segment, const intersection *intersection, double point[3])
{
    bigfloat parts[2], whole, from, to;
    exact_parts(parts, segment, &intersection->plane);
    bigfloat_add(&whole, &parts[1], -1, &parts[0]);
    for (int axis = 0; axis < 3; axis++) {
        bigfloat_set(&from, segment->ends[0][axis]);
        bigfloat_set(&to, segment->ends[1][axis]);
        bigfloat_multiply(&from, &from, &parts[1]);
        bigfloat_multiply(&to, &to, &parts[0]);
        bigfloat_add(&from, &from, -1, &to);
        point[axis] = bigfloat_ratio(&from, &whole) + 0.0;
    }
}
