/* cm-commit: apply commits to a map. */
#include "cli/cli.h"

#include <string.h>
#include <strings.h>

static struct {
    const char *until, *specs, *log, *inverse, *report;
    bool check, keep_going, no_collapse, no_span;
    const char **expressions;
    size_t expression_count;
} given;

static void add_expression(const char *text)
{
    given.expressions[given.expression_count++] = text;
}

static const cli_option options[] = {
    {"expression", 'e', "TEXT", "commits given here, after those in files", .each = add_expression},
    {"check", 0, NULL, "write no map: the exit code says if all apply", .flag = &given.check},
    {"keep-going", 0, NULL, "skip refused commits and write the map", .flag = &given.keep_going},
    {"until", 0, "N", "stop after N commits", .value = &given.until},
    {"log", 0, "FILE", "add to a log, which undo can reach into", .value = &given.log},
    {"inverse", 0, "FILE", "write the commits that lead back to the input",
     .value = &given.inverse},
    {"report", 0, "FILE", "list what each commit did, as JSON Lines", .value = &given.report},
    {"no-collapse", 0, NULL, "let no layer fall", .flag = &given.no_collapse},
    {"no-span", 0, NULL, "let no material hold out sideways", .flag = &given.no_span},
    {"specs", 0, "DIR", "read the specs of improvements from a folder", .value = &given.specs},
    {0},
};

static void help(const char *topic)
{
    cm_error error;
    if (!topic)
        puts("--help kinds lists the kinds of commit, and --help KIND shows one.");
    else if (strcasecmp(topic, "kinds") != 0)
        cli_check(cm_commit_help(topic, cm_file_sink(stdout), &error), &error);
    else
        for (size_t i = 0; cm_commit_kind_name(i); i++)
            puts(cm_commit_kind_name(i));
}

static const cli_tool tool = {
    .name = "cm-commit",
    .operands = "[STREAM...]",
    .summary = "Apply commits (JSON Lines, YAML or a log) from files, -e, or stdin with -m.",
    .example = "cm-gen | cm-commit -e '{kind: remove_layer, region: [2,2,3,3]}' | cm-dump",
    .traits = CLI_READS_MAP | CLI_WRITES_MAP,
    .options = options,
    .help = help,
};

typedef struct commit_text {
    const char *name, *text;
    size_t size;
} commit_text;

typedef struct commit_run {
    commit_text *sources; /* all are read first, to tell how far back an undo may reach */
    size_t source_count, undos;
    cm_map *map;
    cm_map *input; /* only for --inverse */
    cm_history *history;
    cm_apply_options apply; /* its number counts the commits so far */
    uint64_t until;
    bool refused;
    cm_specs *specs; /* NULL without --specs */
    cli_output *report, *inverse;
} commit_run;

static void add_source(commit_run *run, const char *name, const char *text, size_t size)
{
    run->sources[run->source_count++] = (commit_text){name, text, size};
    run->undos += cm_text_most_undos(text, size);
}

static void add_file(commit_run *run, const char *path)
{
    cm_buffer text = cli_read_commits(path);
    add_source(run, cli_input_name(path), text.bytes, text.size);
}

static void read_sources(commit_run *run, const cli_arguments *arguments)
{
    run->sources =
        cli_allocate(arguments->operand_count + given.expression_count + 1, sizeof *run->sources);
    for (size_t i = 0; i < arguments->operand_count; i++)
        add_file(run, arguments->operands[i]);
    for (size_t i = 0; i < given.expression_count; i++)
        add_source(run, "-e", given.expressions[i], strlen(given.expressions[i]));
    if (!run->source_count)
        add_file(run, NULL);
}

static void apply_source(commit_run *run, const commit_text *source)
{
    cm_stream *stream;
    cm_commit *commit;
    cm_error error;
    cli_check(cm_stream_new(source->text, source->size, source->name, &stream, &error), &error);
    cm_stream_set_notice(stream, cli_notice, NULL);
    while (run->apply.number < run->until) {
        cli_check(cm_stream_next(stream, &commit, &error), &error);
        if (!commit)
            break;
        if (run->specs)
            cli_check(cm_commit_resolve(commit, run->specs, &error), &error);
        run->apply.number++;
        cm_status status = cm_history_apply(run->history, commit, &run->apply, &error);
        cm_commit_free(commit);
        if (status == CM_REFUSED && given.keep_going) {
            cli_say("%s", error.message);
            run->refused = true;
        } else {
            if (status == CM_REFUSED)
                cli_close(run->report);
            cli_check(status, &error);
        }
    }
    cm_stream_free(stream);
}

static cli_output *open_inverse(const cli_arguments *arguments)
{
    bool stdout_taken = given.report && cli_is_standard(given.report);
    if (given.inverse && cli_is_standard(given.inverse) && stdout_taken)
        cli_fail("--inverse and --report cannot share stdout: give one of them a file");
    cli_output *output =
        cli_open_beside("--inverse", given.inverse, CLI_JSON, arguments, !given.check);
    if (output) {
        cli_keep_apart(output, given.report);
        cli_keep_apart(output, given.log);
    }
    return output;
}

static void start(commit_run *run, const cli_arguments *arguments)
{
    cm_error error;
    if (given.log && arguments->save.lossy)
        cli_fail("--lossy would write a map that the log does not lead to; convert it afterwards");
    cm_apply_options_init(&run->apply, sizeof run->apply);
    run->apply.no_collapse = given.no_collapse;
    run->apply.no_span = given.no_span;
    run->apply.notice = cli_notice;
    run->report = cli_open_report(given.report, arguments, !given.check, &run->apply);
    if (run->report)
        cli_keep_apart(run->report, given.log);
    run->inverse = open_inverse(arguments);
    if (!given.check)
        cli_check_map_output(arguments);
    run->map = cli_read_map(arguments->map_path);
    read_sources(run, arguments);
    run->history = cli_open_history(run->map, given.log, !given.check, run->undos);
    if (run->inverse)
        cli_check(cm_map_clone(run->map, &run->input, &error), &error);
}

/* A full disk shows in the other outputs before the map is replaced. */
static void finish(const commit_run *run, const cli_arguments *arguments)
{
    if (run->inverse) {
        cli_write_diff(run->map, run->input, run->inverse);
        cli_flush(run->inverse);
    }
    if (run->report)
        cli_flush(run->report);
    if (!given.check && given.log)
        cli_write_map_and_log(run->map, run->history, arguments);
    else if (!given.check)
        cli_write_map(run->map, arguments);
    cli_close(run->inverse);
    cli_close(run->report);
}

int main(int argc, char **argv)
{
    given.expressions = cli_allocate((size_t)argc, sizeof *given.expressions);
    cli_arguments arguments = cli_start(&tool, argc, argv);
    bool uses_stdin = !arguments.operand_count && !given.expression_count;
    for (size_t i = 0; i < arguments.operand_count; i++)
        uses_stdin |= cli_is_standard(arguments.operands[i]);
    if (uses_stdin && cli_is_standard(arguments.map_path))
        cli_fail("no commits: name a file, give -e TEXT, or name the map with -m and pipe them in");
    commit_run run = {.until = given.until
                                   ? (uint64_t)cli_integer("--until", given.until, 0, INT64_MAX)
                                   : UINT64_MAX};
    run.specs = cli_read_specs(given.specs);
    start(&run, &arguments);
    for (size_t i = 0; i < run.source_count; i++)
        apply_source(&run, &run.sources[i]);
    finish(&run, &arguments);
    cli_exit(run.refused ? EXIT_NO : EXIT_DONE);
}
