#include "gen/recipe.h"

#include "base/files.h"
#include "base/words.h"
#include "map/geography.h"
#include "stamp/template_loader.h"
#include "text/notation.h"
#include "text/write.h"

void cm_recipe_choose(const cm_recipe *recipe, cm_generate_options *options)
{
    options->recipe = recipe;
    options->width = recipe->width;
    options->height = recipe->height;
    options->seed = recipe->seed;
    options->vertical_bounds = recipe->vertical_bounds;
}

const char *cm_recipe_text(const cm_recipe *recipe)
{
    return recipe->text;
}

const char *cm_recipe_file(const cm_recipe *recipe, size_t index)
{
    if (recipe->from_file && index-- == 0)
        return recipe->name;
    return index < recipe->paths.count ? recipe->paths.items[index] : NULL;
}

void cm_recipe_free(cm_recipe *recipe)
{
    if (!recipe)
        return;
    for (size_t i = 0; i < recipe->templates.count; i++)
        cm_template_free(recipe->templates.items[i]);
    document_close(recipe->document);
    cm_map_free(recipe->base);
    cm_free(recipe->templates.items);
    cm_free(recipe->files.items);
    cm_free(recipe->paths.items);
    arena_free(&recipe->arena);
    cm_free(recipe);
}

const void *recipe_settings(const cm_recipe *recipe, const char *key)
{
    for (size_t i = 0; i < recipe->stage_count; i++)
        if (strcmp(recipe->stages[i].stage->key, key) == 0)
            return recipe->stages[i].settings;
    return NULL;
}

cm_status recipe_solid(const cm_recipe *recipe, const reader *reader, named_material *solid)
{
    const cm_material *material;
    if (!solid->name.text)
        return CM_OK;
    TRY(read_material(reader, recipe->base, &solid->name, &material));
    solid->type = (uint8_t)material->type;
    if (material->state != CM_STATE_SOLID)
        return fail_at(reader, &solid->name, "'%s' is not solid", solid->name.text);
    return CM_OK;
}

cm_status recipe_paving(const cm_recipe *recipe, const reader *reader, named_material *paving)
{
    ASSERT(paving->name.text);
    TRY(recipe_solid(recipe, reader, paving));
    if (recipe->base->materials[paving->type]->cost > 0)
        return CM_OK;
    return fail_at(reader, &paving->name, "'%s' cannot be walked on", paving->name.text);
}

/* ---- Files ---- */

static const recipe_file *file_named(const cm_recipe *recipe, const char *name)
{
    for (size_t i = 0; i < recipe->files.count; i++)
        if (strcmp(recipe->files.items[i].name, name) == 0)
            return &recipe->files.items[i];
    return NULL;
}

const char *recipe_find_file(const cm_recipe *recipe, const char *name)
{
    const recipe_file *file = file_named(recipe, name);
    return file ? file->text : NULL;
}

static cm_status read_file_at(cm_recipe *recipe, const char *name, const char *path,
                              cm_buffer *bytes, cm_error *error)
{
    if (recipe->stored_by)
        return fail(error, CM_INVALID, "%s is not among the files stored with the recipe", name);
    if (!path || !vec_push(&recipe->paths, path))
        return fail_memory(error);
    return file_read_ordinary(recipe->host, path, bytes, error);
}

cm_status recipe_read_file(cm_recipe *recipe, const char *name, cm_buffer *bytes, cm_error *error)
{
    return read_file_at(recipe, name, file_path(recipe->host, &recipe->arena, recipe->name, name),
                        bytes, error);
}

cm_status recipe_keep_file(cm_recipe *recipe, const char *name, const cm_buffer *text,
                           cm_error *error)
{
    const char *start = text->bytes ? text->bytes : "";
    if (strlen(start) != text->size || !is_utf8(start))
        return fail(error, CM_INVALID, "%s is not text in UTF-8", name);
    start += byte_order_mark(start, text->size);
    recipe_file file = {arena_text(&recipe->arena, name),
                        .text = arena_text(&recipe->arena, start)};
    return file.name && file.text && vec_push(&recipe->files, file) ? CM_OK : fail_memory(error);
}

/* A stored name knows only of forward slashes. Where a backslash parts folders too, two files may
 * thus come by one name. */
static cm_status fetch_text(void *context, const char *name, const char *path, const char **text,
                            cm_error *error)
{
    cm_recipe *recipe = context;
    const recipe_file *known = file_named(recipe, name);
    cm_buffer bytes = {0};
    if (known && known->path && strcmp(known->path, path) != 0)
        return fail(error, CM_INVALID,
                    "%s and %s would both be stored as %s: write / between folders", known->path,
                    path, name);
    if ((*text = known ? known->text : NULL))
        return CM_OK;
    path = arena_text(&recipe->arena, path);
    cm_status status = read_file_at(recipe, name, path, &bytes, error);
    if (status == CM_OK)
        status = recipe_keep_file(recipe, name, &bytes, error);
    if (status == CM_OK)
        recipe->files.items[recipe->files.count - 1].path = path;
    cm_buffer_free(&bytes);
    *text = recipe_find_file(recipe, name);
    return status;
}

cm_status recipe_template(cm_recipe *recipe, const reader *reader, const node *value,
                          const cm_template **building)
{
    file_provider provider = {
        fetch_text, recipe, recipe->name, recipe->text, recipe->stored_by == 1, recipe->host};
    if (!vec_reserve(&recipe->templates, 1))
        return fail_memory(reader->error);
    cm_template **slot = &recipe->templates.items[recipe->templates.count++];
    TRY(template_from_provider(&provider, value, slot, reader->error));
    *building = *slot;
    return CM_OK;
}

/* ---- The map's record of its recipe ---- */

static bool is_restated(const char *key)
{
    return same_word(key, "size") || same_word(key, "seed") || same_word(key, "vertical_bounds") ||
           same_word(key, "files");
}

static void write_header(writer *writer, const cm_header *header)
{
    write_key(writer, "size");
    write_open(writer, '[');
    write_int(writer, header->width);
    write_int(writer, header->height);
    write_close(writer, ']');
    write_key(writer, "seed");
    write_int(writer, header->seed);
    write_key(writer, "vertical_bounds");
    write_int(writer, header->vertical_bounds);
}

static void write_files(writer *writer, const cm_recipe *recipe)
{
    write_key(writer, "files");
    write_open(writer, '{');
    for (size_t i = 0; i < recipe->files.count; i++) {
        write_key(writer, recipe->files.items[i].name);
        write_string(writer, recipe->files.items[i].text);
    }
    write_close(writer, '}');
}

static void write_recipe(writer *writer, const cm_recipe *recipe, const cm_header *header)
{
    write_open(writer, '{');
    write_header(writer, header);
    for (size_t i = 0; i < recipe->root->count; i++)
        if (!is_restated(node_key(recipe->root, i)->text)) {
            write_key(writer, node_key(recipe->root, i)->text);
            write_node(writer, NULL, node_value(recipe->root, i));
        }
    if (recipe->files.count)
        write_files(writer, recipe);
    write_close(writer, '}');
}

cm_status record_origin(cm_map *map, const cm_recipe *recipe, cm_error *error)
{
    int32_t generator = recipe->stored_by ? recipe->stored_by : recipe->has_buildings ? 2 : 1;
    cm_buffer text = {0};
    writer writer;
    writer_start(&writer, cm_buffer_sink(&text), false);
    write_recipe(&writer, recipe, &map->header);
    cm_status status = out_finish(&writer.out, error);
    if (status == CM_OK)
        status = map_set_origin(map, &(cm_origin){generator, text.bytes}, error);
    cm_buffer_free(&text);
    return status;
}
