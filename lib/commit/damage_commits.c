/* The commits that wear down and dig out: apply_damage and crater. */
#include "base/words.h"
#include "commit/area_arguments.h"
#include "commit/targets.h"
#include "world/area.h"

#include <math.h>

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
    targets targets;
    area_arguments area;
} damage_arguments;

static cm_status damage_selected(edit *edit, const void *damage, int32_t x, int32_t z,
                                 column *column, size_t index)
{
    return damage_layer(edit, damage, x, z, column, index);
}

static cm_status damage_chosen_door(edit *edit, const void *damage, const cm_aperture *door)
{
    return damage_door(edit, damage, door);
}

static cm_status damage_chosen_unit(edit *edit, const void *context, const token *unit)
{
    const damage *damage = context;
    return damage_unit(edit, unit, damage->amount, damage_cause(damage));
}

static const target_changes harms = {damage_selected, damage_piece, damage_chosen_door,
                                     damage_chosen_unit};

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
    damage damage = {MAX(given->amount, 0), given->element};
    if (damage.element && edit->options.notice)
        warn_about_typo(edit, damage.element);
    /* A scheduled commit may be freed before its effects are reported. */
    if (edit->options.report && !arena_keep_text(&edit->scratch, &damage.element))
        return fail_memory(edit->error);
    if (count_areas(&given->area))
        return damage_area(edit, &given->area, &damage, &given->targets.where);
    return change_targets(edit, &given->targets, &harms, &damage);
}

static const char *check_damage(const void *arguments)
{
    const damage_arguments *given = arguments;
    targets others = given->targets;
    if (given->amount < 0 && given->area.unit_amount < 0)
        return "apply_damage needs an 'amount'";
    if (count_targets(&others) + count_areas(&given->area) != 1)
        return "apply_damage needs one of 'region', 'unit', 'aperture' and 'at', or else 'panel' "
               "or 'line', or a 'cone' or a 'beam'";
    if (count_areas(&given->area))
        others.where.types.count = 0;
    return check_targets(&others);
}

static const field damage_fields[] = {
    FIELD(damage_arguments, amount, FIELD_INT, .max = INT32_MAX,
          .help = "hit points; required, unless there is a unit_amount"),
    FIELD(damage_arguments, element, FIELD_NAME,
          .help = "any name; it counts double against a weakness"),
    FIELD(damage_arguments, targets, FIELD_STRUCT, INLINE, .form = &targets_form),
    FIELD(damage_arguments, area, FIELD_STRUCT, INLINE, .form = &area_arguments_form),
};
const commit_kind apply_damage_kind = {
    .name = "apply_damage",
    .form =
        &(const form){FORM("apply_damage", damage_arguments, damage_fields), .check = check_damage,
                      .defaults = &(const damage_arguments){.amount = -1}},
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
