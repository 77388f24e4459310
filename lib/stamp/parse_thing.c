/* Reads a thing, with a form that is made from its commit's. */
#include "base/words.h"
#include "map/zone.h"
#include "stamp/template.h"

#include <math.h>

enum {
    MOST_KEYS = 32,
    ARGUMENTS_AT = 128, /* bytes: after the whereabouts, and aligned for anything */
    LISTED = 8          /* beside enum thing_shape: it is not in a legend */
};

_Static_assert(sizeof(thing_location) <= ARGUMENTS_AT, "the arguments follow the whereabouts");

/* A thing takes a key if it has all that the key needs. */
static const struct {
    unsigned needs;
    field field;
} where_keys[] = {
    {0, FIELD(thing_location, y, FIELD_REAL, ANY_HEIGHT)},
    {LISTED, FIELD(thing_location, at, FIELD_STRUCT, .form = &offset_form)},
    {LISTED | THING_HAS_REGION, FIELD(thing_location, region, FIELD_STRUCT, .form = &area_form)},
    {LISTED | THING_HAS_VOLUME, FIELD(thing_location, polygon, FIELD_LIST,
                                      .item = ITEM(cm_vertex, FIELD_STRUCT, .form = &vertex_form))},
    {THING_HAS_VOLUME, FIELD(thing_location, bottom, FIELD_REAL, ANY_HEIGHT)},
    {THING_HAS_VOLUME, FIELD(thing_location, top, FIELD_REAL, ANY_HEIGHT)},
    {THING_HAS_END, FIELD(thing_location, to, FIELD_STRUCT, .form = &offset_form)},
    {THING_HAS_END, FIELD(thing_location, to_y, FIELD_REAL, ANY_HEIGHT)},
};

static form where_form(unsigned shape, field fields[MOST_KEYS])
{
    static const thing_location defaults = {.to_y = NAN, .bottom = NAN, .top = NAN};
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

/* The commit's own check waits until it has been told where it goes. */
static form details_form(const thing_spec *thing, field fields[MOST_KEYS])
{
    const form *whole = thing->commit->form;
    form made = {thing->kind->title, whole->size, fields, .defaults = whole->defaults};
    for (const field *each = whole->fields; each < whole->fields + whole->count; each++) {
        field kept = *each;
        if (each == name_field(thing->commit)) {
            kept.flags &= ~(unsigned)REQUIRED;
            kept.key = thing->kind->names == RECORD_TOKEN ? "label" : kept.key;
        }
        if (!is_decided(kept.key))
            fields[made.count++] = kept;
    }
    return made;
}

static cm_status choose_commit(const reader *reader, thing_spec *thing)
{
    const node *sort = thing->kind->as_object ? node_find(thing->node, "kind") : NULL;
    thing->commit = thing->kind->commit;
    if (!node_given(sort) || same_word(sort->text, "unit"))
        return CM_OK;
    thing->commit = thing->kind->as_object;
    return same_word(sort->text, "object")
               ? CM_OK
               : fail_at(reader, sort, "a token's 'kind' is unit or object");
}

static cm_status read_thing(const reader *reader, unsigned shape, thing_spec *thing)
{
    field where_fields[MOST_KEYS], detail_fields[MOST_KEYS];
    form where = where_form(shape, where_fields), details = details_form(thing, detail_fields);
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
    cm_region bounds = {0};
    cm_vertex low = where->polygon.items[0], high = low;
    for (size_t i = 0; i < where->polygon.count; i++) {
        cm_vertex at = where->polygon.items[i];
        low = (cm_vertex){MIN(low.x, at.x), MIN(low.z, at.z)};
        high = (cm_vertex){MAX(high.x, at.x), MAX(high.z, at.z)};
    }
    bounds.x = (int32_t)floor(low.x);
    bounds.z = (int32_t)floor(low.z);
    bounds.width = MAX((int32_t)ceil(high.x) - bounds.x, 1);
    bounds.height = MAX((int32_t)ceil(high.z) - bounds.z, 1);
    return bounds;
}

static cm_status resolve_region(const reader *reader, unsigned shape, thing_spec *thing)
{
    thing_location *where = &thing->where;
    int ways = node_given(node_find(thing->node, "at")) + !region_is_empty(where->region) +
               (where->polygon.count > 0);
    if (shape & LISTED && ways != 1)
        return fail_at(reader, thing->node, "%s needs %s", thing->kind->title,
                       shape & THING_HAS_VOLUME   ? "one of 'at', 'region' and 'polygon'"
                       : shape & THING_HAS_REGION ? "either 'at' or 'region'"
                                                  : "'at'");
    if (where->polygon.count > 0)
        where->region = polygon_bounds(where);
    else if (region_is_empty(where->region))
        where->region = (cm_region){where->at.x, where->at.z, 1, 1};
    if (!node_given(node_find(thing->node, "to")))
        where->to = where->at;
    return CM_OK;
}

cm_status parse_thing(template_parser *parser, const thing_kind *kind, const node *item,
                      bool in_legend, thing_spec *parsed)
{
    static const char *const heights[] = {"y", "to_y", "bottom", "top"};
    unsigned shape = kind->shape | (in_legend ? 0 : LISTED);
    *parsed = (thing_spec){.kind = kind, .node = item};
    TRY(choose_commit(&parser->reader, parsed));
    TRY(read_thing(&parser->reader, shape, parsed));
    TRY(resolve_region(&parser->reader, shape, parsed));
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        TRY(parse_each(parser, node_find(item, heights[i]), note_height));
    return CM_OK;
}
