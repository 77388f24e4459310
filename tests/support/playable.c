#include "playable.h"

#include "allocation.h"
#include "check.h"
#include "scene.h"

#include <math.h>

static cm_recipe *choose(const char *text, cm_generate_options *options)
{
    cm_error error;
    cm_recipe *recipe;
    CHECK_OK(strchr(text, ':') ? cm_recipe_parse(text, strlen(text), "recipe", &recipe, &error)
                               : cm_recipe_preset(text, &recipe, &error));
    cm_generate_options_init(options, sizeof *options);
    cm_recipe_choose(recipe, options);
    options->jobs = 1;
    return recipe;
}

cm_status playable_try(const char *recipe, uint32_t seed, int32_t width, int32_t height,
                       cm_map **map, cm_error *error)
{
    cm_generate_options options;
    cm_recipe *chosen = choose(recipe, &options);
    options.seed = seed;
    options.width = width ? width : options.width;
    options.height = width ? height : options.height;
    check_context("seed %u at %dx%d of %s", seed, options.width, options.height, recipe);
    cm_status status = cm_map_generate(&options, map, error);
    cm_recipe_free(chosen);
    return status;
}

static void reject(void *context, const cm_finding *finding)
{
    (void)context;
    FAIL("%s at %d,%d: %s", cm_lint_name(finding->lint), finding->at.x, finding->at.z,
         finding->message);
}

double playable_cost(const cm_map *map, cm_surface from, cm_surface to)
{
    cm_error error;
    cm_router *router;
    const cm_route *route;
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    CHECK_OK(cm_router_measure(router, from, to, &route, &error));
    double cost = route->reason == CM_REASON_VALID ? route->cost : INFINITY;
    cm_router_free(router);
    return cost;
}

cm_map *playable_make(const char *recipe, uint32_t seed, int32_t width, int32_t height)
{
    cm_error error;
    cm_map *made;
    CHECK_OK(playable_try(recipe, seed, width, height, &made, &error));
    cm_map *map = scene_reload(made);
    cm_map_free(made);
    CHECK_OK(cm_map_check(map, NULL, reject, NULL, &error));
    size_t count = map_record_count(map, RECORD_SPAWN);
    for (size_t i = 0; i < count; i++)
        CHECK(isfinite(
            playable_cost(map, cm_map_spawn(map, i)->at, cm_map_spawn(map, (i + 1) % count)->at)));
    return map;
}

void playable_starve(const char *recipe)
{
    cm_error error;
    cm_generate_options options;
    cm_recipe *chosen = choose(recipe, &options);
    cm_map *expected, *map;
    CHECK_OK(cm_map_generate(&options, &expected, &error));
    for (size_t n = 0, failed = true; failed; n++) {
        check_context("allocation %zu", n);
        allocation_fail_after(n);
        cm_status status = cm_map_generate(&options, &map, &error);
        failed = allocation_restore();
        CHECK(status == CM_OK ? scene_same(map, expected)
                              : status == CM_NO_MEMORY && failed && !map);
        cm_map_free(map);
    }
    cm_map_free(expected);
    cm_recipe_free(chosen);
}
