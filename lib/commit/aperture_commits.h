/* The commit that declares an aperture, or works its door. Fill arguments with form_init first. */
#ifndef COMMIT_APERTURE_COMMITS_H
#define COMMIT_APERTURE_COMMITS_H

#include "commit/commit.h"
#include "commit/polyline.h"

enum {
    GIVES_CLOSED = 1,
    GIVES_LOCKED = 2,
    GIVES_SECRET = 4
};

/* What is NAN or INT_UNSET is worked out or, without a region or a line, kept. */
typedef struct set_aperture_arguments {
    const char *name;
    cm_region region; /* all zero if it has a line, or to change the aperture of this name */
    polyline line;    /* of two points, or none */
    double y, width, height;
    struct door_state {
        bool closed, locked, secret;
        uint64_t given; /* which of those count */
    } door;
    int32_t hp;
    bool carve;
} set_aperture_arguments;

#endif
