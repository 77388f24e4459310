#include "system/posix.h"

#include "colmap.h"
#include "system/threads.h"

enum {
    LEAST_STACK = 1 << 20 /* bytes; a system's or a game's default may be far less */
};

typedef struct thread_job {
    thread_work *work;
    void *context;
} thread_job;

#ifdef _WIN32
#include <process.h>
#include <windows.h>

#define THREAD HANDLE

static unsigned __stdcall run_job(void *given)
{
    const thread_job *job = given;
    job->work(job->context, false);
    return 0;
}

static bool start(HANDLE *thread, thread_job *job)
{
    *thread = (HANDLE)_beginthreadex(NULL, LEAST_STACK, run_job, job,
                                     STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return *thread != NULL;
}

static void join(HANDLE thread)
{
    (void)WaitForSingleObject(thread, INFINITE);
    (void)CloseHandle(thread);
}
#else
#include <pthread.h>

#define THREAD pthread_t

static void *run_job(void *given)
{
    const thread_job *job = given;
    job->work(job->context, false);
    return NULL;
}

static bool start(pthread_t *thread, thread_job *job)
{
    pthread_attr_t settings;
    size_t stack;
    if (pthread_attr_init(&settings) != 0)
        return false;
    bool started =
        pthread_attr_getstacksize(&settings, &stack) == 0 &&
        (stack >= LEAST_STACK || pthread_attr_setstacksize(&settings, LEAST_STACK) == 0) &&
        pthread_create(thread, &settings, run_job, job) == 0;
    (void)pthread_attr_destroy(&settings);
    return started;
}

static void join(pthread_t thread)
{
    (void)pthread_join(thread, NULL);
}
#endif

void run_on_threads(int count, thread_work *work, void *context)
{
    thread_job job = {work, context};
    THREAD threads[CM_MAX_JOBS];
    int started = 0;
    while (started + 1 < count && start(&threads[started], &job))
        started++;
    work(context, true);
    while (started > 0)
        join(threads[--started]);
}
