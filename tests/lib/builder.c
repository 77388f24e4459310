/* Commits from typed values: they equal those from text, and no misuse gets past a status. */
#include "allocation.h"
#include "base/number.h"
#include "base/words.h"
#include "check.h"
#include "commit/kinds.h"
#include "random_commit.h"
#include "scene.h"

#include <math.h>

static cm_error error;
static cm_builder *b;

static void check_same(cm_commit *built, const char *text)
{
    cm_commit *parsed;
    cm_buffer ours = {0}, theirs = {0};
    CHECK_OK(cm_commit_parse(text, &parsed, &error));
    CHECK_OK(cm_commit_write(built, cm_buffer_sink(&ours), &error));
    CHECK_OK(cm_commit_write(parsed, cm_buffer_sink(&theirs), &error));
    CHECK_TEXT(ours.bytes, theirs.bytes);
    cm_buffer_free(&ours);
    cm_buffer_free(&theirs);
    cm_commit_free(parsed);
    cm_commit_free(built);
}

static void check_built(const char *text)
{
    cm_commit *built;
    CHECK_OK(cm_builder_finish(b, &built, &error));
    check_same(built, text);
}

static void check_refused(cm_status status, const char *message)
{
    cm_commit *built = (cm_commit *)&error;
    CHECK_FAILS(cm_builder_finish(b, &built, &error), status, message);
    CHECK(!built);
}

/* Gives each value of some JSON to the builder, by its type. */
static void build_value(const char *key, const node *value)
{
    double number;
    if (value->kind > NODE_SCALAR) {
        bool has_keys = value->kind == NODE_MAPPING;
        (has_keys ? cm_builder_mapping : cm_builder_list)(b, key);
        for (size_t i = 0; i < value->count; i++)
            build_value(has_keys ? node_key(value, i)->text : NULL,
                        has_keys ? node_value(value, i) : value->items[i]);
        cm_builder_end(b);
    } else if (value->quoted || value->kind == NODE_NULL) {
        cm_builder_text(b, key, value->quoted ? value->text : NULL);
    } else if (parse_real(value->text, &number)) {
        cm_builder_number(b, key, number);
    } else {
        cm_builder_bool(b, key, *value->text == 't');
    }
}

static void check_builds_as_parsed(const char *text)
{
    cm_commit *parsed;
    cm_buffer json = {0};
    document *document;
    const node *root;
    check_context("%s", text);
    CHECK_OK(cm_commit_parse(text, &parsed, &error));
    CHECK_OK(cm_commit_write(parsed, cm_buffer_sink(&json), &error));
    CHECK_OK(document_open(json.bytes, json.size, "json", &document, &error));
    CHECK_OK(document_only(document, &root, &error));
    cm_builder_begin(b, NULL, node_value(root, 0)->text);
    for (size_t i = 1; i < root->count; i++)
        build_value(node_key(root, i)->text, node_value(root, i));
    cm_builder_end(b);
    document_close(document);
    check_built(json.bytes);
    cm_buffer_free(&json);
    cm_commit_free(parsed);
}

static void every_kind_can_be_built(void)
{
    size_t count = 0;
    for (const char *kind; (kind = cm_commit_kind_name(count)); count++) {
        cm_buffer help = {0};
        CHECK_OK(cm_commit_help(kind, cm_buffer_sink(&help), &error));
        check_builds_as_parsed(strstr(help.bytes, "Example:\n") + strlen("Example:\n"));
        cm_buffer_free(&help);
    }
    CHECK(count > 40);
}

static void random_commits_can_be_built(void)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        dice d = {seed};
        cm_map *map = scene_random(&d, (scene_recipe){.furnished = true}), *empty;
        cm_commit *restore;
        cm_buffer text = {0};
        for (int i = 0; i < 50; i++)
            check_builds_as_parsed((i % 4 ? random_commit_text : random_panel_text)(&d, map, 10));
        CHECK_OK(cm_map_clone(map, &empty, &error));
        for (int i = 0; i < 30; i++)
            (void)scene_try(map, &error, "%s", random_commit_text(&d, map, 10));
        CHECK_OK(cm_map_diff(empty, map, &restore, &error));
        CHECK_OK(cm_commit_write(restore, cm_buffer_sink(&text), &error));
        check_builds_as_parsed(text.bytes);
        cm_buffer_free(&text);
        cm_commit_free(restore);
        cm_map_free(empty);
        cm_map_free(map);
    }
}

static void build_a_turn(void)
{
    cm_builder_begin(b, NULL, "batch");
    cm_builder_list(b, "commits");

    cm_builder_begin(b, NULL, "set_layer");
    cm_builder_region(b, "region", (cm_region){1, 2, 3, 4});
    cm_builder_mapping(b, "layer");
    cm_builder_number(b, "type", CM_MATERIAL_BRICK);
    cm_builder_number(b, "bottom", 1);
    cm_builder_numbers(b, "top", (double[]){2, 2.5, 2.5, 2}, 4);
    cm_builder_end(b);
    cm_builder_end(b);

    cm_builder_begin(b, NULL, "move_unit");
    cm_builder_text(b, "unit", "a\"} #'");
    cm_builder_list(b, "via");
    cm_builder_place(b, NULL, (cm_surface){3, 4, -1});
    cm_builder_place(b, NULL, cm_air_place(5, 6, 7.5));
    cm_builder_end(b);
    cm_builder_place(b, "to", (cm_surface){8, 9, 2});
    cm_builder_metres(b, "allowance", 0.1 + 0.2);
    cm_builder_text(b, "mode", NULL);
    cm_builder_bool(b, "topmost", true);
    cm_builder_end(b);

    cm_builder_begin(b, NULL, "apply_damage");
    cm_builder_point(b, "at", (cm_point){0.5, 1.0 / 3, -2e-12});
    cm_builder_text(b, "radius", "2tiles");
    cm_builder_number(b, "amount", 80);
    cm_builder_end(b);

    cm_builder_end(b);
    cm_builder_end(b);
}

static void each_type_has_its_meaning(void)
{
    build_a_turn();
    check_built("{kind: batch, commits: ["
                "{kind: set_layer, region: [1,2,3,4], layer: {type: 13, bottom: 1,"
                " top: [2,2.5,2.5,2]}},"
                "{kind: move_unit, unit: \"a\\\"} #'\", via: ['3,4:-1', '5,6^7.5'], to: '8,9:2',"
                " allowance: 0.30000000000000004m, topmost: true},"
                "{kind: apply_damage, at: [0.5, 0.3333333333333333, -2e-12], radius: 2tiles,"
                " amount: 80}]}");
    cm_builder_begin(b, NULL, "move_unit");
    cm_builder_text(b, "unit", "null");
    cm_builder_text(b, "to", "12");
    cm_builder_metres(b, "allowance", INFINITY);
    cm_builder_end(b);
    check_built("{kind: move_unit, unit: 'null', to: '12', allowance: unlimited}");
    cm_builder_begin(b, NULL, "use_action");
    cm_builder_text(b, "unit", "a");
    cm_builder_text(b, "target", "b");
    cm_builder_number(b, "arc", 3);
    cm_builder_end(b);
    check_built("{kind: use_action, unit: a, target: b, arc: 3}");
    cm_builder_begin(b, NULL, "set_light");
    cm_builder_text(b, "name", "lamp");
    cm_builder_point(b, "at", (cm_point){-0.0, 1, 2});
    cm_builder_number(b, "radius", 3);
    cm_builder_colour(b, "colour", 0x00A0FF);
    cm_builder_end(b);
    check_built("{kind: set_light, name: lamp, at: [0,1,2], radius: 3, colour: '#00a0ff'}");
}

static void a_games_data_keeps_its_types(void)
{
    cm_builder_begin(b, NULL, "place_unit");
    cm_builder_text(b, "unit", "a");
    cm_builder_place(b, "at", (cm_surface){0});
    cm_builder_mapping(b, "data");
    cm_builder_text(b, "<<", "1");
    cm_builder_number(b, "", 1.7e15);
    cm_builder_text(b, "c", "true\n\x1b");
    cm_builder_bool(b, "C", true);
    cm_builder_text(b, "e", NULL);
    cm_builder_end(b);
    cm_builder_end(b);
    check_built(
        "{\"kind\":\"place_unit\",\"unit\":\"a\",\"at\":\"0,0:0\",\"data\":"
        "{\"<<\":\"1\",\"\":1700000000000000,\"c\":\"true\\n\\u001b\",\"C\":true,\"e\":null}}");
}

/* Opens a commit that needs nothing more. */
static void begin_damage(void)
{
    cm_builder_begin(b, NULL, "apply_damage");
    cm_builder_text(b, "at", "1,1");
    cm_builder_number(b, "amount", 5);
}

#define CHECK_REFUSED_IN_DAMAGE(call, message) \
    (begin_damage(), call, cm_builder_end(b), check_refused(CM_INVALID, message))

static void a_wrong_key_or_type_is_named(void)
{
    CHECK_REFUSED_IN_DAMAGE(cm_builder_number(b, "raduis", 2), "(did you mean 'radius'?)");
    CHECK_REFUSED_IN_DAMAGE(cm_builder_bool(b, "radius", true), "'radius' must be a number");
    CHECK_REFUSED_IN_DAMAGE(cm_builder_text(b, "radius", "wide"), "not 'wide'");
    CHECK_REFUSED_IN_DAMAGE(cm_builder_number(b, "radius", -1), "'radius' must be from");
    CHECK_REFUSED_IN_DAMAGE(cm_builder_number(b, "radius", NAN), "must be a finite number");
    CHECK_REFUSED_IN_DAMAGE(cm_builder_metres(b, "radius", -INFINITY), "must be a finite number");
    CHECK_REFUSED_IN_DAMAGE(cm_builder_point(b, "toward", (cm_point){.x = NAN}),
                            "'toward' must be a");
    CHECK_REFUSED_IN_DAMAGE(cm_builder_numbers(b, "toward", NULL, 2), "NULL for its numbers");
    CHECK_REFUSED_IN_DAMAGE(cm_builder_number(b, "element", 3), "'element' must be text, not 3");
    CHECK_REFUSED_IN_DAMAGE(cm_builder_text(b, "element", "\xff"), "'element' is not UTF-8");
    CHECK_REFUSED_IN_DAMAGE(cm_builder_text(b, "\xff", "a"), "the key '\\xff' is not UTF-8");
    CHECK_REFUSED_IN_DAMAGE(cm_builder_number(b, "amount", 6), "the key 'amount' is given twice");
    cm_builder_begin(b, NULL, "place_unit");
    cm_builder_mapping(b, "data");
    cm_builder_bool(b, "a", true);
    cm_builder_bool(b, "a", false);
    cm_builder_end(b);
    check_refused(CM_INVALID, "the key 'a' is given twice");
    CHECK_REFUSED_IN_DAMAGE(cm_builder_number(b, "region", 3), "not as 3");
    CHECK_REFUSED_IN_DAMAGE(cm_builder_number(b, "radius", -0.5), "not -0.5");
    cm_builder_begin(b, NULL, "set_spawn");
    cm_builder_number(b, "at", 3);
    cm_builder_end(b);
    check_refused(CM_INVALID, "a place is text such as");
    cm_builder_begin(b, NULL, "move_unit");
    cm_builder_text(b, "unit", "a");
    cm_builder_text(b, "to", "b");
    cm_builder_number(b, "allowance", 6);
    cm_builder_end(b);
    check_refused(CM_INVALID, "'allowance' is inches (7in), metres (14m)");
    cm_builder_begin(b, NULL, "wiat");
    cm_builder_end(b);
    check_refused(CM_INVALID, "unknown kind of commit 'wiat' (did you mean 'wait'?)");
    cm_builder_begin(b, NULL, NULL);
    cm_builder_end(b);
    check_refused(CM_INVALID, "a commit needs a 'kind'");
}

static void a_wrong_order_of_calls_is_named(void)
{
    cm_commit *built;
    check_refused(CM_INVALID, "no commit has begun");
    cm_builder_end(b);
    check_refused(CM_INVALID, "an end with nothing open");
    cm_builder_number(b, "ticks", 1);
    check_refused(CM_INVALID, "a value is in no commit: none has begun");
    begin_damage();
    cm_builder_list(b, "where");
    check_refused(CM_INVALID, "the commit lacks 2 ends");
    CHECK_REFUSED_IN_DAMAGE(cm_builder_number(b, NULL, 1), "needs a key");
    CHECK_REFUSED_IN_DAMAGE((cm_builder_list(b, "where"), cm_builder_text(b, "a", "b")),
                            "'a' is in a list");
    CHECK_REFUSED_IN_DAMAGE((cm_builder_end(b), begin_damage()), "a second commit begins");
    CHECK_REFUSED_IN_DAMAGE((cm_builder_end(b), cm_builder_bool(b, "x", 1)), "that has ended");
    begin_damage();
    for (int i = 0; i < 1000; i++)
        cm_builder_mapping(b, "deeper");
    check_refused(CM_LIMIT, "nested past the limit of 64 levels");
    cm_builder_begin(NULL, NULL, "wait");
    cm_builder_region(NULL, "region", (cm_region){0});
    cm_builder_metres(NULL, "radius", INFINITY);
    cm_builder_end(NULL);
    CHECK_FAILS(cm_builder_finish(NULL, &built, &error), CM_INVALID, "NULL");
}

static void messages_number_the_commits_of_a_batch(void)
{
    cm_map *map = scene_empty(2, 2);
    cm_commit *built;
    for (int malformed = 0; malformed < 2; malformed++) {
        cm_builder_begin(b, NULL, "batch");
        cm_builder_list(b, "commits");
        cm_builder_begin(b, NULL, "wait");
        cm_builder_end(b);
        cm_builder_begin(b, NULL, "remove_token");
        cm_builder_text(b, "token", malformed ? "" : "ghost");
        for (int i = 0; i < 3; i++)
            cm_builder_end(b);
        if (malformed) {
            check_refused(CM_INVALID, "nested commit 2: 'token' must be 1 to 255 bytes");
            continue;
        }
        CHECK_OK(cm_builder_finish(b, &built, &error));
        CHECK_FAILS(cm_map_apply(map, built, NULL, &error), CM_REFUSED,
                    "nested commit 2: remove_token refused: ");
        cm_commit_free(built);
    }
    cm_map_free(map);
}

static void call_at_random(dice *d)
{
    static const char *const keys[] = {NULL, NULL, "commits", "at", "data", "region", "unit"};
    static const char *const kinds[] = {"batch", "wait", "place_unit", "remove_layer", "undo"};
    const char *key = keys[dice_bits(d) % COUNT_OF(keys)];
    switch (dice_int(d, 0, 8)) {
    case 0:
        cm_builder_begin(b, key, kinds[dice_bits(d) % COUNT_OF(kinds)]);
        break;
    case 1:
        cm_builder_list(b, key);
        break;
    case 2:
        cm_builder_mapping(b, key);
        break;
    case 3:
        cm_builder_region(b, key, (cm_region){0, 0, dice_int(d, 0, 2), 1});
        break;
    case 4:
        cm_builder_place(b, key, (cm_surface){0, 0, (int32_t)dice_bits(d)});
        break;
    case 5:
        cm_builder_text(b, key, keys[dice_bits(d) % COUNT_OF(keys)]);
        break;
    default:
        cm_builder_end(b);
    }
}

static void any_calls_give_a_commit_or_a_message(void)
{
    dice d = {1};
    int made = 0;
    for (int round = 0; round < 20000; round++) {
        cm_commit *built;
        cm_builder_begin(b, NULL, round % 2 ? "batch" : "remove_layer");
        for (int calls = dice_int(&d, 1, 5); calls--;)
            call_at_random(&d);
        cm_builder_end(b);
        *error.message = '\0';
        cm_status status = cm_builder_finish(b, &built, &error);
        CHECK(status == CM_OK ? built != NULL : status == CM_INVALID && *error.message && !built);
        made += status == CM_OK;
        cm_commit_free(built);
    }
    CHECK(made > 10);
}

static void any_allocation_may_fail(void)
{
    cm_builder *usual = b;
    bool failed = true;
    size_t successes = 0;
    for (; failed; successes++) {
        cm_commit *built = NULL;
        allocation_fail_after(successes);
        cm_status status = cm_builder_new(&b, &error);
        if (status == CM_OK) {
            build_a_turn();
            status = cm_builder_finish(b, &built, &error);
        }
        failed = allocation_restore();
        CHECK_INT(status, failed ? CM_NO_MEMORY : CM_OK);
        cm_commit_free(built);
        if (b)
            each_type_has_its_meaning();
        cm_builder_free(b);
    }
    b = usual;
    CHECK(successes > 5);
}

int main(void)
{
    if (cm_builder_new(&b, NULL) != CM_OK)
        return 1;
    int code = RUN_TESTS(TEST(every_kind_can_be_built), TEST(random_commits_can_be_built),
                         TEST(each_type_has_its_meaning), TEST(a_games_data_keeps_its_types),
                         TEST(a_wrong_key_or_type_is_named), TEST(a_wrong_order_of_calls_is_named),
                         TEST(messages_number_the_commits_of_a_batch),
                         TEST(any_calls_give_a_commit_or_a_message), TEST(any_allocation_may_fail));
    cm_builder_free(b);
    return code;
}
