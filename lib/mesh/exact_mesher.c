/* The exact mesh, which is the shape that rays hit. Runs the stages in shell.h, and then welds
 * their triangles into indexed vertices. */
#include "mesh/shell.h"

#include <string.h>

typedef struct weld_entry {
    uint32_t previous; /* the one made before it at the same shell vertex */
    uint8_t type;
} weld_entry;

typedef struct welder {
    shell *shell;
    VEC(weld_entry) entries; /* for each vertex from `first` on */
    size_t first;
    colour_cache colours;
} welder;

/* Triangles of one material and normal share the mesh vertex at a shell vertex. */
static uint32_t vertex_at(welder *welder, shell_vertex *vertex, const shell_polygon *polygon)
{
    mesh_builder *builder = welder->shell->builder;
    for (uint32_t at = vertex->welded;
         at - welder->first < welder->entries.count && !builder->failed;) {
        weld_entry entry = welder->entries.items[at - welder->first];
        if (entry.type == polygon->type &&
            same_triple(builder->vertices.items[at].normal, polygon->normal))
            return at;
        at = entry.previous;
    }
    const cm_material *material = builder->map->materials[polygon->type];
    const float *colour = material_colour(&welder->colours, material);
    cm_mesh_vertex made;
    memcpy(made.position, vertex->position, sizeof made.position);
    memcpy(made.normal, polygon->normal, sizeof made.normal);
    memcpy(made.colour, colour, sizeof made.colour);
    shell_push(welder->shell, &welder->entries, (weld_entry){vertex->welded, polygon->type});
    return vertex->welded = builder_append(builder, &made, material);
}

static void weld(shell *shell)
{
    welder welder = {shell, .first = shell->builder->vertices.count};
    for (size_t i = 0; i < shell->triangles.count; i++) {
        const shell_triangle *triangle = &shell->triangles.items[i];
        if (triangle->removed)
            continue;
        const shell_polygon *polygon = &shell->polygons.items[triangle->polygon];
        uint32_t corners[3];
        for (int c = 0; c < 3; c++)
            corners[c] = vertex_at(&welder, &shell->vertices.items[triangle->vertices[c]], polygon);
        builder_triangle(shell->builder, polygon->type, corners[0], corners[1], corners[2]);
    }
    cm_free(welder.entries.items);
}

static void build(const mesh_job *job, mesh_builder *builder)
{
    shell shell = {.job = job, .builder = builder};
    for (int volume = OPAQUE_VOLUME; volume >= 0; volume--)
        if (job->present[volume] && shell_load(&shell, volume)) {
            shell_outline(&shell);
            shell_triangulate(&shell);
            shell_decimate(&shell);
            weld(&shell);
        }
    cm_free(shell.caps.items);
    cm_free(shell.vertices.items);
    cm_free(shell.points.items);
    cm_free(shell.polygons.items);
    cm_free(shell.triangles.items);
}

const mesher exact_mesher = {1, build};
