#include "commit/fixture_commits.h"
#include "commit/lookup.h"
#include "map/fixtures.h"
#include "map/obstacles.h"

#include <math.h>

#define DOOR_HEIGHT 2.25 /* with nothing overhead */
#define LEAST_OPENING 1.0
enum {
    DOOR_HP = 50
};

/* ---- set_aperture ---- */

/* The air between height `y` and the next solid above it. */
static double room_above(const cm_map *map, stack stack, double y)
{
    for (const cm_layer *layer = stack.layers; layer != stack.layers + stack.count; layer++)
        if (is_solid(map, layer) && face_centre(layer->top) > y + SLACK)
            return face_centre(layer->bottom) - y;
    return INFINITY;
}

/* The lowest solid surface with `height` of room above it. */
static double lowest_sill(const cm_map *map, stack stack, double height)
{
    for (size_t i = 0; i < stack.count; i++) {
        double y = face_centre(stack.layers[i].top);
        if (is_solid(map, &stack.layers[i]) && room_above(map, stack, y) >= height - SLACK)
            return y;
    }
    return 0;
}

static cm_aperture usual_aperture(const cm_map *map, const set_aperture_arguments *set)
{
    stack stack = map_column(map, set->region.x, set->region.z);
    double y = isnan(set->y)
                   ? lowest_sill(map, stack, isnan(set->height) ? LEAST_OPENING : set->height)
                   : set->y;
    double room = stack.count ? room_above(map, stack, y) : INFINITY;
    return (cm_aperture){.name = set->name,
                         .region = set->region,
                         .y = y,
                         .width = MAX(set->region.width, set->region.height) * map->rules->cell,
                         .height = room > SLACK && isfinite(room) ? room : DOOR_HEIGHT,
                         .hp = set->door.given ? DOOR_HP : 0};
}

static void overlay(cm_aperture *aperture, const set_aperture_arguments *set)
{
    aperture->y = isnan(set->y) ? aperture->y : set->y;
    aperture->width = isnan(set->width) ? aperture->width : set->width;
    aperture->height = isnan(set->height) ? aperture->height : set->height;
    aperture->closed = set->door.given ? set->door.closed : aperture->closed;
    if (set->hp != INT_UNSET) {
        aperture->hp = set->hp;
        aperture->broken = false;
        aperture->wall = NULL;
    }
}

static cm_status check_can_close(edit *edit, const cm_aperture *door)
{
    if (door->broken)
        return refuse(edit, "'%s' has no door left to close (giving 'hp' fits a new one)",
                      door->name);
    const token *unit = unit_in_box(edit->map, door_box(door), NULL);
    return unit ? refuse_collision(edit, unit, "the door '%s' cannot close on the unit '%s'",
                                   door->name, unit->token.label)
                : CM_OK;
}

static cm_status carve(edit *edit, const cm_aperture *aperture)
{
    cm_layer room = {0};
    face_fill(room.bottom, (float)aperture->y);
    face_fill(room.top, (float)(aperture->y + aperture->height));
    for (store_cursor at = cursor_over(&edit->map->store, aperture->region); cursor_next(&at);) {
        column column;
        edit_take_column(edit, at.x, at.z, &column);
        column_carve(&column, &room);
        TRY(edit_put_column(edit, at.x, at.z, &column));
    }
    return CM_OK;
}

static cm_status apply_set_aperture(edit *edit, const void *arguments)
{
    const set_aperture_arguments *set = arguments;
    cm_aperture aperture;
    if (region_is_empty(set->region)) {
        const void *old;
        cm_status status = find_named(edit, RECORD_APERTURE, set->name, &old);
        TRY(error_within(edit->error, status, "no 'region' is given, and "));
        aperture = *(const cm_aperture *)old;
    } else {
        TRY(map_check_region(edit->map, set->region, CM_REFUSED, edit->error));
        aperture = usual_aperture(edit->map, set);
    }
    overlay(&aperture, set);
    if (aperture.closed)
        TRY(check_can_close(edit, &aperture));
    if (set->carve)
        TRY(carve(edit, &aperture));
    if (!region_is_empty(set->region) || !isnan(set->y) || !isnan(set->height))
        untrack_fixture(&edit->tracking, RECORD_APERTURE, aperture.name);
    return edit_put_record(edit, RECORD_APERTURE, &aperture);
}

static const char *check_set_aperture(const void *arguments)
{
    const set_aperture_arguments *set = arguments;
    return set->carve && isnan(set->y) ? "'carve' needs 'y', the height of the sill" : NULL;
}

static const field door_fields[] = {
    FIELD(struct door_state, closed, FIELD_BOOL, .help = "whether its door is shut"),
};
static const form door_form = {FORM("a door", struct door_state, door_fields),
                               .given = offsetof(struct door_state, given)};
static const field set_aperture_fields[] = {
    FIELD(set_aperture_arguments, name, FIELD_LABEL, REQUIRED,
          .help = "without a region, the one to change"),
    FIELD(set_aperture_arguments, region, FIELD_STRUCT, .form = &region_form,
          .help = "[x, z, width, height]"),
    FIELD(set_aperture_arguments, y, FIELD_REAL, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "its sill (the lowest surface with room)"),
    FIELD(set_aperture_arguments, width, FIELD_REAL, .min = 0.001, .max = 1e10,
          .help = "in metres (the region's longer side)"),
    FIELD(set_aperture_arguments, height, FIELD_REAL, .min = 0.001, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "in metres (up to the lintel, or 2.25)"),
    FIELD(set_aperture_arguments, door, FIELD_STRUCT, INLINE, .form = &door_form),
    FIELD(set_aperture_arguments, hp, FIELD_INT, .max = INT32_MAX,
          .help = "of its door (50); 0 for indestructible"),
    FIELD(set_aperture_arguments, carve, FIELD_BOOL, .help = "cut the opening out of the layers"),
};
const commit_kind set_aperture_kind = {
    .name = "set_aperture",
    .form = &(const form){FORM("set_aperture", set_aperture_arguments, set_aperture_fields),
                          .check = check_set_aperture,
                          .defaults =
                              &(const set_aperture_arguments){
                                  .y = NAN, .width = NAN, .height = NAN, .hp = INT_UNSET}},
    .apply = apply_set_aperture,
    .summary = "declare an opening, or open or close its door",
    .example = "{kind: set_aperture, name: gate, region: [3,2,1,1], width: 0.9, closed: true}",
};

/* ---- set_link ---- */

static cm_status locate_end(edit *edit, const place *place, cm_position *end)
{
    cm_surface surface;
    TRY(locate_place(edit, place, &surface));
    *end = surface_position(edit->map, surface);
    return CM_OK;
}

static cm_status apply_set_link(edit *edit, const void *arguments)
{
    const set_link_arguments *set = arguments;
    cm_link link = {.name = set->name,
                    .tag = set->tag ? set->tag : ((const cm_link *)link_form.defaults)->tag,
                    .one_way = set->one_way};
    TRY(locate_end(edit, &set->from, &link.from));
    TRY(locate_end(edit, &set->to, &link.to));
    double distance = sqrt(squared_distance(edit->map, link.from, link.to));
    if (distance == 0)
        return refuse(edit,
                      "both ends of the link '%s' are on one surface (\"X,Z:0\" names the lowest)",
                      set->name);
    link.cost = isnan(set->cost) ? distance : set->cost;
    untrack_fixture(&edit->tracking, RECORD_LINK, link.name);
    return edit_put_record(edit, RECORD_LINK, &link);
}

static const field set_link_fields[] = {
    FIELD(set_link_arguments, name, FIELD_LABEL, REQUIRED,
          .help = "it replaces a link of this name"),
    FIELD(set_link_arguments, tag, FIELD_NAME, .help = "what it is (ladder)"),
    FIELD(set_link_arguments, from, FIELD_CUSTOM, REQUIRED, .custom = &place_field,
          .help = "a place"),
    FIELD(set_link_arguments, to, FIELD_CUSTOM, REQUIRED, .custom = &place_field,
          .help = "another"),
    FIELD(set_link_arguments, cost, FIELD_REAL, .max = 1000000,
          .help = "in metres (the distance between them)"),
    FIELD(set_link_arguments, one_way, FIELD_BOOL, .help = "there is no way back"),
};
const commit_kind set_link_kind = {
    .name = "set_link",
    .form = &(const form){FORM("set_link", set_link_arguments, set_link_fields),
                          .defaults = &(const set_link_arguments){.cost = NAN}},
    .apply = apply_set_link,
    .summary = "join two surfaces by a ladder, a hatch or a lift",
    .example = "{kind: set_link, name: rope, from: \"2,2\", to: \"3,2\", cost: 4}",
};

/* ---- Removals ---- */

typedef struct removal {
    const char *name;
} removal;

static cm_status remove_named(edit *edit, record_kind kind, const removal *which)
{
    const void *record;
    TRY(find_named(edit, kind, which->name, &record));
    return edit_remove_record(edit, record);
}

static cm_status apply_remove_aperture(edit *edit, const void *arguments)
{
    return remove_named(edit, RECORD_APERTURE, arguments);
}

static cm_status apply_remove_link(edit *edit, const void *arguments)
{
    return remove_named(edit, RECORD_LINK, arguments);
}

static const field removal_fields[] = {
    FIELD(removal, name, FIELD_LABEL, REQUIRED, .help = "which one")};
const commit_kind remove_aperture_kind = {
    .name = "remove_aperture",
    .form = &(const form){FORM("remove_aperture", removal, removal_fields)},
    .apply = apply_remove_aperture,
    .summary = "remove an aperture and its door; the layers stay",
    .example = "{kind: remove_aperture, name: gate}",
};
const commit_kind remove_link_kind = {
    .name = "remove_link",
    .form = &(const form){FORM("remove_link", removal, removal_fields)},
    .apply = apply_remove_link,
    .summary = "remove a link",
    .example = "{kind: remove_link, name: rope}",
};
