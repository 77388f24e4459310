/* The commits that set, remove and pillage improvements. */
#ifndef COMMIT_IMPROVEMENT_COMMITS_H
#define COMMIT_IMPROVEMENT_COMMITS_H

#include "commit/commit.h"

/* One column, or a region of them. */
typedef struct improvement_site {
    place at;
    cm_region region;
} improvement_site;

/* What a spec supplies. */
typedef struct improvement_traits {
    int32_t hp;
    bool severable;
    cm_names flags;
    uint64_t given; /* TRAIT_ bits, for the members that count */
} improvement_traits;

enum {
    TRAIT_HP = 1,
    TRAIT_SEVERABLE = 2,
    TRAIT_FLAGS = 4
};

typedef struct set_improvement_arguments {
    improvement_site site;
    word id;
    improvement_traits traits;
    bool pillaged;
} set_improvement_arguments;

#endif
