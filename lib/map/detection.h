/* Who is hidden from whom. A NULL team is the game's master, who knows everything. */
#ifndef MAP_DETECTION_H
#define MAP_DETECTION_H

#include "base/base.h"
#include "base/words.h"

/* The team of one who has none, and so knows a token no better than any team does. */
#define NO_TEAM ""
/* All that a refusal says of a hidden token that the commit did not name. */
#define UNSEEN_OBSTACLE "something unseen is in the way"

/* NULL if the token has none for that team. */
static inline const cm_team_detection *entry_for(const cm_token *token, const char *team)
{
    for (size_t i = 0; i < token->by.count; i++)
        if (same_text(token->by.items[i].team, team))
            return &token->by.items[i];
    return NULL;
}

/* A team sees its own tokens whatever their state, but for an object or a corpse that fog of war
 * has given an entry. */
static inline cm_detection detection_by(const cm_token *token, const char *team)
{
    cm_detection state = token->detection;
    if ((state == CM_DETECTION_VISUAL_CONTACT && !token->by.count) || !team)
        return CM_DETECTION_VISUAL_CONTACT;
    bool is_own = same_text(token->team, team);
    if (is_own)
        state = CM_DETECTION_VISUAL_CONTACT;
    for (size_t i = 0; !*team && i < token->by.count; i++)
        state = MIN(state, token->by.items[i].detection);
    const cm_team_detection *entry = entry_for(token, team);
    return entry && !(is_own && token->kind == CM_TOKEN_UNIT) ? entry->detection : state;
}

static inline bool is_seen(cm_detection state)
{
    return state >= CM_DETECTION_PARTIALLY_DETECTED;
}

/* Whether the game overrules sight and sound for a team. It never does for the token's own. */
static inline bool is_held_for(const cm_token *token, const char *team)
{
    const cm_team_detection *entry = entry_for(token, team);
    return (token->hold || (entry && entry->hold)) && !same_text(token->team, team);
}

/* The game holds it unseen, so it hides nothing from the team either. */
static inline bool is_invisible_to(const cm_token *token, const char *team)
{
    return is_held_for(token, team) && !is_seen(detection_by(token, team));
}

static inline bool is_hidden_from(const cm_token *token, const char *team)
{
    return detection_by(token, team) == CM_DETECTION_HIDDEN;
}

static inline bool is_only_heard_by(const cm_token *token, const char *team)
{
    return detection_by(token, team) == CM_DETECTION_SOUND_DETECTED;
}

/* Whether a token is a unit, and one that the team knows to be there. */
static inline bool is_unit_known_to(const cm_token *token, const char *team)
{
    return token->kind == CM_TOKEN_UNIT && !is_hidden_from(token, team);
}

/* Whether a token is a unit that is of a team, but not of this one, which may be NULL. */
static inline bool is_enemy(const cm_token *token, const char *team)
{
    return token->kind == CM_TOKEN_UNIT && token->team && !same_text(token->team, team);
}

/* The team that a question is about: its unit's or, if `unit` is NULL, the one that it is asked as.
 */
static inline const char *allegiance_of(const cm_token *unit, const char *as_team)
{
    return unit ? unit->team : as_team;
}

static inline bool is_secret_from(const cm_aperture *door, const char *team)
{
    return team && door->secret && door->closed;
}

#endif
