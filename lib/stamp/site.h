/* The work of one stamp. Blueprints are laid out as pieces (lay.c, roof.c), the ground is made
 * ready (seat.c), the pieces go into its columns (fit.c), and what differs from the map becomes
 * commits (changes.c). */
#ifndef STAMP_SITE_H
#define STAMP_SITE_H

#include "commit/move.h"
#include "stamp/template.h"

/* Where something was typed. */
typedef struct origin {
    const char *path;
    uint32_t line, column;
    bool drawn; /* in a plan, where each column of a run has a glyph of its own */
} origin;

/* One layer over a region. Heights are measured from the seat, and rounded to floats only once
 * they are on the map, so that faces typed to touch do touch. */
typedef struct piece {
    cm_region region;
    double bottom[4], top[4];
    uint8_t type, integrity;
    bool air, replace;
    bearing bearing;
    origin origin;
} piece;

typedef struct placed_thing {
    const thing *thing;
    cm_region region;
    double y;    /* from the seat */
    double snap; /* of its file */
    bearing bearing;
    origin origin;
} placed_thing;

/* A file's `commits`, and where its column 0,0 has gone. */
typedef struct placed_script {
    const blueprint *blueprint;
    cm_region corner;
    bearing bearing;
} placed_script;

/* A column that the stamp may change. */
typedef struct plot {
    int32_t x, z;
    int32_t distance;    /* columns from the nearest plot with pieces */
    size_t first, count; /* its run of the site's `cover` */
    double leeway[4];    /* how far each corner of its ground may be from the level */
    bool waiting;        /* to pass its leeway on */
} plot;

typedef enum change_kind {
    CHANGE_REMOVE,
    CHANGE_RESIZE,
    CHANGE_SET
} change_kind;

typedef struct change {
    change_kind kind;
    int32_t index;  /* of the layer removed or resized */
    cm_layer layer; /* what is set, or resized to */
    cm_region region;
} change;

typedef struct site {
    const cm_template *building;
    const cm_map *map;
    cm_stamp_options options;
    cm_error *error;
    size_t serial; /* as for template_stamp */
    cm_seat seat;
    bool replace;
    bool spares_paving; /* it stands on that, and does not clear it away */
    bool has_level;     /* `y` is settled, and is for CM_SEAT_LEVEL */
    double y;           /* of the template's height 0; above the ground for CM_SEAT_FOLLOW */
    double apron_step;  /* the greatest that the apron leaves, where it may go no farther */
    offset apron_step_at;

    arena arena;
    piece **courses; /* by blueprint, and then by course */
    VEC(piece) pieces;
    VEC(placed_thing) things;
    VEC(placed_thing) spreading; /* single glyphs, until join_spreading */
    VEC(placed_script) scripts;
    keymap placings;             /* how often each thing has been named */
    size_t unnamed[THING_KINDS]; /* likewise for those that have no name of their own */
    keymap renamed;              /* the hashes of the names that got the serial */
    VEC(uint64_t) cover; /* each column of each piece, sorted: z, x, and the piece in 32 bits */
    VEC(plot) plots;     /* those with pieces, and then the apron */
    keymap plot_at;
    VEC(change) changes;

    cm_commit *result;
    VEC(commit) commits;
    size_t applied; /* how many of them `draft` has had */
    cm_map *draft;
} site;

#define fail_from(site, where, status, ...) \
    (error_set((site)->error, status, __VA_ARGS__), origin_blame((site), (where)), status)

#define site_notify(site, ...) \
    notify((site)->options.notice, (site)->options.notice_context, __VA_ARGS__)

static inline void origin_blame(const site *site, origin origin)
{
    blame(&(reader){.name = origin.path, .error = site->error}, origin.line, origin.column);
}

static inline origin origin_of(const blueprint *blueprint, const node *node)
{
    return (origin){blueprint->path, node->line, node->column, false};
}

static inline const blueprint *site_outermost(const site *site)
{
    return site->building->blueprints.items[0];
}

static inline const piece *plot_piece(const site *site, const plot *plot, size_t index)
{
    return &site->pieces.items[(uint32_t)site->cover.items[plot->first + index]];
}

/* Adds a commit to the result. */
cm_status site_add(site *site, const commit_kind *kind, const void *arguments);

double snap_step(const site *site, const blueprint *blueprint);
cm_status add_piece(site *site, const piece *piece);
/* Fills `pieces` and `things`, in the map's columns. */
cm_status lay_template(site *site);
/* The same, but it only finds their width and height, and needs no room on the map. */
cm_status measure_template(site *site, cm_region *size);
/* Moves `spreading` to `things`, as few rectangles. */
cm_status join_spreading(site *site);
/* Adds the commit of a thing. */
cm_status place_thing(site *site, const placed_thing *placed);
/* A node of a template's `commits`, found under `key`, with the names that its things were given.
 * NULL when memory runs out. */
const node *rename_things(site *site, const char *key, const node *given);
/* Covers the pieces from `first` on. */
cm_status lay_roof(site *site, const blueprint *blueprint, const roof *roof, size_t first);

/* Settles the site's `y`, and adds the plots of the apron. */
cm_status seat_site(site *site);
/* What the heights of a column's pieces are measured from. */
void seat_datum(const site *site, int32_t x, int32_t z, float datum[4]);
/* The index of the topmost layer of natural ground, or -1. */
int ground_index(const cm_map *map, stack layers);
/* The index of a road or floor on that ground, or of a built bottom layer, that the template is to
 * stand on; or -1. */
int paving_index(const site *site, stack layers);
/* Moves the ground's top to where the seat wants it. False, with no change, if that would disturb
 * anything buried in it. */
bool grade_ground(const site *site, const plot *plot, column *column);

cm_status find_plots(site *site);
cm_status fit_plots(site *site);

/* Records how a column of the map must change to become `after`. */
cm_status note_changes(site *site, int32_t x, int32_t z, stack after);
cm_status commit_changes(site *site);

#endif
