#include "gen/walkability.h"

#include "map/crossing.h"

bool cell_is_walkable(const land *land, int32_t x, int32_t z)
{
    if (!land_contains(land, x, z))
        return false;
    const land_cell *cell = land_at(land, x, z);
    const cm_walker *walker = cm_map_walker(land->map);
    if (cell->use & (USE_VOID | USE_BUILT) || cell->prop)
        return false;
    /* Unlike is_shallow, this allows no SLACK. Stored recipes' maps depend on that. */
    if (cell->water > 0)
        return cell->water - face_centre(cell->top) <= walker->wade_depth;
    return !is_too_steep(walker, land->map->rules->cell, cell->top);
}

double cell_side_height(const land_cell *cell, int side)
{
    return MAX(face_side(cell->top, side), cell->water);
}

bool cells_connected(const land *land, int32_t x, int32_t z, int side)
{
    int32_t next_x = x + side_dx(side), next_z = z + side_dz(side);
    return cell_is_walkable(land, x, z) && cell_is_walkable(land, next_x, next_z) &&
           is_two_way_rise(
               cm_map_walker(land->map),
               cell_side_height(land_at(land, x, z), side) -
                   cell_side_height(land_at(land, next_x, next_z), side_opposite(side)));
}

bool region_is_free(const land *land, cm_region region)
{
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++)
            if (!cell_is_walkable(land, x, z) || land_at(land, x, z)->use)
                return false;
    return true;
}

/* The cells round a region fall into runs, which end wherever a walker cannot go on. */
typedef struct perimeter_runs {
    int breaks;
    int entered; /* runs with a step into the region */
} perimeter_runs;

static perimeter_runs walk_perimeter(const land *land, cm_region region)
{
    perimeter_runs runs = {0};
    bool enters = false, first_enters = false;
    int32_t x = region.x - 1, z = region.z - 1;
    for (int leg = 1; leg <= 4; leg++) {
        int heading = leg & 3, inward = (leg + 1) & 3;
        for (int32_t i = 0; i <= (leg & 1 ? region.width : region.height); i++) {
            enters |= i > 0 && cells_connected(land, x, z, inward);
            if (!cells_connected(land, x, z, heading)) {
                if (runs.breaks++)
                    runs.entered += enters;
                else
                    first_enters = enters;
                enters = false;
            }
            x += side_dx(heading);
            z += side_dz(heading);
        }
    }
    /* The last run carries on into the first. */
    runs.entered += enters || first_enters;
    return runs;
}

/* If only one run has steps into the region, any way in and out again can follow that run. */
bool region_has_detour(const land *land, cm_region region)
{
    return walk_perimeter(land, region).entered == 1;
}

bool region_can_be_circled(const land *land, cm_region region)
{
    return walk_perimeter(land, region).breaks == 0;
}
