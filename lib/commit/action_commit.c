/* The commit by which a unit acts: use_action. The game rolls the dice; the map checks range,
 * sight and the way of a missile. */
#include "base/number.h"
#include "commit/kinds.h"
#include "commit/lookup.h"
#include "gate/move_request.h"
#include "map/crossing.h"
#include "sight/look.h"
#include "sight/subject.h"

#define AUTO_ARC "auto"

typedef struct action_arguments {
    const char *unit, *action;
    point_or_place target;
    const char *range;
    int sight; /* the worst cm_sight that will do */
    bool peek, clear_shot;
    const char *arc, *max_arc; /* as typed */
    commit_list effects;
} action_arguments;

static cm_status find_actor(edit *edit, const char *label, cm_subject *actor)
{
    const token *unit;
    TRY(find_unit(edit, label, "and cannot act", &unit));
    actor->unit = label;
    return place_locate_or_air(edit->map, &(place){PLACE_LABEL, .label = label}, CM_REFUSED,
                               &actor->at, edit->error);
}

static bool is_unseen(const cm_map *map, const cm_obstacle *obstacle)
{
    return same_text(obstacle->what, "unit") &&
           is_hidden_from(cm_map_find_token(map, obstacle->name), NO_TEAM);
}

static cm_status refuse_sight(edit *edit, const action_arguments *action, const cm_look *look)
{
    const cm_obstacle *obstacle = &look->obstacle;
    const char *seen = cm_sight_name(look->sight), *needed = cm_sight_name((cm_sight)action->sight);
    if (!obstacle->what || is_unseen(edit->map, obstacle))
        return refuse(edit, "sight of the target is %s, and %s is needed", seen, needed);
    return refuse(edit, "sight of the target is %s, and %s is needed; in the way at %d,%d: %s %s",
                  seen, needed, obstacle->at.x, obstacle->at.z, obstacle->what, obstacle->name);
}

/* Along one axis: a subject's column that is nearest to another, counted from its first. */
static int32_t nearest_part(int32_t first, int32_t size, double other)
{
    return (int32_t)MIN(MAX(floor(other) - first, 0), size - 1);
}

static cm_point nearest_point(const placed_subject *own, cm_point other)
{
    if (own->subject.is_point)
        return own->feet;
    cm_region region = own->body.box.region;
    int32_t east = nearest_part(region.x, region.width, other.x),
            south = nearest_part(region.z, region.height, other.z);
    return (cm_point){region.x + east + 0.5,
                      face_centre(own->body.feet[south * region.width + east]),
                      region.z + south + 0.5};
}

/* Between the nearest columns of two subjects. Tiles are counted as steps are, so a height that one
 * step could take adds nothing to them. */
static double distance_for(const cm_map *map, const placed_subject *actor,
                           const placed_subject *target)
{
    const cm_walker *walker = &actor->walker;
    cm_point to = nearest_point(target, actor->feet), from = nearest_point(actor, to);
    if (!counts_tiles(walker))
        return points_apart(map, from, to);
    double level = tiles_between(walker, floor(to.x) - floor(from.x), floor(to.z) - floor(from.z)) *
                   map->rules->cell;
    double up = fabs(to.y - from.y);
    return is_one_way_rise(walker, up) ? level : MAX(level, up);
}

/* Range is reckoned from where it stands, which in a fluid is not where its feet are. */
static cm_status subject_on_surface(const cm_map *map, const cm_tracer *tracer,
                                    const cm_subject *subject, placed_subject *placed,
                                    cm_error *error)
{
    TRY(place_subject(tracer, subject, "a unit", placed, error));
    placed->walker.wade_depth = 0;
    placed->walker.swim.enabled = false;
    if (!subject->is_point)
        body_on(map, &placed->walker, placed->subject.at, &placed->body);
    return CM_OK;
}

static cm_status check_range(edit *edit, const action_arguments *action, const cm_tracer *tracer,
                             const cm_look *look, const cm_subject *actor)
{
    placed_subject from, to;
    double range;
    TRY(allowance_parse(edit->map, action->range, "range", &range, edit->error));
    TRY(subject_on_surface(edit->map, tracer, actor, &from, edit->error));
    TRY(subject_on_surface(edit->map, tracer, look->target, &to, edit->error));
    double distance =
        edit->map->version_1_rules ? look->distance : distance_for(edit->map, &from, &to);
    if (distance <= range + SLACK)
        return CM_OK;
    typed_length away = length_like(action->range, scale_of(edit->map->rules), distance);
    typed_length most = length_like(action->range, scale_of(edit->map->rules), range);
    return refuse(edit, "the target is %s %s away, and the range is %s %s",
                  REAL(round(away.amount * 1e4) / 1e4), length_unit_name(away.unit),
                  REAL(round(most.amount * 1e4) / 1e4), length_unit_name(most.unit));
}

static cm_status read_arc(edit *edit, const char *text, double *metres)
{
    const cm_rules *rules = edit->map->rules;
    return cm_length_parse(text, rules->cell, rules->inch, metres, edit->error);
}

static cm_status check_flight(edit *edit, const action_arguments *action, cm_tracer *tracer,
                              cm_subject from, cm_subject to)
{
    cm_shot_options options;
    const cm_shot *shot;
    cm_shot_options_init(&options, sizeof options);
    if (action->arc)
        options.flight = same_word(action->arc, AUTO_ARC) ? CM_FLIGHT_LOWEST_ARC : CM_FLIGHT_ARC;
    if (options.flight == CM_FLIGHT_ARC)
        TRY(read_arc(edit, action->arc, &options.arc));
    if (action->max_arc)
        TRY(read_arc(edit, action->max_arc, &options.max_arc));
    TRY(cm_tracer_shot(tracer, &from, &to, &options, &shot, edit->error));
    if (shot->arrives)
        return CM_OK;
    const cm_obstacle *hit = &shot->hit.obstacle;
    const char *lack = action->arc ? "no such arc gets to the target" : "there is no clear shot";
    return is_unseen(edit->map, hit) ? refuse(edit, "%s: " UNSEEN_OBSTACLE, lack)
                                     : refuse(edit, "%s; in the way at %d,%d: %s %s", lack,
                                              hit->at.x, hit->at.z, hit->what, hit->name);
}

static cm_status check_range_and_sight(edit *edit, const action_arguments *action,
                                       cm_tracer *tracer)
{
    cm_subject actor = {.struct_size = sizeof actor}, target = actor;
    const cm_look *look;
    TRY(find_actor(edit, action->unit, &actor));
    TRY(locate_subject(edit, &action->target, &target));
    TRY(cm_tracer_look(tracer, &actor, &target,
                       CM_LOOK_OBSTACLE | (action->peek ? CM_LOOK_PEEK : 0U), &look, edit->error));
    if (action->range)
        TRY(check_range(edit, action, tracer, look, &actor));
    if ((int)look->sight > action->sight)
        return refuse_sight(edit, action, look);
    return action->clear_shot || action->arc
               ? check_flight(edit, action, tracer, *look->viewer, target)
               : CM_OK;
}

static cm_status apply_use_action(edit *edit, const void *arguments)
{
    const action_arguments *action = arguments;
    if (!edit_is_prevalidated(edit)) {
        cm_tracer *tracer;
        TRY(tracer_new_brief(edit->map, &tracer, edit->error));
        cm_status status = check_range_and_sight(edit, action, tracer);
        cm_tracer_free(tracer);
        TRY(as_refusal(edit, status));
    }
    return commit_run_all(edit, &action->effects);
}

static bool is_height(const char *text)
{
    typed_length typed;
    return parse_length(text, &typed) && typed.amount >= 0;
}

static const char *check_action(const void *value)
{
    const action_arguments *action = value;
    const char *range = action->range;
    bool is_auto = action->arc && same_word(action->arc, AUTO_ARC);
    if (action->arc && action->clear_shot)
        return "give 'clear_shot' or 'arc', not both";
    if (action->arc && !is_auto && !is_height(action->arc))
        return "'arc' is a height of 0 or more, such as 3m or 10ft, or auto";
    if (action->max_arc && !(is_auto && is_height(action->max_arc)))
        return "'max_arc' is a height of 0 or more, and goes with arc: auto";
    return !range || is_allowance(range)
               ? NULL
               : "'range' needs its unit, as in 24m, 60ft, 12in or 8tiles";
}

static const field action_fields[] = {
    FIELD(action_arguments, unit, FIELD_LABEL, REQUIRED, .help = "the label of the one that acts"),
    FIELD(action_arguments, action, FIELD_NAME, .help = "the game's name for it, kept in the log"),
    FIELD(action_arguments, target, FIELD_CUSTOM, REQUIRED, .custom = &point_or_place_field,
          .help = "a unit, a place, or a point [x, y, z]"),
    FIELD(action_arguments, range, FIELD_NAME, IN_METRES,
          .help = "how far it reaches: 24m, 60ft, 12in (unlimited)"),
    FIELD(action_arguments, sight, FIELD_ENUM, .names = sight_names,
          .help = "the worst that will do: CLEAR, PARTIAL, HEAVILY_OBSCURED"),
    FIELD(action_arguments, peek, FIELD_BOOL, .help = "it may lean out to see"),
    FIELD(action_arguments, clear_shot, FIELD_BOOL, .help = "nothing may be in the way of a shot"),
    FIELD(action_arguments, arc, FIELD_NAME, IN_METRES,
          .help = "or of a throw this high; auto for any, up to"),
    FIELD(action_arguments, max_arc, FIELD_NAME, IN_METRES, .help = "(10m)"),
    FIELD(action_arguments, effects, FIELD_LIST,
          .item = ITEM(commit, FIELD_CUSTOM, .custom = &commit_field),
          .help = "a list of commits; none for a miss"),
};
const commit_kind use_action_kind = {
    .name = "use_action",
    .form =
        &(const form){FORM("use_action", action_arguments, action_fields), .check = check_action,
                      .defaults = &(const action_arguments){.sight = CM_SIGHT_BLOCKED}},
    .apply = apply_use_action,
    .summary = "act on a target that is within range and sight, and apply the effects",
    .example = "{kind: use_action, unit: scout, target: \"3,3\", range: 24m, sight: PARTIAL}",
};
