/* Trying one expectation on a map. CM_INVALID and CM_REFUSED mean that it does not apply to this
 * map, as when a label is missing, and it then fails. */
#ifndef CHECK_EXPECT_GROUPS_H
#define CHECK_EXPECT_GROUPS_H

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

typedef struct trial {
    const cm_map *map;
    cm_map *bare;            /* the same without tokens */
    const cm_walker *walker; /* of all but units */
    cm_tracer *tracer;
    cm_error *error;
    /* The rest last for one expectation. */
    const expectation *expected;
    VEC(member_list) groups; /* those of `from`, then those of `to` */
    VEC(cm_walker *) profiled;
    cm_router *router;
    const cm_walker *routed; /* the router's */
} trial;

/* Fills in the parties. None is empty. */
cm_status resolve_groups(trial *trial);
/* Frees what lasts for one expectation. */
void trial_clear(trial *trial);
/* "gate (3,4:0)", or only the place. */
title member_title(const group_member *member);
bool same_member(const group_member *a, const group_member *b);

typedef struct pair_route {
    const group_member *from, *to; /* `to` is NULL if no part of an area can be reached */
    double cost;                   /* INFINITY if there is none */
    const char *why_not;           /* more about why not, or "" */
} pair_route;

/* The cheapest way to a member of `goal` or, if `to` is NULL, to any of that area. */
cm_status find_pair_route(trial *trial, const group_member *from, const member_list *goal,
                          const group_member *to, pair_route *pair);

#endif
