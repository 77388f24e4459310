#include "world/units.h"

cm_effect token_effect(const token *token, cm_effect_kind kind)
{
    return (cm_effect){.kind = kind,
                       .what = token_kind_names[token->token.kind],
                       .name = token->token.label,
                       .region = token_extent(token),
                       .y = token->token.at.y};
}

cm_status kill_unit_copy(edit *edit, token *unit, const char *cause)
{
    cm_effect killed = token_effect(unit, CM_EFFECT_KILLED);
    killed.detail = cause;
    unit->token.kind = CM_TOKEN_CORPSE;
    unit->token.hp = 0;
    return edit_report(edit, killed);
}

cm_status damage_unit_copy(edit *edit, token *unit, int64_t amount, const char *cause)
{
    if (unit->token.kind != CM_TOKEN_UNIT || amount <= 0)
        return CM_OK;
    int32_t lost = (int32_t)MIN(amount, unit->token.hp);
    cm_effect hurt = token_effect(unit, CM_EFFECT_HURT);
    hurt.amount = lost;
    hurt.detail = cause;
    TRY(edit_report(edit, hurt));
    unit->token.hp -= lost;
    return unit->token.hp ? CM_OK : kill_unit_copy(edit, unit, cause);
}

cm_status damage_unit(edit *edit, const token *unit, int64_t amount, const char *cause)
{
    token copy = *unit;
    TRY(damage_unit_copy(edit, &copy, amount, cause));
    return copy.token.hp == unit->token.hp ? CM_OK : edit_put_record(edit, RECORD_TOKEN, &copy);
}

static cm_status expire_on(edit *edit, token token, int64_t tick)
{
    size_t count = 0;
    cm_token_status *kept = arena_zeroed(&edit->scratch, token.token.statuses.count, sizeof *kept);
    if (!kept)
        return fail_memory(edit->error);
    for (size_t i = 0; i < token.token.statuses.count; i++) {
        cm_token_status status = token.token.statuses.items[i];
        cm_effect expired = token_effect(&token, CM_EFFECT_EXPIRED);
        expired.detail = status.name;
        if (status.until && status.until <= tick)
            TRY(edit_report(edit, expired));
        else
            kept[count++] = status;
    }
    token.token.statuses.items = count ? kept : NULL;
    token.token.statuses.count = count;
    return edit_put_record(edit, RECORD_TOKEN, &token);
}

cm_status expire_statuses(edit *edit, int64_t tick)
{
    for (const token *due;
         (due = map_first_due(edit->map, RECORD_TOKEN)) && token_due(due) <= tick;)
        TRY(expire_on(edit, *due, token_due(due)));
    return CM_OK;
}
