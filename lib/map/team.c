#include "map/team.h"
#include "map/clock.h"
#include "map/invariants.h"

/* ---- Teams ---- */

static const field team_fields[] = {
    FIELD(team_record, number, FIELD_INT, REQUIRED, .max = CM_MAX_TEAMS - 1),
    FIELD(team_record, name, FIELD_NAME, REQUIRED),
    FIELD(team_record, viewer, FIELD_BOOL),
};
const form team_form = {FORM("a team", team_record, team_fields)};

const team_record *team_named(const cm_map *map, const char *name)
{
    const team_record *team;
    for (size_t i = 0; (team = team_numbered(map, i)) && !same_text(team->name, name); i++)
        continue;
    return team;
}

cm_status check_team_exists(const cm_map *map, const char *name, cm_error *error)
{
    if (!detects_by_sight(map) || !name || same_text(name, NO_TEAM) || team_named(map, name))
        return CM_OK;
    if (cm_map_viewer(map))
        return fail(error, CM_INVALID, "this map is what the team '%s' knows, and not '%s'",
                    cm_map_viewer(map), name);
    guess guess = {.typed = name};
    for (size_t i = 0; cm_map_team(map, i); i++)
        guess_offer(&guess, cm_map_team(map, i));
    return fail(error, CM_INVALID, "unknown team '%s': it has never had a token%s", name,
                guess_hint(&guess));
}

cm_status check_team(const cm_map *map, const void *value, cm_error *error)
{
    const team_record *team = value;
    if (!detects_by_sight(map))
        return fail(error, CM_INVALID, "teams are kept only under the rule 'detection: sight'");
    if (team_numbered(map, (size_t)team->number) != team)
        return fail(error, CM_INVALID, "teams are numbered from 0, with no gaps");
    if (team->viewer && map_record_count(map, RECORD_TEAM) > 1)
        return fail(error, CM_INVALID, "a map that has a 'viewer' has no other team");
    return team_named(map, team->name) == team
               ? CM_OK
               : fail(error, CM_INVALID, "the name '%s' is taken", team->name);
}

cm_status check_team_number(const cm_map *map, int32_t number, cm_error *error)
{
    return team_numbered(map, (size_t)number)
               ? CM_OK
               : fail(error, CM_INVALID, "there is no team number %d", number);
}

const char *cm_map_team(const cm_map *map, size_t index)
{
    const team_record *team = team_numbered(map, index);
    return team ? team->name : NULL;
}

const char *cm_map_viewer(const cm_map *map)
{
    const team_record *team = team_numbered(map, 0);
    return team && team->viewer ? team->name : NULL;
}

/* ---- Where tokens were last seen ---- */

static const char *check_whole(const void *value)
{
    const last_seen *last = value;
    return last->whole.count == (last->seen.kind != CM_TOKEN_UNIT) &&
                   (!last->whole.count || last->whole.items->token.kind == last->seen.kind)
               ? NULL
               : "an object or a corpse has one 'token' of its kind, and a unit has none";
}

static const field last_seen_fields[] = {
    FIELD(last_seen, by, FIELD_INT, REQUIRED, .max = CM_MAX_TEAMS - 1),
    FIELD(cm_last_seen, label, FIELD_LABEL, REQUIRED),
    FIELD(cm_last_seen, kind, FIELD_ENUM, .names = token_kind_names),
    FIELD(cm_last_seen, at, FIELD_STRUCT, INLINE, .form = &position_form),
    FIELD(cm_last_seen, team, FIELD_NAME),
    FIELD(cm_last_seen, tick, FIELD_LONG, REQUIRED, .max = MAX_TICK),
    FIELD_AS("token", last_seen, whole, FIELD_LIST,
             .item = ITEM(token, FIELD_STRUCT, .form = &token_form)),
};
const form last_seen_form = {FORM("a last sighting", last_seen, last_seen_fields),
                             .check = check_whole};

record_key last_seen_key(const void *value)
{
    const last_seen *last = value;
    return (record_key){last->by, last->seen.label};
}

cm_region last_seen_extent(const void *value)
{
    return column_region(((const cm_last_seen *)value)->at);
}

cm_status check_last_seen(const cm_map *map, const void *value, cm_error *error)
{
    const last_seen *last = value;
    TRY(check_team_number(map, last->by, error));
    TRY(check_on_map(map, last->seen.at.x, last->seen.at.z, error));
    if (last->seen.at.y > map->header.vertical_bounds)
        return fail(error, CM_INVALID, "it is above the vertical bounds");
    if (last->whole.count && (!same_text(last->whole.items->token.label, last->seen.label) ||
                              !same_position(last->whole.items->token.at, last->seen.at)))
        return fail(error, CM_INVALID, "its 'token' has another label or place");
    return CM_OK;
}

const cm_last_seen *cm_map_last_seen(const cm_map *map, const char *team, size_t index)
{
    const team_record *by = team_named(map, team);
    size_t first;
    if (!by || index > map_record_count(map, RECORD_LAST_SEEN))
        return NULL;
    (void)table_seek(map->tables.of[RECORD_LAST_SEEN], by->number, &first);
    const last_seen *last = map_record(map, RECORD_LAST_SEEN, first + index);
    return last && last->by == by->number ? &last->seen : NULL;
}
