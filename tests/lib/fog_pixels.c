/* Pictures of a team's copy, pixel by pixel. */
#include "allocation.h"
#include "check.h"
#include "map/pieces.h"
#include "scene.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = 24,
    HEIGHT = 12
};

static cm_error error;

/* Level stone, 1 m thick, with a hero of the team blue. */
static cm_map *yard(int x, int z)
{
    cm_map *map = scene_empty(WIDTH, HEIGHT);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,%d,%d], layer: {type: stone, bottom: 0, top: 1}}",
                WIDTH, HEIGHT);
    scene_apply(map, "{kind: place_unit, unit: hero, team: blue, at: '%d,%d'}", x, z);
    return map;
}

static void start_fog(cm_map *map, double torch)
{
    if (torch > 0)
        scene_apply(map, "{kind: set_light, name: torch, unit: hero, radius: %g}", torch);
    scene_apply(map, "{kind: set_rules, detection: sight, light: %s}", torch > 0 ? "dark" : "day");
}

static void walk(cm_map *map, const char *unit, int x, int z)
{
    scene_apply(map, "{kind: move_unit, unit: %s, to: '%d,%d', allowance: unlimited}", unit, x, z);
}

/* Frees the world. */
static cm_map *copy_of(cm_map *world)
{
    cm_map *copy;
    CHECK_OK(cm_map_known_to(world, "blue", &copy, &error));
    cm_map_free(world);
    return copy;
}

/* The hero has walked east with a torch. */
static cm_map *after_a_walk(void)
{
    cm_map *map = yard(2, 5);
    start_fog(map, 4);
    walk(map, "hero", 13, 5);
    return map;
}

static size_t bytes_of(const cm_image *image)
{
    return 3 * (size_t)image->width * (size_t)image->height;
}

static cm_image plain_artwork(int32_t width, int32_t height)
{
    cm_image art = {width, height, malloc(3 * (size_t)width * (size_t)height)};
    CHECK(art.pixels);
    for (size_t i = 0; i < bytes_of(&art); i += 3)
        memcpy(art.pixels + i, (uint8_t[]){0xC8, 0x78, 0x28}, 3);
    return art;
}

typedef bool place_test(const cm_map *copy, double x, double z);

/* The same, but white in each pixel that has a corner in a secret place. */
static cm_image marked_artwork(int32_t width, int32_t height, const cm_map *copy,
                               place_test *secret)
{
    cm_image art = plain_artwork(width, height);
    for (int32_t i = 0; i < width * height; i++)
        for (int32_t corner = 0, u = i % width, v = i / width; corner < 4; corner++)
            if (secret(copy, (u + (corner & 1 ? 0.999 : 0.001)) * WIDTH / width,
                       (v + (corner & 2 ? 0.999 : 0.001)) * HEIGHT / height))
                memset(art.pixels + 3 * (size_t)i, 255, 3);
    return art;
}

static cm_render_options plan(double scale, const cm_image *artwork)
{
    cm_render_options options;
    cm_render_options_init(&options, sizeof options);
    options.kind = CM_RENDER_PLAN;
    options.scale = scale;
    options.bare = true;
    options.artwork = artwork;
    return options;
}

static cm_image *drawn(const cm_map *map, cm_render_options options)
{
    cm_image *image;
    CHECK_OK(cm_map_render(map, &options, &image, &error));
    return image;
}

static const uint8_t *pixel_at(const cm_image *image, double x, double y, double z)
{
    double u, v;
    cm_image_locate(image, (cm_point){x, y, z}, &u, &v);
    CHECK(u >= 0 && v >= 0 && u < image->width && v < image->height);
    return &image->pixels[3 * ((size_t)v * (size_t)image->width + (size_t)u)];
}

/* Of the floor, at a place. */
static int brightness(const cm_image *image, double x, double z)
{
    const uint8_t *rgb = pixel_at(image, x, 1, z);
    return rgb[0] + rgb[1] + rgb[2];
}

/* Neither in a picture nor when it is masked. */
static void check_keeps_secret(const cm_map *copy, place_test *secret, int32_t pixels,
                               cm_render_options options)
{
    cm_image arts[] = {plain_artwork(pixels, pixels / 2),
                       marked_artwork(pixels, pixels / 2, copy, secret)};
    cm_image *images[2];
    CHECK(memcmp(arts[0].pixels, arts[1].pixels, bytes_of(arts)) != 0);
    for (int i = 0; i < 2; i++) {
        options.artwork = &arts[i];
        images[i] = drawn(copy, options);
        CHECK_OK(cm_map_mask_artwork(copy, &arts[i], (cm_vertex){WIDTH, HEIGHT}, INFINITY, &error));
    }
    CHECK(!memcmp(images[0]->pixels, images[1]->pixels, bytes_of(images[0])));
    CHECK(!memcmp(arts[0].pixels, arts[1].pixels, bytes_of(arts)));
    for (int i = 0; i < 2; i++) {
        cm_image_free(images[i]);
        free(arts[i].pixels);
    }
}

static bool has_no_seen_floor(const cm_map *copy, double x, double z)
{
    cm_surface floor = {(int32_t)x, (int32_t)z, 0};
    return cm_map_awareness(copy, floor) == CM_UNSEEN || cm_map_layer(copy, floor)->top[0] > 1;
}

static void unseen_is_black_memory_is_dim_and_a_torch_makes_a_pool(void)
{
    cm_map *copy = copy_of(after_a_walk());
    cm_image art = plain_artwork(240, 120);
    for (int with_art = 0; with_art < 2; with_art++) {
        cm_image *image = drawn(copy, plan(20, with_art ? &art : NULL));
        for (int v = 0; v < image->height; v++)
            for (int u = 0; u < image->width; u++)
                if (has_no_seen_floor(copy, u / 20.0, v / 20.0))
                    CHECK_INT(brightness(image, (u + 0.5) / 20, (v + 0.5) / 20), 0);
        int remembered = brightness(image, 4.5, 5.5), far = brightness(image, 10.5, 5.5);
        CHECK(remembered > 100 && far > remembered + 50 && brightness(image, 12.5, 5.5) > far + 40);
        CHECK(brightness(image, 6.5, 1.3) < brightness(image, 6.5, 1.7) &&
              brightness(image, 6.5, 1.7) < brightness(image, 6.5, 4.5));
        cm_image_free(image);
    }
    free(art.pixels);
    cm_map_free(copy);
}

static void unseen_artwork_never_shows_at_any_scale(void)
{
    static const double scales[] = {0.3, 1, 2.5, 7, 40};
    static const int32_t sizes[] = {10, 24, 101, 480};
    cm_map *map = after_a_walk();
    scene_apply(map, "{kind: place_unit, unit: orc, team: red, at: '19,5'}");
    scene_apply(map, "{kind: make_noise, unit: orc, carries: 20}");
    cm_map *copy = copy_of(map);
    CHECK(cm_map_find_token(copy, "orc"));
    for (size_t i = 0; i < COUNT_OF(scales) * COUNT_OF(sizes); i++) {
        cm_render_options options = plan(scales[i / COUNT_OF(sizes)], NULL);
        if (i % 3 == 1)
            options.region = (cm_region){9, 1, 12, 8};
        check_keeps_secret(copy, has_no_seen_floor, sizes[i % COUNT_OF(sizes)], options);
    }
    cm_map_free(copy);
}

/* It runs from 8,0 to 14,12, and counts where it is known. */
static bool is_past_the_slant(const cm_map *copy, double x, double z)
{
    pieces near = pieces_kept_in(copy, (cm_region){(int32_t)x, (int32_t)z, 1, 1}, PANEL_PIECES);
    return x > 8 + z / 2 && (has_no_seen_floor(copy, x, z) || next_piece(&near));
}

static void a_slanting_wall_shows_only_its_near_side(void)
{
    for (int i = 0; i < 12; i++) {
        cm_map *map = yard(5 + i / 2, i);
        scene_apply(map, "{kind: set_panel, line: [[8,0],[14,12]], type: brick}");
        start_fog(map, i % 3 * 3);
        cm_map *copy = copy_of(map);
        check_keeps_secret(copy, is_past_the_slant, 301, plan(3 + 3 * i, NULL));
        cm_image art = plain_artwork(480, 240), *image = drawn(copy, plan(40, &art));
        for (int z = 0; i % 3 == 0 && z < HEIGHT; z++) {
            CHECK(!memcmp(pixel_at(image, 8 + z / 2.0 + 0.1, 1, z + 0.8), art.pixels, 3));
            CHECK(brightness(image, 8 + z / 2.0 + 0.25, z + 0.5) > 400); /* the outline */
        }
        cm_image_free(image);
        free(art.pixels);
        cm_map_free(copy);
    }
}

static bool is_behind_the_corner(const cm_map *copy, double x, double z)
{
    (void)copy;
    return x < 8 && z < 3.9;
}

/* One wall is just off the grid, and the other is out of sight. */
static void nothing_shows_round_the_end_of_a_known_wall(void)
{
    cm_map *map = yard(7, 5);
    scene_apply(map, "{kind: set_panel, line: [[0,3.95],[8,3.95],[8,0]], type: brick}");
    start_fog(map, 0);
    cm_map *copy = copy_of(map);
    check_keeps_secret(copy, is_behind_the_corner, 480, plan(20, NULL));
    cm_map_free(copy);
}

static bool is_under_the_roof(const cm_map *copy, double x, double z)
{
    (void)copy;
    return x > 11 && x < 15 && z > 3 && z < 7;
}

static void a_roof_tells_nothing_of_the_artwork_under_it(void)
{
    cm_map *map = yard(1, 5);
    scene_apply(map,
                "{kind: set_layer, region: [10,2,6,6], layer: {type: brick, bottom: 1, top: 3.5}}");
    scene_apply(map,
                "{kind: set_layer, region: [0,0,1,1], layer: {type: brick, bottom: 1, top: 30}}");
    scene_apply(map, "{kind: place_unit, unit: lookout, team: blue, at: '0,0'}");
    start_fog(map, 0);
    cm_map *copy = copy_of(map);
    cm_image art = plain_artwork(240, 120), *image = drawn(copy, plan(20, &art));
    CHECK(brightness(image, 13.5, 4.5) > 0);
    check_keeps_secret(copy, is_under_the_roof, 240, plan(20, NULL));
    CHECK_OK(cm_map_mask_artwork(copy, &art, (cm_vertex){WIDTH, HEIGHT}, INFINITY, &error));
    CHECK_INT(art.pixels[3 * (45 * 240 + 135)], 0);
    CHECK_INT(art.pixels[3 * (45 * 240 + 55)], 0xC8);
    cm_image_free(image);
    free(art.pixels);
    cm_map_free(copy);
}

/* Brick is red and grass green, in any light. */
static void ceilings_and_caps_do_not_hide_a_room(void)
{
    cm_map *map = scene_empty(WIDTH, HEIGHT);
    scene_apply(map,
                "{kind: set_layer, region: [2,2,9,9], layer: {type: grass, bottom: 0, top: 1}}");
    static const char *const parts[] = {"2,2,9,1", "2,10,9,1", "2,3,1,7", "10,3,1,7", "3,3,7,7"};
    for (int i = 0; i < 5; i++)
        scene_apply(map,
                    "{kind: set_layer, region: [%s], layer: {type: brick, bottom: %g, top: 4}}",
                    parts[i], i < 4 ? 1 : 3.5);
    scene_apply(map, "{kind: place_unit, unit: hero, team: blue, at: '8,8@1'}");
    start_fog(map, 0);
    cm_map *copy = copy_of(map);
    cm_render_options options = plan(20, NULL);
    options.pitch = 70;
    for (int tilted = 0; tilted < 2; tilted++, options.kind = CM_RENDER_ISOMETRIC) {
        cm_image *image = drawn(copy, options);
        const uint8_t *floor = pixel_at(image, 5.5, 1, 5.5), *wall = pixel_at(image, 2.8, 3.5, 6.5);
        CHECK(floor[1] > floor[0] + 20 && wall[0] > wall[1] + 40);
        CHECK_INT(brightness(image, 20.5, 6.5), 0);
        cm_image_free(image);
    }
    cm_map_free(copy);
}

static void a_tilted_view_dims_what_is_remembered(void)
{
    cm_map *copy = copy_of(after_a_walk());
    cm_render_options options = plan(20, NULL);
    options.kind = CM_RENDER_ISOMETRIC;
    cm_image *image = drawn(copy, options);
    int remembered = brightness(image, 4.5, 5.5);
    CHECK(remembered > 100 && brightness(image, 14.5, 7.5) > remembered * 3 / 2);
    cm_image_free(image);
    cm_map_free(copy);
}

static void a_noise_and_a_sighting_do_not_look_like_a_unit(void)
{
    cm_map *map = after_a_walk();
    scene_apply(map, "{kind: place_unit, unit: orc, team: red, at: '15,5'}");
    scene_apply(map, "{kind: place_unit, unit: rat, team: red, at: '20,9'}");
    scene_apply(map, "{kind: place_unit, unit: imp, team: red, at: '11,4'}");
    scene_apply(map, "{kind: make_noise, unit: rat, carries: 20}");
    walk(map, "orc", 22, 5);
    cm_map *copy = copy_of(map);
    cm_image *image = drawn(copy, plan(60, NULL));
    cm_position last = cm_map_last_seen(copy, "blue", 0)->at;
    const uint8_t *foot = pixel_at(image, last.x + 0.41, 1, last.z + 0.38);
    CHECK(foot[2] > 150 && foot[2] > foot[0]);
    CHECK(pixel_at(image, 11.25, 1, 4.5)[0] > 200 && pixel_at(image, 20.25, 1, 9.5)[0] < 50);
    CHECK(pixel_at(image, 20.11, 1, 9.5)[0] > 200); /* the ring */
    CHECK_INT(brightness(image, 22.5, 5.5), 0);
    cm_image_free(image);
    cm_map_free(copy);
}

static void masking_checks_its_arguments_and_leaves_the_world_alone(void)
{
    cm_map *map = after_a_walk();
    cm_image art = plain_artwork(24, 12);
    CHECK_OK(cm_map_mask_artwork(map, &art, (cm_vertex){WIDTH, HEIGHT}, INFINITY, &error));
    CHECK_INT(art.pixels[bytes_of(&art) - 3], 0xC8);
    CHECK_FAILS(cm_map_mask_artwork(map, &art, (cm_vertex){NAN, 1}, 1, &error), CM_INVALID,
                "a part of the map");
    CHECK_FAILS(cm_map_mask_artwork(map, &(cm_image){0}, (cm_vertex){1, 1}, 1, &error), CM_INVALID,
                "no pixels");
    free(art.pixels);
    cm_map_free(map);
}

static void each_failed_allocation_is_reported(void)
{
    cm_map *copy = copy_of(after_a_walk());
    cm_image art = plain_artwork(48, 24), *image = NULL;
    cm_render_options options = plan(4, &art);
    for (size_t successes = 0;; successes++) {
        allocation_fail_after(successes);
        cm_status status = cm_map_mask_artwork(copy, &art, (cm_vertex){WIDTH, HEIGHT}, 9, &error);
        if (status == CM_OK)
            status = cm_map_render(copy, &options, &image, &error);
        if (!allocation_restore())
            break;
        CHECK_FAILS(status, CM_NO_MEMORY, "out of memory");
    }
    cm_image_free(image);
    free(art.pixels);
    cm_map_free(copy);
}

int main(void)
{
    return RUN_TESTS(TEST(unseen_is_black_memory_is_dim_and_a_torch_makes_a_pool),
                     TEST(unseen_artwork_never_shows_at_any_scale),
                     TEST(a_slanting_wall_shows_only_its_near_side),
                     TEST(nothing_shows_round_the_end_of_a_known_wall),
                     TEST(a_roof_tells_nothing_of_the_artwork_under_it),
                     TEST(ceilings_and_caps_do_not_hide_a_room),
                     TEST(a_tilted_view_dims_what_is_remembered),
                     TEST(a_noise_and_a_sighting_do_not_look_like_a_unit),
                     TEST(masking_checks_its_arguments_and_leaves_the_world_alone),
                     TEST(each_failed_allocation_is_reported));
}
