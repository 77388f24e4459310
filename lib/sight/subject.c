#include "sight/subject.h"
#include "base/number.h"
#include "map/place.h"
#include "map/team.h"

void cm_subject_init(cm_subject *subject, size_t size)
{
    options_init(subject, size, &(cm_subject){0}, sizeof(cm_subject));
}

/* ---- Placing ---- */

static cm_status known_unit(const cm_map *map, const char *label, const char *team,
                            const token **unit, cm_error *error)
{
    *unit = map_find(map, RECORD_TOKEN, named(label));
    if (!*unit || !is_unit_known_to(&(*unit)->token, team))
        return fail(error, CM_INVALID, "no unit is labelled '%s'", label);
    return CM_OK;
}

static int32_t footprint_of(const cm_map *map, const cm_walker *walker)
{
    int32_t size = walker->size ? walker->size : walker_least_size(map, walker);
    return MIN(size, CM_MAX_FOOTPRINT);
}

cm_walker default_walker(const cm_map *map)
{
    cm_walker walker = *cm_map_walker(map);
    walker.size = footprint_of(map, &walker);
    return walker;
}

void stand_subject(const cm_map *map, placed_subject *placed)
{
    int size = placed->walker.size;
    double y = 0;
    ASSERT(size > 0 &&
           map_contains(map, placed->subject.at.x + size - 1, placed->subject.at.z + size - 1));
    body_on(map, &placed->walker, placed->subject.at, &placed->body);
    for (int south = (size - 1) / 2; south <= size / 2; south++)
        for (int east = (size - 1) / 2; east <= size / 2; east++) {
            double middle = face_centre(placed->body.feet[south * size + east]);
            y = MAX(y, middle);
        }
    placed->eye = placed->feet = (cm_point){placed->body.box.region.x + size / 2.0, y,
                                            placed->body.box.region.z + size / 2.0};
    placed->eye.y += placed->walker.eye;
}

bool stand_token(const cm_map *map, const token *token, placed_subject *placed)
{
    placed->subject = (cm_subject){sizeof(cm_subject), token->token.label,
                                   .at = token_surface(map, &token->token)};
    placed->allegiance = token->token.team;
    placed->walker = token->walker;
    if (placed->subject.at.layer >= 0)
        stand_subject(map, placed);
    return placed->subject.at.layer >= 0;
}

static cm_status choose_walker(const cm_map *map, const token *unit, placed_subject *placed,
                               cm_error *error)
{
    cm_walker *walker = &placed->walker;
    if (!placed->subject.walker) {
        *walker = unit ? unit->walker : *cm_map_walker(map);
        walker->size = footprint_of(map, walker);
        return CM_OK;
    }
    cm_walker_init(walker, sizeof *walker);
    TRY(options_take(walker, placed->subject.walker, error));
    return walker_fit(map, walker, error);
}

cm_status check_surface(const cm_map *map, int32_t size, cm_surface *at, cm_error *error)
{
    int layer = place_exists(map, *at) && is_air(*at)
                    ? at->layer
                    : stack_index(map_column(map, at->x, at->z), at->layer);
    if (layer < 0)
        return fail(error, CM_INVALID, "there is no surface %s", PLACE_TEXT(*at));
    if (!map_contains(map, at->x + size - 1, at->z + size - 1))
        return fail(error, CM_INVALID, "a body of size %d at %d,%d is partly off the %dx%d map",
                    size, at->x, at->z, map->header.width, map->header.height);
    at->layer = layer;
    return CM_OK;
}

static cm_status resolve_subject(const cm_tracer *tracer, placed_subject *placed, cm_error *error)
{
    cm_subject *subject = &placed->subject;
    const token *unit = NULL;
    if (subject->unit)
        TRY(known_unit(tracer->map, subject->unit, tracer->cache.team, &unit, error));
    placed->allegiance = allegiance_of(unit ? &unit->token : NULL, tracer->cache.team);
    if (subject->is_point) {
        placed->feet = placed->eye = subject->point;
        return check_point(subject->point, error);
    }
    TRY(choose_walker(tracer->map, unit, placed, error));
    TRY(check_surface(tracer->map, placed->walker.size, &subject->at, error));
    stand_subject(tracer->map, placed);
    return CM_OK;
}

cm_status place_subject(const cm_tracer *tracer, const cm_subject *subject, const char *role,
                        placed_subject *placed, cm_error *error)
{
    if (subject->struct_size == sizeof *subject) {
        placed->subject = *subject;
    } else {
        cm_subject_init(&placed->subject, sizeof *subject);
        TRY(options_take(&placed->subject, subject, error));
    }
    cm_status status = resolve_subject(tracer, placed, error);
    return error_within(error, status, "%s: ", role);
}

cm_status place_where_it_is(const cm_tracer *tracer, const char *unit, const cm_walker *walker,
                            const char *role, placed_subject *placed, cm_error *error)
{
    if (!unit)
        return fail(error, CM_INVALID, "%s has no label", role);
    const cm_token *token = cm_map_find_token(tracer->map, unit);
    cm_subject subject = {sizeof subject, unit, .walker = walker};
    if (token)
        subject.at = token_surface(tracer->map, token);
    return place_subject(tracer, &subject, role, placed, error);
}

/* ---- Parsing ---- */

static bool parse_point(const char *text, cm_point *point, typed_length *height)
{
    return scan_real(&text, &point->x) && *text++ == ',' && scan_length(&text, height) &&
           *text++ == ',' && scan_real(&text, &point->z) && !*text;
}

/* Sets `unit` too, if the place is a unit's label. */
static cm_status parse_place(const cm_map *map, const char *text, const char *team,
                             cm_subject *subject, cm_error *error)
{
    place place;
    TRY(place_parse(text, &place, error));
    TRY(place_as_known(map, &place, team, error));
    const cm_token *token = place.label ? cm_map_find_token(map, place.label) : NULL;
    if (token)
        subject->unit = token->kind == CM_TOKEN_UNIT ? token->label : NULL;
    return place_locate_or_air(map, &place, CM_INVALID, &subject->at, error);
}

static cm_status parse_supposed(const cm_map *map, const char *text, const char *equals,
                                const char *team, cm_subject *subject, cm_error *error)
{
    const token *unit;
    if (strchr(equals + 1, '='))
        return fail(error, CM_INVALID, "'%s' is not a place: LABEL=PLACE has one '='", text);
    char *label = cm_calloc((size_t)(equals - text) + 1, 1);
    if (!label)
        return fail_memory(error);
    memcpy(label, text, (size_t)(equals - text));
    cm_status status = known_unit(map, label, team, &unit, error);
    cm_free(label);
    TRY(status);
    TRY(parse_place(map, equals + 1, team, subject, error));
    subject->unit = unit->token.label;
    return CM_OK;
}

static cm_status parse_body(const cm_map *map, const char *text, const char *team,
                            cm_subject *subject, cm_error *error)
{
    const char *equals = strchr(text, '=');
    if (equals)
        return parse_supposed(map, text, equals, team, subject, error);
    if (strchr(text, ',') != strrchr(text, ','))
        return fail(error, CM_INVALID, "'%s' is not a point: give three finite numbers, X,Y,Z",
                    text);
    return parse_place(map, text, team, subject, error);
}

cm_status cm_map_subject(const cm_map *map, const char *text, const char *as_team,
                         cm_subject *subject, cm_error *error)
{
    cm_subject parsed = {.struct_size = sizeof parsed};
    TRY(options_check(subject, error));
    TRY(check_team_exists(map, as_team, error));
    typed_length height;
    parsed.is_point = parse_point(text, &parsed.point, &height);
    if (parsed.is_point) {
        TRY(length_in_metres(height, scale_of(map->rules), &parsed.point.y, error));
        TRY(check_point(parsed.point, error));
    } else {
        parsed.point = (cm_point){0};
        TRY(parse_body(map, text, as_team, &parsed, error));
    }
    if (subject->struct_size == sizeof parsed)
        *subject = parsed;
    else
        options_init(subject, subject->struct_size, &parsed, sizeof parsed);
    return CM_OK;
}
