/* Tells rooms from the other places that nobody is meant to reach: roofs, attics, the tops of walls
 * and of furniture, ledges and islets. */
#include "check/run_lints.h"

#include <math.h>

#define LEAST_ROOM 4.0 /* square metres; less is a flue or a niche */

typedef struct room_stats {
    uint64_t roofed, under_slope;  /* surfaces */
    bool has_eaves;                /* a sloping roof comes down below head height */
    uint64_t sides, walled, built; /* of the edge */
} room_stats;

/* Leaves and water make neither a roof nor a wall. */
static bool encloses(const cm_material *material)
{
    return material->state == CM_STATE_SOLID && (material->cost > 0 || isinf(material->opacity));
}

static void note_roof(const linter *linter, spot spot, bool built_roof, room_stats *stats)
{
    const cm_material *material = spot.above ? material_of(linter->map, spot.above) : NULL;
    if (!material || !encloses(material) || (built_roof && material->natural))
        return;
    double low = face_lowest(spot.above->bottom), fall = face_highest(spot.above->bottom) - low;
    stats->roofed++;
    stats->under_slope += fall > 0;
    stats->has_eaves |=
        fall > 0 && low - fall - face_centre(spot.layer->top) < linter->mover.walker.height;
}

/* NULL if the column has no wall at height `y`. */
static const cm_material *wall_in(const cm_map *map, int32_t x, int32_t z, double y)
{
    stack stack = map_column(map, x, z);
    for (const cm_layer *layer = stack.layers; stack.count--; layer++)
        if (face_lowest(layer->bottom) <= y && y < face_highest(layer->top) &&
            encloses(material_of(map, layer)))
            return material_of(map, layer);
    return NULL;
}

static bool component_continues(const reach_graph *graph, const reach_vertex *vertex, int side)
{
    cm_surface at = vertex_surface(vertex);
    for (uint32_t step = vertex->first_step; step < vertex[1].first_step; step++) {
        cm_surface to = vertex_surface(step_end(graph, step));
        if (step_end(graph, step)->component == vertex->component && to.x == at.x + side_dx(side) &&
            to.z == at.z + side_dz(side))
            return true;
    }
    return false;
}

static void note_edge(const linter *linter, const reach_vertex *vertex, double eye,
                      room_stats *stats)
{
    cm_surface at = vertex_surface(vertex);
    for (int side = 0; side < 4; side++) {
        if (component_continues(&linter->graph, vertex, side))
            continue;
        int32_t far = side == CM_EAST || side == CM_SOUTH ? linter->mover.walker.size : 1;
        const cm_material *wall =
            wall_in(linter->map, at.x + far * side_dx(side), at.z + far * side_dz(side), eye);
        stats->sides++;
        stats->walled += wall != NULL;
        stats->built += wall && !wall->natural;
    }
}

bool is_room(const linter *linter, uint32_t component, bool built_roof)
{
    const mover *mover = &linter->mover;
    uint32_t count = component_size(&linter->graph, component);
    double columns = (double)count + mover->walker.size * mover->walker.size - 1;
    room_stats stats = {0};
    if (columns * mover->cell * mover->cell < LEAST_ROOM || count < 2)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const reach_vertex *vertex = component_member(&linter->graph, component, i);
        cm_surface at = vertex_surface(vertex);
        spot spot = {cm_map_layer(linter->map, at),
                     cm_map_layer(linter->map, (cm_surface){at.x, at.z, at.layer + 1})};
        note_roof(linter, spot, built_roof, &stats);
        note_edge(linter, vertex, face_centre(spot.layer->top) + mover->walker.eye, &stats);
    }
    if (2 * stats.roofed <= count)
        return 4 * stats.built > 3 * stats.sides;
    bool attic = stats.has_eaves && 2 * stats.under_slope >= count;
    return !attic && 2 * stats.walled > stats.sides;
}
