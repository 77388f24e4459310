/* A roof brought down on a large map against a small one, in processor time. */
#include <colmap.h>

#include <stdlib.h>
#include <time.h>

enum {
    ROUNDS = 2000
};

static cm_error error;

static void must(cm_status status)
{
    if (status != CM_OK) {
        (void)fprintf(stderr, "local_collapse: %s\n", error.message);
        exit(2);
    }
}

/* Microseconds to raise a 9 by 9 roof on one post, take the post, and clear what fell. */
static double time_round(int32_t side)
{
    static const char *const texts[] = {
        "{kind: set_layer, region: [20,20,9,9], layer: {type: roof, bottom: 4, top: 5}}",
        "{kind: set_layer, region: [24,24,1,1], layer: {type: brick, bottom: 1, top: 4}}",
        "{kind: remove_layer, region: [24,24,1,1], surface: 1}",
        "{kind: remove_layer, region: [20,20,9,9]}"};
    cm_generate_options options;
    cm_commit *commits[4];
    cm_map *map;
    cm_generate_options_init(&options, sizeof options);
    options.land = CM_LAND_FLAT;
    options.width = options.height = side;
    must(cm_map_generate(&options, &map, &error));
    for (int i = 0; i < 4; i++)
        must(cm_commit_parse(texts[i], &commits[i], &error));
    clock_t start = clock();
    for (int i = 0; i < 4 * ROUNDS; i++)
        must(cm_map_apply(map, commits[i % 4], NULL, &error));
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    for (int i = 0; i < 4; i++)
        cm_commit_free(commits[i]);
    cm_map_free(map);
    return seconds * 1e6 / ROUNDS;
}

int main(void)
{
    double small = time_round(64), large = time_round(2048);
    return printf("a roof falls, 2048x2048 : 64x64\t%f\t%f\tus\t2\n", large, small) < 0;
}
