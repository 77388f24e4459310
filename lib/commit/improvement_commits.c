#include "commit/improvement_commits.h"
#include "commit/lookup.h"
#include "map/fixtures.h"

/* ---- Sites ---- */

static const char *check_site(const void *value)
{
    const improvement_site *site = value;
    return (site->at.kind == PLACE_NONE) == region_is_empty(site->region)
               ? "an improvement needs either 'at' or 'region'"
               : NULL;
}

static const field site_fields[] = {
    FIELD(improvement_site, at, FIELD_CUSTOM, .custom = &place_field,
          .help = "a column, as a place"),
    FIELD(improvement_site, region, FIELD_STRUCT, .form = &region_form,
          .help = "or [x, z, width, height]"),
};
static const form site_form = {FORM("this commit", improvement_site, site_fields),
                               .check = check_site};

static cm_status locate_site(edit *edit, const improvement_site *site, cm_region *region)
{
    cm_surface surface = {site->at.x, site->at.z, -1};
    if (site->at.kind != PLACE_NONE && site->at.kind != PLACE_COLUMN) /* a column may be empty */
        TRY(locate_place(edit, &site->at, &surface));
    *region = site->at.kind == PLACE_NONE ? site->region : (cm_region){surface.x, surface.z, 1, 1};
    return map_check_region(edit->map, *region, CM_REFUSED, edit->error);
}

/* ---- set_improvement ---- */

static cm_status apply_set_improvement(edit *edit, const void *arguments)
{
    const set_improvement_arguments *set = arguments;
    cm_region region;
    cm_improvement made = {.id = set->id.text,
                           .hp = set->traits.hp,
                           .severable = set->traits.severable,
                           .pillaged = set->pillaged,
                           .flags = set->traits.flags};
    if (!(set->traits.given & TRAIT_HP))
        return fail_at(&edit->reader, &set->id, "there is no spec for '%s': load one, or give 'hp'",
                       made.id);
    TRY(as_refusal(edit, form_check(&improvement_form, &made, edit->error)));
    TRY(locate_site(edit, &set->site, &region));
    TRY(map_check_bytes(edit->map, region_area(region) * form_measure(&improvement_form, &made),
                        edit->error));
    for (made.z = region.z; made.z < region.z + region.height; made.z++)
        for (made.x = region.x; made.x < region.x + region.width; made.x++)
            TRY(edit_put_record(edit, RECORD_IMPROVEMENT, &made));
    return CM_OK;
}

static const field trait_fields[] = {
    FIELD(improvement_traits, hp, FIELD_INT, .max = INT32_MAX,
          .help = "in place of the spec's; with it, none is needed"),
    FIELD(improvement_traits, severable, FIELD_BOOL,
          .help = "pillaging marks it, and does not destroy it"),
    FIELD(improvement_traits, flags, FIELD_LIST, SORTED, .item = ITEM(char *, FIELD_NAME),
          .help = "a list of names"),
};
static const form traits_form = {FORM("an improvement", improvement_traits, trait_fields),
                                 .given = offsetof(improvement_traits, given)};
static const field set_improvement_fields[] = {
    FIELD(set_improvement_arguments, site, FIELD_STRUCT, INLINE, .form = &site_form),
    FIELD(set_improvement_arguments, id, FIELD_WORD, REQUIRED,
          .help = "names its spec: see colmap-spec(5)"),
    FIELD(set_improvement_arguments, traits, FIELD_STRUCT, INLINE, .form = &traits_form),
    FIELD(set_improvement_arguments, pillaged, FIELD_BOOL, .help = "it starts out severed"),
};
const commit_kind set_improvement_kind = {
    .name = "set_improvement",
    .form =
        &(const form){FORM("set_improvement", set_improvement_arguments, set_improvement_fields)},
    .apply = apply_set_improvement,
    .summary = "put an improvement on columns, in place of any there",
    .example = "{kind: set_improvement, region: [0,3,8,1], id: track, hp: 40, severable: true}",
};

/* ---- Removing and pillaging ---- */

static cm_status apply_remove_improvement(edit *edit, const void *site)
{
    cm_region region;
    TRY(locate_site(edit, site, &region));
    const cm_improvement *found = next_column_record(edit->map, RECORD_IMPROVEMENT, region, NULL);
    if (!found)
        return refuse(edit, "there is no improvement in the region %d,%d,%d,%d", region.x, region.z,
                      region.width, region.height);
    for (; found; found = next_column_record(edit->map, RECORD_IMPROVEMENT, region, found))
        TRY(edit_remove_record(edit, found));
    return CM_OK;
}

const commit_kind remove_improvement_kind = {
    .name = "remove_improvement",
    .form = &site_form,
    .apply = apply_remove_improvement,
    .summary = "take the improvements off columns",
    .example = "{kind: remove_improvement, at: \"2,3\"}",
};

static cm_status pillage(edit *edit, const cm_improvement *found)
{
    cm_improvement severed = *found;
    severed.pillaged = true;
    const char *result = !found->severable ? "destroyed" : found->pillaged ? "nothing" : "severed";
    TRY(edit_report(edit, (cm_effect){.kind = CM_EFFECT_PILLAGED,
                                      .what = "improvement",
                                      .name = found->id,
                                      .region = {found->x, found->z, 1, 1},
                                      .detail = result}));
    return found->severable ? edit_put_record(edit, RECORD_IMPROVEMENT, &severed)
                            : edit_remove_record(edit, found);
}

static cm_status apply_pillage_improvement(edit *edit, const void *site)
{
    cm_region region;
    TRY(locate_site(edit, site, &region));
    const cm_improvement *found = next_column_record(edit->map, RECORD_IMPROVEMENT, region, NULL);
    if (!found)
        return edit_report(
            edit, (cm_effect){.kind = CM_EFFECT_PILLAGED, .region = region, .detail = "nothing"});
    for (; found; found = next_column_record(edit->map, RECORD_IMPROVEMENT, region, found))
        TRY(pillage(edit, found));
    return CM_OK;
}

const commit_kind pillage_improvement_kind = {
    .name = "pillage_improvement",
    .form = &site_form,
    .apply = apply_pillage_improvement,
    .summary = "mark a severable improvement as pillaged, and destroy any other",
    .example = "{kind: pillage_improvement, at: \"2,3\"}",
};
