/* Schema 1: spawns, then columns in row order, with nothing to mark the end. */
#include "base/vec.h"
#include "codec/codec.h"
#include "map/invariants.h"

#include <stdlib.h>

enum {
    SPAWN_SIZE = 6,
    COLUMN_SIZE = 5,
    LAYER_SIZE = 34
};

/* ---- Reading. Columns are gathered a row of chunks at a time. ---- */

typedef struct column_head {
    int32_t x, z;
    size_t first, count;
} column_head;

typedef struct chunk_row {
    VEC(column_head) columns;
    VEC(cm_layer) layers;
} chunk_row;

static int compare_x(const void *a, const void *b)
{
    return ORDER(((const column_head *)a)->x, ((const column_head *)b)->x);
}

static cm_status store_row(chunk_row *row, cm_map *map, cm_error *error)
{
    vec_sort(&row->columns, compare_x);
    for (size_t i = 0; i < row->columns.count;) {
        const column_head *all = row->columns.items;
        int32_t x = all[i].x & -CHUNK_SIDE, z = all[i].z & -CHUNK_SIDE;
        stack columns[CHUNK_COLUMNS] = {{0}};
        for (; i < row->columns.count && all[i].x < x + CHUNK_SIDE; i++)
            columns[chunk_slot(all[i].x, all[i].z)] =
                (stack){vec_at(&row->layers, all[i].first), all[i].count};
        TRY(map_put_chunk(map, x, z, columns, error));
    }
    row->columns.count = row->layers.count = 0;
    return CM_OK;
}

static cm_status check_next_column(const cm_map *map, const column_head *next,
                                   const column_head *last, cm_error *error)
{
    if (!map_contains(map, next->x, next->z))
        return check_column(map, next->x, next->z, (stack){0}, error);
    if (!next->count)
        return fail(error, CM_INVALID,
                    "column %d,%d has a layer count of 0; empty columns are left out", next->x,
                    next->z);
    if (last && next->x == last->x && next->z == last->z)
        return fail(error, CM_INVALID, "column %d,%d is given twice", next->x, next->z);
    if (last && column_key(next->x, next->z) < column_key(last->x, last->z))
        return fail(error, CM_INVALID,
                    "column %d,%d is out of order after %d,%d: columns ascend by z, then x",
                    next->x, next->z, last->x, last->z);
    return CM_OK;
}

static cm_status read_column(in *in, chunk_row *row, cm_map *map)
{
    const uint8_t *bytes;
    TRY(take_exactly(in, COLUMN_SIZE, "a column", &bytes));
    column_head next = {get_u16(bytes), get_u16(bytes + 2), 0, bytes[4]};
    const column_head *last =
        row->columns.count ? &row->columns.items[row->columns.count - 1] : NULL;
    TRY(check_next_column(map, &next, last, in->error));
    if (last && last->z >> CHUNK_SHIFT != next.z >> CHUNK_SHIFT)
        TRY(store_row(row, map, in->error));
    next.first = row->layers.count;
    TRY(map_check_room(map, next.first + next.count, in->error));
    TRY(take_exactly(in, next.count * LAYER_SIZE, "a column", &bytes));
    if (!vec_push(&row->columns, next) || !vec_reserve(&row->layers, next.count))
        return fail_memory(in->error);
    for (size_t i = 0; i < next.count; i++, bytes += LAYER_SIZE) {
        cm_layer *layer = &row->layers.items[row->layers.count++];
        *layer = (cm_layer){.type = bytes[0], .integrity = bytes[1]};
        memcpy(layer->bottom, bytes + 2, sizeof layer->bottom);
        memcpy(layer->top, bytes + 2 + sizeof layer->bottom, sizeof layer->top);
    }
    return CM_OK;
}

static cm_status read_columns(in *in, chunk_row *row, cm_map *map)
{
    for (;;) {
        TRY(in_fill(in, 1));
        if (!in_ready(in))
            return store_row(row, map, in->error);
        TRY(read_column(in, row, map));
    }
}

static cm_status read_spawns(in *in, cm_map *map)
{
    const uint8_t *bytes;
    TRY(take_exactly(in, 2, "the spawns", &bytes));
    int32_t count = get_u16(bytes);
    TRY(take_exactly(in, (size_t)count * SPAWN_SIZE, "the spawns", &bytes));
    for (int32_t number = 0; number < count; number++, bytes += SPAWN_SIZE) {
        cm_spawn spawn = {.number = number,
                          .at = {get_u16(bytes), get_u16(bytes + 2), (int16_t)get_u16(bytes + 4)}};
        TRY(map_add_record(map, RECORD_SPAWN, &spawn, in->error));
    }
    return CM_OK;
}

cm_status schema1_read(in *in, cm_map *map)
{
    chunk_row row = {0};
    TRY(read_spawns(in, map));
    cm_status status = read_columns(in, &row, map);
    cm_free(row.columns.items);
    cm_free(row.layers.items);
    return status;
}

/* ---- Writing ---- */

static bool has_named_spawn(const cm_map *map)
{
    for (size_t i = 0; i < map_record_count(map, RECORD_SPAWN); i++) {
        const cm_spawn *spawn = map_record(map, RECORD_SPAWN, i);
        if (spawn->label || spawn->team)
            return true;
    }
    return false;
}

cm_status schema1_check_fit(const cm_map *map, cm_error *error)
{
    const char *losses[RECORD_KINDS + 2];
    char list[sizeof error->message] = "";
    size_t count = 0;
    for (record_kind kind = 0; kind < RECORD_KINDS_IN_PLAY; kind++)
        if (kind != RECORD_SPAWN && map_record_count(map, kind))
            losses[count++] = kind == RECORD_MATERIAL ? "own materials and their layers"
                                                      : record_types[kind].plural;
    if (has_named_spawn(map))
        losses[count++] = "spawn labels and teams";
    if (map->foreign)
        losses[count++] = "unknown sections";
    for (size_t i = 0, used = 0; i < count; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", losses[i]);
    return count ? fail(error, CM_INVALID, "schema 1 would lose the map's %s", list) : CM_OK;
}

static bool fits(const cm_layer *layer)
{
    return layer->type < CM_FIRST_OWN_MATERIAL;
}

/* The index of a spawn's layer among those that are written. If that layer is left out, it is the
 * nearest beneath, or else the lowest. */
static int32_t written_index(const cm_map *map, cm_surface at)
{
    stack stack = map_column(map, at.x, at.z);
    int32_t index = stack_index(stack, at.layer), written = 0, moved = 0;
    for (int32_t i = 0; i < (int32_t)stack.count; i++)
        if (fits(&stack.layers[i])) {
            moved = i <= index ? written : moved;
            written++;
        }
    if (index < 0 || !written)
        return at.layer;
    return at.layer < 0 ? moved - written : moved;
}

static void write_column(out *out, int32_t x, int32_t z, stack stack)
{
    uint8_t bytes[COLUMN_SIZE + CM_MAX_LAYERS * LAYER_SIZE], *at = bytes + COLUMN_SIZE;
    put_u16(put_u16(bytes, (uint16_t)x), (uint16_t)z);
    bytes[4] = 0;
    for (const cm_layer *layer = stack.layers; stack.count--; layer++)
        if (fits(layer)) {
            *at++ = layer->type;
            *at++ = layer->integrity;
            at = put_bytes(put_bytes(at, layer->bottom, sizeof layer->bottom), layer->top,
                           sizeof layer->top);
            bytes[4]++;
        }
    if (bytes[4])
        out_bytes(out, bytes, (size_t)(at - bytes));
}

void schema1_write(const cm_map *map, out *out)
{
    uint16_t count = (uint16_t)map_record_count(map, RECORD_SPAWN);
    out_bytes(out, &count, sizeof count);
    for (size_t i = 0; i < count; i++) {
        cm_surface at = ((const cm_spawn *)map_record(map, RECORD_SPAWN, i))->at;
        at.layer = written_index(map, at);
        out_bytes(out, (uint16_t[]){(uint16_t)at.x, (uint16_t)at.z, (uint16_t)at.layer},
                  SPAWN_SIZE);
    }
    for (store_cursor cursor = cursor_over(&map->store, map_region(map)); cursor_next(&cursor);)
        write_column(out, cursor.x, cursor.z, cursor.stack);
}
