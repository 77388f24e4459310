#include "triangles.h"

#include "check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static cm_error error;

static void add_part(triangles *all, const cm_mesh *mesh, cm_mesh_part part)
{
    for (size_t i = part.first; i < part.first + part.count; i += 3) {
        triangle added = {.material = part.material, .body = part.translucent ? part.material : -1};
        for (size_t corner = 0; corner < 3; corner++) {
            CHECK(mesh->indices[i + corner] < mesh->vertex_count);
            added.corners[corner] = mesh->vertices[mesh->indices[i + corner]];
            memcpy(added.uv[corner], mesh->uv + 2 * (size_t)mesh->indices[i + corner],
                   sizeof added.uv[corner]);
        }
        CHECK(vec_push(all, added));
    }
}

void triangles_add(triangles *all, const cm_mesh *mesh)
{
    size_t next = 0;
    for (size_t i = 0; i < mesh->part_count; i++) {
        CHECK(i == 0 || mesh->parts[i - 1].translucent <= mesh->parts[i].translucent);
        CHECK_INT(mesh->parts[i].first, next);
        next += mesh->parts[i].count;
        add_part(all, mesh, mesh->parts[i]);
    }
    CHECK_INT(next, mesh->index_count);
}

triangles triangles_of(const cm_map *map, const cm_mesh_options *options)
{
    triangles all = {0};
    cm_region chunks, everywhere = {0, 0, CM_MAX_SIDE, CM_MAX_SIDE};
    CHECK_OK(cm_map_mesh_chunks(map, options, everywhere, &chunks, &error));
    for (int32_t z = chunks.z; z < chunks.z + chunks.height; z++)
        for (int32_t x = chunks.x; x < chunks.x + chunks.width; x++) {
            cm_mesh *mesh;
            CHECK_OK(cm_map_mesh(map, options, x, z, &mesh, &error));
            triangles_add(&all, mesh);
            cm_mesh_free(mesh);
        }
    return all;
}

typedef struct edge {
    float key[7]; /* the body, then both ends, the lesser first */
    int way;
} edge;

static int compare_floats(const float *a, const float *b, int count)
{
    for (int i = 0; i < count; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

static int compare_edges(const void *a, const void *b)
{
    return compare_floats(((const edge *)a)->key, ((const edge *)b)->key, 7);
}

void triangles_check_closed(triangles all)
{
    VEC(edge) edges = {0};
    for (size_t i = 0; i < 3 * all.count; i++) {
        const triangle *owner = &all.items[i / 3];
        const float *from = owner->corners[i % 3].position;
        const float *to = owner->corners[(i + 1) % 3].position;
        edge added = {{(float)owner->body}, compare_floats(to, from, 3)};
        memcpy(added.key + 1, added.way > 0 ? from : to, 3 * sizeof *from);
        memcpy(added.key + 4, added.way > 0 ? to : from, 3 * sizeof *from);
        CHECK(vec_push(&edges, added));
    }
    vec_sort(&edges, compare_edges);
    int balance = 0;
    for (size_t i = 0; i < edges.count; i++) {
        const edge *at = &edges.items[i];
        balance += at->way;
        if (balance && (i + 1 == edges.count || compare_edges(at, at + 1)))
            FAIL("body %g is open from %.9g,%.9g,%.9g to %.9g,%.9g,%.9g", at->key[0], at->key[1],
                 at->key[2], at->key[3], at->key[4], at->key[5], at->key[6]);
    }
    free(edges.items);
}

double triangle_facing(const triangle *triangle, double facing[3])
{
    double u[3], v[3];
    for (int axis = 0; axis < 3; axis++) {
        double origin = triangle->corners[0].position[axis];
        u[axis] = triangle->corners[1].position[axis] - origin;
        v[axis] = triangle->corners[2].position[axis] - origin;
    }
    for (int axis = 0; axis < 3; axis++)
        facing[axis] =
            u[(axis + 1) % 3] * v[(axis + 2) % 3] - u[(axis + 2) % 3] * v[(axis + 1) % 3];
    double length = sqrt(facing[0] * facing[0] + facing[1] * facing[1] + facing[2] * facing[2]);
    for (int axis = 0; axis < 3 && length > 0; axis++)
        facing[axis] /= length;
    return length / 2;
}

double triangles_volume(triangles all, int32_t body)
{
    double volume = 0, facing[3];
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i].body != body)
            continue;
        double area = triangle_facing(&all.items[i], facing);
        for (int axis = 0; axis < 3; axis++)
            volume += area * facing[axis] * all.items[i].corners[0].position[axis] / 3;
    }
    return volume;
}

static double determinant(cm_point a, cm_point b, cm_point c)
{
    return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) +
           a.z * (b.x * c.y - b.y * c.x);
}

/* By the signs of the ray's three volumes with the edges. */
double triangle_distance(const triangle *triangle, cm_point from, cm_point way, bool *from_outside)
{
    cm_point to[3];
    for (int i = 0; i < 3; i++) {
        const float *at = triangle->corners[i].position;
        to[i] = (cm_point){at[0] - from.x, at[1] - from.y, at[2] - from.z};
    }
    double a = determinant(way, to[0], to[1]), b = determinant(way, to[1], to[2]);
    if (a * b <= 0)
        return INFINITY;
    double c = determinant(way, to[2], to[0]);
    double distance = determinant(to[0], to[1], to[2]) / (a + b + c);
    *from_outside = a < 0;
    return a * c > 0 && distance > 0 ? distance : INFINITY;
}

int triangles_round(triangles all, cm_point point)
{
    int winding = 0;
    bool from_outside = false;
    for (size_t i = 0; i < all.count; i++)
        if (triangle_distance(&all.items[i], point, (cm_point){0.137, 1, 0.291}, &from_outside) <
            INFINITY)
            winding += from_outside ? -1 : 1;
    return winding;
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return size == 0 || memcmp(a, b, size) == 0;
}

bool meshes_equal(const cm_mesh *a, const cm_mesh *b)
{
    if (a->vertex_count != b->vertex_count || a->index_count != b->index_count ||
        a->part_count != b->part_count)
        return false;
    for (size_t i = 0; i < a->part_count; i++)
        if (a->parts[i].material != b->parts[i].material || a->parts[i].count != b->parts[i].count)
            return false;
    return same_bytes(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices) &&
           same_bytes(a->uv, b->uv, 2 * a->vertex_count * sizeof *a->uv) &&
           same_bytes(a->indices, b->indices, a->index_count * sizeof *a->indices);
}
