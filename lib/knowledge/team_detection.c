#include "knowledge/team_detection.h"
#include "map/team.h"

cm_status set_entry(edit *edit, cm_token *token, cm_team_detection entry, cm_detection implied)
{
    const cm_team_detection *had = token->by.items;
    size_t total = token->by.count, next = 0, count = 0;
    cm_team_detection *list = arena_zeroed(&edit->scratch, total + 1, sizeof *list);
    if (!list)
        return fail_memory(edit->error);
    while (next < total && strcmp(had[next].team, entry.team) < 0)
        list[count++] = had[next++];
    next += next < total && same_text(had[next].team, entry.team);
    if (entry.hold || entry.heard || entry.detection != implied)
        list[count++] = entry;
    while (next < total)
        list[count++] = had[next++];
    token->by.items = count ? list : NULL;
    token->by.count = count;
    return CM_OK;
}

cm_effect detection_effect(const token *token, cm_effect_kind kind, const char *team,
                           cm_detection state)
{
    cm_effect effect = token_effect(token, kind, detection_names[state]);
    effect.team = team;
    return effect;
}

cm_status hear_unit(edit *edit, const char *label, const char *team)
{
    token unit = *(const token *)cm_map_find_token(edit->map, label);
    cm_detection state = detection_by(&unit.token, team);
    bool held = is_held_for(&unit.token, team);
    if (held && state == CM_DETECTION_HIDDEN)
        return CM_OK;
    if (detects_by_sight(edit->map)) {
        cm_team_detection entry = entry_or_hidden(&unit.token, team);
        entry.heard = true;
        state = MAX(state, CM_DETECTION_SOUND_DETECTED);
        TRY(set_entry(edit, &unit.token, entry, CM_DETECTION_HIDDEN));
        TRY(edit_put_record(edit, RECORD_TOKEN, &unit));
    }
    return edit_report(edit, detection_effect(&unit, CM_EFFECT_HEARD, team, state));
}
