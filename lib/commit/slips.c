#include "commit/slips.h"

enum {
    SAMPLES = 256 /* of tokens, and of spawns, so that a commit costs no more among many */
};

#define STRIDE UINT64_C(2147483647) /* a prime, so that all of a few are sampled */

void remark_on_place(const edit *edit, const place *place)
{
    if (!edit->is_replayed)
        place_remark(edit->map, place, edit->options.notice, edit->options.notice_context);
}

cm_status locate_place(edit *edit, const place *place, cm_surface *surface)
{
    remark_on_place(edit, place);
    return place_locate(edit->map, place, CM_REFUSED, surface, edit->error);
}

static const char *sampled_team(const cm_map *map, record_kind kind, size_t sample)
{
    size_t count = map_record_count(map, kind);
    if (sample >= count)
        return NULL;
    const void *record = map_record(map, kind, (size_t)(sample * STRIDE % count));
    return kind == RECORD_TOKEN ? ((const cm_token *)record)->team
                                : ((const cm_spawn *)record)->team;
}

void remark_on_team(const edit *edit, const char *team)
{
    const char *similar = NULL;
    if (!team || !edit->options.notice || edit->is_replayed)
        return;
    for (size_t i = 0; i < 2 * (size_t)SAMPLES; i++) {
        const char *other = sampled_team(edit->map, i % 2 ? RECORD_SPAWN : RECORD_TOKEN, i / 2);
        if (same_text(other, team))
            return;
        similar = other && same_word(other, team) ? other : similar;
    }
    if (similar)
        notify(edit->options.notice, edit->options.notice_context,
               "the team '%s' is not the team '%s': letter case counts", team, similar);
}
