/* cm-mesh: turn a map into triangles for an engine or a modeller. */
#include "mesh/model.h"

#include <stdlib.h>
#include <string.h>

static struct {
    const char *format, *region, *band, *storeys, *team;
    bool smooth;
} given;

static const cli_option options[] = {
    {"format", 'f', "glb|obj", "glTF binary or OBJ (as -o ends, or glb)", .value = &given.format},
    {"region", 0, "X,Z,W,H", "only these columns, closed where they are cut",
     .value = &given.region},
    {"storeys", 0, "auto|Y,...", "split it at floors and roofs, or at these heights",
     .value = &given.storeys},
    {"as", 0, "TEAM", "as this team knows it: secret doors are wall", .value = &given.team},
    {"smooth", 0, NULL, "rounded land, not the exact shape", .flag = &given.smooth},
    {"band", 0, "LENGTH", "with --smooth, fade between strata over this depth (0.5)",
     .value = &given.band},
    {0},
};

static const cli_tool tool = {
    .name = "cm-mesh",
    .operands = "[MAP]",
    .summary = "Write a map as a mesh: glTF binary or OBJ.",
    .example = "cm-gen | cm-stamp building.yaml | cm-mesh -o house.glb",
    .traits = CLI_READS_MAP | CLI_MAP_OPERAND,
    .options = options,
};

static const char *const format_names[] = {"glb", "obj", NULL};
static const struct mesh_format {
    void (*write)(mesh_model *model, const cli_arguments *arguments);
    const char *extension;
    cli_content content;
} formats[] = {{write_glb, ".glb", CLI_GLB}, {write_obj, ".obj", CLI_OBJ}};

static const struct mesh_format *choose_format(const char *path)
{
    if (given.format)
        return &formats[cli_choice("--format", given.format, format_names)];
    for (int i = 0; format_names[i]; i++)
        if (cli_has_extension(path, formats[i].extension))
            return &formats[i];
    return &formats[0];
}

static cm_mesh_options choose(void)
{
    cm_mesh_options chosen;
    cm_mesh_options_init(&chosen, sizeof chosen);
    chosen.smooth = given.smooth;
    if (given.region)
        chosen.region = cli_region("--region", given.region);
    if (given.band && !given.smooth)
        cli_fail("--band needs --smooth");
    if (given.storeys && given.smooth)
        cli_fail("--storeys does not go with --smooth");
    return chosen;
}

static void read_partings(mesh_model *model, const char *text)
{
    cm_buffer list = {0};
    cli_append(&list, text, strlen(text) + 1);
    model->partings = cli_allocate(list.size, sizeof *model->partings);
    double last = 0;
    for (char *item = list.bytes; item < list.bytes + list.size; item += strlen(item) + 1) {
        item[strcspn(item, ",")] = '\0';
        double height = cli_length("--storeys", item, model->map);
        if (!(height > last && height <= CM_MAX_VERTICAL_BOUNDS))
            cli_fail("--storeys: heights must rise, from above 0 to %d at most, but '%s' does not",
                     CM_MAX_VERTICAL_BOUNDS, item);
        model->partings[model->parting_count++] = last = height;
    }
    cm_buffer_free(&list);
}

/* There is at most one in a metre. */
static void find_partings(mesh_model *model)
{
    size_t capacity = (size_t)cm_map_header(model->map)->vertical_bounds;
    model->partings = cli_allocate(capacity, sizeof *model->partings);
    cm_error error;
    cli_check(cm_map_mesh_storeys(model->map, &model->options, model->partings, capacity,
                                  &model->parting_count, &error),
              &error);
    if (!model->parting_count)
        cli_say("no upper floor or roof was found, so there is one storey");
}

int main(int argc, char **argv)
{
    static mesh_model model;
    cli_arguments arguments = cli_start(&tool, argc, argv);
    const struct mesh_format *format = choose_format(arguments.output_path);
    arguments.answer = given.format ? CLI_UNCHECKED : format->content;
    cli_check_name(arguments.output_path, arguments.answer);
    model.options = choose();
    if (format->content == CLI_GLB && cli_is_terminal(arguments.output_path))
        cli_fail("a glTF binary is not written to a terminal: use -o FILE.glb, or --format obj");
    model.map = cli_read_map_as(arguments.map_path, given.team);
    if (given.band)
        model.options.band = cli_length("--band", given.band, model.map);
    if (given.storeys && strcmp(given.storeys, "auto") != 0)
        read_partings(&model, given.storeys);
    cm_region all = {0, 0, CM_MAX_SIDE, CM_MAX_SIDE};
    cm_error error;
    cli_check(cm_map_mesh_chunks(model.map, &model.options, all, &model.chunks, &error), &error);
    if (given.storeys && !model.partings)
        find_partings(&model);
    format->write(&model, &arguments);
    if (!model.has_triangles)
        cli_say("the mesh is empty: there is nothing to show %s",
                given.region ? "in that region" : "on this map");
    cli_exit(EXIT_DONE);
}
