/* A shell, the exact surface of one volume within a chunk, and the stages that build it. */
#ifndef MESH_SHELL_H
#define MESH_SHELL_H

#include "mesh/mesher.h"

#define NO_ENTRY UINT32_MAX

enum {
    SHELL_SIDE = CM_MESH_CHUNK + 2 /* columns, with a margin */
};

/* A point that may become a vertex. Those above one corner of the grid are numbered upward, with no
 * two alike, so their numbers compare as their heights do. Number 0 is below all. */
typedef struct shell_vertex {
    double x, z; /* columns */
    float position[3];
    uint32_t welded;      /* the latest mesh vertex made here, or NO_VERTEX */
    uint32_t first_entry; /* in the list of triangles round it while decimating, or NO_ENTRY */
    bool needed;          /* a polygon turns here, or one of another chunk may */
    bool pinned;          /* it stays, if it is needed */
    bool on_seam;         /* another chunk has it too */
} shell_vertex;

/* The bottom or top of a run of touching layers of one material. */
typedef struct cap {
    const float *heights;
    uint32_t vertices[4];
    uint8_t type;
    bool top;
    bool done; /* hidden, or already outlined */
} cap;

/* One column's caps, lowest first: a bottom, then its top, and so on. */
typedef struct cap_stack {
    cap *caps;
    size_t count;
} cap_stack;

/* Where a cap meets one side of its column, between two vertices. */
typedef struct cap_edge {
    uint32_t from, to;
} cap_edge;

typedef struct polygon_point {
    uint32_t vertex;
    bool turns;
} polygon_point;

typedef struct shell_polygon {
    size_t end; /* of its points, which start where the last polygon's end */
    float normal[3];
    uint8_t type;
    bool clockwise; /* from outside */
} shell_polygon;

typedef struct shell_triangle {
    uint32_t vertices[3]; /* anticlockwise from outside */
    uint32_t polygon;     /* one with its normal and material */
    bool removed;
} shell_triangle;

typedef struct shell {
    const mesh_job *job;
    mesh_builder *builder; /* whose `failed` serves here too */
    cap_stack stacks[SHELL_SIDE][SHELL_SIDE];
    VEC(cap) caps;
    VEC(shell_vertex) vertices;
    size_t corner_vertices; /* how many are above corners; they come first */
    VEC(polygon_point) points;
    VEC(shell_polygon) polygons;
    VEC(shell_triangle) triangles;
} shell;

#define shell_push(shell, vec, ...) \
    ((shell)->builder->failed = (shell)->builder->failed || !vec_push(vec, __VA_ARGS__))

static inline bool same_triple(const float a[3], const float b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static inline cap_stack *shell_caps(shell *shell, int32_t x, int32_t z)
{
    ASSERT(region_holds(region_grown(shell->job->columns, 1), x, z));
    return &shell->stacks[z - shell->job->columns.z + 1][x - shell->job->columns.x + 1];
}

/* Runs left to right for one who looks at the side from outside. */
static inline cap_edge own_edge(const cap *cap, int side)
{
    return (cap_edge){cap->vertices[(side + 1) & 3], cap->vertices[side]};
}

/* The same for a cap of the column beyond that side. */
static inline cap_edge facing_edge(const cap *cap, int side)
{
    return (cap_edge){cap->vertices[(side + 2) & 3], cap->vertices[(side + 3) & 3]};
}

static inline double edge_rise(const shell *shell, cap_edge edge)
{
    const shell_vertex *vertices = shell->vertices.items;
    return (double)vertices[edge.to].position[1] - vertices[edge.from].position[1];
}

static inline shell_vertex shell_vertex_at(const shell *shell, double x, double y, double z)
{
    double cell = shell->job->map->rules->cell;
    return (shell_vertex){
        x, z, {(float)(x * cell), (float)y, (float)(z * cell)}, NO_VERTEX, .first_entry = NO_ENTRY};
}

/* The stages, in order. Loading replaces the volume before, and is false after any failure. */
bool shell_load(shell *shell, int volume); /* shell_vertices.c */
void shell_outline(shell *shell);          /* shell_polygons.c */
void shell_triangulate(shell *shell);      /* triangulate.c */
void shell_decimate(shell *shell);         /* decimate.c */

#endif
