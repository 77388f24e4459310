/* Wording errors and remarks. */
#include "base/base.h"
#include "base/words.h"
#include "system/errno_text.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

enum {
    MESSAGE_SIZE = sizeof((cm_error *)0)->message
};

/* Messages quote users' text, so controls and broken UTF-8 are shown as \xNN. */
static void copy_printable(char to[MESSAGE_SIZE], const char *from)
{
    size_t used = 0;
    while (*from && used + 5 <= MESSAGE_SIZE) {
        uint32_t code;
        size_t length = utf8_next(from, &code);
        if (length == 0 || is_control(code)) {
            used += (size_t)snprintf(to + used, 5, "\\x%02x", (unsigned char)*from++);
        } else {
            memcpy(to + used, from, length);
            used += length;
            from += length;
        }
    }
    to[used] = '\0';
}

PRINTF_LIKE(3, 0)
static void word_message(char to[MESSAGE_SIZE], const char *rest, const char *format, va_list list)
{
    char raw[2 * MESSAGE_SIZE];
    (void)vsnprintf(raw, MESSAGE_SIZE, format, list);
    memcpy(raw + strlen(raw), rest, strlen(rest) + 1);
    copy_printable(to, raw);
}

void error_set(cm_error *error, cm_status status, const char *format, ...)
{
    if (!error)
        return;
    error->reason = CM_REASON_VALID;
    va_list list;
    va_start(list, format);
    word_message(error->message, "", format, list);
    va_end(list);
    error->status = status;
}

void error_prefix(cm_error *error, const char *format, ...)
{
    if (!error)
        return;
    va_list list;
    va_start(list, format);
    word_message(error->message, error->message, format, list);
    va_end(list);
}

cm_status error_from_errno(cm_error *error, int code, const char *what)
{
    char text[128];
    if (code == ENOMEM)
        return fail_memory(error);
    if (!errno_text(code, text, sizeof text))
        return fail(error, CM_IO, "%s: error %d", what, code);
    return fail(error, CM_IO, "%s: %s", what, text);
}

void notify(cm_notice_fn *notice, void *context, const char *format, ...)
{
    if (!notice)
        return;
    char message[MESSAGE_SIZE];
    va_list list;
    va_start(list, format);
    word_message(message, "", format, list);
    va_end(list);
    notice(context, message);
}

const char *cm_reason_name(cm_reason reason)
{
    static const char *const names[] = {"VALID",
                                        "RULE_PENDING",
                                        "UNSUPPORTED_MOVEMENT_MODE",
                                        "OUT_OF_BOUNDS",
                                        "COLLISION",
                                        "INSUFFICIENT_CLEARANCE",
                                        "IMPASSABLE_TERRAIN",
                                        "INVALID_ELEVATION_TRANSITION",
                                        "BLOCKED_PATH",
                                        "INSUFFICIENT_MOVEMENT"};
    return (size_t)reason < COUNT_OF(names) ? names[reason] : NULL;
}

void error_give_reason(cm_error *error, cm_reason reason)
{
    error_prefix(error, "%s: ", cm_reason_name(reason));
    if (error)
        error->reason = reason;
}
