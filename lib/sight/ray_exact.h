/* The exact and general answer to whether a ray gets through, by cells and portals.
 *
 * Free space is cut into convex cells: one triangle of a column, between two layers and between two
 * boxes. A curve beside the ray can stay in a cell for as long as the ray touches that cell. It can
 * go on to the next only through a portal that has area; a joint or a pinch has none. The search
 * starts in the cells that touch the ray's start and floods through portals, soonest cell first.
 * The ray passes if some cell that is reached touches its end. Every place along the ray is where
 * it crosses a plane, and exact_predicates.h orders those without error. */
#ifndef SIGHT_RAY_EXACT_H
#define SIGHT_RAY_EXACT_H

#include "sight/ray.h"

typedef enum exact_result {
    RAY_PASSES,
    RAY_STOPPED,
    RAY_NO_MEMORY
} exact_result;

/* The part of the exact ray between planes across its longest axis, just outside a span. False if
 * there is none. */
bool exact_span_round(const prepared_ray *ray, ray_span span, exact_span *part);
/* Traces one span of a ray among the layers and boxes that have `effect`. Unless `point` is NULL,
 * it is set to where the ray is stopped. */
exact_result trace_exactly(const prepared_ray *ray, ray_span span, unsigned effect,
                           double point[3]);

#endif
