/* The text files that a run has read, which depfiles list and outputs must spare. */
#include "internal.h"

#include <string.h>

static cli_text *texts, **texts_end = &texts;

const cli_text *cli_texts(void)
{
    return texts;
}

void cli_note_text(const char *path)
{
    if (cli_is_standard(path))
        return;
    cli_text *text = cli_allocate(1, sizeof *text + strlen(path) + 1);
    memcpy(text->path, path, strlen(path));
    *texts_end = text;
    texts_end = &text->next;
}

void cli_spare_texts(const cli_output *output, const char *option)
{
    for (const cli_text *text = texts; text; text = text->next)
        cli_keep_apart(output, option, text->path);
}
