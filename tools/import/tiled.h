/* Maps from the Tiled editor. TMX is first put into the shape of the JSON format, so that one
 * reader serves both. */
#ifndef IMPORT_TILED_H
#define IMPORT_TILED_H

#include "json.h"

enum {
    TILED_MAX_CELLS = 1 << 27, /* in the map's rectangle, and in all its layers together */
    TILED_ID_BITS = 0x0FFFFFFF /* of a global tile id; the rest are flips */
};

/* A rectangle of a layer's tiles, in Tiled's coordinates. */
typedef struct tiled_chunk {
    cm_region region;
    uint32_t *tiles;
} tiled_chunk;

/* A layer of tiles or of objects, with what it inherits from its groups. */
typedef struct tiled_layer {
    json_node node;
    const char *name;
    json_t *properties;
    double y;
    cm_vertex offset; /* pixels */
    tiled_chunk *chunks;
    size_t chunk_count;
} tiled_layer;

typedef struct tiled_set {
    json_node node;
    uint32_t first, count;
    json_t *indices; /* of its `tiles`, by id */
} tiled_set;

typedef struct tiled_tile {
    const tiled_set *set;
    uint32_t id;
    json_node node; /* absent if the tileset says nothing of it */
} tiled_tile;

typedef struct tiled_map {
    const import_job *job;
    json_node root;
    json_t *files; /* the path and root of each other that has been read */
    bool isometric;
    cm_vertex tile_size; /* pixels */
    cm_region region;    /* what becomes the map, in Tiled's coordinates */
    tiled_set *sets;
    tiled_layer *layers;
    size_t set_count, layer_count, cells;
} tiled_map;

/* ---- tiled_xml.c ---- */

/* Each element's line is kept under this key. */
#define TILED_PLACE "@place"
json_node tiled_parse_xml(const char *file, const cm_buffer *text);

/* ---- tiled_data.c ---- */

/* Decodes `data` as `layer` says it is encoded. The caller frees the result. */
uint32_t *tiled_decode(json_node layer, json_node data, size_t count);

/* ---- tiled_read.c ---- */

void tiled_read(const import_job *job, tiled_map *map);
void tiled_free(tiled_map *map);
/* Like node_item, but an element of XML is named by its line. */
json_node tiled_item(json_node array, size_t index);
/* These give "" and 0 for an absent member. */
const char *tiled_text(json_node object, const char *key);
double tiled_real(json_node object, const char *key);
const char *tiled_class(json_node object);
/* Reads the file that `reference` names, which lasts as long as the map. */
json_node tiled_open(tiled_map *map, json_node reference);
/* Counts the tiles or properties that `user` is about to copy, against the limit on expansion. */
void tiled_count_copies(json_node user, size_t items);
/* Lays the custom properties of `owner` over `properties`, with their names in lower case. */
void tiled_add_properties(json_t *properties, json_node owner);
/* `user` is blamed if there is no such tile. */
tiled_tile tiled_find_tile(const tiled_map *map, uint32_t gid, json_node user);

/* ---- tiled_legend.c ---- */

typedef struct tiled_legend {
    json_node root; /* absent without --legend */
    json_t *setup;  /* a template of its materials, rules and snap */
} tiled_legend;

/* What a tile stands for on one layer. */
typedef struct tiled_entry {
    json_t *layers, *things; /* two lists, in the notation of a template's legend */
    bool guessed;            /* nothing describes the tile */
    bool plain;              /* nor hints at what it is: it only fills an empty column */
    char place[512];         /* for messages */
} tiled_entry;

tiled_legend tiled_read_legend(const char *path);
/* Whether a word of the name is one that people give to walls. */
bool tiled_sounds_solid(const char *name);
tiled_entry tiled_describe(const tiled_map *map, const tiled_legend *legend,
                           const tiled_layer *layer, uint32_t gid, cm_column at);
/* Stamps `template`, which it releases, at absolute heights. `options` may be NULL. */
void tiled_stamp(cm_map *map, json_t *template, const cm_stamp_options *options, const char *place);
/* A message about text that the importer wrote, without its place in that text. */
const char *tiled_cause(const cm_error *error);
/* Releases `value`. The caller frees the result. */
char *tiled_json_text(json_t *value);

/* ---- tiled_build.c and tiled_objects.c ---- */

cm_map *tiled_build(const tiled_map *map, const tiled_legend *legend);
void tiled_place_objects(tiled_map *map, cm_map *built);

#endif
