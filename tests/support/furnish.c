#include "furnish.h"

#include "check.h"
#include "map/clock.h"
#include "map/geography.h"
#include "map/index.h"
#include "map/place.h"
#include "map/token.h"
#include "map/zone.h"

#include <math.h>
#include <stdlib.h>

static cm_error error;

static const char *const odd_labels[] = {"gate",
                                         "null",
                                         "~",
                                         "No",
                                         "true",
                                         "1e3",
                                         "0x1f",
                                         "007",
                                         "-",
                                         ".inf",
                                         "#x",
                                         "*a",
                                         "&b",
                                         "!c",
                                         "[d",
                                         "}",
                                         "\"",
                                         "'",
                                         "\\n",
                                         "%",
                                         "|",
                                         ">",
                                         "?",
                                         "<<",
                                         "---",
                                         "2001-01-01",
                                         "t\xc3\xbcr",
                                         "\xe9\x96\x80",
                                         "\xf0\x9f\x8f\xb0",
                                         "\xef\xbb\xbf",
                                         "\xc2\xa0",
                                         "\xef\xbf\xbf"};

const char *odd_label(size_t index)
{
    return odd_labels[index % COUNT_OF(odd_labels)];
}

static void add_material(dice *d, cm_map *map, int32_t type, const char *name)
{
    static const char *const elements[] = {"acid rain", "fire", "no"};
    cm_material material = {.type = type, .name = name, .cost = 1, .opacity = INFINITY};
    material.glyph = (char[]){(char)dice_int(d, '!', '~'), '\0'};
    material.state = dice_chance(d, 0.3) ? CM_STATE_FLUID : CM_STATE_SOLID;
    material.hp = dice_chance(d, 0.3) ? 0 : dice_int(d, 1, 255);
    material.span = dice_int(d, 0, CM_MAX_SPAN);
    material.cost = dice_chance(d, 0.5) ? 1 : dice_real(d, 0, 3);
    material.opacity = dice_chance(d, 0.5) ? INFINITY : dice_int(d, 0, 5) / 3.0;
    material.weak_to = (cm_names){elements, (size_t)dice_int(d, 0, 3)};
    material.burns_to = dice_chance(d, 0.5) ? "nothing" : NULL;
    material.freezes_to = dice_chance(d, 0.3) ? "ice" : NULL;
    material.thaws_to = dice_chance(d, 0.3) ? name : NULL;
    material.anchored = dice_chance(d, 0.3);
    material.hazard = dice_chance(d, 0.3);
    material.natural = dice_chance(d, 0.3);
    material.colour = dice_bits(d) >> 8;
    CHECK_OK(map_add_record(map, RECORD_MATERIAL, &material, &error));
}

static void add_spawn(dice *d, cm_map *map, int32_t number, const char *label)
{
    cm_spawn spawn = {.number = number};
    spawn.at.x = dice_int(d, 0, map->header.width - 1);
    spawn.at.z = dice_int(d, 0, map->header.height - 1);
    spawn.at.layer = dice_int(d, -2, 1);
    spawn.label = dice_chance(d, 0.7) ? label : NULL;
    spawn.team = dice_chance(d, 0.5) ? " red: 1, #2 " : NULL;
    CHECK_OK(map_add_record(map, RECORD_SPAWN, &spawn, &error));
}

static void add_section(dice *d, cm_map *map)
{
    static const uint32_t tags[] = {0x65746F6E, 0x34333231, 0x6C6C756E, 0x20225C20, 0, 0xFFFFFFFF};
    uint8_t payload[12];
    uint32_t tag = tags[dice_bits(d) % COUNT_OF(tags)];
    for (size_t i = 0; i < sizeof payload; i++)
        payload[i] = (uint8_t)dice_bits(d);
    CHECK_OK(map_add_foreign(map, tag, payload, dice_bits(d) % sizeof payload, &error));
}

void furnish_before(dice *d, cm_map *map)
{
    size_t label = dice_bits(d);
    rule_set rules = default_rules;
    rules.rules.cell = dice_int(d, 1, 4) / 3.0;
    rules.rules.inch = dice_int(d, 0, 2);
    rules.rules.floor = dice_chance(d, 0.3) ? CM_FLOOR_VOID : CM_FLOOR_SOLID;
    rules.rules.spans = dice_chance(d, 0.8);
    rules.rules.fall_damage = dice_int(d, 0, 2);
    rules.walker.max_drop = dice_int(d, 1, 3);
    CHECK_OK(map_add_record(map, RECORD_RULES, &rules, &error));
    for (int32_t type = dice_int(d, 128, 140); type <= 255; type += dice_int(d, 1, 90))
        add_material(d, map, type, odd_label(label++));
    for (int32_t number = 0, count = dice_int(d, 1, 4); number < count; number++)
        add_spawn(d, map, number, odd_label(label++));
    for (int count = dice_int(d, 1, 3); count > 0; count--)
        add_section(d, map);
}

/* The topmost surface of a column; false if the one that was chosen is empty. */
static bool choose_top(dice *d, const cm_map *map, cm_position *at)
{
    cm_surface top = {.layer = -1};
    top.x = dice_int(d, 0, map->header.width - 1);
    top.z = dice_int(d, 0, map->header.height - 1);
    if (!cm_map_layer(map, top))
        return false;
    *at = surface_position(map, top);
    return true;
}

static bool is_vacant(const cm_map *map, cm_region footprint)
{
    for (size_t i = 0; cm_map_token(map, i); i++)
        if (regions_meet(footprint, token_extent(cm_map_token(map, i))))
            return false;
    return map_check_region(map, footprint, CM_INVALID, NULL) == CM_OK;
}

static void add_token(dice *d, cm_map *map, const char *label)
{
    const cm_token_status statuses[] = {{"burning: a lot", cm_map_tick(map) + 3}, {"prone", 0}};
    token made;
    form_init(&token_form, &made);
    made.token.label = label;
    made.token.kind = dice_chance(d, 0.6) ? CM_TOKEN_UNIT : (cm_token_kind)dice_int(d, 1, 2);
    made.token.team = dice_chance(d, 0.7) ? odd_label(dice_bits(d)) : NULL;
    made.token.facing = dice_int(d, 0, 7) * 45;
    made.token.hp = made.token.kind == CM_TOKEN_UNIT ? dice_int(d, 1, 20) : 0;
    made.token.detection = (cm_detection)dice_int(d, 0, 3);
    made.token.statuses.items = statuses;
    made.token.statuses.count = (size_t)dice_int(d, 0, 2);
    made.token.data = dice_chance(d, 0.3) ? "{\"xp\":[1,\"2\",null]}" : NULL;
    made.walker.width = made.walker.length = 0.3;
    made.walker.size = dice_chance(d, 0.2) ? 2 : 1;
    if (choose_top(d, map, &made.token.at) && is_vacant(map, token_extent(&made)))
        CHECK_OK(map_add_record(map, RECORD_TOKEN, &made, &error));
}

static void add_zone(dice *d, cm_map *map, const char *name)
{
    cm_vertex polygon[5];
    cm_zone zone;
    form_init(&zone_form, &zone);
    for (size_t i = 0; i < COUNT_OF(polygon); i++) {
        polygon[i].x = dice_int(d, -2, 2 * map->header.width + 2) / 2.0;
        polygon[i].z = dice_int(d, -2, 2 * map->header.height + 2) / 2.0;
    }
    zone.name = name;
    zone.type = dice_chance(d, 0.5) ? "SMOKE" : "holy ground";
    zone.polygon.items = polygon;
    zone.polygon.count = (size_t)dice_int(d, 3, 5);
    zone.bottom = dice_int(d, 0, 3);
    zone.top = dice_chance(d, 0.5) ? zone.top : zone.bottom + 2.1;
    zone.cost = dice_int(d, 1, 3) / 2.0;
    zone.cover = (cm_cover)dice_int(d, 0, 4);
    zone.opacity = dice_int(d, 0, 2) / 10.0;
    zone.hazard = dice_chance(d, 0.3);
    zone.until = dice_chance(d, 0.5) ? 0 : cm_map_tick(map) + dice_int(d, 1, 9);
    CHECK_OK(map_add_record(map, RECORD_ZONE, &zone, &error));
}

static void add_aperture(dice *d, cm_map *map, const char *name)
{
    cm_position at;
    if (!choose_top(d, map, &at))
        return;
    cm_aperture door = {.name = name, .y = at.y, .width = 1.2, .height = 2.25};
    door.region = region_overlap(map_region(map), (cm_region){at.x, at.z, dice_int(d, 1, 3), 1});
    door.closed = is_vacant(map, door.region) && dice_chance(d, 0.5);
    door.broken = !door.closed && dice_chance(d, 0.3);
    door.hp = door.broken ? 0 : dice_int(d, 0, 30);
    CHECK_OK(map_add_record(map, RECORD_APERTURE, &door, &error));
}

static void add_link(dice *d, cm_map *map, const char *name)
{
    cm_link link = {.name = name, .tag = dice_chance(d, 0.5) ? "ladder" : "a lift"};
    link.cost = dice_int(d, 1, 30) / 10.0;
    link.one_way = dice_chance(d, 0.3);
    if (choose_top(d, map, &link.from) && choose_top(d, map, &link.to))
        CHECK_OK(map_add_record(map, RECORD_LINK, &link, &error));
}

static void add_improvement(dice *d, cm_map *map, const char *id)
{
    static const char *const flags[] = {"rail", "yes"};
    cm_position at;
    if (!choose_top(d, map, &at) || cm_map_find_improvement(map, at.x, at.z))
        return;
    cm_improvement built = {.x = at.x, .z = at.z, .id = id, .hp = dice_int(d, 1, 50)};
    built.severable = dice_chance(d, 0.5);
    built.pillaged = built.severable && dice_chance(d, 0.5);
    built.flags = (cm_names){flags, (size_t)dice_int(d, 0, 2)};
    CHECK_OK(map_add_record(map, RECORD_IMPROVEMENT, &built, &error));
}

static void add_time(dice *d, cm_map *map)
{
    clock_record clock = {dice_int(d, 0, 3) * 1000LL};
    cm_outcome outcome = {true, clock.tick, odd_label(dice_bits(d)), "two\nlines"};
    CHECK_OK(map_add_record(map, RECORD_CLOCK, &clock, &error));
    if (dice_chance(d, 0.3))
        CHECK_OK(map_add_record(map, RECORD_OUTCOME, &outcome, &error));
}

static void add_flame(dice *d, cm_map *map)
{
    cm_position at;
    if (!choose_top(d, map, &at) || cm_map_is_burning(map, at.x, at.z))
        return;
    const cm_material *fuel = material_of(map, cm_map_layer(map, (cm_surface){at.x, at.z, -1}));
    cm_flame fire = {at.x, at.z,         fuel->name, cm_map_tick(map) + dice_int(d, 1, 3),
                     3,    .chance = 0.3};
    if (fuel->burns_to)
        CHECK_OK(map_add_record(map, RECORD_FLAME, &fire, &error));
}

static void add_event(dice *d, cm_map *map, const char *name)
{
    cm_event later = {name, cm_map_tick(map) + dice_int(d, 1, 5), .every = 0};
    later.order = (int32_t)map_record_count(map, RECORD_EVENT) + 1;
    later.every = dice_int(d, 0, 2);
    later.times = later.every ? dice_int(d, 0, 3) : 0;
    later.commit = dice_chance(d, 0.5) ? "{\"kind\":\"field_event\",\"event\":\"freeze\"}"
                                       : "{\"kind\":\"field_event\",\"event\":\"thaw\"}";
    CHECK_OK(map_add_record(map, RECORD_EVENT, &later, &error));
}

static void add_biomes(dice *d, cm_map *map)
{
    uint8_t *row = malloc((size_t)map->header.width);
    size_t label = dice_bits(d);
    CHECK(row);
    for (int32_t number = 85; number <= CM_MAX_BIOMES; number += 85)
        CHECK_OK(
            map_add_biome(map, &(cm_biome){number, odd_label(label++), dice_bits(d) >> 8}, &error));
    for (int32_t z = 0; z < map->header.height; z += dice_int(d, 1, 3)) {
        for (int32_t x = 0; x < map->header.width; x++)
            row[x] = x && dice_chance(d, 0.8) ? row[x - 1] : (uint8_t)(85 * dice_int(d, 0, 3));
        CHECK_OK(map_add_biome_row(map, z, row, &error));
    }
    free(row);
}

/* A road, and perhaps a town at its start. */
static void add_road(dice *d, cm_map *map, const char *label)
{
    cm_column line[3];
    for (size_t i = 0; i < COUNT_OF(line); i++) {
        line[i].x = dice_int(d, 0, map->header.width - 1);
        line[i].z = dice_int(d, 0, map->header.height - 1);
    }
    cm_town town = {label, dice_int(d, 1, 12), line[0].x, line[0].z, .radius = 0};
    town.radius = dice_int(d, 0, 9) / 3.0;
    town.highway = dice_chance(d, 0.5);
    if (!cm_map_find_token(map, label))
        CHECK_OK(map_add_town(map, &town, &error));
    cm_road road = {.tier = (cm_road_tier)dice_int(d, CM_ROAD_HIGHWAY, CM_ROAD_TRAIL),
                    .line.items = line};
    road.line.count = (size_t)dice_int(d, 1, 3);
    road.width = dice_int(d, 0, 2);
    road.from = cm_map_find_town(map, label) ? label : NULL;
    road.to = road.from && dice_chance(d, 0.5) ? cm_map_town(map, 0)->label : NULL;
    CHECK_OK(map_add_road(map, &road, &error));
}

static void add_descriptions(dice *d, cm_map *map, size_t label)
{
    cm_origin origin = {dice_int(d, 1, 2), "{\"name\":\"no\",\"sea\":[0.5,\"1\",null]}"};
    if (dice_chance(d, 0.7))
        CHECK_OK(map_set_origin(map, &origin, &error));
    if (dice_chance(d, 0.7))
        add_biomes(d, map);
    for (int count = dice_int(d, 0, 3); count > 0; count--)
        add_road(d, map, odd_label(label++));
}

void furnish_after(dice *d, cm_map *map)
{
    static void (*const adders[])(dice * d, cm_map * map, const char *name) = {
        add_token, add_token, add_zone, add_aperture, add_link, add_improvement, add_event};
    size_t label = dice_bits(d);
    add_time(d, map);
    for (int tries = 0; tries < 6; tries++)
        add_flame(d, map);
    for (size_t i = 0; i < COUNT_OF(adders); i++)
        for (int count = dice_int(d, 1, 3); count > 0; count--) {
            const char *name = odd_label(label++);
            if (!spawn_labelled(map, name))
                adders[i](d, map, name);
        }
    add_descriptions(d, map, label);
}
