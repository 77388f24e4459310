#include "render/lattice_mask.h"

#define SPACING 0.2       /* metres between lines */
#define LEAST_SPACING 5.5 /* pixels */
#define LEAST_LINE 0.6    /* pixels wide */

static bool is_woven(const cm_material *material)
{
    return material->glyph[0] == 'x' || material->glyph[0] == '#';
}

lattice_mask mask_for(const lod_grid *grid, const facet *facet, const camera *camera)
{
    double spacing = MAX(SPACING / grid->map->rules->cell, LEAST_SPACING / camera->scale);
    bool upright = facet->normal.y == 0;
    cm_point across = {1, 0, 0}, up = {0, 0, 1}, none = {0};
    if (upright) { /* one axis for all the pieces of a line, so that their patterns join */
        bool east = fabs(facet->normal.z) + 0.01 > fabs(facet->normal.x);
        across = (cm_point){east, 0, !east};
        up = (cm_point){0, 1, 0};
    }
    across = moved(none, across, 1 / spacing);
    up = moved(none, up, 1 / spacing);
    double width = LEAST_LINE / (spacing * camera->scale);
    if (is_woven(facet->material))
        return (lattice_mask){
            {moved(moved(none, across, 0.7), up, 0.6), moved(moved(none, across, 0.7), up, -0.6)},
            MAX(width, 0.08)};
    return (lattice_mask){{across, upright ? across : up}, MAX(2.2 * width, 0.2)};
}

bool mask_covers(const lattice_mask *mask, cm_point point)
{
    double a = dot(point, mask->axes[0]) + 0.5, b = dot(point, mask->axes[1]) + 0.5;
    return a - floor(a) < mask->width || b - floor(b) < mask->width;
}
