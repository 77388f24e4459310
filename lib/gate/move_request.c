#include "gate/move_request.h"
#include "text/notation.h"
#include "text/write.h"

#include <math.h>

#define ALLOWANCES "inches (7in), metres (14m), feet (30ft), tiles (6tiles) or unlimited"

static const char *check_request(const void *value)
{
    const move_request *move = value;
    if (move->modes.count && move->modes.count != move->via.count + 1)
        return "'modes' has one for each place of 'via', and one for 'to'";
    return !move->allowance || is_allowance(move->allowance) ? NULL : "'allowance' is " ALLOWANCES;
}

static const field request_fields[] = {
    FIELD(move_request, unit, FIELD_LABEL, REQUIRED, .help = "its label"),
    FIELD(move_request, from, FIELD_CUSTOM, .custom = &place_field, .help = "where it must be now"),
    FIELD(move_request, via, FIELD_LIST, .item = ITEM(place, FIELD_CUSTOM, .custom = &place_field),
          .help = "places on the way, joined by straight lines"),
    FIELD(move_request, to, FIELD_CUSTOM, REQUIRED, .custom = &place_field,
          .help = "where it ends"),
    FIELD(move_request, allowance, FIELD_NAME, IN_METRES,
          .help = "how far it may go: 14m, 30ft, 7in, unlimited"),
    FIELD(move_request, mode, FIELD_NAME, .help = "keep to walk, jump, vault, climb, swim or fly"),
    FIELD(move_request, overlap, FIELD_NAME, .help = "mounted, carried...: always RULE_PENDING"),
    FIELD(move_request, require, FIELD_NAME, .help = "keep to this improvement or flag"),
    FIELD(move_request, topmost, FIELD_BOOL, .help = "keep to each column's topmost layer"),
    FIELD(move_request, walker, FIELD_STRUCT, .form = &walker_patch_form,
          .help = "settings for this move, over the unit's own"),
    FIELD(move_request, halt, FIELD_BOOL, .help = "stop on seeing a new enemy"),
    FIELD(move_request, modes, FIELD_LIST, .item = ITEM(cm_mode, FIELD_ENUM, .names = mode_names),
          .help = "the one to try first for each segment"),
};
const form move_request_form = {FORM("move_unit", move_request, request_fields),
                                .check = check_request};

void cm_move_init(cm_move *move, size_t size)
{
    options_init(move, size, &(cm_move){0}, sizeof *move);
}

cm_status move_take(const cm_move *given, taken_move *taken, cm_error *error)
{
    cm_move *move = &taken->move;
    cm_move_init(move, sizeof *move);
    cm_walker_init(&taken->walker, sizeof taken->walker);
    TRY(options_take(move, given, error));
    TRY(options_take(&taken->walker, move->walker, error));
    move->walker = move->walker ? &taken->walker : NULL;
    const char *twice = move->from && move->from_surface              ? "from"
                        : move->via.count && move->via_surfaces.count ? "via"
                        : move->to && move->to_surface                ? "to"
                        : move->allowance && move->allowance_metres   ? "allowance"
                                                                      : NULL;
    if (twice)
        return fail(error, CM_INVALID, "a move has its '%s' both as text and as a value", twice);
    if (move->allowance_metres && !(*move->allowance_metres >= 0))
        return fail(error, CM_INVALID, "an allowance must be 0 m or more, not %s",
                    REAL(*move->allowance_metres));
    if (move->allowance_metres) {
        taken->allowance = length_text(*move->allowance_metres);
        move->allowance = taken->allowance.text;
    }
    return CM_OK;
}

/* With neither, it leaves the place as it is. */
static cm_status take_place(const char *text, const cm_surface *surface, place *place,
                            cm_error *error)
{
    if (surface)
        *place = place_of(*surface);
    return text ? place_parse(text, place, error) : CM_OK;
}

cm_status request_places(const cm_move *move, place *via, move_request *request, cm_error *error)
{
    if (!move->to && !move->to_surface)
        return fail(error, CM_INVALID, "a move needs a place to go to");
    TRY(take_place(move->from, move->from_surface, &request->from, error));
    for (size_t i = 0; i < move->via.count; i++)
        TRY(place_parse(move->via.items[i], &via[i], error));
    for (size_t i = 0; i < move->via_surfaces.count; i++)
        via[i] = place_of(move->via_surfaces.items[i]);
    request->via.items = via;
    request->via.count = move_via_count(move);
    return take_place(move->to, move->to_surface, &request->to, error);
}

static bool scan_allowance(const char *text, typed_length *typed)
{
    *typed = (typed_length){.amount = INFINITY};
    return same_word(text, "unlimited") ||
           (parse_length(text, typed) && typed->amount >= 0 && typed->unit != LENGTH_BARE);
}

bool is_allowance(const char *text)
{
    typed_length typed;
    return scan_allowance(text, &typed);
}

cm_status allowance_parse(const cm_map *map, const char *text, const char *noun, double *metres,
                          cm_error *error)
{
    typed_length typed;
    if (!scan_allowance(text, &typed))
        return fail(error, CM_INVALID, "'%s' is not an %s: give " ALLOWANCES, text, noun);
    if (typed.unit == LENGTH_INCHES && map->rules->inch == 0)
        return fail_because(error, CM_REASON_RULE_PENDING,
                            "the %s is in inches, and the map has no 'inch'", noun);
    *metres = INFINITY;
    return isinf(typed.amount) ? CM_OK
                               : length_in_metres(typed, scale_of(map->rules), metres, error);
}

cm_status cm_allowance_parse(const cm_map *map, const char *text, double *metres, cm_error *error)
{
    if (!text)
        return fail_because(error, CM_REASON_RULE_PENDING,
                            "no allowance is given, such as 7in, 14m or unlimited");
    return allowance_parse(map, text, "allowance", metres, error);
}

/* The bits of a walker's patch for the members between two offsets. */
static uint64_t settings_between(size_t first, size_t end)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < walker_patch_form.count; i++) {
        size_t offset = walker_patch_form.fields[i].offset;
        bits |= (uint64_t)(offset >= first && offset < end) << i;
    }
    return bits;
}

move_request request_settings(const cm_move *move)
{
    static const char *const all[] = {"all"};
    move_request made;
    form_init(&move_request_form, &made);
    made.unit = move->unit;
    made.allowance = move->allowance;
    made.mode = move->mode;
    made.overlap = move->overlap;
    made.require = move->require;
    made.topmost = move->topmost;
    made.halt = move->halt;
    if (move->walker) {
        made.walker.walker = *move->walker;
        made.walker.given = settings_between(0, offsetof(cm_walker, sight_range)) |
                            settings_between(offsetof(cm_walker, jump), sizeof(cm_walker));
        if (!made.walker.walker.links.count) /* written out, an empty list would mean none */
            made.walker.walker.links = (cm_names){all, 1};
    }
    return made;
}

/* A request need not say that a module is off, if the unit has none. */
static void drop_needless_switches(const cm_walker *own, walker_patch *patch)
{
    for (size_t i = 0; i < walker_patch_form.count; i++) {
        const field *setting = &walker_patch_form.fields[i];
        if (setting->form && is_switched_off(setting->form, field_in(setting, own)) &&
            is_switched_off(setting->form, field_in(setting, patch)))
            patch->given &= ~(UINT64_C(1) << i);
    }
}

cm_status route_commit_text(const cm_map *map, const cm_move *move, const cm_route *route,
                            bool by_steps, cm_buffer *text, cm_error *error)
{
    if (!move->unit)
        return fail(error, CM_INVALID, "a move_unit needs a unit");
    if (route->reason != CM_REASON_VALID || !route->count)
        return fail(error, CM_INVALID, "a move_unit needs a valid route with its waypoints");
    place *places = cm_calloc(route->count, sizeof *places);
    cm_mode *modes = cm_calloc(route->count, sizeof *modes);
    if (!places || !modes) {
        cm_free(places);
        cm_free(modes);
        return fail_memory(error);
    }
    move_request made = request_settings(move);
    const cm_walker *own = cm_token_walker(cm_map_find_token(map, made.unit));
    cm_walker walker = *own;
    form_overlay(&walker_patch_form, &made.walker, &walker);
    drop_needless_switches(own, &made.walker);
    /* A route is in no mode that the walker lacks, whatever was asked for. */
    if (choose_modes(&walker, made.mode, &(mode_set){0}, NULL) != CM_OK)
        made.mode = NULL;
    for (size_t i = 0; i < route->count; i++) {
        cm_surface at = route->waypoints[i].at;
        places[i] = cm_map_viewer(map) && !is_air(at)
                        ? (place){PLACE_HEIGHT, at.x, at.z, .y = route->waypoints[i].y}
                        : place_of(at);
        unsigned mode = route->waypoints[i].mode;
        modes[i] = mode <= CM_MODE_FLY && modes_of(&walker) >> mode & 1 ? mode : CM_MODE_WALK;
        if (i && by_steps && modes[i] != CM_MODE_WALK) {
            made.modes.items = modes + 1;
            made.modes.count = route->count - 1;
        }
    }
    made.from = places[0];
    made.via.items = places + 1;
    made.via.count = MAX(route->count, 2) - 2;
    made.to = places[route->count - 1];
    made.allowance = move->allowance ? move->allowance : "unlimited";
    made.overlap = NULL;
    writer writer;
    answer_start(&writer, cm_buffer_sink(text));
    put_text(&writer, "kind", "move_unit");
    write_members(&writer, &move_request_form, &made);
    write_close(&writer, '}');
    cm_free(places);
    cm_free(modes);
    return out_finish(&writer.out, error);
}
