/* A move whose places have been parsed. It is also what a move_unit commit holds. */
#ifndef GATE_MOVE_REQUEST_H
#define GATE_MOVE_REQUEST_H

#include "map/place.h"
#include "map/walker.h"

typedef struct move_request {
    const char *unit;
    place from;
    LIST_OF(place) via;
    place to;
    const char *allowance, *mode, *overlap, *require;
    LIST_OF(cm_mode) modes; /* to try first for each segment; or none */
    bool topmost, halt;
    walker_patch walker; /* laid over the unit's, or the map's */
} move_request;

extern const form move_request_form;

/* An allowance, and likewise a range, is a length with its unit, or "unlimited". */
bool is_allowance(const char *text);
/* `noun` stands for it in messages. */
cm_status allowance_parse(const cm_map *map, const char *text, const char *noun, double *metres,
                          cm_error *error);

/* A caller's move, of any version, as one of ours. Its allowance is text. */
typedef struct taken_move {
    cm_move move;
    cm_walker walker; /* this and the next are for the move to point to */
    number_text allowance;
} taken_move;

cm_status move_take(const cm_move *given, taken_move *taken, cm_error *error);

static inline size_t move_via_count(const cm_move *move)
{
    return move->via.count + move->via_surfaces.count;
}

/* Fills in a request's places. `via` has room for the move's. */
cm_status request_places(const cm_move *move, place *via, move_request *request, cm_error *error);
/* All of a move but its places. */
move_request request_settings(const cm_move *move);
/* Appends the JSON of the move_unit that follows a route. A team's map has indices of its own, so
 * one that is made there gives heights. If the route is `by_steps`, and not of segments, it gives
 * their modes too. The unit must exist. */
cm_status route_commit_text(const cm_map *map, const cm_move *move, const cm_route *route,
                            bool by_steps, cm_buffer *text, cm_error *error);

#endif
