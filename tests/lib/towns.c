/* Generated towns and roads, judged by the finished layers and the stored records alone. */
#include "check.h"
#include "crags.h"
#include "map/geography.h"
#include "playable.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* As colmap-recipe(5) gives them. */
static const double usual_grades[] = {0.12, 0.18, 0.28, 0.45};

typedef struct tally {
    int tiers[CM_ROAD_TRAIL + 1];
    int bridged; /* columns of centre line on a deck */
} tally;

/* Boughs may hang over a road. */
static cm_surface road_at(const cm_map *map, cm_column at)
{
    stack layers = map_column(map, at.x, at.z);
    while (layers.count && layers.layers[layers.count - 1].type == CM_MATERIAL_FOLIAGE)
        layers.count--;
    CHECK(layers.count > 0);
    return (cm_surface){at.x, at.z, (int32_t)layers.count - 1};
}

static void check_paving(const cm_map *map, cm_surface at, cm_road_tier tier, double grade)
{
    const cm_layer *layer = cm_map_layer(map, at);
    const float *top = layer->top;
    double east = (top[1] + top[2] - top[0] - top[3]) / 2.0;
    double south = (top[2] + top[3] - top[0] - top[1]) / 2.0;
    if (hypot(east, south) > grade * map->rules->cell)
        FAIL("%d,%d slopes by %g", at.x, at.z, hypot(east, south));
    bool worked = !material_of(map, layer)->natural || layer->type == CM_MATERIAL_GRAVEL ||
                  layer->type == CM_MATERIAL_DIRT;
    if (tier == CM_ROAD_HIGHWAY ? layer->type != CM_MATERIAL_ASPHALT
                                : !worked || !is_solid(map, layer))
        FAIL("%d,%d is %s", at.x, at.z, material_of(map, layer)->name);
}

static void check_stride(const cm_map *map, cm_router *router, cm_surface from, cm_surface to,
                         double grade)
{
    cm_error error;
    const cm_route *route;
    double run = hypot(to.x - from.x, to.z - from.z) * map->rules->cell;
    double rise = surface_position(map, to).y - surface_position(map, from).y;
    CHECK_OK(cm_router_find(router, from, to, &route, &error));
    if (fabs(rise) > grade * run || route->reason != CM_REASON_VALID || route->count > 3)
        FAIL("%d,%d rises by %g, in %zu waypoints", to.x, to.z, rise, route->count);
}

static void check_road_line(const cm_map *map, cm_router *router, const cm_road *road, double grade,
                            tally *tally)
{
    const cm_column *line = road->line.items;
    CHECK(line && road->line.count >= 2);
    cm_surface last = road_at(map, line[0]);
    for (size_t i = 1; i < road->line.count; i++)
        for (int32_t step = 1; step <= stretch_steps(line[i - 1], line[i]); step++) {
            cm_surface at = road_at(map, stretch_column(line[i - 1], line[i], step));
            check_paving(map, at, road->tier, grade);
            check_stride(map, router, last, at, grade);
            uint8_t type = cm_map_layer(map, at)->type;
            tally->bridged += type == CM_MATERIAL_PLANKS || type == CM_MATERIAL_MASONRY ||
                              (type == CM_MATERIAL_ASPHALT &&
                               cm_map_layer(map, at)[-1].type == CM_MATERIAL_CONCRETE);
            last = at;
        }
    tally->tiers[road->tier]++;
}

static const cm_town *town_at_end(const cm_map *map, const char *label, cm_column end)
{
    const cm_town *town = cm_map_find_town(map, label);
    CHECK(town && town->x == end.x && town->z == end.z);
    return town;
}

/* Each road starts from a town that those before it have joined to the largest. */
static void check_roads(const cm_map *map, const double grades[], tally *tally)
{
    cm_error error;
    cm_router *router;
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    uint64_t joined = 1;
    const cm_road *road;
    for (size_t i = 0; (road = cm_map_road(map, i)); i++) {
        const cm_town *from = town_at_end(map, road->from, road->line.items[0]);
        const cm_town *to = town_at_end(map, road->to, road->line.items[road->line.count - 1]);
        CHECK(joined >> (from->rank - 1) & 1);
        CHECK(road->tier != CM_ROAD_HIGHWAY || (from->highway && to->highway));
        joined |= UINT64_C(1) << (to->rank - 1);
        check_road_line(map, router, road, grades[road->tier], tally);
    }
    CHECK_INT(joined + 1, UINT64_C(1) << map_record_count(map, RECORD_TOWN));
    cm_router_free(router);
}

static void check_towns(const cm_map *map)
{
    const cm_town *town, *other;
    for (size_t i = 0; (town = cm_map_town(map, i)); i++) {
        const cm_spawn *spawn = cm_map_spawn(map, (size_t)town->rank - 1);
        CHECK_TEXT(spawn->label, town->label);
        CHECK(spawn->at.x == town->x && spawn->at.z == town->z);
        CHECK(face_is_level(cm_map_layer(map, spawn->at)->top));
        for (size_t j = 0; (other = cm_map_town(map, j)); j++)
            CHECK(other->rank <= town->rank || other->radius <= town->radius);
    }
}

static tally check_seeds(const char *text, uint64_t seeds, const double grades[])
{
    tally tally = {0};
    for (uint64_t seed = 1; seed <= effort(seeds); seed++) {
        cm_map *map = playable_make(text, (uint32_t)seed, 0, 0);
        check_towns(map);
        check_roads(map, grades, &tally);
        cm_map_free(map);
    }
    return tally;
}

/* `make seeds` asks for more. */
static uint64_t preset_seeds(void)
{
    const char *seeds = getenv("SEEDS");
    return seeds ? strtoull(seeds, NULL, 10) : 2;
}

static void the_island_has_roads_of_every_tier(void)
{
    tally tally = check_seeds("island", preset_seeds(), usual_grades);
    for (int tier = CM_ROAD_HIGHWAY; tier <= CM_ROAD_TRAIL; tier++)
        CHECK(tally.tiers[tier] > 0);
}

static void the_town_is_sound(void)
{
    CHECK(check_seeds("town", preset_seeds(), usual_grades).tiers[CM_ROAD_HIGHWAY] > 0);
}

static void roads_keep_to_grades_that_the_land_does_not(void)
{
    check_seeds("{size: 128x128, relief: {height: 30}, towns: {count: 5, largest: 12, smallest: "
                "8}, roads: {"
                "highway: {grade: 0.02}, branch: {grade: 0.03}, rugged: {grade: 0.05, width: 1},"
                "trail: {grade: 0.08, smoothing: 0}}}",
                2, (const double[]){0.02, 0.03, 0.05, 0.08});
}

/* Level land, cut in two by a channel too narrow to part it into two land masses. */
static const char *divided_land(const char *ground, const char *channel, const char *towns)
{
    static char text[1000];
    const int width = 56;
    int used = snprintf(text, sizeof text,
                        "{size: %dx24, relief: {heightmap: h, sea_level: 8}, roads: {}, "
                        "towns: {largest: 8, smallest: 8, %s}, files: {h: '",
                        width, towns);
    for (int x = 0; x < width; x++)
        used += snprintf(text + used, sizeof text - (size_t)used, "%s ",
                         x == width / 2 + 2 ? channel : ground);
    (void)snprintf(text + used, sizeof text - (size_t)used, "'}}");
    return text;
}

static void roads_bridge_deep_water_and_void(void)
{
    static const char *const towns[] = {"count: 2", "count: 2, highway_nodes: 1"};
    for (size_t i = 0; i < COUNT_OF(towns); i++) {
        CHECK(check_seeds(divided_land("8.5", "2", towns[i]), 1, usual_grades).bridged > 0);
        CHECK(check_seeds(divided_land("8.5", "-", towns[i]), 1, usual_grades).bridged > 0);
    }
}

/* Undredged, it could be dropped into from the road, between banks too steep to climb. */
static void shallows_under_a_bridge_are_no_trap(void)
{
    CHECK(check_seeds(divided_land("9.5", "3", "count: 2"), 1, usual_grades).bridged > 0);
}

static void crossings_of_many_rivers_trap_no_walker(void)
{
    CHECK(check_seeds("{size: 128x128, relief: {rivers: 12}, towns: {largest: 12, smallest: 8}, "
                      "roads: {trails: 8}}",
                      4, usual_grades)
              .bridged > 0);
}

/* Its doorway has a spawn. */
#define SHED                                                                               \
    "{legend: {'#': {type: brick, bottom: 0, top: 3}, D: {spawn: true}}, storeys: {plan: " \
    "['#####', "                                                                           \
    "'#   #', '#   #', '#D###']}}"

static void doors_open_on_the_street(void)
{
    cm_map *map =
        playable_make("{size: 96x96, towns: {count: 1, largest: 40, street: concrete, buildings: "
                      "{template: " SHED "}}}",
                      1, 0, 0);
    CHECK(map_record_count(map, RECORD_SPAWN) > 40);
    int facing[4] = {0};
    const cm_spawn *door;
    for (size_t i = 1; (door = cm_map_spawn(map, i)); i++) {
        int streets = 0;
        for (int side = 0; side < 4; side++) {
            cm_surface out =
                road_at(map, (cm_column){door->at.x + side_dx(side), door->at.z + side_dz(side)});
            bool street = cm_map_layer(map, out)->type == CM_MATERIAL_CONCRETE &&
                          surface_position(map, out).y == surface_position(map, door->at).y;
            streets += street;
            facing[side] += street;
        }
        CHECK_INT(streets, 1);
    }
    CHECK(facing[0] && facing[1] && facing[2] && facing[3]);
    cm_map_free(map);
}

static void a_town_has_no_more_of_a_building_than_it_may(void)
{
    cm_map *map = playable_make(
        "{size: 128x128, towns: {count: 2, smallest: 20, buildings: {most: 3, template: " SHED
        "}}}",
        1, 0, 0);
    CHECK_INT(map_record_count(map, RECORD_SPAWN), 2 + 2 * 3);
    cm_map_free(map);
}

static void refused(const char *recipe, cm_status status, const char *words)
{
    cm_error error;
    cm_map *map;
    CHECK_FAILS(playable_try(recipe, 1, 0, 0, &map, &error), status, words);
}

static void misread(const char *text, const char *words)
{
    cm_error error;
    cm_recipe *recipe;
    CHECK_FAILS(cm_recipe_parse(text, strlen(text), "recipe", &recipe, &error), CM_INVALID, words);
}

static void what_cannot_be_met_is_explained(void)
{
    refused("{size: 64x64, towns: {count: 30}}", CM_REFUSED, "of 30 towns fit");
    refused("{size: 8x8, towns: {count: 4}}", CM_REFUSED, "towns: only 0 of 4");
    refused("{size: 64x64, relief: {sea_level: 200}, towns: {}}", CM_REFUSED, "no dry land");
    misread("{roads: {}}", "add towns");
    misread("{towns: {smallest: 40}}", "smallest is more than largest");
    misread("{towns: {street: foliage}}", "cannot be walked on");
    misread("{towns: {}, roads: {trail: {deck: water}}}", "not solid");
}

static void any_allocation_may_fail(void)
{
    playable_starve(divided_land("8.5", "6", "count: 2, buildings: {most: 1, template: " SHED "}"));
}

int main(void)
{
    return RUN_TESTS(
        TEST(the_island_has_roads_of_every_tier), TEST(the_town_is_sound),
        TEST(roads_keep_to_grades_that_the_land_does_not), TEST(roads_bridge_deep_water_and_void),
        TEST(shallows_under_a_bridge_are_no_trap), TEST(crossings_of_many_rivers_trap_no_walker),
        TEST(doors_open_on_the_street), TEST(a_town_has_no_more_of_a_building_than_it_may),
        TEST(what_cannot_be_met_is_explained), TEST(any_allocation_may_fail));
}
