/* A commit is a kind and its arguments: the Command pattern. A kind is a form for those, and a
 * function that applies them in an edit. This is all that most kinds need of the core. */
#ifndef COMMIT_COMMIT_H
#define COMMIT_COMMIT_H

#include "text/notation.h"

struct edit;

typedef struct commit_kind {
    const char *name;
    const char *alias; /* another spelling, or NULL */
    const form *form;  /* of its arguments */
    cm_status (*apply)(struct edit *edit, const void *arguments);
    const char *summary, *example; /* for --help */
} commit_kind;

typedef struct commit {
    const commit_kind *kind;
    const void *arguments;
    uint32_t line, column; /* where it was written; 0 if a program made it */
    /* If it has lengths in tiles or inches, and was read without a map: what to read again when it
     * runs. Those of its arguments are meanwhile only stand-ins. */
    const node *unscaled;
} commit;

typedef LIST_OF(commit) commit_list;

struct cm_commit {
    arena arena;      /* owns all that the commit points to */
    const char *name; /* of the file that it came from */
    commit root;
    struct logged {
        bool known; /* it was read from a log, which says the rest */
        bool no_collapse, no_span;
        uint64_t before, after;                 /* the map's hashes */
        const struct restore_arguments *result; /* or NULL */
        bool is_version_1;
    } logged;
};

/* An empty commit, whose root the caller sets. `name` may be NULL. */
cm_status commit_new(const char *name, cm_commit **commit, cm_error *error);
/* Ends the making of one: frees it unless `status` is CM_OK, and passes that on. */
cm_status commit_finish(cm_status status, cm_commit **commit);
/* Makes a commit of a deep copy of `arguments`, in the arena of `owner`. */
cm_status commit_make(cm_commit *owner, const commit_kind *kind, const void *arguments,
                      commit *made, cm_error *error);
/* Puts a commit's place, its kind and `verdict` before the edit's error. */
void name_commit_in_error(const struct edit *edit, const commit *named, const char *verdict);
/* Does that if it failed, and passes `status` on. */
cm_status commit_blame(const struct edit *edit, const commit *failed, cm_status status);
/* These apply parts of the commit in progress, and leave its substep open. */
cm_status commit_run(struct edit *edit, const commit *commit);
cm_status commit_run_all(struct edit *edit, const commit_list *commits);

/* Every kind, a line or two for each family's file. commit/kinds.c finds them by name. */
extern const commit_kind set_layer_kind, remove_layer_kind, resize_layer_kind, retype_layer_kind,
    split_layer_kind;
extern const commit_kind set_material_kind, set_spawn_kind, remove_spawn_kind, set_rules_kind,
    end_match_kind;
extern const commit_kind set_zone_kind, remove_zone_kind;
extern const commit_kind set_panel_kind, remove_panel_kind;
extern const commit_kind set_aperture_kind, remove_aperture_kind, set_link_kind, remove_link_kind;
extern const commit_kind place_unit_kind, drop_object_kind, remove_token_kind, apply_status_kind,
    remove_status_kind;
extern const commit_kind set_detection_kind;
extern const commit_kind make_noise_kind;
extern const commit_kind set_light_kind, remove_light_kind;
extern const commit_kind move_unit_kind;
extern const commit_kind push_unit_kind;
extern const commit_kind use_action_kind;
extern const commit_kind field_event_kind, wait_kind;
extern const commit_kind collapse_kind;
extern const commit_kind apply_damage_kind, crater_kind;
extern const commit_kind heal_kind;
extern const commit_kind set_improvement_kind, remove_improvement_kind, pillage_improvement_kind;
extern const commit_kind restore_kind, undo_kind, redo_kind;

#endif
