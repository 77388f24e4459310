/* A parsed recipe, and the interface of a stage: what each one gives, and may ask of the recipe.
 * A recipe keeps the text of every file that it names, so that a map can store them all. */
#ifndef GEN_RECIPE_H
#define GEN_RECIPE_H

#include "base/vec.h"
#include "gen/land.h"
#include "text/read.h"

/* Errors get the recipe's name, and the stage's line and key, put before them. A stage that cannot
 * be met fails with CM_REFUSED. */
typedef cm_status stage_fn(land *land, const void *settings, cm_error *error);

/* One key of a recipe, and a row in the table of gen/pipeline.c. */
typedef struct recipe_stage {
    const char *key;
    const field *settings; /* ITEM(town_settings, FIELD_STRUCT, .form = &town_form), or a list */
    bool always;           /* it runs, at its defaults, even if its key is left out */
    bool alone;            /* it makes the whole map: no other stage runs with it */
    /* Each of these may be NULL. */
    /* As the recipe is read: looks up names, and reads the files that the settings name. */
    cm_status (*prepare)(cm_recipe *recipe, const reader *reader, void *settings);
    /* How many layers it needs room for in `area` columns, so that too many are refused at once. */
    double (*layers)(const void *settings, double area);
    stage_fn *shape; /* works on the cells */
    stage_fn *build; /* works on the map, once every stage has shaped and the layers are laid */
} recipe_stage;

enum {
    MOST_STAGES = 16
};

typedef struct chosen_stage {
    const recipe_stage *stage;
    void *settings;
} chosen_stage;

typedef struct recipe_file {
    const char *name; /* relative to the recipe */
    const char *text;
    const char *path; /* that a template was read from; or NULL */
} recipe_file;

struct cm_recipe {
    arena arena;
    const char *name, *text;
    const cm_files *host; /* while it is being read; NULL for the disk */
    document *document;
    const node *root;
    cm_map *base; /* one empty column, with the recipe's rules and materials */
    int32_t width, height, vertical_bounds;
    uint32_t seed;
    /* The generator that made the map it came from, or 0. Such a recipe reads no file. */
    int32_t stored_by;
    bool has_buildings; /* of its own, which generator 2 stamps otherwise than 1 did */
    bool sized;         /* it gives a size */
    bool from_file;     /* its name is a path that was read */
    chosen_stage stages[MOST_STAGES]; /* the stages that run, in order */
    size_t stage_count;
    VEC(recipe_file) files;       /* those that it spells out, then those that were read */
    VEC(const char *) paths;      /* of all that was read */
    VEC(cm_template *) templates; /* NULL for one that failed to load */
};

/* The text of a file that the recipe holds already; otherwise NULL. */
const char *recipe_find_file(const cm_recipe *recipe, const char *name);
/* Reads a file from beside the recipe. The caller frees `bytes`, whether or not it succeeds. */
cm_status recipe_read_file(cm_recipe *recipe, const char *name, cm_buffer *bytes, cm_error *error);
/* Holds a copy of `text` under `name`. */
cm_status recipe_keep_file(cm_recipe *recipe, const char *name, const cm_buffer *text,
                           cm_error *error);

/* Stores the recipe in the map, with the size, seed and files that were used. */
cm_status record_origin(cm_map *map, const cm_recipe *recipe, cm_error *error);

/* The settings of the stage with this key; NULL if it does not run, or has not been read yet. */
const void *recipe_settings(const cm_recipe *recipe, const char *key);

/* A FIELD_WORD that names a material of the catalog, or one of the recipe's own. */
typedef struct named_material {
    word name; /* first, since it alone is read */
    uint8_t type;
} named_material;

/* Looks up its type, which must be solid. Does nothing if the name was left out. */
cm_status recipe_solid(const cm_recipe *recipe, const reader *reader, named_material *solid);
/* The same, for what must bear a walker. */
cm_status recipe_paving(const cm_recipe *recipe, const reader *reader, named_material *paving);
/* The template that a FIELD_NODE spells out, or names as a file. The recipe owns it. */
cm_status recipe_template(cm_recipe *recipe, const reader *reader, const node *value,
                          const cm_template **building);

#endif
