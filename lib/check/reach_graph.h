/* The directed graph of every surface that a walker can stand on and every step between them, in
 * compressed sparse rows, with its strongly connected components. Within a component each surface
 * can be reached from each. */
#ifndef CHECK_REACH_GRAPH_H
#define CHECK_REACH_GRAPH_H

#include "base/keymap.h"
#include "route/step.h"

#define NO_INDEX UINT32_MAX

/* A surface that can be stood on. They are numbered by z, x and layer. */
typedef struct reach_vertex {
    uint32_t column; /* a column_key */
    uint32_t first_step;
    uint32_t component;
    uint8_t layer;
} reach_vertex;

typedef VEC(uint32_t) index_list;

typedef struct reach_graph {
    const cm_map *map;
    keymap chunks;              /* where each chunk's layers start in `vertex_of_layer` */
    uint32_t *vertex_of_layer;  /* or NO_INDEX */
    VEC(reach_vertex) vertices; /* one more lies past `count`, to end the last one's steps */
    index_list steps;           /* the vertex that each leads to */
    /* Component i is members[starts[i]] up to members[starts[i + 1]]. They are in reverse
     * topological order: a step never leads to a later one. */
    index_list members, starts;
    uint32_t component_count;
} reach_graph;

/* Free it even after a failure. */
cm_status reach_graph_build(reach_graph *graph, mover *mover, cm_error *error);
void reach_graph_free(reach_graph *graph);

/* For a surface whose index counts from the bottom; NO_INDEX if there is none. */
uint32_t component_at(const reach_graph *graph, cm_surface at);

/* Gives each of `bits` to every component that can be reached from one that has it. */
void mark_descendants(const reach_graph *graph, uint8_t *marks, unsigned bits);
/* Gives each of `bits` to every component from which one that has it can be reached. */
void mark_ancestors(const reach_graph *graph, uint8_t *marks, unsigned bits);

static inline cm_surface vertex_surface(const reach_vertex *vertex)
{
    return (cm_surface){key_x(vertex->column), key_z(vertex->column), vertex->layer};
}

static inline uint32_t component_size(const reach_graph *graph, uint32_t component)
{
    ASSERT(component < graph->component_count);
    return graph->starts.items[component + 1] - graph->starts.items[component];
}

static inline const reach_vertex *component_member(const reach_graph *graph, uint32_t component,
                                                   uint32_t index)
{
    return &graph->vertices.items[graph->members.items[graph->starts.items[component] + index]];
}

static inline const reach_vertex *step_end(const reach_graph *graph, uint32_t step)
{
    return &graph->vertices.items[graph->steps.items[step]];
}

#endif
