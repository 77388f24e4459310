#include "map/invariants.h"
#include "base/number.h"
#include "base/simd.h"

#include <math.h>

cm_status check_header(const cm_header *header, cm_error *error)
{
    if (header->catalog_version < 1 || header->catalog_version > CM_CATALOG_VERSION)
        return fail(error, header->catalog_version ? CM_UNSUPPORTED : CM_INVALID,
                    "the map uses catalog version %u, and this release knows version %d",
                    header->catalog_version, CM_CATALOG_VERSION);
    if (header->width < 1 || header->height < 1 || header->width > CM_MAX_SIDE ||
        header->height > CM_MAX_SIDE)
        return fail(error, CM_LIMIT, "a side of a map is 1 to %d columns, not %dx%d", CM_MAX_SIDE,
                    header->width, header->height);
    if (header->vertical_bounds < 1 || header->vertical_bounds > CM_MAX_VERTICAL_BOUNDS)
        return fail(error, CM_LIMIT, "vertical_bounds is 1 to %d, not %d", CM_MAX_VERTICAL_BOUNDS,
                    header->vertical_bounds);
    return CM_OK;
}

/* ---- Columns ---- */

static cm_status check_height(const cm_map *map, const char *face, float height, cm_error *error)
{
    if (!isfinite(height))
        return fail(error, CM_INVALID, "the %s is not a finite number", face);
    if (signbit(height) || height > (float)map->header.vertical_bounds)
        return fail(error, CM_INVALID, "the %s, %s, is outside the vertical bounds of 0 to %d",
                    face, height == 0 ? "-0" : FLOAT(height), map->header.vertical_bounds);
    return CM_OK;
}

static cm_status check_corner(const cm_map *map, stack stack, size_t index, int corner,
                              cm_error *error)
{
    float bottom = stack.layers[index].bottom[corner], top = stack.layers[index].top[corner];
    TRY(check_height(map, "bottom", bottom, error));
    TRY(check_height(map, "top", top, error));
    if (top < bottom)
        return fail(error, CM_INVALID, "the top, %s, is below the bottom, %s", FLOAT(top),
                    FLOAT(bottom));
    if (index > 0 && bottom < stack.layers[index - 1].top[corner])
        return fail(error, CM_INVALID,
                    "the bottom, %s, overlaps the layer beneath, whose top is %s", FLOAT(bottom),
                    FLOAT(stack.layers[index - 1].top[corner]));
    return CM_OK;
}

cm_status check_layer(const cm_map *map, stack stack, size_t index, cm_error *error)
{
    const cm_layer *layer = &stack.layers[index];
    const cm_material *material = material_of(map, layer);
    for (int corner = 0; corner < 4; corner++) {
        cm_status status = check_corner(map, stack, index, corner, error);
        TRY(error_within(error, status, ", corner %s: ", corner_names[corner]));
    }
    if (!layer_has_volume(layer))
        return fail(error, CM_INVALID,
                    ": no volume: the top must be above the bottom at some corner");
    if (!material)
        return fail(error, CM_INVALID, ": unknown material number %d", layer->type);
    if (material->hp && (layer->integrity < 1 || layer->integrity > material->hp))
        return fail(error, CM_INVALID, ": the integrity of %s is 1 to %d, not %d", material->name,
                    material->hp, layer->integrity);
    return CM_OK;
}

/* The same rules as check_layer, without the reasons and without branches, since every layer of
 * every load comes through here. Floats with no sign bit are ordered as their bits are. */
static bool layers_are_sound(const cm_map *map, stack stack)
{
    float bounds[4];
    int4 beneath = VECTOR(int4, 0), faults = beneath, highest, bottom, top;
    bool sound = true;
    face_fill(bounds, (float)map->header.vertical_bounds);
    memcpy(&highest, bounds, sizeof highest);
    for (size_t i = 0; i < stack.count; i++) {
        const cm_layer *layer = &stack.layers[i];
        const cm_material *material = material_of(map, layer);
        memcpy(&bottom, layer->bottom, sizeof bottom);
        memcpy(&top, layer->top, sizeof top);
        faults = int4_or(faults, int4_or(int4_greater(beneath, bottom), int4_greater(bottom, top)));
        beneath = top;
        sound &= int4_mask(int4_greater(top, bottom)) && material &&
                 (!material->hp || layer->integrity - 1U < (unsigned)material->hp);
    }
    return sound && !int4_mask(int4_or(faults, int4_greater(beneath, highest)));
}

cm_status check_column(const cm_map *map, int32_t x, int32_t z, stack stack, cm_error *error)
{
    if (!map_contains(map, x, z))
        return fail(error, CM_INVALID, "column %d,%d is off the %dx%d map", x, z, map->header.width,
                    map->header.height);
    if (stack.count > CM_MAX_LAYERS)
        return fail(error, CM_INVALID, "column %d,%d: a column holds %d layers at most", x, z,
                    CM_MAX_LAYERS);
    if (FAST_PATH(FAST_EARLY_OUTS) && layers_are_sound(map, stack))
        return CM_OK;
    for (size_t index = 0; index < stack.count; index++) {
        cm_status status = check_layer(map, stack, index, error);
        TRY(error_within(error, status, "column %d,%d, layer %zu", x, z, index));
    }
    return CM_OK;
}

cm_status check_chunk(const cm_map *map, int32_t x, int32_t z, const chunk *chunk, cm_error *error)
{
    for (int slot = 0; slot < CHUNK_COLUMNS; slot++) {
        stack stack = chunk_column(chunk, (unsigned)slot);
        if (stack.count)
            TRY(check_column(map, x + slot % CHUNK_SIDE, z + slot / CHUNK_SIDE, stack, error));
    }
    return CM_OK;
}

/* ---- Places ---- */

cm_status check_on_map(const cm_map *map, int32_t x, int32_t z, cm_error *error)
{
    return map_contains(map, x, z) ? CM_OK
                                   : fail(error, CM_INVALID, "%d,%d is off the %dx%d map", x, z,
                                          map->header.width, map->header.height);
}

cm_status check_position(const cm_map *map, cm_position at, cm_error *error)
{
    TRY(check_on_map(map, at.x, at.z, error));
    if (position_layer(map, at) < 0)
        return fail(error, CM_INVALID, "column %d,%d has no surface at height %s", at.x, at.z,
                    REAL(at.y));
    return CM_OK;
}
