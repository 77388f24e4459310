#include "commit/slips.h"

enum {
    SAMPLES = 4096 /* of tokens, and of spawns, so that a commit costs no more among many */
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

void remark_on_team(const edit *edit, const char *team)
{
    static const record_kind kinds[] = {RECORD_SPAWN, RECORD_TOKEN};
    const char *similar = NULL;
    if (!team || !edit->options.notice || edit->is_replayed)
        return;
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        size_t count = map_record_count(edit->map, kinds[k]);
        for (size_t i = 0; i < MIN(count, (size_t)SAMPLES); i++) {
            const void *record = map_record(edit->map, kinds[k], (size_t)(i * STRIDE % count));
            const cm_token *token = kinds[k] == RECORD_TOKEN ? record : NULL;
            const char *other = token ? token->team : ((const cm_spawn *)record)->team;
            if (same_text(other, team))
                return;
            if (other && same_word(other, team) && !(token && is_hidden_from(token, NO_TEAM)))
                similar = other;
        }
    }
    if (similar)
        notify(edit->options.notice, edit->options.notice_context,
               "the team '%s' is not the team '%s': letter case counts", team, similar);
}
