/* The exact surface of one volume within a chunk. All that is opaque is one volume, and each
 * translucent material is another. A shell is first outlined as convex polygons. Each is cut into
 * triangles at the corners of all the others that lie on its edges, which leaves no T-junction.
 * Then the vertices that shape nothing are taken out. */
#ifndef MESH_SHELL_H
#define MESH_SHELL_H

#include "mesh/mesher.h"

enum {
    SHELL_SIDE = CM_MESH_CHUNK + 2 /* columns, with a margin */
};

/* A point that may become a vertex. Those above one corner of the grid are numbered upward, with no
 * two alike, so their numbers compare as their heights do. Number 0 is below all. */
typedef struct shell_vertex {
    double x, z; /* columns */
    float position[3];
    uint32_t welded; /* the latest made here, or NO_VERTEX */
    bool needed;     /* a polygon turns here, or one of another chunk may */
    bool pinned;     /* it stays, if it is needed */
    bool on_seam;    /* another chunk has it too */
} shell_vertex;

/* The bottom or top of a run of touching layers of one material. */
typedef struct cap {
    const float *heights;
    uint32_t vertices[4];
    uint8_t type;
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
    size_t end; /* of its points, which start where the last outline's end */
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
    size_t corner_vertices; /* the first vertex that is not above a corner */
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

/* vertices.c: sets out the caps and vertices of a volume, in place of any before. */
void shell_load(shell *shell, int volume);
/* A new vertex, at a place given in columns and a height. */
uint32_t add_pinned_vertex(shell *shell, double x, double y, double z);
/* A new vertex where two edges cross. It is at the same position whichever way they are given. */
uint32_t add_crossing(shell *shell, cap_edge a, cap_edge b);

/* caps.c and walls.c */
void outline_caps(shell *shell);
void outline_sides(shell *shell);

/* outlines.c: adds a corner to the outline in progress, or a point along one of its edges. */
void outline_turn(shell *shell, uint32_t vertex);
void outline_pass(shell *shell, uint32_t vertex);
/* `normal` may have any length. */
void outline_close(shell *shell, const double normal[3], uint8_t type, bool clockwise);
/* Cuts every outline into triangles. */
void shell_triangulate(shell *shell);

/* thin.c */
void shell_decimate(shell *shell);

#endif
