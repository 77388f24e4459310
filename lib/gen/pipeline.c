/* Following a recipe: every stage shapes the cells, the layers are laid, and every stage builds. */
#include "gen/lay.h"
#include "gen/progress.h"
#include "gen/recipe.h"

#include <stdlib.h>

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
        blame(&(reader){recipe->name, NULL, error}, value->line, value->column);
    else
        error_prefix(error, "%s: ", recipe->name);
}

static cm_status run_step(pipeline *run, size_t index, stage_fn *step, cm_error *error)
{
    land *land = &run->land;
    const void *settings = land->recipe->settings[index];
    if (!settings || !step)
        return CM_OK;
    begin_step(run, stages[index]->key);
    land->seed = hash_text(hash_add(0, land->map->header.seed), stages[index]->key);
    land->stage_state = run->stage_state[index];
    cm_status status = step(land, settings, error);
    run->stage_state[index] = land->stage_state;
    if (status != CM_OK && status != CM_NO_MEMORY)
        blame_stage(land->recipe, stages[index]->key, error);
    return status;
}

static int count_steps(const cm_recipe *recipe)
{
    int steps = 1;
    for (size_t i = 0; stages[i]; i++)
        if (recipe->settings[i])
            steps += (stages[i]->shape != NULL) + (stages[i]->build != NULL);
    return steps;
}

static cm_status run_stages(pipeline *run, cm_error *error)
{
    for (size_t i = 0; stages[i]; i++)
        TRY(run_step(run, i, stages[i]->shape, error));
    begin_step(run, "layers");
    cm_status status = lay_land(&run->land, error);
    TRY(error_within(error, status, "%s: ", run->land.recipe->name));
    for (size_t i = 0; stages[i]; i++)
        TRY(run_step(run, i, stages[i]->build, error));
    land_report(&run->land, 1);
    return CM_OK;
}

static cm_status copy_records(cm_map *map, const cm_map *base, cm_error *error)
{
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++)
        for (size_t i = 0; i < map_record_count(base, kind); i++)
            TRY(map_add_record(map, kind, map_record(base, kind, i), error));
    return CM_OK;
}

static uint64_t bytes_needed(const cm_recipe *recipe, uint64_t area)
{
    double layers = 0;
    for (size_t i = 0; stages[i]; i++)
        if (recipe->settings[i] && stages[i]->layers)
            layers += stages[i]->layers(recipe->settings[i], (double)area);
    return area * sizeof(land_cell) + (uint64_t)layers * sizeof(cm_layer);
}

cm_status recipe_follow(cm_map *map, const cm_generate_options *options, cm_error *error)
{
    const cm_recipe *recipe = options->recipe;
    uint64_t area = (uint64_t)map->header.width * (uint64_t)map->header.height;
    if (options->jobs < 1 || options->jobs > CM_MAX_JOBS)
        return fail(error, CM_INVALID, "jobs is 1 to %d, not %d", CM_MAX_JOBS, options->jobs);
    TRY(map_check_bytes(map, bytes_needed(recipe, area), error));
    TRY(copy_records(map, recipe->base, error));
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
        .cells = calloc((size_t)area, sizeof(land_cell)),
        .arena = &run.arena,
        .jobs = options->jobs,
        .progress = &run.progress,
    };
    cm_status status = run.land.cells ? run_stages(&run, error) : fail_memory(error);
    free(run.land.cells);
    arena_free(&run.arena);
    return status;
}
