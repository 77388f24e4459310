/* Paths as text. Nothing here looks at a file. */
#ifndef BASE_PATHS_H
#define BASE_PATHS_H

#include "base/arena.h"
#include "system/disk.h"

typedef enum path_syntax {
    POSIX_PATHS,
    /* Either slash parts names, and a root may also be "C:", "C:\" or "pack://". */
    PORTABLE_PATHS,
    DISK_PATHS = DISK_HAS_DRIVES ? PORTABLE_PATHS : POSIX_PATHS
} path_syntax;

/* What follows the folders. */
const char *path_last_name(path_syntax syntax, const char *path);

/* These give a path in the arena, or NULL when memory runs out. */

/* Where `name` is, if the file at `neighbour` names it. */
const char *path_beside(arena *arena, path_syntax syntax, const char *neighbour, const char *name);
/* `name` is `size` bytes, with no NUL. */
const char *path_within(arena *arena, path_syntax syntax, const char *folder, const char *name,
                        size_t size);
/* A portable path with single forward slashes between names, no "." unless that is all, and ".."
 * only at the start of a relative one. NULL gives NULL. */
const char *path_tidy(arena *arena, const char *path);

#endif
