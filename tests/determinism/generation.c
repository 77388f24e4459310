/* The map files of each preset and of gentle land, as cm-gen writes them. */
#include "transcript.h"

#include <inttypes.h>

static void put_seeds(const setting *with, const char *kind, cm_generate_options options)
{
    static const uint32_t seeds[] = {1, 2, UINT32_MAX};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) {
        cm_error error;
        cm_map *map;
        char name[64];
        options.seed = seeds[i];
        options.jobs = with->threads;
        NEED(cm_map_generate(&options, &map, &error));
        snprintf(name, sizeof name, "%s.%" PRIu32, kind, seeds[i]);
        FILE *out = transcript_open(with, "generation", name);
        put_map(out, map);
        transcript_close(out);
        cm_map_free(map);
    }
}

void transcribe_generation(const setting *with)
{
    cm_generate_options options;
    cm_generate_options_init(&options, sizeof options);
    put_seeds(with, "gentle", options);
    for (size_t i = 0; cm_preset_name(i); i++) {
        cm_error error;
        cm_recipe *recipe;
        NEED(cm_recipe_preset(cm_preset_name(i), &recipe, &error));
        cm_recipe_choose(recipe, &options);
        put_seeds(with, cm_preset_name(i), options);
        cm_recipe_free(recipe);
    }
}
