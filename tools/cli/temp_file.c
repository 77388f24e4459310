/* Replacing a file atomically: a temporary file is written beside it, and then renamed. The old
 * file keeps a second name until the run ends, so that a run which fails later can put it back. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

enum {
    MAX_LINKS = 40
};

static sigset_t hold_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

_Noreturn static void fail_to_replace(const cli_temp_file *temp, int cause)
{
    cli_fail("cannot write %s: %s", temp->name, strerror(cause));
}

/* Makes `path` lead to `name`, which is relative to the folder that `path` is in. */
static void go_beside(const cli_temp_file *temp, char path[PATH_MAX], const char *name)
{
    char *slash = strrchr(path, '/');
    size_t kept = slash && name[0] != '/' ? (size_t)(slash + 1 - path) : 0;
    if (kept + strlen(name) >= PATH_MAX)
        fail_to_replace(temp, ENAMETOOLONG);
    memcpy(path + kept, name, strlen(name) + 1);
}

/* Not realpath: a link may lead to a file that is yet to be made. */
static void find_target(cli_temp_file *temp)
{
    go_beside(temp, temp->target, temp->name);
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[PATH_MAX];
        ssize_t length = readlink(temp->target, link, sizeof link - 1);
        if (length < 0)
            return;
        link[length] = '\0';
        go_beside(temp, temp->target, link);
    }
    fail_to_replace(temp, ELOOP);
}

mode_t cli_new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

mode_t cli_mode_for_another_group(mode_t mode)
{
    return mode & (0707 | (mode & 07) << 3);
}

/* As far as the user and the file system allow. */
static void inherit_permissions(const cli_temp_file *temp)
{
    struct stat old;
    if (stat(temp->target, &old) != 0) {
        fchmod(temp->descriptor, cli_new_file_mode());
        return;
    }
    bool same_group = fchown(temp->descriptor, old.st_uid, old.st_gid) == 0 ||
                      fchown(temp->descriptor, (uid_t)-1, old.st_gid) == 0;
    fchmod(temp->descriptor,
           same_group ? old.st_mode & 07777 : cli_mode_for_another_group(old.st_mode));
}

/* Makes a private file beside the target. Signals must be held. */
static void create_beside(cli_temp_file *temp)
{
    memcpy(temp->path, temp->target, sizeof temp->path);
    go_beside(temp, temp->path, ".colmap-XXXXXX");
    temp->descriptor = mkstemp(temp->path);
    if (temp->descriptor < 0)
        fail_to_replace(temp, errno);
    fcntl(temp->descriptor, F_SETFD, FD_CLOEXEC);
}

cli_temp_file *cli_temp_begin(const char *path)
{
    cli_temp_file *temp = cli_allocate(1, sizeof *temp);
    temp->name = path;
    find_target(temp);
    if (access(temp->target, W_OK) != 0 && errno != ENOENT)
        fail_to_replace(temp, errno);

    sigset_t before = hold_signals();
    create_beside(temp);
    temp->next = cli_rollback.files;
    cli_rollback.files = temp;
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    inherit_permissions(temp);
    return temp;
}

int cli_open_scratch(const char *path)
{
    cli_temp_file scratch = {.name = path};
    find_target(&scratch);
    sigset_t before = hold_signals();
    create_beside(&scratch);
    unlink(scratch.path);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return scratch.descriptor;
}

/* The temporary file lies beside the other target only if the two share a folder. */
bool cli_temp_replaces(const cli_temp_file *temp, const char *path)
{
    cli_temp_file other = {.name = path};
    find_target(&other);
    if (strcmp(cli_base_name(temp->target), cli_base_name(other.target)) != 0)
        return false;
    go_beside(&other, other.target, cli_base_name(temp->path));
    return access(other.target, F_OK) == 0;
}

/* A folder that may not be read cannot be synced, nor can one on some file systems. */
bool cli_sync_folder(const char *path)
{
    cli_temp_file file = {.name = path};
    find_target(&file);
    go_beside(&file, file.target, ".");
    int folder = open(file.target, O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return errno == EACCES;
    int cause = fsync(folder) == 0 ? 0 : errno;
    close(folder);
    errno = cause;
    return !cause || cause == EINVAL;
}

/* The new file stays open and locked, so that no other run builds on it before this one ends. */
void cli_temp_finish(cli_temp_file *temp)
{
    if (fsync(temp->descriptor) != 0)
        fail_to_replace(temp, errno);
    flock(temp->descriptor, LOCK_EX | LOCK_NB);

    sigset_t before = hold_signals();
    stpcpy(stpcpy(temp->old, temp->path), "~");
    if (link(temp->target, temp->old) != 0) {
        temp->is_new = errno == ENOENT;
        temp->old[0] = '\0';
    }
    temp->finished = rename(temp->path, temp->target) == 0;
    if (!temp->finished) {
        int cause = errno;
        unlink(temp->old);
        fail_to_replace(temp, cause);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!cli_sync_folder(temp->target))
        fail_to_replace(temp, errno);
}
