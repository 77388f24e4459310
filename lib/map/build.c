/* Making a map from columns that the caller supplies. */
#include "map/invariants.h"

typedef struct builder {
    cm_map *map;
    cm_column_fn *supply;
    void *context;
    cm_layer *layers; /* room for a full chunk */
} builder;

static cm_status build_chunk(const builder *builder, int32_t west, int32_t north, cm_error *error)
{
    stack columns[CHUNK_COLUMNS] = {0};
    cm_layer *next = builder->layers;
    for (int32_t z = north; z < MIN(north + CHUNK_SIDE, builder->map->header.height); z++)
        for (int32_t x = west; x < MIN(west + CHUNK_SIDE, builder->map->header.width); x++) {
            stack column = {next, builder->supply(builder->context, x, z, next)};
            if (column.count > CM_MAX_LAYERS)
                return check_column(builder->map, x, z, column, error);
            columns[chunk_slot(x, z)] = column;
            for (size_t i = 0; i < column.count; i++)
                next++->reserved = 0;
        }
    return map_put_chunk(builder->map, west, north, columns, error);
}

static cm_status build_chunks(const builder *builder, cm_error *error)
{
    for (int32_t z = 0; z < builder->map->header.height; z += CHUNK_SIDE)
        for (int32_t x = 0; x < builder->map->header.width; x += CHUNK_SIDE)
            TRY(build_chunk(builder, x, z, error));
    return CM_OK;
}

cm_status cm_map_check_room(const cm_map *map, uint64_t layers, cm_error *error)
{
    return map_check_room(map, MIN(layers, (uint64_t)CM_MAX_SIDE * CM_MAX_SIDE * CM_MAX_LAYERS),
                          error);
}

cm_status cm_map_build(const cm_map *base, cm_column_fn *supply, void *context, cm_map **map,
                       cm_error *error)
{
    *map = NULL;
    if (base->store.layer_count)
        return fail(error, CM_INVALID, "the map to build on must have no layers");
    TRY(map_copy(base, map, error));
    builder builder = {*map, supply, context,
                       cm_malloc(sizeof(cm_layer) * CHUNK_COLUMNS * CM_MAX_LAYERS)};
    cm_status status = builder.layers ? build_chunks(&builder, error) : fail_memory(error);
    cm_free(builder.layers);
    return map_finish(status, map);
}
