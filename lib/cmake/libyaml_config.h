/* Included before each file of a bundled libyaml, to give it our allocator. */
#ifndef CMAKE_LIBYAML_CONFIG_H
#define CMAKE_LIBYAML_CONFIG_H

#include "colmap.h"

#include <stdlib.h>
#include <string.h>

/* libyaml's own build would define these. Nothing asks for them. */
#define YAML_VERSION_STRING ""
#define YAML_VERSION_MAJOR 0
#define YAML_VERSION_MINOR 0
#define YAML_VERSION_PATCH 0

static inline char *libyaml_strdup(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = cm_malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

#undef malloc
#undef realloc
#undef free
#undef strdup
#define malloc(size) cm_malloc(size)
#define realloc(block, size) cm_realloc(block, size)
#define free(block) cm_free(block)
#define strdup(text) libyaml_strdup(text)

#endif
