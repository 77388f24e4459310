#include "map/light.h"

static const char *check_place(const void *value)
{
    const cm_light *light = value;
    return light->unit && (light->at.x != 0 || light->at.y != 0 || light->at.z != 0)
               ? "a light that a 'unit' carries has no place of its own"
               : NULL;
}

static const field light_fields[] = {
    FIELD(cm_light, name, FIELD_LABEL, REQUIRED),
    FIELD(cm_light, radius, FIELD_REAL, REQUIRED | IN_METRES, .min = MIN_LIGHT_RADIUS,
          .max = MAX_LIGHT_RADIUS),
    FIELD(cm_light, unit, FIELD_LABEL),
    FIELD_AS("x", cm_light, at.x, FIELD_REAL, .max = CM_MAX_SIDE),
    FIELD_AS("y", cm_light, at.y, FIELD_REAL, IN_METRES, .max = 2 * CM_MAX_VERTICAL_BOUNDS),
    FIELD_AS("z", cm_light, at.z, FIELD_REAL, .max = CM_MAX_SIDE),
    FIELD(cm_light, colour, FIELD_COLOUR),
};
const form light_form = {FORM("a light", cm_light, light_fields), .check = check_place,
                         .defaults = &(const cm_light){.colour = TORCH_COLOUR}};

cm_region light_extent(const void *value)
{
    const cm_light *light = value;
    return light->unit ? (cm_region){0}
                       : (cm_region){(int32_t)light->at.x, (int32_t)light->at.z, 1, 1};
}

cm_status check_light(const cm_map *map, const void *value, cm_error *error)
{
    const cm_light *light = value;
    if (map_record_count(map, RECORD_LIGHT) > CM_MAX_LIGHTS)
        return fail(error, CM_LIMIT, "a map holds %d lights at most", CM_MAX_LIGHTS);
    return light->unit ? CM_OK : map_check_region(map, light_extent(light), CM_INVALID, error);
}

const cm_light *cm_map_light(const cm_map *map, size_t index)
{
    return map_record(map, RECORD_LIGHT, index);
}

const cm_light *cm_map_find_light(const cm_map *map, const char *name)
{
    return map_find(map, RECORD_LIGHT, named(name));
}
