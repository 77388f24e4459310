#include "text/document.h"
#include "base/arena.h"
#include "base/hash.h"
#include "base/keymap.h"
#include "base/vec.h"
#include "base/words.h"
#include "text/event_parser.h"

#include <stdlib.h>
#include <string.h>

typedef VEC(const node *) node_vec;

struct document {
    event_parser parser;
    arena persistent, transient; /* anchored nodes stay; the rest of an item goes once it is used */
    arena *arena;                /* whichever of the two is being built in */
    node_vec pending;            /* the children of the collections that are open */
    node_vec anchored;
    key_slots keys;
    keymap anchors; /* from the hash of a name to its place in `anchored` */
    uint64_t expansion, memory_limit;
    bool in_top_list, version_1_rules;
    list_handler handler;
    cm_error *error;
};

#define fail_node(document, where, status, ...)                                            \
    (error_set((document)->error, status, __VA_ARGS__),                                    \
     error_prefix((document)->error, "%s:%u:%u: ", (document)->parser.name, (where)->line, \
                  (where)->column),                                                        \
     (cm_status)(status))

static cm_status build(document *document, int level, const node **built);

static cm_status advance(document *document)
{
    return event_parser_next(&document->parser, document->error);
}

static bool at_event(const document *document, parse_event_kind kind)
{
    return document->parser.event.kind == kind;
}

static cm_status push(document *document, const node *child)
{
    return vec_push(&document->pending, child) ? CM_OK : fail_memory(document->error);
}

static cm_status count_expansion(document *document, const node *where, uint64_t nodes)
{
    document->expansion += nodes;
    if (document->expansion > MAX_EXPANSION)
        return fail_node(document, where, CM_LIMIT,
                         "aliases expand this document past the limit of %d nodes", MAX_EXPANSION);
    return CM_OK;
}

static cm_status check_depth(const document *document, const node *where, int depth)
{
    if (depth > MAX_DEPTH)
        return fail_node(document, where, CM_LIMIT, "nested past the limit of %d levels",
                         MAX_DEPTH);
    return CM_OK;
}

/* ---- Mappings ---- */

/* By text, then by place in the mapping, which the slots' addresses give. */
static int compare_key_slots(const void *a, const void *b)
{
    const node **first = *(const node **const *)a, **second = *(const node **const *)b;
    int order = strcmp((*first)->text, (*second)->text);
    return order ? order : ORDER(first, second);
}

/* Adds the pairs of what a << key names: one mapping, or a list of them. */
static cm_status push_merged(document *document, const node *source, bool in_list)
{
    if (source->kind != NODE_MAPPING && (source->kind != NODE_LIST || in_list))
        return fail_node(document, source, CM_INVALID, "<< takes a mapping, or a list of mappings");
    for (size_t i = 0; source->kind == NODE_LIST && i < source->count; i++)
        TRY(push_merged(document, source->items[i], true));
    for (size_t i = 0; source->kind == NODE_MAPPING && i < 2 * source->count; i++)
        TRY(push(document, source->items[i]));
    return CM_OK;
}

bool find_repeated_key(key_slots *keys, const node **pairs, size_t size, size_t merged,
                       const node **repeat)
{
    *repeat = NULL;
    keys->count = 0;
    for (size_t at = 0; at < size; at += 2)
        if (!vec_push(keys, &pairs[at]))
            return false;
    vec_sort(keys, compare_key_slots);
    for (size_t i = 1; i < keys->count && !*repeat; i++) {
        const node **key = keys->items[i];
        if (strcmp((*key)->text, (*keys->items[i - 1])->text) != 0)
            continue;
        if (key < pairs + merged)
            *repeat = *key;
        else
            key[1] = NULL;
    }
    return true;
}

static cm_status resolve_pairs(document *document, size_t first)
{
    node_vec *pending = &document->pending;
    size_t written = pending->count, kept = first;
    for (size_t at = first; at < written; at += 2) {
        const node *key = pending->items[at];
        if (key->kind > NODE_SCALAR)
            return fail_node(document, key, CM_INVALID, "a key must be plain text");
        if (!key->quoted && strcmp(key->text, "<<") == 0) {
            TRY(push_merged(document, pending->items[at + 1], false));
            pending->items[at + 1] = NULL;
        }
    }
    const node *repeat;
    if (!find_repeated_key(&document->keys, vec_at(pending, first), pending->count - first,
                           written - first, &repeat))
        return fail_memory(document->error);
    if (repeat)
        return fail_node(document, repeat, CM_INVALID, "the key '%s' is given twice", repeat->text);
    for (size_t at = first; at < pending->count; at += 2)
        if (pending->items[at + 1]) {
            pending->items[kept++] = pending->items[at];
            pending->items[kept++] = pending->items[at + 1];
        }
    pending->count = kept;
    return CM_OK;
}

/* ---- Streaming a list ---- */

/* Builds a node that lasts until the next such call. */
static cm_status build_transient(document *document, int level, const node **built)
{
    arena_free(&document->transient);
    document->arena = &document->transient;
    cm_status status = build(document, level, built);
    document->arena = &document->persistent;
    return status;
}

/* If the current event opens the handler's list and the handler wants it, passes on its items. The
 * root then has null in its place. */
static cm_status stream_list(document *document, node root, bool *taken)
{
    const list_handler *handler = &document->handler;
    node_vec *pending = &document->pending;
    if (!handler->key || pending->count % 2 == 0 || !at_event(document, PARSED_LIST) ||
        !same_word(pending->items[pending->count - 1]->text, handler->key))
        return CM_OK;
    root.items = pending->items;
    root.count = pending->count / 2;
    TRY(handler->begin(handler->context, &root, taken));
    while (*taken) {
        const node *item;
        TRY(advance(document));
        if (at_event(document, PARSED_CLOSE))
            break;
        TRY(build_transient(document, 2, &item));
        TRY(handler->item(handler->context, item));
    }
    return CM_OK;
}

/* ---- Nodes ---- */

static cm_status gather_children(document *document, int level, const node *parent)
{
    static const node nothing = {.text = "", .weight = 1};
    for (;;) {
        const node *child = &nothing;
        bool streamed = false;
        TRY(advance(document));
        if (at_event(document, PARSED_CLOSE))
            return CM_OK;
        if (level == 0 && parent->kind == NODE_MAPPING)
            TRY(stream_list(document, *parent, &streamed));
        if (!streamed)
            TRY(build(document, level + 1, &child));
        TRY(push(document, child));
    }
}

static cm_status fill_collection(document *document, int level, node *made)
{
    node_vec *pending = &document->pending;
    size_t first = pending->count;
    made->kind = at_event(document, PARSED_MAPPING) ? NODE_MAPPING : NODE_LIST;
    TRY(check_depth(document, made, level + 1));
    TRY(gather_children(document, level, made));
    if (made->kind == NODE_MAPPING)
        TRY(resolve_pairs(document, first));
    size_t count = pending->count - first;
    made->count = made->kind == NODE_MAPPING ? count / 2 : count;
    made->depth = 1;
    for (size_t i = first; i < pending->count; i++) {
        const node *child = pending->items[i];
        made->depth = (uint8_t)MAX(made->depth, child->depth + 1);
        made->weight = (uint32_t)MIN((uint64_t)made->weight + child->weight, UINT32_MAX);
    }
    pending->count = first;
    if (count && !(made->items =
                       arena_copy(document->arena, pending->items + first, count * sizeof(node *))))
        return fail_memory(document->error);
    return CM_OK;
}

static cm_status fill_scalar(document *document, node *made)
{
    const parse_event *event = &document->parser.event;
    if (memchr(event->text, '\0', event->size))
        return fail_node(document, made, CM_INVALID, "text must not hold a NUL");
    char *text = arena_zeroed(document->arena, event->size + 1, 1);
    if (!text)
        return fail_memory(document->error);
    made->text = memcpy(text, event->text, event->size);
    made->quoted = event->quoted;
    made->block = event->block;
    bool null = !made->quoted && (!*text || strcmp(text, "~") == 0 || same_word(text, "null"));
    made->kind = null ? NODE_NULL : NODE_SCALAR;
    /* A long text costs as much to copy as many nodes do. */
    made->weight += (uint32_t)MIN(event->size / 64, (size_t)MAX_EXPANSION);
    return CM_OK;
}

static cm_status follow_alias(document *document, int level, const node *where, const node **built)
{
    const char *name = document->parser.event.anchor;
    size_t index = keymap_get(&document->anchors, hash_text(0, name));
    if (index == KEYMAP_ABSENT)
        return fail_node(document, where, CM_INVALID, "no anchor &%s comes before this alias",
                         level ? name : "...");
    *built = document->anchored.items[index];
    TRY(check_depth(document, where, level + (*built)->depth));
    return count_expansion(document, where, (*built)->weight);
}

static cm_status make_node(document *document, int level, node made, const node **built)
{
    TRY(at_event(document, PARSED_SCALAR) ? fill_scalar(document, &made)
                                          : fill_collection(document, level, &made));
    *built = arena_copy(document->arena, &made, sizeof made);
    if (!*built)
        return fail_memory(document->error);
    return memory_check(document->persistent.total + document->transient.total,
                        document->memory_limit, document->parser.name, document->error);
}

/* Builds the node that the current event opens, `level` collections down. */
static cm_status build(document *document, int level, const node **built)
{
    const parse_event *event = &document->parser.event;
    node made = {.line = event->line,
                 .column = event->column,
                 .weight = 1,
                 .text = "",
                 .is_top = level == 0,
                 .version_1_rules = document->version_1_rules};
    if (at_event(document, PARSED_ALIAS))
        return follow_alias(document, level, &made, built);
    if (!event->anchor)
        return make_node(document, level, made, built);
    uint64_t name = hash_text(0, event->anchor);
    arena *outer = document->arena;
    document->arena = &document->persistent;
    TRY(make_node(document, level, made, built));
    document->arena = outer;
    if (!vec_push(&document->anchored, *built) ||
        !keymap_put(&document->anchors, name, document->anchored.count - 1))
        return fail_memory(document->error);
    return CM_OK;
}

const node *node_copy(arena *arena, const node *original)
{
    size_t count = original->kind == NODE_MAPPING ? 2 * original->count : original->count;
    node *copy = arena_copy(arena, original, sizeof *original);
    const node **items = arena_zeroed(arena, count, sizeof(const node *));
    if (!copy || !items || !arena_keep_text(arena, &copy->text))
        return NULL;
    if (count)
        copy->items = items;
    for (size_t i = 0; i < count; i++)
        if (!(items[i] = node_copy(arena, original->items[i])))
            return NULL;
    return copy;
}

const node *node_find(const node *mapping, const char *key)
{
    for (size_t i = 0; mapping->kind == NODE_MAPPING && i < mapping->count; i++)
        if (same_word(node_key(mapping, i)->text, key))
            return node_value(mapping, i);
    return NULL;
}

/* ---- Documents ---- */

cm_status document_open(const char *text, size_t size, const char *name, document **document,
                        cm_error *error)
{
    uint64_t limit;
    *document = NULL;
    TRY(memory_limit(&limit, error));
    *document = cm_malloc(sizeof **document);
    if (!*document)
        return fail_memory(error);
    **document = (struct document){.arena = &(*document)->persistent, .memory_limit = limit};
    event_parser_start(&(*document)->parser, text, size, name);
    return CM_OK;
}

/* A node also has a pointer to it, and padding after its text. */
uint64_t document_most_memory(uint64_t nodes, uint64_t bytes)
{
    return arena_most_total(nodes * (sizeof(node) + 2 * sizeof(node *)) + bytes);
}

void document_use_version_1_rules(document *document)
{
    document->version_1_rules = true;
}

void document_stream_list(document *document, list_handler handler)
{
    document->handler = handler;
}

cm_status document_only(document *document, const node **root, cm_error *error)
{
    document->error = error;
    for (*root = NULL;;) {
        const node *value;
        TRY(advance(document));
        if (at_event(document, PARSED_ALL))
            return *root ? CM_OK
                         : fail(error, CM_INVALID, "%s: there is nothing in it",
                                document->parser.name);
        TRY(build(document, 0, &value));
        if (value->kind == NODE_NULL)
            continue;
        if (*root)
            return fail_node(document, value, CM_INVALID,
                             "a second document starts here, and one was expected");
        *root = value;
        document->handler.key = NULL;
    }
}

cm_status document_next(document *document, const node **value, cm_error *error)
{
    document->error = error;
    for (*value = NULL; !*value || (*value)->kind == NODE_NULL;) {
        *value = NULL;
        TRY(advance(document));
        if (at_event(document, PARSED_ALL))
            break;
        if (at_event(document, document->in_top_list ? PARSED_CLOSE : PARSED_LIST))
            document->in_top_list = !document->in_top_list;
        else
            TRY(build_transient(document, document->in_top_list, value));
    }
    return CM_OK;
}

void document_close(document *document)
{
    if (!document)
        return;
    event_parser_stop(&document->parser);
    arena_free(&document->persistent);
    arena_free(&document->transient);
    cm_free(document->pending.items);
    cm_free(document->anchored.items);
    cm_free(document->keys.items);
    keymap_free(&document->anchors);
    cm_free(document);
}
