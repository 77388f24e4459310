/* Triangulates convex polygons by ear clipping. Every needed point on an edge becomes a vertex, so
 * there are no T-junctions. */
#include "mesh/shell.h"

/* A point of the polygon that is being clipped, in a doubly linked ring. */
typedef struct ring_point {
    uint32_t vertex, before, after;
    bool turns;
} ring_point;

/* Keeps the points that are needed, and of those that have rounded to one place, the first. Gives
 * how many. */
static uint32_t build_ring(const shell *shell, size_t start, size_t end, ring_point *ring)
{
    const float *first = NULL, *last = NULL;
    uint32_t count = 0;
    for (size_t i = start; i < end; i++) {
        polygon_point point = shell->points.items[i];
        const shell_vertex *vertex = &shell->vertices.items[point.vertex];
        if (!vertex->needed)
            continue;
        if (count && same_triple(vertex->position, last)) {
            ring[count - 1].turns |= point.turns;
            continue;
        }
        ring[count] = (ring_point){point.vertex, count - 1, count + 1, point.turns};
        last = vertex->position;
        first = count++ ? first : last;
    }
    if (count > 1 && same_triple(first, last))
        ring[0].turns |= ring[--count].turns;
    return count;
}

/* Cuts off corners, to and fro. While there are points in mid-edge, only corners beside one are
 * cut, so that no triangle is left without area. */
static void clip_ears(shell *shell, uint32_t polygon, ring_point *ring, uint32_t count)
{
    bool clockwise = shell->polygons.items[polygon].clockwise;
    uint32_t straight = 0;
    for (uint32_t i = 0; i < count; i++)
        straight += !ring[i].turns;
    ring[0].before = count - 1;
    ring[count - 1].after = 0;
    for (ring_point *ear = ring; count >= 3;) {
        ring_point *before = &ring[ear->before], *after = &ring[ear->after];
        uint32_t bent = (uint32_t)(!before->turns + !after->turns);
        if (!ear->turns || (straight && !bent)) {
            ear = after;
            continue;
        }
        uint32_t second = (clockwise ? before : after)->vertex;
        uint32_t third = (clockwise ? after : before)->vertex;
        shell_push(shell, &shell->triangles,
                   (shell_triangle){{ear->vertex, second, third}, .polygon = polygon});
        straight -= bent;
        before->turns = after->turns = true;
        before->after = ear->after;
        after->before = ear->before;
        ear = count-- % 2 ? before : after;
    }
}

void shell_triangulate(shell *shell)
{
    mesh_builder *builder = shell->builder;
    VEC(ring_point) ring = {0};
    size_t start = 0;
    for (uint32_t i = 0; i < shell->polygons.count; i++) {
        size_t end = shell->polygons.items[i].end;
        builder->failed = builder->failed || !vec_reserve(&ring, end - start);
        if (builder->failed)
            break;
        uint32_t count = build_ring(shell, start, end, ring.items);
        if (count >= 3)
            clip_ears(shell, i, ring.items, count);
        start = end;
    }
    cm_free(ring.items);
}
