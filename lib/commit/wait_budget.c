#include "commit/wait_budget.h"

enum {
    MAX_RUNS = 100000,  /* more than one tick can hold, so that a short wait always fits */
    MAX_WORK = 1 << 28, /* columns */
    FLAME_WORK = 5      /* its own column, and those beside it */
};

static cm_status check_runs(const edit *edit, uint64_t runs)
{
    if (runs <= MAX_RUNS)
        return CM_OK;
    return fail(edit->error, CM_LIMIT,
                "one commit may run %d events and ticks of fire at most; wait for fewer ticks",
                MAX_RUNS);
}

/* A single tick is let through, or the clock could never get past it. */
static cm_status check_work(const edit *edit, const wait_budget *budget, uint64_t work)
{
    if (work <= MAX_WORK || budget->end - budget->start == 1 || edit->map->version_1_rules)
        return CM_OK;
    return fail(edit->error, CM_LIMIT,
                "the events and fires of one commit may work on %d columns in all; wait for fewer "
                "ticks",
                MAX_WORK);
}

/* Every record that a run stores is kept to the end of the edit, as is the commit that it read. */
cm_status budget_count_run(edit *edit)
{
    TRY(check_runs(edit, ++edit->runs.count));
    for (; edit->runs.changes_measured < edit->changes.count; edit->runs.changes_measured++) {
        const void *record = edit->changes.items[edit->runs.changes_measured].after;
        edit->runs.bytes += sizeof(record_change) + (record ? record_bytes(record) : 0);
    }
    return memory_check(edit->runs.bytes + edit->scratch.total, edit->map->memory_limit,
                        "so long a wait", edit->error);
}

static int64_t first_cancellation(const cm_map *map, int64_t at_latest)
{
    const event *event;
    for (size_t i = 0; (event = cm_map_event(map, i)); i++)
        if (strstr(event->commit, "\"cancel\""))
            at_latest = MIN(at_latest, event->tick);
    return at_latest;
}

/* How often an event is sure to run, this run included; 0 if it has been counted already. */
static uint64_t runs_ahead(const edit *edit, wait_budget *budget, const event *event)
{
    if (!event->every || event->tick > budget->start + event->every)
        return 0;
    if (!budget->first_cancel)
        budget->first_cancel = first_cancellation(edit->map, budget->end);
    int64_t runs = MAX(budget->first_cancel - 1 - cm_map_tick(edit->map), 0) / event->every + 1;
    return (uint64_t)(event->times ? MIN(runs, event->times) : runs);
}

cm_status budget_predict_runs(edit *edit, wait_budget *budget, const event *event)
{
    budget->runs += runs_ahead(edit, budget, event);
    return edit->map->version_1_rules ? CM_OK : check_runs(edit, budget->runs);
}

cm_status budget_predict_work(edit *edit, wait_budget *budget, const event *event, uint64_t work)
{
    budget->work += work * runs_ahead(edit, budget, event);
    return check_work(edit, budget, MAX(budget->work, edit->columns_visited));
}

cm_status budget_predict_fire(edit *edit, const wait_budget *budget)
{
    const event *next = cm_map_next_event(edit->map); /* which may put it out */
    int64_t now = cm_map_tick(edit->map), end = next ? MIN(next->tick, budget->end) : budget->end;
    uint64_t ahead = 0;
    const flame *flame;
    for (size_t i = 0; (flame = cm_map_flame(edit->map, i)); i++) {
        edit->columns_visited += FLAME_WORK;
        ahead += FLAME_WORK * (uint64_t)MAX(MIN(flame->until, end) - now, 0);
    }
    return check_work(edit, budget, edit->columns_visited + ahead);
}
