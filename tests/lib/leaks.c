/* Random commits and questions of the team red, on maps that have units hidden from it. */
#include "check.h"
#include "countryside.h"
#include "map/token.h"
#include "random_commit.h"
#include "scene.h"

#include <stdio.h>

#define GHOST "ghost" /* starts the label of each hidden unit, and nothing else */

static cm_error error;

static void place_somewhere(dice *d, cm_map *map, const char *label, int n, const char *keys)
{
    int32_t x = dice_int(d, 0, map->header.width - 1), z = dice_int(d, 0, map->header.height - 1);
    CHECK(scene_try(map, &error,
                    "{kind: place_unit, unit: %s%d, at: '%d,%d', hp: 500, size: %d, %s}", label, n,
                    x, z, 1 + n % 3 / 2, keys) <= CM_REFUSED);
}

/* Some are there now, and some are to come. */
static void add_ghosts(dice *d, cm_map *map)
{
    for (int n = 0; n < 9; n++)
        place_somewhere(d, map, GHOST, n,
                        "team: blue, detection: HIDDEN, data: {plan: " GHOST "ly}");
    scene_apply(
        map,
        "{kind: field_event, name: ambush, after: %d, commits: [{kind: place_unit, unit: " GHOST
        "9, at: '%d,1', team: blue, detection: HIDDEN}]}",
        dice_int(d, 1, 9), dice_int(d, 0, 7));
}

static cm_map *patrolled(dice *d)
{
    cm_map *map = countryside_bare(d, 9, 8);
    for (int n = 0; n < 4; n++)
        place_somewhere(d, map, "scout", n, "team: red");
    return map;
}

static cm_map *known_to_red(const cm_map *map)
{
    cm_map *known;
    CHECK_OK(cm_map_known_to(map, "red", &known, &error));
    return known;
}

static bool holds_text(cm_buffer bytes, const char *text)
{
    for (size_t i = 0; i + strlen(text) <= bytes.size; i++)
        if (memcmp(bytes.bytes + i, text, strlen(text)) == 0)
            return true;
    return false;
}

static void a_teams_copy_is_the_map_as_it_would_be_without_them(void)
{
    for (uint64_t seed = 0; seed < 50; seed++) {
        dice d = {seed};
        cm_map *map = patrolled(&d), *empty = scene_reload(map);
        add_ghosts(&d, map);
        cm_map *known = known_to_red(map);
        cm_buffer whole = scene_bytes(map);
        CHECK(holds_text(whole, GHOST) && scene_same(known, empty));
        cm_buffer_free(&whole);
        cm_map_free(known);
        cm_map_free(empty);
        cm_map_free(map);
    }
}

/* ---- Commits ---- */

static void check_remark(void *context, const char *message)
{
    (void)context;
    CHECK(!strstr(message, GHOST));
}

/* NULL for one that names a ghost, or a slip of the finger in place of that. */
static cm_commit *random_commit(dice *d, const cm_map *map)
{
    static const char *const slips[] = {"{kind: use_action, unit: scout0, target: ghos1}",
                                        "{kind: remove_token, token: ghast2}",
                                        "{kind: move_unit, unit: scout1, to: gost3, allowance: 9m}",
                                        "{kind: set_spawn, at: host4}"};
    cm_commit *commit;
    cm_buffer text = {0};
    const char *given =
        dice_chance(d, 0.02) ? slips[dice_bits(d) % 4] : random_commit_text(d, map, 4);
    check_context("%s", given);
    CHECK_OK(cm_commit_parse(given, &commit, &error));
    CHECK_OK(cm_commit_write(commit, cm_buffer_sink(&text), &error));
    if (holds_text(text, GHOST)) {
        cm_commit_free(commit);
        commit = NULL;
    }
    cm_buffer_free(&text);
    return commit;
}

static bool places_a_ghost(const cm_map *map, const char *message)
{
    const token *unit;
    for (size_t i = 0; (unit = map_record(map, RECORD_TOKEN, i)); i++) {
        cm_region extent = token_extent(unit);
        for (int32_t n = 0; strstr(unit->token.label, GHOST) && n < extent.width * extent.height;
             n++) {
            char place[30];
            (void)snprintf(place, sizeof place, "%d,%d", extent.x + n % extent.width,
                           extent.z + n / extent.width);
            if (strstr(message, place))
                return true;
        }
    }
    return false;
}

static bool is_the_same_without_ghosts(const cm_map *map, const cm_commit *commit)
{
    cm_map *known = known_to_red(map);
    cm_error other;
    bool same = cm_map_apply(known, commit, NULL, &other) != CM_OK &&
                strcmp(other.message, error.message) == 0;
    cm_map_free(known);
    return same;
}

static void no_refusal_or_remark_names_or_places_one(void)
{
    int met = 0;
    cm_apply_options options;
    cm_apply_options_init(&options, sizeof options);
    options.notice = check_remark;
    for (uint64_t seed = 0; seed < 300; seed++) {
        dice d = {seed};
        cm_map *map = patrolled(&d);
        add_ghosts(&d, map);
        for (int turn = 0; turn < 60; turn++) {
            cm_commit *commit = random_commit(&d, map);
            if (commit && cm_map_apply(map, commit, &options, &error) != CM_OK &&
                !is_the_same_without_ghosts(map, commit)) {
                if (strstr(error.message, GHOST))
                    FAIL("%s", error.message);
                if (error.reason == CM_REASON_COLLISION && places_a_ghost(map, error.message))
                    FAIL("%s", error.message);
                met++;
            }
            cm_commit_free(commit);
        }
        cm_map_free(map);
    }
    CHECK(met > 200);
}

/* ---- Questions ---- */

static cm_verdict *ask_the_gate(const cm_map *map, const cm_move *move, bool searching,
                                cm_buffer *text)
{
    cm_verdict *verdict;
    CHECK_OK((searching ? cm_map_propose : cm_map_judge)(map, move, &verdict, &error));
    CHECK_OK(cm_verdict_write(verdict, cm_buffer_sink(text), &error));
    return verdict;
}

/* Gives whether the move met a ghost. */
static bool check_move(dice *d, const cm_map *map, const cm_map *known, const char *unit)
{
    char to[20];
    cm_buffer text = {0}, plain = {0};
    cm_move move;
    int32_t x = dice_int(d, 0, 8), z = dice_int(d, 0, 7);
    bool searching = dice_chance(d, 0.3);
    (void)snprintf(to, sizeof to, "%d,%d", x, z);
    cm_move_init(&move, sizeof move);
    move.unit = unit;
    move.to = to;
    move.allowance = "unlimited";
    move.alternatives = true;
    cm_verdict *verdict = ask_the_gate(map, &move, searching, &text);
    cm_verdict_free(ask_the_gate(known, &move, searching, &plain));
    bool met = strcmp(text.bytes, plain.bytes) != 0;
    CHECK(!holds_text(text, GHOST));
    if (met)
        CHECK(!searching && verdict->reason == CM_REASON_COLLISION && !verdict->located &&
              verdict->route.count == 1 && !places_a_ghost(map, verdict->message));
    cm_verdict_free(verdict);
    cm_buffer_free(&text);
    cm_buffer_free(&plain);
    return met;
}

static cm_buffer look_about(const cm_map *map, const char *unit)
{
    cm_buffer text = {0};
    cm_tracer *tracer;
    cm_subject viewer, target;
    const cm_look *look;
    cm_subject_init(&viewer, sizeof viewer);
    cm_subject_init(&target, sizeof target);
    CHECK_OK(cm_tracer_new(map, &tracer, &error));
    CHECK_OK(cm_tracer_set_team(tracer, "red", &error));
    CHECK_OK(cm_map_subject(map, unit, "red", &viewer, &error));
    for (store_cursor at = cursor_over(&map->store, map_region(map)); cursor_next(&at);) {
        target.at = (cm_surface){at.x, at.z, -1};
        CHECK_OK(cm_tracer_look(tracer, &viewer, &target, CM_LOOK_OBSTACLE | CM_LOOK_PEEK, &look,
                                &error));
        CHECK_OK(cm_look_write(map, look, cm_buffer_sink(&text), &error));
    }
    cm_tracer_free(tracer);
    return text;
}

static void answers_are_as_without_them_but_for_an_unplaced_collision(void)
{
    int met = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        dice d = {seed};
        cm_map *map = patrolled(&d);
        const cm_token *scout = cm_map_token(map, 0);
        cm_map *known = scene_reload(map);
        check_context("seed %d", (int)seed);
        add_ghosts(&d, map);
        for (int turn = 0; scout && turn < 20; turn++)
            met += check_move(&d, map, known, cm_map_token(known, 0)->label);
        if (scout) {
            cm_buffer text = look_about(map, cm_map_token(known, 0)->label),
                      plain = look_about(known, cm_map_token(known, 0)->label);
            CHECK_TEXT(text.bytes, plain.bytes);
            cm_buffer_free(&text);
            cm_buffer_free(&plain);
        }
        cm_map_free(known);
        cm_map_free(map);
    }
    CHECK(met > 40);
}

int main(void)
{
    return RUN_TESTS(TEST(a_teams_copy_is_the_map_as_it_would_be_without_them),
                     TEST(no_refusal_or_remark_names_or_places_one),
                     TEST(answers_are_as_without_them_but_for_an_unplaced_collision));
}
