/* Recipes, followed at a small size. */
#include "fuzz.h"

enum {
    MOST_SIDE = 40
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    cm_recipe *recipe, *stored;
    cm_generate_options plan;
    cm_map *map;
    cm_text_is_recipe(text, size);
    if (!succeeded(cm_recipe_parse(text, size, "examples/new.yaml", &recipe, &error)))
        return 0;
    cm_generate_options_init(&plan, sizeof plan);
    cm_recipe_choose(recipe, &plan);
    plan.width = MIN(plan.width, MOST_SIDE);
    plan.height = MIN(plan.height, MOST_SIDE);
    if (succeeded(cm_map_generate(&plan, &map, &error))) {
        check_sound(map);
        CHECK_OK(cm_recipe_from_map(map, &stored, &error));
        cm_recipe_free(stored);
        cm_map_free(map);
    }
    cm_recipe_free(recipe);
    return 0;
}
