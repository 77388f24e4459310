/* Fits the placed layers into the map's columns, and refuses what does not fit. */
#include "base/number.h"
#include "stamp/layer_diff.h"
#include "stamp/seat.h"

#include <math.h>
#include <stdlib.h>

#define USE_REPLACE " (move the template, or use --replace)"
#define SPAWN_HEADROOM ((cm_walker)DEFAULT_WALKER).height

typedef struct column_fit {
    const stamper *stamper;
    const stamp_column *target;
    float datum[4];
    column land;  /* what is left of the map's layers */
    column built; /* the template's own */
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
        FLOAT(face_lowest(met->bottom)), may_top ? "; to stand it on top, give --y " : "",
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

/* Refuses the layer at `index` if it runs into what is left of an earlier one. */
static cm_status check_overlap(const column_fit *fit, size_t index, const cm_layer *layer)
{
    bool overlaps = false;
    for (size_t i = 0; i < fit->built.count; i++)
        overlaps |= layers_meet(&fit->built.layers[i], layer);
    for (size_t i = index; overlaps && i-- > 0;) {
        const placed_layer *earlier = column_layer(fit->stamper, fit->target, i);
        cm_layer other = layer_of(fit, earlier);
        source_position where = source_at(earlier, fit->target);
        if (!earlier->air && layers_meet(&other, layer))
            return fail_layer(
                fit, column_layer(fit->stamper, fit->target, index), CM_INVALID,
                "this %s overlaps the %s of %s:%u:%u (%s)",
                material_of(fit->stamper->draft, layer)->name,
                material_of(fit->stamper->draft, &other)->name, where.path, where.line,
                where.column,
                overlap_cure(column_layer(fit->stamper, fit->target, index), earlier));
    }
    return CM_OK;
}

static cm_status fit_layer(column_fit *fit, size_t index)
{
    const placed_layer *placed = column_layer(fit->stamper, fit->target, index);
    cm_layer layer = layer_of(fit, placed);
    if (!placed->air && !placed->replace)
        TRY(check_overlap(fit, index, &layer));
    TRY(check_heights(fit, placed, &layer));
    for (size_t i = 0; i < fit->land.count && !fit->stamper->replace; i++) {
        const cm_layer *there = &fit->land.layers[i];
        if (!material_of(fit->stamper->map, there)->natural && layers_meet(there, &layer))
            return refuse_meeting(fit, placed, there);
    }
    column_carve(&fit->land, &layer);
    column_carve(&fit->built, &layer);
    if (!placed->air)
        column_insert(&fit->built, column_place_for(&fit->built, &layer), &layer);
    if (fit->land.count + fit->built.count > CM_MAX_LAYERS)
        return fail_layer(fit, placed, CM_REFUSED, "column %d,%d would pass the limit of %d layers",
                          fit->target->x, fit->target->z, CM_MAX_LAYERS);
    return CM_OK;
}

/* Leaves the finished column in `land`. */
static cm_status fit_column(column_fit *fit, const stamp_column *target)
{
    fit->target = target;
    fit->built.count = 0;
    column_copy(&fit->land, map_column(fit->stamper->map, target->x, target->z));
    if (target->count == 0) {
        grade_ground(fit->stamper, target,
                     &fit->land); /* an apron leaves alone what it cannot grade */
        return CM_OK;
    }
    seat_datum(fit->stamper, target->x, target->z, fit->datum);
    if (fit->stamper->seat == CM_SEAT_LEVEL)
        TRY(level_column(fit));
    for (size_t i = 0; i < target->count; i++)
        TRY(fit_layer(fit, i));
    for (size_t i = 0; i < fit->built.count; i++) {
        const cm_layer *layer = &fit->built.layers[i];
        column_insert(&fit->land, column_place_for(&fit->land, layer), layer);
    }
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
        if (face_highest(layer.top) >= feet && face_lowest(layer.bottom) < feet + SPAWN_HEADROOM)
            return fail_layer(fit, placed, CM_REFUSED, "this meets spawn %d at %d,%d" USE_REPLACE,
                              spawn->number, spawn->at.x, spawn->at.z);
    }
    return CM_OK;
}

static cm_status fit_all(column_fit *fit, diff_ops *ops)
{
    const stamper *stamper = fit->stamper;
    for (size_t i = 0; i < stamper->columns.count; i++) {
        const stamp_column *target = &stamper->columns.items[i];
        TRY(fit_column(fit, target));
        TRY(diff_column(stamper, ops, target->x, target->z, column_stack(&fit->land)));
    }
    for (size_t i = 0; !stamper->replace && cm_map_spawn(stamper->map, i); i++)
        TRY(spare_spawn(fit, cm_map_spawn(stamper->map, i)));
    return CM_OK;
}

cm_status fit_columns(stamper *stamper)
{
    column_fit *fit = arena_zeroed(&stamper->arena, 1, sizeof *fit);
    diff_ops ops = {0};
    if (!fit)
        return fail_memory(stamper->error);
    fit->stamper = stamper;
    cm_status status = fit_all(fit, &ops);
    if (status == CM_OK)
        status = commit_diff(stamper, &ops);
    free(ops.items);
    return status;
}
