/* Rays with answers worked by hand, which the plain version must give too. */
#include "check.h"
#include "crags.h"
#include "plain_ray.h"
#include "scene.h"

#include <float.h>
#include <math.h>

static cm_error error;
static cm_map *map;

static void lay(const char *region, const char *type, const char *bottom, const char *top)
{
    CHECK_OK(scene_try_afloat(
        map, &error, "{kind: set_layer, region: [%s], layer: {type: %s, bottom: %s, top: %s}}",
        region, type, bottom, top));
}

/* Starts a scene, with stone from 0 to 1. */
static void ground(int32_t width, int32_t height)
{
    char all[32];
    cm_map_free(map);
    map = scene_empty(width, height);
    snprintf(all, sizeof all, "0,0,%d,%d", width, height);
    lay(all, "stone", "0", "1");
}

static void wall(const char *region)
{
    lay(region, "stone", "1", "5");
}

static void sees(double expected, ray_ends ray)
{
    cm_tracer *tracer = tracer_for(map);
    double tolerance = expected == 0 || expected == 1 ? 0 : 1e-6;
    check_context("%s", ray_text(ray));
    CHECK_NEAR(plain_ray(&(plain_scene){.map = map}, ray.from, ray.to).visibility, expected,
               tolerance);
    CHECK_NEAR(seen_both_ways(tracer, ray), expected, tolerance);
    cm_tracer_free(tracer);
}

#define SEES(expected, ...) sees(expected, (ray_ends){__VA_ARGS__})

static void sight_is_never_one_way(void)
{
    ground(3, 2);
    SEES(1, {0.5, 2.5, 0.5}, {2.5, 2.5, 1.5});
    wall("1,0,1,1");
    SEES(0, {0.5, 2.5, 0.5}, {2.5, 2.5, 1.5});
    ground(3, 2);
    wall("1,1,1,1");
    SEES(0, {0.5, 2.5, 0.5}, {2.5, 2.5, 1.5});
}

static void nothing_leaks_through_a_diagonal_seam(void)
{
    ground(2, 2);
    wall("1,0,1,1");
    SEES(1, {0.5, 2.5, 0.5}, {1.5, 2.5, 1.5});
    wall("0,1,1,1");
    SEES(0, {0.5, 2.5, 0.5}, {1.5, 2.5, 1.5});
    SEES(1, {0.5, 2.5, 0.5}, {1, 2.5, 1});     /* up to it */
    SEES(1, {0.5, 4.5, 0.5}, {1.5, 5.5, 1.5}); /* over its very top */
    SEES(1, {1, 2, 1}, {1, 6, 1});             /* along it, on either side */
}

static void a_ray_slides_along_the_outside_but_not_through_a_joint(void)
{
    ground(3, 2);
    wall("1,0,1,1");
    SEES(1, {0, 1, 1.5}, {3, 1, 1.5});
    SEES(1, {0, 5, 0.5}, {3, 5, 0.5});
    SEES(1, {0, 1, 1}, {3, 1, 1}); /* at the wall's foot */
    SEES(0, {0, 1, 0.5}, {3, 1, 0.5});
    SEES(0, {1, 2, 1}, {1, -1, 1});
    wall("1,1,1,1");
    SEES(0, {0, 2, 1}, {3, 2, 1});
    SEES(1, {0, 5, 1}, {3, 5, 1});
}

static void a_ray_can_change_sides_only_where_there_is_a_gap(void)
{
    ground(4, 2);
    wall("1,0,1,1");
    wall("3,1,1,1");
    SEES(1, {0, 2, 1}, {4, 2, 1});
    wall("2,1,1,1");
    SEES(0, {0, 2, 1}, {4, 2, 1});
    ground(3, 1);
    lay("0,0,1,1", "skystone", "2", "3");
    lay("2,0,1,1", "skystone", "3", "4");
    SEES(1, {0, 3, 0.5}, {3, 3, 0.5});
    lay("1,0,1,1", "skystone", "3", "4");
    SEES(0, {0, 3, 0.5}, {3, 3, 0.5});
    SEES(0, {0.5, 3.5, 0.5}, {1.5, 2.5, 0.5});
}

static void slopes_are_their_four_triangles(void)
{
    ground(3, 3);
    lay("1,1,1,1", "stone", "1", "[1, 3, 1, 3]"); /* a saddle, whose centre is at 2 */
    SEES(1, {0, 2, 0}, {3, 2, 3});
    SEES(0, {0, 1.99, 0}, {3, 1.99, 3});
    SEES(1, {0, 2, 1.5}, {3, 2, 1.5});
    SEES(0, {0, 2.99, 3}, {3, 2.99, 0});
    SEES(1, {1.5, 2, 1.5}, {2, 3, 1}); /* along a ridge */
    SEES(1, {1, 1, 1}, {1.5, 2, 1.5}); /* and along a valley */
    SEES(1, {1.5, 9, 1.5}, {1.5, 2, 1.5});
    SEES(0, {1.5, 9, 1.5}, {1.5, nextafter(2, 0), 1.5});
}

static void an_edge_of_no_thickness_seals_what_it_touches(void)
{
    ground(2, 1);
    lay("0,0,1,1", "skystone", "3", "[4, 3, 3, 4]");
    SEES(1, {1, 2, 0.5}, {1, 5, 0.5});
    lay("1,0,1,1", "skystone", "3", "[3, 4, 4, 3]");
    SEES(0, {1, 2, 0.5}, {1, 5, 0.5});
    SEES(1, {1, 2, 0}, {1, 5, 0});
    ground(2, 1);
    lay("0,0,1,1", "skystone", "[2, 1, 1, 2]", "3"); /* a lean-to, down to the ground */
    SEES(0, {0.5, 1, 0.5}, {1.5, 1, 0.5});
    SEES(1, {0.5, 1, 0.5}, {1, 1, 0.5});
}

static void translucent_things_dim_by_the_metre(void)
{
    ground(5, 1);
    lay("1,0,1,1", "foliage", "1", "3");
    lay("2,0,1,1", "glass", "1", "3");
    lay("3,0,1,1", "water", "1", "2");
    SEES(0.35, {0.5, 1.5, 0.5}, {4.5, 1.5, 0.5});
    SEES(0.6, {0.5, 2, 0.5}, {4.5, 2, 0.5});
    SEES(0.2, {1.5, 1, 0.5}, {1.5, 9, 0.5});
    SEES(1 - 0.4 * 1.25, {1, 1.5, 0.5}, {2, 2.25, 0.5});
    scene_apply(map, "{kind: set_zone, name: fog, region: [0,0,2,1], top: 4, opacity: 0.1}");
    SEES(0.2, {0.5, 1.5, 0.5}, {4.5, 1.5, 0.5});
    SEES(0.9, {0.5, 3, 0.5}, {0.5, 9, 0.5});
    scene_apply(map, "{kind: set_rules, cell: 2}");
    SEES(0.7, {0.5, 3.5, 0.5}, {4.5, 3.5, 0.5});
    SEES(0, {0.5, 1.5, 0.5}, {4.5, 1.5, 0.5});
}

static void a_joint_in_something_translucent_dims_like_the_rest(void)
{
    ground(1, 2);
    lay("0,0,1,2", "foliage", "1", "2");
    lay("0,0,1,2", "foliage", "2", "3");
    SEES(0.6, {0, 2, 0.5}, {1, 2, 0.5});
    SEES(0.6, {0, 2, 1}, {1, 2, 1});
    SEES(0.6, {0, 1, 1}, {1, 1, 1});
    SEES(1, {0, 3, 1}, {1, 3, 1});
}

/* The ray is between a door and the underside of a saddle, with open air only to one side. */
static void smoke_reaches_into_a_crease(void)
{
    ground(1, 1);
    lay("0,0,1,1", "skystone", "[4, 2, 4, 2]", "5");
    scene_apply(map,
                "{kind: set_aperture, name: d, region: [0,0,1,1], y: 1, height: 2, closed: true}");
    scene_apply(map, "{kind: set_zone, name: fog, region: [0,0,1,1], top: 4, opacity: 0.2}");
    SEES(0.95, {0, 3, 0.5}, {0.25, 3, 0.5});
    scene_apply(map, "{kind: set_zone, name: mist, region: [0,0,1,1], top: 3, opacity: 0.4}");
    SEES(0.95, {0, 3, 0.5}, {0.25, 3, 0.5});
}

/* As floats, the sill is a little under 0.7 and the lintel a little over 2.9. */
static void a_closed_door_seals_its_doorway(void)
{
    static const double heights[] = {0.7F, 0.7, 2, 2.9, 2.9F};
    ground(1, 3);
    lay("0,0,1,3", "steel", "1", "5");
    scene_apply(map, "{kind: set_aperture, name: d, region: [0,1,1,1], y: 0.7, height: 2.2, "
                     "carve: true}");
    for (int closed = 0; closed < 2; closed++) {
        for (size_t i = 0; i < COUNT_OF(heights); i++) {
            SEES(!closed, {-1, heights[i], 1.5}, {2, heights[i], 1.5});
            SEES(!closed, {-1, heights[i], 1}, {2, heights[i], 1});
        }
        SEES(1, {-1, 2, 1.5}, {0, 2, 1.5});
        scene_apply(map, "{kind: set_aperture, name: d, closed: true}");
    }
}

static void only_large_units_stop_rays(void)
{
    ground(5, 3);
    scene_apply(map, "{kind: place_unit, unit: scout, at: '0,0'}");
    scene_apply(map, "{kind: place_unit, unit: ogre, at: '2,0', size: 2, height: 2}");
    SEES(1, {0, 2, 0.5}, {2, 2, 0.5});
    SEES(0, {0, 2, 0.5}, {5, 2, 0.5});
    SEES(0, {0, 1, 1}, {5, 1, 1});
    SEES(1, {0, 3, 1}, {5, 3, 1});
    SEES(1, {0, 2, 2}, {5, 2, 2});
    wall("4,2,1,1");
    SEES(0, {0, 2, 2}, {5, 2, 2});
}

static void beyond_the_map_is_air_and_inside_a_solid_is_dark(void)
{
    ground(2, 2);
    SEES(1, {-5, 0.5, -1}, {9, 0.5, -1});
    SEES(1, {-5, 0.5, 0}, {9, 0.5, 0});
    SEES(1, {-5, 0, 1}, {9, 0, 1});
    SEES(0, {-5, 0.5, 1}, {9, 0.5, 1});
    SEES(0, {0.5, 0.5, 0.5}, {0.5, 0.5, 0.5});
    SEES(0, {1, 0.5, 1}, {1, 0.5, 1});
    SEES(1, {1, 1, 1}, {1, 1, 1});
    SEES(0, {0.5, 0.5, 0.5}, {0.5, 9, 0.5});
}

static void huge_and_tiny_numbers_are_taken_at_their_word(void)
{
    ground(2, 2);
    SEES(0, {-1e6, 0.5, 0.5}, {1e6, 0.5, 0.5});
    SEES(1, {-1e6, 1, 0.5}, {1e6, 1, 0.5});
    SEES(0, {0.5, -1e6, 0.5}, {0.5, 1e6, 0.5});
    SEES(0, {-1e6, 0.5, -1e6}, {1e6, 0.5, 1e6});
    SEES(1, {-1e6, 0.5, 1e6}, {1e6, 0.5, -1e6});
    SEES(0, {-1, DBL_TRUE_MIN, 0.5}, {3, 0, 0.5});
    SEES(1, {-1, -DBL_TRUE_MIN, 0.5}, {3, -0.0, 0.5});
    lay("1,0,1,2", "water", "1", "2");
    SEES(0.5, {1, 1.5, 2}, {1.5, 1.5, -1e6}); /* just inside its side */
    SEES(1, {1, 1.5, 2}, {0, 1.5, -1e6});
    lay("0,0,1,1", "water", "[2, 2, 1.5, 2]", "3");
    SEES(1, {0, 2, 0}, {0, 2, 1});
    SEES(0.75, {DBL_TRUE_MIN, 2, -1}, {0, 2, 1});
}

static void a_point_that_is_not_finite_or_too_far_is_refused(void)
{
    static const double bad[] = {NAN, INFINITY, -INFINITY, 1000000.001, -DBL_MAX};
    ground(1, 1);
    cm_tracer *tracer = tracer_for(map);
    for (int n = 0; n < 30; n++) {
        double v[6] = {0}, seen;
        v[n % 6] = bad[n / 6];
        CHECK_FAILS(cm_tracer_ray(tracer, (cm_point){v[0], v[1], v[2]},
                                  (cm_point){v[3], v[4], v[5]}, &seen, &error),
                    CM_INVALID, "finite");
    }
    cm_tracer_free(tracer);
}

int main(void)
{
    return RUN_TESTS(
        TEST(sight_is_never_one_way), TEST(nothing_leaks_through_a_diagonal_seam),
        TEST(a_ray_slides_along_the_outside_but_not_through_a_joint),
        TEST(a_ray_can_change_sides_only_where_there_is_a_gap),
        TEST(slopes_are_their_four_triangles), TEST(an_edge_of_no_thickness_seals_what_it_touches),
        TEST(translucent_things_dim_by_the_metre),
        TEST(a_joint_in_something_translucent_dims_like_the_rest),
        TEST(smoke_reaches_into_a_crease), TEST(a_closed_door_seals_its_doorway),
        TEST(only_large_units_stop_rays), TEST(beyond_the_map_is_air_and_inside_a_solid_is_dark),
        TEST(huge_and_tiny_numbers_are_taken_at_their_word),
        TEST(a_point_that_is_not_finite_or_too_far_is_refused));
}
