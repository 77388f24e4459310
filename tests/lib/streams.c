/* What must hold of any stream of commits on any map. */
#include "check.h"
#include "random_commit.h"
#include "scene.h"

#include <math.h>
#include <string.h>

enum {
    ROUNDS = 60,
    LENGTH = 60 /* commits in a stream */
};

static cm_error error;

typedef struct game {
    dice d;
    int32_t steps;
    cm_map *map;
    int played;
    char last[2000];
} game;

/* Half are in quarters of a metre and half in tenths. */
static game start(int round)
{
    static const char *const usual[] = {"stone", "grass", "planks", "brick", "water", "ice"};
    game game = {.d = {(uint64_t)round + 1}, .steps = round % 2 ? 10 : 4};
    scene_recipe recipe = {7, 6, 3, game.steps, 0.05, .furnished = round % 3};
    if (round % 4 < 2)
        recipe.materials = (cm_names){usual, COUNT_OF(usual)};
    game.map = scene_random(&game.d, recipe);
    return game;
}

static cm_commit *next_commit(game *game, int round)
{
    cm_commit *commit;
    snprintf(game->last, sizeof game->last, "%s",
             random_commit_text(&game->d, game->map, game->steps));
    check_context("round %d, commit %d: %s", round, ++game->played, game->last);
    CHECK_OK(cm_commit_parse(game->last, &commit, &error));
    return commit;
}

/* Through `history` unless that is NULL. Gives whether the commit was accepted. */
static bool play(game *game, int round, cm_history *history)
{
    cm_commit *commit = next_commit(game, round);
    cm_status status = history ? cm_history_apply(history, commit, NULL, &error)
                               : cm_map_apply(game->map, commit, NULL, &error);
    cm_commit_free(commit);
    if (status != CM_OK && status != CM_REFUSED)
        FAIL("%s", error.message);
    return status == CM_OK;
}

static void apply_text(cm_map *map, const cm_buffer *text, cm_history *history)
{
    cm_stream *stream;
    cm_commit *commit;
    CHECK_OK(cm_stream_new(text->bytes ? text->bytes : "", text->size, "text", &stream, &error));
    for (;;) {
        CHECK_OK(cm_stream_next(stream, &commit, &error));
        if (!commit)
            break;
        CHECK_OK(history ? cm_history_apply(history, commit, NULL, &error)
                         : cm_map_apply(map, commit, NULL, &error));
        cm_commit_free(commit);
    }
    cm_stream_free(stream);
}

static void check_units_are_apart(const cm_map *map)
{
    const cm_token *unit;
    for (size_t i = 0; (unit = cm_map_token(map, i)); i++)
        for (size_t j = 0; j < i && unit->kind == CM_TOKEN_UNIT; j++) {
            const cm_token *other = cm_map_token(map, j);
            CHECK(other->kind != CM_TOKEN_UNIT || other->at.x != unit->at.x ||
                  other->at.z != unit->at.z || fabs(other->at.y - unit->at.y) > 1.7);
        }
}

static void a_commit_leaves_a_sound_map_or_changes_no_byte(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        game game = start(round);
        while (game.played < LENGTH) {
            cm_buffer before = scene_bytes(game.map);
            uint64_t hash = cm_map_hash(game.map);
            if (!play(&game, round, NULL))
                CHECK(scene_saves_as(game.map, &before) && cm_map_hash(game.map) == hash);
            cm_map *loaded = scene_reload(game.map); /* which checks every invariant */
            CHECK(scene_same(loaded, game.map));
            check_units_are_apart(loaded);
            cm_map_free(loaded);
            cm_buffer_free(&before);
        }
        cm_map_free(game.map);
    }
}

static void every_kind_gets_accepted(void)
{
    static const char *const historical[] = {"undo", "redo", "restore"};
    bool accepted[100] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        game game = start(round);
        while (game.played < 3 * LENGTH)
            for (size_t i = 0, ok = play(&game, round, NULL); ok && cm_commit_kind_name(i); i++)
                accepted[i] |=
                    strstr(game.last, cm_commit_kind_name(i)) == game.last + strlen("{kind: ");
        cm_map_free(game.map);
    }
    for (size_t i = 0; cm_commit_kind_name(i); i++) {
        for (size_t j = 0; j < COUNT_OF(historical); j++)
            accepted[i] |= strcmp(cm_commit_kind_name(i), historical[j]) == 0;
        check_context("%s, which needs a pattern in random_commit.c", cm_commit_kind_name(i));
        CHECK(accepted[i]);
    }
}

/* The twin is saved and loaded at every step, and hears each commit as cm_commit_write words it. */
static void a_saved_map_and_a_written_commit_play_alike(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        game game = start(round);
        while (game.played < LENGTH) {
            cm_map *twin = scene_reload(game.map);
            cm_commit *commit = next_commit(&game, round);
            cm_buffer text = {0};
            CHECK_OK(cm_commit_write(commit, cm_buffer_sink(&text), &error));
            CHECK_INT(scene_try(twin, &error, "%s", text.bytes),
                      cm_map_apply(game.map, commit, NULL, &error));
            CHECK(scene_same(twin, game.map));
            cm_buffer_free(&text);
            cm_commit_free(commit);
            cm_map_free(twin);
        }
        cm_map_free(game.map);
    }
}

static void undo_and_redo_give_back_the_bytes(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        game game = start(round);
        cm_buffer states[LENGTH + 1] = {scene_bytes(game.map)};
        size_t count = 0;
        cm_history *history;
        CHECK_OK(cm_history_new(game.map, NULL, &history, &error));
        while (game.played < LENGTH)
            if (play(&game, round, history))
                states[++count] = scene_bytes(game.map);
        for (size_t i = count; i-- > 0;) {
            CHECK_OK(cm_history_undo(history, NULL, &error));
            CHECK(scene_saves_as(game.map, &states[i]));
        }
        for (size_t i = 1; i <= count; i++) {
            CHECK_OK(cm_history_redo(history, NULL, &error));
            CHECK(scene_saves_as(game.map, &states[i]));
        }
        for (size_t i = 0; i <= count; i++)
            cm_buffer_free(&states[i]);
        cm_history_free(history);
        cm_map_free(game.map);
    }
}

static void check_diff(const cm_map *from, const cm_map *to)
{
    cm_map *copy = scene_reload(from);
    cm_commit *diff;
    cm_buffer text = {0};
    CHECK_OK(cm_map_diff(from, to, &diff, &error));
    if (diff)
        CHECK_OK(cm_commit_write(diff, cm_buffer_sink(&text), &error));
    apply_text(copy, &text, NULL);
    CHECK(scene_same(copy, to));
    cm_buffer_free(&text);
    cm_commit_free(diff);
    cm_map_free(copy);
}

static void a_diff_and_its_inverse_give_the_bytes(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        game game = start(round);
        cm_map *first;
        CHECK_OK(cm_map_clone(game.map, &first, &error));
        while (game.played < LENGTH)
            if (play(&game, round, NULL) && game.played % 4 == 0) {
                check_diff(first, game.map);
                check_diff(game.map, first);
            }
        cm_map_free(first);
        cm_map_free(game.map);
    }
}

static void a_log_replays_to_the_live_bytes(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        game game = start(round);
        cm_map *replayed = scene_reload(game.map);
        cm_buffer log = {0};
        cm_history *live, *again;
        cm_history_options options = {sizeof options, .log = cm_buffer_sink(&log)};
        CHECK_OK(cm_history_new(game.map, &options, &live, &error));
        while (game.played < LENGTH) {
            play(&game, round, live);
            while (dice_chance(&game.d, 0.2))
                CHECK((dice_chance(&game.d, 0.6) ? cm_history_undo : cm_history_redo)(
                          live, NULL, &error) <= CM_REFUSED);
        }
        CHECK_OK(cm_history_new(replayed, NULL, &again, &error));
        apply_text(replayed, &log, again);
        CHECK(scene_same(replayed, game.map));
        cm_history_free(live);
        cm_history_free(again);
        cm_buffer_free(&log);
        cm_map_free(replayed);
        cm_map_free(game.map);
    }
}

static void check_dump(const cm_map *map, cm_format format)
{
    cm_buffer text = {0};
    cm_map *rebuilt;
    CHECK_OK(cm_map_dump(map, format, NULL, cm_buffer_sink(&text), &error));
    CHECK_OK(cm_map_rebuild(text.bytes, text.size, "dump", &rebuilt, &error));
    CHECK(scene_same(rebuilt, map));
    cm_map_free(rebuilt);
    cm_buffer_free(&text);
}

static void check_views(const cm_map *map)
{
    for (cm_view_kind kind = CM_VIEW_PLAN; kind <= CM_VIEW_COLUMN; kind++) {
        cm_buffer text = {0};
        cm_view_options view = {sizeof view, kind, .x = 2, .z = 2, .y = 2};
        CHECK_OK(cm_map_view(map, &view, cm_buffer_sink(&text), &error));
        CHECK(strlen(text.bytes) == text.size && !strchr(text.bytes, '\033'));
        cm_buffer_free(&text);
    }
}

static void what_is_played_can_be_dumped_cropped_and_viewed(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        game game = start(round);
        while (game.played < LENGTH) {
            cm_map *cropped;
            if (!play(&game, round, NULL) || game.played % 5)
                continue;
            CHECK_OK(cm_map_crop(game.map, (cm_region){2, 1, 4, 4}, &cropped, &error));
            check_dump(game.map, game.played % 2 ? CM_FORMAT_YAML : CM_FORMAT_JSON);
            check_dump(cropped, CM_FORMAT_JSON);
            check_views(game.map);
            cm_map_free(cropped);
        }
        cm_map_free(game.map);
    }
}

int main(void)
{
    return RUN_TESTS(
        TEST(a_commit_leaves_a_sound_map_or_changes_no_byte), TEST(every_kind_gets_accepted),
        TEST(a_saved_map_and_a_written_commit_play_alike), TEST(undo_and_redo_give_back_the_bytes),
        TEST(a_diff_and_its_inverse_give_the_bytes), TEST(a_log_replays_to_the_live_bytes),
        TEST(what_is_played_can_be_dumped_cropped_and_viewed));
}
