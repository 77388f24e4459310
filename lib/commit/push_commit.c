/* The commit that moves a unit against its will: push_unit. */
#include "commit/lookup.h"
#include "commit/transform.h"
#include "world/push.h"
#include "world/settle.h"

enum {
    NO_DIRECTION = -1
};

typedef struct push_arguments {
    const char *unit;
    int direction; /* in compass_names */
    point_or_place away_from;
    double distance;
} push_arguments;

static cm_status find_heading(edit *edit, const push_arguments *push, const token *unit,
                              fixed_point *heading)
{
    static const fixed_point compass[] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                          {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};
    cm_point point;
    if (push->direction != NO_DIRECTION) {
        *heading = compass[push->direction];
        return CM_OK;
    }
    TRY(locate_point(edit, &push->away_from, &point));
    fixed_point middle = snap_to_grid(region_middle(token_extent(unit))),
                source = snap_to_grid((cm_vertex){point.x, point.z});
    if (same_fixed_point(middle, source))
        return refuse(edit,
                      "'away_from' is at the middle of '%s' on the plan, so no way is away "
                      "from it; give a 'direction'",
                      push->unit);
    *heading = (fixed_point){middle.x - source.x, middle.z - source.z};
    return CM_OK;
}

/* So that a blow which kills is not refused for its knockback. */
static bool was_killed_in(const edit *edit, const char *label)
{
    const cm_token *now = cm_map_find_token(edit->map, label);
    const cm_token *before =
        edit->changes.count ? table_find(edit->saved_tables.of[RECORD_TOKEN], named(label)) : NULL;
    return now && now->kind == CM_TOKEN_CORPSE && before && before->kind == CM_TOKEN_UNIT;
}

static cm_status apply_push_unit(edit *edit, const void *arguments)
{
    const push_arguments *push = arguments;
    const token *unit;
    fixed_point heading;
    if (was_killed_in(edit, push->unit))
        return CM_OK;
    TRY(find_unit(edit, push->unit, "and cannot be pushed", &unit));
    TRY(find_heading(edit, push, unit, &heading));
    TRY(edit_settle(edit)); /* what came before it in a batch, which may kill the unit */
    unit = map_find(edit->map, RECORD_TOKEN, named(push->unit));
    return unit && unit->token.kind == CM_TOKEN_UNIT
               ? push_unit(edit, unit, heading, push->distance)
               : CM_OK;
}

static const char *check_push(const void *arguments)
{
    const push_arguments *push = arguments;
    return (push->direction == NO_DIRECTION) == (push->away_from.kind == GIVEN_NEITHER)
               ? "push_unit needs either 'direction' or 'away_from'"
               : NULL;
}

static const field push_fields[] = {
    FIELD(push_arguments, unit, FIELD_LABEL, REQUIRED, .help = "its label"),
    FIELD(push_arguments, direction, FIELD_ENUM, .names = compass_names,
          .help = "north, northeast, east and so on"),
    FIELD(push_arguments, away_from, FIELD_CUSTOM, .custom = &point_or_place_field,
          .help = "or a unit, a place, or a point [x, y, z]"),
    FIELD(push_arguments, distance, FIELD_REAL, REQUIRED | IN_METRES, .max = 1e10,
          .help = "a length, to the nearest column"),
};
const commit_kind push_unit_kind = {
    .name = "push_unit",
    .form = &(const form){FORM("push_unit", push_arguments, push_fields), .check = check_push,
                          .defaults = &(const push_arguments){.direction = NO_DIRECTION}},
    .apply = apply_push_unit,
    .summary = "slide a unit until something stops it, or it falls",
    .example = "{kind: push_unit, unit: scout, direction: east, distance: 2}",
};
