/* The files that a recipe names. It keeps the text of each, so that a map can store them all. */
#include "gen/recipe.h"

#include "base/in.h"
#include "base/words.h"
#include "stamp/template.h"

#include <errno.h>
#include <sys/stat.h>

const char *recipe_find_file(const cm_recipe *recipe, const char *name)
{
    for (size_t i = 0; i < recipe->files.count; i++)
        if (strcmp(recipe->files.items[i].name, name) == 0)
            return recipe->files.items[i].text;
    return NULL;
}

cm_status recipe_read_file(cm_recipe *recipe, const char *name, cm_buffer *bytes, cm_error *error)
{
    if (recipe->stored_by)
        return fail(error, CM_INVALID, "%s is not among the files stored with the recipe", name);
    const char *beside = path_beside(&recipe->arena, recipe->name, name);
    const char *path = beside ? arena_text(&recipe->arena, beside) : NULL;
    struct stat file;
    if (!path || !vec_push(&recipe->paths, path))
        return fail_memory(error);
    if (stat(path, &file) != 0)
        return error_from_errno(error, errno, path);
    if (!S_ISREG(file.st_mode))
        return fail(error, CM_INVALID, "%s is not an ordinary file", path);
    return read_file(path, bytes, error);
}

cm_status recipe_keep_file(cm_recipe *recipe, const char *name, const cm_buffer *text,
                           cm_error *error)
{
    const char *start = text->bytes ? text->bytes : "";
    size_t valid = 0, length;
    for (uint32_t code; (length = utf8_next(start + valid, &code));)
        valid += length;
    if (valid != text->size)
        return fail(error, CM_INVALID, "%s is not text in UTF-8", name);
    start += byte_order_mark(start, text->size);
    recipe_file file = {arena_text(&recipe->arena, name), arena_text(&recipe->arena, start)};
    return file.name && file.text && vec_push(&recipe->files, file) ? CM_OK : fail_memory(error);
}

static cm_status fetch_text(void *recipe, const char *name, const char **text, cm_error *error)
{
    cm_buffer bytes = {0};
    cm_status status = CM_OK;
    if (!recipe_find_file(recipe, name)) {
        status = recipe_read_file(recipe, name, &bytes, error);
        if (status == CM_OK)
            status = recipe_keep_file(recipe, name, &bytes, error);
    }
    cm_buffer_free(&bytes);
    *text = recipe_find_file(recipe, name);
    return status;
}

cm_status recipe_template(cm_recipe *recipe, const reader *reader, const node *value,
                          const cm_template **building)
{
    shelf shelf = {fetch_text, recipe, recipe->name, recipe->text, recipe->stored_by == 1};
    if (!vec_reserve(&recipe->templates, 1))
        return fail_memory(reader->error);
    cm_template **slot = &recipe->templates.items[recipe->templates.count];
    TRY(template_from_shelf(&shelf, value, slot, reader->error));
    recipe->templates.count++;
    *building = *slot;
    return CM_OK;
}
