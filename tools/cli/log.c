/* The file behind --log. The order that survives a crash is in colmap-log(5). */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

static struct {
    const char *path;
    int descriptor; /* -1 until the file exists */
    size_t kept;    /* the bytes that stand */
    int pending;    /* a scratch file of this run's lines */
    off_t appended; /* of its bytes */
} file;

_Noreturn static void fail_log(const char *verb)
{
    cli_fail("cannot %s the log %s: %s", verb, file.path, strerror(errno));
}

static struct stat lock_and_describe(void)
{
    struct stat status;
    cli_lock(file.descriptor, file.path, true);
    if (fstat(file.descriptor, &status) != 0)
        fail_log("read");
    return status;
}

/* ---- Opening ---- */

static void check_path(void)
{
    if (cli_is_stream(file.path))
        cli_fail("--log needs a plain file, which it reads and adds to");
    if (cli_has_extension(file.path, ".gz"))
        cli_fail("--log adds to plain text, and cannot compress: leave .gz off %s", file.path);
    if (cli_is_locked_map(file.path))
        cli_fail("-o would overwrite %s; give it a file of its own", file.path);
    cli_check_name(file.path, CLI_JSON);
    cli_note_text(file.path);
}

/* Mapped, since only its ends are looked at. */
static void read_earlier(const cm_map *map, bool writing, cm_history_options *options)
{
    cm_error error;
    file.descriptor =
        open(file.path, (writing ? O_RDWR | O_APPEND : O_RDONLY) | O_NOCTTY | O_CLOEXEC);
    if (file.descriptor < 0 && errno != ENOENT)
        fail_log("open");
    size_t size = file.descriptor < 0 ? 0 : (size_t)lock_and_describe().st_size;
    if (!size)
        return;
    options->earlier = mmap(NULL, size, PROT_READ, MAP_SHARED, file.descriptor, 0);
    if (options->earlier == MAP_FAILED)
        fail_log("read");
    cli_check(cm_log_recover(options->earlier, size, file.path, map, &file.kept, cli_notice, NULL,
                             &error),
              &error);
    options->earlier_size = file.kept;
}

static int write_pending(void *context, const void *bytes, size_t size)
{
    (void)context;
    if (!cli_write_all(file.pending, bytes, size))
        fail_log("write");
    return 0;
}

cm_history *cli_open_history(cm_map *map, const char *log_path, bool writing, size_t undo_depth)
{
    cm_history_options options;
    cm_history *history;
    cm_error error;
    cm_history_options_init(&options, sizeof options);
    options.undo_depth = undo_depth;
    file.path = options.name = log_path;
    if (log_path) {
        check_path();
        read_earlier(map, writing, &options);
    }
    if (log_path && writing) {
        file.pending = cli_open_scratch(log_path);
        options.log = (cm_sink){write_pending, NULL};
    }
    cli_check(cm_history_new(map, &options, &history, &error), &error);
    cli_check(cm_history_mark(history, CM_LOG_BEGIN, &error), &error);
    return history;
}

/* ---- Permissions ---- */

/* The log tells all that the map does, so it lets in nobody whom the map keeps out. It takes the
 * map's group if it can. */
static mode_t narrow_to_map(mode_t mode, const struct stat *log, const struct stat *map)
{
    bool same_group =
        log->st_gid == map->st_gid || fchown(file.descriptor, (uid_t)-1, map->st_gid) == 0;
    return mode & (0700 | (same_group ? map->st_mode : cli_mode_for_another_group(map->st_mode)));
}

static void limit_permissions(const cli_output *output, bool is_new)
{
    struct stat log = lock_and_describe(), map;
    mode_t mode = is_new ? cli_new_file_mode() : log.st_mode & 07777;
    bool saved = cli_output_file(output, &map);
    for (const cli_input *input = cli_inputs(); input && (is_new || !saved); input = input->next)
        if (input->kind == CLI_INPUT_MAP && S_ISREG(input->file.st_mode))
            mode = narrow_to_map(mode, &log, &input->file);
    fchmod(file.descriptor, saved ? narrow_to_map(mode, &log, &map) : mode);
}

/* ---- Saving ---- */

static void create(void)
{
    file.descriptor = open(file.path, O_RDWR | O_APPEND | O_CREAT | O_NOCTTY | O_CLOEXEC, 0600);
    if (file.descriptor < 0 || !cli_sync_folder(file.path))
        fail_log("write");
    if (lock_and_describe().st_size)
        cli_fail("another run has begun the log %s meanwhile", file.path);
}

static void append_pending(void)
{
    char bytes[1 << 16];
    for (ssize_t count; (count = pread(file.pending, bytes, sizeof bytes, file.appended));) {
        if (count < 0 || !cli_write_all(file.descriptor, bytes, (size_t)count))
            fail_log("write");
        file.appended += count;
    }
    if (fsync(file.descriptor) != 0)
        fail_log("write");
}

void cli_write_map_and_log(const cm_map *map, cm_history *history, const cli_arguments *arguments)
{
    cm_error error;
    struct stat unused;
    cli_output *output = cli_open(arguments->output_path, CLI_MAP);
    bool is_new = file.descriptor < 0, saved = cli_output_file(output, &unused);
    cli_keep_apart(output, file.path);
    if (is_new)
        create();
    limit_permissions(output, is_new);
    cli_rollback.log_path = file.path;
    cli_rollback.log = file.descriptor;
    cli_rollback.log_size = (off_t)file.kept;
    if (ftruncate(file.descriptor, (off_t)file.kept) != 0)
        fail_log("write");
    append_pending();
    cli_check(cm_map_write(map, &arguments->save, cli_sink(output), &error), &error);
    cli_close(output);
    cli_check(cm_history_mark(history, saved ? CM_LOG_SAVED : CM_LOG_SENT, &error), &error);
    append_pending();
}
