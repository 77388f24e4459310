#include "gen/default_buildings.h"
#include "gen/dredge.h"
#include "gen/recipe.h"
#include "gen/stage_roads.h"
#include "map/geography.h"
#include "stamp/template.h"

#include <stdlib.h>

enum {
    USUAL_SMALLEST = 12,
    LEAST_SPACING = 4,
    LATTICE_SIDE = 320 /* along a side of the lattice */
};

/* ---- The recipe ---- */

static const field design_fields[] = {
    FIELD_AS("template", building_design, source, FIELD_NODE, .flags = REQUIRED),
    FIELD(building_design, weight, FIELD_INT, .min = 1, .max = 1000),
    FIELD(building_design, most, FIELD_INT, .min = 1, .max = 1000),
};

static const form design_form = {FORM("a building", building_design, design_fields),
                                 .defaults = &(const building_design){.weight = 1}};

static const field town_fields[] = {
    FIELD(town_settings, count, FIELD_INT, .min = 1, .max = MOST_TOWNS),
    FIELD(town_settings, highway_nodes, FIELD_INT, .max = MOST_TOWNS),
    FIELD(town_settings, largest, FIELD_INT, .min = 8, .max = 256),
    FIELD(town_settings, smallest, FIELD_INT, .min = 8, .max = 256),
    FIELD(town_settings, street, FIELD_WORD),
    FIELD(town_settings, street_width, FIELD_INT, .min = 1, .max = 15),
    FIELD(town_settings, block, FIELD_INT, .min = 12, .max = 512),
    FIELD(town_settings, buildings, FIELD_LIST,
          .item = ITEM(building_design, FIELD_STRUCT, .form = &design_form)),
};

static const char *check_towns(const void *value)
{
    const town_settings *settings = value;
    if (settings->street_width % 2 == 0)
        return "street_width must be odd, so that a street has a middle";
    return settings->smallest > settings->largest ? "smallest is more than largest" : NULL;
}

static const town_settings town_defaults = {
    .count = INT_UNSET,
    .highway_nodes = INT_UNSET,
    .largest = 24,
    .smallest = INT_UNSET,
    .street.text = "gravel",
    .street_width = 3,
    .block = 24,
};

static const form towns_form = {FORM("the towns", town_settings, town_fields),
                                .defaults = &town_defaults, .check = check_towns};

static cm_status parse_default_building(cm_recipe *recipe, const default_building *house,
                                        building_design *design, cm_error *error)
{
    cm_template *building;
    if (!vec_reserve(&recipe->templates, 1))
        return fail_memory(error);
    TRY(cm_template_parse(house->text, strlen(house->text), house->name, &building, error));
    recipe->templates.items[recipe->templates.count++] = building;
    *design = (struct building_design){
        .weight = house->weight, .most = house->most, .building = building};
    return CM_OK;
}

static cm_status prepare_towns(cm_recipe *recipe, const reader *reader, void *value)
{
    town_settings *settings = value;
    TRY(paving_material(recipe, reader, &settings->street, &settings->street_type));
    if (settings->smallest == INT_UNSET)
        settings->smallest = MIN(USUAL_SMALLEST, settings->largest);
    size_t own = settings->buildings.count, count = own ? own : DEFAULT_BUILDINGS;
    building_design *designs = arena_zeroed(&recipe->arena, count, sizeof *designs);
    if (!designs)
        return fail_memory(reader->error);
    recipe->has_buildings = own > 0;
    for (size_t i = 0; i < count; i++) {
        building_design *design = &designs[i];
        if (own)
            *design = settings->buildings.items[i];
        TRY(own ? recipe_template(recipe, reader, design->source, &design->building)
                : parse_default_building(recipe, &default_buildings[i], design, reader->error));
        cm_region size;
        TRY(template_size(design->building, recipe->base, &size, reader->error));
        design->front = size.width;
        design->depth = size.height;
    }
    settings->buildings.items = designs;
    settings->buildings.count = count;
    return CM_OK;
}

/* ---- On the cells ---- */

/* What is left to do once there are layers. */
typedef struct town_construction {
    const town *towns;
    const building_lot *lots;
    const deck_column *decks;
    waterside waterside;
    int32_t town_count;
    size_t lot_count, deck_count;
} town_construction;

static cm_status record_towns(const settlement *settlement, cm_error *error)
{
    cm_map *map = settlement->land->map;
    for (int32_t rank = 0; rank < settlement->count; rank++) {
        const town *town = &settlement->towns[rank];
        TRY(map_add_town(map,
                         &(cm_town){town->label, rank + 1, town->x, town->z,
                                    town->radius * map->rules->cell,
                                    rank < settlement->highway_nodes},
                         error));
    }
    return CM_OK;
}

static bool keep_construction(const settlement *settlement)
{
    land *land = settlement->land;
    town_construction *kept = land->stage_state = arena_zeroed(land->arena, 1, sizeof *kept);
    if (!kept)
        return false;
    kept->towns = settlement->towns;
    kept->town_count = settlement->count;
    kept->lot_count = settlement->lots.count;
    if (kept->lot_count)
        kept->lots =
            arena_copy(land->arena, settlement->lots.items, kept->lot_count * sizeof(building_lot));
    kept->decks = plan_bridges(&settlement->works, &kept->deck_count);
    return kept->decks && (kept->lots || !kept->lot_count) &&
           find_waterside(&settlement->works, &kept->waterside);
}

static cm_status plan_towns(settlement *settlement, cm_error *error)
{
    const road_settings *roads = recipe_settings(settlement->land->recipe, &roads_stage);
    TRY(site_towns(settlement, error));
    TRY(record_towns(settlement, error));
    if (roads)
        TRY(plan_roads(settlement, roads, error));
    for (int32_t rank = 0; rank < settlement->count; rank++)
        if (!lay_out_town(settlement, &settlement->towns[rank]))
            return fail_memory(error);
    return earthworks_grade(&settlement->works) && keep_construction(settlement)
               ? CM_OK
               : fail_memory(error);
}

static cm_status shape_towns(land *land, const void *value, cm_error *error)
{
    const town_settings *settings = value;
    settlement settlement = {
        .land = land,
        .settings = settings,
        .spacing = MAX(MAX(land->width, land->height) / LATTICE_SIDE, LEAST_SPACING),
        .towns = arena_zeroed(land->arena, MOST_TOWNS, sizeof(town)),
        .works.land = land,
    };
    cm_status status = settlement.towns ? plan_towns(&settlement, error) : fail_memory(error);
    earthworks_free(&settlement.works);
    free(settlement.lots.items);
    return status;
}

/* ---- On the map ---- */

static cm_status add_spawn(cm_map *map, const town *town, cm_error *error)
{
    cm_spawn spawn = {
        .number = (int32_t)map_record_count(map, RECORD_SPAWN),
        .at = {town->x, town->z, (int32_t)map_column(map, town->x, town->z).count - 1},
        .label = town->label,
    };
    return map_add_record(map, RECORD_SPAWN, &spawn, error);
}

static cm_status stamp_lot(const land *land, const building_lot *lot, size_t serial,
                           cm_error *error)
{
    cm_stamp_options options;
    cm_stamp_options_init(&options, sizeof options);
    options.x = lot->region.x;
    options.z = lot->region.z;
    options.positioned = options.replace = true;
    options.rot = lot->rot;
    options.mirror = lot->mirror;
    options.seat = CM_SEAT_ABSOLUTE;
    options.y = land_at(land, options.x, options.z)->top[0];
    cm_commit *commit;
    land->map->version_1_rules = land->recipe->stored_by == 1;
    TRY(template_stamp(lot->design->building, land->map, &options,
                       land->map->version_1_rules ? 0 : serial, &commit, error));
    cm_status status = cm_map_apply(land->map, commit, NULL, error);
    cm_commit_free(commit);
    return status;
}

static cm_status build_towns(land *land, const void *value, cm_error *error)
{
    (void)value;
    const town_construction *kept = land->stage_state;
    for (size_t i = 0; i < kept->deck_count; i++)
        TRY(build_deck(land->map, &kept->decks[i], error));
    TRY(dredge(land, kept->waterside, error));
    for (int32_t rank = 0; rank < kept->town_count; rank++)
        TRY(add_spawn(land->map, &kept->towns[rank], error));
    for (size_t i = 0; i < kept->lot_count; i++) {
        TRY(stamp_lot(land, &kept->lots[i], i + 1, error));
        land_report(land, (double)i / (double)kept->lot_count);
    }
    return CM_OK;
}

const recipe_stage towns_stage = {
    .key = "towns",
    .settings = ITEM(town_settings, FIELD_STRUCT, .form = &towns_form),
    .prepare = prepare_towns,
    .layers = town_layers,
    .shape = shape_towns,
    .build = build_towns,
};
