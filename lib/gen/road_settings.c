/* The `roads` of a recipe. The stage of towns lays them. */
#include "gen/recipe.h"
#include "gen/stage_roads.h"

static const field tier_fields[] = {
    FIELD(road_tier, width, FIELD_REAL, .min = 1, .max = 16),
    FIELD(road_tier, shoulder, FIELD_REAL, .max = 8),
    FIELD(road_tier, grade, FIELD_REAL, .min = 0.02, .max = 1),
    FIELD(road_tier, smoothing, FIELD_INT, .max = 256),
    FIELD(road_tier, surface, FIELD_WORD),
    FIELD(road_tier, verge, FIELD_WORD),
    FIELD(road_tier, deck, FIELD_WORD),
    FIELD(road_tier, pier, FIELD_WORD),
};

#define TIER(title, wide, margin, steepest, smooth, top, side, span, post)                        \
    {                                                                                             \
        FORM(title, road_tier, tier_fields), .defaults = &(const road_tier)                       \
        {                                                                                         \
            .width = (wide), .shoulder = (margin), .grade = (steepest), .smoothing = (smooth),    \
            .surface.text = (top), .verge.text = (side), .deck.text = (span), .pier.text = (post) \
        }                                                                                         \
    }

static const form tier_forms[ROAD_TIERS] = {
    TIER("a highway", 5, 1, 0.12, 24, "asphalt", "gravel", "concrete", "concrete"),
    TIER("a branch road", 3, 1, 0.18, 16, "gravel", "dirt", "masonry", "masonry"),
    TIER("a rugged road", 3, 0, 0.28, 8, "dirt", "dirt", "planks", "timber"),
    TIER("a trail", 1.5, 0, 0.45, 4, "dirt", "dirt", "planks", "timber"),
};

#define TIER_FIELD(key, tier) \
    FIELD_AS(key, road_settings, tiers[tier], FIELD_STRUCT, .form = &tier_forms[tier])

static const field road_fields[] = {
    TIER_FIELD("highway", CM_ROAD_HIGHWAY),
    TIER_FIELD("branch", CM_ROAD_BRANCH),
    TIER_FIELD("rugged", CM_ROAD_RUGGED),
    TIER_FIELD("trail", CM_ROAD_TRAIL),
    FIELD(road_settings, trails, FIELD_INT, .max = 256),
};

static const form roads_form = {FORM("the roads", road_settings, road_fields),
                                .defaults = &(const road_settings){.trails = INT_UNSET}};

cm_status paving_material(const cm_recipe *recipe, const reader *reader, const word *name,
                          uint8_t *type)
{
    TRY(recipe_solid(recipe, reader, name, type));
    return recipe->base->materials[*type]->cost > 0
               ? CM_OK
               : fail_at(reader, name, "'%s' cannot be walked on", name->text);
}

static cm_status prepare_roads(cm_recipe *recipe, const reader *reader, void *value)
{
    road_settings *settings = value;
    for (road_tier *tier = settings->tiers; tier < settings->tiers + ROAD_TIERS; tier++) {
        TRY(paving_material(recipe, reader, &tier->surface, &tier->surface_type));
        TRY(paving_material(recipe, reader, &tier->verge, &tier->verge_type));
        TRY(paving_material(recipe, reader, &tier->deck, &tier->deck_type));
        TRY(paving_material(recipe, reader, &tier->pier, &tier->pier_type));
    }
    if (recipe_settings(recipe, &towns_stage))
        return CM_OK;
    return fail_at(reader, node_find(recipe->root, "roads"),
                   "roads join towns, and the recipe has none: add towns");
}

const recipe_stage roads_stage = {
    .key = "roads",
    .settings = ITEM(road_settings, FIELD_STRUCT, .form = &roads_form),
    .prepare = prepare_roads,
};
