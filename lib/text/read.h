/* Deserialises nodes into structs, as their forms describe. Errors name the line and column. */
#ifndef TEXT_READ_H
#define TEXT_READ_H

#include "base/arena.h"
#include "base/form.h"
#include "base/length.h"
#include "text/document.h"

typedef struct reader {
    const char *name; /* of the file, for messages */
    arena *arena;     /* owns the strings and lists that are read */
    cm_error *error;
    length_scale *scale; /* NULL allows only metres and feet */
} reader;

/* Fails with CM_INVALID at the line and column of a node or a word. */
#define fail_at(reader, where, ...)                       \
    (error_set((reader)->error, CM_INVALID, __VA_ARGS__), \
     blame((reader), (where)->line, (where)->column), CM_INVALID)
/* Puts NAME:LINE:COLUMN before the reader's error. With no column, `line` is the number of a commit
 * that a builder put within another. */
void blame(const reader *reader, uint32_t line, uint32_t column);
/* Blames a node or a word for any failure, and passes `status` on. */
#define error_at(reader, where, status) \
    blame_failure(reader, (where)->line, (where)->column, status)

static inline cm_status blame_failure(const reader *reader, uint32_t line, uint32_t column,
                                      cm_status status)
{
    if (status != CM_OK)
        blame(reader, line, column);
    return status;
}

typedef struct description {
    char text[400];
} description;

/* What a node is, for messages: "'brik'", "a list of 3". */
description describe(const node *node);
/* Fails with "'KEY' must be `wanted`, not ...". */
cm_status wrong_value(const reader *reader, const node *given, const field *field,
                      const char *wanted);
/* Refuses a mapping's key if an earlier one differs from it only in letter case. */
cm_status check_key_is_new(const reader *reader, const node *mapping, size_t index);

/* Takes the scale from the keys `cell` and `inch` of a map's rules, which may be NULL. */
void read_scale(const reader *reader, const node *rules);

/* Sets `value` to the form's defaults, then to what `node` says. A null value is an absent key. */
cm_status read_form(const reader *reader, const node *node, const form *form, void *value);
/* The same, but passes over `known_key`, which the caller has read. "*" is any key. */
cm_status read_form_except(const reader *reader, const node *node, const form *form,
                           const char *known_key, void *value);
/* Reads one value. `value` points to the value itself, not to a struct that holds it. */
cm_status read_field(const reader *reader, const node *node, const field *field, void *value);

typedef cm_status value_reader(void *context, const reader *reader, const node *value);
/* Calls `read` on each value that document_next finds in a text. If there is none, it fails with
 * the reader's name and then `if_empty`, unless that is NULL. */
cm_status read_values(const reader *reader, const char *text, size_t size, const char *if_empty,
                      value_reader *read, void *context);

#endif
