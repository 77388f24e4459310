/* The commits that set and remove apertures and links. Fill their arguments with form_init first.
 */
#ifndef COMMIT_FIXTURES_H
#define COMMIT_FIXTURES_H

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

extern const commit_kind set_aperture_kind, remove_aperture_kind, set_link_kind, remove_link_kind;

/* Finds a record other than a token by name, or refuses the commit and suggests another. */
cm_status find_named(struct edit *edit, record_kind kind, const char *name, const void **record);

#endif
