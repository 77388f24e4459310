#include "route/graph.h"

#include <math.h>
#include <stdlib.h>

_Static_assert(sizeof(node_edges) == CACHE_LINE, "a node's edges are one cache line");

/* ---- Air nodes ---- */

static int32_t level_of_place(const graph *graph, cm_surface at)
{
    ASSERT(graph->air.lattice);
    return air_level_near(graph->air.lattice->cell, air_height(at));
}

/* These two give the first node of the brick that holds a place, or NO_NODE. */

static uint32_t find_brick(const graph *graph, int32_t x, int32_t z, int32_t level)
{
    size_t number = keymap_get(&graph->air.brick_numbers, brick_key(x, z, level));
    return number == KEYMAP_ABSENT ? NO_NODE : graph->air.bricks.items[number].beside[NO_MOVE];
}

static uint32_t open_brick(graph *graph, int32_t x, int32_t z, int32_t level)
{
    air_graph *air = &graph->air;
    uint32_t first = find_brick(graph, x, z, level), number = (uint32_t)air->bricks.count;
    if (first != NO_NODE || graph_is_full(graph) || !vec_reserve(&graph->nodes, BRICK_NODES) ||
        !vec_reserve(&air->bricks, 1) ||
        !keymap_put(&air->brick_numbers, brick_key(x, z, level), number))
        return first;
    air_brick *brick = &air->bricks.items[air->bricks.count++];
    first = (uint32_t)graph->nodes.count;
    *brick = (air_brick){.level = level & -BRICK_SIDE};
    air->lowest = number ? MIN(air->lowest, brick->level) : brick->level;
    air->highest = MAX(air->highest, brick->level);
    for (int move = 0; move < AIR_MOVES; move++)
        brick->beside[move] = first;
    for (int slot = 0; slot < BRICK_NODES; slot++)
        graph->nodes.items[graph->nodes.count++] =
            (graph_node){(uint16_t)((x & -BRICK_SIDE) + slot % BRICK_SIDE),
                         (uint16_t)((z & -BRICK_SIDE) + slot / BRICK_SIDE % BRICK_SIDE),
                         .brick = number, .layer = (uint8_t)slot, .in_air = true};
    return first;
}

static uint32_t node_in_brick(uint32_t first, cm_surface at, int32_t level)
{
    return first == NO_NODE ? NO_NODE : first + brick_slot(at.x, at.z, level);
}

/* Opens the bricks that its moves lead to. */
static bool set_air_moves(graph *graph, uint32_t node, air_moves moves)
{
    const graph_node from = graph->nodes.items[node];
    brick_moves ends = moves_in_brick(from.layer);
    for (uint32_t left = moves.open; left; left &= left - 1) {
        int move = lowest_bit(left);
        uint32_t which = brick_after(&ends, move), first = node - from.layer;
        if (which == NO_MOVE || brick_of(graph, &from)->beside[which] != first)
            continue;
        first = open_brick(graph, from.x + move_dx(move), from.z + move_dz(move),
                           node_level(graph, &from) + move_dy(move));
        if (first == NO_NODE)
            return false;
        brick_of(graph, &from)->beside[which] = first;
    }
    brick_of(graph, &from)->open[from.layer] = moves.open;
    graph->nodes.items[node].no_stop = moves.no_stop;
    return true;
}

void graph_unlist_air(graph *graph, cm_region region)
{
    const air_graph *air = &graph->air;
    for (int32_t level = air->lowest; air->bricks.count && level <= air->highest;
         level += BRICK_SIDE)
        for (cm_region square = {0}; next_square(region, BRICK_SIDE, &square);) {
            uint32_t first = find_brick(graph, square.x, square.z, level);
            for (uint32_t slot = 0; first != NO_NODE && slot < BRICK_NODES; slot++)
                graph->nodes.items[first + slot].listed = false;
        }
}

/* ---- Nodes ---- */

static uint64_t tile_key(cm_surface at)
{
    return (uint64_t)((uint32_t)at.layer / TILE_LAYERS) << 32 |
           column_key(at.x >> CHUNK_SHIFT, at.z >> CHUNK_SHIFT);
}

bool graph_has_tile(const graph *graph, cm_surface at)
{
    return keymap_get(&graph->tiles, tile_key(at)) != KEYMAP_ABSENT;
}

uint32_t graph_first_in_column(const graph *graph, cm_surface at)
{
    size_t tile = keymap_get(&graph->tiles, tile_key(at));
    return tile == KEYMAP_ABSENT ? NO_NODE : graph->columns.items[tile + chunk_slot(at.x, at.z)];
}

static uint32_t find_layer(const graph *graph, uint32_t node, int32_t layer)
{
    while (node != NO_NODE && graph->nodes.items[node].layer != layer)
        node = graph->nodes.items[node].next;
    return node;
}

uint32_t graph_find(const graph *graph, cm_surface at)
{
    if (!is_air(at))
        return find_layer(graph, graph_first_in_column(graph, at), at.layer);
    int32_t level = level_of_place(graph, at);
    return node_in_brick(find_brick(graph, at.x, at.z, level), at, level);
}

/* Where a surface's tile starts in `columns`; KEYMAP_ABSENT when memory runs out. */
static size_t open_tile(graph *graph, cm_surface at)
{
    size_t tile = keymap_get(&graph->tiles, tile_key(at));
    if (tile != KEYMAP_ABSENT)
        return tile;
    tile = graph->columns.count;
    if (!vec_reserve(&graph->columns, CHUNK_COLUMNS) ||
        !keymap_put(&graph->tiles, tile_key(at), tile))
        return KEYMAP_ABSENT;
    for (int i = 0; i < CHUNK_COLUMNS; i++)
        graph->columns.items[graph->columns.count++] = NO_NODE;
    cm_surface corner = {at.x & -CHUNK_SIDE, at.z & -CHUNK_SIDE, at.layer & -TILE_LAYERS};
    graph->layers = MAX(graph->layers, corner.layer + TILE_LAYERS);
    return !graph->fill_tile || graph->fill_tile(graph, corner) ? tile : KEYMAP_ABSENT;
}

bool graph_open_tile(graph *graph, cm_surface at)
{
    return is_air(at) ? graph_add(graph, at) != NO_NODE : open_tile(graph, at) != KEYMAP_ABSENT;
}

static bool reserve_lines(graph *graph, size_t nodes)
{
    return graph->air.lattice ||
           (cache_lines_reserve(&graph->edges, nodes) &&
            (!graph->leap_lines || cache_lines_reserve(&graph->leaps, nodes * graph->leap_lines)));
}

static uint32_t add_in_tile(graph *graph, size_t tile, cm_surface at)
{
    uint32_t *first = &graph->columns.items[tile + chunk_slot(at.x, at.z)];
    uint32_t node = find_layer(graph, *first, at.layer);
    if (node != NO_NODE)
        return node;
    if (graph->nodes.count == NO_NODE || !reserve_lines(graph, graph->nodes.count + 1) ||
        !vec_push(&graph->nodes, (graph_node){(uint16_t)at.x, (uint16_t)at.z, .next = *first,
                                              .layer = (uint8_t)at.layer}))
        return NO_NODE;
    return *first = (uint32_t)graph->nodes.count - 1;
}

uint32_t graph_add(graph *graph, cm_surface at)
{
    if (is_air(at)) {
        int32_t level = level_of_place(graph, at);
        return node_in_brick(open_brick(graph, at.x, at.z, level), at, level);
    }
    size_t tile = open_tile(graph, at);
    return tile == KEYMAP_ABSENT ? NO_NODE : add_in_tile(graph, tile, at);
}

/* ---- Edges ---- */

/* NO_EDGE if it does not fit. */
static int64_t pack_edge(uint32_t from, uint32_t to, const step *step)
{
    int64_t gap = (int64_t)to - from, most_gap = INT64_MAX >> GAP_SHIFT;
    double parts = step->cost / COST_PART;
    bool leaps = step->kind == STEP_LEAP && !step->hazard;
    if ((step->kind != STEP_WALK && !leaps) || gap < -most_gap || gap > most_gap ||
        !(parts < COST_MASK) || parts != (double)(int64_t)parts)
        return NO_EDGE;
    int64_t pick = leaps ? (int)step->mode : 2 * step->hazard + (step->direction >= 4);
    int64_t word = gap * (INT64_C(1) << GAP_SHIFT) + (pick << COST_BITS) + (int64_t)parts;
    return leaps || packed_tiebreak(word) == step->tiebreak ? word : NO_EDGE;
}

/* Where most steps from a place end; KEYMAP_ABSENT if it has none yet. */
static size_t own_tile(const graph *graph, cm_surface from)
{
    return is_air(from) ? KEYMAP_ABSENT : keymap_get(&graph->tiles, tile_key(from));
}

static inline uint32_t add_end(graph *graph, size_t tile, cm_surface from, cm_surface to)
{
    return tile_key(to) == tile_key(from) && tile != KEYMAP_ABSENT ? add_in_tile(graph, tile, to)
                                                                   : graph_add(graph, to);
}

bool graph_add_edges(graph *graph, cm_surface from, const step_list *steps, edge_list *edges)
{
    size_t tile = own_tile(graph, from);
    if (!vec_reserve(edges, steps->count))
        return false;
    for (const step *step = steps->items; step < vec_end(steps); step++) {
        edge made = {add_end(graph, tile, from, step->to), step->cost, step->tiebreak};
        if (made.to == NO_NODE)
            return false;
        edges->items[edges->count++] = made;
    }
    return true;
}

static bool make_room_to_spill(air_graph *air, uint32_t node)
{
    while (air->spill_numbers.count <= node)
        if (!vec_push(&air->spill_numbers, 0))
            return false;
    uint32_t *number = &air->spill_numbers.items[node];
    if (!*number && vec_push(&air->spills, (spilled_edges){0}))
        *number = (uint32_t)air->spills.count;
    return *number;
}

static void drop_spill(graph *graph, uint32_t node)
{
    if (graph->nodes.items[node].spilled)
        cm_free(spill_of(graph, node)->items);
    graph->nodes.items[node].spilled = false;
}

/* Keeps the steps just listed as they are. */
static bool spill(graph *graph, uint32_t node, cm_surface at)
{
    const step_list *steps = &graph->steps;
    size_t tile = own_tile(graph, at);
    edge *edges = cm_malloc(steps->count * sizeof *edges);
    bool room = edges && (!graph->air.lattice || make_room_to_spill(&graph->air, node));
    for (size_t i = 0; room && i < steps->count; i++) {
        const step *step = &steps->items[i];
        edges[i] = (edge){add_end(graph, tile, at, step->to), step->cost, step->tiebreak};
        room = edges[i].to != NO_NODE;
        if (room && !is_air(step->to))
            graph->nodes.items[edges[i].to].no_stop = step->no_stop;
    }
    if (!room) {
        cm_free(edges);
        return false;
    }
    *spill_of(graph, node) = (spilled_edges){edges, steps->count};
    graph->nodes.items[node].spilled = true;
    return true;
}

/* Packs the steps just listed, or else spills them. Of leaps to one place, which are listed
 * together, it keeps the cheapest. */
static bool pack(graph *graph, uint32_t node, cm_surface at)
{
    int64_t words[MOST_UNSPILLED];
    size_t tile = own_tile(graph, at), walks = 0, end = PACKED_EDGES;
    for (const step *step = graph->steps.items; step < vec_end(&graph->steps); step++) {
        uint32_t to = add_end(graph, tile, at, step->to);
        if (to == NO_NODE)
            return false;
        int64_t word = pack_edge(node, to, step);
        bool leaps = step->kind == STEP_LEAP;
        graph->nodes.items[to].no_stop = step->no_stop;
        if (word == NO_EDGE ||
            (leaps ? end == (1 + graph->leap_lines) * PACKED_EDGES : walks == PACKED_EDGES))
            return spill(graph, node, at);
        if (!leaps)
            words[walks++] = word;
        else if (end == PACKED_EDGES || packed_gap(words[end - 1]) != packed_gap(word))
            words[end++] = word;
        else if (packed_parts(word) < packed_parts(words[end - 1]))
            words[end - 1] = word;
    }
    while (walks < PACKED_EDGES)
        words[walks++] = NO_EDGE;
    while (end % PACKED_EDGES)
        words[end++] = NO_EDGE;
    for (size_t line = 0; line < end / PACKED_EDGES; line++)
        memcpy(packed_line(graph, node, line), words + line * PACKED_EDGES, sizeof(node_edges));
    graph->nodes.items[node].leap_lines = (end / PACKED_EDGES - 1) & MOST_LEAP_LINES;
    return true;
}

bool graph_list(graph *graph, uint32_t node)
{
    cm_surface at = node_surface(graph, node);
    air_moves moves;
    drop_spill(graph, node);
    bool listed = is_air(at) ? graph->air.source(graph->context, at, &moves, &graph->steps) &&
                                   set_air_moves(graph, node, moves)
                             : graph->source(graph->context, at, &graph->steps);
    listed = listed && (graph->air.lattice ? !graph->steps.count || spill(graph, node, at)
                                           : pack(graph, node, at));
    return graph->nodes.items[node].listed = listed;
}

bool graph_list_tile(graph *graph, uint32_t node)
{
    enum {
        LARGE = 1 << 14, /* nodes */
        FEW_FLOORS = 4   /* in a column, on average; a search may need only one of many */
    };
    if (!FAST_PATH(FAST_STANCE_CACHE) || !graph->fill_tile || graph->air.lattice ||
        graph->nodes.count < LARGE || graph->nodes.count > FEW_FLOORS * graph->columns.count)
        return graph_list(graph, node);
    size_t tile = open_tile(graph, node_surface(graph, node));
    for (size_t slot = tile; slot < tile + CHUNK_COLUMNS; slot++)
        for (uint32_t id = graph->columns.items[slot]; id != NO_NODE;
             id = graph->nodes.items[id].next)
            if (!graph->nodes.items[id].listed && !graph_list(graph, id))
                return false;
    return true;
}

bool graph_edges_from(const graph *graph, uint32_t node, edge_list *edges)
{
    const graph_node *from = &graph->nodes.items[node];
    spilled_edges spilled = from->spilled ? *spill_of(graph, node) : (spilled_edges){0};
    edges->count = 0;
    if (!vec_reserve(edges, spilled.count + MOST_UNSPILLED))
        return false;
    if (from->spilled)
        memcpy(edges->items, spilled.items, (edges->count = spilled.count) * sizeof(edge));
    if (from->in_air) {
        const air_lattice *air = graph->air.lattice;
        brick_moves ends = moves_in_brick(from->layer);
        for (uint32_t left = brick_of(graph, from)->open[from->layer]; left; left &= left - 1) {
            int move = lowest_bit(left);
            edges->items[edges->count++] = (edge){node_after(brick_of(graph, from), &ends, move),
                                                  air->costs[move], air->tiebreaks[move]};
        }
    }
    if (from->spilled || graph->air.lattice)
        return true;
    for (size_t line = 0; line <= from->leap_lines; line++) {
        const int64_t *words = packed_line(graph, node, line);
        for (int i = 0; i < PACKED_EDGES && words[i] != NO_EDGE; i++)
            edges->items[edges->count++] = (edge){
                (uint32_t)(node + packed_gap(words[i])), (double)packed_parts(words[i]) * COST_PART,
                line ? packed_leap_tiebreak(graph, node, words[i]) : packed_tiebreak(words[i])};
    }
    return true;
}

static double air_move_cost(const graph *graph, const graph_node *from, const graph_node *to)
{
    int32_t east = to->x - from->x, south = to->z - from->z,
            up = node_level(graph, to) - node_level(graph, from),
            move = NO_MOVE + east + 3 * south + PLAN_MOVES * up;
    return MAX(abs(east), MAX(abs(south), abs(up))) == 1 &&
                   brick_of(graph, from)->open[from->layer] >> move & 1
               ? graph->air.lattice->costs[move]
               : INFINITY;
}

static double unpacked_cost(const graph *graph, uint32_t from, uint32_t to)
{
    const graph_node *start = &graph->nodes.items[from], *end = &graph->nodes.items[to];
    double least = start->in_air && end->in_air ? air_move_cost(graph, start, end) : INFINITY;
    if (least < INFINITY || !start->spilled)
        return least;
    spilled_edges own = *spill_of(graph, from);
    for (size_t i = 0; i < own.count; i++)
        if (own.items[i].to == to)
            least = MIN(least, own.items[i].cost);
    return least;
}

double graph_cost(const graph *graph, uint32_t from, uint32_t to)
{
    ASSERT(graph->nodes.items[from].listed);
    if (graph->nodes.items[from].spilled || graph->air.lattice)
        return unpacked_cost(graph, from, to);
    /* Less the gap sought, the word of another edge is negative or has high bits set. */
    uint64_t sought = (uint64_t)((int64_t)to - from) << GAP_SHIFT, least = COST_MASK;
    for (size_t line = 0; line <= graph->nodes.items[from].leap_lines; line++) {
        const int64_t *words = packed_line(graph, from, line);
        UNROLL(8)
        for (int i = 0; i < PACKED_EDGES; i++) {
            uint64_t parts = ((uint64_t)words[i] - sought) & ~(UINT64_C(3) << COST_BITS);
            least = MIN(least, parts);
        }
    }
    bool near = packed_gap((int64_t)sought) == (int64_t)to - from;
    return near && least < COST_MASK ? (double)(int64_t)least * COST_PART : INFINITY;
}

/* ---- The whole ---- */

static bool trim_lines(cache_lines *lines, size_t count)
{
    cache_lines moved;
    if (!count)
        return true;
    if (!cache_lines_resize(lines, count) || !cache_lines_copy(&moved, lines, count))
        return false;
    cm_free(lines->block);
    *lines = moved;
    return true;
}

bool graph_trim(graph *graph)
{
    return vec_trim(&graph->nodes) && vec_trim(&graph->columns) &&
           trim_lines(&graph->edges, graph->nodes.count) &&
           trim_lines(&graph->leaps, graph->nodes.count * graph->leap_lines);
}

bool graph_copy(graph *copy, const graph *original)
{
    size_t count = original->nodes.count;
    if (!count)
        return true;
    copy->source = original->source;
    copy->layers = original->layers;
    copy->leap_lines = original->leap_lines;
    copy->fill_tile = original->fill_tile;
    if (!vec_reserve(&copy->nodes, count) ||
        !vec_reserve(&copy->columns, original->columns.count) ||
        !cache_lines_copy(&copy->edges, &original->edges, count) ||
        !cache_lines_copy(&copy->leaps, &original->leaps, count * copy->leap_lines) ||
        !keymap_copy(&copy->tiles, &original->tiles))
        return false;
    for (; copy->columns.count < original->columns.count; copy->columns.count++)
        copy->columns.items[copy->columns.count] = original->columns.items[copy->columns.count];
    for (uint32_t node = 0; node < count; node++) {
        if (original->nodes.items[node].spilled) {
            spilled_edges *own = spill_of(copy, node);
            edge *items = cm_malloc(own->count * sizeof *items);
            if (!items)
                return false;
            own->items = memcpy(items, own->items, own->count * sizeof *items);
        }
        copy->nodes.items[copy->nodes.count++] = original->nodes.items[node];
    }
    return true;
}

void graph_clear(graph *graph)
{
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        drop_spill(graph, node);
    air_graph *air = &graph->air;
    cm_free(air->bricks.items);
    cm_free(air->spills.items);
    keymap_free(&air->brick_numbers);
    cm_free(air->spill_numbers.items);
    cm_free(graph->nodes.items);
    cm_free(graph->edges.block);
    cm_free(graph->leaps.block);
    cm_free(graph->columns.items);
    cm_free(graph->steps.items);
    keymap_free(&graph->tiles);
    *graph = (struct graph){graph->source, graph->context, .fill_tile = graph->fill_tile,
                            .leap_lines = graph->leap_lines,
                            .air = {air->lattice, air->source, .most_nodes = air->most_nodes}};
}
