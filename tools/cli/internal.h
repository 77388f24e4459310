/* What the files of tools/cli ask of each other. */
#ifndef CLI_INTERNAL_H
#define CLI_INTERNAL_H

#include "cli.h"

#include <sys/stat.h>
#include <unistd.h>

void cli_set_tool_name(const char *name);
/* Prints --help. `options` holds the tool's own and the shared ones, and ends with {0}. */
void cli_print_help(const cli_tool *tool, const cli_option *options);

/* Reads a file as its bytes arrive. A failure ends the tool. */
cm_source cli_open_source(const char *path);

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

static inline bool cli_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Sees to it that a signal which ends the tool leaves no unfinished file. */
void cli_handle_signals(void);
/* Opens a file that is to take the place of `path`, and gives its descriptor. */
typedef struct cli_temp_file cli_temp_file;
cli_temp_file *cli_temp_begin(const char *path, int *descriptor);
void cli_temp_finish(cli_temp_file *temp);
bool cli_temp_replaces(const cli_temp_file *temp, const char *path);
/* Undoes each cli_draft_finish, and tells whether it could. */
bool cli_put_back_files(void);
/* Removes unfinished drafts, and the files that finished ones replaced. Safe in a signal handler.
 */
void cli_remove_temp_files(void);
/* Opens a file with no name, on the disk that `path` is on. */
int cli_open_scratch(const char *path);
/* What follows the last slash. */
const char *cli_base_name(const char *path);
mode_t cli_new_file_mode(void);
/* A file's permissions, with its group given only what everyone has. */
mode_t cli_mode_for_another_group(mode_t mode);

/* Sends a new name in the folder of `path` to the disk. False, with errno set, if that fails. */
bool cli_sync_folder(const char *path);
/* Standard output, devices, FIFOs, sockets and open descriptors are written to, not replaced. */
bool cli_is_stream(const char *path);

/* False if another run holds the lock and `wait` is false. */
bool cli_lock(int descriptor, const char *path, bool wait);
/* Waits until no other run is changing the map that this one will replace. */
void cli_lock_map(const cli_arguments *arguments);
bool cli_is_locked_map(const char *path);
/* Takes back lines of the log whose map was not written. */
void cli_abandon_log(void);

/* Adds `count` to the bytes that have `passed` a descriptor, and widens a pipe that proves busy. */
void cli_widen_busy_pipe(int descriptor, uint64_t *passed, size_t count);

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
void cli_note_input(const char *path, cli_input_kind kind);
/* Fails if an open output would replace it or add to it. */
void cli_spare_input(const cli_input *input);

/* As cli_open, but a refusal names the option that gave the path. It is kept apart from
 * `other`, the path of another output or NULL. */
cli_output *cli_open_for(const char *option, const char *path, cli_content content,
                         const char *other);
/* Whether the bytes go to a plain file, which `file` then describes. */
bool cli_output_file(const cli_output *output, struct stat *file);

#endif
