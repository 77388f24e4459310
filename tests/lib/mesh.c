/* The exact mesh, against the layers that it is made from. */
#include "allocation.h"
#include "check.h"
#include "crags.h"
#include "scene.h"
#include "town.h"
#include "triangles.h"

#include <math.h>
#include <stdlib.h>

static cm_error error;

static cm_mesh_options options_for(cm_region region)
{
    cm_mesh_options options;
    cm_mesh_options_init(&options, sizeof options);
    options.region = region;
    return options;
}

static int32_t body_of_type(const cm_map *map, int type)
{
    return isfinite(cm_map_material(map, type)->opacity) ? type : -1;
}

/* The material at a point of the region, or -1 for air. */
static int material_at(const cm_map *map, cm_region region, const double point[3])
{
    double east = point[0] / map->rules->cell, south = point[2] / map->rules->cell;
    int32_t x = (int32_t)floor(east), z = (int32_t)floor(south);
    stack stack = map_column(map, x, z);
    for (size_t i = 0; i < stack.count && region_holds(region, x, z); i++)
        if (point[1] >= cm_face_height(stack.layers[i].bottom, east - x, south - z) &&
            point[1] < cm_face_height(stack.layers[i].top, east - x, south - z))
            return stack.layers[i].type;
    return -1;
}

/* Just behind a point of the triangle is its material, and just before it is no more of its body.
 * The weights are irregular, so that the point misses the edges of columns. */
static void check_is_boundary(const cm_map *map, cm_region region, const triangle *triangle)
{
    static const double weights[] = {0.2913571, 0.3371193, 0.3715236};
    double facing[3], inside[3], outside[3], agreement = 0;
    if (triangle_facing(triangle, facing) < 1e-3)
        return;
    for (int axis = 0; axis < 3; axis++) {
        double at = 0;
        for (int corner = 0; corner < 3; corner++) {
            at += weights[corner] * triangle->corners[corner].position[axis];
            agreement += facing[axis] * triangle->corners[corner].normal[axis];
        }
        inside[axis] = at - 1e-5 * facing[axis];
        outside[axis] = at + 1e-5 * facing[axis];
    }
    CHECK_NEAR(agreement, 3, 1e-4);
    CHECK_INT(material_at(map, region, inside), triangle->material);
    int beyond = material_at(map, region, outside);
    CHECK(beyond < 0 || body_of_type(map, beyond) != triangle->body);
}

static void check_volumes(const cm_map *map, cm_region region, triangles all)
{
    double volumes[257] = {0}, area = map->rules->cell * map->rules->cell;
    for (store_cursor w = cursor_over(&map->store, region); cursor_next(&w);)
        for (const cm_layer *at = w.stack.layers; at < w.stack.layers + w.stack.count; at++)
            volumes[body_of_type(map, at->type) + 1] +=
                area * (face_centre(at->top) - face_centre(at->bottom));
    for (int32_t body = -1; body < 256; body++)
        CHECK_NEAR(triangles_volume(all, body), volumes[body + 1], 1e-5 * volumes[body + 1]);
}

/* Gives the number of triangles. */
static size_t check_mesh(const cm_map *map, cm_region region)
{
    cm_mesh_options options = options_for(region);
    triangles all = triangles_of(map, &options);
    triangles_check_closed(all);
    check_volumes(map, region, all);
    for (size_t i = 0; i < all.count; i++)
        check_is_boundary(map, region, &all.items[i]);
    free(all.items);
    return all.count;
}

/* ---- Worked by hand ---- */

static size_t count_triangles(int32_t width, int32_t height, const char *const *layers)
{
    cm_map *map = scene_empty(width, height);
    for (; *layers; layers++)
        CHECK_OK(scene_try_afloat(map, &error, "{kind: set_layer, %s}", *layers));
    size_t count = check_mesh(map, map_region(map));
    cm_map_free(map);
    return count;
}

#define TRIANGLES(width, height, ...) \
    count_triangles(width, height, (const char *const[]){__VA_ARGS__, NULL})
#define LAYER(region, type, bottom, top) \
    "region: [" region "], layer: {type: " type ", bottom: " bottom ", top: " top "}"

static void simple_solids_have_the_fewest_triangles(void)
{
    CHECK_INT(TRIANGLES(5, 5, NULL), 0);
    CHECK_INT(TRIANGLES(24, 24, LAYER("0, 0, 24, 24", "stone", "0", "1")), 12);
    CHECK_INT(TRIANGLES(48, 24, LAYER("0, 0, 48, 24", "stone", "0", "1")), 20);
    CHECK_INT(TRIANGLES(1, 3, LAYER("0, 0, 1, 3", "stone", "0", "[0, 1, 1, 0]")), 8);
    CHECK_INT(TRIANGLES(1, 1, LAYER("0, 0, 1, 1", "stone", "0", "[1, 1, 2, 1]")), 14);
    CHECK_INT(TRIANGLES(2, 1, LAYER("0, 0, 1, 1", "stone", "0", "[1, 2, 2, 1]"),
                        LAYER("1, 0, 1, 1", "stone", "0", "[2, 3, 3, 2]")),
              12);
}

/* A block on a slab, and an L: 16 and 12 corners, whatever rectangles they were cut into. */
static void only_true_corners_are_vertices(void)
{
    CHECK_INT(TRIANGLES(9, 9, LAYER("0, 0, 9, 9", "stone", "0", "1"),
                        LAYER("3, 3, 2, 4", "stone", "1", "2")),
              2 * 16 - 4);
    CHECK_INT(TRIANGLES(9, 9, LAYER("0, 0, 2, 9", "stone", "0", "1"),
                        LAYER("2, 7, 7, 2", "stone", "0", "1")),
              2 * 12 - 4);
}

static void only_the_same_body_hides_a_face(void)
{
    const char *floor = LAYER("0, 0, 4, 4", "stone", "0", "1");
    CHECK_INT(TRIANGLES(4, 4, floor, LAYER("0, 0, 4, 4", "stone", "1", "2")), 12);
    CHECK_INT(TRIANGLES(4, 4, floor, LAYER("0, 0, 4, 4", "dirt", "1", "2")), 20);
    CHECK_INT(TRIANGLES(4, 4, floor, LAYER("0, 0, 4, 4", "glass", "1", "2")), 24);
}

/* A closed surface with no handles has 2 * vertices - 4 triangles. */
static void crossing_slopes_share_a_vertex(void)
{
    /* 4 corners below, 8 above and the crossing. */
    CHECK_INT(TRIANGLES(2, 1, LAYER("0, 0, 1, 1", "stone", "0", "[1, 1, 2, 2]"),
                        LAYER("1, 0, 1, 1", "stone", "0", "[2, 2, 1, 1]")),
              2 * 13 - 4);
}

static void colours_are_linear_and_water_is_translucent(void)
{
    for (int type = 0; cm_map_material(NULL, type); type++) {
        const cm_material *material = cm_map_material(NULL, type);
        cm_map *map = scene_empty(1, 1);
        CHECK_OK(scene_try_afloat(map, &error,
                                  "{kind: set_layer, " LAYER("0, 0, 1, 1", "%s", "0", "1") "}",
                                  material->name));
        cm_mesh *mesh;
        CHECK_OK(cm_map_mesh(map, NULL, 0, 0, &mesh, &error));
        CHECK_INT(mesh->vertex_count, 24);
        for (int channel = 0; channel < 3; channel++) {
            double level = (material->colour >> (16 - 8 * channel) & 255) / 255.0;
            CHECK_NEAR(mesh->vertices[0].colour[channel],
                       level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4), 1e-7);
        }
        bool clear =
            type == CM_MATERIAL_WATER || type == CM_MATERIAL_GLASS || type == CM_MATERIAL_FOLIAGE;
        CHECK(mesh->parts[0].translucent == clear && (mesh->vertices[0].colour[3] < 1) == clear);
        cm_mesh_free(mesh);
        cm_map_free(map);
    }
}

/* ---- Random maps ---- */

/* A small map with each column repeated, for flat runs, and moved to where four chunks meet. */
static cm_map *across_seams(dice *d)
{
    cm_map *small = crags(d);
    int32_t wide = dice_int(d, 1, 2), deep = dice_int(d, 1, 3);
    int32_t width = small->header.width * wide, height = small->header.height * deep;
    int32_t west = CM_MESH_CHUNK - dice_int(d, 0, MIN(width, 20));
    int32_t north = CM_MESH_CHUNK - dice_int(d, 0, MIN(height, 20));
    cm_map *map = scene_empty(west + width + dice_int(d, 0, 1), north + height);
    column column;
    for (int32_t z = 0; z < height; z++)
        for (int32_t x = 0; x < width; x++) {
            column_copy(&column, map_column(small, x / wide, z / deep));
            CHECK_OK(map_put_column(map, west + x, north + z, &column, &error));
        }
    cm_map_free(small);
    return map;
}

static void random_maps_are_closed_outward_and_of_the_right_volume(void)
{
    for (uint64_t seed = 0; seed < effort(150); seed++) {
        check_context("seed %d", (int)seed);
        dice d = {seed};
        cm_map *map = across_seams(&d);
        if (seed % 3 == 0)
            scene_apply(map, "{kind: set_rules, cell: %s}", seed % 2 ? "0.3" : "1.5");
        cm_region region = map_region(map);
        if (seed % 4 == 0)
            region = region_overlap(region, (cm_region){dice_int(&d, 18, 23), dice_int(&d, 18, 23),
                                                        dice_int(&d, 1, 9), dice_int(&d, 1, 9)});
        check_mesh(map, region);
        cm_map_free(map);
    }
}

/* Heights in quarters, whose crossings are too far apart to round together. */
static void no_triangle_is_flat(void)
{
    for (uint64_t seed = 0; seed < effort(20); seed++) {
        check_context("seed %d", (int)seed);
        dice d = {seed};
        cm_map *map = scene_random(&d, (scene_recipe){30, 6, .steps = 4, .holes = 0.2});
        triangles all = triangles_of(map, NULL);
        triangles_check_closed(all);
        double facing[3];
        for (size_t i = 0; i < all.count; i++)
            CHECK(triangle_facing(&all.items[i], facing) > 1e-5);
        free(all.items);
        cm_map_free(map);
    }
}

/* Heights that are a few floats apart, or huge, so that crossings round onto other points. */
static void fill_awkwardly(dice *d, column *column)
{
    static const float rises[] = {0, 0, 1e-30f, 1.2e-7f, 2.4e-7f, 1, 1, 30};
    float face[4] = {0};
    bool level = dice_chance(d, 0.5);
    column->count = 0;
    for (int32_t left = dice_int(d, 0, 3); left > 0; left--) {
        cm_layer layer = {0};
        layer_retype(&layer, cm_map_material(NULL, dice_chance(d, 0.7) ? CM_MATERIAL_STONE
                                                                       : CM_MATERIAL_DIRT));
        for (int half = 0; half < 2; half++)
            for (int c = 0; c < 4; c++) {
                face[c] = level && c ? face[0] : face[c] + rises[dice_int(d, 0, 7)];
                (half ? layer.top : layer.bottom)[c] = face[c];
            }
        if (layer_has_volume(&layer))
            column->layers[column->count++] = layer;
    }
}

static void rounding_opens_no_crack_even_at_the_far_corner(void)
{
    for (uint64_t seed = 0; seed < effort(60); seed++) {
        check_context("seed %d", (int)seed);
        dice d = {seed};
        int32_t start = (seed % 2 ? 2730 : 1) * CM_MESH_CHUNK - 5;
        cm_mesh_options options = options_for((cm_region){start, start, 10, 10});
        cm_map *map = scene_empty(start + 10, start + 10);
        scene_apply(map, "{kind: set_rules, cell: %s}", seed % 3 ? "0.001" : "99999.9");
        column column;
        for (int32_t i = 0; i < 100; i++) {
            if (i == 0 || dice_chance(&d, 0.6))
                fill_awkwardly(&d, &column);
            CHECK_OK(map_put_column(map, start + i % 10, start + i / 10, &column, &error));
        }
        triangles all = triangles_of(map, &options);
        CHECK(all.count);
        triangles_check_closed(all);
        free(all.items);
        cm_map_free(map);
    }
}

/* Its triangles, as a share of twelve for each layer. */
static double share_of_boxes(cm_map *map)
{
    double share =
        (double)check_mesh(map, map_region(map)) / (12 * (double)cm_map_layer_count(map));
    cm_map_free(map);
    return share;
}

/* Most of this one's columns are a single layer with a twisted top, which needs four. */
static void a_town_has_far_fewer_triangles_than_boxes(void)
{
    cm_map *map;
    CHECK_OK(town_build(256, &map, &error));
    CHECK(share_of_boxes(map) < 0.27);
}

/* ---- Following changes ---- */

typedef struct scenery {
    const cm_map *map;
    cm_mesh *meshes[3][3];
    int remade;
} scenery;

static void remesh(scenery *scenery, cm_region changed)
{
    cm_region chunks;
    CHECK_OK(cm_map_mesh_chunks(scenery->map, NULL, changed, &chunks, &error));
    for (int32_t z = chunks.z; z < chunks.z + chunks.height; z++)
        for (int32_t x = chunks.x; x < chunks.x + chunks.width; x++, scenery->remade++) {
            cm_mesh_free(scenery->meshes[z][x]);
            CHECK_OK(cm_map_mesh(scenery->map, NULL, x, z, &scenery->meshes[z][x], &error));
        }
}

static void hear(void *context, const cm_effect *effect)
{
    if (effect->remesh)
        remesh(context, effect->region);
}

static void change_a_column(dice *d, cm_map *map, scenery *scenery)
{
    static const int32_t places[] = {0, 22, 23, 24, 25, 47, 48};
    int32_t x = places[dice_int(d, 0, 6)], z = places[dice_int(d, 0, 6)];
    char text[200];
    snprintf(text, sizeof text,
             "{kind: set_layer, region: [%d, %d, 1, 1], replace: true, "
             "layer: {type: stone, bottom: 0, top: %g}}",
             x, z, dice_int(d, 1, 200) / 8.0);
    cm_commit *commit;
    CHECK_OK(cm_commit_parse(text, &commit, &error));
    cm_apply_options options;
    cm_apply_options_init(&options, sizeof options);
    options.report = hear;
    options.report_context = scenery;
    CHECK_OK(cm_map_apply(map, commit, &options, &error));
    cm_commit_free(commit);
}

static void remeshing_what_changed_equals_remeshing_all(void)
{
    cm_map *map;
    CHECK_OK(town_build(50, &map, &error));
    dice d = {1};
    scenery kept = {.map = map}, fresh = {.map = map};
    remesh(&kept, map_region(map));
    for (int step = 0; step < 40; step++) {
        check_context("step %d", step);
        change_a_column(&d, map, &kept);
        remesh(&fresh, map_region(map));
        for (int i = 0; i < 9; i++)
            CHECK(meshes_equal(kept.meshes[i / 3][i % 3], fresh.meshes[i / 3][i % 3]));
    }
    CHECK(2 * kept.remade < fresh.remade);
    for (int i = 0; i < 9; i++) {
        cm_mesh_free(kept.meshes[i / 3][i % 3]);
        cm_mesh_free(fresh.meshes[i / 3][i % 3]);
    }
    cm_map_free(map);
}

/* ---- Failure ---- */

static void bad_options_are_refused_and_chunks_off_the_map_are_empty(void)
{
    cm_map *map = scene_empty(30, 30);
    cm_mesh *mesh;
    cm_region chunks;
    cm_mesh_options options = options_for((cm_region){20, 0, 11, 1});
    CHECK_FAILS(cm_map_mesh(map, &options, 0, 0, &mesh, &error), CM_INVALID, "leaves the 30x30");
    options = options_for((cm_region){0});
    options.band = NAN;
    CHECK_FAILS(cm_map_mesh_chunks(map, &options, map_region(map), &chunks, &error), CM_INVALID,
                "band");
    CHECK_OK(
        cm_map_mesh_chunks(map, NULL, (cm_region){INT32_MAX, -5, INT32_MAX, 9}, &chunks, &error));
    CHECK(region_is_empty(chunks));
    CHECK_OK(cm_map_mesh(map, NULL, INT32_MAX, INT32_MIN, &mesh, &error));
    CHECK_INT(mesh->index_count + mesh->part_count + mesh->vertex_count, 0);
    cm_mesh_free(mesh);
    cm_map_free(map);
}

static void any_allocation_may_fail(void)
{
    dice d = {3};
    cm_map *map = scene_random(&d, (scene_recipe){.width = 12, .height = 12, .max_layers = 6});
    cm_mesh *mesh;
    size_t failures = 0;
    for (;; failures++) {
        allocation_fail_after(failures);
        cm_status status = cm_map_mesh(map, NULL, 0, 0, &mesh, &error);
        if (!allocation_restore())
            break;
        CHECK(status == CM_NO_MEMORY && !mesh);
    }
    CHECK(failures > 10 && mesh->index_count);
    cm_mesh_free(mesh);
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(
        TEST(simple_solids_have_the_fewest_triangles), TEST(only_true_corners_are_vertices),
        TEST(only_the_same_body_hides_a_face), TEST(crossing_slopes_share_a_vertex),
        TEST(colours_are_linear_and_water_is_translucent),
        TEST(random_maps_are_closed_outward_and_of_the_right_volume), TEST(no_triangle_is_flat),
        TEST(rounding_opens_no_crack_even_at_the_far_corner),
        TEST(a_town_has_far_fewer_triangles_than_boxes),
        TEST(remeshing_what_changed_equals_remeshing_all),
        TEST(bad_options_are_refused_and_chunks_off_the_map_are_empty),
        TEST(any_allocation_may_fail));
}
