/* Mutexes, and locks that readers share. Neither is recursive. */
#ifndef SYSTEM_LOCKS_H
#define SYSTEM_LOCKS_H

typedef struct mutex mutex;
typedef struct rwlock rwlock;

/* Each _new gives NULL when memory runs out, and each _free accepts NULL. */

mutex *mutex_new(void);
void mutex_free(mutex *mutex);
void mutex_take(mutex *mutex);
void mutex_release(mutex *mutex);

rwlock *rwlock_new(void);
void rwlock_free(rwlock *lock);
void rwlock_begin_reading(rwlock *lock);
void rwlock_end_reading(rwlock *lock);
void rwlock_begin_writing(rwlock *lock);
void rwlock_end_writing(rwlock *lock);

#endif
