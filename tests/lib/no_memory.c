/* Every allocation fails in turn: the call says so, makes nothing and changes nothing. */
#include "allocation.h"
#include "check.h"
#include "random_commit.h"
#include "scene.h"

static cm_error error;
static cm_buffer input;

/* Works on `map`, and may make another. */
typedef cm_status job(cm_map *map, cm_map **made);

static cm_map *sample(bool furnished)
{
    dice d = {9};
    return scene_random(
        &d, (scene_recipe){
                .width = 10, .height = 9, .max_layers = 2, .holes = 0.8, .furnished = furnished});
}

/* Gives false once `successes` is enough for the whole job. */
static bool fails_cleanly(job *run, size_t successes, bool shared)
{
    cm_map *map = sample(true), *before = sample(true), *twin = NULL, *made = NULL;
    CHECK(scene_same(map, before));
    if (shared)
        CHECK_OK(cm_map_clone(map, &twin, &error));
    check_context("allocation %zu%s", successes, shared ? " beside a clone" : "");
    allocation_fail_after(successes);
    cm_status status = run(map, &made);
    bool failed = allocation_restore();
    if (failed) {
        CHECK_FAILS(status, CM_NO_MEMORY, "out of memory");
        CHECK(!made && scene_same(map, before) && map->store.bytes == before->store.bytes);
        status = run(map, &made);
    }
    CHECK_OK(status);
    CHECK(!twin || scene_same(twin, before));
    cm_map_free(made);
    cm_map_free(twin);
    cm_map_free(before);
    cm_map_free(map);
    return failed;
}

static void fail_each_allocation(job *run)
{
    for (int shared = 0; shared < 2; shared++) {
        size_t successes = 0;
        while (fails_cleanly(run, successes, shared))
            successes++;
        CHECK(successes > 0);
    }
}

static cm_status load(cm_map *map, cm_map **made)
{
    (void)map;
    return cm_map_load(input.bytes, input.size, made, &error);
}

static cm_status read_stream(cm_map *map, cm_map **made)
{
    FILE *file = fmemopen(input.bytes, input.size, "r");
    (void)map;
    CHECK(file);
    cm_status status = cm_map_read(cm_file_source(file), made, &error);
    fclose(file);
    return status;
}

static void loading(void)
{
    for (int way = 0; way < 4; way++) {
        cm_save_options options = {sizeof options, .schema = 1 + way % 2, .gzip = way / 2};
        cm_map *map = sample(options.schema == 2);
        CHECK_OK(cm_map_write(map, &options, cm_buffer_sink(&input), &error));
        fail_each_allocation(load);
        fail_each_allocation(read_stream);
        cm_buffer_free(&input);
        cm_map_free(map);
    }
}

static cm_status write_every_way(cm_map *map, cm_map **made)
{
    cm_buffer bytes = {0};
    cm_status status = cm_map_dump(map, CM_FORMAT_JSON, NULL, cm_buffer_sink(&bytes), &error);
    (void)made;
    for (int way = 0; way < 4 && status == CM_OK; way++) {
        cm_save_options options = {sizeof options, .schema = 1 + way % 2, .lossy = true,
                                   .gzip = way / 2};
        cm_buffer_free(&bytes);
        status = cm_map_write(map, &options, cm_buffer_sink(&bytes), &error);
    }
    cm_buffer_free(&bytes);
    return status;
}

static void saving(void)
{
    fail_each_allocation(write_every_way);
}

static cm_status rebuild(cm_map *map, cm_map **made)
{
    (void)map;
    return cm_map_rebuild(input.bytes, input.size, "dump", made, &error);
}

static void rebuilding(void)
{
    cm_map *map = sample(true);
    cm_buffer_free(&input);
    CHECK_OK(cm_map_dump(map, CM_FORMAT_YAML, NULL, cm_buffer_sink(&input), &error));
    fail_each_allocation(rebuild);
    cm_buffer_free(&input);
    cm_map_free(map);
}

static cm_status clone_map(cm_map *map, cm_map **made)
{
    return cm_map_clone(map, made, &error);
}

static cm_status crop(cm_map *map, cm_map **made)
{
    return cm_map_crop(map, (cm_region){1, 0, 9, 9}, made, &error);
}

static void cloning_and_cropping(void)
{
    fail_each_allocation(clone_map);
    fail_each_allocation(crop);
}

static cm_status commit_batch(cm_map *map, cm_map **made)
{
    (void)made;
    return scene_try(
        map, &error,
        "{kind: batch, commits: [{kind: set_material, name: marble, hp: 9},"
        " {kind: set_layer, region: [3,3,7,6], replace: true, layer: {type: marble, bottom: 0, "
        "top: 30}},"
        " {kind: split_layer, region: [6,6,4,3], y: 2}, {kind: remove_layer, region: [3,3,2,2]},"
        " {kind: set_spawn, at: '8,8', label: here}, {kind: remove_spawn, number: 0}, {kind: "
        "set_rules, fall_damage: 5}]}");
}

static cm_status push_heal_and_burn(cm_map *map, cm_map **made)
{
    (void)made;
    return scene_try(
        map, &error,
        "{kind: batch, commits: ["
        " {kind: set_layer, region: [7,0,2,1], replace: true, layer: {type: steel, bottom: 0, top: "
        "40}},"
        " {kind: set_layer, region: [7,0,1,1], layer: {type: planks, bottom: 40, top: 44}},"
        " {kind: place_unit, unit: above, at: '7,0', hp: 9, size: 1, width: 0.1, length: 0.1},"
        " {kind: place_unit, unit: below, at: '8,0', hp: 99, size: 1, width: 0.1, length: 0.1},"
        " {kind: push_unit, unit: above, direction: east, distance: 100},"
        " {kind: heal, unit: below, amount: 1},"
        " {kind: field_event, event: fire, floors: all, region: [7,0,1,1], duration: 1},"
        " {kind: wait}]}");
}

static void committing(void)
{
    fail_each_allocation(push_heal_and_burn);
    fail_each_allocation(commit_batch);
}

static void ignore(void *context, const cm_effect *effect)
{
    (void)context, (void)effect;
}

/* Gives how many times it failed before it had memory enough. `twin` never runs short. */
static int apply_when_able(dice *d, cm_history *history, const cm_map *map, const cm_map *twin,
                           const cm_commit *commit)
{
    cm_apply_options options = {sizeof options, .report = ignore};
    int failures = 0;
    for (size_t successes = 0;; successes += 1 + dice_bits(d) % (1 + successes / 4), failures++) {
        allocation_exhaust_after(successes);
        cm_status status = cm_history_apply(history, commit, &options, &error);
        bool failed = allocation_restore();
        if (status != CM_NO_MEMORY)
            return failures;
        CHECK(failed && scene_same(map, twin));
    }
}

static void memory_runs_out_for_good_in_random_play(void)
{
    int failures = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        dice d = {seed};
        cm_map *map = scene_random(&d, (scene_recipe){.width = 6, .height = 6, .max_layers = 2});
        if (seed % 2)
            scene_apply(map, "{kind: set_rules, detection: sight}");
        cm_map *twin = scene_reload(map);
        cm_history *history, *twins;
        CHECK_OK(cm_history_new(map, NULL, &history, &error));
        CHECK_OK(cm_history_new(twin, NULL, &twins, &error));
        for (int i = 0; i < 60; i++) {
            cm_commit *commit;
            const char *text = dice_chance(&d, 0.1)
                                   ? "{kind: undo}"
                                   : (i % 4 ? random_commit_text : random_panel_text)(&d, map, 4);
            check_context("seed %d: %s", (int)seed, text);
            CHECK_OK(cm_commit_parse(text, &commit, &error));
            failures += apply_when_able(&d, history, map, twin, commit);
            (void)cm_history_apply(twins, commit, NULL, &error);
            CHECK(scene_same(map, twin));
            cm_commit_free(commit);
        }
        cm_history_free(history);
        cm_history_free(twins);
        cm_map_free(map);
        cm_map_free(twin);
    }
    CHECK(failures > 2000);
}

int main(void)
{
    return RUN_TESTS(TEST(loading), TEST(saving), TEST(rebuilding), TEST(cloning_and_cropping),
                     TEST(committing), TEST(memory_runs_out_for_good_in_random_play));
}
