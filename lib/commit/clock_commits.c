/* field_event. A scheduled event holds, as JSON, the commit that would run it at once. */
#include "commit/clock_commits.h"
#include "base/number.h"
#include "commit/walk.h"
#include "map/index.h"
#include "text/write.h"
#include "world/fire.h"
#include "world/fluids.h"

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

/* What happens. Unset numbers are NAN or 0. */
typedef struct event_action {
    event_type event;
    cm_region region;
    word type;
    double level, by, chance;
    int32_t duration;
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

static cm_status find_region(edit *edit, const event_action *what, cm_region *region)
{
    *region = region_is_empty(what->region) ? map_region(edit->map) : what->region;
    return map_check_region(edit->map, *region, CM_REFUSED, edit->error);
}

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

/* Checks all that does not depend on the tick at which it runs. */
static cm_status resolve(edit *edit, const event_action *what, cm_region *region,
                         const cm_material **material)
{
    if (what->level > edit->map->header.vertical_bounds)
        return refuse(edit, "the level %s is above the map's vertical_bounds of %d",
                      REAL(what->level), edit->map->header.vertical_bounds);
    TRY(find_region(edit, what, region));
    return find_material(edit, what, material);
}

static cm_status rise(edit *edit, const event_action *what, cm_region region,
                      const cm_material *fluid)
{
    double level = isnan(what->level) ? edit->map->header.vertical_bounds : what->level;
    if (!isnan(what->by)) {
        double higher = fluid_level(edit->map, region, fluid) + what->by;
        level = MIN(level, higher);
    }
    return fluid_rise(edit, region, fluid, (float)level);
}

static cm_status run_action(edit *edit, const event_action *what)
{
    cm_region region;
    const cm_material *material;
    TRY(resolve(edit, what, &region, &material));
    switch (what->event) {
    case RISE:
        return rise(edit, what, region, material);
    case FREEZE:
    case THAW:
        return change_phase(edit, region, material, what->event == FREEZE);
    case FIRE:
        return fire_light(edit, region, what->duration ? what->duration : DEFAULT_DURATION,
                          isnan(what->chance) ? DEFAULT_CHANCE : what->chance);
    case DOUSE:
        return fire_douse(edit, region);
    default:
        return batch_kind.apply(edit, &(batch_arguments){what->commits});
    }
}

/* ---- The stored commit ---- */

/* With none of these in it, an event cannot move the clock that is running it. */
static cm_status check_keeps_clock(void *edit, const commit *part)
{
    static const char *const barred[] = {"wait", "restore", "undo", "redo"};
    for (size_t i = 0; i < COUNT_OF(barred); i++)
        if (strcmp(part->kind->name, barred[i]) == 0)
            return refuse((struct edit *)edit, "a timed event cannot hold '%s'", barred[i]);
    return CM_OK;
}

static cm_status read_action(edit *edit, document *document, commit *action)
{
    const node *root;
    TRY(document_only(document, &root, edit->error));
    TRY(commit_field.read(&edit->reader, root, action));
    return visit_commits(action, check_keeps_clock, edit);
}

cm_status event_read(edit *edit, const char *json, commit *action)
{
    document *document;
    TRY(document_open(json, strlen(json), edit->reader.name, &document, edit->error));
    cm_status status = read_action(edit, document, action);
    document_close(document);
    return status;
}

static cm_status write_action(edit *edit, const event_action *what, const char **json)
{
    batch_arguments list = {what->commits};
    event_arguments now = {*what, {.tick = -1, .after = -1}};
    commit action = what->commits.count ? (commit){.kind = &batch_kind, .arguments = &list}
                                        : (commit){.kind = &field_event_kind, .arguments = &now};
    cm_buffer text = {0};
    writer writer;
    writer_start(&writer, cm_buffer_sink(&text), false);
    commit_field.write(&writer, &action);
    cm_status status = out_finish(&writer.out, edit->error);
    if (status == CM_OK && !(*json = arena_text(&edit->scratch, text.bytes)))
        status = fail_memory(edit->error);
    cm_buffer_free(&text);
    return status;
}

/* Spells it one way, and reads it back as its runs will. */
static cm_status store_action(edit *edit, event_action what, const char **json)
{
    const cm_material *material;
    commit action;
    TRY(resolve(edit, &what, &what.region, &material));
    what.type.text = material ? material->name : NULL;
    if (what.event == FIRE) {
        what.duration = what.duration ? what.duration : DEFAULT_DURATION;
        what.chance = isnan(what.chance) ? DEFAULT_CHANCE : what.chance;
    }
    TRY(write_action(edit, &what, json));
    return event_read(edit, *json, &action);
}

/* ---- Scheduling ---- */

cm_status event_schedule(edit *edit, event event)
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

cm_status event_repeat(edit *edit, event event)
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
        return when->cancel ? cancel(edit, when->name) : run_action(edit, what);
    int64_t now = cm_map_tick(edit->map), delay = when->after >= 0 ? when->after : when->every;
    event event = {when->name, when->tick >= 0 ? when->tick : now + delay, .every = when->every,
                   .times = when->times};
    if (event.tick < now)
        return refuse(edit, "tick %lld has passed: it is %lld now", (long long)event.tick,
                      (long long)now);
    if (event.tick > (int64_t)MAX_TICK)
        return refuse(edit, "the clock ends at tick %lld", (long long)MAX_TICK);
    TRY(store_action(edit, *what, &event.commit));
    if (event.tick > now)
        return event_schedule(edit, event);
    TRY(event_repeat(edit, event));
    return run_action(edit, what);
}

/* ---- The form ---- */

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
    return what->event == FIRE && region_is_empty(what->region) ? "fire needs a 'region' to light"
                                                                : NULL;
}

static const field action_fields[] = {
    FIELD(event_action, event, FIELD_ENUM, .names = type_names,
          .help = "rise, freeze, thaw, fire or douse"),
    FIELD(event_action, region, FIELD_STRUCT, .form = &region_form,
          .help = "[x, z, width, height]; the whole map, except for fire"),
    FIELD(event_action, type, FIELD_WORD, .help = "what rises (water), freezes or thaws (all)"),
    FIELD(event_action, level, FIELD_REAL, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "the height that it rises to, and no further"),
    FIELD(event_action, by, FIELD_REAL, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "metres that it rises in each run"),
    FIELD(event_action, chance, FIELD_REAL, .max = 1,
          .help = "that fire spreads to a neighbour in a tick (0.5)"),
    FIELD(event_action, duration, FIELD_INT, .min = 1, .max = MAX_BURN_TICKS,
          .help = "ticks for which a layer burns (3)"),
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
