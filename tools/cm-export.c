/* cm-export: write a map for a virtual tabletop, or for the Tiled editor. */
#include "export/export.h"

#include <math.h>
#include <stdlib.h>

static struct {
    const char *format, *y, *team, *image, *scale, *open_portals;
} given;

static const cli_option options[] = {
    {"format", 'f', "uvtt|tiled", "Universal VTT or TMX (as -o ends)", .value = &given.format},
    {"y", 0, "HEIGHT", "only the storey whose floor is at this height", .value = &given.y},
    {"as", 0, "TEAM", "the map as this team knows it", .value = &given.team},
    {"image", 0, "FILE", "uvtt: the artwork, or a battle map that has it", .value = &given.image},
    {"scale", 0, "N", "uvtt: pixels to a column of the plan, instead", .value = &given.scale},
    {"open-portals", 0, "KIND", "uvtt: they stand for windows or doors (windows)",
     .value = &given.open_portals},
    {0},
};

static const cli_tool tool = {
    .name = "cm-export",
    .operands = "[MAP]",
    .summary = "Write a map as a Universal VTT battle map, or for the Tiled editor.",
    .example = "cm-gen | cm-stamp building.yaml | cm-export -o house.uvtt",
    .traits = CLI_READS_MAP | CLI_MAP_OPERAND,
    .options = options,
};

static cli_content choose_format(const char *path)
{
    static const char *const names[] = {"uvtt", "tiled", NULL};
    if (given.format)
        return cli_choice("--format", given.format, names) ? CLI_TMX : CLI_UVTT;
    if (cli_has_extension(path, ".tmx"))
        return CLI_TMX;
    if (!cli_has_extension(path, ".uvtt") && !cli_has_extension(path, ".dd2vtt") &&
        !cli_has_extension(path, ".df2vtt"))
        cli_fail("give -o a name that ends in .uvtt, .dd2vtt or .tmx, or give --format uvtt or "
                 "tiled");
    return CLI_UVTT;
}

static export_job choose(cli_content format)
{
    static const char *const kinds[] = {"windows", "doors", NULL};
    export_job job = {.image = given.image};
    if (format != CLI_UVTT && (given.image || given.scale || given.open_portals))
        cli_fail("--%s does not apply to the tiled format", given.image   ? "image"
                                                            : given.scale ? "scale"
                                                                          : "open-portals");
    cli_at_most_one("--image and --scale", (given.image != NULL) + (given.scale != NULL));
    if (given.scale)
        job.scale = (int32_t)cli_integer("--scale", given.scale, 1, CM_MAX_IMAGE_SIDE);
    job.open_doors = given.open_portals && cli_choice("--open-portals", given.open_portals, kinds);
    job.for_team = given.team != NULL;
    return job;
}

static void *allocate(size_t size)
{
    return cli_allocate(size, 1);
}

int main(int argc, char **argv)
{
    static export_job job;
    json_set_alloc_funcs(allocate, free); /* or jansson would leave values out */
    cli_arguments arguments = cli_start(&tool, argc, argv);
    cli_content format = choose_format(arguments.output_path);
    job = choose(format);
    cli_check_name(arguments.output_path, format);
    if (cli_is_terminal(arguments.output_path))
        cli_fail("the file holds pictures, and is not written to a terminal: use -o FILE");
    job.name = cli_input_name(arguments.map_path);
    job.map = cli_read_map_as(arguments.map_path, given.team);
    job.for_team |= cm_map_viewer(job.map) != NULL;
    job.y = given.y ? cli_length("--y", given.y, job.map) : NAN;
    check_storey(&job);
    job.output = cli_open(arguments.output_path, format);
    (format == CLI_UVTT ? write_uvtt : write_tmx)(&job);
    cli_close(job.output);
    cli_exit(EXIT_DONE);
}
