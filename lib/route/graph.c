#include "route/graph.h"

#include <math.h>
#include <stdlib.h>

_Static_assert(sizeof(node_edges) == CACHE_LINE, "a node's edges are one cache line");

/* ---- Nodes ---- */

static uint64_t tile_key(cm_surface at)
{
    return (uint64_t)((uint32_t)at.layer / TILE_LAYERS) << 32 |
           column_key(at.x >> CHUNK_SHIFT, at.z >> CHUNK_SHIFT);
}

bool graph_has_tile(const graph *graph, cm_surface at)
{
    return keymap_get(&graph->tiles, tile_key(at)) != KEYMAP_ABSENT;
}

uint32_t graph_first_in_column(const graph *graph, cm_surface at)
{
    size_t tile = keymap_get(&graph->tiles, tile_key(at));
    return tile == KEYMAP_ABSENT ? NO_NODE : graph->columns.items[tile + chunk_slot(at.x, at.z)];
}

static uint32_t find_layer(const graph *graph, uint32_t node, int32_t layer)
{
    while (node != NO_NODE && graph->nodes.items[node].layer != layer)
        node = graph->nodes.items[node].next;
    return node;
}

uint32_t graph_find(const graph *graph, cm_surface at)
{
    return find_layer(graph, graph_first_in_column(graph, at), at.layer);
}

/* Where a surface's tile starts in `columns`; KEYMAP_ABSENT when memory runs out. */
static size_t open_tile(graph *graph, cm_surface at)
{
    size_t tile = keymap_get(&graph->tiles, tile_key(at));
    if (tile != KEYMAP_ABSENT)
        return tile;
    tile = graph->columns.count;
    if (!vec_reserve(&graph->columns, CHUNK_COLUMNS) ||
        !keymap_put(&graph->tiles, tile_key(at), tile))
        return KEYMAP_ABSENT;
    for (int i = 0; i < CHUNK_COLUMNS; i++)
        graph->columns.items[graph->columns.count++] = NO_NODE;
    cm_surface corner = {at.x & -CHUNK_SIDE, at.z & -CHUNK_SIDE, at.layer & -TILE_LAYERS};
    graph->layers = MAX(graph->layers, corner.layer + TILE_LAYERS);
    return !graph->fill_tile || graph->fill_tile(graph, corner) ? tile : KEYMAP_ABSENT;
}

bool graph_open_tile(graph *graph, cm_surface at)
{
    return open_tile(graph, at) != KEYMAP_ABSENT;
}

static uint32_t add_in_tile(graph *graph, size_t tile, cm_surface at)
{
    uint32_t *first = &graph->columns.items[tile + chunk_slot(at.x, at.z)];
    uint32_t node = find_layer(graph, *first, at.layer);
    if (node != NO_NODE)
        return node;
    if (graph->nodes.count == NO_NODE ||
        !cache_lines_reserve(&graph->edges, graph->nodes.count + 1) ||
        !vec_push(&graph->nodes,
                  (graph_node){(uint16_t)at.x, (uint16_t)at.z, *first, .layer = (uint8_t)at.layer}))
        return NO_NODE;
    return *first = (uint32_t)graph->nodes.count - 1;
}

uint32_t graph_add(graph *graph, cm_surface at)
{
    size_t tile = open_tile(graph, at);
    return tile == KEYMAP_ABSENT ? NO_NODE : add_in_tile(graph, tile, at);
}

/* ---- Edges ---- */

/* NO_EDGE if it does not fit. */
static int64_t pack_edge(uint32_t from, uint32_t to, const step *step)
{
    int64_t gap = (int64_t)to - from, most_gap = INT64_MAX >> GAP_SHIFT;
    double parts = step->cost / COST_PART;
    if (step->kind != STEP_WALK || gap < -most_gap || gap > most_gap || !(parts < COST_MASK) ||
        parts != (double)(int64_t)parts)
        return NO_EDGE;
    int64_t pick = 2 * step->hazard + (step->direction >= 4);
    int64_t word = gap * (INT64_C(1) << GAP_SHIFT) + (pick << COST_BITS) + (int64_t)parts;
    return packed_tiebreak(word) == step->tiebreak ? word : NO_EDGE;
}

/* `tile` is that of `from`, where most steps end. */
static inline uint32_t add_end(graph *graph, size_t tile, cm_surface from, cm_surface to)
{
    return tile_key(to) == tile_key(from) ? add_in_tile(graph, tile, to) : graph_add(graph, to);
}

bool graph_edges_of_steps(graph *graph, cm_surface from, const step_list *steps, edge_list *edges)
{
    size_t tile = open_tile(graph, from);
    edges->count = 0;
    if (!vec_reserve(edges, steps->count))
        return false;
    for (const step *step = steps->items; step < vec_end(steps); step++) {
        edge made = {add_end(graph, tile, from, step->to), step->cost, step->tiebreak};
        if (made.to == NO_NODE)
            return false;
        edges->items[edges->count++] = made;
    }
    return true;
}

/* Keeps the steps just listed as they are. */
static bool spill(graph *graph, cm_surface from, node_edges *made)
{
    edge_list edges = {0};
    if (!graph_edges_of_steps(graph, from, &graph->steps, &edges) || !vec_trim(&edges)) {
        free(edges.items);
        return false;
    }
    made->spilled.items = edges.items;
    made->spilled.count = edges.count;
    return true;
}

bool graph_list(graph *graph, uint32_t node)
{
    cm_surface at = node_surface(&graph->nodes.items[node]);
    if (!graph->source(graph->context, at, &graph->steps))
        return false;
    size_t count = graph->steps.count, own_tile = open_tile(graph, at);
    bool fits = count <= PACKED_EDGES;
    node_edges made = {{NO_EDGE, NO_EDGE, NO_EDGE, NO_EDGE, NO_EDGE, NO_EDGE, NO_EDGE, NO_EDGE}};
    for (size_t i = 0; i < count; i++) {
        const step *step = &graph->steps.items[i];
        uint32_t to = add_end(graph, own_tile, at, step->to);
        if (to == NO_NODE)
            return false;
        graph->nodes.items[to].no_stop = step->no_stop;
        fits = fits && (made.packed[i] = pack_edge(node, to, step)) != NO_EDGE;
    }
    if (!fits && !spill(graph, at, &made))
        return false;
    graph_node *from = &graph->nodes.items[node];
    if (from->spilled)
        free(edges_of(graph, node)->spilled.items);
    *edges_of(graph, node) = made;
    from->listed = true;
    from->spilled = !fits;
    return true;
}

bool graph_list_tile(graph *graph, uint32_t node)
{
    enum {
        LARGE = 1 << 14, /* nodes */
        FEW_FLOORS = 4   /* in a column, on average; a search may need only one of many */
    };
    if (!FAST_PATH(FAST_STANCE_CACHE) || !graph->fill_tile || graph->nodes.count < LARGE ||
        graph->nodes.count > FEW_FLOORS * graph->columns.count)
        return graph_list(graph, node);
    size_t tile = open_tile(graph, node_surface(&graph->nodes.items[node]));
    for (size_t slot = tile; slot < tile + CHUNK_COLUMNS; slot++)
        for (uint32_t id = graph->columns.items[slot]; id != NO_NODE;
             id = graph->nodes.items[id].next)
            if (!graph->nodes.items[id].listed && !graph_list(graph, id))
                return false;
    return true;
}

bool graph_edges_from(const graph *graph, uint32_t node, edge_list *edges)
{
    const node_edges *own = edges_of(graph, node);
    bool spilled = graph->nodes.items[node].spilled;
    edges->count = 0;
    if (!vec_reserve(edges, spilled ? own->spilled.count : PACKED_EDGES))
        return false;
    if (spilled)
        memcpy(edges->items, own->spilled.items,
               (edges->count = own->spilled.count) * sizeof(edge));
    for (int i = 0; !spilled && i < PACKED_EDGES && own->packed[i] != NO_EDGE; i++) {
        int64_t word = own->packed[i];
        edges->items[edges->count++] =
            (edge){(uint32_t)(node + packed_gap(word)), (double)packed_parts(word) * COST_PART,
                   packed_tiebreak(word)};
    }
    return true;
}

double graph_cost(const graph *graph, uint32_t from, uint32_t to)
{
    const node_edges *own = edges_of(graph, from);
    ASSERT(graph->nodes.items[from].listed);
    if (graph->nodes.items[from].spilled) {
        double least = INFINITY;
        for (size_t i = 0; i < own->spilled.count; i++)
            if (own->spilled.items[i].to == to)
                least = MIN(least, own->spilled.items[i].cost);
        return least;
    }
    /* Less the gap sought, the word of another edge is negative or has high bits set. */
    uint64_t sought = (uint64_t)((int64_t)to - from) << GAP_SHIFT, least = COST_MASK;
#pragma GCC unroll 8
    for (int i = 0; i < PACKED_EDGES; i++) {
        uint64_t parts = ((uint64_t)own->packed[i] - sought) & ~(UINT64_C(3) << COST_BITS);
        least = MIN(least, parts);
    }
    bool near = packed_gap((int64_t)sought) == (int64_t)to - from;
    return near && least < COST_MASK ? (double)(int64_t)least * COST_PART : INFINITY;
}

/* ---- The whole ---- */

bool graph_trim(graph *graph)
{
    cache_lines edges;
    if (!vec_trim(&graph->nodes) || !vec_trim(&graph->columns) ||
        !cache_lines_resize(&graph->edges, graph->nodes.count) ||
        !cache_lines_copy(&edges, &graph->edges, graph->nodes.count))
        return false;
    free(graph->edges.block);
    graph->edges = edges;
    return true;
}

bool graph_copy(graph *copy, const graph *original)
{
    size_t count = original->nodes.count;
    if (!count)
        return true;
    copy->source = original->source;
    copy->layers = original->layers;
    copy->fill_tile = original->fill_tile;
    if (!vec_reserve(&copy->nodes, count) ||
        !vec_reserve(&copy->columns, original->columns.count) ||
        !cache_lines_copy(&copy->edges, &original->edges, count) ||
        !keymap_copy(&copy->tiles, &original->tiles))
        return false;
    for (; copy->columns.count < original->columns.count; copy->columns.count++)
        copy->columns.items[copy->columns.count] = original->columns.items[copy->columns.count];
    for (uint32_t node = 0; node < count; node++) {
        if (original->nodes.items[node].spilled) {
            edge_list own = {0};
            if (!graph_edges_from(original, node, &own))
                return false;
            edges_of(copy, node)->spilled.items = own.items;
        }
        copy->nodes.items[copy->nodes.count++] = original->nodes.items[node];
    }
    return true;
}

void graph_clear(graph *graph)
{
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        if (graph->nodes.items[node].spilled)
            free(edges_of(graph, node)->spilled.items);
    free(graph->nodes.items);
    free(graph->edges.block);
    free(graph->columns.items);
    free(graph->steps.items);
    keymap_free(&graph->tiles);
    *graph = (struct graph){graph->source, graph->context, .fill_tile = graph->fill_tile};
}
