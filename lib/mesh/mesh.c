/* cm_map_mesh: checks the options, finds the chunks and runs one of the meshers. */
#include "base/number.h"
#include "mesh/mesher.h"

void cm_mesh_options_init(cm_mesh_options *options, size_t size)
{
    static const cm_mesh_options defaults = {.band = 0.5};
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
    cm_region seen = region_overlap(changed, taken.region);
    if (!region_is_empty(seen))
        *chunks = chunks_over(
            region_overlap(region_grown(seen, mesher_for(&taken)->reach), taken.region));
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
        run_mesher(mesher_for(&job.options), &job, &builder);
    }
    return builder_finish(&builder, mesh, error);
}
