/* A transaction on a map, with an undo journal. It writes to the map at once and keeps what it
 * replaced, so its cost is what it touches, and rolling back cannot fail.
 *
 * An edit is one substep, or several if it runs timed events. A substep ends by settling: see
 * world/settle.h. */
#ifndef EDIT_EDIT_H
#define EDIT_EDIT_H

#include "edit/journal.h"
#include "edit/prior_state.h"
#include "text/notation.h"

/* Within a substep, a layer's `reserved` says where it came from. Its parts inherit that. */
enum {
    TAG_ORIGIN = 0xFF, /* 1 + its index when the substep began; 0 if it is new */
    TAG_LIFTED = 0x100,
    TAG_PART = 0xFE00, /* once stored, tells apart the layers of one origin */
    TAG_FIRST_PART = 0x200
};

/* A level face at the floor of the map. */
static const float height_zero[4] = {0};

/* Either may be NULL. Both last to the end of the edit. */
typedef struct record_change {
    const void *before, *after;
} record_change;

/* A layer that collapse moved. */
typedef struct fall {
    int32_t x, z;
    cm_layer layer; /* before it fell; `reserved` is its tag */
    double drop;    /* metres; for one that left the map, as far as height 0 */
    bool left_map;
} fall;

typedef LIST_OF(fall) fall_list;

typedef struct edit {
    cm_map *map;
    cm_error *error;
    cm_apply_options options;
    reader reader; /* blames the commit's file, and has scratch that lasts to the end */
    arena scratch;
    const struct commit *running; /* the innermost, for messages */
    journal substep, earlier;     /* once the last substep has settled, `earlier` has all */
    VEC(record_change) changes;   /* in order */
    size_t earlier_changes;       /* how many were made before this substep */
    size_t observed_changes;      /* and how many the teams have had their chance to see */
    bool notes_early;             /* it notes its changes as it goes: see edit_note_changes */
    size_t noted_changes, noted_columns; /* how many of them, and of the substep, are noted */
    tables saved_tables;                 /* as the edit found them, once there are changes */
    cm_header saved_header;
    VEC(cm_effect) effects;
    bool changes_reported;
    bool is_replayed;                  /* from a log */
    bool is_timed;                     /* the substep is a timed event's */
    VEC(fall) falls;                   /* of this substep, by z, then x, then from the bottom up */
    VEC(const cm_aperture *) breaches; /* that this substep has stored for panels */
    bool has_collapsed;                /* in this substep, something has fallen or lost its hold */
    struct {
        uint64_t count, bytes;
        size_t changes_measured;
    } runs;                   /* what timed events have used of their limits */
    uint64_t columns_visited; /* a measure of its work */
    tracking tracking;        /* of this substep */
    VEC(const void *) nearby; /* from edit_list_nearby */
} edit;

/* An edit as it was when a substep began. */
typedef struct savepoint {
    tables tables;
    journal earlier; /* set aside, so that the edit's has only the substeps since */
    size_t changes, effects;
} savepoint;

/* Its options start as the defaults. */
void edit_begin(edit *edit, cm_map *map, const char *file_name, cm_error *error);
/* Checks the records that the substep has stored so far. */
cm_status edit_check_records(edit *edit);
/* Does that, and starts another substep. */
cm_status edit_close_substep(edit *edit);
/* Notes its changes in the map now, and not only when it ends, so that caches can serve within it.
 * Within a savepoint, the first call must come with a change of rules, which notes all. */
void edit_note_changes(edit *edit);
/* For its journals, whose layers may have moved in memory, and any records from `first_change` on
 * that were noted. */
void edit_note_rollback(edit *edit, size_t first_change);
/* Keeps the edit and reports its effects if `status` is CM_OK, and otherwise rolls it back. An
 * edit that is kept must have closed its last substep. Passes `status` on. */
cm_status edit_end(edit *edit, cm_status status);
/* Rolls it back, reports nothing, and begins again with the same options. */
void edit_restart(edit *edit);

/* Between substeps, in an edit that has changed a record already. Every savepoint must be ended,
 * which rolls back all the substeps since unless `status` is CM_OK. Passes that on, memory
 * allowing. */
savepoint edit_savepoint(edit *edit);
cm_status edit_end_savepoint(edit *edit, savepoint *mark, cm_status status);

/* Copies a column to work on, and tags its layers. Store it with edit_put_column (edit/carry.h). */
void edit_take_column(edit *edit, int32_t x, int32_t z, column *column);
/* Leaves tokens, links and spawns as they are. A column that breaks an invariant is refused. */
cm_status edit_store_column(edit *edit, int32_t x, int32_t z, column *column);
/* Counts the work of looking over a region without taking its columns. */
void edit_count_scan(edit *edit, cm_region region);
/* A column as it was when the substep began. It lasts until the next is stored. */
stack edit_column_before(const edit *edit, int32_t x, int32_t z);
/* Refuses a layer, meant for column x, z, that would break an invariant even if it stood alone. */
cm_status edit_check_layer(edit *edit, int32_t x, int32_t z, const cm_layer *layer);

/* Stores a copy of `value`, in place of any record with its key. */
cm_status edit_put_record(edit *edit, record_kind kind, const void *value);
/* The same with a record, which it takes over. NULL removes. */
cm_status edit_change_record(edit *edit, record_kind kind, record_key key, const void *record);
cm_status edit_remove_record(edit *edit, const void *record);
/* Lists in `edit->nearby` the records whose extents meet a region, so that they can be changed one
 * by one. False when memory runs out. */
bool edit_list_nearby(edit *edit, record_kind kind, cm_region region);
/* For improvements, whose keys are columns: the next in a region after `last`, which may be NULL or
 * removed. NULL when there are no more. */
const void *next_column_record(const cm_map *map, record_kind kind, cm_region region,
                               const void *last);

/* The moves and actions in a log of version 1 were valid when it was written. It does not say which
 * of the timed ones were passed over. */
static inline bool edit_is_prevalidated(const edit *edit)
{
    return edit->map->version_1_rules && !edit->is_timed;
}

/* An effect on something, where it is now. `cause` may be NULL. */
cm_effect layer_effect(const cm_map *map, int32_t x, int32_t z, const cm_layer *layer,
                       cm_effect_kind kind, const char *cause);
cm_effect piece_effect(const cm_map *map, const piece *piece, cm_effect_kind kind,
                       const char *cause);
cm_effect door_effect(const cm_aperture *door, cm_effect_kind kind, const char *cause);
cm_effect breach_effect(const cm_aperture *hole, const char *what, const char *wall);
cm_effect token_effect(const token *token, cm_effect_kind kind, const char *cause);
/* Notes an effect, if anyone is listening. Its texts must last to the end of the edit. */
cm_status edit_report(edit *edit, cm_effect effect);
/* Notes once, as rectangles, where the whole edit changed a column or record. */
cm_status report_changes(edit *edit);

#define refuse(edit, ...) fail((edit)->error, CM_REFUSED, __VA_ARGS__)
/* Refuses with COLLISION, in words that tell of `unit` and are used only if that is not hidden. */
#define refuse_collision(edit, unit, ...)                                    \
    (is_hidden_from(&(unit)->token, NO_TEAM)                                 \
         ? fail_because((edit)->error, CM_REASON_COLLISION, UNSEEN_OBSTACLE) \
         : fail_because((edit)->error, CM_REASON_COLLISION, __VA_ARGS__))
/* What would make a file invalid makes a commit refused. */
cm_status as_refusal(edit *edit, cm_status status);

#endif
