/* The commits of time: field_event and wait, as a discrete-event simulation. A scheduled event
 * holds, as JSON, the commit that would run it at once. A wait jumps from one tick at which
 * something is due to the next, and runs each event behind a savepoint. */
#include "base/number.h"
#include "commit/kinds.h"
#include "commit/team_view.h"
#include "commit/wait_budget.h"
#include "commit/zone_commits.h"
#include "map/index.h"
#include "map/zone.h"
#include "text/write.h"
#include "world/fire.h"
#include "world/fluids.h"
#include "world/settle.h"

#include <math.h>

enum {
    MAX_EVENTS = 65535,
    DEFAULT_DURATION = 3
};
#define DEFAULT_CHANCE 0.5

typedef enum event_type {
    NO_TYPE = -1,
    RISE,
    FREEZE,
    THAW,
    FIRE,
    DOUSE,
    COMMITS
} event_type;

static const char *const type_names[] = {"rise",  "freeze",  "thaw", "fire",
                                         "douse", "commits", NULL};

typedef enum fire_floors {
    TOP_FLOOR,
    ALL_FLOORS
} fire_floors;

static const char *const floors_names[] = {"top", "all", NULL};

/* What happens. Unset numbers are NAN or 0. */
typedef struct event_action {
    event_type event;
    cm_region region;
    word type;
    double level, by, chance;
    int32_t duration;
    fire_floors floors;
    commit_list commits;
} event_action;

typedef struct event_timing {
    const char *name;
    int64_t tick, after; /* -1 if unset */
    int64_t every;
    int32_t times;
    bool cancel;
} event_timing;

typedef struct event_arguments {
    event_action what;
    event_timing when;
} event_arguments;

/* ---- Running at once ---- */

/* NULL if the event is for all materials. */
static cm_status find_material(edit *edit, const event_action *what, const cm_material **found)
{
    *found = what->event == RISE ? edit->map->materials[CM_MATERIAL_WATER] : NULL;
    if (!what->type.text)
        return CM_OK;
    TRY(read_material(&edit->reader, edit->map, &what->type, found));
    const cm_material *material = *found;
    if (what->event == RISE && material->state != CM_STATE_FLUID)
        return refuse(edit, "only a fluid can rise, and %s is solid", material->name);
    if ((what->event == FREEZE && !material->freezes_to) ||
        (what->event == THAW && !material->thaws_to))
        return refuse(edit, "%s does not %s", material->name, type_names[what->event]);
    return CM_OK;
}

/* Fills in the defaults, and checks all that does not depend on the tick at which it runs. */
static cm_status complete_action(edit *edit, event_action *what, const cm_material **material)
{
    if (what->level > edit->map->header.vertical_bounds)
        return refuse(edit, "the level %s is above the map's vertical_bounds of %d",
                      REAL(what->level), edit->map->header.vertical_bounds);
    if (region_is_empty(what->region))
        what->region = map_region(edit->map);
    if (what->event == FIRE && !what->duration)
        what->duration = DEFAULT_DURATION;
    if (what->event == FIRE && isnan(what->chance))
        what->chance = DEFAULT_CHANCE;
    TRY(map_check_region(edit->map, what->region, CM_REFUSED, edit->error));
    return find_material(edit, what, material);
}

static cm_status run_action(edit *edit, event_action what)
{
    const cm_material *material;
    TRY(complete_action(edit, &what, &material));
    switch (what.event) {
    case RISE:
        return fluid_rise(edit, what.region, material,
                          fmin(what.level, edit->map->header.vertical_bounds), what.by);
    case FREEZE:
    case THAW:
        return change_phase(edit, what.region, material, what.event == FREEZE);
    case FIRE:
        return fire_light(edit, what.region,
                          &(cm_flame){.duration = what.duration,
                                      .chance = what.chance,
                                      .all_floors = what.floors == ALL_FLOORS});
    case DOUSE:
        return fire_douse(edit, what.region);
    default:
        return commit_run_all(edit, &what.commits);
    }
}

/* ---- The stored commit ---- */

/* With none of these in it, an event cannot move the clock that is running it. */
static cm_status check_keeps_clock(void *edit, const commit *part)
{
    const commit_kind *kind = part->kind;
    if (kind == &wait_kind || kind == &restore_kind || kind == &undo_kind || kind == &redo_kind)
        return refuse((struct edit *)edit, "a timed event cannot hold '%s'", kind->name);
    return CM_OK;
}

/* Reads and checks the commit that an event holds. It lasts to the end of the edit. */
static cm_status event_read(edit *edit, const char *json, commit *action)
{
    length_scale scale = scale_of(edit->map->rules);
    reader reader = edit->reader;
    reader.scale = &scale;
    TRY(read_commit_text(&reader, json, action));
    return visit_commits(action, check_keeps_clock, edit);
}

static cm_status write_action(edit *edit, const commit *action, const char **json)
{
    cm_buffer text = {0};
    writer writer;
    writer_start(&writer, cm_buffer_sink(&text), false);
    commit_field.write(&writer, action);
    cm_status status = out_finish(&writer.out, edit->error);
    if (status == CM_OK && !(*json = arena_text(&edit->scratch, text.bytes)))
        status = fail_memory(edit->error);
    cm_buffer_free(&text);
    return status;
}

/* Spells it one way, with its lengths in metres, and reads it back as its runs will. */
static cm_status store_action(edit *edit, event_action what, const char **json)
{
    const cm_material *material;
    TRY(complete_action(edit, &what, &material));
    what.type.text = material ? material->name : NULL;
    batch_arguments list = {what.commits};
    event_arguments now = {what, {.tick = -1, .after = -1}};
    commit action = what.commits.count ? (commit){.kind = &batch_kind, .arguments = &list}
                                       : (commit){.kind = &field_event_kind, .arguments = &now};
    TRY(write_action(edit, &action, json));
    TRY(event_read(edit, *json, &action));
    return write_action(edit, &action, json);
}

/* ---- Scheduling ---- */

static cm_status check_tick(edit *edit, int64_t tick)
{
    int64_t now = cm_map_tick(edit->map);
    if (tick < now)
        return refuse(edit, "tick %lld has passed: it is %lld now", (long long)tick,
                      (long long)now);
    if (tick > (int64_t)MAX_TICK)
        return refuse(edit, "the clock ends at tick %lld", (long long)MAX_TICK);
    return CM_OK;
}

/* Stores an event, after all the others of its tick. */
static cm_status event_schedule(edit *edit, event event)
{
    char name[48];
    const cm_event *last =
        map_last_due_before(edit->map, RECORD_EVENT, (event.tick + 1) << ORDER_BITS);
    event.order = last && last->tick == event.tick ? last->order + 1 : 1;
    if (event.order > MAX_ORDER)
        return refuse(edit, "tick %lld can take no more events", (long long)event.tick);
    (void)snprintf(name, sizeof name, "event-%lld-%d", (long long)event.tick, event.order);
    event.name = event.name ? event.name : name;
    if (cm_map_find_event(edit->map, event.name))
        return refuse(edit, "an event named '%s' is scheduled already; cancel it first",
                      event.name);
    if (map_record_count(edit->map, RECORD_EVENT) >= MAX_EVENTS)
        return refuse(edit, "a map holds %d scheduled events at most", MAX_EVENTS);
    return edit_put_record(edit, RECORD_EVENT, &event);
}

/* Stores the next run of an event that is running now, if it has one. */
static cm_status event_repeat(edit *edit, event event)
{
    event.tick = cm_map_tick(edit->map) + event.every;
    if (!event.every || event.times == 1 || event.tick > (int64_t)MAX_TICK)
        return CM_OK;
    event.times -= event.times > 0;
    return event_schedule(edit, event);
}

static cm_status cancel(edit *edit, const char *name)
{
    const event *scheduled = cm_map_find_event(edit->map, name);
    return scheduled ? edit_remove_record(edit, scheduled)
                     : refuse(edit, "no event named '%s' is scheduled", name);
}

static bool is_timed(const event_timing *when)
{
    return when->tick >= 0 || when->after >= 0 || when->every;
}

static cm_status apply_field_event(edit *edit, const void *arguments)
{
    const event_action *what = &((const event_arguments *)arguments)->what;
    const event_timing *when = &((const event_arguments *)arguments)->when;
    if (when->cancel || !is_timed(when))
        return when->cancel ? cancel(edit, when->name) : run_action(edit, *what);
    int64_t now = cm_map_tick(edit->map), delay = when->after >= 0 ? when->after : when->every;
    event event = {when->name, when->tick >= 0 ? when->tick : now + delay, .every = when->every,
                   .times = when->times};
    TRY(check_tick(edit, event.tick));
    TRY(store_action(edit, *what, &event.commit));
    if (event.tick > now)
        return event_schedule(edit, event);
    TRY(event_repeat(edit, event));
    return run_action(edit, *what);
}

/* ---- The form of field_event ---- */

static const char *check_event_action(const event_action *what)
{
    bool listed = what->event == NO_TYPE || what->event == COMMITS;
    bool has_height = !isnan(what->level) || !isnan(what->by);
    if (listed != (what->commits.count > 0))
        return "field_event needs either 'event' (rise, freeze, thaw, fire or douse) or 'commits'";
    if (listed && !region_is_empty(what->region))
        return "a list of commits takes no 'region'";
    if (has_height != (what->event == RISE))
        return has_height ? "'level' and 'by' are for rise" : "rise needs 'level' or 'by'";
    if (what->type.text && (listed || what->event > THAW))
        return "'type' is for rise, freeze and thaw";
    if (what->event != FIRE && (what->duration || !isnan(what->chance)))
        return "'chance' and 'duration' are for fire";
    if (what->event != FIRE && what->floors == ALL_FLOORS)
        return "'floors' is for fire";
    return what->event == FIRE && region_is_empty(what->region) ? "fire needs a 'region' to light"
                                                                : NULL;
}

static const field action_fields[] = {
    FIELD(event_action, event, FIELD_ENUM, .names = type_names,
          .help = "rise, freeze, thaw, fire or douse"),
    FIELD(event_action, region, FIELD_STRUCT, .form = &region_form,
          .help = "[x, z, width, height]; the whole map, except for fire"),
    FIELD(event_action, type, FIELD_WORD, .help = "what rises (water), freezes or thaws (all)"),
    FIELD(event_action, level, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "the height that it rises to, and no further"),
    FIELD(event_action, by, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "metres that it rises in each run"),
    FIELD(event_action, chance, FIELD_REAL, .max = 1,
          .help = "that fire spreads to a neighbour in a tick (0.5)"),
    FIELD(event_action, duration, FIELD_INT, .min = 1, .max = MAX_BURN_TICKS,
          .help = "ticks for which a layer burns (3)"),
    FIELD(event_action, floors, FIELD_ENUM, .names = floors_names,
          .help = "that burn: top (the default), or all, indoors too"),
    FIELD(event_action, commits, FIELD_LIST,
          .item = ITEM(commit, FIELD_CUSTOM, .custom = &commit_field),
          .help = "a list of commits, in place of 'event'"),
};
static const form action_form = {
    FORM("field_event", event_action, action_fields),
    .defaults = &(const event_action){.event = NO_TYPE, .level = NAN, .by = NAN, .chance = NAN}};

static const char *check_field_event(const void *arguments)
{
    const event_action *what = &((const event_arguments *)arguments)->what;
    const event_timing *when = &((const event_arguments *)arguments)->when;
    if (when->cancel)
        return when->name && !is_timed(when) && !when->times &&
                       form_all_at_defaults(&action_form, what)
                   ? NULL
                   : "'cancel' takes the event's 'name' and nothing else";
    if (when->tick >= 0 && when->after >= 0)
        return "give 'tick' or 'after', not both";
    return when->times && !when->every ? "'times' needs 'every'" : check_event_action(what);
}

static const field timing_fields[] = {
    FIELD(event_timing, name, FIELD_LABEL, .help = "to cancel it by"),
    FIELD(event_timing, tick, FIELD_LONG, .max = MAX_TICK, .help = "when it first runs"),
    FIELD(event_timing, after, FIELD_LONG, .max = MAX_TICK, .help = "or in how many ticks"),
    FIELD(event_timing, every, FIELD_LONG, .min = 1, .max = MAX_TICK, .help = "ticks between runs"),
    FIELD(event_timing, times, FIELD_INT, .min = 1, .max = INT32_MAX,
          .help = "runs in all (no end)"),
    FIELD(event_timing, cancel, FIELD_BOOL, .help = "remove the event called 'name'"),
};
static const form timing_form = {FORM("field_event", event_timing, timing_fields),
                                 .defaults = &(const event_timing){.tick = -1, .after = -1}};

static const field event_fields[] = {
    FIELD(event_arguments, what, FIELD_STRUCT, INLINE, .form = &action_form),
    FIELD(event_arguments, when, FIELD_STRUCT, INLINE, .form = &timing_form),
};
const commit_kind field_event_kind = {
    .name = "field_event",
    .form = &(const form){FORM("field_event", event_arguments, event_fields),
                          .check = check_field_event},
    .apply = apply_field_event,
    .summary = "run an event now, schedule it, or cancel it",
    .example = "{kind: field_event, name: tide, event: rise, by: 0.25, level: 3, every: 2}",
};

/* ---- Timed substeps, which may be refused ---- */

/* An event without a commit stands for a tick of fire. */
static cm_status run_timed(edit *edit, const event *event)
{
    if (!event->commit)
        return fire_advance(edit);
    commit *action = arena_zeroed(&edit->scratch, 1, sizeof *action);
    if (!action)
        return fail_memory(edit->error);
    TRY(event_read(edit, event->commit, action));
    return commit_run(edit, action);
}

/* Runs it as one substep, with errors of its own. If that fails, the substep is rolled back. */
static cm_status try_substep(edit *edit, const event *event, cm_error *why)
{
    cm_error *error = edit->error;
    reader reader = edit->reader;
    const commit *running = edit->running;
    savepoint mark = edit_savepoint(edit);
    edit->error = why;
    edit->reader = (struct reader){"its commit", &edit->scratch, .error = why};
    edit->is_timed = true;
    cm_status status = run_timed(edit, event);
    edit->is_timed = false;
    if (status == CM_OK)
        status = edit_settle(edit);
    status = edit_end_savepoint(edit, &mark, status);
    edit->error = error;
    edit->reader = reader;
    edit->running = running;
    return status;
}

/* A refusal is reported and passed over, or else the clock could never get past it. */
static cm_status run_substep(edit *edit, const event *event, bool *refused)
{
    cm_error why;
    bool secret = false;
    TRY(budget_count_run(edit));
    cm_status status = try_substep(edit, event, &why);
    *refused = status == CM_REFUSED || status == CM_INVALID;
    if (status == CM_OK)
        return CM_OK;
    if (*refused && event->commit)
        TRY(event_is_secret(edit->map, event, &secret, edit->error));
    if (secret) /* the wait did not name its unit */
        error_set(&why, status, "an event for a unit that is not in sight was refused");
    else
        error_prefix(&why, "event '%s': ", event->name);
    error_prefix(&why, "tick %lld, ", (long long)cm_map_tick(edit->map));
    if (!*refused)
        return fail(edit->error, status, "%s", why.message);
    notify(edit->options.notice, edit->options.notice_context, "passed over: %s", why.message);
    const char *detail = edit->options.report ? arena_text(&edit->scratch, why.message) : "";
    if (!detail)
        return fail_memory(edit->error);
    TRY(edit_report(edit, (cm_effect){CM_EFFECT_REFUSED, .what = "event", .name = event->name,
                                      .detail = detail}));
    return edit_close_substep(edit);
}

/* ---- One tick ---- */

/* The next run is stored first, so that this one can cancel it. */
static cm_status run_event(edit *edit, wait_budget *budget, const event *event)
{
    bool refused;
    uint64_t visited = edit->columns_visited;
    TRY(budget_predict_runs(edit, budget, event));
    TRY(edit_remove_record(edit, event));
    TRY(event_repeat(edit, *event));
    TRY(edit_close_substep(edit));
    TRY(run_substep(edit, event, &refused));
    return budget_predict_work(edit, budget, event, edit->columns_visited - visited);
}

/* A fire that cannot go on goes out. */
static cm_status run_fire(edit *edit, const wait_budget *budget)
{
    bool refused;
    TRY(budget_predict_fire(edit, budget));
    TRY(run_substep(edit, &(event){.name = "fire"}, &refused));
    return refused ? fire_douse(edit, map_region(edit->map)) : CM_OK;
}

static cm_status expire_zones(edit *edit, int64_t tick)
{
    for (const cm_zone *zone;
         (zone = map_first_due(edit->map, RECORD_ZONE)) && zone->until <= tick;) {
        cm_region region = region_overlap(zone_extent(zone), map_region(edit->map));
        TRY(edit_report(edit, (cm_effect){CM_EFFECT_EXPIRED, .what = "zone", .name = zone->name,
                                          .region = region}));
        TRY(remove_zone(edit, zone));
    }
    return CM_OK;
}

static cm_status expire_on(edit *edit, token token, int64_t tick)
{
    size_t count = 0;
    cm_token_status *kept = arena_zeroed(&edit->scratch, token.token.statuses.count, sizeof *kept);
    if (!kept)
        return fail_memory(edit->error);
    for (size_t i = 0; i < token.token.statuses.count; i++) {
        cm_token_status status = token.token.statuses.items[i];
        if (status.until && status.until <= tick)
            TRY(edit_report(edit, token_effect(&token, CM_EFFECT_EXPIRED, status.name)));
        else
            kept[count++] = status;
    }
    token.token.statuses.items = count ? kept : NULL;
    token.token.statuses.count = count;
    return edit_put_record(edit, RECORD_TOKEN, &token);
}

static cm_status expire_statuses(edit *edit, int64_t tick)
{
    for (const token *due;
         (due = map_first_due(edit->map, RECORD_TOKEN)) && token_due(due) <= tick;)
        TRY(expire_on(edit, *due, token_due(due)));
    return CM_OK;
}

static cm_status run_tick(edit *edit, wait_budget *budget, int64_t tick)
{
    TRY(edit_put_record(edit, RECORD_CLOCK, &(clock_record){tick}));
    TRY(expire_zones(edit, tick));
    TRY(expire_statuses(edit, tick));
    TRY(edit_settle(edit));
    if (cm_map_flame(edit->map, 0))
        TRY(run_fire(edit, budget));
    for (const event *next; (next = cm_map_next_event(edit->map)) && next->tick <= tick;)
        TRY(run_event(edit, budget, next));
    return CM_OK;
}

/* ---- wait ---- */

static int64_t first_due(const cm_map *map, record_kind kind, int shift, int64_t at_latest)
{
    const void *first = map_first_due(map, kind);
    int64_t due = first ? record_types[kind].due(first) >> shift : at_latest;
    return MIN(due, at_latest);
}

/* What is overdue, as it may be in a map edited by hand, falls due at the very next tick. */
static int64_t next_tick(const cm_map *map, int64_t end)
{
    int64_t due = cm_map_flame(map, 0) ? 0 : first_due(map, RECORD_EVENT, ORDER_BITS, end);
    due = first_due(map, RECORD_TOKEN, 0, first_due(map, RECORD_ZONE, 0, due));
    return MAX(due, cm_map_tick(map) + 1);
}

typedef struct wait_arguments {
    int64_t ticks, until; /* -1 if unset */
} wait_arguments;

static cm_status apply_wait(edit *edit, const void *arguments)
{
    const wait_arguments *wait = arguments;
    int64_t now = cm_map_tick(edit->map);
    int64_t end = wait->until >= 0 ? wait->until : now + (wait->ticks >= 0 ? wait->ticks : 1);
    TRY(check_tick(edit, end));
    TRY(edit_settle(edit));
    for (wait_budget budget = {.start = now, .end = end}; cm_map_tick(edit->map) < end;)
        TRY(run_tick(edit, &budget, next_tick(edit->map, end)));
    return CM_OK;
}

static const char *check_wait(const void *arguments)
{
    const wait_arguments *wait = arguments;
    return wait->ticks >= 0 && wait->until >= 0 ? "give 'ticks' or 'until', not both" : NULL;
}

static const field wait_fields[] = {
    FIELD(wait_arguments, ticks, FIELD_LONG, .max = MAX_TICK, .help = "how many (1)"),
    FIELD(wait_arguments, until, FIELD_LONG, .max = MAX_TICK, .help = "or the tick to stop at"),
};
const commit_kind wait_kind = {
    .name = "wait",
    .form = &(const form){FORM("wait", wait_arguments, wait_fields), .check = check_wait,
                          .defaults = &(const wait_arguments){-1, -1}},
    .apply = apply_wait,
    .summary = "advance the clock, and run what falls due",
    .example = "{kind: wait, ticks: 3}",
};
