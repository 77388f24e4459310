/* Shapes, faces, rises and places, against answers worked by hand or by brute force. */
#include "check.h"
#include "scene.h"

#include <limits.h>
#include <math.h>

static cm_error error;

#define CHECK_FACE(face, ...) CHECK(faces_equal(face, (const float[4]){__VA_ARGS__}))

static cm_layer shaped(cm_shape shape, double y, double height)
{
    cm_layer layer = {0};
    CHECK_OK(cm_layer_shape(&layer, shape, y, height, &error));
    return layer;
}

static void shapes_are_scaled_then_placed(void)
{
    static const struct {
        float bottom, top[4];
    } at_3_by_2[] = {[CM_SHAPE_FULL] = {3, {5, 5, 5, 5}},
                     [CM_SHAPE_HALF] = {3, {4, 4, 4, 4}},
                     [CM_SHAPE_SLAB] = {4.6F, {5, 5, 5, 5}},
                     [CM_SHAPE_SLOPE] = {3, {3, 5, 5, 3}},
                     [CM_SHAPE_WEDGE] = {3, {3, 5, 5, 5}}};
    for (size_t shape = 0; shape < COUNT_OF(at_3_by_2); shape++) {
        check_context("shape %zu", shape);
        cm_layer layer = shaped((cm_shape)shape, 3, 2);
        CHECK(face_is_level(layer.bottom) && layer.bottom[0] == at_3_by_2[shape].bottom);
        CHECK(faces_equal(layer.top, at_3_by_2[shape].top));
    }
}

static void impossible_shapes_are_refused(void)
{
    cm_layer layer;
    CHECK_FAILS(cm_layer_shape(&layer, (cm_shape)5, 0, 1, &error), CM_INVALID, "no shape 5");
    CHECK_FAILS(cm_layer_shape(&layer, CM_SHAPE_FULL, 2, 0, &error), CM_INVALID,
                "0 high at height 2");
    CHECK_FAILS(cm_layer_shape(&layer, CM_SHAPE_FULL, NAN, 1, &error), CM_INVALID, "cannot be");
    CHECK_FAILS(cm_layer_shape(&layer, CM_SHAPE_FULL, 0, 1e300, &error), CM_INVALID, "cannot be");
}

static void turns_are_clockwise_and_mirrors_swap_east_and_west(void)
{
    cm_layer slope = shaped(CM_SHAPE_SLOPE, 0, 1),
             layer = {.bottom = {1, 2, 3, 4}, .top = {5, 6, 7, 8}};
    cm_layer_turn(&slope, 1);
    CHECK_FACE(slope.top, 0, 0, 1, 1);
    cm_layer_turn(&layer, -1);
    CHECK_FACE(layer.bottom, 2, 3, 4, 1);
    cm_layer_turn(&layer, 7);
    CHECK_FACE(layer.top, 7, 8, 5, 6);
    cm_layer_turn(&layer, INT_MIN);
    cm_layer_mirror(&layer);
    CHECK_FACE(layer.bottom, 4, 3, 2, 1);
    CHECK_FACE(layer.top, 8, 7, 6, 5);
}

static void snapping_rounds_halves_up(void)
{
    static const double cases[][3] = {
        {1.1, 0.25, 1},    {1.125, 0.25, 1.25},   {1.124, 0.25, 1},
        {-0.125, 0.25, 0}, {-0.126, 0.25, -0.25}, {0.75, 0.5, 1},
        {2.5, 1, 3},       {-2.5, 1, -2},         {0.49999999999999994, 1, 0},
        {1.1, 0, 1.1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_NEAR(cm_snap(cases[i][0], cases[i][1]), cases[i][2], 0);
}

static void a_face_is_four_triangles(void)
{
    /* East, south, height. A bilinear patch would give 2.25 at the second point. */
    static const double points[][3] = {
        {0.5, 0.25, 0.5}, {0.75, 0.75, 2.5}, {0.25, 0.25, 0.5}, {0.75, 0.25, 0.5}, {0.75, 0.5, 1.5},
        {0.25, 0.5, 0.5}, {0.5, 0.75, 1.5},  {0.5, 0.5, 1},     {0, 0, 0},         {1, 0, 0},
        {1, 1, 4},        {0, 1, 0},         {1, 0.25, 1},      {0.25, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        check_context("at %g, %g", points[i][0], points[i][1]);
        CHECK_NEAR(cm_face_height((float[]){0, 0, 4, 0}, points[i][0], points[i][1]), points[i][2],
                   0);
    }
}

static void a_point_keeps_its_height_when_turned_or_mirrored(void)
{
    dice d = {1};
    for (int round = 0; round < 2000; round++) {
        cm_layer layer = {0};
        for (int corner = 0; corner < 4; corner++)
            layer.top[corner] = (float)dice_int(&d, 0, 99) / 10;
        double east = dice_int(&d, 0, 16) / 16.0, south = dice_int(&d, 0, 16) / 16.0;
        double height = cm_face_height(layer.top, east, south);
        cm_layer_turn(&layer, 1);
        CHECK_NEAR(cm_face_height(layer.top, 1 - south, east), height, 0);
        cm_layer_mirror(&layer);
        CHECK_NEAR(cm_face_height(layer.top, south, east), height, 0);
    }
}

static cm_map *yard(void)
{
    return scene_parse(
        "size: [3, 2]\n"
        "spawns: [{number: 0, x: 1, z: 0, label: gate}, {number: 1, x: 1, z: 0, layer: 0}]\n"
        "columns:\n"
        "- {x: 0, z: 0, layers: [{type: stone, bottom: 0, top: [1, 2, 4, 8]}]}\n"
        "- {x: 1, z: 0, layers: [{type: dirt, bottom: 0, top: [1, 5, 0, 2]}, {type: roof, bottom: "
        "5, top: 6}]}\n"
        "- {x: 0, z: 1, layers: [{type: sand, bottom: 0, top: [7, 6, 1, 1]}]}\n");
}

static void a_rise_is_measured_at_the_middle_of_the_shared_side(void)
{
    static const struct {
        cm_surface to;
        double rise;
    } cases[] = {{{1, 0, 0}, -1.5}, {{1, 0, -1}, 3}, {{0, 1, 0}, 0.5}};
    cm_map *map = yard();
    cm_surface from = {0, 0, -1};
    double rise;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_OK(cm_map_rise(map, from, cases[i].to, &rise, &error));
        CHECK_NEAR(rise, cases[i].rise, 0);
        CHECK_OK(cm_map_rise(map, cases[i].to, from, &rise, &error));
        CHECK_NEAR(rise, -cases[i].rise, 0);
    }
    CHECK_FAILS(cm_map_rise(map, cases[0].to, cases[2].to, &rise, &error), CM_INVALID,
                "columns 1,0 and 0,1 share no side");
    CHECK_FAILS(cm_map_rise(map, from, (cm_surface){1, 0, 2}, &rise, &error), CM_INVALID,
                "column 1,0 has no layer 2");
    CHECK_FAILS(cm_map_rise(map, (cm_surface){INT_MIN, 0, 0}, from, &rise, &error), CM_INVALID,
                "has no layer 0");
    cm_map_free(map);
}

static void places_name_surfaces(void)
{
    /* The tops of column 1,0 have their centres at 2 and 6. */
    static const struct {
        const char *place;
        int layer;
    } cases[] = {{"1,0", 1},     {"1,0:0", 0},    {"1,0:1", 1},  {"1,0:-2", 0},
                 {"1,0@4", 0},   {"1,0@4.01", 1}, {"1,0@-9", 0}, {"1,0@1e30", 1},
                 {"spawn:0", 1}, {"Spawn:1", 0},  {"gate", 1}};
    cm_map *map = yard();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cm_surface at;
        check_context("%s", cases[i].place);
        CHECK_OK(cm_map_locate(map, cases[i].place, &at, &error));
        CHECK(at.x == 1 && at.z == 0 && at.layer == cases[i].layer);
    }
    cm_map_free(map);
}

static void a_bad_place_says_why(void)
{
    static const char *const cases[][2] = {{"3,0", "3,0 is off the 3x2 map"},
                                           {"0,-1", "off the"},
                                           {"2,1", "column 2,1 has no layers"},
                                           {"1,0:2", "no layer 2: it has 2"},
                                           {"1,0:-3", "no layer -3"},
                                           {"spawn:2", "no spawn:2; the map has 2"},
                                           {"spawn:-1", "no spawn:-1"},
                                           {"gaet", "'gate'"},
                                           {"", "not a place"},
                                           {"1,", "not a place"},
                                           {"1,0,0", "not a place"},
                                           {"1,0:", "not a place"},
                                           {"1,0@nan", "not a place"},
                                           {"1.5,0", "not a place"},
                                           {"4294967297,0", "not a place"}};
    cm_map *map = yard();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cm_surface at;
        check_context("%s", cases[i][0]);
        CHECK_FAILS(cm_map_locate(map, cases[i][0], &at, &error), CM_INVALID, cases[i][1]);
    }
    cm_map_free(map);
}

static void bisection_finds_the_layers_beside_another(void)
{
    dice d = {7};
    cm_map *map = scene_random(&d, (scene_recipe){20, 2, .max_layers = 80});
    for (int32_t x = 0; x < 20; x++) {
        stack own = map_column(map, x, 0), other = map_column(map, x, x % 2);
        for (int32_t i = 0; i < (int32_t)own.count; i++) {
            const cm_layer *layer = &own.layers[i];
            layer_range near = stack_layers_beside(other, layer, i);
            for (int32_t n = 0; n < (int32_t)other.count; n++)
                CHECK_INT(n >= near.first && n < near.end,
                          face_highest(other.layers[n].top) >= face_lowest(layer->bottom) &&
                              face_lowest(other.layers[n].bottom) <= face_highest(layer->top));
            CHECK_INT(stack_layer_at(own, face_centre(layer->top)), i);
        }
    }
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(bisection_finds_the_layers_beside_another),
                     TEST(shapes_are_scaled_then_placed), TEST(impossible_shapes_are_refused),
                     TEST(turns_are_clockwise_and_mirrors_swap_east_and_west),
                     TEST(snapping_rounds_halves_up), TEST(a_face_is_four_triangles),
                     TEST(a_point_keeps_its_height_when_turned_or_mirrored),
                     TEST(a_rise_is_measured_at_the_middle_of_the_shared_side),
                     TEST(places_name_surfaces), TEST(a_bad_place_says_why));
}
