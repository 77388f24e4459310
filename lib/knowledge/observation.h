/* One bringing up to date, and what its stages share. */
#ifndef KNOWLEDGE_OBSERVATION_H
#define KNOWLEDGE_OBSERVATION_H

#include "knowledge/learn.h"
#include "map/team.h"

/* Each includes the one before. */
typedef enum disturbance_kind {
    SHOWS_MORE,  /* there is something new to see, or new light to see it by */
    ALTERS_RAYS, /* what lies beyond may be seen differently */
    RESHAPES     /* the facts of the terrain differ */
} disturbance_kind;

typedef struct disturbance {
    disturbance_kind kind;
    cm_region region;
    double top; /* no ray or sample above this is affected, but beyond the region */
} disturbance;

typedef struct token_change {
    const char *label;
    const token *before; /* or NULL */
    size_t order;
} token_change;

/* A token, or the place where one was last seen, that a team must look for again. */
typedef struct recheck {
    const char *label;
    int32_t team; /* its number, or ALL_TEAMS */
} recheck;

enum {
    ALL_TEAMS = -1
};

typedef struct listed_watcher {
    const token *unit;
    cm_region reach;
    int32_t team; /* its number */
} listed_watcher;

typedef VEC(listed_watcher) roster;

typedef struct observation {
    edit *edit;
    size_t first_change; /* of the edit's that are to be observed */
    optics *optics;
    const char *only_team;  /* or NULL */
    bool is_afresh;         /* anything may have changed */
    bool is_unrecorded;     /* and not by commits, so a token may not be where it was last seen */
    int32_t first_new_team; /* those from this number on knew nothing before */
    bool alters_rays;       /* some disturbance does */
    bool alters_secrets;    /* a secret door has come, gone or changed */
    cm_map *earlier_world;  /* as it was before those changes; made if it is needed */
    VEC(disturbance) disturbances;
    VEC(token_change) tokens; /* by label */
    const roster *roster;
    VEC(recheck) rechecks;
    memory_drafts drafts;
} observation;

/* ---- In knowledge/disturbances.c ---- */

/* Lists the disturbances and the tokens. */
cm_status list_disturbances(observation *job);
/* NULL if that token has not changed. */
const token_change *change_of(const observation *job, const char *label);

/* ---- In knowledge/restate.c ---- */

/* Points every team's marks at the terrain as it now is. What has gone from that is copied, and a
 * copy that has come true again becomes a mark. */
cm_status restate_memories(observation *job);

/* ---- In knowledge/detect.c ---- */

/* These two add to the rechecks: all that is in a region; and what a watcher, which may have come
 * or gone, may now see better or worse. */
cm_status recheck_region(observation *job, cm_region region, int32_t team);
cm_status recheck_for_watcher(observation *job, const token *before, const token *after);
/* Decides each recheck, stores it and reports it. */
cm_status detect_tokens(observation *job);

#endif
