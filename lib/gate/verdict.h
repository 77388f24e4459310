/* The gate: judges a move by its request, its allowance, its route and then its cost. */
#ifndef GATE_VERDICT_H
#define GATE_VERDICT_H

#include "base/arena.h"
#include "gate/move_request.h"

typedef struct ruling {
    cm_verdict verdict; /* first, so that cm_verdict_free finds the rest */
    arena arena;
    cm_walker walker;        /* these three last only as long as the request and the map do */
    const char *team;        /* whose hidden units are known; NO_TEAM for nobody's */
    cm_surface start, goal;  /* the goal's layer is -1 if there is no such surface */
    const cm_surface *via;   /* of a valid move, each with its layer */
    bool wants_shortfall;    /* set before `propose`, to have the next three filled in */
    cm_route shortfall;      /* why nothing is proposed; no waypoints if an end is at fault */
    const char *what, *name; /* all that bars the way there, if one thing does */
} ruling;

/* Judges without searching, so it costs what the route touches. Free the arena even on failure. */
cm_status judge(const cm_map *map, const move_request *request, const char *as_team, ruling *ruling,
                cm_error *error);

/* Replaces the waypoints, if any, with a copy in an arena. False when
 * memory runs out. */
bool keep_route(arena *arena, cm_route *route);
/* The same for the names of the doors on a route. */
bool keep_doors(arena *arena, const cm_map *map, const cm_walker *walker, const cm_route *route,
                cm_names *doors);

#endif
