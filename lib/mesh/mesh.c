/* The public functions: they check the options, find the chunks and run the meshers. */
#include "base/number.h"
#include "map/pieces.h"
#include "mesh/door_mesh.h"
#include "mesh/height_cut.h"
#include "mesh/panel_mesh.h"
#include "mesh/storey_heights.h"

void cm_mesh_options_init(cm_mesh_options *options, size_t size)
{
    static const cm_mesh_options defaults = {.band = 0.5, .top = INFINITY};
    options_init(options, size, &defaults, sizeof defaults);
}

static cm_status take_options(const cm_map *map, const cm_mesh_options *given,
                              cm_mesh_options *options, cm_error *error)
{
    cm_mesh_options_init(options, sizeof *options);
    TRY(options_take(options, given, error));
    if (!(options->band >= 0 && options->band <= CM_MAX_VERTICAL_BOUNDS))
        return fail(error, CM_INVALID, "band must be from 0 to %d, not %s", CM_MAX_VERTICAL_BOUNDS,
                    REAL(options->band));
    if (!(options->bottom >= 0 && options->bottom < options->top))
        return fail(error, CM_INVALID, "bottom must be 0 or more and below top, not %s and %s",
                    REAL(options->bottom), REAL(options->top));
    if (options->smooth && options_cut(options))
        return fail(error, CM_INVALID, "a smooth mesh cannot be cut at a height");
    return map_take_region(map, &options->region, CM_INVALID, error);
}

static const mesher *mesher_for(const cm_mesh_options *options)
{
    return options->smooth ? &smooth_mesher : &exact_mesher;
}

static cm_region chunks_over(cm_region columns)
{
    ASSERT(!region_is_empty(columns));
    int32_t x = columns.x / CM_MESH_CHUNK, z = columns.z / CM_MESH_CHUNK;
    return (cm_region){x, z, (columns.x + columns.width - 1) / CM_MESH_CHUNK - x + 1,
                       (columns.z + columns.height - 1) / CM_MESH_CHUNK - z + 1};
}

cm_status cm_map_mesh_chunks(const cm_map *map, const cm_mesh_options *options, cm_region changed,
                             cm_region *chunks, cm_error *error)
{
    *chunks = (cm_region){0};
    cm_mesh_options taken;
    TRY(take_options(map, options, &taken, error));
    bool panels = map_has_pieces(map); /* which may reach into the region from outside it */
    int32_t reach = panels ? FURTHEST_REACH : mesher_for(&taken)->reach;
    cm_region seen = region_overlap(region_overlap(changed, map_region(map)),
                                    region_grown(taken.region, panels ? reach : 0));
    if (!region_is_empty(seen))
        *chunks = chunks_over(region_overlap(region_grown(seen, reach), taken.region));
    return CM_OK;
}

/* The furthest columns in reach can shape a volume's surface, but not bring it into the chunk. */
static void run_mesher(const mesher *mesher, mesh_job *job, mesh_builder *builder)
{
    ASSERT(!region_is_empty(job->columns));
    cm_region around =
        region_overlap(region_grown(job->columns, mesher->reach - 1), job->options.region);
    bool any = false;
    for (store_cursor at = cursor_over(&job->map->store, around); cursor_next(&at); any = true)
        for (size_t i = 0; i < at.stack.count; i++)
            job->present[volume_of(job->map, &at.stack.layers[i])] = true;
    if (any || !FAST_PATH(FAST_EARLY_OUTS))
        mesher->build(job, builder);
}

static void mesh_chunk(mesh_job *job, mesh_builder *builder)
{
    stack *cut = NULL;
    if (options_cut(&job->options) && !(job->cut = cut = cut_columns(job))) {
        builder->failed = true;
        return;
    }
    run_mesher(mesher_for(&job->options), job, builder);
    if (map_has_pieces(job->map))
        mesh_panels(job, builder);
    cm_free(cut);
}

cm_status cm_map_mesh(const cm_map *map, const cm_mesh_options *options, int32_t chunk_x,
                      int32_t chunk_z, cm_mesh **mesh, cm_error *error)
{
    *mesh = NULL;
    mesh_job job = {.map = map};
    TRY(take_options(map, options, &job.options, error));
    mesh_builder builder = {.map = map};
    if (region_holds(chunks_over(job.options.region), chunk_x, chunk_z)) {
        cm_region chunk = {chunk_x * CM_MESH_CHUNK, chunk_z * CM_MESH_CHUNK, CM_MESH_CHUNK,
                           CM_MESH_CHUNK};
        job.columns = region_overlap(chunk, job.options.region);
        mesh_chunk(&job, &builder);
    }
    return builder_finish(&builder, mesh, error);
}

cm_status cm_map_mesh_door(const cm_map *map, const cm_mesh_options *options, const char *name,
                           cm_mesh **mesh, cm_error *error)
{
    *mesh = NULL;
    cm_mesh_options taken;
    TRY(take_options(map, options, &taken, error));
    const cm_aperture *door = cm_map_find_aperture(map, name);
    if (!door)
        return fail(error, CM_INVALID, "there is no aperture '%s'", name);
    mesh_builder builder = {.map = map};
    double sill = door->y + SLACK;
    if (regions_meet(door->region, taken.region) && taken.bottom <= sill && sill < taken.top)
        mesh_door(door, &builder);
    return builder_finish(&builder, mesh, error);
}

cm_status cm_map_mesh_storeys(const cm_map *map, const cm_mesh_options *options, double *heights,
                              size_t capacity, size_t *count, cm_error *error)
{
    *count = 0;
    cm_mesh_options taken;
    TRY(take_options(map, options, &taken, error));
    return find_storeys(map, taken.region, heights, capacity, count) ? CM_OK : fail_memory(error);
}
