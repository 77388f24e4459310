/* Making, copying and writing to a map. */
#include "map/map.h"
#include "map/catalog.h"
#include "map/index.h"
#include "map/invariants.h"

#include <stdatomic.h>

static void find_materials(cm_map *map)
{
    for (int type = 0; type <= UINT8_MAX; type++)
        map->materials[type] = type < CM_FIRST_OWN_MATERIAL
                                   ? catalog_material(type)
                                   : map_find(map, RECORD_MATERIAL, numbered(type));
}

static void find_rules(cm_map *map)
{
    const cm_rules *rules = map_record(map, RECORD_RULES, 0);
    map->rules = rules ? rules : &default_rules.rules;
}

static cm_status allocate(const cm_header *header, uint64_t limit, cm_map **map, cm_error *error)
{
    *map = cm_calloc(1, sizeof **map);
    if (!*map)
        return fail_memory(error);
    (*map)->header = *header;
    (*map)->memory_limit = limit;
    find_materials(*map);
    find_rules(*map);
    return CM_OK;
}

cm_status map_finish(cm_status status, cm_map **map)
{
    if (status != CM_OK) {
        cm_map_free(*map);
        *map = NULL;
    } else {
        cm_map_drop_cache(*map);
    }
    return status;
}

cm_status cm_map_new(const cm_header *header, cm_map **map, cm_error *error)
{
    cm_header full = *header;
    uint64_t limit;
    *map = NULL;
    if (!full.catalog_version)
        full.catalog_version = CM_CATALOG_VERSION;
    TRY(check_header(&full, error));
    TRY(memory_limit(&limit, error));
    TRY(allocate(&full, limit, map, error));
    bool made = store_init(&(*map)->store, full.width, full.height);
    return map_finish(made ? CM_OK : fail_memory(error), map);
}

cm_status map_copy_foreign(cm_map *to, const cm_map *from, cm_error *error)
{
    for (const foreign_section *section = from->foreign; section; section = section->next)
        TRY(map_add_foreign(to, section->tag, section->payload, section->size, error));
    return CM_OK;
}

cm_status map_copy(const cm_map *map, cm_map **copy, cm_error *error)
{
    TRY(allocate(&map->header, map->memory_limit, copy, error));
    tables_retain(&map->tables);
    map_swap_tables(*copy, &map->tables);
    if (!store_clone(&(*copy)->store, &map->store))
        return map_finish(fail_memory(error), copy);
    return map_finish(map_copy_foreign(*copy, map, error), copy);
}

cm_status cm_map_clone(const cm_map *map, cm_map **clone, cm_error *error)
{
    map_cache *cache = map->cache;
    TRY(map_copy(map, clone, error));
    if (!cache)
        return CM_OK;
    (*clone)->terrain_changes = map->terrain_changes;
    (*clone)->cache = cache->clone(cache, *clone);
    return (*clone)->cache ? CM_OK : map_finish(fail_memory(error), clone);
}

void map_offer_cache(const cm_map *map, map_cache *cache)
{
    map_cache *none = NULL;
    if (!atomic_compare_exchange_strong(&((cm_map *)map)->cache, &none, cache))
        cache->free(cache);
}

void cm_map_drop_cache(cm_map *map)
{
    map_cache *cache = map->cache;
    if (cache)
        cache->free(cache);
    if (map->sight_cache)
        map->sight_cache->free(map->sight_cache);
    map->cache = map->sight_cache = NULL;
}

void cm_map_free(cm_map *map)
{
    if (!map)
        return;
    cm_map_drop_cache(map);
    store_free(&map->store);
    tables_release(&map->tables);
    while (map->foreign) {
        foreign_section *next = map->foreign->next;
        cm_free(map->foreign);
        map->foreign = next;
    }
    cm_free(map);
}

cm_status map_check_region(const cm_map *map, cm_region region, cm_status status, cm_error *error)
{
    if (region.width < 1 || region.height < 1)
        return fail(error, status, "region %d,%d,%d,%d has no columns", region.x, region.z,
                    region.width, region.height);
    if (region.x < 0 || region.z < 0 || region.width > map->header.width - region.x ||
        region.height > map->header.height - region.z)
        return fail(error, status, "region %d,%d,%d,%d leaves the %dx%d map", region.x, region.z,
                    region.width, region.height, map->header.width, map->header.height);
    return CM_OK;
}

cm_status map_take_region(const cm_map *map, cm_region *region, cm_status status, cm_error *error)
{
    if (!(region->x | region->z | region->width | region->height))
        *region = map_region(map);
    return map_check_region(map, *region, status, error);
}

cm_status map_check_bytes(const cm_map *map, uint64_t bytes, cm_error *error)
{
    uint64_t used = map->store.bytes + map->tables.bytes + map->foreign_bytes;
    return memory_check(used + MIN(bytes, UINT64_MAX / 2), map->memory_limit, "the map", error);
}

cm_status map_check_room(const cm_map *map, uint64_t layers, cm_error *error)
{
    return map_check_bytes(map, layers * sizeof(cm_layer), error);
}

static void drop_negative_zeros(cm_layer *layers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (int corner = 0; corner < 4; corner++) {
            layers[i].bottom[corner] += 0.0F;
            layers[i].top[corner] += 0.0F;
        }
}

cm_status map_put_column(cm_map *map, int32_t x, int32_t z, column *column, cm_error *error)
{
    size_t old_count = map_column(map, x, z).count;
    drop_negative_zeros(column->layers, column->count);
    TRY(check_column(map, x, z, column_stack(column), error));
    if (column->count > old_count)
        TRY(map_check_room(map, column->count - old_count, error));
    return store_put(&map->store, x, z, column_stack(column)) ? CM_OK : fail_memory(error);
}

cm_status map_adopt_chunk(cm_map *map, int32_t x, int32_t z, chunk *chunk, cm_error *error)
{
    cm_status status = check_chunk(map, x, z, chunk, error);
    if (status == CM_OK)
        status = map_check_room(map, chunk->start[CHUNK_COLUMNS], error);
    if (status != CM_OK) {
        chunk_release(chunk);
        return status;
    }
    return store_adopt(&map->store, x, z, chunk) ? CM_OK : fail_memory(error);
}

cm_status map_put_chunk(cm_map *map, int32_t x, int32_t z, const stack columns[CHUNK_COLUMNS],
                        cm_error *error)
{
    size_t total = 0;
    for (int slot = 0; slot < CHUNK_COLUMNS; slot++) {
        if (columns[slot].count > CM_MAX_LAYERS)
            return check_column(map, x + slot % CHUNK_SIDE, z + slot / CHUNK_SIDE, columns[slot],
                                error);
        total += columns[slot].count;
    }
    if (!total)
        return CM_OK;
    chunk *chunk = chunk_new(&map->store, total);
    if (!chunk)
        return fail_memory(error);
    for (int slot = 0; slot < CHUNK_COLUMNS; slot++) {
        stack from = columns[slot];
        if (from.count)
            memcpy(chunk->layers + chunk->start[slot], from.layers, from.count * sizeof(cm_layer));
        chunk->start[slot + 1] = (uint16_t)(chunk->start[slot] + from.count);
    }
    drop_negative_zeros(chunk->layers, total);
    return map_adopt_chunk(map, x, z, chunk, error);
}

cm_status map_put_record(cm_map *map, record_kind kind, record_key key, const void *record,
                         cm_error *error)
{
    const void *old = map_find(map, kind, key);
    size_t old_bytes = record_bytes(old), new_bytes = record_bytes(record);
    if (new_bytes > old_bytes)
        TRY(map_check_bytes(map, new_bytes - old_bytes, error));
    if (!index_replace(&map->tables, kind, old, record) ||
        !table_put(&map->tables.of[kind], key, record))
        return fail_memory(error);
    map->tables.bytes += (uint64_t)new_bytes - old_bytes;
    if (kind == RECORD_MATERIAL)
        find_materials(map);
    if (kind == RECORD_RULES)
        find_rules(map);
    return CM_OK;
}

cm_status map_put_value(cm_map *map, record_kind kind, const void *value, cm_error *error)
{
    const void *record = record_new(&record_types[kind], value);
    cm_status status = record ? map_put_record(map, kind, record_key_of(record), record, error)
                              : fail_memory(error);
    record_release(record);
    return status;
}

cm_status map_add_record(cm_map *map, record_kind kind, const void *value, cm_error *error)
{
    const record_type *type = &record_types[kind];
    if (record_is_implied(kind, value))
        return CM_OK;
    const void *record = record_new(type, value);
    if (!record)
        return fail_memory(error);
    cm_status status = map_find(map, kind, record_key_of(record))
                           ? fail(error, CM_INVALID, "%s is given twice", record_title(record).text)
                           : map_put_record(map, kind, record_key_of(record), record, error);
    record_release(record);
    return status;
}

cm_status map_add_foreign(cm_map *map, uint32_t tag, const void *payload, size_t size,
                          cm_error *error)
{
    TRY(map_check_bytes(map, sizeof(foreign_section) + size, error));
    foreign_section *section = cm_malloc(sizeof *section + size);
    if (!section)
        return fail_memory(error);
    *section = (foreign_section){.tag = tag, .size = size};
    memcpy(section->payload, payload, size);
    *(map->last_foreign ? &map->last_foreign->next : &map->foreign) = section;
    map->last_foreign = section;
    map->foreign_bytes += sizeof *section + size;
    return CM_OK;
}

void tables_retain(const tables *tables)
{
    for (int kind = 0; kind < RECORD_KINDS; kind++) {
        table_retain(tables->of[kind]);
        table_retain(tables->by_place[kind]);
        table_retain(tables->by_time[kind]);
    }
    table_retain(tables->spawns_by_label);
    table_retain(tables->pieces_by_name);
    table_retain(tables->breaches_by_panel);
    table_retain(tables->lights_by_radius);
    table_retain(tables->lights_by_carrier);
    trie_retain(tables->pieces_by_column);
}

void tables_release(const tables *tables)
{
    for (int kind = 0; kind < RECORD_KINDS; kind++) {
        table_release(tables->of[kind]);
        table_release(tables->by_place[kind]);
        table_release(tables->by_time[kind]);
    }
    table_release(tables->spawns_by_label);
    table_release(tables->pieces_by_name);
    table_release(tables->breaches_by_panel);
    table_release(tables->lights_by_radius);
    table_release(tables->lights_by_carrier);
    trie_release(tables->pieces_by_column);
}

void map_swap_tables(cm_map *map, const tables *tables)
{
    tables_release(&map->tables);
    map->tables = *tables;
    find_materials(map);
    find_rules(map);
}
