/* Prints the processor time of a small commit in microseconds, with its hash and undo record, among
 * units, doors and links. With an argument it is logged too. It builds against any release. */
#include <colmap.h>

#include <stdlib.h>
#include <time.h>

enum {
    SIDE = 256,
    UNITS = 256,
    COMMITS = 60000
};

static cm_error error;

static void need(cm_status status)
{
    if (status != CM_OK) {
        (void)fprintf(stderr, "small_commits: %s\n", error.message);
        exit(1);
    }
}

static void play(cm_history *history, const char *text)
{
    cm_commit *commit;
    need(cm_commit_parse(text, &commit, &error));
    need(cm_history_apply(history, commit, NULL, &error));
    cm_commit_free(commit);
}

static void furnish(cm_history *history, int n, int x, int z)
{
    char text[400];
    (void)snprintf(text, sizeof text,
                   "{kind: batch, commits: [{kind: place_unit, unit: u%d, at: '%d,%d', hp: 1e6},"
                   "{kind: set_aperture, name: d%d, region: [%d,%d,1,1], closed: true},"
                   "{kind: set_link, name: l%d, from: '%d,%d', to: '%d,%d'}]}",
                   n, x, z, n, x + 4, z, n, x, z + 4, x + 4, z + 4);
    play(history, text);
}

/* A round builds a post and knocks it down, and a unit steps out, is hurt and steps back. */
static void take_turn(cm_history *history, int turn, int n, int x, int z)
{
    char text[200];
    if (turn < 3)
        (void)snprintf(text, sizeof text, "{region: [%d,%d,1,1], kind: %s}", x + 2, z + 2,
                       turn == 0   ? "set_layer, layer: {type: brick, bottom: 1, top: 2}"
                       : turn == 1 ? "apply_damage, amount: 10"
                                   : "remove_layer");
    else if (turn == 4)
        (void)snprintf(text, sizeof text, "{kind: apply_damage, unit: u%d, amount: 1}", n);
    else
        (void)snprintf(text, sizeof text,
                       "{kind: move_unit, unit: u%d, to: '%d,%d', allowance: 9m}", n,
                       x + (turn == 3), z);
    play(history, text);
}

int main(int argc, char **argv)
{
    cm_generate_options land;
    cm_history_options options;
    cm_history *history;
    cm_buffer log = {0};
    cm_map *map;
    (void)argv;
    cm_generate_options_init(&land, sizeof land);
    land.land = CM_LAND_FLAT;
    land.width = land.height = SIDE;
    cm_history_options_init(&options, sizeof options);
    if (argc > 1)
        options.log = cm_buffer_sink(&log);
    need(cm_map_generate(&land, &map, &error));
    need(cm_history_new(map, &options, &history, &error));
    for (int n = 0; n < UNITS; n++)
        furnish(history, n, n % 16 * 16, n / 16 * 16);
    (void)cm_map_hash(map);
    clock_t start = clock();
    for (int i = 0; i < COMMITS; i++) {
        int n = i / 6 * 37 % UNITS;
        take_turn(history, i % 6, n, n % 16 * 16, n / 16 * 16);
        (void)cm_map_hash(map);
    }
    printf("%f\n", (double)(clock() - start) * 1e6 / CLOCKS_PER_SEC / COMMITS);
    cm_history_free(history);
    cm_buffer_free(&log);
    cm_map_free(map);
    return 0;
}
