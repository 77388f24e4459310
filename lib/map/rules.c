#include "map/rules.h"
#include "map/map.h"

#define DEFAULT_RULES                                                                          \
    {                                                                                          \
        .cell = 1, .spans = true, .fall_damage = 1, .crush_damage = 1, .sight_clear = 0.9,     \
        .sight_partial = 0.4, .cover_light = 0.25, .cover_partial = 0.625, .units_block = true \
    }

static const char *const floor_names[] = {"solid", "void", NULL};
static const char *const detection_rule_names[] = {"manual", "sight", NULL};
static const char *const light_rule_names[] = {"day", "dark", NULL};

/* The walker is stored between these and the later ones. */
#define FIRST_RULES                                                                        \
    FIELD(cm_rules, cell, FIELD_REAL, IN_METRES, .min = 0.001, .max = 100000,              \
          .help = "the side of a column, in metres (1)"),                                  \
        FIELD(cm_rules, inch, FIELD_REAL, IN_METRES, .max = 100000,                        \
              .help = "metres to one tabletop inch"),                                      \
        FIELD(cm_rules, floor, FIELD_ENUM, .names = floor_names,                           \
              .help = "solid, or void to lose what falls to it"),                          \
        FIELD(cm_rules, spans, FIELD_BOOL, .help = "false makes every span 0"),            \
        FIELD(cm_rules, fall_damage, FIELD_INT, .max = 10000,                              \
              .help = "for each metre beyond max_drop (1)"),                               \
        FIELD(cm_rules, crush_damage, FIELD_INT, .max = 10000,                             \
              .help = "for each metre that something falls onto a unit (1)"),              \
        FIELD(cm_rules, sight_clear, FIELD_REAL, .max = 1,                                 \
              .help = "the least visibility that is CLEAR (0.9)"),                         \
        FIELD(cm_rules, sight_partial, FIELD_REAL, .max = 1, .help = "and PARTIAL (0.4)"), \
        FIELD(cm_rules, cover_light, FIELD_REAL, .max = 1,                                 \
              .help = "the most cover that is LIGHT (0.25)"),                              \
        FIELD(cm_rules, cover_partial, FIELD_REAL, .max = 1, .help = "and PARTIAL (0.625)")
#define LATER_RULES                                                                               \
    FIELD(cm_rules, units_cover, FIELD_BOOL, .help = "true lets any unit give cover"),            \
        FIELD(cm_rules, units_block, FIELD_BOOL, .help = "false lets sight through large units"), \
        FIELD(cm_rules, detection, FIELD_ENUM, .names = detection_rule_names,                     \
              .help = "manual, or sight for fog of war"),                                         \
        FIELD(cm_rules, light, FIELD_ENUM, .names = light_rule_names,                             \
              .help = "day, or dark: teams see only what is lit")

const rule_set default_rules = {DEFAULT_RULES, DEFAULT_WALKER};

static const field rule_set_fields[] = {
    FIRST_RULES, FIELD(rule_set, walker, FIELD_STRUCT, .form = &walker_form), LATER_RULES};
const form rule_set_form = {FORM("the rules", rule_set, rule_set_fields), .sets_scale = true,
                            .defaults = &default_rules};

static const field patch_fields[] = {FIRST_RULES, LATER_RULES};
const form rules_patch_form = {FORM("the rules", rules_patch, patch_fields), .sets_scale = true,
                               .defaults = &(const rules_patch){.rules = DEFAULT_RULES},
                               .given = offsetof(rules_patch, given)};

cm_status check_rules(const cm_map *map, const void *value, cm_error *error)
{
    const rule_set *set = value;
    cm_walker walker = set->walker;
    if (set->rules.sight_partial > set->rules.sight_clear ||
        set->rules.cover_light > set->rules.cover_partial)
        return fail(error, CM_INVALID,
                    "sight_partial must not pass sight_clear, nor cover_light cover_partial");
    /* The built-in walker does not stand in the way of a map with very fine columns. */
    return form_all_at_defaults(&walker_form, &walker) ? CM_OK : walker_fit(map, &walker, error);
}

const cm_walker *cm_map_walker(const cm_map *map)
{
    return &((const rule_set *)map->rules)->walker;
}
