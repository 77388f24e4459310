#include "map/geography.h"
#include "base/words.h"
#include "map/invariants.h"

#include <math.h>
#include <stdlib.h>

static cm_status add_checked(cm_map *map, record_kind kind, const void *value, cm_error *error)
{
    const record_type *type = &record_types[kind];
    cm_status status = form_check(type->form, value, error);
    if (status == CM_OK && type->check)
        status = type->check(map, value, error);
    TRY(error_within(error, status, "%s: ", type->form->name));
    return map_add_record(map, kind, value, error);
}

/* ---- The origin ---- */

static const field origin_fields[] = {
    FIELD(cm_origin, generator, FIELD_INT, REQUIRED, .min = 1, .max = INT32_MAX),
    FIELD(cm_origin, recipe, FIELD_JSON, REQUIRED),
};
const form origin_form = {FORM("an origin", cm_origin, origin_fields)};

cm_status map_set_origin(cm_map *map, const cm_origin *origin, cm_error *error)
{
    TRY(map_put_record(map, RECORD_ORIGIN, numbered(0), NULL, error));
    return add_checked(map, RECORD_ORIGIN, origin, error);
}

const cm_origin *cm_map_origin(const cm_map *map)
{
    return map_record(map, RECORD_ORIGIN, 0);
}

/* ---- Biomes ---- */

static const field biome_fields[] = {
    FIELD(cm_biome, number, FIELD_INT, REQUIRED, .min = 1, .max = CM_MAX_BIOMES),
    FIELD(cm_biome, name, FIELD_LABEL, REQUIRED),
    FIELD(cm_biome, colour, FIELD_COLOUR),
};
const form biome_form = {FORM("a biome", cm_biome, biome_fields),
                         .defaults = &(const cm_biome){.colour = 0x999999}};

static const field run_fields[] = {
    FIELD(biome_run, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(biome_run, biome, FIELD_INT, REQUIRED, .max = CM_MAX_BIOMES),
};
static const form run_form = {FORM("a run", biome_run, run_fields), .tuple = true};

static const char *check_runs(const void *value)
{
    const biome_row *row = value;
    biome_run last = {-1, 0};
    for (size_t i = 0; i < row->runs.count; last = row->runs.items[i++]) {
        if (row->runs.items[i].x <= last.x)
            return "each run must start east of the one before";
        if (row->runs.items[i].biome == last.biome)
            return "each run must change the biome, which is 0 before the first";
    }
    return row->runs.count ? NULL : "a row needs a run";
}

static const field row_fields[] = {
    FIELD(biome_row, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(biome_row, runs, FIELD_LIST, REQUIRED,
          .item = ITEM(biome_run, FIELD_STRUCT, .form = &run_form)),
};
const form biome_row_form = {FORM("a row of biomes", biome_row, row_fields), .check = check_runs};

cm_status check_biome(const cm_map *map, const void *value, cm_error *error)
{
    const cm_biome *biome = value, *other;
    for (size_t i = 0; (other = cm_map_biome(map, i)); i++)
        if (other->number != biome->number && same_word(other->name, biome->name))
            return fail(error, CM_INVALID, "the name '%s' belongs to biome %d", biome->name,
                        other->number);
    return CM_OK;
}

cm_status check_biome_row(const cm_map *map, const void *value, cm_error *error)
{
    const biome_row *row = value;
    bool known[CM_MAX_BIOMES + 1] = {true};
    for (size_t i = 0; i < row->runs.count; i++) {
        int32_t biome = row->runs.items[i].biome;
        if (!known[biome] && !map_find(map, RECORD_BIOME, numbered(biome)))
            return fail(error, CM_INVALID, "there is no biome %d", biome);
        known[biome] = true;
    }
    return check_on_map(map, row->runs.items[row->runs.count - 1].x, row->z, error);
}

cm_status map_add_biome(cm_map *map, const cm_biome *biome, cm_error *error)
{
    return add_checked(map, RECORD_BIOME, biome, error);
}

cm_status map_add_biome_row(cm_map *map, int32_t z, const uint8_t *biomes, cm_error *error)
{
    biome_run *runs = cm_malloc((size_t)map->header.width * sizeof *runs);
    biome_row row = {z, {runs, 0}};
    if (!runs)
        return fail_memory(error);
    for (int32_t x = 0, last = 0; x < map->header.width; last = biomes[x++])
        if (biomes[x] != last)
            runs[row.runs.count++] = (biome_run){x, biomes[x]};
    cm_status status = row.runs.count ? add_checked(map, RECORD_BIOME_ROW, &row, error) : CM_OK;
    cm_free(runs);
    return status;
}

/* How many runs start at or before column x. */
static size_t runs_begun(const biome_row *row, int32_t x)
{
    size_t low = 0, high = row->runs.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (row->runs.items[middle].x <= x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void map_read_biomes(const cm_map *map, int32_t x, int32_t z, int32_t count, uint8_t *biomes)
{
    static const biome_row bare;
    const biome_row *row = map_find(map, RECORD_BIOME_ROW, numbered(z));
    if (!row)
        row = &bare;
    for (size_t next = runs_begun(row, x); count > 0; next++) {
        int32_t length = next < row->runs.count ? MIN(count, row->runs.items[next].x - x) : count;
        memset(biomes, next ? row->runs.items[next - 1].biome : 0, (size_t)length);
        biomes += length;
        x += length;
        count -= length;
    }
}

const cm_biome *cm_map_biome(const cm_map *map, size_t index)
{
    return map_record(map, RECORD_BIOME, index);
}

const cm_biome *cm_map_biome_at(const cm_map *map, int32_t x, int32_t z)
{
    uint8_t number = 0;
    if (map_contains(map, x, z))
        map_read_biomes(map, x, z, 1, &number);
    return map_find(map, RECORD_BIOME, numbered(number));
}

/* ---- Towns ---- */

static const field town_fields[] = {
    FIELD(cm_town, label, FIELD_LABEL, REQUIRED),
    FIELD(cm_town, rank, FIELD_INT, REQUIRED, .min = 1, .max = INT32_MAX),
    FIELD(cm_town, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(cm_town, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(cm_town, radius, FIELD_REAL, IN_METRES, .max = 1e9),
    FIELD(cm_town, highway, FIELD_BOOL),
};
const form town_form = {FORM("a town", cm_town, town_fields)};

cm_status check_town(const cm_map *map, const void *value, cm_error *error)
{
    const cm_town *town = value;
    return check_on_map(map, town->x, town->z, error);
}

cm_status map_add_town(cm_map *map, const cm_town *town, cm_error *error)
{
    if (map_find(map, RECORD_TOKEN, named(town->label)))
        return fail(error, CM_INVALID, "the label '%s' belongs to a token", town->label);
    return add_checked(map, RECORD_TOWN, town, error);
}

const cm_town *cm_map_town(const cm_map *map, size_t index)
{
    return map_record(map, RECORD_TOWN, index);
}

const cm_town *cm_map_find_town(const cm_map *map, const char *label)
{
    return map_find(map, RECORD_TOWN, named(label));
}

/* ---- Roads ---- */

enum {
    MOST_ROAD_STEPS = 1 << 24
};

const char *const road_tier_names[] = {"highway", "branch", "rugged", "trail", NULL};

static const char *check_line(const void *value)
{
    return ((const cm_road *)value)->line.count ? NULL : "a road's line needs a column";
}

static const field road_fields[] = {
    FIELD(cm_road, number, FIELD_INT, REQUIRED, .max = INT32_MAX),
    FIELD(cm_road, tier, FIELD_ENUM, REQUIRED, .names = road_tier_names),
    FIELD(cm_road, from, FIELD_LABEL),
    FIELD(cm_road, to, FIELD_LABEL),
    FIELD(cm_road, width, FIELD_REAL, IN_METRES, .max = 1e9),
    FIELD(cm_road, line, FIELD_LIST, REQUIRED,
          .item = ITEM(cm_column, FIELD_STRUCT, .form = &column_form)),
};
const form road_form = {FORM("a road", cm_road, road_fields), .check = check_line};

cm_status check_road(const cm_map *map, const void *value, cm_error *error)
{
    const cm_road *road = value;
    const char *ends[] = {road->from, road->to};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (ends[i] && !cm_map_find_town(map, ends[i]))
            return fail(error, CM_INVALID, "there is no town '%s'", ends[i]);
    for (size_t i = 0; i < road->line.count; i++)
        TRY(check_on_map(map, road->line.items[i].x, road->line.items[i].z, error));
    return CM_OK;
}

cm_status check_road_lengths(const cm_map *map, cm_error *error)
{
    const cm_road *road;
    int64_t steps = 0;
    for (size_t i = 0; (road = cm_map_road(map, i)); i++)
        for (size_t point = 1; point < road->line.count; point++)
            steps += stretch_steps(road->line.items[point - 1], road->line.items[point]);
    if (steps > MOST_ROAD_STEPS)
        return fail(error, CM_LIMIT, "the roads run for %lld columns in all, past the limit of %d",
                    (long long)steps, MOST_ROAD_STEPS);
    return CM_OK;
}

cm_status map_add_road(cm_map *map, const cm_road *road, cm_error *error)
{
    cm_road next = *road;
    next.number = (int32_t)map_record_count(map, RECORD_ROAD);
    return add_checked(map, RECORD_ROAD, &next, error);
}

const cm_road *cm_map_road(const cm_map *map, size_t index)
{
    return map_record(map, RECORD_ROAD, index);
}

const char *cm_road_tier_name(cm_road_tier tier)
{
    return (unsigned)tier <= CM_ROAD_TRAIL ? road_tier_names[tier] : NULL;
}

double cm_road_length(const cm_map *map, const cm_road *road)
{
    double columns = 0;
    for (size_t i = 1; i < road->line.count; i++) {
        cm_column from = road->line.items[i - 1], to = road->line.items[i];
        double east = to.x - from.x, south = to.z - from.z;
        columns += sqrt(east * east + south * south);
    }
    return columns * map->rules->cell;
}

int32_t stretch_steps(cm_column from, cm_column to)
{
    return MAX(abs(to.x - from.x), abs(to.z - from.z));
}

cm_column stretch_column(cm_column from, cm_column to, int32_t step)
{
    int64_t steps = MAX(stretch_steps(from, to), 1), left = steps - step;
    return (cm_column){(int32_t)((from.x * left + (int64_t)to.x * step + steps / 2) / steps),
                       (int32_t)((from.z * left + (int64_t)to.z * step + steps / 2) / steps)};
}
