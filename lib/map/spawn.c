#include "map/spawn.h"
#include "map/invariants.h"

static const field spawn_fields[] = {
    FIELD(cm_spawn, number, FIELD_INT, REQUIRED, .max = MAX_SPAWNS - 1),
    FIELD(cm_spawn, at, FIELD_STRUCT, INLINE, .form = &surface_form),
    FIELD(cm_spawn, label, FIELD_LABEL),
    FIELD(cm_spawn, team, FIELD_NAME),
};
const form spawn_form = {FORM("a spawn", cm_spawn, spawn_fields)};

cm_region spawn_extent(const void *value)
{
    const cm_spawn *spawn = value;
    return (cm_region){spawn->at.x, spawn->at.z, 1, 1};
}

cm_status check_spawn(const cm_map *map, const void *value, cm_error *error)
{
    const cm_spawn *spawn = value;
    TRY(check_on_map(map, spawn->at.x, spawn->at.z, error));
    if (map_record(map, RECORD_SPAWN, (size_t)spawn->number) != spawn)
        return fail(error, CM_INVALID, "spawns are numbered from 0, with no gaps");
    if (spawn->label && cm_map_find_token(map, spawn->label))
        return fail(error, CM_INVALID, "the label '%s' belongs to a token", spawn->label);
    return CM_OK;
}
