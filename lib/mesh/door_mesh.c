#include "mesh/door_mesh.h"
#include "map/catalog.h"
#include "map/door_leaf.h"
#include "map/pieces.h"
#include "mesh/prism_faces.h"

/* Its material and thickness. A secret door is flush with its wall. */
static piece leaf_sheet(const cm_map *map, const cm_aperture *door, cm_line leaf)
{
    if (!door->secret)
        return (piece){.thickness = DOOR_THICKNESS,
                       .material = catalog_material(CM_MATERIAL_TIMBER)};
    piece wall = door_disguise(map, door);
    if (!line_is_given(door->line))
        wall.thickness = map->rules->cell * doorway_depth(door, leaf);
    return wall;
}

/* Its texture is laid while it is in its place, so that it runs on from the wall's. */
void mesh_door(const cm_aperture *door, mesh_builder *builder)
{
    const cm_map *map = builder->map;
    if (!aperture_has_door(door))
        return;
    double cell = map->rules->cell;
    cm_line leaf = door_leaf(map, door);
    piece sheet = leaf_sheet(map, door, leaf);
    double top = door->y + door->height + (door->secret ? 0 : PROUD); /* clear of a wall's top */
    convex_prism solid = {sheet.material, (float)door->y, .top = (float)top};
    prism_along(&solid, leaf, plan_unit(plan_offset(leaf.from, leaf.to)),
                sheet.thickness / 2 / cell);
    prism_faces faces = {.builder = builder};
    faces_add(&faces, &solid);
    faces_finish(&faces);
    const double hinge[3] = {leaf.from.x * cell, door->y, leaf.from.z * cell};
    builder->origin = (cm_point){hinge[0], hinge[1], hinge[2]};
    for (cm_mesh_vertex *at = builder->vertices.items; at != vec_end(&builder->vertices); at++)
        for (int axis = 0; axis < 3; axis++)
            at->position[axis] -= (float)hinge[axis];
}
