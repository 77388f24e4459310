/* A commit with its collapse, hash and undo record costs what it touches. Times are CPU times. */
#include <colmap.h>

#include <malloc.h>
#include <stdlib.h>
#include <time.h>

typedef struct cost {
    double microseconds, bytes; /* for one commit */
} cost;

static cm_error error;

static void need(cm_status status)
{
    if (status != CM_OK) {
        (void)fprintf(stderr, "history: %s\n", error.message);
        exit(1);
    }
}

static double heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

/* Each round builds a post of two layers, knocks out the lower, and clears what fell. */
static void play(cm_history *history, const cm_map *map, int count)
{
    static const char *const moves[] = {"set_layer, layer: {type: dirt, bottom: 1, top: 2}",
                                        "set_layer, layer: {type: stone, bottom: 2, top: 3}",
                                        "remove_layer, surface: 1", "remove_layer"};
    for (int i = 0; i < count; i++) {
        char text[128];
        cm_commit *commit;
        int side = cm_map_header(map)->width, round = i / 4;
        (void)snprintf(text, sizeof text, "{region: [%d,%d,1,1], kind: %s}", round * 37 % side,
                       round / 7 * 101 % side, moves[i % 4]);
        need(cm_commit_parse(text, &commit, &error));
        need(cm_history_apply(history, commit, NULL, &error));
        (void)cm_map_hash(map);
        cm_commit_free(commit);
    }
}

static cost measure(int32_t side, int count)
{
    cm_generate_options options;
    cm_history *history;
    cm_map *map;
    cm_generate_options_init(&options, sizeof options);
    options.land = CM_LAND_FLAT;
    options.width = options.height = side;
    need(cm_map_generate(&options, &map, &error));
    need(cm_history_new(map, NULL, &history, &error));
    (void)cm_map_hash(map);
    clock_t start = clock();
    play(history, map, count);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC, held = heap_bytes();
    cm_history_free(history);
    held -= heap_bytes();
    cm_map_free(map);
    return (cost){seconds * 1e6 / count, held / count};
}

int main(void)
{
    cost small = measure(64, 100000), large = measure(2048, 100000);
    cost few = measure(64, 10000), many = measure(64, 1000000);
    printf("commit, hash and undo, 2048x2048 : 64x64\t%f\t%f\tus\t2\n", large.microseconds,
           small.microseconds);
    printf("undo memory a commit, 2048x2048 : 64x64\t%f\t%f\tB\t1.1\n", large.bytes, small.bytes);
    printf("each of 1,000,000 commits : of 10,000\t%f\t%f\tus\t1.5\n", many.microseconds,
           few.microseconds);
    return 0;
}
