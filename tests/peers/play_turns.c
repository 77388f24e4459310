/* Usage: play_turns WORK [still]
 * Prints the processor time of some turns in milliseconds, and then a sum of their answers. There
 * are 24 units. One moves before each turn and a blast goes off every fourth, unless the map is
 * still. The commits are timed too, and so is all that the library prepares. */
#include "../support/random.h"
#include "../support/text_commits.h"
#include "../support/town.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    SIDE = 256,
    UNITS = 24,
    REACH = 24 /* columns, of sight */
};

static cm_error error;
static cm_map *map;
static cm_router *router;
static cm_tracer *tracer;
static dice d = {1};

static void need(cm_status status)
{
    if (status != CM_OK) {
        (void)fprintf(stderr, "play_turns: %s\n", error.message);
        exit(1);
    }
}

/* The top of a column within `reach` of another, on the map. */
static cm_surface surface_near(int32_t x, int32_t z, int32_t reach)
{
    for (;;) {
        cm_surface at = {x + dice_int(&d, -reach, reach), 0, -1};
        at.z = z + dice_int(&d, -reach, reach);
        if (cm_map_layer(map, at))
            return at;
    }
}

static cm_point point_above(cm_surface at)
{
    return (cm_point){at.x + 0.5, cm_face_height(cm_map_layer(map, at)->top, 0.5, 0.5) + 1.5,
                      at.z + 0.5};
}

static cm_subject subject_on(cm_surface at)
{
    return (cm_subject){.struct_size = sizeof(cm_subject), .at = at};
}

/* ---- The questions of one turn ---- */

/* Between two places on the ground. One that is built on has no route. */
static double route(cm_surface from)
{
    const cm_route *found;
    cm_surface to = surface_near(0, 0, SIDE);
    from.layer = to.layer = 0;
    cm_status status = cm_router_find(router, from, to, &found, &error);
    return status == CM_OK ? found->cost : 0;
}

static double rays(cm_surface from)
{
    double sum = 0, visibility;
    for (int i = 0; i < 1000; i++) {
        need(cm_tracer_ray(tracer, point_above(from),
                           point_above(surface_near(from.x, from.z, REACH)), &visibility, &error));
        sum += visibility;
    }
    return sum;
}

static double looks(cm_surface from)
{
    double sum = 0;
    const cm_look *look;
    for (int i = 0; i < 100; i++) {
        cm_subject viewer = subject_on(from),
                   target = subject_on(surface_near(from.x, from.z, REACH));
        need(cm_tracer_look(tracer, &viewer, &target, 0, &look, &error));
        sum += look->visible + look->covered;
    }
    return sum;
}

static double field(cm_surface from)
{
    cm_subject viewer = subject_on(from);
    const cm_glimpse *seen;
    size_t count;
    need(cm_tracer_field(tracer, &viewer, REACH, &seen, &count, &error));
    return (double)count;
}

/* To the first unit within 12 m of a place, from the next twelve. */
static double threats(cm_surface from)
{
    const char *labels[13];
    const cm_reach *places;
    cm_threats *found;
    size_t count;
    double sum = 0;
    for (size_t i = 0; i < 13; i++)
        labels[i] = cm_map_token(map, i)->label;
    cm_threat_options options = {sizeof options, labels[0], .enemies = {labels + 1, 12}};
    if (cm_router_range(router, from, 12, &places, &count, &error) != CM_OK)
        return 0;
    need(cm_tracer_threats(tracer, &options, places, count, &found, &error));
    for (size_t i = 0; i < count; i++)
        sum += (double)(found->places[i].sees + found->places[i].seen_by + found->places[i].cover);
    cm_threats_free(found);
    return sum;
}

/* ---- The maps ---- */

static void build_town(void)
{
    need(town_build(SIDE, &map, &error));
}

static void build_foggy_town(void)
{
    build_town();
    (void)try_commit(
        map, "{kind: set_zone, name: fog, opacity: 0.01, polygon: [[0,0],[%d,0],[%d,%d],[0,%d]]}",
        SIDE, SIDE, SIDE, SIDE);
}

/* A level floor with walls scattered on it. */
static void build_grid(void)
{
    need(cm_map_new(&(cm_header){.width = SIDE, .height = SIDE, .vertical_bounds = 16}, &map,
                    &error));
    (void)try_commit(map,
                     "{kind: set_layer, region: [0,0,%d,%d], "
                     "layer: {type: bedrock, bottom: 0, top: 1}}",
                     SIDE, SIDE);
    for (int i = 0; i < 600; i++) {
        cm_surface at = surface_near(0, 0, SIDE);
        (void)try_commit(map,
                         "{kind: set_layer, region: [%d,%d,%d,%d], "
                         "layer: {type: brick, bottom: 1, top: 4}}",
                         at.x, at.z, i % 2 ? 1 : 12, i % 2 ? 12 : 1);
    }
}

/* Each unit is of one of two teams from its first turn, and the answer is what they know. */
static double knowledge(cm_surface from)
{
    (void)from;
    for (size_t i = 0; !cm_map_team(map, 1) && i < UNITS; i++)
        must_commit(
            map,
            "{kind: place_unit, unit: u%zu, at: u%zu, relocate: true, team: t%zu, sight_range: 30}",
            i, i, i % 2);
    if (!cm_map_team(map, 1))
        must_commit(map, "{kind: set_rules, detection: sight}");
    return (double)(cm_map_hash(map) >> 40);
}

static const struct work {
    const char *name;
    void (*build)(void);
    double (*ask)(cm_surface from);
    int turns;
} works[] = {
    {"routes", build_town, route, 2000},       {"grid", build_grid, route, 2000},
    {"rays", build_town, rays, 1000},          {"looks", build_town, looks, 1000},
    {"threats", build_town, threats, 100},     {"fields", build_town, field, 2000},
    {"fog_rays", build_foggy_town, rays, 100}, {"fog_fields", build_foggy_town, field, 500},
    {"knowledge", build_town, knowledge, 2000}};

static double take_turn(const struct work *work, int turn, bool still)
{
    const cm_token *unit = cm_map_token(map, (size_t)(turn % UNITS));
    int32_t x = unit->at.x, z = unit->at.z;
    if (!still) {
        cm_surface to = surface_near(x, z, 1);
        cm_point blast = point_above(surface_near(0, 0, SIDE));
        (void)try_commit(map, "{kind: move_unit, unit: %s, to: '%d,%d', allowance: 9m}",
                         unit->label, to.x, to.z);
        if (turn % 4 == 3)
            (void)try_commit(map, "{kind: apply_damage, at: [%g,%g,%g], radius: 1.5, amount: 80}",
                             blast.x, blast.y, blast.z);
    }
    return work->ask(surface_near(x, z, 2));
}

int main(int count, char **arguments)
{
    const struct work *work = works, *end = works + sizeof works / sizeof *works;
    while (work < end && (count < 2 || strcmp(arguments[1], work->name) != 0))
        work++;
    if (work == end)
        return 2;
    work->build();
    for (int placed = 0; placed < UNITS;) {
        cm_surface at = surface_near(0, 0, SIDE);
        placed += try_commit(map, "{kind: place_unit, unit: u%d, at: '%d,%d', hp: 1e6}", placed,
                             at.x, at.z);
    }
    need(cm_router_new(map, NULL, &router, &error));
    need(cm_tracer_new(map, &tracer, &error));
    clock_t start = clock();
    double sum = 0;
    for (int turn = 0; turn < work->turns; turn++)
        sum += take_turn(work, turn, count > 2);
    printf("%f %a\n", (double)(clock() - start) * 1000 / CLOCKS_PER_SEC, sum);
    cm_tracer_free(tracer);
    cm_router_free(router);
    cm_map_free(map);
    return 0;
}
