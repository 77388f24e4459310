/* Where a map has changed lately, in a ring buffer, so that a cache can drop just that part. A map
 * has one for its terrain and one for its occupancy, so that a unit's step costs nothing that was
 * prepared from the ground. */
#ifndef MAP_CHANGES_H
#define MAP_CHANGES_H

#include "base/base.h"

enum {
    RECENT_CHANGES = 256
};

typedef struct change_notes {
    uint64_t revision; /* how many notes there have been */
    cm_region recent[RECENT_CHANGES];
    bool sight_only[RECENT_CHANGES]; /* it alters no step, as when smoke comes or goes */
} change_notes;

/* The columns of `region`, the records on them, or where the layers of their chunks are in memory.
 */
static inline void note_change(change_notes *notes, cm_region region, bool sight_only)
{
    notes->sight_only[notes->revision % RECENT_CHANGES] = sight_only;
    notes->recent[notes->revision++ % RECENT_CHANGES] = region;
}

/* Gives the next change after revision `*seen`, and moves that on. A region of every column stands
 * for changes too old to tell, and for new rules or materials. False when there are no more. */
static inline bool next_change(const change_notes *notes, uint64_t *seen, cm_region *region)
{
    if (*seen == notes->revision)
        return false;
    bool forgotten = notes->revision - *seen > RECENT_CHANGES;
    *region = forgotten ? (cm_region){0, 0, CM_MAX_SIDE, CM_MAX_SIDE}
                        : notes->recent[*seen % RECENT_CHANGES];
    *seen = forgotten ? notes->revision : *seen + 1;
    return true;
}

/* The same, but it passes over those that alter no step. */
static inline bool next_change_of_steps(const change_notes *notes, uint64_t *seen,
                                        cm_region *region)
{
    while (*seen < notes->revision && notes->revision - *seen <= RECENT_CHANGES &&
           notes->sight_only[*seen % RECENT_CHANGES])
        ++*seen;
    return next_change(notes, seen, region);
}

#endif
