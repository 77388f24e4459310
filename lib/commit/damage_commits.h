/* The commits that wear down and dig out. */
#ifndef COMMIT_DAMAGE_COMMITS_H
#define COMMIT_DAMAGE_COMMITS_H

#include "commit/commit.h"
#include "world/distance.h"

typedef struct point_or_place {
    enum {
        GIVEN_NEITHER,
        GIVEN_POINT,
        GIVEN_PLACE
    } kind;
    vector point; /* x and z in columns */
    place place;  /* stands for the centre of its surface */
} point_or_place;

/* A FIELD_CUSTOM that holds one. */
extern const custom_field point_or_place_field;
extern const commit_kind apply_damage_kind, crater_kind;

#endif
