#include "knowledge/lighting.h"
#include "knowledge/facts.h"
#include "map/zone.h"
#include "sight/subject.h"

cm_region columns_round(const cm_map *map, cm_region region, double metres)
{
    int32_t margin = (int32_t)MIN(metres / map->rules->cell + 1, CM_MAX_SIDE);
    return region_overlap(region_grown(region, margin), map_region(map));
}

/* ---- Gathering ---- */

static bool add_source(lighting *lighting, const cm_map *map, cm_point at, double radius,
                       const char *carrier)
{
    cm_region reach = columns_round(map, columns_near(at.x, at.z), radius);
    return !regions_meet(reach, lighting->region) ||
           vec_push(&lighting->sources, (light_source){at, radius, carrier, reach});
}

/* A unit holds it at its eye. */
static cm_point carried_at(const cm_map *map, const token *carrier)
{
    cm_position at = carrier->token.at;
    placed_subject placed;
    if (carrier->token.kind != CM_TOKEN_UNIT || !stand_token(map, carrier, &placed))
        return (cm_point){at.x + 0.5, at.y + GLOW_HEIGHT, at.z + 0.5};
    return placed.eye;
}

static bool gather_lights(lighting *lighting, const cm_map *map, cm_region region)
{
    const cm_light *light;
    nearby near =
        nearby_start(map, RECORD_LIGHT, columns_round(map, region, widest_placed_light(map)));
    while ((light = nearby_next(&near)))
        if (!add_source(lighting, map, light->at, light->radius, NULL))
            return false;
    for (size_t i = 0; (light = carried_light(map, i)); i++) {
        const token *carrier = map_find(map, RECORD_TOKEN, named(light->unit));
        if (carrier &&
            regions_meet(columns_round(map, token_extent(carrier), light->radius), region) &&
            !add_source(lighting, map, carried_at(map, carrier), light->radius, light->unit))
            return false;
    }
    return true;
}

static bool add_glow(lighting *lighting, const cm_map *map, int32_t x, int32_t z, double floor,
                     double ceiling)
{
    cm_point at = {x + 0.5, MIN(floor + GLOW_HEIGHT, (floor + ceiling) / 2), z + 0.5};
    return ceiling <= floor || add_source(lighting, map, at, GLOW_RADIUS, NULL);
}

static bool gather_lava(lighting *lighting, const cm_map *map, cm_region square)
{
    const chunk *chunk = store_chunk(&map->store, square.x, square.z);
    unsigned slot = 0;
    for (size_t i = 0; chunk && i < chunk->start[CHUNK_COLUMNS]; i++) {
        if (chunk->layers[i].type != CM_MATERIAL_LAVA)
            continue;
        while (chunk->start[slot + 1] <= i)
            slot++;
        stack stack = chunk_column(chunk, slot);
        cm_column at = slot_column(square, (int)slot);
        size_t gap = i - chunk->start[slot] + 1;
        if (!add_glow(lighting, map, at.x, at.z, gap_floor(stack, gap), gap_ceiling(stack, gap)))
            return false;
    }
    return true;
}

static bool gather_glows(lighting *lighting, const cm_map *map, cm_region region)
{
    fire_seat seat;
    region = columns_round(map, region, GLOW_RADIUS);
    for (const flame *fire = NULL; (fire = next_flame_in(map, region, fire));)
        if (find_seat_of(map, fire, &seat) && !add_glow(lighting, map, seat.x, seat.z, seat.base,
                                                        fire->all_floors ? seat.ceiling : INFINITY))
            return false;
    for (cm_region square = {0}; next_square(region, CHUNK_SIDE, &square);)
        if (!gather_lava(lighting, map, square))
            return false;
    return true;
}

static bool gather_darkness(lighting *lighting, const cm_map *map, cm_region region)
{
    nearby zones = nearby_start(map, RECORD_ZONE, region);
    for (const cm_zone *zone; (zone = nearby_next(&zones));)
        if (same_word(zone->type, DARKNESS) && !vec_push(&lighting->darkness, zone))
            return false;
    return true;
}

bool lighting_gather(lighting *lighting, const cm_map *map, cm_region region)
{
    bool fine = true;
    if (region_area(region_overlap(lighting->region, region)) != region_area(region)) {
        lighting->region = region;
        lighting->sources.count = lighting->darkness.count = 0;
        fine = gather_darkness(lighting, map, region) &&
               (map->rules->light == CM_LIGHT_DAY ||
                (gather_lights(lighting, map, region) && gather_glows(lighting, map, region)));
    }
    if (!fine)
        lighting->region = (cm_region){0};
    lighting_narrow(lighting, region);
    return fine;
}

void lighting_narrow(lighting *lighting, cm_region part)
{
    light_source *sources = lighting->sources.items;
    lighting->near_count = 0;
    for (size_t i = 0; i < lighting->sources.count; i++)
        if (regions_meet(sources[i].reach, part)) {
            light_source near = sources[i];
            sources[i] = sources[lighting->near_count];
            sources[lighting->near_count++] = near;
        }
}

void lighting_free(lighting *lighting)
{
    cm_free(lighting->sources.items);
    cm_free((void *)lighting->darkness.items);
}

/* ---- Asking ---- */

bool is_in_darkness(const lighting *lighting, cm_point point)
{
    for (size_t i = 0; i < lighting->darkness.count; i++)
        if (zone_holds(lighting->darkness.items[i], (int32_t)point.x, (int32_t)point.z, point.y))
            return true;
    return false;
}

bool light_comes_to(cm_tracer *tracer, const lighting *lighting, cm_point point, double foot,
                    const char *target, bool *lit)
{
    *lit = tracer->map->rules->light == CM_LIGHT_DAY;
    for (size_t i = 0; !*lit && i < lighting->near_count; i++) {
        const light_source *source = &lighting->sources.items[i];
        cm_point nearest = {point.x, MIN(MAX(source->at.y, foot), point.y), point.z};
        trace_result trace;
        if (points_apart(tracer->map, source->at, nearest) > source->radius + SLACK)
            continue;
        if (!tracer_trace(tracer,
                          &(ray_query){source->at, point, source->carrier, .target = target}, 0,
                          &trace))
            return false;
        *lit = trace.visibility > 0;
    }
    return true;
}
