#include "mesh/panel_mesh.h"
#include "mesh/panel_joints.h"
#include "mesh/prism_faces.h"

enum {
    RUN_GRID_SIDE = CM_MESH_CHUNK + 2 * PANEL_MARGIN,
    /* Past this many, a run keeps its overlaps, so that triangles stay linear in the runs. */
    MOST_FRAGMENTS = 256
};

typedef struct run_entry {
    uint32_t run, next; /* entries count from 1 */
} run_entry;

typedef struct run_solid {
    convex_prism shape;
    size_t last_search; /* that found it */
} run_solid;

typedef struct panel_mesher {
    const mesh_job *job;
    panel_run_list runs;
    VEC(run_solid) solids;                              /* for each run */
    uint32_t first_entry[RUN_GRID_SIDE][RUN_GRID_SIDE]; /* of the runs that may reach a column */
    VEC(run_entry) entries;
    size_t searches;
    run_neighbours near;
    prism_list fragments;
} panel_mesher;

/* ---- Finding neighbours in a uniform grid ---- */

static int32_t grid_line(double at, int32_t start)
{
    return (int32_t)MAX(0, MIN(at - start + PANEL_MARGIN, RUN_GRID_SIDE - 1));
}

/* The cells that it may reach, however its ends are shaped, if it is at most a column thick. */
static cm_region cells_of(const panel_mesher *mesher, const panel_run *run)
{
    cm_region own = mesher->job->columns;
    cm_vertex from = run->ends.from, to = run->ends.to;
    double margin = LONGEST_JOINT * MIN(run->half, 0.5);
    int32_t x = grid_line(from.x - margin, own.x), z = grid_line(MIN(from.z, to.z) - margin, own.z);
    return (cm_region){x, z, grid_line(to.x + margin, own.x) - x + 1,
                       grid_line(MAX(from.z, to.z) + margin, own.z) - z + 1};
}

static bool index_runs(panel_mesher *mesher)
{
    for (uint32_t i = 0; i < mesher->runs.count; i++) {
        cm_region cells = cells_of(mesher, &mesher->runs.items[i]);
        if (!vec_reserve(&mesher->entries, (size_t)region_area(cells)) ||
            !vec_push(&mesher->solids, (run_solid){0}))
            return false;
        for (int32_t z = cells.z; z < cells.z + cells.height; z++)
            for (int32_t x = cells.x; x < cells.x + cells.width; x++) {
                uint32_t *first = &mesher->first_entry[z][x];
                mesher->entries.items[mesher->entries.count++] = (run_entry){i, *first};
                *first = (uint32_t)mesher->entries.count;
            }
    }
    return vec_reserve(&mesher->near, mesher->runs.count);
}

static void list_cell(panel_mesher *mesher, const panel_run *run, uint32_t first)
{
    for (uint32_t at = first; at; at = mesher->entries.items[at - 1].next) {
        uint32_t index = mesher->entries.items[at - 1].run;
        const panel_run *other = &mesher->runs.items[index];
        size_t *last_search = &mesher->solids.items[index].last_search;
        if (other == run || other->top <= run->bottom || run->top <= other->bottom ||
            *last_search == mesher->searches)
            continue;
        *last_search = mesher->searches;
        mesher->near.items[mesher->near.count++] = other;
    }
}

static void find_neighbours(panel_mesher *mesher, const panel_run *run)
{
    cm_region cells = cells_of(mesher, run);
    mesher->searches++;
    mesher->near.count = 0;
    for (int32_t z = cells.z; z < cells.z + cells.height; z++)
        for (int32_t x = cells.x; x < cells.x + cells.width; x++)
            list_cell(mesher, run, mesher->first_entry[z][x]);
}

/* ---- Solids ---- */

/* Nothing is cut at the edges of the map, so a wall along one keeps its thickness. */
static bool clip_to_region(const mesh_job *job, const panel_run *run, convex_prism *solid)
{
    cm_region region = job->options.region;
    double proud = run->embedded ? PROUD / job->map->rules->cell : 0;
    const cm_vertex corners[2] = {{region.x, region.z},
                                  {region.x + region.width, region.z + region.height}};
    const bool cut[4] = {region.z != 0, corners[1].x != job->map->header.width,
                         corners[1].z != job->map->header.height, region.x != 0};
    for (int side = 0; side < 4; side++) {
        cm_vertex normal = {side_dx(side), side_dz(side)};
        cm_vertex at = plan_moved(corners[side == CM_EAST || side == CM_SOUTH], normal, proud);
        if (cut[side])
            (void)prism_clip(solid, (prism_corner){at, normal});
    }
    return solid->count > 0;
}

static bool add_run(panel_mesher *mesher, size_t index, prism_faces *faces)
{
    const panel_run *run = &mesher->runs.items[index];
    prism_list *fragments = &mesher->fragments;
    convex_prism shape = mesher->solids.items[index].shape;
    if (!clip_to_region(mesher->job, run, &shape))
        return true;
    fragments->count = 0;
    if (!vec_push(fragments, shape))
        return false;
    find_neighbours(mesher, run);
    for (size_t i = 0; i < mesher->near.count && fragments->count < MOST_FRAGMENTS; i++) {
        size_t other = (size_t)(mesher->near.items[i] - mesher->runs.items);
        if (other < index && !prisms_subtract(fragments, &mesher->solids.items[other].shape))
            return false;
    }
    for (size_t i = 0; i < fragments->count; i++)
        faces_add(faces, &fragments->items[i]);
    return true;
}

/* A run needs only the shapes of those before it. */
static bool add_runs(panel_mesher *mesher, prism_faces *faces)
{
    const mesh_job *job = mesher->job;
    uint32_t own = chunk_showing(job, job->columns.x, job->columns.z);
    for (size_t i = 0; i < mesher->runs.count && !faces->builder->failed; i++) {
        const panel_run *run = &mesher->runs.items[i];
        find_neighbours(mesher, run);
        shape_run(run, &mesher->near, job->map->rules->cell, &mesher->solids.items[i].shape);
        if (run->chunk == own && !add_run(mesher, i, faces))
            return false;
    }
    return true;
}

void mesh_panels(const mesh_job *job, mesh_builder *builder)
{
    panel_mesher mesher = {.job = job};
    prism_faces faces = {.builder = builder};
    if (!gather_runs(job, &mesher.runs) || !index_runs(&mesher) || !add_runs(&mesher, &faces))
        builder->failed = true;
    faces_finish(&faces);
    cm_free(mesher.runs.items);
    cm_free(mesher.solids.items);
    cm_free(mesher.entries.items);
    cm_free((void *)mesher.near.items);
    cm_free(mesher.fragments.items);
}
