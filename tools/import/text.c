#include "import.h"

#include <string.h>

const char *import_utf8(const char *name, const cm_buffer *file)
{
    const char *text = file->size ? file->bytes : "";
    if (!strncmp(text, "\xFF\xFE", 2) || !strncmp(text, "\xFE\xFF", 2))
        cli_fail("%s: the text is UTF-16: save it as UTF-8", name);
    return text + (strncmp(text, "\xEF\xBB\xBF", 3) ? 0 : 3);
}
