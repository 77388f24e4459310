/* The importers, which cm-import.c lists, and the steps that they share. Like the rest of a tool,
 * an importer says what is wrong with its input and ends the run. */
#ifndef IMPORT_H
#define IMPORT_H

#include "../cli/cli.h"

enum {
    IMPORT_MAX_DEPTH = 64,     /* of nesting in a file */
    IMPORT_USUAL_BOUNDS = 256, /* metres */
    IMPORT_HEADROOM = 64       /* metres above the highest layer, to build in */
};

typedef struct import_job {
    const char *name; /* of the input, for messages */
    const char *path; /* NULL for standard input */
    cm_buffer input;  /* not empty */
    const cli_arguments *arguments;
} import_job;

typedef struct importer {
    const char *format;
    const char *extensions[5]; /* ends with NULL */
    /* Optional; ends with {0}. Each has a `flag` or a `value`, and is refused for other formats.
     * Importers may share a name, and then the first one's help is shown. */
    const cli_option *options;
    /* Optional: a key, in its quotes, that marks a .json file as this format. The first wins. */
    const char *json_key;
    cm_map *(*read)(const import_job *job);
} importer;

/* Refuses a map of so many layers if it would pass the memory limit. */
void import_check_room(const import_job *job, int32_t width, int32_t height, uint64_t layers);
/* The text of a file, after any byte order mark. UTF-16 is refused. */
const char *import_utf8(const char *name, const cm_buffer *file);
cm_map *import_empty_map(int32_t width, int32_t height, int32_t vertical_bounds);
/* A level layer, at full integrity. `map` may be NULL for a material of the catalog. */
cm_layer import_layer(const cm_map *map, int type, float bottom, float top);
/* As cm_map_build, and frees `empty`. */
cm_map *import_build(cm_map *empty, cm_column_fn *supply, void *context);
/* A message about text that the importer wrote, without its place in that text. */
const char *import_cause(const cm_error *error);
/* Parses a commit, and applies it. */
cm_status import_try(cm_map *map, const char *text, cm_error *error);
/* Applies the commit that `format` spells. Text from the input must be quoted first. */
void import_apply(cm_map *map, const char *format, ...) __attribute__((format(printf, 2, 3)));

extern const importer fft_importer;
extern const importer heightmap_importer;
extern const importer movingai_importer;
extern const importer uvtt_importer;
extern const importer tiled_importer;

#endif
