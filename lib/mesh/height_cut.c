#include "mesh/height_cut.h"

/* Gives how many layers are left. */
static size_t cut_layers(const cm_mesh_options *options, stack whole, cm_layer *kept)
{
    float bottom[4], top[4];
    face_fill(bottom, cut_height(options->bottom));
    face_fill(top, cut_height(options->top));
    size_t count = 0;
    for (size_t i = 0; i < whole.count; i++) {
        cm_layer upper, unused;
        layer_cut(&whole.layers[i], bottom, &unused, &upper);
        layer_cut(&upper, top, &kept[count], &unused);
        count += layer_has_volume(&kept[count]);
    }
    return count;
}

stack *cut_columns(const mesh_job *job)
{
    cm_region wide = region_grown(job->columns, FURTHEST_REACH);
    cm_region shown = region_overlap(wide, job->options.region);
    size_t columns = (size_t)region_area(wide), layers = 0;
    for (store_cursor at = cursor_over(&job->map->store, shown); cursor_next(&at);)
        layers += at.stack.count;
    stack *cut = cm_calloc(1, columns * sizeof *cut + layers * sizeof(cm_layer));
    if (!cut)
        return NULL;
    cm_layer *next = (cm_layer *)(cut + columns);
    for (store_cursor at = cursor_over(&job->map->store, shown); cursor_next(&at);) {
        size_t count = cut_layers(&job->options, at.stack, next);
        cut[region_cell(wide, at.x, at.z)] = (stack){next, count};
        next += count;
    }
    return cut;
}
