/* The commits that set and remove apertures and links. Fill arguments with form_init first. */
#ifndef COMMIT_FIXTURE_COMMITS_H
#define COMMIT_FIXTURE_COMMITS_H

#include "commit/commit.h"

/* What is NAN or INT_UNSET is worked out or, without a region, kept. */
typedef struct set_aperture_arguments {
    const char *name;
    cm_region region; /* all zero to change the aperture of this name */
    double y, width, height;
    struct door_state {
        bool closed;
        uint64_t given; /* 1 if `closed` counts */
    } door;
    int32_t hp;
    bool carve;
} set_aperture_arguments;

typedef struct set_link_arguments {
    const char *name, *tag; /* the tag may be NULL */
    place from, to;
    double cost; /* NAN for the distance between its ends */
    bool one_way;
} set_link_arguments;

#endif
