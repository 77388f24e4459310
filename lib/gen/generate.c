/* cm_map_generate: makes a map from a recipe, or of default, flat or empty land. */
#include "base/number.h"
#include "gen/default_terrain.h"
#include "gen/pipeline.h"
#include "knowledge/observe.h"

void cm_generate_options_init(cm_generate_options *options, size_t size)
{
    static const cm_generate_options defaults = {
        .land = CM_LAND_GENTLE,
        .width = 32,
        .height = 32,
        .vertical_bounds = 256,
        .seed = 1,
        .flat_top = 1,
        .jobs = 1,
    };
    options_init(options, size, &defaults, sizeof defaults);
}

static cm_status fill_chunk_with(cm_map *map, int32_t x, int32_t z, const cm_layer *layer,
                                 cm_error *error)
{
    stack columns[CHUNK_COLUMNS];
    for (int32_t slot = 0; slot < CHUNK_COLUMNS; slot++)
        columns[slot] =
            (stack){layer, map_contains(map, x + slot % CHUNK_SIDE, z + slot / CHUNK_SIDE)};
    return map_put_chunk(map, x, z, columns, error);
}

static cm_status make_flat(cm_map *map, double top, cm_error *error)
{
    if (!isfinite(top))
        return fail(error, CM_INVALID, "the top of flat land must be a finite height");
    if (top > map->header.vertical_bounds || top <= 0 || (float)top == 0)
        return fail(error, CM_INVALID,
                    "the top of flat land is %s, but must be above 0 and at most vertical_bounds "
                    "(%d)",
                    REAL(top), map->header.vertical_bounds);
    TRY(map_check_room(map, area_of(map), error));

    cm_layer stone = fresh_layer(map, CM_MATERIAL_STONE);
    face_fill(stone.top, (float)top);
    for (int32_t z = 0; z < map->header.height; z += CHUNK_SIDE)
        for (int32_t x = 0; x < map->header.width; x += CHUNK_SIDE)
            TRY(fill_chunk_with(map, x, z, &stone, error));
    return CM_OK;
}

static cm_status make_land(cm_map *map, const cm_generate_options *options, cm_error *error)
{
    if (options->recipe) {
        TRY(pipeline_run(map, options, error));
        return observe_afresh(map, NULL, error);
    }
    switch (options->land) {
    case CM_LAND_GENTLE:
        return default_terrain_fill(map, error);
    case CM_LAND_FLAT:
        return make_flat(map, options->flat_top, error);
    case CM_LAND_EMPTY:
        return CM_OK;
    }
    return fail(error, CM_INVALID, "unknown kind of land %d", (int)options->land);
}

cm_status cm_map_generate(const cm_generate_options *options, cm_map **map, cm_error *error)
{
    cm_generate_options chosen;
    *map = NULL;
    cm_generate_options_init(&chosen, sizeof chosen);
    TRY(options_take(&chosen, options, error));
    cm_header header = {
        .width = chosen.width,
        .height = chosen.height,
        .vertical_bounds = chosen.vertical_bounds,
        .seed = chosen.seed,
    };
    TRY(cm_map_new(&header, map, error));
    return map_finish(make_land(*map, &chosen, error), map);
}
