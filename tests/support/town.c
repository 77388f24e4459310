#include "town.h"

#include <math.h>
#include <stdio.h>

enum {
    BLOCK = 32, /* columns from one road to the next */
    ROAD = 3,   /* wide */
    PLOT = 16,
    MARGIN = 5, /* from a plot's NW corner to its house */
    HOUSE = 9,
    STOREY = 3 /* metres */
};

/* From 0 to 1. */
static double scatter(int32_t x, int32_t z, uint32_t salt)
{
    uint32_t bits = (uint32_t)x * 0x9E3779B1U + (uint32_t)z * 0x85EBCA77U + salt * 0xC2B2AE3DU;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    bits = (bits ^ bits >> 12) * 0x297A2D39U;
    return (bits >> 16) / 65535.0;
}

static double swell(int32_t x, int32_t z, int32_t span, uint32_t salt)
{
    int32_t i = x / span, j = z / span;
    double east = (double)(x % span) / span, south = (double)(z % span) / span;
    return (scatter(i, j, salt) * (1 - east) + scatter(i + 1, j, salt) * east) * (1 - south) +
           (scatter(i, j + 1, salt) * (1 - east) + scatter(i + 1, j + 1, salt) * east) * south;
}

static float land_height(int32_t x, int32_t z)
{
    return (float)(floor(64 * (4 + 14 * swell(x, z, 48, 1) + 2 * swell(x, z, 11, 2))) / 64);
}

static cm_layer slab(int type, float bottom, float top)
{
    return (cm_layer){{bottom, bottom, bottom, bottom}, {top, top, top, top}, (uint8_t)type, 1, 0};
}

/* In columns, from the middle of the river. */
static double from_river(int32_t x, int32_t z)
{
    return fabs(x % 256 - (90 + 70 * swell(0, z, 40, 3)));
}

static size_t lay_land(int32_t x, int32_t z, cm_layer *layers)
{
    bool road = x % BLOCK < ROAD || z % BLOCK < ROAD, wet = !road && from_river(x, z) < 4;
    double patch = swell(x, z, 9, 4);
    int soil = patch < 0.25  ? CM_MATERIAL_SAND
               : patch > 0.7 ? CM_MATERIAL_LUSH_GRASS
                             : CM_MATERIAL_GRASS;
    float depth = from_river(x, z) < 2 && swell(0, z, 7, 5) < 0.75 ? 2 : 0.5F;
    layers[0] = slab(road ? CM_MATERIAL_ASPHALT : soil, 0, 0);
    layers[1] = slab(CM_MATERIAL_WATER, 0, 0);
    layers[1].integrity = 0;
    for (int corner = 0; corner < 4; corner++) {
        float top = land_height(x + (corner == 1 || corner == 2), z + (corner >= 2));
        layers[0].top[corner] = layers[1].bottom[corner] = wet ? top - depth : top;
        layers[1].top[corner] = top;
    }
    return wet ? 2 : 1;
}

/* `x` and `z` count from the house's NW corner. */
static size_t lay_wall(int32_t x, int32_t z, int storeys, float base, cm_layer *layers)
{
    size_t count = 0;
    float from = base;
    for (int storey = 0; storey < storeys && (x % 4 == 2 || z % 4 == 2); storey++) {
        float level = base + (float)(storey * STOREY);
        if (storey == 0 && x == 2 && z == HOUSE - 1) { /* the doorway */
            from = level + 2.5F;
            continue;
        }
        layers[count++] = slab(CM_MATERIAL_BRICK, from, level + 1);
        layers[count++] = slab(CM_MATERIAL_GLASS, level + 1, level + 2);
        from = level + 2;
    }
    layers[count++] = slab(CM_MATERIAL_BRICK, from, base + (float)(storeys * STOREY + 1));
    return count;
}

/* Stairs rise eastward along the north wall, up to the flat roof, with the floors open above. */
static size_t lay_floors(int32_t x, int32_t z, int storeys, float base, cm_layer *layers)
{
    bool stair = z == 1 && x >= 3 && x < 3 + STOREY;
    for (int storey = 0; storey < storeys; storey++) {
        float top = base + (float)(storey * STOREY + (stair ? x - 2 : STOREY));
        layers[storey] = slab(CM_MATERIAL_PLANKS, top - 0.25F, top);
        if (stair) {
            layers[storey].top[0] = layers[storey].top[3] = top - 1;
            layers[storey].bottom[0] = layers[storey].bottom[3] = fmaxf(top - 1.25F, base);
        }
    }
    return (size_t)storeys;
}

typedef struct house {
    int32_t x, z; /* its NW column */
    int storeys;  /* 0 if the plot is empty */
    float base;
} house;

static house house_near(int32_t x, int32_t z)
{
    house found = {.x = x - x % PLOT + MARGIN, .z = z - z % PLOT + MARGIN};
    if (scatter(x / PLOT, z / PLOT, 6) <= 0.5 && from_river(found.x + 4, found.z + 4) >= 14)
        found.storeys = 1 + (int)(2.99 * scatter(x / PLOT, z / PLOT, 7));
    found.base = land_height(found.x + 2, found.z + HOUSE);
    return found;
}

static size_t lay_column(void *thick_walls, int32_t x, int32_t z, cm_layer *layers)
{
    house near = house_near(x, z);
    int32_t east = x - near.x, south = z - near.z;
    if (east < 0 || east >= HOUSE || south < 0 || south >= HOUSE || !near.storeys)
        return lay_land(x, z, layers);
    bool wall = *(bool *)thick_walls && (east % (HOUSE - 1) == 0 || south % (HOUSE - 1) == 0);
    layers[0] = slab(CM_MATERIAL_STONE, 0, near.base);
    return 1 + (wall ? lay_wall : lay_floors)(east, south, near.storeys, near.base, layers + 1);
}

static cm_status lay_columns(int32_t side, bool thick_walls, cm_map **map, cm_error *error)
{
    cm_map *base;
    cm_header header = {.width = side, .height = side, .vertical_bounds = 256};
    cm_status status = cm_map_new(&header, &base, error);
    if (status != CM_OK)
        return status;
    status = cm_map_build(base, lay_column, &thick_walls, map, error);
    cm_map_free(base);
    return status;
}

cm_status town_build(int32_t side, cm_map **map, cm_error *error)
{
    return lay_columns(side, true, map, error);
}

/* ---- The same town with thin walls ---- */

typedef struct builder {
    cm_map *map;
    cm_status status;
    cm_error *error;
} builder;

/* `keys` starts with a kind of commit. One that is wholly off a small town is passed over. */
static void draw(builder *builder, const char *keys, cm_line line, double bottom, double top)
{
    char text[300];
    cm_commit *commit;
    int32_t side = cm_map_header(builder->map)->width;
    if (builder->status != CM_OK || fmax(line.from.x, line.to.x) > side ||
        fmax(line.from.z, line.to.z) > side)
        return;
    int size = snprintf(text, sizeof text, "{kind: %s, line: [[%d, %d], [%d, %d]]", keys,
                        (int)line.from.x, (int)line.from.z, (int)line.to.x, (int)line.to.z);
    (void)snprintf(text + size, sizeof text - (size_t)size,
                   top > bottom ? ", bottom: %de-6, top: %de-6}" : "}", (int)(bottom * 1e6),
                   (int)(top * 1e6));
    builder->status = cm_commit_parse(text, &commit, builder->error);
    if (builder->status == CM_OK)
        builder->status = cm_map_apply(builder->map, commit, NULL, builder->error);
    cm_commit_free(commit);
}

/* Part of one side of a house, from the west or the north. */
static cm_line along(house at, int side, int first, int last)
{
    double x = at.x + (side == CM_EAST) * HOUSE, z = at.z + (side == CM_SOUTH) * HOUSE;
    return side % 2 ? (cm_line){{x, z + first}, {x, z + last}}
                    : (cm_line){{x + first, z}, {x + last, z}};
}

static void draw_storey(builder *builder, house at, int storey)
{
    double level = (double)at.base + storey * STOREY;
    for (int side = 0; side < 4; side++) {
        draw(builder, "set_panel, type: brick", along(at, side, 0, HOUSE), level, level + STOREY);
        if (storey + 1 == at.storeys)
            draw(builder, "set_panel, type: brick", along(at, side, 0, HOUSE), level + STOREY,
                 level + STOREY + 1);
        for (int gap = 2; gap < HOUSE; gap += 4)
            if (storey == 0 && side == CM_SOUTH && gap == 2)
                draw(builder, "remove_panel", along(at, side, gap, gap + 1), level, level + 2.5);
            else
                draw(builder, "set_panel, type: glass", along(at, side, gap, gap + 1), level + 1,
                     level + 2);
    }
}

cm_status town_build_of_panels(int32_t side, cm_map **map, cm_error *error)
{
    builder builder = {NULL, lay_columns(side, false, map, error), error};
    if (builder.status != CM_OK)
        return builder.status;
    builder.map = *map;
    for (int32_t z = 0; z < side; z += PLOT)
        for (int32_t x = 0; x < side; x += PLOT) {
            house at = house_near(x, z);
            for (int storey = 0; storey < at.storeys; storey++)
                draw_storey(&builder, at, storey);
            if (!at.storeys && scatter(x / PLOT, z / PLOT, 8) < 0.25)
                draw(&builder, "set_panel, type: planks, height: 1",
                     (cm_line){{at.x, at.z + 1}, {at.x + HOUSE, at.z + 6}}, 0, 0);
        }
    return builder.status;
}
