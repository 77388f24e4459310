/* Single rays between eyes in the two towns, against Embree's rtcOccluded1, and the first ray after
 * a commit. A race takes the least processor time of several rounds; the first ray, its median. */
#include "../peers/embree_scene.h"
#include "random.h"
#include "town.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    SIDE = 256,
    RAYS = 200000,
    ROUNDS = 7,
    COMMITS = 20000
};

typedef struct sightline {
    cm_point from, to;
} sightline;

static void need(bool done, const char *otherwise)
{
    if (!done) {
        (void)fprintf(stderr, "town_rays: %s\n", otherwise);
        exit(1);
    }
}

static double nanoseconds(clockid_t clock)
{
    struct timespec now;
    need(clock_gettime(clock, &now) == 0, "no clock");
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double visibility(cm_tracer *tracer, cm_point from, cm_point to)
{
    double visible;
    need(cm_tracer_ray(tracer, from, to, &visible, NULL) == CM_OK, "a ray failed");
    return visible;
}

/* Over one of a column's surfaces that has headroom, on any floor. Water is a surface. */
static bool pick_eye(const cm_map *map, dice *d, int32_t x, int32_t z, cm_point *eye)
{
    const cm_layer *layer;
    int32_t found = 0;
    for (int32_t i = 0; (layer = cm_map_layer(map, (cm_surface){x, z, i})); i++) {
        const cm_layer *above = cm_map_layer(map, (cm_surface){x, z, i + 1});
        double feet = ((double)layer->top[0] + layer->top[1] + layer->top[2] + layer->top[3]) / 4;
        if ((!above || above->bottom[0] >= feet + 1.75) && dice_int(d, 0, found++) == 0)
            *eye = (cm_point){x + 0.5, feet + 1.5, z + 0.5};
    }
    return found > 0;
}

static sightline pick_line(const cm_map *map, dice *d, int32_t reach)
{
    for (sightline line;;) {
        int32_t x = dice_int(d, 0, SIDE - 1), z = dice_int(d, 0, SIDE - 1);
        int32_t east = dice_int(d, -reach, reach), south = dice_int(d, -reach, reach);
        if (east * east + south * south <= reach * reach && pick_eye(map, d, x, z, &line.from) &&
            pick_eye(map, d, x + east, z + south, &line.to))
            return line;
    }
}

/* Whether shifting the ray by a millimetre gives us the answer that Embree has. */
static bool grazes(cm_tracer *tracer, sightline line, bool stopped)
{
    for (int i = 0; i < 27; i++) {
        cm_point by = {i % 3 - 1, floor(i / 3.0) - 3 * floor(i / 9.0) - 1, floor(i / 9.0) - 1};
        cm_point from = {line.from.x + by.x / 1000, line.from.y + by.y / 1000,
                         line.from.z + by.z / 1000};
        cm_point to = {line.to.x + by.x / 1000, line.to.y + by.y / 1000, line.to.z + by.z / 1000};
        if ((visibility(tracer, from, to) == 0) == stopped)
            return true;
    }
    return false;
}

/* Embree knows nothing of water, so the tracer here is on a map that has none. */
static int count_disagreements(cm_tracer *tracer, RTCScene scene, const sightline *lines)
{
    int count = 0;
    for (const sightline *line = lines; line < lines + RAYS; line++) {
        bool stopped = embree_stops(scene, line->from, line->to);
        if (stopped != (visibility(tracer, line->from, line->to) == 0)) {
            need(grazes(tracer, *line, stopped), "Embree disagrees on a ray that does not graze");
            count++;
        }
    }
    return count;
}

static void race(const cm_map *map, cm_tracer *dry, RTCScene scene, int32_t reach,
                 const char *among)
{
    static sightline lines[RAYS];
    dice d = {(uint64_t)reach};
    cm_tracer *tracer;
    need(cm_tracer_new(map, &tracer, NULL) == CM_OK, "no tracer");
    for (int i = 0; i < RAYS; i++)
        lines[i] = pick_line(map, &d, reach);
    double ours = INFINITY, peer = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        for (int i = 0; i < RAYS; i++)
            visibility(tracer, lines[i].from, lines[i].to);
        double middle = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        for (int i = 0; i < RAYS; i++)
            embree_stops(scene, lines[i].from, lines[i].to);
        ours = fmin(ours, middle - start);
        peer = fmin(peer, nanoseconds(CLOCK_THREAD_CPUTIME_ID) - middle);
    }
    (void)fprintf(stderr, "town_rays: Embree differs on %d of %d rays within %d%s, all grazing\n",
                  count_disagreements(dry, scene, lines), RAYS, reach, among);
    printf("a ray within %d columns%s : Embree\t%f\t%f\tns\t0.5\n", reach, among, ours / RAYS,
           peer / RAYS);
    cm_tracer_free(tracer);
}

static void apply(cm_map *map, const char *text)
{
    cm_commit *commit = NULL;
    cm_error error;
    need(cm_commit_parse(text, &commit, &error) == CM_OK &&
             cm_map_apply(map, commit, NULL, &error) == CM_OK,
         error.message);
    cm_commit_free(commit);
}

/* The same town with no water, which only ever lies on top. */
static void drain(cm_map *map)
{
    char text[100];
    for (int32_t z = 0; z < SIDE; z++)
        for (int32_t x = 0; x < SIDE; x++) {
            const cm_layer *layer = cm_map_layer(map, (cm_surface){x, z, 1});
            if (!layer || layer->type != CM_MATERIAL_WATER)
                continue;
            (void)snprintf(text, sizeof text, "{kind: remove_layer, region: [%d,%d,1,1]}", x, z);
            apply(map, text);
        }
}

static void race_embree(cm_status (*build)(int32_t, cm_map **, cm_error *), const char *among)
{
    cm_map *map, *dry_map = NULL;
    cm_tracer *dry = NULL;
    cm_error error;
    need(build(SIDE, &map, &error) == CM_OK && build(SIDE, &dry_map, &error) == CM_OK &&
             cm_tracer_new(dry_map, &dry, &error) == CM_OK,
         error.message);
    drain(dry_map);
    RTCScene scene = embree_scene(map, RTC_BUILD_QUALITY_HIGH);
    need(scene, "no scene in Embree");
    race(map, dry, scene, 24, among);
    race(map, dry, scene, 200, among);
    rtcReleaseScene(scene);
    cm_tracer_free(dry);
    cm_map_free(dry_map);
    cm_map_free(map);
}

static int compare_times(const void *a, const void *b)
{
    double p = *(const double *)a, q = *(const double *)b;
    return (p > q) - (p < q);
}

typedef struct changing_town {
    cm_map *map;
    cm_tracer *tracer;
    double times[COMMITS];
} changing_town;

/* The whole map is learnt beforehand. */
static void found_town(changing_town *town, int32_t side)
{
    cm_error error;
    need(town_build(side, &town->map, &error) == CM_OK &&
             cm_tracer_new(town->map, &town->tracer, &error) == CM_OK,
         error.message);
    for (int32_t z = 0; z < side; z += 8)
        visibility(town->tracer, (cm_point){0, 200, z + 0.5}, (cm_point){side, 200, z + 0.5});
}

/* A block comes and goes in the ray's way. */
static void time_ray_after_commit(changing_town *town, int turn)
{
    apply(town->map, turn % 2 ? "{kind: remove_layer, region: [12,1,1,1]}"
                              : "{kind: set_layer, region: [12,1,1,1], "
                                "layer: {type: skystone, bottom: 30, top: 32}}");
    double start = nanoseconds(CLOCK_MONOTONIC);
    double visible = visibility(town->tracer, (cm_point){0.5, 31, 1.5}, (cm_point){24.5, 31, 1.5});
    town->times[turn] = nanoseconds(CLOCK_MONOTONIC) - start;
    need(visible == turn % 2, "a ray missed a commit");
}

/* Gives its median time. */
static double close_town(changing_town *town)
{
    cm_tracer_free(town->tracer);
    cm_map_free(town->map);
    qsort(town->times, COMMITS, sizeof *town->times, compare_times);
    return town->times[COMMITS / 2];
}

int main(void)
{
    race_embree(town_build, "");
    race_embree(town_build_of_panels, " among panels");
    /* They take turns, so that a drift in the machine's speed falls on both. */
    static changing_town large, small;
    found_town(&large, 2048);
    found_town(&small, 64);
    for (int turn = 0; turn < COMMITS; turn++) {
        time_ray_after_commit(&large, turn);
        time_ray_after_commit(&small, turn);
    }
    printf("first ray after a commit, 2048 : 64\t%f\t%f\tns\t1.25\n", close_town(&large),
           close_town(&small));
    return 0;
}
