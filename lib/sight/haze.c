#include "sight/haze.h"
#include "map/zone.h"
#include "sight/loss_estimate.h"

enum {
    FIELD_PARTS = 16 /* a zone under one such part of the field meets too few rays to be haze */
};

static bool covers_all(const cm_zone *zone, cm_region region)
{
    uint64_t covered = 0;
    for (zone_runs run = zone_runs_start(zone, region); zone_runs_next(&run);)
        covered += (uint64_t)(run.end - run.x);
    return covered == region_area(region);
}

void haze_take(haze *haze, obstacle_list *obstacles, cm_region region)
{
    haze->count = 0;
    for (size_t i = obstacles->count;
         FAST_PATH(FAST_HAZE_BANKS) && i-- > 0 && haze->count < MAX_HAZE_BANKS;) {
        obstacle *found = &obstacles->items[i];
        cm_region part = region_overlap(found->box.region, region);
        if (found->kind != OBSTACLE_ZONE || FIELD_PARTS * region_area(part) < region_area(region) ||
            !covers_all(found->source, part))
            continue;
        haze->banks[haze->count++] =
            (haze_bank){{found->box.low, found->box.high, found->opacity},
                        region_area(part) < region_area(region) ? part : (cm_region){0}};
        *found = obstacles->items[--obstacles->count];
    }
}

static inline ray_span span_over_bank(const haze_bank *bank, const cm_point *from,
                                      const cm_point *to)
{
    ray_span span = {-1, 1};
    cm_region region = bank->region;
    if (region.width) {
        clip_between(&span, from->x, to->x, region.x, region.x + region.width);
        clip_between(&span, from->z, to->z, region.z, region.z + region.height);
    }
    return span;
}

/* Where a ray meets the lines of the grid across one axis, which is mirrored to make it go forward.
 */
typedef struct line_crossings {
    double from, to, line;
    double next, after; /* two, so that no division is waited for */
} line_crossings;

static inline void cross_line(line_crossings *lines)
{
    lines->line++;
    lines->next = lines->after;
    lines->after = ROOT_BETWEEN(lines->from - lines->line, lines->to - lines->line);
}

static line_crossings crossings_of(double from, double to)
{
    double way = to < from ? -1 : 1;
    line_crossings lines = {from * way, to * way, floor(from * way), -1, -1};
    cross_line(&lines);
    return lines;
}

/* The true sum, as attenuation.c has it, over a part of the ray that is all in one medium. */
static int64_t loss_by_columns(const cm_point *from, const cm_point *to, double half_length,
                               double opacity, ray_span span)
{
    line_crossings east = crossings_of(from->x, to->x), south = crossings_of(from->z, to->z);
    int64_t loss = 0;
    while (span.first < span.last) {
        double cut = MIN(MIN(east.next, south.next), span.last);
        if (cut > span.first) {
            loss = add_losses(loss, loss_over(half_length, opacity, span.first, cut));
            span.first = cut;
        }
        if (east.next < south.next)
            cross_line(&east);
        else
            cross_line(&south);
    }
    return loss;
}

double haze_visibility(const haze *haze, const cm_map *map, const cm_point *from,
                       const cm_point *to)
{
    loss_estimate estimate = estimate_start(map, *from, *to, 1);
    ray_span inside[MAX_HAZE_BANKS];
    for (size_t i = 0; i < haze->count; i++)
        inside[i] = estimate_add(&estimate, &haze->banks[i].medium,
                                 span_over_bank(&haze->banks[i], from, to));
    if (estimate_is_sure(&estimate))
        return visibility_after(estimate.loss);
    if (isinf(estimate.terms))
        return -1;
    int64_t loss = 0;
    for (size_t i = 0; i < haze->count; i++)
        loss = add_losses(loss, loss_by_columns(from, to, estimate.half_length,
                                                haze->banks[i].medium.opacity, inside[i]));
    return visibility_after(loss);
}
