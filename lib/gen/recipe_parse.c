/* Parses a recipe: its own keys, and one for each stage. Also tells a recipe from a dump. */
#include "base/files.h"
#include "base/number.h"
#include "base/words.h"
#include "commit/commit.h"
#include "gen/heightmap_source.h"
#include "gen/pipeline.h"
#include "text/notation.h"

typedef struct recipe_source {
    const char *text;
    size_t size;
    const char *name;
    const cm_heights *heights; /* may be NULL */
    int32_t stored_by;
    const cm_files *host;
} recipe_source;

typedef struct recipe_keys {
    const char *name; /* only for people; cm-dump shows it */
    size_spec size;
    int64_t seed;
    int32_t vertical_bounds;
    const node *rules, *stages[MOST_STAGES];
    LIST_OF(const node *) materials;
    LIST_OF(recipe_file) files;
} recipe_keys;

static const field file_fields[] = {
    FIELD(recipe_file, name, FIELD_TEXT, REQUIRED),
    FIELD(recipe_file, text, FIELD_TEXT, REQUIRED),
};
static const form file_form = {FORM("a file", recipe_file, file_fields)};

static const field key_fields[] = {
    FIELD(recipe_keys, name, FIELD_NAME),
    FIELD(recipe_keys, size, FIELD_STRUCT, .form = &size_spec_form),
    FIELD(recipe_keys, seed, FIELD_LONG, .max = UINT32_MAX),
    FIELD(recipe_keys, vertical_bounds, FIELD_INT, IN_METRES, .min = 1,
          .max = CM_MAX_VERTICAL_BOUNDS),
    FIELD(recipe_keys, rules, FIELD_NODE),
    FIELD(recipe_keys, materials, FIELD_LIST, .item = ITEM(const node *, FIELD_NODE)),
    FIELD(recipe_keys, files, FIELD_LIST, KEYED,
          .item = ITEM(recipe_file, FIELD_STRUCT, .form = &file_form)),
};

static cm_status read_keys(const reader *reader, const node *root, recipe_keys *keys)
{
    static const recipe_keys defaults = {.seed = 1, .vertical_bounds = 256};
    field fields[COUNT_OF(key_fields) + MOST_STAGES];
    form keys_form = {FORM("a recipe", recipe_keys, fields), .defaults = &defaults};
    memcpy(fields, key_fields, sizeof key_fields);
    keys_form.count = COUNT_OF(key_fields);
    for (size_t i = 0; stages[i]; i++)
        fields[keys_form.count++] =
            (field){.key = stages[i]->key,
                    .offset = offsetof(recipe_keys, stages) + i * sizeof(const node *),
                    .size = sizeof(const node *),
                    .type = FIELD_NODE};
    return read_form(reader, root, &keys_form, keys);
}

/* Rules and materials are set as a commit would set them. */
static cm_status set_on_base(cm_recipe *recipe, const reader *reader, const commit_kind *kind,
                             const node *given)
{
    void *value = arena_zeroed(reader->arena, 1, kind->form->size);
    if (!value)
        return fail_memory(reader->error);
    TRY(read_form(reader, given, kind->form, value));
    cm_commit commit = {.name = reader->name,
                        .root = {kind, value, given->line, .column = given->column}};
    return cm_map_apply(recipe->base, &commit, NULL, reader->error);
}

static cm_status set_given_cell(cm_recipe *recipe, cm_error *error)
{
    const char *given = recipe_find_file(recipe, GIVEN_CELL);
    char text[128];
    double cell;
    cm_commit *commit;
    if (!given)
        return CM_OK;
    if (!parse_real(given, &cell))
        return fail(error, CM_INVALID, "the cell of the heights is not a number");
    (void)snprintf(text, sizeof text, "{kind: set_rules, cell: %s}", REAL(cell));
    TRY(cm_commit_parse(text, &commit, error));
    cm_status status = cm_map_apply(recipe->base, commit, NULL, error);
    cm_commit_free(commit);
    return status;
}

/* NULL unless the recipe names a stage that runs alone. */
static const recipe_stage *exclusive_stage(const cm_recipe *recipe)
{
    for (size_t i = 0; stages[i]; i++)
        if (stages[i]->alone && node_find(recipe->root, stages[i]->key))
            return stages[i];
    return NULL;
}

/* A key with no value runs its stage at the defaults. */
static cm_status read_stage(cm_recipe *recipe, const reader *reader, const recipe_stage *stage,
                            const node *given)
{
    const recipe_stage *lone = exclusive_stage(recipe);
    const node *place = node_find(recipe->root, stage->key);
    field settings = *stage->settings;
    settings.key = stage->key;
    if (!place && (!stage->always || lone))
        return CM_OK;
    if (lone && lone != stage)
        return fail_at(reader, place, "'%s' makes the whole map, and leaves nothing for '%s'",
                       lone->key, stage->key);
    void *value = arena_zeroed(reader->arena, 1, settings.size);
    if (!value)
        return fail_memory(reader->error);
    recipe->stages[recipe->stage_count++] = (chosen_stage){stage, value};
    if (given || settings.type == FIELD_STRUCT) {
        node nothing = {NODE_MAPPING, .text = "", .line = place ? place->line : 0,
                        .column = place ? place->column : 0};
        TRY(read_field(reader, given ? given : &nothing, &settings, value));
    }
    return stage->prepare ? stage->prepare(recipe, reader, value) : CM_OK;
}

static cm_status apply_keys(cm_recipe *recipe, const reader *reader, const recipe_keys *keys)
{
    TRY(cm_map_new(&(cm_header){.width = 1, .height = 1, .vertical_bounds = 1}, &recipe->base,
                   reader->error));
    for (size_t i = 0; i < keys->materials.count; i++)
        TRY(set_on_base(recipe, reader, &set_material_kind, keys->materials.items[i]));
    for (size_t i = 0; i < keys->files.count; i++)
        if (!recipe_find_file(recipe, keys->files.items[i].name) &&
            !vec_push(&recipe->files, keys->files.items[i]))
            return fail_memory(reader->error);
    TRY(set_given_cell(recipe, reader->error));
    *reader->scale = scale_of(recipe->base->rules);
    if (keys->rules)
        TRY(set_on_base(recipe, reader, &set_rules_kind, keys->rules));
    for (size_t i = 0; stages[i]; i++)
        TRY(read_stage(recipe, reader, stages[i], keys->stages[i]));
    return CM_OK;
}

static cm_status read_recipe(cm_recipe *recipe, const recipe_source *source, cm_error *error)
{
    size_t size = source->text ? source->size : 0;
    char *copy = arena_zeroed(&recipe->arena, size + 1, 1);
    recipe->name = arena_text(&recipe->arena, source->name ? source->name : "recipe");
    if (!copy || !recipe->name)
        return fail_memory(error);
    recipe->text = size ? memcpy(copy, source->text, size) : copy;
    recipe->stored_by = source->stored_by;
    recipe->host = source->host;
    if (source->heights)
        TRY(heightmap_keep(recipe, source->heights, error));
    TRY(document_open(recipe->text, size, recipe->name, &recipe->document, error));
    TRY(document_only(recipe->document, &recipe->root, error));

    length_scale scale = scale_of(&default_rules.rules);
    reader reader = {recipe->name, &recipe->arena, error, &scale};
    recipe_keys keys;
    read_scale(&reader, node_find(recipe->root, "rules"));
    TRY(read_keys(&reader, recipe->root, &keys));
    recipe->sized = keys.size.width > 0;
    recipe->width = recipe->sized ? keys.size.width : 128;
    recipe->height = recipe->sized ? keys.size.height : 128;
    recipe->seed = (uint32_t)keys.seed;
    recipe->vertical_bounds = keys.vertical_bounds;
    return apply_keys(recipe, &reader, &keys);
}

static cm_status recipe_new(const recipe_source *source, cm_recipe **recipe, cm_error *error)
{
    *recipe = cm_calloc(1, sizeof **recipe);
    cm_status status = *recipe ? read_recipe(*recipe, source, error) : fail_memory(error);
    if (status != CM_OK) {
        cm_recipe_free(*recipe);
        *recipe = NULL;
    }
    return status;
}

cm_status cm_recipe_parse(const char *text, size_t size, const char *name, cm_recipe **recipe,
                          cm_error *error)
{
    return recipe_new(&(recipe_source){.text = text, .size = size, .name = name}, recipe, error);
}

cm_status cm_recipe_parse_over(const cm_heights *heights, const char *text, size_t size,
                               const char *name, cm_recipe **recipe, cm_error *error)
{
    return recipe_new(&(recipe_source){text, size, name, .heights = heights}, recipe, error);
}

cm_status cm_recipe_load_from(const cm_files *files, const char *path, cm_recipe **recipe,
                              cm_error *error)
{
    loaded_file file;
    *recipe = NULL;
    cm_status status = file_load(files, path, &file, error);
    if (status == CM_OK)
        status =
            recipe_new(&(recipe_source){file.text.bytes, file.text.size, file.path, .host = files},
                       recipe, error);
    loaded_file_free(&file);
    if (status == CM_OK)
        (*recipe)->from_file = true;
    return status;
}

cm_status cm_recipe_load(const char *path, cm_recipe **recipe, cm_error *error)
{
    return cm_recipe_load_from(NULL, path, recipe, error);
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

/* ---- Telling a recipe from a dump ---- */

static cm_status stop_at_columns(void *context, const node *root, bool *wanted)
{
    (void)context, (void)root;
    *wanted = false;
    return CM_REFUSED;
}

/* A mistyped key counts too, so that it is complained of in a recipe's terms, unless a dump has a
 * nearer one. So `teams`, which both have, is the stage. */
static bool is_stage_key(const char *key)
{
    guess stage = {.typed = key}, record = {.typed = key};
    for (size_t i = 0; stages[i]; i++)
        guess_offer(&stage, stages[i]->key);
    for (record_kind kind = 0; kind < RECORD_KINDS_IN_PLAY; kind++)
        guess_offer(&record, record_types[kind].plural);
    return stage.best && (!record.best || stage.distance <= record.distance);
}

/* Keys that both have, such as `size`, make a dump of an empty map when they stand alone. */
static bool has_recipe_keys(const node *root)
{
    static const char *const dump_keys[] = {"colmap", "catalog_version", "columns", "sections"};
    for (size_t i = 0; i < COUNT_OF(dump_keys); i++)
        if (node_find(root, dump_keys[i]))
            return false;
    for (size_t i = 0; root->kind == NODE_MAPPING && i < root->count; i++)
        if (is_stage_key(node_key(root, i)->text))
            return true;
    return node_find(root, "name") != NULL;
}

bool cm_text_is_recipe(const char *text, size_t size)
{
    document *document;
    const node *root;
    cm_error error;
    if (document_open(text, size, "", &document, &error) != CM_OK)
        return false;
    document_stream_list(document, (list_handler){.key = "columns", .begin = stop_at_columns});
    bool is_recipe = document_only(document, &root, &error) == CM_OK && has_recipe_keys(root);
    document_close(document);
    return is_recipe;
}
