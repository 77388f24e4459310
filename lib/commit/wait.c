/* wait, which jumps from one tick at which something is due to the next, and end_match. */
#include "commit/clock_commits.h"
#include "commit/lookup.h"
#include "commit/team_view.h"
#include "commit/wait_budget.h"
#include "commit/zones.h"
#include "map/index.h"
#include "map/zone.h"
#include "world/fire.h"
#include "world/settle.h"

/* ---- Steps that may be refused ---- */

typedef cm_status job(edit *edit, const event *event);

/* Runs a job as one step, with errors of its own. If that fails, the step is taken back. */
static cm_status try_step(edit *edit, job *job, const event *event, cm_error *why)
{
    cm_error *error = edit->error;
    reader reader = edit->reader;
    const commit *running = edit->running;
    savepoint mark = edit_savepoint(edit);
    edit->error = why;
    edit->reader = (struct reader){"its commit", &edit->scratch, why};
    edit->is_timed = true;
    cm_status status = job(edit, event);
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
static cm_status run_step(edit *edit, job *job, const event *event, bool *refused)
{
    cm_error why;
    bool secret = false;
    TRY(budget_count_run(edit));
    cm_status status = try_step(edit, job, event, &why);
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
    return edit_close_step(edit);
}

/* ---- One tick ---- */

static cm_status run_stored(edit *edit, const event *event)
{
    commit *action = arena_zeroed(&edit->scratch, 1, sizeof *action);
    if (!action)
        return fail_memory(edit->error);
    TRY(event_read(edit, event->commit, action));
    return commit_run(edit, action);
}

/* The next run is stored first, so that this one can cancel it. */
static cm_status run_event(edit *edit, wait_budget *budget, const event *event)
{
    bool refused;
    uint64_t visited = edit->columns_visited;
    TRY(budget_predict_runs(edit, budget, event));
    TRY(edit_remove_record(edit, event));
    TRY(event_repeat(edit, *event));
    TRY(edit_close_step(edit));
    TRY(run_step(edit, run_stored, event, &refused));
    return budget_predict_work(edit, budget, event, edit->columns_visited - visited);
}

static cm_status advance_fire(edit *edit, const event *unused)
{
    (void)unused;
    return fire_advance(edit);
}

/* A fire that cannot go on goes out. */
static cm_status run_fire(edit *edit, const wait_budget *budget)
{
    bool refused;
    TRY(budget_predict_fire(edit, budget));
    TRY(run_step(edit, advance_fire, &(event){.name = "fire"}, &refused));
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
    if (end < now)
        return refuse(edit, "tick %lld has passed: it is %lld now", (long long)end, (long long)now);
    if (end > (int64_t)MAX_TICK)
        return refuse(edit, "the clock ends at tick %lld", (long long)MAX_TICK);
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

/* ---- end_match ---- */

static cm_status apply_end_match(edit *edit, const void *arguments)
{
    const cm_outcome *given = arguments, *earlier = cm_map_outcome(edit->map);
    if (earlier)
        return refuse(edit, "the match ended at tick %lld", (long long)earlier->tick);
    warn_about_team(edit, given->winner);
    return edit_put_record(
        edit, RECORD_OUTCOME,
        &(cm_outcome){true, cm_map_tick(edit->map), given->winner, given->reason});
}

static const field end_match_fields[] = {
    FIELD(cm_outcome, winner, FIELD_NAME, .help = "a team; none for a draw"),
    FIELD(cm_outcome, reason, FIELD_TEXT, .help = "any text"),
};
const commit_kind end_match_kind = {
    .name = "end_match",
    .form = &(const form){FORM("end_match", cm_outcome, end_match_fields)},
    .apply = apply_end_match,
    .summary = "record the outcome; the map goes on taking commits",
    .example = "{kind: end_match, winner: red, reason: the keep has fallen}",
};
