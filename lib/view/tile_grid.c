#include "view/tile_grid.h"

#include <stdlib.h>

enum {
    TILES_TO_A_LABEL = 5
};

static int32_t digits(int32_t number)
{
    int32_t count = 1;
    for (; number >= 10; number /= 10)
        count++;
    return count;
}

static int32_t divide_up(int32_t count, int32_t room)
{
    return (count + room - 1) / room;
}

/* Rounds up to a scale that is easy to count in: 1 to 10, 20 to 100 by tens, and so on. */
static int32_t round_scale(int32_t scale)
{
    int32_t unit = 1;
    while (scale > 10 * unit)
        unit *= 10;
    return divide_up(scale, unit) * unit;
}

static int32_t margin_of(cm_region region)
{
    return MAX(digits(region.z + region.height - 1) + 1, NARROWEST_MARGIN);
}

int32_t scale_to_fit(cm_region region, int32_t line_width, int32_t tile_width)
{
    int32_t to_fit_across = divide_up(region.width, (line_width - margin_of(region)) / tile_width);
    int32_t to_fit_down = divide_up(region.height, line_width);
    return round_scale(MAX(to_fit_across, to_fit_down));
}

cm_status tile_grid_start(tile_grid *grid, cm_region region, int32_t scale, cm_error *error)
{
    ASSERT(!region_is_empty(region));
    grid->region = region;
    grid->margin = margin_of(region);
    grid->scale = scale;
    grid->across = divide_up(region.width, grid->scale);
    grid->down = divide_up(region.height, grid->scale);
    grid->slots = cm_calloc(tile_grid_size(grid), sizeof *grid->slots);
    if (!grid->slots)
        return fail_memory(error);
    for (size_t i = 0; i < tile_grid_size(grid); i++)
        grid->slots[i].tile = BLANK_TILE;
    return CM_OK;
}

tile_slot *tile_grid_at(const tile_grid *grid, int32_t x, int32_t z)
{
    int32_t east = x - grid->region.x, south = z - grid->region.z;
    if (east < 0 || east >= grid->region.width || south < 0 || south >= grid->region.height)
        return NULL;
    return &grid->slots[south / grid->scale * grid->across + east / grid->scale];
}

void slot_offer(tile_slot *slot, const tile_grid *grid, int32_t x, int32_t z, int rank)
{
    ASSERT(rank >= 1 && region_holds(grid->region, x, z));
    int32_t scale = grid->scale, east = x - grid->region.x, south = z - grid->region.z;
    int32_t off_middle = abs(east % scale - scale / 2) + abs(south % scale - scale / 2);
    int64_t priority = rank * ((int64_t)scale + 1) - off_middle;
    if (priority > slot->priority) {
        slot->priority = priority;
        slot->x = x;
        slot->z = z;
    }
}

void tile_grid_offer(tile_grid *grid, int32_t x, int32_t z, int rank)
{
    slot_offer(tile_grid_at(grid, x, z), grid, x, z, rank);
}

void ruler_print(const tile_grid *grid, const char *axis, const int32_t *starts, console *console)
{
    console_print(console, "%*s", grid->margin - 1, axis);
    for (int32_t i = 0; i < grid->across; i++) {
        int32_t coordinate = grid->region.x + i * grid->scale;
        int32_t position = grid->margin + starts[i];
        bool wanted = i == 0 || (grid->scale == 1 ? coordinate : i) % TILES_TO_A_LABEL == 0;
        if (wanted && position > console->position &&
            position + digits(coordinate) <= console->line_width) {
            console_tab(console, position);
            console_print(console, "%d", coordinate);
        }
    }
    console_end_line(console);
}
