#include "map/door_leaf.h"
#include "base/vectors.h"
#include "map/fixtures.h"
#include "map/level_cut.h"

static bool is_filled(const cm_map *map, int32_t x, int32_t z, double y)
{
    return cut_stack(map_column(map, x, z), y).within != NULL;
}

static cm_line leaf_in_region(const cm_map *map, const cm_aperture *door)
{
    cm_region at = door->region;
    double y = door->y + door->height / 2;
    int jambs = is_filled(map, at.x - 1, at.z, y) + is_filled(map, at.x + at.width, at.z, y) -
                is_filled(map, at.x, at.z - 1, y) - is_filled(map, at.x, at.z + at.height, y);
    cm_vertex middle = region_middle(at);
    if (jambs ? jambs > 0 : at.width >= at.height)
        return (cm_line){{at.x, middle.z}, {at.x + at.width, middle.z}};
    return (cm_line){{middle.x, at.z}, {middle.x, at.z + at.height}};
}

cm_line door_leaf(const cm_map *map, const cm_aperture *door)
{
    if (!line_is_given(door->line))
        return leaf_in_region(map, door);
    clipped_line line = aperture_line(door);
    (void)line_clip(&line, region_box(map_region(map)));
    cm_line ends = line_ends(&line), given = door->line;
    double agreement = plan_dot(plan_offset(ends.from, ends.to), plan_offset(given.from, given.to));
    return agreement > 0 ? ends : line_reversed(ends);
}
