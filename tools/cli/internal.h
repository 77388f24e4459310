/* What the files of tools/cli ask of each other. */
#ifndef CLI_INTERNAL_H
#define CLI_INTERNAL_H

#include "cli.h"

void cli_set_tool_name(const char *name);
/* Prints --help. `options` holds the tool's own and the shared ones, and ends with {0}. */
void cli_print_help(const cli_tool *tool, const cli_option *options);

/* Reads a file as its bytes arrive. A failure ends the tool. */
cm_source cli_open_source(const char *path);

/* Sees to it that a signal which ends the tool leaves no unfinished file. */
void cli_handle_signals(void);
/* Opens a file that is to take the place of `path`, and gives its descriptor. */
typedef struct cli_draft cli_draft;
cli_draft *cli_draft_begin(const char *path, int *descriptor);
void cli_draft_finish(cli_draft *draft);
bool cli_draft_replaces(const cli_draft *draft, const char *path);

/* Sends a new name in the folder of `path` to the disk, if the file system can. */
void cli_sync_folder(const char *path);
/* Devices, FIFOs and the names of open descriptors are written to, not replaced. */
bool cli_is_stream(const char *path);

/* False if another run holds the lock and `wait` is false. */
bool cli_lock(int descriptor, const char *path, bool wait);
/* Waits until no other run is changing the map that this one will replace. */
void cli_lock_map(const cli_arguments *arguments);
bool cli_is_locked_map(const char *path);
/* Takes back lines of the log whose map was not written. */
void cli_abandon_log(void);

/* Adds `count` to the bytes that have `passed` a descriptor, and widens a pipe that proves busy. */
void cli_count_traffic(int descriptor, uint64_t *passed, size_t count);

/* Every file read that is not a map, in the order read. */
typedef struct cli_text {
    struct cli_text *next;
    char path[];
} cli_text;
const cli_text *cli_texts(void);
/* Fails if `output` would replace a template, recipe or other text that the tool has read. */
void cli_spare_texts(const cli_output *output, const char *option);

/* As cli_open, but a refusal names the option that gave the path. */
cli_output *cli_open_for(const char *option, const char *path);

#endif
