#include "check/reach_graph.h"
#include "check/airspaces.h"

static uint64_t chunk_key(int32_t x, int32_t z)
{
    return column_key(x >> CHUNK_SHIFT, z >> CHUNK_SHIFT);
}

/* The entries of `vertex_of_layer` for a column that has layers. */
static uint32_t *column_vertices(const reach_graph *graph, int32_t x, int32_t z)
{
    ASSERT(map_column(graph->map, x, z).count);
    return graph->vertex_of_layer + keymap_get(&graph->chunks, chunk_key(x, z)) +
           store_chunk(&graph->map->store, x, z)->start[chunk_slot(x, z)];
}

static uint32_t vertex_at(const reach_graph *graph, cm_surface at)
{
    if ((size_t)at.layer >= map_column(graph->map, at.x, at.z).count)
        return NO_INDEX;
    return column_vertices(graph, at.x, at.z)[at.layer];
}

uint32_t component_at(const reach_graph *graph, cm_surface at)
{
    uint32_t vertex = vertex_at(graph, at);
    return vertex == NO_INDEX ? NO_INDEX : graph->vertices.items[vertex].component;
}

/* ---- Surfaces and steps ---- */

static bool number_layers(reach_graph *graph)
{
    size_t total = 0;
    store_cursor cursor = cursor_over(&graph->map->store, map_region(graph->map));
    for (const chunk *chunk; (chunk = cursor_next_chunk(&cursor));
         total += chunk->start[CHUNK_COLUMNS])
        if (!keymap_put(&graph->chunks, chunk_key(cursor.x, cursor.z), total))
            return false;
    graph->vertex_of_layer = cm_malloc((total + 1) * sizeof *graph->vertex_of_layer);
    return graph->vertex_of_layer != NULL;
}

static bool list_vertices(reach_graph *graph, mover *mover)
{
    stance stance;
    fault fault;
    for (store_cursor w = cursor_over(&graph->map->store, map_region(graph->map));
         cursor_next(&w);) {
        uint32_t *vertex_of_layer = column_vertices(graph, w.x, w.z);
        if (!mover_gather_round(mover, w.x, w.z) || !vec_reserve(&graph->vertices, w.stack.count))
            return false;
        for (size_t i = 0; i < w.stack.count; i++) {
            bool stands = !is_plainly_buried(&mover->walker, w.stack, i) &&
                          stance_take(mover, (cm_surface){w.x, w.z, (int32_t)i}, &stance, &fault);
            vertex_of_layer[i] = stands ? (uint32_t)graph->vertices.count : NO_INDEX;
            if (stands)
                graph->vertices.items[graph->vertices.count++] =
                    (reach_vertex){column_key(w.x, w.z), 0, NO_INDEX, (uint8_t)i};
        }
    }
    return vec_reserve(&graph->vertices, 1);
}

/* In place of their flights into an airspace, the surfaces round it are joined in a ring. Each has
 * a step to the one before, and the first has one to the last. */
typedef struct step_listing {
    step_list steps;
    airspaces air;
    index_list rings; /* by airspace, the index of that first one's step; or NO_INDEX */
} step_listing;

/* `steps` has room for one more. */
static cm_status join_ring(reach_graph *graph, step_listing *job, uint32_t vertex, cm_surface at,
                           cm_error *error)
{
    size_t number;
    TRY(airspace_of(&job->air, at, &number, error));
    while (job->rings.count <= number)
        if (!vec_push(&job->rings, NO_INDEX))
            return fail_memory(error);
    uint32_t *ring = &job->rings.items[number], *steps = graph->steps.items;
    if (*ring == NO_INDEX)
        *ring = (uint32_t)graph->steps.count++;
    else if (steps[*ring] != vertex)
        steps[graph->steps.count++] = steps[*ring];
    steps[*ring] = vertex;
    return CM_OK;
}

static cm_status list_steps(reach_graph *graph, mover *mover, step_listing *job, cm_error *error)
{
    step_list *steps = &job->steps;
    for (size_t i = 0; i < graph->vertices.count; i++) {
        reach_vertex *vertex = &graph->vertices.items[i];
        vertex->first_step = (uint32_t)graph->steps.count;
        if (!steps_from(mover, vertex_surface(vertex), steps) ||
            !vec_reserve(&graph->steps, steps->count))
            return fail_memory(error);
        if (graph->steps.count + steps->count >= NO_INDEX)
            return fail(error, CM_LIMIT, "the map has too many steps to check");
        for (size_t j = 0; j < steps->count; j++)
            if (is_air(steps->items[j].to))
                TRY(join_ring(graph, job, (uint32_t)i, steps->items[j].to, error));
            else
                graph->steps.items[graph->steps.count++] = vertex_at(graph, steps->items[j].to);
    }
    graph->vertices.items[graph->vertices.count].first_step = (uint32_t)graph->steps.count;
    return CM_OK;
}

/* ---- Strongly connected components ---- */

/* Gabow's path-based algorithm, which is Tarjan's with a second stack in place of low links. A step
 * back into `open` closes a cycle, so the bounds within it go. A vertex that is still a bound when
 * the search leaves it is the root of a component. */

typedef struct dfs_frame {
    uint32_t vertex, next_step;
} dfs_frame;

typedef struct scc_search {
    uint32_t *depth;   /* a vertex's place in `open`, from 1; 0 until it is met */
    index_list open;   /* met, and not yet in a component */
    index_list bounds; /* the depths at which `open` may yet divide into components */
    VEC(dfs_frame) path;
} scc_search;

static bool enter(const reach_graph *graph, scc_search *search, uint32_t vertex)
{
    search->depth[vertex] = (uint32_t)search->open.count + 1;
    return vec_push(&search->open, vertex) && vec_push(&search->bounds, search->depth[vertex]) &&
           vec_push(&search->path, (dfs_frame){vertex, graph->vertices.items[vertex].first_step});
}

static bool leave(reach_graph *graph, scc_search *search)
{
    uint32_t depth = search->depth[search->path.items[--search->path.count].vertex];
    if (search->bounds.items[search->bounds.count - 1] != depth)
        return true;
    search->bounds.count--;
    while (search->open.count >= depth) {
        uint32_t member = search->open.items[--search->open.count];
        graph->vertices.items[member].component = graph->component_count;
        graph->members.items[graph->members.count++] = member;
    }
    graph->component_count++;
    return vec_push(&graph->starts, (uint32_t)graph->members.count);
}

static bool advance(reach_graph *graph, scc_search *search)
{
    dfs_frame *last = &search->path.items[search->path.count - 1];
    if (last->next_step == graph->vertices.items[last->vertex + 1].first_step)
        return leave(graph, search);
    uint32_t to = graph->steps.items[last->next_step++];
    ASSERT(to < graph->vertices.count);
    if (!search->depth[to])
        return enter(graph, search, to);
    if (graph->vertices.items[to].component == NO_INDEX)
        while (search->bounds.items[search->bounds.count - 1] > search->depth[to])
            search->bounds.count--;
    return true;
}

static bool find_components(reach_graph *graph)
{
    scc_search search = {.depth = cm_calloc(graph->vertices.count + 1, sizeof *search.depth)};
    bool ok = search.depth && vec_reserve(&graph->members, graph->vertices.count + 1) &&
              vec_push(&graph->starts, 0);
    for (uint32_t vertex = 0; ok && vertex < graph->vertices.count; vertex++) {
        ok = search.depth[vertex] || enter(graph, &search, vertex);
        while (ok && search.path.count)
            ok = advance(graph, &search);
    }
    cm_free(search.depth);
    cm_free(search.open.items);
    cm_free(search.bounds.items);
    cm_free(search.path.items);
    return ok;
}

cm_status reach_graph_build(reach_graph *graph, mover *mover, cm_error *error)
{
    *graph = (reach_graph){.map = mover->map};
    if (cm_map_layer_count(graph->map) >= NO_INDEX)
        return fail(error, CM_LIMIT, "the map has too many layers to check");
    if (!number_layers(graph) || !list_vertices(graph, mover))
        return fail_memory(error);
    step_listing job = {.air = airspaces_for(mover)};
    cm_status status = list_steps(graph, mover, &job, error);
    cm_free(job.steps.items);
    cm_free(job.rings.items);
    airspaces_free(&job.air);
    TRY(status);
    return find_components(graph) ? CM_OK : fail_memory(error);
}

void reach_graph_free(reach_graph *graph)
{
    keymap_free(&graph->chunks);
    cm_free(graph->vertex_of_layer);
    cm_free(graph->vertices.items);
    cm_free(graph->steps.items);
    cm_free(graph->members.items);
    cm_free(graph->starts.items);
}

void mark_descendants(const reach_graph *graph, uint8_t *marks, unsigned bits)
{
    for (uint32_t component = graph->component_count; component-- > 0;) {
        uint8_t own = (uint8_t)(marks[component] & bits);
        for (uint32_t i = 0; own && i < component_size(graph, component); i++) {
            const reach_vertex *vertex = component_member(graph, component, i);
            for (uint32_t step = vertex->first_step; step < vertex[1].first_step; step++)
                marks[step_end(graph, step)->component] |= own;
        }
    }
}

void mark_ancestors(const reach_graph *graph, uint8_t *marks, unsigned bits)
{
    for (uint32_t component = 0; component < graph->component_count; component++)
        for (uint32_t i = 0; bits & ~marks[component] && i < component_size(graph, component);
             i++) {
            const reach_vertex *vertex = component_member(graph, component, i);
            for (uint32_t step = vertex->first_step; step < vertex[1].first_step; step++)
                marks[component] |= (uint8_t)(marks[step_end(graph, step)->component] & bits);
        }
}
