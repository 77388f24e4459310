#include "mesh/mesh_builder.h"

enum {
    MATERIAL_SLOTS = 257 /* CM_MESH_MIXED, then each number */
};

#define GENTLE_SLOPE 0.96f /* the cosine of 16 degrees */

/* The sRGB curve. Its power of 2.4 is a square times that square's fifth root, found by Newton's
 * method, since pow differs between C libraries. */
static float linear_light(uint32_t byte)
{
    double level = byte / 255.0;
    if (level <= 0.04045)
        return (float)(level / 12.92);
    double base = (level + 0.055) / 1.055, square = base * base, root = 1;
    for (int step = 0; step < 10; step++)
        root = (4 * root + square / (root * root * root * root)) / 5;
    return (float)(square * root);
}

const float *material_colour(colour_cache *cache, const cm_material *material)
{
    float *colour = cache->by_material[material->type];
    if (FAST_PATH(FAST_EARLY_OUTS) && colour[3] != 0)
        return colour;
    for (int channel = 0; channel < 3; channel++)
        colour[channel] = linear_light(material->colour >> (16 - 8 * channel) & 255);
    double least = material->porous ? 0.5 : 0.3;
    colour[3] = is_translucent(material) ? (float)MIN(least + 1.5 * material->opacity, 0.9) : 1;
    return colour;
}

/* Planar mapping. The ground is seen from above, so that a texture runs on over its facets. Any
 * other face is seen square on and upright, which keeps its lengths. */
static texture_point texture_point_of(const cm_mesh_vertex *vertex, const cm_material *material)
{
    const float *at = vertex->position, *normal = vertex->normal;
    if (!material || fabsf(normal[1]) > (material->natural ? 0 : GENTLE_SLOPE))
        return (texture_point){material && normal[1] < 0 ? -at[0] : at[0], at[2]};
    double x = normal[0], z = normal[2], level = sqrt(x * x + z * z);
    return (texture_point){(float)((at[0] * z - at[2] * x) / level),
                           (float)((at[0] * x + at[2] * z) * normal[1] / level - at[1] * level)};
}

uint32_t builder_append(mesh_builder *builder, const cm_mesh_vertex *vertex,
                        const cm_material *material)
{
    builder->failed = builder->failed || !vec_push(&builder->vertices, *vertex) ||
                      !vec_push(&builder->uv, texture_point_of(vertex, material));
    return builder->failed ? NO_VERTEX : (uint32_t)builder->vertices.count - 1;
}

/* About what finishing will hold at once: a vertex with its key, a triangle with its indices. */
static uint64_t bytes_needed(const mesh_builder *builder)
{
    return (uint64_t)builder->vertices.count *
               (sizeof(cm_mesh_vertex) + sizeof(texture_point) + 2 * sizeof(uint64_t)) +
           (uint64_t)builder->triangles.count * (sizeof(mesh_triangle) + 3 * sizeof(uint32_t));
}

void builder_triangle(mesh_builder *builder, int32_t material, uint32_t a, uint32_t b, uint32_t c)
{
    builder->failed = builder->failed ||
                      !vec_push(&builder->triangles, (mesh_triangle){{a, b, c}, material}) ||
                      bytes_needed(builder) > builder->map->memory_limit;
}

/* Lists the parts, and sets `next` to where each material's indices start. Gives how many. */
static size_t plan_parts(const mesh_builder *builder, cm_mesh_part *parts,
                         size_t next[MATERIAL_SLOTS])
{
    const cm_map *map = builder->map;
    size_t indices[MATERIAL_SLOTS] = {0}, count = 0, first = 0;
    for (size_t i = 0; i < builder->triangles.count; i++)
        indices[builder->triangles.items[i].material + 1] += 3;
    for (int translucent = 0; translucent < 2; translucent++)
        for (int32_t slot = 0; slot < MATERIAL_SLOTS; slot++) {
            if (!indices[slot] || (slot && is_translucent(map->materials[slot - 1])) != translucent)
                continue;
            parts[count++] = (cm_mesh_part){slot - 1, translucent, first, indices[slot]};
            next[slot] = first;
            first += indices[slot];
        }
    return count;
}

/* One block holds the mesh, its parts and its indices. The vertices stay where they are. */
static cm_mesh *assemble(const mesh_builder *builder)
{
    cm_mesh_part planned[MATERIAL_SLOTS];
    size_t next[MATERIAL_SLOTS], index_count = 3 * builder->triangles.count;
    size_t part_count = index_count ? plan_parts(builder, planned, next) : 0;
    cm_mesh *mesh = cm_malloc(sizeof *mesh + part_count * sizeof(cm_mesh_part) +
                              index_count * sizeof(uint32_t));
    if (!mesh)
        return NULL;
    cm_mesh_part *parts = (cm_mesh_part *)(mesh + 1);
    uint32_t *indices = (uint32_t *)(parts + part_count);
    for (size_t i = 0; i < part_count; i++)
        parts[i] = planned[i];
    for (size_t i = 0; i < builder->triangles.count; i++) {
        const mesh_triangle *triangle = &builder->triangles.items[i];
        for (int corner = 0; corner < 3; corner++)
            indices[next[triangle->material + 1]++] = triangle->corners[corner];
    }
    *mesh = (cm_mesh){builder->vertices.items,          indices,        parts,
                      builder->vertices.count,          index_count,    part_count,
                      (const float *)builder->uv.items, builder->origin};
    return mesh;
}

cm_status builder_finish(mesh_builder *builder, cm_mesh **mesh, cm_error *error)
{
    *mesh = !builder->failed && vec_trim(&builder->vertices) && vec_trim(&builder->uv)
                ? assemble(builder)
                : NULL;
    cm_free(builder->triangles.items);
    if (*mesh)
        return CM_OK;
    cm_free(builder->vertices.items);
    cm_free(builder->uv.items);
    TRY(memory_check(bytes_needed(builder), builder->map->memory_limit, "a chunk's mesh", error));
    return fail_memory(error);
}

void cm_mesh_free(cm_mesh *mesh)
{
    if (!mesh)
        return;
    cm_free((void *)mesh->vertices);
    cm_free((void *)mesh->uv);
    cm_free(mesh);
}
