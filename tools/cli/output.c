/* Writing results. zlib does the buffering, whether or not it compresses: it gathers small writes
 * and hands large ones straight to the descriptor. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

struct cli_output {
    const char *name, *option;
    gzFile stream;
    int descriptor;   /* the stream's own */
    cli_draft *draft; /* NULL unless a file is being replaced */
    uint64_t bytes_written;
};

_Noreturn static void fail_to_write(const cli_output *output)
{
    cli_fail("cannot write %s: %s", output->name, strerror(errno));
}

bool cli_is_stream(const char *path)
{
    struct stat status;
    if (strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/dev/std", 8) == 0)
        return true;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

cli_output *cli_open_for(const char *option, const char *path)
{
    cli_output *output = cli_allocate(1, sizeof *output);
    output->name = cli_is_standard(path) ? "stdout" : path;
    if (cli_is_standard(path)) {
        output->descriptor = dup(STDOUT_FILENO);
    } else if (cli_is_stream(path)) {
        output->descriptor = open(path, O_WRONLY | O_APPEND | O_NOCTTY);
    } else {
        int descriptor;
        output->draft = cli_draft_begin(path, &descriptor);
        output->descriptor = dup(descriptor);
    }
    if (output->descriptor < 0)
        fail_to_write(output);
    output->stream = gzdopen(output->descriptor, cli_has_extension(path, ".gz") ? "w" : "wT");
    if (!output->stream)
        fail_to_write(output);
    output->option = option;
    cli_spare_texts(output, option);
    return output;
}

cli_output *cli_open(const char *path)
{
    return cli_open_for("the output", path);
}

cli_output *cli_open_answer(const cli_arguments *arguments)
{
    cli_output *output = cli_open(arguments->output_path);
    cli_keep_apart(output, "-o", arguments->map_path);
    return output;
}

static int write_output(void *context, const void *bytes, size_t size)
{
    cli_output *output = context;
    cli_count_traffic(output->descriptor, &output->bytes_written, size);
    if (gzfwrite(bytes, 1, size, output->stream) != size)
        fail_to_write(output);
    return 0;
}

cm_sink cli_sink(cli_output *output)
{
    return (cm_sink){write_output, output};
}

/* gzprintf would drop a text longer than its buffer. */
void cli_print(cli_output *output, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int length = vsnprintf(NULL, 0, format, values);
    va_end(values);
    if (length < 0)
        fail_to_write(output);
    char *text = cli_allocate((size_t)length + 1, 1);
    va_start(values, format);
    vsnprintf(text, (size_t)length + 1, format, values);
    va_end(values);
    write_output(output, text, (size_t)length);
    free(text);
}

void cli_flush(cli_output *output)
{
    if (gzflush(output->stream, Z_SYNC_FLUSH) != Z_OK)
        fail_to_write(output);
}

void cli_keep_apart(const cli_output *output, const char *option, const char *path)
{
    if (output->draft && !cli_is_standard(path) && cli_draft_replaces(output->draft, path))
        cli_fail("%s would overwrite %s; give it a file of its own", option, path);
}

void cli_close(cli_output *output)
{
    if (!output)
        return;
    cli_spare_texts(output, output->option); /* some were read since it was opened */
    if (gzclose_w(output->stream) != Z_OK)
        fail_to_write(output);
    if (output->draft)
        cli_draft_finish(output->draft);
    free(output);
}

void cli_check_map_output(const cli_arguments *arguments)
{
    static const char *const others[] = {".yaml", ".yml", ".json", ".jsonl", ".tsv",
                                         ".txt",  ".png", ".glb",  ".obj",   NULL};
    for (const char *const *other = others; *other; other++)
        if (cli_has_extension(arguments->output_path, *other))
            cli_fail("a map is binary, not a %s file: end the name in .cmap, or pipe it to "
                     "cm-dump, cm-render or cm-mesh",
                     *other);
    if (cli_is_terminal(arguments->output_path))
        cli_fail("a map is binary: pipe it to cm-dump to see it, or save it with -o FILE");
}

void cli_write_map(const cm_map *map, const cli_arguments *arguments)
{
    cli_check_map_output(arguments);
    cli_output *output = cli_open(arguments->output_path);
    cm_error error;
    cli_check(cm_map_write(map, &arguments->save, cli_sink(output), &error), &error);
    cli_close(output);
}
