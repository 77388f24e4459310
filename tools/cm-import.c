/* cm-import: make a map from another program's file. */
#include "import/json.h"

#include <string.h>

/* Tiled comes before FFT, because a Tiled map may have a layer called "lower". */
static const importer *const importers[] = {
    &movingai_importer, &heightmap_importer, &tiled_importer, &uvtt_importer, &fft_importer,
};

#define FORMATS "movingai, heightmap, tiled, uvtt or fft"

enum {
    IMPORTERS = sizeof importers / sizeof(const importer *),
    SHARED_OPTIONS = 2,
    MAX_OPTIONS = 32
};

static const char *format, *depfile;

/* The importers' options follow these, and wait in `given` until the format is known. */
static cli_option options[MAX_OPTIONS + 1] = {
    {"format", 'f', "NAME", FORMATS " (by name)", .value = &format},
    {"depfile", 0, "FILE", "list the files read, as a rule for make", .value = &depfile},
};

static struct {
    bool flag;
    const char *value;
} given[MAX_OPTIONS];

static const cli_tool tool = {
    .name = "cm-import",
    .operands = "FILE",
    .summary = "Make a map from another program's file.",
    .example = "cm-import arena.map | cm-dump",
    .traits = CLI_WRITES_MAP,
    .options = options,
};

static const cli_option *find_option(const cli_option *table, const char *name)
{
    for (; table && table->name; table++)
        if (!strcmp(table->name, name))
            return table;
    return NULL;
}

static void gather_options(void)
{
    size_t count = SHARED_OPTIONS;
    for (size_t i = 0; i < IMPORTERS; i++)
        for (const cli_option *own = importers[i]->options; own && own->name; own++) {
            if (find_option(options, own->name))
                continue;
            if (count == MAX_OPTIONS)
                cli_fail("the importers have more than %d options", MAX_OPTIONS);
            options[count] = *own;
            options[count].flag = &given[count].flag;
            options[count].value = &given[count].value;
            count++;
        }
}

static void hand_over_options(const importer *chosen)
{
    for (size_t i = SHARED_OPTIONS; options[i].name; i++) {
        if (!given[i].flag)
            continue;
        const cli_option *own = find_option(chosen->options, options[i].name);
        if (!own)
            cli_fail("--%s does not apply to the %s format", options[i].name, chosen->format);
        if (own->flag)
            *own->flag = true;
        if (own->value)
            *own->value = given[i].value;
    }
}

static const importer *importer_named(const char *name)
{
    const char *names[IMPORTERS + 1] = {NULL};
    for (size_t i = 0; i < IMPORTERS; i++)
        names[i] = importers[i]->format;
    return importers[cli_choice("--format", name, names)];
}

/* NULL for JSON, which several formats share. */
static const importer *importer_by_extension(const import_job *job)
{
    if (cli_has_extension(job->path, ".json"))
        return NULL;
    for (size_t i = 0; i < IMPORTERS; i++)
        for (const char *const *extension = importers[i]->extensions; *extension; extension++)
            if (cli_has_extension(job->path, *extension))
                return importers[i];
    if (cli_has_extension(job->path, ".tif") || cli_has_extension(job->path, ".tiff"))
        cli_fail("%s: TIFF is not read: convert it with gdal_translate -of AAIGrid", job->name);
    cli_fail("%s: the name does not tell the format: give --format " FORMATS, job->name);
}

static const importer *importer_by_content(const import_job *job)
{
    for (size_t i = 0; i < IMPORTERS; i++)
        if (importers[i]->json_key && strstr(job->input.bytes, importers[i]->json_key))
            return importers[i];
    json_decref(node_parse(job->name, &job->input).value); /* damage is the likelier cause */
    cli_fail("%s: this JSON is not a Tiled map, a Universal VTT map or FFT terrain", job->name);
}

int main(int argc, char **argv)
{
    json_start();
    gather_options();
    cli_arguments arguments = cli_start(&tool, argc, argv);
    if (arguments.operand_count != 1)
        cli_fail("give one file to import, or - and --format for stdin");
    const char *path = arguments.operands[0];
    import_job job = {cli_input_name(path), cli_is_standard(path) ? NULL : path,
                      .arguments = &arguments};
    const importer *chosen = format ? importer_named(format) : importer_by_extension(&job);
    cli_check_depfile(depfile, &arguments);
    job.input = cli_read_text(path);
    cli_check_map_output(&arguments);
    if (!job.input.size)
        cli_fail("%s: the file is empty", job.name);
    if (!chosen)
        chosen = importer_by_content(&job);
    hand_over_options(chosen);
    cm_map *map = chosen->read(&job);
    cm_buffer_free(&job.input);
    cli_output *rule = cli_begin_depfile(depfile, &arguments, NULL);
    cli_write_map(map, &arguments);
    cli_close(rule);
    cli_exit(EXIT_DONE);
}
