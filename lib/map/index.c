/* An index is a table of entries that point to records. By place, it is a loose hierarchical grid:
 * a record is filed once, under its NW column, in the finest grid whose cells are as large as it
 * is. */
#include "map/index.h"
#include "base/hash.h"
#include "base/words.h"
#include "map/piece_record.h"
#include "map/token.h"
#include "map/zone.h"

enum {
    FINEST_GRID = 2, /* cells of 4 columns */
    FIELD_BITS = 16
};

typedef struct entry {
    int64_t number;
    const char *name; /* the record's own, which outlives the entry */
    const void *record;
} entry;

static record_key entry_key(const void *value)
{
    const entry *entry = value;
    return (record_key){entry->number, entry->name};
}

static const field entry_fields[] = {FIELD(entry, number, FIELD_LONG, .min = 0)};
static const record_type entry_type = {.form = &(const form){FORM("an entry", entry, entry_fields)},
                                       .key = entry_key};

/* It has a copy of the name, and no record, so it stays while a column's pieces change. */
static const field panel_entry_fields[] = {FIELD(entry, name, FIELD_LABEL)};
static const record_type panel_entry_type = {
    .form = &(const form){FORM("an entry", entry, panel_entry_fields)}, .key = entry_key};

/* Leaves the low bits for a spawn's number. */
static int64_t cell_number(int grid, int32_t row, int32_t across)
{
    return (((int64_t)grid << FIELD_BITS | row) << FIELD_BITS | across) << FIELD_BITS;
}

static entry place_entry(const void *record)
{
    cm_region extent = region_overlap(record_type_of(record)->extent(record),
                                      (cm_region){0, 0, CM_MAX_SIDE, CM_MAX_SIDE});
    record_key key = record_key_of(record);
    int grid = FINEST_GRID;
    while (MAX(extent.width, extent.height) > 1 << grid)
        grid++;
    return (entry){cell_number(grid, extent.z >> grid, extent.x >> grid) | key.number, key.name,
                   record};
}

static entry time_entry(const void *record)
{
    return (entry){record_type_of(record)->due(record), record_key_of(record).name, record};
}

/* Never 0, and leaves the low bits for a spawn's number. */
static int64_t label_number(const char *label)
{
    return (int64_t)(hash_text(0, label) >> (FIELD_BITS + 1) | 1) << FIELD_BITS;
}

static entry label_entry(const void *record)
{
    const cm_spawn *spawn = record;
    return (entry){spawn->label ? label_number(spawn->label) | spawn->number : 0, NULL, record};
}

static bool put_entry(table **table, const record_type *type, entry made)
{
    const void *filed = record_new(type, &made);
    bool put = filed && table_put(table, entry_key(&made), filed);
    record_release(filed);
    return put;
}

/* An entry whose number is 0 is not kept. */
static bool refile(table **table, entry (*entry_of)(const void *), const void *old,
                   const void *record)
{
    entry before = old ? entry_of(old) : (entry){0}, after = record ? entry_of(record) : (entry){0};
    if (before.number && record_key_compare(entry_key(&before), entry_key(&after)) != 0 &&
        !table_put(table, entry_key(&before), NULL))
        return false;
    return !after.number || put_entry(table, &entry_type, after);
}

/* Leaves the low bits for a column_key. */
static int64_t panel_number(const char *name)
{
    return (int64_t)(hash_text(0, name) >> 33 << 32);
}

/* It starts at an index, since a change moves few pieces far along their list. */
static bool has_panel(const column_pieces *record, const char *name, size_t start)
{
    for (size_t i = 0; record && i < record->pieces.count; i++)
        if (same_text(record->pieces.items[(start + i) % record->pieces.count].name, name))
            return true;
    return false;
}

/* Adds or removes an entry for each panel that one state of a column has, and the other lacks. */
static bool file_panels(table **table, const column_pieces *record, const column_pieces *other,
                        bool add)
{
    for (size_t i = 0; record && i < record->pieces.count; i++) {
        const char *name = record->pieces.items[i].name;
        if (!name || has_panel(other, name, i - (i > 0)))
            continue;
        entry made = {panel_number(name) | column_key(record->x, record->z), name, NULL};
        if (!(add ? put_entry(table, &panel_entry_type, made)
                  : table_put(table, entry_key(&made), NULL)))
            return false;
    }
    return true;
}

static bool refile_pieces(tables *tables, const column_pieces *old, const column_pieces *record)
{
    const column_pieces *either = old ? old : record;
    return !either || (trie_put(&tables->pieces_by_column, either->x, either->z, record) &&
                       file_panels(&tables->pieces_by_name, old, record, false) &&
                       file_panels(&tables->pieces_by_name, record, old, true));
}

static size_t has_line(const cm_aperture *aperture)
{
    return aperture && line_is_given(aperture->line);
}

static size_t is_secret(const cm_aperture *door)
{
    return door && is_secret_from(door, NO_TEAM);
}

static entry breach_entry(const void *record)
{
    const cm_aperture *hole = record;
    return (entry){hole->wall && has_line(hole) ? panel_number(hole->wall) | 1 : 0, hole->name,
                   record};
}

static bool refile_aperture(tables *tables, const cm_aperture *old, const cm_aperture *record)
{
    tables->line_apertures += has_line(record) - has_line(old);
    tables->secret_doors += is_secret(record) - is_secret(old);
    return refile(&tables->breaches_by_panel, breach_entry, old, record);
}

static size_t parts_teams(const cm_zone *zone)
{
    return zone && zone->teams.count && zone_alters_steps(zone);
}

static size_t is_held_and_large(const token *unit)
{
    bool held = unit && unit->token.hold;
    for (size_t i = 0; unit && i < unit->token.by.count; i++)
        held |= unit->token.by.items[i].hold;
    return held && unit->walker.size > 1;
}

static entry radius_entry(const void *record)
{
    const cm_light *light = record;
    return (entry){light->unit ? 0 : (int64_t)ceil(light->radius), light->name, record};
}

static entry carrier_entry(const void *record)
{
    const cm_light *light = record;
    return (entry){light->unit ? label_number(light->unit) : 0, light->name, record};
}

bool index_replace(tables *tables, record_kind kind, const void *old, const void *record)
{
    const record_type *type = &record_types[kind];
    if (kind == RECORD_ZONE)
        tables->team_zones += parts_teams(record) - parts_teams(old);
    if (kind == RECORD_TOKEN)
        tables->held_large_units += is_held_and_large(record) - is_held_and_large(old);
    if (kind == RECORD_LIGHT && !(refile(&tables->lights_by_radius, radius_entry, old, record) &&
                                  refile(&tables->lights_by_carrier, carrier_entry, old, record)))
        return false;
    return (!type->extent || refile(&tables->by_place[kind], place_entry, old, record)) &&
           (!type->due || refile(&tables->by_time[kind], time_entry, old, record)) &&
           (kind != RECORD_SPAWN || refile(&tables->spawns_by_label, label_entry, old, record)) &&
           (kind != RECORD_APERTURE || refile_aperture(tables, old, record)) &&
           (kind != RECORD_PIECES || refile_pieces(tables, old, record));
}

nearby nearby_start(const cm_map *map, record_kind kind, cm_region region)
{
    region = region_overlap(region, map_region(map));
    return (nearby){region_is_empty(region) ? NULL : map->tables.by_place[kind], region, 0};
}

/* The number of the first cell, from that of `number` on, whose records may reach the region. */
static int64_t next_cell(cm_region region, int64_t number)
{
    int grid = (int)(number >> 3 * FIELD_BITS);
    int32_t row = (uint16_t)(number >> 2 * FIELD_BITS), across = (uint16_t)(number >> FIELD_BITS);
    int32_t north = MAX((region.z >> grid) - 1, 0), west = MAX((region.x >> grid) - 1, 0);
    if (row < north)
        return cell_number(grid, north, west);
    if (across > (region.x + region.width - 1) >> grid)
        row++, across = west;
    if (row > (region.z + region.height - 1) >> grid)
        return cell_number(grid + 1, 0, 0);
    return cell_number(grid, row, MAX(across, west));
}

const void *nearby_next(nearby *nearby)
{
    for (const entry *entry = table_at(nearby->table, nearby->rank); entry;) {
        int64_t wanted = next_cell(nearby->region, entry->number);
        if (wanted > entry->number) {
            entry = table_seek(nearby->table, wanted, &nearby->rank);
            continue;
        }
        nearby->rank++;
        if (regions_meet(nearby->region, record_type_of(entry->record)->extent(entry->record)))
            return entry->record;
        entry = table_at(nearby->table, nearby->rank);
    }
    return NULL;
}

const void *map_first_due(const cm_map *map, record_kind kind)
{
    const entry *first = table_at(map->tables.by_time[kind], 0);
    return first ? first->record : NULL;
}

const void *map_last_due_before(const cm_map *map, record_kind kind, int64_t limit)
{
    size_t rank = table_rank(map->tables.by_time[kind], numbered(limit));
    return rank ? ((const entry *)table_at(map->tables.by_time[kind], rank - 1))->record : NULL;
}

const cm_spawn *spawn_labelled(const cm_map *map, const char *label)
{
    const table *table = map->tables.spawns_by_label;
    int64_t first = label_number(label);
    const entry *entry;
    for (size_t rank = table_rank(table, numbered(first));
         (entry = table_at(table, rank)) && entry->number >> FIELD_BITS == first >> FIELD_BITS;
         rank++)
        if (same_text(((const cm_spawn *)entry->record)->label, label))
            return entry->record;
    return NULL;
}

bool next_panel_column(const cm_map *map, const char *name, cm_column *at)
{
    const table *table = map->tables.pieces_by_name;
    int64_t first = panel_number(name);
    const entry *entry;
    for (size_t rank = table_rank(table, numbered(first | column_key(at->x, at->z)));
         (entry = table_at(table, rank)) && entry->number >> 32 == first >> 32; rank++)
        if (strcmp(entry->name, name) == 0) {
            *at = (cm_column){key_x((uint32_t)entry->number), key_z((uint32_t)entry->number)};
            return true;
        }
    return false;
}

const char *panel_name_at(const cm_map *map, size_t index)
{
    const entry *entry = table_at(map->tables.pieces_by_name, index);
    return entry ? entry->name : NULL;
}

const cm_aperture *breach_in_panel(const cm_map *map, const char *name)
{
    const table *table = map->tables.breaches_by_panel;
    int64_t number = panel_number(name) | 1;
    const entry *entry;
    for (size_t rank = table_rank(table, numbered(number));
         (entry = table_at(table, rank)) && entry->number == number; rank++)
        if (same_text(((const cm_aperture *)entry->record)->wall, name))
            return entry->record;
    return NULL;
}

double widest_placed_light(const cm_map *map)
{
    const table *table = map->tables.lights_by_radius;
    return table ? (double)((const entry *)table_at(table, table_count(table) - 1))->number : 0;
}

const cm_light *carried_light(const cm_map *map, size_t index)
{
    const entry *entry = table_at(map->tables.lights_by_carrier, index);
    return entry ? entry->record : NULL;
}

const cm_light *light_carried_by(const cm_map *map, const char *label, size_t index)
{
    const table *table = map->tables.lights_by_carrier;
    int64_t number = table ? label_number(label) : 0;
    const entry *entry;
    for (size_t rank = table_rank(table, numbered(number));
         (entry = table_at(table, rank)) && entry->number == number; rank++)
        if (same_text(((const cm_light *)entry->record)->unit, label) && !index--)
            return entry->record;
    return NULL;
}
