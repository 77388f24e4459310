#include "gen/float_grid.h"

bool grid_init(float_grid *grid, const land *land, int32_t step)
{
    grid->step = step;
    grid->width = (land->width + step - 1) / step + 1;
    grid->height = (land->height + step - 1) / step + 1;
    grid->values = cm_calloc(grid_count(grid), sizeof *grid->values);
    return grid->values != NULL;
}

int32_t coarse_step(const land *land)
{
    return (int32_t)MAX(2, sqrt(MIN(land->width, land->height)) / 8 + 1);
}

/* The weights of a quadratic B-spline. Gives the middle point of the three. */
static int32_t spline_weights(int32_t at, int32_t step, double weights[3])
{
    int32_t middle = (2 * at + step) / (2 * step);
    double t = (double)(at - middle * step) / step;
    weights[0] = (0.5 - t) * (0.5 - t) / 2;
    weights[1] = 0.75 - t * t;
    weights[2] = (0.5 + t) * (0.5 + t) / 2;
    return middle;
}

double grid_smooth(const float_grid *grid, int32_t x, int32_t z)
{
    double across[3], down[3], sum = 0;
    int32_t i = spline_weights(x, grid->step, across), j = spline_weights(z, grid->step, down);
    for (int row = 0; row < 3; row++)
        sum += down[row] * (across[0] * grid_near(grid, i - 1, j + row - 1) +
                            across[1] * grid_near(grid, i, j + row - 1) +
                            across[2] * grid_near(grid, i + 1, j + row - 1));
    return sum;
}

/* In red-black order, which needs no copy and favours no direction. */
void grid_blur(const float_grid *grid, float share)
{
    for (int32_t colour = 0; colour < 2; colour++)
        for (int32_t j = 0; j < grid->height; j++)
            for (int32_t i = (j + colour) % 2; i < grid->width; i += 2) {
                float round = grid_near(grid, i - 1, j) + grid_near(grid, i + 1, j) +
                              grid_near(grid, i, j - 1) + grid_near(grid, i, j + 1);
                *grid_at(grid, i, j) += share * (round / 4 - *grid_at(grid, i, j));
            }
}

static void limit_point(const float_grid *grid, int32_t i, int32_t j, int32_t back, float rise)
{
    float side = MIN(grid_near(grid, i + back, j), grid_near(grid, i, j + back)) + rise;
    float diagonal = MIN(grid_near(grid, i - 1, j + back), grid_near(grid, i + 1, j + back));
    float highest = MIN(side, diagonal + rise * 1.4142F);
    *grid_at(grid, i, j) = MIN(*grid_at(grid, i, j), highest);
}

/* Two passes, as in a chamfer distance transform. */
void grid_limit(const float_grid *grid, float rise)
{
    for (int32_t j = 0; j < grid->height; j++)
        for (int32_t i = 0; i < grid->width; i++)
            limit_point(grid, i, j, -1, rise);
    for (int32_t j = grid->height; j-- > 0;)
        for (int32_t i = grid->width; i-- > 0;)
            limit_point(grid, i, j, 1, rise);
}

void grid_extremes(const float_grid *grid, float *least, float *most)
{
    *least = INFINITY;
    *most = -INFINITY;
    for (size_t i = 0; i < grid_count(grid); i++) {
        *least = MIN(grid->values[i], *least);
        *most = MAX(grid->values[i], *most);
    }
}
