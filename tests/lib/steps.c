/* Steps, against the plain rules and against placing. */
#include "check.h"
#include "countryside.h"
#include "map/obstacles.h"
#include "plain_route.h"
#include "route/step.h"
#include "scene.h"

#include <math.h>
#include <stdlib.h>

static cm_error error;

static mover mover_like(const plain_graph *graph)
{
    mover mover;
    CHECK_OK(mover_init(&mover, graph->map, &graph->walker, &error));
    mover_set_options(&mover, &graph->options);
    return mover;
}

static void check_steps(const plain_graph *graph, const plain_place *from, const step_list *steps)
{
    CHECK_INT(steps->count, from->steps.count);
    for (size_t i = 0; i < from->steps.count; i++) {
        const plain_step *plain = &from->steps.items[i];
        const plain_place *to = &graph->places.items[plain->to];
        size_t n = 0;
        while (n < steps->count &&
               (plain_at(graph, steps->items[n].to) != to || steps->items[n].link != plain->link))
            n++;
        CHECK(n < steps->count);
        CHECK_NEAR(steps->items[n].cost, plain->cost, 1e-9);
        CHECK_NEAR(steps->items[n].distance, plain->distance, 1e-9);
        CHECK_INT(steps->items[n].no_stop, to->no_stop);
    }
}

static void check_stance(mover *mover, const plain_place *place)
{
    stance stance;
    fault fault;
    CHECK(mover_gather(mover, mover_footprint(mover, place->at)));
    CHECK_INT(stance_take(mover, place->at, &stance, &fault), place->stands);
    for (int i = 0; place->stands && i < mover->walker.size * mover->walker.size; i++)
        CHECK_INT(stance_surface(mover, &stance, i).layer, place->under[i].layer);
    CHECK(!place->stands ||
          (stance.hazard == place->hazard && stance_forbids_stopping(&stance) == place->no_stop));
}

/* Gives how many steps there were. */
static size_t check_all_steps(const plain_graph *graph, mover *mover, unsigned seed)
{
    step_list steps = {0};
    size_t total = 0;
    for (size_t i = 0; i < graph->places.count; i++) {
        const plain_place *from = &graph->places.items[i];
        check_context("seed %u, %d,%d:%d", seed, from->at.x, from->at.z, from->at.layer);
        CHECK(steps_from(mover, from->at, &steps));
        check_steps(graph, from, &steps);
        check_stance(mover, from);
        total += steps.count;
    }
    free(steps.items);
    return total;
}

static void steps_are_those_of_the_plain_rules(void)
{
    size_t total = 0;
    for (unsigned seed = 0; seed < 400; seed++) {
        dice d = {seed};
        cm_map *map = countryside(&d, 13, 11);
        cm_walker walker = countryside_walker(&d);
        cm_route_options options = countryside_options(&d, map);
        plain_graph graph = plain_build(map, &walker, &options);
        mover mover = mover_like(&graph);
        total += check_all_steps(&graph, &mover, seed);
        mover_free(&mover);
        plain_free(&graph);
        cm_map_free(map);
    }
    CHECK(total > 100000);
}

/* Some of these walkers climb higher than they stand, and so have a choice of floors. */
static void tall_columns_keep_the_plain_rules(void)
{
    size_t total = 0;
    for (unsigned seed = 0; seed < 60; seed++) {
        dice d = {seed};
        cm_map *map = scene_random(&d, (scene_recipe){5, 5, .max_layers = 60});
        cm_walker walker = *cm_map_walker(map);
        walker.height = 0.2 + seed % 3 * 0.4;
        walker.step_ceiling = seed % 4 * 0.5;
        walker.max_slope = 9;
        walker.size = 1;
        plain_graph graph = plain_build(map, &walker, NULL);
        mover mover = mover_like(&graph);
        total += check_all_steps(&graph, &mover, seed);
        mover_free(&mover);
        plain_free(&graph);
        cm_map_free(map);
    }
    CHECK(total > 2000);
}

/* One of the changes that a game makes, which the map may refuse. */
static void change_something(dice *d, cm_map *map)
{
    int32_t x = dice_int(d, 0, map->header.width - 1), z = dice_int(d, 0, map->header.height - 1),
            n = dice_int(d, 0, 3), kind = dice_int(d, 0, 7);
    const char *yes = dice_chance(d, 0.5) ? "true" : "false";
    char text[160];
    if (kind < 2)
        (void)snprintf(text, sizeof text,
                       "place_unit, unit: u%d, at: '%d,%d', size: %d, team: t%d, relocate: %s", n,
                       x, z, 1 + n / 3, n % 2, yes);
    else if (kind == 2)
        (void)snprintf(
            text, sizeof text,
            "set_zone, name: z%d, region: [%d,%d,1,1], cost: 3, hazard: true, no_stop: %s", n, x, z,
            yes);
    else if (kind == 3)
        (void)snprintf(text, sizeof text,
                       "set_aperture, name: a%d, region: [%d,%d,1,1], y: 2, width: 20, height: 3, "
                       "closed: %s",
                       n, x, z, yes);
    else if (kind == 4)
        (void)snprintf(text, sizeof text, "set_link, name: l%d, from: '%d,%d', to: '%d,0', cost: 1",
                       n, x, z, n);
    else if (kind == 5)
        (void)snprintf(text, sizeof text, "retype_layer, region: [%d,%d,1,1], type: %s", x, z,
                       n ? "snow" : "lava");
    else if (kind == 6)
        (void)snprintf(text, sizeof text, "remove_layer, region: [%d,%d,1,1]", x, z);
    else
        (void)snprintf(text, sizeof text,
                       "set_layer, region: [%d,%d,1,1], layer: {type: stone, bottom: 1, top: 2.%d}",
                       x, z, 3 * n);
    CHECK(scene_try_afloat(map, &error, "{kind: %s}", text) <= CM_REFUSED);
}

/* Keeps one mover through changes to the map and to its options. Gives the number of steps. */
static size_t check_through_changes(dice *d, cm_map *map, const cm_walker *walker, int rounds,
                                    unsigned seed)
{
    size_t total = 0;
    mover mover;
    CHECK_OK(mover_init(&mover, map, walker, &error));
    while (rounds--) {
        cm_route_options options = countryside_options(d, map);
        plain_graph graph = plain_build(map, walker, &options);
        mover_set_options(&mover, &options);
        total += check_all_steps(&graph, &mover, seed);
        plain_free(&graph);
        for (int n = dice_int(d, 1, 3); n--;)
            change_something(d, map);
    }
    mover_free(&mover);
    return total;
}

static void caches_follow_the_map_and_the_unit(void)
{
    size_t total = 0;
    for (unsigned seed = 0; seed < 40; seed++) {
        dice d = {seed};
        cm_map *map = countryside(&d, 19, 18);
        cm_walker walker = countryside_walker(&d);
        total += check_through_changes(&d, map, &walker, 8, seed);
        cm_map_free(map);
    }
    CHECK(total > 100000);
}

/* Rough ground of one or two layers, and over the east of it a deck that may be dropped from. */
static size_t lay_open_column(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    dice *d = context;
    bool sandy = dice_chance(d, 0.01);
    size_t count = 0;
    if (dice_chance(d, 0.02))
        layers[count++] = (cm_layer){{0}, {1, 1, 1, 1}, CM_MATERIAL_STONE, 1, 0};
    cm_layer *soil = &layers[count];
    *soil = (cm_layer){.type = sandy ? CM_MATERIAL_SAND : CM_MATERIAL_GRASS, .integrity = 1};
    face_fill(soil->bottom, (float)count++);
    for (int corner = 0; corner < 4; corner++)
        soil->top[corner] = 2 + (float)dice_int(d, 0, 400) / 1024;
    if (x + z / 8 > 3)
        layers[count++] = (cm_layer){
            {4.25F, 4.25F, 4.25F, 4.25F}, {4.5F, 4.5F, 4.5F, 4.5F}, CM_MATERIAL_SKYSTONE, 1, 0};
    return count;
}

static void every_size_keeps_the_plain_rules(void)
{
    for (int32_t size = 2; size <= CM_MAX_FOOTPRINT; size++) {
        dice d = {(uint64_t)size};
        cm_map *base = scene_empty(size + 7, size + 4), *map;
        cm_walker walker = *cm_map_walker(base);
        walker.size = size;
        walker.max_drop = 3;
        walker.free_step = 0.1;
        walker.passes_team = walker.opens_doors = true;
        CHECK_OK(cm_map_build(base, lay_open_column, &d, &map, &error));
        CHECK(check_through_changes(&d, map, &walker, 4, (unsigned)size) > 50);
        cm_map_free(map);
        cm_map_free(base);
    }
}

static void check_placing_agrees(mover *mover, cm_surface at)
{
    stance stance;
    fault fault;
    pose pose;
    bool placed = pose_standing(mover->map, &mover->walker, at, &pose) == CM_REASON_VALID &&
                  !unit_in_box(mover->map, pose.box, NULL);
    bool stands = stance_take(mover, at, &stance, &fault);
    bool in_doorway = !stands && fault.record && record_kind_of(fault.record) == RECORD_APERTURE;
    CHECK(stands == placed || in_doorway);
}

static void a_walker_stands_just_where_it_can_be_placed(void)
{
    for (unsigned seed = 0; seed < 400; seed++) {
        dice d = {seed};
        cm_map *map = countryside(&d, 12, 12);
        cm_walker walker = countryside_walker(&d);
        mover mover;
        walker.step_ceiling += seed % 2 * 2;
        CHECK_OK(mover_init(&mover, map, &walker, &error));
        CHECK(mover_gather(&mover, map_region(map)));
        for (store_cursor cursor = cursor_over(&map->store, map_region(map)); cursor_next(&cursor);)
            for (int32_t i = 0; i < (int32_t)cursor.stack.count; i++) {
                check_context("seed %u, %d,%d:%d", seed, cursor.x, cursor.z, i);
                check_placing_agrees(&mover, (cm_surface){cursor.x, cursor.z, i});
            }
        mover_free(&mover);
        cm_map_free(map);
    }
}

int main(void)
{
    return RUN_TESTS(
        TEST(steps_are_those_of_the_plain_rules), TEST(tall_columns_keep_the_plain_rules),
        TEST(caches_follow_the_map_and_the_unit), TEST(every_size_keeps_the_plain_rules),
        TEST(a_walker_stands_just_where_it_can_be_placed));
}
