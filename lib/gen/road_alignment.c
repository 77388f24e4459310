#include "gen/road_alignment.h"

#include <stdlib.h>

/* Costs, in columns of level road. */
#define BRIDGE_COST 10.0
#define VOID_COST 100.0
#define SHORE_COST 3.0       /* of water under the road's edge */
#define OFF_STREET_COST 10.0 /* of crossing a town other than by its main streets */

enum {
    SAMPLES = 4, /* to each spacing of the lattice */
    SMOOTHING_PASSES = 3
};

static uint64_t segment_key(cm_column a, cm_column b)
{
    uint64_t one = column_key(a.x, a.z), other = column_key(b.x, b.z);
    return MIN(one, other) << 32 | MAX(one, other);
}

static const land_cell *nearest_cell(const land *land, double x, double z)
{
    return land_at(land, (int32_t)clamp(x + 0.5, 0, land->width - 1),
                   (int32_t)clamp(z + 0.5, 0, land->height - 1));
}

/* NULL outside every town. */
static const town *town_at(const town_sites *sites, cm_column at)
{
    for (int32_t i = 0; i < sites->count; i++) {
        const town *town = &sites->towns[i];
        if (FAST_PATH(FAST_EARLY_OUTS) && abs(at.x - town->x) > town->radius)
            continue;
        if (length_2d(at.x - town->x, at.z - town->z) <= town->radius)
            return town;
    }
    return NULL;
}

/* Of one column's length of road at x, z, from five samples across it. (`east`, `south`) leads from
 * its middle to one edge. Dry ground costs 1, and more as it tilts across the road. */
static double cross_section_cost(const land *land, double x, double z, double east, double south)
{
    const land_cell *across[5];
    for (int i = -2; i <= 2; i++)
        across[i + 2] = nearest_cell(land, x + east * i / 2, z + south * i / 2);
    if (is_gap(across[2]))
        return across[2]->use & USE_VOID ? VOID_COST : BRIDGE_COST;
    if (is_gap(across[1]) || is_gap(across[3]))
        return BRIDGE_COST;
    if (is_gap(across[0]) || is_gap(across[4]))
        return SHORE_COST;
    return 1 + fabs(cell_height(across[0]) - cell_height(across[4])) / 4;
}

/* `steepness` is the mean slope along the segment, as a share of the grade that is allowed. Up to 1
 * it costs a little. Beyond that the road needs cuttings or embankments, which cost much. */
static double terrain_cost(const road_aligner *aligner, cm_column from, cm_column to)
{
    const land *land = aligner->sites->land;
    double dx = to.x - from.x, dz = to.z - from.z, length = length_2d(dx, dz);
    double edge = (aligner->costs.half_width + 1) / length, ground = 0, climb = 0;
    double last = cell_height(land_at(land, from.x, from.z));
    int32_t count = (int32_t)(length * SAMPLES / aligner->sites->spacing);
    for (int32_t i = 1; i <= count; i++) {
        double x = from.x + dx * i / count, z = from.z + dz * i / count;
        const land_cell *middle = nearest_cell(land, x, z);
        ground += cross_section_cost(land, x, z, dz * edge, -dx * edge);
        climb += fabs(cell_height(middle) - last);
        last = cell_height(middle);
    }
    double steepness = climb / (length * land->map->rules->cell * aligner->costs.grade);
    return length * (ground / count + 0.5 * steepness * steepness + 4 * MAX(steepness - 1, 0));
}

static double segment_cost(const road_aligner *aligner, const town *within, cm_column from,
                           cm_column to)
{
    double length = length_2d(to.x - from.x, to.z - from.z);
    if (keymap_get(&aligner->segments, segment_key(from, to)) != KEYMAP_ABSENT)
        return length * aligner->costs.reuse;
    const town *town = within ? within : town_at(aligner->sites, to);
    if (!town)
        return terrain_cost(aligner, from, to);
    bool main_street =
        (from.x == town->x && to.x == town->x) || (from.z == town->z && to.z == town->z);
    if (main_street && !is_gap(land_at(aligner->sites->land, to.x, to.z)))
        return length;
    return terrain_cost(aligner, from, to) + (main_street ? 0 : length * OFF_STREET_COST);
}

/* The graph's columns are those of the lattice. */
static cm_column lattice_column(const road_aligner *aligner, cm_surface at)
{
    return (cm_column){at.x * aligner->sites->spacing, at.z * aligner->sites->spacing};
}

/* The eight neighbours and the eight knight's moves, so that a road can climb a hillside at a
 * slant. Costs are rounded up to 64ths, so their sums are exact. */
static bool list_segments(void *context, cm_surface at, step_list *steps)
{
    const road_aligner *aligner = context;
    cm_column from = lattice_column(aligner, at);
    const town *within = town_at(aligner->sites, from);
    steps->count = 0;
    for (int32_t dz = -2; dz <= 2; dz++)
        for (int32_t dx = -2; dx <= 2; dx++) {
            step step = {.to = {at.x + dx, at.z + dz, 0}};
            cm_column to = lattice_column(aligner, step.to);
            if (!((dx | dz) & 1) || !land_contains(aligner->sites->land, to.x, to.z))
                continue;
            step.cost = ceil(segment_cost(aligner, within, from, to) * 64) / 64;
            if (!vec_push(steps, step))
                return false;
        }
    return true;
}

/* Admissible, since no segment costs less for its length than 1 or `reuse`. */
static double estimate_rest(const void *context, const graph *graph, uint32_t node)
{
    const road_aligner *aligner = context;
    cm_column at = lattice_column(aligner, node_surface(graph, node));
    return MIN(aligner->costs.reuse, 1) * length_2d(at.x - aligner->goal.x, at.z - aligner->goal.z);
}

static bool add_point(road_aligner *aligner, uint32_t node)
{
    cm_column on_lattice = lattice_column(aligner, node_surface(&aligner->graph, node));
    size_t moved = keymap_get(&aligner->moved, column_key(on_lattice.x, on_lattice.z));
    if (moved != KEYMAP_ABSENT)
        return vec_push(&aligner->points, (control_point){on_lattice, key_x((uint32_t)moved),
                                                          key_z((uint32_t)moved), true});
    return vec_push(&aligner->points, (control_point){on_lattice, on_lattice.x, on_lattice.z,
                                                      town_at(aligner->sites, on_lattice) != NULL});
}

/* Every point can be reached, at a price. It searches backward, so that parents lead forward. */
static bool find_path(road_aligner *aligner, const town *from, const town *to)
{
    int32_t spacing = aligner->sites->spacing;
    ASSERT(from->x % spacing == 0 && from->z % spacing == 0);
    ASSERT(to->x % spacing == 0 && to->z % spacing == 0);
    graph_clear(&aligner->graph);
    aligner->graph.source = list_segments;
    aligner->graph.context = aligner;
    aligner->goal = (cm_column){from->x, from->z};
    astar_query query = {.limit = INFINITY, .estimate = estimate_rest, .context = aligner};
    query.start = graph_add(&aligner->graph, (cm_surface){to->x / spacing, to->z / spacing, 0});
    query.goal = graph_add(&aligner->graph, (cm_surface){from->x / spacing, from->z / spacing, 0});
    if (query.start == NO_NODE || query.goal == NO_NODE ||
        !astar_begin(&aligner->search, &aligner->graph, &query) ||
        !astar_advance(&aligner->search, SIZE_MAX))
        return false;
    aligner->points.count = 0;
    for (uint32_t node = query.goal; node != query.start;
         node = aligner->search.labels.items[node].parent)
        if (!add_point(aligner, node))
            return false;
    return add_point(aligner, query.start);
}

/* Laplacian smoothing. */
static void smooth_bends(control_point *points, size_t count)
{
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++)
        for (control_point *point = points + 1; point + 1 < points + count; point++)
            if (!point->fixed) {
                point->x = (point[-1].x + 4 * point->x + point[1].x) / 6;
                point->z = (point[-1].z + 4 * point->z + point[1].z) / 6;
            }
}

/* A point that only carries a straight line on replaces the last. */
static bool extend_line(road_aligner *aligner, cm_column to)
{
    if (aligner->line.count >= 2) {
        const cm_column *last = &aligner->line.items[aligner->line.count - 1];
        int64_t ax = last->x - last[-1].x, az = last->z - last[-1].z;
        int64_t bx = to.x - last->x, bz = to.z - last->z;
        aligner->line.count -= ax * bz == az * bx && ax * bx + az * bz >= 0;
    }
    return vec_push(&aligner->line, to);
}

bool align_road(road_aligner *aligner, road_costs costs, const town *from, const town *to)
{
    aligner->costs = costs;
    aligner->line.count = 0;
    if (!find_path(aligner, from, to))
        return false;
    smooth_bends(aligner->points.items, aligner->points.count);
    for (size_t i = 0; i < aligner->points.count; i++) {
        const control_point *point = &aligner->points.items[i];
        cm_column at = {(int32_t)round(point->x), (int32_t)round(point->z)};
        if (!extend_line(aligner, at) ||
            !keymap_put(&aligner->moved, column_key(point->on_lattice.x, point->on_lattice.z),
                        column_key(at.x, at.z)) ||
            (i > 0 && !keymap_put(&aligner->segments,
                                  segment_key(point[-1].on_lattice, point->on_lattice), 0)))
            return false;
    }
    return true;
}

void road_aligner_free(road_aligner *aligner)
{
    graph_clear(&aligner->graph);
    astar_free(&aligner->search);
    cm_free(aligner->points.items);
    cm_free(aligner->line.items);
    keymap_free(&aligner->moved);
    keymap_free(&aligner->segments);
}
