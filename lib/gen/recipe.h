/* A recipe as it was read, with every file that it names. */
#ifndef GEN_RECIPE_H
#define GEN_RECIPE_H

#include "base/vec.h"
#include "gen/stage.h"

typedef struct recipe_file {
    const char *name; /* relative to the recipe */
    const char *text;
} recipe_file;

struct cm_recipe {
    arena arena;
    const char *name, *text;
    document *document;
    const node *root;
    cm_map *base; /* one empty column, with the recipe's rules and materials */
    int32_t width, height, vertical_bounds;
    uint32_t seed;
    /* The generator that made the map it came from, or 0. Such a recipe reads nothing from disk. */
    int32_t stored_by;
    bool has_buildings; /* of its own, which generator 2 stamps otherwise than 1 did */
    bool sized;         /* it gives a size */
    bool from_disk;     /* its name is a path that was read */
    void *settings[MOST_STAGES];
    VEC(recipe_file) files;  /* those that it spells out, then those that were read */
    VEC(const char *) paths; /* of all that was read from disk */
    VEC(cm_template *) templates;
};

typedef struct recipe_source {
    const char *text;
    size_t size;
    const char *name;
    const cm_heights *heights; /* may be NULL */
    int32_t stored_by;
} recipe_source;

cm_status recipe_new(const recipe_source *source, cm_recipe **recipe, cm_error *error);

/* The text of a file that the recipe holds already; otherwise NULL. */
const char *recipe_find_file(const cm_recipe *recipe, const char *name);
/* Reads a file from beside the recipe. The caller frees `bytes`, whether or not it succeeds. */
cm_status recipe_read_file(cm_recipe *recipe, const char *name, cm_buffer *bytes, cm_error *error);
/* Holds a copy of `text` under `name`. */
cm_status recipe_keep_file(cm_recipe *recipe, const char *name, const cm_buffer *text,
                           cm_error *error);

cm_status record_origin(cm_map *map, const cm_recipe *recipe, cm_error *error);
/* Makes the land of `options->recipe` on an empty map. */
cm_status recipe_follow(cm_map *map, const cm_generate_options *options, cm_error *error);

#endif
