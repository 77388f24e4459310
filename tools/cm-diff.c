/* cm-diff: write the commit that turns one map into another. */
#include "cli/cli.h"

static const cli_option options[] = {{0}};

static const cli_tool tool = {
    .name = "cm-diff",
    .operands = "A B",
    .summary = "Write the commits that turn map A into map B. Exit 1 if they differ.",
    .example = "cm-diff old.cmap new.cmap | cm-commit -m old.cmap | cmp - new.cmap",
    .options = options,
};

int main(int argc, char **argv)
{
    cli_arguments arguments = cli_start(&tool, argc, argv);
    if (arguments.operand_count != 2)
        cli_fail("give two maps, of which one may be - for stdin");
    cm_map *from = cli_read_map(arguments.operands[0]), *to = cli_read_map(arguments.operands[1]);
    cli_output *output = cli_open(arguments.output_path, CLI_JSON);
    bool differ = cli_write_diff(from, to, output);
    cli_close(output);
    cli_exit(differ ? EXIT_NO : EXIT_DONE);
}
