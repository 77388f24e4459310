/* What media and the size of the map add to the cost of sight, in processor time. Each row asks the
 * same questions on two maps, which take turns, and gives the best of several rounds. Units move
 * between questions, and those commits are not timed. */
#include "../support/random.h"
#include "../support/text_commits.h"
#include "../support/town.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    SIDE = 256,
    UNITS = 24,
    TURNS = 25,  /* in a round; each starts with a move */
    RAYS = 2000, /* in a turn */
    ROUNDS = 7,
    CLOUDS = 24,
    CLOUD_RADIUS = 4,
    LAKE_LEVEL = 8 /* metres */
};

typedef struct sightline {
    cm_point from, to;
} sightline;

typedef struct game {
    cm_map *map;
    cm_tracer *tracer;
    int moves;
} game;

static cm_error error;
static dice d = {1};
static sightline lines[TURNS][RAYS];
static cm_point clouds[CLOUDS];

static void need(bool done, const char *otherwise)
{
    if (!done) {
        (void)fprintf(stderr, "sight_scale: %s\n", otherwise);
        exit(1);
    }
}

static double nanoseconds(void)
{
    struct timespec now;
    need(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) == 0, "no clock");
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* ---- Maps ---- */

/* A quay in the north, and a rolling bed from 1 to 3 m high, under `*level` metres of water if that
 * is not 0. */
static size_t lay_lake(void *level, int32_t x, int32_t z, cm_layer *layers)
{
    layers[0] = (cm_layer){.top = {9, 9, 9, 9}, .type = CM_MATERIAL_SAND, .integrity = 1};
    if (z < 2)
        return 1;
    layers[1] = (cm_layer){.type = CM_MATERIAL_WATER};
    for (int corner = 0; corner < 4; corner++) {
        double east = x + (corner == CM_NE || corner == CM_SE), south = z + (corner >= CM_SE);
        layers[0].top[corner] = (float)(2 + sin(east / 9) * sin(south / 7));
        layers[1].bottom[corner] = layers[0].top[corner];
        layers[1].top[corner] = *(float *)level;
    }
    return *(float *)level > 0 ? 2 : 1;
}

static size_t lay_plain(void *unused, int32_t x, int32_t z, cm_layer *layers)
{
    (void)unused, (void)x, (void)z;
    layers[0] = (cm_layer){.top = {1, 1, 1, 1}, .type = CM_MATERIAL_GRASS, .integrity = 1};
    return 1;
}

static size_t lay_drained(void *wet, int32_t x, int32_t z, cm_layer *layers)
{
    size_t count, kept = 0;
    const cm_layer *column = cm_map_column(wet, x, z, &count);
    for (size_t i = 0; i < count; i++)
        if (column[i].type != CM_MATERIAL_WATER)
            layers[kept++] = column[i];
    return kept;
}

/* The units stand along the north edge, where the town has a road. */
static game start(cm_map *map)
{
    game game = {.map = map};
    for (int i = 0; i < UNITS; i++)
        must_commit(game.map, "{kind: place_unit, unit: u%d, at: '%d,0'}", i, 10 * i);
    need(cm_tracer_new(map, &game.tracer, &error) == CM_OK, error.message);
    return game;
}

static game built(int32_t side, size_t (*lay)(void *, int32_t, int32_t, cm_layer *), void *context)
{
    cm_map *empty = NULL, *map = NULL;
    cm_header header = {.width = side, .height = side, .vertical_bounds = 256};
    need(cm_map_new(&header, &empty, &error) == CM_OK &&
             cm_map_build(empty, lay, context, &map, &error) == CM_OK,
         error.message);
    cm_map_free(empty);
    return start(map);
}

static game town(int32_t side)
{
    cm_map *map;
    need(town_build(side, &map, &error) == CM_OK, error.message);
    return start(map);
}

static game plain(int32_t side)
{
    return built(side, lay_plain, NULL);
}

/* So thin that a ray across the map keeps some sight. */
static game hazed(game game)
{
    must_commit(game.map, "{kind: set_zone, name: haze, opacity: 0.0007, polygon: "
                          "[[0,0],[4096,0],[4096,4096],[0,4096]]}");
    return game;
}

static void finish(game game)
{
    cm_tracer_free(game.tracer);
    cm_map_free(game.map);
}

static void move_a_unit(game *game)
{
    int unit = game->moves % UNITS, row = 1 - game->moves++ / UNITS % 2;
    must_commit(game->map, "{kind: move_unit, unit: u%d, to: '%d,%d', allowance: 99m}", unit,
                10 * unit, row);
}

/* ---- Rays ---- */

/* 1.5 m above the lowest layer of a column, if nothing is built on that. */
static bool eye_at(const cm_map *map, double x, double z, cm_point *eye)
{
    cm_surface at = {(int32_t)floor(x), (int32_t)floor(z), 0};
    const cm_layer *layer = cm_map_layer(map, at);
    const cm_layer *above = cm_map_layer(map, (cm_surface){at.x, at.z, 1});
    if (!layer)
        return false;
    *eye = (cm_point){at.x + 0.5, cm_face_height(layer->top, 0.5, 0.5) + 1.5, at.z + 0.5};
    return !above || above->type == CM_MATERIAL_WATER || above->bottom[0] > eye->y;
}

static cm_point eye_near(const cm_map *map, cm_point centre, double reach)
{
    for (cm_point eye;;) {
        double east = dice_real(&d, -reach, reach), south = dice_real(&d, -reach, reach);
        if (hypot(east, south) <= reach && eye_at(map, centre.x + east, centre.z + south, &eye))
            return eye;
    }
}

static cm_point anywhere(const cm_map *map)
{
    double side = cm_map_header(map)->width;
    return eye_near(map, (cm_point){side / 2, 0, side / 2}, side);
}

static cm_point in_a_cloud(const cm_map *map)
{
    return eye_near(map, clouds[dice_int(&d, 0, CLOUDS - 1)], CLOUD_RADIUS - 1);
}

static cm_point under_water(const cm_map *map)
{
    for (;;) {
        cm_point eye = anywhere(map);
        const cm_layer *above = cm_map_layer(map, (cm_surface){(int32_t)eye.x, (int32_t)eye.z, 1});
        if (above && above->type == CM_MATERIAL_WATER &&
            cm_face_height(above->top, 0.5, 0.5) > eye.y)
            return eye;
    }
}

static cm_point above_the_lake(const cm_map *map)
{
    cm_point eye = anywhere(map);
    return (cm_point){eye.x, LAKE_LEVEL + 1.5, eye.z};
}

static void aim(const cm_map *map, cm_point (*viewer)(const cm_map *), double reach)
{
    for (int turn = 0; turn < TURNS; turn++)
        for (sightline *line = lines[turn]; line < lines[turn] + RAYS; line++) {
            line->from = viewer(map);
            line->to = eye_near(map, line->from, reach);
        }
}

/* Each way of asking gives the nanoseconds for one question. */
static double cast_rays(game *game)
{
    double spent = 0, visibility;
    for (int turn = 0; turn < TURNS; turn++) {
        move_a_unit(game);
        double start = nanoseconds();
        for (const sightline *line = lines[turn]; line < lines[turn] + RAYS; line++)
            need(cm_tracer_ray(game->tracer, line->from, line->to, &visibility, &error) == CM_OK,
                 error.message);
        spent += nanoseconds() - start;
    }
    return spent / (TURNS * RAYS);
}

/* Of unlimited radius, from four crossroads. */
static double view_fields(game *game)
{
    int32_t side = cm_map_header(game->map)->width;
    double spent = 0;
    for (int32_t i = 1; i <= 4; i++) {
        cm_subject viewer = {sizeof viewer,
                             .at = {side * i / 8 + 1, side * (3 * i % 7) / 8 + 1, 0}};
        const cm_glimpse *glimpses;
        size_t count;
        move_a_unit(game);
        double start = nanoseconds();
        need(cm_tracer_field(game->tracer, &viewer, INFINITY, &glimpses, &count, &error) == CM_OK,
             error.message);
        spent += nanoseconds() - start;
    }
    return spent / 4;
}

/* ---- Rows ---- */

static void race(double (*ask)(game *), game *ours, game *peer, double best[2])
{
    best[0] = best[1] = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        best[0] = fmin(best[0], ask(ours));
        best[1] = fmin(best[1], ask(peer));
    }
}

static void race_rays(const char *work, game *ours, game *peer, cm_point (*viewer)(const cm_map *),
                      double target)
{
    bool smaller = cm_map_header(peer->map)->width < cm_map_header(ours->map)->width;
    for (int reach = 24; reach <= 200; reach += 176) {
        double best[2];
        aim(smaller ? peer->map : ours->map, viewer, reach);
        race(cast_rays, ours, peer, best);
        printf("ray within %d, %s\t%f\t%f\tns\t%g\n", reach, work, best[0], best[1], target);
    }
}

/* Octagons of smoke, 4 m high. */
static game smoked(game game)
{
    for (int i = 0; i < CLOUDS; i++) {
        cm_point at = clouds[i] = anywhere(game.map);
        double r = CLOUD_RADIUS, s = r * 0.7, x = at.x, z = at.z;
        must_commit(
            game.map,
            "{kind: set_zone, name: s%d, type: SMOKE, top: %g, polygon: [[%g,%g],[%g,%g],[%g,%g],"
            "[%g,%g],[%g,%g],[%g,%g],[%g,%g],[%g,%g]]}",
            i, at.y + 2.5, x + r, z, x + s, z + s, x, z + r, x - s, z + s, x - r, z, x - s, z - s,
            x, z - r, x + s, z - s);
    }
    return game;
}

static void race_media(const char *haze_work, const char *smoke_work, game (*make)(int32_t))
{
    game air = make(SIDE), haze = hazed(make(SIDE)), smoke = smoked(make(SIDE));
    race_rays(haze_work, &haze, &air, anywhere, 3);
    race_rays(smoke_work, &smoke, &air, in_a_cloud, 3);
    finish(air), finish(haze), finish(smoke);
}

static void race_water(void)
{
    game lake = built(SIDE, lay_lake, &(float){LAKE_LEVEL}),
         drained = built(SIDE, lay_lake, &(float){0});
    race_rays("in a lake : drained", &lake, &drained, under_water, 3);
    race_rays("into a lake : drained", &lake, &drained, above_the_lake, 3);
    finish(lake), finish(drained);
    game river = town(SIDE), dry = built(SIDE, lay_drained, river.map);
    race_rays("town, river : drained", &river, &dry, under_water, 3);
    finish(river), finish(dry);
}

static void race_fields(const char *name, game (*make)(int32_t))
{
    game air = make(SIDE), haze = hazed(make(SIDE)), wide = hazed(make(4 * SIDE));
    double best[2];
    race(view_fields, &haze, &air, best);
    printf("whole field, %s, haze : air\t%f\t%f\tus\t3\n", name, best[0] / 1e3, best[1] / 1e3);
    race(view_fields, &wide, &haze, best);
    printf("that in haze, 1024 : 16 of 256\t%f\t%f\tms\t1.5\n", best[0] / 1e6, 16 * best[1] / 1e6);
    finish(air), finish(haze), finish(wide);
}

/* The rays are all over the smaller town, which is a corner of the larger. Both are new, since a
 * tracer gets faster with use. */
static void race_sizes(const char *work, int32_t side)
{
    game usual = town(2048), large = town(side);
    race_rays(work, &large, &usual, anywhere, 1.25);
    finish(large), finish(usual);
}

int main(void)
{
    race_media("town, haze : air", "town, smoke : air", town);
    race_media("plain, haze : air", "plain, smoke : air", plain);
    race_water();
    race_fields("town", town);
    race_fields("plain", plain);
    race_sizes("town of 2300 : 2048", 2300);
    race_sizes("town of 4096 : 2048", 4096);
    return 0;
}
