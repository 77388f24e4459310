/* A table is a treap: ordered by key, and balanced by priorities drawn from the keys' hashes. */
#include "map/table.h"
#include "base/hash.h"

#include <stdatomic.h>

typedef struct record_header {
    _Atomic uint32_t references;
    uint32_t priority;
    const record_type *type;
    record_key key;
    uint64_t hash;
    size_t bytes;
    _Alignas(8) char value[];
} record_header;

struct table {
    _Atomic uint32_t references;
    size_t count;  /* of this subtree */
    uint64_t hash; /* the sum of its records' hashes */
    const void *record;
    int64_t number;  /* of the record's key, so that a search need not fetch the record */
    table *child[2]; /* before, after */
};

static record_header *header_of(const void *record)
{
    return (record_header *)((const char *)record - offsetof(record_header, value));
}

const void *record_new(const record_type *type, const void *value)
{
    size_t bytes = sizeof(record_header) + form_measure(type->form, value);
    record_header *header = cm_malloc(bytes);
    if (!header)
        return NULL;
    form_copy(type->form, value, header->value);
    atomic_init(&header->references, 1);
    record_key key = type->key ? type->key(header->value) : (record_key){0};
    header->key = key;
    header->priority =
        (uint32_t)hash_text(hash_add(0, (uint64_t)key.number), key.name ? key.name : "");
    header->type = type;
    header->hash = form_hash(type->form, value, hash_text(0, type->tag));
    header->bytes = bytes + sizeof(table);
    return header->value;
}

static const void *record_retain(const void *record)
{
    if (record)
        atomic_fetch_add(&header_of(record)->references, 1);
    return record;
}

void record_release(const void *record)
{
    if (record && atomic_fetch_sub(&header_of(record)->references, 1) == 1)
        cm_free(header_of(record));
}

const record_type *record_type_of(const void *record)
{
    return header_of(record)->type;
}

record_key record_key_of(const void *record)
{
    return header_of(record)->key;
}

uint64_t record_hash(const void *record)
{
    return record ? header_of(record)->hash : 0;
}

size_t record_bytes(const void *record)
{
    return record ? header_of(record)->bytes : 0;
}

int record_key_compare(record_key a, record_key b)
{
    if (a.number != b.number)
        return ORDER(a.number, b.number);
    return strcmp(a.name ? a.name : "", b.name ? b.name : "");
}

static int order_at(record_key key, const table *node)
{
    return key.number != node->number ? ORDER(key.number, node->number)
                                      : record_key_compare(key, record_key_of(node->record));
}

table *table_retain(table *table)
{
    if (table)
        atomic_fetch_add(&table->references, 1);
    return table;
}

void table_release(table *table)
{
    if (!table || atomic_fetch_sub(&table->references, 1) != 1)
        return;
    table_release(table->child[0]);
    table_release(table->child[1]);
    record_release(table->record);
    cm_free(table);
}

size_t table_count(const table *table)
{
    return table ? table->count : 0;
}

uint64_t table_hash(const table *table)
{
    return table ? table->hash : 0;
}

const void *table_find(const table *table, record_key key)
{
    while (table) {
        int order = order_at(key, table);
        if (order == 0)
            return table->record;
        table = table->child[order > 0];
    }
    return NULL;
}

const void *table_at(const table *table, size_t index)
{
    while (table) {
        size_t before = table_count(table->child[0]);
        if (index == before)
            return table->record;
        table = table->child[index > before];
        if (index > before)
            index -= before + 1;
    }
    return NULL;
}

size_t table_rank(const table *table, record_key key)
{
    size_t rank = 0;
    while (table) {
        bool after = order_at(key, table) > 0;
        if (after)
            rank += table_count(table->child[0]) + 1;
        table = table->child[after];
    }
    return rank;
}

const void *table_seek(const table *table, int64_t number, size_t *rank)
{
    const void *first = NULL;
    size_t before = 0;
    while (table) {
        if (table->number < number) {
            before += table_count(table->child[0]) + 1;
            table = table->child[1];
        } else {
            first = table->record;
            table = table->child[0];
        }
    }
    *rank = before;
    return first;
}

static void sum_up(table *node)
{
    node->count = table_count(node->child[0]) + table_count(node->child[1]) + 1;
    node->hash =
        table_hash(node->child[0]) + table_hash(node->child[1]) + record_hash(node->record);
}

/* The functions below give a new reference and leave their arguments alone. Without memory they
 * set `*failed` and give a tree that is fit only to be released. */

/* Takes over `near` and `far`, which become child[side] and the other child. */
static table *make_node(const void *record, int side, table *near, table *far, bool *failed)
{
    table *node = cm_malloc(sizeof *node);
    if (!node) {
        *failed = true;
        table_release(near);
        table_release(far);
        return NULL;
    }
    atomic_init(&node->references, 1);
    node->record = record_retain(record);
    node->number = record_key_of(record).number;
    node->child[side] = near;
    node->child[!side] = far;
    sum_up(node);
    return node;
}

/* A copy of `node` that takes over `child` for one side. */
static table *with_child(const table *node, int side, table *child, bool *failed)
{
    return make_node(node->record, side, child, table_retain(node->child[!side]), failed);
}

static bool outranks(const void *record, const void *other)
{
    return header_of(record)->priority > header_of(other)->priority;
}

/* The records before `key` (side 0) or after it (side 1). The tree does not hold `key`. */
static table *part_of(const table *tree, record_key key, int side, bool *failed)
{
    if (!tree)
        return NULL;
    int key_side = order_at(key, tree) > 0;
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the analyser does not count references */
    table *part = part_of(tree->child[key_side], key, side, failed);
    return key_side == side ? part : with_child(tree, key_side, part, failed);
}

static table *joined(table *before, table *after, bool *failed)
{
    if (!before || !after)
        return table_retain(before ? before : after);
    if (outranks(before->record, after->record))
        return with_child(before, 1, joined(before->child[1], after, failed), failed);
    return with_child(after, 0, joined(before, after->child[0], failed), failed);
}

static table *with_record(const table *tree, record_key key, const void *record, bool *failed)
{
    int order = tree ? order_at(key, tree) : 1;
    if (order == 0 && !record)
        return joined(tree->child[0], tree->child[1], failed);
    if (order == 0)
        return make_node(record, 0, table_retain(tree->child[0]), table_retain(tree->child[1]),
                         failed);
    if (tree && !(record && outranks(record, tree->record)))
        return with_child(tree, order > 0, with_record(tree->child[order > 0], key, record, failed),
                          failed);
    if (!record)
        return NULL;
    table *before = part_of(tree, key, 0, failed);
    return make_node(record, 0, before, part_of(tree, key, 1, failed), failed);
}

/* ---- Adding in place ---- */

/* Whether the table lacks a key, and no other shares any node on the way to its place. */
static bool has_own_place_for(const table *tree, record_key key)
{
    while (tree && atomic_load(&tree->references) == 1) {
        int order = order_at(key, tree);
        if (order == 0)
            return false;
        tree = tree->child[order > 0];
    }
    return !tree;
}

/* Adds a leaf to such a table, and rotates it up. This is how a map loads without copying paths. */
static table *with_leaf(table *tree, record_key key, table *leaf)
{
    if (!tree)
        return leaf;
    int side = order_at(key, tree) > 0;
    tree->child[side] = with_leaf(tree->child[side], key, leaf);
    if (tree->child[side] != leaf || !outranks(leaf->record, tree->record)) {
        tree->count++;
        tree->hash += record_hash(leaf->record);
        return tree;
    }
    tree->child[side] = leaf->child[!side];
    leaf->child[!side] = tree;
    sum_up(tree);
    sum_up(leaf);
    return leaf;
}

bool table_put(table **table, record_key key, const void *record)
{
    bool failed = false;
    if (record && has_own_place_for(*table, key)) {
        struct table *leaf = make_node(record, 0, NULL, NULL, &failed);
        *table = leaf ? with_leaf(*table, key, leaf) : *table;
        return !failed;
    }
    struct table *changed = with_record(*table, key, record, &failed);
    table_release(failed ? changed : *table);
    if (!failed)
        *table = changed;
    return !failed;
}
