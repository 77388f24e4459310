/* The table of the kinds of record, and the one kind that has no file of its own. */
#include "map/catalog.h"
#include "map/clock.h"
#include "map/fixtures.h"
#include "map/geography.h"
#include "map/invariants.h"
#include "map/light.h"
#include "map/memory_record.h"
#include "map/spawn.h"
#include "map/team.h"
#include "map/zone.h"

/* ---- A map's own materials ---- */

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
    FIELD(cm_material, porous, FIELD_BOOL, .help = "like railings: no cover, and clear by default"),
};
const form material_form = {
    FORM("a material", cm_material, material_fields),
    .defaults =
        &(const cm_material){
            .type = INT_UNSET, .cost = 1, .opacity = INFINITY, .colour = 0x999999, .glyph = "?"},
    .check = check_material,
};

static cm_status check_own_material(const cm_map *map, const void *value, cm_error *error)
{
    const cm_material *material = value, *other;
    if (material->type == INT_UNSET)
        return fail(error, CM_INVALID, "'number' is missing");
    if (material->porous && material->opacity == INFINITY)
        return fail(error, CM_INVALID, "a porous material needs an 'opacity'");
    /* Dumps name each layer's material, so a namesake in the catalog would be ambiguous. */
    if (cm_map_find_material(map, material->name) != material ||
        catalog_has_name(map->header.catalog_version, material->name) ||
        same_word(material->name, BURNS_AWAY))
        return fail(error, CM_INVALID, "the name '%s' is taken", material->name);
    if (material->burns_to && !same_word(material->burns_to, BURNS_AWAY))
        TRY(material_named(map, material->burns_to, &other, error));
    if (material->freezes_to)
        TRY(material_named(map, material->freezes_to, &other, error));
    return material->thaws_to ? material_named(map, material->thaws_to, &other, error) : CM_OK;
}

/* ---- The table ---- */

/* For any record that starts with a column's x and z. */
static cm_status check_in_column(const cm_map *map, const void *value, cm_error *error)
{
    const int32_t *at = value;
    return check_on_map(map, at[0], at[1], error);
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
    [RECORD_FLAME] = {"flame", "flames", "FLAM", &flame_form, flame_key, .check = check_in_column},
    [RECORD_OUTCOME] = {"outcome", "outcome", "OUTC", &outcome_form, .key = NULL},
    [RECORD_PIECES] = {"panels", "panels", "PANL", &column_pieces_form, place_key,
                       .check = check_column_pieces},
    [RECORD_LIGHT] = {"light", "lights", "LGHT", &light_form, name_key, light_extent,
                      .check = check_light},
    [RECORD_TEAM] = {"team", "teams", "TEAM", &team_form, number_key, .check = check_team},
    [RECORD_LAST_SEEN] = {"last_seen", "last_seen", "LAST", &last_seen_form, last_seen_key,
                          last_seen_extent, .check = check_last_seen},
    [RECORD_MEMORY] = {"memory", "memories", "MEMO", &memory_form, memory_key,
                       .check = check_memory},
    [RECORD_ORIGIN] = {"origin", "origin", "ORGN", &origin_form, .key = NULL},
    [RECORD_BIOME] = {"biome", "biomes", "BIOM", &biome_form, number_key, .check = check_biome},
    [RECORD_BIOME_ROW] = {"biome_row", "biome_rows", "BROW", &biome_row_form, number_key,
                          .check = check_biome_row},
    [RECORD_TOWN] = {"town", "towns", "TOWN", &town_form, name_key, .check = check_town},
    [RECORD_ROAD] = {"road", "roads", "ROAD", &road_form, number_key, .check = check_road},
};

cm_status check_record(const cm_map *map, const void *record, cm_error *error)
{
    const record_type *type = record_type_of(record);
    cm_status status = form_check(type->form, record, error);
    if (status == CM_OK && type->check)
        status = type->check(map, record, error);
    return error_within(error, status, "%s: ", record_title(record).text);
}

cm_status check_records(const cm_map *map, cm_error *error)
{
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++)
        for (size_t i = 0; i < map_record_count(map, kind); i++)
            TRY(check_record(map, map_record(map, kind, i), error));
    return check_road_lengths(map, error);
}
