#include "mesh/panel_runs.h"
#include "map/pieces.h"
#include "mesh/height_cut.h"

#include <stdlib.h>

uint32_t chunk_showing(const mesh_job *job, int32_t x, int32_t z)
{
    cm_region region = job->options.region;
    return column_key(MAX(region.x, MIN(x, region.x + region.width - 1)) / CM_MESH_CHUNK,
                      MAX(region.z, MIN(z, region.z + region.height - 1)) / CM_MESH_CHUNK);
}

/* ---- One piece ---- */

static piece cut_piece(const mesh_job *job, piece whole)
{
    whole.bottom = MAX(whole.bottom, cut_height(job->options.bottom));
    whole.top = MIN(whole.top, cut_height(job->options.top));
    return whole;
}

/* Whether another piece, which hides it, goes on from its top or its bottom. */
static bool is_carried_on(const mesh_job *job, const piece *own, bool upward)
{
    cm_region home = {own->home.x, own->home.z, 1, 1};
    for (pieces near = pieces_kept_in(job->map, home, PANEL_PIECES); next_piece(&near);) {
        piece other = cut_piece(job, near.found);
        if ((upward ? other.bottom <= own->top && own->top < other.top
                    : other.bottom < own->bottom && own->bottom <= other.top) &&
            !line_order(&other.line, &own->line) && other.thickness >= own->thickness &&
            material_hides(other.material, own->material))
            return true;
    }
    return false;
}

/* Whether a face is level at a height, and no face of the next layer, if there is one, hides it. */
static bool shows_at(const float face[4], const float *next, float y)
{
    return fabs((double)face[0] - y) < PROUD / 2 && face_is_level(face) &&
           !(next && faces_equal(face, next));
}

/* Those that its thickness reaches, of the nine round its home. */
static cm_region columns_under(const piece *own, const panel_run *run)
{
    cm_vertex way = run_way(run), from = run->ends.from, to = run->ends.to;
    double wide = fabs(way.z) * run->half, deep = way.x * run->half;
    int32_t x = (int32_t)floor(from.x - wide), z = (int32_t)floor(MIN(from.z, to.z) - deep);
    cm_region reached = {x, z, (int32_t)ceil(to.x + wide) - x,
                         (int32_t)ceil(MAX(from.z, to.z) + deep) - z};
    return region_overlap(reached, (cm_region){own->home.x - 1, own->home.z - 1, 3, 3});
}

/* Moves its top and bottom clear of those of the layers that it passes through. Nothing is seen
 * from under the map, or under a cut. */
static void stand_proud(const mesh_job *job, const piece *own, panel_run *run)
{
    bool top = false, bottom = false;
    cm_region columns = columns_under(own, run);
    for (int32_t at = 0; at < columns.width * columns.height; at++) {
        stack stack =
            job_column(job, columns.x + at % columns.width, columns.z + at / columns.width);
        for (size_t i = 0; i < stack.count && face_lowest(stack.layers[i].bottom) < own->top; i++) {
            const cm_layer *layer = &stack.layers[i], *above = stack_above(stack, i);
            if (!piece_overlaps(own, face_lowest(layer->bottom), face_highest(layer->top)))
                continue;
            run->embedded = true;
            top = top || shows_at(layer->top, above ? above->bottom : NULL, own->top);
            bottom = bottom || shows_at(layer->bottom, i ? layer[-1].top : NULL, own->bottom);
        }
    }
    if (top && !is_carried_on(job, own, true))
        run->top = (float)(own->top + PROUD);
    if (bottom && own->bottom > cut_height(job->options.bottom) && !is_carried_on(job, own, false))
        run->bottom = (float)(own->bottom - PROUD);
}

/* Whether one of its faces lies along the sides of columns. */
static bool has_face_on_grid(const panel_run *run)
{
    double across = run->step.x ? run->ends.from.z : run->ends.from.x;
    return (!run->step.x || !run->step.z) && (fabs(remainder(across + run->half, 1)) < 1e-6 ||
                                              fabs(remainder(across - run->half, 1)) < 1e-6);
}

static panel_run run_of(const mesh_job *job, const piece *own)
{
    double cell = job->map->rules->cell;
    fixed_point from = own->line.from, step = shortest_step(&own->line);
    panel_run run = {own->material,
                     line_ends(&own->line),
                     step,
                     (int64_t)step.x * from.z - (int64_t)step.z * from.x,
                     own->thickness / 2 / cell,
                     own->bottom,
                     own->top,
                     .chunk = chunk_showing(job, own->home.x, own->home.z)};
    if (has_face_on_grid(&run))
        run.half += PROUD / cell;
    stand_proud(job, own, &run);
    return run;
}

/* ---- Merging ---- */

static double place_along(const panel_run *run, cm_vertex point)
{
    return run->step.x ? point.x : point.z;
}

static int start_order(const panel_run *a, const panel_run *b)
{
    return ORDER(place_along(a, a->ends.from), place_along(b, b->ends.from));
}

static int end_order(const panel_run *a, const panel_run *b)
{
    return ORDER(place_along(a, a->ends.to), place_along(b, b->ends.to));
}

/* 0 for two of one sheet, which may merge. */
static int sheet_order(const panel_run *a, const panel_run *b)
{
    const int orders[] = {ORDER(a->material->type, b->material->type),
                          ORDER(a->step.x, b->step.x),
                          ORDER(a->step.z, b->step.z),
                          ORDER(a->offset, b->offset),
                          ORDER(a->half, b->half),
                          ORDER(a->chunk, b->chunk)};
    return first_order(orders, COUNT_OF(orders));
}

static int compare_upward(const void *first, const void *second)
{
    const panel_run *a = first, *b = second;
    const int orders[] = {sheet_order(a, b), start_order(a, b), end_order(a, b),
                          ORDER(a->bottom, b->bottom)};
    return first_order(orders, COUNT_OF(orders));
}

static bool merge_upward(panel_run *run, const panel_run *next)
{
    if (sheet_order(run, next) || start_order(run, next) || end_order(run, next) ||
        next->bottom > run->top)
        return false;
    run->top = MAX(run->top, next->top);
    return true;
}

static int compare_along(const void *first, const void *second)
{
    const panel_run *a = first, *b = second;
    const int orders[] = {ORDER(is_translucent(a->material), is_translucent(b->material)),
                          ORDER(b->half, a->half),
                          ORDER(b->top, a->top),
                          ORDER(a->bottom, b->bottom),
                          sheet_order(a, b),
                          start_order(a, b)};
    return first_order(orders, COUNT_OF(orders));
}

static bool merge_along(panel_run *run, const panel_run *next)
{
    if (sheet_order(run, next) || run->bottom != next->bottom || run->top != next->top ||
        place_along(next, next->ends.from) > place_along(run, run->ends.to))
        return false;
    if (end_order(run, next) < 0)
        run->ends.to = next->ends.to;
    return true;
}

static void merge_runs(panel_run_list *runs, int (*compare)(const void *, const void *),
                       bool (*merge)(panel_run *, const panel_run *))
{
    vec_sort(runs, compare);
    size_t count = 0;
    for (size_t i = 0; i < runs->count; i++)
        if (count && merge(&runs->items[count - 1], &runs->items[i]))
            runs->items[count - 1].embedded |= runs->items[i].embedded;
        else
            runs->items[count++] = runs->items[i];
    runs->count = count;
}

bool gather_runs(const mesh_job *job, panel_run_list *runs)
{
    cm_region wide = region_grown(job->columns, PANEL_MARGIN);
    for (pieces near = pieces_kept_in(job->map, wide, PANEL_PIECES); next_piece(&near);) {
        piece own = cut_piece(job, near.found);
        if (own.bottom < own.top && !vec_push(runs, run_of(job, &own)))
            return false;
    }
    merge_runs(runs, compare_upward, merge_upward);
    merge_runs(runs, compare_along, merge_along);
    return true;
}
