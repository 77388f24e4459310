/* Paths, the locale, the environment and threads on Windows. Run it in an empty folder. It prints
 * each check that fails, and then how many passed. */
#include <colmap.h>

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* "Straße 地図" and "büro.yaml". */
#define FOLDER     \
    "Stra\xc3\x9f" \
    "e \xe5\x9c\xb0\xe5\x9b\xb3"
#define OFFICE "b\xc3\xbcro.yaml"
#define WIDE_FOLDER L"Stra\u00dfe \u5730\u56f3"
#define WIDE_OFFICE L"b\u00fcro.yaml"
#define BOX "boxes: [{region: [0, 0, 3, 3], type: brick, bottom: 0, top: 2.5e0}]"

#define CHECK(condition) check(condition, __LINE__)
#define FAILS(call, expected, words) CHECK((call) == (expected) && strstr(error.message, words))

static cm_error error;
static int passed, failed;
static char here[3 * MAX_PATH]; /* with its drive */

static bool check(bool holds, int line)
{
    if (!holds)
        printf("line %d fails; the last error was: %s\n", line, error.message);
    ++*(holds ? &passed : &failed);
    return holds;
}

static void put(const wchar_t *path, const char *text)
{
    FILE *file = _wfopen(path, L"wb");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        abort();
}

static void make_files(void)
{
    wchar_t wide[MAX_PATH];
    char text[sizeof here + 100];
    GetCurrentDirectoryW(MAX_PATH, wide);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, here, sizeof here, NULL, NULL);
    CreateDirectoryW(WIDE_FOLDER, NULL);
    CreateDirectoryW(WIDE_FOLDER L"\\sites", NULL);
    CreateDirectoryW(WIDE_FOLDER L"\\specs", NULL);
    put(WIDE_FOLDER L"\\" WIDE_OFFICE, BOX);
    put(WIDE_FOLDER L"\\sites\\up.yaml", "templates: [{file: '..\\" OFFICE "'}]");
    put(WIDE_FOLDER L"\\sites\\loop.yaml", "templates: [{file: '..\\SITES/loop.yaml'}]");
    put(WIDE_FOLDER L"\\sites\\device.yaml", "templates: [{file: NUL}]");
    put(WIDE_FOLDER L"\\sites\\folder.yaml", "templates: [{file: ../specs}]");
    snprintf(text, sizeof text, "templates: [{file: '%s\\" FOLDER "\\" OFFICE "'}]", here);
    put(WIDE_FOLDER L"\\sites\\drive.yaml", text);
    snprintf(text, sizeof text, "templates: [{file: '%s/" FOLDER "/" OFFICE "'}]", here + 2);
    put(WIDE_FOLDER L"\\sites\\rooted.yaml", text);
    put(WIDE_FOLDER L"\\specs\\well.yaml", "hp: 7");
    put(WIDE_FOLDER L"\\specs\\\u5854.json", "{\"id\": \"mast\", \"hp\": 9}");
    /* Read as text, the picture would lose its carriage return and end at its 26. */
    put(WIDE_FOLDER L"\\heights.pgm", "P5 2 2 255\n\r\n\x1a\x1b");
    put(WIDE_FOLDER L"\\land.yaml",
        "size: 96x96\nrelief: {heightmap: '.\\heights.pgm', height: 2}\n"
        "towns: {count: 1, largest: 16, smallest: 12, buildings: [{template: 'sites\\up.yaml'}]}");
    put(WIDE_FOLDER L"\\tall.yaml", "height: 3");
    put(WIDE_FOLDER L"\\sites\\expect.yaml",
        "{from: a, to: b, route: yes, profile: '..\\tall.yaml'}");
}

/* The hash of flat land with a template on it, or 0. It frees the template. */
static uint64_t hash_with(cm_template *building)
{
    cm_generate_options options;
    cm_commit *commit = NULL;
    cm_map *map = NULL;
    cm_generate_options_init(&options, sizeof options);
    options.land = CM_LAND_FLAT;
    bool built = building && cm_map_generate(&options, &map, &error) == CM_OK &&
                 cm_template_stamp(building, map, NULL, &commit, &error) == CM_OK &&
                 cm_map_apply(map, commit, NULL, &error) == CM_OK;
    uint64_t hash = built ? cm_map_hash(map) : 0;
    cm_commit_free(commit);
    cm_map_free(map);
    cm_template_free(building);
    return hash;
}

static bool is_the_office(const char *path)
{
    cm_template *typed, *loaded;
    cm_template_parse(BOX, strlen(BOX), "box", &typed, &error);
    cm_template_load(path, &loaded, &error);
    uint64_t expected = hash_with(typed);
    return hash_with(loaded) == expected && expected;
}

static void check_templates(void)
{
    char path[sizeof here + 100];
    cm_template *none;
    CHECK(is_the_office(FOLDER "/" OFFICE));
    CHECK(is_the_office(FOLDER "\\" OFFICE));
    CHECK(is_the_office(FOLDER "\\sites\\up.yaml"));
    CHECK(is_the_office(FOLDER "/sites/drive.yaml"));
    CHECK(is_the_office(FOLDER "/sites/rooted.yaml"));
    snprintf(path, sizeof path, "%s\\" FOLDER "/sites\\up.yaml", here);
    CHECK(path[1] == ':' && is_the_office(path));
    snprintf(path, sizeof path, "%.2s" FOLDER "\\sites\\up.yaml", here);
    CHECK(is_the_office(path));
    FAILS(cm_template_load(FOLDER "\\none.yaml", &none, &error), CM_IO,
          FOLDER "\\none.yaml: No such file or directory");
    FAILS(cm_template_load("", &none, &error), CM_IO, ": No such file");
    FAILS(cm_template_load("b\xfcro.yaml", &none, &error), CM_IO, "b\\xfcro.yaml: ");
    FAILS(cm_template_load(FOLDER, &none, &error), CM_IO, FOLDER ": Is a directory");
    FAILS(cm_template_load(FOLDER "/sites/loop.yaml", &none, &error), CM_INVALID,
          "would include itself");
    FAILS(cm_template_load(FOLDER "/sites/device.yaml", &none, &error), CM_INVALID,
          "NUL is not an ordinary file");
    FAILS(cm_template_load(FOLDER "/sites/folder.yaml", &none, &error), CM_INVALID,
          "specs is not an ordinary file");
}

static void check_long_path(void)
{
    wchar_t wide[1000] = L"\\\\?\\";
    char path[1000] = ".";
    GetCurrentDirectoryW(MAX_PATH, wide + 4);
    while (strlen(path) < MAX_PATH + 100) {
        CreateDirectoryW(wcscat(wide, L"\\a folder with quite a long name"), NULL);
        strcat(path, "/a folder with quite a long name");
    }
    put(wcscat(wide, L"\\box.yaml"), BOX);
    CHECK(is_the_office(strcat(path, "/box.yaml")));
}

static void check_specs(const char *folder)
{
    cm_specs *specs;
    if (!CHECK(cm_specs_new(&specs, &error) == CM_OK))
        return;
    FAILS(cm_specs_add_folder(specs, "nowhere", &error), CM_IO, "nowhere: No such file");
    FAILS(cm_specs_add_folder(specs, FOLDER "/" OFFICE, &error), CM_IO, "Not a directory");
    CHECK(cm_specs_add_folder(specs, folder, &error) == CM_OK);
    const cm_spec *well = cm_specs_find(specs, "well"), *mast = cm_specs_find(specs, "mast");
    CHECK(well && well->hp == 7 && mast && mast->hp == 9);
    cm_specs_free(specs);
}

static void check_expectations(void)
{
    cm_expectations *expectations;
    CHECK(cm_expectations_load_from(NULL, FOLDER "\\sites\\expect.yaml", &expectations, &error) ==
          CM_OK);
    cm_expectations_free(expectations);
}

static cm_status generate(const cm_recipe *recipe, int32_t jobs, cm_map **map)
{
    cm_generate_options options;
    cm_generate_options_init(&options, sizeof options);
    cm_recipe_choose(recipe, &options);
    options.jobs = jobs;
    return cm_map_generate(&options, map, &error);
}

/* A sum over many routes, which take the map's locks and prepare its landmarks. */
typedef struct route_job {
    const cm_map *map;
    double cost;
} route_job;

static DWORD WINAPI sum_routes(void *context)
{
    route_job *job = context;
    cm_router *router;
    const cm_route *route;
    if (cm_router_new(job->map, NULL, &router, NULL) != CM_OK)
        return 1;
    for (int32_t i = 0; i < 96; i++)
        if (cm_router_find(router, (cm_surface){0, i, -1}, (cm_surface){95, 95 - i, -1}, &route,
                           NULL) == CM_OK)
            job->cost += route->cost;
    cm_router_free(router);
    return 0;
}

static void check_threads(void)
{
    cm_recipe *recipe;
    cm_map *alone = NULL, *shared = NULL;
    if (!CHECK(cm_recipe_load(FOLDER "\\land.yaml", &recipe, &error) == CM_OK))
        return;
    SetEnvironmentVariableA("COLMAP_MAX_MEMORY", "1.5K");
    FAILS(generate(recipe, 1, &alone), CM_LIMIT, "COLMAP_MAX_MEMORY");
    SetEnvironmentVariableA("COLMAP_MAX_MEMORY", NULL);
    if (CHECK(generate(recipe, 1, &alone) == CM_OK && generate(recipe, 4, &shared) == CM_OK)) {
        route_job expected = {alone, 0}, jobs[4];
        HANDLE threads[4];
        CHECK(cm_map_hash(alone) == cm_map_hash(shared));
        sum_routes(&expected);
        for (int i = 0; i < 4; i++) {
            jobs[i] = (route_job){shared, 0};
            threads[i] = CreateThread(NULL, 0, sum_routes, &jobs[i], 0, NULL);
        }
        WaitForMultipleObjects(4, threads, TRUE, INFINITE);
        for (int i = 0; i < 4; i++)
            CHECK(jobs[i].cost == expected.cost && expected.cost > 96 * 95);
    }
    cm_map_free(alone);
    cm_map_free(shared);
    cm_recipe_free(recipe);
}

/* Whether a commit that is read with one spelling of a number is written with the other. */
static bool is_echoed(const char *typed, const char *written)
{
    char text[200];
    cm_commit *commit;
    cm_buffer json = {0};
    snprintf(text, sizeof text,
             "{kind: field_event, event: fire, region: [0, 0, 1, 1], chance: %s}", typed);
    bool echoed = cm_commit_parse(text, &commit, &error) == CM_OK &&
                  cm_commit_write(commit, cm_buffer_sink(&json), &error) == CM_OK &&
                  strstr(json.bytes, written);
    cm_commit_free(commit);
    cm_buffer_free(&json);
    return echoed;
}

static void check_numbers(void)
{
    CHECK(is_echoed("15.0e-21", ":1.5e-20}"));
    CHECK(is_echoed("0.300000000000000044409", ":0.30000000000000004}"));
}

int main(void)
{
    CHECK(setlocale(LC_ALL, "German") && *localeconv()->decimal_point == ',');
    make_files();
    check_templates();
    check_long_path();
    check_specs(FOLDER "\\specs");
    check_specs(FOLDER "/specs\\");
    check_expectations();
    check_threads();
    check_numbers();
    printf("%d passed, %d failed\n", passed, failed);
    return failed > 0;
}
