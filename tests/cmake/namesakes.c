/* A game with names of its own that the library also has within. It reads a recipe and makes a
 * map, and prints its width. */
#include <colmap.h>

int describe = 1, notify = 2, arena_free = 3, error_set = 4, stages = 5, view_plan = 6;

static int refuse(const cm_error *error)
{
    puts(error->message);
    return 1;
}

int main(void)
{
    cm_recipe *recipe;
    cm_map *map;
    cm_error error;
    cm_generate_options options;
    cm_generate_options_init(&options, sizeof options);
    if (cm_recipe_preset("battlefield", &recipe, &error) != CM_OK)
        return refuse(&error);
    cm_recipe_choose(recipe, &options);
    options.width = options.height = 56;
    options.seed = 3;
    options.jobs = 1;
    if (cm_map_generate(&options, &map, &error) != CM_OK)
        return refuse(&error);
    printf("%d columns wide\n", (int)cm_map_header(map)->width);
    cm_map_free(map);
    cm_recipe_free(recipe);
    return 0;
}
