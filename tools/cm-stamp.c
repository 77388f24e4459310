/* cm-stamp: place buildings on a map. */
#include "cli/cli.h"

static const char example[] =
    "# A template to start from; colmap-template(5) has every key.\n"
    "# Try it:  cm-gen | cm-stamp THIS-FILE | cm-dump\n"
    "name: hut\n"
    "seat: level       # level the ground, or follow it, or use absolute heights\n"
    "\n"
    "# What each glyph stands for. Heights are metres above the glyph's storey.\n"
    "legend:\n"
    "  \"#\": {type: brick, bottom: 0, top: 2.5}\n"
    "  \"D\": {type: brick, bottom: 2.25, top: 2.5}   # a door is a wall that starts overhead\n"
    "  \"o\":                                         # a window is three layers\n"
    "    - {type: brick, bottom: 0, top: 1}\n"
    "    - {type: glass, bottom: 1, top: 2}\n"
    "    - {type: brick, bottom: 2, top: 2.5}\n"
    "  \".\": {type: planks, bottom: 0, top: 0.25}\n"
    "  \"@\": {type: planks, bottom: 0, top: 0.25, spawn: true}\n"
    "\n"
    "# Plans are seen from above, with north at the top. A space is nothing.\n"
    "# For an upper floor, add a storey with y: 2.5.\n"
    "storeys:\n"
    "  - y: 0\n"
    "    plan: |\n"
    "      ###o###\n"
    "      #.....#\n"
    "      o..@..o\n"
    "      #.....#\n"
    "      ###D###\n"
    "\n"
    "# For thin walls, a storey has `walls` in place of `plan`, and the legend has panels:\n"
    "#   \"-\": {panel: {type: brick, height: 2.5}}\n"
    "#   \"d\": {panel: {type: brick, height: 2.5}, aperture: {closed: true}}\n"
    "#   - walls: |\n"
    "#       +-+-+\n"
    "#       |. .|\n"
    "#       +d+-+\n"
    "\n"
    "# A box is one layer over x, z, width, height. This one is a crate.\n"
    "boxes:\n"
    "  - {region: [1, 1, 1, 1], type: timber, shape: HALF, y: 0.25}\n"
    "\n"
    "roof: {type: roof, style: gable, ends: brick}\n"
    "\n"
    "# Other templates are found beside this one.\n"
    "# templates:\n"
    "#   - {file: shed.yaml, at: [9, 0], rot: 1}\n";

static const char *at, *rot, *snap, *seat, *height, *depfile, *specs_folder;
static bool mirror, replace, emit, wants_example;

static const cli_option options[] = {
    {"at", 0, "X,Z", "where its NW column or origin goes (default: mid-map)", .value = &at},
    {"rot", 0, "N", "turn clockwise by N quarter turns", .value = &rot},
    {"mirror", 0, NULL, "swap east and west, before turning", .flag = &mirror},
    {"seat", 0, "SEAT", "level the ground, follow it, or use absolute heights", .value = &seat},
    {"y", 0, "Y", "the height at which the template's 0 stands", .value = &height},
    {"snap", 0, "S", "round typed heights to 0.25, 0.5, 1 or none", .value = &snap},
    {"replace", 0, NULL, "make room, whatever is in the way", .flag = &replace},
    {"specs", 0, "DIR", "read the specs of improvements from a folder", .value = &specs_folder},
    {"emit", 0, NULL, "write the commits, not the map", .flag = &emit},
    {"depfile", 0, "FILE", "list the files read, as a rule for make", .value = &depfile},
    {"example", 0, NULL, "print a commented template to start from", .flag = &wants_example},
    {0},
};

static const cli_tool tool = {
    .name = "cm-stamp",
    .operands = "TEMPLATE...",
    .summary = "Place buildings on a map, each as one commit.",
    .example = "cm-gen | cm-stamp building.yaml --at 4,6 --rot 1 | cm-dump",
    .traits = CLI_READS_MAP | CLI_WRITES_MAP,
    .options = options,
};

static double chosen_snap(void)
{
    static const char *const names[] = {"0.25", "0.5", "1", "none", NULL};
    static const double steps[] = {0.25, 0.5, 1, 0};
    return steps[cli_choice("--snap", snap, names)];
}

static cm_stamp_options chosen_options(void)
{
    static const char *const seats[] = {"level", "follow", "absolute", NULL};
    cm_stamp_options chosen;
    cm_stamp_options_init(&chosen, sizeof chosen);
    if (at) {
        int32_t corner[2];
        cli_integers("--at", at, "X,Z", corner);
        chosen.positioned = true;
        chosen.x = corner[0];
        chosen.z = corner[1];
    }
    if (rot)
        chosen.rot = (int32_t)cli_integer("--rot", rot, INT32_MIN, INT32_MAX);
    if (seat)
        chosen.seat = (cm_seat)(CM_SEAT_LEVEL + cli_choice("--seat", seat, seats));
    if (snap)
        chosen.snap = chosen_snap();
    chosen.mirror = mirror;
    chosen.replace = replace;
    chosen.notice = cli_notice;
    return chosen;
}

static void check_usage(const cli_arguments *arguments)
{
    if (arguments->operand_count == 0)
        cli_fail("name a template (--example prints one to start from)");
    int readers = cli_is_standard(arguments->map_path);
    for (size_t i = 0; i < arguments->operand_count; i++)
        readers += cli_is_standard(arguments->operands[i]);
    if (readers > 1)
        cli_fail("standard input can carry only one template, and only if -m names the map");
    cli_check_depfile(depfile, arguments);
    if (emit && arguments->save_given)
        cli_fail("--emit writes commits, not a map; leave out --schema and --lossy");
    if (!emit)
        cli_check_map_output(arguments);
}

static cm_template *read_template(const char *path)
{
    cm_template *building;
    cm_error error;
    if (!cli_is_standard(path)) {
        cli_check(cm_template_load(path, &building, &error), &error);
        return building;
    }
    cm_buffer text = cli_read_text(path);
    cm_status status =
        cm_template_parse(text.bytes, text.size, cli_input_name(path), &building, &error);
    cm_buffer_free(&text);
    cli_check(status, &error);
    return building;
}

/* Keeps the commit in `commits` unless that is NULL. */
static void stamp(cm_map *map, const cm_template *building, const cm_stamp_options *chosen,
                  cm_buffer *commits)
{
    cm_commit *commit;
    cm_error error;
    cli_check(cm_template_stamp(building, map, chosen, &commit, &error), &error);
    cm_apply_options applying;
    cm_apply_options_init(&applying, sizeof applying);
    applying.notice = cli_notice;
    cm_status status = cm_map_apply(map, commit, &applying, &error);
    if (status == CM_OK && commits)
        status = cm_commit_write(commit, cm_buffer_sink(commits), &error);
    cm_commit_free(commit);
    cli_check(status, &error);
}

int main(int argc, char **argv)
{
    cli_arguments arguments = cli_start(&tool, argc, argv);
    if (wants_example) {
        cli_write_text(arguments.output_path, CLI_YAML, example);
        cli_exit(EXIT_DONE);
    }
    check_usage(&arguments);
    cm_stamp_options chosen = chosen_options();
    cm_specs *specs = cli_read_specs(specs_folder);
    chosen.specs = specs;
    cm_template **buildings = cli_allocate(arguments.operand_count, sizeof(cm_template *));
    for (size_t i = 0; i < arguments.operand_count; i++) {
        buildings[i] = read_template(arguments.operands[i]);
        for (size_t n = 0; cm_template_file(buildings[i], n); n++)
            cli_note_text(cm_template_file(buildings[i], n));
    }

    cm_map *map = cli_read_map(arguments.map_path);
    if (height)
        chosen.y = cli_length("--y", height, map);
    cm_buffer commits = {0};
    for (size_t i = 0; i < arguments.operand_count; i++)
        stamp(map, buildings[i], &chosen, emit ? &commits : NULL);

    cli_output *rule = cli_begin_depfile(depfile, &arguments, NULL);
    if (emit)
        cli_write_text(arguments.output_path, CLI_JSON, commits.bytes);
    else
        cli_write_map(map, &arguments);
    cli_close(rule);
    cli_exit(EXIT_DONE);
}
