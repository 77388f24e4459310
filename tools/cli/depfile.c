/* --depfile: the files that were read, as a rule for make. */
#include "internal.h"

#include <string.h>

/* Make has no way to escape these. */
static bool beyond_make(const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)name[i] < ' ' || strchr(";=|\\", name[i]))
            return true;
    return length == 0 || name[0] == '~' || strchr(")&", name[length - 1]);
}

static void put_name(cli_output *output, const char *name, bool target)
{
    if (beyond_make(name))
        cli_fail("--depfile: make cannot name the file '%s'; rename it", name);
    for (const char *next = name; *next; next++) {
        bool special = strchr(" #:*?[", *next) || (target && *next == '%');
        cli_print(output, "%s%c", *next == '$' ? "$" : special ? "\\" : "", *next);
    }
}

static void depend_on(cli_output *output, const char *file)
{
    cli_keep_apart(output, "--depfile", file);
    cli_print(output, " ");
    put_name(output, file, false);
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
    cli_output *output = cli_open_for("--depfile", path);
    cli_keep_apart(output, "--depfile", arguments->output_path);
    cli_keep_apart(output, "--depfile", arguments->map_path);
    put_name(output, arguments->output_path, true);
    cli_print(output, ":");
    if (!cli_is_standard(map_path))
        depend_on(output, map_path);
    for (const cli_text *text = cli_texts(); text; text = text->next)
        depend_on(output, text->path);
    cli_print(output, "\n");
    /* An empty rule lets make go on when a file is removed. Without an operand, it cannot. */
    for (const cli_text *text = cli_texts(); text; text = text->next)
        if (!is_operand(arguments, text->path)) {
            put_name(output, text->path, true);
            cli_print(output, ":\n");
        }
    cli_flush(output);
    return output;
}
