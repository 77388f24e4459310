#include "world/area.h"
#include "base/vectors.h"

static int32_t clamped_column(double at)
{
    return (int32_t)floor(fmin(fmax(at, -1), CM_MAX_SIDE));
}

/* The columns that are within some metres of a point, along each axis. */
static cm_region columns_round(const area *area, cm_point at, double metres)
{
    double reach = (metres + 2 * SLACK) / area->cell;
    int32_t west = clamped_column(at.x - reach), north = clamped_column(at.z - reach);
    return (cm_region){west, north, clamped_column(at.x + reach) + 1 - west,
                       clamped_column(at.z + reach) + 1 - north};
}

area sphere_around(const cm_map *map, cm_point at, double radius)
{
    double cell = map->rules->cell;
    area made = {CM_AREA_SPHERE, {at.x * cell, at.y, at.z * cell}, radius, .cell = cell};
    made.bounds = region_overlap(columns_round(&made, at, radius), map_region(map));
    return made;
}

area area_toward(const cm_map *map, const cm_area *given, cm_point from, cm_point to)
{
    area made = sphere_around(map, from, given->length);
    cm_point way = moved(to, from, -1);
    made.shape = given->shape;
    made.axis = unit_vector((cm_point){way.x * made.cell, way.y, way.z * made.cell});
    if (given->shape == CM_AREA_CONE) {
        made.cosine = sine(90 - given->degrees / 2);
        return made;
    }
    made.half_width = given->width / 2;
    cm_point end = moved(from, made.axis, given->length / made.cell);
    made.bounds = region_overlap(region_union(columns_round(&made, from, made.half_width),
                                              columns_round(&made, end, made.half_width)),
                                 map_region(map));
    return made;
}

double area_distance(const area *area, body_box box)
{
    double cell = area->cell;
    cm_region region = box.region;
    return distance_to_box(
        area->centre, (vector){region.x * cell, box.low, region.z * cell},
        (vector){(region.x + region.width) * cell, box.high, (region.z + region.height) * cell});
}

/* ---- Cones and lines ---- */

/* An upright segment, from the apex. */
typedef struct upright {
    double east, south;
    double low, high;
} upright;

static upright upright_at(const area *area, cm_vertex at, double low, double high)
{
    return (upright){at.x * area->cell - area->centre.x, at.z * area->cell - area->centre.z,
                     low - area->centre.y, high - area->centre.y};
}

static bool holds_point(const area *area, cm_point point)
{
    double along = dot(point, area->axis), square = dot(point, point);
    if (area->shape == CM_AREA_CONE)
        return sqrt(square) <= area->length + SLACK && along >= sqrt(square) * area->cosine - SLACK;
    return along >= -SLACK && along <= area->length + SLACK &&
           square - along * along <= (area->half_width + SLACK) * (area->half_width + SLACK);
}

/* Finds a height of an upright that is in the shape, if any is: it is the one nearest to the axis,
 * by angle or by distance, or else at a limit of the length. */
static bool holds_upright(const area *area, upright at, double *y)
{
    double along = at.east * area->axis.x + at.south * area->axis.z, up = area->axis.y;
    double plan = at.east * at.east + at.south * at.south, nearest, limits[2];
    if (area->shape == CM_AREA_CONE) {
        nearest = up * plan / along;
        limits[1] = sqrt(fmax(area->length * area->length - plan, 0));
        limits[0] = -limits[1];
    } else {
        nearest = along * up / (1 - up * up);
        limits[0] = -along / up;
        limits[1] = (area->length - along) / up;
    }
    const double tried[] = {nearest, limits[0], limits[1]};
    for (size_t i = 0; i < COUNT_OF(tried); i++) {
        *y = fmin(fmax(tried[i], at.low), at.high); /* one that is not a number gives `low` */
        if (holds_point(area, (cm_point){at.east, *y, at.south}))
            return true;
    }
    return false;
}

static double plan_square(const area *area)
{
    return area->axis.x * area->axis.x + area->axis.z * area->axis.z;
}

/* For a square that is `half` a column to each side of an upright. Moves that to where it is held.
 */
static bool holds_square(const area *area, upright *at, double half, double *y)
{
    if (holds_upright(area, *at, y))
        return true;
    double square = plan_square(area);
    double times = square > 0 ? (at->east * area->axis.x + at->south * area->axis.z) / square : 0;
    upright foot = {times * area->axis.x, times * area->axis.z, at->low, at->high};
    double off = MAX(fabs(foot.east - at->east), fabs(foot.south - at->south));
    *at = foot;
    return off < half * area->cell - SLACK && holds_upright(area, foot, y);
}

bool area_is_near(const area *area, int32_t x, int32_t z)
{
    upright at = upright_at(area, (cm_vertex){x + 0.5, z + 0.5}, 0, 0);
    return area->shape != CM_AREA_LINE ||
           fabs(at.east * area->axis.z - at.south * area->axis.x) <=
               (area->half_width + 2 * area->cell) * sqrt(plan_square(area));
}

/* ---- What it holds ---- */

bool area_holds_box(const area *area, body_box box, double half)
{
    if (area->shape == CM_AREA_SPHERE)
        return area_distance(area, box) <= area->length + SLACK;
    cm_region region = region_overlap(box.region, area->bounds);
    double y;
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            upright at = upright_at(area, (cm_vertex){x + 0.5, z + 0.5}, box.low, box.high);
            if (holds_square(area, &at, MIN(half, 0.5), &y))
                return true;
        }
    /* The axis may run between two of its columns. */
    upright at = upright_at(area, region_middle(box.region), box.low, box.high);
    return half > 0.5 && holds_square(area, &at, half, &y);
}

bool area_holds_layer(const area *area, const cm_layer *layer, int32_t x, int32_t z)
{
    if (area->shape == CM_AREA_SPHERE)
        return layer_is_within(area->centre, area->length + SLACK, layer, x, z, area->cell);
    return area_holds_box(
        area, (body_box){{x, z, 1, 1}, face_centre(layer->bottom), face_centre(layer->top)}, 0.5);
}

bool area_holds_sheet(const area *area, const blast_sheet *sheet)
{
    if (area->shape == CM_AREA_SPHERE)
        return distance_to_sheet(area->centre, sheet, area->cell) <= area->length + SLACK;
    upright ends[2] = {upright_at(area, sheet->ends.from, sheet->bottom, sheet->top),
                       upright_at(area, sheet->ends.to, sheet->bottom, sheet->top)};
    double a = ends[0].east * area->axis.z - ends[0].south * area->axis.x;
    double b = ends[1].east * area->axis.z - ends[1].south * area->axis.x, y;
    bool crosses = MIN(a, b) <= SLACK && MAX(a, b) >= -SLACK && fabs(a - b) > SLACK;
    for (int i = 0; i <= crosses; i++) {
        cm_vertex at = point_of_sheet(sheet, i ? a / (a - b) : 0.5);
        if (holds_upright(area, upright_at(area, at, sheet->bottom, sheet->top), &y))
            return true;
    }
    return false;
}

/* By bisection, from a height that is in the shape toward a limit. */
static double last_height_held(const area *area, upright at, double inside, double limit)
{
    if (holds_point(area, (cm_point){at.east, limit, at.south}))
        return limit;
    for (int i = 0; i < 32; i++) {
        double middle = (inside + limit) / 2;
        *(holds_point(area, (cm_point){at.east, middle, at.south}) ? &inside : &limit) = middle;
    }
    return round(inside * 1024) / 1024;
}

bool area_heights(const area *area, int32_t x, int32_t z, double heights[2])
{
    upright at = upright_at(area, (cm_vertex){x + 0.5, z + 0.5}, heights[0], heights[1]);
    double y;
    if (area->shape == CM_AREA_SPHERE)
        return true;
    if (!holds_square(area, &at, 0.5, &y))
        return false;
    heights[0] = area->centre.y + last_height_held(area, at, y, at.low);
    heights[1] = area->centre.y + last_height_held(area, at, y, at.high);
    return true;
}
