#include "sight/hindrance.h"
#include "map/zone.h"
#include "sight/figure.h"

static bool add_doors(const cm_map *map, cm_region region, hindrance_list *list)
{
    nearby doors = nearby_start(map, RECORD_APERTURE, region);
    for (const cm_aperture *door; (door = nearby_next(&doors));)
        if (door->closed && !vec_push(list, (hindrance){door_box(door), true}))
            return false;
    return true;
}

static bool add_zones(const cm_map *map, cm_region region, hindrance_list *list)
{
    nearby zones = nearby_start(map, RECORD_ZONE, region);
    for (const cm_zone *zone; (zone = nearby_next(&zones));)
        if (zone->opacity > 0 &&
            !vec_push(list, (hindrance){{zone_extent(zone), zone->bottom, zone->top}, false}))
            return false;
    return true;
}

static bool add_units(const cm_tracer *tracer, cm_region region, const char *viewer,
                      const char *target, hindrance_list *list)
{
    nearby tokens = nearby_start(tracer->map, RECORD_TOKEN, region);
    for (const token *unit; (unit = nearby_next(&tokens));)
        if (unit->walker.size > 1 && unit->token.kind == CM_TOKEN_UNIT &&
            !is_hidden_from(&unit->token, tracer->team) && !same_text(unit->token.label, viewer) &&
            !same_text(unit->token.label, target) &&
            !vec_push(list, (hindrance){unit_body_box(tracer->map, unit), true}))
            return false;
    return true;
}

bool hindrances_find(const cm_tracer *tracer, cm_region region, const char *viewer,
                     const char *target, hindrance_list *list)
{
    const cm_map *map = tracer->map;
    list->count = 0;
    return (!map->tables.of[RECORD_APERTURE] || add_doors(map, region, list)) &&
           (!map->tables.of[RECORD_ZONE] || add_zones(map, region, list)) &&
           (!map->tables.of[RECORD_TOKEN] || add_units(tracer, region, viewer, target, list));
}
