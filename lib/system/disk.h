/* The system's files and folders. On Windows, paths and names are UTF-8. */
#ifndef SYSTEM_DISK_H
#define SYSTEM_DISK_H

#include "colmap.h"

/* Whether its paths may have backslashes and drive letters. */
#ifdef _WIN32
#define DISK_HAS_DRIVES true
#else
#define DISK_HAS_DRIVES false
#endif

typedef struct disk_entry {
    bool is_ordinary; /* not a folder, a pipe or a device */
    bool is_numbered; /* the next two tell it from every other file */
    uint64_t device, inode;
} disk_entry;

/* Each gives 0 or an errno value. */

int disk_look_up(const char *path, disk_entry *entry);
/* For reading bytes. */
int disk_open(const char *path, FILE **file);
/* Writes each name in a folder, in no order, with one call for each and no NUL. */
int disk_list(const char *folder, cm_sink names);

#endif
