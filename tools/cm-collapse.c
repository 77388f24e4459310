/* cm-collapse: let everything that is not held fall. */
#include "cli/cli.h"

#include <string.h>

static struct {
    const char *region, *report;
    bool no_span, emit, check, json;
} given;

static const cli_option options[] = {
    {"region", 0, "X,Z,W,H", "drop only what is in these columns", .value = &given.region},
    {"no-span", 0, NULL, "nothing is held from the side", .flag = &given.no_span},
    {"emit", 0, NULL, "write the commit, not the map", .flag = &given.emit},
    {"check", 0, NULL, "list what would fall, not the map; exit 1 if any", .flag = &given.check},
    {"json", 0, NULL, "with --check, list in JSON Lines", .flag = &given.json},
    {"report", 0, "FILE", "write what fell or was hurt, as JSON Lines", .value = &given.report},
    {0},
};

static const cli_tool tool = {
    .name = "cm-collapse",
    .operands = "[MAP]",
    .summary = "Let every layer and panel that nothing holds fall.",
    .example = "cm-collapse ruin.cmap --report fell.jsonl -o settled.cmap",
    .traits = CLI_READS_MAP | CLI_MAP_OPERAND | CLI_WRITES_MAP,
    .options = options,
};

/* Lists falls for --check, and passes every effect on to --report. */
typedef struct fall_listing {
    cli_output *output;
    cm_apply_options onward;
} fall_listing;

static void list_fall(void *context, const cm_effect *effect)
{
    const fall_listing *listing = context;
    if (listing->onward.report)
        listing->onward.report(listing->onward.report_context, effect);
    bool is_piece =
        effect->what && strcmp(effect->what, "panel") == 0 && effect->kind == CM_EFFECT_DESTROYED;
    if (!is_piece && (!effect->what || strcmp(effect->what, "layer") != 0))
        return;
    if (given.json) {
        cm_error error;
        cli_check(cm_effect_write(effect, cli_sink(listing->output), &error), &error);
        return;
    }
    cli_print(listing->output, "%d\t%d\t%s%s\t%.5f\t", effect->region.x, effect->region.z,
              cm_tsv_guard(effect->name), effect->name, effect->y);
    if (effect->kind == CM_EFFECT_DROPPED)
        cli_print(listing->output, "%.5f\n", effect->to.y);
    else
        cli_print(listing->output, "%s\n", is_piece ? "destroyed" : "void");
}

/* NULL if nothing would fall. */
static cm_commit *plan(const cm_map *map, const cm_collapse_options *collapse)
{
    cm_commit *commit;
    cm_error error;
    cm_status status = cm_map_plan_collapse(map, collapse, &commit, &error);
    if (status != CM_OK)
        cli_fail("%s", error.message); /* not EXIT_NO, which says that something would fall */
    return commit;
}

static cm_collapse_options collapse_options(void)
{
    cm_collapse_options collapse;
    cm_collapse_options_init(&collapse, sizeof collapse);
    collapse.no_span = given.no_span;
    if (given.region)
        collapse.region = cli_region("--region", given.region);
    return collapse;
}

int main(int argc, char **argv)
{
    cli_arguments arguments = cli_start(&tool, argc, argv);
    given.json |= cli_choose_json(&arguments, given.json || given.emit) && given.check;
    cm_collapse_options collapse = collapse_options();
    cm_apply_options apply;
    cm_error error;
    bool writes_map = !given.emit && !given.check;
    cli_at_most_one("--emit and --check", given.emit + given.check);
    if (given.json && !given.check)
        cli_fail("--json goes with --check");
    if (writes_map)
        cli_check_map_output(&arguments);
    else if (arguments.save_given)
        cli_fail("--schema and --lossy are for a map, which --emit and --check do not write");
    cm_map *map = cli_read_map(arguments.map_path);
    cm_apply_options_init(&apply, sizeof apply);
    cli_output *report = cli_open_report(given.report, &arguments, true, &apply);
    fall_listing listing = {writes_map ? NULL : cli_open_answer(&arguments), apply};
    if (given.check) {
        apply.report = list_fall;
        apply.report_context = &listing;
    }
    cm_commit *commit = plan(map, &collapse);
    int code = given.check && commit ? EXIT_NO : EXIT_DONE;
    if (commit)
        cli_check(cm_map_apply(map, commit, &apply, &error), &error);
    if (commit && given.emit)
        cli_check(cm_commit_write(commit, cli_sink(listing.output), &error), &error);
    cm_commit_free(commit);
    if (report)
        cli_flush(report);
    if (writes_map)
        cli_write_map(map, &arguments);
    else
        cli_close(listing.output);
    cli_close(report);
    cli_exit(code);
}
