/* Reads the tools' answers back as an overlay's marks. Keys that it has no use for are passed over,
 * so that answers may gain more. */
#include "base/words.h"
#include "map/modes.h"
#include "map/place.h"
#include "map/zone.h"
#include "text/overlay.h"

#include <float.h>
#include <math.h>

#define INDEX_FIELD(name, most) FIELD(cm_surface, name, FIELD_INT, REQUIRED, .max = (most))
#define AXIS_FIELD(name) \
    FIELD(cm_point, name, FIELD_REAL, REQUIRED, .min = -DBL_MAX, .max = DBL_MAX)

static const field surface_fields[] = {INDEX_FIELD(x, CM_MAX_SIDE), INDEX_FIELD(z, CM_MAX_SIDE),
                                       INDEX_FIELD(layer, CM_MAX_LAYERS)};
static const form layer_place_form = {FORM("a place", cm_surface, surface_fields)};
static const form air_place_form = {"a place", sizeof(cm_surface), surface_fields, .count = 2};

static const field mark_fields[] = {
    FIELD_AS("cost", cm_overlay_mark, value, FIELD_REAL, REQUIRED, .max = DBL_MAX),
    FIELD(cm_overlay_mark, mode, FIELD_ENUM, .names = mode_names),
};
static const form mark_form = {FORM("a place", cm_overlay_mark, mark_fields)};

static const field glimpse_fields[] = {
    FIELD_AS("visibility", cm_overlay_mark, value, FIELD_REAL, REQUIRED, .max = 1),
};
static const form glimpse_form = {FORM("a glimpse", cm_overlay_mark, glimpse_fields)};

static const field danger_fields[] = {
    FIELD_AS("seen_by", cm_overlay_mark, value, FIELD_REAL, REQUIRED, .max = INT32_MAX),
    FIELD(cm_overlay_mark, cover, FIELD_ENUM, REQUIRED, .names = cover_names),
};
static const form danger_form = {FORM("a danger", cm_overlay_mark, danger_fields)};

static const field covered_fields[] = {
    FIELD_AS("distance", cm_overlay_mark, value, FIELD_REAL, REQUIRED, .max = DBL_MAX),
};
static const form covered_form = {FORM("a surface", cm_overlay_mark, covered_fields)};

static const field caught_fields[] = {
    FIELD_AS("exposed", cm_overlay_mark, value, FIELD_REAL, REQUIRED, .max = 1),
};
static const form caught_form = {FORM("a unit", cm_overlay_mark, caught_fields)};

static const field point_fields[] = {AXIS_FIELD(x), AXIS_FIELD(y), AXIS_FIELD(z)};
static const form point_form = {FORM("a point", cm_point, point_fields)};

static const field look_fields[] = {
    FIELD_AS("visible", cm_overlay_mark, value, FIELD_REAL, REQUIRED, .max = 1),
};
static const form look_form = {FORM("a look", cm_overlay_mark, look_fields)};

/* ---- Places ---- */

/* A surface, or an air place. */
static cm_status read_place(const cm_overlay *overlay, const reader *reader, const node *given,
                            cm_surface *at)
{
    static const field air_field = {"air", .type = FIELD_REAL, .max = DBL_MAX};
    const node *air = node_find(given, "air");
    double height;
    TRY(read_form_except(reader, given, air ? &air_place_form : &layer_place_form, "*", at));
    if (!air)
        return CM_OK;
    if (node_find(given, "layer"))
        return fail_at(reader, air, "a place has 'layer' or 'air', not both");
    TRY(read_field(reader, air, &air_field, &height));
    height *= overlay->metres;
    if (height > CM_MAX_VERTICAL_BOUNDS + SLACK)
        return fail_at(reader, air, "'air' must be at most %d m", CM_MAX_VERTICAL_BOUNDS);
    *at = air_at(at->x, at->z, MIN(height, CM_MAX_VERTICAL_BOUNDS));
    return CM_OK;
}

static cm_status add_mark(cm_overlay *overlay, const reader *reader, const node *given,
                          const form *form, cm_overlay_kind kind, bool joined)
{
    cm_overlay_mark mark;
    cm_surface at;
    TRY(read_place(overlay, reader, given, &at));
    TRY(read_form_except(reader, given, form, "*", &mark));
    mark.at = at;
    mark.kind = kind;
    mark.joined = joined;
    mark.value *= form == &mark_form ? overlay->metres : 1;
    return overlay_add_place(overlay, mark, reader->error);
}

/* ---- Routes ---- */

static cm_status read_reason(const reader *reader, const node *route, cm_reason *reason)
{
    const node *verdict = node_find(route, "verdict");
    for (*reason = CM_REASON_VALID; verdict && !same_word(verdict->text, cm_reason_name(*reason));)
        if (!cm_reason_name(++*reason))
            return fail_at(reader, verdict, "expected a verdict, such as VALID or BLOCKED_PATH");
    return CM_OK;
}

static cm_status add_route(cm_overlay *overlay, const reader *reader, const node *route,
                           cm_overlay_kind kind)
{
    const node *waypoints = node_find(route, "waypoints");
    if (!waypoints || waypoints->kind != NODE_LIST)
        return fail_at(reader, route, "expected a route, with its 'waypoints'");
    for (size_t i = 0; i < waypoints->count; i++)
        TRY(add_mark(overlay, reader, waypoints->items[i], &mark_form, kind, i > 0));
    if (kind == CM_OVERLAY_ROUTE && waypoints->count > 0) {
        const node *cost = node_find(route, "cost");
        cm_reason reason;
        TRY(read_reason(reader, route, &reason));
        overlay_mark_ends(overlay, waypoints->count, reason, !cost || cost->kind != NODE_NULL);
    }
    return CM_OK;
}

/* A route, or a verdict with its proposals. */
static cm_status add_move(cm_overlay *overlay, const reader *reader, const node *answer)
{
    TRY(add_route(overlay, reader, answer, CM_OVERLAY_ROUTE));
    const node *proposals = node_find(answer, "proposals");
    for (size_t i = 0; proposals && proposals->kind == NODE_LIST && i < proposals->count; i++)
        TRY(add_route(overlay, reader, proposals->items[i], CM_OVERLAY_PROPOSAL));
    return CM_OK;
}

/* ---- Sight ---- */

static int32_t column_under(double place)
{
    return (int32_t)floor(fmin(fmax(place, -1), CM_MAX_SIDE));
}

/* Marks the viewer, target or obstacle under `key`: at its place, or else at its point. */
static cm_status add_subject(cm_overlay *overlay, const reader *reader, const node *answer,
                             const char *key, const node *point, cm_overlay_mark mark)
{
    const node *subject = node_find(answer, key);
    if (!subject)
        return fail_at(reader, answer, "expected '%s' in a look or a field", key);
    point = point ? point : node_find(subject, "point");
    if (point)
        TRY(read_form_except(reader, point, &point_form, "*", &mark.point));
    mark.at = (cm_surface){column_under(mark.point.x), column_under(mark.point.z), -1};
    if (!point || node_find(subject, "layer") || node_find(subject, "air"))
        TRY(read_place(overlay, reader, subject, &mark.at));
    return vec_push(&overlay->marks, mark) ? CM_OK : fail_memory(reader->error);
}

static cm_status add_viewer(cm_overlay *overlay, const reader *reader, const node *answer)
{
    return add_subject(overlay, reader, answer, "from", node_find(answer, "eye"),
                       (cm_overlay_mark){.kind = CM_OVERLAY_VIEWER});
}

static cm_status add_look(cm_overlay *overlay, const reader *reader, const node *answer)
{
    cm_overlay_mark target;
    TRY(read_form_except(reader, answer, &look_form, "*", &target));
    target.kind = CM_OVERLAY_TARGET;
    target.joined = true;
    TRY(add_viewer(overlay, reader, answer));
    TRY(add_subject(overlay, reader, answer, "to", node_find(answer, "aim"), target));
    if (!node_find(answer, "obstacle"))
        return CM_OK;
    return add_subject(overlay, reader, answer, "obstacle", NULL,
                       (cm_overlay_mark){.kind = CM_OVERLAY_OBSTACLE});
}

/* ---- Shots and areas ---- */

static cm_status find_list(const reader *reader, const node *answer, const char *key,
                           const node **list)
{
    *list = node_find(answer, key);
    if (*list && (*list)->kind == NODE_LIST)
        return CM_OK;
    return fail_at(reader, answer, "expected the list '%s' in a shot or an area", key);
}

static cm_status add_point(cm_overlay *overlay, const reader *reader, const node *point,
                           cm_overlay_mark mark)
{
    TRY(read_form_except(reader, point, &point_form, "*", &mark.point));
    mark.at = (cm_surface){column_under(mark.point.x), column_under(mark.point.z), -1};
    return vec_push(&overlay->marks, mark) ? CM_OK : fail_memory(reader->error);
}

static cm_status add_shot(cm_overlay *overlay, const reader *reader, const node *answer)
{
    const node *path, *arrives = node_find(answer, "arrives");
    cm_overlay_kind end =
        arrives && same_word(arrives->text, "true") ? CM_OVERLAY_HIT : CM_OVERLAY_STOPPED;
    TRY(find_list(reader, answer, "path", &path));
    for (size_t i = 0; i < path->count; i++) {
        cm_overlay_kind kind = !i                    ? CM_OVERLAY_SHOOTER
                               : i + 1 < path->count ? CM_OVERLAY_FLIGHT
                                                     : end;
        TRY(add_point(overlay, reader, path->items[i], (cm_overlay_mark){kind, .joined = i > 0}));
    }
    return CM_OK;
}

static cm_status add_area(cm_overlay *overlay, const reader *reader, const node *answer)
{
    static const field length_field = {"length", .type = FIELD_REAL, .max = DBL_MAX};
    const node *units, *surfaces, *origin = node_find(answer, "origin"),
                                  *size = node_find(answer, "length");
    double length;
    TRY(find_list(reader, answer, "units", &units));
    TRY(find_list(reader, answer, "surfaces", &surfaces));
    if (!origin || !size)
        return fail_at(reader, answer, "expected an area's 'origin' and 'length'");
    TRY(read_field(reader, size, &length_field, &length));
    for (size_t i = 0; i < surfaces->count; i++) {
        TRY(add_mark(overlay, reader, surfaces->items[i], &covered_form, CM_OVERLAY_AREA, false));
        double *share = &overlay->marks.items[overlay->marks.count - 1].value;
        *share = *share < length ? *share / length : 1;
    }
    for (size_t i = 0; i < units->count; i++)
        TRY(add_mark(overlay, reader, units->items[i], &caught_form, CM_OVERLAY_CAUGHT, false));
    return add_point(overlay, reader, origin, (cm_overlay_mark){.kind = CM_OVERLAY_ORIGIN});
}

/* ---- Any answer ---- */

static cm_status add_answer(void *context, const reader *reader, const node *answer)
{
    cm_overlay *overlay = context;
    const node *given = node_find(answer, "kind");
    const char *kind = given ? given->text : "";
    answer_measure measure;
    TRY(read_measure(reader, answer, &measure));
    overlay->metres = measure.metres;
    if (same_word(kind, "reach") || node_find(answer, "waypoints"))
        overlay->measure = measure;
    if (same_word(kind, "reach"))
        return add_mark(overlay, reader, answer, &mark_form, CM_OVERLAY_RANGE, false);
    if (same_word(kind, "glimpse"))
        return add_mark(overlay, reader, answer, &glimpse_form, CM_OVERLAY_SEEN, false);
    if (same_word(kind, "danger"))
        return add_mark(overlay, reader, answer, &danger_form, CM_OVERLAY_DANGER, false);
    if (same_word(kind, "route") || same_word(kind, "verdict"))
        return add_move(overlay, reader, answer);
    if (same_word(kind, "proposal"))
        return add_route(overlay, reader, answer, CM_OVERLAY_PROPOSAL);
    if (same_word(kind, "field"))
        return add_viewer(overlay, reader, answer);
    if (same_word(kind, "look"))
        return add_look(overlay, reader, answer);
    if (same_word(kind, "shot"))
        return add_shot(overlay, reader, answer);
    if (same_word(kind, "area"))
        return add_area(overlay, reader, answer);
    if (same_word(kind, "sides") || same_word(kind, "seen") || same_word(kind, "cost") ||
        same_word(kind, "error"))
        return CM_OK;
    return fail_at(reader, answer, "expected a route, a range, a look or another answer in JSON");
}

cm_status cm_overlay_add(cm_overlay *overlay, const char *text, size_t size, const char *name,
                         cm_error *error)
{
    arena scratch = {0};
    reader reader = {name ? name : "overlay", &scratch, .error = error};
    size_t before = overlay->marks.count;
    cm_status status =
        read_values(&reader, text, size, " is empty: it has no answers", add_answer, overlay);
    if (status != CM_OK)
        overlay->marks.count = before;
    arena_free(&scratch);
    return status;
}
