/* An AI's turn, and proposals among many enemies, in the town and in processor time.
 *
 * Two squads of 12 fight in one quarter of it after another. Before each turn a unit moves, and
 * before every fourth a blast goes off. The turn asks about each place within 12 m. Its peer is
 * the two single looks for each place and enemy, whose answers must be the same. Each has a tracer
 * of its own, which starts empty, and each figure is the best of several games. */
#include "../support/random.h"
#include "../support/text_commits.h"
#include "../support/town.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    SIDE = 256,
    SQUAD = 12,
    FIELD = 48, /* columns along a side of the fight */
    ALLOWANCE = 12,
    FIGHTS = 8,
    GAMES = 3
};

static cm_error error;
static cm_map *map;
static dice d;

static void must(bool done, const char *otherwise)
{
    if (!done) {
        (void)fprintf(stderr, "threats: %s\n", otherwise);
        exit(2);
    }
}

static void need(cm_status status)
{
    must(status == CM_OK, error.message);
}

static double milliseconds_since(clock_t start)
{
    return (double)(clock() - start) * 1000 / CLOCKS_PER_SEC;
}

static cm_surface ground_in(cm_region region)
{
    int32_t x = region.x + dice_int(&d, 0, region.width - 1);
    return (cm_surface){x, region.z + dice_int(&d, 0, region.height - 1), 0};
}

/* On the ground, indoors or out. They are labelled by their team and a number. */
static void place_team(const char *team, int count, cm_region region)
{
    for (int placed = 0; placed < count;) {
        cm_surface at = ground_in(region);
        placed +=
            try_commit(map, "{kind: place_unit, unit: %s%d, team: %s, at: '%d,%d:0', hp: 1e6}",
                       team, placed, team, at.x, at.z);
    }
}

static cm_subject subject_of(const char *label)
{
    cm_subject subject = {.struct_size = sizeof subject};
    need(cm_map_subject(map, label, NULL, &subject, &error));
    return subject;
}

/* ---- An AI's turn ---- */

typedef struct ai_turn {
    const char *unit;
    cm_subject enemies[SQUAD];
    const cm_reach *places;
    size_t count;
} ai_turn;

/* One way to ask, which gives a sum of its answers. */
typedef struct turn_method {
    double (*ask)(cm_tracer *tracer, const ai_turn *turn, bool peek);
    bool peek;
    cm_tracer *tracer;
    double sum, time, best;
} turn_method;

static double ask_singly(cm_tracer *tracer, const ai_turn *turn, bool peek)
{
    cm_subject unit = subject_of(turn->unit);
    unsigned flags = peek ? CM_LOOK_PEEK : 0;
    const cm_look *look;
    double sum = 0;
    for (size_t i = 0; i < turn->count; i++)
        for (const cm_subject *enemy = turn->enemies; enemy < turn->enemies + SQUAD; enemy++) {
            unit.at = turn->places[i].at;
            need(cm_tracer_look(tracer, &unit, enemy, flags, &look, &error));
            sum += look->visible;
            need(cm_tracer_look(tracer, enemy, &unit, flags, &look, &error));
            sum += look->covered;
        }
    return sum;
}

static double ask_at_once(cm_tracer *tracer, const ai_turn *turn, bool peek)
{
    cm_threat_options options = {sizeof options, turn->unit, .peek = peek};
    cm_threats *found;
    double sum = 0;
    need(cm_tracer_threats(tracer, &options, turn->places, turn->count, &found, &error));
    for (size_t i = 0; i < found->count; i++)
        for (size_t enemy = 0; enemy < found->enemies.count; enemy++) {
            sum += found->places[i].threats[enemy].outgoing.visible;
            sum += found->places[i].threats[enemy].incoming.covered;
        }
    cm_threats_free(found);
    return sum;
}

static void change_map(const cm_token *unit, cm_region field, bool blast)
{
    cm_surface to = ground_in((cm_region){unit->at.x - 1, unit->at.z - 1, 3, 3});
    cm_surface hit = ground_in(field);
    (void)try_commit(map, "{kind: move_unit, unit: %s, to: '%d,%d:0', allowance: 9m}", unit->label,
                     abs(to.x), abs(to.z));
    if (blast)
        (void)try_commit(map, "{kind: apply_damage, at: [%d.5,%g,%d.5], radius: 1.5, amount: 80}",
                         hit.x, cm_map_layer(map, hit)->top[0] + 1.5, hit.z);
}

/* Tokens are in order of label, so each team's are together. */
static void take_turn(cm_router *router, size_t mover, turn_method *methods, size_t count)
{
    ai_turn turn = {.unit = cm_map_token(map, mover)->label};
    for (size_t i = 0; i < SQUAD; i++)
        turn.enemies[i] = subject_of(cm_map_token(map, mover < SQUAD ? SQUAD + i : i)->label);
    cm_route_options options = {sizeof options, .unit = turn.unit};
    need(cm_router_set_options(router, &options, &error));
    if (cm_router_range(router, subject_of(turn.unit).at, ALLOWANCE, &turn.places, &turn.count,
                        &error) != CM_OK)
        return; /* it has fallen where it cannot walk */
    for (size_t i = 0; i < count; i++) {
        turn_method *method = &methods[(mover + i) % count]; /* each goes first as often */
        clock_t start = clock();
        method->sum += method->ask(method->tracer, &turn, method->peek);
        method->time += milliseconds_since(start);
    }
}

static void fight(const cm_map *town, turn_method *methods, size_t count)
{
    cm_surface corner = ground_in((cm_region){0, 0, SIDE - FIELD, SIDE - FIELD});
    cm_region field = {corner.x, corner.z, FIELD, FIELD};
    cm_router *router;
    need(cm_map_clone(town, &map, &error));
    place_team("blue", SQUAD, field);
    place_team("red", SQUAD, field);
    need(cm_router_new(map, NULL, &router, &error));
    for (size_t i = 0; i < count; i++)
        need(cm_tracer_new(map, &methods[i].tracer, &error));
    for (size_t mover = 0; mover < 2 * (size_t)SQUAD; mover++) {
        change_map(cm_map_token(map, (mover + SQUAD) % (2 * (size_t)SQUAD)), field, mover % 4 == 3);
        take_turn(router, mover, methods, count);
    }
    for (size_t i = 0; i < count; i++)
        cm_tracer_free(methods[i].tracer);
    cm_router_free(router);
    cm_map_free(map);
}

static void time_turns(const cm_map *town)
{
    turn_method methods[] = {{.ask = ask_at_once},
                             {.ask = ask_singly},
                             {.ask = ask_at_once, .peek = true},
                             {.ask = ask_singly, .peek = true}};
    size_t count = sizeof methods / sizeof *methods;
    for (int game = 0; game < GAMES; game++) {
        d = (dice){1};
        for (int i = 0; i < FIGHTS; i++)
            fight(town, methods, count);
        for (turn_method *method = methods; method < methods + count; method++) {
            double each = method->time / (FIGHTS * 2 * SQUAD);
            method->best = game ? fmin(method->best, each) : each;
            method->time = 0;
        }
    }
    must(methods[0].sum == methods[1].sum && methods[2].sum == methods[3].sum,
         "threats differ from their single looks");
    printf("an AI's turn, its single looks\t%f\t%f\tms\t0.5\n", methods[0].best, methods[1].best);
    printf("the same, both peeking\t%f\t%f\tms\t0.5\n", methods[2].best, methods[3].best);
    printf("an AI's turn, peeking : not\t%f\t%f\tms\t2\n", methods[2].best, methods[0].best);
}

/* ---- Alternatives ---- */

/* Moves of 32 columns along the roads, with the enemies all over the town. */
static double time_alternatives(const cm_map *town, int enemies)
{
    static const char *const goals[] = {"96,128:0", "128,96:0"};
    double best = INFINITY;
    d = (dice){2};
    need(cm_map_clone(town, &map, &error));
    place_team("blue", 1, (cm_region){SIDE / 2, SIDE / 2, 1, 1});
    place_team("red", enemies, (cm_region){0, 0, SIDE, SIDE});
    cm_move move = {sizeof move, "blue0", .allowance = "unlimited", .alternatives = true};
    for (int game = 0; game < GAMES; game++) {
        clock_t start = clock();
        for (size_t i = 0; i < sizeof goals / sizeof *goals; i++) {
            cm_verdict *verdict;
            move.to = goals[i];
            need(cm_map_propose(map, &move, &verdict, &error));
            must(verdict->proposals.count == 3, verdict->message);
            cm_verdict_free(verdict);
        }
        best = fmin(best, milliseconds_since(start));
    }
    cm_map_free(map);
    return best;
}

int main(void)
{
    cm_map *town;
    need(town_build(SIDE, &town, &error));
    time_turns(town);
    double few = time_alternatives(town, 100), many = time_alternatives(town, 1000);
    printf("alternatives among 1,000 enemies : 100\t%f\t%f\tms\t10\n", many, few);
    cm_map_free(town);
    return 0;
}
