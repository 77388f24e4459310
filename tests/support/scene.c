#include "scene.h"

#include "check.h"
#include "furnish.h"

#include <stdarg.h>
#include <string.h>

static cm_error error;
static char text[1 << 16];

#define FORMAT_TEXT(format)                                        \
    do {                                                           \
        va_list values;                                            \
        va_start(values, format);                                  \
        int length = vsnprintf(text, sizeof text, format, values); \
        va_end(values);                                            \
        CHECK((size_t)length < sizeof text);                       \
    } while (0)

/* ---- Random maps ---- */

cm_map *scene_empty(int32_t width, int32_t height)
{
    cm_map *map;
    CHECK_OK(cm_map_new(&(cm_header){.width = width, .height = height, .vertical_bounds = 256},
                        &map, &error));
    return map;
}

static const cm_material *random_material(dice *d, const cm_map *map, cm_names names)
{
    const cm_material *material = NULL;
    if (names.count) {
        material = cm_map_find_material(map, names.items[dice_bits(d) % names.count]);
        CHECK(material);
    }
    while (!material)
        material = cm_map_material(map, dice_int(d, 0, UINT8_MAX));
    return material;
}

/* Lifts a face, which is in steps, to a level or by a different amount at each corner. */
static void lift(dice *d, int32_t face[4], int32_t most)
{
    int32_t highest = MAX(MAX(face[0], face[1]), MAX(face[2], face[3]));
    int32_t level = dice_chance(d, 0.5) ? highest + dice_int(d, 1, most) : 0;
    int rising = dice_int(d, 0, 3);
    for (int corner = 0; corner < 4; corner++)
        face[corner] = level ? level : face[corner] + dice_int(d, corner == rising, most);
}

static void to_metres(float heights[4], const int32_t face[4], int32_t steps)
{
    for (int corner = 0; corner < 4; corner++)
        heights[corner] = (float)(face[corner] / (double)steps);
}

void scene_random_column(dice *d, const cm_map *map, scene_recipe recipe, column *column)
{
    int32_t face[4] = {0}, steps = recipe.steps ? recipe.steps : 4;
    int32_t count = dice_int(d, 1, recipe.max_layers ? recipe.max_layers : 4);
    column->count = dice_chance(d, recipe.holes) ? 0 : (size_t)count;
    for (size_t i = 0; i < column->count; i++) {
        cm_layer *layer = &column->layers[i];
        *layer = (cm_layer){0};
        layer_retype(layer, random_material(d, map, recipe.materials));
        if (layer->integrity && dice_chance(d, 0.2))
            layer->integrity = (uint8_t)dice_int(d, 1, layer->integrity);
        if (dice_chance(d, i ? 0.5 : 0.1))
            lift(d, face, 3 * steps);
        to_metres(layer->bottom, face, steps);
        lift(d, face, steps);
        to_metres(layer->top, face, steps);
    }
}

cm_map *scene_random(dice *d, scene_recipe recipe)
{
    int32_t width = recipe.width ? recipe.width : dice_int(d, 1, 20);
    cm_map *map = scene_empty(width, recipe.height ? recipe.height : dice_int(d, 1, 20));
    column column;
    map->header.seed = dice_bits(d);
    if (!recipe.steps)
        recipe.steps = dice_chance(d, 0.5) ? 4 : 10;
    if (recipe.furnished)
        furnish_before(d, map);
    for (int32_t z = 0; z < map->header.height; z++)
        for (int32_t x = 0; x < width; x++) {
            scene_random_column(d, map, recipe, &column);
            CHECK_OK(map_put_column(map, x, z, &column, &error));
        }
    if (recipe.furnished)
        furnish_after(d, map);
    return map;
}

/* ---- From text ---- */

cm_map *scene_parse(const char *format, ...)
{
    cm_map *map;
    FORMAT_TEXT(format);
    CHECK_OK(cm_map_rebuild(text, strlen(text), "scene", &map, &error));
    return map;
}

static cm_status apply_text(cm_map *map, const cm_apply_options *options, cm_error *failure)
{
    cm_commit *commit;
    TRY(cm_commit_parse(text, &commit, failure));
    cm_status status = cm_map_apply(map, commit, options, failure);
    cm_commit_free(commit);
    return status;
}

void scene_apply(cm_map *map, const char *format, ...)
{
    FORMAT_TEXT(format);
    if (apply_text(map, NULL, &error) != CM_OK)
        FAIL("%s: %s", text, error.message);
}

cm_status scene_try(cm_map *map, cm_error *failure, const char *format, ...)
{
    FORMAT_TEXT(format);
    return apply_text(map, NULL, failure);
}

cm_status scene_try_afloat(cm_map *map, cm_error *failure, const char *format, ...)
{
    FORMAT_TEXT(format);
    return apply_text(map, &(cm_apply_options){sizeof(cm_apply_options), .no_collapse = true},
                      failure);
}

/* ---- Looking at a map ---- */

cm_buffer scene_bytes(const cm_map *map)
{
    cm_buffer bytes = {0};
    CHECK_OK(cm_map_write(map, NULL, cm_buffer_sink(&bytes), &error));
    return bytes;
}

cm_map *scene_reload(const cm_map *map)
{
    cm_buffer bytes = scene_bytes(map);
    cm_map *loaded;
    CHECK_OK(cm_map_load(bytes.bytes, bytes.size, &loaded, &error));
    cm_buffer_free(&bytes);
    return loaded;
}

bool scene_saves_as(const cm_map *map, const cm_buffer *bytes)
{
    cm_buffer own = scene_bytes(map);
    bool same = own.size == bytes->size && memcmp(own.bytes, bytes->bytes, own.size) == 0;
    cm_buffer_free(&own);
    return same;
}

bool scene_same(const cm_map *a, const cm_map *b)
{
    cm_buffer bytes = scene_bytes(b);
    bool same = scene_saves_as(a, &bytes) && cm_map_hash(a) == cm_map_hash(b);
    cm_buffer_free(&bytes);
    return same;
}

static void print_face(FILE *file, const char *before, const float face[4])
{
    for (int corner = 0; corner < (face_is_level(face) ? 1 : 4); corner++)
        fprintf(file, "%s%g", corner ? "," : before, face[corner]);
}

const char *scene_column(const cm_map *map, int32_t x, int32_t z)
{
    static char description[1 << 15];
    stack stack = map_column(map, x, z);
    FILE *file = fmemopen(description, sizeof description, "w");
    CHECK(file);
    for (size_t i = 0; i < stack.count; i++) {
        const cm_layer *layer = &stack.layers[i];
        fprintf(file, "%s%s", i ? "; " : "", material_of(map, layer)->name);
        if (layer->integrity != material_of(map, layer)->hp)
            fprintf(file, ":%d", layer->integrity);
        print_face(file, " ", layer->bottom);
        print_face(file, "..", layer->top);
    }
    CHECK(fclose(file) == 0);
    return stack.count ? description : "";
}

void scene_try_logged(cm_history *history, const char *format, ...)
{
    char text[2000];
    cm_commit *commit;
    cm_error error;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    CHECK_OK(cm_commit_parse(text, &commit, &error));
    (void)cm_history_apply(history, commit, NULL, NULL);
    cm_commit_free(commit);
}
