#include "commit/lookup.h"
#include "base/number.h"
#include "sight/ray.h"
#include "text/write.h"

enum {
    SAMPLES = 4096 /* of tokens, and of spawns, so that a commit costs no more among many */
};

#define STRIDE UINT64_C(2147483647) /* a prime, so that all of a few are sampled */

/* ---- A point or a place ---- */

/* A point's height is kept as a place's is, with its unit. */
static cm_status read_height(const reader *reader, const node *given, void *value)
{
    place *place = value;
    typed_length typed;
    if (!node_length(given, &typed))
        return wrong_value(reader, given, &(field){.key = "y"}, "a number, " WITH_A_UNIT);
    place->y = typed.amount;
    place->y_unit = typed.unit;
    return CM_OK;
}

static void write_height(writer *writer, const void *value)
{
    const place *place = value;
    char text[64] = "";
    text_append(text, sizeof text, "%s%s", REAL(place->y), length_unit_name(place->y_unit));
    if (place->y_unit == LENGTH_BARE)
        write_real(writer, place->y);
    else
        write_string(writer, text);
}

#define PLAN_FIELD(axis)                                                                         \
    FIELD_AS(#axis, point_or_place, point.axis, FIELD_REAL, REQUIRED, .min = -CM_MAX_COORDINATE, \
             .max = CM_MAX_COORDINATE)

static const custom_field height_field = {read_height, write_height};
static const field point_fields[] = {
    PLAN_FIELD(x),
    FIELD_AS("y", point_or_place, place, FIELD_CUSTOM, REQUIRED, .custom = &height_field),
    PLAN_FIELD(z),
};
static const form point_form = {FORM("a point", point_or_place, point_fields), .tuple = true};

static cm_status read_point_or_place(const reader *reader, const node *given, void *value)
{
    point_or_place *target = value;
    bool is_place = given->kind == NODE_SCALAR
                        ? strchr(given->text, ',') == strrchr(given->text, ',')
                        : given->kind == NODE_LIST && given->count == 2;
    TRY(is_place ? place_field.read(reader, given, &target->place)
                 : read_form(reader, given, &point_form, target));
    target->kind = is_place ? GIVEN_PLACE : GIVEN_POINT;
    return CM_OK;
}

static void write_point_or_place(writer *writer, const void *value)
{
    const point_or_place *target = value;
    if (target->kind == GIVEN_PLACE)
        place_field.write(writer, &target->place);
    else
        write_form(writer, &point_form, target);
}

const custom_field point_or_place_field = {read_point_or_place, write_point_or_place};

/* ---- Names ---- */

cm_status find_token(edit *edit, const char *label, const token **found)
{
    guess guess = {.typed = label};
    *found = map_find(edit->map, RECORD_TOKEN, named(label));
    if (*found)
        return CM_OK;
    offer_token_labels(edit->map, &guess);
    return refuse(edit, "no token is labelled '%s'%s", label, guess_hint(&guess));
}

cm_status find_unit(edit *edit, const char *label, const char *otherwise, const token **found)
{
    TRY(find_token(edit, label, found));
    cm_token_kind kind = (*found)->token.kind;
    if (kind == CM_TOKEN_UNIT)
        return CM_OK;
    return refuse(edit, "'%s' is %s, %s", label, kind == CM_TOKEN_CORPSE ? "a corpse" : "an object",
                  otherwise);
}

cm_status find_named(edit *edit, record_kind kind, const char *name, const void **record)
{
    ASSERT(kind != RECORD_TOKEN); /* a suggestion could give a hidden one away */
    guess guess = {.typed = name};
    *record = map_find(edit->map, kind, named(name));
    if (*record)
        return CM_OK;
    for (size_t i = 0; i < map_record_count(edit->map, kind); i++)
        guess_offer(&guess, record_key_of(map_record(edit->map, kind, i)).name);
    return refuse(edit, "there is no %s named '%s'%s", record_types[kind].singular, name,
                  guess_hint(&guess));
}

cm_status find_panel(edit *edit, const char *name)
{
    guess guess = {.typed = name};
    if (next_panel_column(edit->map, name, &(cm_column){0}) || breach_in_panel(edit->map, name))
        return CM_OK;
    const char *other, *last = NULL;
    for (size_t i = 0; (other = panel_name_at(edit->map, i)); i++, last = other)
        if (!same_text(other, last))
            guess_offer(&guess, other);
    return refuse(edit, "there is no panel named '%s'%s", name, guess_hint(&guess));
}

/* ---- Places and teams ---- */

void warn_about_place(const edit *edit, const place *place)
{
    if (!edit->is_replayed)
        place_remark(edit->map, place, edit->options.notice, edit->options.notice_context);
}

cm_status locate_place(edit *edit, const place *place, cm_surface *surface)
{
    warn_about_place(edit, place);
    return place_locate(edit->map, place, CM_REFUSED, surface, edit->error);
}

cm_status locate_place_or_air(edit *edit, const place *place, cm_surface *surface)
{
    warn_about_place(edit, place);
    return place_locate_or_air(edit->map, place, CM_REFUSED, surface, edit->error);
}

cm_status check_is_open(edit *edit, cm_surface at)
{
    if (!is_air(at))
        return CM_OK;
    stack stack = map_column(edit->map, at.x, at.z);
    layer_range met = stack_layers_between(stack, air_height(at) + SLACK, air_height(at) + SLACK);
    return met.first == met.end
               ? CM_OK
               : fail_because(edit->error, CM_REASON_COLLISION, "%s is inside %s", PLACE_TEXT(at),
                              material_of(edit->map, &stack.layers[met.first])->name);
}

cm_status locate_point(edit *edit, const point_or_place *given, cm_point *point)
{
    cm_surface surface;
    if (given->kind == GIVEN_POINT) {
        *point = (cm_point){given->point.x, 0, given->point.z};
        TRY(as_refusal(edit, place_height(edit->map, &given->place, &point->y, edit->error)));
        return as_refusal(edit, check_point(*point, edit->error));
    }
    TRY(locate_place_or_air(edit, &given->place, &surface));
    *point = surface_centre(edit->map, surface);
    const char *label = edit->map->version_1_rules ? NULL : given->place.label;
    const token *token = label ? map_find(edit->map, RECORD_TOKEN, named(label)) : NULL;
    if (token) {
        cm_vertex middle = region_middle(token_extent(token));
        *point = (cm_point){middle.x, point->y, middle.z};
    }
    return CM_OK;
}

cm_status locate_subject(edit *edit, const point_or_place *given, cm_subject *subject)
{
    *subject = (cm_subject){sizeof *subject, .is_point = given->kind == GIVEN_POINT};
    if (subject->is_point)
        return locate_point(edit, given, &subject->point);
    const char *label = given->place.label;
    const cm_token *token = label ? cm_map_find_token(edit->map, label) : NULL;
    subject->unit = token && token->kind == CM_TOKEN_UNIT ? label : NULL;
    return locate_place_or_air(edit, &given->place, &subject->at);
}

/* Takes tokens and spawns in turn. NULL past the last of its kind. */
static const void *sample(const cm_map *map, size_t turn)
{
    record_kind kind = turn % 2 ? RECORD_SPAWN : RECORD_TOKEN;
    size_t count = map_record_count(map, kind), index = turn / 2;
    return index < count ? map_record(map, kind, (size_t)(index * STRIDE % count)) : NULL;
}

void warn_about_team(const edit *edit, const char *team)
{
    size_t most =
        MAX(map_record_count(edit->map, RECORD_TOKEN), map_record_count(edit->map, RECORD_SPAWN));
    const char *similar = NULL;
    if (!team || !edit->options.notice || edit->is_replayed)
        return;
    for (size_t turn = 0; turn < 2 * MIN(most, (size_t)SAMPLES); turn++) {
        const void *record = sample(edit->map, turn);
        if (!record)
            continue;
        const cm_token *token = record_kind_of(record) == RECORD_TOKEN ? record : NULL;
        const char *other = token ? token->team : ((const cm_spawn *)record)->team;
        if (same_text(other, team))
            return;
        if (other && same_word(other, team) && !(token && is_hidden_from(token, NO_TEAM)))
            similar = other;
    }
    if (similar)
        notify(edit->options.notice, edit->options.notice_context,
               "the team '%s' is not the team '%s': letter case counts", team, similar);
}
