/* Usage: transcribe EXAMPLES FOLDER THREADS
 * Writes every transcript into FOLDER, in the environment's locale, as a game might. Last it prints
 * one half, to show that the locale was in force. */
#include "transcript.h"

#include <locale.h>
#include <stdlib.h>

static void transcribe_scene(const setting *with, const char *preset, int32_t side, uint32_t seed)
{
    cm_error error;
    cm_recipe *recipe;
    cm_generate_options options;
    cm_generate_options_init(&options, sizeof options);
    NEED(cm_recipe_preset(preset, &recipe, &error));
    cm_recipe_choose(recipe, &options);
    options.width = options.height = side;
    options.seed = seed;
    options.jobs = with->threads;

    scene in = {with, preset, NULL};
    NEED(cm_map_generate(&options, &in.map, &error));
    transcribe_stamping(&in);
    transcribe_collapse(&in);
    transcribe_fire(&in);
    transcribe_fog(&in);
    transcribe_routes(&in);
    transcribe_sight(&in);
    transcribe_exports(&in);
    cm_map_free(in.map);
    cm_recipe_free(recipe);
}

int main(int argc, char **argv)
{
    long threads = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
    if (threads < 1 || threads > MOST_THREADS)
        give_up("usage", "transcribe EXAMPLES FOLDER THREADS");
    if (!setlocale(LC_ALL, ""))
        fputs("transcribe: this machine lacks the environment's locale\n", stderr);

    setting with = {argv[1], argv[2], (int32_t)threads, NULL};
    with.messages = transcript_open(&with, "messages", "all");
    transcribe_generation(&with);
    transcribe_scene(&with, "island", 96, 2);
    transcribe_scene(&with, "battlefield", 56, 3);
    transcript_close(with.messages);
    printf("%.1f\n", 0.5);
    return 0;
}
