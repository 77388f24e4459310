/* Small random maps whose faces often touch or line up, and rays that often graze them. */
#ifndef TESTS_CRAGS_H
#define TESTS_CRAGS_H

#include "random.h"

#include <colmap.h>

typedef struct ray_ends {
    cm_point from, to;
} ray_ends;

/* Layers alone: opaque, glassy and translucent, with heights in quarters or in tenths. */
cm_map *crags(dice *d);
/* Adds doors, smoke and large units u0, u1... of teams red and blue, and may change the cell. */
void crags_furnish(dice *d, cm_map *map);
/* Sets units_cover and units_block at random. */
void crags_choose_unit_rules(dice *d, cm_map *map);
/* Does that, and adds many small and large units to any map. */
void crags_crowd(dice *d, cm_map *map);
/* Offers `map` a few panels and doors that often meet, and may take parts of some away. `map` is
 * `model` turned by `way`, as below: the same dice make the same changes, turned. */
void crags_add_panels(dice *d, const cm_map *model, int way, cm_map *map);
ray_ends crags_ray(dice *d, const cm_map *map);

/* Bit 0 of `way` mirrors, and bits 1 and 2 then count quarter turns. Only layers are kept. */
cm_map *turned_map(const cm_map *map, int way);
cm_point turned_point(const cm_map *map, int way, cm_point point);

/* cm_tracer_ray, which must succeed and give the same bits from both ends. */
double seen_both_ways(cm_tracer *tracer, ray_ends ray);
cm_tracer *tracer_for(const cm_map *map);
/* For messages, without loss. The text lasts until the next call. */
const char *ray_text(ray_ends ray);
/* How many seeds to try: `usual`, times the environment's TEST_EFFORT if it is set. */
uint64_t effort(uint64_t usual);
/* The same, but far fewer without the quick phases, when a ray takes a hundred times as long. */
uint64_t ray_effort(uint64_t usual);

#endif
