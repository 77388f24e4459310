/* Panels live with their chunks: a commit on one costs what it touches, and loading is linear.
 * Times are CPU times, the best of several rounds. */
#include "../support/text_commits.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    ROOM = 8, /* columns from one wall to the next */
    ROUNDS = 5,
    COMMITS = 20000
};

static cm_error error;

static void need(cm_status status)
{
    if (status != CM_OK) {
        (void)fprintf(stderr, "panels: %s\n", error.message);
        exit(1);
    }
}

static double seconds_since(clock_t start)
{
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

/* Named walls cross its NW corner both ways, as far as `built`: a piece for every four columns. */
static cm_map *rooms(int32_t side, int32_t built)
{
    cm_generate_options options;
    cm_map *map;
    cm_generate_options_init(&options, sizeof options);
    options.land = CM_LAND_FLAT;
    options.width = options.height = side;
    need(cm_map_generate(&options, &map, &error));
    for (int at = 0; at < built; at += ROOM) {
        must_commit(map, "{kind: set_panel, name: x%d, line: [[%d,0], [%d,%d]], type: brick}", at,
                    at, at, built);
        must_commit(map, "{kind: set_panel, name: z%d, line: [[0,%d], [%d,%d]], type: brick}", at,
                    at, built, at);
    }
    return map;
}

/* Each round builds a partition, damages it, cuts a hole in it and takes it away. */
static void play(cm_history *history, const cm_map *map, int32_t built)
{
    int across = built / ROOM;
    for (int i = 0; i < COMMITS; i++) {
        char texts[4][128];
        cm_commit *commit;
        int x = i / 4 * 37 % across * ROOM + 3, z = i / 28 * 101 % across * ROOM;
        (void)snprintf(texts[0], sizeof *texts,
                       "{kind: set_panel, name: p, line: [[%d,%d], [%d,%d]], type: brick}", x, z,
                       x + 1, z + 2);
        (void)snprintf(texts[1], sizeof *texts,
                       "{kind: apply_damage, at: [%d,2,%d], radius: 1, amount: 9}", x, z + 2);
        (void)snprintf(texts[2], sizeof *texts,
                       "{kind: remove_panel, line: [[%d,%d], [%d,%d]], bottom: 3}", x, z, x + 1,
                       z + 2);
        (void)snprintf(texts[3], sizeof *texts, "{kind: remove_panel, name: p}");
        need(cm_commit_parse(texts[i % 4], &commit, &error));
        need(cm_history_apply(history, commit, NULL, &error));
        (void)cm_map_hash(map);
        cm_commit_free(commit);
    }
}

static double commit_microseconds(cm_map *map, int32_t built)
{
    cm_history *history;
    cm_map *copy;
    (void)cm_map_hash(map);
    need(cm_map_clone(map, &copy, &error));
    need(cm_history_new(copy, NULL, &history, &error));
    clock_t start = clock();
    play(history, copy, built);
    double seconds = seconds_since(start);
    cm_history_free(history);
    cm_map_free(copy);
    return seconds * 1e6 / COMMITS;
}

static double load_milliseconds(const cm_buffer *file, int times)
{
    cm_map *maps[10];
    clock_t start = clock();
    for (int i = 0; i < times; i++)
        need(cm_map_load(file->bytes, file->size, &maps[i], &error));
    double seconds = seconds_since(start);
    for (int i = 0; i < times; i++)
        cm_map_free(maps[i]);
    return seconds * 1e3;
}

/* Slanting walls of 100 pieces each, on a map that has nothing else. */
static cm_buffer file_of(int walls)
{
    cm_buffer file = {0};
    cm_map *map;
    need(cm_map_new(&(cm_header){.width = 2048, .height = 2048, .vertical_bounds = 9}, &map,
                    &error));
    for (int i = 0; i < walls; i++)
        must_commit(
            map, "{kind: set_panel, name: w%d, line: [[%d,%d], [%d,%d]], type: brick, bottom: 0}",
            i, i % 20 * 100, i / 20 * 30, i % 20 * 100 + 77, i / 20 * 30 + 24);
    need(cm_map_write(map, NULL, cm_buffer_sink(&file), &error));
    cm_map_free(map);
    return file;
}

int main(void)
{
    cm_map *small = rooms(64, 64), *large = rooms(2048, 64), *full = rooms(2048, 2048);
    cm_buffer few = file_of(100), many = file_of(1000);
    double best[5] = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY};
    for (int round = 0; round < ROUNDS; round++) {
        best[0] = fmin(best[0], commit_microseconds(small, 64));
        best[1] = fmin(best[1], commit_microseconds(large, 64));
        best[2] = fmin(best[2], commit_microseconds(full, 2048));
        best[3] = fmin(best[3], load_milliseconds(&many, 1));
        best[4] = fmin(best[4], load_milliseconds(&few, 10));
    }
    printf("a commit on a panel, 2048x2048 : 64x64\t%f\t%f\tus\t1.25\n", best[1], best[0]);
    printf("the same among 1,048,576 pieces : 1,024\t%f\t%f\tus\t2\n", best[2], best[0]);
    printf("loading 100,000 pieces : ten of 10,000\t%f\t%f\tms\t1.25\n", best[3], best[4]);
    cm_buffer_free(&many);
    cm_buffer_free(&few);
    cm_map_free(full);
    cm_map_free(large);
    cm_map_free(small);
    return 0;
}
