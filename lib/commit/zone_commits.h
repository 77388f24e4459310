/* The commits that set and remove zones. Fill their arguments with form_init first. */
#ifndef COMMIT_ZONE_COMMITS_H
#define COMMIT_ZONE_COMMITS_H

#include "commit/lookup.h"

/* What is NAN, INT_UNSET or NULL follows from the type. */
typedef struct set_zone_arguments {
    const char *name, *type;
    LIST_OF(cm_vertex) polygon;
    cm_region region;  /* in place of a polygon */
    point_or_place at; /* in place of either, with a radius */
    double radius;     /* round `at`, or the middle of the region */
    double bottom, top;
    double cost, opacity;
    int cover; /* a cm_cover, or INT_UNSET */
    bool hazard, no_stop;
    int64_t until;
    word material; /* makes it solid */
    int32_t hp;
    bool replace;
    cm_names teams;
} set_zone_arguments;

/* Removes one of the map's zones, and the layers of a solid one. */
cm_status remove_zone(struct edit *edit, const cm_zone *zone);

#endif
