/* Fits the placed layers into the map's columns, and refuses what does not fit. The difference that
 * it makes becomes layer commits, with equal neighbours merged into regions. */
#include "base/number.h"
#include "commit/layer_commits.h"
#include "stamp/rectangles.h"
#include "stamp/stamper.h"

#include <math.h>

enum {
    MOST_OVERLAPS = 20 /* that are reported */
};

/* Two placed layers, and the first column in which they meet. */
typedef struct layer_overlap {
    const placed_layer *later, *earlier;
    const stamp_column *target;
} layer_overlap;

typedef struct column_fit {
    const stamper *stamper;
    const stamp_column *target;
    float datum[4];
    column land;   /* what is left of the map's layers */
    column ground; /* and of the template's ground */
    column built;  /* its other layers */
    layer_overlap overlaps[MOST_OVERLAPS + 1];
    size_t overlap_count;
} column_fit;

/* For a run of glyphs, the very one that stands over the column. */
static source_position source_at(const placed_layer *placed, const stamp_column *target)
{
    source_position where = placed->source;
    int32_t along = (target->x - placed->region.x) + (target->z - placed->region.z);
    if ((placed->orientation.turns >= 2) != placed->orientation.mirror)
        along = placed->region.width * placed->region.height - 1 - along;
    if (where.drawn)
        where.column += (uint32_t)along;
    return where;
}

#define fail_layer(fit, placed, ...) \
    fail_from((fit)->stamper, source_at(placed, (fit)->target), __VA_ARGS__)

static cm_layer layer_of(const column_fit *fit, const placed_layer *placed)
{
    cm_layer layer = {.type = placed->type, .integrity = placed->integrity};
    for (int corner = 0; corner < 4; corner++) {
        layer.bottom[corner] = (float)(fit->datum[corner] + placed->bottom[corner]);
        layer.top[corner] = (float)(fit->datum[corner] + placed->top[corner]);
    }
    return layer;
}

static float highest_top(const stamper *stamper)
{
    float highest = 0;
    for (const stamp_column *target = stamper->columns.items; target < vec_end(&stamper->columns);
         target++) {
        const cm_layer *top = cm_map_layer(stamper->map, (cm_surface){target->x, target->z, -1});
        highest = top && target->count ? fmaxf(highest, face_highest(top->top)) : highest;
    }
    return highest;
}

static cm_status refuse_meeting(const column_fit *fit, const placed_layer *placed,
                                const cm_layer *met)
{
    bool may_top = fit->stamper->seat == CM_SEAT_LEVEL && is_solid(fit->stamper->map, met);
    return fail_layer(
        fit, placed, CM_REFUSED, "this meets %s at %d,%d, height %s" USE_REPLACE "%s%s",
        material_of(fit->stamper->map, met)->name, fit->target->x, fit->target->z,
        FLOAT(face_lowest(met->bottom)), may_top ? "; to stand it on top, set 'y' to " : "",
        may_top ? FLOAT(highest_top(fit->stamper)) : "");
}

/* Nothing but paving may lie on ground that is levelled, or hang lower than the template's top. */
static cm_status level_column(column_fit *fit)
{
    const stamper *stamper = fit->stamper;
    const placed_layer *lowest = column_layer(stamper, fit->target, 0);
    int paving = paving_index(stamper, column_stack(&fit->land));
    int ground = paving >= 0 ? paving : ground_index(stamper->map, column_stack(&fit->land));
    size_t above = ground < 0 ? 0 : (size_t)ground + 1;
    float ceiling = fit->datum[0];
    for (size_t i = 0; i < fit->target->count; i++) {
        cm_layer layer = layer_of(fit, column_layer(stamper, fit->target, i));
        ceiling = fmaxf(ceiling, face_highest(layer.top));
    }
    if (above < fit->land.count) {
        const cm_layer *standing = &fit->land.layers[above];
        float base = face_lowest(standing->bottom);
        if (base < ceiling || (ground >= 0 && base <= face_highest(fit->land.layers[ground].top))) {
            if (!stamper->replace)
                return refuse_meeting(fit, lowest, standing);
            fit->land.count = above;
        }
    }
    if (paving >= 0) {
        face_fill(fit->land.layers[paving].top, (float)stamper->y);
        return CM_OK;
    }
    if (ground < 0 && stamper->y > 0 && !stamper->replace)
        return fail_layer(fit, lowest, CM_REFUSED,
                          "there is no ground to level at %d,%d (seat: absolute needs none)",
                          fit->target->x, fit->target->z);
    if (!grade_ground(stamper, fit->target, &fit->land))
        return fail_layer(fit, lowest, CM_REFUSED,
                          "levelling %d,%d would cut into what is buried there" USE_REPLACE,
                          fit->target->x, fit->target->z);
    return CM_OK;
}

static cm_status check_heights(const column_fit *fit, const placed_layer *placed,
                               const cm_layer *layer)
{
    int32_t bound = fit->stamper->map->header.vertical_bounds;
    float low = face_lowest(layer->bottom), high = face_highest(layer->top);
    if (low < 0 || high > (float)bound)
        return fail_layer(fit, placed, CM_REFUSED,
                          "this reaches height %s at %d,%d, and leaves the map's 0 to %d",
                          FLOAT(low < 0 ? low : high), fit->target->x, fit->target->z, bound);
    if (!layer_has_volume(layer))
        return fail_layer(fit, placed, CM_REFUSED, "this is too thin to be stored at height %s",
                          FLOAT(low));
    return CM_OK;
}

static const char *overlap_cure(const placed_layer *later, const placed_layer *earlier)
{
    source_position a = later->source, b = earlier->source;
    if (a.path != b.path)
        return "move one, or give this layer replace: true to cut room for it";
    if (a.drawn && b.drawn && (a.line != b.line || a.column != b.column))
        return "raise its storey's y, or give the layer replace: true to cut room for it";
    return "give it replace: true to cut room for it";
}

static void describe_overlap(const stamper *stamper, const layer_overlap *overlap, const char *more,
                             cm_error *error)
{
    source_position here = source_at(overlap->later, overlap->target);
    source_position there = source_at(overlap->earlier, overlap->target);
    error_set(error, CM_INVALID, "%s:%u:%u: this %s overlaps the %s of %s:%u:%u at %d,%d (%s)%s",
              here.path, here.line, here.column,
              cm_map_material(stamper->draft, overlap->later->type)->name,
              cm_map_material(stamper->draft, overlap->earlier->type)->name, there.path, there.line,
              there.column, overlap->target->x, overlap->target->z,
              overlap_cure(overlap->later, overlap->earlier), more);
}

/* The last is the error, and those before it are remarks. */
static cm_status refuse_overlaps(const column_fit *fit)
{
    size_t count = MIN(fit->overlap_count, (size_t)MOST_OVERLAPS);
    char more[64] = "";
    for (size_t i = 0; i + 1 < count; i++) {
        cm_error remark;
        describe_overlap(fit->stamper, &fit->overlaps[i], "", &remark);
        stamp_notify(fit->stamper, "%s", remark.message);
    }
    if (count > 1)
        (void)snprintf(more, sizeof more, "; there are %s%zu overlaps",
                       count < fit->overlap_count ? "more than " : "", count);
    describe_overlap(fit->stamper, &fit->overlaps[count - 1], more, fit->stamper->error);
    return CM_INVALID;
}

static cm_status note_overlap(column_fit *fit, layer_overlap found)
{
    for (size_t i = 0; i < fit->overlap_count; i++)
        if (fit->overlaps[i].later == found.later && fit->overlaps[i].earlier == found.earlier)
            return CM_OK;
    fit->overlaps[fit->overlap_count++] = found;
    return fit->overlap_count > MOST_OVERLAPS ? CM_INVALID : CM_OK;
}

/* Notes where the layer at `index` runs into what is left of earlier ones. Two runs of the same
 * wall may share a column, but a storey drawn just over another was surely meant to be above it. */
static cm_status check_overlap(column_fit *fit, size_t index, const cm_layer *layer)
{
    const placed_layer *placed = column_layer(fit->stamper, fit->target, index);
    bool overlaps = false;
    for (size_t i = 0; i < fit->built.count; i++)
        overlaps |= layers_meet(&fit->built.layers[i], layer);
    for (size_t i = index; overlaps && i-- > 0;) {
        const placed_layer *earlier = column_layer(fit->stamper, fit->target, i);
        cm_layer other = layer_of(fit, earlier);
        if (earlier->air || earlier->ground || !layers_meet(&other, layer))
            continue;
        if (layers_equal(&other, layer) && !placed->repeats)
            break;
        TRY(note_overlap(fit, (layer_overlap){placed, earlier, fit->target}));
    }
    return CM_OK;
}

static cm_status fit_layer(column_fit *fit, size_t index)
{
    const placed_layer *placed = column_layer(fit->stamper, fit->target, index);
    cm_layer layer = layer_of(fit, placed);
    column *own = placed->ground ? &fit->ground : &fit->built;
    if (placed->footing)
        return CM_OK;
    if (!placed->air && !placed->replace && !placed->ground)
        TRY(check_overlap(fit, index, &layer));
    TRY(check_heights(fit, placed, &layer));
    for (size_t i = 0; i < fit->land.count && !fit->stamper->replace; i++) {
        const cm_layer *there = &fit->land.layers[i];
        if (!material_of(fit->stamper->map, there)->natural && layers_meet(there, &layer))
            return refuse_meeting(fit, placed, there);
    }
    column_carve(&fit->land, &layer);
    column_carve(&fit->ground, &layer);
    column_carve(&fit->built, &layer);
    if (!placed->air)
        column_insert(own, column_place_for(own, &layer), &layer);
    if (fit->land.count + fit->ground.count + fit->built.count > CM_MAX_LAYERS)
        return fail_layer(fit, placed, CM_REFUSED, "column %d,%d would pass the limit of %d layers",
                          fit->target->x, fit->target->z, CM_MAX_LAYERS);
    return CM_OK;
}

static void add_to_column(column *whole, const column *more)
{
    for (const cm_layer *layer = more->layers; layer < more->layers + more->count; layer++)
        column_insert(whole, column_place_for(whole, layer), layer);
}

/* Leaves the finished column in `land`. */
static cm_status fit_column(column_fit *fit, const stamp_column *target)
{
    fit->target = target;
    fit->ground.count = fit->built.count = 0;
    column_copy(&fit->land, map_column(fit->stamper->map, target->x, target->z));
    if (target->count == 0) {
        /* An apron leaves alone what it cannot grade. */
        grade_ground(fit->stamper, target, &fit->land);
        return CM_OK;
    }
    seat_datum(fit->stamper, target->x, target->z, fit->datum);
    if (fit->stamper->seat == CM_SEAT_LEVEL)
        TRY(level_column(fit));
    for (size_t i = 0; i < target->count; i++)
        TRY(fit_layer(fit, i));
    add_to_column(&fit->land, &fit->ground);
    add_to_column(&fit->land, &fit->built);
    return CM_OK;
}

/* Refuses to build over a spawn of the map, or to dig it away. */
static cm_status spare_spawn(column_fit *fit, const cm_spawn *spawn)
{
    const stamper *stamper = fit->stamper;
    size_t found = keymap_get(&stamper->column_index, column_key(spawn->at.x, spawn->at.z));
    const cm_layer *floor = cm_map_layer(stamper->map, spawn->at);
    if (found == KEYMAP_ABSENT || !floor)
        return CM_OK;
    fit->target = &stamper->columns.items[found];
    seat_datum(stamper, spawn->at.x, spawn->at.z, fit->datum);
    bool levelled = stamper->seat == CM_SEAT_LEVEL && material_of(stamper->map, floor)->natural;
    double feet = levelled ? stamper->y : face_centre(floor->top);
    for (size_t i = 0; i < fit->target->count; i++) {
        const placed_layer *placed = column_layer(stamper, fit->target, i);
        cm_layer layer = layer_of(fit, placed);
        if (!placed->footing && face_highest(layer.top) >= feet &&
            face_lowest(layer.bottom) < feet + SPAWN_HEADROOM)
            return fail_layer(fit, placed, CM_REFUSED, MEETS_SPAWN, spawn->number, spawn->at.x,
                              spawn->at.z);
    }
    return CM_OK;
}

/* ---- The difference, as commits ---- */

typedef VEC(diff_op) diff_ops;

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

/* Adds how a column of the map must change to become `after`. */
static cm_status diff_column(const stamper *stamper, diff_ops *ops, int32_t x, int32_t z,
                             stack after)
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

static int compare_faces(const float a[4], const float b[4])
{
    for (int corner = 0; corner < 4; corner++)
        if (a[corner] != b[corner])
            return ORDER(a[corner], b[corner]);
    return 0;
}

/* 0 if two changes differ only in where they are made. Removals go first, from the top down; then
 * resizes, from the bottom up; then new layers. So every column is valid after every commit. */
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

static cm_status fit_and_diff(column_fit *fit, diff_ops *ops)
{
    for (size_t i = 0; i < fit->stamper->columns.count; i++) {
        const stamp_column *target = &fit->stamper->columns.items[i];
        TRY(fit_column(fit, target));
        TRY(diff_column(fit->stamper, ops, target->x, target->z, column_stack(&fit->land)));
    }
    return CM_OK;
}

static cm_status fit_and_commit(stamper *stamper, column_fit *fit, diff_ops *ops)
{
    fit->stamper = stamper;
    cm_status status = fit_and_diff(fit, ops);
    TRY(fit->overlap_count && status != CM_NO_MEMORY ? refuse_overlaps(fit) : status);
    for (size_t i = 0; !stamper->replace && cm_map_spawn(stamper->map, i); i++)
        TRY(spare_spawn(fit, cm_map_spawn(stamper->map, i)));
    ops->count =
        merge_rectangles(ops->items, ops->count, sizeof(diff_op), compare_effects, compare_by_rows);
    for (const diff_op *change = ops->items; change && change < vec_end(ops); change++)
        TRY(commit_change(stamper, change));
    return CM_OK;
}

cm_status fit_columns(stamper *stamper)
{
    diff_ops ops = {0};
    column_fit *fit = cm_calloc(1, sizeof *fit); /* too large for a small stack */
    cm_status status = fit ? fit_and_commit(stamper, fit, &ops) : fail_memory(stamper->error);
    cm_free(fit);
    cm_free(ops.items);
    return status;
}
