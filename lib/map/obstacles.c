#include "map/obstacles.h"
#include "map/fixtures.h"
#include "map/zone.h"

#include <math.h>

static bool next_layer(obstacles *near)
{
    ASSERT(near->region.width == 1 && near->region.height == 1);
    if (!near->layer)
        near->stack = map_column(near->map, near->region.x, near->region.z);
    if (near->layer == near->stack.count)
        return false;
    const cm_layer *layer = &near->stack.layers[near->layer++];
    const cm_material *material = material_of(near->map, layer);
    body_box box = {near->region, face_lowest(layer->bottom), face_highest(layer->top)};
    near->found = (obstacle){OBSTACLE_LAYER,    layer,
                             material->name,    box,
                             material->opacity, .solid = is_solid(near->map, layer)};
    return true;
}

/* Sets `found` if a record is an obstacle of that kind. */
static bool take_record(obstacles *near, obstacle_kind kind, const void *record)
{
    const cm_aperture *door = record;
    const cm_zone *zone = record;
    const token *unit = record;
    if (kind == OBSTACLE_DOOR) {
        near->found = (obstacle){kind, door, door->name, door_box(door), INFINITY, true};
        return door->closed && !line_is_given(door->line);
    }
    if (kind == OBSTACLE_ZONE) {
        if (zone->opacity <= 0)
            return false;
        body_box box = {zone_extent(zone), zone->bottom, zone->top};
        near->found = (obstacle){kind, zone, zone->name, box, zone->opacity, false};
        return true;
    }
    const char *label = unit->token.label;
    bool is_there = near->by_holds ? unit->token.kind == CM_TOKEN_UNIT &&
                                         !is_invisible_to(&unit->token, near->team)
                                   : is_unit_known_to(&unit->token, near->team);
    if ((kind == OBSTACLE_BODY && !meets_rays(near->map, unit)) || !is_there ||
        same_text(label, near->except[0]) || same_text(label, near->except[1]))
        return false;
    body_box box = (kind == OBSTACLE_UNIT ? unit_box : unit_body_box)(near->map, unit);
    double opacity = blocks_sight(near->map, unit) ? INFINITY : 0;
    near->found = (obstacle){kind, unit, label, box, opacity, true};
    return true;
}

static bool next_record(obstacles *near, obstacle_kind kind)
{
    record_kind table = kind == OBSTACLE_DOOR   ? RECORD_APERTURE
                        : kind == OBSTACLE_ZONE ? RECORD_ZONE
                                                : RECORD_TOKEN;
    if (!near->records.table)
        near->records = nearby_start(near->map, table, near->region);
    for (const void *record; (record = nearby_next(&near->records));)
        if (take_record(near, kind, record))
            return true;
    near->records.table = NULL;
    return false;
}

bool next_obstacle(obstacles *near)
{
    if (near->kinds & OBSTACLE_LAYER && next_layer(near))
        return true;
    table *const *tables = near->map->tables.of;
    near->kinds &= (tables[RECORD_APERTURE] ? OBSTACLE_DOOR : 0U) |
                   (tables[RECORD_TOKEN] ? OBSTACLE_UNIT | OBSTACLE_BODY : 0U) |
                   (tables[RECORD_ZONE] ? OBSTACLE_ZONE : 0U);
    for (; near->kinds; near->kinds &= near->kinds - 1)
        if (next_record(near, near->kinds & -near->kinds))
            return true;
    return false;
}

bool next_obstacle_in(obstacles *near, body_box box)
{
    while (next_obstacle(near))
        if (boxes_overlap(box, near->found.box))
            return true;
    return false;
}

const token *unit_in_box(const cm_map *map, body_box box, const char *except)
{
    obstacles near = {.map = map, .region = box.region, .kinds = OBSTACLE_UNIT, .except = {except}};
    return next_obstacle_in(&near, box) ? near.found.source : NULL;
}

/* ---- Where a body may not stop ---- */

bool is_in_aperture(const cm_aperture *aperture, body_box body)
{
    if (!line_is_given(aperture->line))
        return boxes_overlap(body, door_box(aperture));
    piece leaf = {.bottom = (float)aperture->y, .top = (float)(aperture->y + aperture->height)};
    if (!regions_meet(aperture->region, body.region) || !piece_overlaps(&leaf, body.low, body.high))
        return false;
    leaf.line = aperture_line(aperture);
    return line_meets_box(&leaf.line, centres_box(body.region));
}

bool bars_stopping(const cm_map *map, const void *record, body_box body)
{
    if (record_kind_of(record) == RECORD_APERTURE)
        return ((const cm_aperture *)record)->closed && !map->version_1_rules &&
               is_in_aperture(record, body);
    const cm_zone *zone = record;
    cm_region region = body.region;
    for (int32_t i = 0; zone->no_stop && i < region.width * region.height; i++)
        if (zone_holds(zone, region.x + i % region.width, region.z + i / region.width, body.low))
            return true;
    return false;
}

static const void *first_barring(const cm_map *map, record_kind kind, body_box body,
                                 const char *team)
{
    if (!map->tables.of[kind])
        return NULL;
    nearby near = nearby_start(map, kind, body.region);
    for (const void *record; (record = nearby_next(&near));)
        if ((kind != RECORD_ZONE || zone_bears_on(record, team)) &&
            bars_stopping(map, record, body))
            return record;
    return NULL;
}

const cm_aperture *closed_door_in(const cm_map *map, body_box box)
{
    return first_barring(map, RECORD_APERTURE, box, NULL);
}

const void *bar_to_stopping(const cm_map *map, body_box body, const char *team)
{
    const void *door = closed_door_in(map, body);
    return door ? door : first_barring(map, RECORD_ZONE, body, team);
}
