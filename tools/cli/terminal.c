/* Terminals: their width and colour, and a progress bar. */
#include "internal.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

/* Only a terminal can tell its size. */
static bool measure_terminal(const char *path, struct winsize *size)
{
    if (cli_is_standard(path))
        return ioctl(STDOUT_FILENO, TIOCGWINSZ, size) == 0;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISCHR(status.st_mode))
        return false;
    int descriptor = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    bool measured = ioctl(descriptor, TIOCGWINSZ, size) == 0;
    close(descriptor);
    return measured;
}

bool cli_is_terminal(const char *path)
{
    struct winsize size;
    return measure_terminal(path, &size);
}

int cli_terminal_width(const char *path)
{
    struct winsize size;
    return measure_terminal(path, &size) ? size.ws_col : 0;
}

bool cli_wants_colour(const char *path)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    if ((no_colour && *no_colour) || (terminal && strcmp(terminal, "dumb") == 0))
        return false;
    return cli_is_terminal(path);
}

/* ---- The progress bar ---- */

static const char full[] = "####################";

enum {
    BAR_WIDTH = sizeof full - 1,
    STAGE_WIDTH = 10,
    LINE_WIDTH = BAR_WIDTH + STAGE_WIDTH + 8
};

void cli_show_progress(void *context, const char *stage, double done)
{
    cli_progress *bar = context;
    int percent = (int)(done * 100);
    if ((stage == bar->stage && percent == bar->percent) || !isatty(STDERR_FILENO))
        return;
    *bar = (cli_progress){stage, percent};
    (void)fprintf(stderr, "\r[%-*.*s] %3d%% %-*.*s", BAR_WIDTH, percent * BAR_WIDTH / 100, full,
                  percent, STAGE_WIDTH, STAGE_WIDTH, stage);
}

void cli_end_progress(const cli_progress *bar)
{
    if (bar->stage)
        (void)fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
}
