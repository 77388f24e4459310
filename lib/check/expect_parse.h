/* Reads a file of a designer's expectations: colmap-expect(5). */
#ifndef CHECK_EXPECT_PARSE_H
#define CHECK_EXPECT_PARSE_H

#include "base/arena.h"
#include "base/form.h"
#include "base/length.h"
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
typedef struct group_spec {
    group_kind kind;
    bool some;        /* one member is enough */
    const char *text; /* all of it */
    const char *name; /* of the place, team or zone */
    cm_region region;
} group_spec;

/* A length, or a grade as a bare number. */
typedef typed_length range_limit;

typedef struct expected_range {
    const char *text;      /* NULL if none were given */
    range_limit low, high; /* in either order */
} expected_range;

/* The text of a walker's profile. */
typedef struct profile_text {
    const char *text; /* NULL if none was given */
    size_t size;
    word file;        /* as it was named, unless it was written in place */
    const char *path; /* where that was found; or NULL */
} profile_text;

typedef enum expected_route {
    ROUTE_UNSPECIFIED,
    ROUTE_WANTED,
    ROUTE_UNWANTED
} expected_route;

typedef struct expectation {
    const char *name;
    LIST_OF(group_spec) from, to;
    expected_route route;
    expected_range cost, spread;
    expected_range sight; /* of how much is seen, from 0 for BLOCKED */
    expected_range cover;
    bool peek;
    profile_text profile;
    uint32_t line;
} expectation;

struct cm_expectations {
    const char *name;     /* of the file */
    const cm_files *host; /* while it is being read; NULL for the disk */
    VEC(expectation) list;
    VEC(const char *) files; /* of profiles */
    arena arena;
};

static inline bool group_is_area(const group_spec *group)
{
    return group->kind == GROUP_ZONE || group->kind == GROUP_REGION;
}

static inline int sight_rank(cm_sight sight)
{
    return CM_SIGHT_BLOCKED - (int)sight;
}

#endif
