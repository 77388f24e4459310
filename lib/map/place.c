#include "map/place.h"
#include "base/number.h"
#include "base/words.h"
#include "map/index.h"
#include "map/token.h"

#include <math.h>

#define LIKELY_SLIP 2.0 /* metres between a height and the surface that it names */
#define ROUNDED 0.0004  /* metres by which a level's height may be typed short */

static bool parse_coordinates(const char *text, place *place)
{
    if (!scan_int(&text, &place->x) || *text++ != ',' || !scan_int(&text, &place->z))
        return false;
    char mark = *text;
    place->kind = mark == ':'   ? PLACE_LAYER
                  : mark == '@' ? PLACE_HEIGHT
                  : mark == '^' ? PLACE_AIR
                                : PLACE_COLUMN;
    if (place->kind == PLACE_COLUMN)
        return !mark;
    text++;
    if (mark == ':')
        return scan_int(&text, &place->index) && !*text;
    typed_length height;
    if (!parse_length(text, &height))
        return false;
    place->y = height.amount;
    place->y_unit = height.unit;
    return true;
}

static bool parse_spawn(const char *text, place *place)
{
    char prefix[sizeof "spawn:"];
    (void)snprintf(prefix, sizeof prefix, "%s", text);
    if (!same_word(prefix, "spawn:"))
        return false;
    text += strlen(prefix);
    place->kind = PLACE_SPAWN;
    return scan_int(&text, &place->index) && !*text;
}

cm_status place_parse(const char *text, place *place, cm_error *error)
{
    *place = (struct place){0};
    if (parse_coordinates(text, place) || parse_spawn(text, place))
        return CM_OK;
    if (!is_label(text))
        return fail(
            error, CM_INVALID,
            "'%s' is not a place: give X,Z or X,Z:INDEX or X,Z@HEIGHT or X,Z^HEIGHT or spawn:N or "
            "a label",
            text);
    *place = (struct place){.kind = PLACE_LABEL, .label = text};
    return CM_OK;
}

/* Never the label of a token that is hidden from the team, or from teams at large. */
static void offer_labels_known_to(const cm_map *map, const char *team, guess *guess)
{
    const size_t reach = 64;
    size_t rank = table_rank(map->tables.of[RECORD_TOKEN], named(guess->typed));
    const cm_token *token;
    for (size_t i = rank - MIN(rank, reach); i < rank + reach && (token = cm_map_token(map, i));
         i++)
        if (!is_hidden_from(token, NO_TEAM) && !is_hidden_from(token, team))
            guess_offer(guess, token->label);
}

void offer_token_labels(const cm_map *map, guess *guess)
{
    offer_labels_known_to(map, NULL, guess);
}

static cm_status unknown_label(const cm_map *map, const char *label, const char *team,
                               cm_status status, cm_error *error)
{
    if (map_find(map, RECORD_ZONE, named(label)))
        return fail(error, status, "'%s' is a zone, not a place: give an X,Z in it", label);
    guess guess = {.typed = label};
    const cm_spawn *spawn;
    for (size_t i = 0; (spawn = cm_map_spawn(map, i)); i++)
        if (spawn->label)
            guess_offer(&guess, spawn->label);
    const cm_town *town;
    for (size_t i = 0; (town = cm_map_town(map, i)); i++)
        guess_offer(&guess, town->label);
    offer_labels_known_to(map, team, &guess);
    return fail(error, status, "nothing is labelled '%s'%s", label, guess_hint(&guess));
}

static bool is_ground(const cm_material *material)
{
    return material->natural && material->state == CM_STATE_SOLID && material->cost > 0;
}

/* The highest natural layer, or the paving on it; not a roof or a bough overhead. */
int32_t ground_layer(const cm_map *map, stack stack)
{
    size_t index = stack.count ? stack.count - 1 : 0;
    while (index > 0 && !is_ground(material_of(map, &stack.layers[index])))
        index--;
    while (index + 1 < stack.count && is_solid(map, &stack.layers[index + 1]) &&
           face_centre(stack.layers[index + 1].bottom) <=
               face_centre(stack.layers[index].top) + SLACK)
        index++;
    return (int32_t)index;
}

static cm_status follow_site(const cm_map *map, place *place, const char *team, cm_status status,
                             cm_error *error)
{
    const cm_town *town = cm_map_find_town(map, place->label);
    const cm_aperture *door = map_find(map, RECORD_APERTURE, named(place->label));
    if (town)
        *place = (struct place){PLACE_LAYER, town->x, town->z,
                                .index = ground_layer(map, map_column(map, town->x, town->z))};
    else if (door)
        *place = (struct place){PLACE_HEIGHT, door->region.x, door->region.z, .y = door->y};
    else
        return unknown_label(map, place->label, team, status, error);
    return CM_OK;
}

cm_status place_as_known(const cm_map *map, place *place, const char *team, cm_error *error)
{
    if (!place->label || !team || spawn_labelled(map, place->label))
        return CM_OK;
    const cm_token *token = cm_map_find_token(map, place->label);
    return token && !is_hidden_from(token, team) ? CM_OK
                                                 : follow_site(map, place, team, CM_INVALID, error);
}

/* Turns a spawn or a label into coordinates. Tokens come first, then spawns, towns and doors. */
static cm_status follow(const cm_map *map, place *place, cm_status status, cm_error *error)
{
    const cm_spawn *spawn;
    const cm_token *token =
        place->kind == PLACE_LABEL ? cm_map_find_token(map, place->label) : NULL;
    if (token) {
        *place =
            (struct place){is_hovering(map, (const struct token *)token) ? PLACE_AIR : PLACE_HEIGHT,
                           token->at.x, token->at.z, .y = token->at.y};
        return CM_OK;
    }
    if (place->kind == PLACE_SPAWN) {
        spawn = map_find(map, RECORD_SPAWN, numbered(place->index));
        if (!spawn)
            return fail(error, status, "there is no spawn:%d; the map has %zu, numbered from 0",
                        place->index, map_record_count(map, RECORD_SPAWN));
    } else {
        spawn = spawn_labelled(map, place->label);
        if (!spawn)
            return follow_site(map, place, NULL, status, error);
    }
    *place = (struct place){PLACE_LAYER, spawn->at.x, spawn->at.z, .index = spawn->at.layer};
    return CM_OK;
}

cm_status place_height(const cm_map *map, const place *place, double *metres, cm_error *error)
{
    return length_in_metres((typed_length){place->y, place->y_unit}, scale_of(map->rules), metres,
                            error);
}

static cm_status locate_air(const cm_map *map, place at, cm_status status, cm_surface *air,
                            cm_error *error)
{
    double cell = map->rules->cell, y = air_level_height(cell, air_level_near(cell, at.y));
    int32_t above = air_level_from(cell, at.y);
    *air = air_at(at.x, at.z, y);
    if (fabs(y - at.y) <= ROUNDED || (float)at.y == y)
        return CM_OK;
    if (!above || above > last_air_level(cell))
        return fail(error, status, "%d,%d^%s is no air place: their heights are from 0 to %s", at.x,
                    at.z, REAL(at.y), FLOAT((float)air_level_height(cell, last_air_level(cell))));
    return fail(error, status,
                "%d,%d^%s is no air place: their heights are multiples of the cell, such as %s and "
                "%s",
                at.x, at.z, REAL(at.y), FLOAT((float)air_level_height(cell, above - 1)),
                FLOAT((float)air_level_height(cell, above)));
}

cm_status place_locate_or_air(const cm_map *map, const place *place, cm_status status,
                              cm_surface *surface, cm_error *error)
{
    struct place at = *place;
    if (at.y_unit != LENGTH_BARE)
        TRY(place_height(map, place, &at.y, error));
    if (at.kind == PLACE_SPAWN || at.kind == PLACE_LABEL)
        TRY(follow(map, &at, status, error));
    stack stack = map_column(map, at.x, at.z);
    if (!map_contains(map, at.x, at.z))
        return fail(error, status, "%d,%d is off the %dx%d map", at.x, at.z, map->header.width,
                    map->header.height);
    if (at.kind == PLACE_AIR)
        return locate_air(map, at, status, surface, error);
    if (!stack.count)
        return fail(error, status,
                    cm_map_viewer(map) ? "the team has seen no floor in column %d,%d"
                                       : "column %d,%d has no layers",
                    at.x, at.z);
    int index = at.kind == PLACE_HEIGHT
                    ? stack_nearest(stack, at.y)
                    : stack_index(stack, at.kind == PLACE_LAYER ? at.index : -1);
    if (index < 0)
        return fail(error, status, "column %d,%d has no layer %d: it has %zu", at.x, at.z, at.index,
                    stack.count);
    *surface = (cm_surface){at.x, at.z, index};
    return CM_OK;
}

cm_status place_locate(const cm_map *map, const place *place, cm_status status, cm_surface *surface,
                       cm_error *error)
{
    TRY(place_locate_or_air(map, place, status, surface, error));
    return is_air(*surface) ? fail(error, status, "%s is in the air, and a surface is needed",
                                   PLACE_TEXT(*surface))
                            : CM_OK;
}

place place_of(cm_surface at)
{
    double y;
    if (!is_air(at))
        return (place){PLACE_LAYER, at.x, at.z, .index = at.layer};
    if (!parse_real(FLOAT((float)air_height(at)), &y)) /* which has the fewest digits */
        y = NAN;
    return (place){PLACE_AIR, at.x, at.z, .y = y};
}

cm_surface cm_air_place(int32_t x, int32_t z, double y)
{
    return air_at(x, z, y);
}

double cm_air_height(cm_surface at)
{
    return is_air(at) ? air_height(at) : NAN;
}

char *cm_place_text(cm_surface at, char text[CM_PLACE_SIZE])
{
    /* Not by printf, which would take a third of the time of building a move. */
    number_text parts[] = {fixed_text(at.x, 0), fixed_text(at.z, 0),
                           is_air(at) ? float_text((float)air_height(at))
                                      : fixed_text(at.layer, 0)};
    const char *joints = is_air(at) ? ",^" : ",:";
    char *end = text;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        size_t length = strlen(parts[i].text);
        memcpy(end, parts[i].text, length);
        end += length;
        *end++ = joints[i];
    }
    return text;
}

void place_remark(const cm_map *map, const place *place, cm_notice_fn *notice, void *context)
{
    cm_surface at;
    double typed;
    if (!notice || place->kind != PLACE_HEIGHT || place_height(map, place, &typed, NULL) != CM_OK ||
        place_locate(map, place, CM_INVALID, &at, NULL) != CM_OK)
        return;
    double y = face_centre(cm_map_layer(map, at)->top);
    if (fabs(y - typed) > LIKELY_SLIP + SLACK)
        notify(notice, context, "%d,%d has no floor near height %s; the nearest, at %s, is taken",
               at.x, at.z, REAL(typed), FLOAT((float)y));
}

void cm_map_remark_on_place(const cm_map *map, const char *place, cm_notice_fn *notice,
                            void *context)
{
    struct place parsed;
    if (place_parse(place, &parsed, NULL) == CM_OK)
        place_remark(map, &parsed, notice, context);
}

cm_status cm_map_locate(const cm_map *map, const char *place, cm_surface *surface, cm_error *error)
{
    struct place parsed;
    TRY(place_parse(place, &parsed, error));
    return place_locate_or_air(map, &parsed, CM_INVALID, surface, error);
}
