#include "world/blast.h"
#include "map/zone.h"
#include "world/area_exposure.h"
#include "world/blast_scene.h"
#include "world/piece_damage.h"

#include <math.h>

/* Natural ground, and not a wall that was built of the same material. */
static bool is_ground(const cm_map *map, int32_t x, int32_t z, const cm_layer *layer)
{
    const cm_material *material = material_of(map, layer);
    nearby zones = nearby_start(map, RECORD_ZONE, (cm_region){x, z, 1, 1});
    for (const cm_zone *zone; material->natural && (zone = nearby_next(&zones));)
        if (same_text(zone->material, material->name) &&
            zone_holds(zone, x, z, face_centre(layer->bottom)))
            return false;
    return material->natural;
}

/* How far from the centre the damage is enough to destroy a layer. */
static double destroying_radius(const area_damage *harm, const cm_layer *layer)
{
    damage whole = {harm->given.amount, harm->given.element};
    double lost = (double)integrity_lost(material_of(harm->map, layer), &whole);
    if (!harm->given.fades)
        return harm->area.shape == CM_AREA_LINE ? area_reach(&harm->area) : harm->area.length;
    return harm->area.length * (1 - layer->integrity / lost);
}

/* Natural ground loses only the heights at which any of its column is within that radius, and that
 * are in the shape. */
static cm_status blast_layer(edit *edit, const area_damage *harm, blast_target target,
                             column *column)
{
    cm_surface at = target.at;
    const cm_layer *layer = &column->layers[at.layer];
    damage damage = {target.amount, harm->given.element};
    if (!destroys_layer(edit->map, &damage, layer) || edit->map->version_1_rules ||
        !is_ground(edit->map, at.x, at.z, layer))
        return damage_layer(edit, &damage, at.x, at.z, column, (size_t)at.layer);
    double y = harm->area.centre.y, radius = destroying_radius(harm, layer);
    double across = area_distance(&harm->area, (body_box){{at.x, at.z, 1, 1}, y, y});
    double reach = sqrt(fmax(radius * radius - across * across, 0)),
           heights[2] = {y - reach, y + reach};
    cm_layer band = {0};
    if (!area_heights(&harm->area, at.x, at.z, heights))
        return CM_OK;
    face_fill(band.bottom, (float)heights[0]);
    face_fill(band.top, (float)heights[1]);
    return dig_layer(edit, &band, damage_cause(&damage), at.x, at.z, column, (size_t)at.layer);
}

/* Damages the layers from `*next` on that share its column, and moves `*next` past them. */
static cm_status blast_column(edit *edit, const blast_scene *scene, size_t *next)
{
    cm_surface first = scene->targets.items[*next].at;
    column column;
    edit_take_column(edit, first.x, first.z, &column);
    for (; *next < scene->first_door; ++*next) {
        blast_target target = scene->targets.items[*next];
        if (target.at.x != first.x || target.at.z != first.z)
            break;
        if (target.amount)
            TRY(blast_layer(edit, scene->harm, target, &column));
    }
    return edit_put_column_if_changed(edit, first.x, first.z, &column);
}

static cm_status blast_piece(edit *edit, const void *harm, piece_list *list, size_t index)
{
    flight_solid solid = piece_solid(&list->items[index]);
    damage damage = damage_to(harm, &solid);
    return damage_piece(edit, &damage, list, index);
}

static cm_status blast_pieces(edit *edit, const blast_scene *scene)
{
    piece_keys hit = {0};
    bool ok = true;
    for (size_t i = scene->first_piece; ok && i < scene->targets.count; i++)
        ok = !scene->targets.items[i].amount ||
             vec_push(&hit, surface_key(scene->targets.items[i].at));
    cm_status status =
        ok ? change_pieces(edit, &hit, blast_piece, scene->harm) : fail_memory(edit->error);
    cm_free(hit.items);
    return status;
}

/* Units come first, to be hurt while their floors are there. */
static cm_status damage_all(edit *edit, const cm_tracer *tracer, const blast_scene *scene)
{
    damage damage = {.element = scene->harm->given.element};
    for (const cm_unit_in_area *unit = tracer->area_units.items;
         unit < vec_end(&tracer->area_units); unit++)
        TRY(damage_unit(edit, map_find(edit->map, RECORD_TOKEN, named(unit->label)), unit->amount,
                        damage_cause(&damage)));
    for (size_t next = 0; next < scene->first_piece;) {
        blast_target target = scene->targets.items[next];
        damage.amount = target.amount;
        if (target.amount && !target.door)
            TRY(blast_column(edit, scene, &next));
        else if (next++, target.amount)
            TRY(damage_door(edit, &damage, target.door));
    }
    return blast_pieces(edit, scene);
}

static cm_status blast_with(edit *edit, cm_tracer *tracer, const cm_area *area)
{
    area_damage harm;
    blast_scene scene;
    TRY(as_refusal(edit, area_damage_init(&harm, tracer, area, edit->error)));
    harm.given.shielded &= !edit->map->version_1_rules;
    edit_count_scan(edit, harm.area.bounds);
    cm_status status = find_blast_targets(&harm, &scene) && list_units_in_area(tracer, &harm)
                           ? damage_all(edit, tracer, &scene)
                           : fail_memory(edit->error);
    cm_free(scene.targets.items);
    return status;
}

cm_status blast(edit *edit, const cm_area *area)
{
    cm_tracer *tracer;
    TRY(tracer_new_brief(edit->map, &tracer, edit->error));
    cm_status status = blast_with(edit, tracer, area);
    cm_tracer_free(tracer);
    return status;
}
