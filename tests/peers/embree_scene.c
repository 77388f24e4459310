#include "embree_scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct vertex {
    float x, y, z;
} vertex;

/* With no `vertices`, they are only counted. */
typedef struct mesh {
    vertex *vertices;
    size_t count;
} mesh;

/* The opaque layers of a column, with those that touch made one. */
typedef struct solids {
    size_t count;
    cm_layer layers[CM_MAX_LAYERS];
} solids;

/* Heights at the two ends of a column's side. */
typedef struct edge {
    float a, b;
} edge;

static bool same_face(const float a[4], const float b[4])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
}

static void find_solids(const cm_map *map, int32_t x, int32_t z, solids *found)
{
    found->count = 0;
    const cm_layer *layer;
    for (int32_t i = 0; (layer = cm_map_layer(map, (cm_surface){x, z, i})); i++) {
        if (!isinf(cm_map_material(map, layer->type)->opacity))
            continue;
        if (found->count && same_face(found->layers[found->count - 1].top, layer->bottom))
            memcpy(found->layers[found->count - 1].top, layer->top, sizeof layer->top);
        else
            found->layers[found->count++] = *layer;
    }
}

static vertex corner_at(int32_t x, int32_t z, int corner, float y)
{
    corner &= 3;
    return (vertex){(float)(x + (corner == 1 || corner == 2)), y, (float)(z + (corner >= 2))};
}

static void add_triangle(mesh *mesh, vertex a, vertex b, vertex c)
{
    if (mesh->vertices)
        memcpy(mesh->vertices + mesh->count, (vertex[]){a, b, c}, 3 * sizeof a);
    mesh->count += 3;
}

/* Two triangles do for a face that is a plane. */
static void add_face(mesh *mesh, int32_t x, int32_t z, const float face[4])
{
    vertex at[4];
    for (int corner = 0; corner < 4; corner++)
        at[corner] = corner_at(x, z, corner, face[corner]);
    if (face[0] + face[2] == face[1] + face[3]) {
        add_triangle(mesh, at[0], at[1], at[2]);
        add_triangle(mesh, at[2], at[3], at[0]);
        return;
    }
    vertex centre = {(float)x + 0.5F, (face[0] + face[1] + face[2] + face[3]) / 4, (float)z + 0.5F};
    for (int side = 0; side < 4; side++)
        add_triangle(mesh, at[side], at[(side + 1) & 3], centre);
}

static bool is_under(edge low, edge high)
{
    return low.a <= high.a && low.b <= high.b;
}

static edge edge_of(const float face[4], int a, int b)
{
    return (edge){face[a & 3], face[b & 3]};
}

/* The parts of a layer's side that face the gaps in the next column. Where two slopes cross, a
 * little that is hidden stays. */
static void add_side(mesh *mesh, int32_t x, int32_t z, int side, const cm_layer *layer,
                     const solids *next)
{
    edge bottom = edge_of(layer->bottom, side, side + 1), top = edge_of(layer->top, side, side + 1);
    for (size_t gap = 0; gap <= next->count; gap++) {
        edge low = gap ? edge_of(next->layers[gap - 1].top, side + 3, side + 2) : bottom;
        edge high = gap < next->count ? edge_of(next->layers[gap].bottom, side + 3, side + 2) : top;
        if (is_under(top, low) || is_under(high, bottom) || is_under(high, low))
            continue;
        low = is_under(bottom, low) && is_under(low, top) ? low : bottom;
        high = is_under(high, top) && is_under(low, high) ? high : top;
        vertex first = corner_at(x, z, side, low.a), third = corner_at(x, z, side + 1, high.b);
        if (low.b < high.b)
            add_triangle(mesh, first, corner_at(x, z, side + 1, low.b), third);
        if (low.a < high.a)
            add_triangle(mesh, third, corner_at(x, z, side, high.a), first);
    }
}

static void add_column(mesh *mesh, const cm_map *map, int32_t x, int32_t z)
{
    solids own, next;
    find_solids(map, x, z, &own);
    for (size_t i = 0; i < own.count; i++) {
        add_face(mesh, x, z, own.layers[i].top);
        if (!same_face(own.layers[i].bottom, (const float[4]){0}))
            add_face(mesh, x, z, own.layers[i].bottom);
    }
    for (int side = 0; side < 4; side++) {
        find_solids(map, x + (side == CM_EAST) - (side == CM_WEST),
                    z + (side == CM_SOUTH) - (side == CM_NORTH), &next);
        for (size_t i = 0; i < own.count; i++)
            add_side(mesh, x, z, side, &own.layers[i], &next);
    }
}

static size_t add_map(vertex *vertices, const cm_map *map)
{
    mesh mesh = {vertices, 0};
    for (int32_t z = 0; z < cm_map_header(map)->height; z++)
        for (int32_t x = 0; x < cm_map_header(map)->width; x++)
            add_column(&mesh, map, x, z);
    return mesh.count;
}

static void add_piece(void *context, const cm_piece *piece)
{
    mesh *quads = context;
    float bottom = (float)piece->bottom, top = (float)piece->top;
    cm_vertex a = piece->ends.from, b = piece->ends.to;
    vertex corners[4] = {{(float)a.x, bottom, (float)a.z},
                         {(float)b.x, bottom, (float)b.z},
                         {(float)b.x, top, (float)b.z},
                         {(float)a.x, top, (float)a.z}};
    if (!isinf(piece->material->opacity))
        return;
    if (quads->vertices)
        memcpy(quads->vertices + quads->count, corners, sizeof corners);
    quads->count += 4;
}

static size_t add_pieces(vertex *vertices, const cm_map *map)
{
    mesh quads = {vertices, 0};
    cm_map_list_pieces(map, NULL, add_piece, &quads);
    return quads.count;
}

/* Attaches the triangles of the layers, or else the quads of the pieces. False on failure. */
static bool attach(RTCDevice device, RTCScene scene, const cm_map *map, bool quads)
{
    size_t (*add)(vertex *, const cm_map *) = quads ? add_pieces : add_map;
    size_t count = add(NULL, map), corners = quads ? 4 : 3;
    if (!count)
        return true;
    RTCGeometry geometry =
        rtcNewGeometry(device, quads ? RTC_GEOMETRY_TYPE_QUAD : RTC_GEOMETRY_TYPE_TRIANGLE);
    vertex *vertices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0,
                                               RTC_FORMAT_FLOAT3, sizeof(vertex), count);
    unsigned *indices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0,
                                                quads ? RTC_FORMAT_UINT4 : RTC_FORMAT_UINT3,
                                                corners * sizeof(unsigned), count / corners);
    if (vertices && indices) {
        add(vertices, map);
        for (unsigned i = 0; i < count; i++)
            indices[i] = i;
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
    }
    rtcReleaseGeometry(geometry);
    return vertices && indices;
}

RTCScene embree_scene(const cm_map *map, enum RTCBuildQuality quality)
{
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = rtcNewScene(device);
    if (attach(device, scene, map, false) && attach(device, scene, map, true)) {
        rtcSetSceneBuildQuality(scene, quality);
        rtcCommitScene(scene);
    } else {
        rtcReleaseScene(scene);
        scene = NULL;
    }
    rtcReleaseDevice(device);
    return scene;
}
