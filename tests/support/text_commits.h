/* Commits in YAML, formatted as by printf, for benchmarks. It needs only the public interface. A
 * text that is no commit ends the program. */
#ifndef TESTS_TEXT_COMMITS_H
#define TESTS_TEXT_COMMITS_H

#include <colmap.h>

/* False if the map refuses it. */
__attribute__((format(printf, 2, 3))) bool try_commit(cm_map *map, const char *format, ...);
/* A refusal ends the program too. */
__attribute__((format(printf, 2, 3))) void must_commit(cm_map *map, const char *format, ...);

#endif
