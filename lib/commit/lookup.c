#include "commit/lookup.h"

enum {
    SAMPLES = 4096 /* of tokens, and of spawns, so that a commit costs no more among many */
};

#define STRIDE UINT64_C(2147483647) /* a prime, so that all of a few are sampled */

void warn_about_place(const edit *edit, const place *place)
{
    if (!edit->is_replayed)
        place_remark(edit->map, place, edit->options.notice, edit->options.notice_context);
}

cm_status locate_place(edit *edit, const place *place, cm_surface *surface)
{
    warn_about_place(edit, place);
    return place_locate(edit->map, place, CM_REFUSED, surface, edit->error);
}

/* Takes tokens and spawns in turn. NULL past the last of its kind. */
static const void *sample(const cm_map *map, size_t turn)
{
    record_kind kind = turn % 2 ? RECORD_SPAWN : RECORD_TOKEN;
    size_t count = map_record_count(map, kind), index = turn / 2;
    return index < count ? map_record(map, kind, (size_t)(index * STRIDE % count)) : NULL;
}

void warn_about_team(const edit *edit, const char *team)
{
    size_t most =
        MAX(map_record_count(edit->map, RECORD_TOKEN), map_record_count(edit->map, RECORD_SPAWN));
    const char *similar = NULL;
    if (!team || !edit->options.notice || edit->is_replayed)
        return;
    for (size_t turn = 0; turn < 2 * MIN(most, (size_t)SAMPLES); turn++) {
        const void *record = sample(edit->map, turn);
        if (!record)
            continue;
        const cm_token *token = record_kind_of(record) == RECORD_TOKEN ? record : NULL;
        const char *other = token ? token->team : ((const cm_spawn *)record)->team;
        if (same_text(other, team))
            return;
        if (other && same_word(other, team) && !(token && is_hidden_from(token, NO_TEAM)))
            similar = other;
    }
    if (similar)
        notify(edit->options.notice, edit->options.notice_context,
               "the team '%s' is not the team '%s': letter case counts", team, similar);
}
