#include "world/distance.h"

#include <math.h>

static vector minus(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static double outside(double value, double low, double high)
{
    return value < low ? low - value : value > high ? value - high : 0;
}

double distance_to_box(vector point, vector low, vector high)
{
    vector gap = {outside(point.x, low.x, high.x), outside(point.y, low.y, high.y),
                  outside(point.z, low.z, high.z)};
    return sqrt(dot(gap, gap));
}

/* These two give the square of the distance from the origin. */
static double to_segment(vector a, vector b)
{
    vector along = minus(b, a);
    double length = dot(along, along), reach = -dot(a, along);
    double share = reach <= 0 ? 0 : reach >= length ? 1 : reach / length;
    vector nearest = {a.x + share * along.x, a.y + share * along.y, a.z + share * along.z};
    return dot(nearest, nearest);
}

/* To its plane if the origin is inside all three edges, and otherwise to the nearest edge. */
static double to_triangle(vector a, vector b, vector c)
{
    vector normal = cross(minus(b, a), minus(c, a));
    double area = dot(normal, normal);
    if (area > 0 && dot(cross(a, b), normal) >= 0 && dot(cross(b, c), normal) >= 0 &&
        dot(cross(c, a), normal) >= 0)
        return dot(a, normal) * dot(a, normal) / area;
    return fmin(to_segment(a, b), fmin(to_segment(b, c), to_segment(c, a)));
}

/* The four corners of a face and then its centre, seen from `point`. */
static void face_points(const float face[4], vector point, double cell, vector points[5])
{
    static const double east[] = {0, 1, 1, 0, 0.5}, south[] = {0, 0, 1, 1, 0.5};
    for (int i = 0; i < 5; i++)
        points[i] = minus(
            (vector){east[i] * cell, i < 4 ? face[i] : face_centre(face), south[i] * cell}, point);
}

static bool is_inside(vector point, const cm_layer *layer, double cell)
{
    double east = point.x / cell, south = point.z / cell;
    return east >= 0 && east <= 1 && south >= 0 && south <= 1 &&
           point.y >= cm_face_height(layer->bottom, east, south) &&
           point.y <= cm_face_height(layer->top, east, south);
}

double distance_to_layer(vector point, const cm_layer *layer, int32_t x, int32_t z, double cell)
{
    vector top[5], bottom[5];
    double least = INFINITY;
    point = minus(point, (vector){x * cell, 0, z * cell});
    if (face_is_level(layer->top) && face_is_level(layer->bottom))
        return distance_to_box(point, (vector){0, layer->bottom[0], 0},
                               (vector){cell, layer->top[0], cell});
    if (is_inside(point, layer, cell))
        return 0;
    face_points(layer->top, point, cell, top);
    face_points(layer->bottom, point, cell, bottom);
    for (int a = 0; a < 4; a++) {
        int b = (a + 1) & 3;
        least = fmin(least, to_triangle(top[a], top[b], top[4]));
        least = fmin(least, to_triangle(bottom[a], bottom[b], bottom[4]));
        least = fmin(least, to_triangle(top[a], top[b], bottom[b]));
        least = fmin(least, to_triangle(top[a], bottom[b], bottom[a]));
    }
    return sqrt(least);
}

/* A layer is no nearer than its bounding box, and no farther than any upright edge. Near the
 * radius, where rounding could matter, the exact distance decides. */
bool layer_is_within(vector point, double radius, const cm_layer *layer, int32_t x, int32_t z,
                     double cell)
{
    vector low = {x * cell, face_lowest(layer->bottom), z * cell},
           high = {low.x + cell, face_highest(layer->top), low.z + cell};
    if (FAST_PATH(FAST_EARLY_OUTS) && distance_to_box(point, low, high) > radius + CM_SLACK)
        return false;
    for (int corner = 0; FAST_PATH(FAST_EARLY_OUTS) && corner < 4; corner++) {
        vector foot = {low.x + corner_dx(corner) * cell, layer->bottom[corner],
                       low.z + corner_dz(corner) * cell};
        if (distance_to_box(point, foot, (vector){foot.x, layer->top[corner], foot.z}) <
            radius - CM_SLACK)
            return true;
    }
    return distance_to_layer(point, layer, x, z, cell) <= radius;
}
