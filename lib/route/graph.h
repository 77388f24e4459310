/* The navigation graph: a node for each surface and an edge for each step. It is lazy: a node's
 * edges are listed when a search first expands it. */
#ifndef ROUTE_GRAPH_H
#define ROUTE_GRAPH_H

#include "base/keymap.h"
#include "route/step.h"

#define NO_NODE UINT32_MAX

/* Lists the steps from a surface, of which a graph keeps `to`, `cost`, `tiebreak` and `no_stop`.
 * False when memory runs out. */
typedef bool step_source(void *context, cm_surface at, step_list *steps);

typedef struct graph_node {
    uint16_t x, z;
    uint32_t first; /* edge */
    uint32_t next;  /* in the same column, or NO_NODE */
    unsigned count : 22, listed : 1, no_stop : 1, layer : 8;
} graph_node;

typedef struct edge {
    uint32_t to;
    double cost;
    uint64_t tiebreak;
} edge;

/* Searches wait mostly for memory, so an edge is kept in one word. The low bits say how far away
 * in number its end is, plus EDGE_REACH; the next pick its tiebreak; and the rest are its cost in
 * 2^-36ths. If it does not fit, the low bits are 0 and the rest are its index in `odd_edges`. */
enum {
    GAP_BITS = 19,
    EDGE_BITS = GAP_BITS + 3,
    EDGE_REACH = 1 << (GAP_BITS - 1)
};

static const uint64_t usual_tiebreaks[1 << (EDGE_BITS - GAP_BITS)] = {
    TIEBREAK_SIDE, TIEBREAK_DIAGONAL, TIEBREAK_HAZARD + TIEBREAK_SIDE,
    TIEBREAK_HAZARD + TIEBREAK_DIAGONAL, 0};

/* Start from {source, context}. A surface keeps its node until the graph is cleared. */
typedef struct graph {
    step_source *source;
    void *context;
    VEC(graph_node) nodes;
    VEC(uint64_t) edges;
    VEC(edge) odd_edges;
    size_t dead_edges;
    keymap tiles;          /* where each 8 by 8 tile starts in `columns` */
    VEC(uint32_t) columns; /* the first node of each */
    step_list steps;
} graph;

static inline cm_surface node_surface(const graph_node *node)
{
    return (cm_surface){node->x, node->z, (int32_t)node->layer};
}

/* Orders nodes by z, x and layer, which unlike their numbers owes nothing to earlier searches. */
static inline uint64_t node_rank(const graph_node *node)
{
    return surface_key(node_surface(node));
}

static inline edge edge_unpack(const graph *graph, uint32_t from, uint64_t word)
{
    uint32_t gap = (uint32_t)word % (1 << GAP_BITS);
    if (!gap)
        return graph->odd_edges.items[word >> EDGE_BITS];
    return (edge){from + gap - EDGE_REACH, (double)(int64_t)(word >> EDGE_BITS) * 0x1p-36,
                  usual_tiebreaks[(word >> GAP_BITS) % COUNT_OF(usual_tiebreaks)]};
}

static inline edge graph_edge(const graph *graph, uint32_t from, uint32_t index)
{
    ASSERT(index < graph->nodes.items[from].count);
    return edge_unpack(graph, from, graph->edges.items[graph->nodes.items[from].first + index]);
}

/* These give NO_NODE if there is none yet. */
uint32_t graph_first_in_column(const graph *graph, int32_t x, int32_t z);
uint32_t graph_find(const graph *graph, cm_surface at);
/* Finds or adds. NO_NODE when memory runs out. */
uint32_t graph_add(graph *graph, cm_surface at);
/* Asks the source for the edges of a node that is not `listed`; false when memory runs out. Once
 * the graph is large, it does so for the rest of the node's tile too: a wide search comes to
 * neighbours too far apart in time for the source's caches to help. */
bool graph_list_tile(graph *graph, uint32_t node);
/* Drops all edges, and keeps the nodes. */
void graph_drop_edges(graph *graph);
/* Makes a graph whose source is steps_from. */
graph graph_of_steps(mover *mover);
/* Lists every node, gives back spare memory and lets go of the source. Searches from its nodes then
 * only read it. False when memory runs out. */
bool graph_complete(graph *graph);
/* The cheapest edge from a listed node to another; INFINITY if there is none. */
double graph_cost(const graph *graph, uint32_t from, uint32_t to);
/* Drops the edges that start in a region of the map, or perhaps everything. Its context is a graph.
 */
region_visitor graph_invalidate;
/* Frees all. The graph can be used again. */
void graph_clear(graph *graph);

#endif
