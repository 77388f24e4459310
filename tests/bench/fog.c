/* Fog of war in the town, in processor time. Two teams with a sight range of 30 m patrol it a step
 * at a time, mostly straight on, so they keep coming to new ground. A blast goes off every 24th
 * step, and is not timed. Each figure is the best of several games. */
#include "../support/random.h"
#include "../support/text_commits.h"
#include "../support/town.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    UNITS = 24,
    MOST_UNITS = 10 * UNITS,
    RANGE = 30,
    STEPS = 1200,
    GAMES = 5,
    MOST_COLUMNS = 256
};

static cm_error error;

static void need(cm_status status)
{
    if (status != CM_OK) {
        (void)fprintf(stderr, "fog: %s\n", error.message);
        exit(2);
    }
}

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void row(const char *work, double ours, double peer, const char *unit, const char *target)
{
    printf("%s\t%f\t%f\t%s\t%s\n", work, ours, peer, unit, target);
}

static cm_buffer bytes_of(const cm_map *map)
{
    cm_buffer bytes = {0};
    need(cm_map_write(map, NULL, cm_buffer_sink(&bytes), &error));
    return bytes;
}

/* A copy that shares nothing. */
static cm_map *reloaded(const cm_map *map)
{
    cm_buffer bytes = bytes_of(map);
    cm_map *loaded;
    need(cm_map_load(bytes.bytes, bytes.size, &loaded, &error));
    cm_buffer_free(&bytes);
    return loaded;
}

typedef struct patrol {
    const cm_map *town;
    cm_region field; /* that the units keep to */
    int units;
    bool dark; /* and each third unit has a torch */
} patrol;

static cm_map *deploy(const patrol *plan, dice *d)
{
    cm_map *map;
    cm_region field = plan->field;
    need(cm_map_clone(plan->town, &map, &error));
    for (int placed = 0; placed < plan->units;) {
        int32_t x = field.x + dice_int(d, 0, field.width - 1);
        placed += try_commit(
            map,
            "{kind: place_unit, unit: u%03d, team: %s, at: '%d,%d:0', hp: 1e6, sight_range: %d}",
            placed, placed % 2 ? "red" : "blue", x, field.z + dice_int(d, 0, field.height - 1),
            RANGE);
    }
    for (int i = 0; plan->dark && i < plan->units; i += 3)
        must_commit(map, "{kind: set_light, name: t%d, unit: u%03d, radius: 6}", i, i);
    must_commit(map, "{kind: set_rules, light: %s}", plan->dark ? "dark" : "day");
    return map;
}

/* False if the way is barred. Only the commit is timed, and not the making of it. */
static bool step(cm_map *map, const cm_token *unit, int way, cm_region field, double *time)
{
    static const int east[] = {0, 1, 1, 1, 0, -1, -1, -1};
    int32_t x = unit->at.x + east[way], z = unit->at.z + east[(way + 6) % 8];
    char text[200];
    cm_commit *commit;
    if (x < field.x || z < field.z || x >= field.x + field.width || z >= field.z + field.height)
        return false;
    (void)snprintf(text, sizeof text, "{kind: move_unit, unit: %s, to: '%d,%d@%g', allowance: 9m}",
                   unit->label, x, z, unit->at.y);
    need(cm_commit_parse(text, &commit, &error));
    double start = microseconds();
    bool moved = cm_map_apply(map, commit, NULL, &error) == CM_OK;
    *time += moved ? microseconds() - start : 0;
    cm_commit_free(commit);
    return moved;
}

static void time_field(const cm_map *map, cm_tracer *tracer, const char *label, double *time)
{
    cm_subject viewer = {.struct_size = sizeof viewer};
    const cm_glimpse *seen;
    size_t count;
    need(cm_map_subject(map, label, NULL, &viewer, &error));
    double start = microseconds();
    need(cm_tracer_field(tracer, &viewer, RANGE, &seen, &count, &error));
    *time += microseconds() - start;
}

typedef struct step_costs {
    double move, field; /* microseconds for each step, and for a field of view after it */
} step_costs;

static cm_map *play(const patrol *plan, step_costs *costs)
{
    dice d = {7};
    int ways[MOST_UNITS] = {0};
    cm_map *map = deploy(plan, &d);
    cm_tracer *tracer;
    must_commit(map, "{kind: set_rules, detection: sight}");
    need(cm_tracer_new(map, &tracer, &error));
    *costs = (step_costs){0};
    for (int turn = 0, steps = 0; steps < STEPS; turn++) {
        size_t mover = (size_t)(turn % plan->units);
        if (turn < plan->units ||
            !step(map, cm_map_token(map, mover), ways[mover], plan->field, &costs->move)) {
            ways[mover] = dice_int(&d, 0, 7);
            continue;
        }
        const cm_token *unit = cm_map_token(map, mover);
        time_field(map, tracer, unit->label, &costs->field);
        if (++steps % UNITS == 0)
            (void)try_commit(map,
                             "{kind: apply_damage, at: [%d.5,%g,%d.5], radius: 1.5, amount: 80}",
                             unit->at.x + 3, unit->at.y + 1.5, unit->at.z);
    }
    cm_tracer_free(tracer);
    return map;
}

static step_costs best_of_games(patrol plan)
{
    step_costs best = {INFINITY, INFINITY}, costs;
    for (int game = 0; game < GAMES; game++) {
        cm_map_free(play(&plan, &costs));
        best = (step_costs){fmin(best.move, costs.move / STEPS),
                            fmin(best.field, costs.field / STEPS)};
    }
    return best;
}

/* ---- Commits that nobody sees ---- */

/* Microseconds to change the ground of each column of a region in turn, `rounds` times. */
static double time_commits(const cm_map *original, cm_region region, int rounds)
{
    double best = INFINITY;
    int count = region.width * region.height;
    cm_commit *commits[2][MOST_COLUMNS];
    char text[200];
    for (int i = 0; i < 2 * count; i++) {
        (void)snprintf(text, sizeof text,
                       "{kind: retype_layer, region: [%d,%d,1,1], surface: 0, type: %s}",
                       region.x + i / 2 % region.width, region.z + i / 2 / region.width,
                       i % 2 ? "gravel" : "sand");
        need(cm_commit_parse(text, &commits[i % 2][i / 2], &error));
    }
    for (int game = 0; game < GAMES; game++) {
        cm_map *map = reloaded(original);
        need(cm_map_apply(map, commits[1][0], NULL, &error));
        double start = microseconds();
        for (int i = 0; i < count * rounds; i++)
            need(cm_map_apply(map, commits[i / count % 2][i % count], NULL, &error));
        best = fmin(best, (microseconds() - start) / (count * rounds));
        cm_map_free(map);
    }
    for (int i = 0; i < 2 * count; i++)
        cm_commit_free(commits[i % 2][i / 2]);
    return best;
}

static void unseen_commit(const char *work, const cm_map *foggy, cm_region region, int rounds)
{
    cm_map *clear = reloaded(foggy);
    must_commit(clear, "{kind: set_rules, detection: manual}");
    row(work, time_commits(foggy, region, rounds), time_commits(clear, region, rounds), "us", "2");
    cm_map_free(clear);
}

static void unseen_commits(const patrol *plan)
{
    dice d = {7};
    cm_map *map = deploy(plan, &d);
    cm_region field = plan->field, far = {216, 216, 16, 16};
    int32_t x = field.x + field.width + 2, z = field.z + field.height / 2;
    double y = cm_map_layer(map, (cm_surface){x + 3, z + 3, 0})->top[0];
    must_commit(map,
                "{kind: set_layer, region: [%d,%d,7,7], layer: {type: stone, bottom: 0, top: %g}, "
                "replace: true}",
                x, z, y + 4);
    must_commit(map, "{kind: crater, region: [%d,%d,5,5], bottom: %g}", x + 1, z + 1, y);
    must_commit(map,
                "{kind: set_layer, region: [%d,%d,7,7], layer: {type: steel, bottom: %g, top: %g}, "
                "replace: true}",
                x, z, y + 4, y + 4.25);
    must_commit(map, "{kind: set_rules, detection: sight}");
    unseen_commit("a commit out of range : without fog", map, far, 8);
    unseen_commit("one indoors, in range : without fog", map, (cm_region){x + 2, z + 2, 3, 3}, 100);
    must_commit(map, "{kind: place_unit, unit: scout, team: red, at: '224,225:0', sight_range: %d}",
                RANGE);
    must_commit(map, "{kind: remove_token, token: scout}");
    unseen_commit("one that is remembered : without fog", map, far, 1);
    cm_map_free(map);
}

/* ---- Memory ---- */

static double kibibytes_of(const cm_map *map)
{
    cm_buffer bytes = bytes_of(map);
    double size = (double)bytes.size / 1024;
    cm_buffer_free(&bytes);
    return size;
}

/* KiB that both teams' knowledge adds to the file after a game, and that their two maps do. */
static double knowledge_after(const patrol *plan, double *as_maps)
{
    step_costs costs;
    cm_map *map = play(plan, &costs), *known;
    *as_maps = 0;
    for (size_t i = 0; cm_map_team(map, i); i++) {
        need(cm_map_known_to(map, cm_map_team(map, i), &known, &error));
        *as_maps += kibibytes_of(known);
        cm_map_free(known);
    }
    double with = kibibytes_of(map);
    must_commit(map, "{kind: set_rules, detection: manual}");
    with -= kibibytes_of(map);
    cm_map_free(map);
    return with;
}

static cm_map *town_of(int32_t side)
{
    cm_map *town;
    need(town_build(side, &town, &error));
    return town;
}

int main(void)
{
    const cm_region middle = {96, 96, 48, 48}, corner = {1, 1, 30, 30};
    cm_map *town = town_of(256), *small = town_of(64), *large = town_of(2048), *panels;
    need(town_build_of_panels(256, &panels, &error));
    step_costs usual = best_of_games((patrol){town, middle, UNITS, false}),
               thin = best_of_games((patrol){panels, middle, UNITS, false}),
               night = best_of_games((patrol){town, middle, UNITS, true});
    row("a step : a field of view", usual.move, usual.field, "us", "3");
    row("the same among panels", thin.move, thin.field, "us", "3");
    row("the same in the dark, with torches", night.move, night.field, "us", "3");
    row("a step, 2048x2048 : 64x64", best_of_games((patrol){large, corner, UNITS, false}).move,
        best_of_games((patrol){small, corner, UNITS, false}).move, "us", "1.25");
    row("a step, 240 units : 24", best_of_games((patrol){town, middle, MOST_UNITS, false}).move,
        usual.move, "us", "10");
    unseen_commits(&(patrol){town, middle, UNITS, false});
    double as_maps, unused,
        kept = knowledge_after(&(patrol){small, corner, UNITS, false}, &as_maps);
    row("knowledge : the teams' maps", kept, as_maps, "KiB", "1");
    row("knowledge, 2048x2048 : 64x64",
        knowledge_after(&(patrol){large, corner, UNITS, false}, &unused), kept, "KiB", "1.25");
    cm_map_free(town);
    cm_map_free(small);
    cm_map_free(large);
    cm_map_free(panels);
    return ferror(stdout);
}
