/* Writing results, through a buffer and perhaps gzip, and never over a file that the run read. */
#include "internal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    BUFFER_SIZE = 1 << 16,
    GZIP_WINDOW = 16 + MAX_WBITS,
    GZIP_MEMORY = 8 /* zlib's default */
};

struct cli_output {
    const char *name, *option;
    int descriptor;
    cli_temp_file *temp; /* NULL unless a file is being replaced */
    struct stat file;    /* that it replaces or adds to; the mode is 0 if there is none */
    bool updates_map;    /* it is a map, which may replace the one that was read */
    bool compressed;
    z_stream gzip;
    bool converts;    /* it takes answers in JSON, which --units changes */
    cm_buffer unsent; /* the start of a line of those */
    uint64_t bytes_written;
    cli_output *next;
    size_t held;
    unsigned char buffer[BUFFER_SIZE];
};

static cli_output *open_outputs;
static cli_input *inputs, **inputs_end = &inputs;

_Noreturn static void fail_to_write(const cli_output *output)
{
    cli_fail("cannot write %s: %s", output->name, strerror(errno));
}

/* ---- Protecting the files that were read ---- */

_Noreturn static void fail_to_overwrite(const char *option, const char *name)
{
    cli_fail("%s would overwrite %s; give it a file of its own", option, name);
}

static void check_overwrite(const cli_output *output, const cli_input *input)
{
    bool updates = output->updates_map && input->kind == CLI_INPUT_MAP;
    if (!updates && S_ISREG(input->file.st_mode) && cli_same_file(&input->file, &output->file))
        fail_to_overwrite(output->option, input->is_stdin ? "the file on stdin" : input->name);
}

static void check_inputs(const cli_output *output)
{
    for (const cli_input *input = inputs; input; input = input->next)
        check_overwrite(output, input);
}

const cli_input *cli_inputs(void)
{
    return inputs;
}

void cli_note_input(const char *path, cli_input_kind kind)
{
    const char *name = cli_input_name(path);
    cli_input *input = cli_allocate(1, sizeof *input + strlen(name) + 1);
    memcpy(input->name, name, strlen(name));
    input->kind = kind;
    input->is_stdin = cli_is_standard(path);
    if ((input->is_stdin ? fstat(STDIN_FILENO, &input->file) : stat(path, &input->file)) != 0)
        input->file.st_mode = 0;
    *inputs_end = input;
    inputs_end = &input->next;
    for (const cli_output *output = open_outputs; output; output = output->next)
        check_overwrite(output, input);
}

void cli_note_text(const char *path)
{
    cli_note_input(path, CLI_INPUT_TEXT);
}

void cli_keep_apart(const cli_output *output, const char *path)
{
    if (output->temp && !cli_is_standard(path) && cli_temp_replaces(output->temp, path))
        fail_to_overwrite(output->option, path);
}

/* ---- Opening ---- */

/* A refusal names the `option` that gave the path. `other` is the path of another output, or NULL.
 */
static cli_output *open_output(const char *option, const char *path, cli_content content,
                               const char *other)
{
    cli_output *output = cli_allocate(1, sizeof *output);
    output->name = cli_is_standard(path) ? "stdout" : path;
    output->option = cli_is_standard(path) ? "stdout" : option;
    output->updates_map = content == CLI_MAP && !cli_is_stream(path);
    output->temp = cli_is_stream(path) ? NULL : cli_temp_begin(path);
    output->descriptor = output->temp ? output->temp->descriptor : cli_open_descriptor(path, true);
    if (output->descriptor < 0)
        fail_to_write(output);
    if ((output->temp ? stat(path, &output->file) : fstat(output->descriptor, &output->file)) != 0)
        output->file = (struct stat){0};
    check_inputs(output);
    cli_keep_apart(output, other);
    cli_check_name(path, content);
    output->compressed = cli_has_extension(path, ".gz");
    if (output->compressed && deflateInit2(&output->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                                           GZIP_WINDOW, GZIP_MEMORY, Z_DEFAULT_STRATEGY) != Z_OK)
        cli_fail("out of memory");
    output->next = open_outputs;
    return open_outputs = output;
}

cli_output *cli_open(const char *path, cli_content content)
{
    return open_output("-o", path, content, NULL);
}

cli_output *cli_open_answer(const cli_arguments *arguments)
{
    cli_output *output = cli_open(arguments->output_path, arguments->answer);
    output->converts = arguments->answer == CLI_JSON && cli_has_units();
    return output;
}

static bool is_stdout(const char *path)
{
    return cli_is_standard(path) || cli_descriptor_named(path) == STDOUT_FILENO;
}

cli_output *cli_open_beside(const char *option, const char *path, cli_content content,
                            const cli_arguments *arguments, bool writes_stdout)
{
    if (!path)
        return NULL;
    if (writes_stdout && is_stdout(path) && is_stdout(arguments->output_path))
        cli_fail("%s and the result cannot share stdout: give one of them a file", option);
    return open_output(option, path, content, arguments->output_path);
}

bool cli_output_file(const cli_output *output, struct stat *file)
{
    return fstat(output->descriptor, file) == 0 && S_ISREG(file->st_mode);
}

/* ---- Writing ---- */

static void send_plain(cli_output *output, const void *bytes, size_t size)
{
    cli_widen_busy_pipe(output->descriptor, &output->bytes_written, size);
    if (!cli_write_all(output->descriptor, bytes, size))
        fail_to_write(output);
}

/* `flush` is one of zlib's. */
static void drain(cli_output *output, int flush)
{
    unsigned char packed[BUFFER_SIZE];
    z_stream *gzip = &output->gzip;
    gzip->next_in = output->buffer;
    gzip->avail_in = (uInt)output->held;
    if (!output->compressed)
        send_plain(output, output->buffer, output->held);
    for (bool full = output->compressed; full; full = gzip->avail_out == 0) {
        gzip->next_out = packed;
        gzip->avail_out = sizeof packed;
        deflate(gzip, flush);
        send_plain(output, packed, sizeof packed - gzip->avail_out);
    }
    output->held = 0;
}

static int write_as_is(void *context, const void *bytes, size_t size)
{
    cli_output *output = context;
    if (size >= BUFFER_SIZE && !output->compressed) {
        drain(output, Z_NO_FLUSH);
        send_plain(output, bytes, size);
        return 0;
    }
    for (size_t done = 0, part; done < size; done += part) {
        if (output->held == BUFFER_SIZE)
            drain(output, Z_NO_FLUSH);
        part = size - done < BUFFER_SIZE - output->held ? size - done : BUFFER_SIZE - output->held;
        memcpy(output->buffer + output->held, (const char *)bytes + done, part);
        output->held += part;
    }
    return 0;
}

void cli_write(cli_output *output, const void *bytes, size_t size)
{
    if (output->converts)
        cli_convert_lines(&output->unsent, bytes, size, (cm_sink){write_as_is, output});
    else
        (void)write_as_is(output, bytes, size);
}

static int write_output(void *output, const void *bytes, size_t size)
{
    cli_write(output, bytes, size);
    return 0;
}

cm_sink cli_sink(cli_output *output)
{
    return (cm_sink){write_output, output};
}

void cli_print(cli_output *output, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = cli_vformat(format, values);
    va_end(values);
    cli_write(output, text, strlen(text));
    free(text);
}

void cli_flush(cli_output *output)
{
    drain(output, Z_SYNC_FLUSH);
}

void cli_close(cli_output *output)
{
    if (!output)
        return;
    drain(output, Z_FINISH);
    if (output->compressed)
        deflateEnd(&output->gzip);
    if (output->temp)
        cli_temp_finish(output->temp);
    else if (close(output->descriptor) != 0)
        fail_to_write(output);
    cli_output **place = &open_outputs;
    while (*place != output)
        place = &(*place)->next;
    *place = output->next;
    cm_buffer_free(&output->unsent);
    free(output);
}

void cli_write_text(const char *path, cli_content content, const char *text)
{
    cli_output *output = cli_open(path, content);
    cli_write(output, text, strlen(text));
    cli_close(output);
}

/* ---- Reports, differences and maps ---- */

static void write_effect(void *output, const cm_effect *effect)
{
    cm_error error;
    cli_check(cm_effect_write(effect, cli_sink(output), &error), &error);
}

cli_output *cli_open_report(const char *path, const cli_arguments *arguments, bool writes_stdout,
                            cm_apply_options *options)
{
    cli_output *output = cli_open_beside("--report", path, CLI_JSON, arguments, writes_stdout);
    options->report = output ? write_effect : NULL;
    options->report_context = output;
    return output;
}

bool cli_write_diff(const cm_map *from, const cm_map *to, cli_output *output)
{
    cm_commit *commit;
    cm_error error;
    cli_check(cm_map_diff(from, to, &commit, &error), &error);
    if (!commit)
        return false;
    cli_check(cm_commit_write(commit, cli_sink(output), &error), &error);
    cm_commit_free(commit);
    return true;
}

void cli_check_map_output(const cli_arguments *arguments)
{
    cli_output planned = {.option = "-o", .updates_map = true};
    if (arguments->output_path && stat(arguments->output_path, &planned.file) == 0)
        check_inputs(&planned);
    cli_check_name(arguments->output_path, CLI_MAP);
    if (cli_is_terminal(arguments->output_path))
        cli_fail("a map is binary: pipe it to cm-dump to see it, or save it with -o FILE");
}

void cli_write_map(const cm_map *map, const cli_arguments *arguments)
{
    cli_check_map_output(arguments);
    cli_output *output = cli_open(arguments->output_path, CLI_MAP);
    cm_error error;
    cli_check(cm_map_write(map, &arguments->save, cli_sink(output), &error), &error);
    cli_close(output);
}
