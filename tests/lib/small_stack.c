/* The deepest calls, on a thread with 128 KiB of stack. Each test also shows that it left a margin
 * for the game's own frames, by what is untouched of a pattern. */
#include "base/words.h"
#include "check.h"
#include "random_commit.h"
#include "scene.h"
#include "text/json_parser.h"
#include "town.h"

#include <math.h>
#include <pthread.h>

#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
#define SWELLING 8 /* of frames, by a sanitizer */
#else
#define SWELLING 1
#endif

enum {
    STACK = SWELLING * (128 << 10),
    MOST_USED = SWELLING * (96 << 10), /* as colmap(3) says */
    PATTERN = 0xA5
};

static cm_error error;
static char text[1 << 14];
static _Alignas(4096) unsigned char memory[STACK];

static size_t stack_used(void)
{
    size_t untouched = 0;
    while (((volatile unsigned char *)memory)[untouched] == PATTERN)
        untouched++;
    return STACK - untouched;
}

static void check_margin(void)
{
    if (stack_used() > MOST_USED)
        FAIL("%zu bytes of stack were used", stack_used());
}

static void nest(int levels, const char *opening, const char *middle, const char *closing)
{
    *text = '\0';
    for (int i = 0; i <= 2 * levels; i++)
        text_append(text, sizeof text, "%s", i < levels ? opening : i > levels ? closing : middle);
}

static cm_map *tower(void)
{
    cm_map *map = scene_empty(8, 8);
    scene_apply(map,
                "{kind: batch, commits: [{kind: set_rules, detection: sight},"
                "{kind: set_layer, region: [0,0,8,8], layer: {type: dirt, bottom: 0, top: 1}},"
                "{kind: set_layer, region: [2,2,1,1], layer: {type: brick, bottom: 1, top: 9}},"
                "{kind: set_layer, region: [2,2,2,1], layer: {type: planks, bottom: 9, top: 10}},"
                "{kind: set_panel, name: w, line: [[0,1],[7,6]], type: brick, height: 3},"
                "{kind: place_unit, unit: a, team: red, at: '3,2', hp: 900},"
                "{kind: place_unit, unit: b, team: blue, at: '5,1', hp: 900}]}");
    return map;
}

static void commits_nested_to_the_limit(void)
{
    static const char blast[] = "{kind: apply_damage, at: '2,2:0', radius: 4, amount: 255}";
    static const char *const shells[][2] = {
        {"{kind: batch, commits: [", "]}"},
        {"{kind: use_action, unit: b, target: b, range: 9m, effects: [", "]}"},
        {"{kind: field_event, after: 1, commits: [", "]}"}};
    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        cm_map *map = tower();
        cm_buffer log = {0};
        cm_history *history;
        cm_commit *commit;
        check_context("%s", shells[i][0]);
        cm_history_options options = {sizeof options, cm_buffer_sink(&log), .undo_depth = 9};
        CHECK_OK(cm_history_new(map, &options, &history, &error));
        nest(MAX_DEPTH / 2 - (i == 2 ? 5 : 2), shells[i][0], blast, shells[i][1]);
        CHECK_OK(cm_commit_parse(text, &commit, &error));
        CHECK_OK(cm_history_apply(history, commit, NULL, &error));
        cm_commit_free(commit);
        scene_try_logged(history, "{kind: wait, ticks: 40}");
        CHECK(cm_map_find_token(map, "a")->at.y < 10);
        CHECK_OK(cm_history_undo(history, NULL, &error));
        cm_history_free(history);
        cm_buffer_free(&log);
        cm_map_free(map);
    }
    check_margin();
}

static void documents_nested_to_the_limit(void)
{
    cm_map *map = tower(), *rebuilt;
    cm_buffer dump = {0};
    nest(MAX_DEPTH / 2, "{a: ", "1", "}");
    scene_apply(map, "{kind: place_unit, unit: c, at: '0,7', data: %s}", text);
    CHECK_OK(cm_map_dump(map, CM_FORMAT_YAML, NULL, cm_buffer_sink(&dump), &error));
    CHECK_OK(cm_map_rebuild(dump.bytes, dump.size, "dump", &rebuilt, &error));
    cm_map_free(scene_reload(rebuilt));
    nest(MAX_DEPTH + 1, "[", "1", "]");
    CHECK_FAILS(cm_text_to_json(text, strlen(text), "deep", cm_buffer_sink(&dump), &error),
                CM_LIMIT, "nested past");
    cm_buffer_free(&dump);
    cm_map_free(rebuilt);
    cm_map_free(map);
    check_margin();
}

static void a_unit_falls_through_a_hundred_flyers(void)
{
    cm_map *map = scene_empty(12, 12);
    scene_apply(
        map, "{kind: batch, commits: [{kind: set_rules, fall_damage: 0, crush_damage: 0},"
             "{kind: set_layer, region: [0,0,12,12], layer: {type: dirt, bottom: 0, top: 1}},"
             "{kind: set_layer, region: [5,5,1,1], layer: {type: skystone, bottom: 250, top: 251}},"
             "{kind: place_unit, unit: top, at: '5,5'}]}");
    for (int i = 0; i < 100; i++)
        scene_apply(map, "{kind: place_unit, unit: f%02d, at: '5,5^%d', fly: {}}", i, 240 - 2 * i);
    scene_apply(map, "{kind: remove_layer, region: [5,5,1,1]}");
    const cm_token *token;
    size_t count = 0;
    for (; (token = cm_map_token(map, count)); count++)
        CHECK(token->at.y < 20);
    CHECK_INT(count, 101);
    cm_map_free(map);
    check_margin();
}

static void ask_everything(const cm_map *map)
{
    cm_buffer out = {0};
    cm_move move = {sizeof move, "a", .to = "7,7", .allowance = "unlimited", .alternatives = true};
    cm_verdict *verdict;
    if (cm_map_judge(map, &move, &verdict, &error) == CM_OK)
        cm_verdict_free(verdict);
    cm_map *known;
    CHECK_OK(cm_map_known_to(map, "red", &known, &error));
    for (int kind = 0; kind < 4; kind++) {
        cm_render_options picture;
        cm_mesh_options meshing;
        cm_view_options view;
        cm_image *image;
        cm_mesh *mesh;
        cm_render_options_init(&picture, sizeof picture);
        cm_mesh_options_init(&meshing, sizeof meshing);
        cm_view_options_init(&view, sizeof view);
        picture.kind = (cm_render_kind)kind;
        picture.width = 200;
        meshing.smooth = kind % 2;
        view.kind = (cm_view_kind)kind;
        CHECK_OK(cm_map_render(kind % 2 ? known : map, &picture, &image, &error));
        CHECK_OK(cm_map_mesh(map, &meshing, 0, 0, &mesh, &error));
        CHECK_OK(cm_map_view(map, &view, cm_buffer_sink(&out), &error));
        cm_image_free(image);
        cm_mesh_free(mesh);
    }
    cm_map_free(known);
    cm_buffer_free(&out);
}

static void random_play_under_fog(void)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        dice d = {seed};
        cm_map *map = tower();
        for (int i = 0; i < 150; i++)
            (void)scene_try(map, &error, "%s",
                            (i % 4 ? random_commit_text : random_panel_text)(&d, map, 4));
        ask_everything(map);
        cm_map_free(map);
    }
    check_margin();
}

static void every_preset(void)
{
    for (size_t i = 0; cm_preset_name(i); i++) {
        cm_recipe *recipe;
        cm_generate_options options;
        cm_map *map;
        cm_generate_options_init(&options, sizeof options);
        CHECK_OK(cm_recipe_preset(cm_preset_name(i), &recipe, &error));
        cm_recipe_choose(recipe, &options);
        CHECK_OK(cm_map_generate(&options, &map, &error));
        cm_map_free(map);
        cm_recipe_free(recipe);
    }
    check_margin();
}

/* ---- Templates, each of which includes the next ---- */

static int read_link(void *context, const char *path, cm_sink sink)
{
    char file[400] = "";
    size_t level = strlen(path);
    (void)context;
    if (level < MAX_DEPTH)
        text_append(file, sizeof file, "templates: [{file: %sx}]", path);
    else
        text_append(file, sizeof file, "%s",
                    "{boxes: [{region: [0,0,1,1], type: brick, bottom: 0, top: 2}], commits: "
                    "[{kind: apply_damage, at: '0,0', radius: 4, amount: 255}]}");
    return sink.write(sink.context, file, strlen(file));
}

static void templates_nested_to_the_limit(void)
{
    cm_map *map = tower();
    cm_template *building;
    cm_commit *commit;
    cm_stamp_options options;
    cm_stamp_options_init(&options, sizeof options);
    options.positioned = options.replace = true;
    options.z = 5;
    CHECK_OK(cm_template_load_from(&(cm_files){.read = read_link}, "x", &building, &error));
    CHECK_OK(cm_template_stamp(building, map, &options, &commit, &error));
    CHECK_OK(cm_map_apply(map, commit, NULL, &error));
    cm_commit_free(commit);
    cm_template_free(building);
    cm_map_free(map);
    check_margin();
}

static void *run_all(void *code)
{
    *(int *)code =
        RUN_TESTS(TEST(documents_nested_to_the_limit), TEST(random_play_under_fog),
                  TEST(a_unit_falls_through_a_hundred_flyers), TEST(every_preset),
                  TEST(commits_nested_to_the_limit), TEST(templates_nested_to_the_limit));
    printf("# %zu bytes of stack were used\n", stack_used());
    return NULL;
}

int main(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    int code = 1;
    memset(memory, PATTERN, sizeof memory);
    if (pthread_attr_init(&attributes) != 0 ||
        pthread_attr_setstack(&attributes, memory, sizeof memory) != 0 ||
        pthread_create(&thread, &attributes, run_all, &code) != 0)
        return 1;
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    return code;
}
