/* The limits on one wait. A wait that is bound to pass one is refused as soon as that is known. */
#ifndef COMMIT_WAIT_BUDGET_H
#define COMMIT_WAIT_BUDGET_H

#include "edit/edit.h"
#include "map/clock.h"

/* Start from {.start, .end}. */
typedef struct wait_budget {
    int64_t start, end;   /* ticks */
    int64_t first_cancel; /* the first tick that may cancel an event; 0 until it is needed */
    uint64_t runs, work;  /* that the events met so far will have taken by then */
} wait_budget;

/* Before each run of an event, and each tick of fire. */
cm_status budget_count_run(edit *edit);
/* These look ahead from an event that is due: before it runs, and then by the work that it did. */
cm_status budget_predict_runs(edit *edit, wait_budget *budget, const event *event);
cm_status budget_predict_work(edit *edit, wait_budget *budget, const event *event, uint64_t work);
/* Before a tick of fire. */
cm_status budget_predict_fire(edit *edit, const wait_budget *budget);

#endif
