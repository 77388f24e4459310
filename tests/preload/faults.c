/* For LD_PRELOAD over glibc, so that it reaches every library. The counts start from 1.
 *
 *     FAIL_ALLOCATION=N            that allocation fails
 *     FAIL_FSYNC=N                 that fsync fails
 *     SIGNAL_AT_WRITE=N SIGNAL=S   that write stops halfway, and the signal numbered S arrives
 *
 * It then makes the file "struck", to show that the run got so far. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *memory, size_t size) __asm__("__libc_realloc");
void *our_malloc(size_t size) __asm__("malloc");
void *our_calloc(size_t count, size_t size) __asm__("calloc");
void *our_realloc(void *memory, size_t size) __asm__("realloc");
ssize_t libc_write(int descriptor, const void *bytes, size_t size) __asm__("__write");
ssize_t our_write(int descriptor, const void *bytes, size_t size) __asm__("write");
int our_fsync(int descriptor) __asm__("fsync");

static atomic_long allocations_left, fsyncs_left, writes_left;

static long setting(const char *name)
{
    const char *number = getenv(name);
    return number ? strtol(number, NULL, 10) : 0;
}

__attribute__((constructor)) static void start(void)
{
    allocations_left = setting("FAIL_ALLOCATION");
    fsyncs_left = setting("FAIL_FSYNC");
    writes_left = setting("SIGNAL_AT_WRITE");
}

static bool strikes(atomic_long *left)
{
    if (atomic_fetch_sub(left, 1) != 1)
        return false;
    close(creat("struck", 0600));
    return true;
}

static bool must_fail(void)
{
    if (!strikes(&allocations_left))
        return false;
    errno = ENOMEM;
    return true;
}

void *our_malloc(size_t size)
{
    return must_fail() ? NULL : libc_malloc(size);
}

void *our_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : libc_calloc(count, size);
}

void *our_realloc(void *memory, size_t size)
{
    return must_fail() ? NULL : libc_realloc(memory, size);
}

ssize_t our_write(int descriptor, const void *bytes, size_t size)
{
    if (!strikes(&writes_left))
        return libc_write(descriptor, bytes, size);
    ssize_t written = libc_write(descriptor, bytes, size / 2);
    (void)raise((int)setting("SIGNAL"));
    return written;
}

int our_fsync(int descriptor)
{
    if (!strikes(&fsyncs_left))
        return fdatasync(descriptor);
    errno = EIO;
    return -1;
}
