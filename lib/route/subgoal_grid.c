#include "route/subgoal_grid.h"
#include "codec/bytes.h"

enum {
    WORD_BYTES = 8,
    SURE_BITS = 56 /* of a word that is read from any byte */
};

/* ---- Scanning ---- */

static inline ptrdiff_t bit_at(const subgoal_grid *grid, grid_point at, bool by_rows)
{
    return by_rows ? cell_at(grid, at) : (at.x + 1) * grid->rows + at.z + 1;
}

/* How many cells toward a side, from that of `bit` on, come before a wall or a subgoal. It may stop
 * counting at `most`, which is above 0. */
ALWAYS_INLINE int32_t run_from(const uint8_t *stops, size_t bit, int side, int32_t most)
{
    bool forward = side_dx(side) + side_dz(side) > 0;
    for (int32_t run = 0;; bit = forward ? bit + SURE_BITS : bit - SURE_BITS) {
        uint64_t word = forward ? get_u64(stops + bit / 8) >> bit % 8
                                : get_u64(stops + bit / 8 - 7) << (7 - bit % 8);
        if (word)
            return run + (forward ? lowest_bit64(word) : leading_zeros64(word));
        if ((run += SURE_BITS) >= most)
            return run;
    }
}

/* Between the bits of neighbours. */
static inline ptrdiff_t bit_offset(const subgoal_grid *grid, int direction, bool by_rows)
{
    int dx = direction_dx(direction), dz = direction_dz(direction);
    return by_rows ? dz * grid->stride + dx : dx * grid->rows + dz;
}

/* Adds a hop if there is a subgoal on a cell. */
static inline hop *add_hop(const subgoal_grid *grid, ptrdiff_t cell, int heading, int32_t length,
                           hop *end)
{
    if (grid->cells[cell] == CELL_SUBGOAL)
        *end++ = (hop){grid->numbers[cell] & 0xFFFFFFF, (unsigned)heading % HEADINGS, length};
    return end;
}

/* Goes along the diagonal after `side`, looking toward both its sides from each cell. A subgoal no
 * nearer than an earlier stop that way is reached as cheaply by way of another. `reach` has the
 * steps to the first stop toward each side. */
ALWAYS_INLINE hop *scan_quadrant(const subgoal_grid *grid, grid_point from, int side,
                                 const int32_t *reach, hop *end)
{
    const int sides[2] = {side, (side + 1) & 3};
    const ptrdiff_t offsets[2] = {bit_offset(grid, sides[0], true),
                                  bit_offset(grid, sides[1], true)};
    const ptrdiff_t column_offset = bit_offset(grid, 4 + side, false);
    const uint8_t *cells = grid->cells, *stops[2] = {grid->stops[0], grid->stops[1]};
    ptrdiff_t bits[2] = {bit_at(grid, from, false), bit_at(grid, from, true)};
    int32_t least[2] = {reach[sides[0]], reach[sides[1]]};
    if (!(cells[bits[1] + offsets[0]] & cells[bits[1] + offsets[1]]))
        return end;
    for (int32_t length = DIAGONAL, goes_on = true; goes_on; length += DIAGONAL) {
        ptrdiff_t cell = bits[1] += offsets[0] + offsets[1];
        bits[0] += column_offset;
        UNROLL(2)
        for (int i = 0; i < 2; i++) {
            bool by_rows = side_dx(sides[i]);
            int32_t run = run_from(stops[by_rows], (size_t)bits[by_rows], sides[i], least[i]);
            if (run >= least[i] && run > 1)
                continue;
            if (!run)
                return add_hop(grid, cell, 4 * side + 2, length, end);
            if (run < least[i])
                end = add_hop(grid, cell + run * offsets[i], 4 * side + 1 + 2 * i,
                              length + run * STRAIGHT, end);
            least[i] = run;
            goes_on &= cells[cell + offsets[i]];
        }
    }
    return end;
}

size_t direct_subgoals(const subgoal_grid *grid, grid_point from, unsigned headings, hop *hops)
{
    int32_t reach[4];
    hop *end = hops;
    UNROLL(4)
    for (int side = 0; side < 4; side++) {
        bool by_rows = side_dx(side);
        ptrdiff_t next = bit_at(grid, from, by_rows) + bit_offset(grid, side, by_rows);
        reach[side] = 1 + run_from(grid->stops[by_rows], (size_t)next, side, FAR);
        end = add_hop(grid, cell_at(grid, from) + reach[side] * bit_offset(grid, side, true),
                      4 * side, reach[side] * STRAIGHT, end);
    }
    UNROLL(4)
    for (int side = 0; side < 4; side++)
        if (headings >> 4 * side & 0xE)
            end = scan_quadrant(grid, from, side, reach, end);
    return (size_t)(end - hops);
}

bool diagonal_first_is_clear(const subgoal_grid *grid, grid_point from, grid_point to)
{
    for (grid_point next; !same_point(from, to); from = next) {
        next = step_toward(from, to);
        if (!can_cross_corner(&grid->cells[cell_at(grid, from)], next.x - from.x,
                              (next.z - from.z) * grid->stride))
            return false;
    }
    return true;
}

/* ---- Making ---- */

static size_t cell_count(const subgoal_grid *grid)
{
    return (size_t)(grid->stride * grid->rows);
}

/* With room to read a word past either end. */
static size_t bitmap_bytes(const subgoal_grid *grid)
{
    return cell_count(grid) / 8 + 2 * (size_t)WORD_BYTES;
}

static size_t grid_bytes(const subgoal_grid *grid)
{
    return cell_count(grid) * (sizeof *grid->numbers + 1) + 2 * bitmap_bytes(grid);
}

static bool allocate(subgoal_grid *grid, ptrdiff_t stride, ptrdiff_t rows)
{
    *grid = (subgoal_grid){.stride = stride, .rows = rows};
    if (!(grid->numbers = cm_calloc(grid_bytes(grid), 1)))
        return false;
    grid->cells = (uint8_t *)(grid->numbers + cell_count(grid));
    grid->stops[0] = grid->cells + cell_count(grid) + WORD_BYTES;
    grid->stops[1] = grid->stops[0] + bitmap_bytes(grid);
    return true;
}

static inline void set_cell(subgoal_grid *grid, grid_point at, uint8_t kind)
{
    grid->cells[cell_at(grid, at)] = kind;
    for (int by_rows = 0; by_rows < 2; by_rows++) {
        size_t bit = (size_t)bit_at(grid, at, by_rows);
        uint8_t *byte = &grid->stops[by_rows][bit / 8];
        *byte = (uint8_t)((*byte & ~(1 << bit % 8)) | (kind != CELL_OPEN) << bit % 8);
    }
}

/* What an open cell is. */
static inline uint8_t kind_by_neighbours(const uint8_t *cell, ptrdiff_t stride)
{
    int corner =
        (cell[-stride] & ((cell[-1] & ~cell[-stride - 1]) | (cell[1] & ~cell[1 - stride]))) |
        (cell[stride] & ((cell[-1] & ~cell[stride - 1]) | (cell[1] & ~cell[stride + 1])));
    return corner & CELL_OPEN ? CELL_SUBGOAL : CELL_OPEN;
}

bool subgoal_grid_build(subgoal_grid *grid, const flat_level *level, grid_point_list *subgoals)
{
    if (!allocate(grid, level->width + 2, level->height + 2))
        return false;
    memset(grid->stops[0] - WORD_BYTES, 0xFF, 2 * bitmap_bytes(grid));
    for (grid_point at = {0}; at.z < level->height; at.z++)
        for (at.x = 0; at.x < level->width; at.x++)
            grid->cells[cell_at(grid, at)] = *floor_at(level, at.x, at.z) != FLOOR_CLOSED;
    for (grid_point at = {0}; at.z < level->height; at.z++)
        for (at.x = 0; at.x < level->width; at.x++) {
            ptrdiff_t cell = cell_at(grid, at);
            if (!grid->cells[cell])
                continue;
            set_cell(grid, at, kind_by_neighbours(&grid->cells[cell], grid->stride));
            if (grid->cells[cell] != CELL_SUBGOAL)
                continue;
            grid->numbers[cell] = (uint32_t)subgoals->count;
            if (!vec_push(subgoals, at))
                return false;
        }
    return true;
}

bool subgoal_grid_copy(subgoal_grid *copy, const subgoal_grid *grid)
{
    return allocate(copy, grid->stride, grid->rows) &&
           memcpy(copy->numbers, grid->numbers, grid_bytes(grid));
}

void subgoal_grid_free(subgoal_grid *grid)
{
    cm_free(grid->numbers);
    *grid = (subgoal_grid){0};
}

/* ---- Editing. Flipping a cell can change only the block of nine round it. ---- */

enum {
    BLOCK = 9
};

static grid_point block_cell(grid_point centre, int index)
{
    return (grid_point){centre.x + index % 3 - 1, centre.z + index / 3 - 1};
}

/* A hop comes or goes only if it spans a cell of the block. The nearest such cell to either end has
 * a hop to that end while the centre is open. */
static bool note_stale(const subgoal_grid *grid, grid_point centre, hop_list *stale)
{
    for (int i = 0; i < BLOCK; i++) {
        grid_point at = block_cell(centre, i);
        if (!vec_reserve(stale, most_hops(grid)))
            return false;
        if (grid->cells[cell_at(grid, at)])
            stale->count += direct_subgoals(grid, at, ALL_HEADINGS, &stale->items[stale->count]);
    }
    return true;
}

/* The edits have room. */
static void change_cell(subgoal_grid *grid, grid_point at, bool open, grid_edits *edits)
{
    ptrdiff_t cell = cell_at(grid, at);
    uint8_t kind = open ? kind_by_neighbours(&grid->cells[cell], grid->stride) : CELL_CLOSED;
    bool was_subgoal = grid->cells[cell] == CELL_SUBGOAL;
    if (kind == CELL_SUBGOAL && !was_subgoal) {
        grid->numbers[cell] = edits->first_added + (uint32_t)edits->added.count;
        edits->added.items[edits->added.count++] = at;
    }
    if (kind == CELL_SUBGOAL || was_subgoal)
        edits->stale.items[edits->stale.count++] =
            (hop){.subgoal = grid->numbers[cell] & 0xFFFFFFF};
    set_cell(grid, at, kind);
}

bool subgoal_grid_flip(subgoal_grid *grid, grid_point at, grid_edits *edits)
{
    bool opens = !grid->cells[cell_at(grid, at)];
    if (!vec_push(&edits->flipped, at) || !(opens || note_stale(grid, at, &edits->stale)) ||
        !vec_reserve(&edits->added, BLOCK) || !vec_reserve(&edits->stale, BLOCK))
        return false;
    change_cell(grid, at, opens, edits);
    for (int i = 0; i < BLOCK; i++) {
        grid_point near = block_cell(at, i);
        if (!same_point(near, at) && grid->cells[cell_at(grid, near)])
            change_cell(grid, near, true, edits);
    }
    return !opens || note_stale(grid, at, &edits->stale);
}

void subgoal_grid_match(subgoal_grid *copy, const subgoal_grid *grid, const grid_edits *edits)
{
    for (size_t flip = 0; flip < edits->flipped.count; flip++)
        for (int i = 0; i < BLOCK; i++) {
            grid_point at = block_cell(edits->flipped.items[flip], i);
            set_cell(copy, at, grid->cells[cell_at(grid, at)]);
            copy->numbers[cell_at(grid, at)] = grid->numbers[cell_at(grid, at)];
        }
}

void grid_edits_free(grid_edits *edits)
{
    cm_free(edits->added.items);
    cm_free(edits->flipped.items);
    cm_free(edits->stale.items);
}
