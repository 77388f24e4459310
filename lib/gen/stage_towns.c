/* The towns stage. Towns and roads get their heights together, so it does the work of both: sites
 * (gen/town_sites.h), roads (gen/stage_roads.h), streets and lots (here), heights
 * (gen/earthworks.h) and, once there are layers, bridges (gen/bridges.h) and buildings. */
#include "gen/bridges.h"
#include "gen/default_buildings.h"
#include "gen/random.h"
#include "map/geography.h"
#include "stamp/template_loader.h"

#define USUAL_SMALLEST 12

/* A kind of building. Its front is its south side. */
typedef struct building_design {
    const node *source;
    int32_t weight, most; /* `most` in a town, or 0 for any number */
    const cm_template *building;
    int32_t front, depth; /* columns */
} building_design;

typedef struct town_settings {
    site_settings sites;
    int32_t street_width, block;
    named_material street;
    LIST_OF(building_design) buildings;
} town_settings;

typedef struct building_lot {
    const building_design *design;
    cm_region region;
    int32_t rot;
    bool mirror;
} building_lot;

/* One side of a street. */
typedef struct frontage {
    int32_t x, z;    /* where the street starts */
    int along, away; /* sides */
    int32_t length, used;
} frontage;

typedef struct town_plan {
    const land *land;
    const town_settings *settings;
    int32_t kerb; /* the last column of a street, from its middle */
    earthworks works;
    VEC(building_lot) lots;
    /* The town that is being laid out. */
    const town *town;
    size_t first_lot;
    rng rng;
    VEC(frontage) frontages;
} town_plan;

/* What is left to do once there are layers. */
typedef struct town_construction {
    town_sites sites;
    LIST_OF(building_lot) lots;
    bridge_plan bridges;
} town_construction;

/* ---- The recipe ---- */

static const field design_fields[] = {
    FIELD_AS("template", building_design, source, FIELD_NODE, .flags = REQUIRED),
    FIELD(building_design, weight, FIELD_INT, .min = 1, .max = 1000),
    FIELD(building_design, most, FIELD_INT, .min = 1, .max = 1000),
};

static const form design_form = {FORM("a building", building_design, design_fields),
                                 .defaults = &(const building_design){.weight = 1}};

static const field town_fields[] = {
    FIELD_AS("count", town_settings, sites.count, FIELD_INT, .min = 1, .max = MOST_TOWNS),
    FIELD_AS("highway_nodes", town_settings, sites.highway_nodes, FIELD_INT, .max = MOST_TOWNS),
    FIELD_AS("largest", town_settings, sites.largest, FIELD_INT, IN_COLUMNS, .min = 8, .max = 256),
    FIELD_AS("smallest", town_settings, sites.smallest, FIELD_INT, IN_COLUMNS, .min = 8,
             .max = 256),
    FIELD(town_settings, street, FIELD_WORD),
    FIELD(town_settings, street_width, FIELD_INT, IN_COLUMNS, .min = 1, .max = 15),
    FIELD(town_settings, block, FIELD_INT, IN_COLUMNS, .min = 12, .max = 512),
    FIELD(town_settings, buildings, FIELD_LIST,
          .item = ITEM(building_design, FIELD_STRUCT, .form = &design_form)),
};

static const char *check_towns(const void *value)
{
    const town_settings *settings = value;
    if (settings->street_width % 2 == 0)
        return "street_width must be odd, so that a street has a middle";
    return settings->sites.smallest > settings->sites.largest ? "smallest is more than largest"
                                                              : NULL;
}

static const town_settings town_defaults = {
    .sites = {.count = INT_UNSET, .highway_nodes = INT_UNSET, .largest = 24, .smallest = INT_UNSET},
    .street.name.text = "gravel",
    .street_width = 3,
    .block = 24,
};

static const form towns_form = {FORM("the towns", town_settings, town_fields),
                                .defaults = &town_defaults, .check = check_towns};

static cm_status parse_default_building(cm_recipe *recipe, const default_building *house,
                                        building_design *design, cm_error *error)
{
    if (!vec_reserve(&recipe->templates, 1))
        return fail_memory(error);
    cm_template **slot = &recipe->templates.items[recipe->templates.count++];
    TRY(cm_template_parse(house->text, strlen(house->text), house->name, slot, error));
    *design = (building_design){.weight = house->weight, .most = house->most, .building = *slot};
    return CM_OK;
}

static cm_status prepare_towns(cm_recipe *recipe, const reader *reader, void *value)
{
    town_settings *settings = value;
    TRY(recipe_paving(recipe, reader, &settings->street));
    if (settings->sites.smallest == INT_UNSET)
        settings->sites.smallest = MIN(USUAL_SMALLEST, settings->sites.largest);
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

/* About how many layers the buildings add to `area` columns. */
static double town_layers(const void *value, double area)
{
    const double layers_to_a_column = 1.25; /* of the built-in houses, with their streets */
    const site_settings *settings = &((const town_settings *)value)->sites;
    double radius = (settings->largest + settings->smallest) / 2.0;
    double covered = towns_wanted(settings, sqrt(area)) * PI * radius * radius;
    return layers_to_a_column * MIN(covered, area);
}

/* ---- Streets and lots ---- */

enum {
    MOST_SETBACK = 3, /* from a street, where a wide road or the square is in the way */
    GARDEN = 3,       /* columns round a building that are kept open */
    TRIES = 3         /* designs for one lot */
};

static uint32_t random_below(town_plan *plan, uint32_t sides)
{
    return (uint32_t)(rng_next(&plan->rng) >> 32) % sides;
}

static cm_region column_at(const frontage *frontage, int32_t along, int32_t away)
{
    return (cm_region){
        frontage->x + along * side_dx(frontage->along) + away * side_dx(frontage->away),
        frontage->z + along * side_dz(frontage->along) + away * side_dz(frontage->away), 1, 1};
}

/* `length` columns along a street by `depth` away from it. */
static cm_region strip(const frontage *frontage, int32_t along, int32_t away, int32_t length,
                       int32_t depth)
{
    return region_union(column_at(frontage, along, away),
                        column_at(frontage, along + length - 1, away + depth - 1));
}

/* A road that is paved keeps its surface through the town. */
static void pave(const town_plan *plan, const pad *pad)
{
    land_cell *cell = land_at(plan->land, pad->x, pad->z);
    if (!pad->carriageway || plan->land->map->materials[cell->surface - 1]->natural)
        cell->surface = (uint8_t)(plan->settings->street.type + 1);
}

/* At the town's level. With USE_ROAD, they are paved too. */
static bool add_level_pads(town_plan *plan, cm_region region, uint8_t use)
{
    land_mark(plan->land, region, 0, use | USE_TOWN);
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            pad *pad = pad_add(&plan->works, x, z);
            if (!pad)
                return false;
            pad->rise = 0;
            pad->wanted = plan->town->level;
            if (use & USE_ROAD)
                pave(plan, pad);
        }
    return true;
}

/* It runs to the town's edge, unless water stops it. Gives its length, or -1 without memory. */
static int32_t add_street(town_plan *plan, int32_t x, int32_t z, int along)
{
    const town *town = plan->town;
    int32_t kerb = plan->kerb;
    frontage side = {x, z, along, (along + 1) & 3, 0, kerb + 1};
    for (;; side.length++) {
        cm_region middle = column_at(&side, side.length, 0);
        cm_region across = strip(&side, side.length, -kerb, 1, 2 * kerb + 1);
        if (length_2d(middle.x - town->x, middle.z - town->z) > town->radius ||
            !land_is_clear(plan->land, region_grown(across, 2), 0))
            break;
        if (!add_level_pads(plan, across, USE_ROAD))
            return -1;
    }
    frontage other = side;
    other.away = side_opposite(side.away);
    return vec_push(&plan->frontages, side) && vec_push(&plan->frontages, other) ? side.length : -1;
}

static bool add_streets(town_plan *plan)
{
    const town *town = plan->town;
    int32_t block = plan->settings->block, lengths[4];
    cm_region square = region_grown((cm_region){town->x, town->z, 1, 1}, MIN(town->radius / 7, 6));
    if (!add_level_pads(plan, square, USE_ROAD))
        return false;
    for (int side = 0; side < 4; side++)
        if ((lengths[side] = add_street(plan, town->x, town->z, side)) < 0)
            return false;
    for (int32_t out = block; out + block / 3 <= town->radius; out += block)
        for (int side = 0; side < 4; side++)
            for (int turn = 1; turn < 4 && out < lengths[side]; turn += 2)
                if (add_street(plan, town->x + out * side_dx(side), town->z + out * side_dz(side),
                               (side + turn) & 3) < 0)
                    return false;
    return true;
}

/* Its weight, or 0 once the town has all that it may. */
static uint32_t weight_left(const town_plan *plan, const building_design *design)
{
    int32_t built = 0;
    if (!design->most)
        return (uint32_t)design->weight;
    for (size_t i = plan->first_lot; i < plan->lots.count; i++)
        built += plan->lots.items[i].design == design;
    return built >= design->most ? 0 : (uint32_t)design->weight;
}

/* By weighted reservoir sampling. NULL if none is left. */
static const building_design *choose_design(town_plan *plan)
{
    const town_settings *settings = plan->settings;
    const building_design *chosen = NULL;
    uint32_t total = 0;
    for (size_t i = 0; i < settings->buildings.count; i++) {
        uint32_t weight = weight_left(plan, &settings->buildings.items[i]);
        total += weight;
        if (weight && random_below(plan, total) < weight)
            chosen = &settings->buildings.items[i];
    }
    return chosen;
}

/* The least at which a design fits at the frontage's next column; -1 if there is none. */
static int32_t find_setback(const town_plan *plan, const frontage *frontage,
                            const building_design *design)
{
    const land *land = plan->land;
    const town *town = plan->town;
    int32_t first = plan->kerb + 1;
    if (frontage->used + design->front > frontage->length)
        return -1;
    for (int32_t back = 0; back <= MOST_SETBACK; back++) {
        cm_region walls =
            strip(frontage, frontage->used, first + back, design->front, design->depth);
        cm_region whole =
            strip(frontage, frontage->used, first, design->front, design->depth + back);
        double out = length_2d(walls.x + walls.width / 2.0 - town->x,
                               walls.z + walls.height / 2.0 - town->z);
        if (out <= town->radius && land_is_clear(land, walls, USE_ROAD) &&
            land_is_clear(land, region_grown(walls, 2), 0) &&
            land_is_clear(land, region_grown(whole, 1), USE_BUILT))
            return back;
    }
    return -1;
}

static bool add_lot(town_plan *plan, frontage *frontage, const building_design *design,
                    int32_t back)
{
    int32_t first = plan->kerb + 1;
    building_lot lot = {design,
                        strip(frontage, frontage->used, first + back, design->front, design->depth),
                        (frontage->away - CM_NORTH) & 3, random_below(plan, 2)};
    if (back > 0 &&
        !add_level_pads(plan, strip(frontage, frontage->used, first, design->front, back),
                        USE_ROAD))
        return false;
    land_mark(plan->land, lot.region, 0, USE_BUILT);
    land_mark(plan->land, lot.region, GARDEN, USE_KEEP_OPEN);
    /* Houses stand farther apart toward the edge of town. */
    frontage->used +=
        design->front + (int32_t)random_below(plan, 2 + (uint32_t)frontage->used / 10);
    return add_level_pads(plan, region_grown(lot.region, 1), 0) && vec_push(&plan->lots, lot);
}

static bool try_lot(town_plan *plan, frontage *frontage)
{
    for (int attempt = 0; attempt < TRIES; attempt++) {
        const building_design *design = choose_design(plan);
        int32_t back = design ? find_setback(plan, frontage, design) : -1;
        if (back >= 0)
            return add_lot(plan, frontage, design, back);
    }
    return true;
}

/* All streets fill outward together, so that none takes every corner. */
static bool add_lots(town_plan *plan)
{
    for (int32_t out = 0; out <= plan->town->radius; out++)
        for (size_t i = 0; i < plan->frontages.count; i++) {
            frontage *frontage = &plan->frontages.items[i];
            if (frontage->used != out)
                continue;
            if (!try_lot(plan, frontage))
                return false;
            frontage->used++;
        }
    return true;
}

/* A square, two main streets that cross there, side streets a block apart, and lots along them all,
 * clear of the roads. False when memory runs out. */
static bool lay_out_town(town_plan *plan, const town *town)
{
    plan->town = town;
    plan->first_lot = plan->lots.count;
    plan->rng = (rng){lattice_hash(plan->land->seed, town->x, town->z)};
    plan->frontages.count = 0;
    return add_streets(plan) && add_lots(plan);
}

/* ---- On the cells ---- */

static cm_status record_towns(const town_sites *sites, cm_error *error)
{
    cm_map *map = sites->land->map;
    for (int32_t rank = 0; rank < sites->count; rank++) {
        const town *town = &sites->towns[rank];
        TRY(map_add_town(map,
                         &(cm_town){town->label, rank + 1, town->x, town->z,
                                    town->radius * map->rules->cell, rank < sites->highway_nodes},
                         error));
    }
    return CM_OK;
}

static cm_status plan_towns(town_plan *plan, town_construction *todo, cm_error *error)
{
    const land *land = plan->land;
    const road_settings *roads = recipe_settings(land->recipe, "roads");
    TRY(site_towns(land, &plan->settings->sites, &todo->sites, error));
    TRY(record_towns(&todo->sites, error));
    if (roads)
        TRY(plan_roads(&todo->sites, roads, &plan->works, error));
    for (int32_t rank = 0; rank < todo->sites.count; rank++)
        if (!lay_out_town(plan, &todo->sites.towns[rank]))
            return fail_memory(error);
    if (!earthworks_grade(&plan->works) || !plan_bridges(&plan->works, &todo->bridges))
        return fail_memory(error);
    todo->lots.count = plan->lots.count;
    todo->lots.items =
        arena_copy(land->arena, plan->lots.items, plan->lots.count * sizeof(building_lot));
    return todo->lots.items ? CM_OK : fail_memory(error);
}

static cm_status shape_towns(land *land, const void *value, cm_error *error)
{
    const town_settings *settings = value;
    town_plan plan = {land, settings, settings->street_width / 2, .works.land = land};
    town_construction *todo = land->stage_state = arena_zeroed(land->arena, 1, sizeof *todo);
    cm_status status = todo ? plan_towns(&plan, todo, error) : fail_memory(error);
    earthworks_free(&plan.works);
    cm_free(plan.lots.items);
    cm_free(plan.frontages.items);
    return status;
}

/* ---- On the map ---- */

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

static cm_status build_towns(land *land, const void *settings, cm_error *error)
{
    const town_construction *todo = land->stage_state;
    (void)settings;
    TRY(build_bridges(land, &todo->bridges, error));
    for (int32_t rank = 0; rank < todo->sites.count; rank++) {
        const town *town = &todo->sites.towns[rank];
        int32_t top = (int32_t)map_column(land->map, town->x, town->z).count - 1;
        TRY(land_add_spawn(land, (cm_surface){town->x, town->z, top}, town->label, NULL, error));
    }
    for (size_t i = 0; i < todo->lots.count; i++) {
        TRY(stamp_lot(land, &todo->lots.items[i], i + 1, error));
        land_report(land, (double)i / (double)todo->lots.count);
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
