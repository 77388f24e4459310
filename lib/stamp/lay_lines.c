/* Lays the things that have lines. The strokes of one wall are joined into trails, as in Euler's
 * problem, so that the outline of a room is one panel. */
#include "stamp/stamper.h"

#include <math.h>
#include <stdlib.h>

height_range panel_heights(const placed_thing *placed)
{
    const thing_location *where = &placed->thing->where;
    double height = ((const set_panel_arguments *)placed->thing->arguments)->panel.height;
    double bottom = isnan(where->bottom) ? 0 : cm_snap(where->bottom, placed->snap);
    double top = isnan(where->top)
                     ? bottom + (isnan(height) ? PANEL_HEIGHT : cm_snap(height, placed->snap))
                     : cm_snap(where->top, placed->snap);
    return (height_range){placed->y + bottom, placed->y + top};
}

/* Points are snapped here, so that every later move of them is exact. */
cm_status lay_line(stamper *stamper, placed_thing placed, const cm_vertex *points, size_t count)
{
    placed.points = arena_zeroed(&stamper->arena, count, sizeof *points);
    placed.point_count = count;
    if (!placed.points || !vec_push(&stamper->things, placed))
        return fail_memory(stamper->error);
    for (size_t i = 0; i < count; i++)
        placed.points[i] = fixed_vertex(snap_to_grid(points[i]));
    if (!is_panel(&placed) || panel_heights(&placed).high > panel_heights(&placed).low)
        return CM_OK;
    return fail_from(stamper, placed.source, CM_INVALID,
                     "the panel's top must be above its bottom, once they are snapped");
}

cm_region bounds_with_lines(const stamper *stamper, size_t first, cm_region bounds)
{
    cm_vertex low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    if (!region_is_empty(bounds)) {
        low = (cm_vertex){bounds.x, bounds.z};
        high = (cm_vertex){bounds.x + bounds.width, bounds.z + bounds.height};
    }
    for (size_t i = first; i < stamper->things.count; i++)
        for (size_t point = 0; point < stamper->things.items[i].point_count; point++) {
            cm_vertex at = stamper->things.items[i].points[point];
            low = (cm_vertex){fmin(low.x, floor(at.x)), fmin(low.z, floor(at.z))};
            high = (cm_vertex){fmax(high.x, ceil(at.x)), fmax(high.z, ceil(at.z))};
        }
    return isinf(low.x) ? bounds
                        : (cm_region){(int32_t)low.x, (int32_t)low.z, (int32_t)(high.x - low.x),
                                      (int32_t)(high.z - low.z)};
}

panel_parts parts_of_panel(const stamper *stamper, const placed_thing *placed)
{
    return (panel_parts){line_of(placed), map_region(stamper->map), .parts.ended = true};
}

bool next_panel_part(panel_parts *walk)
{
    clipped_line segment;
    while (!next_line_part(&walk->parts)) {
        if (++walk->index >= walk->line.points.count)
            return false;
        if (polyline_segment(&walk->line, walk->index, &segment))
            walk->parts = parts_of(segment, walk->whole);
    }
    return true;
}

/* ---- Trails ---- */

enum {
    HEADINGS = 8
};

/* Clockwise from east. */
static const cm_column headings[HEADINGS] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                             {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

/* One side or diagonal of a drawn panel. */
typedef struct wall_edge {
    placed_thing panel;
    size_t storey, rank; /* its place among its glyph's things: a later one may cut an earlier */
    cm_column from;
    int heading;
    bool taken;
} wall_edge;

typedef struct wall_graph {
    VEC(wall_edge) edges;
    keymap leaving; /* from an edge_key to an edge of the wall in hand */
    VEC(cm_vertex) trail;
} wall_graph;

static cm_column step_from(cm_column from, int heading)
{
    return (cm_column){from.x + headings[heading].x, from.z + headings[heading].z};
}

static uint64_t edge_key(cm_column from, int heading)
{
    return (uint64_t)(from.x + 2 * CM_MAX_SIDE) << 32 |
           (uint64_t)((from.z + 2 * CM_MAX_SIDE) * HEADINGS + heading);
}

/* 0 if they are parts of the same wall. */
static int compare_walls(const wall_edge *a, const wall_edge *b)
{
    const set_panel_arguments *p = a->panel.thing->arguments, *q = b->panel.thing->arguments;
    height_range p_heights = panel_heights(&a->panel), q_heights = panel_heights(&b->panel);
    const int orders[] = {ORDER(a->storey, b->storey),
                          ORDER(a->rank, b->rank),
                          ORDER(p_heights.low, q_heights.low),
                          ORDER(p_heights.high, q_heights.high),
                          strcmp(p->panel.type.text, q->panel.type.text),
                          strcmp(p->name ? p->name : "", q->name ? q->name : ""),
                          ORDER(fmax(p->panel.thickness, 0), fmax(q->panel.thickness, 0)),
                          ORDER(p->panel.integrity, q->panel.integrity)};
    return first_order(orders, COUNT_OF(orders));
}

static int compare_edges(const void *first, const void *second)
{
    const wall_edge *a = first, *b = second;
    int order = compare_walls(a, b);
    if (order == 0)
        order = ORDER(a->from.z, b->from.z);
    return order ? order : ORDER(edge_key(a->from, a->heading), edge_key(b->from, b->heading));
}

/* NULL if there is none that is not yet in a trail. */
static wall_edge *edge_from(const wall_graph *graph, cm_column from, int heading)
{
    size_t index = keymap_get(&graph->leaving, edge_key(from, heading));
    return index == KEYMAP_ABSENT || graph->edges.items[index].taken ? NULL
                                                                     : &graph->edges.items[index];
}

static int degree_of(const wall_graph *graph, cm_column corner)
{
    int count = 0;
    for (int heading = 0; heading < HEADINGS; heading++)
        count += edge_from(graph, corner, heading) != NULL;
    return count;
}

/* Walks from a corner as far as it can, straight on where there is a choice. */
static cm_status lay_trail(stamper *stamper, wall_graph *graph, cm_column at)
{
    const wall_edge *first = NULL;
    graph->trail.count = 0;
    for (int heading = 0, turns = 0;
         turns < HEADINGS && graph->trail.count + 1 < CM_MAX_LINE_POINTS;) {
        wall_edge *next = edge_from(graph, at, (heading + turns) % HEADINGS);
        if (!next) {
            turns++;
            continue;
        }
        if ((turns || !first) && !vec_push(&graph->trail, (cm_vertex){at.x, at.z}))
            return fail_memory(stamper->error);
        first = first ? first : next;
        next->taken = true;
        heading = (heading + turns) % HEADINGS;
        turns = 0;
        at = step_from(at, heading);
    }
    if (!first)
        return CM_OK;
    if (!vec_push(&graph->trail, (cm_vertex){at.x, at.z}))
        return fail_memory(stamper->error);
    return lay_line(stamper, first->panel, graph->trail.items, graph->trail.count);
}

/* Trails start at loose ends and junctions, and what is left over is loops. */
static cm_status lay_wall(stamper *stamper, wall_graph *graph, size_t first, size_t end)
{
    const wall_edge *edges = graph->edges.items;
    for (size_t i = first; i < end; i++) {
        cm_column to = step_from(edges[i].from, edges[i].heading);
        if (!keymap_put(&graph->leaving, edge_key(edges[i].from, edges[i].heading), i) ||
            !keymap_put(&graph->leaving, edge_key(to, edges[i].heading + HEADINGS / 2), i))
            return fail_memory(stamper->error);
    }
    for (size_t i = first; i < end; i++) {
        const cm_column ends[] = {edges[i].from, step_from(edges[i].from, edges[i].heading)};
        for (size_t which = 0; which < COUNT_OF(ends); which++)
            if (degree_of(graph, ends[which]) % 2)
                TRY(lay_trail(stamper, graph, ends[which]));
    }
    for (size_t i = first; i < end; i++)
        while (!edges[i].taken)
            TRY(lay_trail(stamper, graph, edges[i].from));
    return CM_OK;
}

/* ---- Strokes ---- */

/* Every stroke heads east or southward. */
static bool add_edges(wall_graph *graph, const glyph_stroke *stroke, wall_edge edge)
{
    cm_column to = stroke->to;
    edge.from = stroke->from;
    edge.heading = to.z == edge.from.z ? 0 : 2 - ORDER(to.x, edge.from.x);
    for (; edge.from.x != to.x || edge.from.z != to.z;
         edge.from = step_from(edge.from, edge.heading))
        if (!vec_push(&graph->edges, edge))
            return false;
    return true;
}

static cm_status lay_stroke(stamper *stamper, const template_file *file, const glyph_stroke *stroke,
                            wall_graph *graph)
{
    const legend_entry *glyph = &file->glyphs.items[stroke->glyph];
    const cm_vertex ends[] = {{stroke->from.x, stroke->from.z}, {stroke->to.x, stroke->to.z}};
    double step = snap_step(stamper, file),
           y = cm_snap(file->storeys.items[stroke->storey].y, step);
    size_t panels = 0;
    for (size_t i = 0; i < glyph->thing_count; i++) {
        const thing_spec *thing = &file->glyph_things.items[glyph->first_thing + i];
        placed_thing placed = {.thing = thing,
                               .y = y + cm_snap(thing->where.y, step),
                               .snap = step,
                               .source = {file->path, stroke->line, stroke->column, true}};
        if (is_panel(&placed)) {
            if (!add_edges(graph, stroke, (wall_edge){placed, stroke->storey, .rank = panels++}))
                return fail_memory(stamper->error);
        } else if (thing->kind->shape & THING_HAS_LINE) {
            TRY(lay_line(stamper, placed, ends, COUNT_OF(ends)));
        }
    }
    return CM_OK;
}

static cm_status lay_graph(stamper *stamper, const template_file *file, wall_graph *graph)
{
    for (size_t i = 0; i < file->strokes.count; i++)
        TRY(lay_stroke(stamper, file, &file->strokes.items[i], graph));
    vec_sort(&graph->edges, compare_edges);
    for (size_t first = 0, end = 0; first < graph->edges.count; first = end) {
        while (end < graph->edges.count &&
               compare_walls(&graph->edges.items[first], &graph->edges.items[end]) == 0)
            end++;
        TRY(lay_wall(stamper, graph, first, end));
    }
    return CM_OK;
}

cm_status lay_strokes(stamper *stamper, const template_file *file)
{
    wall_graph graph = {0};
    cm_status status = lay_graph(stamper, file, &graph);
    cm_free(graph.edges.items);
    cm_free(graph.trail.items);
    keymap_free(&graph.leaving);
    return status;
}
