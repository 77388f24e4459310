/* What the files of tools/cli ask of each other. None uses one that is listed after it. */
#ifndef CLI_INTERNAL_H
#define CLI_INTERNAL_H

#include "cli.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- descriptors.c ---- */

/* Keeps the number of a closed stdin, stdout or stderr from being given to a file. */
void cli_reserve_standard_descriptors(void);
/* The number that a path such as /dev/stdout or /dev/fd/3 stands for; -1 for any other. */
int cli_descriptor_named(const char *path);
/* Opens what exists already, or copies the inherited descriptor that `path` stands for. This and
 * the next two set errno on failure. */
int cli_open_descriptor(const char *path, bool writing);
/* These wait for a descriptor that does not block. */
ssize_t cli_read_some(int descriptor, void *bytes, size_t size);
bool cli_write_all(int descriptor, const void *bytes, size_t size);
/* Standard output, devices, FIFOs, sockets and open descriptors are written to, not replaced. */
bool cli_is_stream(const char *path);
/* Adds `count` to the bytes that have `passed` a descriptor, and widens a pipe that proves busy. */
void cli_widen_busy_pipe(int descriptor, uint64_t *passed, size_t count);

static inline bool cli_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* ---- messages.c ---- */

extern const char *cli_tool_name;
/* For one of the library's messages; NULL if there is none. */
const char *cli_advice(const char *message);
void cli_vsay(const char *format, va_list values) __attribute__((format(printf, 1, 0)));

/* ---- exit.c ---- */

/* A file at `path` that is to take the place of `target`. */
typedef struct cli_temp_file {
    const char *name; /* as the user gave it */
    char target[PATH_MAX], path[PATH_MAX];
    char old[PATH_MAX + 1]; /* the second name of the file that it replaced; "" if there is none */
    int descriptor;
    bool finished, is_new;
    struct cli_temp_file *next;
} cli_temp_file;

/* What a failure must undo. */
extern struct cli_rollback {
    cli_temp_file *files; /* the newest first; changed only while signals are held */
    const char *log_path; /* NULL until the run adds to a log */
    int log;
    off_t log_size; /* before that */
} cli_rollback;

/* Sees to it that a signal which ends the tool leaves no unfinished file. */
void cli_handle_signals(void);

/* ---- temp_file.c ---- */

cli_temp_file *cli_temp_begin(const char *path);
void cli_temp_finish(cli_temp_file *temp);
bool cli_temp_replaces(const cli_temp_file *temp, const char *path);
/* Opens a file with no name, on the disk that `path` is on. */
int cli_open_scratch(const char *path);
mode_t cli_new_file_mode(void);
/* A file's permissions, with its group given only what everyone has. */
mode_t cli_mode_for_another_group(mode_t mode);
/* Sends a new name in the folder of `path` to the disk. False, with errno set, if that fails. */
bool cli_sync_folder(const char *path);

/* ---- lock.c ---- */

/* False if another run holds the lock and `wait` is false. */
bool cli_lock(int descriptor, const char *path, bool wait);
/* Waits until no other run is changing the map that this one will replace. */
void cli_lock_map(const cli_arguments *arguments);
bool cli_is_locked_map(const char *path);

/* ---- output.c ---- */

typedef enum cli_input_kind {
    CLI_INPUT_TEXT,
    CLI_INPUT_MAP,        /* which a map may replace */
    CLI_INPUT_PART_OF_MAP /* what the tool makes of it lacks the rest */
} cli_input_kind;

/* Every file read, in the order read. */
typedef struct cli_input {
    struct cli_input *next;
    cli_input_kind kind;
    bool is_stdin;
    struct stat file; /* the mode is 0 if it is unknown */
    char name[];
} cli_input;
const cli_input *cli_inputs(void);
/* Fails if an open output would replace it or add to it. */
void cli_note_input(const char *path, cli_input_kind kind);
/* Whether the bytes go to a plain file, which `file` then describes. */
bool cli_output_file(const cli_output *output, struct stat *file);

/* ---- input.c ---- */

/* Reads a file as its bytes arrive. A failure ends the tool. */
cm_source cli_open_source(const char *path);

/* ---- units.c ---- */

bool cli_has_units(void);
/* Adds bytes to those `held`, and sends on the whole lines among them, converted. */
void cli_convert_lines(cm_buffer *held, const void *bytes, size_t size, cm_sink sink);

#endif
