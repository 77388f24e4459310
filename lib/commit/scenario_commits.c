#include "commit/scenario_commits.h"
#include "commit/lookup.h"
#include "map/catalog.h"
#include "map/index.h"

/* ---- set_material ---- */

static cm_status apply_set_material(edit *edit, const void *arguments)
{
    cm_material material = *(const cm_material *)arguments;
    const cm_material *namesake = cm_map_find_material(edit->map, material.name);
    TRY(material_fill_in(edit->map, &material, edit->error));
    const cm_material *old = edit->map->materials[material.type];
    if (namesake && namesake != old)
        return refuse(edit, "the name '%s' belongs to material %d", material.name, namesake->type);
    /* Layers may be made of it already, and were checked against what it is now. */
    if (old && form_hash(&material_form, old, 0) != form_hash(&material_form, &material, 0))
        return refuse(edit, "material %d, '%s', is defined differently already", old->type,
                      old->name);
    return edit_put_record(edit, RECORD_MATERIAL, &material);
}

const commit_kind set_material_kind = {
    .name = "set_material",
    .form = &material_form,
    .apply = apply_set_material,
    .summary = "add a material of the map's own",
    .example = "{kind: set_material, name: marble, hp: 180, span: 3, colour: \"#eeeae0\"}",
};

/* ---- Spawns ---- */

static cm_status apply_set_spawn(edit *edit, const void *arguments)
{
    const set_spawn_arguments *set = arguments;
    const cm_spawn *namesake = set->label ? spawn_labelled(edit->map, set->label) : NULL;
    int32_t count = (int32_t)map_record_count(edit->map, RECORD_SPAWN);
    cm_spawn spawn = {.number = set->number, .label = set->label, .team = set->team};
    if (spawn.number == INT_UNSET)
        spawn.number = namesake ? namesake->number : count;
    if (namesake && namesake->number != spawn.number)
        return refuse(edit, "the label '%s' belongs to spawn %d", set->label, namesake->number);
    TRY(locate_place(edit, &set->at, &spawn.at));
    warn_about_team(edit, set->team);
    if (set->at.kind == PLACE_COLUMN || set->at.kind == PLACE_LAYER)
        spawn.at.layer = set->at.kind == PLACE_LAYER ? set->at.index : -1;
    return edit_put_record(edit, RECORD_SPAWN, &spawn);
}

static const field set_spawn_fields[] = {
    FIELD(set_spawn_arguments, at, FIELD_CUSTOM, REQUIRED, .custom = &place_field,
          .help = "a place"),
    FIELD(set_spawn_arguments, number, FIELD_INT, .max = MAX_SPAWNS - 1,
          .help = "the spawn to replace; by default its namesake, or none"),
    FIELD(set_spawn_arguments, label, FIELD_LABEL, .help = "a name for the place"),
    FIELD(set_spawn_arguments, team, FIELD_NAME, .help = "who starts here"),
};
const commit_kind set_spawn_kind = {
    .name = "set_spawn",
    .form = &(const form){FORM("set_spawn", set_spawn_arguments, set_spawn_fields),
                          .defaults = &(const set_spawn_arguments){.number = INT_UNSET}},
    .apply = apply_set_spawn,
    .summary = "add or move a spawn point",
    .example = "{kind: set_spawn, at: \"3,4\", label: gate, team: red}",
};

typedef struct remove_spawn_arguments {
    int32_t number;
    const char *label;
} remove_spawn_arguments;

static cm_status apply_remove_spawn(edit *edit, const void *arguments)
{
    const remove_spawn_arguments *which = arguments;
    const cm_spawn *spawn = which->label ? spawn_labelled(edit->map, which->label)
                                         : cm_map_spawn(edit->map, (size_t)which->number),
                   *next;
    if (!spawn)
        return which->label ? refuse(edit, "no spawn is labelled '%s'", which->label)
                            : refuse(edit, "there is no spawn %d", which->number);
    for (; (next = cm_map_spawn(edit->map, (size_t)spawn->number + 1)); spawn = next) {
        cm_spawn moved = *next;
        moved.number--;
        TRY(edit_put_record(edit, RECORD_SPAWN, &moved));
    }
    return edit_remove_record(edit, spawn);
}

static const char *check_remove_spawn(const void *arguments)
{
    const remove_spawn_arguments *which = arguments;
    return !which->label == (which->number == INT_UNSET)
               ? "remove_spawn needs either 'number' or 'label'"
               : NULL;
}

static const field remove_spawn_fields[] = {
    FIELD(remove_spawn_arguments, number, FIELD_INT, .max = MAX_SPAWNS - 1,
          .help = "the spawn's number"),
    FIELD(remove_spawn_arguments, label, FIELD_LABEL, .help = "or its label"),
};
const commit_kind remove_spawn_kind = {
    .name = "remove_spawn",
    .form = &(const form){FORM("remove_spawn", remove_spawn_arguments, remove_spawn_fields),
                          .check = check_remove_spawn,
                          .defaults = &(const remove_spawn_arguments){.number = INT_UNSET}},
    .apply = apply_remove_spawn,
    .summary = "remove a spawn point; those after it move down by one",
    .example = "{kind: remove_spawn, label: gate}",
};

/* ---- set_rules ---- */

typedef struct set_rules_arguments {
    rules_patch rules;
    walker_patch walker;
} set_rules_arguments;

static cm_status apply_set_rules(edit *edit, const void *arguments)
{
    const set_rules_arguments *patch = arguments;
    const cm_rules *old = edit->map->rules;
    rule_set set = *(const rule_set *)old;
    form_overlay(&rules_patch_form, &patch->rules, &set.rules);
    form_overlay(&walker_patch_form, &patch->walker, &set.walker);
    if (map_record_count(edit->map, RECORD_TOKEN) &&
        (set.rules.cell != old->cell || (old->inch != 0 && set.rules.inch != old->inch)))
        return refuse(
            edit,
            "the scale ('cell', and 'inch' once it is set) cannot change while there are tokens");
    return edit_put_record(edit, RECORD_RULES, &set);
}

static const char *check_set_rules(const void *arguments)
{
    const set_rules_arguments *patch = arguments;
    return patch->rules.given || patch->walker.given ? NULL
                                                     : "set_rules needs a rule, such as 'cell'";
}

static const field set_rules_fields[] = {
    FIELD(set_rules_arguments, rules, FIELD_STRUCT, INLINE, .form = &rules_patch_form),
    FIELD(set_rules_arguments, walker, FIELD_STRUCT, .form = &walker_patch_form,
          .help = "the default walker:"),
};
const commit_kind set_rules_kind = {
    .name = "set_rules",
    .form = &(const form){FORM("set_rules", set_rules_arguments, set_rules_fields),
                          .check = check_set_rules},
    .apply = apply_set_rules,
    .summary = "change the rules that it names, and keep the rest",
    .example = "{kind: set_rules, cell: 0.5}",
};

/* ---- end_match ---- */

static cm_status apply_end_match(edit *edit, const void *arguments)
{
    const cm_outcome *given = arguments, *earlier = cm_map_outcome(edit->map);
    if (earlier)
        return refuse(edit, "the match ended at tick %lld", (long long)earlier->tick);
    warn_about_team(edit, given->winner);
    return edit_put_record(
        edit, RECORD_OUTCOME,
        &(cm_outcome){true, cm_map_tick(edit->map), given->winner, given->reason});
}

static const field end_match_fields[] = {
    FIELD(cm_outcome, winner, FIELD_NAME, .help = "a team; none for a draw"),
    FIELD(cm_outcome, reason, FIELD_TEXT, .help = "any text"),
};
const commit_kind end_match_kind = {
    .name = "end_match",
    .form = &(const form){FORM("end_match", cm_outcome, end_match_fields)},
    .apply = apply_end_match,
    .summary = "record the outcome; the map goes on taking commits",
    .example = "{kind: end_match, winner: red, reason: the keep has fallen}",
};
