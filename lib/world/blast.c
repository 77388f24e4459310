#include "world/blast.h"
#include "base/words.h"
#include "map/fixtures.h"
#include "map/zone.h"
#include "world/blast_shadows.h"
#include "world/piece_damage.h"

#include <math.h>
#include <stdlib.h>

/* Something within the radius: a unit, a door, or else a layer or a piece. Unlike map/obstacles.h,
 * this takes in open doors, since they too can be damaged. */
typedef struct blast_target {
    const void *record;
    int32_t x, z, layer; /* for a piece, the parts of its key */
} blast_target;

typedef struct explosion {
    edit *edit;
    const damage *damage;
    const blast_sphere *sphere;
    bool shielded;
    VEC(blast_target) targets; /* a prism has its place here */
    size_t first_piece;        /* those targets come last */
    blast_shadows shadows;
} explosion;

static int32_t clamped_column(double at)
{
    return (int32_t)floor(fmin(fmax(at, -1), CM_MAX_SIDE));
}

blast_sphere sphere_around(const cm_map *map, cm_point at, double radius)
{
    double cell = map->rules->cell, reach = (radius + 2 * SLACK) / cell;
    int32_t west = clamped_column(at.x - reach), north = clamped_column(at.z - reach);
    cm_region bounds = {west, north, clamped_column(at.x + reach) + 1 - west,
                        clamped_column(at.z + reach) + 1 - north};
    return (blast_sphere){
        {at.x * cell, at.y, at.z * cell}, radius, region_overlap(bounds, map_region(map))};
}

static double distance_to(const explosion *explosion, body_box box)
{
    double cell = explosion->edit->map->rules->cell;
    cm_region region = box.region;
    return distance_to_box(
        explosion->sphere->centre, (vector){region.x * cell, box.low, region.z * cell},
        (vector){(region.x + region.width) * cell, box.high, (region.z + region.height) * cell});
}

static double reach_of(const explosion *explosion)
{
    return explosion->sphere->radius + SLACK;
}

/* ---- What is within the radius. These give false when memory runs out. ---- */

/* Of the last target. */
static bool add_prism(explosion *explosion, int32_t x, int32_t z, prism prism)
{
    prism.target = (uint32_t)explosion->targets.count - 1;
    return !explosion->shielded || blast_shadows_add(&explosion->shadows, x, z, &prism);
}

static bool add_unit(explosion *explosion, const token *unit)
{
    body body;
    if (unit->token.kind != CM_TOKEN_UNIT)
        return true;
    body_of_unit(explosion->edit->map, unit, &body);
    if (distance_to(explosion, body.box) > reach_of(explosion))
        return true;
    cm_region region = body.box.region;
    bool added = vec_push(&explosion->targets, (blast_target){.record = unit});
    for (int32_t i = 0; added && i < region.width * region.height; i++) {
        prism prism = {.is_body = true, .fine = true};
        for (int corner = 0; corner < 4; corner++) {
            prism.top[corner] = (float)body.box.high;
            prism.bottom[corner] = MIN(body.feet[i][corner], prism.top[corner]);
        }
        added =
            add_prism(explosion, region.x + i % region.width, region.z + i / region.width, prism);
    }
    return added;
}

/* Adds a part of a target if it is within the radius, and first the target, unless it is the last.
 */
static bool add_sheet(explosion *explosion, blast_target target, const piece *part, bool shields)
{
    blast_sheet sheet = {line_ends(&part->line), part->bottom, part->top, .shields = shields};
    if (distance_to_sheet(explosion->sphere->centre, &sheet, explosion->edit->map->rules->cell) >
        reach_of(explosion))
        return true;
    bool is_last = target.record && explosion->targets.count &&
                   vec_end(&explosion->targets)[-1].record == target.record;
    if (!is_last && !vec_push(&explosion->targets, target))
        return false;
    sheet.target = (uint32_t)explosion->targets.count - 1;
    return !explosion->shielded || blast_shadows_add_sheet(&explosion->shadows, part->home, &sheet);
}

static bool add_pieces(explosion *explosion)
{
    const cm_map *map = explosion->edit->map;
    explosion->first_piece = explosion->targets.count;
    if (!map_has_pieces(map))
        return true;
    for (pieces near =
             pieces_kept_in(map, region_grown(explosion->sphere->bounds, 1), PANEL_PIECES);
         next_piece(&near);) {
        const piece *found = &near.found;
        cm_surface at = key_surface(found_key(&near));
        if (!add_sheet(explosion, (blast_target){NULL, at.x, at.z, at.layer}, found,
                       !found->material->porous && !destroys_piece(explosion->damage, found)))
            return false;
    }
    return true;
}

static bool add_line_door(explosion *explosion, const cm_aperture *door, bool shields)
{
    piece leaf = {.bottom = (float)door->y, .top = (float)(door->y + door->height)};
    for (line_parts walk = parts_of(aperture_line(door), explosion->sphere->bounds);
         next_line_part(&walk);) {
        leaf.line = walk.part;
        leaf.home = piece_home(explosion->edit->map, &walk.part);
        if (!add_sheet(explosion, (blast_target){.record = door}, &leaf, shields))
            return false;
    }
    return true;
}

static bool add_door(explosion *explosion, const cm_aperture *door)
{
    prism prism = {.shields = door->closed && !destroys_door(explosion->damage, door),
                   .fine = true};
    cm_region region = region_overlap(door->region, explosion->sphere->bounds);
    if (!door->hp && !door->closed)
        return true;
    if (line_is_given(door->line))
        return add_line_door(explosion, door, prism.shields);
    if (distance_to(explosion, door_box(door)) > reach_of(explosion))
        return true;
    face_fill(prism.bottom, (float)door->y);
    face_fill(prism.top, (float)(door->y + door->height));
    bool added = vec_push(&explosion->targets, (blast_target){.record = door});
    for (int32_t z = region.z; added && z < region.z + region.height; z++)
        for (int32_t x = region.x; added && x < region.x + region.width; x++)
            added = add_prism(explosion, x, z, prism);
    return added;
}

/* `kind` is tokens or apertures. They are damaged, and reported, in order of name. */
static bool add_records(explosion *explosion, record_kind kind)
{
    edit *edit = explosion->edit;
    bool added = edit_list_nearby(edit, kind, explosion->sphere->bounds);
    vec_sort(&edit->nearby, compare_records);
    for (size_t i = 0; added && i < edit->nearby.count; i++)
        added = kind == RECORD_TOKEN ? add_unit(explosion, edit->nearby.items[i])
                                     : add_door(explosion, edit->nearby.items[i]);
    return added;
}

/* From the top down, so that taking one out leaves the indices of the rest. */
static bool add_layers(explosion *explosion, int32_t x, int32_t z, stack stack)
{
    const cm_map *map = explosion->edit->map;
    for (int32_t i = (int32_t)stack.count; i--;) {
        const cm_layer *layer = &stack.layers[i];
        prism prism = {.shields = explosion->shielded && is_solid(map, layer) &&
                                  !material_of(map, layer)->porous &&
                                  !destroys_layer(map, explosion->damage, layer)};
        if (!(prism.shields || material_of(map, layer)->hp) ||
            !layer_is_within(explosion->sphere->centre, reach_of(explosion), layer, x, z,
                             map->rules->cell))
            continue;
        memcpy(prism.bottom, layer->bottom, sizeof prism.bottom);
        memcpy(prism.top, layer->top, sizeof prism.top);
        if (!vec_push(&explosion->targets, (blast_target){NULL, x, z, i}) ||
            !add_prism(explosion, x, z, prism))
            return false;
    }
    return true;
}

/* Units come first, to be hurt while their floors are there. */
static bool find_targets(explosion *explosion)
{
    if (!add_records(explosion, RECORD_TOKEN))
        return false;
    for (store_cursor at = cursor_over(&explosion->edit->map->store, explosion->sphere->bounds);
         cursor_next(&at);)
        if (!add_layers(explosion, at.x, at.z, at.stack))
            return false;
    return add_records(explosion, RECORD_APERTURE) && add_pieces(explosion) &&
           (!explosion->shielded || blast_shadows_cast(&explosion->shadows));
}

/* ---- Damage ---- */

static bool is_hit(const explosion *explosion, size_t index)
{
    const blast_shadows *shadows = &explosion->shadows;
    return !explosion->shielded ||
           (index < shadows->exposed.count && shadows->exposed.items[index]);
}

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

/* Natural ground loses the heights at which any of its column is within the radius. */
static cm_status blast_layer(const explosion *explosion, blast_target target, column *column)
{
    edit *edit = explosion->edit;
    const cm_layer *layer = &column->layers[target.layer];
    if (!destroys_layer(edit->map, explosion->damage, layer) || edit->map->version_1_rules ||
        !is_ground(edit->map, target.x, target.z, layer))
        return damage_layer(edit, explosion->damage, target.x, target.z, column,
                            (size_t)target.layer);
    double y = explosion->sphere->centre.y, radius = explosion->sphere->radius;
    double across = distance_to(explosion, (body_box){{target.x, target.z, 1, 1}, y, y});
    double reach = sqrt(fmax(radius * radius - across * across, 0));
    cm_layer heights = {0};
    face_fill(heights.bottom, (float)(y - reach));
    face_fill(heights.top, (float)(y + reach));
    return dig_layer(edit, &heights, damage_cause(explosion->damage), target.x, target.z, column,
                     (size_t)target.layer);
}

/* Damages the layers from `*next` on that share its column, and moves `*next` past them. */
static cm_status blast_column(const explosion *explosion, size_t *next)
{
    edit *edit = explosion->edit;
    blast_target first = explosion->targets.items[*next];
    column column;
    edit_take_column(edit, first.x, first.z, &column);
    for (; *next < explosion->first_piece; ++*next) {
        blast_target target = explosion->targets.items[*next];
        if (target.record || target.x != first.x || target.z != first.z)
            break;
        if (is_hit(explosion, *next))
            TRY(blast_layer(explosion, target, &column));
    }
    return edit_put_column_if_changed(edit, first.x, first.z, &column);
}

static cm_status blast_pieces(const explosion *explosion)
{
    piece_keys hit = {0};
    bool ok = true;
    for (size_t i = explosion->first_piece; ok && i < explosion->targets.count; i++) {
        blast_target target = explosion->targets.items[i];
        ok = !is_hit(explosion, i) ||
             vec_push(&hit, surface_key((cm_surface){target.x, target.z, target.layer}));
    }
    cm_status status = ok ? change_pieces(explosion->edit, &hit, damage_piece, explosion->damage)
                          : fail_memory(explosion->edit->error);
    free(hit.items);
    return status;
}

static cm_status damage_targets(const explosion *explosion)
{
    const damage *damage = explosion->damage;
    for (size_t next = 0; next < explosion->first_piece;) {
        const void *record = explosion->targets.items[next].record;
        if (!record && is_hit(explosion, next))
            TRY(blast_column(explosion, &next));
        else if (is_hit(explosion, next++))
            TRY(record_kind_of(record) == RECORD_TOKEN
                    ? damage_unit(explosion->edit, record, damage->amount, damage_cause(damage))
                    : damage_door(explosion->edit, damage, record));
    }
    return blast_pieces(explosion);
}

cm_status blast(edit *edit, const damage *damage, const blast_sphere *sphere, bool shielded)
{
    explosion explosion = {
        edit, damage, sphere, shielded && !edit->map->version_1_rules,
        .shadows = {sphere->centre, sphere->radius + 2 * SLACK, .cell = edit->map->rules->cell}};
    edit_count_scan(edit, sphere->bounds);
    cm_status status =
        find_targets(&explosion) ? damage_targets(&explosion) : fail_memory(edit->error);
    free(explosion.targets.items);
    blast_shadows_free(&explosion.shadows);
    return status;
}
