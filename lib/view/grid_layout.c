#include "view/grid_layout.h"
#include "map/catalog.h"
#include "map/level_cut.h"
#include "view/classify_column.h"

#include <math.h>

#define ROOM_WIDTH 4.0 /* metres */
#define NEAR_SIDE 0.25 /* of a tile */

enum {
    BUILT_UP = 10 /* a region is, if one column in so many is built */
};

/* ---- The width of a tile ---- */

bool scale_shows_rooms(const cm_map *map, int32_t scale)
{
    return scale <= 2 || scale * map->rules->cell <= ROOM_WIDTH;
}

static bool is_built(const view_scope *scope, const store_cursor *at)
{
    if (isnan(scope->y))
        return classify_from_afar(scope->map, at->x, at->z).feature == FEATURE_BUILDING;
    const cm_layer *layer = cut_stack(at->stack, scope->y).within;
    const cm_material *material = layer ? material_of(scope->map, layer) : NULL;
    return material && !material->natural && material_encloses(material);
}

/* Narrow tiles stretch the land, so they are only for keeping rooms open. */
static bool wants_narrow_tiles(const view_scope *scope, size_t strokes, int32_t line_width)
{
    int32_t scale = scale_to_fit(scope->region, line_width, 1);
    if (!scale_shows_rooms(scope->map, scale) ||
        scale == scale_to_fit(scope->region, line_width, 2))
        return false;
    uint64_t built = strokes;
    for (store_cursor at = cursor_over(&scope->map->store, scope->region); cursor_next(&at);)
        built += is_built(scope, &at);
    return scale == 1 ? built > 0 : built * BUILT_UP >= region_area(scope->region);
}

/* ---- Gutters ---- */

/* The side of a tile that both ends of a stroke are near; -1 if there is none. */
static int32_t side_near(const layout_axis *axis, double from, double to)
{
    double start = (from - axis->origin) / axis->scale, end = (to - axis->origin) / axis->scale;
    double side = floor(start + 0.5);
    return fabs(start - side) <= NEAR_SIDE && fabs(end - side) <= NEAR_SIDE ? (int32_t)side : -1;
}

/* Gives up to `spare` gutters to the sides that have the most length of stroke along them. */
static void open_gutters(layout_axis *axis, const stroke_list *strokes, bool along_x, int32_t spare)
{
    double lengths[LONGEST_LINE + 1] = {0};
    for (size_t i = 0; i < strokes->count; i++) {
        cm_vertex from = strokes->items[i].ends.from, to = strokes->items[i].ends.to;
        double along = fabs(along_x ? to.z - from.z : to.x - from.x);
        double across = fabs(along_x ? to.x - from.x : to.z - from.z);
        int32_t side = along_x ? side_near(axis, from.x, to.x) : side_near(axis, from.z, to.z);
        if (side >= 0 && across <= along / 8)
            lengths[side] += along;
    }
    for (; spare > 0; spare--) {
        int32_t most = 0;
        for (int32_t side = 1; side <= axis->tiles; side++)
            most = lengths[side] > lengths[most] ? side : most;
        if (lengths[most] < NEAR_SIDE)
            return;
        axis->gutter[most] = true;
        lengths[most] = 0;
    }
}

static void open_every_gutter(layout_axis *axis)
{
    for (int32_t side = 0; side <= axis->tiles; side++)
        axis->gutter[side] = true;
}

static void place_tiles(layout_axis *axis)
{
    for (int32_t i = 0; i <= axis->tiles; i++)
        axis->start[i] = (i ? axis->start[i - 1] + axis->tile_size : 0) + axis->gutter[i];
}

static void lay_out(grid_layout *layout, int32_t line_width)
{
    const tile_grid *grid = &layout->grid;
    int32_t size = layout->style == LAYOUT_PLAIN || layout->style == LAYOUT_ROOMY ? 2 : 1;
    layout->x = (layout_axis){grid->region.x, grid->scale, grid->across, .tile_size = size};
    layout->z = (layout_axis){grid->region.z, grid->scale, grid->down, .tile_size = 1};
    if (layout->style == LAYOUT_ROOMY || layout->style == LAYOUT_SHARED)
        open_every_gutter(&layout->x);
    else if (grid->scale <= 2)
        open_gutters(&layout->x, &layout->strokes, true, line_width - grid->margin - grid->across);
    if (layout->style == LAYOUT_ROOMY)
        open_every_gutter(&layout->z);
    else if (grid->scale == 1 || (grid->scale == 2 && layout->style == LAYOUT_NARROW))
        open_gutters(&layout->z, &layout->strokes, false,
                     grid->scale == 1 ? grid->down + 1 : line_width - grid->down);
    place_tiles(&layout->x);
    place_tiles(&layout->z);
}

static layout_style wide_style(const tile_grid *grid, bool has_strokes, int32_t line_width)
{
    if (!has_strokes)
        return LAYOUT_PLAIN;
    bool fits = grid->margin + 3 * grid->across < line_width && 2 * grid->down < line_width;
    return fits && grid->scale == 1 ? LAYOUT_ROOMY : LAYOUT_SHARED;
}

cm_status grid_layout_start(grid_layout *layout, const view_scope *scope, int32_t line_width,
                            cm_error *error)
{
    *layout = (grid_layout){0};
    if (!list_strokes(scope->map, scope->region, scope->y, &layout->strokes))
        return fail_memory(error);
    size_t strokes = layout->strokes.count;
    int32_t room = line_width - (strokes > 0); /* the last side may need a gutter */
    bool narrow = wants_narrow_tiles(scope, strokes, room);
    TRY(tile_grid_start(&layout->grid, scope->region,
                        scale_to_fit(scope->region, room, narrow ? 1 : 2), error));
    layout->style = narrow ? LAYOUT_NARROW : wide_style(&layout->grid, strokes > 0, line_width);
    lay_out(layout, line_width);
    return CM_OK;
}

void grid_layout_free(grid_layout *layout)
{
    cm_free(layout->grid.slots);
    cm_free(layout->strokes.items);
}

double axis_position(const layout_axis *axis, double coordinate)
{
    double tiles = (coordinate - axis->origin) / axis->scale;
    int32_t i = MIN(MAX((int32_t)tiles, 0), axis->tiles - 1);
    double before = axis->start[i] - 0.5 * axis->gutter[i];
    double after = axis->start[i + 1] - 0.5 * axis->gutter[i + 1];
    return before + (tiles - i) * (after - before);
}
