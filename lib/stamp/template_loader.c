#include "stamp/template_loader.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/paths.h"

#include <string.h>

static cm_status add_file(cm_template *building, const char *name, template_file **added,
                          cm_error *error)
{
    template_file *fresh = arena_zeroed(&building->arena, 1, sizeof *fresh);
    const char *path = arena_text(&building->arena, name);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    if (!fresh || !path || !vec_push(&building->files, fresh))
        return fail_memory(error);
    fresh->path = path;
    fresh->number = building->files.count - 1;
    *added = fresh;
    return CM_OK;
}

/* Finds a file that was opened before, or adds one that holds only its text. */
static cm_status open_file(cm_template *building, const char *path, template_file **opened,
                           cm_error *error)
{
    uint64_t identity;
    TRY(file_identify(building->host, path, building->files.count > 0, &identity, error));
    size_t known = keymap_get(&building->by_identity, identity);
    if (known < building->files.count) {
        *opened = building->files.items[known];
        return CM_OK;
    }
    TRY(add_file(building, path, opened, error));
    if (!keymap_put(&building->by_identity, identity, (*opened)->number))
        return fail_memory(error);
    return file_read(building->host, path, &(*opened)->text, error);
}

static cm_status copy_text(cm_template *building, const char *text, size_t size, const char *name,
                           template_file **added, cm_error *error)
{
    TRY(add_file(building, name, added, error));
    cm_sink sink = cm_buffer_sink(&(*added)->text);
    return size == 0 || sink.write(sink.context, text, size) == 0 ? CM_OK : fail_memory(error);
}

static cm_status open_provided(cm_template *building, const char *name, const char *path,
                               template_file **opened, cm_error *error)
{
    const file_provider *provider = building->provider;
    const char *text;
    if (!name || !path)
        return fail_memory(error);
    TRY(provider->fetch(provider->context, name, path, &text, error));
    size_t known = keymap_get(&building->by_identity, hash_text(0, name));
    if (known < building->files.count) {
        *opened = building->files.items[known];
        return CM_OK;
    }
    TRY(copy_text(building, text, strlen(text), path, opened, error));
    (*opened)->provided_name = name;
    return keymap_put(&building->by_identity, hash_text(0, name), (*opened)->number)
               ? CM_OK
               : fail_memory(error);
}

static cm_status open_included(cm_template *building, const template_file *outer, const char *name,
                               int level, template_file **inner, cm_error *error)
{
    const char *path = file_path(building->host, &building->arena, outer->path, name);
    if (!path)
        return fail_memory(error);
    /* A map stores these names, so they must mean the same on every system. */
    const char *own_name = outer->provided_name;
    TRY(own_name
            ? open_provided(building, path_beside(&building->arena, POSIX_PATHS, own_name, name),
                            path, inner, error)
            : open_file(building, path, inner, error));
    if ((*inner)->root && (*inner)->depth == 0)
        return fail(error, CM_INVALID, "%s would include itself", path);
    if (level + MAX((*inner)->depth, 1) > MAX_DEPTH)
        return fail(error, CM_LIMIT, "templates are nested past the limit of %d levels", MAX_DEPTH);
    return CM_OK;
}

/* Parses a file and, depth first, those that it includes. The outermost is at level 1. */
static cm_status read_template_file(cm_template *building, template_file *file, int level,
                                    cm_error *error)
{
    template_parser parser = {{file->path, &building->arena, error, &building->scale},
                              .file = file};
    const char *text = file->text.bytes ? file->text.bytes : "";
    if (strncmp(text, "CMAP", 4) == 0)
        return fail(error, CM_INVALID, "%s is a map, not a template", file->path);
    if (!file->root) {
        TRY(document_open(text, file->text.size, file->path, &file->document, error));
        if (building->provider && building->provider->version_1_rules)
            document_use_version_1_rules(file->document);
        TRY(document_only(file->document, &file->root, error));
    }
    TRY(parse_template_file(&parser));
    int beneath = 0;
    for (size_t i = 0; i < file->includes.count; i++) {
        include_spec *included = &file->includes.items[i];
        template_file *inner;
        TRY(error_at(&parser.reader, included->node,
                     open_included(building, file, included->name, level, &inner, error)));
        if (!inner->root)
            TRY(read_template_file(building, inner, level + 1, error));
        included->file = inner;
        TRY(add_weight(&parser, included->node, inner->weight));
        beneath = MAX(beneath, inner->depth);
    }
    file->depth = beneath + 1;
    return CM_OK;
}

/* Reads a template whose outermost file was opened with `status`. Frees it on any failure. */
static cm_status read_template(cm_status status, cm_template **made, cm_error *error)
{
    (*made)->scale.awaited = true;
    if (status == CM_OK)
        status = read_template_file(*made, (*made)->files.items[0], 1, error);
    (*made)->provider = NULL;
    (*made)->host = NULL;
    if (status != CM_OK) {
        cm_template_free(*made);
        *made = NULL;
    }
    return status;
}

cm_status template_from_provider(const file_provider *provider, const node *value,
                                 cm_template **made, cm_error *error)
{
    template_file *file;
    reader reader = {.name = provider->path, .error = error};
    if (!(*made = cm_calloc(1, sizeof **made)))
        return fail_memory(error);
    (*made)->provider = provider;
    (*made)->host = provider->host;
    if (value->kind == NODE_SCALAR) {
        const char *path = file_path(provider->host, &(*made)->arena, provider->path, value->text);
        return read_template(
            error_at(&reader, value, open_provided(*made, value->text, path, &file, error)), made,
            error);
    }
    cm_status status =
        copy_text(*made, provider->text, strlen(provider->text), provider->path, &file, error);
    if (status == CM_OK) {
        file->root = value;
        file->provided_name = "";
    }
    return read_template(status, made, error);
}

cm_status cm_template_load_from(const cm_files *files, const char *path, cm_template **loaded,
                                cm_error *error)
{
    template_file *file;
    if (!(*loaded = cm_calloc(1, sizeof **loaded)))
        return fail_memory(error);
    (*loaded)->host = files;
    path = file_path(files, &(*loaded)->arena, "", path);
    return read_template(path ? open_file(*loaded, path, &file, error) : fail_memory(error), loaded,
                         error);
}

cm_status cm_template_load(const char *path, cm_template **loaded, cm_error *error)
{
    return cm_template_load_from(NULL, path, loaded, error);
}

cm_status cm_template_parse(const char *text, size_t size, const char *name, cm_template **parsed,
                            cm_error *error)
{
    template_file *file;
    if (!(*parsed = cm_calloc(1, sizeof **parsed)))
        return fail_memory(error);
    (*parsed)->first_read = 1;
    cm_status status =
        copy_text(*parsed, text, text ? size : 0, name ? name : "template", &file, error);
    return read_template(status, parsed, error);
}

static cm_status reread_files(const cm_template *original, cm_template *copy, cm_error *error)
{
    template_file *file;
    for (size_t i = 0; i < original->files.count; i++)
        TRY(add_file(copy, original->files.items[i]->path, &file, error));
    for (size_t i = 0; i < original->files.count; i++) {
        const template_file *typed = original->files.items[i];
        file = copy->files.items[i];
        file->root = typed->root;
        file->provided_name = typed->provided_name;
        template_parser parser = {{file->path, &copy->arena, error, &copy->scale}, .file = file};
        cm_sink sink = cm_buffer_sink(&file->text);
        if (typed->text.size && sink.write(sink.context, typed->text.bytes, typed->text.size))
            return fail_memory(error);
        TRY(parse_template_file(&parser));
        file->weight = typed->weight;
        file->depth = typed->depth;
        for (size_t n = 0; n < file->includes.count; n++)
            file->includes.items[n].file = copy->files.items[typed->includes.items[n].file->number];
    }
    return CM_OK;
}

cm_status template_to_scale(const cm_template *original, length_scale scale, cm_template **copy,
                            cm_error *error)
{
    if (!(*copy = cm_calloc(1, sizeof **copy)))
        return fail_memory(error);
    (*copy)->scale = scale;
    return reread_files(original, *copy, error);
}

const char *cm_template_file(const cm_template *building, size_t index)
{
    size_t first = building->first_read;
    return index < building->files.count - first ? building->files.items[first + index]->path
                                                 : NULL;
}

void cm_template_free(cm_template *building)
{
    if (!building)
        return;
    for (size_t i = 0; i < building->files.count; i++)
        template_file_free(building->files.items[i]);
    cm_free(building->files.items);
    keymap_free(&building->by_identity);
    arena_free(&building->arena);
    cm_free(building);
}
