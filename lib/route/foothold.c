#include "route/foothold.h"
#include "route/crossing.h"

#include <stdlib.h>

enum {
    SLOTS = 4096,
    ROW_STRIDE = 1237, /* slots; it keeps neighbouring rows apart */
    MOST_KEPT = 4096   /* footholds */
};

/* All that steps need to know of a stance. */
typedef struct foothold {
    double floor[4], ceiling[4]; /* along each side */
    double half_length[DIRECTIONS];
    double multiplier;
    double climb; /* to here from the side, while steps are being listed; INFINITY if illegal */
    int32_t layer;
    bool hazard, no_stop;
} foothold;

/* The footholds of a column. */
typedef struct slot {
    uint32_t key; /* 0 if unused */
    uint16_t first, end;
} slot;

struct foothold_cache {
    uint64_t revision;
    VEC(foothold) kept;
    slot slots[SLOTS];
};

void footholds_free(foothold_cache *cache)
{
    if (cache)
        free(cache->kept.items);
    free(cache);
}

/* Starts afresh if the map has changed or too much is kept. */
static bool open_cache(mover *mover)
{
    if (!mover->footholds)
        mover->footholds = calloc(1, sizeof *mover->footholds);
    foothold_cache *cache = mover->footholds;
    if (cache && (cache->revision != map_revision(mover->map) || cache->kept.count > MOST_KEPT)) {
        memset(cache->slots, 0, sizeof cache->slots);
        cache->kept.count = 0;
        cache->revision = map_revision(mover->map);
    }
    return cache && vec_reserve(&cache->kept, 1);
}

static void describe(const mover *mover, const stance *stance, foothold *made)
{
    spot spot = stance->spots[0];
    bool level = face_is_level(spot.layer->top);
    for (int side = 0; side < 4; side++) {
        made->floor[side] = face_side(spot.layer->top, side);
        made->ceiling[side] = spot_ceiling(spot, side);
    }
    for (int way = 0; way < DIRECTIONS; way++)
        made->half_length[way] =
            level && way % 4 ? made->half_length[way - 1] : stance_half_length(mover, stance, way);
    made->multiplier = stance->multiplier;
    made->layer = stance->at.layer;
    made->hazard = stance->hazard;
    made->no_stop = stance_forbids_stopping(stance);
}

static bool keep_column(mover *mover, int32_t x, int32_t z, slot *slot)
{
    foothold_cache *cache = mover->footholds;
    stack column = map_column(mover->map, x, z);
    size_t first = cache->kept.count;
    stance stance;
    fault fault;
    if (!vec_reserve(&cache->kept, column.count + 1))
        return false;
    for (size_t i = 0; i < column.count; i++)
        if (!spot_is_buried(&mover->walker, spot_in(column, i)) &&
            stance_take(mover, (cm_surface){x, z, (int32_t)i}, &stance, &fault))
            describe(mover, &stance, &cache->kept.items[cache->kept.count++]);
    *slot = (struct slot){column_key(x, z) + 1, (uint16_t)first, (uint16_t)cache->kept.count};
    return true;
}

static inline bool find_column(mover *mover, int32_t x, int32_t z, slot *found)
{
    *found = (slot){0};
    if (!map_contains(mover->map, x, z))
        return true;
    slot *slot = &mover->footholds->slots[(uint32_t)(z * ROW_STRIDE + x) % SLOTS];
    if (slot->key != column_key(x, z) + 1 && !keep_column(mover, x, z, slot))
        return false;
    *found = *slot;
    return true;
}

static inline double climb_across(const cm_walker *walker, const foothold *from, const foothold *to,
                                  int side)
{
    int back = side_opposite(side);
    double climb, ceiling = MIN(from->ceiling[side], to->ceiling[back]);
    return cross_heights(walker, from->floor[side], to->floor[back], ceiling, &climb) ==
                   CM_REASON_VALID
               ? climb
               : INFINITY;
}

/* The least climb to `to` by way of a column beside the start. */
static inline double climb_through(const mover *mover, slot beside, const foothold *to, int turn)
{
    double least = INFINITY;
    for (size_t i = beside.first; i < beside.end; i++) {
        const foothold *middle = &mover->footholds->kept.items[i];
        double climb = middle->climb + climb_across(&mover->walker, middle, to, turn);
        least = MIN(least, climb);
    }
    return least;
}

static inline step step_between(const foothold *from, const foothold *to, cm_surface at, int way,
                                double climb)
{
    double leaving = from->half_length[way], entering = to->half_length[direction_opposite(way)];
    return (step){.to = {at.x + direction_dx(way), at.z + direction_dz(way), to->layer},
                  .direction = way,
                  .cost = step_cost(climb, from->multiplier, leaving, to->multiplier, entering),
                  .distance = leaving + entering,
                  .climb = climb,
                  .tiebreak = step_tiebreak(way, to->hazard),
                  .hazard = to->hazard,
                  .no_stop = to->no_stop};
}

/* `steps` has room for them all. */
static void list_steps(mover *mover, const foothold *from, cm_surface at, const slot *round,
                       step_list *steps)
{
    foothold *kept = mover->footholds->kept.items;
    for (int side = 0; side < 4; side++)
        for (foothold *to = kept + round[side].first; to < kept + round[side].end; to++) {
            to->climb = climb_across(&mover->walker, from, to, side);
            if (to->climb < INFINITY)
                steps->items[steps->count++] = step_between(from, to, at, side, to->climb);
        }
    for (int way = 4; way < mover->walker.neighbours; way++)
        for (const foothold *to = kept + round[way].first; to < kept + round[way].end; to++) {
            int side = way & 3, turn = (way + 1) & 3;
            double one = climb_through(mover, round[side], to, turn),
                   other = climb_through(mover, round[turn], to, side);
            if (MAX(one, other) < INFINITY)
                steps->items[steps->count++] = step_between(from, to, at, way, MAX(one, other));
        }
}

bool foothold_steps(mover *mover, cm_surface at, step_list *steps, bool *stands)
{
    slot own, round[DIRECTIONS] = {0};
    size_t most = 1;
    if (!open_cache(mover) || !find_column(mover, at.x, at.z, &own))
        return false;
    while (own.first < own.end && mover->footholds->kept.items[own.first].layer != at.layer)
        own.first++;
    *stands = own.first < own.end;
    if (!*stands)
        return true;
    for (int way = 0; way < mover->walker.neighbours; way++) {
        if (!find_column(mover, at.x + direction_dx(way), at.z + direction_dz(way), &round[way]))
            return false;
        most += (size_t)(round[way].end - round[way].first);
    }
    if (!vec_reserve(steps, most))
        return false;
    list_steps(mover, &mover->footholds->kept.items[own.first], at, round, steps);
    return true;
}
