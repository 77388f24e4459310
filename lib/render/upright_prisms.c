#include "render/upright_prisms.h"

#include <stdlib.h>

#define LEAST_HALF 0.55 /* pixels */

double half_thickness(const prism_set *set, double metres)
{
    return MAX(metres / 2 / set->grid->map->rules->cell, LEAST_HALF * set->pixel);
}

void add_prism(prism_set *set, upright_prism prism)
{
    prism.order = set->all.count;
    if (prism.bottom * set->grid->y_scale < set->grid->ceiling && prism.bottom < prism.top)
        set->failed |= !vec_push(&set->all, prism);
}

static int thickest_first(const void *first, const void *second)
{
    const upright_prism *a = first, *b = second;
    return a->half != b->half                       ? ORDER(b->half, a->half)
           : a->material->type != b->material->type ? ORDER(a->material->type, b->material->type)
                                                    : ORDER(a->order, b->order);
}

void finish_prisms(prism_set *set, lod_grid *grid)
{
    vec_sort(&set->all, thickest_first);
    for (size_t i = 0; i < set->all.count; i++) {
        const upright_prism *prism = &set->all.items[i];
        grid->highest = MAX(grid->highest, MIN(prism->top * grid->y_scale, grid->ceiling));
        grid->lowest = MIN(grid->lowest, prism->bottom * grid->y_scale);
    }
}

/* Keeps what is behind a section. The shape is at a y of 0, so a sloping plane can cut it. */
static bool clip_to_section(const lod_grid *grid, polygon *shape)
{
    if (grid->cut_side == CM_SOUTH)
        return polygon_clip(shape, (height_plane){-(grid->shown.z + 0.5), 0, 1}, 1);
    if (grid->cut_side == CM_WEST)
        return polygon_clip(shape, (height_plane){grid->shown.x + 0.5, -1, 0}, 1);
    return true;
}

static bool on_section(const lod_grid *grid, cm_point at)
{
    double off = grid->cut_side == CM_SOUTH ? at.z - grid->shown.z : at.x - grid->shown.x;
    return grid->cut_side >= 0 && fabs(off - 0.5) < 1e-9;
}

/* Clockwise, seen from above. */
static polygon footprint_of(const upright_prism *prism, cm_point right)
{
    return (polygon){4,
                     {moved(prism->from, right, -prism->half),
                      moved(prism->to, right, -prism->half), moved(prism->to, right, prism->half),
                      moved(prism->from, right, prism->half)}};
}

/* Where faces coincide, a long side shows before a top, and that before an end, so that no joint
 * does; and what is opaque shows before glass. */
static void emit(const facet_sink *sink, facet facet, int rank, const polygon *shape)
{
    if (facet.kind == FACET_CUT && facet.finish == FINISH_LATTICE)
        facet.finish = FINISH_OPAQUE;
    facet.rank = (uint8_t)(rank + (facet.finish == FINISH_CLEAR ? 3 : 0));
    if (dot(facet.normal, sink->toward) > EDGE_ON)
        sink->take(sink->context, &facet, shape);
}

void prism_facets(const lod_grid *grid, const upright_prism *prism, const facet_sink *sink)
{
    cm_point way = way_between(prism->from, prism->to);
    polygon plan = footprint_of(prism, turned_right(way));
    if (!clip_to_section(grid, &plan))
        return;
    double bottom = prism->bottom * grid->y_scale, whole = prism->top * grid->y_scale;
    double top = MIN(whole, grid->ceiling);
    facet facet = {.material = prism->material, .finish = prism->finish, .prism = prism};
    for (int i = 0; i < plan.count; i++) {
        cm_point a = plan.corners[i], b = plan.corners[(i + 1) % plan.count];
        facet.kind = on_section(grid, a) && on_section(grid, b) ? FACET_CUT : FACET_SIDE;
        facet.normal = turned_right(way_between(b, a));
        bool end = facet.kind == FACET_SIDE && fabs(dot(facet.normal, way)) > 0.5;
        emit(sink, facet, end ? 2 : 0,
             &(polygon){
                 4, {{a.x, top, a.z}, {b.x, top, b.z}, {b.x, bottom, b.z}, {a.x, bottom, a.z}}});
    }
    for (int i = 0; i < plan.count; i++)
        plan.corners[i].y = top;
    facet.kind = whole > top ? FACET_CUT : FACET_TOP;
    facet.normal = (cm_point){0, 1, 0};
    emit(sink, facet, 1, &plan);
}
