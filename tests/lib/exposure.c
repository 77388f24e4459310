/* Who would see a proposed route: against hand answers, single rays and a plain search. */
#include "allocation.h"
#include "check.h"
#include "crags.h"
#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static cm_error error;

enum {
    WIDTH = 7,
    HEIGHT = 6
};

/* Stone, 1 m high, with the red unit "a" at 0,1. It takes no diagonals, so each step costs 1. */
static cm_map *yard(void)
{
    cm_map *map = scene_empty(WIDTH, HEIGHT);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,7,6], layer: {type: stone, bottom: 0, top: 1}}");
    scene_apply(map, "{kind: place_unit, unit: a, at: '0,1', team: red, neighbours: 4}");
    return map;
}

/* No mode but walking is allowed, so this one is refused with proposals. */
static cm_move flight(const char *allowance)
{
    return (cm_move){sizeof(cm_move),        .unit = "a",   .to = "6,1",
                     .allowance = allowance, .mode = "fly", .alternatives = true};
}

static cm_verdict *proposed(const cm_map *map, const char *allowance)
{
    cm_verdict *verdict;
    cm_move move = flight(allowance);
    CHECK_OK(cm_map_judge(map, &move, &verdict, &error));
    return verdict;
}

/* `expected` is the cost, and then each enemy and its metres. */
static void check_proposal(const cm_map *map, const char *allowance, cm_proposal_kind kind,
                           const char *expected)
{
    cm_verdict *verdict = proposed(map, allowance);
    CHECK_INT(verdict->proposals.count, 3);
    const cm_proposal *proposal = verdict->proposals.items[kind];
    char text[200];
    int size = snprintf(text, sizeof text, "%g", proposal->route.cost);
    for (size_t i = 0; i < proposal->seen_by.count; i++)
        size += snprintf(text + size, sizeof text - (size_t)size, " %s %g",
                         proposal->seen_by.items[i].enemy, proposal->seen_by.items[i].metres);
    CHECK_INT(proposal->kind, kind);
    CHECK_TEXT(text, expected);
    cm_verdict_free(verdict);
}

/* The sentry looks down a slit at x = 3, from the north. Row 1 is in full view at 3,1 alone, which
 * is two half steps; south of the pillar at 3,2 nothing is. */
static cm_map *watched_yard(void)
{
    cm_map *map = yard();
    scene_apply(map, "{kind: resize_layer, region: [3,2,1,1], top: 5}");
    scene_apply(map, "{kind: set_zone, name: west, opacity: 99, region: [0,0,3,6]}");
    scene_apply(map, "{kind: set_zone, name: east, opacity: 99, region: [4,0,3,6]}");
    scene_apply(map, "{kind: place_unit, unit: sentry, at: '3,0', team: blue}");
    return map;
}

static void the_least_exposed_goes_round_if_the_allowance_lets_it(void)
{
    cm_map *map = watched_yard();
    check_proposal(map, "10m", CM_PROPOSAL_CHEAPEST, "6 sentry 1");
    check_proposal(map, "10m", CM_PROPOSAL_LEAST_EXPOSED, "10");
    check_proposal(map, "9m", CM_PROPOSAL_LEAST_EXPOSED, "6 sentry 1");
    cm_map_free(map);
}

static void only_known_living_enemies_count(void)
{
    cm_map *map = yard();
    scene_apply(map, "{kind: batch, commits: ["
                     "{kind: place_unit, unit: friend, at: '0,5', team: red},"
                     "{kind: place_unit, unit: goat, at: '1,5'},"
                     "{kind: place_unit, unit: spy, at: '2,5', team: blue, detection: HIDDEN},"
                     "{kind: place_unit, unit: slain, at: '3,5', team: blue},"
                     "{kind: apply_damage, unit: slain, amount: 1},"
                     "{kind: place_unit, unit: troll, at: '4,5', team: green}]}");
    check_proposal(map, "unlimited", CM_PROPOSAL_LEAST_EXPOSED, "6 troll 6");
    scene_apply(map, "{kind: set_detection, unit: spy, detection: SOUND_DETECTED}");
    check_proposal(map, "unlimited", CM_PROPOSAL_CHEAPEST, "6 spy 6 troll 6");
    cm_map_free(map);
}

static void a_large_mover_does_not_hide_behind_itself(void)
{
    cm_map *map = yard();
    cm_verdict *verdict;
    cm_move move = flight("unlimited");
    scene_apply(map, "{kind: place_unit, unit: a, at: '1,0', size: 3, relocate: true}");
    scene_apply(map, "{kind: place_unit, unit: b, at: '0,1', team: blue}");
    move.to = "4,0";
    CHECK_OK(cm_map_judge(map, &move, &verdict, &error));
    CHECK_NEAR(verdict->proposals.items[0]->seen_by.items[0].metres, 3, 0);
    cm_verdict_free(verdict);
    cm_map_free(map);
}

/* Among many different costs there are too many trades of exposure for cost to weigh them all. */
static void a_long_search_still_finds_a_less_exposed_route(void)
{
    cm_map *map = scene_empty(80, 80);
    dice d = {1};
    scene_apply(map,
                "{kind: set_layer, region: [0,0,80,80], layer: {type: stone, bottom: 0, top: 1}}");
    for (int i = 0; i < 300; i++) {
        int x = dice_int(&d, 2, 75), z = dice_int(&d, 2, 75);
        scene_apply(map, "{kind: set_zone, name: z%d, region: [%d,%d,3,3], cost: %g, opacity: %d}",
                    i, x, z, 1 + i / 300.0, i % 9 ? 0 : 9);
    }
    scene_apply(map, "{kind: place_unit, unit: a, at: '0,0', team: red}");
    for (int i = 0; i < 4; i++)
        scene_apply(map, "{kind: place_unit, unit: e%d, at: '%d,%d', team: blue}", i, 10 + 20 * i,
                    70 - 18 * i);
    cm_verdict *verdict;
    cm_move move = flight("160m");
    double exposure[3] = {0};
    move.to = "79,79";
    CHECK_OK(cm_map_judge(map, &move, &verdict, &error));
    CHECK_INT(verdict->proposals.count, 3);
    for (size_t kind = 0; kind < 3; kind++)
        for (size_t i = 0; i < verdict->proposals.items[kind]->seen_by.count; i++)
            exposure[kind] += verdict->proposals.items[kind]->seen_by.items[i].metres;
    CHECK(exposure[CM_PROPOSAL_LEAST_EXPOSED] < exposure[CM_PROPOSAL_CHEAPEST]);
    scene_apply(map, "%s", verdict->proposals.items[CM_PROPOSAL_LEAST_EXPOSED]->commit);
    cm_verdict_free(verdict);
    cm_map_free(map);
}

/* ---- Random yards ---- */

static bool any_ray_arrives(cm_tracer *tracer, const cm_token *enemy, int x, int z)
{
    cm_point eye = {enemy->at.x + 0.5, 2.5, enemy->at.z + 0.5};
    double visibility = 0;
    for (int ray = 0; ray < 32 && visibility == 0; ray++) {
        cm_point end = {x + 0.25 + 0.5 * (ray & 1), 1 + 1.75 * ((ray >> 2) + 0.5) / 8,
                        z + 0.25 + 0.25 * (ray & 2)};
        CHECK_OK(cm_tracer_ray(tracer, eye, end, &visibility, &error));
    }
    return visibility > 0;
}

/* How many enemies see each column; INFINITY where "a" cannot be. */
static void count_watchers(const cm_map *map, cm_tracer *tracer, double watchers[HEIGHT][WIDTH])
{
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH, z = i / WIDTH;
        const cm_token *enemy;
        watchers[z][x] = cm_map_layer(map, (cm_surface){x, z, 0})->top[0] > 1 ? INFINITY : 0;
        for (size_t n = 1; (enemy = cm_map_token(map, n)); n++)
            watchers[z][x] += enemy->at.x == x && enemy->at.z == z
                                  ? (double)INFINITY
                                  : any_ray_arrives(tracer, enemy, x, z);
    }
}

/* The least exposure to 6,1 in up to `limit` steps, and the fewest steps that give it. */
static double plain_least(double watchers[HEIGHT][WIDTH], int limit, int *steps)
{
    double least[HEIGHT][WIDTH], before[HEIGHT][WIDTH];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        least[i / WIDTH][i % WIDTH] = i == WIDTH ? 0 : INFINITY;
    for (int step = 1; step <= limit; step++) {
        memcpy(before, least, sizeof least);
        for (int i = 0; i < 4 * WIDTH * HEIGHT; i++) {
            int x = i / 4 % WIDTH, z = i / 4 / WIDTH;
            int u = x + side_dx(i % 4), v = z + side_dz(i % 4);
            if (u >= 0 && u < WIDTH && v >= 0 && v < HEIGHT)
                least[z][x] =
                    fmin(least[z][x], before[v][u] + (watchers[v][u] + watchers[z][x]) / 2);
        }
        *steps = least[1][6] < before[1][6] ? step : *steps;
    }
    return least[1][6];
}

static void check_metres(const cm_map *map, cm_tracer *tracer, const cm_proposal *proposal)
{
    const cm_token *enemy;
    size_t listed = 0;
    for (size_t n = 1; (enemy = cm_map_token(map, n)); n++) {
        double metres = 0;
        for (size_t i = 0, last = proposal->route.count - 1; i <= last; i++) {
            cm_surface at = proposal->route.waypoints[i].at;
            metres += any_ray_arrives(tracer, enemy, at.x, at.z) * (i % last ? 1 : 0.5);
        }
        if (metres == 0)
            continue;
        CHECK(listed < proposal->seen_by.count);
        CHECK_TEXT(proposal->seen_by.items[listed].enemy, enemy->label);
        CHECK_NEAR(proposal->seen_by.items[listed++].metres, metres, 0);
    }
    CHECK_INT(proposal->seen_by.count, listed);
}

/* Gives the least exposure within the limit. */
static double check_limit(const cm_map *map, cm_tracer *tracer, int limit)
{
    double watchers[HEIGHT][WIDTH], total = 0;
    int steps = 0;
    char allowance[16];
    count_watchers(map, tracer, watchers);
    double least = plain_least(watchers, limit, &steps);
    (void)snprintf(allowance, sizeof allowance, "%dm", limit);
    cm_verdict *verdict = proposed(map, allowance);
    CHECK_INT(verdict->proposals.count, least < INFINITY ? 3 : 0);
    for (size_t i = 0; i < verdict->proposals.count; i++)
        check_metres(map, tracer, verdict->proposals.items[i]);
    if (least < INFINITY) {
        const cm_proposal *best = verdict->proposals.items[CM_PROPOSAL_LEAST_EXPOSED];
        for (size_t i = 0; i < best->seen_by.count; i++)
            total += best->seen_by.items[i].metres;
        CHECK_NEAR(total, least, 0);
        CHECK_NEAR(best->route.cost, steps, 0);
    }
    cm_verdict_free(verdict);
    return least;
}

static void random_yards_agree_with_single_rays_and_a_plain_search(void)
{
    int traded = 0;
    for (uint64_t seed = 1; seed <= ray_effort(500); seed++) {
        dice d = {seed};
        cm_map *map = yard();
        cm_tracer *tracer;
        check_context("seed %d", (int)seed);
        for (int i = 0; i < 13; i++) { /* one that meets another is refused */
            int x = dice_int(&d, 1, 5), z = dice_int(&d, 0, 5);
            if (i < 10)
                scene_apply(map, "{kind: resize_layer, region: [%d,%d,1,1], top: %g}", x, z,
                            dice_chance(&d, 0.3) ? 2.25 : 5);
            else if (cm_map_layer(map, (cm_surface){x, z, 0})->top[0] == 1)
                scene_try(map, &error, "{kind: place_unit, unit: e%d, at: '%d,%d', team: blue}", i,
                          x, z);
        }
        CHECK_OK(cm_tracer_new(map, &tracer, &error));
        double least = check_limit(map, tracer, 40);
        for (int limit = 6; limit <= 12; limit += 2) {
            double within = check_limit(map, tracer, limit);
            traded += within > least && within < INFINITY;
        }
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
    /* Cases in which the allowance made a difference. */
    CHECK(traded >= (int)ray_effort(500) / 25);
}

static void any_allocation_may_fail(void)
{
    cm_map *map = watched_yard();
    cm_move move = flight("9m");
    for (size_t n = 0, failed = 1; failed; n++) {
        cm_verdict *verdict;
        allocation_fail_after(n);
        cm_status status = cm_map_judge(map, &move, &verdict, &error);
        failed = allocation_restore();
        CHECK(status == CM_OK
                  ? verdict->proposals.items[CM_PROPOSAL_LEAST_EXPOSED]->seen_by.count == 1
                  : failed && status == CM_NO_MEMORY);
        cm_verdict_free(verdict);
    }
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(
        TEST(the_least_exposed_goes_round_if_the_allowance_lets_it),
        TEST(only_known_living_enemies_count), TEST(a_large_mover_does_not_hide_behind_itself),
        TEST(random_yards_agree_with_single_rays_and_a_plain_search),
        TEST(a_long_search_still_finds_a_less_exposed_route), TEST(any_allocation_may_fail));
}
