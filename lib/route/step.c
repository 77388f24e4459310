#include "route/step.h"
#include "map/fixture_fit.h"

#include <stdlib.h>

/* ---- The stance cache. A stance serves nine columns' steps, so it is taken once and kept, in a
 * direct-mapped table of columns. It holds terrain alone: near a unit, stances are taken anew. */

enum {
    CACHED_COLUMNS = 4096,
    ROW_STRIDE = 1237, /* slots; it keeps neighbouring rows apart */
    MOST_FOOTHOLDS = 4096
};

/* All that steps need to know of a stance. Its footholds are at its index times the footprint's
 * area in `mover->cache.footholds`. */
typedef struct cached_stance {
    double half_length[DIRECTIONS];
    double multiplier;
    double climb; /* to here from beside it, while steps are being listed; INFINITY if illegal */
    int32_t layer;
    bool hazard, no_stop;
} cached_stance;

typedef struct cached_column {
    uint32_t key;        /* 1 more than its column_key; 0 if unused */
    uint16_t first, end; /* of its stances */
} cached_column;

static inline int footprint_area(const mover *mover)
{
    return mover->walker.size * mover->walker.size;
}

/* Starts afresh if the terrain has changed or too much is kept. */
static bool open_cache(mover *mover)
{
    uint64_t revision = mover->map->terrain_changes.revision;
    if (!mover->cache.columns &&
        !(mover->cache.columns = calloc(CACHED_COLUMNS, sizeof *mover->cache.columns)))
        return false;
    if (mover->cache.revision != revision ||
        mover->cache.footholds.count > MOST_FOOTHOLDS * (size_t)mover->walker.size) {
        memset(mover->cache.columns, 0, CACHED_COLUMNS * sizeof *mover->cache.columns);
        mover->cache.stances.count = mover->cache.footholds.count = 0;
    }
    mover->cache.revision = revision;
    return true;
}

static bool cache_stance(mover *mover, const stance *stance, stack column)
{
    int area = footprint_area(mover);
    if (!vec_reserve(&mover->cache.stances, 1) ||
        !vec_reserve(&mover->cache.footholds, (size_t)area))
        return false;
    cached_stance *made = &mover->cache.stances.items[mover->cache.stances.count++];
    bool level = area == 1 && face_is_level(stance->under[0]->top);
    for (int way = 0; way < DIRECTIONS; way++)
        made->half_length[way] =
            level && way % 4 ? made->half_length[way - 1] : stance_half_length(mover, stance, way);
    made->multiplier = stance->multiplier;
    made->layer = stance->at.layer;
    made->hazard = stance->hazard;
    made->no_stop = stance_forbids_stopping(stance);
    mover->cache.footholds.items[mover->cache.footholds.count++] =
        foothold_under(stance->at, stance->under[0], stack_above(column, (size_t)stance->at.layer));
    for (int i = 1; i < area; i++)
        mover->cache.footholds.items[mover->cache.footholds.count++] =
            foothold_on(mover->map, stance_surface(mover, stance, i));
    return true;
}

static bool take_stances(mover *mover, int32_t x, int32_t z, cached_column *taken)
{
    stack column = map_column(mover->map, x, z);
    size_t first = mover->cache.stances.count;
    stance stance;
    fault fault;
    for (size_t i = 0; i < column.count; i++)
        if (!is_plainly_buried(&mover->walker, column, i) &&
            stance_take(mover, (cm_surface){x, z, (int32_t)i}, &stance, &fault) &&
            !cache_stance(mover, &stance, column))
            return false;
    ASSERT(mover->cache.stances.count <= UINT16_MAX);
    *taken = (cached_column){column_key(x, z) + 1, (uint16_t)first,
                             (uint16_t)mover->cache.stances.count};
    return true;
}

static inline bool find_stances(mover *mover, int32_t x, int32_t z, bool anew, cached_column *found)
{
    *found = (cached_column){0};
    if (!map_contains(mover->map, x, z))
        return true;
    if (anew)
        return take_stances(mover, x, z, found);
    cached_column *slot = &mover->cache.columns[(uint32_t)(z * ROW_STRIDE + x) % CACHED_COLUMNS];
    if (slot->key != column_key(x, z) + 1 && !take_stances(mover, x, z, slot))
        return false;
    *found = *slot;
    return true;
}

/* ---- Walks. Stances are known by their index in the cache. The footprint's `area` is a
 * parameter so that the compiler can make a version for 1. ---- */

/* Every column of the footprint must cross the side, and the climb is the greatest. INFINITY if one
 * cannot. */
ALWAYS_INLINE double climb_across(const mover *mover, size_t area, size_t from, size_t to, int side)
{
    const foothold *start = &mover->cache.footholds.items[from * area],
                   *end = &mover->cache.footholds.items[to * area];
    double most = 0, climb;
    do {
        if (cross_side(mover->map, &mover->walker, start++, end++, side, &climb) != CM_REASON_VALID)
            return INFINITY;
        most = MAX(most, climb);
    } while (--area);
    return most;
}

/* The rule for a diagonal: both ways round the corner must be open, by any floors, and the climb is
 * that of the harder way. `round` has the columns in each direction. */
ALWAYS_INLINE double climb_diagonally(const mover *mover, size_t area, const cached_column *round,
                                      int direction, size_t to)
{
    double most = 0;
#pragma GCC unroll 2
    for (int way = 0; way < 2; way++) {
        cached_column beside = round[diagonal_side(direction, way)];
        double least = INFINITY;
        for (size_t middle = beside.first; middle < beside.end; middle++) {
            double climb = mover->cache.stances.items[middle].climb +
                           climb_across(mover, area, middle, to, diagonal_side(direction, !way));
            least = MIN(least, climb);
        }
        most = MAX(most, least);
    }
    return most;
}

ALWAYS_INLINE step walk_step(const mover *mover, const cached_stance *from, const cached_stance *to,
                             cm_surface at, int direction, double climb)
{
    double leaving = from->half_length[direction],
           entering = to->half_length[direction_opposite(direction)];
    return (step){.kind = STEP_WALK,
                  .to = {at.x + direction_dx(direction), at.z + direction_dz(direction), to->layer},
                  .direction = direction,
                  .cost = step_cost(climb, from->multiplier, leaving, to->multiplier, entering),
                  /* The gate reports a small walker's distances unrounded. */
                  .distance = mover->walker.size == 1 ? leaving + entering
                                                      : step_distance(leaving, entering),
                  .climb = climb,
                  .tiebreak = step_tiebreak(direction, to->hazard),
                  .hazard = to->hazard,
                  .no_stop = to->no_stop};
}

/* `steps` has room for them all. */
ALWAYS_INLINE void list_walks(mover *mover, size_t area, size_t from, cm_surface at,
                              const cached_column *round, step_list *steps)
{
    cached_stance *stances = mover->cache.stances.items;
#pragma GCC unroll 8
    for (int direction = 0; direction < DIRECTIONS; direction++)
        for (size_t to = round[direction].first; to < round[direction].end; to++) {
            stances[to].climb = direction < 4 ? climb_across(mover, area, from, to, direction)
                                              : climb_diagonally(mover, area, round, direction, to);
            if (stances[to].climb < INFINITY)
                steps->items[steps->count++] = walk_step(mover, &stances[from], &stances[to], at,
                                                         direction, stances[to].climb);
        }
}

static bool add_walks(mover *mover, cm_surface at, step_list *steps, bool *stands)
{
    cached_column own, round[DIRECTIONS] = {0};
    size_t most = 1;
    bool anew = !FAST_PATH(FAST_STANCE_CACHE) || mover->units.count ||
                regions_meet(mover->own.box.region, region_grown(mover_footprint(mover, at), 1));
    if (!open_cache(mover) || !find_stances(mover, at.x, at.z, anew, &own))
        return false;
    while (own.first < own.end && mover->cache.stances.items[own.first].layer != at.layer)
        own.first++;
    *stands = own.first < own.end;
    if (!*stands)
        return true;
    for (int direction = 0; direction < mover->walker.neighbours; direction++) {
        if (!find_stances(mover, at.x + direction_dx(direction), at.z + direction_dz(direction),
                          anew, &round[direction]))
            return false;
        most += (size_t)(round[direction].end - round[direction].first);
    }
    if (!vec_reserve(steps, most))
        return false;
    if (mover->walker.size == 1)
        list_walks(mover, 1, own.first, at, round, steps);
    else
        list_walks(mover, (size_t)footprint_area(mover), own.first, at, round, steps);
    return true;
}

/* ---- Links ---- */

static bool same_position(cm_position a, cm_position b)
{
    return a.x == b.x && a.z == b.z && a.y == b.y;
}

static bool add_link(mover *mover, const cm_link *link, cm_position from, cm_position end,
                     step_list *steps)
{
    cm_surface at = {end.x, end.z, position_layer(mover->map, end)};
    stance to;
    fault fault;
    if (!mover->walker.opens_doors && mover->map->tables.of[RECORD_APERTURE] &&
        closed_door_across(mover->map, link, mover->walker.height))
        return true;
    if (!mover_gather(mover, mover_footprint(mover, at)))
        return false;
    if (!stance_take(mover, at, &to, &fault))
        return true;
    double level = sqrt(squared_distance(mover->map, from, (cm_position){end.x, end.z, from.y}));
    uint64_t plan = (uint64_t)(level / mover->cell * TIEBREAK_SIDE + 0.25);
    return vec_push(steps, (step){.kind = STEP_LINK,
                                  .to = to.at,
                                  .direction = NO_DIRECTION,
                                  .cost = link->cost,
                                  .distance = sqrt(squared_distance(mover->map, from, end)),
                                  .tiebreak = to.hazard * TIEBREAK_HAZARD + MAX(plan, 1),
                                  .hazard = to.hazard,
                                  .no_stop = stance_forbids_stopping(&to),
                                  .link = link});
}

static bool add_links(mover *mover, cm_surface at, step_list *steps)
{
    cm_position here = surface_position(mover->map, at);
    for (size_t i = 0; i < mover->links.count; i++) {
        const cm_link *link = mover->links.items[i];
        bool forward = same_position(link->from, here),
             back = !link->one_way && same_position(link->to, here);
        if ((forward || back) &&
            !add_link(mover, link, here, forward ? link->to : link->from, steps))
            return false;
    }
    return true;
}

/* ---- All kinds ---- */

bool steps_from(mover *mover, cm_surface at, step_list *steps)
{
    bool stands;
    steps->count = 0;
    if (!mover_gather_round(mover, at.x, at.z) || !add_walks(mover, at, steps, &stands))
        return false;
    return !stands || !mover->links.count || add_links(mover, at, steps);
}

bool only_walks_from(const mover *mover, cm_surface at)
{
    for (size_t i = 0; i < mover->links.count; i++) {
        const cm_link *link = mover->links.items[i];
        if ((link->from.x == at.x && link->from.z == at.z) ||
            (link->to.x == at.x && link->to.z == at.z))
            return false;
    }
    return true;
}

/* Visits a region, and both ends of each link that comes there. */
static void visit_with_links(const cm_map *map, cm_region near, region_visitor *visit,
                             void *context)
{
    near = region_overlap(near, map_region(map));
    nearby links = nearby_start(map, RECORD_LINK, near);
    visit(context, near);
    for (const cm_link *link; (link = nearby_next(&links));) {
        visit(context, (cm_region){link->from.x, link->from.z, 1, 1});
        visit(context, (cm_region){link->to.x, link->to.z, 1, 1});
    }
}

/* A step depends on the columns under both its ends, however far apart a link puts them, and on the
 * doors between. */
void visit_steps_affected(const mover *mover, cm_region changed, region_visitor *visit,
                          void *context)
{
    visit_with_links(mover->map, region_grown(changed, mover->walker.size), visit, context);
}

void visit_step_sources(const mover *mover, cm_surface to, region_visitor *visit, void *context)
{
    visit_with_links(mover->map, region_grown((cm_region){to.x, to.z, 1, 1}, 1), visit, context);
}
