/* Templates, recipes, specs and expectations through a game's callbacks, against the disk. */
#include "allocation.h"
#include "base/paths.h"
#include "check.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static cm_error error;

/* ---- A pack, whose lookup is strcmp. None of its paths is on the disk. ---- */

typedef struct packed_file {
    char path[400];
    cm_buffer bytes;
} packed_file;

static struct pack {
    packed_file files[100];
    size_t count;
    int calls, failing_call; /* from 1 */
    char last_asked[400];
} pack;

static void put_bytes(const char *path, const void *bytes, size_t size)
{
    CHECK(pack.count < 100);
    packed_file *file = &pack.files[pack.count++];
    cm_sink sink = cm_buffer_sink(&file->bytes);
    (void)snprintf(file->path, sizeof file->path, "%s", path);
    CHECK_INT(sink.write(sink.context, bytes, size), 0);
}

static void put(const char *path, const char *text)
{
    put_bytes(path, text, strlen(text));
}

static void put_gzip(const char *path, const char *text, size_t size)
{
    static Bytef packed[1 << 16];
    z_stream stream = {.avail_in = (uInt)size, .next_out = packed, .avail_out = sizeof packed};
    memcpy((void *)&stream.next_in, (const void *)&text, sizeof text);
    CHECK_INT(deflateInit2(&stream, 6, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY), Z_OK);
    CHECK_INT(deflate(&stream, Z_FINISH), Z_STREAM_END);
    put_bytes(path, packed, stream.total_out);
    (void)deflateEnd(&stream);
}

static void empty_pack(void)
{
    while (pack.count)
        cm_buffer_free(&pack.files[--pack.count].bytes);
    pack.calls = pack.failing_call = 0;
}

/* The YAML and JSON in examples/ go in pack/. */
static void pack_examples(void)
{
    static const char *const patterns[] = {"examples/s*/*.[yj][as][mo][ln]", "examples/profiles/*",
                                           "examples/campaign/shared/*.yaml",
                                           "examples/campaign/missions/*/*.yaml"};
    glob_t found;
    empty_pack();
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        CHECK_INT(glob(patterns[i], i ? GLOB_APPEND : 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char path[400], text[1 << 14];
        FILE *file = fopen(found.gl_pathv[i], "rb");
        CHECK(file);
        size_t size = fread(text, 1, sizeof text, file);
        (void)fclose(file);
        CHECK(size < sizeof text);
        (void)snprintf(path, sizeof path, "pack%s", strchr(found.gl_pathv[i], '/'));
        put_bytes(path, text, size);
    }
    globfree(&found);
}

/* It writes in small pieces, and takes no notice of what the sink returns. */
static int read_packed(void *context, const char *path, cm_sink sink)
{
    struct pack *own = context;
    (void)snprintf(own->last_asked, sizeof own->last_asked, "%s", path);
    own->calls++;
    for (const packed_file *file = own->files; file < own->files + own->count; file++) {
        if (strcmp(file->path, path) != 0)
            continue;
        for (size_t at = 0, size = file->bytes.size; at < size; at += 100)
            (void)sink.write(sink.context, file->bytes.bytes + at,
                             size - at < 100 ? size - at : 100);
        return own->calls == own->failing_call ? EACCES : 0;
    }
    return ENOENT;
}

/* Backwards, and with no NUL after a name. */
static int list_packed(void *context, const char *folder, cm_sink names)
{
    struct pack *own = context;
    size_t length = strcmp(folder, ".") == 0 ? 0 : strlen(folder) + 1;
    (void)snprintf(own->last_asked, sizeof own->last_asked, "%s", folder);
    for (size_t i = own->count; i--;) {
        const char *path = own->files[i].path;
        char name[402];
        if ((length && strncmp(path, folder, length - 1) != 0) || strchr(path + length, '/'))
            continue;
        int size = snprintf(name, sizeof name, "%s~", path + length);
        (void)names.write(names.context, name, (size_t)size - 1);
    }
    return ++own->calls == own->failing_call ? EACCES : 0;
}

static const cm_files packed = {read_packed, list_packed, &pack};

/* ---- Loading and using ---- */

static cm_map *stamped(const cm_files *files, const char *path, int32_t width, int32_t height)
{
    cm_generate_options options;
    cm_template *building;
    cm_commit *commit;
    cm_map *map;
    cm_generate_options_init(&options, sizeof options);
    options.land = CM_LAND_FLAT;
    options.width = width;
    options.height = height;
    options.flat_top = 3;
    CHECK_OK(cm_map_generate(&options, &map, &error));
    CHECK_OK(cm_template_load_from(files, path, &building, &error));
    int calls = pack.calls;
    CHECK_OK(cm_template_stamp(building, map, NULL, &commit, &error));
    CHECK_OK(cm_map_apply(map, commit, NULL, &error));
    CHECK_INT(pack.calls, calls);
    cm_commit_free(commit);
    cm_template_free(building);
    return map;
}

static cm_map *generated(cm_recipe *recipe)
{
    cm_generate_options options;
    cm_map *map;
    int calls = pack.calls;
    cm_generate_options_init(&options, sizeof options);
    cm_recipe_choose(recipe, &options);
    CHECK_OK(cm_map_generate(&options, &map, &error));
    CHECK_INT(pack.calls, calls);
    cm_recipe_free(recipe);
    return map;
}

/* And frees them. */
static void check_same_maps(cm_map *a, cm_map *b)
{
    CHECK(cm_map_hash(a) == cm_map_hash(b));
    cm_map_free(a);
    cm_map_free(b);
}

static cm_status load_template(const cm_files *files, const char *path)
{
    cm_template *loaded;
    cm_status status = cm_template_load_from(files, path, &loaded, &error);
    CHECK(!loaded == (status != CM_OK));
    cm_template_free(loaded);
    return status;
}

static cm_status load_recipe(const cm_files *files, const char *path)
{
    cm_recipe *loaded;
    cm_status status = cm_recipe_load_from(files, path, &loaded, &error);
    CHECK(!loaded == (status != CM_OK));
    cm_recipe_free(loaded);
    return status;
}

static cm_status load_expectations(const cm_files *files, const char *path)
{
    cm_expectations *loaded;
    cm_status status = cm_expectations_load_from(files, path, &loaded, &error);
    CHECK(!loaded == (status != CM_OK));
    cm_expectations_free(loaded);
    return status;
}

static cm_status load_specs(const cm_files *files, const char *path)
{
    cm_specs *specs;
    cm_status status = cm_specs_new(&specs, &error);
    if (status == CM_OK) {
        status = cm_specs_add_folder_from(specs, files, path, &error);
        CHECK(!cm_specs_at(specs, 0) == (status != CM_OK));
    }
    cm_specs_free(specs);
    return status;
}

/* One of each kind, and each names other files. */
static void pack_small_files(void)
{
    static const char shed[] = "boxes: [{region: [0, 0, 3, 3], type: brick, bottom: 0, top: 2}]";
    empty_pack();
    put("a/yard.yaml", "templates: [{file: '..\\parts\\pair.yaml'}]");
    put("parts/pair.yaml", "templates: [{file: shed.yaml}, {file: ./x/../shed.yaml, at: [4, 0]}]");
    put_gzip("parts/shed.yaml", shed, strlen(shed));
    put("a/land.yaml", "size: 64x64\nrelief: {heightmap: ../heights}\n"
                       "towns: {count: 1, largest: 16, smallest: 12, buildings: [{template: "
                       "'..\\parts\\pair.yaml'}]}");
    put("heights", "2 3\n3 4\n");
    put("a/expect.yaml", "{from: '0,0', to: '1,1', route: yes, profile: ../parts/tall.yaml}");
    put("parts/tall.yaml", "height: 3");
    put("specs/well.yaml", "hp: 7");
    put("specs/notes.txt", "[");
    put("specs/mast.json", "{\"hp\": 9}");
}

static const struct loader {
    cm_status (*load)(const cm_files *files, const char *path);
    const char *path;
    int calls;
    const char *on_disk;
} loaders[] = {{load_template, "a/yard.yaml", 3, "examples/tower.yaml"},
               {load_recipe, "a/land.yaml", 5, "examples/presets/dungeon.yaml"},
               {load_expectations, "a/expect.yaml", 2, "examples/street/expect.yaml"},
               {load_specs, "specs", 3, "examples/specs"}};

static const struct loader *const loaders_end = loaders + sizeof loaders / sizeof *loaders;

/* ---- Tests ---- */

static void a_template_builds_what_it_does_from_the_disk(void)
{
    pack_examples();
    check_same_maps(stamped(&packed, "pack/street/street.yaml", 26, 20),
                    stamped(NULL, "examples/street/street.yaml", 26, 20));
    CHECK_INT(pack.calls, 3); /* the car is read once */
    check_same_maps(stamped(&packed, "pack/campaign/missions/outpost/sites.yaml", 56, 32),
                    stamped(NULL, "examples/campaign/missions/outpost/sites.yaml", 56, 32));
}

static void a_template_in_tiles_is_not_fetched_again_for_its_map(void)
{
    empty_pack();
    put("outer", "templates: [{file: inner}]");
    put("inner", "boxes: [{region: [0, 0, 1, 1], type: brick, bottom: 0, top: 2 tiles}]");
    put("plain", "templates: [{file: metres}]");
    put("metres", "boxes: [{region: [0, 0, 1, 1], type: brick, bottom: 0, top: 2}]");
    check_same_maps(stamped(&packed, "outer", 4, 4), stamped(&packed, "plain", 4, 4));
}

static void a_recipe_makes_what_it_does_from_the_disk(void)
{
    cm_recipe *ours, *theirs;
    pack_examples();
    CHECK_OK(
        cm_recipe_load_from(&packed, "./pack//campaign/missions/hamlet/land.yaml", &ours, &error));
    CHECK_TEXT(cm_recipe_file(ours, 0), "pack/campaign/missions/hamlet/land.yaml");
    CHECK_TEXT(cm_recipe_file(ours, 1), "pack/campaign/shared/hut.yaml");
    CHECK_OK(cm_recipe_load("examples/campaign/missions/hamlet/land.yaml", &theirs, &error));
    check_same_maps(generated(ours), generated(theirs));
}

static void a_map_remakes_itself_though_its_recipe_had_backslashes(void)
{
    cm_recipe *recipe;
    pack_small_files();
    CHECK_OK(cm_recipe_load_from(&packed, "a/land.yaml", &recipe, &error));
    cm_map *map = generated(recipe);
    empty_pack();
    CHECK_OK(cm_recipe_from_map(map, &recipe, &error));
    check_same_maps(map, generated(recipe));
}

static void two_files_are_not_stored_under_one_name(void)
{
    cm_recipe *recipe;
    pack_small_files();
    put("a/shed.yaml", "boxes: [{region: [0, 0, 1, 1], type: steel, bottom: 0, top: 2}]");
    put("a/both.yaml",
        "towns: {buildings: [{template: shed.yaml}, {template: '..\\parts\\pair.yaml'}]}");
    CHECK_FAILS(cm_recipe_load_from(&packed, "a/both.yaml", &recipe, &error), CM_INVALID,
                "a/shed.yaml and parts/shed.yaml would both be stored as shed.yaml");
}

static void stored_names_are_read_as_release_0_1_wrote_them(void)
{
    static const char text[] =
        "{size: [40,40], towns: {count: 1, buildings: [{template: sub/a.yaml}]}, files: {"
        "sub/a.yaml: 'templates: [{file: \"b:x\\\\y.yaml\"}]',"
        "'sub/b:x\\y.yaml': 'boxes: [{region: [0,0,2,2], type: brick, bottom: 0, top: 2}]'}}";
    cm_recipe *recipe;
    CHECK_OK(cm_recipe_parse(text, strlen(text), "stored", &recipe, &error));
    cm_recipe_free(recipe);
}

static void specs_are_those_from_the_disk(void)
{
    cm_specs *ours, *theirs;
    size_t count = 0;
    pack_examples();
    CHECK_OK(cm_specs_new(&ours, &error));
    CHECK_OK(cm_specs_new(&theirs, &error));
    CHECK_OK(cm_specs_add_folder_from(ours, &packed, "pack\\specs\\", &error));
    CHECK_OK(cm_specs_add_folder(theirs, "examples/specs", &error));
    for (const cm_spec *spec; (spec = cm_specs_at(theirs, count)); count++) {
        CHECK(cm_specs_at(ours, count));
        CHECK_TEXT(cm_specs_at(ours, count)->id, spec->id);
        CHECK_INT(cm_specs_at(ours, count)->hp, spec->hp);
    }
    CHECK(count >= 5 && !cm_specs_at(ours, count));
    put("well.yaml", "hp: 7");
    CHECK_OK(cm_specs_add_folder_from(ours, &packed, "", &error));
    CHECK_INT(cm_specs_find(ours, "well")->hp, 7);
    cm_specs_free(ours);
    cm_specs_free(theirs);
}

static void count_result(void *context, const cm_result *result)
{
    ((int *)context)[result->passed]++;
}

static void expectations_use_the_packed_profiles(void)
{
    cm_expectations *expectations;
    int results[2] = {0};
    pack_examples();
    cm_map *map = stamped(&packed, "pack/street/street.yaml", 26, 20);
    CHECK_OK(cm_expectations_load_from(&packed, "pack/street/expect.yaml", &expectations, &error));
    CHECK_TEXT(cm_expectations_file(expectations, 0), "pack/profiles/soldier.yaml");
    empty_pack();
    CHECK_OK(cm_map_expect(map, expectations, NULL, count_result, results, &error));
    CHECK(results[false] == 0 && results[true] > 20 && pack.calls == 0);
    cm_expectations_free(expectations);
    cm_map_free(map);
}

static void paths_are_tidy(void)
{
    static const char *const cases[][2] = {{"", "."},
                                           {"a/..", "."},
                                           {"./a//b/./c/", "a/b/c"},
                                           {"a\\b\\..\\c", "a/c"},
                                           {"a/../../b", "../b"},
                                           {"../a/../../b", "../../b"},
                                           {"/a/../../b", "/b"},
                                           {"/", "/"},
                                           {".../..a/a..", ".../..a/a.."},
                                           {"C:\\a\\..\\..\\b", "C:/b"},
                                           {"C:..\\a", "C:../a"},
                                           {"\\\\host\\share\\a", "//host/share/a"},
                                           {"res://a/../b", "res://b"},
                                           {"ab:c/../d", "d"}};
    empty_pack();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        CHECK_FAILS(load_template(&packed, cases[i][0]), CM_IO, "No such file");
        CHECK_TEXT(pack.last_asked, cases[i][1]);
    }
}

static void a_name_is_beside_its_file_unless_it_has_a_root(void)
{
    static const char *const cases[][4] = {/* file, name, POSIX, portable */
                                           {"a/b", "c", "a/c", "a/c"},
                                           {"a\\b", "c", "c", "a\\c"},
                                           {"a/b", "/c", "/c", "/c"},
                                           {"/b", "c", "/c", "/c"},
                                           {"a/b", "\\c", "a/\\c", "\\c"},
                                           {"a/b", "D:\\c", "a/D:\\c", "D:\\c"},
                                           {"D:b", "c", "c", "D:c"},
                                           {"a/b", "\\\\host\\c", "a/\\\\host\\c", "\\\\host\\c"},
                                           {"res://b", "c", "res://c", "res://c"}};
    arena arena = {0};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        CHECK_TEXT(path_beside(&arena, POSIX_PATHS, cases[i][0], cases[i][1]), cases[i][2]);
        CHECK_TEXT(path_beside(&arena, PORTABLE_PATHS, cases[i][0], cases[i][1]), cases[i][3]);
    }
    arena_free(&arena);
}

static void the_disk_is_never_tried(void)
{
    empty_pack();
    for (const struct loader *it = loaders; it < loaders_end; it++) {
        CHECK_OK(it->load(NULL, it->on_disk));
        CHECK(it->load(&packed, it->on_disk) != CM_OK);
    }
    put("t", "templates: [{file: examples/tower.yaml}]");
    put("r", "towns: {buildings: [{template: examples/tower.yaml}]}");
    put("h", "relief: {heightmap: Makefile}");
    put("e", "{from: a, to: b, route: yes, profile: examples/profiles/cart.yaml}");
    CHECK_FAILS(load_template(&packed, "t"), CM_IO, "t:1:13: examples/tower.yaml: No such file");
    CHECK_FAILS(load_recipe(&packed, "r"), CM_IO, "r:1:32: examples/tower.yaml: No such file");
    CHECK_FAILS(load_recipe(&packed, "h"), CM_IO, "h:1:21: Makefile: No such file");
    CHECK_FAILS(load_expectations(&packed, "e"), CM_IO,
                "e:1:39: examples/profiles/cart.yaml: No such file");
}

static void any_call_may_fail_and_is_named(void)
{
    pack_small_files();
    for (const struct loader *it = loaders; it < loaders_end; it++) {
        for (pack.failing_call = 1; pack.failing_call <= it->calls; pack.failing_call++) {
            check_context("%s, call %d", it->path, pack.failing_call);
            pack.calls = 0;
            CHECK_FAILS(it->load(&packed, it->path), CM_IO, ": Permission denied");
            CHECK(strstr(error.message, pack.last_asked));
        }
        pack.failing_call = 0;
        CHECK_OK(it->load(&packed, it->path));
        CHECK_FAILS(it->load(&(cm_files){.list = list_packed, .context = &pack}, it->path),
                    CM_INVALID, "has no 'read'");
    }
    CHECK_FAILS(load_specs(&(cm_files){read_packed, NULL, &pack}, "specs"), CM_INVALID,
                "specs: the cm_files has no 'list'");
}

static void an_empty_file_is_refused(void)
{
    empty_pack();
    put("nothing.yaml", "");
    for (const struct loader *it = loaders; it < loaders_end; it++)
        CHECK_FAILS(it->load(&packed, it->load == load_specs ? "." : "nothing.yaml"), CM_INVALID,
                    "nothing.yaml");
}

static void a_cycle_is_found_however_it_is_spelt(void)
{
    empty_pack();
    put("a/one", "templates: [{file: ../b/./two}]");
    put("b/two", "templates: [{file: '..\\b\\..\\a\\one'}]");
    put("a/land", "towns: {buildings: [{template: one}]}");
    CHECK_FAILS(load_template(&packed, "a//one"), CM_INVALID,
                "b/two:1:13: a/one would include itself");
    CHECK_INT(pack.calls, 2);
    CHECK_FAILS(load_recipe(&packed, "a/land"), CM_LIMIT, "nested past the limit");
}

static int read_without_end(void *context, const char *path, cm_sink sink)
{
    int *problem = context;
    while (!(*problem = sink.write(sink.context, path, strlen(path))))
        continue;
    return *problem;
}

static void the_limits_hold(void)
{
    static char spaces[900000];
    int problem;
    memset(spaces, ' ', sizeof spaces);
    empty_pack();
    put_gzip("bomb", spaces, sizeof spaces);
    put_bytes("short", pack.files[0].bytes.bytes, 100);
    put_bytes("large", spaces, sizeof spaces);
    CHECK_FAILS(load_template(&packed, "short"), CM_INVALID, "short: the gzip data is cut short");
    CHECK_INT(setenv("COLMAP_MAX_MEMORY", "800K", 1), 0);
    CHECK_FAILS(load_template(&packed, "bomb"), CM_LIMIT, "bomb: the gzip data swells");
    CHECK_FAILS(load_template(&packed, "large"), CM_LIMIT, "large: the text needs");
    CHECK_FAILS(load_recipe(&(cm_files){read_without_end, NULL, &problem}, "endless"), CM_LIMIT,
                "endless: the text needs");
    CHECK_INT(problem, EFBIG);
    CHECK_INT(unsetenv("COLMAP_MAX_MEMORY"), 0);
}

static void any_allocation_may_fail(void)
{
    pack_small_files();
    for (const struct loader *it = loaders; it < loaders_end; it++)
        for (size_t n = 0;; n++) {
            check_context("%s, allocation %zu", it->path, n);
            allocation_fail_after(n);
            cm_status status = it->load(&packed, it->path);
            bool failed = allocation_restore();
            CHECK_INT(status, failed ? CM_NO_MEMORY : CM_OK);
            if (!failed)
                break;
        }
    empty_pack();
}

int main(void)
{
    return RUN_TESTS(TEST(a_template_builds_what_it_does_from_the_disk),
                     TEST(a_template_in_tiles_is_not_fetched_again_for_its_map),
                     TEST(a_recipe_makes_what_it_does_from_the_disk),
                     TEST(a_map_remakes_itself_though_its_recipe_had_backslashes),
                     TEST(two_files_are_not_stored_under_one_name),
                     TEST(stored_names_are_read_as_release_0_1_wrote_them),
                     TEST(specs_are_those_from_the_disk),
                     TEST(expectations_use_the_packed_profiles), TEST(paths_are_tidy),
                     TEST(a_name_is_beside_its_file_unless_it_has_a_root),
                     TEST(the_disk_is_never_tried), TEST(any_call_may_fail_and_is_named),
                     TEST(an_empty_file_is_refused), TEST(a_cycle_is_found_however_it_is_spelt),
                     TEST(the_limits_hold), TEST(any_allocation_may_fail));
}
