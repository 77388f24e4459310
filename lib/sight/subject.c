/* Subjects as people write them. */
#include "base/number.h"
#include "map/place.h"
#include "sight/figure.h"

#include <stdlib.h>

void cm_subject_init(cm_subject *subject, size_t size)
{
    options_init(subject, size, &(cm_subject){0}, sizeof(cm_subject));
}

static bool parse_point(const char *text, cm_point *point)
{
    return scan_real(&text, &point->x) && *text++ == ',' && scan_real(&text, &point->y) &&
           *text++ == ',' && scan_real(&text, &point->z) && !*text;
}

/* Sets `unit` too, if the place is a unit's label. */
static cm_status parse_place(const cm_map *map, const char *text, const char *team,
                             cm_subject *subject, cm_error *error)
{
    place place;
    TRY(place_parse(text, &place, error));
    const cm_token *token = place.label ? cm_map_find_token(map, place.label) : NULL;
    if (token && !is_hidden_from(token, team)) {
        subject->unit = token->kind == CM_TOKEN_UNIT ? token->label : NULL;
    } else if (place.label && team && !labels_a_site(map, place.label)) {
        /* No hint, which could give a hidden unit away. */
        return fail(error, CM_INVALID, "nothing is labelled '%s'", text);
    }
    return place_locate(map, &place, CM_INVALID, &subject->at, error);
}

static cm_status parse_supposed(const cm_map *map, const char *text, const char *equals,
                                const char *team, cm_subject *subject, cm_error *error)
{
    const token *unit;
    if (strchr(equals + 1, '='))
        return fail(error, CM_INVALID, "'%s' is not a place: LABEL=PLACE has one '='", text);
    char *label = strndup(text, (size_t)(equals - text));
    if (!label)
        return fail_memory(error);
    cm_status status = known_unit(map, label, team, &unit, error);
    free(label);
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
    parsed.is_point = parse_point(text, &parsed.point);
    if (parsed.is_point) {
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
