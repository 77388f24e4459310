/* cm-gen: make a map. */
#include "cli/cli.h"

#include <math.h>
#include <string.h>

static struct {
    const char *size, *seed, *flat, *vertical_bounds, *preset, *remake, *jobs, *depfile;
    bool empty, example;
} given;

static const cli_option options[] = {
    {"preset", 0, "NAME", "follow a built-in recipe", .value = &given.preset},
    {"remake", 0, "MAP", "follow the recipe that a map holds", .value = &given.remake},
    {"example", 0, NULL, "print the recipe, to copy and change", .flag = &given.example},
    {"size", 0, "WxH", "columns east by columns south (32x32)", .value = &given.size},
    {"seed", 0, "N", "which land to make (1)", .value = &given.seed},
    {"flat", 0, "TOP", "one layer of stone, from 0 to TOP metres", .value = &given.flat},
    {"empty", 0, NULL, "no layers at all", .flag = &given.empty},
    {"vertical-bounds", 0, "N", "the greatest height allowed, in metres (256)",
     .value = &given.vertical_bounds},
    {"jobs", 'j', "N", "threads to use (one for each processor)", .value = &given.jobs},
    {"depfile", 0, "FILE", "list the files read, as a rule for make", .value = &given.depfile},
    {0},
};

static void list_presets(const char *topic)
{
    if (topic)
        cli_fail("--help takes no topic; --preset NAME --example prints a recipe");
    printf("Presets:");
    for (size_t i = 0; cm_preset_name(i); i++)
        printf(" %s", cm_preset_name(i));
    printf("\n");
}

static const cli_tool tool = {
    .name = "cm-gen",
    .operands = "[RECIPE | DUMP]",
    .summary = "Make a map: gentle open land, or what a recipe or a dump describes (- for stdin).",
    .example = "cm-gen --size 48x32 --seed 7 | cm-dump",
    .traits = CLI_WRITES_MAP,
    .options = options,
    .help = list_presets,
};

/* One that is typed with a unit is rounded to whole metres. */
static int32_t read_vertical_bounds(const char *text)
{
    char whole[CLI_NUMBER_SIZE];
    if (text[strspn(text, " +-.0123456789")]) {
        snprintf(whole, sizeof whole, "%.9g",
                 round(cli_length_by_cell("--vertical-bounds", text, 0)));
        text = whole;
    }
    return (int32_t)cli_integer("--vertical-bounds", text, 1, CM_MAX_VERTICAL_BOUNDS);
}

static void take_options(cm_generate_options *land)
{
    if (given.size) {
        int32_t size[2];
        cli_integers("--size", given.size, "WxH", size);
        land->width = size[0];
        land->height = size[1];
    }
    if (given.seed)
        land->seed = (uint32_t)cli_integer("--seed", given.seed, 0, UINT32_MAX);
    if (given.vertical_bounds)
        land->vertical_bounds = read_vertical_bounds(given.vertical_bounds);
    if (given.flat)
        land->flat_top = cli_length_by_cell("--flat", given.flat, 1);
    land->land = given.flat ? CM_LAND_FLAT : given.empty ? CM_LAND_EMPTY : CM_LAND_GENTLE;
    land->jobs = cli_jobs(given.jobs);
}

/* `recipe` may be NULL. */
static cm_map *generate(const cm_recipe *recipe)
{
    cm_generate_options land;
    cli_progress bar = {0};
    cm_map *map;
    cm_error error;
    cm_generate_options_init(&land, sizeof land);
    if (recipe)
        cm_recipe_choose(recipe, &land);
    take_options(&land);
    land.progress = cli_show_progress;
    land.progress_context = &bar;
    cm_status status = cm_map_generate(&land, &map, &error);
    cli_end_progress(&bar);
    cli_check(status, &error);
    return map;
}

/* Gives a recipe or, for a dump, its map. */
static void read_operand(const char *path, cm_recipe **recipe, cm_map **map)
{
    cm_buffer text = cli_read_text(path);
    const char *name = cli_input_name(path);
    cm_error error;
    if (cm_text_is_recipe(text.bytes, text.size))
        cli_check(cm_recipe_parse(text.bytes, text.size, name, recipe, &error), &error);
    else
        cli_check(cm_map_rebuild(text.bytes, text.size, name, map, &error), &error);
    cm_buffer_free(&text);
    for (size_t n = 0; *recipe && cm_recipe_file(*recipe, n); n++)
        cli_note_text(cm_recipe_file(*recipe, n));
    if (*map && (given.size || given.seed || given.vertical_bounds || given.example))
        cli_fail(
            "%s has no stage such as 'relief', so it is a dump, which says all there is to its "
            "map: give it, or options that make land, not both",
            name);
}

static cm_recipe *stored_recipe(const char *path)
{
    cm_map *map = cli_read_map(path);
    cm_recipe *recipe;
    cm_error error;
    if (cm_recipe_from_map(map, &recipe, &error) != CM_OK)
        cli_fail("%s: %s", cli_input_name(path), error.message);
    cm_map_free(map);
    return recipe;
}

static void check_usage(const cli_arguments *arguments)
{
    if (arguments->operand_count > 1)
        cli_fail("one recipe or dump makes one map, but '%s' is a second", arguments->operands[1]);
    cli_at_most_one("--flat and --empty", (given.flat != NULL) + given.empty);
    cli_at_most_one("a file, --preset, --remake, --flat and --empty",
                    (int)arguments->operand_count + (given.preset != NULL) +
                        (given.remake != NULL) + (given.flat != NULL) + given.empty);
    if (given.example && (given.flat || given.empty || given.size || given.seed ||
                          given.vertical_bounds || given.depfile))
        cli_fail("--example prints a recipe as it stands; leave out the options that make a map");
    cli_check_depfile(given.depfile, arguments);
    if (!given.example)
        cli_check_map_output(arguments);
}

static void print_recipe(const cm_recipe *recipe, const char *path)
{
    const char *text = cm_recipe_text(recipe);
    cli_write_text(path, *text == '{' ? CLI_JSON : CLI_YAML, text);
}

static void write_map(const cm_map *map, const cli_arguments *arguments)
{
    cli_output *rule = cli_begin_depfile(given.depfile, arguments, given.remake);
    cli_write_map(map, arguments);
    cli_close(rule);
}

int main(int argc, char **argv)
{
    cli_arguments arguments = cli_start(&tool, argc, argv);
    cm_recipe *recipe = NULL;
    cm_map *map = NULL;
    cm_error error;
    check_usage(&arguments);
    if (arguments.operand_count)
        read_operand(arguments.operands[0], &recipe, &map);
    else if (given.remake)
        recipe = stored_recipe(given.remake);
    else if (given.preset || given.example)
        cli_check(cm_recipe_preset(given.preset ? given.preset : "island", &recipe, &error),
                  &error);
    if (given.example)
        print_recipe(recipe, arguments.output_path);
    else
        write_map(map ? map : generate(recipe), &arguments);
    cm_recipe_free(recipe);
    cli_exit(EXIT_DONE);
}
