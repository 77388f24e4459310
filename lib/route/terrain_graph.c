#include "route/terrain_graph.h"

static bool list_steps(void *mover, cm_surface at, step_list *steps)
{
    return steps_from(mover, at, steps);
}

static bool list_air(void *mover, cm_surface at, air_moves *moves, step_list *others)
{
    return mover_gather_round(mover, at.x, at.z) && find_air_moves(mover, at, moves, others);
}

/* Those of one column of a tile, of which `at` is the lowest. */
static bool add_surfaces(graph *graph, cm_surface at)
{
    const mover *terrain = graph->context;
    stack column = map_column(terrain->map, at.x, at.z);
    for (int32_t end = MIN(at.layer + TILE_LAYERS, (int32_t)column.count); at.layer < end;
         at.layer++)
        if (!is_plainly_buried(&terrain->walker, column, (size_t)at.layer) &&
            graph_add(graph, at) == NO_NODE)
            return false;
    return true;
}

static bool fill_tile(graph *graph, cm_surface corner)
{
    for (int32_t z = corner.z; z < corner.z + CHUNK_SIDE; z++)
        for (int32_t x = corner.x; x < corner.x + CHUNK_SIDE; x++)
            if (!add_surfaces(graph, (cm_surface){x, z, corner.layer}))
                return false;
    return true;
}

/* Enough for its jumps on open ground, and a few more. */
static size_t leap_lines_for(const mover *mover)
{
    const cm_walker *walker = &mover->walker;
    double leaps =
        4 + 4 * columns_jumped(walker, mover->cell, 1) +
        4 * mover->takes_diagonals * columns_jumped(walker, mover->cell, diagonal_length(walker));
    return mover->modes & LEAPING && !(mover->modes & FLYING)
               ? (size_t)fmin(ceil(leaps / PACKED_EDGES), MOST_LEAP_LINES)
               : 0;
}

graph terrain_graph_new(mover *terrain)
{
    size_t most_nodes = (size_t)MIN(terrain->map->memory_limit / BYTES_A_NODE, NO_NODE / 2);
    return (graph){list_steps, terrain, .fill_tile = fill_tile,
                   .leap_lines = leap_lines_for(terrain),
                   .air = {terrain->modes & FLYING ? &terrain->air : NULL, list_air,
                           .most_nodes = most_nodes}};
}

/* ---- Changes ---- */

bool is_vast_change(const graph *graph, cm_region changed)
{
    return region_area(changed) > graph->nodes.count / 4 + CHUNK_COLUMNS;
}

typedef struct invalidation {
    graph *graph;
    node_list *stale;
    bool room;
} invalidation;

static bool invalidate_column(graph *graph, cm_surface at, node_list *stale)
{
    if (!stale && !graph_has_tile(graph, at))
        return true;
    if (!add_surfaces(graph, at))
        return false;
    for (uint32_t id = graph_first_in_column(graph, at); id != NO_NODE;) {
        graph_node *node = &graph->nodes.items[id];
        if (stale && node->listed && !vec_push(stale, id))
            return false;
        node->listed = false;
        id = node->next;
    }
    return true;
}

static void invalidate_region(void *context, cm_region region)
{
    invalidation *job = context;
    const cm_map *map = ((const mover *)job->graph->context)->map;
    graph_unlist_air(job->graph, region);
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            int32_t end = MAX(job->graph->layers, (int32_t)map_column(map, x, z).count);
            for (int32_t layer = 0; job->room && layer < end; layer += TILE_LAYERS)
                job->room = invalidate_column(job->graph, (cm_surface){x, z, layer}, job->stale);
        }
}

bool terrain_graph_invalidate(graph *graph, cm_region changed, node_list *stale)
{
    invalidation job = {graph, stale, true};
    visit_steps_affected(graph->context, changed, invalidate_region, &job);
    return job.room;
}

/* Appends the edges of `these` that `those` lack. */
static bool add_differences(const graph *graph, uint32_t node, const edge_list *these,
                            const edge_list *those, change_list *changed)
{
    for (const edge *one = these->items; one < vec_end(these); one++) {
        const edge *other = those->items;
        while (other < vec_end(those) && (other->to != one->to || other->cost != one->cost))
            other++;
        if (other == vec_end(those) &&
            !vec_push(changed, (edge_change){node, one->to, graph_cost(graph, node, one->to)}))
            return false;
    }
    return true;
}

static void mark_if_asymmetric(graph *graph, uint32_t from, uint32_t to, double cost)
{
    graph_node *nodes = graph->nodes.items;
    double back = graph_cost(graph, to, from);
    if (back == cost)
        return;
    nodes[from].asymmetric = nodes[to].asymmetric = true;
    nodes[from].one_way_in |= cost == INFINITY;
    nodes[to].one_way_in |= back == INFINITY;
}

bool terrain_graph_relist(graph *graph, const node_list *stale, size_t known, change_list *changed)
{
    edge_list before = {0}, after = {0};
    bool room = true;
    for (size_t i = 0; room && i < stale->count + graph->nodes.count - known; i++) {
        uint32_t node = i < stale->count ? stale->items[i] : (uint32_t)(known + i - stale->count);
        before.count = 0;
        room = (node >= known || graph_edges_from(graph, node, &before)) &&
               graph_list(graph, node) && graph_edges_from(graph, node, &after) &&
               add_differences(graph, node, &before, &after, changed) &&
               add_differences(graph, node, &after, &before, changed);
    }
    for (const edge_change *ends = changed->items; room && ends < vec_end(changed); ends++)
        mark_if_asymmetric(graph, ends->from, ends->to, ends->cost);
    cm_free(before.items);
    cm_free(after.items);
    return room;
}

/* ---- Completing ---- */

/* Opens the next row of tiles that has any columns. */
static bool open_row(graph *graph, completion *progress, int64_t *budget)
{
    const cm_map *map = ((const mover *)graph->context)->map;
    cm_region rest = {0, progress->z, map->header.width, map->header.height - progress->z};
    store_cursor chunks = cursor_over(&map->store, rest);
    progress->z = map->header.height;
    for (const chunk *chunk; (chunk = cursor_next_chunk(&chunks)) && chunks.z < progress->z;) {
        size_t layers = 0;
        progress->z = chunks.z + CHUNK_SIDE;
        --*budget;
        for (unsigned slot = 0; slot < CHUNK_COLUMNS; slot++)
            layers = MAX(layers, chunk_column(chunk, slot).count);
        for (int32_t layer = 0; (size_t)layer < layers; layer += TILE_LAYERS)
            if (!graph_open_tile(graph, (cm_surface){chunks.x, chunks.z, layer}))
                return false;
    }
    return true;
}

bool terrain_graph_complete(graph *graph, completion *progress, int64_t *budget)
{
    const cm_map *map = ((const mover *)graph->context)->map;
    while (!progress->done && *budget > 0) {
        if (progress->stale.count || progress->node < graph->nodes.count) {
            uint32_t node = progress->stale.count ? progress->stale.items[--progress->stale.count]
                                                  : progress->node++;
            bool listed = graph->nodes.items[node].listed;
            if (!listed && !graph_list(graph, node))
                return false;
            *budget -= !listed;
        } else if (progress->z >= map->header.height) {
            progress->done = true;
        } else if (!open_row(graph, progress, budget)) {
            return false;
        }
    }
    return true;
}

bool terrain_graph_mark_asymmetry(graph *graph)
{
    edge_list edges = {0};
    bool room = true;
    for (uint32_t node = 0; room && node < graph->nodes.count; node++) {
        room = graph_edges_from(graph, node, &edges);
        for (const edge *out = edges.items; room && out < vec_end(&edges); out++)
            mark_if_asymmetric(graph, node, out->to, out->cost);
    }
    cm_free(edges.items);
    return room;
}

/* ---- Steps in ---- */

typedef struct source_search {
    graph *graph;
    node_list *sources;
} source_search;

static bool add_source(void *context, cm_surface at)
{
    source_search *search = context;
    if (search->graph->context && !graph_open_tile(search->graph, at))
        return false;
    uint32_t node = graph_find(search->graph, at);
    return node == NO_NODE || vec_push(search->sources, node);
}

bool terrain_graph_sources(graph *graph, const mover *terrain, uint32_t node, node_list *sources)
{
    const graph_node *to = &graph->nodes.items[node];
    sources->count = 0;
    if (!graph->context && !to->one_way_in && !to->spilled) {
        if (!vec_reserve(sources, MOST_UNSPILLED))
            return false;
        for (size_t line = 0; line <= to->leap_lines; line++) {
            const int64_t *words = packed_line(graph, node, line);
            for (int i = 0; i < PACKED_EDGES && words[i] != NO_EDGE; i++)
                sources->items[sources->count++] = (uint32_t)(node + packed_gap(words[i]));
        }
        return true;
    }
    return visit_step_sources(terrain, node_surface(graph, node), add_source,
                              &(source_search){graph, sources});
}
