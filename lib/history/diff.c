/* The commit that turns one map into another: a `restore` of what differs. Chunks and tables that
 * the two share are passed over. */
#include "commit/restore_commits.h"
#include "map/team.h"

#include <stdlib.h>

static bool same_sections(const foreign_section *a, const foreign_section *b)
{
    for (; a && b; a = a->next, b = b->next)
        if (a->tag != b->tag || a->size != b->size || memcmp(a->payload, b->payload, a->size) != 0)
            return false;
    return !a && !b;
}

static cm_status check_comparable(const cm_map *from, const cm_map *to, cm_error *error)
{
    const cm_header *a = &from->header, *b = &to->header;
    if (a->width != b->width || a->height != b->height)
        return fail(error, CM_INVALID,
                    "the maps are %dx%d and %dx%d, and no commit changes a map's size", a->width,
                    a->height, b->width, b->height);
    if (a->catalog_version != b->catalog_version)
        return fail(error, CM_INVALID,
                    "the maps use catalog versions %u and %u, and no commit changes that",
                    a->catalog_version, b->catalog_version);
    if (!same_sections(from->foreign, to->foreign))
        return fail(error, CM_INVALID,
                    "the maps differ in sections that this release does not know, and no commit "
                    "changes those");
    return CM_OK;
}

typedef VEC(record_spec) record_specs;

/* All that the lists point to lives in the arena. */
typedef struct differences {
    const cm_map *from, *to;
    arena *arena;
    VEC(column_spec) columns;
    record_specs removed, stored;
    bool out_of_memory;
} differences;

static void add_column(differences *found, int32_t x, int32_t z)
{
    stack wanted = map_column(found->to, x, z);
    if (stacks_equal(map_column(found->from, x, z), wanted))
        return;
    layer_spec *layers = arena_zeroed(found->arena, wanted.count, sizeof *layers);
    for (size_t i = 0; layers && i < wanted.count; i++) {
        layers[i] = layer_to_spec(found->to, &wanted.layers[i]);
        if (wanted.layers[i].type >= CM_FIRST_OWN_MATERIAL)
            found->out_of_memory |= !arena_keep_text(found->arena, &layers[i].type.text);
    }
    found->out_of_memory |=
        !layers || !vec_push(&found->columns, (column_spec){x, z, {layers, wanted.count}});
}

/* Passes over the chunks that the two share, in the page whose NW column is west, north. */
static void add_page(differences *found, int32_t west, int32_t north)
{
    const store *from = &found->from->store, *to = &found->to->store;
    for (int32_t z = north; z < MIN(north + PAGE_SIDE, from->height); z += CHUNK_SIDE)
        for (int32_t x = west; x < MIN(west + PAGE_SIDE, from->width); x += CHUNK_SIDE) {
            bool shared = store_chunk(from, x, z) == store_chunk(to, x, z);
            for (int slot = 0; !shared && slot < CHUNK_COLUMNS; slot++)
                add_column(found, x + slot % CHUNK_SIDE, z + slot / CHUNK_SIDE);
        }
}

static int compare_columns(const void *first, const void *second)
{
    const column_spec *a = first, *b = second;
    return ORDER(column_key(a->x, a->z), column_key(b->x, b->z));
}

static void add_columns(differences *found)
{
    const store *from = &found->from->store, *to = &found->to->store;
    for (int32_t z = 0; z < from->height; z += PAGE_SIDE)
        for (int32_t x = 0; x < from->width; x += PAGE_SIDE) {
            size_t page = store_page_index(from, x, z);
            if (from->pages[page] != to->pages[page] && !found->out_of_memory)
                add_page(found, x, z);
        }
    vec_sort(&found->columns, compare_columns);
}

static void add_record(differences *found, record_specs *list, const void *record)
{
    const record_type *type = record_type_of(record);
    const void *copy = form_copy_to_arena(found->arena, type->form, record);
    found->out_of_memory |=
        !copy || !vec_push(list, (record_spec){record_kind_of(record), copy,
                                               type->key ? type->key(copy) : numbered(0)});
}

static void add_records(differences *found, record_kind kind)
{
    const table *from = found->from->tables.of[kind], *to = found->to->tables.of[kind];
    const void *record;
    for (size_t i = 0; from != to && (record = table_at(from, i)); i++)
        if (!table_find(to, record_key_of(record)))
            add_record(found, &found->removed, record);
    for (size_t i = 0; from != to && (record = table_at(to, i)); i++)
        if (record_hash(table_find(from, record_key_of(record))) != record_hash(record))
            add_record(found, &found->stored, record);
}

/* Moves a VEC into the arena, as a LIST_OF. */
#define keep_list(arena, list, vec) \
    ((list)->count = (vec)->count,  \
     !(vec)->count ||               \
         ((list)->items = arena_copy(arena, (vec)->items, (vec)->count * sizeof *(vec)->items)))

static bool fill_restore(const cm_map *from, const cm_map *to, arena *arena,
                         restore_arguments *restore)
{
    differences found = {.from = from, .to = to, .arena = arena};
    form_init(&restore_form, restore);
    if (from->header.seed != to->header.seed)
        restore->seed = to->header.seed;
    if (from->header.vertical_bounds != to->header.vertical_bounds)
        restore->vertical_bounds = to->header.vertical_bounds;
    add_columns(&found);
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++)
        add_records(&found, kind);
    bool fine = !found.out_of_memory && keep_list(arena, &restore->columns, &found.columns) &&
                keep_list(arena, &restore->remove, &found.removed) &&
                keep_list(arena, &restore->records, &found.stored);
    cm_free(found.columns.items);
    cm_free(found.removed.items);
    cm_free(found.stored.items);
    return fine;
}

cm_status cm_map_diff(const cm_map *from, const cm_map *to, cm_commit **commit, cm_error *error)
{
    cm_commit *made;
    *commit = NULL;
    TRY(check_comparable(from, to, error));
    TRY(commit_new(NULL, &made, error));
    restore_arguments *restore = arena_zeroed(&made->arena, 1, sizeof *restore);
    made->root = (struct commit){.kind = &restore_kind, .arguments = restore};
    bool fine = restore && fill_restore(from, to, &made->arena, restore);
    if (fine && !form_all_at_defaults(&restore_form, restore)) {
        restore->keep_knowledge = detects_by_sight(to);
        *commit = made;
    } else {
        cm_commit_free(made);
    }
    return fine ? CM_OK : fail_memory(error);
}
