/* Whether curves as near as you like to a ray avoid everything: the exact and general answer. */
#ifndef SIGHT_RAY_EXACT_H
#define SIGHT_RAY_EXACT_H

#include "sight/ray.h"

typedef enum result {
    RAY_PASSES,
    RAY_STOPPED,
    RAY_NO_MEMORY
} exact_result;

/* Judges one stretch of a course among the things that have `effect`. Unless `place` is NULL, it
 * is given the point where the ray is stopped. */
exact_result trace_exactly(const prepared_ray *ray, ray_span span, unsigned effect,
                           double place[3]);

#endif
