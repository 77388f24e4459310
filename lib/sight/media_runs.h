/* The sight that a ray loses on its walk over the occluder grid. Each run of columns with the same
 * list of media goes to loss_estimate.h at once. A column where anything else may dim the ray is
 * taken by itself. */
#ifndef SIGHT_MEDIA_RUNS_H
#define SIGHT_MEDIA_RUNS_H

#include "sight/grid_walk.h"
#include "sight/loss_estimate.h"

typedef struct media_runs {
    occluder_cache *cache;
    const cm_point *from, *to; /* in the order of the walk */
    bool southward;
    int32_t way; /* 1 or -1, from column to column in a row */
    loss_estimate estimate;
    uint32_t list; /* of the run in hand */
    double first;  /* where that began */
} media_runs;

/* Nothing dims the ray before `row`. */
static inline void media_runs_start(media_runs *runs, occluder_cache *cache, const grid_ray *ray,
                                    const cm_point *const ends[2], int64_t row, uint32_t list)
{
    double first = ROOT_BETWEEN(ray->along - (double)row, ray->end - (double)row);
    bool back = ray->along != ((double[]){ends[0]->x, ends[0]->z})[ray->southward];
    runs->cache = cache;
    runs->from = ends[back];
    runs->to = ends[!back];
    runs->southward = ray->southward;
    runs->way = signbit(ray->drift) ? -1 : 1;
    runs->estimate = estimate_start(cache->map, *runs->from, *runs->to, 4);
    runs->list = list;
    runs->first = MAX(first, -1);
    if (ray->drift == 0 && ray->across == (int32_t)ray->across) /* between two rows of columns */
        runs->estimate.terms = INFINITY;
}

/* Ends the run in hand and starts another. */
static inline void cut_run(media_runs *runs, double at, uint32_t next)
{
    const media_table *table = &runs->cache->grid.media_lists;
    for (uint32_t list = runs->list; list >= FIRST_MEDIA; list = media_numbered(table, list)->rest)
        estimate_add(&runs->estimate, &media_numbered(table, list)->first,
                     (ray_span){runs->first, at});
    runs->list = next;
    runs->first = at;
}

/* Starts a run at a column, if the ray is over that at all. */
void media_runs_enter(media_runs *runs, int32_t row, int32_t across, uint32_t list);

/* Rows come in order. Those that only continue the run in hand may be left out. */
static inline void media_runs_add_row(media_runs *runs, const grid_walk *at)
{
    int32_t ends[2] = {(int32_t)first_column(at), (int32_t)last_column(at)};
    int32_t way = runs->way;
    for (int32_t across = ends[way < 0]; across != ends[way > 0] + way; across += way) {
        column_media media = runs->cache->grid.media[cell_of(at, across)];
        uint32_t list =
            media & MAY_DIM && !is_within(at, air_of(media)) ? UNLISTED_MEDIA : list_number(media);
        if (list != runs->list || list == UNLISTED_MEDIA)
            media_runs_enter(runs, (int32_t)at->row, across, list);
    }
}

/* False if the visibility is unsure. */
static inline bool media_runs_finish(media_runs *runs, double *visibility)
{
    cut_run(runs, 1, NO_MEDIA);
    *visibility = visibility_after(runs->estimate.loss);
    return estimate_is_sure(&runs->estimate);
}

#endif
