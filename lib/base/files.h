/* Reading named files. They are the host's, or the disk's if `host` is NULL. Errors name the path.
 */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "base/arena.h"
#include "base/vec.h"
#include "colmap.h"

/* The path by which to ask for `name`, if the file at `neighbour` names it, or a caller does and
 * that is "". It is in the arena, and NULL when memory runs out. The disk's paths are not tidied,
 * since ".." may lead out of a link. */
const char *file_path(const cm_files *host, arena *arena, const char *neighbour, const char *name);

/* Gives a number that tells a file from others. With `only_ordinary`, it refuses such things as
 * pipes, which no text should be able to make us wait on. */
cm_status file_identify(const cm_files *host, const char *path, bool only_ordinary,
                        uint64_t *identity, cm_error *error);

/* Appends a whole file, unpacked if it is gzip. */
cm_status file_read(const cm_files *host, const char *path, cm_buffer *buffer, cm_error *error);
/* The same for one that a text names or a folder holds, which must be ordinary. */
cm_status file_read_ordinary(const cm_files *host, const char *path, cm_buffer *buffer,
                             cm_error *error);

typedef struct loaded_file {
    const char *path;
    cm_buffer text;
    arena arena;
} loaded_file;

/* Reads the file that a caller names. Free it whether or not it succeeds. */
cm_status file_load(const cm_files *host, const char *name, loaded_file *file, cm_error *error);
void loaded_file_free(loaded_file *file);

/* Start from {0}. */
typedef struct folder_listing {
    arena arena;
    VEC(const char *) paths; /* in no order */
} folder_listing;

/* Free the listing whether or not it succeeds. */
cm_status folder_list(const cm_files *host, const char *folder, folder_listing *listing,
                      cm_error *error);
void folder_listing_free(folder_listing *listing);

#endif
