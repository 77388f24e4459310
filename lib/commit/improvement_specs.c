/* The registry of improvement specs, and filling commits from it. */
#include "base/files.h"
#include "base/paths.h"
#include "base/words.h"
#include "commit/improvement_commits.h"
#include "commit/kinds.h"

#include <stdlib.h>

struct cm_specs {
    table *table;
};

static const field spec_fields[] = {
    FIELD(cm_spec, id, FIELD_LABEL),
    FIELD(cm_spec, name, FIELD_NAME),
    FIELD(cm_spec, hp, FIELD_INT, .max = INT32_MAX),
    FIELD(cm_spec, severable, FIELD_BOOL),
    FIELD(cm_spec, flags, FIELD_LIST, SORTED, .item = ITEM(char *, FIELD_NAME)),
};
static const form spec_form = {FORM("a spec", cm_spec, spec_fields),
                               .defaults = &(const cm_spec){.hp = 1}};

static record_key spec_key(const void *value)
{
    return named(((const cm_spec *)value)->id);
}

static const record_type spec_type = {.form = &spec_form, .key = spec_key};

cm_status cm_specs_new(cm_specs **specs, cm_error *error)
{
    *specs = cm_calloc(1, sizeof **specs);
    return *specs ? CM_OK : fail_memory(error);
}

void cm_specs_free(cm_specs *specs)
{
    if (specs)
        table_release(specs->table);
    cm_free(specs);
}

const cm_spec *cm_specs_at(const cm_specs *specs, size_t index)
{
    return table_at(specs->table, index);
}

const cm_spec *cm_specs_find(const cm_specs *specs, const char *id)
{
    return table_find(specs->table, named(id));
}

/* ---- Reading text ---- */

/* The form passes over the game's own keys unchecked, and so over a repeat of one of ours. */
static cm_status check_repeats(const reader *reader, const node *mapping)
{
    for (size_t f = 0; f < COUNT_OF(spec_fields); f++)
        for (size_t i = 0, seen = 0; i < mapping->count; i++)
            if (same_word(node_key(mapping, i)->text, spec_fields[f].key) && seen++)
                return fail_at(reader, node_key(mapping, i), "the key '%s' is given twice",
                               spec_fields[f].key);
    return CM_OK;
}

/* Gives a spec the name of its file, without folders or extension. */
static cm_status take_id_from_file(const reader *reader, const node *given, cm_spec *spec)
{
    char *stem = arena_text(reader->arena, path_last_name(DISK_PATHS, reader->name));
    if (!stem)
        return fail_memory(reader->error);
    char *dot = strrchr(stem, '.');
    if (dot)
        *dot = '\0';
    spec->id = stem;
    return dot && field_check(&spec_fields[0], (const void *)&spec->id, NULL) == CM_OK
               ? CM_OK
               : fail_at(reader, given,
                         "a spec needs an 'id', unless its file's name can serve as one");
}

static cm_status add_spec(void *context, const reader *reader, const node *given)
{
    cm_specs *specs = context;
    cm_spec spec;
    TRY(read_form_except(reader, given, &spec_form, "*", &spec));
    TRY(check_repeats(reader, given));
    if (!spec.id)
        TRY(take_id_from_file(reader, given, &spec));
    if (cm_specs_find(specs, spec.id))
        return fail_at(reader, given, "there is a spec with the id '%s' already", spec.id);
    spec.name = spec.name ? spec.name : spec.id;
    const void *record = record_new(&spec_type, &spec);
    bool added = record && table_put(&specs->table, spec_key(record), record);
    record_release(record);
    return added ? CM_OK : fail_memory(reader->error);
}

/* Goes back to the table `before` unless `status` is CM_OK, and passes that on. */
static cm_status finish_adding(cm_specs *specs, table *before, cm_status status)
{
    table_release(status == CM_OK ? before : specs->table);
    if (status != CM_OK)
        specs->table = before;
    return status;
}

cm_status cm_specs_add(cm_specs *specs, const char *text, size_t size, const char *name,
                       cm_error *error)
{
    arena scratch = {0};
    reader reader = {name ? name : "spec", &scratch, .error = error};
    table *before = table_retain(specs->table);
    cm_status status = read_values(&reader, text, size, "it holds no spec", add_spec, specs);
    arena_free(&scratch);
    return finish_adding(specs, before, status);
}

/* ---- Reading a folder ---- */

static bool is_spec_file(const char *path)
{
    const char *name = path_last_name(DISK_PATHS, path), *dot = strrchr(name, '.');
    return *name != '.' && dot &&
           (same_word(dot, ".json") || same_word(dot, ".yaml") || same_word(dot, ".yml"));
}

static cm_status add_file(cm_specs *specs, const cm_files *files, const char *path, cm_error *error)
{
    cm_buffer text = {0};
    cm_status status = file_read_ordinary(files, path, &text, error);
    if (status == CM_OK)
        status = cm_specs_add(specs, text.bytes ? text.bytes : "", text.size, path, error);
    cm_buffer_free(&text);
    return status;
}

cm_status cm_specs_add_folder_from(cm_specs *specs, const cm_files *files, const char *path,
                                   cm_error *error)
{
    folder_listing folder = {0};
    table *before = table_retain(specs->table);
    bool has_any = false;
    cm_status status = folder_list(files, path, &folder, error);
    vec_sort(&folder.paths, compare_texts);
    for (size_t i = 0; status == CM_OK && i < folder.paths.count; i++)
        if (is_spec_file(folder.paths.items[i])) {
            has_any = true;
            status = add_file(specs, files, folder.paths.items[i], error);
        }
    if (status == CM_OK && !has_any)
        status = fail(error, CM_INVALID, "%s: it holds no .json, .yaml or .yml file", path);
    folder_listing_free(&folder);
    return finish_adding(specs, before, status);
}

cm_status cm_specs_add_folder(cm_specs *specs, const char *path, cm_error *error)
{
    return cm_specs_add_folder_from(specs, NULL, path, error);
}

/* ---- Resolving commits ---- */

typedef struct resolver {
    const cm_specs *specs;
    reader reader; /* its arena is the commit's */
} resolver;

static cm_status unknown_id(const resolver *resolver, const word *id)
{
    guess guess = {.typed = id->text};
    const cm_spec *spec;
    for (size_t i = 0; (spec = cm_specs_at(resolver->specs, i)); i++)
        guess_offer(&guess, spec->id);
    return fail_at(&resolver->reader, id, "there is no spec for '%s'%s", id->text,
                   guess_hint(&guess));
}

static cm_status resolve(void *context, const commit *commit)
{
    const resolver *resolver = context;
    if (commit->kind != &set_improvement_kind)
        return CM_OK;
    set_improvement_arguments *set; /* the caller owns the commit, and means to change it */
    memcpy((void *)&set, (const void *)&commit->arguments, sizeof commit->arguments);
    improvement_traits *traits = &set->traits;
    const cm_spec *spec = cm_specs_find(resolver->specs, set->id.text);
    if (!spec && !(traits->given & TRAIT_HP))
        return unknown_id(resolver, &set->id);
    if (spec) {
        if (!(spec = form_copy_to_arena(resolver->reader.arena, &spec_form, spec)))
            return fail_memory(resolver->reader.error);
        traits->hp = traits->given & TRAIT_HP ? traits->hp : spec->hp;
        traits->severable = traits->given & TRAIT_SEVERABLE ? traits->severable : spec->severable;
        traits->flags = traits->given & TRAIT_FLAGS ? traits->flags : spec->flags;
    }
    traits->given = TRAIT_HP | TRAIT_SEVERABLE | TRAIT_FLAGS;
    return CM_OK;
}

cm_status cm_commit_resolve(cm_commit *commit, const cm_specs *specs, cm_error *error)
{
    return visit_commits(&commit->root, resolve,
                         &(resolver){specs, {commit->name, &commit->arena, .error = error}});
}
