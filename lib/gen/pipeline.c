#include "gen/pipeline.h"

#include "base/hash.h"
#include "gen/stage_scatter.h"
#include "map/invariants.h"

const recipe_stage *const stages[] = {
    &relief_stage, &biomes_stage, &towns_stage,   &roads_stage,
    &ramps_stage,  &cover_stage,  &dungeon_stage, &scatter_stage, /* on whatever land is left */
    &teams_stage,  NULL,
};

_Static_assert(COUNT_OF(stages) <= MOST_STAGES + 1, "a recipe has room for every stage");

/* ---- From cells to layers ---- */

enum {
    BANDS = 16,
    MOST_LAID = MOST_STRATA + MOST_SCATTERED + 2 /* with bedrock and water */
};

typedef struct layer_job {
    int32_t across, down; /* chunks */
    chunk **chunks;       /* NULL where there are no layers */
    cm_status status[BANDS];
    cm_error errors[BANDS];
} layer_job;

/* Adds a layer from the top of the last up to `top`, unless it would have no volume. */
static size_t add_layer(const cm_map *map, cm_layer *layers, size_t count, uint8_t type,
                        const float top[4])
{
    cm_layer *layer = &layers[count];
    *layer = fresh_layer(map, type);
    if (count)
        memcpy(layer->bottom, layer[-1].top, sizeof layer->bottom);
    for (int corner = 0; corner < 4; corner++)
        layer->top[corner] = MAX(top[corner], layer->bottom[corner]);
    return count + layer_has_volume(layer);
}

static size_t lay_ground(const land *land, const land_cell *cell, cm_layer *layers)
{
    const biome_palette *palette = &land->palettes[cell->biome];
    float top[4];
    for (int corner = 0; corner < 4; corner++)
        top[corner] = MIN(BEDROCK_TOP, cell->top[corner] / 2);
    size_t count = add_layer(land->map, layers, 0, CM_MATERIAL_BEDROCK, top);
    for (size_t i = palette->count; i-- > 1;) {
        for (int corner = 0; corner < 4; corner++)
            top[corner] = cell->top[corner] - palette->floors[i - 1];
        count = add_layer(land->map, layers, count, palette->types[i], top);
    }
    uint8_t cover = cell->surface ? (uint8_t)(cell->surface - 1) : palette->types[0];
    return add_layer(land->map, layers, count, cover, cell->top);
}

static size_t lay_column(const land *land, int32_t x, int32_t z, cm_layer *layers)
{
    if (!land_contains(land, x, z) || land_at(land, x, z)->use & USE_VOID)
        return 0;
    const land_cell *cell = land_at(land, x, z);
    size_t count = lay_ground(land, cell, layers);
    if (cell->water > 0) {
        float level[4];
        face_fill(level, cell->water);
        count = add_layer(land->map, layers, count, CM_MATERIAL_WATER, level);
    }
    return land->scatter_state && !cell->use ? count + scatter_layers(land, x, z, layers + count)
                                             : count;
}

static cm_status lay_chunk(const land *land, store *source, int32_t x, int32_t z, chunk **laid,
                           cm_error *error)
{
    cm_layer layers[CHUNK_COLUMNS * MOST_LAID];
    uint16_t start[CHUNK_COLUMNS + 1] = {0};
    size_t count = 0;
    for (int slot = 0; slot < CHUNK_COLUMNS; slot++) {
        count += lay_column(land, x + slot % CHUNK_SIDE, z + slot / CHUNK_SIDE, layers + count);
        start[slot + 1] = (uint16_t)count;
    }
    if (!count)
        return CM_OK;
    *laid = chunk_new(source, count);
    if (!*laid)
        return fail_memory(error);
    memcpy((*laid)->start, start, sizeof start);
    memcpy((*laid)->layers, layers, count * sizeof *layers);
    return check_chunk(land->map, x, z, *laid, error);
}

static void lay_band(const land *land, void *context, int32_t band)
{
    layer_job *job = context;
    /* A store that holds nothing gives the band slabs of its own, if the band is large. */
    store source = {.bytes = area_of(land->map) / BANDS * 64};
    int32_t end = job->down * (band + 1) / BANDS * job->across;
    for (int32_t i = job->down * band / BANDS * job->across; i < end && job->status[band] == CM_OK;
         i++)
        job->status[band] =
            lay_chunk(land, &source, i % job->across * CHUNK_SIDE, i / job->across * CHUNK_SIDE,
                      &job->chunks[i], &job->errors[band]);
    slab_release(source.slab);
}

/* After a failure, frees the rest. */
static cm_status store_chunks(cm_map *map, const layer_job *job, cm_error *error)
{
    cm_status status = CM_OK;
    for (int band = 0; band < BANDS && status == CM_OK; band++)
        if (job->status[band] != CM_OK)
            status = fail(error, job->status[band], "%s", job->errors[band].message);
    for (int32_t i = 0; i < job->across * job->down; i++) {
        chunk *chunk = job->chunks[i];
        if (chunk && status == CM_OK)
            status = map_check_room(map, chunk->start[CHUNK_COLUMNS], error);
        if (status != CM_OK)
            chunk_release(chunk);
        else if (chunk && !store_adopt(&map->store, i % job->across * CHUNK_SIDE,
                                       i / job->across * CHUNK_SIDE, chunk))
            status = fail_memory(error);
    }
    return status;
}

/* Bands of chunks are filled and checked in parallel, and then handed to the map in order. */
static cm_status lay_land(const land *land, cm_error *error)
{
    layer_job job = {.across = (land->width + CHUNK_SIDE - 1) / CHUNK_SIDE,
                     .down = (land->height + CHUNK_SIDE - 1) / CHUNK_SIDE};
    job.chunks = cm_calloc((size_t)job.across * (size_t)job.down, sizeof(chunk *));
    if (!job.chunks)
        return fail_memory(error);
    land_parallel_for(land, BANDS, lay_band, &job);
    cm_status status = store_chunks(land->map, &job, error);
    cm_free(job.chunks);
    return status;
}

/* ---- Running the stages ---- */

typedef struct pipeline {
    land land;
    land_progress progress;
    arena arena;
    void *stage_state[MOST_STAGES];
} pipeline;

static void begin_step(pipeline *run, const char *name)
{
    run->progress.step++;
    run->progress.stage = name;
    run->progress.done = 0;
    land_report(&run->land, 0);
}

static void blame_stage(const cm_recipe *recipe, const char *key, cm_error *error)
{
    const node *value = node_find(recipe->root, key);
    error_prefix(error, "%s: ", key);
    if (value)
        blame(&(reader){recipe->name, NULL, .error = error}, value->line, value->column);
    else
        error_prefix(error, "%s: ", recipe->name);
}

static cm_status run_step(pipeline *run, size_t index, stage_fn *step, cm_error *error)
{
    land *land = &run->land;
    const char *key = land->recipe->stages[index].stage->key;
    if (!step)
        return CM_OK;
    begin_step(run, key);
    land->seed = hash_text(hash_add(0, land->map->header.seed), key);
    land->stage_state = run->stage_state[index];
    cm_status status = step(land, land->recipe->stages[index].settings, error);
    run->stage_state[index] = land->stage_state;
    if (status != CM_OK && status != CM_NO_MEMORY)
        blame_stage(land->recipe, key, error);
    return status;
}

static int count_steps(const cm_recipe *recipe)
{
    int steps = 1;
    for (size_t i = 0; i < recipe->stage_count; i++)
        steps +=
            (recipe->stages[i].stage->shape != NULL) + (recipe->stages[i].stage->build != NULL);
    return steps;
}

static cm_status run_stages(pipeline *run, cm_error *error)
{
    const cm_recipe *recipe = run->land.recipe;
    for (size_t i = 0; i < recipe->stage_count; i++)
        TRY(run_step(run, i, recipe->stages[i].stage->shape, error));
    begin_step(run, "layers");
    cm_status status = lay_land(&run->land, error);
    TRY(error_within(error, status, "%s: ", recipe->name));
    for (size_t i = 0; i < recipe->stage_count; i++)
        TRY(run_step(run, i, recipe->stages[i].stage->build, error));
    land_report(&run->land, 1);
    return CM_OK;
}

static uint64_t bytes_needed(const cm_recipe *recipe, uint64_t area)
{
    double layers = 0;
    for (size_t i = 0; i < recipe->stage_count; i++)
        if (recipe->stages[i].stage->layers)
            layers += recipe->stages[i].stage->layers(recipe->stages[i].settings, (double)area);
    return area * sizeof(land_cell) + (uint64_t)layers * sizeof(cm_layer);
}

cm_status pipeline_run(cm_map *map, const cm_generate_options *options, cm_error *error)
{
    const cm_recipe *recipe = options->recipe;
    uint64_t area = area_of(map);
    if (options->jobs < 1 || options->jobs > CM_MAX_JOBS)
        return fail(error, CM_INVALID, "jobs is 1 to %d, not %d", CM_MAX_JOBS, options->jobs);
    TRY(map_check_bytes(map, bytes_needed(recipe, area), error));
    tables_retain(&recipe->base->tables);
    map_swap_tables(map, &recipe->base->tables);
    TRY(record_origin(map, recipe, error));
    pipeline run = {
        .progress = {options->progress, options->progress_context, .step = -1,
                     .steps = count_steps(recipe)},
    };
    run.land = (land){
        .map = map,
        .recipe = recipe,
        .width = map->header.width,
        .height = map->header.height,
        .cells = cm_calloc((size_t)area, sizeof(land_cell)),
        .arena = &run.arena,
        .jobs = options->jobs,
        .progress = &run.progress,
    };
    cm_status status = run.land.cells ? run_stages(&run, error) : fail_memory(error);
    cm_free(run.land.cells);
    arena_free(&run.arena);
    return status;
}
