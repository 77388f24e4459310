/* The smooth mesh: marching cubes over the density field of each volume. A vertex depends only on
 * the edge of the lattice that it lies on, so chunks that share an edge make the same one. */
#include "base/keymap.h"
#include "mesh/cube_cases.h"
#include "mesh/density_field.h"

#include <string.h>

#define TURF_DROP 2 /* cells; a bank that is no higher wears the colour of its top */

typedef struct marcher {
    density_field field;
    mesh_builder *builder;
    cube_case cases[CUBE_CASES]; /* each worked out when first met */
    colour_cache colours;
    keymap welded; /* from an edge_key to its vertex */
} marcher;

typedef struct lattice_node {
    int32_t x, z, level;
} lattice_node;

/* Where the surface cuts an edge. */
typedef struct edge_crossing {
    lattice_node inside;
    double position[3]; /* columns, metres, columns */
    double gradient[3];
    double stratum; /* the height, in the inside column, that gives its colour */
} edge_crossing;

static const float *colour_of(marcher *m, int type)
{
    return material_colour(&m->colours, m->field.job->map->materials[type]);
}

/* The mean colour of the opaque ground from `y` up through the band, or to the open air. So a top
 * has its own colour, and each stratum takes over through the band beneath the one above. */
static void blend_strata(marcher *m, stack layers, double y, float colour[4])
{
    double sum[3] = {0}, total = 0, reached = y, end = y + m->field.job->options.band;
    int nearest = -1;
    for (size_t i = 0; i < layers.count && (total == 0 || reached < end); i++) {
        const cm_layer *layer = &layers.layers[i];
        if (volume_of(m->field.job->map, layer) != OPAQUE_VOLUME)
            continue;
        double top = face_centre(layer->top);
        if (nearest >= 0 && face_centre(layer->bottom) > reached)
            break;
        nearest = layer->type;
        if (top <= y)
            continue;
        double weight = MIN(top, end) - reached;
        if (weight <= 0)
            break;
        const float *own = colour_of(m, nearest);
        for (int channel = 0; channel < 3; channel++)
            sum[channel] += weight * own[channel];
        total += weight;
        reached = top;
    }
    memcpy(colour, colour_of(m, MAX(nearest, 0)), 4 * sizeof *colour);
    for (int channel = 0; channel < 3 && total > 0; channel++)
        colour[channel] = (float)(sum[channel] / total);
}

static double clear_of_ends(double share)
{
    return MAX(EDGE_MARGIN, MIN(share, 1 - EDGE_MARGIN));
}

static edge_crossing cross_vertical_edge(const density_field *field, lattice_node inside, int way)
{
    double y = level_height(field, inside.level);
    line_interval solid = density_interval(field, inside.x, inside.z, y);
    double face = way > 0 ? solid.top : solid.bottom, share = fabs(face - y) / field->step;
    edge_crossing made = {inside, {inside.x, face, inside.z}, .stratum = face};
    if (clear_of_ends(share) != share)
        made.position[1] = y + way * clear_of_ends(share) * field->step;
    density_gradient(field, inside.x, inside.z, face, made.gradient);
    made.gradient[1] = way;
    return made;
}

/* How far from the solid towards the air the density is 0. Both ends are measured from the face
 * that runs on from one to the other; where none does, as beside a deck, the side stays put. */
static double zero_share(const density_field *field, line_interval solid, line_interval air,
                         double y)
{
    bool tops_join = air.bottom >= solid.bottom, bottoms_join = air.top <= solid.top;
    if (!tops_join && !bottoms_join) /* water must not be flush with its bed */
        return field->volume == OPAQUE_VOLUME ? 0.5 : 0.5 - EDGE_MARGIN;
    bool by_top = tops_join && (!bottoms_join || y - air.bottom <= air.top - y);
    double depth = MIN(by_top ? solid.top - y : y - solid.bottom, field->limit);
    double clearance = MIN(by_top ? y - air.bottom : air.top - y, field->limit);
    return depth > 0 ? depth / (depth + clearance) : 0;
}

static edge_crossing cross_level_edge(const density_field *field, lattice_node inside, int dx,
                                      int dz)
{
    double y = level_height(field, inside.level), beyond[3];
    line_interval solid = density_interval(field, inside.x, inside.z, y);
    line_interval air = density_interval(field, inside.x + dx, inside.z + dz, y);
    bool hidden = density_line(field, inside.x, inside.z)->borrowed;
    double share = clear_of_ends(hidden ? 0 : zero_share(field, solid, air, y));
    edge_crossing made = {inside,
                          {inside.x + dx * share, y, inside.z + dz * share},
                          .stratum =
                              solid.top - air.bottom <= TURF_DROP * field->cell ? solid.top : y};
    density_gradient(field, inside.x, inside.z, y, made.gradient);
    density_gradient(field, inside.x + dx, inside.z + dz, y, beyond);
    for (int i = 0; i < 3; i++)
        made.gradient[i] += share * (beyond[i] - made.gradient[i]);
    /* Differences over two columns can miss a slot or a ridge that is one wide. */
    double *along = &made.gradient[dx ? 0 : 2];
    *along = (dx + dz) * MAX(*along * (dx + dz), EDGE_MARGIN);
    return made;
}

static cm_mesh_vertex vertex_at(marcher *m, const edge_crossing *at)
{
    const density_field *field = &m->field;
    const double *g = at->gradient;
    double length = sqrt(g[0] * g[0] + g[1] * g[1] + g[2] * g[2]);
    cm_mesh_vertex vertex = {
        .position = {(float)((at->position[0] + 0.5) * field->cell), (float)at->position[1],
                     (float)((at->position[2] + 0.5) * field->cell)},
        .normal = {(float)(g[0] / length), (float)(g[1] / length), (float)(g[2] / length)}};
    if (field->volume == OPAQUE_VOLUME)
        blend_strata(m, job_column(field->job, at->inside.x, at->inside.z), at->stratum,
                     vertex.colour);
    else
        memcpy(vertex.colour, colour_of(m, field->volume), sizeof vertex.colour);
    return vertex;
}

static lattice_node corner_of(lattice_node cube, int corner)
{
    return (lattice_node){cube.x + (corner >> AXIS_EAST & 1), cube.z + (corner >> AXIS_SOUTH & 1),
                          cube.level + (corner >> AXIS_UP & 1)};
}

/* The same in every chunk. */
static uint64_t edge_key(lattice_node start, int axis)
{
    ASSERT(start.x >= -1 && start.z >= -1 && start.level >= -1);
    return (uint64_t)(start.level + 1) << 36 | (uint64_t)(start.z + 1) << 19 |
           (uint64_t)(start.x + 1) << 2 | (uint64_t)axis;
}

static uint32_t vertex_on(marcher *m, lattice_node cube, unsigned inside, int edge)
{
    int axis = edge_axis(edge), start = edge_start(edge);
    uint64_t key = edge_key(corner_of(cube, start), axis);
    size_t known = keymap_get(&m->welded, key);
    if (known != KEYMAP_ABSENT)
        return (uint32_t)known;
    int way = inside >> start & 1 ? 1 : -1;
    lattice_node from = corner_of(cube, way > 0 ? start : start | 1 << axis);
    edge_crossing at = axis == AXIS_UP
                           ? cross_vertical_edge(&m->field, from, way)
                           : cross_level_edge(&m->field, from, axis == AXIS_EAST ? way : 0,
                                              axis == AXIS_SOUTH ? way : 0);
    cm_mesh_vertex vertex = vertex_at(m, &at);
    if (!keymap_put(&m->welded, key, m->builder->vertices.count))
        m->builder->failed = true;
    return builder_append(m->builder, &vertex, NULL);
}

static void march_cube(marcher *m, lattice_node cube, unsigned inside)
{
    cube_case *shape = &m->cases[inside];
    if (!shape->count)
        *shape = cube_triangles(inside);
    int32_t material = m->field.volume == OPAQUE_VOLUME ? CM_MESH_MIXED : m->field.volume;
    for (int i = 0; i < shape->count; i++) {
        uint32_t corners[3];
        for (int corner = 0; corner < 3; corner++)
            corners[corner] = vertex_on(m, cube, inside, shape->edges[i][corner]);
        builder_triangle(m->builder, material, corners[0], corners[1], corners[2]);
    }
}

/* The level of a line's next boundary; INT32_MAX past the last. */
static int32_t next_level(const density_field *field, sample_line rest)
{
    return rest.count ? field->boundaries.items[rest.first].level : INT32_MAX;
}

/* Climbs the cubes between four lines, skipping those that are all outside or all inside. `lower`
 * and `upper` have a bit for each inside corner of a cube's bottom and top. */
static void march_cube_stack(marcher *m, int32_t x, int32_t z)
{
    sample_line rest[4];
    lattice_node cube = {x, z, -1};
    for (int i = 0; i < 4; i++)
        rest[i] = *density_line(&m->field, corner_of(cube, i).x, corner_of(cube, i).z);
    for (unsigned lower = 0, upper = 0; !m->builder->failed; lower = upper, cube.level++) {
        int32_t next = INT32_MAX;
        for (int i = 0; i < 4; i++)
            next = MIN(next, next_level(&m->field, rest[i]));
        if (next == INT32_MAX)
            return;
        if (FAST_PATH(FAST_EARLY_OUTS) && (lower == 0 || lower == 15))
            cube.level = next - 1;
        for (int i = 0; i < 4; i++)
            if (next_level(&m->field, rest[i]) == cube.level + 1) {
                upper ^= 1U << i;
                rest[i].first++;
                rest[i].count--;
            }
        march_cube(m, cube, lower | upper << 4);
    }
}

/* A column has the stack of cubes to its south-east. Those at the region's north and west have
 * more. */
static void march_volume(marcher *m, const mesh_job *job, int volume)
{
    cm_region own = job->columns, all = job->options.region;
    m->builder->failed = m->builder->failed || !density_load(&m->field, job, volume);
    for (int32_t z = own.z - (own.z == all.z); z < own.z + own.height; z++)
        for (int32_t x = own.x - (own.x == all.x); x < own.x + own.width; x++)
            march_cube_stack(m, x, z);
    keymap_free(&m->welded);
}

static void build(const mesh_job *job, mesh_builder *builder)
{
    marcher m = {.builder = builder};
    for (int volume = OPAQUE_VOLUME; volume >= 0; volume--)
        if (job->present[volume])
            march_volume(&m, job, volume);
    cm_free(m.field.boundaries.items);
}

/* A bank's line depends on the columns round it. */
const mesher smooth_mesher = {DENSITY_PADDING + 1, build};
