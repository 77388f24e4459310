/* The commit by which a unit is heard: make_noise. */
#include "commit/lookup.h"
#include "knowledge/sound.h"
#include "knowledge/team_detection.h"
#include "world/settle.h"

#include <stdlib.h>

typedef struct noise_arguments {
    const char *unit;
    double carries;
} noise_arguments;

typedef VEC(const token *) listener_list;

static int by_team(const void *first, const void *second)
{
    const cm_token *a = &(*(const token *const *)first)->token,
                   *b = &(*(const token *const *)second)->token;
    int order = strcmp(a->team, b->team);
    return order ? order : strcmp(a->label, b->label);
}

static cm_status list_listeners(edit *edit, const token *maker, double carries,
                                listener_list *listeners)
{
    const cm_map *map = edit->map;
    int32_t reach = (int32_t)MIN((carries + SLACK) / map->rules->cell + 1, CM_MAX_SIDE);
    nearby near =
        nearby_start(map, RECORD_TOKEN,
                     region_overlap(region_grown(token_extent(maker), reach), map_region(map)));
    for (const token *other; (other = nearby_next(&near));)
        if (is_enemy(&other->token, maker->token.team) &&
            is_in_earshot(map, maker, other, carries) && !vec_push(listeners, other))
            return fail_memory(edit->error);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    vec_sort(listeners, by_team);
    return CM_OK;
}

/* Each team has a search of its own, so that what it hears tells it nothing of the others. */
static cm_status tell_teams(edit *edit, const token *maker, double carries,
                            const listener_list *listeners)
{
    for (size_t first = 0, end = 0; first < listeners->count; first = end) {
        const char *team = listeners->items[first]->token.team;
        bool heard;
        while (end < listeners->count && same_text(listeners->items[end]->token.team, team))
            end++;
        TRY(sound_reaches(edit, maker, listeners->items + first, end - first, carries, &heard));
        if (heard)
            TRY(hear_unit(edit, maker->token.label, team));
    }
    return CM_OK;
}

static cm_status apply_make_noise(edit *edit, const void *arguments)
{
    const noise_arguments *noise = arguments;
    const token *maker;
    listener_list listeners = {0};
    TRY(edit_settle(edit)); /* what came before it in a batch */
    TRY(find_unit(edit, noise->unit, "and makes no noise", &maker));
    cm_status status = list_listeners(edit, maker, noise->carries, &listeners);
    if (status == CM_OK)
        status = tell_teams(edit, maker, noise->carries, &listeners);
    cm_free((void *)listeners.items);
    return status;
}

static const field noise_fields[] = {
    FIELD(noise_arguments, unit, FIELD_LABEL, REQUIRED, .help = "its label"),
    FIELD(noise_arguments, carries, FIELD_REAL, REQUIRED | IN_METRES, .max = MAX_CARRY,
          .help = "how far, through open space; a closed door counts as 5 m"),
};
const commit_kind make_noise_kind = {
    .name = "make_noise",
    .form = &(const form){FORM("make_noise", noise_arguments, noise_fields)},
    .apply = apply_make_noise,
    .summary = "let other teams hear a unit, if they are near enough",
    .example = "{kind: make_noise, unit: scout, carries: 10m}",
};
