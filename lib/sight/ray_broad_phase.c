#include "sight/ray_broad_phase.h"
#include "sight/media_runs.h"
#include "sight/piece_probe.h"

enum {
    LONG_RAY = 40, /* columns */
    PROBES = 8
};

/* A long ray is often stopped by a hill, which a few points along it are enough to show. */
static bool is_under_ground(const occluder_grid *grid, const grid_ray *ray)
{
    int64_t row = (int64_t)ray->along, rows = (int64_t)(ray->end - ray->along - 1) / PROBES;
    double lead = (double)row + 0.5 - ray->along;
    int64_t place = (int64_t)((ray->across + lead * ray->drift) * ONE);
    int64_t level = (int64_t)((ray->level + lead * ray->rise) * ONE);
    int64_t drift = (int64_t)(ray->drift * ONE) * rows, rise = (int64_t)(ray->rise * ONE) * rows;
    const uint16_t *line = grid->ground + row * ray->next_row;
    unsigned buried = 0;
    for (int i = 0; i < PROBES; i++) {
        line += rows * ray->next_row, place += drift, level += rise;
        buried |=
            (unsigned)(level >> FRACTION_BITS < line[(place >> FRACTION_BITS) * ray->next_column]) &
            ((uint32_t)place + FIXED_MARGIN > 2 * FIXED_MARGIN);
    }
    return buried;
}

/* ---- One column ---- */

/* The levels of the ray's lowest and highest points over a column grown by `margin`, themselves
 * moved apart by that. False if it is not over it. */
static inline bool levels_over(const grid_ray *ray, double row, double column, double margin,
                               int64_t levels[2])
{
    double middle = ray->along + (column + 0.5 - ray->across) * ray->rows_per_column;
    double half = (0.5 + margin) * fabs(ray->rows_per_column);
    double first = MAX(row - margin, ray->along), last = MIN(row + 1 + margin, ray->end);
    first = MAX(middle - half, first);
    last = MIN(middle + half, last);
    if (first > last)
        return false;
    double a = ray->level + (first - ray->along) * ray->rise;
    double b = ray->level + (last - ray->along) * ray->rise;
    levels[0] = (int64_t)(MIN(a, b) - margin);
    levels[1] = (int64_t)(MAX(a, b) + margin);
    return true;
}

/* What the ray may touch in the grown column is unsure, unless it enters it in the shrunk one. */
ALWAYS_INLINE void test_column(broad_result *found, const grid_ray *ray,
                               const column_profile *profile, double row, double column,
                               unsigned sought)
{
    int64_t levels[2];
    if (!levels_over(ray, row, column, MARGIN, levels))
        return;
    unsigned possible =
        sought & profile_possibly(profile, profile_near(profile, levels[0], levels[1]));
    if (possible && levels_over(ray, row, column, -MARGIN, levels))
        found->met |=
            sought & profile_surely(profile, profile_within(profile, levels[0], levels[1]));
    if (possible & ~found->met) {
        found->rows = (row_range){found->unsure ? found->rows.first : (int32_t)row, (int32_t)row};
        found->unsure |= possible;
    }
}

/* ---- Pieces ---- */

typedef struct piece_tests {
    const cm_point *from, *to;
    piece_findings found;
} piece_tests;

/* Those of a column, from `piece` on. Gives the effects that are settled so far. */
NEVER_INLINE static unsigned test_pieces(piece_tests *tests, const piece_occluder *piece)
{
    piece_probe ray = probe_between(tests->from, tests->to);
    for (; piece; piece = stack_after(piece))
        probe_stack(&tests->found, &ray, tests->from, tests->to, piece);
    return settled_by(tests->found.pierced & ~(unsigned)DIMS_RAY);
}

/* What the pieces along one side of a column surely do, and in `*possible` what they may. The side
 * is where its row starts, or else it is `lengthwise`. It has no branch, to be guessed wrong. */
ALWAYS_INLINE unsigned test_side(const grid_ray *ray, const column_profile *profile, double row,
                                 double column, size_t lengthwise, unsigned *possible)
{
    const double rows[2] = {row - ray->along, (column - ray->across) * ray->rows_per_column};
    const double shares[2] = {ray->across + rows[0] * ray->drift - column, rows[1] - rows[0]};
    double half = (ray->end - ray->along) / 2, level = ray->level + rows[lengthwise] * ray->rise;
    double beyond = MAX(fabs(shares[lengthwise] - 0.5) - 0.5, fabs(rows[lengthwise] - half) - half);
    double error = MARGIN * (1 + fabs(ray->rows_per_column) * (double)lengthwise);
    double level_error = MARGIN + error * fabs(ray->rise);
    short8 levels = short8_from_double2(VECTOR(double2, level - level_error, level + level_error),
                                        SKY_LEVEL - 1);
    unsigned strata = profile_near(profile, LANE(levels, 0), LANE(levels, 4));
    *possible = profile_possibly(profile, strata * (beyond <= error));
    return profile_surely(profile, strata * ((beyond < -error) & !(strata & (strata - 1))));
}

/* Gives the effects that are settled. The pieces are read only if the sides leave a doubt. */
ALWAYS_INLINE unsigned test_sides(const occluder_grid *grid, const grid_ray *ray,
                                  const grid_walk *at, int64_t column, piece_tests *tests,
                                  unsigned sought)
{
    ptrdiff_t cell = cell_of(at, column);
    unsigned places = grid->piece_places[cell], possible = ~0U, met = 0;
    if (places <= NORTH_SIDE) {
        size_t north = places >> 1;
        met = test_side(ray, &grid->side_profiles[north][cell], (double)at->row, (double)column,
                        north ^ ray->southward, &possible);
    }
    return sought & (possible & sought & ~met ? test_pieces(tests, grid->pieces[cell]) : met);
}

/* Adds the doubts of the pieces to those of the whole walk. What they take from sight is one. */
static inline broad_result with_pieces(broad_result walk, const piece_findings *found,
                                       unsigned sought)
{
    unsigned unsure = (effects_in_doubt(found) | (found->near & walk.unsure)) & sought & ~walk.met;
    return unsure ? (broad_result){walk.met, walk.unsure | unsure, ALL_ROWS} : walk;
}

/* ---- The walk ---- */

/* True once all that is sought is met. `pieces` is NULL if the grid has none. */
ALWAYS_INLINE bool test_row(broad_result *found, const occluder_grid *grid, const grid_ray *ray,
                            const grid_walk *at, piece_tests *pieces, unsigned sought)
{
    /* Over the whole row, with a level to spare. Indoors, most columns need no closer look. */
    int64_t low = SKY_LEVEL - 2 - (at->depth >> FRACTION_BITS);
    int64_t high = SKY_LEVEL + 1 - ((at->depth - MAX(at->sink, -at->sink)) >> FRACTION_BITS);
    low = MAX(low, 0), high = MIN(high, SKY_LEVEL - 1);
    for (int64_t column = first_column(at); column <= last_column(at); column++) {
        ptrdiff_t cell = cell_of(at, column);
        if (pieces && grid->piece_places[cell] &&
            (found->met |= test_sides(grid, ray, at, column, pieces, sought)) == sought)
            return true;
        const column_profile *profile = &grid->profiles[cell];
        if (!(sought & profile_possibly(profile, profile_near(profile, low, high))) ||
            is_within(at, grid->air[cell]))
            continue;
        test_column(found, ray, profile, (double)at->row, (double)column, sought);
        if (found->met == sought)
            return true;
    }
    return false;
}

/* ---- Skipping rows ---- */

/* A row of the grid's pairs. A walk reads only those of its own kind. */
typedef struct pair_row {
    const uint16_t *air;
    const column_media *media;
} pair_row;

static inline pair_row pairs_across(const occluder_grid *grid, const grid_ray *ray, int64_t row)
{
    return (pair_row){grid->pairs[!ray->southward] + row * ray->next_row,
                      grid->media_pairs[!ray->southward] + row * ray->next_row};
}

/* From the pair that holds the ray's first column to the one that holds its last, in any row. */
static inline ptrdiff_t to_last_pair(const grid_walk *at)
{
    return at->reach >> FRACTION_BITS ? at->next_column : 0;
}

/* Whether a pair holds nothing where the ray is or, given a run, nothing but its list of media. One
 * comparison tells either. */
ALWAYS_INLINE bool passes(const grid_walk *at, pair_row pairs, ptrdiff_t cell,
                          const media_runs *runs)
{
    if (!runs)
        return is_within(at, pairs.air[cell]);
    return (runs->list << 16 | 0xFFFF) - pairs.media[cell] < 0xFFFF - (at->depth >> FRACTION_BITS);
}

/* How many rows the ray passes, from the one that it has reached. */
ALWAYS_INLINE int64_t rows_passed(grid_walk at, pair_row pairs, ptrdiff_t last_pair,
                                  const media_runs *runs)
{
    int64_t left = at.end - at.row;
    do {
        ptrdiff_t cell = first_column(&at) * at.next_column;
        if (!passes(&at, pairs, cell, runs) || !passes(&at, pairs, cell + last_pair, runs))
            break;
        pairs.air += at.next_row, pairs.media += at.next_row;
        at.place += at.drift, at.depth += at.sink;
    } while (--left);
    return at.end - at.row - left;
}

/* Goes on to the next row that the ray may not pass. False if there is none. */
ALWAYS_INLINE bool skip_rows(grid_walk *at, pair_row pairs, const media_runs *runs)
{
    return advance(at, at->reach >> FRACTION_BITS ? rows_passed(*at, pairs, at->next_column, runs)
                                                  : rows_passed(*at, pairs, 0, runs));
}

/* ---- The two walks ---- */

/* A walk as it is handed from air to media. */
typedef struct walk_so_far {
    const cm_point *ends[2];
    grid_ray ray;
    grid_walk at;
    broad_result found;
    piece_tests *pieces;
} walk_so_far;

/* Adds up the attenuation as it goes. It is not inlined, to leave the walk in air its registers. */
NEVER_INLINE static broad_result walk_media(occluder_cache *cache, const walk_so_far *walk,
                                            unsigned sought, double *visibility)
{
    const occluder_grid *grid = &cache->grid;
    const grid_ray *ray = &walk->ray;
    const column_media *pairs = grid->media_pairs[!ray->southward];
    /* A column that was not cached may have media too. */
    grid_walk at = walk->found.unsure ? start_walk(ray) : walk->at;
    broad_result found = {.met = walk->found.met};
    media_runs runs;
    media_runs_start(&runs, cache, ray, walk->ends, at.row,
                     list_number(pairs[cell_of(&at, first_column(&at))]));
    while (runs.list == UNLISTED_MEDIA || skip_rows(&at, pairs_across(grid, ray, at.row), &runs)) {
        const column_media *pair = &pairs[cell_of(&at, first_column(&at))];
        if (!is_within(&at, MIN(air_of(*pair), air_of(pair[to_last_pair(&at)]))) &&
            test_row(&found, grid, ray, &at, walk->pieces, sought & ~(unsigned)DIMS_RAY))
            return (broad_result){.met = sought};
        media_runs_add_row(&runs, &at);
        if (estimate_is_dark(&runs.estimate) && !(sought & GIVES_COVER))
            return (broad_result){.met = sought};
        if (!advance(&at, 1))
            break;
    }
    found.unsure &= ~found.met;
    /* A chunk that was cached on the way may have pieces that were not tested. */
    if (found.unsure && grid->piece_places)
        return (broad_result){found.met, sought & ~found.met, ALL_ROWS};
    if (!media_runs_finish(&runs, visibility))
        return (broad_result){found.met, found.unsure | DIMS_RAY, ALL_ROWS};
    return found;
}

static inline broad_result walk_air(occluder_cache *cache, const grid_ray *ray,
                                    const cm_point *from, const cm_point *to, piece_tests *pieces,
                                    unsigned sought, double *visibility)
{
    const occluder_grid *grid = &cache->grid;
    grid_walk at = start_walk(ray);
    broad_result found = {0};
    while (skip_rows(&at, pairs_across(grid, ray, at.row), NULL)) {
        const uint16_t *pair = &grid->pairs[!ray->southward][cell_of(&at, first_column(&at))];
        if ((*pair | pair[to_last_pair(&at)]) & MAY_DIM)
            return FAST_PATH(FAST_MEDIA_RUNS)
                       ? walk_media(cache, &(walk_so_far){{from, to}, *ray, at, found, pieces},
                                    sought, visibility)
                       : (broad_result){0, sought, ALL_ROWS};
        if (test_row(&found, grid, ray, &at, pieces, sought))
            return (broad_result){.met = sought};
        if (!advance(&at, 1))
            break;
    }
    return (broad_result){found.met, found.unsure & ~found.met, found.rows};
}

/* From 0 up, doubles are in the order of their bits. The negative and the not finite come after. */
static inline uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline bool is_in_grid(const occluder_grid *grid, const cm_point *point)
{
    return bits_of(point->x) < bits_of(grid->limit.x) &&
           bits_of(point->z) < bits_of(grid->limit.z) &&
           bits_of(point->y) - 1 < bits_of(grid->limit.y);
}

static inline broad_result walk_grid(occluder_cache *cache, const cm_point *from,
                                     const cm_point *to, piece_tests *pieces, unsigned sought,
                                     double *visibility)
{
    const occluder_grid *grid = &cache->grid;
    *visibility = 1;
    if (!is_in_grid(grid, from) || !is_in_grid(grid, to) ||
        fabs(to->x - from->x) + fabs(to->z - from->z) < 0.25)
        return (broad_result){0, sought, ALL_ROWS};
    grid_ray ray = grid_ray_of(grid, from, to);
    if (ray.end - ray.along > LONG_RAY && is_under_ground(grid, &ray))
        return (broad_result){.met = sought};
    return walk_air(cache, &ray, from, to, pieces, sought, visibility);
}

INLINE_CALLEES broad_result broad_phase_plain(occluder_cache *cache, const cm_point *from,
                                              const cm_point *to, unsigned sought,
                                              double *visibility)
{
    return walk_grid(cache, from, to, NULL, sought, visibility);
}

INLINE_CALLEES broad_result broad_phase_with_pieces(occluder_cache *cache, const cm_point *from,
                                                    const cm_point *to, unsigned sought,
                                                    double *visibility)
{
    piece_tests pieces = {from, to, {0}};
    broad_result walk = walk_grid(cache, from, to, &pieces, sought, visibility);
    return pieces.found.near ? with_pieces(walk, &pieces.found, sought) : walk;
}
