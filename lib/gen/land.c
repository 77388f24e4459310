#include "gen/land.h"
#include "system/threads.h"

bool land_is_clear(const land *land, cm_region region, unsigned uses)
{
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++)
            if (!land_contains(land, x, z) || is_gap(land_at(land, x, z)) ||
                land_at(land, x, z)->use & uses)
                return false;
    return true;
}

void land_mark(const land *land, cm_region region, int32_t margin, uint8_t use)
{
    region = land_near(land, region, margin);
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++)
            land_at(land, x, z)->use |= use;
}

cm_status land_add_spawn(const land *land, cm_surface at, const char *label, const char *team,
                         cm_error *error)
{
    cm_spawn spawn = {(int32_t)map_record_count(land->map, RECORD_SPAWN), at, label, team};
    return map_add_record(land->map, RECORD_SPAWN, &spawn, error);
}

/* ---- Threads and progress ---- */

typedef struct task_pool {
    const land *land;
    land_task *task;
    void *context;
    int32_t count;
    _Atomic int32_t next;
} task_pool;

void land_report(const land *land, double done)
{
    ASSERT(done >= 0 && done <= 1);
    land_progress *progress = land->progress;
    progress->done = MAX(progress->done, done);
    if (progress->callback)
        progress->callback(progress->context, progress->stage,
                           (progress->step + progress->done) / progress->steps);
}

static void run_tasks(void *context, bool reports)
{
    task_pool *pool = context;
    for (int32_t index; (index = atomic_fetch_add(&pool->next, 1)) < pool->count;) {
        pool->task(pool->land, pool->context, index);
        if (reports)
            land_report(pool->land, (double)index / pool->count);
    }
}

/* The caller works too, so a thread that cannot be started costs only time. */
void land_parallel_for(const land *land, int32_t count, land_task *task, void *context)
{
    ASSERT(land->jobs >= 1 && land->jobs <= CM_MAX_JOBS);
    task_pool pool = {land, task, context, count, 0};
    run_on_threads(MIN(land->jobs, count), run_tasks, &pool);
}
