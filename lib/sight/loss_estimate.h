/* A floating-point filter for attenuation.h, which takes a run of columns with one medium at once.
 *
 * The columns' parts of a ray meet at the very same doubles, so they add up exactly to the run. The
 * two sums differ only in that each term is rounded four times and then truncated. That is bounded,
 * and for all but about one ray in a thousand, every sum within the bound rounds to the same twelve
 * places. */
#ifndef SIGHT_LOSS_ESTIMATE_H
#define SIGHT_LOSS_ESTIMATE_H

#include "sight/attenuation.h"

enum {
    END_TERMS = 20 /* what the columns at the ends of a run may add to its share of terms */
};

typedef struct loss_estimate {
    double from, to;    /* the heights of the ray's ends */
    double half_length; /* metres */
    double term_rate;   /* how many terms a medium adds to the true sum, along half of the ray */
    int64_t loss;
    double terms; /* a bound on those of both sums; INFINITY if the sums may differ otherwise */
} loss_estimate;

/* `pieces` is 1 if all media are level, or else 4, for the triangles of a column. */
static inline loss_estimate estimate_start(const cm_map *map, cm_point from, cm_point to,
                                           int pieces)
{
    double columns = fabs(to.x - from.x) + fabs(to.z - from.z);
    return (loss_estimate){.from = from.y,
                           .to = to.y,
                           .half_length = points_apart(map, from, to) / 2,
                           .term_rate = columns * pieces / 2};
}

/* Keeps the part of a ray where a coordinate, which has those values at the ends, is from `least`
 * to `most`. False if the ray runs along either. */
static inline bool clip_between(ray_span *span, double from, double to, double least, double most)
{
    double low = MIN(from, to), high = MAX(from, to);
    if (low > least && high < most)
        return true;
    if (high < least || low > most) {
        span->last = -1;
        return true;
    }
    double enter = -1, leave = 1;
    bool rising = from < to;
    double before = rising ? least : most, after = rising ? most : least;
    if (rising ? low < least : high > most)
        enter = ROOT_BETWEEN(from - before, to - before);
    if (rising ? high > most : low < least)
        leave = ROOT_BETWEEN(from - after, to - after);
    *span = (ray_span){MAX(span->first, enter), MIN(span->last, leave)};
    return from != to;
}

/* Adds a medium that is in every column along a part of the ray. Gives the part that is in it. */
ALWAYS_INLINE ray_span estimate_add(loss_estimate *estimate, const medium *medium, ray_span span)
{
    if (!clip_between(&span, estimate->from, estimate->to, medium->bottom, medium->top))
        estimate->terms = INFINITY;
    if (span.first < span.last) {
        estimate->loss =
            add_losses(estimate->loss,
                       loss_over(estimate->half_length, medium->opacity, span.first, span.last));
        estimate->terms += (span.last - span.first) * estimate->term_rate + END_TERMS;
    }
    return span;
}

/* False if the true sum might give another visibility. */
static inline bool estimate_is_sure(const loss_estimate *estimate)
{
    /* Eight roundings of 2^-53 at most, and less than 1 for each truncation. */
    double error = (double)estimate->loss * 0x1.01p-50 + estimate->terms;
    int64_t part = (ALL_SIGHT - estimate->loss + TRILLIONTH / 2) % TRILLIONTH;
    return fabs((double)part - (TRILLIONTH - 1) / 2.0) + error < (TRILLIONTH - 1) / 2.0;
}

/* Whether nothing more can change the visibility from 0. */
static inline bool estimate_is_dark(const loss_estimate *estimate)
{
    return estimate->loss == ALL_SIGHT && estimate_is_sure(estimate);
}

#endif
