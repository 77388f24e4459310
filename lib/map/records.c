#include "map/records.h"
#include "map/clock.h"
#include "map/fixtures.h"
#include "map/geography.h"
#include "map/invariants.h"
#include "map/token.h"
#include "map/zone.h"

#include <math.h>

#define ANY_INT .min = -INT32_MAX, .max = INT32_MAX

static const field region_fields[] = {
    FIELD(cm_region, x, FIELD_INT, REQUIRED, ANY_INT),
    FIELD(cm_region, z, FIELD_INT, REQUIRED, ANY_INT),
    FIELD(cm_region, width, FIELD_INT, REQUIRED, .min = 1, .max = INT32_MAX),
    FIELD(cm_region, height, FIELD_INT, REQUIRED, .min = 1, .max = INT32_MAX),
};
const form region_form = {FORM("a region", cm_region, region_fields), .tuple = true};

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
    FIELD(cm_position, y, FIELD_REAL, REQUIRED, .max = CM_MAX_VERTICAL_BOUNDS),
};
const form position_form = {FORM("a position", cm_position, position_fields)};

static const char *check_material(const void *value)
{
    const char *glyph = ((const cm_material *)value)->glyph;
    return glyph[1] || glyph[0] <= ' ' || glyph[0] > '~'
               ? "a glyph is one printable ASCII character"
               : NULL;
}

static const char *const state_names[] = {"solid", "fluid", NULL};
static const field material_fields[] = {
    FIELD_AS("number", cm_material, type, FIELD_INT, .min = CM_FIRST_OWN_MATERIAL, .max = UINT8_MAX,
             .help = "128 to 255; the first free one by default"),
    FIELD(cm_material, name, FIELD_LABEL, REQUIRED, .help = "what layers call it"),
    FIELD(cm_material, state, FIELD_ENUM, .names = state_names,
          .help = "solid (the default) or fluid"),
    FIELD(cm_material, hp, FIELD_INT, .max = UINT8_MAX,
          .help = "full integrity; 0 (the default) is indestructible"),
    FIELD(cm_material, span, FIELD_INT, .max = CM_MAX_SPAN,
          .help = "columns that it holds out sideways"),
    FIELD(cm_material, cost, FIELD_REAL, .max = 1000,
          .help = "multiplies distance (1); 0 cannot be stood on"),
    FIELD(cm_material, opacity, FIELD_REAL, .max = 1000,
          .help = "sight lost in a metre; opaque if left out"),
    FIELD(cm_material, weak_to, FIELD_LIST, SORTED, .item = ITEM(char *, FIELD_NAME),
          .help = "elements that do double damage"),
    FIELD(cm_material, burns_to, FIELD_LABEL, .help = "a material, or nothing"),
    FIELD(cm_material, freezes_to, FIELD_LABEL, .help = "a material"),
    FIELD(cm_material, thaws_to, FIELD_LABEL, .help = "a material"),
    FIELD(cm_material, anchored, FIELD_BOOL, .help = "held wherever it is"),
    FIELD(cm_material, hazard, FIELD_BOOL, .help = "dangerous to cross"),
    FIELD(cm_material, natural, FIELD_BOOL, .help = "ground that templates may level"),
    FIELD(cm_material, colour, FIELD_COLOUR, .help = "\"#RRGGBB\""),
    FIELD(cm_material, glyph, FIELD_NAME, .help = "one character for plans"),
};
const form material_form = {
    FORM("a material", cm_material, material_fields),
    .defaults =
        &(const cm_material){
            .type = INT_UNSET, .cost = 1, .opacity = INFINITY, .colour = 0x999999, .glyph = "?"},
    .check = check_material,
};

static const field spawn_fields[] = {
    FIELD(cm_spawn, number, FIELD_INT, REQUIRED, .max = MAX_SPAWNS - 1),
    FIELD(cm_spawn, at, FIELD_STRUCT, INLINE, .form = &surface_form),
    FIELD(cm_spawn, label, FIELD_LABEL),
    FIELD(cm_spawn, team, FIELD_NAME),
};
const form spawn_form = {FORM("a spawn", cm_spawn, spawn_fields)};

static cm_region spawn_extent(const void *value)
{
    const cm_spawn *spawn = value;
    return (cm_region){spawn->at.x, spawn->at.z, 1, 1};
}

/* The key of a record that starts with its number. */
static record_key number_key(const void *value)
{
    return numbered(*(const int32_t *)value);
}

/* The key of a record that starts with its name. */
static record_key name_key(const void *value)
{
    return named(text_of(value));
}

/* The key of a record that starts with its column's x and z. */
static record_key place_key(const void *value)
{
    const int32_t *at = value;
    return numbered(column_key(at[0], at[1]));
}

const record_type record_types[RECORD_KINDS] = {
    [RECORD_RULES] = {"rules", "rules", "RULE", &rule_set_form, .check = check_rules},
    [RECORD_MATERIAL] = {"material", "materials", "MATL", &material_form, number_key,
                         .check = check_own_material},
    [RECORD_SPAWN] = {"spawn", "spawns", "SPWN", &spawn_form, number_key, spawn_extent,
                      .check = check_spawn},
    [RECORD_TOKEN] = {"token", "tokens", "TOKN", &token_form, name_key, token_extent, token_due,
                      check_token},
    [RECORD_ZONE] = {"zone", "zones", "ZONE", &zone_form, name_key, zone_extent, zone_due,
                     check_zone},
    [RECORD_APERTURE] = {"aperture", "apertures", "APRT", &aperture_form, name_key, aperture_extent,
                         .check = check_aperture},
    [RECORD_LINK] = {"link", "links", "LINK", &link_form, name_key, link_extent,
                     .check = check_link},
    [RECORD_IMPROVEMENT] = {"improvement", "improvements", "IMPR", &improvement_form, place_key,
                            .check = check_in_column},
    [RECORD_CLOCK] = {"clock", "clock", "CLCK", &clock_form, .key = NULL},
    [RECORD_EVENT] = {"event", "events", "EVNT", &event_form, name_key, .due = event_due},
    [RECORD_FLAME] = {"flame", "flames", "FLAM", &flame_form, place_key, .check = check_in_column},
    [RECORD_OUTCOME] = {"outcome", "outcome", "OUTC", &outcome_form, .key = NULL},
    [RECORD_ORIGIN] = {"origin", "origin", "ORGN", &origin_form, .key = NULL},
    [RECORD_BIOME] = {"biome", "biomes", "BIOM", &biome_form, number_key, .check = check_biome},
    [RECORD_BIOME_ROW] = {"biome_row", "biome_rows", "BROW", &biome_row_form, number_key,
                          .check = check_biome_row},
    [RECORD_TOWN] = {"town", "towns", "TOWN", &town_form, name_key, .check = check_town},
    [RECORD_ROAD] = {"road", "roads", "ROAD", &road_form, number_key, .check = check_road},
};

title record_title(const void *record)
{
    const record_type *type = record_type_of(record);
    record_key key = record_key_of(record);
    const char *name =
        type->form == &material_form ? ((const cm_material *)record)->name : key.name;
    title title;
    if (!type->key)
        (void)snprintf(title.text, sizeof title.text, "%s", type->singular);
    else if (type->key == place_key)
        (void)snprintf(title.text, sizeof title.text, "%s at %d,%d", type->singular,
                       key_x((uint32_t)key.number), key_z((uint32_t)key.number));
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
    if (!record)
        return (cm_region){0};
    const record_type *type = record_type_of(record);
    const int32_t *at = record;
    if (type->extent)
        return region_overlap(type->extent(record), everywhere);
    if (type->key == place_key)
        return (cm_region){at[0], at[1], 1, 1};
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
