/* The lints of places with no way in or no way out: sealed-room and trap. Components at fault that
 * a step joins make one cluster, and each cluster makes one finding. */
#include "check/linter.h"
#include "map/catalog.h"
#include "map/piece_crossing.h"
#include "map/place.h"

#define LEAST_ROOM 4.0 /* square metres; less is a flue or a niche */

/* ---- What is a room ---- */

typedef struct room_stats {
    uint64_t roofed, under_slope;  /* surfaces */
    bool has_eaves;                /* a sloping roof comes down below head height */
    uint64_t sides, walled, built; /* of the edge */
} room_stats;

static void note_roof(const linter *linter, const cm_layer *floor, const cm_layer *above,
                      bool built_roof, room_stats *stats)
{
    const cm_material *material = above ? material_of(linter->map, above) : NULL;
    if (!material || !material_encloses(material) || (built_roof && material->natural))
        return;
    double low = face_lowest(above->bottom), fall = face_highest(above->bottom) - low;
    stats->roofed++;
    stats->under_slope += fall > 0;
    stats->has_eaves |=
        fall > 0 && low - fall - face_centre(floor->top) < linter->mover.walker.height;
}

/* NULL if the column has no wall at height `y`. */
static const cm_material *wall_in(const cm_map *map, int32_t x, int32_t z, double y)
{
    stack stack = map_column(map, x, z);
    if (!stack.count)
        return NULL;
    for (size_t i = (size_t)stack_layers_between(stack, y, y).first;
         i < stack.count && face_lowest(stack.layers[i].bottom) <= y; i++)
        if (y < face_highest(stack.layers[i].top) &&
            material_encloses(material_of(map, &stack.layers[i])))
            return material_of(map, &stack.layers[i]);
    return NULL;
}

/* Whether a panel parts a column from the next at height `y`. */
static bool is_panelled(const cm_map *map, cm_surface from, cm_surface to, double y)
{
    clipped_line across = step_line(from, to);
    cm_region both = step_columns(from, to);
    for (pieces near = pieces_kept_in(map, both, PANEL_PIECES); next_piece(&near);) {
        const piece *found = &near.found;
        if (found->bottom <= y && y < found->top &&
            (found->material->porous || material_encloses(found->material)) &&
            lines_touch(&found->line, &across))
            return true;
    }
    return false;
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
        cm_surface beyond = {at.x + far * side_dx(side), at.z + far * side_dz(side), 0};
        cm_surface last = {beyond.x - side_dx(side), beyond.z - side_dz(side), 0};
        const cm_material *wall = wall_in(linter->map, beyond.x, beyond.z, eye);
        bool panel = map_has_pieces(linter->map) && is_panelled(linter->map, last, beyond, eye);
        stats->sides++;
        stats->walled += panel || wall;
        stats->built += panel || (wall && !wall->natural);
    }
}

/* Tells rooms from the other places that nobody is meant to reach: roofs, attics, the tops of walls
 * and of furniture, ledges and islets. With `built_roof`, natural ground is no roof. */
static bool is_room(const linter *linter, uint32_t component, bool built_roof)
{
    const cm_walker *walker = &linter->mover.walker;
    double cell = linter->map->rules->cell;
    uint32_t count = component_size(&linter->graph, component);
    double columns = (double)count + walker->size * walker->size - 1;
    room_stats stats = {0};
    if (columns * cell * cell < LEAST_ROOM || count < 2)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const reach_vertex *vertex = component_member(&linter->graph, component, i);
        cm_surface at = vertex_surface(vertex);
        const cm_layer *floor = cm_map_layer(linter->map, at);
        const cm_layer *above = stack_above(map_column(linter->map, at.x, at.z), vertex->layer);
        note_roof(linter, floor, above, built_roof, &stats);
        note_edge(linter, vertex, face_centre(floor->top) + walker->eye, &stats);
    }
    if (2 * stats.roofed <= count)
        return 4 * stats.built > 3 * stats.sides;
    bool attic = stats.has_eaves && 2 * stats.under_slope >= count;
    return !attic && 2 * stats.walled > stats.sides;
}

/* ---- Clusters ---- */

typedef struct cluster_lint {
    linter *linter;
    uint32_t *parents;  /* for each component */
    uint32_t *findings; /* for each component that is a root */
} cluster_lint;

static bool at_fault(const linter *linter, const reach_vertex *vertex)
{
    return linter->marks[vertex->component] & AT_FAULT;
}

/* NO_INDEX until it has one. */
static uint32_t *finding_of(const cluster_lint *clusters, const reach_vertex *vertex)
{
    return &clusters->findings[union_find_root(clusters->parents, vertex->component)];
}

static void merge_clusters(cluster_lint *clusters)
{
    const linter *linter = clusters->linter;
    const reach_graph *graph = &linter->graph;
    for (uint32_t component = 0; component < graph->component_count; component++) {
        clusters->parents[component] = component;
        clusters->findings[component] = NO_INDEX;
    }
    for (size_t i = 0; i < graph->vertices.count; i++) {
        const reach_vertex *vertex = &graph->vertices.items[i];
        for (uint32_t step = vertex->first_step;
             at_fault(linter, vertex) && step < vertex[1].first_step; step++)
            if (at_fault(linter, step_end(graph, step)))
                union_find_merge(clusters->parents, vertex->component,
                                 step_end(graph, step)->component);
    }
}

static cm_status list_clusters(cluster_lint *clusters, cm_lint lint)
{
    linter *linter = clusters->linter;
    merge_clusters(clusters);
    for (size_t i = 0; i < linter->graph.vertices.count; i++) {
        const reach_vertex *vertex = &linter->graph.vertices.items[i];
        if (at_fault(linter, vertex))
            TRY(finding_include(linter, lint, finding_of(clusters, vertex),
                                vertex_surface(vertex)));
    }
    return CM_OK;
}

static cm_status describe_rooms(cluster_lint *clusters, size_t first)
{
    linter *linter = clusters->linter;
    for (size_t i = first; i < linter->findings.count; i++) {
        cm_finding *finding = &linter->findings.items[i];
        TRY(finding_describe(linter, finding, "a room of %llu surfaces cannot be reached from %s",
                             (unsigned long long)finding->count,
                             linter->has_starts ? "any spawn or town" : "outside"));
    }
    return CM_OK;
}

/* Places each trap where the first step into it lands. */
static cm_status describe_traps(cluster_lint *clusters, size_t first)
{
    linter *linter = clusters->linter;
    const reach_graph *graph = &linter->graph;
    for (size_t i = 0; first < linter->findings.count && i < graph->vertices.count; i++) {
        const reach_vertex *from = &graph->vertices.items[i];
        if ((linter->marks[from->component] & (REACHED | AT_FAULT)) != REACHED)
            continue;
        for (uint32_t step = from->first_step; step < from[1].first_step; step++) {
            const reach_vertex *to = step_end(graph, step);
            cm_finding *finding =
                at_fault(linter, to) ? &linter->findings.items[*finding_of(clusters, to)] : NULL;
            if (!finding || finding->message)
                continue;
            finding->at = vertex_surface(to);
            TRY(finding_describe(linter, finding,
                                 "a walker who comes from %s is caught on %llu surface%s, "
                                 "with no way back",
                                 PLACE_TEXT(vertex_surface(from)),
                                 (unsigned long long)finding->count,
                                 finding->count == 1 ? "" : "s"));
        }
    }
    return CM_OK;
}

static cm_status report_clusters(linter *linter, cm_lint lint,
                                 cm_status (*describe_all)(cluster_lint *clusters, size_t first))
{
    size_t first = linter->findings.count, count = linter->graph.component_count;
    uint32_t *both = cm_calloc(2 * count + 1, sizeof *both);
    if (!both)
        return fail_memory(linter->error);
    cluster_lint clusters = {linter, both, both + count};
    cm_status status = list_clusters(&clusters, lint);
    if (status == CM_OK)
        status = describe_all(&clusters, first);
    for (size_t component = 0; component < count; component++)
        linter->marks[component] &= (uint8_t)~AT_FAULT;
    cm_free(both);
    return status;
}

cm_status lint_rooms(linter *linter)
{
    uint8_t *marks = linter->marks;
    if (!linter->has_starts) {
        /* Play could start anywhere outside, or in a cave. */
        for (uint32_t component = 0; component < linter->graph.component_count; component++)
            marks[component] |= is_room(linter, component, true) ? 0 : REACHED;
        mark_descendants(&linter->graph, marks, REACHED);
    }
    for (uint32_t component = 0; component < linter->graph.component_count; component++)
        if (!(marks[component] & REACHED) && is_room(linter, component, false))
            marks[component] |= AT_FAULT;
    return report_clusters(linter, CM_LINT_SEALED_ROOM, describe_rooms);
}

cm_status lint_traps(linter *linter)
{
    for (uint32_t component = 0; linter->has_starts && component < linter->graph.component_count;
         component++)
        if ((linter->marks[component] & (REACHED | RETURNS)) == REACHED)
            linter->marks[component] |= AT_FAULT;
    return report_clusters(linter, CM_LINT_TRAP, describe_traps);
}
