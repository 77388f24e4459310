#include "map/catalog.h"
#include "base/words.h"
#include "map/map.h"

#include <math.h>

static const char *const blast[] = {"blast"}, *const fire[] = {"fire"};

#define OPAQUE INFINITY
#define WEAK_TO(element) .weak_to = {element, 1}
#define BURNS_TO(remains) WEAK_TO(fire), .burns_to = (remains)
#define MATERIAL(number, title, state_of, hit_points, reach, walk_cost, sight_lost, rgb, ...) \
    [number] = {.type = (number),                                                             \
                .name = (title),                                                              \
                .state = (state_of),                                                          \
                .hp = (hit_points),                                                           \
                .span = (reach),                                                              \
                .cost = (walk_cost),                                                          \
                .opacity = (sight_lost),                                                      \
                .colour = (rgb),                                                              \
                .glyph = __VA_ARGS__}

/* Append only. Maps store these numbers, and their hashes rely on these meanings. */
// clang-format off
static const cm_material catalog[] = {
    /*                       name          state     hp span cost  opacity colour  glyph */
    MATERIAL(CM_MATERIAL_BEDROCK,    "bedrock",    CM_STATE_SOLID,   0,  0, 1,    OPAQUE, 0x45434a, "X", .natural = true),
    MATERIAL(CM_MATERIAL_STONE,      "stone",      CM_STATE_SOLID, 200,  0, 1,    OPAQUE, 0x8d8c88, "+", .natural = true, WEAK_TO(blast)),
    MATERIAL(CM_MATERIAL_DIRT,       "dirt",       CM_STATE_SOLID,  60,  0, 1,    OPAQUE, 0x8a6844, ":", .natural = true),
    MATERIAL(CM_MATERIAL_GRASS,      "grass",      CM_STATE_SOLID,  40,  0, 1,    OPAQUE, 0x6fa24c, "\"", .natural = true, BURNS_TO("dirt")),
    MATERIAL(CM_MATERIAL_SAND,       "sand",       CM_STATE_SOLID,  30,  0, 1.5,  OPAQUE, 0xdcc88f, ".", .natural = true),
    MATERIAL(CM_MATERIAL_SNOW,       "snow",       CM_STATE_SOLID,  20,  0, 2,    OPAQUE, 0xf1f4f7, "*", .natural = true, WEAK_TO(fire)),
    MATERIAL(CM_MATERIAL_WASTELAND,  "wasteland",  CM_STATE_SOLID,  60,  0, 1,    OPAQUE, 0x96836b, "`", .natural = true),
    MATERIAL(CM_MATERIAL_ASPHALT,    "asphalt",    CM_STATE_SOLID, 120,  0, 0.75, OPAQUE, 0x4a4d52, "_"),
    MATERIAL(CM_MATERIAL_GRAVEL,     "gravel",     CM_STATE_SOLID,  60,  0, 1,    OPAQUE, 0xa59f93, ";", .natural = true),
    MATERIAL(CM_MATERIAL_RUBBLE,     "rubble",     CM_STATE_SOLID,  40,  0, 1.5,  OPAQUE, 0x7d736a, "%"),
    MATERIAL(CM_MATERIAL_WATER,      "water",      CM_STATE_FLUID,   0,  0, 2,    0.25,   0x3f7fc1, "~", .freezes_to = "ice"),
    MATERIAL(CM_MATERIAL_ICE,        "ice",        CM_STATE_SOLID,  30,  2, 1.25, OPAQUE, 0xb9e0ef, "-", .thaws_to = "water", WEAK_TO(fire)),
    MATERIAL(CM_MATERIAL_LAVA,       "lava",       CM_STATE_FLUID,   0,  0, 0,    OPAQUE, 0xf0601e, "!", .hazard = true),
    MATERIAL(CM_MATERIAL_BRICK,      "brick",      CM_STATE_SOLID, 150,  2, 1,    OPAQUE, 0xb5654a, "#", WEAK_TO(blast)),
    MATERIAL(CM_MATERIAL_PLANKS,     "planks",     CM_STATE_SOLID,  50,  4, 1,    OPAQUE, 0xc49a5e, "=", BURNS_TO(BURNS_AWAY)),
    MATERIAL(CM_MATERIAL_ROOF,       "roof",       CM_STATE_SOLID,  40,  8, 1,    OPAQUE, 0x7c3f3a, "A", BURNS_TO(BURNS_AWAY)),
    MATERIAL(CM_MATERIAL_CONCRETE,   "concrete",   CM_STATE_SOLID, 250,  6, 1,    OPAQUE, 0xb4b4ae, "C", WEAK_TO(blast)),
    MATERIAL(CM_MATERIAL_STEEL,      "steel",      CM_STATE_SOLID,   0, 12, 1,    OPAQUE, 0x71808f, "H"),
    MATERIAL(CM_MATERIAL_GLASS,      "glass",      CM_STATE_SOLID,  10,  1, 1,    0,      0xa6d8e2, "o", WEAK_TO(blast)),
    MATERIAL(CM_MATERIAL_FOLIAGE,    "foliage",    CM_STATE_SOLID,  15,  3, 0,    0.4,    0x356f38, "&", BURNS_TO(BURNS_AWAY)),
    MATERIAL(CM_MATERIAL_SKYSTONE,   "skystone",   CM_STATE_SOLID, 200,  0, 1,    OPAQUE, 0xa79ad6, "S", .anchored = true),
    MATERIAL(CM_MATERIAL_DRY_GRASS,  "dry_grass",  CM_STATE_SOLID,  40,  0, 1,    OPAQUE, 0xa9b05a, "'", .natural = true, BURNS_TO("dirt")),
    MATERIAL(CM_MATERIAL_LUSH_GRASS, "lush_grass", CM_STATE_SOLID,  40,  0, 1.25, OPAQUE, 0x579645, "w", .natural = true, BURNS_TO("dirt")),
    MATERIAL(CM_MATERIAL_TIMBER,     "timber",     CM_STATE_SOLID,  90,  6, 1,    OPAQUE, 0x6e4b2c, "T", BURNS_TO(BURNS_AWAY)),
    MATERIAL(CM_MATERIAL_MASONRY,    "masonry",    CM_STATE_SOLID, 220,  3, 1,    OPAQUE, 0xaaa394, "M", WEAK_TO(blast)),
};
// clang-format on

const cm_material *catalog_material(int type)
{
    return (size_t)type < COUNT_OF(catalog) ? &catalog[type] : NULL;
}

const cm_material *cm_map_material(const cm_map *map, int type)
{
    return map && (size_t)type < COUNT_OF(map->materials) ? map->materials[type]
                                                          : catalog_material(type);
}

/* A map's own materials come first, so that a later catalog cannot take over their names. */
const cm_material *cm_map_find_material(const cm_map *map, const char *name)
{
    for (size_t i = 0; map && i < map_record_count(map, RECORD_MATERIAL); i++) {
        const cm_material *own = map_record(map, RECORD_MATERIAL, i);
        if (same_word(own->name, name))
            return own;
    }
    for (size_t type = 0; type < COUNT_OF(catalog); type++)
        if (catalog[type].name[0] == (name[0] | 0x20) && same_word(catalog[type].name, name))
            return &catalog[type];
    return NULL;
}

bool catalog_has_name(uint32_t version, const char *name)
{
    /* Of each version. A map may have a material of its own with a name that came later. */
    static const int32_t sizes[CM_CATALOG_VERSION + 1] = {[1] = 25};
    _Static_assert(CM_CATALOG_VERSION == 1 && COUNT_OF(catalog) == 25,
                   "a new material needs a new CM_CATALOG_VERSION, and its size here");
    ASSERT(version <= CM_CATALOG_VERSION);
    const cm_material *material = cm_map_find_material(NULL, name);
    return material && material->type < sizes[version];
}

cm_status material_named(const cm_map *map, const char *name, const cm_material **material,
                         cm_error *error)
{
    *material = cm_map_find_material(map, name);
    if (*material)
        return CM_OK;
    guess guess = {.typed = name};
    for (int type = 0; type <= UINT8_MAX; type++)
        if (cm_map_material(map, type))
            guess_offer(&guess, cm_map_material(map, type)->name);
    return fail(error, CM_INVALID, "unknown material '%s'%s", name, guess_hint(&guess));
}

cm_status material_fill_in(const cm_map *map, cm_material *material, cm_error *error)
{
    const cm_material *namesake = cm_map_find_material(map, material->name);
    if (material->porous && material->opacity == INFINITY)
        material->opacity = 0;
    if (material->type == INT_UNSET && namesake && namesake->type >= CM_FIRST_OWN_MATERIAL)
        material->type = namesake->type;
    for (int type = CM_FIRST_OWN_MATERIAL; material->type == INT_UNSET && type <= UINT8_MAX; type++)
        if (!map->materials[type])
            material->type = type;
    if (material->type == INT_UNSET)
        return fail(error, CM_LIMIT, "a map holds %d materials of its own at most",
                    UINT8_MAX + 1 - CM_FIRST_OWN_MATERIAL);
    return CM_OK;
}
