/* --depfile: the files that were read, as a rule for make. */
#include "internal.h"

#include <string.h>

/* Make has no way to escape these. */
static bool make_cannot_name(const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)name[i] < ' ' || strchr(";=|\\", name[i]))
            return true;
    return length == 0 || name[0] == '~' || strchr(")&", name[length - 1]);
}

static void put_name(cli_output *output, const char *name, bool target)
{
    if (make_cannot_name(name))
        cli_fail("--depfile: make cannot name the file '%s'; rename it", name);
    for (const char *next = name; *next; next++) {
        bool special = strchr(" #:*?[", *next) || (target && *next == '%');
        cli_print(output, "%s%c", *next == '$' ? "$" : special ? "\\" : "", *next);
    }
}

static void depend_on(cli_output *output, const char *file)
{
    cli_print(output, " ");
    put_name(output, file, false);
}

static bool is_named_text(const cli_input *input)
{
    return input->kind == CLI_INPUT_TEXT && !input->is_stdin;
}

static bool is_operand(const cli_arguments *arguments, const char *file)
{
    for (size_t i = 0; i < arguments->operand_count; i++)
        if (strcmp(arguments->operands[i], file) == 0)
            return true;
    return false;
}

void cli_check_depfile(const char *path, const cli_arguments *arguments)
{
    if (path && cli_is_standard(arguments->output_path))
        cli_fail("--depfile needs -o, which names the target of its rule");
}

cli_output *cli_begin_depfile(const char *path, const cli_arguments *arguments,
                              const char *map_path)
{
    if (!path)
        return NULL;
    /* A makefile may keep each rule under its target's name, in a folder of their own. */
    bool mirrors = strcmp(cli_base_name(path), cli_base_name(arguments->output_path)) == 0;
    cli_output *output =
        cli_open_beside("--depfile", path, mirrors ? CLI_UNCHECKED : CLI_TEXT, arguments, true);
    put_name(output, arguments->output_path, true);
    cli_print(output, ":");
    if (!cli_is_standard(map_path))
        depend_on(output, map_path);
    for (const cli_input *input = cli_inputs(); input; input = input->next)
        if (is_named_text(input))
            depend_on(output, input->name);
    cli_print(output, "\n");
    /* An empty rule lets make go on when a file is removed. Without an operand, it cannot. */
    for (const cli_input *input = cli_inputs(); input; input = input->next)
        if (is_named_text(input) && !is_operand(arguments, input->name)) {
            put_name(output, input->name, true);
            cli_print(output, ":\n");
        }
    cli_flush(output);
    return output;
}
