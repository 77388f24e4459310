/* Floods a fog mask from the columns that a team has seen. */
#include "render/fog_lattice.h"

enum {
    FLOODS = 3, /* from a centre, and then twice into the next column */
    BARRED = 1  /* a level that no flood enters or leaves */
};

/* How much of a block has been seen, or is in sight. */
typedef enum seen_share {
    SHARE_NONE,
    SHARE_PART,
    SHARE_CENTRE
} seen_share;

/* Of a door that fills its columns. */
static bool is_sill(const fog_mask *mask, int32_t x, int32_t z)
{
    nearby near = nearby_start(mask->map, RECORD_APERTURE, (cm_region){x, z, 1, 1});
    for (const cm_aperture *door; (door = nearby_next(&near));)
        if (!line_is_given(door->line) && region_holds(door->region, x, z))
            return true;
    return false;
}

static seen_share share_of_column(const fog_mask *mask, int32_t x, int32_t z, fog_level level)
{
    open_column column = column_opened(mask->map, x, z, mask->below);
    cm_surface top = {x, z, (int32_t)column.stack.count - 1};
    if (!column.stack.count)
        return SHARE_NONE;
    if (level == LEVEL_SEEN)
        return is_seen_only_in_part(mask->map, top) && !is_sill(mask, x, z) ? SHARE_PART
                                                                            : SHARE_CENTRE;
    if (is_column_remembered(mask->map, x, z, column))
        return SHARE_NONE;
    return is_in_sight(mask->map, FACT_TOP_IN_PART, top) &&
                   !is_in_sight(mask->map, FACT_TOP, top) && !is_sill(mask, x, z)
               ? SHARE_PART
               : SHARE_CENTRE;
}

/* Of the block whose first cell is given. */
static cm_region columns_of(const fog_mask *mask, int32_t i, int32_t j)
{
    cm_region all = mask->region,
              block = {all.x + i / mask->grain * mask->stride,
                       all.z + j / mask->grain * mask->stride, mask->stride, mask->stride};
    return region_overlap(block, all);
}

static seen_share share_of_block(const fog_mask *mask, int32_t i, int32_t j, fog_level level)
{
    cm_region block = columns_of(mask, i, j);
    seen_share least = SHARE_CENTRE;
    for (int32_t z = block.z; least && z < block.z + block.height; z++)
        for (int32_t x = block.x; least && x < block.x + block.width; x++) {
            seen_share share = share_of_column(mask, x, z, level);
            least = MIN(least, share);
        }
    return least;
}

/* The cell to one side; NULL if the way there is shut. */
static fog_cell *cell_beside(const fog_mask *mask, int32_t i, int32_t j, int side)
{
    int32_t next_i = i + side_dx(side), next_j = j + side_dz(side);
    if (!has_cell(mask, next_i, next_j) || cell_at(mask, MIN(i, next_i), MIN(j, next_j))->flags &
                                               (next_i != i ? SHUT_TO_EAST : SHUT_TO_SOUTH))
        return NULL;
    return cell_at(mask, next_i, next_j);
}

/* Fills what is joined to a cell within its block. */
static void flood(fog_mask *mask, cm_column from, fog_level level, uint8_t value)
{
    cm_column waiting[FINEST_GRAIN * FINEST_GRAIN] = {from};
    cm_region block = {from.x - from.x % mask->grain, from.z - from.z % mask->grain, mask->grain,
                       mask->grain};
    cell_at(mask, from.x, from.z)->level[level] = value;
    for (size_t count = 1; count;) {
        cm_column at = waiting[--count];
        for (int side = 0; side < 4; side++) {
            cm_column next = {at.x + side_dx(side), at.z + side_dz(side)};
            fog_cell *cell = cell_beside(mask, at.x, at.z, side);
            if (cell && !cell->level[level] && region_holds(block, next.x, next.z)) {
                cell->level[level] = value;
                waiting[count++] = next;
            }
        }
    }
}

/* Lets in what an earlier round, which has a greater value, brought to a block's sides. */
static void flood_from_sides(fog_mask *mask, int32_t west, int32_t north, fog_level level,
                             uint8_t value)
{
    for (int side = 0, last = mask->grain - 1; side < 4; side++)
        for (int32_t step = 0; step <= last; step++) {
            int32_t i = west + (side & 1 ? (side == CM_EAST) * last : step);
            int32_t j = north + (side & 1 ? step : (side == CM_SOUTH) * last);
            const fog_cell *next = cell_beside(mask, i, j, side);
            if (next && next->level[level] > value && !cell_at(mask, i, j)->level[level])
                flood(mask, (cm_column){i, j}, level, value);
        }
}

/* A centre that was not seen bars all that is joined to it. One on a wall is on neither side. */
void fog_flood(fog_mask *mask, fog_level level)
{
    for (int round = 0; round < FLOODS; round++)
        for (int32_t j = 0; j < mask->along; j += mask->grain)
            for (int32_t i = 0; i < mask->across; i += mask->grain) {
                seen_share share = share_of_block(mask, i, j, level);
                cm_column centre = {i + mask->grain / 2, j + mask->grain / 2};
                if (round && share)
                    flood_from_sides(mask, i, j, level, (uint8_t)(FULL - round));
                else if (share && !(cell_at(mask, centre.x, centre.z)->flags & CELL_PARTED))
                    flood(mask, centre, level, share == SHARE_CENTRE ? FULL : BARRED);
            }
    for (int32_t j = 0; j < mask->along; j++)
        for (fog_cell *cell = cell_at(mask, 0, j), *end = cell + mask->across; cell < end; cell++)
            cell->level[level] = cell->level[level] > BARRED ? FULL : 0;
}
