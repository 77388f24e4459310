/* Reads the keys of one file of a template. */
#include "base/hash.h"
#include "base/number.h"
#include "base/words.h"
#include "commit/panel_commits.h"
#include "map/zone.h"
#include "stamp/template_syntax.h"

#include <math.h>

#define ANY_HEIGHT IN_METRES, .min = -CM_MAX_VERTICAL_BOUNDS, .max = CM_MAX_VERTICAL_BOUNDS
#define ANY_COLUMN .min = -CM_MAX_SIDE, .max = CM_MAX_SIDE
#define ANY_TURNS .min = -INT32_MAX, .max = INT32_MAX

enum {
    DEFAULT_APRON = 16, /* columns */
    MAX_APRON = 64,
    MAX_PITCH = 8 /* anything steeper is a number of degrees */
};

static const field offset_fields[] = {
    FIELD(cm_column, x, FIELD_INT, .flags = REQUIRED, ANY_COLUMN),
    FIELD(cm_column, z, FIELD_INT, .flags = REQUIRED, ANY_COLUMN),
};
static const form offset_form = {FORM("a column", cm_column, offset_fields), .tuple = true};

/* Unlike a region of a map, this may begin west or north of 0,0. */
static const field area_fields[] = {
    FIELD(cm_region, x, FIELD_INT, .flags = REQUIRED, ANY_COLUMN),
    FIELD(cm_region, z, FIELD_INT, .flags = REQUIRED, ANY_COLUMN),
    FIELD(cm_region, width, FIELD_INT, .flags = REQUIRED, .min = 1, .max = CM_MAX_SIDE),
    FIELD(cm_region, height, FIELD_INT, .flags = REQUIRED, .min = 1, .max = CM_MAX_SIDE),
};
static const form area_form = {FORM("a region", cm_region, area_fields), .tuple = true};

/* ---- Lists and heights ---- */

typedef cm_status item_parser(template_parser *parser, const node *item);

static cm_status parse_each(template_parser *parser, const node *list, item_parser *parse)
{
    for (size_t i = 0; i < item_count(list); i++)
        TRY(parse(parser, item_at(list, i)));
    return CM_OK;
}

static cm_status note_height(template_parser *parser, const node *height)
{
    word typed = {height->text, height->line, height->column};
    return vec_push(&parser->file->heights, typed) ? CM_OK : fail_memory(parser->reader.error);
}

/* Records the heights among a mapping's values, for snapping to report on. */
static cm_status note_heights(template_parser *parser, const node *mapping)
{
    static const char *const keys[] = {"y", "bottom", "top", "height", "thickness"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        TRY(parse_each(parser, node_find(mapping, keys[i]), note_height));
    return CM_OK;
}

/* ---- Layers and boxes ---- */

static const field box_fields[] = {
    FIELD(template_layer, layer, FIELD_STRUCT, .flags = INLINE, .form = &layer_spec_form),
    FIELD(template_layer, replace, FIELD_BOOL),
    FIELD(template_layer, region, FIELD_STRUCT, .flags = REQUIRED, .form = &area_form),
};
static const form box_form = {FORM("a box", template_layer, box_fields)};
/* A layer in a legend is a box without the region. */
static const form legend_layer_form = {"a layer", sizeof(template_layer), box_fields, .count = 2};

static cm_status parse_layer(template_parser *parser, const node *item, const form *form)
{
    template_layer parsed;
    TRY(read_form(&parser->reader, item, form, &parsed));
    parsed.node = item;
    if (!vec_push(&parser->file->layers, parsed))
        return fail_memory(parser->reader.error);
    return note_heights(parser, item);
}

static cm_status parse_box(template_parser *parser, const node *item)
{
    return parse_layer(parser, item, &box_form);
}

static const field ground_fields[] = {
    FIELD(template_layer, layer, FIELD_STRUCT, .flags = INLINE, .form = &layer_spec_form),
    FIELD(template_layer, region, FIELD_STRUCT, .form = &area_form),
};
static const form ground_form = {FORM("a layer of ground", template_layer, ground_fields),
                                 .defaults = &(const template_layer){.ground = true}};

static cm_status parse_ground(template_parser *parser, const node *item)
{
    return parse_layer(parser, item, &ground_form);
}

/* ---- Roofs ---- */

static const char *const style_names[] = {"flat", "gable", NULL};
static const char *const ridge_names[] = {"longer", "x", "z", NULL};
static const field roof_fields[] = {
    FIELD(roof_spec, type, FIELD_WORD),
    FIELD(roof_spec, style, FIELD_ENUM, .names = style_names),
    FIELD(roof_spec, region, FIELD_STRUCT, .form = &area_form),
    FIELD(roof_spec, y, FIELD_REAL, ANY_HEIGHT),
    FIELD(roof_spec, thickness, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS),
    FIELD(roof_spec, overhang, FIELD_INT, IN_COLUMNS, .max = CM_MAX_SPAN),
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

/* ---- Other templates, and materials ---- */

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

/* ---- Things ---- */

enum {
    MOST_KEYS = 32,
    ARGUMENTS_AT = 128, /* bytes: after the location, and aligned for anything */
    LISTED = 64,        /* beside enum thing_shape: it is not in a legend */
    IN_COLUMN = 128     /* likewise: it may be put `at` one */
};

_Static_assert(sizeof(thing_location) <= ARGUMENTS_AT, "the arguments follow the location");

/* A thing takes a key if it has all that the key needs. */
static const struct {
    unsigned needs;
    field field;
} where_keys[] = {
    {0, FIELD(thing_location, y, FIELD_REAL, ANY_HEIGHT)},
    {LISTED | IN_COLUMN, FIELD(thing_location, at, FIELD_STRUCT, .form = &offset_form)},
    {LISTED | THING_HAS_REGION, FIELD(thing_location, region, FIELD_STRUCT, .form = &area_form)},
    {LISTED | THING_HAS_POLYGON,
     FIELD(thing_location, polygon, FIELD_LIST,
           .item = ITEM(cm_vertex, FIELD_STRUCT, .form = &vertex_form))},
    {LISTED | THING_HAS_LINE, FIELD(thing_location, line, FIELD_LIST,
                                    .item = ITEM(cm_vertex, FIELD_STRUCT, .form = &vertex_form))},
    {THING_HAS_SILL, FIELD(thing_location, sill, FIELD_REAL, ANY_HEIGHT)},
    {THING_HAS_SILL, FIELD(thing_location, pane, FIELD_WORD)},
    {THING_HAS_HEIGHTS, FIELD(thing_location, bottom, FIELD_REAL, ANY_HEIGHT)},
    {THING_HAS_HEIGHTS, FIELD(thing_location, top, FIELD_REAL, ANY_HEIGHT)},
    {THING_HAS_END, FIELD(thing_location, to, FIELD_STRUCT, .form = &offset_form)},
    {THING_HAS_END, FIELD(thing_location, to_y, FIELD_REAL, ANY_HEIGHT)},
};

static form where_form(unsigned shape, field fields[MOST_KEYS])
{
    static const thing_location defaults = {.to_y = NAN, .bottom = NAN, .top = NAN, .sill = NAN};
    form made = {.size = sizeof defaults, .fields = fields, .defaults = &defaults};
    for (size_t i = 0; i < COUNT_OF(where_keys); i++)
        if ((where_keys[i].needs & shape) == where_keys[i].needs)
            fields[made.count++] = where_keys[i].field;
    return made;
}

/* Whether the template decides one of a commit's keys itself. */
static bool is_decided(const char *key)
{
    static const char *const others[] = {"from", "number", "relocate", "site"};
    for (size_t i = 0; i < COUNT_OF(where_keys); i++)
        if (same_word(key, where_keys[i].field.key))
            return true;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (same_word(key, others[i]))
            return true;
    return false;
}

/* Adds the keys of a struct within the commit's, less those that the template decides. */
static size_t add_inner_fields(const field *outer, field *fields)
{
    size_t count = 0;
    for (size_t i = 0; i < outer->form->count; i++)
        if (!is_decided(outer->form->fields[i].key)) {
            fields[count] = outer->form->fields[i];
            fields[count++].offset += outer->offset;
        }
    return count;
}

/* The commit's own check waits until it has been told where it goes. */
static form details_form(const thing_spec *thing, const void *defaults, field fields[MOST_KEYS])
{
    const form *whole = thing->commit->form;
    form made = {thing->kind->title, whole->size, fields, .defaults = defaults};
    ASSERT(whole->count <= MOST_KEYS);
    for (const field *each = whole->fields; each < whole->fields + whole->count; each++) {
        field kept = *each;
        if (each == name_field(thing->commit)) {
            kept.flags &= ~(unsigned)REQUIRED;
            kept.key = thing->kind->names == RECORD_TOKEN ? "label" : kept.key;
        }
        if (kept.form == &panel_spec_form)
            made.count += add_inner_fields(&kept, fields + made.count);
        else if (!is_decided(kept.key))
            fields[made.count++] = kept;
    }
    return made;
}

static cm_status choose_commit(const reader *reader, thing_spec *thing)
{
    const node *kind = thing->kind->as_object ? node_find(thing->node, "kind") : NULL;
    thing->commit = thing->kind->commit;
    if (!node_given(kind) || same_word(kind->text, "unit"))
        return CM_OK;
    thing->commit = thing->kind->as_object;
    return same_word(kind->text, "object")
               ? CM_OK
               : fail_at(reader, kind, "a token's 'kind' is unit or object");
}

static cm_status read_thing(const reader *reader, unsigned shape, thing_spec *thing)
{
    field where_fields[MOST_KEYS], detail_fields[MOST_KEYS];
    void *defaults = arena_zeroed(reader->arena, 1, thing->commit->form->size);
    if (!defaults)
        return fail_memory(reader->error);
    form_init(thing->commit->form, defaults);
    form where = where_form(shape, where_fields);
    form details = details_form(thing, defaults, detail_fields);
    const field halves[] = {
        {"details", ARGUMENTS_AT, details.size, FIELD_STRUCT, INLINE, .form = &details},
        {"where", 0, where.size, FIELD_STRUCT, INLINE, .form = &where}};
    form whole = {thing->kind->title, ARGUMENTS_AT + details.size, halves, .count = 2};
    char *both = arena_zeroed(reader->arena, 1, whole.size);
    if (!both)
        return fail_memory(reader->error);
    TRY(read_form_except(reader, thing->node, &whole, thing->kind->as_object ? "kind" : NULL,
                         both));
    memcpy(&thing->where, both, sizeof thing->where);
    thing->arguments = both + ARGUMENTS_AT;
    return CM_OK;
}

static cm_region polygon_bounds(const thing_location *where)
{
    cm_vertex low = where->polygon.items[0], high = low;
    for (size_t i = 0; i < where->polygon.count; i++) {
        cm_vertex at = where->polygon.items[i];
        low = (cm_vertex){MIN(low.x, at.x), MIN(low.z, at.z)};
        high = (cm_vertex){MAX(high.x, at.x), MAX(high.z, at.z)};
    }
    int32_t x = (int32_t)floor(low.x), z = (int32_t)floor(low.z);
    return (cm_region){x, z, MAX((int32_t)ceil(high.x) - x, 1), MAX((int32_t)ceil(high.z) - z, 1)};
}

static const char *ways_to_place(unsigned shape)
{
    if (shape & THING_HAS_LINE)
        return shape & IN_COLUMN ? "one of 'at', 'region' and 'line'" : "a 'line'";
    if (shape & THING_HAS_POLYGON)
        return "one of 'at', 'region' and 'polygon'";
    return shape & THING_HAS_REGION ? "either 'at' or 'region'" : "'at'";
}

static cm_status check_line(const reader *reader, const thing_spec *thing)
{
    polyline line = {{thing->where.line.items, thing->where.line.count}, false};
    const node *typed = node_find(thing->node, "line");
    TRY(error_at(reader, typed, form_check(&polyline_form, &line, reader->error)));
    if (thing->commit == &set_aperture_kind && line.points.count != 2)
        return fail_at(reader, typed, "an aperture's line has 2 points");
    clipped_line segment;
    for (size_t i = 1; i < line.points.count; i++)
        if (polyline_segment(&line, i, &segment))
            return CM_OK;
    return fail_at(reader, typed, "the line has no length");
}

static cm_status resolve_region(const reader *reader, unsigned shape, thing_spec *thing)
{
    thing_location *where = &thing->where;
    int ways = node_given(node_find(thing->node, "at")) + !region_is_empty(where->region) +
               (where->polygon.count > 0) + (where->line.count > 0);
    if (shape & LISTED && ways != 1)
        return fail_at(reader, thing->node, "%s needs %s", thing->kind->title,
                       ways_to_place(shape));
    if (where->line.count > 0)
        return check_line(reader, thing);
    if (where->polygon.count > 0)
        where->region = polygon_bounds(where);
    else if (region_is_empty(where->region))
        where->region = (cm_region){where->at.x, where->at.z, 1, 1};
    if (!node_given(node_find(thing->node, "to")))
        where->to = where->at;
    return CM_OK;
}

/* Adds a thing, read with a form that is made from its commit's. In a legend it has no `at`. */
static cm_status parse_thing(template_parser *parser, const thing_kind *kind, const node *item,
                             bool in_legend)
{
    static const char *const heights[] = {"y", "to_y", "bottom", "top", "sill"};
    template_file *file = parser->file;
    bool panel = kind == &thing_kinds[THING_PANEL];
    unsigned shape = kind->shape | (in_legend ? 0 : LISTED) | (panel ? 0 : IN_COLUMN);
    thing_spec parsed = {.kind = kind, .node = item};
    TRY(choose_commit(&parser->reader, &parsed));
    TRY(read_thing(&parser->reader, shape, &parsed));
    TRY(resolve_region(&parser->reader, shape, &parsed));
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        TRY(parse_each(parser, node_find(item, heights[i]), note_height));
    if (panel && node_given(node_find(item, "top")) && node_given(node_find(item, "height")))
        return fail_at(&parser->reader, item, "a panel takes 'top' or 'height', not both");
    if (panel)
        TRY(parse_each(parser, node_find(item, "height"), note_height));
    bool added =
        in_legend ? vec_push(&file->glyph_things, parsed) : vec_push(&file->things, parsed);
    return added ? CM_OK : fail_memory(parser->reader.error);
}

/* ---- The legend and storeys ---- */

static const thing_kind *thing_kind_named(const char *key)
{
    for (size_t i = 0; i < THING_KINDS; i++)
        if (same_word(key, thing_kinds[i].key))
            return &thing_kinds[i];
    return NULL;
}

/* `true` stands for a thing with no keys, and `false` for none. */
static cm_status parse_glyph_thing(template_parser *parser, const thing_kind *kind,
                                   const node *value)
{
    if (value->kind == NODE_SCALAR) {
        bool wanted;
        field flag = {.key = kind->key, .size = sizeof wanted, .type = FIELD_BOOL};
        TRY(read_field(&parser->reader, value, &flag, &wanted));
        if (!wanted)
            return CM_OK;
    }
    node empty = {.kind = NODE_MAPPING, .line = value->line, .column = value->column, .text = ""};
    if (value->kind != NODE_MAPPING && value->kind != NODE_LIST)
        value = arena_copy(parser->reader.arena, &empty, sizeof empty);
    return value ? parse_thing(parser, kind, value, true) : fail_memory(parser->reader.error);
}

/* A copy of an item of the legend, without the keys that name things. */
static cm_status without_things(const reader *reader, const node *item, node *rest)
{
    *rest = *item;
    if (item->kind != NODE_MAPPING)
        return CM_OK;
    const node **items = arena_zeroed(reader->arena, 2 * item->count, sizeof(const node *));
    if (!items)
        return fail_memory(reader->error);
    rest->items = items;
    rest->count = 0;
    for (size_t i = 0; i < item->count; i++)
        if (thing_kind_named(node_key(item, i)->text)) {
            TRY(check_key_is_new(reader, item, i));
        } else {
            items[2 * rest->count] = node_key(item, i);
            items[2 * rest->count++ + 1] = node_value(item, i);
        }
    return CM_OK;
}

/* One mapping may hold a layer's keys, things, or both. */
static cm_status parse_meaning(template_parser *parser, const node *item)
{
    node *layer = arena_zeroed(parser->reader.arena, 1, sizeof *layer);
    if (!layer)
        return fail_memory(parser->reader.error);
    TRY(without_things(&parser->reader, item, layer));
    if (layer->kind != NODE_MAPPING || layer->count > 0)
        TRY(parse_layer(parser, layer, &legend_layer_form));
    for (size_t i = 0; item->kind == NODE_MAPPING && i < item->count; i++) {
        const thing_kind *kind = thing_kind_named(node_key(item, i)->text);
        if (kind)
            TRY(parse_glyph_thing(parser, kind, node_value(item, i)));
    }
    return CM_OK;
}

static cm_status parse_glyph(template_parser *parser, const node *key, const node *meanings)
{
    template_file *file = parser->file;
    uint32_t code;
    size_t length = utf8_next(key->text, &code);
    if (length == 0 || key->text[length] != '\0')
        return fail_at(&parser->reader, key, "a glyph is one character in quotes, not '%s'",
                       key->text);
    if (code == ' ' || is_control(code))
        return fail_at(&parser->reader, key, "a glyph must be visible; a space is always nothing");

    legend_entry added = {.first_layer = file->layers.count,
                          .first_thing = file->glyph_things.count};
    TRY(parse_each(parser, meanings, parse_meaning));
    added.layer_count = file->layers.count - added.first_layer;
    added.thing_count = file->glyph_things.count - added.first_thing;
    if (!keymap_put(&file->legend, code, file->glyphs.count) || !vec_push(&file->glyphs, added))
        return fail_memory(parser->reader.error);
    return CM_OK;
}

static cm_status parse_legend(template_parser *parser, const node *legend)
{
    if (!node_given(legend))
        return CM_OK;
    if (legend->kind != NODE_MAPPING)
        return fail_at(&parser->reader, legend, "a legend must be a mapping from glyphs to layers");
    for (size_t i = 0; i < legend->count; i++)
        TRY(parse_glyph(parser, node_key(legend, i), node_value(legend, i)));
    return CM_OK;
}

static const field storey_fields[] = {
    FIELD(storey_spec, y, FIELD_REAL, ANY_HEIGHT),
    FIELD(storey_spec, at, FIELD_STRUCT, .form = &offset_form),
    FIELD(storey_spec, plan, FIELD_NODE),
    FIELD(storey_spec, walls, FIELD_NODE),
    FIELD(storey_spec, ground, FIELD_BOOL),
};
static const form storey_form = {FORM("a storey", storey_spec, storey_fields)};

static cm_status parse_storey(template_parser *parser, const node *item)
{
    static const char *const keys[] = {"plan", "walls"};
    storey_spec parsed;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const node *plan = node_find(item, keys[i]);
        if (plan && !node_given(plan))
            return fail_at(&parser->reader, plan, HOW_TO_PLAN, keys[i]);
    }
    TRY(read_form(&parser->reader, item, &storey_form, &parsed));
    if (!parsed.plan && !parsed.walls)
        return fail_at(&parser->reader, item, "a storey needs 'plan' or 'walls'");
    TRY(note_heights(parser, item));
    uint64_t key = form_hash(&offset_form, &parsed.at, hash_text(0, REAL(parsed.y))) >> 1;
    parsed.repeats = keymap_get(&parser->storey_places, key) != KEYMAP_ABSENT;
    if (!keymap_put(&parser->storey_places, key, 0) || !vec_push(&parser->file->storeys, parsed))
        return fail_memory(parser->reader.error);
    return parse_plans(parser);
}

/* ---- The whole file ---- */

typedef struct template_keys {
    template_settings settings;
    const node *materials, *legend, *ground, *templates, *storeys, *boxes, *roof, *rules, *commits;
    const node *things[THING_KINDS];
} template_keys;

static cm_status read_snap(const reader *reader, const node *node, void *value)
{
    double *step = value;
    *step = 0;
    if (same_word(node->text, "none") || (cm_length_parse(node->text, 0, 0, step, NULL) == CM_OK &&
                                          *step > 0 && is_snap_step(*step)))
        return CM_OK;
    return fail_at(reader, node, BAD_SNAP);
}

#define SETTING(member, ...) FIELD_AS(#member, template_keys, settings.member, __VA_ARGS__)

static const custom_field snap_field = {read_snap, NULL};
static const char *const seat_names[] = {"level", "follow", "absolute", NULL};
static const field template_fields[] = {
    SETTING(name, FIELD_NAME),
    SETTING(seat, FIELD_ENUM, .names = seat_names),
    SETTING(apron, FIELD_INT, IN_COLUMNS, .max = MAX_APRON),
    SETTING(replace, FIELD_BOOL),
    SETTING(snap, FIELD_CUSTOM, .custom = &snap_field),
    SETTING(at, FIELD_STRUCT, .form = &offset_form),
    SETTING(origin, FIELD_STRUCT, .form = &offset_form),
    SETTING(y, FIELD_REAL, ANY_HEIGHT),
    SETTING(rot, FIELD_INT, ANY_TURNS),
    SETTING(mirror, FIELD_BOOL),
    FIELD(template_keys, materials, FIELD_NODE),
    FIELD(template_keys, legend, FIELD_NODE),
    FIELD(template_keys, ground, FIELD_NODE),
    FIELD(template_keys, templates, FIELD_NODE),
    FIELD(template_keys, storeys, FIELD_NODE),
    FIELD(template_keys, boxes, FIELD_NODE),
    FIELD(template_keys, roof, FIELD_NODE),
    FIELD(template_keys, rules, FIELD_NODE),
    FIELD(template_keys, commits, FIELD_NODE),
};
static const template_keys default_keys = {
    .settings = {.snap = 0.25, .y = NAN, .apron = DEFAULT_APRON}};

/* Reads the keys above, and a list for each kind of thing. */
static cm_status read_keys(const template_parser *parser, template_keys *keys)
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
    return read_form(&parser->reader, parser->file->root, &template_form, keys);
}

static cm_status parse_keys(template_parser *parser)
{
    const node *root = parser->file->root;
    template_keys keys;
    TRY(read_keys(parser, &keys));
    parser->file->settings = keys.settings;
    parser->file->rules = keys.rules;
    parser->file->commits = keys.commits;
    TRY(add_weight(parser, root, root->weight));
    TRY(note_heights(parser, root));
    TRY(parse_each(parser, keys.materials, parse_material));
    TRY(parse_legend(parser, keys.legend));
    TRY(parse_each(parser, keys.ground, parse_ground));
    TRY(parse_each(parser, keys.templates, parse_include));
    TRY(parse_each(parser, keys.storeys, parse_storey));
    TRY(parse_each(parser, keys.boxes, parse_box));
    TRY(parse_each(parser, keys.roof, parse_roof));
    for (size_t kind = 0; kind < THING_KINDS; kind++)
        for (size_t i = 0; i < item_count(keys.things[kind]); i++)
            TRY(parse_thing(parser, &thing_kinds[kind], item_at(keys.things[kind], i), false));
    return CM_OK;
}

cm_status parse_template_file(template_parser *parser)
{
    cm_status status = parse_keys(parser);
    keymap_free(&parser->storey_places);
    return status;
}
