/* Keeps two runs from changing one map at once. A lock lasts until the tool ends. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>

static int locked_map = -1;

/* Not fcntl's locks, which end when any descriptor of the file is closed. */
bool cli_lock(int descriptor, const char *path, bool wait)
{
    if (flock(descriptor, LOCK_EX | (wait ? 0 : LOCK_NB)) == 0)
        return true;
    if (errno != EWOULDBLOCK)
        cli_fail("cannot lock %s: %s", path, strerror(errno));
    return false;
}

static bool still_named(int descriptor, const char *path)
{
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 && cli_same_file(&held, &named);
}

bool cli_is_locked_map(const char *path)
{
    return locked_map >= 0 && still_named(locked_map, path);
}

void cli_lock_map(const cli_arguments *arguments)
{
    const char *path = arguments->output_path;
    /* A map on stdin may be that file as it was before the other run, and cannot be read again. */
    bool may_wait = !cli_is_standard(arguments->map_path);
    while (!cli_is_stream(path)) {
        locked_map = open(path, O_RDWR | O_NOCTTY | O_CLOEXEC);
        if (locked_map < 0)
            return; /* it is new, or writing it will fail */
        if (cli_lock(locked_map, path, may_wait) && still_named(locked_map, path))
            return;
        if (!may_wait)
            cli_fail("another run is changing %s; name the map with -m to wait for it", path);
        close(locked_map);
    }
}
