/* Usage: batches_in_c MAP
 * The peer of tests/bench/python_batches.py, which sends it turns: a commit as a line of text, and
 * then for rays and for routes a count, the starts and the goals. It answers each batch with the
 * seconds that it took and the sum of its answers. */
#include <colmap.h>

#include <stdlib.h>
#include <time.h>

static cm_error error;

static void need(bool done)
{
    if (done)
        return;
    (void)fprintf(stderr, "batches_in_c: %s\n", error.status ? error.message : "bad input");
    exit(2);
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Reads a count, and then twice that many items. */
static void *read_pairs(size_t size, size_t *count)
{
    need(fread(count, sizeof *count, 1, stdin) == 1);
    void *items = calloc(*count, 2 * size);
    need(items && fread(items, 2 * size, *count, stdin) == *count);
    return items;
}

static void answer_rays(cm_tracer *tracer)
{
    size_t count;
    cm_point *ends = read_pairs(sizeof *ends, &count);
    double sum = 0, start = seconds();
    for (size_t i = 0; i < count; i++) {
        double visibility;
        need(cm_tracer_ray(tracer, ends[i], ends[count + i], &visibility, &error) == CM_OK);
        sum += visibility;
    }
    printf("%.9f %.17g\n", seconds() - start, sum);
    free(ends);
}

static void answer_routes(cm_router *router)
{
    size_t count;
    cm_surface *ends = read_pairs(sizeof *ends, &count);
    double sum = 0, start = seconds();
    for (size_t i = 0; i < count; i++) {
        const cm_route *route;
        if (cm_router_measure(router, ends[i], ends[count + i], &route, NULL) == CM_OK &&
            route->reason == CM_REASON_VALID)
            sum += route->cost;
    }
    printf("%.9f %.17g\n", seconds() - start, sum);
    free(ends);
}

int main(int argc, char **argv)
{
    cm_map *map;
    cm_tracer *tracer;
    cm_router *router;
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    need(file && cm_map_read(cm_file_source(file), &map, &error) == CM_OK && fclose(file) == 0);
    need(cm_tracer_new(map, &tracer, &error) == CM_OK);
    need(cm_router_new(map, NULL, &router, &error) == CM_OK);
    for (char line[4096]; fgets(line, sizeof line, stdin);) {
        cm_commit *commit;
        need(cm_commit_parse(line, &commit, &error) == CM_OK);
        need(cm_map_apply(map, commit, NULL, &error) == CM_OK);
        cm_commit_free(commit);
        answer_rays(tracer);
        answer_routes(router);
        need(fflush(stdout) == 0);
    }
    cm_router_free(router);
    cm_tracer_free(tracer);
    cm_map_free(map);
    return 0;
}
