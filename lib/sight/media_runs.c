#include "sight/media_runs.h"

typedef struct face_gap {
    double low, high;
} face_gap;

/* Bounds on how far the ray is above a face, in metres, with a level to spare. The face is taken
 * for a plane, and how far it twists from that for an error. */
static inline face_gap heights_above(const float face[4], const cm_point ends[2], double level)
{
    double down = (double)face[CM_SE] - face[CM_NW], across = (double)face[CM_NE] - face[CM_SW];
    double even = (double)face[CM_NW] + face[CM_SE], odd = (double)face[CM_NE] + face[CM_SW];
    double error = fabs(even - odd) / 4 + level, above[2];
    for (int i = 0; i < 2; i++)
        above[i] = ends[i].y - (even + odd) / 4 - (down + across) / 2 * ends[i].x -
                   (down - across) / 2 * ends[i].z;
    return (face_gap){MIN(above[0], above[1]) - error, MAX(above[0], above[1]) + error};
}

static void add_sloped(media_runs *runs, const occluder *occluder, cm_column column, ray_span over)
{
    loss_estimate *estimate = &runs->estimate;
    cm_point from = *runs->from, to = *runs->to, ends[2];
    for (int i = 0; i < 2; i++) {
        double t = ((i ? over.last : over.first) + 1) / 2;
        ends[i] = (cm_point){from.x - (column.x + 0.5) + t * (to.x - from.x),
                             from.y + t * (to.y - from.y),
                             from.z - (column.z + 0.5) + t * (to.z - from.z)};
    }
    double level = 1 / runs->cache->grid.scale;
    face_gap top = heights_above(occluder->top, ends, level),
             bottom = heights_above(occluder->bottom, ends, level);
    if (top.low > 0 || bottom.high < 0)
        return;
    if (top.high < 0 && bottom.low > 0) {
        estimate_add(estimate, &(medium){-INFINITY, INFINITY, occluder->opacity}, over);
        return;
    }
    segment line = {{{from.x, from.y, from.z}, {to.x, to.y, to.z}}};
    struct occluder crossed = *occluder;
    if (bottom.low > 0) /* a level one is sooner passed */
        face_fill(crossed.bottom, -1);
    int64_t loss =
        loss_in_occluder(&line, estimate->half_length, &crossed, column, over.first, over.last);
    if (loss < 0)
        estimate->terms = INFINITY;
    else
        estimate->loss = add_losses(estimate->loss, loss);
}

static void add_occluders(media_runs *runs, cm_column column, ray_span over)
{
    occluder_span found = {0};
    if (!occluders_at(runs->cache, column.x, column.z, &found))
        runs->estimate.terms = INFINITY;
    for (const occluder *occluder = found.first; occluder != found.end; occluder++) {
        if (!(occluder->effects & DIMS_RAY))
            continue;
        medium level = level_medium(occluder);
        if (occluder->level)
            estimate_add(&runs->estimate, &level, over);
        else
            add_sloped(runs, occluder, column, over);
    }
}

/* The part of the ray within a row of columns, given where its ends are across that. */
static inline ray_span span_across(double from, double to, int32_t row)
{
    double way = copysign(1, to - from), middle = (row + 0.5) * way;
    double near = middle - 0.5, far = middle + 0.5;
    from *= way, to *= way;
    return (ray_span){ROOT_BETWEEN(from - near, to - near), ROOT_BETWEEN(from - far, to - far)};
}

/* The part of the ray over a column, to the bit as attenuation.c has it. */
static inline ray_span span_over(const media_runs *runs, cm_column column)
{
    ray_span x = span_across(runs->from->x, runs->to->x, column.x);
    ray_span z = span_across(runs->from->z, runs->to->z, column.z);
    double first = MAX(x.first, z.first), last = MIN(x.last, z.last);
    return (ray_span){MAX(first, -1), MIN(last, 1)};
}

void media_runs_enter(media_runs *runs, int32_t row, int32_t across, uint32_t list)
{
    int32_t both[2] = {row, across};
    cm_column column = {both[runs->southward], both[!runs->southward]};
    ray_span over = span_over(runs, column);
    if (!(over.first < over.last))
        return;
    cut_run(runs, over.first, list);
    if (list == UNLISTED_MEDIA)
        add_occluders(runs, column, over);
}
