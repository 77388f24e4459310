/* The state of one stamp, and its stages in order. */
#ifndef STAMP_STAMPER_H
#define STAMP_STAMPER_H

#include "commit/aperture_commits.h"
#include "commit/panel_commits.h"
#include "commit/transform.h"
#include "map/panel_ground.h"
#include "stamp/template_loader.h"

#define USE_REPLACE " (move the template, or set 'replace')"
#define MEETS_SPAWN "this meets spawn %d at %d,%d" USE_REPLACE
#define SPAWN_HEADROOM ((cm_walker)DEFAULT_WALKER).height
#define NEAR_SILL 0.5 /* metres: a floor this near to an aperture's y is its sill */

/* Where something was typed. */
typedef struct source_position {
    const char *path;
    uint32_t line, column;
    bool drawn; /* in a plan, where each column of a run has a glyph of its own */
} source_position;

/* One layer over a region. Heights are measured from the seat, and rounded to floats only once
 * they are on the map, so that faces typed to touch do touch. */
typedef struct placed_layer {
    cm_region region;
    double bottom[4], top[4];
    uint8_t type, integrity;
    bool air, replace;
    bool ground;  /* it gives way to every other layer */
    bool footing; /* it builds nothing, but has the columns under a panel levelled */
    bool repeats; /* its storey lies just where an earlier one does */
    orientation orientation;
    source_position source;
} placed_layer;

typedef struct placed_thing {
    cm_region region; /* first, for merge_rectangles */
    const thing_spec *thing;
    double y;    /* from the seat */
    double snap; /* of its file */
    orientation orientation;
    source_position source;
    cm_vertex *points; /* of its line, if it has one; then `region` is empty */
    size_t point_count;
} placed_thing;

/* A file's `commits`, and where its column 0,0 has gone. */
typedef struct placed_script {
    const template_file *file;
    cm_region corner;
    orientation orientation;
} placed_script;

/* All that was laid since some moment. */
typedef struct layout_group {
    size_t first_layer, first_thing, first_script;
    cm_region bounds;
} layout_group;

/* A column that the stamp may change. */
typedef struct stamp_column {
    int32_t x, z;
    int32_t distance;     /* in columns, from the footprint */
    size_t first, count;  /* its run of `coverage`; none in the apron */
    double max_offset[4]; /* how far each corner of its ground may be from the level */
    bool queued;          /* to pass `max_offset` on */
} stamp_column;

typedef enum diff_op_kind {
    DIFF_REMOVE,
    DIFF_RESIZE,
    DIFF_SET
} diff_op_kind;

/* One change to the layers of some columns. */
typedef struct diff_op {
    cm_region region; /* first, for merge_rectangles */
    diff_op_kind kind;
    int32_t index;  /* of the layer removed or resized */
    cm_layer layer; /* what is set, or resized to */
} diff_op;

typedef struct stamper {
    const cm_template *building;
    cm_template *scaled; /* its own, which `building` then is; or NULL */
    const cm_map *map;
    cm_stamp_options options;
    cm_error *error;
    size_t serial; /* as for template_stamp */
    bool on_lot;   /* it is placed by its corner, even if it has an origin */
    cm_seat seat;
    bool replace;
    bool spares_paving; /* it stands on that, and does not clear it away */
    bool has_level;     /* `y` is settled, and is for CM_SEAT_LEVEL */
    double y;           /* of the template's height 0; above the ground for CM_SEAT_FOLLOW */
    double apron_step;  /* the greatest that the apron leaves, where it may go no farther */
    cm_column apron_step_at;

    arena arena;
    placed_layer **resolved; /* each file's `layers`, snapped but not yet placed */
    VEC(placed_layer) layers;
    VEC(placed_thing) things;
    VEC(placed_thing) drawn_cells; /* single glyphs, until merge_drawn_cells */
    VEC(placed_script) scripts;
    keymap times_placed;         /* how often each thing has been named */
    size_t unnamed[THING_KINDS]; /* likewise for those that have no name of their own */
    keymap renamed;              /* the hashes of the names that got the serial */
    VEC(uint64_t) coverage;      /* a column_key above a layer's coverage_rank; sorted */
    VEC(stamp_column) columns;   /* the footprint, and then the apron */
    keymap column_index;

    cm_commit *result;
    VEC(commit) commits;
    size_t applied; /* how many of them `draft` has had */
    cm_map *draft;
} stamper;

#define fail_from(stamper, where, status, ...) \
    (error_set((stamper)->error, status, __VA_ARGS__), blame_source((stamper), (where)), status)

#define stamp_notify(stamper, ...) \
    notify((stamper)->options.notice, (stamper)->options.notice_context, __VA_ARGS__)

static inline void blame_source(const stamper *stamper, source_position source)
{
    blame(&(reader){.name = source.path, .error = stamper->error}, source.line, source.column);
}

static inline source_position source_of(const template_file *file, const node *node)
{
    return (source_position){file->path, node->line, node->column, false};
}

static inline const template_file *outermost_file(const stamper *stamper)
{
    return stamper->building->files.items[0];
}

/* Ground comes first, and otherwise layers are in the order of laying. */
static inline uint32_t coverage_rank(const stamper *stamper, size_t index)
{
    return (uint32_t)!stamper->layers.items[index].ground << 31 | (uint32_t)index;
}

static inline const placed_layer *column_layer(const stamper *stamper, const stamp_column *target,
                                               size_t index)
{
    ASSERT(index < target->count);
    return &stamper->layers.items[stamper->coverage.items[target->first + index] & INT32_MAX];
}

/* NULL unless the template has layers or footings there. */
static inline const stamp_column *footprint_at(const stamper *stamper, int32_t x, int32_t z)
{
    size_t found = keymap_get(&stamper->column_index, column_key(x, z));
    return found != KEYMAP_ABSENT && stamper->columns.items[found].count
               ? &stamper->columns.items[found]
               : NULL;
}

static inline bool is_panel(const placed_thing *placed)
{
    return placed->thing->kind == &thing_kinds[THING_PANEL];
}

static inline polyline line_of(const placed_thing *placed)
{
    return (polyline){{placed->points, placed->point_count}, false};
}

static inline cm_status add_placed_layer(stamper *stamper, const placed_layer *placed)
{
    if (stamper->layers.count >= MAX_EXPANSION)
        return fail_from(stamper, placed->source, CM_LIMIT, TOO_LARGE);
    return vec_push(&stamper->layers, *placed) ? CM_OK : fail_memory(stamper->error);
}

/* Adds a commit to the result. */
static inline cm_status add_commit(stamper *stamper, const commit_kind *kind, const void *arguments)
{
    commit made;
    TRY(commit_make(stamper->result, kind, arguments, &made, stamper->error));
    return vec_push(&stamper->commits, made) ? CM_OK : fail_memory(stamper->error);
}

static inline double snap_step(const stamper *stamper, const template_file *file)
{
    return isnan(stamper->options.snap) ? file->settings.snap : stamper->options.snap;
}

/* draft.c. Applies to the draft the commits that it has not had. `cause` may be all zero. */
cm_status update_draft(stamper *stamper, source_position cause);

/* lay_lines.c. Adds a thing along a line, whose points it copies. */
cm_status lay_line(stamper *stamper, placed_thing placed, const cm_vertex *points, size_t count);
/* Adds the panels and apertures of a file's `strokes`. */
cm_status lay_strokes(stamper *stamper, const template_file *file);
/* Widens a region to hold the lines of the things from `first` on. Round one straight wall, it has
 * no width or no height. */
cm_region bounds_with_lines(const stamper *stamper, size_t first, cm_region bounds);

/* The parts of a line that is on the map, each within one column or along one side.
 *     for (panel_parts walk = parts_of_panel(stamper, placed); next_panel_part(&walk);)
 *         use(walk.parts.part); */
typedef struct panel_parts {
    polyline line;
    cm_region whole;
    size_t index; /* of the point that ends the segment in hand */
    line_parts parts;
} panel_parts;

panel_parts parts_of_panel(const stamper *stamper, const placed_thing *placed);
bool next_panel_part(panel_parts *walk);
/* Of a panel, from the seat. */
height_range panel_heights(const placed_thing *placed);

/* layout.c. The decimal that a float was read from, so that 2.1 + 2.1 meets 4.2. */
double as_typed(float height);
/* Fills `layers`, `things` and `scripts` in the map's columns, and the footprint. */
cm_status lay_template(stamper *stamper);
/* The same, but it only finds their width and height, and needs no room on the map. */
cm_status measure_template(stamper *stamper, cm_region *size);

/* roofs.c. */
cm_status lay_roof(stamper *stamper, const template_file *file, const roof_spec *roof,
                   const layout_group *laid);

/* seat.c. Settles `y`, and adds the apron to `columns`. */
cm_status seat_template(stamper *stamper);
/* What the heights of a column's placed layers are measured from. */
void seat_datum(const stamper *stamper, int32_t x, int32_t z, float datum[4]);
/* The same along a part of a line; along a side, the higher of the two columns'. */
height_range seat_datum_along(const stamper *stamper, const clipped_line *part);
/* The index of the topmost layer of natural ground, or -1. */
int ground_index(const cm_map *map, stack layers);
/* The layer whose top is nearest to `y`, among those that no solid lies on; -1 if there is none. */
int floor_nearest(const cm_map *map, stack layers, double y);
/* The index of a road or floor on that ground, or of a built bottom layer, that the template is to
 * stand on; or -1. */
int paving_index(const stamper *stamper, stack layers);
/* Moves the ground's top to where the seat wants it. False, with no change, if that would disturb
 * anything buried in it. */
bool grade_ground(const stamper *stamper, const stamp_column *target, column *column);

/* clear_panels.c. Refuses the map's panels and thin doors that are in the way, or removes them. */
cm_status clear_panels(stamper *stamper);

/* fit_columns.c. Works out what each column becomes, and adds the commits that make it so. */
cm_status fit_columns(stamper *stamper);

/* place_panels.c. Adds the commits of a panel, given all but its line and heights. */
cm_status place_panel(stamper *stamper, const placed_thing *placed, set_panel_arguments *set);
/* The heights on the map of a part of its line. */
height_range piece_heights(const stamper *stamper, const placed_thing *placed,
                           const clipped_line *part);
/* Refuses a panel that stands across a spawn of the map, once its openings are cut. */
cm_status check_panels_spare_spawns(stamper *stamper);
/* Gives an aperture its line and sill, and cuts it from any panel there. `sill` may be NAN. */
void place_on_line(const stamper *stamper, const placed_thing *placed, double sill,
                   set_aperture_arguments *aperture);
/* Builds it, and its pane. */
cm_status build_on_line(stamper *stamper, const placed_thing *placed,
                        const set_aperture_arguments *aperture);

/* place_things.c. Names a thing and builds it in the draft, once the layers stand there. */
cm_status place_thing(stamper *stamper, const placed_thing *placed);
/* A node of a file's `commits`, found under `key`, with the names that the things were given. NULL
 * when memory runs out. */
const node *rename_things(stamper *stamper, const char *key, const node *given);

#endif
