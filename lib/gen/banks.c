#include "gen/banks.h"
#include "gen/earthworks.h"

#include <math.h>
#include <stdlib.h>

/* A bank starts gently and steepens, so that it ends even on a mountainside. */
#define FIRST_SLOPE 0.4
#define STEEPENING 0.03

enum {
    FILLING = 1,
    CUTTING = -1
};

/* The column that has x, z for the given corner; NULL off the map. */
static land_cell *cell_at_corner(const land *land, int32_t x, int32_t z, int corner)
{
    x -= corner_dx(corner);
    z -= corner_dz(corner);
    return land_contains(land, x, z) ? land_at(land, x, z) : NULL;
}

float water_at_corner(const land *land, int32_t x, int32_t z)
{
    float water = 0;
    for (int corner = 0; corner < 4; corner++) {
        const land_cell *cell = cell_at_corner(land, x, z, corner);
        if (cell)
            water = MAX(water, cell->water);
    }
    return water;
}

/* Moves the dry land at a corner to `height`, if that is the given way. True if any moved. */
static bool move_corner(const land *land, int32_t x, int32_t z, float height, int way)
{
    bool moved = false;
    for (int corner = 0; corner < 4; corner++) {
        land_cell *cell = cell_at_corner(land, x, z, corner);
        if (cell && !is_gap(cell) && ORDER(height, cell->top[corner]) == way) {
            cell->top[corner] = height;
            moved = true;
        }
    }
    return moved;
}

bool banks_fix(banks *banks, int32_t x, int32_t z, float height)
{
    move_corner(banks->land, x, z, height, FILLING);
    move_corner(banks->land, x, z, height, CUTTING);
    bank_corner fixed = {x, z, height, (uint32_t)banks->corners.count};
    return vec_push(&banks->corners, fixed);
}

/* Filling starts from the highest, and cutting from the lowest. */
static bool enqueue_corner(banks *banks, size_t index, int way)
{
    float height = banks->corners.items[index].height;
    return heap_push(&banks->queue,
                     way == CUTTING ? height : MAX(CM_MAX_VERTICAL_BOUNDS - height, 0),
                     (uint32_t)index);
}

/* Shores stay where they are, but for being cut down toward the water. */
static bool extend(banks *banks, bank_corner from, int dx, int dz, int way)
{
    const land *land = banks->land;
    int32_t x = from.x + dx, z = from.z + dz;
    if (x < 0 || z < 0 || keymap_get(banks->fixed, column_key(x, z)) != KEYMAP_ABSENT)
        return true;
    const bank_corner *source = &banks->corners.items[from.source];
    double run = length_2d(x - source->x, z - source->z);
    double fall = run * land->map->rules->cell * (FIRST_SLOPE + STEEPENING * run);
    float height = (float)(source->height - way * fall);
    float water = water_at_corner(land, x, z);
    if (way == FILLING && water > 0)
        return true;
    height = MAX(height, water);
    return !move_corner(land, x, z, height, way) ||
           (vec_push(&banks->corners, (bank_corner){x, z, height, from.source}) &&
            enqueue_corner(banks, banks->corners.count - 1, way));
}

static bool bank(banks *banks, int way)
{
    size_t fixed = banks->corners.count;
    for (size_t i = 0; i < fixed; i++)
        if (!enqueue_corner(banks, i, way))
            return false;
    while (banks->queue.count) {
        bank_corner from = banks->corners.items[heap_pop(&banks->queue).item];
        for (int i = 0; i < 9; i++)
            if (i != 4 && !extend(banks, from, i % 3 - 1, i / 3 - 1, way))
                return false;
    }
    banks->corners.count = fixed;
    return true;
}

bool banks_raise(banks *banks)
{
    return bank(banks, FILLING) && bank(banks, CUTTING);
}

void banks_free(banks *banks)
{
    free(banks->corners.items);
    free(banks->queue.items);
}
