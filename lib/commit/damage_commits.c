/* The commits that wear down and dig out: apply_damage and crater. */
#include "base/words.h"
#include "commit/area_arguments.h"
#include "commit/polyline.h"
#include "map/fixtures.h"
#include "map/opening_kind.h"
#include "world/area.h"
#include "world/piece_damage.h"

#include <math.h>
#include <stdlib.h>

static cm_status sphere_at(edit *edit, const point_or_place *target, double radius, area *sphere)
{
    cm_point at;
    TRY(locate_point(edit, target, &at));
    *sphere = sphere_around(edit->map, at, radius);
    return CM_OK;
}

/* ---- apply_damage ---- */

typedef struct damage_arguments {
    int32_t amount;
    const char *element;
    cm_region region;
    int32_t surface;
    struct layer_filter where;
    const char *unit, *aperture;
    area_arguments area;
    const char *panel;
    polyline line;
    double bottom, top;
} damage_arguments;

static cm_status damage_selected(edit *edit, const void *damage, int32_t x, int32_t z,
                                 column *column, size_t index)
{
    return damage_layer(edit, damage, x, z, column, index);
}

/* Of the named panel, if one is, and at the heights given. `along` may be NULL. */
static bool list_aimed_at(const cm_map *map, const damage_arguments *given, cm_column home,
                          const clipped_line *along, piece_keys *keys)
{
    for (pieces near = pieces_kept_in(map, (cm_region){home.x, home.z, 1, 1}, PANEL_PIECES);
         next_piece(&near);)
        if ((!given->panel || same_text(near.found.name, given->panel)) &&
            near.found.bottom < (float)given->top && near.found.top > (float)given->bottom &&
            (!along || lines_overlap(&near.found.line, along)) && !vec_push(keys, found_key(&near)))
            return false;
    return true;
}

static bool list_along_line(const cm_map *map, const damage_arguments *given, piece_keys *keys)
{
    for (size_t i = 1; i < given->line.points.count; i++) {
        clipped_line segment;
        if (!segment_in_panel(map, &given->line, i, (height_range){given->bottom, given->top},
                              &segment))
            continue;
        for (line_parts walk = parts_of(segment, map_region(map)); next_line_part(&walk);)
            if (!list_aimed_at(map, given, piece_home(map, &walk.part), &walk.part, keys))
                return false;
    }
    return true;
}

static cm_status damage_panels(edit *edit, const damage_arguments *given, const damage *damage)
{
    piece_keys keys = {0};
    bool by_line = given->line.points.count;
    if (given->panel)
        TRY(find_panel(edit, given->panel));
    if (by_line)
        TRY(check_polyline(edit, &given->line));
    bool ok = list_along_line(edit->map, given, &keys);
    for (cm_column at = {0}; ok && !by_line && next_panel_column(edit->map, given->panel, &at);
         at.x++)
        ok = list_aimed_at(edit->map, given, at, NULL, &keys);
    cm_status status =
        ok ? change_pieces(edit, &keys, damage_piece, damage) : fail_memory(edit->error);
    free(keys.items);
    TRY(status);
    if (keys.count)
        return CM_OK;
    return by_line
               ? refuse_no_panel_along(edit, &given->line, given->panel)
               : refuse(edit, "no part of the panel '%s' is left at those heights", given->panel);
}

static cm_status damage_glazing(edit *edit, const cm_aperture *window, const damage *damage)
{
    clipped_line line = aperture_line(window);
    piece_keys keys = {0};
    bool ok = true;
    for (pieces near = pieces_kept_in(edit->map, window->region, PANEL_PIECES);
         ok && next_piece(&near);)
        if (is_pane_of(&near.found, window, &line))
            ok = vec_push(&keys, found_key(&near));
    cm_status status =
        ok ? change_pieces(edit, &keys, damage_piece, damage) : fail_memory(edit->error);
    free(keys.items);
    return status;
}

static cm_status damage_aperture(edit *edit, const char *name, const damage *damage)
{
    const void *found;
    TRY(find_named(edit, RECORD_APERTURE, name, &found));
    const cm_aperture *aperture = found;
    TRY(damage_door(edit, damage, aperture));
    return line_is_given(aperture->line) ? damage_glazing(edit, aperture, damage) : CM_OK;
}

/* Any name is an element, so a typo would silently halve the damage. */
static void warn_about_typo(const edit *edit, const char *element)
{
    guess guess = {.typed = element};
    for (int type = 0; type <= UINT8_MAX; type++) {
        const cm_material *material = cm_map_material(edit->map, type);
        if (material && is_weak_to(material, element))
            return;
    }
    for (int type = 0; type <= UINT8_MAX; type++) {
        const cm_material *material = cm_map_material(edit->map, type);
        for (size_t i = 0; material && i < material->weak_to.count; i++)
            guess_offer(&guess, material->weak_to.items[i]);
    }
    if (guess.best && guess.distance <= strlen(element) / 3)
        notify(edit->options.notice, edit->options.notice_context, "no material is weak to '%s'%s",
               element, guess_hint(&guess));
}

static cm_status apply_damage(edit *edit, const void *arguments)
{
    const damage_arguments *given = arguments;
    damage damage = {given->amount, given->element};
    if (damage.element && edit->options.notice)
        warn_about_typo(edit, damage.element);
    /* A scheduled commit may be freed before its effects are reported. */
    if (edit->options.report && !arena_keep_text(&edit->scratch, &damage.element))
        return fail_memory(edit->error);
    if (count_areas(&given->area))
        return damage_area(edit, &given->area, &damage, &given->where);
    if (given->aperture)
        return damage_aperture(edit, given->aperture, &damage);
    if (given->panel || given->line.points.count)
        return damage_panels(edit, given, &damage);
    if (!given->unit)
        return change_selected(edit, &(selection){given->region, given->surface, given->where},
                               damage_selected, &damage);
    const token *unit;
    TRY(find_unit(edit, given->unit, "not a unit", &unit));
    return damage_unit(edit, unit, damage.amount, damage_cause(&damage));
}

static const char *check_damage(const void *arguments)
{
    const damage_arguments *given = arguments;
    bool by_region = !region_is_empty(given->region), by_radius = count_areas(&given->area);
    bool by_panel = given->panel || given->line.points.count;
    if (by_region + by_radius + by_panel + !!given->unit + !!given->aperture != 1)
        return "apply_damage needs one of 'region', 'unit', 'aperture' and 'at', or else 'panel' "
               "or 'line'";
    if (!by_panel && (given->bottom > 0 || given->top < CM_MAX_VERTICAL_BOUNDS))
        return "'bottom' and 'top' go with 'panel' or 'line'";
    if (given->top <= given->bottom)
        return "'top' must be above 'bottom'";
    return !by_region && (given->surface != -1 || (given->where.types.count && !by_radius))
               ? "'surface' and 'where' go with 'region'"
               : NULL;
}

static const field damage_fields[] = {
    FIELD(damage_arguments, amount, FIELD_INT, REQUIRED, .max = INT32_MAX, .help = "hit points"),
    FIELD(damage_arguments, element, FIELD_NAME,
          .help = "any name; it counts double against a weakness"),
    FIELD(damage_arguments, region, FIELD_STRUCT, .form = &region_form,
          .help = "[x, z, width, height]"),
    FIELD(damage_arguments, surface, FIELD_INT, .min = INT16_MIN, .max = INT16_MAX,
          .help = "its layer: 0 is the lowest, -1 (the default) the topmost"),
    FIELD(damage_arguments, where, FIELD_STRUCT, .form = &layer_filter_form,
          .help = "{type: MATERIALS}: pass over columns that do not match"),
    FIELD(damage_arguments, unit, FIELD_LABEL, .help = "or a unit's label"),
    FIELD(damage_arguments, aperture, FIELD_LABEL,
          .help = "or the name of a door or a glazed window"),
    FIELD(damage_arguments, panel, FIELD_LABEL,
          .help = "or of a panel; with a line, only along that"),
    FIELD(damage_arguments, line, FIELD_STRUCT, INLINE, .form = &polyline_form),
    FIELD(damage_arguments, bottom, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "of panels, spare the pieces that are lower"),
    FIELD(damage_arguments, top, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "and those that are higher"),
    FIELD(damage_arguments, area, FIELD_STRUCT, INLINE, .form = &area_arguments_form),
};
const commit_kind apply_damage_kind = {
    .name = "apply_damage",
    .form =
        &(const form){FORM("apply_damage", damage_arguments, damage_fields), .check = check_damage,
                      .defaults =
                          &(const damage_arguments){.surface = -1, .top = CM_MAX_VERTICAL_BOUNDS}},
    .apply = apply_damage,
    .summary = "harm layers, panels, doors or units; what is at 0 goes",
    .example = "{kind: apply_damage, at: [3.5,1,2.5], radius: 2, amount: 40, element: blast}",
};

/* ---- crater ---- */

typedef struct crater_arguments {
    cm_region region;
    point_or_place at;
    double radius;
    cm_layer band; /* only its faces count */
} crater_arguments;

static cm_status dig_column(edit *edit, const crater_arguments *crater, int32_t x, int32_t z)
{
    column column;
    edit_take_column(edit, x, z, &column);
    for (size_t i = column.count; i--;)
        if (material_of(edit->map, &column.layers[i])->hp)
            TRY(dig_layer(edit, &crater->band, "crater", x, z, &column, i));
    return edit_put_column_if_changed(edit, x, z, &column);
}

typedef struct crater_site {
    const crater_arguments *crater;
    area sphere;
} crater_site;

/* A point is in columns. */
static bool is_in_crater(const cm_map *map, const area *sphere, double x, double z)
{
    double east = x * map->rules->cell - sphere->centre.x,
           south = z * map->rules->cell - sphere->centre.z;
    return east * east + south * south <= (sphere->length + SLACK) * (sphere->length + SLACK);
}

/* Its context is the site. */
static cm_status dig_panel(edit *edit, const void *context, piece_list *list, size_t index)
{
    const crater_site *site = context;
    const cm_layer *band = &site->crater->band;
    cm_line ends = line_ends(&list->items[index].line);
    if (!list->items[index].material->hp ||
        !is_in_crater(edit->map, &site->sphere, (ends.from.x + ends.to.x) / 2,
                      (ends.from.z + ends.to.z) / 2))
        return CM_OK;
    return dig_piece(edit, (float)face_centre(band->bottom), (float)face_centre(band->top),
                     "crater", list, index);
}

static cm_status apply_crater(edit *edit, const void *arguments)
{
    const crater_arguments *crater = arguments;
    area sphere = {.length = INFINITY, .bounds = crater->region};
    TRY(crater->at.kind != GIVEN_NEITHER
            ? sphere_at(edit, &crater->at, crater->radius, &sphere)
            : map_check_region(edit->map, crater->region, CM_REFUSED, edit->error));
    for (store_cursor at = cursor_over(&edit->map->store, sphere.bounds); cursor_next(&at);)
        if (is_in_crater(edit->map, &sphere, at.x + 0.5, at.z + 0.5))
            TRY(dig_column(edit, crater, at.x, at.z));
    return change_pieces_in(edit, sphere.bounds, dig_panel, &(crater_site){crater, sphere});
}

static const char *check_crater(const void *arguments)
{
    const crater_arguments *crater = arguments;
    bool by_radius = crater->at.kind != GIVEN_NEITHER;
    if (by_radius != region_is_empty(crater->region))
        return "crater needs either 'region' or 'at'";
    if (by_radius == (bool)isnan(crater->radius))
        return "'at' and 'radius' go together";
    return face_under(crater->band.bottom, crater->band.top) && layer_has_volume(&crater->band)
               ? NULL
               : "a crater's top must be above its bottom";
}

#define SKY CM_MAX_VERTICAL_BOUNDS
static const field crater_fields[] = {
    FIELD(crater_arguments, region, FIELD_STRUCT, .form = &region_form,
          .help = "[x, z, width, height]"),
    FIELD(crater_arguments, at, FIELD_CUSTOM, .custom = &point_or_place_field,
          .help = "or a point [x, y, z] or a place, with"),
    FIELD(crater_arguments, radius, FIELD_REAL, IN_METRES, .max = 1e10,
          .help = "metres on the plan, to the centres of columns"),
    FIELD_AS("bottom", crater_arguments, band.bottom, FIELD_HEIGHTS, REQUIRED,
             .help = "one height, or four: NW, NE, SE, SW"),
    FIELD_AS("top", crater_arguments, band.top, FIELD_HEIGHTS, .help = "likewise (the sky)"),
};
const commit_kind crater_kind = {
    .name = "crater",
    .form = &(const form){FORM("crater", crater_arguments, crater_fields), .check = check_crater,
                          .defaults = &(const crater_arguments){.radius = NAN,
                                                                .band.top = {SKY, SKY, SKY, SKY}}},
    .apply = apply_crater,
    .summary = "cut a band of heights out of the destructible layers and panels",
    .example = "{kind: crater, at: \"8,8\", radius: 3, bottom: 0.5}",
};
