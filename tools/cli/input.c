/* Reading maps and text from files and standard input. */
#include "internal.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>

typedef struct input_file {
    const char *name;
    int descriptor;
    uint64_t bytes_read;
} input_file;

static input_file open_input(const char *path)
{
    static bool stdin_taken;
    if (cli_is_standard(path) && stdin_taken)
        cli_fail("stdin can supply only one input; put the other in a file");
    stdin_taken |= cli_is_standard(path);
    input_file in = {.name = cli_input_name(path), .descriptor = cli_open_descriptor(path, false)};
    if (in.descriptor < 0)
        cli_fail("cannot read %s: %s", in.name, strerror(errno));
    return in;
}

static ptrdiff_t read_input(void *context, void *bytes, size_t size)
{
    input_file *in = context;
    ssize_t count = cli_read_some(in->descriptor, bytes, size);
    if (count < 0)
        cli_fail("cannot read %s: %s", in->name, strerror(errno));
    cli_widen_busy_pipe(in->descriptor, &in->bytes_read, (size_t)count);
    return count;
}

cm_source cli_open_source(const char *path)
{
    input_file *in = cli_allocate(1, sizeof *in);
    *in = open_input(path);
    cli_note_text(path);
    return (cm_source){read_input, in};
}

static void close_input(const input_file *in, cm_status status, const cm_error *error)
{
    if (status != CM_OK)
        cli_fail("%s: %s", in->name, error->message);
    close(in->descriptor);
}

static cm_map *read_map(const char *path, cli_input_kind kind)
{
    input_file in = open_input(path);
    cli_note_input(path, kind);
    if (isatty(in.descriptor))
        cli_fail("%s is a terminal, not a map: pipe one in (cm-gen | %s) or name one with -m",
                 in.name, cli_tool_name);
    cm_map *map = NULL;
    cm_error error;
    cm_status status = cm_map_read((cm_source){read_input, &in}, &map, &error);
    if (status == CM_INVALID && in.bytes_read == 0)
        cli_fail("%s is empty: did the command %s", in.name,
                 cli_is_standard(path) ? "upstream in the pipe fail? (-m names a map file)"
                                       : "that wrote it fail?");
    close_input(&in, status, &error);
    return map;
}

cm_map *cli_read_map(const char *path)
{
    return read_map(path, CLI_INPUT_MAP);
}

static bool has_team(const cm_map *map, const char *team)
{
    const cm_token *token;
    const cm_spawn *spawn;
    for (size_t i = 0; (token = cm_map_token(map, i)); i++)
        if (token->team && strcmp(token->team, team) == 0)
            return true;
    for (size_t i = 0; (spawn = cm_map_spawn(map, i)); i++)
        if (spawn->team && strcmp(spawn->team, team) == 0)
            return true;
    return false;
}

cm_map *cli_read_map_as(const char *path, const char *team)
{
    if (!team)
        return cli_read_map(path);
    cm_map *map = read_map(path, CLI_INPUT_PART_OF_MAP), *known;
    cm_error error;
    if (cm_map_rules(map)->detection != CM_DETECT_BY_SIGHT && !has_team(map, team) &&
        strcmp(team, "-") != 0)
        cli_say("--as: no token or spawn is of the team '%s'", team);
    cli_check(cm_map_known_to(map, team, &known, &error), &error);
    cm_map_free(map);
    return known;
}

static cm_buffer read_text(input_file in)
{
    cm_buffer text = {0};
    cm_error error;
    close_input(&in, cm_buffer_read(&text, (cm_source){read_input, &in}, &error), &error);
    return text;
}

cm_buffer cli_read_text(const char *path)
{
    cli_note_text(path);
    return read_text(open_input(path));
}

cm_buffer cli_read_commits(const char *path)
{
    input_file in = open_input(path);
    char opening[64];
    struct stat file;
    cli_note_text(path);
    ssize_t count =
        lseek(in.descriptor, 0, SEEK_CUR) ? 0 : pread(in.descriptor, opening, sizeof opening, 0);
    if (count <= 0 || !cm_text_is_log(opening, (size_t)count) || fstat(in.descriptor, &file) != 0)
        return read_text(in);
    cm_buffer log = {mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_SHARED, in.descriptor, 0),
                     (size_t)file.st_size, 0};
    if (log.bytes == MAP_FAILED)
        cli_fail("cannot read %s: %s", in.name, strerror(errno));
    close(in.descriptor);
    return log;
}

static void note_specs(const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        cli_fail("cannot read %s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name, *dot = strrchr(name, '.');
        if (name[0] != '.' && dot &&
            (!strcasecmp(dot, ".json") || !strcasecmp(dot, ".yaml") || !strcasecmp(dot, ".yml"))) {
            char *path = cli_allocate(strlen(folder) + strlen(name) + 2, 1);
            stpcpy(stpcpy(stpcpy(path, folder), "/"), name);
            cli_note_text(path);
            free(path);
        }
        free(entries[i]);
    }
    free((void *)entries);
}

cm_specs *cli_read_specs(const char *folder)
{
    cm_specs *specs;
    cm_error error;
    if (!folder)
        return NULL;
    cli_check(cm_specs_new(&specs, &error), &error);
    cli_check(cm_specs_add_folder(specs, folder, &error), &error);
    note_specs(folder);
    return specs;
}

void cli_add_overlay(cm_overlay **overlay, const char *path)
{
    cm_error error;
    if (!*overlay)
        cli_check(cm_overlay_new(overlay, &error), &error);
    cm_buffer text = cli_read_text(path);
    cli_check(cm_overlay_add(*overlay, text.bytes, text.size, cli_input_name(path), &error),
              &error);
    cm_buffer_free(&text);
}
