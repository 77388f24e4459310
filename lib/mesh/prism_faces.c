#include "mesh/prism_faces.h"

#include <stdlib.h>
#include <string.h>

typedef struct rounded_corner {
    float x, z; /* metres */
} rounded_corner;

typedef struct prism_side {
    const cm_material *material;
    rounded_corner ends[2]; /* the lesser first, so that two which are back to back sort together */
    float bottom, top;
    bool reversed;
    cm_vertex normal;
} prism_side;

static int corner_order(rounded_corner a, rounded_corner b)
{
    return a.x != b.x ? ORDER(a.x, b.x) : ORDER(a.z, b.z);
}

/* A convex face, anticlockwise from outside. */
static void add_face(prism_faces *faces, const cm_material *material, cm_point normal,
                     const cm_point *corners, size_t count)
{
    cm_mesh_vertex vertex = {
        .normal = {(float)normal.x + 0.0f, (float)normal.y, (float)normal.z + 0.0f}}; /* no -0 */
    memcpy(vertex.colour, material_colour(&faces->colours, material), sizeof vertex.colour);
    uint32_t first = (uint32_t)faces->builder->vertices.count;
    for (size_t i = 0; i < count; i++) {
        vertex.position[0] = (float)corners[i].x;
        vertex.position[1] = (float)corners[i].y;
        vertex.position[2] = (float)corners[i].z;
        uint32_t last = builder_append(faces->builder, &vertex, material);
        if (i >= 2)
            builder_triangle(faces->builder, material->type, first, last - 1, last);
    }
}

static rounded_corner rounded_at(const convex_prism *solid, size_t corner, double cell)
{
    cm_vertex at = solid->corners[corner % solid->count].at;
    return (rounded_corner){(float)(at.x * cell) + 0.0f, (float)(at.z * cell) + 0.0f};
}

/* Sides that round to nothing are left out, and so is a prism that is then flat. */
void faces_add(prism_faces *faces, const convex_prism *solid)
{
    mesh_builder *builder = faces->builder;
    builder->failed = builder->failed || !vec_reserve(&faces->sides, solid->count);
    cm_point top[PRISM_CORNERS], bottom[PRISM_CORNERS];
    size_t count = 0;
    for (size_t i = 0; i < solid->count && !builder->failed; i++) {
        rounded_corner from = rounded_at(solid, i, builder->map->rules->cell);
        rounded_corner to = rounded_at(solid, i + 1, builder->map->rules->cell);
        int order = corner_order(from, to);
        if (!order)
            continue;
        faces->sides.items[faces->sides.count + count] =
            (prism_side){solid->material, {order < 0 ? from : to, order < 0 ? to : from},
                         solid->bottom,   solid->top,
                         order > 0,       solid->corners[i].normal};
        top[count++] = (cm_point){from.x, solid->top, from.z};
        bottom[PRISM_CORNERS - count] = (cm_point){from.x, solid->bottom, from.z};
    }
    if (count < 3)
        return;
    faces->sides.count += count;
    add_face(faces, solid->material, (cm_point){0, 1, 0}, top, count);
    add_face(faces, solid->material, (cm_point){0, -1, 0}, bottom + PRISM_CORNERS - count, count);
}

static int place_order(const prism_side *a, const prism_side *b)
{
    const int orders[] = {
        ORDER(a->material->type, b->material->type), corner_order(a->ends[0], b->ends[0]),
        corner_order(a->ends[1], b->ends[1]), ORDER(a->bottom, b->bottom), ORDER(a->top, b->top)};
    return first_order(orders, COUNT_OF(orders));
}

static int compare_sides(const void *first, const void *second)
{
    const prism_side *a = first, *b = second;
    const int orders[] = {place_order(a, b), ORDER(a->reversed, b->reversed),
                          ORDER(a->normal.x, b->normal.x), ORDER(a->normal.z, b->normal.z)};
    return first_order(orders, COUNT_OF(orders));
}

static void add_side(prism_faces *faces, const prism_side *side)
{
    rounded_corner from = side->ends[side->reversed], to = side->ends[!side->reversed];
    const cm_point corners[] = {{from.x, side->bottom, from.z},
                                {to.x, side->bottom, to.z},
                                {to.x, side->top, to.z},
                                {from.x, side->top, from.z}};
    add_face(faces, side->material, (cm_point){side->normal.x, 0, side->normal.z}, corners, 4);
}

void faces_finish(prism_faces *faces)
{
    vec_sort(&faces->sides, compare_sides);
    for (size_t i = 0; i < faces->sides.count; i++) {
        const prism_side *side = &faces->sides.items[i];
        if (i + 1 < faces->sides.count && side->reversed != side[1].reversed &&
            !place_order(side, side + 1))
            i++;
        else
            add_side(faces, side);
    }
    cm_free(faces->sides.items);
}
