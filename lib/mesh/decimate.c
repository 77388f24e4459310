/* Lossless decimation by vertex removal. A vertex within a plane, or along a straight crease, is
 * taken out, and its hole is filled by ear clipping. Rectangles leave many such, wherever one's
 * corner meets another's side. */
#include "mesh/shell.h"

/* One of the triangles round a vertex. */
typedef struct triangle_entry {
    uint32_t triangle, next;
} triangle_entry;

/* The far side of such a triangle. */
typedef struct fan_edge {
    uint32_t from, to, polygon;
    bool ends_fan;
} fan_edge;

typedef struct decimator {
    shell *shell;
    shell_vertex *vertices; /* the shell's */
    VEC(triangle_entry) entries;
    VEC(fan_edge) edges;
    VEC(uint32_t) ring;
} decimator;

/* Each polygon has its own vertex for a crossing. */
static bool same_place(const decimator *decimator, uint32_t a, uint32_t b)
{
    return a == b || same_triple(decimator->vertices[a].position, decimator->vertices[b].position);
}

static void list_triangle(decimator *decimator, size_t index)
{
    shell *shell = decimator->shell;
    for (int corner = 0; corner < 3 && !shell->builder->failed; corner++) {
        shell_vertex *at = &decimator->vertices[shell->triangles.items[index].vertices[corner]];
        if (at->pinned)
            continue;
        shell_push(shell, &decimator->entries, (triangle_entry){(uint32_t)index, at->first_entry});
        at->first_entry = (uint32_t)decimator->entries.count - 1;
    }
}

static void gather_edges(decimator *decimator, uint32_t hub)
{
    const triangle_entry *entries = decimator->entries.items;
    decimator->edges.count = 0;
    for (uint32_t at = decimator->vertices[hub].first_entry; at < decimator->entries.count;
         at = entries[at].next) {
        const shell_triangle *triangle = &decimator->shell->triangles.items[entries[at].triangle];
        int corner = (triangle->vertices[1] == hub) + 2 * (triangle->vertices[2] == hub);
        if (!triangle->removed)
            shell_push(decimator->shell, &decimator->edges,
                       (fan_edge){triangle->vertices[(corner + 1) % 3],
                                  triangle->vertices[(corner + 2) % 3],
                                  .polygon = triangle->polygon});
    }
}

/* ---- Fans: runs of edges in one plane ---- */

static bool follows(const decimator *decimator, fan_edge last, fan_edge next)
{
    const shell_polygon *polygons = decimator->shell->polygons.items;
    return same_place(decimator, last.to, next.from) &&
           polygons[last.polygon].type == polygons[next.polygon].type &&
           same_triple(polygons[last.polygon].normal, polygons[next.polygon].normal);
}

/* Brings the edges of one fan into order from `start` on, and gives where they end. */
static size_t order_fan(decimator *decimator, size_t start)
{
    fan_edge *edges = decimator->edges.items;
    size_t end = start + 1;
    for (size_t i = end; i < decimator->edges.count; i++) {
        bool after = follows(decimator, edges[end - 1], edges[i]);
        if (!after && !follows(decimator, edges[i], edges[start]))
            continue;
        fan_edge found = edges[i];
        edges[i] = edges[end];
        for (size_t j = end; j > start && !after; j--)
            edges[j] = edges[j - 1];
        edges[after ? end : start] = found;
        i = end++;
    }
    edges[end - 1].ends_fan = true;
    return end;
}

/* Twice the area of a triangle, as seen along each axis. In columns, exact but for crossings. */
static cm_point cross_product(const shell_vertex *a, const shell_vertex *b, const shell_vertex *c)
{
    cm_point u = {b->x - a->x, (double)b->position[1] - a->position[1], b->z - a->z};
    cm_point v = {c->x - a->x, (double)c->position[1] - a->position[1], c->z - a->z};
    return (cm_point){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

/* Orders the edges, and tells whether every fan goes right round or else ends on one straight
 * crease. Away from a seam, as many must run along it one way as the other. */
static bool is_redundant(decimator *decimator, uint32_t hub)
{
    uint32_t crease[2] = {0};
    int balance = 0;
    for (size_t start = 0, end; start < decimator->edges.count; start = end) {
        end = order_fan(decimator, start);
        uint32_t from = decimator->edges.items[start].from, to = decimator->edges.items[end - 1].to;
        if (same_place(decimator, from, to))
            continue;
        cm_point bend = cross_product(&decimator->vertices[from], &decimator->vertices[hub],
                                      &decimator->vertices[to]);
        if (bend.x != 0 || bend.y != 0 || bend.z != 0)
            return false;
        if (!crease[0]) {
            crease[0] = from;
            crease[1] = to;
        }
        bool back = same_place(decimator, from, crease[1]);
        if (!same_place(decimator, from, crease[back]) || !same_place(decimator, to, crease[!back]))
            return false;
        balance += back ? -1 : 1;
    }
    return balance == 0 || decimator->vertices[hub].on_seam;
}

/* ---- Filling the hole ---- */

/* Positive if the three turn anticlockwise, seen from outside. */
static double turn(const decimator *decimator, const float normal[3], uint32_t a, uint32_t b,
                   uint32_t c)
{
    cm_point area =
        cross_product(&decimator->vertices[a], &decimator->vertices[b], &decimator->vertices[c]);
    return normal[1] != 0 ? area.y * normal[1] : area.x * normal[0] + area.z * normal[2];
}

static bool is_ear(const decimator *decimator, const shell_triangle *ear)
{
    const float *normal = decimator->shell->polygons.items[ear->polygon].normal;
    uint32_t a = ear->vertices[0], b = ear->vertices[1], c = ear->vertices[2];
    if (turn(decimator, normal, a, b, c) <= 0)
        return false;
    for (size_t i = 0; i < decimator->ring.count; i++) {
        uint32_t other = decimator->ring.items[i];
        if (other != a && other != b && other != c && turn(decimator, normal, c, a, other) >= 0 &&
            turn(decimator, normal, a, b, other) >= 0 && turn(decimator, normal, b, c, other) >= 0)
            return false;
    }
    return true;
}

/* Should rounding leave no ear, any corner will do: the surface still closes. */
static void fill_ring(decimator *decimator, uint32_t polygon)
{
    shell *shell = decimator->shell;
    uint32_t *ring = decimator->ring.items;
    for (size_t at = 0, misses = 0, count; (count = decimator->ring.count) >= 3; at++) {
        at %= count;
        shell_triangle ear = {{ring[(at + count - 1) % count], ring[at], ring[(at + 1) % count]},
                              .polygon = polygon};
        if (count > 3 && !is_ear(decimator, &ear) && misses++ < count)
            continue;
        shell_push(shell, &shell->triangles, ear);
        list_triangle(decimator, shell->triangles.count - 1);
        for (size_t i = at; i + 1 < count; i++)
            ring[i] = ring[i + 1];
        decimator->ring.count--;
        misses = 0;
    }
}

static void remove_vertex(decimator *decimator, uint32_t hub)
{
    shell *shell = decimator->shell;
    const triangle_entry *entries = decimator->entries.items;
    for (uint32_t at = decimator->vertices[hub].first_entry; at < decimator->entries.count;
         at = entries[at].next)
        shell->triangles.items[entries[at].triangle].removed = true;
    for (size_t i = 0; i < decimator->edges.count; i++) {
        fan_edge edge = decimator->edges.items[i];
        shell_push(shell, &decimator->ring, edge.from);
        if (!edge.ends_fan || shell->builder->failed)
            continue;
        if (!same_place(decimator, decimator->ring.items[0], edge.to))
            shell_push(shell, &decimator->ring, edge.to);
        fill_ring(decimator, edge.polygon);
        decimator->ring.count = 0;
    }
}

/* A crossing is rounded off its edge, and could be left with a sliver between. A busy vertex would
 * be slow. On a seam there is no choice, since the next chunk takes the vertex out too. */
static bool is_worth_trying(const decimator *decimator, uint32_t hub)
{
    bool easy = decimator->edges.count <= 64;
    for (size_t i = 0; i < decimator->edges.count; i++)
        easy = easy && decimator->edges.items[i].from < decimator->shell->corner_vertices &&
               decimator->edges.items[i].to < decimator->shell->corner_vertices;
    return easy || decimator->vertices[hub].on_seam;
}

void shell_decimate(shell *shell)
{
    decimator decimator = {shell, .vertices = shell->vertices.items};
    for (size_t i = 0; i < shell->triangles.count; i++)
        list_triangle(&decimator, i);
    for (uint32_t hub = 1; hub < shell->corner_vertices && !shell->builder->failed; hub++) {
        gather_edges(&decimator, hub);
        if (is_worth_trying(&decimator, hub) && is_redundant(&decimator, hub))
            remove_vertex(&decimator, hub);
    }
    cm_free(decimator.entries.items);
    cm_free(decimator.edges.items);
    cm_free(decimator.ring.items);
}
