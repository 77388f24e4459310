/* Outputs beside a tool's main one. */
#include "internal.h"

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
    return cli_open_for(option, path, content, arguments->output_path);
}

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
