/* Things are what a template places besides layers. Each is a commit, typed with that commit's own
 * keys, except for those that say where it goes. A kind of thing is a row in stamp/things.c, which
 * gives it both a list at the top of a template and a key in the legend. */
#ifndef STAMP_PLACE_THINGS_H
#define STAMP_PLACE_THINGS_H

#include "commit/commit.h"

struct stamper;
struct placed_thing;

typedef struct offset {
    int32_t x, z;
} offset;

/* The keys that say where, beside `y` and `at`. */
enum thing_shape {
    THING_HAS_REGION = 1, /* region; in a plan, equal glyphs that touch are one thing */
    THING_HAS_VOLUME = 2, /* polygon, bottom and top */
    THING_HAS_END = 4     /* to and to_y */
};

typedef struct thing_kind {
    const char *key, *plural, *title;
    const commit_kind *commit;
    const commit_kind *as_object; /* in its place, for `kind: object`; or NULL */
    unsigned shape;
    /* Its name is a place's if this is RECORD_SPAWN or RECORD_TOKEN; RECORD_KINDS if it has none.
     */
    record_kind names;
    /* Puts into the commit's arguments where it goes, on a site whose layers already stand. */
    cm_status (*place)(struct stamper *stamper, const struct placed_thing *placed, void *arguments);
} thing_kind;

/* In the columns and heights of its own file. */
typedef struct thing_location {
    double y, to_y, bottom, top; /* NAN if left out, but for `y` */
    offset at, to;
    cm_region region; /* once read, this is set however it was typed */
    LIST_OF(cm_vertex) polygon;
} thing_location;

typedef struct thing_spec {
    const thing_kind *kind;
    const commit_kind *commit;
    const void *arguments;
    thing_location where;
    const node *node;
} thing_spec;

enum {
    THING_KINDS = 6
};

/* In the order in which they are placed. */
extern const thing_kind thing_kinds[THING_KINDS];

/* The key under which a commit takes the name of what it makes. NULL if it takes none. */
const field *name_field(const commit_kind *kind);

#endif
