#include "map/panel_ground.h"
#include "map/piece_record.h"
#include "map/place.h"

#include <math.h>

/* From the centre of column x, z, and kept within it. */
static cm_vertex from_centre(cm_vertex at, int32_t x, int32_t z)
{
    return (cm_vertex){fmin(fmax(at.x - (x + 0.5), -0.5), 0.5),
                       fmin(fmax(at.z - (z + 0.5), -0.5), 0.5)};
}

/* A face is straight between its diagonals, so only the ends and the crossings of those count. */
height_range face_along(const float face[4], int32_t x, int32_t z, const clipped_line *line)
{
    if (face_is_level(face))
        return (height_range){face[0], face[0]};
    cm_line ends = line_ends(line);
    cm_vertex a = from_centre(ends.from, x, z), b = from_centre(ends.to, x, z);
    double first = face_height(face, a.x, a.z), last = face_height(face, b.x, b.z);
    height_range range = {fmin(first, last), fmax(first, last)};
    for (int slant = -1; slant <= 1; slant += 2) {
        double before = a.x + slant * a.z, after = b.x + slant * b.z;
        if (before * after >= 0)
            continue;
        double y = face_height(face, (before * b.x - after * a.x) / (before - after),
                               (before * b.z - after * a.z) / (before - after));
        range = (height_range){fmin(range.low, y), fmax(range.high, y)};
    }
    return range;
}

bool ground_under_line(const cm_map *map, const clipped_line *line, panel_ground *ground)
{
    cm_line ends = line_ends(line);
    cm_vertex middle = {(ends.from.x + ends.to.x) / 2, (ends.from.z + ends.to.z) / 2};
    *ground = (panel_ground){-1, -1};
    for (store_cursor at = cursor_over(&map->store, columns_beside(map, line)); cursor_next(&at);) {
        const cm_layer *layer = &at.stack.layers[ground_layer(map, at.stack)];
        const float *face = is_solid(map, layer) ? layer->top : layer->bottom;
        cm_vertex local = from_centre(middle, at.x, at.z);
        double lowest = fmax(face_along(face, at.x, at.z, line).low, 0);
        float foot = (float)lowest;
        ground->lowest = fmax(ground->lowest, foot > lowest ? nextafterf(foot, 0) : foot);
        ground->middle = fmax(ground->middle, face_height(face, local.x, local.z));
    }
    return ground->lowest >= 0;
}
