/* A map's record of how it was made: its recipe, with the size, seed and files that were used. */
#include "base/words.h"
#include "gen/recipe.h"
#include "map/geography.h"
#include "text/write.h"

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

cm_status cm_recipe_from_map(const cm_map *map, cm_recipe **recipe, cm_error *error)
{
    const cm_origin *origin = cm_map_origin(map);
    *recipe = NULL;
    if (!origin)
        return fail(error, CM_INVALID,
                    "the map holds no recipe: it was not made from one, or was cropped, saved in "
                    "schema 1 or made for a team");
    if (origin->generator > CM_GENERATOR_VERSION)
        return fail(error, CM_UNSUPPORTED,
                    "the map was made by generator %d, and this release has generator %d",
                    origin->generator, CM_GENERATOR_VERSION);
    recipe_source source = {origin->recipe, strlen(origin->recipe), "stored recipe",
                            .stored_by = origin->generator};
    return recipe_new(&source, recipe, error);
}
