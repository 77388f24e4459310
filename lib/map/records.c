#include "map/records.h"
#include "map/layer.h"
#include "map/region.h"

#define ANY_INT .min = -INT32_MAX, .max = INT32_MAX

static const field region_fields[] = {
    FIELD(cm_region, x, FIELD_INT, REQUIRED, ANY_INT),
    FIELD(cm_region, z, FIELD_INT, REQUIRED, ANY_INT),
    FIELD(cm_region, width, FIELD_INT, REQUIRED, .min = 1, .max = INT32_MAX),
    FIELD(cm_region, height, FIELD_INT, REQUIRED, .min = 1, .max = INT32_MAX),
};
const form region_form = {FORM("a region", cm_region, region_fields), .tuple = true};

static const field column_fields[] = {
    FIELD(cm_column, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(cm_column, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
};
const form column_form = {FORM("a column", cm_column, column_fields), .tuple = true};

static const field surface_fields[] = {
    FIELD(cm_surface, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(cm_surface, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(cm_surface, layer, FIELD_INT, .min = INT16_MIN, .max = INT16_MAX),
};
const form surface_form = {FORM("a surface", cm_surface, surface_fields),
                           .defaults = &(const cm_surface){.layer = -1}};

static const field position_fields[] = {
    FIELD(cm_position, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(cm_position, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(cm_position, y, FIELD_REAL, REQUIRED | IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS),
};
const form position_form = {FORM("a position", cm_position, position_fields)};

static const field vertex_fields[] = {
    FIELD(cm_vertex, x, FIELD_REAL, REQUIRED, .min = -CM_MAX_SIDE, .max = CM_MAX_SIDE),
    FIELD(cm_vertex, z, FIELD_REAL, REQUIRED, .min = -CM_MAX_SIDE, .max = CM_MAX_SIDE),
};
const form vertex_form = {FORM("a vertex", cm_vertex, vertex_fields), .tuple = true};

static const field line_fields[] = {
    FIELD(cm_line, from, FIELD_STRUCT, REQUIRED, .form = &vertex_form),
    FIELD(cm_line, to, FIELD_STRUCT, REQUIRED, .form = &vertex_form),
};
const form line_form = {FORM("a line", cm_line, line_fields), .tuple = true};

record_key number_key(const void *value)
{
    return numbered(*(const int32_t *)value);
}

record_key name_key(const void *value)
{
    return named(text_of(value));
}

record_key place_key(const void *value)
{
    const int32_t *at = value;
    return numbered(column_key(at[0], at[1]));
}

static bool record_is_in_column(record_kind kind)
{
    return record_types[kind].key == place_key || kind == RECORD_FLAME;
}

title record_title(const void *record)
{
    const record_type *type = record_type_of(record);
    record_key key = record_key_of(record);
    const char *name =
        record_kind_of(record) == RECORD_MATERIAL ? ((const cm_material *)record)->name : key.name;
    const int32_t *at = record;
    title title;
    if (!type->key)
        (void)snprintf(title.text, sizeof title.text, "%s", type->singular);
    else if (record_is_in_column(record_kind_of(record)) || record_kind_of(record) == RECORD_MEMORY)
        (void)snprintf(title.text, sizeof title.text, "%s at %d,%d", type->singular, at[0], at[1]);
    else if (name)
        (void)snprintf(title.text, sizeof title.text, "%s '%s'", type->singular, name);
    else
        (void)snprintf(title.text, sizeof title.text, "%s %lld", type->singular,
                       (long long)key.number);
    return title;
}

cm_region record_reach(const void *record)
{
    const cm_region everywhere = {0, 0, CM_MAX_SIDE, CM_MAX_SIDE};
    if (!record || record_is_knowledge(record_kind_of(record)))
        return (cm_region){0};
    const record_type *type = record_type_of(record);
    const int32_t *at = record;
    if (type->extent)
        return region_overlap(type->extent(record), everywhere);
    if (record_is_in_column(record_kind_of(record))) /* a piece may touch the next columns */
        return region_overlap(
            region_grown((cm_region){at[0], at[1], 1, 1}, record_kind_of(record) == RECORD_PIECES),
            everywhere);
    return record_kind_of(record) <= RECORD_MATERIAL ? everywhere : (cm_region){0};
}

bool record_is_numbered(record_kind kind)
{
    return record_types[kind].key == number_key;
}

bool record_is_implied(record_kind kind, const void *value)
{
    return !record_types[kind].key && form_all_at_defaults(record_types[kind].form, value);
}

bool section_is_known(uint32_t tag)
{
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++)
        if (tag == section_tag(record_types[kind].tag))
            return true;
    return tag == section_tag(HEAD_TAG) || tag == section_tag(CHUNK_TAG) ||
           tag == section_tag(END_TAG);
}

int compare_records(const void *first, const void *second)
{
    const void *a = *(const void *const *)first, *b = *(const void *const *)second;
    int order = ORDER(record_kind_of(a), record_kind_of(b));
    return order ? order : record_key_compare(record_key_of(a), record_key_of(b));
}
