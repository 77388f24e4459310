#include "world/blast_scene.h"
#include "map/fixtures.h"
#include "map/piece_keys.h"

#include <stdlib.h>

/* Among the shadows' targets, these come before the scene's own. */
enum {
    MERE_SHIELD,
    LONE_BODY,
    FIRST_TARGET
};

static bool start_scene(blast_scene *scene, const area_damage *harm)
{
    const area *area = &harm->area;
    *scene = (blast_scene){harm,
                           .shadows = {area->centre, area_reach(area) + SLACK, .cell = area->cell}};
    return vec_push(&scene->shadows.exposed, true) && vec_push(&scene->shadows.exposed, false);
}

/* What one thing is to the scene. */
typedef struct scene_part {
    uint32_t target;
    bool shields;
    bool casts; /* it is to be among the shadows */
} scene_part;

static bool take_part(blast_scene *scene, const flight_solid *solid, cm_surface key,
                      scene_part *part)
{
    const area_damage *harm = scene->harm;
    int32_t amount = scene->only_shields ? 0 : damage_to(harm, solid).amount;
    bool shields = harm->given.shielded && is_shield(harm, solid);
    *part = (scene_part){amount ? FIRST_TARGET + (uint32_t)scene->targets.count : MERE_SHIELD,
                         shields, shields || (amount && harm->given.shielded)};
    return !amount || vec_push(&scene->targets, (blast_target){solid->door, key, amount});
}

static bool add_layers(blast_scene *scene, int32_t x, int32_t z, stack stack)
{
    const area *area = &scene->harm->area;
    for (cm_surface at = {x, z, (int32_t)stack.count}; at.layer--;) {
        const cm_layer *layer = &stack.layers[at.layer];
        flight_solid solid = layer_solid(scene->harm->map, at, layer);
        scene_part part;
        if (!layer_is_within(area->centre, area_reach(area), layer, x, z, area->cell))
            continue;
        if (!take_part(scene, &solid, at, &part))
            return false;
        prism prism = {.target = part.target, .shields = part.shields};
        memcpy(prism.bottom, layer->bottom, sizeof prism.bottom);
        memcpy(prism.top, layer->top, sizeof prism.top);
        if (part.casts && !blast_shadows_add(&scene->shadows, x, z, &prism))
            return false;
    }
    return true;
}

static bool add_sheet(blast_scene *scene, const piece *piece, scene_part part)
{
    const area *area = &scene->harm->area;
    blast_sheet sheet = {line_ends(&piece->line), piece->bottom, piece->top, part.target,
                         part.shields};
    return !part.casts || distance_to_sheet(area->centre, &sheet, area->cell) > area_reach(area) ||
           blast_shadows_add_sheet(&scene->shadows, piece->home, &sheet);
}

static bool lies_within(const piece *piece, cm_region region)
{
    cm_line line = line_ends(&piece->line);
    double x = (line.from.x + line.to.x) / 2 - region.x,
           z = (line.from.z + line.to.z) / 2 - region.z;
    return x >= 0 && x <= region.width && z >= 0 && z <= region.height;
}

/* Those in a region or on its sides. */
static bool add_pieces(blast_scene *scene, cm_region region, unsigned kinds)
{
    const cm_map *map = scene->harm->map;
    if (!map_has_pieces(map))
        return true;
    pieces near = pieces_kept_in(
        map, (cm_region){region.x, region.z, region.width + 1, region.height + 1}, kinds);
    for (near.team = scene->team; next_piece(&near);) {
        flight_solid solid = piece_solid(&near.found);
        cm_surface key = scene->only_shields ? solid.at : key_surface(found_key(&near));
        scene_part part;
        if (lies_within(&near.found, region) &&
            area_is_near(&scene->harm->area, solid.at.x, solid.at.z) &&
            !(take_part(scene, &solid, key, &part) && add_sheet(scene, &near.found, part)))
            return false;
    }
    return true;
}

static bool add_door(blast_scene *scene, const cm_aperture *door, cm_region region)
{
    const cm_map *map = scene->harm->map;
    flight_solid solid = door_solid(map, door, scene->team);
    piece leaf = {.bottom = (float)door->y, .top = (float)(door->y + door->height)};
    scene_part part;
    if (!take_part(scene, &solid, solid.at, &part))
        return false;
    if (line_is_given(door->line)) {
        for (line_parts walk = parts_of(aperture_line(door), region); next_line_part(&walk);) {
            leaf.line = walk.part;
            leaf.home = piece_home(map, &walk.part);
            if (!add_sheet(scene, &leaf, part))
                return false;
        }
        return true;
    }
    prism prism = {.target = part.target, .shields = part.shields, .fine = true};
    face_fill(prism.bottom, leaf.bottom);
    face_fill(prism.top, leaf.top);
    region = region_overlap(door->region, region);
    for (int32_t z = region.z; part.casts && z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++)
            if (!blast_shadows_add(&scene->shadows, x, z, &prism))
                return false;
    return true;
}

/* ---- All that is in an area ---- */

static bool add_doors_by_name(blast_scene *scene, cm_region region)
{
    VEC(const void *) doors = {0};
    nearby near = nearby_start(scene->harm->map, RECORD_APERTURE, region);
    bool added = true;
    for (const void *door; added && (door = nearby_next(&near));)
        added = vec_push(&doors, door);
    vec_sort(&doors, compare_records);
    for (size_t i = 0; added && i < doors.count; i++)
        added = add_door(scene, doors.items[i], region);
    cm_free((void *)doors.items);
    return added;
}

static bool add_all(blast_scene *scene)
{
    const area *area = &scene->harm->area;
    for (store_cursor at = cursor_over(&scene->harm->map->store, area->bounds); cursor_next(&at);)
        if (area_is_near(area, at.x, at.z) && !add_layers(scene, at.x, at.z, at.stack))
            return false;
    scene->first_door = scene->targets.count;
    if (!add_doors_by_name(scene, area->bounds))
        return false;
    scene->first_piece = scene->targets.count;
    return add_pieces(scene, area->bounds, PANEL_PIECES);
}

bool find_blast_targets(const area_damage *harm, blast_scene *scene)
{
    blast_shadows *shadows = &scene->shadows;
    bool found = start_scene(scene, harm) && (harm->given.amount <= 0 || add_all(scene));
    bool casts = found && harm->given.shielded && scene->targets.count;
    found = found && (!casts || blast_shadows_cast(shadows));
    for (size_t i = 0; casts && i < scene->targets.count; i++)
        if (FIRST_TARGET + i >= shadows->exposed.count || !shadows->exposed.items[FIRST_TARGET + i])
            scene->targets.items[i].amount = 0;
    blast_shadows_free(shadows);
    return found;
}

/* ---- One body ---- */

static bool add_body(blast_scene *scene, const body *body)
{
    cm_region region = body->box.region;
    for (int32_t i = 0; i < region.width * region.height; i++) {
        prism prism = {.target = LONE_BODY, .is_body = true, .fine = true};
        for (int corner = 0; corner < 4; corner++) {
            prism.top[corner] = (float)body->box.high;
            prism.bottom[corner] = MIN(body->feet[i][corner], prism.top[corner]);
        }
        if (!blast_shadows_add(&scene->shadows, region.x + i % region.width,
                               region.z + i / region.width, &prism))
            return false;
    }
    return true;
}

/* The columns of a row that a line from the centre to a footprint may cross, and perhaps more. */
static cm_region row_between(cm_point centre, cm_region footprint, cm_region all, int32_t z)
{
    double least = INFINITY, most = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        double east = footprint.x + corner_dx(corner) * footprint.width - centre.x;
        double south = footprint.z + corner_dz(corner) * footprint.height - centre.z;
        for (int side = 0; side < 2; side++) {
            double share = south == 0 ? side : fmin(fmax((z + side - centre.z) / south, 0), 1);
            least = MIN(least, centre.x + share * east);
            most = MAX(most, centre.x + share * east);
        }
    }
    int32_t west = (int32_t)fmax(floor(least - 0.01), all.x);
    return region_overlap(
        (cm_region){west, z, (int32_t)fmin(floor(most + 0.01), all.x + all.width) + 1 - west, 1},
        all);
}

static bool add_shields_before(blast_scene *scene, cm_region footprint)
{
    const cm_map *map = scene->harm->map;
    cm_point centre = scene->harm->from;
    cm_region near = {(int32_t)floor(centre.x - 0.01), (int32_t)floor(centre.z - 0.01), 1, 1};
    near = region_union(
        near, (cm_region){(int32_t)floor(centre.x + 0.01), (int32_t)floor(centre.z + 0.01), 1, 1});
    cm_region all = region_overlap(region_union(near, footprint), map_region(map));
    for (int32_t z = all.z; z < all.z + all.height; z++) {
        cm_region row = row_between(centre, footprint, all, z);
        for (int32_t x = row.x; x < row.x + row.width; x++)
            if (!add_layers(scene, x, z, map_column(map, x, z)))
                return false;
    }
    nearby doors = nearby_start(map, RECORD_APERTURE, all);
    for (const cm_aperture *door; (door = nearby_next(&doors));)
        if (!line_is_given(door->line) && !add_door(scene, door, all))
            return false;
    return add_pieces(scene, all, SOLID_PIECES);
}

bool blast_reaches_body(const area_damage *harm, const char *team, const body *body, bool *reached)
{
    blast_scene scene;
    bool cast = start_scene(&scene, harm);
    scene.team = team;
    scene.only_shields = true;
    scene.shadows.focus = body->box.region;
    cast = cast && add_body(&scene, body) && add_shields_before(&scene, body->box.region) &&
           blast_shadows_cast(&scene.shadows);
    *reached = cast && scene.shadows.exposed.items[LONE_BODY];
    blast_shadows_free(&scene.shadows);
    return cast;
}
