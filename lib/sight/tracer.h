/* The tracer, and the single ray of which all sight is made. occluder.h says what stops a ray.
 * Three phases find out, each taking only what the last left unsure:
 *     ray_broad_phase.h    a walk over a quantised grid, which settles most rays
 *     ray_narrow_phase.h   the true faces, in doubles, with a margin wider than any rounding
 *     ray_exact.h          exact arithmetic, where the ray grazes something; or ray_sectors.h,
 *                          if that may be a piece
 * On the way, media_runs.h or else the narrow phase adds up what smoke and water take.
 * The first two are fast paths, as are ray_packet.h for looks and fov_sweep.h for fields. */
#ifndef SIGHT_TRACER_H
#define SIGHT_TRACER_H

#include "sight/fov_sweep.h"
#include "sight/hitboxes.h"

enum {
    ARC_SEGMENTS = 24 /* of the path that stands for an arc */
};

struct cm_tracer {
    occluder_cache cache;
    const cm_map *map;
    /* The last answers, which the caller borrows. */
    cm_look look;
    cm_subject viewer, target; /* of that look or shot */
    VEC(cm_glimpse) glimpses;
    cm_shot shot;
    cm_point path[ARC_SEGMENTS + 1];
    VEC(cm_pass) passes;
    cm_area_contents area;
    VEC(cm_unit_in_area) area_units;
    VEC(cm_surface_in_area) area_surfaces;
    /* For flights. */
    contact_list contacts;
    hitbox_cache hitboxes;
    /* For fields of view. */
    obstacle_list obstacles;
    height_bounds heights;
    fov_sweep sweep;
};

typedef struct trace_result {
    double visibility;
    bool covered; /* it meets a solid (glass too), a closed door or a unit that meets rays */
} trace_result;

/* For a few questions: it has no grid, so costs the same on any map. */
cm_status tracer_new_brief(const cm_map *map, cm_tracer **tracer, cm_error *error);

/* `cover` is GIVES_COVER, or 0 if `covered` is not wanted. False when memory runs out. */
bool tracer_trace(cm_tracer *tracer, const ray_query *ray, unsigned cover, trace_result *trace);
/* Names the first obstacle that stops a ray, dims it or is cover; `what` is NULL if there is none.
 * False when memory runs out. */
bool tracer_first_obstacle(cm_tracer *tracer, const ray_query *query, cm_obstacle *obstacle);
/* Where a ray first meets cover, if it is `met`. False when memory runs out. */
bool tracer_find_cover(cm_tracer *tracer, const ray_query *query, bool *met, cm_point *point);

#endif
