#include "stamp/layer_diff.h"
#include "commit/layer_commits.h"
#include "stamp/rectangles.h"

/* The layer of `after`, from `first` on, that `old` has become; `after.count` if it is gone.
 * Resizing a layer, in place of making it anew, keeps whatever stands on it. */
static size_t successor(const cm_map *map, const cm_layer *old, stack after, size_t first)
{
    for (size_t i = first; i < after.count; i++)
        if (layers_equal(old, &after.layers[i]))
            return i;
    for (size_t i = first; i < after.count; i++) {
        const cm_layer *layer = &after.layers[i];
        if (layer->type == old->type && layer->integrity == old->integrity &&
            (material_of(map, old)->natural || faces_equal(layer->bottom, old->bottom)))
            return i;
    }
    return after.count;
}

cm_status diff_column(const stamper *stamper, diff_ops *ops, int32_t x, int32_t z, stack after)
{
    stack before = map_column(stamper->map, x, z);
    cm_region cell = {x, z, 1, 1};
    size_t next = 0;
    int32_t kept = 0;
    if (!vec_reserve(ops, before.count + after.count + 1))
        return fail_memory(stamper->error);
    for (size_t i = 0; i < before.count; i++) {
        const cm_layer *old = &before.layers[i];
        size_t now = successor(stamper->map, old, after, next);
        bool in_the_way = next > 0 && !face_under(after.layers[next - 1].top, old->bottom);
        if (now == after.count || in_the_way) {
            ops->items[ops->count++] = (diff_op){cell, DIFF_REMOVE, .index = (int32_t)i};
            continue;
        }
        for (; next < now; next++)
            ops->items[ops->count++] = (diff_op){cell, DIFF_SET, 0, after.layers[next]};
        if (!layers_equal(old, &after.layers[now]))
            ops->items[ops->count++] = (diff_op){cell, DIFF_RESIZE, kept, after.layers[now]};
        next++;
        kept++;
    }
    for (; next < after.count; next++)
        ops->items[ops->count++] = (diff_op){cell, DIFF_SET, 0, after.layers[next]};
    return CM_OK;
}

/* ---- Merging ---- */

static int compare_faces(const float a[4], const float b[4])
{
    for (int corner = 0; corner < 4; corner++)
        if (a[corner] != b[corner])
            return ORDER(a[corner], b[corner]);
    return 0;
}

/* 0 if two changes differ only in where they are made. */
static int compare_effects(const void *first, const void *second)
{
    const diff_op *a = first, *b = second;
    if (a->kind != b->kind)
        return ORDER(a->kind, b->kind);
    if (a->index != b->index)
        return a->kind == DIFF_REMOVE ? ORDER(b->index, a->index) : ORDER(a->index, b->index);
    int order = compare_faces(a->layer.bottom, b->layer.bottom);
    if (order == 0)
        order = compare_faces(a->layer.top, b->layer.top);
    if (order == 0)
        order = ORDER(a->layer.type, b->layer.type);
    return order != 0 ? order : ORDER(a->layer.integrity, b->layer.integrity);
}

static int compare_by_rows(const void *first, const void *second)
{
    int order = compare_effects(first, second);
    return order != 0 ? order : compare_corners(first, second);
}

/* ---- Commits ---- */

static cm_status commit_change(stamper *stamper, const diff_op *change)
{
    if (change->kind == DIFF_SET) {
        set_layer_arguments set;
        form_init(set_layer_kind.form, &set);
        set.region = change->region;
        set.layer = layer_to_spec(stamper->draft, &change->layer);
        return add_commit(stamper, &set_layer_kind, &set);
    }
    resize_layer_arguments resize;
    form_init(resize_layer_kind.form, &resize);
    resize.selection.region = change->region;
    resize.selection.surface = change->index;
    if (change->kind == DIFF_REMOVE)
        return add_commit(stamper, &remove_layer_kind, &resize.selection);
    memcpy(resize.bottom, change->layer.bottom, sizeof resize.bottom);
    memcpy(resize.top, change->layer.top, sizeof resize.top);
    return add_commit(stamper, &resize_layer_kind, &resize);
}

cm_status commit_diff(stamper *stamper, diff_ops *ops)
{
    ops->count =
        merge_rectangles(ops->items, ops->count, sizeof(diff_op), compare_effects, compare_by_rows);
    for (size_t i = 0; i < ops->count; i++)
        TRY(commit_change(stamper, &ops->items[i]));
    return CM_OK;
}
