/* Each quadrant is swept a row at a time, keeping a horizon for each of many equal
 * sectors. A ray at no more than 45 degrees to the way forward is, in any row, only in the columns
 * by which it enters and leaves. So it is enough to add each line between two rows, with the
 * columns on both sides of it. */
#include "sight/fov_sweep.h"

#include <math.h>

enum {
    SECTORS_A_ROW = 8,  /* so that the furthest column is four sectors wide */
    STRIDE = 4,         /* sectors that are written at a time */
    BLOCK = 16,         /* and that are merged at a time */
    FRACTION_BITS = 32, /* bits after the point, in a place among the sectors */
    NEAR_EDGE = 1 << 16 /* of those; rounding may put a place this near an edge on either side */
};

/* Columns; stands for no distance, to divide by. */
#define NEAREST 0x1p-60
/* Columns; more than any rounding. */
#define SWEEP_EPSILON 0x1p-20

#define OPEN short8_splat(-STEEPEST)

/* Where the columns of a quadrant are among the cells of a region. */
typedef struct cell_strides {
    ptrdiff_t origin, row, column;
} cell_strides;

typedef struct quadrant {
    double metres_a_level, slope_steps;
    float4 eye;   /* its level, rounded so that each bound claims less */
    double reach; /* in columns */
    /* Row 0 has the eye in it. Columns along a row count from the region's edge. */
    double behind, across; /* how far the eye is into its row, and along it */
    int32_t rows, columns;
    cell_strides in_window, in_region;
    const column_summary *summaries;
    const side_bounds *sides; /* by the window's cells; NULL if the map has no pieces */
    side_run *runs;           /* by column */
    bool along_x, back;       /* the way forward */
    double lift;              /* from the height of a floor to the rise of its ray */
    uint8_t *outcomes;
    horizon *horizons;
    horizon *sectors, *fresh; /* the second is for a line that is being added */
    horizon *before, *after;  /* those of single columns, in the rows on both sides of a line */
    int32_t sector_count;
    double per_bearing; /* sectors in 45 degrees */
} quadrant;

typedef struct column_range {
    int32_t first, last;
} column_range;

static inline short8 load_two(const horizon *horizons)
{
    short8 both;
    memcpy(&both, horizons, sizeof both);
    return both;
}

static inline void store_one(horizon *horizon, short8 value)
{
    memcpy(horizon, &value, sizeof *horizon);
}

/* All but negates BOUND_WALL. */
static inline short8 flip_wall(short8 value)
{
    return short8_xor(value, VECTOR(short8, 0, -1, 0, 0, 0, -1, 0, 0));
}

/* Writes whole strides, and one at least. */
static inline void fill(horizon *horizons, ptrdiff_t count, short8 value)
{
    do {
        memcpy(horizons, &value, sizeof value);
        memcpy(horizons + 2, &value, sizeof value);
        horizons += STRIDE;
    } while ((count -= STRIDE) > 0);
}

static inline void merge(horizon *restrict sectors, const horizon *restrict fresh)
{
    UNROLL(8)
    for (int i = 0; i < BLOCK; i += 2) {
        short8 both = short8_max(load_two(sectors + i), load_two(fresh + i));
        memcpy(sectors + i, &both, sizeof both);
    }
}

/* Those that come within `reach` of the eye, across the way forward. */
static inline column_range range_within(const quadrant *quadrant, double reach)
{
    double first = quadrant->across - reach - SWEEP_EPSILON,
           last = quadrant->across + reach + SWEEP_EPSILON;
    return (column_range){(int32_t)MAX(first, 0), (int32_t)MIN(last, quadrant->columns - 1)};
}

/* Where a ray is among the sectors. The last two are for what lies beyond 45 degrees. */
static inline int64_t place_of(const quadrant *quadrant, double bearing)
{
    return (int64_t)(((bearing + 1) * quadrant->per_bearing + 1.125) * 0x1p32);
}

/* Of something between two distances forward, given as steps of slope for a level. */
static inline short8 horizon_of(const int16_t bounds[4], float4 eye, float per_near, float per_far)
{
    float4 rise = float4_subtract(float4_from_shorts(bounds), eye);
    float4 slopes = float4_max(float4_scale(rise, per_near), float4_scale(rise, per_far));
    return flip_wall(short8_pack(float4_truncate(slopes, -STEEPEST, STEEPEST)));
}

static inline float steps_at(const quadrant *quadrant, double forward)
{
    return (float)(quadrant->slope_steps * quadrant->metres_a_level / MAX(forward, NEAREST));
}

/* Finds the horizon of each column by itself. */
static void bound_row(const quadrant *quadrant, int32_t row, column_range range,
                      horizon *restrict own)
{
    double near = row - quadrant->behind;
    const column_summary *summaries =
        quadrant->summaries + quadrant->in_window.origin + row * quadrant->in_window.row;
    float4 eye = quadrant->eye;
    float per_near = steps_at(quadrant, near), per_far = steps_at(quadrant, near + 1);
    for (ptrdiff_t i = range.first, stride = quadrant->in_window.column; i <= range.last; i++)
        store_one(&own[i], horizon_of(summaries[i * stride].bounds, eye, per_near, per_far));
}

/* A sector with the edge between two columns in it has the worse of their horizons. */
static inline short8 worse(short8 a, short8 b)
{
    return flip_wall(short8_max(flip_wall(a), flip_wall(b)));
}

/* The columns must be all that rays within reach can cross the line by. */
static void add_line(const quadrant *quadrant, double forward, column_range range)
{
    horizon *restrict fresh = quadrant->fresh, *restrict sectors = quadrant->sectors;
    const horizon *before = quadrant->before, *after = quadrant->after;
    double width = quadrant->per_bearing / forward;
    int64_t place = place_of(quadrant, (range.first - quadrant->across) / forward);
    int64_t step = (int64_t)(width * 0x1p32), last = quadrant->sector_count - 1;
    int64_t first = MAX(place, 0) >> FRACTION_BITS, edge = first,
            run = MIN((step >> FRACTION_BITS) + 1, last);
    short8 previous = OPEN;
    for (int32_t i = range.first; i <= range.last; i++) {
        short8 own = short8_max(short8_load_half(&before[i]), short8_load_half(&after[i]));
        store_one(fresh + edge, worse(previous, own));
        fill(fresh + edge + 1, run, own);
        place += step;
        edge = MIN(place >> FRACTION_BITS, last);
        previous = own;
    }
    store_one(fresh + edge, worse(previous, OPEN));
    fill(fresh + edge + 1, BLOCK, OPEN);
    for (int64_t i = first; i <= edge; i += BLOCK)
        merge(sectors + i, fresh + i);
}

/* ---- Pieces along the sides of columns ---- */

/* Adds those on the line before a row to the horizons of the last row, which is then spent. */
static void bound_sides_across(const quadrant *quadrant, int32_t row, column_range range)
{
    cell_strides in = quadrant->in_window;
    ptrdiff_t cell = in.origin + (row - quadrant->back) * in.row + range.first * in.column;
    float per_near = steps_at(quadrant, row - quadrant->behind);
    for (horizon *own = quadrant->before + range.first; own <= quadrant->before + range.last;
         own++, cell += in.column)
        if (quadrant->summaries[cell].has_sides)
            store_one(own, short8_max(short8_load_half(own),
                                      horizon_of(quadrant->sides[cell].of[quadrant->along_x],
                                                 quadrant->eye, per_near, per_near)));
}

/* The sector of a bearing, or with `lean` the next if it is near that. */
static int32_t sector_of(const quadrant *quadrant, double bearing, int lean)
{
    int64_t place = place_of(quadrant, MIN(MAX(bearing, -2), 2)) + (int64_t)lean * NEAR_EDGE;
    return (int32_t)MIN(MAX(place, 0) >> FRACTION_BITS, quadrant->sector_count - 1);
}

static void raise_sector(const quadrant *quadrant, int32_t sector, short8 value)
{
    horizon *own = &quadrant->sectors[sector];
    store_one(own, short8_max(short8_load_half(own), value));
}

/* A side that runs forward covers sectors from the outer one in. It is a wall only in those that it
 * covers whole, alone or with the sides that led up to it. */
static void add_side_forward(const quadrant *quadrant, int32_t row, int32_t column, short8 own)
{
    double near = row - quadrant->behind, across = column - quadrant->across;
    int way = across < 0 ? -1 : 1;
    int32_t outer = sector_of(quadrant, across / MAX(near, NEAREST), way),
            inner = sector_of(quadrant, across / (near + 1), -way);
    side_run *run = &quadrant->runs[column];
    bool goes_on = row && run->next_row == row && run->sector == outer;
    short8 covered = worse(own, goes_on ? short8_load_half(&run->horizon) : OPEN);
    for (int32_t sector = outer; sector != inner; sector -= way, covered = own)
        raise_sector(quadrant, sector, covered);
    raise_sector(quadrant, inner, worse(own, OPEN));
    *run = (side_run){.next_row = row + 1, .sector = inner};
    store_one(&run->horizon, covered);
}

/* A ray within 45 degrees crosses any that it does before it comes to the middle of a column. */
static void add_sides_forward(const quadrant *quadrant, int32_t row, column_range range)
{
    cell_strides in = quadrant->in_window;
    ptrdiff_t cell = in.origin + row * in.row + range.first * in.column;
    double near = row - quadrant->behind;
    float per_near = steps_at(quadrant, near), per_far = steps_at(quadrant, near + 1);
    for (int32_t i = range.first; i <= range.last; i++, cell += in.column) {
        const int16_t *bounds = quadrant->sides[cell].of[!quadrant->along_x];
        if (quadrant->summaries[cell].has_sides &&
            MAX(bounds[BOUND_FLOOR], bounds[BOUND_ROOF]) > -TOP_LEVEL)
            add_side_forward(quadrant, row, i,
                             horizon_of(bounds, quadrant->eye, per_near, per_far));
    }
}

/* ---- The sweep ---- */

/* Classifies those of a row's columns whose middles are in this quadrant. */
static void classify_row(const quadrant *quadrant, int32_t row, column_range range)
{
    double forward = row - quadrant->behind + 0.5, side = quadrant->across - 0.5,
           lift = quadrant->lift;
    range.first += range.first < side - forward;
    range.last -= range.last > side + forward;
    cell_strides in = quadrant->in_window, out = quadrant->in_region;
    const column_summary *summaries = quadrant->summaries + in.origin + row * in.row;
    uint8_t *outcomes = quadrant->outcomes + out.origin + row * out.row;
    horizon *horizons = quadrant->horizons + out.origin + row * out.row;
    const horizon *sectors = quadrant->sectors;
    int64_t place = place_of(quadrant, (range.first - side) / forward);
    int64_t step = (int64_t)(quadrant->per_bearing / forward * 0x1p32);
    double steps = quadrant->slope_steps / forward;
    double2 scale = VECTOR(double2, steps, quadrant->metres_a_level * steps);
    double2 offset = double2_splat(lift * steps);
    for (ptrdiff_t i = range.first; i <= range.last; i++, place += step) {
        if ((uint32_t)(place + NEAR_EDGE) <= 2 * NEAR_EDGE)
            continue;
        const horizon *horizon = &sectors[place >> FRACTION_BITS];
        const column_summary *own = &summaries[i * in.column];
        double2 floors = VECTOR(double2, own->top, own->lower);
        double2 slopes = double2_add(double2_multiply(floors, scale), offset);
        outcomes[i * out.column] = (uint8_t)outcome_of(horizon, slopes);
        horizons[i * out.column] = *horizon;
    }
}

static void sweep_quadrant(quadrant *quadrant)
{
    column_range own = range_within(quadrant, 0);
    bound_row(quadrant, 0, range_within(quadrant, 1), quadrant->before);
    short8 start = short8_max(short8_load_half(&quadrant->before[own.first]),
                              short8_load_half(&quadrant->before[own.last]));
    fill(quadrant->sectors, quadrant->sector_count + BLOCK, worse(start, OPEN));
    if (quadrant->sides) {
        memset(quadrant->runs, 0, (size_t)quadrant->columns * sizeof *quadrant->runs);
        add_sides_forward(quadrant, 0, range_within(quadrant, 1));
    }
    for (int32_t row = 1; row < quadrant->rows; row++) {
        double near = row - quadrant->behind;
        if (near > quadrant->reach)
            return;
        double half_chord = sqrt(quadrant->reach * quadrant->reach - near * near);
        column_range line = range_within(quadrant, MIN(near, half_chord)),
                     whole = range_within(quadrant, MIN(near + 1, half_chord));
        bound_row(quadrant, row, whole, quadrant->after);
        if (quadrant->sides) {
            bound_sides_across(quadrant, row, line);
            add_sides_forward(quadrant, row, whole);
        }
        add_line(quadrant, near, line);
        classify_row(quadrant, row, range_within(quadrant, MIN(near + 0.5, half_chord)));
        horizon *spent = quadrant->before;
        quadrant->before = quadrant->after;
        quadrant->after = spent;
    }
}

/* `row` and `first` are the x and z, or the z and x, of the quadrant's first column. */
static cell_strides strides_of(cm_region region, int side, int32_t row, int32_t first)
{
    if (side_dx(side))
        return (cell_strides){(ptrdiff_t)region_cell(region, row, first), side_dx(side),
                              region.width};
    return (cell_strides){(ptrdiff_t)region_cell(region, first, row),
                          (ptrdiff_t)side_dz(side) * region.width, 1};
}

static void face_toward(quadrant *quadrant, const fov_sweep *sweep, cm_region window, int side)
{
    cm_region region = sweep->region;
    bool along_x = quadrant->along_x = side_dx(side),
         back = quadrant->back = side_dx(side) + side_dz(side) < 0;
    double forward = along_x ? sweep->eye.x : sweep->eye.z;
    int32_t row = (int32_t)(back ? ceil(forward) - 1 : floor(forward));
    int32_t least = along_x ? region.x : region.z, first = along_x ? region.z : region.x;
    quadrant->behind = back ? row + 1 - forward : forward - row;
    quadrant->across = (along_x ? sweep->eye.z : sweep->eye.x) - first;
    quadrant->rows =
        back ? row - least + 1 : least + (along_x ? region.width : region.height) - row;
    quadrant->columns = along_x ? region.height : region.width;
    quadrant->in_window = strides_of(window, side, row, first);
    quadrant->in_region = strides_of(sweep->cells, side, row, first);
    quadrant->sector_count = SECTORS_A_ROW * quadrant->rows + 3;
    /* Not a round number, so that few rays fall on the edges of sectors. */
    quadrant->per_bearing = (quadrant->sector_count - 2) / 2.0 - 0.1234;
}

static float4 eye_level(double y)
{
    float near = (float)y;
    float under = near > y ? near * (1 - 0x1p-22F) : near,
          over = near < y ? near * (1 + 0x1p-22F) : near;
    return float4_multiply(VECTOR(float4, under, over, over, under), BOUND_SIGNS);
}

bool fov_sweep_run(fov_sweep *sweep, const height_bounds *heights)
{
    cm_region region = sweep->region;
    ASSERT(region_holds(region, (int32_t)sweep->eye.x, (int32_t)sweep->eye.z) && sweep->eye.y > 0);
    ASSERT(MAX(region.width, region.height) <= SWEEP_MAX_SIDE);
    ASSERT(
        region_holds(heights->window, region.x, region.z) &&
        region_holds(heights->window, region.x + region.width - 1, region.z + region.height - 1));
    size_t side = (size_t)MAX(region.width, region.height),
           sectors = SECTORS_A_ROW * side + 2 * (size_t)BLOCK;
    sweep->cells = (cm_region){region.x, region.z, region.width | 9, region.height};
    size_t cells = region_area(sweep->cells);
    if (!vec_reserve(&sweep->buffer, 3 * sectors + 2 * side) || !vec_reserve(&sweep->runs, side) ||
        !vec_reserve(&sweep->outcomes, cells) || !vec_reserve(&sweep->horizons, cells))
        return false;
    memset(sweep->outcomes.items, 0, cells);
    horizon *buffer = sweep->buffer.items;
    /* Fine enough to tell an eye from the level ground under it, at the far side. */
    sweep->slope_steps = (double)MAX(2 * side, 2048);
    quadrant quadrant = {.metres_a_level = 1 / heights->scale,
                         .slope_steps = sweep->slope_steps,
                         .eye = eye_level(sweep->eye.y * heights->scale),
                         .reach = sweep->reach + SWEEP_EPSILON,
                         .summaries = heights->summaries.items,
                         .sides = heights->has_pieces ? heights->sides.items : NULL,
                         .runs = sweep->runs.items,
                         .lift = sweep->eye_height - sweep->eye.y,
                         .outcomes = sweep->outcomes.items,
                         .horizons = sweep->horizons.items,
                         .before = buffer,
                         .after = buffer + side,
                         .sectors = buffer + 2 * side,
                         .fresh = buffer + 2 * side + sectors};
    for (int way = 0; way < 4; way++) {
        face_toward(&quadrant, sweep, heights->window, way);
        if (quadrant.behind < 1 - 0x1p-8) /* or else the first line is too near to place */
            sweep_quadrant(&quadrant);
    }
    return true;
}

void fov_sweep_free(fov_sweep *sweep)
{
    cm_free(sweep->outcomes.items);
    cm_free(sweep->horizons.items);
    cm_free(sweep->buffer.items);
    cm_free(sweep->runs.items);
}
