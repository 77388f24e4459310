/* YAML and JSON text as a tree of nodes (a DOM), built from the event parser's events. Aliases and
 * merge keys are resolved, within limits on depth and expansion. */
#ifndef TEXT_DOCUMENT_H
#define TEXT_DOCUMENT_H

#include "base/arena.h"
#include "base/length.h"
#include "base/vec.h"
#include "text/json_parser.h"

enum {
    MAX_EXPANSION = 10000000 /* nodes that aliases and includes may add to a document */
};

typedef enum node_kind {
    NODE_NULL,
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAPPING
} node_kind;

typedef struct node {
    node_kind kind;
    bool quoted;           /* a scalar that is text whatever it spells */
    bool block;            /* a scalar after | or >, whose text starts on the next line */
    bool is_top;           /* it is in no collection, so may be anything at all */
    uint8_t depth;         /* levels beneath it */
    uint32_t line, column; /* from 1 */
    bool version_1_rules;  /* as its document has them */
    bool never_text;       /* a number or a boolean from a builder */
    bool is_number;        /* from a builder; its text is then "" */
    uint32_t weight;       /* the nodes that it stands for, itself included */
    size_t count;          /* a list's items, or a mapping's pairs */
    const char *text;      /* a scalar's; "" for the rest */
    union {
        const struct node *const *items; /* a mapping's are key, value, key, value */
        double number;
    };
} node;

static inline const node *node_key(const node *mapping, size_t index)
{
    ASSERT(mapping->kind == NODE_MAPPING && index < mapping->count);
    return mapping->items[2 * index];
}

static inline const node *node_value(const node *mapping, size_t index)
{
    ASSERT(mapping->kind == NODE_MAPPING && index < mapping->count);
    return mapping->items[2 * index + 1];
}

/* True if it is a number, with or without a unit. */
static inline bool node_length(const node *node, typed_length *length)
{
    if (node->is_number)
        *length = (typed_length){node->number, LENGTH_BARE};
    return node->is_number || parse_length(node->text, length);
}

/* A scalar as text, which lasts to the end of the statement. */
#define SPELLING(node) ((node)->is_number ? REAL((node)->number) : (node)->text)

/* The value of a key, in any letter case; NULL if it is absent or this is no mapping. */
const node *node_find(const node *mapping, const char *key);

typedef VEC(const node **) key_slots;

/* Finds a key that comes twice in the first `merged` of a mapping's `size` items, or gives NULL. A
 * repeat after those is overridden: its value becomes NULL. `keys` is scratch. False when memory
 * runs out. */
bool find_repeated_key(key_slots *keys, const node **pairs, size_t size, size_t merged,
                       const node **repeat);

/* A deep copy, which outlasts its document. NULL when memory runs out. */
const node *node_copy(arena *arena, const node *original);

struct reader;
struct writer;

/* How a FIELD_CUSTOM of a form is read from a node, and written. */
typedef struct custom_field {
    cm_status (*read)(const struct reader *reader, const node *node, void *value);
    void (*write)(struct writer *writer, const void *value); /* NULL if it is never written */
} custom_field;

typedef struct document document;

/* `text` and `name` must outlive the document. Errors begin NAME:LINE:COLUMN. */
cm_status document_open(const char *text, size_t size, const char *name, document **document,
                        cm_error *error);
/* Reads text that holds exactly one value, which lasts until document_close. */
cm_status document_only(document *document, const node **root, cm_error *error);
/* Reads the next of many values: lines of JSON, YAML documents, or the items of a list at the
 * top. It lasts until the next call, and is NULL at the end. */
cm_status document_next(document *document, const node **value, cm_error *error);
void document_close(document *document);
/* For text that release 0.1 stored, in which only JSON's numbers are numbers. */
void document_use_version_1_rules(document *document);
/* The most that a value of so many nodes and bytes of text counts against the memory limit. */
uint64_t document_most_memory(uint64_t nodes, uint64_t bytes);

/* Streams a long list, which is then not kept. Before the list under `key` in the root
 * mapping, `begin` sees the root so far and says whether it wants the items one by one. */
typedef struct list_handler {
    const char *key;
    cm_status (*begin)(void *context, const node *root, bool *wanted);
    cm_status (*item)(void *context, const node *item);
    void *context;
} list_handler;

void document_stream_list(document *document, list_handler handler);

#endif
