/* A stage of generation: one key of a recipe, and a row in the table of gen/stages.c. */
#ifndef GEN_STAGE_H
#define GEN_STAGE_H

#include "gen/land.h"
#include "text/read.h"

/* Errors get the recipe's name, and the stage's line and key, put before them. A stage that cannot
 * be met fails with CM_REFUSED. */
typedef cm_status stage_fn(land *land, const void *settings, cm_error *error);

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

/* In the order in which they run. Ends with NULL. */
extern const recipe_stage *const stages[];

/* The settings of another stage; NULL if it does not run. */
const void *recipe_settings(const cm_recipe *recipe, const recipe_stage *stage);

/* ---- For `prepare` ---- */

/* A solid material of the catalog, or one of the recipe's own. */
cm_status recipe_solid(const cm_recipe *recipe, const reader *reader, const word *name,
                       uint8_t *type);
/* The template that a FIELD_NODE spells out, or names as a file. The recipe owns it. */
cm_status recipe_template(cm_recipe *recipe, const reader *reader, const node *value,
                          const cm_template **building);

#endif
