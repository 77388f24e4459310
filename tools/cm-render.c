/* cm-render: draw a map as a PNG picture. */
#include "picture/picture.h"

#include <math.h>
#include <string.h>

#define PRINTED_SQUARE 100.0 /* pixels, unless a size or a scale is given */

static struct {
    const char *from, *pitch, *section, *below, *region, *size, *scale, *relief, *team, *image;
    bool plan, bare, print;
    cm_overlay *overlay;
} given;

static void add_overlay(const char *path)
{
    cli_add_overlay(&given.overlay, path);
}

static const cli_option options[] = {
    {"from", 0, "SIDE", "look from se (the default), s, sw... or a bearing", .value = &given.from},
    {"pitch", 0, "DEGREES", "look down this steeply (30)", .value = &given.pitch},
    {"plan", 0, NULL, "look straight down", .flag = &given.plan},
    {"image", 0, "FILE", "lay this artwork under a plan: PNG, JPEG or WebP", .value = &given.image},
    {"print", 0, NULL, "a bare plan whose squares are an inch on paper", .flag = &given.print},
    {"section", 0, "z=N|x=N", "an upright cut along a row or a line", .value = &given.section},
    {"below", 0, "Y", "cut away all above this height, to see indoors", .value = &given.below},
    {"region", 0, "X,Z,W,H", "only these columns", .value = &given.region},
    {"size", 0, "W[xH]", "pixels (within 1200x900)", .value = &given.size},
    {"scale", 0, "N", "pixels to a column, instead", .value = &given.scale},
    {"relief", 0, "N", "multiply heights by this (1)", .value = &given.relief},
    {"overlay", 0, "FILE", "draw --json answers of cm-path and cm-los", .each = add_overlay},
    {"as", 0, "TEAM", "the map as this team knows it", .value = &given.team},
    {"bare", 0, NULL, "no margins, coordinates, labels or legend", .flag = &given.bare},
    {0},
};

static const cli_tool tool = {
    .name = "cm-render",
    .operands = "[MAP]",
    .summary = "Draw a map as a PNG picture: isometric, a plan or a section.",
    .example = "cm-gen | cm-stamp building.yaml | cm-render -o house.png",
    .traits = CLI_READS_MAP | CLI_MAP_OPERAND,
    .options = options,
};

static double bearing_of(const char *text)
{
    static const char *const sides[] = {"n", "ne", "e", "se", "s", "sw", "w", "nw", NULL};
    if (text[0] && strchr("0123456789+-.", text[0]))
        return cli_real("--from", text);
    return 45.0 * cli_choice("--from", text, sides);
}

static void choose_size(cm_render_options *chosen, const char *text)
{
    int32_t size[2] = {0};
    bool both = strpbrk(text, "xX");
    if (both)
        cli_integers("--size", text, "WxH", size);
    else
        size[0] = (int32_t)cli_integer("--size", text, 64, CM_MAX_IMAGE_SIDE);
    if (both && !(size[0] && size[1]))
        cli_fail("--size must be at least 64x64, not '%s'", text);
    chosen->width = size[0];
    chosen->height = size[1];
}

static cm_render_options choose(void)
{
    cli_at_most_one("--plan, --section and --from or --pitch",
                    given.plan + (given.section != NULL) + (given.from || given.pitch));
    cli_at_most_one("--size and --scale", (given.size != NULL) + (given.scale != NULL));
    if ((given.image || given.print) && !given.plan)
        cli_fail("%s needs --plan", given.image ? "--image" : "--print");
    cm_render_options chosen;
    cm_render_options_init(&chosen, sizeof chosen);
    chosen.bare = given.bare || given.print;
    chosen.overlay = given.overlay;
    if (given.plan)
        chosen.kind = CM_RENDER_PLAN;
    if (given.section)
        chosen.kind = cli_section(given.section, &chosen.x, &chosen.z) ? CM_RENDER_SECTION_X
                                                                       : CM_RENDER_SECTION_Z;
    if (given.from)
        chosen.bearing = bearing_of(given.from);
    if (given.pitch)
        chosen.pitch = cli_real("--pitch", given.pitch);
    if (given.relief)
        chosen.relief = cli_real("--relief", given.relief);
    if (given.region)
        chosen.region = cli_region("--region", given.region);
    if (given.size)
        choose_size(&chosen, given.size);
    if (given.scale && (chosen.scale = cli_real("--scale", given.scale)) <= 0)
        cli_fail("--scale must be more than 0, not '%s'", given.scale);
    return chosen;
}

static void check_name(const char *path)
{
    cli_check_name(path, CLI_PNG);
    if (cli_is_terminal(path))
        cli_fail("a picture is not written to a terminal: use -o FILE.png, or pipe it to a viewer");
}

static cm_image read_artwork(const char *path, const cm_map *map)
{
    cm_buffer bytes = cli_read_text(path);
    cm_image artwork = picture_read(cli_input_name(path), bytes.bytes, bytes.size);
    cm_buffer_free(&bytes);
    int32_t width = cm_map_header(map)->width, height = cm_map_header(map)->height;
    if (fabs((double)artwork.width * height / ((double)artwork.height * width) - 1) > 0.02)
        cli_say("%s is %dx%d pixels, and is stretched to fit a map of %dx%d columns",
                cli_input_name(path), artwork.width, artwork.height, width, height);
    return artwork;
}

static double columns_in_a_square(const cm_map *map)
{
    const cm_rules *rules = cm_map_rules(map);
    return rules->inch > 0 ? rules->inch / rules->cell : 1;
}

static double pixels_in_a_square(const cm_map *map, const cm_image *plan)
{
    double west, east, down;
    cm_image_locate(plan, (cm_point){0}, &west, &down);
    cm_image_locate(plan, (cm_point){columns_in_a_square(map), 0, 0}, &east, &down);
    return east - west;
}

int main(int argc, char **argv)
{
    cli_arguments arguments = cli_start(&tool, argc, argv);
    cm_render_options chosen = choose();
    check_name(arguments.output_path);
    cm_map *map = cli_read_map_as(arguments.map_path, given.team);
    if (given.below)
        chosen.below = cli_length("--below", given.below, map);
    cm_image artwork;
    if (given.image) {
        artwork = read_artwork(given.image, map);
        chosen.artwork = &artwork;
    }
    if (given.print && !given.size && !given.scale)
        chosen.scale = PRINTED_SQUARE / columns_in_a_square(map);
    cli_output *output = cli_open(arguments.output_path, CLI_PNG);
    cm_image *image;
    cm_error error;
    cli_check(cm_map_render(map, &chosen, &image, &error), &error);
    picture_write_png(image, given.print ? pixels_in_a_square(map, image) : 0, output);
    cli_close(output);
    cli_exit(EXIT_DONE);
}
