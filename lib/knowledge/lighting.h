/* What is lit. Light goes where rays go, from lights, flames and lava, as far as its radius. Those
 * that give a bool give false when memory runs out, unless they say otherwise. */
#ifndef KNOWLEDGE_LIGHTING_H
#define KNOWLEDGE_LIGHTING_H

#include "sight/tracer.h"

#define GLOW_RADIUS 4.0  /* metres, of a flame or a column of lava */
#define GLOW_HEIGHT 0.25 /* metres above its surface, for those and for what an object carries */

typedef struct light_source {
    cm_point at;
    double radius;
    const char *carrier; /* whose body casts no shadow from it; or NULL */
    cm_region reach;     /* holds all that it lights */
} light_source;

/* What bears on one region. It points into the map. Start from {0}. */
typedef struct lighting {
    cm_region region; /* empty it when the map changes */
    VEC(light_source) sources;
    size_t near_count; /* those that are asked come first */
    VEC(const cm_zone *) darkness;
} lighting;

/* The columns of the map within some metres of a region, which may be INFINITY. */
cm_region columns_round(const cm_map *map, cm_region region, double metres);

/* By day it lists no sources. It keeps what it has, if that covers the region. */
bool lighting_gather(lighting *lighting, const cm_map *map, cm_region region);
/* Asks only those that reach a part of that region. */
void lighting_narrow(lighting *lighting, cm_region part);
void lighting_free(lighting *lighting);

/* Whether a zone keeps all light from a point. */
bool is_in_darkness(const lighting *lighting, cm_point point);
/* Whether light comes to a point, from a source that is near enough to the upright from height
 * `foot` to it. `target` labels a unit that is not in the way, or is NULL. */
bool light_comes_to(cm_tracer *tracer, const lighting *lighting, cm_point point, double foot,
                    const char *target, bool *lit);

#endif
