/* The exact answer to whether a ray gets through, where it touches a piece. A piece may cut a cell
 * of ray_exact.h at any angle, so this looks only at the space next to the ray.
 *
 * It goes from event to event: the points at which the ray starts or stops touching something.
 * Round such a point, all that is upright divides the plan into sectors, and the faces through it
 * divide each sector into gaps. Two gaps in sectors side by side are joined if some slope along
 * the line between them is above every floor and below every ceiling. The gaps that the ray arrives
 * in are flooded through those joins. It goes on in those that it then leaves by. */
#ifndef SIGHT_RAY_SECTORS_H
#define SIGHT_RAY_SECTORS_H

#include "sight/ray_exact.h"

/* As trace_exactly, among pieces too. */
exact_result trace_by_sectors(const prepared_ray *ray, ray_span span, unsigned effect,
                              double point[3]);

#endif
