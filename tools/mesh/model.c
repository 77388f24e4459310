#include "model.h"

#include <string.h>

bool model_next(mesh_model *model, model_chunk *chunk)
{
    cm_region chunks = model->chunks;
    cm_mesh_free(chunk->mesh);
    for (; chunk->passed < (int64_t)chunks.width * chunks.height; cm_mesh_free(chunk->mesh)) {
        chunk->x = chunks.x + (int32_t)(chunk->passed % chunks.width);
        chunk->z = chunks.z + (int32_t)(chunk->passed / chunks.width);
        chunk->passed++;
        cm_error error;
        cli_check(
            cm_map_mesh(model->map, &model->options, chunk->x, chunk->z, &chunk->mesh, &error),
            &error);
        if (chunk->mesh->index_count)
            return model->has_triangles = true;
    }
    chunk->mesh = NULL;
    return false;
}

size_t model_add_material(mesh_model *model, const cm_mesh *mesh, const cm_mesh_part *part)
{
    for (size_t i = 0; i < model->material_count; i++)
        if (model->palette[i].material == part->material)
            return i;
    model_material *added = &model->palette[model->material_count];
    /* No material's name has a colon. */
    *added = (model_material){part->material, "smooth:land", {1, 1, 1, 1}, part->translucent};
    if (part->material != CM_MESH_MIXED) {
        added->name = cm_map_material(model->map, part->material)->name;
        memcpy(added->colour, mesh->vertices[mesh->indices[part->first]].colour,
               sizeof added->colour);
    }
    return model->material_count++;
}
