/* cm-dump: show or convert a map. */
#include "cli/cli.h"

#include <inttypes.h>

enum {
    FORMAT_MAP = CM_FORMAT_TSV + 1
};

static const char *const format_names[] = {"text", "yaml", "json", "tsv", "map", NULL};

static struct {
    const char *format, *region, *column, *slice, *section, *width, *team;
    bool hash, catalog, recipe;
    cm_overlay *overlay;
} given;

static void add_overlay(const char *path)
{
    cli_add_overlay(&given.overlay, path);
}

static const cli_option options[] = {
    {"format", 'f', "FORMAT", "text, yaml, json, tsv or map (as -o ends, or text)",
     .value = &given.format},
    {"region", 0, "X,Z,W,H", "only these columns; with --format map, crop", .value = &given.region},
    {"column", 0, "X,Z", "the layers of one column", .value = &given.column},
    {"slice", 0, "Y", "a level cut at this height", .value = &given.slice},
    {"section", 0, "z=N|x=N", "an upright cut along a row or a line", .value = &given.section},
    {"overlay", 0, "FILE", "draw --json answers of cm-path and cm-los", .each = add_overlay},
    {"as", 0, "TEAM", "the map as this team knows it", .value = &given.team},
    {"width", 0, "N", "characters to a line of a picture", .value = &given.width},
    {"hash", 0, NULL, "the map's hash", .flag = &given.hash},
    {"recipe", 0, NULL, "the recipe that made it, for cm-gen", .flag = &given.recipe},
    {"catalog", 0, NULL, "the materials, and a named map's own", .flag = &given.catalog},
    {0},
};

static const cli_tool tool = {
    .name = "cm-dump",
    .operands = "[MAP]",
    .summary = "Show a map as a plan, a cut or a table, or convert it.",
    .example = "cm-gen | cm-stamp building.yaml | cm-dump --section z=16",
    .traits = CLI_READS_MAP | CLI_MAP_OPERAND | CLI_WRITES_MAP,
    .options = options,
};

static cm_view_options choose_view(const char *output_path)
{
    cm_view_options view;
    cm_view_options_init(&view, sizeof view);
    view.colour = cli_wants_colour(output_path);
    view.overlay = given.overlay;
    if (given.width)
        view.line_width = (int32_t)cli_integer("--width", given.width, 20, 1000000);
    else if (cli_terminal_width(output_path) >= 20)
        view.line_width = cli_terminal_width(output_path);
    if (given.region)
        view.region = cli_region("--region", given.region);
    if (given.section)
        view.kind =
            cli_section(given.section, &view.x, &view.z) ? CM_VIEW_SECTION_X : CM_VIEW_SECTION_Z;
    if (given.slice)
        view.kind = CM_VIEW_SLICE;
    if (given.column) {
        int32_t at[2];
        cli_integers("--column", given.column, "X,Z", at);
        view.kind = CM_VIEW_COLUMN;
        view.x = at[0];
        view.z = at[1];
    }
    return view;
}

/* The name given to -o chooses only among the formats that the other options allow. */
static int choose_format(const char *path)
{
    static const struct {
        const char *extension;
        int format;
    } known[] = {{".yaml", CM_FORMAT_YAML},
                 {".yml", CM_FORMAT_YAML},
                 {".json", CM_FORMAT_JSON},
                 {".tsv", CM_FORMAT_TSV},
                 {".cmap", FORMAT_MAP}};
    if (given.format)
        return cli_choice("--format", given.format, format_names);
    bool only_text = given.slice || given.section || given.overlay || given.hash;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (!cli_has_extension(path, known[i].extension))
            continue;
        if (only_text || (given.recipe && known[i].format == FORMAT_MAP))
            cli_fail("this is written only as text, not as a %s file: end the name in .txt",
                     known[i].extension);
        return given.recipe ? CM_FORMAT_TEXT : known[i].format;
    }
    return CM_FORMAT_TEXT;
}

static cli_content content_of(int format)
{
    if (given.format)
        return CLI_ANY_TEXT;
    if (given.recipe || format == CM_FORMAT_JSON)
        return CLI_JSON;
    return format == CM_FORMAT_YAML ? CLI_YAML : CLI_TEXT;
}

static void check_choices(int format, const cli_arguments *arguments)
{
    cli_at_most_one("--column, --slice, --section, --hash and --catalog",
                    (given.column != NULL) + (given.slice != NULL) + (given.section != NULL) +
                        given.hash + given.catalog);
    cli_at_most_one("--region, --column, --hash and --catalog",
                    (given.region != NULL) + (given.column != NULL) + given.hash + given.catalog);
    if ((given.slice || given.section || given.hash) && format != CM_FORMAT_TEXT)
        cli_fail("--slice, --section and --hash are shown as text; leave out --format %s",
                 format_names[format]);
    if (given.overlay && (given.column || given.slice || given.section || given.hash ||
                          given.catalog || format != CM_FORMAT_TEXT))
        cli_fail("--overlay is drawn on the plan, and on no other view or format");
    if (given.recipe && (given.format || given.region || given.column || given.slice ||
                         given.section || given.overlay || given.hash || given.catalog))
        cli_fail("--recipe prints the whole recipe as JSON, and goes with no view or format");
    if (given.catalog && format == FORMAT_MAP)
        cli_fail("--catalog is listed as text, yaml, json or tsv");
    if (format != FORMAT_MAP && arguments->save_given)
        cli_fail("--schema and --lossy go with --format map");
}

static void convert(const cm_map *map, const cm_region *region, const cli_arguments *arguments)
{
    cm_map *cropped = NULL;
    cm_error error;
    if (region)
        cli_check(cm_map_crop(map, *region, &cropped, &error), &error);
    cli_write_map(region ? cropped : map, arguments);
}

static const char *stored_recipe(const cm_map *map)
{
    if (!cm_map_origin(map))
        cli_fail("the map holds no recipe: it was not made from one, or was cropped, saved as "
                 "schema 1 or made for a team");
    return cm_map_origin(map)->recipe;
}

static void show(const cm_map *map, cm_format format, const cm_view_options *view,
                 const cm_region *region, const cli_arguments *arguments)
{
    cli_output *output = cli_open_answer(arguments);
    cm_error error;
    if (given.hash)
        cli_print(output, "%016" PRIx64 "\n", cm_map_hash(map));
    else if (given.recipe)
        cli_print(output, "%s\n", stored_recipe(map));
    else if (given.catalog)
        cli_check(cm_catalog_dump(map, format, cli_sink(output), &error), &error);
    else if (format == CM_FORMAT_TEXT)
        cli_check(cm_map_view(map, view, cli_sink(output), &error), &error);
    else
        cli_check(cm_map_dump(map, format, region, cli_sink(output), &error), &error);
    cli_close(output);
}

int main(int argc, char **argv)
{
    cli_arguments arguments = cli_start(&tool, argc, argv);
    int format = choose_format(arguments.output_path);
    check_choices(format, &arguments);
    cm_view_options view = choose_view(arguments.output_path);
    cm_region one_column = {view.x, view.z, 1, 1};
    const cm_region *region = given.column ? &one_column : given.region ? &view.region : NULL;
    if (format == FORMAT_MAP)
        cli_check_map_output(&arguments);
    else
        cli_check_name(arguments.output_path, arguments.answer = content_of(format));
    cm_map *map = given.catalog && !arguments.map_path
                      ? NULL
                      : cli_read_map_as(arguments.map_path, given.team);
    if (given.slice)
        view.y = cli_length("--slice", given.slice, map);
    if (format == FORMAT_MAP)
        convert(map, region, &arguments);
    else
        show(map, (cm_format)format, &view, region, &arguments);
    cli_exit(EXIT_DONE);
}
