/* The keys of a template, other than its legend and plans. */
#include "base/number.h"
#include "base/words.h"
#include "commit/records.h"
#include "stamp/template.h"

#include <math.h>
#include <string.h>

#define ANY_COLUMN .min = -CM_MAX_SIDE, .max = CM_MAX_SIDE
#define ANY_TURNS .min = -INT32_MAX, .max = INT32_MAX

enum {
    DEFAULT_APRON = 16, /* columns */
    MAX_APRON = 64,
    MAX_PITCH = 8 /* anything steeper is a number of degrees */
};

static const field offset_fields[] = {
    FIELD(offset, x, FIELD_INT, .flags = REQUIRED, ANY_COLUMN),
    FIELD(offset, z, FIELD_INT, .flags = REQUIRED, ANY_COLUMN),
};
const form offset_form = {FORM("a column", offset, offset_fields), .tuple = true};

/* Unlike a region of a map, this may begin west or north of 0,0. */
static const field area_fields[] = {
    FIELD(cm_region, x, FIELD_INT, .flags = REQUIRED, ANY_COLUMN),
    FIELD(cm_region, z, FIELD_INT, .flags = REQUIRED, ANY_COLUMN),
    FIELD(cm_region, width, FIELD_INT, .flags = REQUIRED, .min = 1, .max = CM_MAX_SIDE),
    FIELD(cm_region, height, FIELD_INT, .flags = REQUIRED, .min = 1, .max = CM_MAX_SIDE),
};
const form area_form = {FORM("a region", cm_region, area_fields), .tuple = true};

/* ---- Lists and mappings ---- */

cm_status parse_each(template_parser *parser, const node *list, item_parser *parse)
{
    if (!node_given(list))
        return CM_OK;
    if (list->kind != NODE_LIST)
        return parse(parser, list);
    for (size_t i = 0; i < list->count; i++)
        TRY(parse(parser, list->items[i]));
    return CM_OK;
}

cm_status mapping_without(const reader *reader, const node *mapping, bool (*unwanted)(const char *),
                          node *rest)
{
    *rest = *mapping;
    if (mapping->kind != NODE_MAPPING || mapping->count == 0)
        return CM_OK;
    const node **items = arena_zeroed(reader->arena, 2 * mapping->count, sizeof(const node *));
    if (!items)
        return fail_memory(reader->error);
    rest->items = items;
    rest->count = 0;
    for (size_t i = 0; i < mapping->count; i++) {
        const node *key = node_key(mapping, i), *value = node_value(mapping, i);
        if (!unwanted(key->text)) {
            items[2 * rest->count] = key;
            items[2 * rest->count++ + 1] = value;
            continue;
        }
        for (size_t earlier = 0; earlier < i; earlier++)
            if (same_word(node_key(mapping, earlier)->text, key->text))
                return fail_at(reader, key, "the key '%s' is given twice", key->text);
    }
    return CM_OK;
}

cm_status note_height(template_parser *parser, const node *height)
{
    word typed = {height->text, height->line, height->column};
    return vec_push(&parser->file->heights, typed) ? CM_OK : fail_memory(parser->reader.error);
}

cm_status note_heights(template_parser *parser, const node *mapping)
{
    static const char *const keys[] = {"y", "bottom", "top", "height", "thickness"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        TRY(parse_each(parser, node_find(mapping, keys[i]), note_height));
    return CM_OK;
}

cm_status add_weight(template_parser *parser, const node *cause, uint64_t weight)
{
    parser->file->weight += weight;
    if (parser->file->weight <= MAX_EXPANSION)
        return CM_OK;
    error_set(parser->reader.error, CM_LIMIT, "the template expands past the limit of %d nodes",
              MAX_EXPANSION);
    blame(&parser->reader, cause->line, cause->column);
    return CM_LIMIT;
}

/* ---- Layers and boxes ---- */

typedef struct typed_box {
    cm_region region;
    template_layer entry;
} typed_box;

static const field box_fields[] = {
    FIELD_AS("layer", typed_box, entry.layer, FIELD_STRUCT, .flags = INLINE,
             .form = &layer_spec_form),
    FIELD_AS("replace", typed_box, entry.replace, FIELD_BOOL),
    FIELD(typed_box, region, FIELD_STRUCT, .flags = REQUIRED, .form = &area_form),
};
static const form box_form = {FORM("a box", typed_box, box_fields)};
/* A layer in a legend is a box without the region. */
static const form legend_layer_form = {
    .name = "a layer", .size = sizeof(typed_box), .fields = box_fields, .count = 2};

static cm_status add_layer(template_parser *parser, const node *item, const form *form,
                           typed_box *typed)
{
    TRY(read_form(&parser->reader, item, form, typed));
    typed->entry.node = item;
    if (!vec_push(&parser->file->layers, typed->entry))
        return fail_memory(parser->reader.error);
    return note_heights(parser, item);
}

cm_status parse_layer(template_parser *parser, const node *item)
{
    typed_box typed;
    return add_layer(parser, item, &legend_layer_form, &typed);
}

static cm_status parse_box(template_parser *parser, const node *item)
{
    typed_box typed;
    TRY(add_layer(parser, item, &box_form, &typed));
    layer_box added = {typed.region, parser->file->layers.count - 1};
    return vec_push(&parser->file->boxes, added) ? CM_OK : fail_memory(parser->reader.error);
}

/* ---- Roofs ---- */

static const char *const style_names[] = {"flat", "gable", NULL};
static const char *const ridge_names[] = {"longer", "x", "z", NULL};
static const field roof_fields[] = {
    FIELD(roof_spec, type, FIELD_WORD),
    FIELD(roof_spec, style, FIELD_ENUM, .names = style_names),
    FIELD(roof_spec, region, FIELD_STRUCT, .form = &area_form),
    FIELD(roof_spec, y, FIELD_REAL, ANY_HEIGHT),
    FIELD(roof_spec, thickness, FIELD_REAL, .max = CM_MAX_VERTICAL_BOUNDS),
    FIELD(roof_spec, overhang, FIELD_INT, .max = CM_MAX_SPAN),
    FIELD(roof_spec, pitch, FIELD_REAL, .min = 0.01, .max = INT32_MAX),
    FIELD(roof_spec, ridge, FIELD_ENUM, .names = ridge_names),
    FIELD(roof_spec, ends, FIELD_WORD),
    FIELD(roof_spec, replace, FIELD_BOOL),
};
static const roof_spec default_roof = {
    .type = {.text = "roof"}, .y = NAN, .thickness = NAN, .pitch = 0.5};
static const form roof_form = {FORM("a roof", roof_spec, roof_fields), .defaults = &default_roof};

static cm_status parse_roof(template_parser *parser, const node *item)
{
    static const char *const gable_keys[] = {"pitch", "ridge", "ends"};
    roof_spec parsed;
    TRY(read_form(&parser->reader, item, &roof_form, &parsed));
    parsed.node = item;
    if (parsed.pitch > MAX_PITCH)
        return fail_at(&parser->reader, node_find(item, "pitch"),
                       "'pitch' is rise over run, at most %d: 1 is 45 degrees", MAX_PITCH);
    for (size_t i = 0; i < COUNT_OF(gable_keys); i++) {
        const node *value = node_find(item, gable_keys[i]);
        if (parsed.style == ROOF_FLAT && node_given(value))
            return fail_at(&parser->reader, value, "a flat roof has no '%s' (add style: gable)",
                           gable_keys[i]);
    }
    if (!vec_push(&parser->file->roofs, parsed))
        return fail_memory(parser->reader.error);
    return note_heights(parser, item);
}

/* ---- Other templates, materials and things ---- */

static const field include_fields[] = {
    FIELD_AS("file", include_spec, name, FIELD_TEXT, .flags = REQUIRED),
    FIELD(include_spec, at, FIELD_STRUCT, .form = &offset_form),
    FIELD(include_spec, y, FIELD_REAL, ANY_HEIGHT),
    FIELD(include_spec, rot, FIELD_INT, ANY_TURNS),
    FIELD(include_spec, mirror, FIELD_BOOL),
};
static const form include_form = {FORM("an included template", include_spec, include_fields)};

static cm_status parse_include(template_parser *parser, const node *item)
{
    include_spec parsed;
    TRY(read_form(&parser->reader, item, &include_form, &parsed));
    parsed.node = item;
    if (!vec_push(&parser->file->includes, parsed))
        return fail_memory(parser->reader.error);
    return note_heights(parser, item);
}

static cm_status parse_material(template_parser *parser, const node *item)
{
    template_material parsed = {.node = item};
    TRY(read_form(&parser->reader, item, set_material_kind.form, &parsed.material));
    if (same_word(parsed.material.name, AIR))
        return fail_at(&parser->reader, item,
                       "'" AIR "' means empty room, and cannot be a material");
    return vec_push(&parser->file->materials, parsed) ? CM_OK : fail_memory(parser->reader.error);
}

static cm_status parse_things(template_parser *parser, const thing_kind *kind, const node *list)
{
    if (!node_given(list))
        return CM_OK;
    bool many = list->kind == NODE_LIST;
    for (size_t i = 0; i < (many ? list->count : 1); i++) {
        thing_spec parsed;
        TRY(parse_thing(parser, kind, many ? list->items[i] : list, false, &parsed));
        if (!vec_push(&parser->file->things, parsed))
            return fail_memory(parser->reader.error);
    }
    return CM_OK;
}

/* ---- The whole file ---- */

typedef struct template_keys {
    template_settings settings;
    const node *materials, *legend, *templates, *storeys, *boxes, *roof, *rules, *commits;
    const node *things[THING_KINDS];
} template_keys;

static cm_status read_snap(const reader *reader, const node *node, void *value)
{
    double *step = value;
    *step = 0;
    if (same_word(node->text, "none") ||
        (parse_real(node->text, step) && *step > 0 && is_snap_step(*step)))
        return CM_OK;
    return fail_at(reader, node, "snap must be 0.25, 0.5, 1 or none");
}

#define SETTING(member, ...) FIELD_AS(#member, template_keys, settings.member, __VA_ARGS__)

static const custom_field snap_field = {read_snap, NULL};
static const char *const seat_names[] = {"level", "follow", "absolute", NULL};
static const field template_fields[] = {
    SETTING(name, FIELD_NAME),
    SETTING(seat, FIELD_ENUM, .names = seat_names),
    SETTING(apron, FIELD_INT, .max = MAX_APRON),
    SETTING(replace, FIELD_BOOL),
    SETTING(snap, FIELD_CUSTOM, .custom = &snap_field),
    SETTING(at, FIELD_STRUCT, .form = &offset_form),
    SETTING(y, FIELD_REAL, ANY_HEIGHT),
    SETTING(rot, FIELD_INT, ANY_TURNS),
    SETTING(mirror, FIELD_BOOL),
    PART(template_keys, materials, 0),
    PART(template_keys, legend, 0),
    PART(template_keys, templates, 0),
    PART(template_keys, storeys, 0),
    PART(template_keys, boxes, 0),
    PART(template_keys, roof, 0),
    PART(template_keys, rules, 0),
    PART(template_keys, commits, 0),
};
static const template_keys default_keys = {
    .settings = {.snap = 0.25, .y = NAN, .apron = DEFAULT_APRON}};

/* Reads the keys above, and a list for each kind of thing. */
static cm_status read_keys(const template_parser *parser, template_keys *parts)
{
    field fields[COUNT_OF(template_fields) + THING_KINDS];
    memcpy(fields, template_fields, sizeof template_fields);
    for (size_t i = 0; i < THING_KINDS; i++)
        fields[COUNT_OF(template_fields) + i] =
            (field){.key = thing_kinds[i].plural,
                    .offset = offsetof(template_keys, things) + i * sizeof(const node *),
                    .size = sizeof(const node *),
                    .type = FIELD_NODE};
    form template_form = {FORM("a template", template_keys, fields), .defaults = &default_keys};
    return read_form(&parser->reader, parser->file->root, &template_form, parts);
}

cm_status parse_template_file(template_parser *parser)
{
    const node *root = parser->file->root;
    template_keys parts;
    TRY(read_keys(parser, &parts));
    parser->file->settings = parts.settings;
    parser->file->rules = parts.rules;
    parser->file->commits = parts.commits;
    TRY(add_weight(parser, root, root->weight));
    TRY(note_heights(parser, root));
    TRY(parse_each(parser, parts.materials, parse_material));
    TRY(parse_legend(parser, parts.legend));
    TRY(parse_each(parser, parts.templates, parse_include));
    TRY(parse_each(parser, parts.storeys, parse_storey));
    TRY(parse_each(parser, parts.boxes, parse_box));
    TRY(parse_each(parser, parts.roof, parse_roof));
    for (size_t i = 0; i < THING_KINDS; i++)
        TRY(parse_things(parser, &thing_kinds[i], parts.things[i]));
    return CM_OK;
}
