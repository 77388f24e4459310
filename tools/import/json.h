/* JSON input. A node knows the path to its value, so that a bad one can be named. */
#ifndef IMPORT_JSON_H
#define IMPORT_JSON_H

#include "import.h"

#include <jansson.h>

typedef struct json_node {
    json_t *value; /* NULL if it is absent or null */
    const char *file;
    char path[112]; /* such as layers[2].width */
} json_node;

/* Makes jansson end the run if it has no memory, where it would leave a value out. */
void json_start(void);
/* Releases `value`. The caller frees the result. */
char *json_text(json_t *value);
/* `file` is for messages, and must outlive the nodes. Release the result's value with json_decref.
 * A key that is given twice is refused, as is nesting deeper than 64 levels. */
json_node node_parse(const char *file, const cm_buffer *text);
/* Says "FILE: PATH: ..." and ends the run. */
_Noreturn void node_fail(json_node node, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Applies and releases the commit that a node stands for, which is blamed for a refusal. */
void node_apply(json_node node, cm_map *map, json_t *keys);
void node_apply_text(json_node node, cm_map *map, const char *commit);
/* Gives false for a refusal, and does not release the commit. */
bool node_try(json_node node, cm_map *map, json_t *keys);

/* An absent object has only absent members, and an absent array has no items. */
json_node node_member(json_node object, const char *key);
size_t node_count(json_node array);
json_node node_item(json_node array, size_t index);
/* Gives `node`, which must be present. */
json_node node_required(json_node node);

/* These fail if the value is absent. Numbers and truths may be in quotes, and a truth may be 0 or
 * 1. */
const char *node_text(json_node node);
double node_real(json_node node);
int64_t node_integer(json_node node, int64_t min, int64_t max);
bool node_truth(json_node node);
/* The bytes that base64 text stands for. White space is passed over. */
cm_buffer node_base64(json_node node);

#endif
