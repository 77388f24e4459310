/* The dungeon stage, which takes the place of the land: it turns a floor plan
 * (gen/dungeon_layout.h) into walls, floors, a ceiling and spawns. */
#include "base/number.h"
#include "base/words.h"
#include "gen/dungeon_layout.h"

#include <stdlib.h>

#define CEILING_THICKNESS 0.5F
#define POOL_RIM 0.25F /* from the floor down to the water */
#define POOL_DEPTH 0.5F
#define DEBRIS_DEPTH 0.25F

enum {
    LEAST_SPAN = 2 /* of a ceiling, so that a pillar put under it can be walked round */
};

#define MATERIAL(member) FIELD(dungeon_settings, member, FIELD_WORD)
#define SHARE(member) FIELD(dungeon_settings, member, FIELD_REAL, .max = 1)

static const field dungeon_fields[] = {
    FIELD(dungeon_settings, room_size, FIELD_INT, IN_COLUMNS, .min = SMALLEST_ROOM, .max = 64),
    FIELD(dungeon_settings, corridor_width, FIELD_INT, IN_COLUMNS, .min = 1, .max = 3),
    FIELD(dungeon_settings, levels, FIELD_INT, .min = 1, .max = 16),
    FIELD(dungeon_settings, level_height, FIELD_REAL, IN_METRES, .min = 0.25, .max = 2),
    FIELD(dungeon_settings, headroom, FIELD_REAL, IN_METRES, .min = 2.5, .max = 32),
    SHARE(loops),
    SHARE(doors),
    SHARE(closed),
    SHARE(pillars),
    SHARE(pools),
    SHARE(debris),
    MATERIAL(walls),
    MATERIAL(floor),
    MATERIAL(corridors),
    MATERIAL(ceiling),
    MATERIAL(rock),
};

static const dungeon_settings default_dungeon = {
    .room_size = 12,
    .corridor_width = 2,
    .levels = 3,
    .level_height = 1,
    .headroom = 2.5,
    .loops = 0.4,
    .doors = 0.7,
    .closed = 0.5,
    .pillars = 0.4,
    .pools = 0.25,
    .debris = 0.2,
    .walls.name.text = "masonry",
    .floor.name.text = "stone",
    .corridors.name.text = "gravel",
    .ceiling.name.text = "none",
    .rock.name.text = "none",
};
static const form dungeon_form = {FORM("a dungeon", dungeon_settings, dungeon_fields),
                                  .defaults = &default_dungeon};

static cm_status prepare_dungeon(cm_recipe *recipe, const reader *reader, void *value)
{
    dungeon_settings *settings = value;
    settings->roofed = !same_word(settings->ceiling.name.text, "none");
    settings->in_rock = !same_word(settings->rock.name.text, "none");
    TRY(recipe_solid(recipe, reader, &settings->walls));
    TRY(recipe_solid(recipe, reader, &settings->floor));
    TRY(recipe_solid(recipe, reader, &settings->corridors));
    if (settings->roofed)
        TRY(recipe_solid(recipe, reader, &settings->ceiling));
    return settings->in_rock ? recipe_solid(recipe, reader, &settings->rock) : CM_OK;
}

/* ---- Shaping ---- */

static float ceiling_bottom(const dungeon *dungeon)
{
    return level_floor(dungeon, dungeon->settings->levels - 1) + (float)dungeon->settings->headroom;
}

static float dungeon_top(const dungeon *dungeon)
{
    return ceiling_bottom(dungeon) + (dungeon->settings->roofed ? CEILING_THICKNESS : 0);
}

/* 0 if nothing need hold it up. */
static int ceiling_span(const dungeon *dungeon)
{
    const cm_material *material = dungeon->land->map->materials[dungeon->settings->ceiling.type];
    if (!dungeon->settings->roofed || material->anchored)
        return 0;
    return dungeon->land->map->rules->spans ? MAX(1, material->span) : 1;
}

static cm_status check_floor(const cm_map *map, const char *key, int type, cm_error *error)
{
    if (walker_cost(cm_map_walker(map), map->materials[type]) > 0)
        return CM_OK;
    return fail(error, CM_REFUSED, "%s cannot be of %s, which bears no walker", key,
                map->materials[type]->name);
}

static cm_status check_settings(const dungeon *dungeon, cm_error *error)
{
    const dungeon_settings *settings = dungeon->settings;
    const cm_map *map = dungeon->land->map;
    TRY(check_floor(map, "floor", settings->floor.type, error));
    TRY(check_floor(map, "corridors", settings->corridors.type, error));
    if (ceiling_span(dungeon) && ceiling_span(dungeon) < LEAST_SPAN)
        return fail(error, CM_REFUSED,
                    "a ceiling of %s would fall: it must be anchored, or span %d columns%s",
                    map->materials[settings->ceiling.type]->name, LEAST_SPAN,
                    map->rules->spans ? "" : ", which the rule spans: false forbids");
    if (dungeon_top(dungeon) > (float)map->header.vertical_bounds)
        return fail(error, CM_REFUSED,
                    "its levels and headroom need %s m, but vertical_bounds is %d",
                    REAL(dungeon_top(dungeon)), map->header.vertical_bounds);
    return CM_OK;
}

/* Rock beside a floor becomes wall, which stands on the highest such floor. */
static void line_with_wall(const dungeon *dungeon, int32_t x, int32_t z)
{
    const land *land = dungeon->land;
    float floor = 0;
    for (int i = 0; i < 9; i++) {
        int32_t near_x = x + i % 3 - 1, near_z = z + i / 3 - 1;
        if (land_contains(land, near_x, near_z) &&
            *dungeon_tile(dungeon, near_x, near_z) > TILE_WALL)
            floor = MAX(floor, face_highest(land_at(land, near_x, near_z)->top));
    }
    if (floor > 0) {
        *dungeon_tile(dungeon, x, z) = TILE_WALL;
        face_fill(land_at(land, x, z)->top, floor);
    }
}

static bool has_wall_within(const dungeon *dungeon, int32_t x, int32_t z, int span)
{
    for (int32_t dz = -span; dz <= span; dz++)
        for (int32_t dx = abs(dz) - span; dx <= span - abs(dz); dx++)
            if (land_contains(dungeon->land, x + dx, z + dz) &&
                *dungeon_tile(dungeon, x + dx, z + dz) == TILE_WALL)
                return true;
    return false;
}

/* Adds a pillar wherever the ceiling would be out of reach of one. */
static void support_ceiling(const dungeon *dungeon, int span)
{
    for (int32_t z = 0; z < dungeon->land->height; z++)
        for (int32_t x = 0; x < dungeon->land->width; x++)
            if (*dungeon_tile(dungeon, x, z) > TILE_WALL && !has_wall_within(dungeon, x, z, span))
                *dungeon_tile(dungeon, x, z) = TILE_WALL;
}

static cm_status shape_dungeon(land *land, const void *settings, cm_error *error)
{
    size_t area = (size_t)area_of(land->map);
    dungeon blank = {land, settings, {land->seed}, .tiles = arena_zeroed(land->arena, area, 1)};
    dungeon *dungeon = land->stage_state = arena_copy(land->arena, &blank, sizeof blank);
    if (!dungeon || !dungeon->tiles)
        return fail_memory(error);
    for (size_t i = 0; i < area; i++)
        land->cells[i] = (land_cell){.use = USE_VOID};
    TRY(check_settings(dungeon, error));
    TRY(dungeon_lay_out(dungeon, error));
    for (int32_t z = 0; z < land->height; z++)
        for (int32_t x = 0; x < land->width; x++)
            if (*dungeon_tile(dungeon, x, z) == TILE_ROCK)
                line_with_wall(dungeon, x, z);
    if (ceiling_span(dungeon))
        support_ceiling(dungeon, ceiling_span(dungeon));
    return CM_OK;
}

/* ---- Building ---- */

static void add_floor(const dungeon *dungeon, tile_kind kind, const float top[4], column *column)
{
    const cm_map *map = dungeon->land->map;
    const dungeon_settings *settings = dungeon->settings;
    if (kind == TILE_POOL) {
        pile_layer(map, column, settings->floor.type, top[0] - POOL_RIM - POOL_DEPTH);
        pile_layer(map, column, CM_MATERIAL_WATER, top[0] - POOL_RIM);
    } else if (kind == TILE_DEBRIS) {
        pile_layer(map, column, settings->floor.type, top[0] - DEBRIS_DEPTH);
        pile_layer(map, column, CM_MATERIAL_RUBBLE, top[0]);
    } else {
        int type = kind == TILE_ROOM ? settings->floor.type : settings->corridors.type;
        memcpy(pile_layer(map, column, type, 0)->top, top, 4 * sizeof *top);
    }
}

static void make_column(const dungeon *dungeon, int32_t x, int32_t z, column *column)
{
    const cm_map *map = dungeon->land->map;
    const dungeon_settings *settings = dungeon->settings;
    const float *floor = land_at(dungeon->land, x, z)->top;
    tile_kind kind = *dungeon_tile(dungeon, x, z);
    column->count = 0;
    if (kind == TILE_ROCK && !settings->in_rock)
        return;
    pile_layer(map, column, CM_MATERIAL_BEDROCK, BEDROCK_TOP);
    if (kind == TILE_ROCK) {
        pile_layer(map, column, settings->rock.type, dungeon_top(dungeon));
    } else if (kind == TILE_WALL) {
        float top = MIN(dungeon_top(dungeon), floor[0] + (float)settings->headroom);
        pile_layer(map, column, settings->floor.type, floor[0]);
        pile_layer(map, column, settings->walls.type,
                   settings->roofed || settings->in_rock ? dungeon_top(dungeon) : top);
    } else {
        add_floor(dungeon, kind, floor, column);
        if (settings->roofed)
            face_fill(pile_layer(map, column, settings->ceiling.type, dungeon_top(dungeon))->bottom,
                      kind == TILE_DOORWAY ? floor[0] + DOOR_HEIGHT : ceiling_bottom(dungeon));
    }
}

/* On the floor that is nearest to the middle of a room. */
static cm_status add_spawn(const dungeon *dungeon, const dungeon_room *room, const char *label,
                           cm_error *error)
{
    const land *land = dungeon->land;
    cm_region box = {room->start[0], room->start[1], room->size[0], room->size[1]};
    cm_surface at = {0};
    int32_t nearest = INT32_MAX;
    for (int32_t z = box.z; z < box.z + box.height; z++)
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            int32_t away =
                abs(2 * (x - box.x) + 1 - box.width) + abs(2 * (z - box.z) + 1 - box.height);
            if (*dungeon_tile(dungeon, x, z) > TILE_WALL && away < nearest) {
                nearest = away;
                at = (cm_surface){x, z, 0};
            }
        }
    at.layer = stack_layer_at(map_column(land->map, at.x, at.z), land_at(land, at.x, at.z)->top[0]);
    return land_add_spawn(land, at, label, NULL, error);
}

static cm_status build_dungeon(land *land, const void *settings, cm_error *error)
{
    const dungeon *dungeon = land->stage_state;
    (void)settings;
    for (int32_t z = 0; z < land->height; z++) {
        for (int32_t x = 0; x < land->width; x++) {
            column column;
            make_column(dungeon, x, z, &column);
            if (column.count)
                TRY(map_put_column(land->map, x, z, &column, error));
        }
        land_report(land, (double)z / land->height);
    }
    TRY(add_spawn(dungeon, dungeon->entrance, "entrance", error));
    return add_spawn(dungeon, dungeon->goal, "goal", error);
}

/* Up to 0.6 of the columns are floor or wall, of two or three layers. The rest are rock. */
static double dungeon_layers(const void *value, double area)
{
    const dungeon_settings *settings = value;
    return area * (0.6 * (2.5 + settings->roofed) + 0.4 * 2 * settings->in_rock);
}

const recipe_stage dungeon_stage = {"dungeon",
                                    ITEM(dungeon_settings, FIELD_STRUCT, .form = &dungeon_form),
                                    .alone = true,
                                    .prepare = prepare_dungeon,
                                    .layers = dungeon_layers,
                                    .shape = shape_dungeon,
                                    .build = build_dungeon};
