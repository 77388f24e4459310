/* The move_unit commit that follows a route. */
#include "gate/move_request.h"

cm_status cm_route_commit(const cm_map *map, const cm_move *move, const cm_route *route,
                          cm_commit **commit, cm_error *error)
{
    cm_move ours;
    cm_walker walker;
    cm_buffer text = {0};
    *commit = NULL;
    TRY(move_take(move, &ours, &walker, error));
    if (ours.unit && !cm_map_find_token(map, ours.unit))
        return fail(error, CM_INVALID, "no token is labelled '%s'", ours.unit);
    cm_status status = route_commit_text(&ours, route, &text, error);
    if (status == CM_OK)
        status = cm_commit_parse(text.bytes, commit, error);
    cm_buffer_free(&text);
    return status;
}
