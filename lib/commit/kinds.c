/* Every kind of commit, and its help. */
#include "base/out.h"
#include "base/words.h"
#include "commit/clock_commits.h"
#include "commit/collapse_commit.h"
#include "commit/damage_commits.h"
#include "commit/fixtures.h"
#include "commit/improvements.h"
#include "commit/layers.h"
#include "commit/records.h"
#include "commit/restore_commits.h"
#include "commit/tokens.h"
#include "commit/zones.h"

static const commit_kind *const kinds[] = {
    &set_layer_kind,
    &remove_layer_kind,
    &resize_layer_kind,
    &retype_layer_kind,
    &split_layer_kind,
    &set_material_kind,
    &set_spawn_kind,
    &remove_spawn_kind,
    &set_rules_kind,
    &set_zone_kind,
    &remove_zone_kind,
    &set_aperture_kind,
    &remove_aperture_kind,
    &set_link_kind,
    &remove_link_kind,
    &place_unit_kind,
    &move_unit_kind,
    &use_action_kind,
    &drop_object_kind,
    &remove_token_kind,
    &apply_status_kind,
    &remove_status_kind,
    &set_detection_kind,
    &field_event_kind,
    &wait_kind,
    &end_match_kind,
    &collapse_kind,
    &apply_damage_kind,
    &crater_kind,
    &set_improvement_kind,
    &remove_improvement_kind,
    &pillage_improvement_kind,
    &batch_kind,
    &restore_kind,
    &undo_kind,
    &redo_kind,
};

const char *cm_commit_kind_name(size_t index)
{
    return index < COUNT_OF(kinds) ? kinds[index]->name : NULL;
}

cm_status commit_kind_named(const char *name, const commit_kind **kind, cm_error *error)
{
    guess guess = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        *kind = kinds[i];
        if (same_word(name, kinds[i]->name) ||
            (kinds[i]->alias && same_word(name, kinds[i]->alias)))
            return CM_OK;
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        guess_offer(&guess, kinds[i]->name);
    return fail(error, CM_INVALID, "unknown kind of commit '%s'%s", name,
                guess.best ? guess_hint(&guess) : " (cm-commit --help kinds lists them)");
}

static void list_fields(out *out, const form *form, int indent)
{
    enum {
        HELP_COLUMN = 20
    };
    for (const field *field = form->fields; field < form->fields + form->count; field++) {
        if (field->flags & INLINE) {
            list_fields(out, field->form, indent);
        } else if (field->help) {
            out_format(out, "%*s%c%-*s%s\n", indent, "", field->flags & REQUIRED ? '*' : ' ',
                       HELP_COLUMN - indent, field->key, field->help);
            if (field->type == FIELD_STRUCT)
                list_fields(out, field->form, indent + 2);
        }
    }
}

cm_status cm_commit_help(const char *kind, cm_sink sink, cm_error *error)
{
    const commit_kind *found;
    out out;
    TRY(commit_kind_named(kind, &found, error));
    out_start(&out, sink);
    out_format(&out, "%s: %s\n", found->name, found->summary);
    if (found->form->count)
        out_text(&out, "\nKeys (* required):\n");
    list_fields(&out, found->form, 1);
    out_format(&out, "\nExample:\n  %s\n", found->example);
    return out_finish(&out, error);
}
