/* The command line, read by getopt_long: a tool's own options, those that all share, and --help. */
#include "internal.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHARED_OPTIONS = 6,
    OPERAND = 1,      /* what getopt_long returns for one */
    FIRST_LONG = 256, /* it returns this plus the option's index */
    ALIKE = 2         /* letters that a name must share with a mistake to be suggested */
};

enum {
    LINE_WIDTH = 80, /* of --help */
    LABEL_SIZE = 64,
    GAP = 2
};

typedef struct command_line {
    cli_option *options; /* ends with {0} */
    size_t count;
    bool *seen;
    cli_arguments arguments;
    const char *schema;
    bool help, version;
} command_line;

static void add(command_line *line, cli_option option)
{
    line->options[line->count++] = option;
}

static void add_shared_options(command_line *line, unsigned traits)
{
    cli_arguments *arguments = &line->arguments;
    if (traits & (CLI_READS_MAP | CLI_MAP_OPERAND))
        add(line, (cli_option){"map", 'm', "FILE", "read the map from FILE, not stdin",
                               .value = &arguments->map_path});
    add(line, (cli_option){"output", 'o', "FILE", "replace FILE with the result; .gz compresses",
                           .value = &arguments->output_path});
    if (traits & CLI_WRITES_MAP) {
        add(line,
            (cli_option){"schema", 0, "1|2", "the layout (2); --lossy drops what 1 cannot hold",
                         .value = &line->schema});
        add(line, (cli_option){"lossy", 0, NULL, NULL, .flag = &arguments->save.lossy});
    }
    add(line, (cli_option){"help", 'h', NULL, "show this help; --version shows the version",
                           .flag = &line->help});
    add(line, (cli_option){"version", 0, NULL, NULL, .flag = &line->version});
}

static void gather_options(command_line *line, const cli_tool *tool)
{
    size_t own = 0;
    while (tool->options && tool->options[own].name)
        own++;
    line->options = cli_allocate(own + SHARED_OPTIONS + 1, sizeof *line->options);
    line->seen = cli_allocate(own + SHARED_OPTIONS, sizeof *line->seen);
    for (size_t i = 0; i < own; i++)
        add(line, tool->options[i]);
    add_shared_options(line, tool->traits);
}

/* getopt_long would take an abbreviation, which the next new option could make ambiguous. */
static void require_whole_name(const command_line *line, const char *name)
{
    size_t length = strcspn(name, "="), best = ALIKE - 1;
    const char *likeliest = NULL;
    for (const cli_option *option = line->options; option->name; option++) {
        size_t shared = 0;
        while (shared < length && name[shared] == option->name[shared])
            shared++;
        if (shared == length && option->name[shared] == '\0') {
            if (name[length] == '=' && !option->argument)
                cli_fail("--%s takes no value", option->name);
            return;
        }
        if (shared > best) {
            best = shared;
            likeliest = option->name;
        }
    }
    if (likeliest)
        cli_fail("unknown option '--%.*s' (did you mean '--%s'?)", (int)length, name, likeliest);
    cli_fail("unknown option '--%.*s' (see %s --help)", (int)length, name, cli_tool_name);
}

static size_t index_of(const command_line *line, int code)
{
    if (code >= FIRST_LONG)
        return (size_t)(code - FIRST_LONG);
    size_t index = 0;
    while (line->options[index].letter != code)
        index++;
    return index;
}

static bool is_option(const command_line *line, const char *word)
{
    for (const cli_option *option = line->options; word[0] == '-' && option->name; option++)
        if (word[1] == '-' ? strcmp(word + 2, option->name) == 0
                           : option->letter && word[1] == option->letter && !word[2])
            return true;
    return false;
}

/* `value` is NULL if there was none. */
static void take_option(command_line *line, size_t index, const char *value)
{
    const cli_option *option = &line->options[index];
    if (option->argument && (!value || (!*value && !option->each) || is_option(line, value)))
        cli_fail("--%s needs a value: %s", option->name, option->argument);
    if (line->seen[index] && !option->each)
        cli_fail("--%s was given twice", option->name);
    line->seen[index] = true;
    if (option->flag)
        *option->flag = true;
    if (option->value)
        *option->value = value;
    if (option->each)
        option->each(value);
}

static struct option *long_options(const command_line *line)
{
    struct option *table = cli_allocate(line->count + 1, sizeof *table);
    for (size_t i = 0; i < line->count; i++) {
        const cli_option *option = &line->options[i];
        table[i] = (struct option){option->name, option->argument ? required_argument : no_argument,
                                   NULL, FIRST_LONG + (int)i};
    }
    return table;
}

static char *short_options(const command_line *line)
{
    char *letters = cli_allocate(2 * line->count + 3, 1), *end = letters;
    *end++ = '-'; /* operands come back in their place, so argv keeps its order */
    *end++ = ':'; /* the messages are ours */
    for (const cli_option *option = line->options; option->name; option++) {
        if (option->letter)
            *end++ = option->letter;
        if (option->letter && option->argument)
            *end++ = ':';
    }
    return letters;
}

static void read_words(command_line *line, int argc, char **argv)
{
    struct option *names = long_options(line);
    char *letters = short_options(line);
    cli_arguments *arguments = &line->arguments;
    while (optind < argc) {
        const char *word = argv[optind];
        if (strncmp(word, "--", 2) == 0 && word[2])
            require_whole_name(line, word + 2);
        int code = getopt_long(argc, argv, letters, names, NULL);
        if (code == -1)
            break;
        if (code == '?')
            cli_fail("unknown option '%s' (see %s --help)", word, cli_tool_name);
        if (code == OPERAND)
            arguments->operands[arguments->operand_count++] = optarg;
        else if (code == ':')
            take_option(line, index_of(line, optopt), NULL);
        else
            take_option(line, index_of(line, code), optarg);
    }
    while (optind < argc)
        arguments->operands[arguments->operand_count++] = argv[optind++];
    free(letters);
    free(names);
}

/* ---- --help ---- */

/* Prints `text` from column `margin`, which the cursor is at, folding it between words. */
static void print_folded(const char *text, int margin)
{
    int column = margin;
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > margin && (text[-1] == '\n' || column + 1 + length > LINE_WIDTH))
            column = printf("\n%*s", margin, "") - 1;
        column += printf("%s%.*s", column > margin ? " " : "", length, text);
        text += length;
        text += strspn(text, " \n");
    }
    putchar('\n');
}

static int make_label(const cli_option *option, char label[LABEL_SIZE])
{
    char letter[] = {'-', option->letter, ',', '\0'};
    return snprintf(label, LABEL_SIZE, "  %3s --%s %s", option->letter ? letter : "", option->name,
                    option->argument ? option->argument : "");
}

static void print_options(const cli_option *options)
{
    char label[LABEL_SIZE];
    int margin = 0;
    for (const cli_option *option = options; option->name; option++) {
        int width = make_label(option, label) + GAP;
        margin = width > margin ? width : margin;
    }
    for (const cli_option *option = options; option->name; option++) {
        if (!option->help)
            continue;
        make_label(option, label);
        printf("%-*s", margin, label);
        print_folded(option->help, margin);
    }
}

/* `options` holds the tool's own and the shared ones. */
static void print_help(const cli_tool *tool, const cli_option *options)
{
    bool has_operands = tool->operands && *tool->operands;
    printf("Usage: %s [OPTION...]%s%s\n", tool->name, has_operands ? " " : "",
           has_operands ? tool->operands : "");
    print_folded(tool->summary, 0);
    putchar('\n');
    print_options(options);
    putchar('\n');
    if (tool->help) {
        fflush(stdout); /* the tool may go on through cli_open */
        tool->help(NULL);
    }
    printf("Example (more in man %s):\n  %s\n", tool->name, tool->example);
}

/* ---- Starting a tool ---- */

static void answer_questions(const command_line *line, const cli_tool *tool)
{
    if (line->help && tool->help && line->arguments.operand_count > 0)
        tool->help(line->arguments.operands[0]);
    else if (line->help)
        print_help(tool, line->options);
    else if (line->version)
        printf("%s (colmap) %s\n", tool->name, cm_version());
    else
        return;
    cli_exit(EXIT_DONE);
}

static void take_map_operand(cli_arguments *arguments)
{
    size_t allowed = arguments->map_path ? 0 : 1;
    if (arguments->operand_count > allowed)
        cli_fail(
            "one map at a time: '%s' is a second (all else goes with an option: see %s --help)",
            arguments->operands[allowed], cli_tool_name);
    if (arguments->operand_count == 1)
        arguments->map_path = arguments->operands[0];
    arguments->operand_count = 0;
}

cli_arguments cli_start(const cli_tool *tool, int argc, char **argv)
{
    static const char *const schemas[] = {"1", "2", NULL};
    cli_reserve_standard_descriptors();
    cli_tool_name = tool->name;
    cli_handle_signals();

    /* The operands gather at the front of argv, over words that have been read already. */
    command_line line = {.arguments.operands = argv + 1};
    cli_arguments *arguments = &line.arguments;
    cm_save_options_init(&arguments->save, sizeof arguments->save);
    gather_options(&line, tool);
    read_words(&line, argc, argv);
    answer_questions(&line, tool);
    free(line.options);
    free(line.seen);

    arguments->save_given = line.schema || arguments->save.lossy;
    if (line.schema)
        arguments->save.schema = 1 + cli_choice("--schema", line.schema, schemas);
    if (tool->traits & CLI_MAP_OPERAND)
        take_map_operand(arguments);
    if (cli_is_standard(arguments->map_path))
        arguments->map_path = NULL;
    if (cli_is_standard(arguments->output_path))
        arguments->output_path = NULL;
    if (tool->traits & CLI_READS_MAP && tool->traits & CLI_WRITES_MAP)
        cli_lock_map(arguments);
    return *arguments;
}
