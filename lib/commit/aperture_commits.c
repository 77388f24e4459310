#include "commit/aperture_commits.h"
#include "base/number.h"
#include "commit/lookup.h"
#include "edit/piece_edits.h"
#include "map/fixtures.h"
#include "map/obstacles.h"

#include <math.h>

#define DOOR_HEIGHT 2.25 /* with nothing overhead */
enum {
    DOOR_HP = 50
};

/* ---- What is left out ---- */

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

/* Its sill is that of the highest of some columns, and its height the least room in them. */
static cm_aperture usual_aperture(const cm_map *map, const set_aperture_arguments *set,
                                  cm_region columns)
{
    double y = 0, room = INFINITY;
    double needed = isnan(set->height) || set->line.points.count ? LEAST_DOOR : set->height;
    for (store_cursor at = cursor_over(&map->store, columns); cursor_next(&at);)
        y = fmax(y, lowest_sill(map, at.stack, needed));
    y = isnan(set->y) ? y : set->y;
    for (store_cursor at = cursor_over(&map->store, columns); cursor_next(&at);)
        room = fmin(room, room_above(map, at.stack, y));
    return (cm_aperture){.name = set->name,
                         .region = set->region,
                         .y = y,
                         .width = MAX(set->region.width, set->region.height) * map->rules->cell,
                         .height = room > SLACK && isfinite(room) ? room : DOOR_HEIGHT,
                         .closed = set->door.locked || set->door.secret,
                         .hp = set->door.given ? DOOR_HP : 0};
}

static void overlay(cm_aperture *aperture, const set_aperture_arguments *set)
{
    aperture->y = isnan(set->y) ? aperture->y : set->y;
    aperture->width = isnan(set->width) ? aperture->width : set->width;
    aperture->height = isnan(set->height) ? aperture->height : set->height;
    aperture->closed = set->door.given & GIVES_CLOSED ? set->door.closed : aperture->closed;
    aperture->locked = set->door.given & GIVES_LOCKED ? set->door.locked : aperture->locked;
    aperture->secret = set->door.given & GIVES_SECRET ? set->door.secret : aperture->secret;
    if (set->hp != INT_UNSET) {
        aperture->hp = set->hp;
        aperture->full_hp = 0;
        aperture->broken = false;
        aperture->wall = NULL;
    }
}

/* ---- One with a line ---- */

/* The middle of its part on the map, as the least box of the grid that holds that. */
static fixed_box middle_of(const cm_map *map, const cm_aperture *aperture)
{
    clipped_line line = aperture_line(aperture);
    (void)line_clip(&line, region_box(map_region(map)));
    fixed_point sum = {line.box.least.x + line.box.most.x, line.box.least.z + line.box.most.z};
    return (fixed_box){{sum.x / 2, sum.z / 2}, {(sum.x + 1) / 2, (sum.z + 1) / 2}};
}

static cm_region columns_at_middle(const cm_map *map, const cm_aperture *aperture)
{
    return region_overlap(line_columns(&(clipped_line){.box = middle_of(map, aperture)}),
                          aperture->region);
}

/* Of the pieces across its middle that reach above a height, the lowest. False if there is none. */
static bool find_piece_over(const cm_map *map, const cm_aperture *aperture, double y, piece *found)
{
    clipped_line line = aperture_line(aperture);
    fixed_box middle = middle_of(map, aperture);
    *found = (piece){.bottom = INFINITY};
    for (pieces near = pieces_touching(map, columns_at_middle(map, aperture), PANEL_PIECES);
         next_piece(&near);)
        if (near.found.top > y + SLACK && near.found.bottom < found->bottom &&
            line_runs_near(&line, &near.found.line) &&
            line_meets_box(&near.found.line,
                           line_held_to(&(clipped_line){.box = middle}, &near.found.line).box))
            *found = near.found;
    return found->material != NULL;
}

/* Up to a lintel, or to the top of a low fence that it is cut from. */
static double usual_height(const cm_map *map, const cm_aperture *aperture, bool carve)
{
    double height = carve ? fmin(aperture->height, DOOR_HEIGHT) : aperture->height;
    piece over;
    if (!find_piece_over(map, aperture, aperture->y, &over))
        return height;
    if (over.bottom >= aperture->y + LEAST_DOOR)
        return fmin(height, over.bottom - aperture->y);
    return find_piece_over(map, aperture, over.top, &(piece){0})
               ? height
               : fmin(height, over.top - aperture->y);
}

static cm_status aperture_on_line(edit *edit, const set_aperture_arguments *set,
                                  cm_aperture *aperture)
{
    const cm_map *map = edit->map;
    TRY(check_polyline(edit, &set->line));
    clipped_line given =
        snapped_line((cm_line){set->line.points.items[0], set->line.points.items[1]});
    cm_aperture placed = {.line = {fixed_vertex(given.from), fixed_vertex(given.to)}};
    placed.region = aperture_columns(map, &placed);
    *aperture = usual_aperture(map, set, columns_at_middle(map, &placed));
    aperture->line = placed.line;
    aperture->region = placed.region;
    double dx = placed.line.to.x - placed.line.from.x, dz = placed.line.to.z - placed.line.from.z;
    aperture->width = fmax(sqrt(dx * dx + dz * dz) * map->rules->cell, THINNEST_APERTURE);
    aperture->height = usual_height(map, aperture, set->carve);
    return CM_OK;
}

/* Holds it to a slanting panel that it nearly lies in, and cuts that. */
static cm_status carve_pieces(edit *edit, cm_aperture *aperture)
{
    clipped_line given = snapped_line(aperture->line);
    piece_cut cut = {.bottom = (float)aperture->y, .top = (float)(aperture->y + aperture->height)};
    piece panel;
    bool met = false;
    if (find_piece_along(edit->map, &given, cut.bottom, cut.top, &panel) &&
        !lines_collinear(&given, &panel.line)) {
        aperture->along = (cm_line){fixed_vertex(panel.line.from), fixed_vertex(panel.line.to)};
        aperture->region = aperture_columns(edit->map, aperture);
        TRY(as_refusal(edit, check_aperture(edit->map, aperture, edit->error)));
    }
    cut.line = aperture_line(aperture);
    TRY(edit_cut_pieces(edit, cut, &met));
    for (pieces near = pieces_touching(edit->map, aperture->region, PANEL_PIECES);
         !met && next_piece(&near);) /* it may be in a gap already */
        met = piece_overlaps(&near.found, cut.bottom, cut.top) &&
              lines_touch(&near.found.line, &cut.line);
    return met ? CM_OK
               : refuse(edit, "there is no panel to carve from [%s, %s] to [%s, %s] at height %s",
                        REAL(aperture->line.from.x), REAL(aperture->line.from.z),
                        REAL(aperture->line.to.x), REAL(aperture->line.to.z), REAL(aperture->y));
}

static cm_status check_room_on_line(edit *edit, const cm_aperture *aperture)
{
    const cm_map *map = edit->map;
    cm_region middle = columns_at_middle(map, aperture);
    height_range whole = {aperture->y, aperture->y + aperture->height};
    double half = (whole.low + whole.high) / 2;
    piece over;
    if (whole.high > map->header.vertical_bounds + SLACK)
        return refuse(edit, "column %d,%d: '%s' would pass the vertical bounds of %d", middle.x,
                      middle.z, aperture->name, map->header.vertical_bounds);
    for (store_cursor at = cursor_over(&map->store, middle); cursor_next(&at);)
        if (!has_room_for_door(map, at.stack, aperture->y, aperture->height))
            return refuse(edit, "column %d,%d has no room for '%s': it is solid from %s to %s",
                          at.x, at.z, aperture->name, REAL(whole.low), FLOAT((float)whole.high));
    if (find_piece_over(map, aperture, half, &over) && over.bottom < half && !is_glazing(&over))
        return refuse(edit,
                      "column %d,%d has no room for '%s': a panel of %s is there (\"carve\": true "
                      "cuts the opening)",
                      over.home.x, over.home.z, aperture->name, over.material->name);
    return CM_OK;
}

/* ---- Applying ---- */

/* One with a line must be stored already. */
static const token *unit_in_door(const cm_map *map, const cm_aperture *door)
{
    const token *unit;
    piece found;
    if (!line_is_given(door->line))
        return unit_in_box(map, door_box(door), NULL);
    for (nearby near = nearby_start(map, RECORD_TOKEN, door->region); (unit = nearby_next(&near));)
        if (unit->token.kind == CM_TOKEN_UNIT &&
            piece_across_unit(map, unit, CLOSED_DOOR_PIECES, &found) &&
            same_text(found.name, door->name))
            break;
    return unit;
}

static cm_status check_can_close(edit *edit, const cm_aperture *door)
{
    if (door->broken)
        return refuse(edit, "'%s' has no door left to close (giving 'hp' fits a new one)",
                      door->name);
    const token *unit = unit_in_door(edit->map, door);
    return unit ? refuse_collision(edit, unit, "the door '%s' cannot close on the unit '%s'",
                                   door->name, unit->token.label)
                : CM_OK;
}

static cm_status carve_layers(edit *edit, const cm_aperture *aperture)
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

/* A region was probably given for a line, if it has no solid to cut and a panel runs beside it. */
static void warn_about_region(const edit *edit, const cm_aperture *aperture)
{
    height_range whole = {aperture->y, aperture->y + aperture->height};
    for (store_cursor at = cursor_over(&edit->map->store, aperture->region); cursor_next(&at);) {
        height_range open = tallest_opening(edit->map, at.stack, whole);
        if (open.high - open.low < aperture->height / 2)
            return;
    }
    for (pieces near = pieces_touching(edit->map, aperture->region, PANEL_PIECES);
         !edit->is_replayed && next_piece(&near);)
        if (piece_overlaps(&near.found, whole.low, whole.high) &&
            line_clip(&near.found.line, region_box(aperture->region))) {
            notify(
                edit->options.notice, edit->options.notice_context,
                "a 'region' carves only layers: to cut '%s' from the panel at %d,%d, give a 'line'",
                aperture->name, near.found.home.x, near.found.home.z);
            return;
        }
}

static cm_status start_aperture(edit *edit, const set_aperture_arguments *set,
                                cm_aperture *aperture)
{
    const void *old;
    if (set->line.points.count)
        return aperture_on_line(edit, set, aperture);
    if (!region_is_empty(set->region)) {
        TRY(map_check_region(edit->map, set->region, CM_REFUSED, edit->error));
        *aperture = usual_aperture(edit->map, set, (cm_region){set->region.x, set->region.z, 1, 1});
        return CM_OK;
    }
    cm_status status = find_named(edit, RECORD_APERTURE, set->name, &old);
    TRY(error_within(edit->error, status, "no 'region' or 'line' is given, and "));
    *aperture = *(const cm_aperture *)old;
    return CM_OK;
}

static cm_status apply_set_aperture(edit *edit, const void *arguments)
{
    const set_aperture_arguments *set = arguments;
    bool moves = !region_is_empty(set->region) || set->line.points.count || !isnan(set->y) ||
                 !isnan(set->height);
    cm_aperture aperture;
    TRY(start_aperture(edit, set, &aperture));
    overlay(&aperture, set);
    bool thin = line_is_given(aperture.line);
    if (aperture.closed && !thin)
        TRY(check_can_close(edit, &aperture));
    if (set->carve && !thin && map_has_pieces(edit->map))
        warn_about_region(edit, &aperture);
    if (set->carve)
        TRY(thin ? carve_pieces(edit, &aperture) : carve_layers(edit, &aperture));
    if (moves && thin)
        TRY(check_room_on_line(edit, &aperture));
    if (moves)
        untrack_fixture(&edit->tracking, RECORD_APERTURE, aperture.name);
    TRY(edit_put_record(edit, RECORD_APERTURE, &aperture));
    return aperture.closed && thin ? check_can_close(edit, &aperture) : CM_OK;
}

static const char *check_set_aperture(const void *arguments)
{
    const set_aperture_arguments *set = arguments;
    if (!set->line.points.count)
        return set->carve && isnan(set->y) ? "'carve' needs 'y', the height of the sill" : NULL;
    if (!region_is_empty(set->region))
        return "an aperture takes a 'region' or a 'line', not both";
    return set->line.points.count == 2 ? NULL : "an aperture's line has 2 points";
}

static const field door_fields[] = {
    FIELD(struct door_state, closed, FIELD_BOOL, .help = "whether its door is shut"),
    FIELD(struct door_state, locked, FIELD_BOOL, .help = "walkers that open doors do not pass it"),
    FIELD(struct door_state, secret, FIELD_BOOL, .help = "while shut, teams take it for a wall"),
};
static const form door_form = {FORM("a door", struct door_state, door_fields),
                               .given = offsetof(struct door_state, given)};
static const field set_aperture_fields[] = {
    FIELD(set_aperture_arguments, name, FIELD_LABEL, REQUIRED,
          .help = "without a region or line, the one to change"),
    FIELD(set_aperture_arguments, region, FIELD_STRUCT, .form = &region_form,
          .help = "[x, z, width, height]; or a line, in a thin wall"),
    FIELD(set_aperture_arguments, line, FIELD_STRUCT, INLINE, .form = &polyline_form),
    FIELD(set_aperture_arguments, y, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "its sill (the lowest surface with room)"),
    FIELD(set_aperture_arguments, width, FIELD_REAL, IN_METRES, .min = 0.001, .max = 1e10,
          .help = "in metres (its line, or the region's longer side)"),
    FIELD(set_aperture_arguments, height, FIELD_REAL, IN_METRES, .min = 0.001,
          .max = CM_MAX_VERTICAL_BOUNDS, .help = "in metres (up to the lintel, or 2.25)"),
    FIELD(set_aperture_arguments, door, FIELD_STRUCT, INLINE, .form = &door_form),
    FIELD(set_aperture_arguments, hp, FIELD_INT, .max = INT32_MAX,
          .help = "of its door (50); 0 for indestructible"),
    FIELD(set_aperture_arguments, carve, FIELD_BOOL,
          .help = "cut the opening out of the layers, or panels"),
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
