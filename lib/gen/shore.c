/* From corners to cells. Water is level, so the ground is made to meet it at the edges of cells. */
#include "gen/stage_relief.h"

#include <math.h>

#define HEIGHT_STEP (1.0F / 64) /* heights are multiples of this, so that they are short to write \
                                 */
#define RIVER_DEPTH 0.625F      /* the default walker can wade it */
#define LEAST_DEPTH 0.125F

static float snap(float height, float step)
{
    return floorf(height / step + 0.5F) * step;
}

static void read_corners(const float_grid *corners, int32_t x, int32_t z, float face[4])
{
    face[0] = *grid_at(corners, x, z);
    face[1] = *grid_at(corners, x + 1, z);
    face[2] = *grid_at(corners, x + 1, z + 1);
    face[3] = *grid_at(corners, x, z + 1);
}

/* A terraced cell takes the height of its NW corner. */
static void flood_row(const land *land, void *corners, int32_t z)
{
    for (int32_t x = 0; x < land->width; x++) {
        land_cell *cell = land_at(land, x, z);
        float face[4];
        read_corners(corners, x, z, face);
        if (!cell->use && (land->terrace > 0 ? face[0] : face_centre(face)) < land->sea_level) {
            cell->use = USE_SEA;
            cell->water = land->sea_level;
        }
    }
}

void flood_sea(const land *land, const float_grid *corners)
{
    land_parallel_for(land, land->height, flood_row, (void *)corners);
}

static float shore_height(const land *land, int32_t x, int32_t z, float height)
{
    float level = INFINITY;
    bool dry = false, river = false;
    for (int n = 0; n < 4; n++) {
        const land_cell *cell = land_at(land, clamp_index(x - n % 2, land->width),
                                        clamp_index(z - n / 2, land->height));
        if (cell->water > 0)
            level = MIN(level, cell->water);
        dry |= !cell->use;
        river |= cell->use & USE_RIVER;
    }
    height = MAX(snap(height, HEIGHT_STEP), HEIGHT_STEP);
    if (isinf(level))
        return MAX(height, land->sea_level);
    if (dry)
        return level;
    return MAX(river ? level - RIVER_DEPTH : MIN(height, level - LEAST_DEPTH), HEIGHT_STEP);
}

static void shore_row(const land *land, void *context, int32_t z)
{
    const float_grid *corners = context;
    for (int32_t x = 0; x <= land->width; x++)
        *grid_at(corners, x, z) = shore_height(land, x, z, *grid_at(corners, x, z));
}

static void smooth_row(const land *land, void *corners, int32_t z)
{
    for (int32_t x = 0; x < land->width; x++) {
        land_cell *cell = land_at(land, x, z);
        read_corners(corners, x, z, cell->top);
        if (cell->water > 0 && face_lowest(cell->top) >= cell->water) {
            cell->water = 0; /* it has a bank at every corner */
            cell->use = 0;
        }
    }
}

static void terrace_row(const land *land, void *corners, int32_t z)
{
    float step = land->terrace, lowest_dry = MAX(ceilf(land->sea_level / step), 1) * step;
    for (int32_t x = 0; x < land->width; x++) {
        land_cell *cell = land_at(land, x, z);
        float top = snap(*grid_at(corners, x, z), step);
        if ((cell->use & USE_RIVER) && cell->water > land->sea_level)
            cell->water = MAX(snap(cell->water, step), lowest_dry);
        if (cell->water > 0)
            top = cell->use & USE_RIVER ? cell->water - 0.5F : MIN(top, cell->water - 0.5F);
        face_fill(cell->top, MAX(top, cell->water > 0 ? HEIGHT_STEP : lowest_dry));
    }
}

void set_cell_tops(const land *land, const float_grid *corners)
{
    if (land->terrace == 0)
        land_parallel_for(land, corners->height, shore_row, (void *)corners);
    land_parallel_for(land, land->height, land->terrace > 0 ? terrace_row : smooth_row,
                      (void *)corners);
}
