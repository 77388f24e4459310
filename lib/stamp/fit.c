/* Fits the pieces into the map's columns, and refuses what does not fit. */
#include "base/number.h"
#include "stamp/site.h"

#include <math.h>
#include <stdlib.h>

#define USE_REPLACE " (move the template, or use --replace)"
#define SPAWN_HEADROOM 1.75 /* the default walker's height */

/* ---- Which pieces cover which columns ---- */

static cm_status list_cover(site *site)
{
    uint64_t count = 0, bytes_each = sizeof(uint64_t) + sizeof(plot) + 2 * sizeof(change);
    for (size_t i = 0; i < site->pieces.count; i++) {
        cm_region region = site->pieces.items[i].region;
        count += (uint64_t)region.width * (uint64_t)region.height;
        TRY(memory_check(count * bytes_each, site->map->memory_limit, "the template", site->error));
    }
    if (!vec_reserve(&site->cover, (size_t)count + 1))
        return fail_memory(site->error);
    for (size_t i = 0; i < site->pieces.count; i++) {
        cm_region region = site->pieces.items[i].region;
        for (int32_t z = region.z; z < region.z + region.height; z++)
            for (int32_t x = region.x; x < region.x + region.width; x++)
                site->cover.items[site->cover.count++] = (uint64_t)z << 48 | (uint64_t)x << 32 | i;
    }
    vec_sort(&site->cover, compare_uint64);
    return CM_OK;
}

cm_status find_plots(site *site)
{
    TRY(list_cover(site));
    for (size_t first = 0, end = 0; first < site->cover.count; first = end) {
        uint64_t where = site->cover.items[first] >> 32;
        while (end < site->cover.count && site->cover.items[end] >> 32 == where)
            end++;
        plot found = {.x = (int32_t)(where & 0xFFFF),
                      .z = (int32_t)(where >> 16),
                      .first = first,
                      .count = end - first};
        if (!keymap_put(&site->plot_at, column_key(found.x, found.z), site->plots.count) ||
            !vec_push(&site->plots, found))
            return fail_memory(site->error);
    }
    return CM_OK;
}

/* ---- One column ---- */

typedef struct fitting {
    const site *site;
    const plot *plot;
    float datum[4];
    column land;  /* what is left of the map's layers */
    column built; /* the template's own */
} fitting;

/* For a run of glyphs, the very one that stands over the plot. */
static origin origin_at(const piece *piece, const plot *plot)
{
    origin where = piece->origin;
    int32_t along = (plot->x - piece->region.x) + (plot->z - piece->region.z);
    if ((piece->bearing.turns >= 2) != piece->bearing.mirror)
        along = piece->region.width * piece->region.height - 1 - along;
    if (where.drawn)
        where.column += (uint32_t)along;
    return where;
}

#define fail_piece(fit, piece, ...) \
    fail_from((fit)->site, origin_at(piece, (fit)->plot), __VA_ARGS__)

static cm_layer layer_of(const fitting *fit, const piece *piece)
{
    cm_layer layer = {.type = piece->type, .integrity = piece->integrity};
    for (int corner = 0; corner < 4; corner++) {
        layer.bottom[corner] = (float)(fit->datum[corner] + piece->bottom[corner]);
        layer.top[corner] = (float)(fit->datum[corner] + piece->top[corner]);
    }
    return layer;
}

static float highest_top(const site *site)
{
    float highest = 0;
    for (const plot *plot = site->plots.items; plot < vec_end(&site->plots); plot++) {
        const cm_layer *top = cm_map_layer(site->map, (cm_surface){plot->x, plot->z, -1});
        highest = top && plot->count ? fmaxf(highest, face_highest(top->top)) : highest;
    }
    return highest;
}

static cm_status refuse_meeting(const fitting *fit, const piece *piece, const cm_layer *met)
{
    bool may_top = fit->site->seat == CM_SEAT_LEVEL && is_solid(fit->site->map, met);
    return fail_piece(
        fit, piece, CM_REFUSED, "this meets %s at %d,%d, height %s" USE_REPLACE "%s%s",
        material_of(fit->site->map, met)->name, fit->plot->x, fit->plot->z,
        FLOAT(face_lowest(met->bottom)), may_top ? "; to stand it on top, give --y " : "",
        may_top ? FLOAT(highest_top(fit->site)) : "");
}

/* Nothing but paving may lie on ground that is levelled, or hang lower than the template's top. */
static cm_status level_plot(fitting *fit)
{
    const site *site = fit->site;
    const piece *lowest = plot_piece(site, fit->plot, 0);
    int paving = paving_index(site, column_stack(&fit->land));
    int ground = paving >= 0 ? paving : ground_index(site->map, column_stack(&fit->land));
    size_t above = ground < 0 ? 0 : (size_t)ground + 1;
    float ceiling = fit->datum[0];
    for (size_t i = 0; i < fit->plot->count; i++) {
        cm_layer layer = layer_of(fit, plot_piece(site, fit->plot, i));
        ceiling = fmaxf(ceiling, face_highest(layer.top));
    }
    if (above < fit->land.count) {
        const cm_layer *standing = &fit->land.layers[above];
        float base = face_lowest(standing->bottom);
        if (base < ceiling || (ground >= 0 && base <= face_highest(fit->land.layers[ground].top))) {
            if (!site->replace)
                return refuse_meeting(fit, lowest, standing);
            fit->land.count = above;
        }
    }
    if (paving >= 0) {
        face_fill(fit->land.layers[paving].top, (float)site->y);
        return CM_OK;
    }
    if (ground < 0 && site->y > 0 && !site->replace)
        return fail_piece(fit, lowest, CM_REFUSED,
                          "there is no ground to level at %d,%d (seat: absolute needs none)",
                          fit->plot->x, fit->plot->z);
    if (!grade_ground(site, fit->plot, &fit->land))
        return fail_piece(fit, lowest, CM_REFUSED,
                          "levelling %d,%d would cut into what is buried there" USE_REPLACE,
                          fit->plot->x, fit->plot->z);
    return CM_OK;
}

static cm_status check_heights(const fitting *fit, const piece *piece, const cm_layer *layer)
{
    int32_t bound = fit->site->map->header.vertical_bounds;
    float low = face_lowest(layer->bottom), high = face_highest(layer->top);
    if (low < 0 || high > (float)bound)
        return fail_piece(fit, piece, CM_REFUSED,
                          "this reaches height %s at %d,%d, and leaves the map's 0 to %d",
                          FLOAT(low < 0 ? low : high), fit->plot->x, fit->plot->z, bound);
    if (!layer_has_volume(layer))
        return fail_piece(fit, piece, CM_REFUSED, "this is too thin to be stored at height %s",
                          FLOAT(low));
    return CM_OK;
}

static const char *overlap_cure(const piece *later, const piece *earlier)
{
    origin a = later->origin, b = earlier->origin;
    if (a.path != b.path)
        return "move one, or give this layer replace: true to cut room for it";
    if (a.drawn && b.drawn && (a.line != b.line || a.column != b.column))
        return "raise its storey's y, or give the layer replace: true to cut room for it";
    return "give it replace: true to cut room for it";
}

/* Refuses the piece at `index` if it runs into what is left of an earlier one. */
static cm_status check_overlap(const fitting *fit, size_t index, const cm_layer *layer)
{
    bool overlaps = false;
    for (size_t i = 0; i < fit->built.count; i++)
        overlaps |= layers_meet(&fit->built.layers[i], layer);
    for (size_t i = index; overlaps && i-- > 0;) {
        const piece *earlier = plot_piece(fit->site, fit->plot, i);
        cm_layer other = layer_of(fit, earlier);
        origin where = origin_at(earlier, fit->plot);
        if (!earlier->air && layers_meet(&other, layer))
            return fail_piece(fit, plot_piece(fit->site, fit->plot, index), CM_INVALID,
                              "this %s overlaps the %s of %s:%u:%u (%s)",
                              material_of(fit->site->draft, layer)->name,
                              material_of(fit->site->draft, &other)->name, where.path, where.line,
                              where.column,
                              overlap_cure(plot_piece(fit->site, fit->plot, index), earlier));
    }
    return CM_OK;
}

static cm_status fit_piece(fitting *fit, size_t index)
{
    const piece *piece = plot_piece(fit->site, fit->plot, index);
    cm_layer layer = layer_of(fit, piece);
    if (!piece->air && !piece->replace)
        TRY(check_overlap(fit, index, &layer));
    TRY(check_heights(fit, piece, &layer));
    for (size_t i = 0; i < fit->land.count && !fit->site->replace; i++) {
        const cm_layer *there = &fit->land.layers[i];
        if (!material_of(fit->site->map, there)->natural && layers_meet(there, &layer))
            return refuse_meeting(fit, piece, there);
    }
    column_carve(&fit->land, &layer);
    column_carve(&fit->built, &layer);
    if (!piece->air)
        column_insert(&fit->built, column_place_for(&fit->built, &layer), &layer);
    if (fit->land.count + fit->built.count > CM_MAX_LAYERS)
        return fail_piece(fit, piece, CM_REFUSED, "column %d,%d would pass the limit of %d layers",
                          fit->plot->x, fit->plot->z, CM_MAX_LAYERS);
    return CM_OK;
}

/* Leaves the finished column in `land`. */
static cm_status fit_plot(fitting *fit, const plot *plot)
{
    fit->plot = plot;
    fit->built.count = 0;
    column_copy(&fit->land, map_column(fit->site->map, plot->x, plot->z));
    if (plot->count == 0) {
        grade_ground(fit->site, plot, &fit->land); /* an apron leaves alone what it cannot grade */
        return CM_OK;
    }
    seat_datum(fit->site, plot->x, plot->z, fit->datum);
    if (fit->site->seat == CM_SEAT_LEVEL)
        TRY(level_plot(fit));
    for (size_t i = 0; i < plot->count; i++)
        TRY(fit_piece(fit, i));
    for (size_t i = 0; i < fit->built.count; i++) {
        const cm_layer *layer = &fit->built.layers[i];
        column_insert(&fit->land, column_place_for(&fit->land, layer), layer);
    }
    return CM_OK;
}

/* Refuses to build over a spawn of the map, or to dig it away. */
static cm_status spare_spawn(fitting *fit, const cm_spawn *spawn)
{
    const site *site = fit->site;
    size_t found = keymap_get(&site->plot_at, column_key(spawn->at.x, spawn->at.z));
    const cm_layer *floor = cm_map_layer(site->map, spawn->at);
    if (found == KEYMAP_ABSENT || !floor)
        return CM_OK;
    fit->plot = &site->plots.items[found];
    seat_datum(site, spawn->at.x, spawn->at.z, fit->datum);
    bool levelled = site->seat == CM_SEAT_LEVEL && material_of(site->map, floor)->natural;
    double feet = levelled ? site->y : face_centre(floor->top);
    for (size_t i = 0; i < fit->plot->count; i++) {
        const piece *piece = plot_piece(site, fit->plot, i);
        cm_layer layer = layer_of(fit, piece);
        if (face_highest(layer.top) >= feet && face_lowest(layer.bottom) < feet + SPAWN_HEADROOM)
            return fail_piece(fit, piece, CM_REFUSED, "this meets spawn %d at %d,%d" USE_REPLACE,
                              spawn->number, spawn->at.x, spawn->at.z);
    }
    return CM_OK;
}

cm_status fit_plots(site *site)
{
    fitting *fit = arena_zeroed(&site->arena, 1, sizeof *fit);
    if (!fit)
        return fail_memory(site->error);
    fit->site = site;
    for (size_t i = 0; i < site->plots.count; i++) {
        const plot *plot = &site->plots.items[i];
        TRY(fit_plot(fit, plot));
        TRY(note_changes(site, plot->x, plot->z, column_stack(&fit->land)));
    }
    for (size_t i = 0; !site->replace && cm_map_spawn(site->map, i); i++)
        TRY(spare_spawn(fit, cm_map_spawn(site->map, i)));
    return CM_OK;
}
