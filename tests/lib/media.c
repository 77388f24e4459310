/* Rays and fields of view in haze, smoke and water, with commits between questions. The short cuts
 * must give the very bits that come from adding up each column. */
#include "check.h"
#include "crags.h"
#include "plain_ray.h"
#include "random_commit.h"
#include "scene.h"
#include "sight/ray_broad_phase.h"
#include "sight/tracer.h"

#include <math.h>

static cm_error error;

/* ---- Marshes ---- */

typedef struct marsh {
    dice d;
    double swell, level; /* of the ground and of the water, in metres */
    double tilt;         /* of the water, in metres for each column */
    double clutter;      /* the share of columns with something above */
} marsh;

static cm_layer layer_of(int type, float bottom, float top)
{
    cm_layer layer = {{bottom, bottom, bottom, bottom}, {top, top, top, top}, 0, 0, 0};
    layer_retype(&layer, cm_map_material(NULL, type));
    return layer;
}

static size_t lay_marsh(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    static const int above[] = {CM_MATERIAL_SKYSTONE, CM_MATERIAL_FOLIAGE, CM_MATERIAL_GLASS,
                                CM_MATERIAL_WATER};
    marsh *marsh = context;
    bool wet = true;
    layers[0] = layer_of(CM_MATERIAL_STONE, 0, 0);
    layers[1] = layer_of(CM_MATERIAL_WATER, 0, 0);
    for (int corner = 0; corner < 4; corner++) {
        double east = x + (corner == CM_NE || corner == CM_SE), south = z + (corner >= CM_SE);
        float bed = (float)(2 + marsh->swell * sin(east / 5) * sin(south / 4));
        layers[0].top[corner] = layers[1].bottom[corner] = bed;
        layers[1].top[corner] = (float)(marsh->level + marsh->tilt * MAX(east - 10, 0));
        wet &= layers[1].top[corner] > bed;
    }
    size_t count = wet ? 2 : 1;
    float bottom =
        ceilf(face_highest(layers[count - 1].top)) + (float)dice_int(&marsh->d, 0, 2) / 2;
    if (dice_chance(&marsh->d, marsh->clutter))
        layers[count++] = layer_of(above[dice_int(&marsh->d, 0, 3)], bottom, bottom + 1);
    return count;
}

static cm_map *built(int32_t width, int32_t height,
                     size_t (*lay)(void *, int32_t, int32_t, cm_layer *), void *context)
{
    cm_map *empty = scene_empty(width, height), *map;
    CHECK_OK(cm_map_build(empty, lay, context, &map, &error));
    cm_map_free(empty);
    return map;
}

/* Over the whole map, a rectangle or a triangle. It may replace another, or be above the sky. */
static void set_a_zone(dice *d, cm_map *map)
{
    int32_t shape = dice_int(d, 0, 2), side = map->header.width;
    int32_t west = shape ? dice_int(d, -5, side - 5) : 0,
            north = shape ? dice_int(d, -5, side - 5) : 0;
    int32_t east = west + (shape ? dice_int(d, 2, side) : side);
    int32_t south = north + (shape ? dice_int(d, 2, side) : side);
    double bottom = dice_chance(d, 0.6) ? 0 : dice_int(d, 1, 8) / 2.0;
    double top = dice_chance(d, 0.5) ? 1000 : bottom + dice_int(d, 1, 10) / 2.0;
    double opacity = dice_chance(d, 0.1) ? 0.25 : dice_real(d, 0.001, 0.03);
    CHECK(scene_try(map, &error,
                    "{kind: set_zone, name: z%d, polygon: [[%d,%d], [%d,%d], [%d,%d], [%d,%d]], "
                    "bottom: %g, top: %g, opacity: %g}",
                    dice_int(d, 0, 5), west, north, east, north, shape == 2 ? west : east, south,
                    west, south, bottom, top, opacity) <= CM_REFUSED);
}

/* Narrow columns let a ray cross many in water before it is lost. */
static cm_map *some_marsh(dice *d, int32_t side)
{
    marsh marsh = {.d = {dice_bits(d)}};
    marsh.swell = dice_int(d, 0, 3) / 2.0;
    marsh.level = dice_int(d, 0, 10) / 2.0;
    marsh.tilt = dice_chance(d, 0.3) ? 0.02 : 0;
    marsh.clutter = dice_int(d, 0, 2) * 0.02;
    cm_map *map = built(side, side, lay_marsh, &marsh);
    scene_apply(map, "{kind: set_rules, cell: %g, walker: {width: 0.1, length: 0.1}}",
                dice_chance(d, 0.6) ? 0.1 : 1);
    for (int n = dice_int(d, 0, 3); n--;)
        set_a_zone(d, map);
    return map;
}

static void change(dice *d, cm_map *map)
{
    if (dice_chance(d, 0.4))
        set_a_zone(d, map);
    else if (dice_chance(d, 0.3))
        CHECK(scene_try(map, &error,
                        "{kind: place_unit, unit: giant, at: '%d,9', size: 2, max_slope: 99, "
                        "relocate: true}",
                        dice_int(d, 0, 12)) <= CM_REFUSED);
    else
        CHECK(scene_try_afloat(map, &error, "%s", random_commit_text(d, map, 4)) <= CM_REFUSED);
}

/* Often in line with faces, and with the sides or the middles of columns. */
static cm_point some_point(dice *d, const cm_map *map)
{
    cm_point point;
    point.x = dice_real(d, 0, map->header.width);
    point.y = dice_real(d, 2, 7);
    point.z = dice_real(d, 0, map->header.height);
    if (dice_chance(d, 0.6))
        point = (cm_point){cm_snap(point.x, 0.5), cm_snap(point.y, 0.5), cm_snap(point.z, 0.5)};
    return point;
}

static ray_query some_ray(dice *d, const cm_map *map)
{
    ray_query ray = {.from = some_point(d, map)};
    ray.to = some_point(d, map);
    switch (dice_int(d, 0, 9)) {
    case 0:
        ray.to.x = ray.from.x;
        break;
    case 1:
        ray.from.z = dice_real(d, 0, 0.01);
        ray.to.z = nextafter(ray.from.z, dice_int(d, 0, 1));
        break;
    case 2:
    case 3:
        ray.from.z += dice_chance(d, 0.5) ? 0x1p-20 : 0; /* to clip corners */
        ray.to.z = ray.from.z + (ray.to.x - ray.from.x);
        break;
    case 4:
        ray.to.y = ray.from.y;
        break;
    default:
        break;
    }
    return ray;
}

/* ---- Rays ---- */

static double seen(cm_tracer *tracer, cm_point from, cm_point to)
{
    double visibility;
    CHECK_OK(cm_tracer_ray(tracer, from, to, &visibility, &error));
    return visibility;
}

/* With no grid, it has only the narrow phase to go by. It is good until the map changes. */
static cm_tracer *gridless_tracer(const cm_map *map)
{
    cm_tracer *tracer = tracer_for(map);
    occluder_grid_free(&tracer->cache.grid);
    return tracer;
}

/* Gives how many rays were dimmed, and settled by the broad phase. */
static int compare_rays(dice *d, cm_tracer *tracer, int rays)
{
    cm_tracer *slow = gridless_tracer(tracer->map);
    int settled = 0;
    while (rays--) {
        ray_query ray = some_ray(d, tracer->map);
        trace_result fast, plain;
        double visibility = seen(tracer, ray.from, ray.to), unused;
        CHECK(tracer_trace(slow, &ray, GIVES_COVER, &plain));
        CHECK(tracer_trace(tracer, &ray, GIVES_COVER, &fast));
        CHECK_NEAR(visibility, plain.visibility, 0);
        CHECK_NEAR(fast.visibility, plain.visibility, 0);
        CHECK(fast.covered == plain.covered);
        settled +=
            visibility > 0 && visibility < 1 &&
            !broad_phase(&tracer->cache, &ray.from, &ray.to, STOPS_RAY | DIMS_RAY, &unused).unsure;
    }
    cm_tracer_free(slow);
    return settled;
}

static bool has_runs(void)
{
    return FAST_PATH(FAST_RAY_BROAD_PHASE) && FAST_PATH(FAST_MEDIA_RUNS);
}

static void runs_of_columns_give_the_bits_of_single_ones(void)
{
    int settled = 0;
    for (uint64_t seed = 0; seed < effort(60); seed++) {
        dice d = {seed};
        cm_map *map = some_marsh(&d, 32);
        cm_tracer *tracer = tracer_for(map);
        for (int round = 0; round < 8; round++) {
            check_context("seed %d, round %d", (int)seed, round);
            settled += compare_rays(&d, tracer, has_runs() ? 150 : 5);
            change(&d, map);
        }
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
    CHECK(settled > 20000 || !has_runs());
}

static void and_agree_with_the_plain_version(void)
{
    int dimmed = 0;
    for (uint64_t seed = 0; seed < effort(40); seed++) {
        dice d = {seed};
        cm_map *map = some_marsh(&d, 14);
        cm_tracer *tracer = tracer_for(map);
        for (int n = 0; n < 20; n++) {
            check_context("seed %d, ray %d", (int)seed, n);
            ray_query ray = some_ray(&d, map);
            double plain = plain_ray(&(plain_scene){.map = map}, ray.from, ray.to).visibility;
            CHECK_NEAR(seen(tracer, ray.from, ray.to), plain, 1e-6);
            dimmed += plain > 0 && plain < 1;
            if (n % 4 == 3)
                change(&d, map);
        }
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
    CHECK(dimmed > 300);
}

/* Each column has water of its own depth. */
static size_t lay_pools(void *unused, int32_t x, int32_t z, cm_layer *layers)
{
    (void)unused;
    layers[0] = layer_of(CM_MATERIAL_STONE, 0, 1);
    layers[1] = layer_of(CM_MATERIAL_WATER, 1, 4 + (float)(z * 300 + x) / 65536);
    return 2;
}

static void there_may_be_more_media_than_numbers(void)
{
    dice d = {1};
    cm_map *map = built(300, 300, lay_pools, NULL);
    scene_apply(map, "{kind: set_rules, cell: 0.1, walker: {width: 0.1, length: 0.1}}");
    cm_tracer *tracer = tracer_for(map);
    const media_table *table = &tracer->cache.grid.media_lists;
    for (int round = 0; round < 2; round++) {
        for (int32_t z = 0; z < 300; z += CHUNK_SIDE)
            seen(tracer, (cm_point){0, 9, z + 0.5}, (cm_point){300, 9, z + 0.5});
        CHECK(media_table_is_full(table) == FAST_PATH(FAST_RAY_BROAD_PHASE));
        compare_rays(&d, tracer, has_runs() ? 500 : 5);
        /* The numbers are given out afresh, but not after every change. */
        set_a_zone(&d, map);
        occluder_cache_update(&tracer->cache);
        CHECK(media_table_is_full(table) == (round && FAST_PATH(FAST_RAY_BROAD_PHASE)));
    }
    cm_tracer_free(tracer);
    cm_map_free(map);
}

/* ---- Fields ---- */

/* Gives how many surfaces are dimmed. */
static int compare_field(cm_tracer *tracer, cm_point eye, double radius)
{
    const cm_map *map = tracer->map;
    const cm_walker *walker = cm_map_walker(map);
    cm_tracer *single = tracer_for(map);
    cm_subject viewer = {sizeof viewer, .is_point = true, .point = eye};
    const cm_glimpse *glimpse;
    size_t left;
    int dimmed = 0;
    CHECK_OK(cm_tracer_field(tracer, &viewer, radius, &glimpse, &left, &error));
    for (store_cursor cursor = cursor_over(&map->store, map_region(map)); cursor_next(&cursor);)
        for (cm_surface at = {cursor.x, cursor.z, 0}; at.layer < (int32_t)cursor.stack.count;
             at.layer++) {
            cm_point feet = {at.x + 0.5, face_centre(plain_feet(map, walker, at)), at.z + 0.5};
            if (room_on(map, walker, cursor.stack, (size_t)at.layer) != CM_REASON_VALID ||
                piece_across_body(map, (cm_region){at.x, at.z, 1, 1},
                                  &(double){surface_position(map, at).y}, walker->height,
                                  PANEL_PIECES, &(piece){0}) ||
                points_apart(map, eye, feet) > radius)
                continue;
            double visibility = seen(single, eye, (cm_point){feet.x, feet.y + walker->eye, feet.z});
            if (visibility == 0)
                continue;
            CHECK(left-- && !memcmp(&glimpse->at, &at, sizeof at));
            CHECK_NEAR(glimpse++->visibility, visibility, 0);
            dimmed += visibility < 1;
        }
    CHECK_INT(left, 0);
    cm_tracer_free(single);
    return dimmed;
}

static void a_field_in_fog_is_its_single_rays(void)
{
    int dimmed = 0, maps = (int)effort(has_runs() ? 50 : 2);
    for (int seed = 0; seed < maps; seed++) {
        dice d = {(uint64_t)seed};
        cm_map *map = some_marsh(&d, 48);
        cm_tracer *tracer = tracer_for(map);
        set_a_zone(&d, map);
        for (int n = 0; n < 5; n++) {
            check_context("seed %d, field %d", seed, n);
            cm_point eye = some_point(&d, map);
            dimmed += compare_field(tracer, eye,
                                    n % 2 ? dice_real(&d, 0, 30) * map->rules->cell : INFINITY);
            change(&d, map);
        }
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
    CHECK(dimmed > 1000 * maps);
}

/* A wide field tells slopes apart more finely, and so has fewer steep ones. */
static void so_is_a_very_wide_one(void)
{
    dice d = {1};
    marsh hills = {.swell = 1.9, .clutter = 0.001};
    cm_map *map = built(has_runs() ? 4000 : 100, 3, lay_marsh, &hills);
    scene_apply(map, "{kind: set_zone, name: fog, polygon: [[0,0], [3000,0], [3000,3], [0,3]], "
                     "opacity: 0.0002}");
    cm_tracer *tracer = tracer_for(map);
    for (int n = 0; n < 4; n++) {
        cm_point eye = some_point(&d, map);
        eye.y = 4 + 20 * n * n;
        CHECK(compare_field(tracer, eye, INFINITY) > 50);
    }
    cm_tracer_free(tracer);
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(runs_of_columns_give_the_bits_of_single_ones),
                     TEST(and_agree_with_the_plain_version),
                     TEST(there_may_be_more_media_than_numbers),
                     TEST(a_field_in_fog_is_its_single_rays), TEST(so_is_a_very_wide_one));
}
