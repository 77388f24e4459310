#include "route/graph.h"

#include <math.h>
#include <stdlib.h>

static bool list_steps(void *mover, cm_surface at, step_list *steps)
{
    return steps_from(mover, at, steps);
}

graph graph_of_steps(mover *mover)
{
    return (graph){.source = list_steps, .context = mover};
}

static uint64_t tile_key(int32_t x, int32_t z)
{
    return column_key(x >> CHUNK_SHIFT, z >> CHUNK_SHIFT);
}

uint32_t graph_first_in_column(const graph *graph, int32_t x, int32_t z)
{
    size_t tile = keymap_get(&graph->tiles, tile_key(x, z));
    return tile == KEYMAP_ABSENT ? NO_NODE : graph->columns.items[tile + chunk_slot(x, z)];
}

uint32_t graph_find(const graph *graph, cm_surface at)
{
    uint32_t node = graph_first_in_column(graph, at.x, at.z);
    while (node != NO_NODE && graph->nodes.items[node].layer != at.layer)
        node = graph->nodes.items[node].next;
    return node;
}

/* Where a column's first node is kept; NULL when memory runs out. */
static uint32_t *open_column(graph *graph, int32_t x, int32_t z)
{
    size_t tile = keymap_get(&graph->tiles, tile_key(x, z));
    if (tile == KEYMAP_ABSENT) {
        tile = graph->columns.count;
        if (!vec_reserve(&graph->columns, CHUNK_COLUMNS) ||
            !keymap_put(&graph->tiles, tile_key(x, z), tile))
            return NULL;
        for (int i = 0; i < CHUNK_COLUMNS; i++)
            graph->columns.items[graph->columns.count++] = NO_NODE;
    }
    return &graph->columns.items[tile + chunk_slot(x, z)];
}

uint32_t graph_add(graph *graph, cm_surface at)
{
    uint32_t node = graph_find(graph, at);
    if (node != NO_NODE)
        return node;
    uint32_t *first = open_column(graph, at.x, at.z);
    if (!first || graph->nodes.count == NO_NODE ||
        !vec_push(&graph->nodes, (graph_node){.x = (uint16_t)at.x,
                                              .z = (uint16_t)at.z,
                                              .layer = (uint8_t)at.layer,
                                              .next = *first}))
        return NO_NODE;
    return *first = (uint32_t)graph->nodes.count - 1;
}

static bool pack_edge(graph *graph, uint32_t from, edge edge, uint64_t *word)
{
    uint32_t gap = edge.to - from + EDGE_REACH;
    double parts = edge.cost * 0x1p36;
    size_t pick = 0;
    while (pick < COUNT_OF(usual_tiebreaks) && usual_tiebreaks[pick] != edge.tiebreak)
        pick++;
    if (pick < COUNT_OF(usual_tiebreaks) && gap && gap < 2 * EDGE_REACH &&
        parts < 0x1p64 / (1 << EDGE_BITS) && parts == (double)(int64_t)parts) {
        *word = (uint64_t)(int64_t)parts << EDGE_BITS | pick << GAP_BITS | gap;
        return true;
    }
    *word = (uint64_t)graph->odd_edges.count << EDGE_BITS;
    return vec_push(&graph->odd_edges, edge);
}

static bool graph_list(graph *graph, uint32_t node)
{
    enum {
        MOST_EDGES = (1 << 22) - 1
    };
    ASSERT(!graph->nodes.items[node].listed);
    if (!graph->source(graph->context, node_surface(&graph->nodes.items[node]), &graph->steps))
        return false;
    size_t first = graph->edges.count, count = graph->steps.count;
    if (count > MOST_EDGES || first + count > UINT32_MAX || !vec_reserve(&graph->edges, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const step *step = &graph->steps.items[i];
        uint32_t to = graph_add(graph, step->to);
        if (to == NO_NODE || !pack_edge(graph, node, (edge){to, step->cost, step->tiebreak},
                                        &graph->edges.items[first + i]))
            return false;
        graph->nodes.items[to].no_stop = step->no_stop;
    }
    graph->edges.count = first + count;
    graph->nodes.items[node].first = (uint32_t)first;
    graph->nodes.items[node].count = count & MOST_EDGES;
    graph->nodes.items[node].listed = true;
    return true;
}

enum {
    LARGE = 1 << 14 /* nodes */
};

bool graph_list_tile(graph *graph, uint32_t node)
{
    if (!FAST_PATH(FAST_STANCE_CACHE) || graph->nodes.count < LARGE)
        return graph_list(graph, node);
    graph_node at = graph->nodes.items[node];
    size_t tile = keymap_get(&graph->tiles, tile_key(at.x, at.z)), added = graph->nodes.count;
    for (size_t slot = tile; slot < tile + CHUNK_COLUMNS; slot++)
        for (uint32_t id = graph->columns.items[slot]; id != NO_NODE;
             id = graph->nodes.items[id].next)
            if (!graph->nodes.items[id].listed && !graph_list(graph, id))
                return false;
    for (; added < graph->nodes.count; added++) {
        const graph_node *next = &graph->nodes.items[added];
        if (!next->listed && tile_key(next->x, next->z) == tile_key(at.x, at.z) &&
            !graph_list(graph, (uint32_t)added))
            return false;
    }
    return true;
}

void graph_drop_edges(graph *graph)
{
    for (graph_node *node = graph->nodes.items; node < vec_end(&graph->nodes); node++) {
        node->count = 0;
        node->listed = false;
    }
    graph->edges.count = graph->odd_edges.count = graph->dead_edges = 0;
}

bool graph_complete(graph *graph)
{
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        if (!graph->nodes.items[node].listed && !graph_list(graph, node))
            return false;
    graph->source = NULL;
    graph->context = NULL;
    return vec_trim(&graph->nodes) && vec_trim(&graph->edges) && vec_trim(&graph->odd_edges) &&
           vec_trim(&graph->columns);
}

double graph_cost(const graph *graph, uint32_t from, uint32_t to)
{
    double least = INFINITY;
    ASSERT(graph->nodes.items[from].listed);
    for (uint32_t i = 0; i < graph->nodes.items[from].count; i++) {
        edge edge = graph_edge(graph, from, i);
        if (edge.to == to)
            least = MIN(least, edge.cost);
    }
    return least;
}

static void invalidate_column(graph *graph, int32_t x, int32_t z)
{
    for (uint32_t id = graph_first_in_column(graph, x, z); id != NO_NODE;) {
        graph_node *node = &graph->nodes.items[id];
        graph->dead_edges += node->count;
        node->count = 0;
        node->listed = false;
        id = node->next;
    }
}

void graph_invalidate(void *context, cm_region region)
{
    graph *graph = context;
    bool vast = region_area(region) > graph->nodes.count;
    for (int32_t z = region.z; !vast && z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++)
            invalidate_column(graph, x, z);
    if (vast || graph->dead_edges > graph->edges.count / 2)
        graph_clear(graph);
}

void graph_clear(graph *graph)
{
    free(graph->nodes.items);
    free(graph->edges.items);
    free(graph->odd_edges.items);
    free(graph->columns.items);
    free(graph->steps.items);
    keymap_free(&graph->tiles);
    *graph = (struct graph){.source = graph->source, .context = graph->context};
}
