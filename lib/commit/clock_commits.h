/* The commits of time: field_event, wait and end_match. */
#ifndef COMMIT_CLOCK_COMMITS_H
#define COMMIT_CLOCK_COMMITS_H

#include "commit/commit.h"
#include "edit/edit.h"
#include "map/clock.h"

extern const commit_kind field_event_kind, wait_kind, end_match_kind;

/* Stores an event, after all the others of its tick. */
cm_status event_schedule(edit *edit, event event);
/* Stores the next run of an event that is running now, if it has one. */
cm_status event_repeat(edit *edit, event event);
/* Reads and checks the commit that an event holds. It lasts to the end of the edit. */
cm_status event_read(edit *edit, const char *json, commit *action);

#endif
