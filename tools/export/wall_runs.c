/* Joins the pieces of walls into long straight runs. */
#include "export.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ROUNDING 1e-9 /* columns by which the ends of two pieces that touch may differ */

/* ---- One run ---- */

static bool runs_backward(cm_line line)
{
    return line.to.x < line.from.x || (line.to.x == line.from.x && line.to.z < line.from.z);
}

static cm_line reversed_if(bool reverse, cm_line line)
{
    return reverse ? (cm_line){line.to, line.from} : line;
}

wall_run run_on(cm_line line, cm_line ends)
{
    line = reversed_if(runs_backward(line), line);
    int64_t x = llround(line.from.x * CM_LINE_GRID), z = llround(line.from.z * CM_LINE_GRID);
    int64_t east = llround(line.to.x * CM_LINE_GRID) - x;
    int64_t south = llround(line.to.z * CM_LINE_GRID) - z, divisor = east;
    for (int64_t rest = llabs(south), next; rest; rest = next) {
        next = divisor % rest;
        divisor = rest;
    }
    east /= divisor ? divisor : 1;
    south /= divisor ? divisor : 1;
    return (wall_run){east, south, east * z - south * x,
                      .ends = reversed_if(runs_backward(ends), ends)};
}

static bool is_on_edge(const cm_map *map, cm_vertex at)
{
    const cm_header *size = cm_map_header(map);
    return fmin(fmin(at.x, size->width - at.x), fmin(at.z, size->height - at.z)) < ROUNDING;
}

/* Where a slanting line is cut by the edge, it goes on to a point of the grid. Cut there again, it
 * is then exactly what it was. */
static cm_vertex exact_end(const cm_map *map, cm_vertex end, cm_vertex on_grid)
{
    bool same = fabs(end.x - on_grid.x) + fabs(end.z - on_grid.z) < ROUNDING;
    return same || is_on_edge(map, end) ? on_grid : end;
}

wall_run run_of_piece(const cm_map *map, const cm_piece *piece)
{
    return run_on(piece->line, (cm_line){exact_end(map, piece->ends.from, piece->line.from),
                                         exact_end(map, piece->ends.to, piece->line.to)});
}

/* The point of a line that is level with another, along the axis that the line runs more along. */
static cm_vertex held_to(cm_line line, cm_vertex at)
{
    double east = line.to.x - line.from.x, south = line.to.z - line.from.z;
    return fabs(east) >= fabs(south)
               ? (cm_vertex){at.x, line.from.z + (at.x - line.from.x) * south / east}
               : (cm_vertex){line.from.x + (at.z - line.from.z) * east / south, at.z};
}

bool is_a_line(cm_line line)
{
    return line.from.x != line.to.x || line.from.z != line.to.z;
}

cm_line aperture_ends(const cm_aperture *aperture)
{
    cm_line line = aperture->line, along = aperture->along;
    return is_a_line(along) ? (cm_line){held_to(along, line.from), held_to(along, line.to)} : line;
}

wall_run run_of_aperture(const cm_aperture *aperture)
{
    return run_on(is_a_line(aperture->along) ? aperture->along : aperture->line,
                  aperture_ends(aperture));
}

/* How far along a run's line a point is, by the axis that it runs more along. */
static double distance(const wall_run *run, cm_vertex at)
{
    return run->east >= llabs(run->south) ? at.x : run->south > 0 ? at.z : -at.z;
}

static double start_of(const wall_run *run)
{
    return distance(run, run->ends.from);
}

static double end_of(const wall_run *run)
{
    return distance(run, run->ends.to);
}

/* ---- Lists of them ---- */

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* 0 if they may be joined. */
static int kind_order(const wall_run *a, const wall_run *b)
{
    const int orders[] = {
        COMPARE(a->material ? a->material->type : 0, b->material ? b->material->type : 0),
        strcmp(a->name ? a->name : "", b->name ? b->name : ""),
        COMPARE(a->bottom, b->bottom),
        COMPARE(a->top, b->top),
        COMPARE(a->thickness, b->thickness),
        COMPARE(a->integrity, b->integrity),
        COMPARE(a->east, b->east),
        COMPARE(a->south, b->south),
        COMPARE(a->offset, b->offset)};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static int run_order(const void *first, const void *second)
{
    const wall_run *a = first, *b = second;
    int order = kind_order(a, b);
    return order ? order : COMPARE(start_of(a), start_of(b));
}

void join_runs(cm_buffer *list)
{
    size_t count = cli_sort(list, sizeof(wall_run), run_order), kept = 0;
    wall_run *runs = CLI_ITEMS(wall_run, *list);
    for (size_t i = 0; i < count; i++) {
        wall_run *last = kept ? &runs[kept - 1] : NULL;
        if (!last || kind_order(last, &runs[i]) || start_of(&runs[i]) > end_of(last) + ROUNDING)
            runs[kept++] = runs[i];
        else if (end_of(&runs[i]) > end_of(last))
            last->ends.to = runs[i].ends.to;
    }
    list->size = kept * sizeof *runs;
}

typedef struct run_lister {
    const export_job *job;
    bool all;
    cm_buffer runs;
} run_lister;

static void list_piece(void *context, const cm_piece *piece)
{
    run_lister *lister = context;
    if (!lister->all && !is_in_storey(lister->job, piece->ends, piece->bottom, piece->top))
        return;
    wall_run run = run_of_piece(lister->job->map, piece);
    run.material = piece->material;
    run.bottom = piece->bottom;
    run.top = piece->top;
    run.thickness = piece->thickness;
    run.integrity = piece->integrity;
    run.name = piece->name;
    cli_append(&lister->runs, &run, sizeof run);
}

cm_buffer list_panel_runs(const export_job *job, bool all)
{
    run_lister lister = {job, .all = all};
    cm_map_list_pieces(job->map, NULL, list_piece, &lister);
    join_runs(&lister.runs);
    return lister.runs;
}

/* The index of the first run that is on the same line and ends past the start of `part`. */
static size_t first_reaching(const cm_buffer *list, const wall_run *part)
{
    const wall_run *runs = CLI_ITEMS(wall_run, *list);
    size_t low = 0, high = CLI_COUNT(wall_run, *list);
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = kind_order(&runs[middle], part);
        if (order < 0 || (!order && end_of(&runs[middle]) <= start_of(part) + ROUNDING))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The run of that index, if it shares some length with `part`. */
static const wall_run *overlapping(const cm_buffer *list, size_t index, const wall_run *part)
{
    if (index == CLI_COUNT(wall_run, *list))
        return NULL;
    const wall_run *run = &CLI_ITEMS(wall_run, *list)[index];
    return !kind_order(run, part) && start_of(run) < end_of(part) - ROUNDING ? run : NULL;
}

bool runs_cover(const cm_map *map, const cm_buffer *runs, const wall_run *part)
{
    const wall_run *run = overlapping(runs, first_reaching(runs, part), part);
    return run && (start_of(run) <= start_of(part) + ROUNDING || is_on_edge(map, run->ends.from)) &&
           (end_of(run) >= end_of(part) - ROUNDING || is_on_edge(map, run->ends.to));
}

static void keep_up_to(cm_buffer *kept, wall_run run, cm_vertex end)
{
    run.ends.to = end;
    if (end_of(&run) > start_of(&run) + ROUNDING)
        cli_append(kept, &run, sizeof run);
}

void remove_runs(cm_buffer *runs, cm_buffer *parts)
{
    cm_buffer kept = {0};
    join_runs(parts);
    for (size_t i = 0; i < CLI_COUNT(wall_run, *runs); i++) {
        wall_run rest = CLI_ITEMS(wall_run, *runs)[i];
        const wall_run *part;
        for (size_t n = first_reaching(parts, &rest); (part = overlapping(parts, n, &rest)); n++) {
            keep_up_to(&kept, rest, part->ends.from);
            rest.ends.from = part->ends.to;
        }
        keep_up_to(&kept, rest, rest.ends.to);
    }
    cm_buffer_free(runs);
    *runs = kept;
}
