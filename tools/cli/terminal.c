/* Terminals and pipes. */
#define _GNU_SOURCE /* F_SETPIPE_SZ */
#include "internal.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WIDE_PIPE = 1 << 20 /* bytes; the most that Linux grants by default */
};

bool cli_is_standard(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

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

/* Not every pipe is widened, because a user's pipes share one allowance of memory. */
void cli_widen_busy_pipe(int descriptor, uint64_t *passed, size_t count)
{
#ifdef F_SETPIPE_SZ
    if (*passed < WIDE_PIPE && *passed + count >= WIDE_PIPE)
        fcntl(descriptor, F_SETPIPE_SZ, WIDE_PIPE);
#else
    (void)descriptor;
#endif
    *passed += count;
}
