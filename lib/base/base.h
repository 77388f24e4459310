/* What every file of the library uses: errors, and a few small macros. */
#ifndef BASE_BASE_H
#define BASE_BASE_H

#include "base/compiler.h"
#include "base/fast_paths.h"
#include "colmap.h"
#include "system/rounding.h"

/* A precondition or an invariant, never a check of input. Only the tests and fuzzers turn it on. */
#ifdef CM_ASSERTIONS
#include <assert.h>
#define ASSERT(condition) assert(condition)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#define PI 3.14159265358979323846
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline double clamped(double value, double least, double most)
{
    return MIN(MAX(value, least), most);
}

/* The first of some comparisons that is not a tie. */
static inline int first_order(const int *orders, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (orders[i])
            return orders[i];
    return 0;
}

/* Returns from the calling function unless `call` gives CM_OK. */
#define TRY(call)                 \
    do {                          \
        cm_status tried = (call); \
        if (tried != CM_OK)       \
            return tried;         \
    } while (0)

/* Words an error and gives its status. A macro, so that analysers can see the status. */
#define fail(error, status, ...) (error_set(error, status, __VA_ARGS__), (cm_status)(status))
#define fail_memory(error) fail(error, CM_NO_MEMORY, "out of memory")

void error_set(cm_error *error, cm_status status, const char *format, ...) PRINTF_LIKE(3, 4);
/* Puts a place in front of a message, and passes `status` on. Does nothing for CM_OK. */
#define error_within(error, status, ...) \
    ((status) != CM_OK ? error_prefix(error, __VA_ARGS__) : (void)0, status)
void error_prefix(cm_error *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* Refuses, with one of the reasons that a game can act on. */
#define fail_because(error, reason, ...) \
    (error_set(error, CM_REFUSED, __VA_ARGS__), error_give_reason(error, reason), CM_REFUSED)
void error_give_reason(cm_error *error, cm_reason reason);
/* "WHAT: the text of errno value `code`", as CM_IO or CM_NO_MEMORY. */
cm_status error_from_errno(cm_error *error, int code, const char *what);
/* Sends a remark, worded as safely as an error, to `notice` unless that is NULL. */
void notify(cm_notice_fn *notice, void *context, const char *format, ...) PRINTF_LIKE(3, 4);

/* Fills a caller's options struct, which may be from an older or newer header than ours. */
void options_init(void *options, size_t size, const void *defaults, size_t defaults_size);
/* Refuses a struct that no _init function has filled. */
cm_status options_check(const void *given, cm_error *error);
/* Lays a caller's options, or NULL, over `ours`, which an _init function has filled. Refuses
 * those that set a member which this release lacks. */
cm_status options_take(void *ours, const void *given, cm_error *error);

/* The most bytes that a map or a text may take: 4 GiB, or COLMAP_MAX_MEMORY. */
cm_status memory_limit(uint64_t *limit, cm_error *error);
/* Refuses `what` if it needs more than `limit` bytes. */
cm_status memory_check(uint64_t needed, uint64_t limit, const char *what, cm_error *error);

#endif
