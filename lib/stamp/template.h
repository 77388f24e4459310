/* A template as it was typed: one blueprint for each file. Nothing here depends on a map. */
#ifndef STAMP_TEMPLATE_H
#define STAMP_TEMPLATE_H

#include "base/keymap.h"
#include "base/vec.h"
#include "stamp/place_things.h"
#include "text/notation.h"

/* The `type` of a layer that makes room and builds nothing. */
#define AIR "air"

typedef struct template_file template_file;

#define ANY_HEIGHT .min = -CM_MAX_VERTICAL_BOUNDS, .max = CM_MAX_VERTICAL_BOUNDS

/* A layer in a legend or a box. */
typedef struct template_layer {
    layer_spec layer;
    bool replace;
    const node *node;
} template_layer;

/* What a glyph stands for: runs of its blueprint's courses and glyph_things. */
typedef struct legend_entry {
    size_t first_layer, layer_count;
    size_t first_thing, thing_count;
} legend_entry;

/* Equal glyphs side by side in a plan. */
typedef struct glyph_run {
    size_t glyph;
    cm_region region;
    double y; /* of its storey */
    uint32_t line, column;
} glyph_run;

typedef struct layer_box {
    cm_region region;
    size_t layer_index;
} layer_box;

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
    offset at;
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
    offset at;
    int32_t rot, apron;
    bool mirror, replace;
} template_settings;

struct template_file {
    const char *path;
    const char *provided_name; /* what a shelf calls it */
    size_t number;             /* its place in the template's list */
    cm_buffer text;
    document *document;
    const node *root;
    uint64_t weight; /* the nodes that it expands to */
    int depth;       /* of the files beneath it, itself included; 0 while it is being read */

    template_settings settings;
    cm_region frame;             /* round its plans */
    const node *rules, *commits; /* or NULL */
    VEC(template_material) materials;
    VEC(template_layer) layers;
    VEC(thing_spec) glyph_things, things;
    VEC(legend_entry) glyphs;
    keymap legend; /* from a character to its place in `glyphs` */
    VEC(glyph_run) runs;
    VEC(layer_box) boxes;
    VEC(roof_spec) roofs;
    VEC(include_spec) includes;
    VEC(word) heights; /* every number that snaps */
    VEC(size_t) line_starts;
};

/* Gives the text of files in place of the disk, by their names from the shelf's own folder. */
typedef struct shelf {
    cm_status (*fetch)(void *context, const char *name, const char **text, cm_error *error);
    void *context;
    const char *path, *text; /* of the document that names them */
    bool version_1_rules;
} shelf;

/* The template that a node of the shelf's document spells out, or names as a file. The document
 * must outlive it. */
cm_status template_from_shelf(const shelf *shelf, const node *value, cm_template **made,
                              cm_error *error);

struct cm_template {
    arena arena;
    const shelf *shelf;         /* while it is being read from one */
    VEC(template_file *) files; /* the outermost first */
    VEC(const char *) paths;
    keymap by_identity; /* from a file to its place in `files` */
};

/* The width and height that a template would take on a map with the materials of `map`. */
cm_status template_size(const cm_template *building, const cm_map *map, cm_region *size,
                        cm_error *error);

/* A reader that fills a blueprint. */
typedef struct template_parser {
    reader reader;
    template_file *file;
} template_parser;

typedef cm_status item_parser(template_parser *parser, const node *item);

/* Fills a blueprint from its root node, leaving its inclusions unloaded. */
cm_status parse_template_file(template_parser *parser);
cm_status parse_legend(template_parser *parser, const node *legend);
item_parser parse_storey, parse_layer, note_height;
/* Calls `parse` on each item of a list. One value stands for a list of one. */
cm_status parse_each(template_parser *parser, const node *list, item_parser *parse);
/* Reads a thing. In a legend it has no `at`. */
cm_status parse_thing(template_parser *parser, const thing_kind *kind, const node *item,
                      bool in_legend, thing_spec *parsed);
/* A copy of a mapping, without the keys that `unwanted` is true of. */
cm_status mapping_without(const reader *reader, const node *mapping, bool (*unwanted)(const char *),
                          node *rest);
/* Records the heights among a mapping's values, for snapping to report on. */
cm_status note_heights(template_parser *parser, const node *mapping);
cm_status add_weight(template_parser *parser, const node *cause, uint64_t weight);

/* A key whose node is kept, to be parsed in its turn. */
#define PART(owner, member, field_flags)                                                 \
    {                                                                                    \
        .key = #member, .offset = offsetof(owner, member), .size = sizeof(const node *), \
        .type = FIELD_NODE, .flags = (field_flags)                                       \
    }

extern const form offset_form, area_form;

static inline bool node_given(const node *value)
{
    return value && value->kind != NODE_NULL;
}

static inline bool is_snap_step(double step)
{
    return step == 0 || step == 0.25 || step == 0.5 || step == 1;
}

/* cm_template_stamp for one building of many. Unless `serial` is 0, a name that the map has already
 * is not taken over, but gets a dash and that number. */
cm_status template_stamp(const cm_template *building, const cm_map *map,
                         const cm_stamp_options *options, size_t serial, cm_commit **commit,
                         cm_error *error);

#endif
