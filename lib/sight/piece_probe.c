#include "sight/piece_probe.h"

/* Coarse coordinates make the test exact. An end that is off the grid is never rounded onto it. */
static bool passes_over(const piece_probe *ray, double x, double z)
{
    return (x - ray->x) * ray->south == (z - ray->z) * ray->east && is_coarse(x) && is_coarse(z);
}

/* Rays between the centres of columns often pass through the very end of a piece. Two pieces that
 * end there, one on each side, are a joint. */
void note_graze(piece_findings *found, const cm_point *from, const cm_point *to,
                const piece_occluder *piece)
{
    piece_probe ray = probe_between(from, to);
    line_crossing at;
    if (!cross_line_of(&ray, piece, &at))
        return;
    bool last = at.first + at.last > 1;
    double x = piece->x + last * piece->east, z = piece->z + last * piece->south;
    found->near |= piece->effects;
    if (!at.inside || !(at.low > piece->low && at.high < piece->high) ||
        !has_coarse_plan(from, to) || !passes_over(&ray, x, z)) {
        found->unsure |= piece->effects;
        return;
    }
    if (x != found->x || z != found->z)
        found->joint[0] = found->joint[1] = 0;
    bool right = (ray.east * piece->south > ray.south * piece->east) != last;
    found->x = x;
    found->z = z;
    found->edges[right] |= piece->effects;
    found->joint[right] |= piece->effects;
    found->pierced |= found->joint[0] & found->joint[1];
}
