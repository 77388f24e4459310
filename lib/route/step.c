#include "route/step.h"
#include "base/arena.h"
#include "map/fixture_fit.h"
#include "route/engagement.h"
#include "route/leaps.h"
#include "route/piece_steps.h"
#include "route/stance_summary.h"

/* ---- The rules for walks. Their ends are cached summaries, or else stances taken for the
 * purpose. ---- */

/* A parameter, so that the compiler can make a version for each. */
typedef enum end_kind {
    CACHED_SMALL, /* for a walker of size 1 */
    CACHED_LARGE,
    TAKEN
} end_kind;

/* A place where the walker can stand, in one of the nine columns concerned. */
typedef struct walk_end {
    const stance_summary *summary;
    const stance *stance;  /* only if it is not cached */
    struct walk_end *next; /* the same: further up the column, or NULL */
    double climb;          /* to here from the start; INFINITY if that is illegal */
    bool no_stop;
} walk_end;

/* INFINITY if it cannot be crossed. */
ALWAYS_INLINE double climb_across(const mover *mover, end_kind kind, const walk_end *from,
                                  const walk_end *to, int side)
{
    double climb;
    if (kind != TAKEN)
        return summary_climb(kind == CACHED_LARGE, from->summary, to->summary, side);
    return stance_cross(mover, from->stance, to->stance, side, &climb) == CM_REASON_VALID
               ? climb
               : INFINITY;
}

/* The rule for a diagonal: both ways round the corner must be open in the layers, by any floors,
 * and the climb is that of the harder way. `round` has the lowest end in each direction. */
ALWAYS_INLINE double climb_diagonally(const mover *mover, end_kind kind, walk_end *const *round,
                                      int direction, const walk_end *to)
{
    double most = 0;
    UNROLL(2)
    for (int way = 0; way < 2; way++) {
        double least = INFINITY;
        for (const walk_end *middle = round[diagonal_side(direction, way)]; middle;
             middle = kind == TAKEN ? middle->next : NULL) {
            double climb = middle->climb +
                           climb_across(mover, kind, middle, to, diagonal_side(direction, !way));
            least = MIN(least, climb);
        }
        most = MAX(most, least);
    }
    return most;
}

ALWAYS_INLINE step walk_step(const mover *mover, bool small, const stance_summary *from,
                             const walk_end *end, int direction)
{
    const stance_summary *to = end->summary;
    double leaving = from->half_length[direction],
           entering = to->half_length[direction_opposite(direction)];
    return (step){.kind = STEP_WALK,
                  .to = to->at,
                  .direction = direction,
                  .cost =
                      step_cost(end->climb, from->multiplier, leaving, to->multiplier, entering) +
                      hazard_toll(&mover->walker, to->hazard),
                  /* The gate reports a small walker's distances unrounded. */
                  .distance = small ? leaving + entering : step_distance(leaving, entering),
                  .climb = end->climb,
                  .tiebreak = step_tiebreak(direction, to->hazard),
                  .hazard = to->hazard,
                  .no_stop = end->no_stop};
}

/* `steps` has room for them all. */
ALWAYS_INLINE void list_walks(const mover *mover, end_kind kind, const walk_end *from,
                              walk_end *const *round, step_list *steps)
{
    bool small = kind == TAKEN ? mover->walker.size == 1 : kind == CACHED_SMALL;
    step *next = steps->items;
    UNROLL(8)
    for (int direction = 0; direction < DIRECTIONS; direction++)
        for (walk_end *to = round[direction]; to; to = kind == TAKEN ? to->next : NULL) {
            to->climb = direction < 4 ? climb_across(mover, kind, from, to, direction)
                                      : climb_diagonally(mover, kind, round, direction, to);
            if (to->climb < INFINITY)
                *next++ = walk_step(mover, small, from->summary, to, direction);
        }
    steps->count = (size_t)(next - steps->items);
}

/* ---- Walks between cached summaries, with the units laid over them ---- */

/* Whether the walker can stand at a place. Sets `*unsure` if its summary cannot tell. */
ALWAYS_INLINE bool find_cached_end(const mover *mover, end_kind kind, cm_surface at, walk_end *end,
                                   bool *unsure)
{
    const stance_summary *summary = end->summary =
        kind == CACHED_SMALL ? summary_of(mover, 0, at) : summary_of_footprint(mover, at);
    if (summary->status != STANCE_FITS) {
        *unsure |= summary->status == STANCE_UNSURE || mover_rests_on(mover, summary->blamed);
        return false;
    }
    unit_contact contact = mover->units.count ? summary_contact(mover, summary) : MEETS_NO_UNIT;
    end->no_stop = summary->no_stop || contact == PASSES_UNIT;
    return contact != BLOCKED_BY_UNIT;
}

/* False if the summaries cannot tell. `steps` has room for one in each direction. */
ALWAYS_INLINE bool add_cached_walks(const mover *mover, end_kind kind, cm_surface at,
                                    step_list *steps, bool *stands)
{
    walk_end start, ends[DIRECTIONS], *round[DIRECTIONS];
    bool unsure = false;
    *stands = find_cached_end(mover, kind, at, &start, &unsure);
    if (!*stands)
        return !unsure;
    UNROLL(8)
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const walk_end *before = direction < 4 ? &start : round[diagonal_side(direction, 0)];
        int side = direction < 4 ? direction : diagonal_side(direction, 1);
        bool open = before && direction < mover->walker.neighbours &&
                    before->summary->climb[side] < INFINITY &&
                    find_cached_end(mover, kind,
                                    surface_towards(at, direction, before->summary->across[side]),
                                    &ends[direction], &unsure);
        round[direction] = open ? &ends[direction] : NULL;
    }
    if (!unsure)
        list_walks(mover, kind, &start, round, steps);
    return !unsure;
}

/* ---- Walks between stances ---- */

typedef struct taken_end {
    walk_end end;
    stance_summary summary;
    stance stance;
} taken_end;

/* Puts a place at the front of a list if the walker can stand there. False when memory runs out. */
static bool take_end(const mover *mover, cm_surface at, arena *arena, walk_end **list)
{
    taken_end taken, *kept;
    fault fault;
    stack column = map_column(mover->map, at.x, at.z);
    if (!column.count || (size_t)at.layer >= column.count ||
        is_plainly_buried(&mover->walker, column, (size_t)at.layer) ||
        !stance_on_layers(mover, at, &taken.stance, &fault))
        return true;
    if (!(kept = arena_copy(arena, &taken, sizeof taken)))
        return false;
    kept->summary = (stance_summary){
        .at = at, .multiplier = taken.stance.multiplier, .hazard = taken.stance.hazard};
    for (int direction = 0; direction < DIRECTIONS; direction++)
        kept->summary.half_length[direction] = stance_half_length(mover, &taken.stance, direction);
    kept->end = (walk_end){&kept->summary, &kept->stance, *list,
                           .no_stop = stance_forbids_stopping(&taken.stance)};
    *list = &kept->end;
    return true;
}

/* Takes the places across a side that are within a step of any in a list, and counts them. */
static bool take_ends_across(const mover *mover, const walk_end *from, int side, arena *arena,
                             walk_end **list, size_t *count)
{
    layer_range all = {CM_MAX_LAYERS, 0};
    cm_surface to = {0};
    for (; from; from = from->next) {
        foothold start = foothold_on(mover->map, from->summary->at);
        to = surface_towards(start.at, side, 0);
        layer_range near =
            layers_within_step(&mover->walker, &start, side, map_column(mover->map, to.x, to.z));
        all = (layer_range){MIN(all.first, near.first), MAX(all.end, near.end)};
    }
    for (to.layer = all.end - 1; to.layer >= all.first; to.layer--, ++*count)
        if (!take_end(mover, to, arena, list))
            return false;
    return true;
}

static bool add_taken_walks(const mover *mover, cm_surface at, step_list *steps, bool *stands)
{
    arena arena = {0};
    walk_end *start = NULL, *round[DIRECTIONS] = {0};
    size_t count = 0;
    bool ok = take_end(mover, at, &arena, &start);
    for (int direction = 0; ok && direction < mover->walker.neighbours; direction++)
        ok = take_ends_across(mover, direction < 4 ? start : round[diagonal_side(direction, 0)],
                              direction < 4 ? direction : diagonal_side(direction, 1), &arena,
                              &round[direction], &count);
    ok = ok && vec_reserve(steps, count);
    *stands = start != NULL;
    if (ok && start)
        list_walks(mover, TAKEN, start, round, steps);
    arena_free(&arena);
    return ok;
}

static bool add_walks(const mover *mover, cm_surface at, step_list *steps, bool *stands)
{
    if (!vec_reserve(steps, DIRECTIONS))
        return false;
    bool listed =
        FAST_PATH(FAST_STANCE_CACHE) &&
        (mover->walker.size == 1 ? add_cached_walks(mover, CACHED_SMALL, at, steps, stands)
                                 : add_cached_walks(mover, CACHED_LARGE, at, steps, stands));
    return listed || add_taken_walks(mover, at, steps, stands);
}

/* ---- Pieces ---- */

/* Drops the walks that pieces bar, and adds their climbs to the rest. It gathers those within
 * `reach` columns. */
static bool apply_pieces(mover *mover, cm_surface at, int32_t reach, step_list *steps, bool *stands)
{
    stance from, to;
    if (!mover_gather_pieces(mover, region_grown(mover_footprint(mover, at), reach)))
        return false;
    if (!mover->pieces.count)
        return true;
    *stands =
        stance_footing(mover, at, &from) && piece_in_stance(mover, &from).reason == CM_REASON_VALID;
    size_t count = *stands ? steps->count : 0;
    steps->count = 0;
    for (size_t i = 0; i < count; i++) {
        step walk = steps->items[i];
        clipped_line line = step_line(at, walk.to);
        double climb = walk.climb;
        if (!stance_footing(mover, walk.to, &to) ||
            piece_in_stance(mover, &to).reason != CM_REASON_VALID ||
            pass_pieces(mover, &from, &to, &line, &climb).reason != CM_REASON_VALID)
            continue;
        if (climb > walk.climb)
            step_set_climb(&walk, climb);
        steps->items[steps->count++] = walk;
    }
    return true;
}

/* ---- Links ---- */

static bool add_link(mover *mover, const cm_link *link, cm_position from, cm_position end,
                     step_list *steps)
{
    cm_surface at = position_surface(mover->map, end);
    stance to;
    fault fault;
    if (mover->map->tables.of[RECORD_APERTURE] &&
        closed_door_across(mover->map, link, &mover->walker, mover->keys))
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
                                  .cost = link->cost + hazard_toll(&mover->walker, to.hazard),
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

/* ---- Modules ---- */

/* Gives each its mode, and drops those of one that is not wanted. */
static void label_walks(const mover *mover, const stance *from, step_list *steps)
{
    size_t count = steps->count;
    stance to;
    steps->count = 0;
    for (size_t i = 0; i < count; i++) {
        step walk = steps->items[i];
        if (mover->walker.swim.enabled && stance_footing(mover, walk.to, &to))
            walk.mode = mode_of_walk(mover, from, &to);
        if (mover->modes >> walk.mode & 1)
            steps->items[steps->count++] = walk;
    }
}

/* `directions` are those in which it may leap. */
static bool apply_modules(mover *mover, cm_surface at, bool all, unsigned directions,
                          step_list *steps)
{
    stance from;
    fault fault;
    if (!stance_on_layers(mover, at, &from, &fault))
        return true;
    if (mover->walker.swim.enabled || !(mover->modes & WALKING))
        label_walks(mover, &from, steps);
    for (int direction = 0; directions >> direction; direction++)
        if (directions >> direction & 1 && !add_leaps(mover, &from, direction, steps))
            return false;
    return !all || !(mover->modes & FLYING) || add_take_offs(mover, &from, steps);
}

static bool add_flights(mover *mover, cm_surface at, step_list *steps)
{
    air_moves moves;
    return !(mover->modes & FLYING) ||
           (find_air_moves(mover, at, &moves, steps) && add_air_moves(mover, at, moves, steps));
}

/* ---- All kinds ---- */

static bool list_steps(mover *mover, cm_surface at, bool all, unsigned directions, step_list *steps)
{
    bool stands;
    directions &= !(mover->modes & LEAPING) ? 0 : mover->takes_diagonals ? ALL_DIRECTIONS : SIDES;
    steps->count = 0;
    if (!mover_gather_round(mover, at.x, at.z))
        return false;
    if (all && halting_enemy(mover, at))
        return true;
    if (is_air(at))
        return !all || add_flights(mover, at, steps);
    if (!add_walks(mover, at, steps, &stands))
        return false;
    if (map_has_pieces(mover->map) && all && stands &&
        !apply_pieces(mover, at, directions ? mover->reach : 1, steps, &stands))
        return false;
    if (modes_of(&mover->walker) != WALKING && stands &&
        !apply_modules(mover, at, all, directions, steps))
        return false;
    return !mover->links.count || !all || !stands || add_links(mover, at, steps);
}

bool steps_from(mover *mover, cm_surface at, step_list *steps)
{
    return list_steps(mover, at, true, ALL_DIRECTIONS, steps);
}

bool steps_leaping(mover *mover, cm_surface at, unsigned directions, step_list *steps)
{
    return list_steps(mover, at, true, directions, steps);
}

bool walks_on_layers(mover *mover, cm_surface at, step_list *steps)
{
    return list_steps(mover, at, false, 0, steps);
}

bool may_take_link(const mover *mover, cm_surface at)
{
    for (size_t i = 0; i < mover->links.count; i++) {
        const cm_link *link = mover->links.items[i];
        if ((link->from.x == at.x && link->from.z == at.z) ||
            (link->to.x == at.x && link->to.z == at.z))
            return true;
    }
    return false;
}

/* A step depends on the columns under both its ends, however far apart a link puts them, and on the
 * doors between. */
void visit_steps_affected(const mover *mover, cm_region changed, region_visitor *visit,
                          void *context)
{
    cm_region near = region_overlap(region_grown(changed, mover->walker.size - 1 + mover->reach),
                                    map_region(mover->map));
    nearby links = nearby_start(mover->map, RECORD_LINK, near);
    visit(context, near);
    for (const cm_link *link; (link = nearby_next(&links));) {
        visit(context, (cm_region){link->from.x, link->from.z, 1, 1});
        visit(context, (cm_region){link->to.x, link->to.z, 1, 1});
    }
}

/* The layers across a side that are within a step of any in a range. */
static layer_range layers_across(const cm_map *map, const cm_walker *walker, cm_surface at,
                                 int32_t end, int side)
{
    stack beyond = map_column(map, at.x + side_dx(side), at.z + side_dz(side));
    layer_range all = {CM_MAX_LAYERS, 0};
    for (; at.layer < end; at.layer++) {
        foothold start = foothold_on(map, at);
        layer_range near = layers_within_step(walker, &start, side, beyond);
        all = (layer_range){MIN(all.first, near.first), MAX(all.end, near.end)};
    }
    return all;
}

/* The surfaces of a column that are within some metres of a height. */
static bool visit_floors_near(const cm_map *map, cm_surface at, double y, double range,
                              surface_visitor *visit, void *context)
{
    layer_range near = stack_layers_between(map_column(map, at.x, at.z), y - range, y + range);
    for (at.layer = near.first; at.layer < near.end; at.layer++)
        if (!visit(context, at))
            return false;
    return true;
}

static bool visit_leap_sources(const mover *mover, cm_surface to, surface_visitor *visit,
                               void *context)
{
    double y = surface_position(mover->map, to).y, range = leap_height_range(mover);
    for (int direction = 0; direction < mover->walker.neighbours; direction++)
        for (int32_t strides = mover->walker.size; strides <= mover->reach; strides++) {
            cm_surface at = surface_along(to, direction, strides, 0);
            if (!visit_floors_near(mover->map, at, y, range, visit, context))
                return false;
        }
    return true;
}

/* Straight up, uneven ground may put the air further from a surface than a cell. */
static bool visit_flight_sources(const mover *mover, cm_surface to, surface_visitor *visit,
                                 void *context)
{
    double y = surface_position(mover->map, to).y, cell = mover->cell;
    for (int heading = 0; heading < PLAN_MOVES; heading++) {
        cm_surface at = {to.x + move_dx(heading), to.z + move_dz(heading), 0};
        double range = cell + 2 * SLACK + (heading == UPRIGHT) * most_unevenness(mover);
        if (!map_contains(mover->map, at.x, at.z))
            continue;
        if (!visit_floors_near(mover->map, at, y, range, visit, context))
            return false;
        for (int32_t level = air_level_from(cell, is_air(to) ? y - cell - SLACK : y),
                     last = air_level_near(cell, y + (is_air(to) ? cell : range));
             level <= last; level++)
            if (!visit(context, air_at(at.x, at.z, air_level_height(cell, level))))
                return false;
    }
    return true;
}

/* The walks are those of a walker that drops as this one climbs, and climbs as it drops. */
bool visit_step_sources(const mover *mover, cm_surface to, surface_visitor *visit, void *context)
{
    const cm_map *map = mover->map;
    cm_walker back = {.step_ceiling = mover->walker.max_drop,
                      .max_drop = mover->walker.step_ceiling};
    layer_range round[DIRECTIONS];
    if (!is_air(to) && !cm_map_layer(map, to))
        return true;
    if (mover->modes & FLYING && !visit_flight_sources(mover, to, visit, context))
        return false;
    if (is_air(to))
        return true;
    if (mover->modes & LEAPING && !visit_leap_sources(mover, to, visit, context))
        return false;
    for (int direction = 0; direction < mover->walker.neighbours; direction++) {
        int first = diagonal_side(direction, 0);
        round[direction] =
            direction < 4
                ? layers_across(map, &back, to, to.layer + 1, direction)
                : layers_across(map, &back, surface_towards(to, first, round[first].first),
                                round[first].end, diagonal_side(direction, 1));
        for (int32_t layer = round[direction].first; layer < round[direction].end; layer++)
            if (!visit(context, surface_towards(to, direction, layer)))
                return false;
    }
    cm_position here = surface_position(map, to);
    nearby links = nearby_start(map, RECORD_LINK, (cm_region){to.x, to.z, 1, 1});
    for (const cm_link *link; (link = nearby_next(&links));) {
        cm_position from = same_position(link->to, here) ? link->from : link->to;
        if ((same_position(link->to, here) || same_position(link->from, here)) &&
            !visit(context, position_surface(map, from)))
            return false;
    }
    return true;
}
