/* The navigation graph: a node for each place and an edge for each step. It is lazy: a node's
 * edges are listed when a search first expands it. */
#ifndef ROUTE_GRAPH_H
#define ROUTE_GRAPH_H

#include "base/cache_lines.h"
#include "base/keymap.h"
#include "route/air_brick.h"
#include "route/step.h"

#define NO_NODE UINT32_MAX

/* Nodes are filed by tile: a chunk's columns, and so many layers of each. */
enum {
    TILE_LAYERS = 16,
    BYTES_A_NODE = 200 /* about, with a search's labels */
};

typedef struct graph graph;

/* These three give false when memory runs out. */

/* Lists the steps from a surface, of which a graph keeps `to`, `cost`, `tiebreak` and `no_stop`. */
typedef bool step_source(void *context, cm_surface at, step_list *steps);
/* The same from an air place, as find_air_moves does. */
typedef bool air_source(void *context, cm_surface at, air_moves *moves, step_list *others);
/* Adds the nodes of a tile that is new to the graph, so that they are together in memory. */
typedef bool tile_source(graph *graph, cm_surface corner);

typedef struct graph_node {
    uint16_t x, z;
    union {
        uint32_t next;  /* in the same column of its tile, or NO_NODE */
        uint32_t brick; /* of one in the air */
    };
    uint8_t layer; /* in the air, its slot */
    bool listed : 1, spilled : 1, no_stop : 1, in_air : 1;
    uint8_t leap_lines : 2; /* that it fills */
    /* In a complete graph: whether its edges in may differ from its edges out, and even come from
     * other nodes. */
    bool asymmetric, one_way_in;
} graph_node;

typedef struct edge {
    uint32_t to;
    double cost;
    uint64_t tiebreak;
} edge;

typedef VEC(edge) edge_list;

/* An edge is packed in one word: from the top, how far away in number its end is, which of the
 * usual tiebreaks it has, and its cost in parts of COST_PART. A leap has its mode in place of the
 * tiebreak, which follows from that and its ends. */
enum {
    MOST_LEAP_LINES = 3,
    PACKED_EDGES = 8,
    MOST_UNSPILLED = (1 + MOST_LEAP_LINES) * PACKED_EDGES, /* edges of a node, or air moves */
    COST_BITS = 42,
    GAP_SHIFT = COST_BITS + 2
};

#define COST_PART 0x1p-36
#define COST_MASK ((INT64_C(1) << COST_BITS) - 1)
/* Fills a word that is not needed. It leads back to its own node, so no search follows it. */
#define NO_EDGE COST_MASK

typedef struct spilled_edges {
    edge *items;
    size_t count;
} spilled_edges;

/* A node's walks are one cache line, and its leaps a few more, unless there are too many or one
 * does not fit a word. */
typedef union node_edges {
    int64_t packed[PACKED_EDGES];
    spilled_edges spilled;
} node_edges;

/* What a flyer's graph has in place of node_edges, which most of its nodes would waste. */
typedef struct air_graph {
    const air_lattice *lattice; /* NULL unless it is a flyer's */
    air_source *source;
    size_t most_nodes;
    VEC(air_brick) bricks;
    keymap brick_numbers;    /* by brick_key */
    int32_t lowest, highest; /* levels that hold all the bricks */
    VEC(spilled_edges) spills;
    VEC(uint32_t) spill_numbers; /* by node, from 1; or 0 */
} air_graph;

/* Start from {source, context}. A surface keeps its node until the graph is cleared. */
struct graph {
    step_source *source;
    void *context;          /* NULL while a complete graph may only be read */
    tile_source *fill_tile; /* or NULL */
    VEC(graph_node) nodes;
    cache_lines edges; /* node_edges, by node */
    cache_lines leaps; /* likewise, but `leap_lines` of them for each */
    size_t leap_lines;
    keymap tiles;          /* where each tile starts in `columns` */
    VEC(uint32_t) columns; /* the first node of each */
    int32_t layers;        /* no tile reaches this */
    air_graph air;
    step_list steps;
};

static inline air_brick *brick_of(const graph *graph, const graph_node *node)
{
    ASSERT(node->in_air);
    return &graph->air.bricks.items[node->brick];
}

static inline int32_t node_level(const graph *graph, const graph_node *node)
{
    return brick_of(graph, node)->level + node->layer / (BRICK_SIDE * BRICK_SIDE);
}

static inline cm_surface node_surface(const graph *graph, uint32_t number)
{
    const graph_node *node = &graph->nodes.items[number];
    ASSERT(!node->in_air || graph->air.lattice);
    return node->in_air
               ? air_at(node->x, node->z,
                        air_level_height(graph->air.lattice->cell, node_level(graph, node)))
               : (cm_surface){node->x, node->z, node->layer};
}

/* Orders nodes by z, x and layer, which unlike their numbers owes nothing to earlier searches. */
static inline uint64_t node_rank(const graph *graph, uint32_t node)
{
    return surface_key(node_surface(graph, node));
}

static inline node_edges *edges_of(const graph *graph, uint32_t node)
{
    return (node_edges *)graph->edges.items + node;
}

/* The packed words of a node that is not `spilled`: its walks in line 0, and then its leaps. */
static inline int64_t *packed_line(const graph *graph, size_t node, size_t line)
{
    return line ? ((node_edges *)graph->leaps.items)[node * graph->leap_lines + line - 1].packed
                : edges_of(graph, (uint32_t)node)->packed;
}

/* Of a node that is `spilled`. */
static inline spilled_edges *spill_of(const graph *graph, uint32_t node)
{
    return graph->air.lattice ? &graph->air.spills.items[graph->air.spill_numbers.items[node] - 1]
                              : &edges_of(graph, node)->spilled;
}

/* Whether more air would take it past its limit. */
static inline bool graph_is_full(const graph *graph)
{
    return graph->air.lattice && graph->nodes.count > graph->air.most_nodes;
}

static inline int64_t packed_gap(int64_t word)
{
    return word >> GAP_SHIFT;
}

static inline int64_t packed_parts(int64_t word)
{
    return word & COST_MASK;
}

static inline uint64_t packed_tiebreak(int64_t word)
{
    static const uint64_t usual[] = {TIEBREAK_SIDE, TIEBREAK_DIAGONAL,
                                     TIEBREAK_HAZARD + TIEBREAK_SIDE,
                                     TIEBREAK_HAZARD + TIEBREAK_DIAGONAL};
    return usual[word >> COST_BITS & 3];
}

static inline uint64_t packed_leap_tiebreak(const graph *graph, size_t node, int64_t word)
{
    const graph_node *from = &graph->nodes.items[node], *to = from + packed_gap(word);
    return airborne_tiebreak((cm_mode)(word >> COST_BITS & 3), to->x - from->x, to->z - from->z,
                             false);
}

/* These give NO_NODE if there is none yet. The first is of those in a surface's column and tile. */
uint32_t graph_first_in_column(const graph *graph, cm_surface at);
uint32_t graph_find(const graph *graph, cm_surface at);
/* Finds or adds. NO_NODE when memory runs out. */
uint32_t graph_add(graph *graph, cm_surface at);
bool graph_has_tile(const graph *graph, cm_surface at);
/* Leaves the air nodes of a region, and some round it, not `listed`. */
void graph_unlist_air(graph *graph, cm_region region);
/* The cheapest edge from a listed node to another; INFINITY if there is none. */
double graph_cost(const graph *graph, uint32_t from, uint32_t to);

/* These give false when memory runs out. */

/* Gives the tile or the brick of a place its nodes, unless it has them. */
bool graph_open_tile(graph *graph, cm_surface at);
/* Asks the source for a node's edges, in place of any that it has. */
bool graph_list(graph *graph, uint32_t node);
/* The same for a node that is not `listed`. Once the graph is large, it does so for the rest of the
 * node's tile too: a wide search comes to neighbours too far apart in time for the source's caches
 * to help. */
bool graph_list_tile(graph *graph, uint32_t node);
/* Appends the edges that some steps from a place would make, adding their ends. */
bool graph_add_edges(graph *graph, cm_surface from, const step_list *steps, edge_list *edges);
/* Replaces `edges` with those that a node was last given. */
bool graph_edges_from(const graph *graph, uint32_t node, edge_list *edges);
/* Gives back spare memory, and moves the edges to where they are quickest to read. */
bool graph_trim(graph *graph);
/* Fills a zeroed graph from a complete one. Clear it even after a failure. */
bool graph_copy(graph *copy, const graph *original);

/* Frees all. The graph can be used again. */
void graph_clear(graph *graph);

#endif
