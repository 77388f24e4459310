/* cm-path: the cheapest route, a movement range, or the verdict on a given route. */
#include "path/path.h"

struct given given;

static void add_via(const char *place)
{
    given.via[given.via_count++] = place;
}

static const cli_option options[] = {
    {"from", 0, "PLACE", "the start; by default the unit, or spawn:0", .value = &given.from},
    {"to", 0, "PLACE", "the goal; by default spawn:1", .value = &given.to},
    {"via", 0, "PLACE", "judge lines through each; --straight: just one line", .each = add_via},
    {"straight", 0, NULL, NULL, .flag = &given.straight},
    {"range", 0, NULL, "list all that is within the allowance", .flag = &given.range},
    {"allowance", 0, "A", "14m, 7in or unlimited (the default)", .value = &given.allowance},
    {"unit", 0, "LABEL", "the unit that moves", .value = &given.unit},
    {"profile", 0, "FILE", "how it walks; --size N sets only its footprint",
     .value = &given.profile},
    {"size", 0, "N", NULL, .value = &given.size},
    {"topmost", 0, NULL, "keep to each column's topmost layer", .flag = &given.topmost},
    {"require", 0, "ID", "keep to this improvement or flag", .value = &given.require},
    {"as", 0, "TEAM", "leave out the units hidden from this team", .value = &given.team},
    {"alternatives", 0, NULL, "propose other routes too", .flag = &given.alternatives},
    {"emit", 0, NULL, "write the route as a move_unit commit", .flag = &given.emit},
    {"json", 0, NULL, "answer in JSON Lines", .flag = &given.json},
    {"batch", 0, "FILE", "answer each line of FROM TO", .value = &given.batch},
    {"jobs", 'j', "N", "threads for --batch; by default, all processors", .value = &given.jobs},
    {0},
};

static const cli_tool tool = {
    .name = "cm-path",
    .operands = "[MAP]",
    .summary = "Find a route or a range. A PLACE is X,Z[:INDEX|@HEIGHT], spawn:N or a label.",
    .example = "cm-gen | cm-stamp building.yaml | cm-path --from 2,2 --to spawn:1",
    .traits = CLI_READS_MAP | CLI_MAP_OPERAND,
    .options = options,
};

static void check_choices(const char *map_path)
{
    bool judging = given.via_count || given.straight;
    cli_at_most_one("--via and --straight", (given.via_count > 0) + given.straight);
    cli_at_most_one("--via (or --straight), --range and --batch",
                    judging + given.range + (given.batch != NULL));
    cli_at_most_one("--alternatives, --range, --emit and --batch",
                    given.alternatives + given.range + given.emit + (given.batch != NULL));
    cli_at_most_one("--to and --range", (given.to != NULL) + given.range);
    cli_check_batch(given.batch, given.jobs, given.from || given.to, map_path);
}

int main(int argc, char **argv)
{
    given.via = (const char **)cli_allocate((size_t)argc, sizeof *given.via);
    cli_arguments arguments = cli_start(&tool, argc, argv);
    given.json = cli_choose_json(&arguments, given.json || given.emit);
    given.allowance = given.allowance ? given.allowance : "unlimited";
    check_choices(arguments.map_path);
    read_shared(arguments.map_path);
    const cm_token *unit = given.unit ? locate("--unit", given.unit).unit : NULL;
    if (given.unit && !unit && cm_map_find_token(shared.map, given.unit))
        cli_fail("--unit: '%s' is a corpse or an object, and cannot move", given.unit);
    if (given.unit && !unit)
        cli_fail("--unit: no unit is labelled '%s'", given.unit);
    if (given.batch)
        answer_batch(unit, &arguments);
    cli_output *output = cli_open_answer(&arguments);
    bool yes = answer_once(unit, output);
    cli_close(output);
    cli_exit(yes ? EXIT_DONE : EXIT_NO);
}
