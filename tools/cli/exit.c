/* The ways in which a run ends. A failure rolls back the files that the run has changed, and every
 * ending, a signal included, removes its temporary files. */
#include "internal.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

struct cli_rollback cli_rollback;

/* Also removes the old files that have been replaced. Safe in a signal handler. */
static void remove_temp_files(void)
{
    for (const cli_temp_file *temp = cli_rollback.files; temp; temp = temp->next)
        unlink(temp->finished ? temp->old : temp->path);
}

/* Undoes each cli_temp_finish, and tells whether it could. */
static bool put_back_files(void)
{
    bool all = true;
    for (const cli_temp_file *temp = cli_rollback.files; temp; temp = temp->next)
        if (temp->finished &&
            (temp->is_new ? unlink(temp->target) : rename(temp->old, temp->target)) != 0) {
            cli_say("%s has been replaced, and cannot be put back", temp->name);
            all = false;
        }
    return all;
}

static void end_by_signal(int number)
{
    remove_temp_files();
    signal(number, SIG_DFL);
    raise(number);
}

void cli_handle_signals(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    struct sigaction action = {.sa_handler = end_by_signal}, before;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        sigaction(endings[i], NULL, &before);
        if (before.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(endings[i], &action, NULL);
    }
    sigaction(SIGPIPE, &action, NULL); /* quiet even if the parent ignores it */
    signal(SIGXFSZ, SIG_IGN);          /* a failed write says more */
}

void cli_fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    cli_vsay(format, values);
    va_end(values);
    if (put_back_files() && cli_rollback.log_path &&
        ftruncate(cli_rollback.log, cli_rollback.log_size) != 0)
        cli_say("%s keeps lines that the next run will leave out", cli_rollback.log_path);
    cli_exit(EXIT_TROUBLE);
}

void cli_check(cm_status status, const cm_error *error)
{
    if (status == CM_OK)
        return;
    if (status != CM_REFUSED)
        cli_fail("%s", error->message);
    cli_say("%s", error->message);
    cli_exit(EXIT_NO);
}

/* _exit, because the system takes back a large map faster than it can be freed. */
void cli_exit(int code)
{
    remove_temp_files();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_say("cannot write stdout: %s", strerror(errno));
        code = EXIT_TROUBLE;
    }
    _exit(code);
}

/* ---- Memory, for want of which a run ends ---- */

void *cli_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        cli_fail("out of memory");
    return memory;
}

void cli_append(cm_buffer *buffer, const void *bytes, size_t size)
{
    cm_sink sink = cm_buffer_sink(buffer);
    if (sink.write(sink.context, bytes, size) != 0)
        cli_fail("out of memory");
}

size_t cli_sort(cm_buffer *buffer, size_t size, int (*order)(const void *, const void *))
{
    if (buffer->size)
        qsort(buffer->bytes, buffer->size / size, size, order);
    return buffer->size / size;
}

char *cli_vformat(const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        cli_fail("cannot format text: %s", strerror(errno));
    char *text = cli_allocate((size_t)length + 1, 1);
    vsnprintf(text, (size_t)length + 1, format, values);
    return text;
}
