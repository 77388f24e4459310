/* Generated land, judged only by the layers that come out. */
#include "allocation.h"
#include "check.h"
#include "scene.h"

#include <math.h>
#include <stdlib.h>

enum {
    SIDE = 96,
    AREA = SIDE * SIDE,
    SEEDS = 8
};

#define ISLAND "relief: {island: 0.45, rivers: 5}\n"
#define TERRACED "relief: {island: 0.45, rivers: 5, terrace: 1}\n"
#define INLAND "relief: {rivers: 5, crater: {at: [30, 40]}}\n"
#define CRAGS "relief: {height: 45, steepness: 2, roughness: 2}\n"
#define STAIRS "relief: {height: 30, terrace: 1.5}\n"
#define THICKET                                                                              \
    "scatter: [{shape: tree, cover: {meadow: 0.4}}, {shape: conifer, cover: {meadow: 0.3}}," \
    " {shape: rock, height: 3, cover: {meadow: 0.3}}]\n"

static cm_error error;

static cm_status follow(const cm_recipe *recipe, int32_t jobs, cm_map **map)
{
    cm_generate_options options;
    cm_generate_options_init(&options, sizeof options);
    cm_recipe_choose(recipe, &options);
    options.jobs = jobs;
    return cm_map_generate(&options, map, &error);
}

static cm_map *make(const char *stages, int seed, int32_t jobs)
{
    char text[1000];
    cm_recipe *recipe;
    cm_map *map;
    (void)snprintf(text, sizeof text, "size: %dx%d\nseed: %d\n%s", SIDE, SIDE, seed, stages);
    check_context("%s", text);
    CHECK_OK(cm_recipe_parse(text, strlen(text), NULL, &recipe, &error));
    CHECK_OK(follow(recipe, jobs, &map));
    cm_recipe_free(recipe);
    return map;
}

static const cm_layer *topmost(const cm_map *map, int32_t x, int32_t z)
{
    stack stack = map_column(map, x, z);
    CHECK(stack.layers && stack.count);
    return &stack.layers[stack.count - 1];
}

/* 0 where it is dry. */
static float water_at(const cm_map *map, int32_t x, int32_t z)
{
    return topmost(map, x, z)->type == CM_MATERIAL_WATER ? topmost(map, x, z)->top[0] : 0;
}

static const float *ground_at(const cm_map *map, int32_t x, int32_t z)
{
    return water_at(map, x, z) > 0 ? topmost(map, x, z)->bottom : topmost(map, x, z)->top;
}

static void smooth_land_shares_its_corners(void)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        cm_map *map = make(seed % 2 ? ISLAND : INLAND, seed, 1);
        for (int32_t z = 1; z < SIDE; z++)
            for (int32_t x = 1; x < SIDE; x++) {
                float corner = ground_at(map, x, z)[0];
                CHECK(ground_at(map, x - 1, z)[1] == corner);
                CHECK(ground_at(map, x - 1, z - 1)[2] == corner);
                CHECK(ground_at(map, x, z - 1)[3] == corner);
            }
        cm_map_free(map);
    }
}

static void terraced_land_snaps(void)
{
    cm_map *map = make(TERRACED, 1, 1);
    for (int32_t i = 0; i < AREA; i++) {
        const float *top = topmost(map, i % SIDE, i / SIDE)->top;
        CHECK(face_is_level(top) && top[0] == floorf(top[0]));
    }
    cm_map_free(map);
}

/* Water drains if it is at the edge, or beside water that drains and is no higher. */
static bool drains(const cm_map *map, const bool *drained, int32_t x, int32_t z)
{
    for (int n = 0; n < 9; n++) {
        int32_t i = x + n % 3 - 1, j = z + n / 3 - 1;
        if (!map_contains(map, i, j) ||
            (drained[j * SIDE + i] && water_at(map, i, j) <= water_at(map, x, z)))
            return true;
    }
    return false;
}

static void check_rivers(const cm_map *map)
{
    bool drained[AREA] = {0};
    int running = 0;
    for (bool more = true; more;) {
        more = false;
        for (int32_t i = 0; i < AREA; i++)
            if (!drained[i] && water_at(map, i % SIDE, i / SIDE) > 0 &&
                drains(map, drained, i % SIDE, i / SIDE))
                more = drained[i] = true;
    }
    for (int32_t i = 0; i < AREA; i++) {
        int32_t x = i % SIDE, z = i / SIDE;
        if (strcmp(cm_map_biome_at(map, x, z)->name, "river") != 0)
            continue;
        running++;
        if (!drained[i] || !face_is_level(topmost(map, x, z)->top))
            FAIL("the river at %d,%d is not level, or has no way down", x, z);
    }
    CHECK(running > 40);
}

static void rivers_run_downhill_all_the_way(void)
{
    const char *const lands[] = {ISLAND, TERRACED, INLAND};
    for (int seed = 0; seed < 3 * SEEDS; seed++) {
        cm_map *map = make(lands[seed % 3], seed, 1);
        check_rivers(map);
        cm_map_free(map);
    }
}

static void an_island_has_its_share_of_land_and_sea_all_round(void)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        cm_map *map = make("relief: {island: 0.3, rivers: 0}", seed, 1);
        int dry = 0;
        for (int32_t i = 0; i < AREA; i++)
            dry += water_at(map, i % SIDE, i / SIDE) == 0;
        CHECK_NEAR((double)dry / AREA, 0.3, 0.05);
        for (int32_t i = 0; i < SIDE; i++)
            CHECK(water_at(map, i, 0) == 8 && water_at(map, 0, i) == 8 &&
                  water_at(map, i, SIDE - 1) == 8 && water_at(map, SIDE - 1, i) == 8);
        cm_map_free(map);
    }
}

/* Marks the columns that can be walked to, and gives their number: 0 if `from` has no footing. */
static int walk_from(const cm_map *map, cm_surface from, bool reached[AREA])
{
    cm_router *router;
    const cm_reach *places;
    size_t count;
    memset(reached, 0, AREA * sizeof *reached);
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    if (cm_router_range(router, from, INFINITY, &places, &count, &error) != CM_OK)
        count = 0;
    for (size_t i = 0; i < count; i++)
        reached[places[i].at.z * SIDE + places[i].at.x] = true;
    cm_router_free(router);
    return (int)count;
}

static cm_surface surface_at(const cm_map *map, int32_t i)
{
    return (cm_surface){i % SIDE, i / SIDE, (int32_t)map_column(map, i % SIDE, i / SIDE).count - 1};
}

static void nearly_all_of_an_island_can_be_walked_to(void)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        cm_map *map = make(seed % 2 ? ISLAND : TERRACED, seed, 1);
        bool reached[AREA];
        int dry = 0, walked = 0;
        walk_from(map, surface_at(map, AREA / 2 + SIDE / 2), reached);
        for (int32_t i = 0; i < AREA; i++) {
            dry += water_at(map, i % SIDE, i / SIDE) == 0;
            walked += water_at(map, i % SIDE, i / SIDE) == 0 && reached[i];
        }
        CHECK(walked > 0.95 * dry);
        cm_map_free(map);
    }
}

static bool is_taken(const cm_map *bare, const cm_map *wooded, int32_t i)
{
    stack stack = map_column(wooded, i % SIDE, i / SIDE);
    size_t ground = map_column(bare, i % SIDE, i / SIDE).count;
    return stack.count > ground && stack.layers[ground].type != CM_MATERIAL_FOLIAGE;
}

static int check_nothing_cut_off(const cm_map *bare, const cm_map *wooded, int32_t start)
{
    bool before[AREA], after[AREA];
    int taken = 0;
    start += is_taken(bare, wooded, start);
    walk_from(bare, surface_at(bare, start), before);
    walk_from(wooded, surface_at(bare, start), after);
    for (int32_t i = 0; i < AREA; i++) {
        taken += before[i] && is_taken(bare, wooded, i);
        if (before[i] && !after[i] && !is_taken(bare, wooded, i))
            FAIL("%d,%d is cut off", i % SIDE, i / SIDE);
    }
    return taken;
}

static void the_thickest_scatter_cuts_nothing_off(void)
{
    const char *const lands[][2] = {
        {ISLAND, ISLAND THICKET}, {CRAGS, CRAGS THICKET}, {STAIRS, STAIRS THICKET}};
    for (size_t kind = 0; kind < COUNT_OF(lands); kind++) {
        cm_map *bare = make(lands[kind][0], 3, 1), *wooded = make(lands[kind][1], 3, 1);
        int taken = 0;
        for (int32_t start = 500; start < AREA; start += 1030)
            taken += check_nothing_cut_off(bare, wooded, start);
        CHECK(taken > 20);
        cm_map_free(bare);
        cm_map_free(wooded);
    }
}

static void threads_change_nothing(void)
{
    cm_map *alone = make(ISLAND THICKET, 1, 1), *shared = make(ISLAND THICKET, 1, 5);
    CHECK(scene_same(alone, shared));
    cm_map_free(alone);
    cm_map_free(shared);
}

static void heights_from_memory_are_laid_and_stored(void)
{
    const float samples[] = {2, 4, NAN, 6, 8, 10.5F};
    const char text[] = "biomes: {name: bare, palette: {type: stone}}";
    cm_recipe *recipe, *stored;
    cm_map *map, *again;
    CHECK_OK(cm_recipe_parse_over(&(cm_heights){3, 2, samples, 0}, text, strlen(text), NULL,
                                  &recipe, &error));
    CHECK_OK(follow(recipe, 1, &map));
    CHECK_TEXT(scene_column(map, 0, 0), "bedrock 0..1; stone 1..2,3,5,4");
    CHECK_TEXT(scene_column(map, 1, 0), "bedrock 0..1; stone 1..3,4,7.5,5");
    CHECK_TEXT(scene_column(map, 2, 0), "");
    CHECK_OK(cm_recipe_from_map(map, &stored, &error));
    CHECK_OK(follow(stored, 1, &again));
    CHECK(scene_same(map, again));
    cm_recipe_free(recipe);
    cm_recipe_free(stored);
    cm_map_free(map);
    cm_map_free(again);
}

static void hear_progress(void *context, const char *stage, double done)
{
    double *last = context;
    CHECK(*stage && done >= *last && done <= 1);
    *last = done;
}

static void progress_only_rises_and_ends_at_one(void)
{
    cm_generate_options options;
    cm_recipe *recipe;
    cm_map *map;
    double last = 0;
    cm_generate_options_init(&options, sizeof options);
    CHECK_OK(cm_recipe_preset("island", &recipe, &error));
    cm_recipe_choose(recipe, &options);
    options.progress = hear_progress;
    options.progress_context = &last;
    CHECK_OK(cm_map_generate(&options, &map, &error));
    CHECK(last == 1);
    cm_recipe_free(recipe);
    cm_map_free(map);
}

static void fail_each_allocation(const char *text, const cm_heights *heights)
{
    for (size_t n = 0;; n++) {
        cm_recipe *recipe;
        cm_map *map = NULL;
        allocation_fail_after(n);
        cm_status status = cm_recipe_parse_over(heights, text, strlen(text), NULL, &recipe, &error);
        if (status == CM_OK)
            status = follow(recipe, 1, &map);
        bool failed = allocation_restore();
        check_context("allocation %zu: %s", n, error.message);
        CHECK_INT(status, failed ? CM_NO_MEMORY : CM_OK);
        CHECK(failed == !map);
        cm_recipe_free(recipe);
        cm_map_free(map);
        if (!failed)
            return;
    }
}

static void fail_each_allocation_of_a_picture(void)
{
    static const char picture[] = "P5 2 1 999\n\0\7\1\2";
    for (size_t n = 0, failed = true; failed; n++) {
        cm_heights *heights;
        allocation_fail_after(n);
        cm_status status = cm_heights_parse(picture, sizeof picture - 1, NULL, &heights, &error);
        failed = allocation_restore();
        CHECK_INT(status, failed ? CM_NO_MEMORY : CM_OK);
        CHECK(failed ? !heights : heights->samples[0] == 7 && heights->samples[1] == 258);
        cm_heights_free(heights);
    }
}

static void any_allocation_may_fail(void)
{
    fail_each_allocation_of_a_picture();
    fail_each_allocation("size: 24x24\nrules: {cell: 2}\nmaterials: {name: peat}\n" ISLAND THICKET,
                         NULL);
    fail_each_allocation("relief: {}", &(cm_heights){2, 1, (const float[]){2, 3}, 4});
}

int main(void)
{
    return RUN_TESTS(TEST(smooth_land_shares_its_corners), TEST(terraced_land_snaps),
                     TEST(rivers_run_downhill_all_the_way),
                     TEST(an_island_has_its_share_of_land_and_sea_all_round),
                     TEST(nearly_all_of_an_island_can_be_walked_to),
                     TEST(the_thickest_scatter_cuts_nothing_off), TEST(threads_change_nothing),
                     TEST(heights_from_memory_are_laid_and_stored),
                     TEST(progress_only_rises_and_ends_at_one), TEST(any_allocation_may_fail));
}
