/* Looks and fields settle most rays without tracing them. Here every one is traced, and the answers
 * must have the same bits. */
#include "check.h"
#include "crags.h"
#include "scene.h"
#include "sight/subject.h"
#include "town.h"

static cm_error error;

typedef struct trial {
    dice dice;
    cm_map *map;
    cm_tracer *tracer;
} trial;

static trace_result traced(trial *trial, const placed_subject *viewer, cm_point to,
                           const char *target)
{
    trace_result trace;
    ray_query ray = {viewer->eye, to, viewer->subject.unit, target, .passes_units = false};
    CHECK(tracer_trace(trial->tracer, &ray, GIVES_COVER, &trace));
    return trace;
}

static void check_look(trial *trial, const placed_subject *viewer, const placed_subject *target)
{
    const cm_look *look;
    int size = target->walker.size, rays = 32 * size * size, covered = 0;
    double visible = 0;
    CHECK_OK(cm_tracer_look(trial->tracer, &viewer->subject, &target->subject, 0, &look, &error));
    cm_look found = *look;
    for (int i = 0; i < rays; i++) {
        int column = i / 32, x = column % size, z = column / size;
        double east = i & 1 ? 0.75 : 0.25, south = i & 2 ? 0.75 : 0.25, band = i >> 2 & 7;
        cm_point to = {target->subject.at.x + x + east,
                       cm_face_height(target->body.feet[column], east, south) +
                           target->walker.height * ((band + 0.5) / 8),
                       target->subject.at.z + z + south};
        trace_result trace = traced(trial, viewer, to, target->subject.unit);
        visible += ceil(trace.visibility * 0x1p40) / 0x1p40;
        covered += trace.covered;
    }
    CHECK_NEAR(found.visible * 32, visible / rays * 32, 0);
    CHECK_NEAR(found.covered * 32, (double)covered / rays * 32, 0);
}

static void check_field(trial *trial, const placed_subject *viewer, double radius)
{
    const cm_glimpse *glimpses;
    const cm_map *map = trial->map;
    size_t count, next = 0;
    placed_subject seen = {.walker = default_walker(map)};
    pose pose;
    CHECK_OK(cm_tracer_field(trial->tracer, &viewer->subject, radius, &glimpses, &count, &error));
    for (store_cursor cursor = cursor_over(&map->store, map_region(map)); cursor_next(&cursor);)
        for (int32_t layer = 0; layer < (int32_t)cursor.stack.count; layer++) {
            cm_surface at = seen.subject.at = (cm_surface){cursor.x, cursor.z, layer};
            if (pose_resting(map, &seen.walker, at, &pose) != CM_REASON_VALID)
                continue;
            stand_subject(map, &seen);
            double distance = points_apart(map, viewer->feet, seen.feet);
            double visibility =
                distance > radius ? 0 : traced(trial, viewer, seen.eye, NULL).visibility;
            bool listed = next < count && memcmp(&glimpses[next].at, &at, sizeof at) == 0;
            if (listed != (visibility > 0))
                FAIL("%d,%d:%d has visibility %g", at.x, at.z, layer, visibility);
            if (listed) {
                CHECK_NEAR(glimpses[next].visibility, visibility, 0);
                CHECK_NEAR(glimpses[next].distance, distance, 0);
            }
            next += listed;
        }
    CHECK_INT(next, count);
}

/* Often on a quarter, so as to graze, or a hair away from one. */
static double any_place(dice *d, double least, double most)
{
    double place = dice_real(d, least, most);
    if (dice_chance(d, 0.2))
        return place;
    return floor(place * 4) / 4 +
           (dice_chance(d, 0.2) ? ldexp(dice_int(d, -1, 1), -dice_int(d, 10, 45)) : 0);
}

/* False if the dice chose one that cannot be. */
static bool any_subject(trial *trial, double points, placed_subject *placed)
{
    static cm_walker walkers[2];
    dice *d = &trial->dice;
    const cm_header *header = cm_map_header(trial->map);
    cm_subject subject;
    cm_subject_init(&subject, sizeof subject);
    subject.at = (cm_surface){dice_int(d, 0, header->width - 1), dice_int(d, 0, header->height - 1),
                              dice_int(d, -1, 1)};
    const cm_layer *layer = cm_map_layer(trial->map, subject.at);
    const cm_token *token = cm_map_token(trial->map, (size_t)dice_int(d, 0, 9));
    subject.unit = token ? token->label : NULL;
    if (dice_chance(d, 0.3)) {
        cm_walker *walker = &walkers[points > 0];
        cm_walker_init(walker, sizeof *walker);
        walker->size = dice_int(d, 1, 3);
        walker->height = dice_int(d, 1, 4);
        walker->eye = dice_int(d, 0, 8) / 4.0;
        subject.walker = walker;
    }
    subject.is_point = layer && dice_chance(d, points);
    if (subject.is_point)
        subject.point =
            (cm_point){subject.at.x + any_place(d, -1, 2), layer->top[0] + any_place(d, -1, 4),
                       subject.at.z + any_place(d, -1, 2)};
    return place_subject(trial->tracer, &subject, "a subject", placed, NULL) == CM_OK;
}

static void try_map(cm_map *map, uint64_t seed, int viewers, int targets)
{
    trial trial = {{seed}, map, NULL};
    placed_subject viewer, target;
    CHECK_OK(cm_tracer_new(map, &trial.tracer, &error));
    for (int i = 0; i < viewers; i++) {
        if (!any_subject(&trial, 0.3, &viewer))
            continue;
        check_context("seed %d, from %a,%a,%a", (int)seed, viewer.eye.x, viewer.eye.y,
                      viewer.eye.z);
        check_field(&trial, &viewer, i % 4 ? dice_int(&trial.dice, 0, 60) / 2.0 : INFINITY);
        for (int j = 0; j < targets; j++)
            if (any_subject(&trial, 0, &target))
                check_look(&trial, &viewer, &target);
    }
    cm_tracer_free(trial.tracer);
    cm_map_free(map);
}

static void on_random_layers(void)
{
    for (uint64_t seed = 0; seed < ray_effort(300); seed++) {
        dice d = {seed};
        scene_recipe recipe = {.max_layers = 1 + (int)(seed % 4),
                               .holes = (double)(seed % 3) * 0.4,
                               .furnished = seed % 5 < 2};
        cm_map *map = scene_random(&d, recipe);
        if (!recipe.furnished && dice_chance(&d, 0.5))
            crags_crowd(&d, map);
        try_map(map, seed, 16, 8);
    }
}

/* Walls, sills and roofs of round heights, which rays graze all the time; doors, units and smoke.
 */
static void among_level_walls(void)
{
    static const char *const commits[] = {
        "set_layer, region: [%d,%d,%d,1], layer: {type: stone, bottom: 1, top: 2.5}",
        "set_layer, region: [%d,%d,1,%d], layer: {type: stone, bottom: 1, top: 4}",
        "set_layer, region: [%d,%d,%d,1], layer: {type: glass, bottom: 1, top: 2}",
        "set_layer, region: [%d,%d,2,%d], layer: {type: steel, bottom: 2.5, top: 3}",
        "set_layer, region: [%d,%d,%d,3], layer: {type: steel, bottom: 4, top: 4.25}",
        "set_aperture, name: d, region: [%d,%d,%d,1], y: 1, width: 1, height: 2, closed: true",
        "place_unit, unit: u, at: '%d,%d:0', size: 2, height: %d",
        "set_zone, name: s, type: SMOKE, region: [%d,%d,%d,2], bottom: 2, top: 3, opacity: 0.3"};
    for (uint64_t seed = 0; seed < ray_effort(100); seed++) {
        dice d = {seed};
        cm_map *map = scene_empty(16, 14);
        char commit[128];
        scene_apply(
            map, "{kind: set_layer, region: [0,0,16,14], layer: {type: stone, bottom: 0, top: 1}}");
        for (size_t i = 0; i < 3 * COUNT_OF(commits); i++) {
            int x = dice_int(&d, 0, 13), z = dice_int(&d, 0, 11), size = dice_int(&d, 1, 3);
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
            (void)snprintf(commit, sizeof commit, commits[i % COUNT_OF(commits)], x, z, size);
            CHECK(scene_try_afloat(map, &error, "{kind: %s}", commit) != CM_NO_MEMORY);
        }
        if (seed % 2)
            crags_crowd(&d, map);
        try_map(map, seed, 16, 8);
    }
}

static void in_a_town(void)
{
    cm_map *map;
    CHECK_OK(town_build(64, &map, &error));
    try_map(map, 1, (int)ray_effort(200), 40);
    for (uint64_t seed = 2; seed < 2 + ray_effort(6); seed++) {
        CHECK_OK(town_build(32, &map, &error));
        crags_crowd(&(dice){seed}, map);
        try_map(map, seed, 30, 40);
    }
}

/* The tracer has cached each map before it changes. */
static void after_commits(void)
{
    trial trial = {{7}, NULL, NULL};
    dice *d = &trial.dice;
    placed_subject viewer, target;
    CHECK_OK(town_build(32, &trial.map, &error));
    CHECK_OK(cm_tracer_new(trial.map, &trial.tracer, &error));
    for (int i = 0; i < (int)ray_effort(200); i++) {
        int x = dice_int(d, 0, 29), z = dice_int(d, 0, 29);
        check_context("commit %d", i);
        if (i % 20)
            scene_try_afloat(
                trial.map, &error,
                "{kind: set_layer, region: [%d,%d,3,1], layer: {type: stone, bottom: %d, top: %d}}",
                x, z, 15 + i / 10, 16 + i / 10);
        else
            scene_apply(trial.map, "{kind: set_rules, walker: {height: %d, size: %d}}", 1 + x % 4,
                        i == 100 ? 2 : 1);
        if (i % 30 == 29)
            crags_crowd(d, trial.map);
        if (!any_subject(&trial, 0.1, &viewer) || !any_subject(&trial, 0, &target))
            continue;
        check_field(&trial, &viewer, 20);
        check_look(&trial, &viewer, &target);
    }
    cm_tracer_free(trial.tracer);
    cm_map_free(trial.map);
}

static size_t lay_strip(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    size_t count;
    const cm_layer *town = cm_map_column(context, x % 64, z + 4, &count);
    for (size_t i = 0; i < count; i++) {
        layers[i] = town[i];
        for (int corner = 0; corner < 4; corner++) {
            layers[i].bottom[corner] += i ? 60000.0F : 0;
            layers[i].top[corner] += 60000;
        }
    }
    return count;
}

/* Too long to have a grid or be kept whole, and so high that floats are coarse. */
static void on_a_long_high_strip(void)
{
    cm_map *town, *empty;
    trial trial = {{3}, NULL, NULL};
    placed_subject viewer, target;
    CHECK_OK(town_build(64, &town, &error));
    CHECK_OK(cm_map_new(&(cm_header){5000, 4, CM_MAX_VERTICAL_BOUNDS, 0, 0}, &empty, &error));
    CHECK_OK(cm_map_build(empty, lay_strip, town, &trial.map, &error));
    CHECK_OK(cm_tracer_new(trial.map, &trial.tracer, &error));
    for (int i = 0; i < (int)ray_effort(100); i++) {
        if (!any_subject(&trial, 0.3, &viewer) || !any_subject(&trial, 0, &target))
            continue;
        check_look(&trial, &viewer, &target);
        check_field(&trial, &viewer, 80);
        target.subject.at = (cm_surface){MAX(viewer.subject.at.x - 9, 0), 0, 0};
        stand_subject(trial.map, &target);
        check_look(&trial, &viewer, &target);
    }
    cm_tracer_free(trial.tracer);
    cm_map_free(trial.map);
    cm_map_free(empty);
    cm_map_free(town);
}

int main(void)
{
    return RUN_TESTS(TEST(on_random_layers), TEST(among_level_walls), TEST(in_a_town),
                     TEST(after_commits), TEST(on_a_long_high_strip));
}
