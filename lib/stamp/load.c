/* Reading a template's files. Each is read once, however often it is included. */
#include "base/hash.h"
#include "base/in.h"
#include "stamp/template.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static cm_status read_blueprint(cm_template *building, blueprint *blueprint, int level,
                                cm_error *error);

static cm_status add_blueprint(cm_template *building, const char *name, blueprint **added,
                               cm_error *error)
{
    blueprint *fresh = arena_zeroed(&building->arena, 1, sizeof *fresh);
    const char *path = arena_text(&building->arena, name);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    if (!fresh || !path || !vec_push(&building->blueprints, fresh))
        return fail_memory(error);
    fresh->path = path;
    fresh->number = building->blueprints.count - 1;
    *added = fresh;
    return CM_OK;
}

/* Finds the blueprint of a file, or adds one that holds only its text. */
static cm_status open_file(cm_template *building, const char *path, blueprint **opened,
                           cm_error *error)
{
    struct stat file;
    if (stat(path, &file) != 0) {
        error_from_errno(error, errno, path);
        return CM_IO;
    }
    if (building->blueprints.count > 0 && !S_ISREG(file.st_mode))
        return fail(error, CM_INVALID, "%s is not an ordinary file", path);
    uint64_t identity = hash_add(hash_add(0, (uint64_t)file.st_dev), (uint64_t)file.st_ino);
    size_t known = keymap_get(&building->by_identity, identity);
    if (known < building->blueprints.count) {
        *opened = building->blueprints.items[known];
        return CM_OK;
    }
    TRY(add_blueprint(building, path, opened, error));
    if (!keymap_put(&building->by_identity, identity, (*opened)->number) ||
        !vec_push(&building->files, (*opened)->path))
        return fail_memory(error);
    return read_file(path, &(*opened)->text, error);
}

const char *path_beside(arena *arena, const char *neighbour, const char *file)
{
    const char *slash = strrchr(neighbour, '/');
    if (file[0] == '/' || !slash)
        return file;
    size_t folder = (size_t)(slash + 1 - neighbour), size = strlen(file) + 1;
    char *path = arena_zeroed(arena, folder + size, 1);
    if (path) {
        memcpy(path, neighbour, folder);
        memcpy(path + folder, file, size);
    }
    return path;
}

static cm_status copy_text(cm_template *building, const char *text, size_t size, const char *name,
                           blueprint **added, cm_error *error)
{
    TRY(add_blueprint(building, name, added, error));
    cm_sink sink = cm_buffer_sink(&(*added)->text);
    return size == 0 || sink.write(sink.context, text, size) == 0 ? CM_OK : fail_memory(error);
}

static cm_status open_shelved(cm_template *building, const char *name, blueprint **opened,
                              cm_error *error)
{
    const shelf *shelf = building->shelf;
    const char *path = name ? path_beside(&building->arena, shelf->path, name) : NULL, *text;
    if (!path)
        return fail_memory(error);
    size_t known = keymap_get(&building->by_identity, hash_text(0, name));
    if (known < building->blueprints.count) {
        *opened = building->blueprints.items[known];
        return CM_OK;
    }
    TRY(shelf->fetch(shelf->context, name, &text, error));
    TRY(copy_text(building, text, strlen(text), path, opened, error));
    (*opened)->shelf_name = name;
    return keymap_put(&building->by_identity, hash_text(0, name), (*opened)->number)
               ? CM_OK
               : fail_memory(error);
}

static cm_status open_included(cm_template *building, const parser *parser,
                               const inclusion *inclusion, int level, blueprint **inner)
{
    cm_error *error = parser->reader.error;
    const char *path = path_beside(&building->arena, parser->blueprint->path, inclusion->file);
    if (!path)
        return fail_memory(error);
    const char *own_name = parser->blueprint->shelf_name;
    TRY(own_name ? open_shelved(building, path_beside(&building->arena, own_name, inclusion->file),
                                inner, error)
                 : open_file(building, path, inner, error));
    if ((*inner)->root && (*inner)->depth == 0)
        return fail(error, CM_INVALID, "%s would include itself", path);
    if (level + MAX((*inner)->depth, 1) > MAX_DEPTH)
        return fail(error, CM_LIMIT, "templates are nested past the limit of %d levels", MAX_DEPTH);
    return CM_OK;
}

static cm_status include(cm_template *building, parser *parser, inclusion *inclusion, int level)
{
    blueprint *inner;
    cm_status status = open_included(building, parser, inclusion, level, &inner);
    if (status != CM_OK) {
        blame(&parser->reader, inclusion->node->line, inclusion->node->column);
        return status;
    }
    if (!inner->root)
        TRY(read_blueprint(building, inner, level + 1, parser->reader.error));
    inclusion->blueprint = inner;
    return add_weight(parser, inclusion->node, inner->weight);
}

static cm_status read_blueprint(cm_template *building, blueprint *blueprint, int level,
                                cm_error *error)
{
    parser parser = {{blueprint->path, &building->arena, error}, blueprint};
    const char *text = blueprint->text.bytes ? blueprint->text.bytes : "";
    if (strncmp(text, "CMAP", 4) == 0)
        return fail(error, CM_INVALID, "%s is a map, not a template (-m names the map)",
                    blueprint->path);
    if (!blueprint->root) {
        TRY(document_open(text, blueprint->text.size, blueprint->path, &blueprint->document,
                          error));
        if (building->shelf && building->shelf->version_1_rules)
            document_use_version_1_rules(blueprint->document);
        TRY(document_only(blueprint->document, &blueprint->root, error));
    }
    TRY(parse_blueprint(&parser));
    int beneath = 0;
    for (size_t i = 0; i < blueprint->inclusions.count; i++) {
        inclusion *inclusion = &blueprint->inclusions.items[i];
        TRY(include(building, &parser, inclusion, level));
        beneath = MAX(beneath, inclusion->blueprint->depth);
    }
    blueprint->depth = beneath + 1;
    return CM_OK;
}

/* From the file `name` if `text` is NULL. */
static cm_status make_template(const char *text, size_t size, const char *name, cm_template **made,
                               cm_error *error)
{
    *made = NULL;
    cm_template *building = calloc(1, sizeof *building);
    if (!building)
        return fail_memory(error);
    blueprint *outermost;
    cm_status status = text ? copy_text(building, text, size, name, &outermost, error)
                            : open_file(building, name, &outermost, error);
    if (status == CM_OK)
        status = read_blueprint(building, outermost, 1, error);
    if (status == CM_OK)
        *made = building;
    else
        cm_template_free(building);
    return status;
}

static cm_status read_shelved(cm_template *building, const node *value, cm_error *error)
{
    const shelf *shelf = building->shelf;
    blueprint *outermost;
    if (value->kind == NODE_SCALAR) {
        cm_status status = open_shelved(building, value->text, &outermost, error);
        if (status != CM_OK) {
            blame(&(reader){shelf->path, NULL, error}, value->line, value->column);
            return status;
        }
    } else {
        TRY(copy_text(building, shelf->text, strlen(shelf->text), shelf->path, &outermost, error));
        outermost->root = value;
        outermost->shelf_name = "";
    }
    return read_blueprint(building, outermost, 1, error);
}

cm_status template_from_shelf(const shelf *shelf, const node *value, cm_template **made,
                              cm_error *error)
{
    *made = calloc(1, sizeof **made);
    if (!*made)
        return fail_memory(error);
    (*made)->shelf = shelf;
    cm_status status = read_shelved(*made, value, error);
    (*made)->shelf = NULL;
    if (status != CM_OK) {
        cm_template_free(*made);
        *made = NULL;
    }
    return status;
}

cm_status cm_template_load(const char *path, cm_template **loaded, cm_error *error)
{
    return make_template(NULL, 0, path, loaded, error);
}

cm_status cm_template_parse(const char *text, size_t size, const char *name, cm_template **parsed,
                            cm_error *error)
{
    return make_template(text ? text : "", text ? size : 0, name ? name : "template", parsed,
                         error);
}

const char *cm_template_file(const cm_template *building, size_t index)
{
    return index < building->files.count ? building->files.items[index] : NULL;
}

static void blueprint_release(blueprint *blueprint)
{
    if (blueprint->document)
        document_close(blueprint->document);
    cm_buffer_free(&blueprint->text);
    keymap_free(&blueprint->legend);
    free(blueprint->materials.items);
    free(blueprint->courses.items);
    free(blueprint->glyph_things.items);
    free(blueprint->things.items);
    free(blueprint->glyphs.items);
    free(blueprint->runs.items);
    free(blueprint->boxes.items);
    free(blueprint->roofs.items);
    free(blueprint->inclusions.items);
    free(blueprint->heights.items);
    free(blueprint->line_starts.items);
}

void cm_template_free(cm_template *building)
{
    if (!building)
        return;
    for (size_t i = 0; i < building->blueprints.count; i++)
        blueprint_release(building->blueprints.items[i]);
    free(building->blueprints.items);
    free(building->files.items);
    keymap_free(&building->by_identity);
    arena_free(&building->arena);
    free(building);
}
