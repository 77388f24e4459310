/* A designer's expectations, as read: colmap-expect(5). */
#ifndef CHECK_EXPECTATION_H
#define CHECK_EXPECTATION_H

#include "base/arena.h"
#include "base/form.h"
#include "base/vec.h"

typedef enum group_kind {
    GROUP_PLACE,
    GROUP_TEAM,
    GROUP_SPAWNS,
    GROUP_TOWNS,
    GROUP_ZONE,
    GROUP_REGION
} group_kind;

/* Some places, as they were named. */
typedef struct group {
    group_kind kind;
    bool some;        /* one member is enough */
    const char *text; /* all of it */
    const char *name; /* of the place, team or zone */
    cm_region region;
} group;

/* A length in metres, a length in inches, or a grade. */
typedef struct limit {
    double value;
    bool inches;
} limit;

typedef struct bounds {
    const char *text; /* NULL if none were given */
    limit low, high;
} bounds;

/* The text of a walker's profile. */
typedef struct profile {
    const char *text; /* NULL if none was given */
    size_t size;
    const char *path; /* NULL if it was written in place */
} profile;

typedef enum route_wish {
    ROUTE_UNSAID,
    ROUTE_WANTED,
    ROUTE_UNWANTED
} route_wish;

typedef struct expectation {
    const char *name;
    LIST_OF(group) from, to;
    route_wish route;
    bounds cost, spread;
    bounds sight; /* of how much is seen, from 0 for BLOCKED */
    bounds cover;
    bool peek;
    profile profile;
    uint32_t line;
} expectation;

struct cm_expectations {
    const char *name; /* of the file */
    VEC(expectation) list;
    VEC(const char *) files; /* of profiles */
    arena arena;
};

static inline bool group_is_area(const group *group)
{
    return group->kind == GROUP_ZONE || group->kind == GROUP_REGION;
}

static inline int sight_rank(cm_sight sight)
{
    return CM_SIGHT_BLOCKED - (int)sight;
}

/* FIELD_CUSTOMs for a group, a route_wish, and the bounds of each kind. */
extern const struct custom_field group_field, route_field, cost_field, spread_field, sight_field,
    cover_field;

#endif
