/* On each face, the surface cuts off every unbroken row of inside corners. That depends on the
 * face alone, so the two cubes that share it agree. The cuts join into loops, which become fans. */
#include "mesh/cube_cases.h"
#include "base/base.h"

#include <string.h>

enum {
    NO_EDGE = 255
};

static uint8_t edge_between(int a, int b)
{
    return (uint8_t)(8 * ((a ^ b) >> 1) + (a & b));
}

static void cut_face(unsigned inside, int axis, int far, uint8_t next[CUBE_EDGE_NUMBERS])
{
    int u = 1 << (axis + 2 - far) % 3, v = 1 << (axis + 1 + far) % 3, base = far << axis;
    int ring[4] = {base, base | u, base | u | v, base | v}; /* anticlockwise from outside */
    for (int before = 0; before < 4; before++) {
        int first = (before + 1) & 3, last = first;
        if (inside >> ring[before] & 1 || !(inside >> ring[first] & 1))
            continue;
        while (inside >> ring[(last + 1) & 3] & 1)
            last = (last + 1) & 3;
        next[edge_between(ring[before], ring[first])] =
            edge_between(ring[last], ring[(last + 1) & 3]);
    }
}

static bool share_a_face(int a, int b)
{
    int differing = (edge_start(a) ^ edge_start(b)) | 1 << edge_axis(a) | 1 << edge_axis(b);
    return differing != 7;
}

/* A spoke that lay in a face could coincide with one of the next cube's. */
static bool spokes_are_clear(const uint8_t *loop, int count, int hub)
{
    for (int i = 2; i < count - 1; i++)
        if (share_a_face(loop[hub], loop[(hub + i) % count]))
            return false;
    return true;
}

static void add_fan(cube_case *cube, const uint8_t *loop, int count)
{
    int hub = 0;
    while (hub < count - 1 && !spokes_are_clear(loop, count, hub))
        hub++;
    for (int i = 1; i < count - 1; i++) {
        ASSERT(cube->count < CUBE_MOST_TRIANGLES);
        uint8_t *edges = cube->edges[cube->count++];
        edges[0] = loop[hub];
        edges[1] = loop[(hub + i) % count];
        edges[2] = loop[(hub + i + 1) % count];
    }
}

cube_case cube_triangles(unsigned inside)
{
    uint8_t next[CUBE_EDGE_NUMBERS];
    memset(next, NO_EDGE, sizeof next);
    for (int face = 0; face < 6; face++)
        cut_face(inside, face / 2, face % 2, next);
    cube_case cube = {0};
    for (int start = 0; start < CUBE_EDGE_NUMBERS; start++) {
        uint8_t loop[12];
        int count = 0;
        for (uint8_t edge = (uint8_t)start; next[edge] != NO_EDGE; count++) {
            loop[count] = edge;
            edge = next[edge];
            next[loop[count]] = NO_EDGE;
        }
        add_fan(&cube, loop, count);
    }
    return cube;
}
