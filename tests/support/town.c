#include "town.h"

#include <math.h>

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

static size_t lay_column(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    int32_t east = x % PLOT - MARGIN, south = z % PLOT - MARGIN;
    (void)context;
    if (east < 0 || east >= HOUSE || south < 0 || south >= HOUSE ||
        scatter(x / PLOT, z / PLOT, 6) > 0.5 || from_river(x - east + 4, z - south + 4) < 14)
        return lay_land(x, z, layers);
    int storeys = 1 + (int)(2.99 * scatter(x / PLOT, z / PLOT, 7));
    float base = land_height(x - east + 2, z - south + HOUSE);
    bool wall = east % (HOUSE - 1) == 0 || south % (HOUSE - 1) == 0;
    layers[0] = slab(CM_MATERIAL_STONE, 0, base);
    return 1 + (wall ? lay_wall : lay_floors)(east, south, storeys, base, layers + 1);
}

cm_status town_build(int32_t side, cm_map **map, cm_error *error)
{
    cm_map *base;
    cm_header header = {.width = side, .height = side, .vertical_bounds = 256};
    cm_status status = cm_map_new(&header, &base, error);
    if (status != CM_OK)
        return status;
    status = cm_map_build(base, lay_column, NULL, map, error);
    cm_map_free(base);
    return status;
}
