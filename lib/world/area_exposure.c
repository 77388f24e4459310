#include "world/area_exposure.h"
#include "sight/first_hit.h"
#include "sight/ray_packet.h"
#include "world/blast_scene.h"

#include <stdlib.h>

/* Those that give a bool give false when memory runs out, unless they ask a question. */

typedef struct exposure_query {
    cm_tracer *tracer;
    const area_damage *harm;
    ray_query ray; /* from the centre */
} exposure_query;

/* A centre that was typed on a floor or a ceiling may be a rounding inside it. */
static cm_point clear_of_faces(const cm_map *map, cm_point centre)
{
    cm_region near = columns_near(centre.x, centre.z);
    double y = centre.y;
    for (int32_t i = 0; i < near.width * near.height; i++) {
        int32_t x = near.x + i % near.width, z = near.z + i / near.width;
        stack stack = map_column(map, x, z);
        for (const cm_layer *layer = stack.layers; stack.count--; layer++) {
            double east = centre.x - (x + 0.5), south = centre.z - (z + 0.5);
            double top = face_height(layer->top, east, south),
                   bottom = face_height(layer->bottom, east, south);
            if (fabs(top - centre.y) < BLAST_NUDGE && is_solid(map, layer))
                y = MAX(y, top + BLAST_NUDGE);
            else if (fabs(bottom - centre.y) < BLAST_NUDGE && is_solid(map, layer) && y <= centre.y)
                y = MIN(y, bottom - BLAST_NUDGE);
        }
    }
    return (cm_point){centre.x, y, centre.z};
}

static exposure_query start_query(cm_tracer *tracer, const area_damage *harm)
{
    return (exposure_query){
        tracer, harm, {clear_of_faces(harm->map, harm->from), .passes_units = true}};
}

static bool is_ray_shielded(const exposure_query *query, cm_point to, bool *shielded)
{
    hit_query ray = {.flight = {query->ray.from, to, 0, is_shield, query->harm}};
    const flight_contact *hit;
    bool traced = find_first_hit(query->tracer, &ray, &hit);
    *shielded = hit != NULL;
    return traced;
}

/* ---- Units ---- */

typedef struct body_rays {
    int clear;
    bool within_reach; /* the end of one of those is */
} body_rays;

static bool count_clear_rays(exposure_query *query, const ray_packet *packet, body_rays *rays)
{
    packet_result result;
    double reach = area_reach(&query->harm->area) - 2 * BLAST_NUDGE;
    if (!packet_trace(&query->tracer->cache, packet, &result))
        return false;
    /* The damage may destroy a piece or a door. */
    uint32_t doubtful = result.unsure | (query->harm->given.amount > 0 ? result.through_glass : 0);
    uint32_t clear = ~(result.stopped | result.through_glass | result.unsure);
    for (uint32_t left = doubtful; left; left &= left - 1) {
        int ray = lowest_bit(left);
        bool shielded;
        if (!is_ray_shielded(query, packet_ray_end(packet, ray), &shielded))
            return false;
        clear |= (uint32_t)!shielded << ray;
    }
    rays->clear += count_bits(clear);
    for (; clear && !rays->within_reach; clear &= clear - 1)
        rays->within_reach = points_apart(query->harm->map, query->ray.from,
                                          packet_ray_end(packet, lowest_bit(clear))) <= reach;
    return true;
}

/* If so, some ends of rays may be on its far side from the body. */
static bool has_piece_within(const cm_map *map, cm_region footprint)
{
    for (pieces near = pieces_kept_in(map, footprint, SOLID_PIECES);
         map_has_pieces(map) && next_piece(&near);)
        if (!line_on_side(&near.found.line))
            return true;
    return false;
}

static bool measure_exposure(exposure_query *query, const body *body, double height,
                             double *exposed)
{
    cm_region region = body->box.region;
    int32_t columns = region.width * region.height;
    body_rays rays = {0};
    for (int32_t i = 0; i < columns; i++) {
        ray_packet packet = packet_to(region.x + i % region.width, region.z + i / region.width,
                                      body->feet[i], height);
        packet.ray = &query->ray;
        packet.filter = is_shield;
        packet.context = query->harm;
        if (!count_clear_rays(query, &packet, &rays))
            return false;
    }
    bool reached = rays.within_reach && !has_piece_within(query->harm->map, region);
    if (!reached && !blast_reaches_body(query->harm, query->tracer->cache.team, body, &reached))
        return false;
    *exposed = reached ? MAX(rays.clear, 0.5) / (PACKET_RAYS * columns) : 0;
    return true;
}

/* `at` is under the north-west column of its body. */
static bool add_if_exposed(exposure_query *query, const char *label, const cm_walker *walker,
                           const body *body, cm_surface at)
{
    const area_damage *harm = query->harm;
    hitbox box = hitbox_of(harm->map, walker, body->box);
    bool is_caster = harm->area.shape != CM_AREA_SPHERE && hitbox_holds(&box, harm->from);
    if (is_caster || !area_holds_box(&harm->area, body->box, box.half))
        return true;
    int32_t amount = harm->given.unit_amount < 0 ? harm->given.amount : harm->given.unit_amount;
    cm_unit_in_area found = {label, at, 1, .distance = area_distance(&harm->area, body->box)};
    if (amount >= 0 && !(found.amount = faded_amount(harm, amount, found.distance)))
        return true;
    if (harm->given.shielded && !measure_exposure(query, body, walker->height, &found.exposed))
        return false;
    return found.exposed == 0 || vec_push(&query->tracer->area_units, found);
}

/* The label of a subject that is a unit as if it stood elsewhere; or NULL. */
static const char *moved_unit(const cm_map *map, const cm_subject *subject)
{
    const cm_token *unit = subject->unit ? cm_map_find_token(map, subject->unit) : NULL;
    return unit && !subject->is_point &&
                   surface_key(subject->at) != surface_key(token_surface(map, unit))
               ? unit->label
               : NULL;
}

bool list_units_in_area(cm_tracer *tracer, const area_damage *harm)
{
    const cm_map *map = harm->map;
    const char *moved[2] = {0};
    exposure_query query = start_query(tracer, harm);
    nearby tokens = nearby_start(map, RECORD_TOKEN, harm->area.bounds);
    tracer->area_units.count = 0;
    for (int i = 0; i < 2; i++) {
        const placed_subject *end = &harm->ends[i];
        moved[i] = moved_unit(map, &end->subject);
        if (moved[i] && (i == 0 || !same_text(moved[1], moved[0])) &&
            !add_if_exposed(&query, moved[i], &end->walker, &end->body, end->subject.at))
            return false;
    }
    for (const token *unit; (unit = nearby_next(&tokens));) {
        const char *label = unit->token.label;
        body body;
        if (!is_unit_known_to(&unit->token, tracer->cache.team) || same_text(label, moved[0]) ||
            same_text(label, moved[1]))
            continue;
        body_of_unit(map, unit, &body);
        if (!add_if_exposed(&query, label, &unit->walker, &body, token_surface(map, &unit->token)))
            return false;
    }
    vec_sort(&tracer->area_units, compare_texts);
    return true;
}

/* ---- Surfaces ---- */

static bool add_surfaces_of(exposure_query *query, const cm_walker *walker, int32_t x, int32_t z,
                            stack stack)
{
    const area_damage *harm = query->harm;
    const cm_map *map = harm->map;
    ASSERT(stack.layers || !stack.count);
    for (size_t i = 0; i < stack.count; i++) {
        if (is_plainly_buried(walker, stack, i))
            continue;
        double feet = feet_height(map, walker, &stack.layers[i]);
        body_box box = {{x, z, 1, 1}, feet, feet + walker->height};
        cm_surface_in_area found = {{x, z, (int32_t)i}, area_distance(&harm->area, box)};
        bool shielded = false;
        if (found.distance > area_reach(&harm->area) ||
            (harm->area.shape != CM_AREA_SPHERE &&
             (found.distance == 0 ||
              !area_holds_box(&harm->area, box, hitbox_of(map, walker, box).half))) ||
            room_on(map, walker, stack, i) != CM_REASON_VALID)
            continue;
        if ((harm->given.shielded &&
             !is_ray_shielded(query, (cm_point){x + 0.5, feet + walker->eye, z + 0.5},
                              &shielded)) ||
            (!shielded && !vec_push(&query->tracer->area_surfaces, found)))
            return false;
    }
    return true;
}

static bool list_surfaces_in_area(cm_tracer *tracer, const area_damage *harm)
{
    exposure_query query = start_query(tracer, harm);
    for (store_cursor at = cursor_over(&harm->map->store, harm->area.bounds); cursor_next(&at);)
        if (area_is_near(&harm->area, at.x, at.z) &&
            !add_surfaces_of(&query, cm_map_walker(harm->map), at.x, at.z, at.stack))
            return false;
    return true;
}

cm_status cm_tracer_area(cm_tracer *tracer, const cm_area *area, const cm_area_contents **contents,
                         cm_error *error)
{
    area_damage harm;
    *contents = NULL;
    TRY(area_damage_init(&harm, tracer, area, error));
    occluder_cache_update(&tracer->cache);
    tracer->area_surfaces.count = 0;
    if (!list_units_in_area(tracer, &harm) ||
        (harm.given.surfaces && !list_surfaces_in_area(tracer, &harm)))
        return fail_memory(error);
    tracer->area = (cm_area_contents){harm.area.shape,
                                      harm.from,
                                      harm.area.length,
                                      {tracer->area_units.items, tracer->area_units.count},
                                      {tracer->area_surfaces.items, tracer->area_surfaces.count}};
    *contents = &tracer->area;
    return CM_OK;
}
