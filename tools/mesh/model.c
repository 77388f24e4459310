#include "model.h"

#include <string.h>

cm_mesh_options model_storey(const mesh_model *model, size_t storey)
{
    cm_mesh_options options = model->options;
    if (storey > 0)
        options.bottom = model->partings[storey - 1];
    if (storey < model->parting_count)
        options.top = model->partings[storey];
    return options;
}

static void take_chunk(const mesh_model *model, const cm_mesh_options *options, int64_t number,
                       model_object *object)
{
    int32_t x = model->chunks.x + (int32_t)(number % model->chunks.width);
    int32_t z = model->chunks.z + (int32_t)(number / model->chunks.width);
    cm_error error;
    cli_check(cm_map_mesh(model->map, options, x, z, &object->mesh, &error), &error);
    if (!object->mesh->index_count)
        return;
    if (model->partings)
        snprintf(object->name, sizeof object->name, "storey_%zu_chunk_%d_%d", object->storey, x, z);
    else
        snprintf(object->name, sizeof object->name, "chunk_%d_%d", x, z);
}

static void take_door(const mesh_model *model, const cm_mesh_options *options, model_object *object)
{
    cm_error error;
    cli_check(cm_map_mesh_door(model->map, options, object->door->name, &object->mesh, &error),
              &error);
    snprintf(object->name, sizeof object->name, "%s", object->door->name);
}

bool model_next(mesh_model *model, model_object *object)
{
    cm_mesh_options options = model_storey(model, object->storey);
    int64_t chunks = (int64_t)model->chunks.width * model->chunks.height;
    do {
        cm_mesh_free(object->mesh);
        object->mesh = NULL;
        int64_t number = object->passed++;
        if (number < chunks)
            take_chunk(model, &options, number, object);
        else if ((object->door = cm_map_aperture(model->map, (size_t)(number - chunks))))
            take_door(model, &options, object);
        else
            return false;
    } while (!object->mesh->index_count);
    return model->has_triangles = true;
}

size_t model_add_material(mesh_model *model, const cm_mesh *mesh, const cm_mesh_part *part)
{
    for (size_t i = 0; i < model->material_count; i++)
        if (model->palette[i].material == part->material)
            return i;
    model_material *added = &model->palette[model->material_count];
    /* No material's name has a colon. */
    *added = (model_material){
        part->material, "smooth:land", {1, 1, 1, 1}, .translucent = part->translucent};
    if (part->material != CM_MESH_MIXED) {
        const cm_material *material = cm_map_material(model->map, part->material);
        added->name = material->name;
        added->porous = material->porous;
        memcpy(added->colour, mesh->vertices[mesh->indices[part->first]].colour,
               sizeof added->colour);
    }
    return model->material_count++;
}
