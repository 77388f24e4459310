#include "system/posix.h"

#include "colmap.h"
#include "system/locks.h"

/* NATIVE keeps whichever of its arguments is for this system. */
#ifdef _WIN32
#include <windows.h>

#define NATIVE(windows, posix) windows
#else
#include <pthread.h>

#define NATIVE(windows, posix) posix
#endif

struct mutex {
    NATIVE(SRWLOCK, pthread_mutex_t) native;
};

struct rwlock {
    NATIVE(SRWLOCK, pthread_rwlock_t) native;
};

mutex *mutex_new(void)
{
    mutex *made = cm_malloc(sizeof *made);
    if (made &&
        NATIVE((InitializeSRWLock(&made->native), 0), pthread_mutex_init(&made->native, NULL)) == 0)
        return made;
    cm_free(made);
    return NULL;
}

void mutex_free(mutex *mutex)
{
    if (mutex)
        (void)NATIVE(0, pthread_mutex_destroy(&mutex->native));
    cm_free(mutex);
}

void mutex_take(mutex *mutex)
{
    (void)NATIVE(AcquireSRWLockExclusive, pthread_mutex_lock)(&mutex->native);
}

void mutex_release(mutex *mutex)
{
    (void)NATIVE(ReleaseSRWLockExclusive, pthread_mutex_unlock)(&mutex->native);
}

rwlock *rwlock_new(void)
{
    rwlock *made = cm_malloc(sizeof *made);
    if (made && NATIVE((InitializeSRWLock(&made->native), 0),
                       pthread_rwlock_init(&made->native, NULL)) == 0)
        return made;
    cm_free(made);
    return NULL;
}

void rwlock_free(rwlock *lock)
{
    if (lock)
        (void)NATIVE(0, pthread_rwlock_destroy(&lock->native));
    cm_free(lock);
}

void rwlock_begin_reading(rwlock *lock)
{
    (void)NATIVE(AcquireSRWLockShared, pthread_rwlock_rdlock)(&lock->native);
}

void rwlock_end_reading(rwlock *lock)
{
    (void)NATIVE(ReleaseSRWLockShared, pthread_rwlock_unlock)(&lock->native);
}

void rwlock_begin_writing(rwlock *lock)
{
    (void)NATIVE(AcquireSRWLockExclusive, pthread_rwlock_wrlock)(&lock->native);
}

void rwlock_end_writing(rwlock *lock)
{
    (void)NATIVE(ReleaseSRWLockExclusive, pthread_rwlock_unlock)(&lock->native);
}
