/* The files that a run has read, which depfiles list and outputs must spare. */
#include "internal.h"

#include <string.h>

static cli_input *inputs, **inputs_end = &inputs;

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
    cli_spare_input(input);
}

void cli_note_text(const char *path)
{
    cli_note_input(path, CLI_INPUT_TEXT);
}
