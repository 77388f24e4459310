/* Messages on standard error, escaped so that a terminal can show them safely. */
#include "internal.h"

#include <string.h>

enum {
    MESSAGE_SIZE = 8192, /* room for the longest path and a cause */
    ESCAPE_SIZE = 4      /* \xNN */
};

const char *cli_tool_name = "colmap";

static bool is_printable(uint32_t code)
{
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return !control && !reorders && !surrogate && code <= 0x10ffff;
}

/* The length of the UTF-8 character at `text`, or 0 if a terminal should not be shown it. */
static size_t printable_length(const unsigned char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return is_printable(text[0]) ? 1 : 0;
    if (text[0] < 0xc0 || text[0] > 0xf7)
        return 0;
    size_t length = 2U + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    uint32_t code = text[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    return code >= least[length] && is_printable(code) ? length : 0;
}

/* The line leaves in one piece, because the tools of a pipeline share their stderr. */
void cli_vsay(const char *format, va_list values)
{
    char message[MESSAGE_SIZE], safe[MESSAGE_SIZE * ESCAPE_SIZE];
    size_t named = (size_t)snprintf(message, sizeof message, "%s: ", cli_tool_name);
    vsnprintf(message + named, sizeof message - named, format, values);
    const char *advice = cli_advice(message);
    if (advice)
        snprintf(message + strlen(message), sizeof message - strlen(message), " (%s)", advice);
    char *end = safe;
    for (const unsigned char *at = (const unsigned char *)message; *at;) {
        size_t length = printable_length(at);
        if (length == 0)
            end += snprintf(end, ESCAPE_SIZE + 1, "\\x%02x", *at++);
        while (length-- > 0)
            *end++ = (char)*at++;
    }
    *end++ = '\n';
    cli_write_all(STDERR_FILENO, safe, (size_t)(end - safe));
}

void cli_say(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    cli_vsay(format, values);
    va_end(values);
}

void cli_notice(void *context, const char *message)
{
    (void)context;
    cli_say("%s", message);
}

cm_status cli_invalid(cm_error *error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    error->reason = CM_REASON_VALID;
    return error->status = CM_INVALID;
}

void cli_say_dropped(const char *file, size_t count, const char *noun, const char *rest)
{
    if (count)
        cli_say("%s: dropped %zu %s%s%s", file, count, noun, count == 1 ? "" : "s", rest);
}
