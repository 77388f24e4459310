#include "text/overlay.h"
#include "map/place.h"

#include <float.h>

cm_status cm_overlay_new(cm_overlay **overlay, cm_error *error)
{
    if (!(*overlay = cm_calloc(1, sizeof **overlay)))
        return fail_memory(error);
    (*overlay)->measure = (answer_measure){length_unit_name(LENGTH_METRES), 1};
    return CM_OK;
}

void cm_overlay_free(cm_overlay *overlay)
{
    if (overlay)
        cm_free(overlay->marks.items);
    cm_free(overlay);
}

const cm_overlay_mark *cm_overlay_at(const cm_overlay *overlay, size_t index)
{
    return overlay && index < overlay->marks.count ? &overlay->marks.items[index] : NULL;
}

answer_measure overlay_measure(const cm_overlay *overlay)
{
    return overlay->measure;
}

cm_status overlay_check(const cm_overlay *overlay, const cm_map *map, cm_error *error)
{
    const cm_overlay_mark *mark;
    for (size_t i = 0; (mark = cm_overlay_at(overlay, i)); i++)
        if (mark->at.layer >= 0 && !place_exists(map, mark->at))
            return fail(error, CM_INVALID,
                        "the overlay marks %s, which this map lacks: was it made on another?",
                        PLACE_TEXT(mark->at));
    return CM_OK;
}

/* ---- Adding marks ---- */

cm_status overlay_add_place(cm_overlay *overlay, cm_overlay_mark mark, cm_error *error)
{
    ASSERT(!mark.joined || overlay->marks.count);
    if (mark.joined)
        mark.value += overlay->marks.items[overlay->marks.count - 1].value;
    else
        mark.mode = CM_MODE_WALK;
    return vec_push(&overlay->marks, mark) ? CM_OK : fail_memory(error);
}

void overlay_mark_ends(cm_overlay *overlay, size_t count, cm_reason reason, bool has_cost)
{
    cm_overlay_mark *first = &overlay->marks.items[overlay->marks.count - count];
    bool arrives =
        reason == CM_REASON_VALID || (reason == CM_REASON_INSUFFICIENT_MOVEMENT && has_cost);
    first->kind = CM_OVERLAY_START;
    first[count - 1].kind = arrives ? CM_OVERLAY_GOAL : CM_OVERLAY_HALT;
}

/* ---- From a caller's values ---- */

static cm_status add_checked(cm_overlay *overlay, cm_overlay_mark mark, cm_error *error)
{
    bool is_cost = mark.kind == CM_OVERLAY_RANGE || mark.kind == CM_OVERLAY_ROUTE ||
                   mark.kind == CM_OVERLAY_GOAL;
    if (mark.at.layer < 0)
        return fail(error, CM_INVALID, "%s: a mark's layer counts from the bottom",
                    PLACE_TEXT(mark.at));
    if (!(mark.value >= 0 && mark.value <= (is_cost ? DBL_MAX : 1)))
        return fail(error, CM_INVALID, "%s: a mark's value must be %s, not %s", PLACE_TEXT(mark.at),
                    is_cost ? "a cost" : "from 0 to 1", REAL(mark.value));
    if (!cm_mode_name(mark.mode))
        return fail(error, CM_INVALID, "%s: unknown mode %d", PLACE_TEXT(mark.at), (int)mark.mode);
    return overlay_add_place(overlay, mark, error);
}

cm_status cm_overlay_add_surface(cm_overlay *overlay, cm_overlay_kind kind, cm_surface at,
                                 double value, cm_error *error)
{
    if (kind != CM_OVERLAY_SEEN && kind != CM_OVERLAY_RANGE && kind != CM_OVERLAY_AREA &&
        kind != CM_OVERLAY_CAUGHT && kind != CM_OVERLAY_GOAL)
        return fail(error, CM_INVALID, "a surface alone is SEEN, RANGE, AREA, CAUGHT or GOAL");
    return add_checked(overlay, (cm_overlay_mark){kind, at, .value = value}, error);
}

cm_status cm_overlay_add_route(cm_overlay *overlay, const cm_route *route, cm_error *error)
{
    size_t before = overlay->marks.count;
    cm_status status = CM_OK;
    for (size_t i = 0; i < route->count && status == CM_OK; i++) {
        const cm_waypoint *step = &route->waypoints[i];
        status = add_checked(
            overlay,
            (cm_overlay_mark){CM_OVERLAY_ROUTE, step->at, step->cost, i > 0, .mode = step->mode},
            error);
    }
    if (status != CM_OK)
        overlay->marks.count = before;
    else if (route->count)
        overlay_mark_ends(overlay, route->count, route->reason, route->cost <= DBL_MAX);
    return status;
}

cm_status cm_overlay_add_range(cm_overlay *overlay, const cm_reach *places, size_t count,
                               cm_error *error)
{
    size_t before = overlay->marks.count;
    cm_status status = CM_OK;
    for (size_t i = 0; i < count && status == CM_OK; i++)
        status =
            cm_overlay_add_surface(overlay, CM_OVERLAY_RANGE, places[i].at, places[i].cost, error);
    if (status != CM_OK)
        overlay->marks.count = before;
    return status;
}
