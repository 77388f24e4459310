/* One file of a template, as it was typed: colmap-template(5). Nothing here depends on a map. */
#ifndef STAMP_TEMPLATE_SYNTAX_H
#define STAMP_TEMPLATE_SYNTAX_H

#include "base/keymap.h"
#include "base/vec.h"
#include "commit/commit.h"
#include "commit/polyline.h"

/* The `type` of a layer that makes room and builds nothing. */
#define AIR "air"
#define TOO_LARGE "the template expands past the limit of %d nodes", MAX_EXPANSION
#define BAD_SNAP "snap must be 0.25, 0.5, 1 or none"
#define HOW_TO_PLAN "write a plan as lines after '%s: |', or as a list of rows in quotes"

typedef struct template_file template_file;

/* Things are what a template places besides layers. Each is a commit, typed with that commit's own
 * keys, except for those that say where it goes. A kind has a list at the top of a template and a
 * key in the legend. They are placed in this order. */
enum {
    THING_PANEL,
    THING_ZONE,
    THING_APERTURE,
    THING_LINK,
    THING_IMPROVEMENT,
    THING_SPAWN,
    THING_TOKEN,
    THING_KINDS
};

/* The keys that say where, beside `y` and `at`. */
enum thing_shape {
    THING_HAS_REGION = 1,  /* region; in a plan, equal glyphs that touch are one thing */
    THING_HAS_POLYGON = 2, /* polygon */
    THING_HAS_HEIGHTS = 4, /* bottom and top */
    THING_HAS_END = 8,     /* to and to_y */
    THING_HAS_LINE = 16,   /* line; in a plan, it may be drawn on a side or a diagonal */
    THING_HAS_SILL = 32    /* sill and pane */
};

typedef struct thing_kind {
    const char *key, *plural, *title;
    const commit_kind *commit;
    const commit_kind *as_object; /* in its place, for `kind: object`; or NULL */
    unsigned shape;
    record_kind names; /* the records among which its name is unique; RECORD_KINDS if it has none */
} thing_kind;

/* In the columns and heights of its own file. */
typedef struct thing_location {
    double y, to_y, bottom, top, sill; /* NAN if left out, but for `y` */
    cm_column at, to;
    cm_region region; /* once read, this is set however it was typed, but for a line */
    LIST_OF(cm_vertex) polygon, line;
    word pane;
} thing_location;

typedef struct thing_spec {
    const thing_kind *kind;
    const commit_kind *commit;
    const void *arguments;
    thing_location where;
    const node *node;
} thing_spec;

extern const thing_kind thing_kinds[THING_KINDS];

/* The key under which a commit takes the name of what it makes. NULL if it takes none. */
const field *name_field(const commit_kind *kind);

/* A layer in a legend or a box. */
typedef struct template_layer {
    layer_spec layer;
    bool replace;
    cm_region region; /* of a box; empty in a legend, and for ground under everything */
    bool ground;      /* it is listed under `ground` */
    const node *node;
} template_layer;

/* What a glyph stands for: runs of its file's `layers` and `glyph_things`. */
typedef struct legend_entry {
    size_t first_layer, layer_count;
    size_t first_thing, thing_count;
} legend_entry;

typedef struct storey_spec {
    double y;
    cm_column at;
    const node *plan, *walls;
    bool ground;
    bool repeats; /* an earlier one has the same `y` and `at` */
} storey_spec;

/* Equal glyphs side by side in a plan. */
typedef struct glyph_run {
    size_t glyph, storey;
    cm_region region;
    uint32_t line, column;
    bool slants; /* its panels and apertures are a glyph_stroke's */
} glyph_run;

/* A glyph along the sides of columns, or across one. Its ends are corners. */
typedef struct glyph_stroke {
    size_t glyph, storey;
    cm_column from, to;
    uint32_t line, column;
} glyph_stroke;

typedef enum roof_style {
    ROOF_FLAT,
    ROOF_GABLE
} roof_style;

typedef enum ridge_axis {
    RIDGE_LONGER,
    RIDGE_X,
    RIDGE_Z
} ridge_axis;

typedef struct roof_spec {
    word type, ends;
    roof_style style;
    ridge_axis ridge;
    cm_region region; /* no width if it was left out */
    double y, thickness, pitch;
    int32_t overhang;
    bool replace;
    const node *node;
} roof_spec;

typedef struct include_spec {
    const char *name;
    cm_column at;
    double y;
    int32_t rot;
    bool mirror;
    const node *node;
    const template_file *file;
} include_spec;

typedef struct template_material {
    cm_material material;
    const node *node;
} template_material;

/* The keys of a file that say how it is placed. */
typedef struct template_settings {
    const char *name;
    int seat; /* a cm_seat, less CM_SEAT_LEVEL */
    double snap, y;
    cm_column at, origin;
    int32_t rot, apron;
    bool mirror, replace;
} template_settings;

struct template_file {
    const char *path;
    const char *provided_name; /* if it is not from the disk: what its provider calls it */
    size_t number;             /* its place in the template's list */
    cm_buffer text;
    document *document;
    const node *root;
    uint64_t weight; /* the nodes that it expands to, includes and all */
    int depth;       /* of the files beneath it, itself included; 0 while it is being read */

    template_settings settings;
    cm_region frame;             /* round its plans */
    const node *rules, *commits; /* or NULL */
    VEC(template_material) materials;
    VEC(template_layer) layers;
    VEC(thing_spec) glyph_things, things;
    VEC(legend_entry) glyphs;
    keymap legend; /* from a character to its place in `glyphs` */
    VEC(storey_spec) storeys;
    VEC(glyph_run) runs;
    VEC(glyph_stroke) strokes;
    VEC(roof_spec) roofs;
    VEC(include_spec) includes;
    VEC(word) heights; /* every number that snaps */
    VEC(size_t) line_starts;
};

/* A reader, and the file that it fills. */
typedef struct template_parser {
    reader reader;
    template_file *file;
    keymap storey_places; /* the hashes of their `y` and `at` */
} template_parser;

/* parse_template.c. Fills a file from its root node, leaving its includes unloaded. */
cm_status parse_template_file(template_parser *parser);
/* parse_plan.c. Adds the latest storey's plans to the file's `runs` and `strokes`. */
cm_status parse_plans(template_parser *parser);

/* Counts nodes that the file expands to, and refuses too many. */
cm_status add_weight(template_parser *parser, const node *cause, uint64_t weight);
void template_file_free(template_file *file);

static inline bool node_given(const node *value)
{
    return value && value->kind != NODE_NULL;
}

static inline bool file_gives(const template_file *file, const char *key)
{
    return node_given(node_find(file->root, key));
}

static inline bool is_snap_step(double step)
{
    return step == 0 || step == 0.25 || step == 0.5 || step == 1;
}

/* Where a list is wanted, one value stands for a list of one. */
static inline size_t item_count(const node *list)
{
    return !node_given(list) ? 0 : list->kind == NODE_LIST ? list->count : 1;
}

static inline const node *item_at(const node *list, size_t index)
{
    return list->kind == NODE_LIST ? list->items[index] : list;
}

#endif
