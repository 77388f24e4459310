/* The clock: wait, timed events, fluids and fire. */
#include "allocation.h"
#include "base/hash.h"
#include "check.h"
#include "scene.h"

static cm_error error;

#define EVENT(keys) "{kind: field_event, " keys "}"
#define RETYPE(type) "{kind: retype_layer, region: [0,0,1,1], type: " type "}"

static void lay(cm_map *map, int x, int z, int width, int height, const char *layer)
{
    scene_apply(map, "{kind: set_layer, region: [%d,%d,%d,%d], layer: {%s}}", x, z, width, height,
                layer);
}

static cm_map *field_of(int width, int height, const char *material)
{
    cm_map *map = scene_empty(width, height);
    scene_apply(map, "{kind: set_layer, region: [0,0,%d,%d], layer: {type: %s, bottom: 0, top: 1}}",
                width, height, material);
    return map;
}

static void wait_for(cm_map *map, long long ticks)
{
    scene_apply(map, "{kind: wait, ticks: %lld}", ticks);
}

static void events_run_by_tick_then_by_scheduling(void)
{
    cm_map *map = field_of(1, 1, "stone");
    scene_apply(map, EVENT("name: z, tick: 5, commits: [" RETYPE("sand") "]"));
    scene_apply(map, EVENT("name: a, tick: 5, commits: [" RETYPE("dirt") "]"));
    scene_apply(map, EVENT("name: m, after: 3, commits: [" RETYPE("snow") "]"));
    CHECK_TEXT(cm_map_next_event(map)->name, "m");
    CHECK_TEXT(cm_map_event(map, 0)->name, "a");
    wait_for(map, 2);
    CHECK_TEXT(scene_column(map, 0, 0), "stone 0..1");
    wait_for(map, 2);
    CHECK_TEXT(scene_column(map, 0, 0), "snow 0..1");
    wait_for(map, 999999999996);
    CHECK_TEXT(scene_column(map, 0, 0), "dirt 0..1");
    CHECK(!cm_map_event(map, 0));
    CHECK_FAILS(scene_try(map, &error, "{kind: wait}"), CM_REFUSED, "the clock ends");
    cm_map_free(map);
}

static void events_repeat_and_are_cancelled(void)
{
    cm_map *map = field_of(2, 1, "stone");
    scene_apply(map, EVENT("event: rise, region: [0,0,1,1], by: 0.25, every: 2, times: 3"));
    scene_apply(map, EVENT("name: b, event: rise, region: [1,0,1,1], by: 1, after: 0, every: 4"));
    CHECK_TEXT(scene_column(map, 1, 0), "stone 0..1; water 1..2");
    scene_apply(map, EVENT("tick: 9, commits: [" EVENT("name: b, cancel: true") "]"));
    CHECK_FAILS(scene_try(map, &error, EVENT("name: b, event: thaw, after: 1")), CM_REFUSED,
                "scheduled already");
    wait_for(map, 100);
    CHECK_TEXT(scene_column(map, 0, 0), "stone 0..1; water 1..1.75");
    CHECK_TEXT(scene_column(map, 1, 0), "stone 0..1; water 1..4");
    CHECK(!cm_map_next_event(map));
    cm_map_free(map);
}

static void a_refused_run_leaves_nothing_and_the_clock_goes_on(void)
{
    cm_map *map = field_of(2, 1, "stone"), *plain = field_of(2, 1, "stone");
    scene_apply(map, EVENT("every: 1, times: 2, commits: [" RETYPE(
                         "sand") ", {kind: end_match}, "
                                 "{kind: remove_layer, region: [0,0,1,1], surface: 5}]"));
    scene_apply(map, EVENT("tick: 1, commits: [" RETYPE("unobtainium") "]"));
    scene_apply(map, EVENT("tick: 2, event: rise, level: 2"));
    wait_for(map, 3);
    scene_apply(plain, EVENT("event: rise, level: 2"));
    wait_for(plain, 3);
    CHECK(scene_same(map, plain));
    cm_map_free(map);
    cm_map_free(plain);
}

static void no_wait_runs_for_ever(void)
{
    cm_map *map = field_of(1, 1, "stone");
    CHECK_FAILS(scene_try(map, &error,
                          EVENT("after: 1, commits: [{kind: batch, commits: [{kind: wait}]}]")),
                CM_REFUSED, "cannot hold 'wait'");
    scene_apply(map, EVENT("event: thaw, every: 1"));
    uint64_t hash = cm_map_hash(map);
    CHECK_FAILS(scene_try(map, &error, "{kind: wait, ticks: 1e11}"), CM_LIMIT, "100000 events");
    CHECK(cm_map_hash(map) == hash);
    cm_map_free(map);
}

static void fluid_rises_corner_by_corner_and_round_a_deck(void)
{
    cm_map *map = field_of(5, 1, "stone");
    lay(map, 0, 0, 1, 1, "type: water, bottom: 1, top: 1.5");
    lay(map, 1, 0, 1, 1, "type: dirt, bottom: 1, top: [1,4,4,1]");
    lay(map, 2, 0, 1, 1, "type: skystone, bottom: 2, top: 2.25");
    lay(map, 3, 0, 1, 1, "type: skystone, bottom: [2,4,4,2], top: 5");
    scene_apply(map, "{kind: remove_layer, region: [4,0,1,1]}");
    scene_apply(map, EVENT("event: rise, by: 1"));
    scene_apply(map, EVENT("event: rise, by: 1, level: 3"));
    CHECK_TEXT(scene_column(map, 0, 0), "stone 0..1; water 1..3");
    CHECK_TEXT(scene_column(map, 1, 0), "stone 0..1; dirt 1..1,4,4,1; water 1,4,4,1..3,4,4,3");
    CHECK_TEXT(scene_column(map, 2, 0), "stone 0..1; water 1..2; skystone 2..2.25; water 2.25..3");
    CHECK_TEXT(scene_column(map, 3, 0), "stone 0..1; water 1..2,3,3,2; skystone 2,4,4,2..5");
    CHECK(!cm_map_layer(map, (cm_surface){4, 0, 0}));
    scene_apply(map, EVENT("event: freeze"));
    CHECK_TEXT(scene_column(map, 2, 0), "stone 0..1; ice 1..2; skystone 2..2.25; ice 2.25..3");
    scene_apply(map, EVENT("event: thaw, region: [0,0,1,1]"));
    CHECK_TEXT(scene_column(map, 0, 0), "stone 0..1; water 1..3");
    cm_map_free(map);
}

static void fire_keeps_its_material_until_it_burns_out(void)
{
    cm_map *map = field_of(5, 1, "grass");
    lay(map, 1, 0, 1, 1, "type: planks, bottom: 1, top: 2");
    lay(map, 3, 0, 1, 1, "type: stone, bottom: 1, top: 2");
    scene_apply(map, EVENT("event: fire, region: [0,0,1,1], chance: 1, duration: 2"));
    wait_for(map, 1);
    CHECK(cm_map_is_burning(map, 0, 0) && cm_map_is_burning(map, 1, 0));
    CHECK(!cm_map_is_burning(map, 2, 0));
    CHECK_TEXT(scene_column(map, 0, 0), "grass 0..1");
    wait_for(map, 2);
    CHECK_TEXT(scene_column(map, 0, 0), "dirt 0..1");
    CHECK_TEXT(scene_column(map, 1, 0), "grass 0..1");
    CHECK_TEXT(cm_map_flame(map, 0)->material, "grass");
    wait_for(map, 1000000000);
    CHECK_TEXT(scene_column(map, 1, 0), "dirt 0..1");
    CHECK_TEXT(scene_column(map, 4, 0), "grass 0..1");
    cm_map_free(map);
}

static void fire_is_doused_or_drowned(void)
{
    cm_map *map = field_of(3, 3, "grass");
    scene_apply(map, EVENT("event: fire, region: [0,0,3,3]"));
    scene_apply(map, EVENT("event: douse, region: [1,1,1,2]"));
    scene_apply(map, EVENT("event: rise, region: [0,0,1,1], level: 2"));
    for (int i = 0; i < 9; i++)
        CHECK_INT(cm_map_is_burning(map, i % 3, i / 3), "011101101"[i] - '0');
    CHECK(cm_map_flame(map, 5) && !cm_map_flame(map, 6));
    cm_map_free(map);
}

enum {
    SIDE = 14
};

/* One tick of a grass fire over the whole grid. `lit` has the tick at which each column caught. */
static void plain_fire(int lit[SIDE + 2][SIDE + 2], uint32_t seed, int tick)
{
    for (int z = 1; z <= SIDE; z++)
        for (int x = 1; x <= SIDE; x++) {
            int near[] = {lit[z - 1][x], lit[z + 1][x], lit[z][x - 1], lit[z][x + 1]};
            uint64_t hash = hash_add(hash_add(0, seed), (uint64_t)tick);
            double roll = hash_fraction(hash_add(hash, column_key(x - 1, z - 1)));
            for (int i = 0; i < 4; i++)
                if (!lit[z][x] && near[i] && near[i] < tick && tick <= near[i] + 3 && roll < 0.4)
                    lit[z][x] = tick;
        }
}

static void fire_agrees_with_a_plain_grid_however_the_waits_are_cut(void)
{
    for (uint32_t seed = 1; seed <= 10; seed++) {
        int lit[SIDE + 2][SIDE + 2] = {[8][8] = 1};
        cm_map *map = field_of(SIDE, SIDE, "grass"), *at_once;
        map->header.seed = seed;
        scene_apply(map, EVENT("event: fire, region: [7,7,1,1], chance: 0.4, tick: 1"));
        CHECK_OK(cm_map_clone(map, &at_once, &error));
        for (int tick = 1; tick <= 15; tick++) {
            wait_for(map, 1);
            plain_fire(lit, seed, tick);
            for (int i = 0; i < SIDE * SIDE; i++) {
                int x = i % SIDE, z = i / SIDE, since = lit[z + 1][x + 1];
                CHECK_INT(cm_map_is_burning(map, x, z), since && tick < since + 3);
                CHECK_INT(strcmp(scene_column(map, x, z), "dirt 0..1") == 0,
                          since && tick >= since + 3);
            }
        }
        wait_for(at_once, 15);
        CHECK(scene_same(map, at_once));
        cm_map_free(map);
        cm_map_free(at_once);
    }
}

static cm_map *busy_map(void)
{
    cm_map *map = field_of(3, 2, "grass");
    lay(map, 1, 0, 1, 1, "type: planks, bottom: 1, top: 2");
    scene_apply(map, EVENT("event: fire, region: [0,0,1,1], chance: 0.9, duration: 2"));
    scene_apply(map, EVENT("event: rise, region: [2,1,1,1], by: 1e-1, every: 2"));
    scene_apply(map, EVENT("tick: 2, commits: [" RETYPE("sand") ", " RETYPE("nonesuch") "]"));
    scene_apply(map, "%s",
                EVENT("tick: 3, commits: [{kind: end_match, winner: '12', reason: \"a: \\\"b\\\" "
                      "#c\\n\\u2028\\x7f\"}, " EVENT("event: rise, by: 1e-7, after: 1") "]"));
    wait_for(map, 1);
    return map;
}

static void dumps_in_mid_fire_rebuild_the_bytes(void)
{
    cm_map *map = busy_map(), *rebuilt;
    CHECK(cm_map_flame(map, 1));
    for (cm_format format = CM_FORMAT_YAML; format <= CM_FORMAT_JSON; format++) {
        cm_buffer text = {0};
        CHECK_OK(cm_map_dump(map, format, NULL, cm_buffer_sink(&text), &error));
        CHECK_OK(cm_map_rebuild(text.bytes, text.size, "dump", &rebuilt, &error));
        CHECK(scene_same(map, rebuilt));
        cm_map_free(rebuilt);
        cm_buffer_free(&text);
    }
    cm_map_free(map);
}

static void an_event_is_stored_in_one_spelling(void)
{
    cm_map *map = field_of(2, 1, "stone"), *other = field_of(2, 1, "stone");
    scene_apply(map, EVENT("event: rise, level: 2, after: 4"));
    scene_apply(other, EVENT("TICK: 4, Type: WATER, level: '2.0', region: '0,0,2,1', event: Rise"));
    CHECK(scene_same(map, other));
    CHECK_TEXT(cm_map_find_event(map, "event-4-1")->commit,
               "{\"kind\":\"field_event\",\"event\":\"rise\",\"region\":[0,0,2,1],"
               "\"type\":\"water\",\"level\":2}");
    cm_map_free(map);
    cm_map_free(other);
}

static void a_file_holds_only_json_that_a_dump_gives_back(void)
{
    static const char *const texts[] = {"{\"a\":[1e-7,null,{\"a\":1},{\"a\":{}},\"\\u007f\\n\"]}",
                                        "null",
                                        "{\"a\":1,\"b\":{\"c\":2},\"a\":3}",
                                        "",
                                        "{\"a\": 1}",
                                        "{a:1}",
                                        "[1,]",
                                        "1}\nseed: 2",
                                        "\"\\u0041\"",
                                        "\"\\",
                                        "01",
                                        "{\"a\"}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        cm_map *map = scene_empty(1, 1), *loaded;
        check_context("%s", texts[i]);
        CHECK_OK(
            map_add_record(map, RECORD_EVENT, &(cm_event){"e", 1, 1, .commit = texts[i]}, &error));
        cm_buffer bytes = scene_bytes(map);
        CHECK_INT(cm_map_load(bytes.bytes, bytes.size, &loaded, &error), i ? CM_INVALID : CM_OK);
        cm_map_free(loaded);
        cm_map_free(map);
        cm_buffer_free(&bytes);
    }
}

static void ignore(void *context, const cm_effect *effect)
{
    (void)context, (void)effect;
}

static void every_allocation_may_fail(void)
{
    cm_map *before = busy_map();
    cm_commit *wait;
    CHECK_OK(cm_commit_parse("{kind: wait, ticks: 3}", &wait, &error));
    for (size_t n = 0, failed = 1; failed; n++) {
        cm_map *map = scene_reload(before);
        allocation_fail_after(n);
        cm_status status = cm_map_apply(
            map, wait, &(cm_apply_options){sizeof(cm_apply_options), .report = ignore}, &error);
        failed = allocation_restore();
        CHECK_INT(status, failed ? CM_NO_MEMORY : CM_OK);
        CHECK(scene_same(map, before) == (bool)failed);
        cm_map_free(map);
    }
    cm_commit_free(wait);
    cm_map_free(before);
}

static void a_match_ends_once(void)
{
    cm_map *map = field_of(1, 1, "stone");
    wait_for(map, 7);
    scene_apply(map, "{kind: end_match, winner: red}");
    wait_for(map, 1);
    CHECK_FAILS(scene_try(map, &error, "{kind: end_match}"), CM_REFUSED, "ended at tick 7");
    CHECK_TEXT(cm_map_outcome(map)->winner, "red");
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(
        TEST(events_run_by_tick_then_by_scheduling), TEST(events_repeat_and_are_cancelled),
        TEST(a_refused_run_leaves_nothing_and_the_clock_goes_on), TEST(no_wait_runs_for_ever),
        TEST(fluid_rises_corner_by_corner_and_round_a_deck),
        TEST(fire_keeps_its_material_until_it_burns_out), TEST(fire_is_doused_or_drowned),
        TEST(fire_agrees_with_a_plain_grid_however_the_waits_are_cut),
        TEST(dumps_in_mid_fire_rebuild_the_bytes), TEST(an_event_is_stored_in_one_spelling),
        TEST(a_file_holds_only_json_that_a_dump_gives_back), TEST(every_allocation_may_fail),
        TEST(a_match_ends_once));
}
