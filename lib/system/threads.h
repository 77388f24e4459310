/* Fork and join. */
#ifndef SYSTEM_THREADS_H
#define SYSTEM_THREADS_H

#include <stdbool.h>

typedef void thread_work(void *context, bool is_caller);

/* Runs `work` on up to `count` threads at once, and waits for all. The caller's is one of them, and
 * may be the only one, if no other can be started. `count` is at most CM_MAX_JOBS. */
void run_on_threads(int count, thread_work *work, void *context);

#endif
