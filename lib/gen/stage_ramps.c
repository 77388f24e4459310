/* The ramps stage: ways up the cliffs between terraces, and steps to any ground that they miss. A
 * terrace is a connected component of the walkable cells, which a flood fill labels. */
#include "gen/random.h"
#include "gen/recipe.h"
#include "gen/walkability.h"
#include "map/crossing.h"

enum {
    ROUNDS = 16, /* each tries a share of the cells, so that ramps do not line up in rows */
    LONGEST_RAMP = 16
};

typedef struct ramp_settings {
    int32_t width, spacing;
    double slope;
    named_material surface; /* left out to keep the biome's */
} ramp_settings;

static const field ramp_fields[] = {
    FIELD(ramp_settings, width, FIELD_INT, IN_COLUMNS, .min = 1, .max = 8),
    FIELD(ramp_settings, spacing, FIELD_INT, IN_COLUMNS, .min = 2, .max = 64),
    FIELD(ramp_settings, slope, FIELD_REAL, .min = 0.125, .max = 1),
    FIELD(ramp_settings, surface, FIELD_WORD),
};
static const ramp_settings default_ramps = {.width = 2, .spacing = 10, .slope = 0.7};
static const form ramp_form = {FORM("ramps", ramp_settings, ramp_fields),
                               .defaults = &default_ramps};

static cm_status prepare_ramps(cm_recipe *recipe, const reader *reader, void *value)
{
    return recipe_solid(recipe, reader, &((ramp_settings *)value)->surface);
}

/* Each array has an item for each cell. */
typedef struct ramp_builder {
    land *land;
    const ramp_settings *settings;
    uint32_t *terraces; /* 1 + the first cell that can be walked to and from; 0 until it is found */
    uint32_t *leads_to; /* at the foot of a ramp, the terrace at its head */
    uint32_t *queue;
    size_t queued;
} ramp_builder;

static uint32_t index_of(const ramp_builder *builder, int32_t x, int32_t z)
{
    return (uint32_t)(land_at(builder->land, x, z) - builder->land->cells);
}

/* Gives `label` to all the unlabelled cells that a cell is connected to, and queues them. */
static void flood_fill(ramp_builder *builder, int32_t x, int32_t z, uint32_t label)
{
    size_t next = builder->queued;
    builder->terraces[index_of(builder, x, z)] = label;
    builder->queue[builder->queued++] = column_key(x, z);
    for (; next < builder->queued; next++)
        for (int side = 0; side < 4; side++) {
            int32_t from_x = key_x(builder->queue[next]), from_z = key_z(builder->queue[next]);
            int32_t to_x = from_x + side_dx(side), to_z = from_z + side_dz(side);
            if (!land_contains(builder->land, to_x, to_z) ||
                builder->terraces[index_of(builder, to_x, to_z)] ||
                !cells_connected(builder->land, from_x, from_z, side))
                continue;
            builder->terraces[index_of(builder, to_x, to_z)] = label;
            builder->queue[builder->queued++] = column_key(to_x, to_z);
        }
}

static bool is_unlabelled(const ramp_builder *builder, int32_t x, int32_t z)
{
    return cell_is_walkable(builder->land, x, z) && !builder->terraces[index_of(builder, x, z)];
}

static void clear_labels(ramp_builder *builder)
{
    memset(builder->terraces, 0, (size_t)area_of(builder->land->map) * sizeof *builder->terraces);
    builder->queued = 0;
}

static void label_terraces(ramp_builder *builder)
{
    clear_labels(builder);
    for (int32_t z = 0; z < builder->land->height; z++)
        for (int32_t x = 0; x < builder->land->width; x++)
            if (is_unlabelled(builder, x, z))
                flood_fill(builder, x, z, 1 + index_of(builder, x, z));
}

/* ---- Ramps ---- */

/* Its rows are counted uphill from 0, the last one at the foot of the cliff. */
typedef struct ramp {
    int32_t x, z; /* the north-west cell of row 0 */
    int uphill;
    int32_t width, length;
    int32_t first; /* the lowest row that slopes: 1 if it is cut into the upper terrace */
    float low, high;
} ramp;

static cm_region ramp_row(const ramp *ramp, int32_t row)
{
    bool along_x = side_dx(ramp->uphill);
    return (cm_region){ramp->x + row * side_dx(ramp->uphill), ramp->z + row * side_dz(ramp->uphill),
                       along_x ? 1 : ramp->width, along_x ? ramp->width : 1};
}

static cm_region ramp_rows(const ramp *ramp, int32_t first, int32_t last)
{
    return region_union(ramp_row(ramp, first), ramp_row(ramp, last));
}

static bool row_is_at(const land *land, cm_region row, float height)
{
    double tolerance = two_way_rise(cm_map_walker(land->map)) / 2;
    for (int32_t z = row.z; z < row.z + row.height; z++)
        for (int32_t x = row.x; x < row.x + row.width; x++) {
            if (!cell_is_walkable(land, x, z))
                return false;
            for (int side = 0; side < 4; side++)
                if (fabs(cell_side_height(land_at(land, x, z), side) - height) > tolerance)
                    return false;
        }
    return true;
}

/* It needs level ground under it and at both ends, and must not cut that ground in two. */
static bool ramp_fits(const land *land, const ramp *ramp)
{
    int32_t last = ramp->first + ramp->length - 1;
    for (int32_t row = ramp->first - 1; row <= last + 1; row++)
        if (!row_is_at(land, ramp_row(ramp, row), row > 0 ? ramp->high : ramp->low))
            return false;
    cm_region slope = ramp_rows(ramp, ramp->first, last);
    return region_is_free(land, slope) && region_has_detour(land, slope);
}

/* Whether a ramp nearby joins the same two terraces. */
static bool has_ramp_near(const ramp_builder *builder, const ramp *ramp, uint32_t lower,
                          uint32_t upper)
{
    cm_region near = land_near(builder->land, (cm_region){ramp->x, ramp->z, 1, 1},
                               builder->settings->spacing - 1);
    for (int32_t z = near.z; z < near.z + near.height; z++)
        for (int32_t x = near.x; x < near.x + near.width; x++)
            if (builder->leads_to[index_of(builder, x, z)] == upper &&
                builder->terraces[index_of(builder, x, z)] == lower)
                return true;
    return false;
}

static float ramp_height(const ramp *ramp, int32_t rows)
{
    return (float)(ramp->low + ((double)ramp->high - ramp->low) * rows / ramp->length);
}

static void build_ramp(const ramp_builder *builder, const ramp *ramp)
{
    for (int32_t i = 0; i < ramp->length; i++) {
        cm_region row = ramp_row(ramp, ramp->first + i);
        for (int32_t across = 0; across < ramp->width; across++) {
            land_cell *cell =
                land_at(builder->land, row.x + across % row.width, row.z + across % row.height);
            face_fill(cell->top, ramp_height(ramp, i));
            cell->top[ramp->uphill] = cell->top[(ramp->uphill + 1) & 3] = ramp_height(ramp, i + 1);
            if (builder->settings->surface.name.text)
                cell->surface = (uint8_t)(1 + builder->settings->surface.type);
        }
    }
    land_mark(builder->land, ramp_rows(ramp, ramp->first - 1, ramp->first + ramp->length), 0,
              USE_KEEP_OPEN);
}

static void try_ramp(const ramp_builder *builder, ramp ramp, bool cut_first)
{
    const land *land = builder->land;
    cm_region head = ramp_row(&ramp, 1);
    if (!land_contains(land, head.x, head.z))
        return;
    ramp.low = (float)cell_side_height(land_at(land, ramp.x, ramp.z), ramp.uphill);
    ramp.high = (float)cell_side_height(land_at(land, head.x, head.z), side_opposite(ramp.uphill));
    const cm_walker *walker = cm_map_walker(land->map);
    double rise = (double)ramp.high - ramp.low;
    double slope = MIN(builder->settings->slope, walker->max_slope) * land->map->rules->cell;
    if (rise < 0 || is_two_way_rise(walker, rise) || rise > slope * LONGEST_RAMP)
        return;
    ramp.length = (int32_t)ceil(rise / slope);
    uint32_t foot = index_of(builder, ramp.x, ramp.z);
    uint32_t upper = builder->terraces[index_of(builder, head.x, head.z)];
    for (int attempt = 0; attempt < 2; attempt++) {
        ramp.first = cut_first != attempt ? 1 : 1 - ramp.length;
        if (ramp_fits(land, &ramp) &&
            !has_ramp_near(builder, &ramp, builder->terraces[foot], upper)) {
            build_ramp(builder, &ramp);
            builder->leads_to[foot] = upper;
            return;
        }
    }
}

static void try_ramps(const ramp_builder *builder, int32_t width, uint64_t round)
{
    for (int32_t z = 0; z < builder->land->height; z++)
        for (int32_t x = 0; x < builder->land->width; x++) {
            uint64_t hash = lattice_hash(builder->land->seed, x, z);
            for (int side = 0; side < 4 && hash % ROUNDS == round; side++)
                try_ramp(builder, (ramp){x, z, side, width, .length = 0}, hash >> 32 & 1);
        }
}

/* ---- Steps ---- */

/* Raises or lowers the cell across one side of another, so that it is a step away. */
static void cut_step(ramp_builder *builder, int32_t x, int32_t z, int side)
{
    const land *land = builder->land;
    int32_t to_x = x + side_dx(side), to_z = z + side_dz(side);
    if (!is_unlabelled(builder, to_x, to_z) || land_at(land, to_x, to_z)->use & ~USE_KEEP_OPEN)
        return;
    land_cell *step = land_at(land, to_x, to_z);
    double from = cell_side_height(land_at(land, x, z), side);
    double way = cell_side_height(step, side_opposite(side)) > from ? 1 : -1;
    face_fill(step->top, (float)(from + way * two_way_rise(cm_map_walker(land->map))));
    land_mark(land, (cm_region){to_x, to_z, 1, 1}, 1, USE_KEEP_OPEN);
    flood_fill(builder, to_x, to_z, 1);
}

/* Spreads from a cell over all the ground that touches it, cutting a step only when stuck. */
static void join_all_from(ramp_builder *builder, int32_t x, int32_t z)
{
    size_t next = builder->queued;
    flood_fill(builder, x, z, 1);
    for (; next < builder->queued; next++)
        for (int side = 0; side < 4; side++)
            cut_step(builder, key_x(builder->queue[next]), key_z(builder->queue[next]), side);
}

/* A cell of the largest terrace, which the queue holds in one run. */
static uint32_t find_largest(const ramp_builder *builder)
{
    size_t best = 0, best_size = 0;
    for (size_t start = 0, i = 0; i < builder->queued; i++) {
        uint32_t index = index_of(builder, key_x(builder->queue[i]), key_z(builder->queue[i]));
        start = builder->terraces[index] == index + 1 ? i : start;
        if (i - start >= best_size) {
            best = start;
            best_size = i - start;
        }
    }
    return builder->queue[best];
}

static void cut_steps(ramp_builder *builder)
{
    const land *land = builder->land;
    label_terraces(builder);
    if (!builder->queued)
        return;
    uint32_t start = find_largest(builder);
    clear_labels(builder);
    join_all_from(builder, key_x(start), key_z(start));
    for (int32_t z = 0; z < land->height; z++)
        for (int32_t x = 0; x < land->width; x++)
            if (is_unlabelled(builder, x, z))
                join_all_from(builder, x, z);
}

static cm_status shape_ramps(land *land, const void *value, cm_error *error)
{
    const ramp_settings *settings = value;
    size_t area = (size_t)area_of(land->map);
    uint32_t *arrays = cm_calloc(3 * area, sizeof *arrays);
    if (!arrays)
        return fail_memory(error);
    ramp_builder builder = {land, settings, arrays, arrays + area, arrays + 2 * area, 0};
    label_terraces(&builder);
    for (int32_t width = settings->width; width > 0; width--)
        for (uint64_t round = 0; round < ROUNDS; round++)
            try_ramps(&builder, width, round);
    cut_steps(&builder);
    cm_free(arrays);
    return CM_OK;
}

const recipe_stage ramps_stage = {"ramps", ITEM(ramp_settings, FIELD_STRUCT, .form = &ramp_form),
                                  .prepare = prepare_ramps, .shape = shape_ramps};
