/* Serialises values on one line, as JSON or as YAML's flow style. */
#ifndef TEXT_WRITE_H
#define TEXT_WRITE_H

#include "base/buffered_out.h"
#include "base/form.h"
#include "text/document.h"

typedef struct writer {
    out out;
    bool yaml;
    bool after_value; /* the next key or item needs a comma */
} writer;

void writer_start(writer *writer, cm_sink sink, bool yaml);
/* `bracket` is one of { [ or } ]. */
void write_open(writer *writer, char bracket);
void write_close(writer *writer, char bracket);
void write_key(writer *writer, const char *key);
/* A number, true, false or null, already spelt. */
void write_literal(writer *writer, const char *literal);
void write_string(writer *writer, const char *text);
void write_int(writer *writer, int64_t value);
void write_real(writer *writer, double value);
/* The value of `key`, which may be NULL. Within a token's `data`, plain scalars have the types of
 * YAML 1.2's core schema. Elsewhere a form will read them, so a label such as 007 is kept whole. */
void write_node(writer *writer, const char *key, const node *node);
/* Ends a line; the next value starts afresh. */
void write_newline(writer *writer);

void write_field(writer *writer, const field *field, const void *value);
/* The keys and values of a struct that are required or not at their defaults, without braces. */
void write_members(writer *writer, const form *form, const void *value);
void write_form(writer *writer, const form *form, const void *value);

/* An answer in JSON Lines is one object on a line. */
void answer_start(writer *writer, cm_sink sink);
cm_status answer_finish(writer *writer, cm_error *error);

/* These write a key and its value. put_text leaves both out if `text` is NULL. */
void put_text(writer *writer, const char *key, const char *text);
/* Writes null for a value that is not finite. */
void put_real(writer *writer, const char *key, double value);
/* The keys x, z and, unless it is negative, layer. */
void put_surface(writer *writer, cm_surface at);
void open_list(writer *writer, const char *key);
void open_object(writer *writer, const char *key);

#endif
