/* Random commits on a random map. The first four bytes seed the map, and each next four a commit.
 * A router and a tracer that live through them all must agree with new ones. */
#include "codec/bytes.h"
#include "fuzz.h"
#include "random_commit.h"

enum {
    SEED_SIZE = 4,
    MOST_COMMITS = 40
};

typedef struct answers {
    double cost, visibility;
} answers;

static answers ask(dice d, const cm_map *map, cm_router *router, cm_tracer *tracer)
{
    answers got = {-1, -1};
    cm_surface ends[2];
    cm_point eyes[2];
    const cm_route *route;
    for (int i = 0; i < 2; i++) {
        ends[i].x = dice_int(&d, 0, map->header.width - 1);
        ends[i].z = dice_int(&d, 0, map->header.height - 1);
        ends[i].layer = -1;
        eyes[i] = (cm_point){ends[i].x + 0.5, dice_int(&d, 0, 40) / 4.0, ends[i].z + 0.5};
    }
    if (succeeded(cm_router_find(router, ends[0], ends[1], &route, &error)))
        got.cost = route->cost;
    CHECK_OK(cm_tracer_ray(tracer, eyes[0], eyes[1], &got.visibility, &error));
    return got;
}

static void check_answers(dice d, const cm_map *map, cm_router *router, cm_tracer *tracer)
{
    answers old = ask(d, map, router, tracer);
    cm_walker walker;
    cm_walker_init(&walker, sizeof walker);
    CHECK_OK(cm_router_new(map, &walker, &router, &error));
    CHECK_OK(cm_tracer_new(map, &tracer, &error));
    answers fresh = ask(d, map, router, tracer);
    CHECK_NEAR(old.cost, fresh.cost, 0);
    CHECK_NEAR(old.visibility, fresh.visibility, 0);
    cm_tracer_free(tracer);
    cm_router_free(router);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < SEED_SIZE || size > (size_t)SEED_SIZE * (MOST_COMMITS + 1))
        return 0;
    dice d = {get_u32(data)};
    int32_t steps = dice_chance(&d, 0.5) ? 4 : 10;
    scene_recipe recipe = {9, 5, 1 + data[0] % 3, steps, .furnished = data[1] % 2};
    cm_map *map = scene_random(&d, recipe);
    bool foggy = data[3] % 2;
    fog_author fog = {map_region(map), "", "<red|blue|green>"};
    if (foggy)
        scene_apply(map, "{kind: set_rules, detection: sight, light: %s}",
                    data[3] & 2 ? "dark" : "day");
    cm_walker walker;
    cm_history *history;
    cm_router *router;
    cm_tracer *tracer;
    cm_walker_init(&walker, sizeof walker);
    CHECK_OK(cm_history_new(map, NULL, &history, &error));
    CHECK_OK(cm_router_new(map, &walker, &router, &error));
    CHECK_OK(cm_tracer_new(map, &tracer, &error));
    for (size_t at = SEED_SIZE; at + SEED_SIZE <= size; at += SEED_SIZE) {
        cm_commit *commit;
        d = (dice){get_u32(data + at)};
        const char *text =
            foggy && dice_chance(&d, 0.5)
                ? random_fog_text(&d, map, &fog)
                : (data[2] % 2 && dice_chance(&d, 0.5) ? random_panel_text
                                                       : random_commit_text)(&d, map, steps);
        check_context("%s", text);
        CHECK_OK(cm_commit_parse(text, &commit, &error));
        if (check_commit(map, history, commit)) {
            check_sound(map);
            check_answers(d, map, router, tracer);
        }
        cm_commit_free(commit);
    }
    check_usable(map);
    cm_tracer_free(tracer);
    cm_router_free(router);
    cm_history_free(history);
    cm_map_free(map);
    return 0;
}
