#include "wall_runs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

bool is_on_edge(const cm_map *map, cm_vertex at)
{
    const cm_header *size = cm_map_header(map);
    return fmin(fmin(at.x, size->width - at.x), fmin(at.z, size->height - at.z)) < RUN_ROUNDING;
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

/* 0 if they may be joined. */
static int kind_order(const wall_run *a, const wall_run *b)
{
    const int orders[] = {
        CLI_ORDER(a->material ? a->material->type : 0, b->material ? b->material->type : 0),
        strcmp(a->name ? a->name : "", b->name ? b->name : ""),
        CLI_ORDER(a->bottom, b->bottom),
        CLI_ORDER(a->top, b->top),
        CLI_ORDER(a->thickness, b->thickness),
        CLI_ORDER(a->integrity, b->integrity),
        CLI_ORDER(a->east, b->east),
        CLI_ORDER(a->south, b->south),
        CLI_ORDER(a->offset, b->offset)};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static int run_order(const void *first, const void *second)
{
    const wall_run *a = first, *b = second;
    int order = kind_order(a, b);
    return order ? order : CLI_ORDER(start_of(a), start_of(b));
}

void join_runs(cm_buffer *list)
{
    size_t count = cli_sort(list, sizeof(wall_run), run_order), kept = 0;
    wall_run *runs = CLI_ITEMS(wall_run, *list);
    for (size_t i = 0; i < count; i++) {
        wall_run *last = kept ? &runs[kept - 1] : NULL;
        if (!last || kind_order(last, &runs[i]) || start_of(&runs[i]) > end_of(last) + RUN_ROUNDING)
            runs[kept++] = runs[i];
        else if (end_of(&runs[i]) > end_of(last))
            last->ends.to = runs[i].ends.to;
    }
    list->size = kept * sizeof *runs;
}

/* The index of the first run that is on the same line and ends past the start of `part`. */
static size_t first_reaching(const cm_buffer *list, const wall_run *part)
{
    const wall_run *runs = CLI_ITEMS(wall_run, *list);
    size_t low = 0, high = CLI_COUNT(wall_run, *list);
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = kind_order(&runs[middle], part);
        if (order < 0 || (!order && end_of(&runs[middle]) <= start_of(part) + RUN_ROUNDING))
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
    return !kind_order(run, part) && start_of(run) < end_of(part) - RUN_ROUNDING ? run : NULL;
}

bool runs_cover(const cm_map *map, const cm_buffer *runs, const wall_run *part)
{
    const wall_run *run = overlapping(runs, first_reaching(runs, part), part);
    return run &&
           (start_of(run) <= start_of(part) + RUN_ROUNDING || is_on_edge(map, run->ends.from)) &&
           (end_of(run) >= end_of(part) - RUN_ROUNDING || is_on_edge(map, run->ends.to));
}

static void keep_up_to(cm_buffer *kept, wall_run run, cm_vertex end)
{
    run.ends.to = end;
    if (end_of(&run) > start_of(&run) + RUN_ROUNDING)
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
