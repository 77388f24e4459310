/* Pictures, pixel by pixel. Brick is red, grass green and skystone blue, in any light. */
#include "allocation.h"
#include "check.h"
#include "scene.h"

#include <math.h>
#include <stdlib.h>

static cm_error error;

static const char *const hues[] = {"brick", "grass", "skystone"};

static cm_render_options bare(cm_render_kind kind, double scale)
{
    cm_render_options options;
    cm_render_options_init(&options, sizeof options);
    options.kind = kind;
    options.scale = scale;
    options.bare = true;
    return options;
}

static cm_image *drawn(const cm_map *map, cm_render_options options)
{
    cm_image *image;
    CHECK_OK(cm_map_render(map, &options, &image, &error));
    return image;
}

static const uint8_t *pixel(const cm_image *image, int u, int v)
{
    CHECK(u >= 0 && v >= 0 && u < image->width && v < image->height);
    return &image->pixels[3 * ((size_t)v * (size_t)image->width + (size_t)u)];
}

static const uint8_t *pixel_at(const cm_image *image, double x, double y, double z)
{
    double u, v;
    cm_image_locate(image, (cm_point){x, y, z}, &u, &v);
    return pixel(image, (int)u, (int)v);
}

/* R, G or B for the strongest channel, or a dot for the backdrop. */
static char hue(const uint8_t *rgb)
{
    if (memcmp(rgb, "\x17\x1C\x25", 3) == 0)
        return '.';
    return "RGB"[rgb[0] > rgb[1] && rgb[0] > rgb[2] ? 0 : rgb[1] > rgb[2] ? 1 : 2];
}

static int brightness(const uint8_t *rgb)
{
    return rgb[0] + rgb[1] + rgb[2];
}

static bool same_pixels(const cm_image *a, const cm_image *b)
{
    return a->width == b->width && a->height == b->height &&
           memcmp(a->pixels, b->pixels, 3 * (size_t)a->width * (size_t)a->height) == 0;
}

static void lay(cm_map *map, const char *region, const char *type, double bottom, const char *top)
{
    CHECK_OK(scene_try_afloat(
        map, &error, "{kind: set_layer, region: [%s], layer: {type: %s, bottom: %g, top: %s}}",
        region, type, bottom, top));
}

/* 8 by 8, and 1 m thick. */
static cm_map *lawn(void)
{
    cm_map *map = scene_empty(8, 8);
    lay(map, "0,0,8,8", "grass", 0, "1");
    return map;
}

static cm_image *drawn_under(const cm_map *map, cm_render_options options, const char *text)
{
    cm_overlay *overlay;
    CHECK_OK(cm_overlay_new(&overlay, &error));
    CHECK_OK(cm_overlay_add(overlay, text, strlen(text), NULL, &error));
    options.overlay = overlay;
    cm_image *image = drawn(map, options);
    cm_overlay_free(overlay);
    return image;
}

/* ---- Where things are ---- */

static void a_plan_gives_each_column_its_own_square(void)
{
    cm_map *map = lawn();
    lay(map, "5,2,1,1", "brick", 1, "1.1");
    scene_apply(map, "{kind: remove_layer, region: [0,7,1,1]}");
    cm_image *image = drawn(map, bare(CM_RENDER_PLAN, 4));
    CHECK(image->width == 32 && image->height == 32);
    for (int v = 0; v < 32; v++)
        for (int u = 0; u < 32; u++)
            CHECK_INT(hue(pixel(image, u, v)), u / 4 == 5 && v / 4 == 2 ? 'R'
                                               : u < 4 && v >= 28       ? '.'
                                                                        : 'G');
    cm_image_free(image);
    cm_map_free(map);
}

/* At 20 pixels, a step east is 14.142 right and 7.071 down, and a metre is 17.32 up. The top of
 * the picture is the lawn's north-west corner. */
static void the_usual_view_is_from_the_south_east(void)
{
    cm_map *map = lawn();
    cm_image *image = drawn(map, bare(CM_RENDER_ISOMETRIC, 20));
    CHECK(image->width == 227 && image->height == 131);
    double u, v;
    cm_image_locate(image, (cm_point){3, 2, 1}, &u, &v);
    CHECK_NEAR(u, (8 + 3 - 1) * 14.1421, 0.01);
    CHECK_NEAR(v, (3 + 1) * 7.0711 - 17.3205, 0.01);
    cm_image_free(image);
    cm_map_free(map);
}

/* A pillar 3 m tall hides 3 / tan 30 = 5.2 m of the ground behind it. */
static void the_nearer_hides_the_further_from_each_corner(void)
{
    cm_map *map = scene_empty(13, 13);
    lay(map, "0,0,13,13", "grass", 0, "1");
    lay(map, "6,6,1,1", "brick", 1, "4");
    cm_render_options options = bare(CM_RENDER_ISOMETRIC, 16);
    for (int corner = 0; corner < 4; corner++) {
        options.bearing = 45 + 90 * corner;
        int east = corner < 2 ? 1 : -1, south = corner == 1 || corner == 2 ? 1 : -1;
        cm_image *image = drawn(map, options);
        CHECK_INT(hue(pixel_at(image, 6.5 - 3 * east, 1, 6.5 - 3 * south)), 'R');
        CHECK_INT(hue(pixel_at(image, 6.5 - 5 * east, 1, 6.5 - 5 * south)), 'G');
        CHECK_INT(hue(pixel_at(image, 6.5 + east, 1, 6.5 + south)), 'G');
        cm_image_free(image);
    }
    cm_map_free(map);
}

/* A ramp that rises 2 m to the east, seen nearly level: it fills one top corner of the picture. */
static void a_slope_rises_the_right_way_from_each_side(void)
{
    cm_map *map = scene_empty(1, 1);
    lay(map, "0,0,1,1", "brick", 0, "[0,2,2,0]");
    static const char *const corners[] = {"R.", "RR", ".R", "RR"}; /* from n, e, s and w */
    cm_render_options options = bare(CM_RENDER_ISOMETRIC, 40);
    options.pitch = 5;
    for (int side = 0; side < 4; side++) {
        options.bearing = 90 * side;
        cm_image *image = drawn(map, options);
        CHECK_INT(hue(pixel(image, 4, 20)), corners[side][0]);
        CHECK_INT(hue(pixel(image, 35, 20)), corners[side][1]);
        cm_image_free(image);
    }
    cm_map_free(map);
}

/* With one corner at 4 and the rest at 1, the centre is at 1.75: not 1 or 2.5, as either diagonal
 * would have it. The middle of the east side is at 2.5. */
static void a_section_follows_the_four_triangles(void)
{
    cm_map *map = scene_empty(1, 1);
    lay(map, "0,0,1,1", "brick", 0, "[1,1,4,1]");
    cm_image *image = drawn(map, bare(CM_RENDER_SECTION_Z, 100));
    CHECK(image->width == 100 && image->height == 250);
    CHECK_INT(hue(pixel(image, 50, 250 - 170)), 'R');
    CHECK_INT(hue(pixel(image, 50, 250 - 180)), '.');
    cm_image_free(image);
    cm_map_free(map);
}

static void sections_show_strata_with_coordinates_growing_rightward(void)
{
    cm_map *map = lawn();
    lay(map, "6,1,1,1", "brick", 1, "2");
    lay(map, "6,1,1,1", "skystone", 3, "4");
    cm_render_options options = bare(CM_RENDER_SECTION_Z, 10);
    options.x = 6;
    options.z = 1;
    for (; options.kind <= CM_RENDER_SECTION_X; options.kind++) {
        cm_image *image = drawn(map, options);
        for (int metre = 0; metre < 4; metre++)
            CHECK_INT(
                hue(pixel(image, options.kind == CM_RENDER_SECTION_Z ? 65 : 15, 35 - 10 * metre)),
                "GR.B"[metre]);
        cm_image_free(image);
    }
    cm_map_free(map);
}

static void a_cutaway_lifts_the_roof(void)
{
    cm_map *map = lawn();
    lay(map, "2,2,4,4", "skystone", 3, "4");
    lay(map, "2,2,1,1", "brick", 1, "3");
    cm_render_options options = bare(CM_RENDER_PLAN, 10);
    static const struct {
        double below;
        char wall, floor;
    } cases[] = {{INFINITY, 'B', 'B'}, {3.5, 'B', 'B'}, {3, 'R', 'G'},
                 {2, 'R', 'G'},        {1, 'G', 'G'},   {0, '.', '.'}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_context("below %g", options.below = cases[i].below);
        cm_image *image = drawn(map, options);
        CHECK_INT(hue(pixel(image, 25, 25)), cases[i].wall);
        CHECK_INT(hue(pixel(image, 45, 45)), cases[i].floor);
        cm_image_free(image);
    }
    cm_map_free(map);
}

/* ---- Against marching along the line of sight ---- */

static char hue_inside(const cm_map *map, cm_point at)
{
    size_t count;
    double x = floor(at.x), z = floor(at.z);
    const cm_layer *layer = cm_map_column(map, (int32_t)x, (int32_t)z, &count);
    for (; count--; layer++)
        if (cm_face_height(layer->bottom, at.x - x, at.z - z) < at.y &&
            at.y < cm_face_height(layer->top, at.x - x, at.z - z))
            return "RGB"[layer->type == CM_MATERIAL_BRICK   ? 0
                         : layer->type == CM_MATERIAL_GRASS ? 1
                                                            : 2];
    return '.';
}

static char hue_along(const cm_map *map, cm_point through, const cm_render_options *options)
{
    double bearing = options->bearing * M_PI / 180, pitch = options->pitch * M_PI / 180;
    for (int step = 3000; step > -3000; step--) {
        double far = step * 0.005;
        cm_point at = {through.x + far * sin(bearing) * cos(pitch), through.y + far * sin(pitch),
                       through.z - far * cos(bearing) * cos(pitch)};
        if (at.y < options->below && hue_inside(map, at) != '.')
            return hue_inside(map, at);
    }
    return '.';
}

/* A point may fall on an edge, so any of the nine pixels round it will do. */
static bool hue_is_near(const cm_image *image, cm_point point, char wanted)
{
    double u, v;
    cm_image_locate(image, point, &u, &v);
    for (int i = 0; i < 9; i++) {
        int right = (int)floor(u) + i % 3 - 1, down = (int)floor(v) + i / 3 - 1;
        bool within = right >= 0 && down >= 0 && right < image->width && down < image->height;
        if ((within ? hue(pixel(image, right, down)) : '.') == wanted)
            return true;
    }
    return false;
}

static void random_maps_match_a_plain_march(void)
{
    dice d = {7};
    int wrong = 0, hits = 0;
    for (int round = 0; round < 30; round++) {
        cm_map *map = scene_random(&d, (scene_recipe){4, 4, .holes = 0.15, .materials = {hues, 3}});
        cm_render_options options = bare(CM_RENDER_ISOMETRIC, 32);
        options.bearing = dice_int(&d, 0, 359);
        options.pitch = dice_int(&d, 10, 90);
        options.below = round % 2 ? dice_int(&d, 4, 24) / 4.0 : 8;
        cm_image *image = drawn(map, options);
        for (int i = 0; i < 60; i++) {
            cm_point point = {dice_real(&d, 0, 4), dice_real(&d, 0, options.below),
                              dice_real(&d, 0, 4)};
            char wanted = hue_along(map, point, &options);
            hits += wanted != '.';
            wrong += !hue_is_near(image, point, wanted);
        }
        cm_image_free(image);
        cm_map_free(map);
    }
    check_context("%d wrong, %d hits", wrong, hits);
    CHECK(hits > 1000 && wrong == 0);
}

/* ---- Light ---- */

/* At 76 degrees, a pillar 6 m tall casts a shadow 1.5 m long. */
static void a_plan_has_pale_shadows_to_the_south_east(void)
{
    cm_map *map = lawn();
    lay(map, "3,3,1,1", "brick", 1, "7");
    cm_image *image = drawn(map, bare(CM_RENDER_PLAN, 20));
    int open = brightness(pixel_at(image, 1.5, 1, 1.5));
    CHECK_NEAR(brightness(pixel_at(image, 4.7, 1, 4.7)), open * 0.8, open * 0.06);
    CHECK(brightness(pixel_at(image, 5.5, 1, 5.5)) > open * 0.9);
    CHECK(brightness(pixel_at(image, 1.5, 1, 5.5)) > open * 0.9);
    cm_image_free(image);
    cm_map_free(map);
}

static void water_hides_more_as_it_deepens_and_glass_hides_little(void)
{
    cm_map *map = scene_empty(6, 1);
    lay(map, "0,0,6,1", "brick", 0, "1");
    lay(map, "1,0,1,1", "water", 1, "1.2");
    lay(map, "2,0,1,1", "water", 1, "2");
    lay(map, "3,0,1,1", "water", 1, "9");
    lay(map, "4,0,1,1", "glass", 1, "2");
    scene_apply(map, "{kind: remove_layer, region: [5,0,1,1]}");
    lay(map, "5,0,1,1", "skystone", 0, "1");
    lay(map, "5,0,1,1", "glass", 1, "2");
    cm_image *image = drawn(map, bare(CM_RENDER_PLAN, 4));
    for (int x = 0; x < 3; x++)
        CHECK(pixel(image, 4 * x + 2, 2)[0] > pixel(image, 4 * x + 6, 2)[0] + 15);
    CHECK_INT(hue(pixel(image, 14, 2)), 'B');
    CHECK(pixel(image, 18, 2)[1] + 10 < pixel(image, 22, 2)[1]);
    cm_image_free(image);
    cm_map_free(map);
}

/* ---- What is on a map ---- */

static void a_route_is_on_its_columns_and_shows_through_a_roof(void)
{
    cm_map *map = lawn();
    lay(map, "4,0,4,8", "grass", 3, "4");
    cm_render_options options = bare(CM_RENDER_PLAN, 20);
    cm_image *image = drawn_under(map, options,
                                  "{kind: route, waypoints: [{x: 1, z: 2, layer: 0, cost: 0},"
                                  " {x: 7, z: 2, layer: 0, cost: 6}]}");
    CHECK(memcmp(pixel(image, 30, 50), "\xFF\xFF\xFF", 3) == 0);
    CHECK(memcmp(pixel(image, 50, 50), "\xFF\x5F\xD2", 3) == 0);
    CHECK(hue(pixel(image, 110, 50)) == 'R' && pixel(image, 110, 50)[0] < 230);
    CHECK(hue(pixel(image, 50, 60)) == 'G' && hue(pixel(image, 10, 50)) == 'G');
    cm_image_free(image);
    cm_map_free(map);
}

static void a_range_tints_its_column_alone(void)
{
    cm_map *map = lawn();
    cm_render_options options = bare(CM_RENDER_PLAN, 10);
    cm_image *plain = drawn(map, options);
    cm_image *image =
        drawn_under(map, options, "{kind: reach, x: 6, z: 1, layer: 0, cost: 3, before: {}}");
    for (int v = 0; v < 80; v++)
        for (int u = 0; u < 80; u++)
            CHECK_INT(memcmp(pixel(image, u, v), pixel(plain, u, v), 3) != 0,
                      u / 10 == 6 && v / 10 == 1);
    cm_image_free(image);
    cm_image_free(plain);
    cm_map_free(map);
}

static void a_hidden_unit_leaves_no_trace_for_the_other_team(void)
{
    cm_map *map = lawn(), *known;
    scene_apply(map, "{kind: place_unit, unit: a, team: red, at: '1,1'}");
    cm_render_options options = bare(CM_RENDER_ISOMETRIC, 40);
    options.bare = false;
    cm_image *before = drawn(map, options);
    scene_apply(map, "{kind: place_unit, unit: b, team: blue, at: '5,3', detection: HIDDEN}");
    CHECK_OK(cm_map_known_to(map, "red", &known, &error));
    cm_image *all = drawn(map, options), *seen = drawn(known, options);
    CHECK_INT(hue(pixel_at(all, 1.5, 1.7, 1.5)), 'R');
    CHECK_INT(hue(pixel_at(all, 5.5, 1.7, 3.5)), 'B');
    CHECK(same_pixels(seen, before));
    cm_image_free(before);
    cm_image_free(all);
    cm_image_free(seen);
    cm_map_free(known);
    cm_map_free(map);
}

static void the_picture_has_room_for_heads(void)
{
    cm_map *map = lawn();
    scene_apply(map, "{kind: place_unit, unit: a, team: red, at: '0,0', height: 3}");
    cm_image *image = drawn(map, bare(CM_RENDER_SECTION_Z, 20));
    CHECK_INT(image->height, (1 + 3) * 20);
    CHECK_INT(hue(pixel(image, 10, 10)), 'R');
    cm_image_free(image);
    cm_map_free(map);
}

static void a_zone_a_door_and_a_flame_are_where_they_lie(void)
{
    cm_map *map = lawn();
    scene_apply(map, "{kind: set_zone, name: z, type: PIT, hazard: true, region: [0,0,2,2]}");
    scene_apply(map, "{kind: set_aperture, name: d, region: [4,6,2,1], y: 1, width: 2, height: 2,"
                     " closed: true}");
    scene_apply(map, "{kind: field_event, event: fire, region: [6,2,1,1]}");
    cm_image *image = drawn(map, bare(CM_RENDER_PLAN, 20));
    CHECK(pixel(image, 30, 30)[0] > pixel(image, 50, 30)[0] + 20);
    CHECK(hue(pixel(image, 100, 130)) == 'R' && hue(pixel(image, 100, 136)) == 'G');
    CHECK(hue(pixel(image, 130, 50)) == 'R' && hue(pixel(image, 130, 90)) == 'G');
    cm_image_free(image);
    cm_map_free(map);
}

static void the_ends_of_a_route_show_over_whoever_stands_there(void)
{
    cm_map *map = lawn();
    scene_apply(map, "{kind: place_unit, unit: a, team: blue, at: '1,2'}");
    scene_apply(map, "{kind: place_unit, unit: b, team: blue, at: '6,2'}");
    cm_render_options options = bare(CM_RENDER_PLAN, 20);
    cm_image *image = drawn_under(map, options,
                                  "{kind: route, waypoints: [{x: 1, z: 2, layer: 0, cost: 0},"
                                  " {x: 6, z: 2, layer: 0, cost: 5}]}");
    CHECK(memcmp(pixel(image, 30, 50), "\xFF\xFF\xFF", 3) == 0);
    CHECK(memcmp(pixel(image, 130, 50), "\xFF\x5F\xD2", 3) == 0);
    cm_image_free(image);
    cm_map_free(map);
}

static void a_look_that_sees_nothing_is_not_a_line_of_sight(void)
{
    cm_map *map = lawn();
    cm_render_options options = bare(CM_RENDER_PLAN, 40);
    cm_image *image =
        drawn_under(map, options,
                    "[{kind: look, visible: 0.01, from: {}, to: {}, eye: {x: 1, y: 2, z: 2},"
                    "  aim: {x: 7, y: 2, z: 2}},"
                    " {kind: look, visible: 0, from: {}, to: {}, eye: {x: 1, y: 2, z: 5},"
                    "  aim: {x: 7, y: 2, z: 5}}]");
    CHECK(memcmp(pixel(image, 160, 80), "\xFF\xE1\x4D", 3) == 0);
    CHECK(memcmp(pixel(image, 160, 200), "\xB0\x2E\x3C", 3) == 0);
    cm_image_free(image);
    cm_map_free(map);
}

/* ---- Panels ---- */

static void build(cm_map *map, const char *line, const char *type, double bottom, double top,
                  double thickness)
{
    CHECK_OK(scene_try_afloat(
        map, &error, "{kind: set_panel, line: [%s], type: %s, bottom: %g, top: %g, thickness: %g}",
        line, type, bottom, top, thickness));
}

typedef struct plain_wall {
    double x[2], z[2], bottom, top, half;
} plain_wall;

static bool wall_holds(const plain_wall *wall, cm_point at)
{
    double dx = wall->x[1] - wall->x[0], dz = wall->z[1] - wall->z[0], square = dx * dx + dz * dz;
    double x = at.x - wall->x[0], z = at.z - wall->z[0], along = x * dx + z * dz;
    return at.y > wall->bottom && at.y < wall->top && along >= 0 && along <= square &&
           fabs(x * dz - z * dx) <= wall->half * sqrt(square);
}

/* The walls are red and blue. A question mark is where the cutaway meets both. */
static char hue_among(const cm_map *map, const plain_wall walls[2], cm_point through,
                      const cm_render_options *options)
{
    double bearing = options->bearing * M_PI / 180, pitch = options->pitch * M_PI / 180;
    cm_point way = {sin(bearing) * cos(pitch), sin(pitch), -cos(bearing) * cos(pitch)};
    for (int step = 3000; step > -3000; step--) {
        double far = step * 0.005;
        cm_point at = {through.x + far * way.x, through.y + far * way.y, through.z + far * way.z};
        int within = wall_holds(walls, at) + 2 * wall_holds(walls + 1, at);
        if (at.y < options->below && (within || (at.y < 1 && hue_inside(map, at) != '.')))
            return "GRB?"[within];
    }
    return '.';
}

static plain_wall random_wall(dice *d, cm_map *map, const char *type)
{
    plain_wall wall = {.bottom = dice_int(d, 0, 6) / 4.0,
                       .top = dice_real(d, 2, 4),
                       .half = dice_int(d, 2, 8) / 32.0};
    int parts = dice_int(d, 0, 1) ? 1 : 16;
    do
        for (int end = 0; end < 2; end++) {
            wall.x[end] = dice_int(d, parts, 7 * parts) / (double)parts;
            wall.z[end] = dice_int(d, parts, 7 * parts) / (double)parts;
        }
    while (fabs(wall.x[0] - wall.x[1]) + fabs(wall.z[0] - wall.z[1]) < 3);
    CHECK_OK(scene_try_afloat(map, &error,
                              "{kind: set_panel, name: %s, type: %s, line: [[%g,%g],[%g,%g]], "
                              "bottom: %g, top: %g, thickness: %g}",
                              type, type, wall.x[0], wall.z[0], wall.x[1], wall.z[1], wall.bottom,
                              wall.top, 2 * wall.half));
    return wall;
}

static void random_panels_match_a_plain_march(void)
{
    dice d = {11};
    int wrong = 0, hits = 0;
    for (int round = 0; round < 24; round++) {
        cm_map *map = lawn();
        plain_wall walls[2];
        for (int i = 0; i < 2; i++)
            walls[i] = random_wall(&d, map, i ? "skystone" : "brick");
        cm_render_options options = bare(CM_RENDER_ISOMETRIC, 32);
        options.bearing = dice_int(&d, 0, 359);
        options.pitch = dice_int(&d, 15, 90);
        options.below = round % 2 ? dice_int(&d, 5, 12) / 4.0 : 8;
        cm_image *image = drawn(map, options);
        for (int i = 0; i < 100; i++) {
            cm_point point = {dice_real(&d, 1, 7), dice_real(&d, 1, 3), dice_real(&d, 1, 7)};
            char wanted = hue_among(map, walls, point, &options);
            hits += wanted == 'R' || wanted == 'B';
            wrong += wanted != '?' && !hue_is_near(image, point, wanted);
        }
        cm_image_free(image);
        cm_map_free(map);
    }
    check_context("%d wrong, %d hits", wrong, hits);
    CHECK(hits > 400 && wrong == 0);
}

/* A wall 0.4 m thick on columns of 2 m is 4 pixels wide. Its corner is square, and its ends stop
 * where its line does. */
static void a_panel_has_its_thickness_and_a_whole_corner(void)
{
    cm_map *map = lawn();
    scene_apply(map, "{kind: set_rules, cell: 2}");
    build(map, "[2,6],[2,2],[5,2]", "brick", 1, 2, 0.4);
    cm_image *image = drawn(map, bare(CM_RENDER_PLAN, 20));
    for (int v = 0; v < 160; v++)
        for (int u = 0; u < 160; u++)
            CHECK_INT(hue(pixel(image, u, v)),
                      u >= 38 && v >= 38 && ((u < 42 && v < 120) || (v < 42 && u < 100)) ? 'R'
                                                                                         : 'G');
    cm_image_free(image);
    cm_map_free(map);
}

/* Two panels are in the same place, and a third ends on them. From any side, one hides the rest. */
static void faces_that_coincide_do_not_mix(void)
{
    cm_map *map = lawn();
    scene_apply(map,
                "{kind: set_panel, name: a, line: [[1,1],[7,3]], type: skystone, height: 2.77}");
    scene_apply(map, "{kind: set_panel, name: b, line: [[1,1],[7,3]], type: brick}");
    build(map, "[4,2],[4.5,0.5]", "skystone", 1, 3.5, 0.3);
    cm_render_options options = bare(CM_RENDER_ISOMETRIC, 37);
    for (int bearing = 150; bearing < 250; bearing += 13) {
        options.bearing = bearing;
        cm_image *image = drawn(map, options);
        for (int i = 0; i < 2000; i++) {
            double share = 0.05 + 0.9 * (i % 200) / 200;
            CHECK_INT(
                hue(pixel_at(image, 1 + 6 * share, 1.5 + (i - i % 200) / 1000.0, 1 + 2 * share)),
                'R');
        }
        cm_image_free(image);
    }
    cm_map_free(map);
}

static void a_section_cuts_a_panel_and_drops_what_is_before_it(void)
{
    cm_map *map = lawn();
    build(map, "[1,1],[5,5]", "brick", 1, 3, 0.4);
    cm_render_options options = bare(CM_RENDER_SECTION_Z, 20);
    options.x = options.z = 2;
    for (; options.kind <= CM_RENDER_SECTION_X; options.kind++) {
        cm_image *image = drawn(map, options);
        int behind = options.kind == CM_RENDER_SECTION_Z ? -1 : 1;
        CHECK_INT(image->height, 60);
        CHECK(brightness(pixel(image, 50, 20)) >
              brightness(pixel(image, 50 + 20 * behind, 20)) + 80);
        CHECK_INT(hue(pixel(image, 50 + 20 * behind, 20)), 'R');
        CHECK(hue(pixel(image, 50 - 5 * behind, 20)) == 'R' &&
              hue(pixel(image, 50 - 7 * behind, 20)) == '.');
        cm_image_free(image);
    }
    cm_map_free(map);
}

/* What share of a panel's face has the colour of the lawn behind it, and is not tinted. */
static double lawn_through(const char *type, double *tinted)
{
    cm_map *map = lawn();
    scene_apply(map, "{kind: set_material, name: bars, porous: true, colour: '#FF0000'}");
    scene_apply(map, "{kind: set_material, name: wire, porous: true, colour: '#FF0000'}");
    scene_apply(map, "{kind: set_material, name: x, porous: true, colour: '#FF0000', glyph: x}");
    scene_apply(map, "{kind: set_material, name: y, porous: true, colour: '#FF0000', glyph: '#'}");
    build(map, "[1,7],[7,7]", type, 1, 3, 0.2);
    cm_render_options options = bare(CM_RENDER_ISOMETRIC, 60);
    options.bearing = 180;
    cm_image *image = drawn(map, options);
    int green = 0, pale = 0;
    for (int i = 0; i < 1000; i++) {
        const uint8_t *rgb = pixel_at(image, 2 + i * 0.004, 1.5 + i % 10 * 0.1, 7);
        green += hue(rgb) == 'G' && rgb[2] < 100;
        pale += hue(rgb) == 'G' && rgb[2] >= 100;
    }
    cm_image_free(image);
    cm_map_free(map);
    *tinted = pale / 1000.0;
    return green / 1000.0;
}

static void glass_tints_and_what_is_porous_has_gaps(void)
{
    double tinted;
    CHECK(lawn_through("brick", &tinted) == 0 && tinted == 0);
    CHECK(lawn_through("glass", &tinted) == 0 && tinted == 1);
    double bars = lawn_through("bars", &tinted), mesh = lawn_through("x", &tinted);
    CHECK(bars > 0.5 && bars < 0.9 && mesh > 0.5 && mesh < 0.9 && mesh != bars);
    CHECK(lawn_through("y", &tinted) == mesh && lawn_through("wire", &tinted) == bars);
}

static void a_panel_casts_a_shadow(void)
{
    cm_map *map = lawn();
    build(map, "[1,7],[7,7]", "brick", 1, 4, 0.2);
    cm_render_options options = bare(CM_RENDER_ISOMETRIC, 20);
    options.bearing = 108; /* so the sun is due south */
    cm_image *image = drawn(map, options);
    CHECK(brightness(pixel_at(image, 6.5, 1, 4.5)) <
          0.7 * brightness(pixel_at(image, 6.5, 1, 3.5)));
    cm_image_free(image);
    cm_map_free(map);
}

static void a_panel_is_not_lost_on_a_large_map(void)
{
    cm_map *map = scene_empty(4096, 4096);
    build(map, "[2064,1000],[2064,1200]", "brick", 0, 3, 0.2);
    cm_render_options options = bare(CM_RENDER_PLAN, 0);
    options.width = 128;
    cm_image *image = drawn(map, options);
    CHECK(hue(pixel(image, 64, 34)) == 'R' && hue(pixel(image, 66, 34)) == '.');
    cm_image_free(image);
    cm_map_free(map);
}

static void walls_round_the_edge_leave_a_plan_its_size(void)
{
    cm_map *map = lawn();
    build(map, "[0,0],[8,0],[8,8],[0,8],[0,0]", "brick", 1, 4, 0.5);
    build(map, "[4,0],[4,8]", "skystone", 1, 4, 0.5);
    cm_render_options options = bare(CM_RENDER_PLAN, 0);
    options.below = 2;
    options.region = (cm_region){0, 0, 4, 7};
    for (int scale = 1; scale < 80; scale += 13) {
        options.scale = scale;
        cm_image *image = drawn(map, options);
        CHECK(image->width == 4 * scale && image->height == 7 * scale);
        CHECK(scale == 1 || hue(pixel(image, 4 * scale - 1, 3 * scale)) == 'B');
        cm_image_free(image);
    }
    cm_map_free(map);
}

/* ---- Doors with a line ---- */

/* A green wall, with a door from 3,6 to 4,6. */
static cm_map *lawn_with_door(const char *state)
{
    cm_map *map = lawn();
    build(map, "[1,6],[7,6]", "foliage", 1, 4, 0.2);
    CHECK_OK(scene_try_afloat(
        map, &error,
        "{kind: set_aperture, name: d, line: [[3,6],[4,6]], y: 1, height: 2, carve: true, %s}",
        state));
    return map;
}

/* Yellow, Red, Violet or Green. */
static int door_hue(const uint8_t *rgb)
{
    return hue(rgb) == 'B' ? 'V' : hue(rgb) == 'R' && 2 * rgb[1] > rgb[0] ? 'Y' : hue(rgb);
}

static void doors_show_their_state(void)
{
    static const char *const states[] = {"closed: true", "closed: true, locked: true",
                                         "closed: true, secret: true", "closed: false"};
    for (int i = 0; i < 4; i++) {
        cm_map *map = lawn_with_door(states[i]);
        cm_render_options options = bare(CM_RENDER_ISOMETRIC, 60);
        options.bearing = 180;
        cm_image *view = drawn(map, options), *plan = drawn(map, bare(CM_RENDER_PLAN, 60));
        CHECK_INT(door_hue(pixel_at(view, 3.6, 2.3, 6)), "YRVG"[i]);
        CHECK(i == 3 || door_hue(pixel_at(plan, 3.5, 1, 6)) == "YRV"[i]);
        CHECK_INT(door_hue(pixel_at(plan, 3.22, 1, 6.48)), "GGGY"[i]); /* the open leaf */
        cm_image_free(view);
        cm_image_free(plan);
        cm_map_free(map);
    }
}

/* This one is drawn westward, so it hangs at its east end and swings north. */
static void a_door_swings_from_its_first_point_unless_it_is_a_doorway(void)
{
    for (int hp = 0; hp < 2; hp++) {
        cm_map *map = lawn();
        CHECK_OK(scene_try_afloat(
            map, &error, "{kind: set_aperture, name: d, line: [[4,6],[3,6]], hp: %d}", hp));
        cm_image *plan = drawn(map, bare(CM_RENDER_PLAN, 60));
        CHECK_INT(door_hue(pixel_at(plan, 3.78, 1, 5.52)), "GY"[hp]);
        cm_image_free(plan);
        cm_map_free(map);
    }
}

static void an_open_door_high_above_the_ground_has_its_leaf(void)
{
    cm_map *map = lawn();
    CHECK_OK(scene_try_afloat(
        map, &error, "{kind: set_aperture, name: d, line: [[4,6],[3,6]], y: 3, closed: false}"));
    cm_image *plan = drawn(map, bare(CM_RENDER_PLAN, 60));
    CHECK_INT(door_hue(pixel_at(plan, 3.78, 1, 5.52)), 'Y');
    cm_image_free(plan);
    cm_map_free(map);
}

static void a_secret_door_is_plain_wall_to_a_team(void)
{
    for (int kind = CM_RENDER_ISOMETRIC; kind <= CM_RENDER_PLAN; kind++) {
        cm_map *map = lawn(), *plain = lawn(), *known;
        build(plain, "[1,6],[7,6]", "brick", 1, 4, 0.2);
        build(map, "[1,6],[7,6]", "brick", 1, 4, 0.2);
        scene_apply(map, "{kind: set_aperture, name: d, line: [[3,6],[4,6]], carve: true, closed: "
                         "true, secret: true}");
        CHECK_OK(cm_map_known_to(map, "red", &known, &error));
        cm_render_options options = bare((cm_render_kind)kind, 30);
        cm_image *a = drawn(known, options), *b = drawn(plain, options);
        int most = 0;
        CHECK(a->width == b->width && a->height == b->height);
        for (int i = 0; i < 3 * a->width * a->height; i++)
            most = MAX(most, abs(a->pixels[i] - b->pixels[i]));
        check_context("kind %d differs by %d", kind, most);
        CHECK(most <= 1);
        cm_image_free(a);
        cm_image_free(b);
        cm_map_free(known);
        cm_map_free(plain);
        cm_map_free(map);
    }
}

static void the_plan_of_a_storey_leaves_out_the_doors_below(void)
{
    cm_map *map = lawn_with_door("closed: true, locked: true");
    lay(map, "0,0,8,6", "grass", 4, "4.25");
    cm_render_options options = bare(CM_RENDER_PLAN, 40);
    for (int storey = 0; storey < 2; storey++) {
        options.below = 2 + 3 * storey;
        cm_image *image = drawn(map, options);
        CHECK_INT(hue(pixel_at(image, 3.5, 1, 6)), "RG"[storey]);
        cm_image_free(image);
    }
    cm_map_free(map);
}

/* Its rungs are 0.3 m apart, and 0.3 m from the wall. */
static void a_ladder_stands_against_what_it_climbs(void)
{
    cm_map *map = lawn();
    lay(map, "0,0,8,4", "brick", 1, "4");
    scene_apply(map, "{kind: set_link, name: up, from: '3,3', to: '3,4'}");
    cm_render_options options = bare(CM_RENDER_ISOMETRIC, 60);
    options.below = 3;
    cm_image *image = drawn(map, options);
    CHECK(memcmp(pixel_at(image, 3.5, 2.5, 4.3), "\x7F\xE8\xE0", 3) == 0);
    CHECK(hue(pixel_at(image, 3.5, 2.35, 4.3)) == 'R' &&
          hue(pixel_at(image, 3.5, 3.4, 4.3)) == 'R');
    cm_image_free(image);
    cm_map_free(map);
}

static void a_counter_fills_its_columns(void)
{
    cm_map *map = lawn();
    scene_apply(map, "{kind: set_rules, cell: 1.5}");
    scene_apply(map, "{kind: place_unit, unit: a, team: red, at: '2,2', size: 2}");
    cm_image *image = drawn(map, bare(CM_RENDER_PLAN, 40));
    CHECK(hue(pixel(image, 86, 120)) == 'R' && hue(pixel(image, 120, 153)) == 'R');
    CHECK(hue(pixel(image, 80, 120)) == 'G' && hue(pixel(image, 120, 159)) == 'G');
    cm_image_free(image);
    cm_map_free(map);
}

/* ---- Artwork ---- */

static cm_image *drawn_on(const cm_map *map, cm_render_options options, int32_t side,
                          uint8_t (*shade)(int u, int v))
{
    static uint8_t pixels[3 * 320 * 320];
    for (int i = 0; i < 3 * side * side; i++)
        pixels[i] = shade(i / 3 % side, i / 3 / side);
    options.artwork = &(cm_image){side, side, pixels};
    return drawn(map, options);
}

static uint8_t ramp(int u, int v)
{
    return (uint8_t)(2 * u + v);
}

static uint8_t stripes(int u, int v)
{
    return u % 4 == 0 && v % 2 == 0 ? 240 : 80;
}

static void artwork_lies_where_it_belongs_under_a_grid(void)
{
    cm_map *map = lawn();
    cm_render_options options = bare(CM_RENDER_PLAN, 10);
    options.region = (cm_region){2, 3, 4, 2};
    cm_image *image = drawn_on(map, options, 80, ramp);
    for (int v = 0; v < 20; v++)
        for (int u = 0; u < 40; u++) {
            bool ruled = (u > 0 && u < 39 && (u + 1) % 10 < 2) || v == 9 || v == 10;
            int own = ramp(u + 20, v + 30);
            CHECK(ruled ? pixel(image, u, v)[1] < own - 5 : pixel(image, u, v)[1] == own);
        }
    cm_image_free(image);
    cm_map_free(map);
}

/* One pixel in eight is 160 lighter. Five times larger, a step of 2 in the ramp is spread out. */
static void artwork_is_averaged_and_interpolated(void)
{
    cm_map *map = lawn();
    cm_image *small = drawn_on(map, bare(CM_RENDER_PLAN, 5), 320, stripes);
    for (int i = 0; i < 3 * 40 * 40; i++)
        CHECK_INT(small->pixels[i], 100);
    cm_image *large = drawn_on(map, bare(CM_RENDER_PLAN, 50), 80, stripes);
    for (int u = 22; u <= 27; u++)
        CHECK_INT(pixel(large, u, 12)[0], 240 - 32 * (u - 22));
    cm_image_free(small);
    cm_image_free(large);
    cm_map_free(map);
}

static void changes_show_on_artwork(void)
{
    cm_map *map = lawn();
    lay(map, "6,6,1,1", "skystone", 1, "1.5");
    build(map, "[1,1.5],[7,1.5]", "brick", 1, 3, 0.2);
    scene_apply(map, "{kind: set_zone, name: w, type: WALL, region: [1,4,5,1]}");
    scene_apply(map, "{kind: apply_damage, region: [3,4,1,1], amount: 999}");
    cm_image *image = drawn_on(map, bare(CM_RENDER_PLAN, 40), 320, stripes);
    CHECK(hue(pixel(image, 261, 263)) == 'B' && pixel(image, 261, 263)[2] > 120);
    CHECK_INT(hue(pixel(image, 261, 259)), 'R'); /* the hatching */
    CHECK_INT(hue(pixel(image, 101, 60)), 'R');
    CHECK_INT(brightness(pixel(image, 101, 62)), 3 * 80); /* the panel is only a fine line */
    CHECK(memcmp(pixel(image, 140, 158), "\xFF\x7A\x1F", 3) == 0);
    cm_image_free(image);
    cm_map_free(map);
}

static void artwork_needs_a_plan_and_pixels(void)
{
    cm_map *map = lawn();
    cm_image *image;
    cm_render_options options = bare(CM_RENDER_ISOMETRIC, 8);
    options.artwork = &(cm_image){0};
    CHECK_FAILS(cm_map_render(map, &options, &image, &error), CM_INVALID, "only a plan");
    options.kind = CM_RENDER_PLAN;
    CHECK_FAILS(cm_map_render(map, &options, &image, &error), CM_INVALID, "no pixels");
    cm_map_free(map);
}

/* ---- Labels and the legend ---- */

static cm_render_options captioned(int32_t width, int32_t height)
{
    cm_render_options options = bare(CM_RENDER_PLAN, 0);
    options.bare = false;
    options.width = width;
    options.height = height;
    return options;
}

/* The route leaves the unit northward and reaches its goal northward: where each label would be. */
static void labels_keep_off_a_route(void)
{
    cm_map *map = lawn();
    scene_apply(map, "{kind: place_unit, unit: quartermaster, at: '3,6'}");
    cm_render_options options = captioned(500, 500);
    cm_image *image = drawn_under(map, options,
                                  "{kind: route, waypoints: [{x: 3, z: 6, layer: 0, cost: 0},"
                                  " {x: 3, z: 1, layer: 0, cost: 5}]}");
    for (int step = 0; step <= 80; step++)
        CHECK(memcmp(pixel_at(image, 3.5, 1, 1.75 + step * 0.05), "\xFF\x5F\xD2", 3) == 0);
    cm_image_free(image);
    cm_map_free(map);
}

static bool maps_look_alike(cm_map *first, cm_map *second, cm_render_options options)
{
    cm_image *a = drawn(first, options), *b = drawn(second, options);
    bool same = same_pixels(a, b);
    cm_image_free(a);
    cm_image_free(b);
    cm_map_free(first);
    cm_map_free(second);
    return same;
}

static cm_map *lawn_with(const char *unit, const char *team)
{
    cm_map *map = lawn();
    CHECK_OK(scene_try_afloat(map, &error, "{kind: place_unit, unit: %s, team: %s, at: '6,6'}",
                              unit, team));
    return map;
}

static void latin_letters_lose_their_accents(void)
{
    CHECK(maps_look_alike(lawn_with("ÀéñŁódźſ", "red"), lawn_with("AenLodzs", "red"),
                          captioned(400, 400)));
    CHECK(!maps_look_alike(lawn_with("é", "red"), lawn_with("ж", "red"), captioned(400, 400)));
}

static cm_map *lawn_under_a_roof(const char *floor)
{
    cm_map *map = lawn();
    lay(map, "3,3,1,1", floor, 1, "1.1");
    lay(map, "0,0,8,8", "skystone", 3, "4");
    return map;
}

static void the_legend_names_only_what_shows(void)
{
    cm_render_options options = captioned(600, 400);
    CHECK(maps_look_alike(lawn_under_a_roof("brick"), lawn_under_a_roof("steel"), options));
    options.region = (cm_region){0, 0, 4, 4};
    CHECK(maps_look_alike(lawn_with("a", "red"), lawn(), options));
}

/* How many pixels at the foot of the picture have the colour of a rim. */
static int pixels_of_rim(const char *colour)
{
    cm_map *map = scene_empty(8, 8);
    CHECK_OK(
        scene_try_afloat(map, &error, "{kind: set_material, name: tar, colour: '%s'}", colour));
    lay(map, "0,0,8,8", "tar", 0, "1");
    cm_image *image = drawn(map, captioned(600, 400));
    int count = 0;
    for (int v = image->height - 30; v < image->height; v++)
        for (int u = 0; u < image->width; u++)
            count += memcmp(pixel(image, u, v), "\x8E\x9A\xAC", 3) == 0;
    cm_image_free(image);
    cm_map_free(map);
    return count;
}

static void a_swatch_as_dark_as_the_backdrop_has_a_rim(void)
{
    CHECK(pixels_of_rim("#171C25") >= pixels_of_rim("#802020") + 8);
}

/* Each team is too long to share a line. */
static cm_map *lawn_with_teams(int count)
{
    cm_map *map = lawn();
    for (int i = 0; i < count; i++)
        CHECK_OK(scene_try_afloat(
            map, &error, "{kind: place_unit, unit: u%d, team: the_long_patrol_%d, at: '%d,0'}", i,
            i, i));
    return map;
}

/* "and more" has no swatch, so the last line, which is 20 pixels up, has only shades of grey. */
static void a_legend_that_is_cut_short_says_so(void)
{
    cm_map *map = lawn_with_teams(8);
    cm_image *image = drawn(map, captioned(300, 300));
    int lettered = 0;
    for (int v = 275; v < 295; v++)
        for (int u = 0; u < 300; u++) {
            const uint8_t *rgb = pixel(image, u, v);
            CHECK(abs(rgb[0] - rgb[1]) < 30 && abs(rgb[1] - rgb[2]) < 30);
            lettered += hue(rgb) != '.';
        }
    CHECK(lettered > 100);
    cm_image_free(image);
    cm_map_free(map);
}

/* ---- Limits ---- */

static void one_column_of_the_largest_map_is_not_lost(void)
{
    cm_map *map = scene_empty(CM_MAX_SIDE, CM_MAX_SIDE);
    lay(map, "49153,16385,1,1", "brick", 0, "1");
    cm_render_options options = bare(CM_RENDER_PLAN, 0);
    options.width = 128;
    cm_image *image = drawn(map, options);
    CHECK(image->width == 128 && image->height == 128);
    CHECK(hue(pixel(image, 96, 32)) == 'R' && hue(pixel(image, 32, 96)) == '.');
    cm_image_free(image);
    cm_map_free(map);
}

static void furnished_maps_come_out_at_the_size_asked_and_the_same_twice(void)
{
    dice d = {3};
    for (int round = 0; round < 24; round++) {
        cm_map *map = scene_random(&d, (scene_recipe){.holes = round % 5 / 4.0, .furnished = true});
        cm_map *twin = scene_reload(map);
        cm_render_options options = bare((cm_render_kind)(round % 4), 0);
        options.bare = false;
        options.width = dice_int(&d, 64, 500);
        options.height = dice_int(&d, 200, 400);
        options.relief = round % 7 ? 1 : 1000;
        cm_image *image = drawn(map, options), *again = drawn(twin, options);
        CHECK(image->width == options.width && image->height == options.height);
        CHECK(same_pixels(image, again));
        cm_image_free(image);
        cm_image_free(again);
        cm_map_free(twin);
        cm_map_free(map);
    }
}

static void each_failed_allocation_is_reported(void)
{
    cm_map *map = lawn();
    scene_apply(map, "{kind: place_unit, unit: a, at: '1,1'}");
    build(map, "[3,1],[7,7]", "brick", 1, 3, 0.2);
    cm_render_options options = bare(CM_RENDER_ISOMETRIC, 8);
    cm_image *image;
    size_t successes = 0;
    for (;; successes++) {
        allocation_fail_after(successes);
        cm_status status = cm_map_render(map, &options, &image, &error);
        if (!allocation_restore())
            break;
        CHECK_FAILS(status, CM_NO_MEMORY, "out of memory");
        CHECK(!image);
    }
    CHECK(image && successes >= 8);
    cm_image_free(image);
    cm_map_free(map);
}

/* Each place is 20 pixels wide. Those at x=5 are under a roof, which is a place at z=2. */
static void a_map_of_danger_colours_only_its_places(void)
{
    static const char text[] = "{kind: danger, x: 1, z: 1, layer: 0, seen_by: 2, cover: NONE}\n"
                               "{kind: danger, x: 2, z: 1, layer: 0, seen_by: 0, cover: TOTAL}\n"
                               "{kind: danger, x: 5, z: 1, layer: 0, seen_by: 1, cover: NONE}\n"
                               "{kind: danger, x: 5, z: 2, layer: 0, seen_by: 1, cover: NONE}\n"
                               "{kind: danger, x: 5, z: 2, layer: 1, seen_by: 0, cover: TOTAL}\n";
    cm_map *map = lawn();
    cm_render_options options = bare(CM_RENDER_PLAN, 20);
    cm_overlay *overlay;
    lay(map, "5,1,1,2", "skystone", 3, "4");
    CHECK_OK(cm_overlay_new(&overlay, &error));
    CHECK_OK(cm_overlay_add(overlay, text, strlen(text), NULL, &error));
    options.overlay = overlay;
    cm_image *image = drawn(map, options);
    const int places[][2] = {{30, 30}, {50, 30}, {110, 30}, {105, 50}, {115, 50}};
    for (int i = 0; i < 5; i++) {
        const uint8_t *rgb = pixel(image, places[i][0], places[i][1]);
        CHECK(i == 1 || i == 4 ? rgb[1] > rgb[0] + 70 : rgb[0] > rgb[1] + 100);
    }
    const uint8_t *grass = pixel(image, 30, 110), *roof = pixel(image, 103, 23);
    CHECK(abs(grass[1] - grass[2]) < 20 && abs(roof[2] - roof[0]) < 25);
    cm_image_free(image);
    cm_overlay_free(overlay);
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(
        TEST(a_plan_gives_each_column_its_own_square), TEST(the_usual_view_is_from_the_south_east),
        TEST(the_nearer_hides_the_further_from_each_corner),
        TEST(a_slope_rises_the_right_way_from_each_side),
        TEST(a_section_follows_the_four_triangles),
        TEST(sections_show_strata_with_coordinates_growing_rightward),
        TEST(a_cutaway_lifts_the_roof), TEST(random_maps_match_a_plain_march),
        TEST(a_plan_has_pale_shadows_to_the_south_east),
        TEST(water_hides_more_as_it_deepens_and_glass_hides_little),
        TEST(a_route_is_on_its_columns_and_shows_through_a_roof),
        TEST(a_range_tints_its_column_alone),
        TEST(a_hidden_unit_leaves_no_trace_for_the_other_team),
        TEST(the_picture_has_room_for_heads), TEST(a_zone_a_door_and_a_flame_are_where_they_lie),
        TEST(the_ends_of_a_route_show_over_whoever_stands_there),
        TEST(a_look_that_sees_nothing_is_not_a_line_of_sight), TEST(labels_keep_off_a_route),
        TEST(latin_letters_lose_their_accents), TEST(the_legend_names_only_what_shows),
        TEST(a_swatch_as_dark_as_the_backdrop_has_a_rim), TEST(a_legend_that_is_cut_short_says_so),
        TEST(one_column_of_the_largest_map_is_not_lost),
        TEST(furnished_maps_come_out_at_the_size_asked_and_the_same_twice),
        TEST(each_failed_allocation_is_reported), TEST(a_map_of_danger_colours_only_its_places),
        TEST(random_panels_match_a_plain_march), TEST(a_panel_has_its_thickness_and_a_whole_corner),
        TEST(faces_that_coincide_do_not_mix),
        TEST(a_section_cuts_a_panel_and_drops_what_is_before_it),
        TEST(glass_tints_and_what_is_porous_has_gaps), TEST(a_panel_casts_a_shadow),
        TEST(a_panel_is_not_lost_on_a_large_map), TEST(walls_round_the_edge_leave_a_plan_its_size),
        TEST(doors_show_their_state),
        TEST(a_door_swings_from_its_first_point_unless_it_is_a_doorway),
        TEST(an_open_door_high_above_the_ground_has_its_leaf),
        TEST(a_secret_door_is_plain_wall_to_a_team),
        TEST(the_plan_of_a_storey_leaves_out_the_doors_below),
        TEST(a_ladder_stands_against_what_it_climbs), TEST(a_counter_fills_its_columns),
        TEST(artwork_lies_where_it_belongs_under_a_grid),
        TEST(artwork_is_averaged_and_interpolated), TEST(changes_show_on_artwork),
        TEST(artwork_needs_a_plan_and_pixels));
}
