#include "gen/stage_roads.h"

#include "gen/road_alignment.h"
#include "map/geography.h"

static const field tier_fields[] = {
    FIELD(road_tier, width, FIELD_REAL, IN_COLUMNS, .min = 1, .max = 16),
    FIELD(road_tier, shoulder, FIELD_REAL, IN_COLUMNS, .max = 8),
    FIELD(road_tier, grade, FIELD_REAL, .min = 0.02, .max = 1),
    FIELD(road_tier, smoothing, FIELD_INT, IN_COLUMNS, .max = 256),
    FIELD(road_tier, surface, FIELD_WORD),
    FIELD(road_tier, verge, FIELD_WORD),
    FIELD(road_tier, deck, FIELD_WORD),
    FIELD(road_tier, pier, FIELD_WORD),
};

#define TIER(title, wide, margin, steepest, smooth, top, side, span, post)                     \
    {                                                                                          \
        FORM(title, road_tier, tier_fields), .defaults = &(const road_tier)                    \
        {                                                                                      \
            .width = (wide), .shoulder = (margin), .grade = (steepest), .smoothing = (smooth), \
            .surface.name.text = (top), .verge.name.text = (side), .deck.name.text = (span),   \
            .pier.name.text = (post)                                                           \
        }                                                                                      \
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

static cm_status prepare_roads(cm_recipe *recipe, const reader *reader, void *value)
{
    road_settings *settings = value;
    for (road_tier *tier = settings->tiers; tier < settings->tiers + ROAD_TIERS; tier++) {
        TRY(recipe_paving(recipe, reader, &tier->surface));
        TRY(recipe_paving(recipe, reader, &tier->verge));
        TRY(recipe_paving(recipe, reader, &tier->deck));
        TRY(recipe_paving(recipe, reader, &tier->pier));
    }
    if (recipe_settings(recipe, "towns"))
        return CM_OK;
    return fail_at(reader, node_find(recipe->root, "roads"),
                   "roads join towns, and the recipe has none: add towns");
}

const recipe_stage roads_stage = {
    .key = "roads",
    .settings = ITEM(road_settings, FIELD_STRUCT, .form = &roads_form),
    .prepare = prepare_roads,
};

/* ---- Laying a road as pads ---- */

/* Earthworks limit the slope in eight directions. Between two of them it can be steeper, by the
 * inverse of this: the cosine of 22.5 degrees. */
#define OCTAGON 0.9238

/* What existing road costs, for its length. A trail is a short cut, and gains nothing by it. */
#define ROAD_REUSE 0.6
#define TRAIL_REUSE 3.0

/* A column of a centre line, and the segment that it is on. */
typedef struct road_station {
    cm_column at, before, from, to;
    double sum_before, sum_through; /* running sums of the land's height along the road */
    double height;                  /* that the road wants here */
    bool pier;
} road_station;

typedef struct road_network {
    const town_sites *sites;
    const road_settings *settings;
    earthworks *works;
    road_aligner aligner;
    keymap joined;              /* pairs of towns */
    VEC(road_station) stations; /* of the present road */
} road_network;

static double distance_to_segment(const road_station *station, int32_t x, int32_t z)
{
    /* The way round each corner is road too, so that a diagonal step is legal and graded. */
    if ((x == station->at.x && z == station->before.z) ||
        (x == station->before.x && z == station->at.z))
        return 0;
    double dx = station->to.x - station->from.x, dz = station->to.z - station->from.z;
    double east = x - station->from.x, south = z - station->from.z;
    double along = (east * dx + south * dz) / MAX(dx * dx + dz * dz, 1);
    along = clamp(along, 0, 1);
    return length_2d(east - along * dx, south - along * dz);
}

/* An earlier road, which is of no lower a tier, keeps its surface and its profile. */
static bool lay_column(road_network *network, const road_tier *tier, const road_station *station,
                       int32_t x, int32_t z)
{
    const land *land = network->sites->land;
    land_cell *cell = land_at(land, x, z);
    double half = tier->width / 2, aside = distance_to_segment(station, x, z);
    if (aside > half + (is_gap(cell) ? 0 : tier->shoulder))
        return true;
    pad *pad = pad_add(network->works, x, z);
    if (!pad)
        return false;
    double offset = length_2d(x - station->at.x, z - station->at.z);
    pad->rise = MIN(pad->rise, tier->grade * land->map->rules->cell * OCTAGON);
    pad->tier = pad->tier ? pad->tier : tier;
    if (pad->tier == tier && offset < pad->offset) {
        pad->offset = offset;
        pad->wanted = station->height;
        pad->pier = station->pier && offset <= half - 1;
    }
    if (!pad->carriageway && !is_gap(cell))
        cell->surface = (uint8_t)(1 + (aside <= half ? tier->surface.type : pad->tier->verge.type));
    pad->carriageway |= aside <= half;
    cell->use |= USE_ROAD;
    return true;
}

static bool lay_station(road_network *network, const road_tier *tier, const road_station *station)
{
    cm_region near =
        land_near(network->sites->land, (cm_region){station->at.x, station->at.z, 1, 1},
                  (int32_t)(tier->width / 2 + tier->shoulder) + 1);
    for (int32_t z = near.z; z < near.z + near.height; z++)
        for (int32_t x = near.x; x < near.x + near.width; x++)
            if (!lay_column(network, tier, station, x, z))
                return false;
    return true;
}

static bool list_stations(road_network *network)
{
    const cm_column *line = network->aligner.line.items;
    double sum = 0;
    network->stations.count = 0;
    for (size_t i = 1; i < network->aligner.line.count; i++)
        for (int32_t step = 0; step <= stretch_steps(line[i - 1], line[i]); step++) {
            road_station station = {.from = line[i - 1], .to = line[i], .sum_before = sum};
            station.at = stretch_column(station.from, station.to, step);
            station.before = stretch_column(station.from, station.to, MAX(step - 1, 0));
            const land_cell *cell = land_at(network->sites->land, station.at.x, station.at.z);
            sum += cell_height(cell) + (is_gap(cell) ? FREEBOARD : 0);
            station.sum_through = sum;
            if (!vec_push(&network->stations, station))
                return false;
        }
    return true;
}

/* A road's profile is a moving average of the land's. */
static bool lay_stations(road_network *network, const road_tier *tier)
{
    road_station *stations = network->stations.items;
    size_t count = network->stations.count, reach = (size_t)tier->smoothing / 2;
    size_t pier_spacing = (size_t)deck_span(network->sites->land->map, tier) + 1;
    for (size_t i = 0; i < count; i++) {
        size_t first = i - MIN(i, reach), last = MIN(i + reach, count - 1);
        stations[i].height =
            (stations[last].sum_through - stations[first].sum_before) / (double)(last - first + 1);
        stations[i].pier = i % pier_spacing == 0;
        if (!lay_station(network, tier, &stations[i]))
            return false;
    }
    return true;
}

/* ---- Which towns to join ---- */

static uint64_t pair_key(int32_t a, int32_t b)
{
    return column_key(MIN(a, b), MAX(a, b));
}

static cm_status add_road(road_network *network, cm_road_tier rank, int32_t from, int32_t to,
                          cm_error *error)
{
    const road_tier *tier = &network->settings->tiers[rank];
    const town *towns = network->sites->towns;
    cm_map *map = network->sites->land->map;
    road_costs costs = {tier->width / 2 + tier->shoulder, tier->grade,
                        rank == CM_ROAD_TRAIL ? TRAIL_REUSE : ROAD_REUSE};
    if (!align_road(&network->aligner, costs, &towns[from], &towns[to]) ||
        !list_stations(network) || !lay_stations(network, tier) ||
        !keymap_put(&network->joined, pair_key(from, to), 0))
        return fail_memory(error);
    cm_road road = {.tier = rank,
                    .from = towns[from].label,
                    .to = towns[to].label,
                    .width = tier->width * map->rules->cell,
                    .line = {network->aligner.line.items, network->aligner.line.count}};
    return map_add_road(map, &road, error);
}

typedef struct town_pair {
    int32_t from, to;
    double distance; /* INFINITY if there is no such pair */
} town_pair;

static void offer_pair(const road_network *network, town_pair *nearest, int32_t from, int32_t to)
{
    const town *towns = network->sites->towns;
    double distance = length_2d(towns[from].x - towns[to].x, towns[from].z - towns[to].z);
    if (distance < nearest->distance)
        *nearest = (town_pair){from, to, distance};
}

/* Joins the first `count` towns to those that are `served`, by the shortest tree. */
static cm_status add_tier(road_network *network, cm_road_tier rank, int32_t count, bool *served,
                          cm_error *error)
{
    for (;;) {
        town_pair nearest = {.distance = INFINITY};
        for (int32_t from = 0; from < count; from++)
            for (int32_t to = 0; served[from] && to < count; to++)
                if (!served[to])
                    offer_pair(network, &nearest, from, to);
        if (nearest.distance == INFINITY)
            return CM_OK;
        TRY(add_road(network, rank, nearest.from, nearest.to, error));
        served[nearest.to] = true;
        land_report(network->sites->land,
                    (double)network->joined.count / network->sites->count / 2);
    }
}

/* Between the nearest towns that no road joins directly. */
static cm_status add_trails(road_network *network, cm_error *error)
{
    int32_t count = network->sites->count, trails = network->settings->trails;
    for (int32_t left = trails == INT_UNSET ? count / 3 : trails; left > 0; left--) {
        town_pair nearest = {.distance = INFINITY};
        for (int32_t from = 0; from < count; from++)
            for (int32_t to = from + 1; to < count; to++)
                if (keymap_get(&network->joined, pair_key(from, to)) == KEYMAP_ABSENT)
                    offer_pair(network, &nearest, from, to);
        if (nearest.distance == INFINITY)
            break;
        TRY(add_road(network, CM_ROAD_TRAIL, nearest.from, nearest.to, error));
    }
    return CM_OK;
}

static cm_status add_tiers(road_network *network, cm_error *error)
{
    int32_t nodes = network->sites->highway_nodes, count = network->sites->count;
    bool served[MOST_TOWNS] = {true};
    TRY(add_tier(network, CM_ROAD_HIGHWAY, nodes, served, error));
    TRY(add_tier(network, CM_ROAD_BRANCH, (nodes + count + 1) / 2, served, error));
    TRY(add_tier(network, CM_ROAD_RUGGED, count, served, error));
    return add_trails(network, error);
}

cm_status plan_roads(const town_sites *sites, const road_settings *settings, earthworks *works,
                     cm_error *error)
{
    road_network network = {sites, settings, works, .aligner.sites = sites};
    cm_status status = add_tiers(&network, error);
    road_aligner_free(&network.aligner);
    keymap_free(&network.joined);
    cm_free(network.stations.items);
    return status;
}
