#include "commit/detection_commit.h"
#include "commit/lookup.h"
#include "knowledge/team_detection.h"
#include "map/team.h"
#include "world/settle.h"

static cm_status set_for_team(edit *edit, const set_detection_arguments *set, cm_token *token,
                              const char *team)
{
    cm_team_detection entry = entry_or_hidden(token, team);
    entry.detection = set->detection == DETECTION_UNSET ? detection_by(token, team)
                                                        : (cm_detection)set->detection;
    entry.hold = set->hold && set->by;
    return set_entry(edit, token, entry, token->detection);
}

static cm_status set_for_all(edit *edit, const set_detection_arguments *set, cm_token *token)
{
    const cm_token old = *token;
    token->hold = set->hold;
    if (set->detection != DETECTION_UNSET)
        token->detection = (cm_detection)set->detection;
    for (size_t i = 0; i < old.by.count; i++)
        TRY(set_for_team(edit, set, token, old.by.items[i].team));
    return CM_OK;
}

static cm_status apply_set_detection(edit *edit, const void *arguments)
{
    const set_detection_arguments *set = arguments;
    const token *old;
    if (detects_by_sight(edit->map))
        TRY(edit_settle(edit)); /* what came before it in a batch, which may bring the team */
    TRY(find_token(edit, set->unit, &old));
    if (set->by && same_text(set->by, old->token.team))
        return refuse(edit, "'%s' is of the team '%s', which always sees it", set->unit, set->by);
    TRY(as_refusal(edit, check_team_exists(edit->map, set->by, edit->error)));
    warn_about_team(edit, set->by);
    if (detects_by_sight(edit->map) && !set->hold && set->detection != DETECTION_UNSET &&
        !edit->is_replayed)
        notify(edit->options.notice, edit->options.notice_context,
               "sight decides the detection of '%s'; 'hold: true' overrules it", set->unit);
    token token = *old;
    TRY(set->by ? set_for_team(edit, set, &token.token, set->by)
                : set_for_all(edit, set, &token.token));
    return edit_put_record(edit, RECORD_TOKEN, &token);
}

enum {
    HOLD_FIELD = 3
};

static const field set_detection_fields[] = {
    FIELD(set_detection_arguments, unit, FIELD_LABEL, REQUIRED, .help = "its label"),
    FIELD(set_detection_arguments, detection, FIELD_ENUM, .names = detection_names,
          .help = "HIDDEN, SOUND_DETECTED, PARTIALLY_DETECTED, VISUAL_CONTACT"),
    FIELD(set_detection_arguments, by, FIELD_NAME, .help = "a team; all others, if left out"),
    [HOLD_FIELD] = FIELD(set_detection_arguments, hold, FIELD_BOOL,
                         .help = "true overrules sight and sound; false alone ends that"),
};

static const char *check_set_detection(const void *arguments)
{
    const set_detection_arguments *set = arguments;
    bool releases = set->given >> HOLD_FIELD & 1 && !set->hold;
    return set->detection == DETECTION_UNSET && !releases
               ? "set_detection needs 'detection', or else 'hold: false'"
               : NULL;
}

const commit_kind set_detection_kind = {
    .name = "set_detection",
    .form =
        &(const form){FORM("set_detection", set_detection_arguments, set_detection_fields),
                      .defaults = &(const set_detection_arguments){.detection = DETECTION_UNSET},
                      .given = offsetof(set_detection_arguments, given),
                      .check = check_set_detection},
    .apply = apply_set_detection,
    .summary = "say how well other teams know of a token",
    .example = "{kind: set_detection, unit: scout, detection: HIDDEN}",
};
