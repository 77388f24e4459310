/* The tracer's own workings: its short cuts, what it names, its limits, and running out of memory.
 */
#include "sight/tracer.h"
#include "allocation.h"
#include "check.h"
#include "crags.h"
#include "scene.h"
#include "sight/ray_broad_phase.h"
#include "sight/ray_sectors.h"
#include "town.h"

static cm_error error;

static trace_result traced(cm_tracer *tracer, cm_point from, cm_point to)
{
    trace_result trace;
    occluder_cache_update(&tracer->cache);
    CHECK(tracer_trace(tracer, &(ray_query){.from = from, .to = to}, GIVES_COVER, &trace));
    return trace;
}

static cm_obstacle first_hit(cm_tracer *tracer, cm_point from, cm_point to)
{
    cm_obstacle hit;
    occluder_cache_update(&tracer->cache);
    CHECK(tracer_first_obstacle(tracer, &(ray_query){.from = from, .to = to}, &hit));
    return hit;
}

/* By the exact search alone, from end to end. */
static bool exactly_stopped(cm_tracer *tracer, cm_point from, cm_point to, unsigned effect)
{
    prepared_ray prepared;
    ray_query ray = {.from = from, .to = to};
    return prepare_ray(&prepared, &tracer->cache, &ray) &&
           (map_has_pieces(tracer->map) ? trace_by_sectors : trace_exactly)(
               &prepared, (ray_span){0, 1}, effect, NULL) == RAY_STOPPED;
}

/* On or above a layer, at a place that often lines up with others. */
static cm_point point_over(dice *d, const cm_map *map, int32_t x, int32_t z)
{
    stack stack = map_column(map, x, z);
    CHECK(stack.layers);
    const float *top = stack.layers[dice_int(d, 0, (int32_t)stack.count - 1)].top;
    cm_point point = {x + 0.5, face_centre(top) + dice_int(d, 0, 12) / 4.0, z + 0.5};
    if (dice_chance(d, 0.3))
        point.x += dice_int(d, -2, 2) / 4.0, point.z += dice_int(d, -2, 2) / 4.0;
    if (dice_chance(d, 0.1))
        point.x += dice_real(d, -1e-5, 1e-5), point.y += dice_real(d, -1e-5, 1e-5);
    return point;
}

static void check_short_cuts(const cm_map *map, int32_t side, int32_t rays)
{
    cm_tracer *tracer = tracer_for(map);
    dice d = {(uint64_t)side};
    int32_t stopped = 0;
    for (int32_t n = 0; n < rays; n++) {
        int32_t reach = n % 4 ? MIN(8, side) : side, x = dice_int(&d, 0, side - reach);
        int32_t z = dice_int(&d, 0, side - reach);
        cm_point ends[2];
        for (int end = 0; end < 2; end++) {
            int32_t east = dice_int(&d, 0, reach - 1), south = dice_int(&d, 0, reach - 1);
            ends[end] = point_over(&d, map, x + east, z + south);
        }
        check_context("ray %d, %s", n, ray_text((ray_ends){ends[0], ends[1]}));
        trace_result trace = traced(tracer, ends[0], ends[1]);
        bool dark = exactly_stopped(tracer, ends[0], ends[1], STOPS_RAY);
        CHECK(dark ? trace.visibility == 0
                   : trace.visibility > 0 || exactly_stopped(tracer, ends[0], ends[1], DIMS_RAY));
        CHECK(trace.covered == exactly_stopped(tracer, ends[0], ends[1], GIVES_COVER));
        CHECK((first_hit(tracer, ends[0], ends[1]).what != NULL) ==
              (trace.covered || trace.visibility < 1));
        stopped += dark;
    }
    CHECK(stopped > rays / 10 && stopped < rays - rays / 10);
    cm_tracer_free(tracer);
}

static size_t copy_column(void *from, int32_t x, int32_t z, cm_layer *layers)
{
    stack stack = map_column(from, x, z);
    for (size_t i = 0; i < stack.count; i++)
        layers[i] = stack.layers[i];
    return stack.count;
}

/* The levels of the grid are finest on a low map, and a very long map has no grid. */
static void short_cuts_agree_with_the_exact_search_in_a_town(void)
{
    static const cm_header headers[] = {
        {.width = 128, .height = 128, .vertical_bounds = 40},
        {.width = 128, .height = 128, .vertical_bounds = 256},
        {.width = 128, .height = 128, .vertical_bounds = 65536},
        {.width = GRID_MAX_SIDE + 1, .height = 128, .vertical_bounds = 256}};
    cm_map *town, *empty, *map;
    CHECK_OK(town_build(128, &town, &error));
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        CHECK_OK(cm_map_new(&headers[i], &empty, &error));
        CHECK_OK(cm_map_build(empty, copy_column, town, &map, &error));
        check_short_cuts(map, 128, 8000);
        cm_map_free(map);
        cm_map_free(empty);
    }
    cm_map_free(town);
    CHECK_OK(town_build_of_panels(128, &town, &error));
    check_short_cuts(town, 128, 8000);
    cm_map_free(town);
}

static void and_among_more_layers_than_a_profile_holds(void)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        dice d = {seed};
        cm_map *map = scene_random(
            &d, (scene_recipe){.width = 3,
                               .height = 3,
                               .max_layers = 14,
                               .materials = {(const char *const[]){"stone", "glass"}, 2}});
        check_short_cuts(map, 3, 2000);
        cm_map_free(map);
    }
}

/* Along z = 0.5: smoke at 1, glass at 3, a door at 5, a large unit at 7 and a wall at 10. */
static cm_map *gauntlet(void)
{
    cm_map *map = scene_empty(12, 2);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,12,2], layer: {type: stone, bottom: 0, top: 1}}");
    scene_apply(map,
                "{kind: set_zone, name: fog, type: SMOKE, polygon: [[1,0],[2,0],[2,2],[1,2]]}");
    scene_apply(map,
                "{kind: set_layer, region: [3,0,1,2], layer: {type: glass, bottom: 1, top: 3}}");
    scene_apply(map, "{kind: set_aperture, name: gate, region: [5,0,1,2], y: 1, width: 2, height: "
                     "2, closed: true}");
    scene_apply(map, "{kind: place_unit, unit: tank, at: '7,0', size: 2}");
    scene_apply(map,
                "{kind: set_layer, region: [10,0,1,2], layer: {type: brick, bottom: 1, top: 3}}");
    return map;
}

static void the_first_obstacle_is_named(void)
{
    static const struct {
        double from, to;
        const char *what, *name;
        int32_t x, layer;
        double met;
    } cases[] = {
        {0.5, 11.5, "zone", "fog", 1, -1, 1},       {2.5, 11.5, "layer", "glass", 3, 1, 3},
        {4.5, 11.5, "door", "gate", 5, -1, 5},      {6.5, 11.5, "unit", "tank", 7, -1, 7},
        {9.5, 0.5, "unit", "tank", 8, -1, 9},       {1e6, 0.5, "layer", "brick", 10, 1, 11},
        {10.5, 11.5, "layer", "brick", 10, 1, 10.5}};
    cm_map *map = gauntlet();
    cm_tracer *tracer = tracer_for(map);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_context("from %g", cases[i].from);
        cm_obstacle found =
            first_hit(tracer, (cm_point){cases[i].from, 2, 0.5}, (cm_point){cases[i].to, 2, 0.5});
        CHECK_TEXT(found.what, cases[i].what);
        CHECK_TEXT(found.name, cases[i].name);
        CHECK(found.at.x == cases[i].x && found.at.z == 0 && found.at.layer == cases[i].layer);
        CHECK_NEAR(found.point.x, cases[i].met, 1e-9);
    }
    cm_tracer_free(tracer);
    cm_map_free(map);
}

static bool is_cached(cm_tracer *tracer, int32_t x, int32_t z)
{
    occluder_cache_update(&tracer->cache);
    return tracer->cache.pages[0]->chunks[page_slot(x, z)];
}

static void only_a_large_unit_drops_what_is_cached(void)
{
    const cm_point from = {0.5, 2, 0.5}, to = {23.5, 2, 0.5};
    cm_map *map = scene_empty(24, 8);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,24,8], layer: {type: stone, bottom: 0, top: 1}}");
    scene_apply(map, "{kind: place_unit, unit: tank, at: '4,4', size: 2}");
    scene_apply(map, "{kind: place_unit, unit: scout, at: '1,0'}");
    cm_tracer *tracer = tracer_for(map);
    CHECK(traced(tracer, from, to).visibility == 1);
    for (int i = 0; i < 3; i++) {
        scene_apply(map, "{kind: move_unit, unit: scout, to: '%d,0', allowance: 9m}", 2 + i % 2);
        CHECK(is_cached(tracer, 0, 0));
    }
    scene_apply(map, "{kind: move_unit, unit: tank, to: '10,0', allowance: unlimited}");
    CHECK(!is_cached(tracer, 0, 0) && !is_cached(tracer, 8, 0) && is_cached(tracer, 16, 0));
    CHECK(traced(tracer, from, to).visibility == 0);
    /* The tank's move is no longer among the recent changes when the next ray comes. */
    scene_apply(map, "{kind: move_unit, unit: tank, to: '18,4', allowance: unlimited}");
    for (int i = 0; i <= RECENT_CHANGES; i++)
        scene_apply(map, "{kind: move_unit, unit: scout, to: '%d,0', allowance: 9m}", 3 - i % 2);
    CHECK(is_cached(tracer, 0, 0) && !is_cached(tracer, 8, 0) && !is_cached(tracer, 16, 0));
    CHECK(traced(tracer, from, to).visibility == 1);
    cm_tracer_free(tracer);
    cm_map_free(map);
}

static void a_ray_crosses_the_largest_map(void)
{
    cm_map *map = scene_empty(CM_MAX_SIDE, CM_MAX_SIDE);
    cm_tracer *tracer = tracer_for(map);
    cm_point from = {0.5, 1, 0.5}, to = {CM_MAX_SIDE - 0.5, 1, CM_MAX_SIDE - 0.5};
    for (int32_t side = 0; side < 2; side++) {
        CHECK(traced(tracer, from, to).visibility == 1);
        scene_apply(
            map, "{kind: set_layer, region: [%d,%d,1,1], layer: {type: stone, bottom: 0, top: 2}}",
            60000 + side, 60001 - side);
    }
    CHECK(traced(tracer, from, to).visibility == 0);
    cm_tracer_free(tracer);
    cm_map_free(map);
}

static void a_large_map_has_a_grid_once_it_is_full_enough(void)
{
    cm_map *map = scene_empty(2300, 2300);
    cm_tracer *tracer = tracer_for(map);
    cm_point from = {2299.5, 2, 2299.5}, to = {1800.5, 2, 2000.5};
    CHECK(traced(tracer, from, to).visibility == 1 && !tracer->cache.grid.air);
    scene_apply(
        map,
        "{kind: set_layer, region: [1700,1700,600,600], layer: {type: stone, bottom: 0, top: 3}}");
    CHECK(traced(tracer, from, to).visibility == 0);
    from.y = to.y = 4;
    CHECK(traced(tracer, from, to).visibility == 1);
    double unused;
    broad_result broad = broad_phase(&tracer->cache, &from, &to, STOPS_RAY | DIMS_RAY, &unused);
    CHECK(!broad.unsure || !FAST_PATH(FAST_RAY_BROAD_PHASE));
    cm_tracer_free(tracer);
    cm_map_free(map);
}

/* Its fixed point drifts furthest there. Each ray passes a post's corner by a hair, on either side.
 */
static void the_longest_walk_on_a_grid_keeps_its_way(void)
{
    cm_map *map = scene_empty(GRID_MAX_SIDE, 8);
    double post = GRID_MAX_SIDE - 10;
    scene_apply(map,
                "{kind: set_layer, region: [%g,4,1,1], layer: {type: stone, bottom: 0, top: 3}}",
                post);
    cm_tracer *tracer = tracer_for(map);
    dice d = {1};
    for (int n = 0; n < 200; n++) {
        double start = dice_real(&d, 0, 3), miss = ldexp(n % 2 ? 1 : -1, -dice_int(&d, 12, 30));
        double end = start + (4 + miss - start) * (post + 5) / (post + 1);
        CHECK(traced(tracer, (cm_point){0, 1, start}, (cm_point){post + 5, 1, end}).visibility ==
              (miss < 0));
    }
    cm_tracer_free(tracer);
    cm_map_free(map);
}

/* Between two rows and along the ground, so that they need every exact part. */
static cm_status cast_all(cm_tracer *tracer, double seen[3])
{
    TRY(cm_tracer_set_team(tracer, "red", &error));
    TRY(cm_tracer_ray(tracer, (cm_point){0, 1, 1}, (cm_point){4, 1, 1}, &seen[0], &error));
    TRY(cm_tracer_ray(tracer, (cm_point){11, 1, 0.5}, (cm_point){12, 1, 0.5}, &seen[2], &error));
    return cm_tracer_ray(tracer, (cm_point){9, 2, 1}, (cm_point){12, 2, 1}, &seen[1], &error);
}

static void any_allocation_may_fail_and_the_tracer_goes_on(void)
{
    cm_map *map = gauntlet();
    size_t failures = 0;
    scene_apply(map, "{kind: set_panel, line: [[11.5,0], [11.5,2]], type: brick}");
    for (bool failed = true; failed; failures++) {
        cm_tracer *tracer;
        double seen[3] = {-1, -1, -1};
        allocation_fail_after(failures);
        cm_status status = cm_tracer_new(map, &tracer, &error);
        if (status == CM_OK)
            status = cast_all(tracer, seen);
        failed = allocation_restore();
        CHECK_INT(status, failed ? CM_NO_MEMORY : CM_OK);
        if (tracer) {
            CHECK_OK(cast_all(tracer, seen));
            CHECK(seen[0] == 0.75 && seen[1] == 0 && seen[2] == 0);
        }
        cm_tracer_free(tracer);
    }
    CHECK(failures > 10);
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(
        TEST(short_cuts_agree_with_the_exact_search_in_a_town),
        TEST(and_among_more_layers_than_a_profile_holds), TEST(the_first_obstacle_is_named),
        TEST(only_a_large_unit_drops_what_is_cached), TEST(a_ray_crosses_the_largest_map),
        TEST(a_large_map_has_a_grid_once_it_is_full_enough),
        TEST(the_longest_walk_on_a_grid_keeps_its_way),
        TEST(any_allocation_may_fail_and_the_tracer_goes_on));
}
