/* Sharing work among threads, and reporting how far it has come. */
#include "gen/land.h"

#include <pthread.h>

typedef struct task_pool {
    const land *land;
    land_task *task;
    void *context;
    int32_t count;
    _Atomic int32_t next;
} task_pool;

void land_report(const land *land, double done)
{
    land_progress *progress = land->progress;
    progress->done = MAX(progress->done, done);
    if (progress->callback)
        progress->callback(progress->context, progress->stage,
                           (progress->step + progress->done) / progress->steps);
}

static void run_tasks(task_pool *pool, bool reports)
{
    for (int32_t index; (index = atomic_fetch_add(&pool->next, 1)) < pool->count;) {
        pool->task(pool->land, pool->context, index);
        if (reports)
            land_report(pool->land, (double)index / pool->count);
    }
}

static void *worker(void *pool)
{
    run_tasks(pool, false);
    return NULL;
}

/* The caller works too, so a thread that cannot be started costs only time. */
void land_parallel_for(const land *land, int32_t count, land_task *task, void *context)
{
    task_pool pool = {land, task, context, count, 0};
    pthread_t threads[CM_MAX_JOBS];
    int started = 0;
    while (started + 1 < MIN(land->jobs, count) &&
           pthread_create(&threads[started], NULL, worker, &pool) == 0)
        started++;
    run_tasks(&pool, true);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
