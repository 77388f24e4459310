/* What apply_damage and heal act on: some layers, a unit, an aperture, or pieces of panels. */
#ifndef COMMIT_TARGETS_H
#define COMMIT_TARGETS_H

#include "commit/layer_commits.h"
#include "commit/polyline.h"
#include "world/piece_damage.h"

typedef struct targets {
    cm_region region;
    int32_t surface;
    struct layer_filter where;
    const char *unit, *aperture, *panel;
    polyline line;
    double bottom, top;
} targets;

/* What to do to each kind of thing. An aperture is its door, and the pieces of its glass. */
typedef struct target_changes {
    layer_change *layer;
    piece_change_fn *piece;
    cm_status (*door)(edit *edit, const void *context, const cm_aperture *door);
    cm_status (*unit)(edit *edit, const void *context, const token *unit);
} target_changes;

extern const form targets_form;

/* How many of the four kinds are given. */
int count_targets(const targets *given);
/* What is wrong with the keys that narrow them down; or NULL. */
const char *check_targets(const targets *given);
/* One kind must be given. */
cm_status change_targets(edit *edit, const targets *given, const target_changes *change,
                         const void *context);

#endif
