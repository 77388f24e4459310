#include "knowledge/survey.h"
#include "base/hash.h"
#include "knowledge/secret_doors.h"
#include "map/team.h"
#include "sight/fov.h"

enum {
    COLUMNS_A_SAMPLE = 5,       /* that a sweep passes in the time that it saves on one sample */
    MOST_BEFORE_SWEEP = 1 << 14 /* since a longer range has longer rays too */
};

/* ---- The cache ---- */

static uint64_t stamp_of(const cm_map *map, const cached_samples *cached)
{
    cm_region square = cached->chunk.square;
    const void *memory =
        map_find(map, RECORD_MEMORY, memory_key_at(square.x, square.z, cached->team));
    return hash_add(record_hash(memory), record_hash(team_numbered(map, (size_t)cached->team))) | 1;
}

static cached_samples *find_cached(const sample_cache *cache, cm_region square, int32_t team)
{
    size_t place =
        keymap_get(&cache->places, (uint64_t)memory_key_at(square.x, square.z, team).number);
    return place == KEYMAP_ABSENT ? NULL : cache->all.items[place];
}

static void outdate(sample_cache *cache, cm_region region)
{
    if (region_area(region) / CHUNK_COLUMNS * (uint64_t)cache->teams >= cache->all.count) {
        for (size_t i = 0; i < cache->all.count; i++)
            if (regions_meet(cache->all.items[i]->chunk.square, region))
                cache->all.items[i]->stamp = 0;
        return;
    }
    cached_samples *cached;
    for (cm_region square = {0}; next_square(region, CHUNK_SIDE, &square);)
        for (int32_t team = 0; team < cache->teams; team++)
            if ((cached = find_cached(cache, square, team)))
                cached->stamp = 0;
}

/* A side depends on the next column, and a link's ends on any secret door between them. */
void sample_cache_update(sample_cache *cache, const cm_map *map)
{
    for (cm_region changed; next_change(&map->terrain_changes, &cache->terrain_seen, &changed);) {
        nearby links = nearby_start(map, RECORD_LINK, changed);
        outdate(cache,
                region_overlap(region_grown(apparent_reach(map, changed), 1), map_region(map)));
        for (const cm_link *link; (link = nearby_next(&links));) {
            outdate(cache, column_region(link->from));
            outdate(cache, column_region(link->to));
        }
    }
}

void sample_cache_settle(sample_cache *cache, const cm_map *map, bool stored)
{
    while (cache->open.count) {
        cached_samples *cached = cache->open.items[--cache->open.count];
        cached->is_open = false;
        cached->stamp = stored ? stamp_of(map, cached) : 0;
    }
}

void sample_cache_free(sample_cache *cache)
{
    for (size_t i = 0; i < cache->all.count; i++) {
        samples_free(&cache->all.items[i]->chunk);
        cm_free(cache->all.items[i]);
    }
    cm_free((void *)cache->all.items);
    cm_free((void *)cache->open.items);
    cm_free((void *)cache->in_view.items);
    keymap_free(&cache->places);
}

static bool open_cached(sample_cache *cache, cached_samples *cached)
{
    return cached->is_open || (cached->is_open = vec_push(&cache->open, cached));
}

/* NULL when memory runs out. */
static cached_samples *add_cached(sample_cache *cache, cm_region square, int32_t team)
{
    cached_samples *cached = vec_reserve(&cache->all, 1) ? cm_malloc(sizeof *cached) : NULL;
    uint64_t key = (uint64_t)memory_key_at(square.x, square.z, team).number;
    if (!cached || !keymap_put(&cache->places, key, cache->all.count)) {
        cm_free(cached);
        return NULL;
    }
    *cached = (cached_samples){.chunk.square = square, .team = team};
    cache->teams = MAX(cache->teams, team + 1);
    return cache->all.items[cache->all.count++] = cached;
}

static cm_status bring_into_view(const surveyor *job, const cm_map *map, cm_region square,
                                 uint64_t columns)
{
    sample_cache *cache = job->cache;
    cached_samples *cached = find_cached(cache, square, job->number);
    if ((!cached && !(cached = add_cached(cache, square, job->number))) ||
        !vec_push(&cache->in_view, cached))
        return fail_memory(job->error);
    cached->columns = columns;
    if (cached->is_open || (FAST_PATH(FAST_SAMPLE_CACHE) && cached->stamp == stamp_of(map, cached)))
        return CM_OK;
    const chunk_memory blank = {.square = square},
                       *memory = job->drafts
                                     ? draft_at(job->drafts, map, job->number, square.x, square.z)
                                     : &blank;
    if (!memory || !open_cached(cache, cached))
        return fail_memory(job->error);
    return list_samples(map, job->team, memory, &cached->chunk, job->error);
}

/* ---- Surveying ---- */

/* Whether there is anything in a chunk or a page to see, or to find gone. So a sparse map costs
 * what is in it. Of the records, only doors and lights are seen over a void. */
static bool has_anything(const cm_map *map, cm_region square)
{
    const store *store = &map->store;
    if (square.width == CHUNK_SIDE
            ? store_chunk(store, square.x, square.z) != NULL
            : store->pages[store_page_index(store, square.x, square.z)] != NULL)
        return true;
    pieces walls = pieces_kept_in(map, square, PANEL_PIECES);
    nearby doors = nearby_start(map, RECORD_APERTURE, square),
           lights = nearby_start(map, RECORD_LIGHT, square);
    if (next_piece(&walls) || nearby_next(&doors) || nearby_next(&lights))
        return true;
    int32_t last = square.width - 1;
    size_t rank;
    const void *memory = table_seek(map->tables.of[RECORD_MEMORY],
                                    memory_key_at(square.x, square.z, 0).number, &rank);
    return memory && record_key_of(memory).number <=
                         memory_key_at(square.x + last, square.z + last, CM_MAX_TEAMS - 1).number;
}

/* With room to spare for what is touched. */
static bool is_beyond(const cm_map *map, const watcher *watcher, cm_region square, double range)
{
    cm_point eye = watcher->placed.eye;
    double east = MAX(fabs(square.x + CHUNK_SIDE / 2.0 - eye.x) - CHUNK_SIDE / 2.0, 0),
           south = MAX(fabs(square.z + CHUNK_SIDE / 2.0 - eye.z) - CHUNK_SIDE / 2.0, 0);
    return ray_length(east, 0, south, map->rules->cell) >
           range + watcher->placed.walker.size * map->rules->cell;
}

/* The columns of a chunk in which there may be something that a watcher has the light to see. */
static uint64_t columns_to_look_in(const watcher *watcher, cm_region square)
{
    optics *optics = watcher->optics;
    const cm_map *map = optics->tracer->map;
    const cm_walker *eyes = &watcher->placed.walker;
    if (is_beyond(map, watcher, square, eyes->sight_range))
        return 0;
    if (map->rules->light == CM_LIGHT_DAY || optics->ignores_light)
        return UINT64_MAX;
    uint64_t columns =
        columns_in(square, columns_round(map, watcher->placed.body.box.region, eyes->dark_sight));
    for (size_t i = 0; i < optics->lighting.sources.count && columns != UINT64_MAX; i++)
        columns |= columns_in(square, optics->lighting.sources.items[i].reach);
    return columns;
}

/* Takes from a sample what the team has now learnt from it. */
static cm_status survey_sample(const surveyor *job, const watcher *watcher, cached_samples *cached,
                               fact_sample *sample)
{
    sample_sight sight;
    if (!watcher_sees(watcher, sample, &sight) || (sight.bands && !open_cached(job->cache, cached)))
        return fail_memory(job->error);
    if (!sight.bands)
        return CM_OK;
    TRY(job->visit(job, &cached->chunk, sample, sight));
    if (job->drafts)
        sample->bands &= has_bands(sample->kind) ? ~sight.bands : 0;
    return CM_OK;
}

static cm_status survey_chunk(const surveyor *job, const watcher *watcher, cached_samples *cached)
{
    fact_sample *samples = cached->chunk.samples.items;
    size_t count = cached->chunk.samples.count, kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (cached->columns >> samples[i].slot & 1 && may_see(watcher, &samples[i]))
            TRY(survey_sample(job, watcher, cached, &samples[i]));
        if (samples[i].bands && kept++ != i)
            samples[kept - 1] = samples[i];
    }
    cached->chunk.samples.count = kept;
    return CM_OK;
}

/* A sweep rules out most samples without a ray, and is made once there are enough of them. */
static cm_status survey_page(const surveyor *job, watcher *watcher, cm_region part,
                             uint64_t *columns_to_sweep)
{
    optics *optics = watcher->optics;
    const cm_map *map = optics->tracer->map;
    sample_cache *cache = job->cache;
    uint64_t work = 0;
    cache->in_view.count = 0;
    if (!lighting_gather(&optics->lighting, map, region_grown(part, 1)))
        return fail_memory(job->error);
    for (cm_region square = {0}; next_square(part, CHUNK_SIDE, &square);) {
        uint64_t columns = columns_to_look_in(watcher, square) & columns_in(square, part);
        if (columns && has_anything(map, square))
            TRY(bring_into_view(job, map, square, columns));
    }
    for (cached_samples **next = cache->in_view.items; next != vec_end(&cache->in_view); next++)
        work += (*next)->chunk.samples.count * (uint64_t)count_bits64((*next)->columns);
    work = (work * COLUMNS_A_SAMPLE + CHUNK_COLUMNS - 1) / CHUNK_COLUMNS;
    bool sweeps = *columns_to_sweep && work >= *columns_to_sweep;
    *columns_to_sweep -= MIN(work, *columns_to_sweep);
    if (sweeps && !sweep_horizons(optics->tracer, &watcher->placed,
                                  watcher->placed.walker.sight_range, &watcher->sweep))
        return fail_memory(job->error);
    for (size_t i = 0; i < cache->in_view.count; i++) {
        lighting_narrow(&optics->lighting, region_grown(cache->in_view.items[i]->chunk.square, 1));
        TRY(survey_chunk(job, watcher, cache->in_view.items[i]));
    }
    return CM_OK;
}

cm_status survey(const surveyor *surveyor, watcher *watcher, cm_region region)
{
    const cm_map *map = watcher->optics->tracer->map;
    uint64_t columns_to_sweep = region_area(
        columns_round(map, watcher->placed.body.box.region, watcher->placed.walker.sight_range));
    columns_to_sweep = MIN(columns_to_sweep, MOST_BEFORE_SWEEP);
    for (cm_region page = {0}; next_square(region, PAGE_SIDE, &page);)
        if (has_anything(map, page))
            TRY(survey_page(surveyor, watcher, region_overlap(page, region), &columns_to_sweep));
    return CM_OK;
}
