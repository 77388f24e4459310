/* Paths, and descriptors as a parent may hand them over: closed, non-blocking, pipes or sockets.
 * Every descriptor that a tool opens is close-on-exec, which tells it from an inherited one. */
#define _GNU_SOURCE /* F_SETPIPE_SZ */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

enum {
    WIDE_PIPE = 1 << 20 /* bytes; the most that Linux grants by default */
};

bool cli_is_standard(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

const char *cli_input_name(const char *path)
{
    return cli_is_standard(path) ? "stdin" : path;
}

const char *cli_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Each is opened the wrong way round, so that using it still fails. */
void cli_reserve_standard_descriptors(void)
{
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++)
        if (fcntl(number, F_GETFD) < 0 &&
            open("/dev/null", number == STDIN_FILENO ? O_WRONLY : O_RDONLY) != number)
            _exit(EXIT_TROUBLE);
}

int cli_descriptor_named(const char *path)
{
    static const char *const standard[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++)
        if (strcmp(path, standard[number]) == 0)
            return number;
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        size_t length = strlen(folders[i]);
        char *end;
        if (strncmp(path, folders[i], length) != 0)
            continue;
        long number = strtol(path + length, &end, 10);
        return end > path + length && !*end && number >= 0 && number <= INT_MAX ? (int)number : -1;
    }
    return -1;
}

bool cli_is_stream(const char *path)
{
    struct stat status;
    return cli_is_standard(path) || cli_descriptor_named(path) >= 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static int copy_inherited(int number)
{
    if (fcntl(number, F_GETFD) == 0)
        return fcntl(number, F_DUPFD_CLOEXEC, 0);
    errno = EBADF;
    return -1;
}

static int connect_to(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    errno = ENAMETOOLONG;
    if (strlen(path) >= sizeof address.sun_path)
        return -1;
    memcpy(address.sun_path, path, strlen(path));
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return descriptor < 0 || connect(descriptor, (struct sockaddr *)&address, sizeof address) != 0
               ? -1
               : descriptor;
}

int cli_open_descriptor(const char *path, bool writing)
{
    struct stat status;
    int number = !cli_is_standard(path) ? cli_descriptor_named(path)
                 : writing              ? STDOUT_FILENO
                                        : STDIN_FILENO;
    if (number >= 0)
        return copy_inherited(number);
    if (stat(path, &status) == 0 && S_ISSOCK(status.st_mode))
        return connect_to(path);
    return open(path, (writing ? O_WRONLY | O_APPEND : O_RDONLY) | O_NOCTTY | O_CLOEXEC);
}

/* After a call has failed: waits until it is worth making again, if it ever will be. */
static bool await(int descriptor, short event)
{
    if (errno == EAGAIN)
        return poll(&(struct pollfd){descriptor, event, 0}, 1, -1) >= 0 || errno == EINTR;
    return errno == EINTR;
}

ssize_t cli_read_some(int descriptor, void *bytes, size_t size)
{
    ssize_t count;
    while ((count = read(descriptor, bytes, size)) < 0 && await(descriptor, POLLIN))
        continue;
    return count;
}

bool cli_write_all(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (!await(descriptor, POLLOUT))
            return false;
    }
    return true;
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
