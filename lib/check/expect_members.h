/* Resolves an expectation's groups, such as team:red or zone:yard, to their members on a map. */
#ifndef CHECK_EXPECT_MEMBERS_H
#define CHECK_EXPECT_MEMBERS_H

#include "check/expect_parse.h"
#include "map/map.h"

typedef struct group_member {
    cm_subject subject; /* with its walker */
    const char *label;  /* or NULL */
} group_member;

/* The members of a group. Those of an area are in order of z, x and layer. */
typedef struct member_list {
    const group_spec *group;
    VEC(group_member) members;
} member_list;

/* Start from the first five members. */
typedef struct group_resolver {
    const expectation *expected;
    const cm_map *map, *bare; /* with its tokens, and without */
    const cm_walker *walker;  /* of all but units */
    cm_error *error;
    VEC(member_list) groups;   /* those of `from`, then those of `to` */
    VEC(cm_walker *) profiled; /* the walkers that it has made for the members */
} group_resolver;

/* Fills in `groups`, of which none is empty. Free it even after a failure. */
cm_status resolve_groups(group_resolver *resolver);
void group_resolver_free(group_resolver *resolver);

#endif
